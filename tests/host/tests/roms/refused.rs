//! Misuse does not compile, and the message says why. The cases are in `tests/refused`.

use vblank_host_tests::assert_refused;

#[test]
fn misuse_of_the_hardware() {
    assert_refused("hardware");
}

#[test]
fn sizes_that_the_hardware_cannot_take() {
    assert_refused("hardware_sizes");
}

#[test]
fn misuse_of_the_attributes() {
    assert_refused("attributes");
}

#[test]
fn saves_that_cannot_work() {
    assert_refused("saves");
    assert_refused("save_sizes");
}

#[test]
fn art_and_fonts_that_cannot_work() {
    assert_refused("art");
    assert_refused("art_constants");
}

#[test]
fn maps_that_cannot_be_rooms() {
    assert_refused("rooms");
}

#[test]
fn an_error_with_a_destructor() {
    assert_refused("errors");
}
