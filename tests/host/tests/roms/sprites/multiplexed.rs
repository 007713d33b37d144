//! Multiplexed scenes against the same model. The hardware checks watch each write to OAM.
//!
//! The scenario takes several frames over such a scene, so most of these pictures are repeats.

use vblank_host_tests::{Console, Key, scenario};

use super::art::{COLORS_16, COLORS_256, Draw, EXPENDABLE, PINNED, PLAIN};
use super::{Noise, model, plain};

fn boot(name: &str) -> Console {
    let mut gba = scenario(name);
    gba.run_until_log("ready", 30);
    gba.hold(Key::START);
    gba
}

/// Has the scenario draw these until they are on screen, and returns how many it dropped.
fn show(gba: &mut Console, draws: &[Draw]) -> usize {
    let (table, count) = (gba.address_of("SPRITE_DRAWS"), gba.address_of("SPRITE_DRAW_COUNT"));
    gba.write(count, 0_u32);
    gba.run(6);
    (0..).zip(draws).for_each(|(index, &draw)| gba.write(table + 24 * index, draw));
    gba.write(count, draws.len() as u32);
    gba.run(3 + draws.len() as u32 / 100);
    gba.read::<u32>(gba.address_of("SPRITES_DROPPED")) as usize
}

#[track_caller]
fn assert_shows_for(gba: &mut Console, frames: u32, draws: &[Draw]) {
    let expected = model(draws);
    for _ in 0..frames {
        gba.step();
        gba.picture().assert_matches(&expected);
    }
}

/// A sprite of 8×8 with its corner here.
fn dot(x: i16, y: i16) -> Draw {
    [COLORS_16, 0, x - 32, y - 28, 0, 0, 0, 0, 0, 0, 0, 0]
}

fn with(importance: i16, mut draw: Draw) -> Draw {
    draw[4] |= importance;
    draw
}

/// Dots, squares of which some are scaled, and a few pictures of every size, over all the edges.
fn random_scene(
    noise: &mut Noise,
    dots: usize,
    squares: usize,
    large: usize,
    depths: i16,
) -> Vec<Draw> {
    let mut draws: Vec<_> =
        (0..dots).map(|_| dot(noise.below(250) - 9, noise.below(170) - 9)).collect();
    for n in 0..squares + large {
        let (x, y, flips) = (noise.below(256) - 16, noise.below(176) - 16, noise.below(4));
        let scale = 160 + 24 * noise.below(8);
        let draw = if n < squares {
            [
                PLAIN,
                noise.below(4),
                x,
                y,
                flips,
                0,
                0,
                (noise.below(12) - 9).max(0),
                scale,
                0,
                0,
                256,
            ]
        } else {
            let sprite = [COLORS_16, COLORS_256][n % 2];
            [sprite, noise.below(13), x - 30, y - 30, flips, 0, 0, 0, 0, 0, 0, 0]
        };
        draws.insert(noise.below(draws.len() as i16 + 1) as usize, draw);
    }
    for draw in draws.iter_mut().filter(|_| depths > 0) {
        draw[5] = noise.below(4);
        draw[6] = noise.below(depths) - depths / 2;
    }
    draws
}

#[test]
fn random_scenes_match_the_model() {
    let mut noise = Noise(13);
    for name in ["sprites::as_asked", "sprites::as_asked_with_effects"] {
        let mut gba = boot(name);
        for (dots, squares, large, depths) in [
            (512, 0, 0, 0),
            (500, 0, 0, 3000),
            (300, 60, 8, 5),
            (0, 200, 0, 0),
            (150, 40, 14, 0),
            (60, 20, 6, 200),
        ] {
            let draws = random_scene(&mut noise, dots, squares, large, depths);
            assert_eq!(show(&mut gba, &draws), 0, "{name}: {dots}, {squares}, {large}");
            assert_shows_for(&mut gba, 3, &draws);
        }
    }
}

#[test]
fn sprite_513_is_refused() {
    let mut gba = boot("sprites::as_asked");
    let draws: Vec<_> = (0..513).map(|n| dot(n % 32 * 7, 3 + n / 32 * 9)).collect();
    assert_eq!(show(&mut gba, &draws), 0);
    assert_shows_for(&mut gba, 1, &draws[..512]);
    assert_eq!(gba.logs().last().unwrap().text, "512 TooManySprites");
}

#[test]
fn a_chain_of_over_128_loses_its_back_but_not_what_is_pinned() {
    let mut gba = boot("sprites::as_asked");
    let link = |n: i16| dot(100 + n % 8, n * 3 / 4);
    let mut draws: Vec<_> = (0..200).map(link).collect();
    draws.push(with(PINNED, link(127)));
    draws[200][2] += 6;
    let dropped = show(&mut gba, &draws);
    // The chain starts again below the gap.
    assert!((1..12).contains(&dropped), "{dropped}");
    draws.drain(127..127 + dropped);
    assert_shows_for(&mut gba, 2, &draws);
}

#[test]
fn a_crowded_line_loses_the_least_important_from_the_back_and_whole() {
    let mut gba = boot("sprites::as_asked");
    let row = |n: i16| plain(n * 3, 70);
    // Only its top parts are on the crowded lines.
    let metasprite = [COLORS_16, 12, 160, 60, 0, 0, 0, 0, 0, 0, 0, 0];
    let elsewhere = (0..100).map(|n| dot(n % 25 * 9, n / 25 * 9));
    for (others, cycles) in [(Vec::new(), 1210), (elsewhere.collect(), 954)] {
        let expendable: Vec<_> = (0..5).map(|n| with(EXPENDABLE, row(n))).collect();
        let ordinary: Vec<_> = (0..76).map(row).collect();
        let pinned = [with(PINNED, plain(226, 72))];
        let draws = [&others[..], &expendable, &ordinary, &[metasprite], &pinned].concat();
        let shown = 76 + 3 - show(&mut gba, &draws);
        // Each takes 16 cycles, and the hardware 2 for each slot that it passes over.
        assert!(16 * (shown + 1) <= cycles && 16 * (shown + 2) + 2 * 40 > cycles, "{shown}");
        assert_shows_for(&mut gba, 2, &[&others[..], &ordinary[..shown], &pinned].concat());
    }
}

#[test]
fn expendable_sprites_leave_their_slots_to_the_others() {
    let mut gba = boot("sprites::as_asked");
    // All in three bands, which share the 128 slots.
    let expendable: Vec<_> =
        (0..90).map(|n| with(EXPENDABLE, dot(n % 30, 40 + n / 30 * 8))).collect();
    let ordinary: Vec<_> = (0..90).map(|n| dot(60 + n % 30 * 5, 41 + n / 30 * 8)).collect();
    assert_eq!(show(&mut gba, &[&expendable[..], &ordinary].concat()), 0);
    gba.run(60);
    let (picture, expected) = (gba.picture(), model(&ordinary));
    let pixels = || picture.pixels().iter().zip(expected.pixels()).enumerate();
    assert!(pixels().all(|(at, (shown, expected))| at % 240 < 60 || shown == expected));
    assert!(pixels().any(|(at, (&shown, _))| at % 240 < 60 && shown != 0), "some have room");
}

#[test]
fn a_multiplexed_frame_can_be_kept_and_multiplexing_ended() {
    let mut gba = boot("sprites::as_asked");
    let draws = random_scene(&mut Noise(5), 300, 40, 4, 4);
    assert_eq!(show(&mut gba, &draws), 0);
    gba.hold(Key::START | Key::A);
    assert_shows_for(&mut gba, 16, &draws);
    gba.hold(Key::NONE);
    assert_eq!(show(&mut gba, &draws[..50]), 0);
    assert_shows_for(&mut gba, 2, &draws[..50]);
    assert_eq!(gba.read::<u16>(0x0400_0000) & 1 << 5, 0);
}
