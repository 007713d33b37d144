use vblank_host_tests::*;

const HORIZON: usize = 64;
const HAZE: u16 = rgb(30, 24, 23);

/// The camera, worked out from how the floor's matrix samples the last line.
#[derive(Debug)]
struct Eye {
    position: [f64; 2],
    height: f64,
    heading: f64,
}

/// Where the sky's gradient ends and fog hides the floor, a line has one colour.
fn is_plain(picture: &Picture, y: usize) -> bool {
    picture.line(y).iter().filter(|&&color| color == HAZE).count() > 120
}

fn eye(gba: &mut Console) -> Eye {
    // DMA 0 starts each frame at the table's second line.
    let line = gba.read::<u32>(0x0400_00B0) + 16 * 158;
    let [pa, _, pc, _] = gba.read::<[i16; 4]>(line).map(|term| f64::from(term) / 256.0);
    let [x, y] = gba.read::<[i32; 2]>(line + 8).map(|term| f64::from(term) / 256.0);
    Eye {
        position: [x + 120.0 * pa - 224.0 * pc, y + 120.0 * pc + 224.0 * pa],
        height: pa.hypot(pc) * (159 - HORIZON) as f64,
        heading: pc.atan2(pa).to_degrees(),
    }
}

fn after(keys: Key) -> (Eye, Eye) {
    let mut gba = example("mode7");
    gba.run(30);
    // Any key ends the cruise.
    gba.press(Key::START);
    gba.run(90);
    let before = eye(&mut gba);
    gba.hold(keys);
    gba.run(40);
    (before, eye(&mut gba))
}

#[test]
fn the_pad_drives_and_turns_and_a_and_b_change_height() {
    let (before, ahead) = after(Key::UP | Key::A);
    assert!(before.position[1] - ahead.position[1] > 35.0, "{before:?} {ahead:?}");
    assert!((ahead.position[0] - before.position[0]).abs() < 1.0 && ahead.heading == 0.0);
    assert!((ahead.height - before.height - 19.5).abs() < 1.0, "{ahead:?}");
    let (before, turned) = after(Key::RIGHT | Key::B);
    assert!((30.0..56.0).contains(&turned.heading), "{turned:?}");
    assert!((turned.position[1] - before.position[1]).abs() < 4.0, "{before:?} {turned:?}");
    assert!((turned.height - 24.0).abs() < 0.5, "{turned:?}");
}

/// Flies all over with the checks on, which also count each line's sprite cycles.
#[test]
fn trees_stand_on_the_floor_at_the_size_that_their_distance_gives() {
    let mut gba = example("mode7");
    gba.run(30);
    let (mut seed, mut trees) = (7_u32, 0);
    for _ in 0..40 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let turn = [Key::LEFT, Key::RIGHT, Key::NONE, Key::NONE][(seed >> 30) as usize];
        gba.hold(Key::UP | turn | [Key::A, Key::B, Key::B, Key::NONE][(seed >> 28) as usize % 4]);
        assert!(gba.run(24).worst_busy() < Frame::CYCLES / 2);
        gba.hold(Key::UP | turn);
        gba.run(3);
        let picture = gba.picture();
        assert!(is_plain(&picture, HORIZON + 3) && !is_plain(&picture, 150));
        assert_eq!(picture.line(0), [rgb(8, 10, 23); 240]);

        let (height, oam) = (eye(&mut gba).height, gba.read::<[[u16; 4]; 128]>(0x0700_0000));
        // The first is the plane.
        for [first, second, ..] in oam.into_iter().skip(1).filter(|it| it[0] & 0x100 != 0) {
            let side = f64::from(8 << (second >> 14));
            let shown = side * 256.0 / f64::from(oam[4 * usize::from(second >> 9 & 31)][3]);
            let top = f64::from((first + 64) & 255) - 64.0;
            let foot = top + side * if first & 0x200 == 0 { 0.5 } else { 1.0 } + shown / 2.0;
            let expected = 28.0 * (foot - HORIZON as f64) / height;
            assert!(shown > 127.0 || (shown - expected).abs() < 2.5, "{shown} for {expected}");
            trees += 1;
        }
    }
    assert!(trees > 100, "{trees}");
}
