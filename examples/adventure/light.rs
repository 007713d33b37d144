//! Day and night, and the dark of the cave.

use vblank::prelude::*;
use vblank::room::Map;
use vblank::video::{Grade, Span, Window, mix};

pub const DUSK: Grade = Grade::NONE.multiply(HOURS[3]);

/// The light at even steps through a day, from morning on.
const HOURS: [Color; 8] = [
    Color::WHITE,
    Color::WHITE,
    rgb(31, 29, 24),
    rgb(29, 20, 20),
    rgb(14, 15, 27),
    rgb(11, 13, 24),
    rgb(14, 15, 27),
    rgb(28, 23, 26),
];
const HOUR_FRAMES: u32 = 1024;

static GLOW: Lines<Span> = Lines::new();

pub enum Light {
    Sky,
    Hearth,
    /// Only a circle around the hero is lit.
    Dark(PerLine<Span>),
}

impl Light {
    /// `board` is the layer that stays bright in the dark.
    pub fn of(display: &mut Display, map: &Map, board: Layers) -> Result<Self, Error> {
        Ok(match map.properties.text("light") {
            Some("lamp") => Self::Hearth,
            Some("none") => {
                display.set_blend(Blend::Darken { layers: !board, level: 14 });
                display.set_window(Window::First, Rect::new(0, 0, 240, 160), !Layers::BLEND);
                display.set_outside_windows(Layers::ALL);
                Self::Dark(PerLine::new(display, Target::window(Window::First), &GLOW)?)
            }
            _ => Self::Sky,
        })
    }

    /// `hero` is a pixel of the screen.
    pub fn update(
        &mut self,
        display: &mut Display,
        frames: u32,
        hero: Vec2<i32>,
        has_lantern: bool,
    ) {
        match self {
            Self::Sky => display.set_grade(sky(frames)),
            Self::Hearth => {}
            Self::Dark(glow) => {
                let flicker = (frames / 6 % 3) as u16;
                let radius = if has_lantern { 58 } else { 14 } + flicker;
                glow.redraw(|lines| raster::circle(lines, hero, radius));
                display.set_grade(const { Grade::NONE.multiply(rgb(31, 28, 22)) });
            }
        }
    }
}

/// The light after `frames` of play.
pub fn sky(frames: u32) -> Grade {
    let hour = (frames / HOUR_FRAMES) as usize;
    let part = (frames % HOUR_FRAMES * 32 / HOUR_FRAMES) as u8;
    Grade::NONE.multiply(mix(HOURS[hour % 8], HOURS[(hour + 1) % 8], part))
}
