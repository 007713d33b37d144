//! A tarot table. A deals a card, and Select changes the spread.
//!
//! A card is a metasprite only while it moves. Once it lies face up it becomes part of a background,
//! and since one commit shows both changes, no frame has it twice or not at all.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::math::Rng;
use vblank::prelude::*;
use vblank::video::background::MapSize;
use vblank::video::{QueueFull, Tiles};

static TABLE: Image = include_background!("examples/assets/card_flip/table.png");
/// A column of pictures: nothing, an empty place, then each card's face.
static FACES: Image = include_background!("examples/assets/card_flip/faces.png");
/// The back, the back half turned, the edge, then each card's face half turned.
static TURNING: SpriteSheet =
    include_sprite!("examples/assets/card_flip/turning.png", size = (24, 32));

const NOTHING: usize = 0;
const EMPTY_PLACE: usize = 1;
const FIRST_FACE: usize = 2;

/// Places on the table, in cells of 8 pixels.
const DECK: Vec2<i32> = vec2(2, 8);
#[rustfmt::skip]
const SPREADS: [&[Vec2<i32>]; 3] = [
    &[vec2(12, 8), vec2(17, 8), vec2(22, 8)],
    &[vec2(17, 8), vec2(12, 8), vec2(22, 8), vec2(17, 3), vec2(17, 13)],
    &[vec2(13, 8), vec2(17, 8), vec2(15, 13), vec2(9, 8), vec2(15, 3), vec2(21, 8),
      vec2(26, 14), vec2(26, 10), vec2(26, 6), vec2(26, 2)],
];

const SLIDE_FRAMES: i32 = 28;
const FRAMES_PER_TURN: i32 = 5;

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let tiles = Tiles::load(display, FACES.tiles())?;
    let colors = Palette::load(display, Plane::Backgrounds, FACES.colors())?;
    let mut laid = Background::new(display, &tiles, &colors, MapSize::Small)?;
    let _table = Background::load(display, &TABLE)?;
    let turning = Sprite::load(display, &TURNING)?;
    let mut deck: [usize; 12] = core::array::from_fn(|card| card);

    for spread in SPREADS.into_iter().cycle() {
        lay(&mut laid, spread, EMPTY_PLACE)?;
        // How many cards lie face up, and for how many frames the next has been on its way.
        let (mut dealt, mut age) = (0, None);
        loop {
            display.commit();
            let keys = gba.keys.poll();
            if keys.pressed(Key::SELECT) {
                break;
            }
            if keys.pressed(Key::A) && age.is_none() && dealt < spread.len() {
                Rng::new(display.frame()).shuffle(&mut deck[dealt..]);
                age = Some(0);
            }
            let Some(frames) = age else { continue };
            let (card, place) = (deck[dealt], spread[dealt]);
            if let Some(picture) = picture(card, frames) {
                display.draw(turning.at(slide(place, frames)).picture(picture))?;
                age = Some(frames + 1);
            } else {
                lay(&mut laid, &[place], FIRST_FACE + card)?;
                info!("card {dealt}");
                (dealt, age) = (dealt + 1, None);
            }
        }
        lay(&mut laid, spread, NOTHING)?;
    }
    Ok(())
}

/// Queues a picture of `FACES` for each of `places`.
fn lay(table: &mut Background, places: &[Vec2<i32>], picture: usize) -> Result<(), QueueFull> {
    let cells = &FACES.cells()[picture * 3 * 4..][..3 * 4];
    places.iter().try_for_each(|place| table.set_cells(Rect::new(place.x, place.y, 3, 4), cells))
}

/// The pixel where a card is after `frames` on its way to `place`. It slows as it arrives.
fn slide(place: Vec2<i32>, frames: i32) -> Vec2<i32> {
    let left = (SLIDE_FRAMES - frames).max(0);
    place * 8 + (DECK - place) * 8 * left * left / (SLIDE_FRAMES * SLIDE_FRAMES)
}

/// The picture of `TURNING` that a card shows after `frames`, until it has turned over.
fn picture(card: usize, frames: i32) -> Option<usize> {
    let step = (frames - SLIDE_FRAMES).max(0) / FRAMES_PER_TURN;
    [0, 1, 2, 3 + card].get(step as usize).copied()
}
