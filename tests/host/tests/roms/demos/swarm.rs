//! The grid against a model, and the game under a bot and under random keys.

use vblank_host_tests::*;

const WHITE: u16 = 0x7FFF;

/// Steps, and checks that the game has got to its commit and halted.
#[track_caller]
fn step(gba: &mut Console) {
    let busy = gba.run(1).worst_busy();
    assert!(busy < Frame::CYCLES - 1000, "a frame took {busy} cycles");
}

#[test]
fn the_grid_has_512_dots_that_drift_to_and_fro() {
    let mut gba = example("swarm");
    gba.run(20);
    let mut corners = Vec::new();
    for _ in 20..=120 {
        gba.step();
        let picture = gba.picture();
        let first = picture.pixels().iter().position(|&pixel| pixel == WHITE).expect("a dot");
        let (left, top) = (first % 240, first / 240);
        let is_on_dot = |at: usize, start: usize, pitch: usize, count: usize| {
            at.checked_sub(start).is_some_and(|past| past / pitch < count && past % pitch < 5)
        };
        let is_white = |x, y| is_on_dot(x, left, 7, 32) && is_on_dot(y, top, 8, 16);
        let white = Picture::from_fn(|x, y| u16::from(picture.pixels()[240 * y + x] == WHITE));
        white.assert_matches(&Picture::from_fn(|x, y| is_white(x, y).into()));
        assert_eq!(white.pixels().iter().sum::<u16>(), 512 * 25);
        assert_eq!(gba.read::<u16>(0x0400_0000) & 0xF00, 0, "a background is on");
        corners.push([left, top]);
    }
    if is_release() {
        assert!(gba.run(20).worst_busy() < 225_000, "the grid and the music");
    }
    for [before, after] in corners.array_windows() {
        assert_eq!([0, 1].map(|axis| before[axis].abs_diff(after[axis])), [1, 1]);
    }
}

/// Where the first hardware sprite of this size is, of those that OAM has at the end of a frame.
fn x_of(gba: &mut Console, size: u16) -> Option<i32> {
    let is_it = |object: &&super::Object| object.attributes[1] >> 14 == size;
    super::objects(gba).iter().find(is_it).map(|object| object.at[0] + (4 << size))
}

#[test]
fn a_bot_beats_the_boss_and_no_frame_is_missed() {
    let mut gba = example("swarm");
    gba.run(20);
    for _ in 0..1100 {
        // Both are pinned, and few sprites are below the ship to take its entry.
        let toward = x_of(&mut gba, 3).zip(x_of(&mut gba, 1)).map_or(0, |(boss, ship)| boss - ship);
        let steer = match toward {
            ..-4 => Key::LEFT,
            5.. => Key::RIGHT,
            _ => Key::NONE,
        };
        gba.hold(Key::A | steer);
        step(&mut gba);
    }
    assert!(gba.logs().iter().any(|log| log.text == "wave 2"));
    assert!(gba.logs().iter().all(|log| !log.text.contains("dropped")), "{:?}", gba.logs());
}

#[test]
fn no_keys_make_it_glitch_or_miss_a_frame() {
    let keys = [Key::UP, Key::A | Key::UP, Key::LEFT, Key::A | Key::RIGHT, Key::DOWN, Key::A];
    let mut gba = example("swarm");
    gba.run(150);
    let mut noise = 7_u32;
    for _ in 0..60 {
        noise = noise.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        gba.hold(keys[(noise >> 16) as usize % keys.len()]);
        (0..1 + (noise >> 8) % 24).for_each(|_| step(&mut gba));
    }
}
