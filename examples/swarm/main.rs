//! A shooter with up to 512 sprites on screen and no flicker. The pad flies, and A fires.
//!
//! The hardware has 128 sprites, and multiplexing uses each of them again further down the screen.
//! The ship and the boss are pinned, so they always show. The stars are expendable, so they give way
//! wherever the bullets need their room.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

mod boss;
mod motes;
mod ship;

use boss::Boss;
use motes::Motes;
use ship::Ship;
use vblank::prelude::*;

static MUSIC: Music = include_music!("examples/assets/game/boss.xm");
static HURT: Sound = include_sound!("examples/assets/game/hurt.wav");
static BLAST: Sound = include_sound!("examples/assets/game/slam.wav");
static SPACE: Lines<Color> = Lines::new();

const NEBULA: &[(i32, Color)] =
    &[(0, rgb(5, 1, 9)), (60, rgb(1, 1, 5)), (110, rgb(0, 2, 6)), (160, rgb(1, 6, 10))];
const GRID_FRAMES: i32 = 150;

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let display = &mut gba.display;
    display.set_multiplexing(true);
    let mut space = PerLine::new(display, Target::BACKDROP, &SPACE)?;
    space.redraw(|lines| raster::gradient(lines, NEBULA));
    let mut hud = Text::new(display, Rect::new(0, 18, 30, 2), Style::new(&FONT).margin(4, 4))?;
    display.set_visible(hud.background().layer(), false);
    let mote = Sprite::load(display, &motes::SHEET)?;
    let mut motes = vblank::in_ewram!(Motes = Motes::new());
    let mut ship = Ship::load(display)?;
    let mut boss = Boss::load(display)?;
    mixer.play_music(MUSIC);

    for frame in 0..GRID_FRAMES {
        motes::draw_grid(display, &mote, frame)?;
        if frame >= GRID_FRAMES - motes::GRID_ROWS {
            motes.take_over_row(GRID_FRAMES - 1 - frame, GRID_FRAMES);
        }
        display.commit();
    }

    display.set_visible(hud.background().layer(), true);
    let mut shown = None;
    loop {
        ship.update(gba.keys.poll());
        // What is drawn first is in front.
        ship.draw(display, &mote)?;
        if motes.move_and_draw_bullets(display, &mote, ship.position())? && ship.hurt()? {
            mixer.play(HURT);
        }
        if ship.take_shot_near(boss.position(), Boss::RADIUS) && boss.hurt() {
            info!("wave {}", boss.wave());
            mixer.play(BLAST);
        }
        boss.update(&mut motes, ship.position());
        boss.draw(display)?;
        motes.move_and_draw_stars(display, &mote)?;

        let status @ (wave, hits, health) = (boss.wave(), ship.hits_taken(), boss.health());
        if shown.replace(status) != Some(status) {
            hud.set(format_args!("Wave {wave}   Hits {hits}   Boss {health}"))?;
        }
        display.commit();
        if display.dropped_sprites() > 0 {
            info!("{} sprites were dropped", display.dropped_sprites());
        }
    }
}
