//! Backgrounds, bitmaps, windows, blending and mosaic against what each case describes.

use vblank_host_tests::{Console, Key, Picture, scenario};

#[track_caller]
fn assert_next(gba: &mut Console, pixel: impl Fn(i32, i32) -> i32) {
    gba.run_until_log("shown", 200);
    gba.run(2);
    gba.picture().assert_matches(&Picture::from_fn(|x, y| pixel(x as i32, y as i32) as u16));
    gba.hold(Key::A);
    gba.step();
    gba.hold(Key::NONE);
}

#[test]
fn maps_of_every_size_wrap_around() {
    let mut gba = scenario("layers::maps");
    for (width, height) in
        [(32, 32), (64, 32), (32, 64), (64, 64), (16, 16), (32, 32), (64, 64), (128, 128)]
    {
        assert_next(&mut gba, |x, y| {
            let (column, row) =
                ((((x - 120) >> 3) + 3) & (width - 1), (((y - 80) >> 3) + 1) & (height - 1));
            if column < 5 && row < 3 { 15 - 5 * row - column } else { 1 }
        });
    }
}

#[test]
fn bitmaps_clip_and_show_only_the_flipped_page() {
    let drawing = |x, y| match (x, y) {
        (3..11, 2..6) => 2,
        (21, 9) => 3,
        (151.., 120..) => 4,
        (30, 30) => 5,
        (0..=1, 50..52) => 7 + x + 3 * (y - 50),
        _ => 1,
    };
    let mut gba = scenario("layers::bitmaps");
    assert_next(&mut gba, drawing);
    assert_next(&mut gba, drawing);
    assert_next(&mut gba, |_, _| 12);
    assert_next(&mut gba, |x, y| if x < 160 && y < 128 { drawing(x, y) } else { 0 });
}

#[test]
fn windows_blending_mosaic_and_blanking() {
    let stripe = |x: i32| 8 + 4 * (x / 8 % 2);
    let mut gba = scenario("layers::composed");
    assert_next(&mut gba, |x, y| match (x, y) {
        (..50, 20..) => 20,
        (30.., ..46) => (4 * stripe(x) + 12 * 20) / 16,
        _ => stripe(x),
    });
    assert_next(&mut gba, |x, _| stripe(x / 12 * 12) / 2);
    assert_next(&mut gba, |_, _| 7);
}
