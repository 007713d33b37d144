//! Every line of combined raster effects against a model, with the late-write check on.

#[path = "../../../raster/raster_values.rs"]
pub mod values;

use values::{GAME_LINE, HUD_LINE, affine_pixel, color, regular_pixel};
use vblank_host_tests::{Console, Key, Picture, Rom, test_elf};

fn combined(tick: i32) -> Picture {
    Picture::from_fn(|x, line| {
        let (x, line) = (x as i32, line as i32);
        let [left, top] = values::scroll(tick, line);
        let in_window = line <= tick && (line..200).contains(&x);
        let [pa, pc, origin_x, origin_y] = values::affine(tick, line);
        let back = affine_pixel((origin_x + pa * x) >> 8, (origin_y + pc * x) >> 8);
        let water = values::water_line(tick);
        match regular_pixel(x + left, line + top) {
            3 if in_window && line > HUD_LINE && (line < water || water <= HUD_LINE + 1) => 0x7FFF,
            front @ 1.. if in_window => color(if line < water { 0 } else { 2 }, front),
            _ if back != 0 && line < HUD_LINE => color(1, back),
            _ => color(tick, line),
        }
    })
}

/// Boots the function of `tests/raster` whose path is `name`.
pub fn scenario(name: &str) -> Console {
    Rom::open(test_elf("raster")).unwrap().test(name).unwrap().boot().unwrap()
}

fn boot(name: &str) -> Console {
    let mut gba = scenario(name);
    gba.run(2);
    while gba.read_static::<i32>("RASTER_TICK") < 1 {
        assert!(gba.step().number < 30, "nothing was committed");
    }
    gba
}

fn counts(gba: &mut Console) -> [u32; 2] {
    ["RASTER_HBLANKS", "RASTER_VCOUNTS"].map(|name| gba.read_static(name))
}

#[test]
fn four_effects_and_three_splits_are_exact_also_through_overruns() {
    let mut gba = boot("raster::combined");
    let mut ticks = Vec::new();
    for frame in 0..200 {
        gba.hold(if (20..50).contains(&frame) { Key::B } else { Key::NONE });
        let before = counts(&mut gba);
        gba.step();
        let tick = gba.read_static("RASTER_TICK");
        gba.picture().assert_matches(&combined(tick));
        assert_eq!(counts(&mut gba), [before[0] + 228, before[1] + 1], "tick {tick}");
        let line: u32 = gba.read_static("RASTER_VCOUNT_LINE");
        let after_a_split = (0..2).contains(&(i32::from(GAME_LINE) + 1 - values::water_line(tick)));
        assert!(
            line == u32::from(GAME_LINE) || after_a_split && line == u32::from(GAME_LINE) + 1,
            "{tick}: {line}"
        );
        let load: u32 = gba.read_static("RASTER_LOAD");
        assert!(frame != 10 || (88..100).contains(&load), "{load}");
        assert!(frame != 40 || (188..200).contains(&load), "{load}");
        ticks.push(tick);
    }
    let repeats = ticks.windows(2).filter(|pair| pair[0] == pair[1]).count() as u32;
    assert_eq!((repeats, gba.read_static("RASTER_MISSED")), (15, 15));
}

#[test]
fn dropping_the_effects_brings_the_plain_picture_back() {
    let mut gba = boot("raster::combined");
    gba.run(60);
    gba.press(Key::A);
    gba.run(2);
    gba.picture().assert_matches(&Picture::from_fn(|x, y| {
        match (regular_pixel(x as i32, y as i32), affine_pixel(x as i32, y as i32)) {
            (0, 0) => 0,
            (0, back) => color(1, back),
            (front, _) => color(0, front),
        }
    }));
}

#[test]
fn all_that_is_let_in_lands_inside_hblank() {
    let mut gba = boot("raster::at_the_limit");
    let mut latest = 0;
    for _ in 0..150 {
        latest = latest.max(gba.step().latest_hblank_write);
        let tick: i32 = gba.read_static("RASTER_TICK");
        gba.picture().assert_matches(&Picture::from_fn(|x, y| {
            match regular_pixel(x as i32, y as i32) {
                0 => 0,
                index if index % 2 == 1 => color(tick + index, y as i32),
                index => color(0, index),
            }
        }));
    }
    // HBlank lasts 224 cycles. The worst line has two interrupts, the timer's and HBlank's, and each
    // takes up to 11 cycles more on a console.
    assert!(
        (170..=224 - 2 * 11).contains(&latest),
        "it should leave a console its margin, and no more: {latest}"
    );
}
