//! What the log says of transforms that look past a streamed affine room's window.

use vblank_host_tests::scenario;

#[test]
fn each_room_that_is_looked_past_is_reported_once() {
    let mut gba = scenario("rooms::looking_too_far");
    gba.run(160);
    let said: Vec<_> =
        gba.logs().iter().map(|line| &line.text[..line.text.len().min(11)]).collect();
    let warning = "a transform";
    assert_eq!(said, ["one line", warning, "a floor", warning, "zoomed out", warning, "done"]);
}
