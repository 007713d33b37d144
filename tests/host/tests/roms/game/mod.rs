//! Wick, the game of `examples/game`.

mod bot;

use std::collections::BTreeSet;

use bot::{Bot, ROUTES, View};
use vblank_host_tests::{Console, Key, Picture, example, is_release, rgb};

/// Long enough for the iris to open or shut.
const IRIS: u32 = 60;
/// The first line of the HUD.
const HUD: usize = 144;

/// Chooses on the title after `downs` steps down, and gives the line that the room logs.
fn start(gba: &mut Console, downs: u32) -> String {
    assert_eq!(gba.run_until_log("title", IRIS).text, "title, 0 missed frames");
    gba.run(IRIS);
    (0..downs).for_each(|_| gba.press(Key::DOWN));
    gba.press(Key::START);
    gba.run_until_log("room", IRIS).text
}

/// Lets the bot play `room` until the game logs a line that starts with `until`, and gives that.
fn play(gba: &mut Console, room: usize, until: &str) -> String {
    play_timed(gba, room, until, &mut Vec::new())
}

/// The same, adding the cycles of each frame to `frames`, but for the last: at the end of a room,
/// that one saves and loads behind a blank screen.
fn play_timed(gba: &mut Console, room: usize, until: &str, frames: &mut Vec<u32>) -> String {
    let (mut bot, since) = (Bot::new(ROUTES[room]), gba.logs().len());
    for _ in 0..10_000 {
        if gba.logs()[since..].iter().any(|log| log.text.starts_with(until)) {
            frames.pop();
            gba.hold(Key::NONE);
            return gba.run_until_log(until, 0).text;
        }
        let view = View::read(gba);
        gba.hold(bot.keys(view));
        frames.push(gba.step().busy);
    }
    panic!("no {until:?}: the bot is at {:?} after {:?}", View::read(gba), &gba.logs()[since..]);
}

/// The count in a line such as "room 1, 28 sparks".
fn sparks(line: &str) -> u32 {
    line.rsplit(' ').nth(1).unwrap().parse().unwrap()
}

fn hud(picture: &Picture) -> &[u16] {
    &picture.pixels()[240 * HUD..]
}

fn is_silent(gba: &mut Console) -> bool {
    gba.take_audio();
    gba.run(10);
    gba.take_audio().iter().flatten().all(|sample| sample.abs() < 100)
}

/// Just after a hit: she goes white and red, and the HUD does not.
fn assert_the_queen_flashes(gba: &mut Console) {
    gba.run(2);
    let pictures = [(); 9].map(|()| {
        gba.step();
        gba.picture()
    });
    for color in [rgb(31, 31, 31), rgb(31, 9, 13)] {
        let count = |it: &Picture| it.pixels().iter().filter(|&&pixel| pixel == color).count();
        let counts: BTreeSet<_> = pictures.iter().map(count).collect();
        assert!(counts.last().unwrap() - counts.first().unwrap() > 500, "{color:#x}: {counts:?}");
    }
    assert!(pictures.iter().all(|picture| hud(picture) == hud(&pictures[0])));
}

#[test]
fn it_is_played_from_the_title_to_the_ending_without_a_missed_frame() {
    let mut gba = example("game");
    assert_eq!(start(&mut gba, 0), "room 0, 0 sparks");
    let mut busy = Vec::new();
    let meadow = sparks(&play_timed(&mut gba, 0, "room 1", &mut busy));
    let cliffs = sparks(&play_timed(&mut gba, 1, "room 2", &mut busy));
    play_timed(&mut gba, 2, "queen 4", &mut busy);
    assert_the_queen_flashes(&mut gba);
    let beacon = sparks(&play_timed(&mut gba, 2, "ending", &mut busy));
    let mean = busy.iter().sum::<u32>().div_ceil(busy.len() as u32);
    let worst = busy.iter().copied().max().unwrap();
    println!("{mean} cycles a frame, and {worst} at worst, in {} frames", busy.len());
    assert!(!is_release() || mean <= 60_000 && worst <= 120_000, "{mean}, and {worst} at worst");
    assert!(0 < meadow && meadow < cliffs && cliffs < beacon);

    gba.run(420);
    assert!(!is_silent(&mut gba));
    gba.press(Key::START);
    assert_eq!(start(&mut gba, 0), "room 0, 0 sparks", "a finished game cannot be continued");
}

#[test]
fn progress_outlasts_a_restart_and_a_new_game_that_is_given_up() {
    let mut gba = example("game");
    start(&mut gba, 0);
    let saved = play(&mut gba, 0, "room 1");
    gba.restart();
    assert_eq!(start(&mut gba, 0), saved);
    gba.restart();
    assert_eq!(start(&mut gba, 1), "room 0, 0 sparks");
    gba.restart();
    assert_eq!(start(&mut gba, 0), saved);
}

#[test]
fn pause_holds_the_hero_the_picture_and_the_music() {
    let mut gba = example("game");
    start(&mut gba, 0);
    gba.run(IRIS);
    assert!(!is_silent(&mut gba));
    gba.hold(Key::A);
    gba.run(8);
    gba.hold(Key::RIGHT);
    gba.press(Key::START);
    gba.run(30);
    let (view, picture) = (View::read(&mut gba), gba.picture());
    assert!(!view.on_ground);
    assert!(is_silent(&mut gba));
    assert_eq!(View::read(&mut gba), view);
    gba.picture().assert_matches(&picture);

    gba.press(Key::START);
    gba.run(30);
    let after = View::read(&mut gba);
    assert!(after.on_ground && after.x > view.x);
    assert!(!is_silent(&mut gba));

    gba.hold(Key::NONE);
    [Key::START, Key::DOWN, Key::A].into_iter().for_each(|key| gba.press(key));
    assert_eq!(start(&mut gba, 0), "room 0, 0 sparks");
}

#[test]
fn a_hero_that_falls_in_the_water_starts_again_at_the_lantern() {
    /// The meadow's first, as its map places it.
    const LANTERN_X: i32 = 984;
    let mut gba = example("game");
    start(&mut gba, 0);
    play(&mut gba, 0, "lantern");
    gba.hold(Key::RIGHT);
    gba.run_until_log("out", 200);
    gba.hold(Key::NONE);
    gba.run(2 * IRIS + 10);
    let view = View::read(&mut gba);
    assert_eq!((view.x, view.hearts), (LANTERN_X, 3));
}

#[test]
fn random_keys_fail_no_check_and_miss_no_frame() {
    let mut gba = example("game");
    let mut seed = 7_u32;
    for _ in 0..200 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        gba.hold(Key::from_bits((seed >> 22) as u16));
        gba.run(7);
    }
    let logged = |start| gba.logs().iter().filter(move |log| log.text.starts_with(start));
    assert!(logged("paused").count() > 3 && logged("title").count() > 1);
    assert!(logged("title").all(|log| log.text == "title, 0 missed frames"));
}
