//! Tests that play the game in an emulator with no window. Run them in the game's folder, with
//! `cargo test -p gameplay --target host-tuple`.

#![cfg(test)]

use vblank_emu::{Console, Error, Frame, Key, Rom, build};

/// Builds the game, so that no test plays a stale one, and switches it on.
fn boot() -> Result<Console, Error> {
    Rom::open(build("..", &["--release", "--bins"])?)?.boot()
}

#[test]
fn it_shows_a_picture_and_keeps_up_while_keys_are_held() -> Result<(), Error> {
    let mut gba = boot()?;
    gba.run(60);
    let picture = gba.picture();
    let corner = picture.pixel(0, 0);
    assert!(picture.pixels().iter().any(|&pixel| pixel != corner));

    gba.hold(Key::RIGHT | Key::A);
    assert!(gba.run(120).worst_busy() < Frame::CYCLES);
    Ok(())
}
