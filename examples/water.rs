//! Sunken ruins under four raster effects at once, with music: a sky gradient, a sea whose lines
//! scroll at their own speeds, a ripple, and 16 colours that change at the moving water line.
//!
//! Holding B makes every frame overrun. The picture slows to half rate, and stays whole.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::include_colors;
use vblank::prelude::*;
use vblank::rt::irq::{self, Interrupt};
use vblank::video::Image;

static RUINS: Image = include_background!("examples/assets/water/ruins.png", keep_indices);
/// The ruins' colours under water.
static SUBMERGED: &[Color] = include_colors!("examples/assets/water/submerged.png");
/// Clouds and islands down to `HORIZON`, the surface from row `SURFACE` on, the deep from `DEEP`.
static SEA: Image = include_background!("examples/assets/water/sea.png");
static SUN: Image = include_background!("examples/assets/water/sun.png");
static FISH: SpriteSheet = include_sprite!("examples/assets/water/fish.png", size = (16, 16));
static SONG: Music = include_music!("examples/assets/water/still_water.xm");

static BACKDROP: Lines<Color> = Lines::new();
static SEA_X: Lines<i16> = Lines::new();
static SEA_Y: Lines<i16> = Lines::new();
static RIPPLE: Lines<i16> = Lines::new();

const HORIZON: usize = 56;
const SURFACE: usize = 64;
const DEEP: usize = 128;

/// Scrolls each line of the surface faster than the one behind it.
fn drift(lines: &mut [i16], camera: i32, water_line: usize) {
    let sky = [(0, fixed!(0.25)), (20, fixed!(0.125)), (38, fixed!(0.0625))];
    raster::bands(&mut lines[..HORIZON], camera, &sky);
    lines[water_line..].fill((camera / 4) as i16);
    for (line, row) in surface_rows(water_line) {
        lines[line] = (camera.wrapping_mul(row as i32 + 4) >> 6) as i16;
    }
}

/// Squeezes the surface's rows between the horizon and the water line, with the deep below.
fn stretch(lines: &mut [i16], water_line: usize) {
    lines[water_line..].fill((DEEP - water_line) as i16);
    for (line, row) in surface_rows(water_line) {
        lines[line] = (SURFACE + row - line) as i16;
    }
}

/// Each line of the surface, and which of its 64 rows that shows.
fn surface_rows(water_line: usize) -> impl Iterator<Item = (usize, usize)> {
    let step = (63_usize << 8).div_ceil(water_line - 1 - HORIZON);
    (HORIZON..water_line).map(move |line| (line, ((line - HORIZON) * step) >> 8))
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut ruins = Background::load(display, &RUINS)?;
    let mut sea = Background::load(display, &SEA)?;
    let mut sun = Background::load(display, &SUN)?;
    ruins.set_priority(Priority::Front);
    sea.set_priority(Priority::Far);
    sun.set_priority(Priority::Back);
    let fish = Sprite::load(display, &FISH)?;

    let mut backdrop = PerLine::new(display, Target::BACKDROP, &BACKDROP)?;
    let mut sea_x = PerLine::new(display, Target::scroll_x(sea.layer()), &SEA_X)?;
    let mut sea_y = PerLine::new(display, Target::scroll_y(sea.layer()), &SEA_Y)?;
    let mut ripple = PerLine::new(display, Target::scroll_x(ruins.layer()), &RIPPLE)?;
    let mut submerge = Split::new(display, 0)?;
    submerge.set_colors(ruins.palette(), 0, SUBMERGED)?;
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    mixer.play_music(SONG);

    loop {
        let time = display.frame() as i32;
        let cycle = |frames: i32| Angle::from_bits((time % frames * 65536 / frames) as u16);
        let tide = 94 + (cycle(512).sin() * 14).round();
        let water_line = tide as usize;

        submerge.set_line(tide)?;
        let sky = [(0, rgb(7, 8, 20)), (26, rgb(20, 13, 22)), (55, rgb(31, 22, 15))];
        let deep = [(0, rgb(5, 16, 22)), (70, rgb(1, 6, 14))];
        backdrop.redraw(|lines| {
            raster::gradient(&mut lines[..HORIZON], &sky);
            raster::gradient(&mut lines[water_line..], &deep);
        });
        sea_y.redraw(|lines| stretch(lines, water_line));
        sea_x.redraw(|lines| {
            drift(lines, time, water_line);
            raster::wave(&mut lines[water_line..], fixed!(3), cycle(128), Angle::from_degrees(8));
        });
        ripple.redraw(|lines| {
            lines.fill((time / 2) as i16);
            raster::wave(&mut lines[water_line..], fixed!(2), cycle(64), Angle::from_degrees(15));
        });
        for (n, depth) in [(0, 112), (1, 121), (2, 114), (9, 126), (10, 119)] {
            let place = vec2((time / 3 + 19 * n) % 300 - 20, depth);
            let tail = (time / 12 + n) as usize % 2;
            display.draw(fish.at(place).picture(tail).priority(Priority::Near))?;
        }

        if gba.keys.poll().held(Key::B) {
            // As if the game were still busy when its time is up.
            irq::wait(Interrupt::VBlank);
        }
        display.commit();
    }
}
