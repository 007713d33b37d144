//! Translucent, mosaic and window sprites against a model made from the plain one, and `set_pan`.

use vblank_host_tests::{Console, Key, Picture, rgb, scenario};

fn next(gba: &mut Console) -> Picture {
    gba.run_until_log("shown", 30);
    gba.run(2);
    let picture = gba.picture();
    gba.press(Key::A);
    picture
}

#[test]
fn each_style_of_sprite_changes_the_plain_one_as_the_hardware_does() {
    let backdrop = rgb(0, 20, 0);
    let mut gba = scenario("styles::sprites");
    let plain = next(&mut gba);
    assert!(plain.pixels().iter().filter(|&&pixel| pixel != backdrop).count() > 300);

    let translucent = next(&mut gba);
    for (&mixed, &top) in translucent.pixels().iter().zip(plain.pixels()) {
        for shift in [0, 5, 10] {
            let [mixed, top, bottom] = [mixed, top, backdrop].map(|color| color >> shift & 31);
            // mGBA mixes in 8 bits, and may round the other way.
            assert!(mixed.abs_diff((top + bottom) / 2) <= 1, "{mixed} of {top} and {bottom}");
        }
    }

    next(&mut gba).assert_matches(&plain);
    let mosaic = next(&mut gba);
    // A block that starts outside a hardware sprite depends on how the picture was cut up.
    mosaic.assert_matches(&Picture::from_fn(|x, y| match plain.pixel(x / 4 * 4, y) {
        corner if corner == backdrop => mosaic.pixel(x, y),
        corner => corner,
    }));

    let [keyhole, whole] = [(); 2].map(|()| next(&mut gba));
    let seen = |x, y| if plain.pixel(x, y) == backdrop { backdrop } else { whole.pixel(x, y) };
    keyhole.assert_matches(&Picture::from_fn(seen));
    assert!(keyhole.pixels().iter().filter(|&&pixel| pixel != backdrop).count() > 50);
}

#[test]
fn set_pan_moves_a_sound_that_is_playing() {
    let mut gba = scenario("styles::pan");
    for (keys, heard) in
        [(Key::LEFT, [true, false]), (Key::RIGHT, [false, true]), (Key::NONE, [true; 2])]
    {
        gba.hold(keys);
        gba.run(10);
        gba.take_audio();
        gba.run(2);
        let sound = gba.take_audio();
        let swings =
            |side: usize| sound.windows(2).any(|it| it[0][side].abs_diff(it[1][side]) > 1000);
        assert_eq!([0, 1].map(swings), heard, "{keys:?}");
    }
}
