//! A vertical scroller whose sprites stop at the HUD's edge, run by a table of level events.
//!
//! The sprites are in front of the HUD: it is a split that turns them off from line 152 down. The
//! pad flies, and Start changes the level.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;
use vblank::room::{Event, Timeline};
use vblank::video::{HEIGHT, WIDTH};

static SEA: Image = include_background!("examples/assets/hud_split/sea.png");
static HUD: Image = include_background!("examples/assets/hud_split/hud.png");
/// Two pictures each of the ship's left half, a fighter and a missile.
static CRAFT: SpriteSheet = include_sprite!("examples/assets/hud_split/craft.png", size = (8, 16));

const SHIP: usize = 0;
const FIGHTER: usize = 2;
const MISSILE: usize = 4;
const HUD_LINE: i32 = 152;

#[derive(Clone, Copy)]
enum Cue {
    /// Five fighters come down about this x.
    Wave(i32),
    Stop,
    Start,
    Repeat,
}

/// Positions are pixels scrolled.
const LEVELS: [&[Event<Cue>]; 2] = [
    &[
        Event::at(0, Cue::Wave(70)),
        Event::at(100, Cue::Wave(170)),
        Event::at(240, Cue::Wave(120)),
        Event::at(240, Cue::Stop),
        Event::after_seconds(5, Cue::Start),
        Event::after_frames(20, Cue::Wave(60)),
        Event::after_seconds(1, Cue::Wave(180)),
        Event::at(512, Cue::Repeat),
    ],
    &[
        Event::at(0, Cue::Wave(120)),
        Event::after_frames(50, Cue::Wave(50)),
        Event::after_frames(0, Cue::Wave(190)),
        Event::at(160, Cue::Wave(90)),
        Event::at(200, Cue::Wave(150)),
        Event::at(300, Cue::Stop),
        Event::after_seconds(5, Cue::Start),
        Event::after_frames(0, Cue::Wave(50)),
        Event::after_frames(40, Cue::Wave(120)),
        Event::after_frames(40, Cue::Wave(190)),
        Event::at(512, Cue::Repeat),
    ],
];

struct Level {
    number: usize,
    timeline: Timeline<'static, Cue>,
    scrolled: i32,
    speed: i32,
    /// Where each wave's leader is, the oldest first. Below the screen it has passed.
    waves: [Vec2<i32>; 4],
}

impl Level {
    fn new(number: usize) -> Self {
        let timeline = Timeline::new(LEVELS[number]);
        Self { number, timeline, scrolled: 0, speed: 1, waves: [vec2(0, 2 * HEIGHT); 4] }
    }

    fn update(&mut self) {
        self.scrolled += self.speed;
        self.waves.iter_mut().for_each(|wave| wave.y = (wave.y + 1).min(2 * HEIGHT));
        for &cue in self.timeline.advance(self.scrolled) {
            match cue {
                Cue::Wave(x) => {
                    self.waves.rotate_left(1);
                    self.waves[3] = vec2(x, -16);
                }
                Cue::Stop => {
                    self.speed = 0;
                    info!("scroll stop");
                }
                Cue::Start => {
                    self.speed = 1;
                    info!("scroll start");
                }
                Cue::Repeat => self.scrolled = 0,
            }
        }
        if self.timeline.is_finished() {
            self.timeline = Timeline::new(LEVELS[self.number]);
        }
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut hud = Background::load(display, &HUD)?;
    hud.set_scroll(vec2(0, -HUD_LINE));
    let mut sea = Background::load(display, &SEA)?;
    let craft = Sprite::load(display, &CRAFT)?;
    let mut split = Split::new(display, HUD_LINE)?;
    split.set_visible(Layers::SPRITES, false)?;

    let (mut level, mut ship) = (Level::new(0), vec2(112, 116));
    loop {
        let keys = gba.keys.poll();
        if keys.pressed(Key::START) {
            level = Level::new((level.number + 1) % LEVELS.len());
            sea.palette().fade(rgb(14, 2, 12), 12 * level.number as u8)?;
            info!("level {}", level.number);
        }
        level.update();
        sea.set_scroll(vec2(8, -level.scrolled));
        ship.x = (ship.x + 2 * keys.x()).clamp(0, WIDTH - 16);
        ship.y = (ship.y + 2 * keys.y()).clamp(0, HUD_LINE - 8);

        let time = (display.frame() % 960) as i32;
        let flame = time as usize / 4 % 2;
        display.draw(craft.at(ship).picture(SHIP + flame))?;
        display.draw(craft.at(ship + vec2(8, 0)).picture(SHIP + flame).flip_x(true))?;
        for wave in level.waves {
            let sway = (Angle::from_degrees(3 * wave.y).sin() * 16).round();
            for rank in -2..=2_i32 {
                let place = wave + vec2(sway + 13 * rank, -10 * rank.abs());
                display.draw(craft.at(place).picture(FIGHTER + flame))?;
            }
        }
        // One missile every 12 lines, so that one is always crossing the HUD's edge.
        for missile in 0..16 {
            let place = vec2(missile * 89 % 232, (2 * time + 12 * missile) % 192 - 16);
            display.draw(craft.at(place).picture(MISSILE + flame))?;
        }
        display.commit();
    }
}
