//! Neighbours of the `fade` benchmark, for the host to count the cycles of. They have a ROM of
//! their own, in which IWRAM has room for all of their routines.

#![no_std]
#![no_main]

use vblank::prelude::*;
use vblank::video::Grade;

static COLORS: [Color; 256] = {
    let mut colors = [Color::BLACK; _];
    let mut at = 0;
    while at < colors.len() {
        colors[at] = Color(127 * at as u16);
        at += 1;
    }
    colors
};

/// Loads a palette of each size, and runs `each_frame` with a level that keeps changing.
fn run<const N: usize>(
    mut gba: Gba,
    sizes: [usize; N],
    each_frame: fn(&mut Display, &[Palette; N], u8),
) {
    let display = &mut gba.display;
    let palettes =
        sizes.map(|size| Palette::load(display, Plane::Sprites, &COLORS[..size]).unwrap());
    for level in (1..32).cycle() {
        each_frame(display, &palettes, level);
        display.commit();
    }
}

#[vblank::test]
fn idle(gba: Gba) {
    run(gba, [256], |_, _, _| {});
}

#[vblank::test]
fn display_fade_of_256(gba: Gba) {
    run(gba, [256], |display, _, level| display.fade(Color::WHITE, level));
}

#[vblank::test]
fn display_fade_of_16(gba: Gba) {
    run(gba, [16], |display, _, level| display.fade(Color::WHITE, level));
}

#[vblank::test]
fn display_fade_over_effects(gba: Gba) {
    run(gba, [256], |display, [palette], level| {
        palette.cross_fade(&COLORS, 9).unwrap();
        display.fade(Color::WHITE, level);
    });
}

#[vblank::test]
fn palette_fade_of_256(gba: Gba) {
    run(gba, [256], |_, [palette], level| palette.fade(Color::WHITE, level).unwrap());
}

#[vblank::test]
fn palette_fades_of_16(gba: Gba) {
    run(gba, [16; 16], |_, palettes, level| {
        palettes.iter().for_each(|palette| palette.fade(Color::WHITE, level).unwrap());
    });
}

#[vblank::test]
fn cross_fade_of_256(gba: Gba) {
    run(gba, [256], |_, [palette], level| palette.cross_fade(&COLORS, level).unwrap());
}

#[vblank::test]
fn unchanged_fades(gba: Gba) {
    run(gba, [256], |display, [palette], _| {
        palette.fade(Color::WHITE, 9).unwrap();
        display.fade(Color::BLACK, 9);
    });
}

#[vblank::test]
fn one_color_under_a_fade(gba: Gba) {
    run(gba, [256], |_, [palette], level| {
        palette.fade(Color::WHITE, 9).unwrap();
        palette.set_color(70, Color(level.into()));
    });
}

#[vblank::test]
fn grade_of_256(gba: Gba) {
    const GRADES: [Grade; 2] = [Grade::NONE.grey(9), Grade::NONE.hue(Angle::QUARTER)];
    run(gba, [256], |display, _, _| display.set_grade(GRADES[display.frame() as usize % 2]));
}

#[vblank::test]
fn unchanged_grade(gba: Gba) {
    run(gba, [256], |display, _, _| display.set_grade(const { Grade::NONE.grey(9) }));
}
