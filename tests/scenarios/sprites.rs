//! Draws whatever sprites the host asks for.

use vblank::math::{Fixed16, Matrix};
use vblank::prelude::*;
use vblank::rt::irq::Atomic;
use vblank::video::sprite::{Part, Picture};
use vblank::video::{Depth, Pixels, TileData};

use crate::sprite_art::{self as art, PICTURES, SIZE, WORDS};

static PARTS: [[Part; 3]; 13] = {
    let mut parts = [[Part::new(0, 0, 8, 8, 0); 3]; 13];
    let mut index = 0;
    while index < 13 * 3 {
        if index % 3 < PICTURES[index / 3].1.len() {
            let (x, y, width, height, tile) = PICTURES[index / 3].1[index % 3];
            parts[index / 3][index % 3] = Part::new(x, y, width, height, tile);
        }
        index += 1;
    }
    parts
};

static SHAPES: [Picture; 13] = {
    let (mut pictures, mut index) = ([Picture::new(0, &[]); 13], 0);
    while index < 13 {
        let (first_tile, parts) = PICTURES[index];
        pictures[index] = Picture::new(first_tile, PARTS[index].split_at(parts.len()).0);
        index += 1;
    }
    pictures
};

static COLORS: [Color; 128] = {
    let (mut colors, mut index) = ([Color(0); _], 0);
    while index < 128 {
        colors[index] = Color(art::color(index));
        index += 1;
    }
    colors
};

const TILES_16: TileData = TileData::new(Depth::Colors16, Pixels::new(&WORDS));
const TILES_256: TileData = TileData::new(Depth::Colors256, Pixels::new(&WORDS));
const SQUARE: &[Part] = &[Part::new(0, 0, 16, 16, 0)];
const SQUARES: &[Picture] = &[
    Picture::new(0, SQUARE),
    Picture::new(4, SQUARE),
    Picture::new(8, SQUARE),
    Picture::new(12, SQUARE),
];

static SHEET_16: SpriteSheet =
    SpriteSheet::new(SIZE.0, SIZE.1, TILES_16, COLORS.split_at(16).0, &SHAPES);
static SHEET_256: SpriteSheet = SpriteSheet::new(SIZE.0, SIZE.1, TILES_256, &COLORS, &SHAPES);
static PLAIN: SpriteSheet = SpriteSheet::new(16, 16, TILES_16, COLORS.split_at(16).0, SQUARES);

#[vblank::ewram(zeroed)]
static SPRITE_DRAWS: [[Atomic<i16>; 12]; 800] = [const { [const { Atomic::new(0) }; 12] }; 800];
static SPRITE_DRAW_COUNT: Atomic<u32> = Atomic::new(0);
static SPRITES_DROPPED: Atomic<u32> = Atomic::new(0);

#[vblank::test]
fn as_asked(mut gba: Gba) -> Result<(), Error> {
    draw_as_asked(&mut gba.display, &mut gba.keys)
}

/// The same beside sound, a split and per-line effects by DMA and by interrupt, none of which show.
#[vblank::test]
fn as_asked_with_effects(mut gba: Gba) -> Result<(), Error> {
    #[vblank::ewram(zeroed)]
    static TABLES: [Lines<Color>; 4] = [const { Lines::new() }; 4];
    let _mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let display = &mut gba.display;
    let palette = Palette::load(display, Plane::Backgrounds, &[Color::RED; 16])?;
    let _effects: [_; 4] = core::array::from_fn(|n| {
        PerLine::new(display, Target::color(&palette, 1 + 2 * n), &TABLES[n]).unwrap()
    });
    let mut split = Split::new(display, 48)?;
    split.set(Target::color(&palette, 12), Color::BLUE)?;
    draw_as_asked(display, &mut gba.keys)
}

/// Logs each refusal with the number of the draw. Select turns flicker on, and Start multiplexing.
/// A keeps the sprites that are on screen.
fn draw_as_asked(display: &mut Display, keys: &mut Keypad) -> Result<(), Error> {
    let mut sprites = [None, None, None, None];
    sprites[art::COLORS_16 as usize] = Some(Sprite::load(display, &SHEET_16)?);
    sprites[art::COLORS_256 as usize] = Some(Sprite::load(display, &SHEET_256)?);
    sprites[art::STREAMED as usize] = Some(Sprite::stream(display, &SHEET_16)?);
    sprites[art::PLAIN as usize] = Some(Sprite::load(display, &PLAIN)?);
    info!("ready");
    loop {
        let keys = keys.poll();
        display.set_flicker(keys.held(Key::SELECT));
        display.set_multiplexing(keys.held(Key::START));
        if keys.held(Key::A) {
            display.keep_sprites();
            display.commit();
            continue;
        }
        for (number, draw) in SPRITE_DRAWS.iter().take(SPRITE_DRAW_COUNT.get() as usize).enumerate()
        {
            let draw: art::Draw = draw.each_ref().map(Atomic::get);
            let [sprite, picture, x, y, flips, priority, depth, affine, matrix @ ..] = draw;
            let [pa, pb, pc, pd] = matrix.map(Fixed16::from_bits);
            let priorities = [Priority::Front, Priority::Near, Priority::Far, Priority::Back];
            let placed = (sprites[sprite as usize].as_ref().unwrap().at(vec2(x.into(), y.into())))
                .picture(picture as usize)
                .flip_x(flips & 1 != 0)
                .flip_y(flips & 2 != 0)
                .priority(priorities[priority as usize])
                .depth(depth);
            let placed = if flips & art::PINNED != 0 { placed.pinned() } else { placed };
            let placed = if flips & art::EXPENDABLE != 0 { placed.expendable() } else { placed };
            let placed = match affine {
                0 => placed,
                1 => placed.transform(Matrix { pa, pb, pc, pd }),
                _ => placed.transform(Matrix { pa, pb, pc, pd }).double_size(),
            };
            if let Err(error) = display.draw(placed) {
                info!("{number} {error:?}");
            }
        }
        display.commit();
        SPRITES_DROPPED.set(display.dropped_sprites() as u32);
    }
}

/// Shows the plain sprite at 0, 0 in every frame, and never the one that is dropped after drawing.
#[vblank::test]
fn loaded_and_freed(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut kept = Sprite::load(display, &PLAIN)?;
    loop {
        let dropped = Sprite::load(display, &SHEET_256)?;
        display.draw(dropped.at(vec2(50, 50)).picture(3))?;
        display.draw(kept.at(vec2(0, 0)))?;
        drop(dropped);
        display.commit();
        // Its tiles are on screen until the next commit, so the next load must go elsewhere.
        drop(kept);
        let _other = Sprite::load(display, &SHEET_256)?;
        kept = Sprite::load(display, &PLAIN)?;
        drop(_other);
    }
}
