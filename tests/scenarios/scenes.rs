//! A game that makes, changes and drops everything at random, at any line, and is often late.

use vblank::hw::mmio::VCOUNT;
use vblank::math::{BgAffine, Fixed16, Matrix, Rng};
use vblank::prelude::*;
use vblank::rt::irq::Atomic;
use vblank::video::background::{AffineSize, MapSize};
use vblank::video::bitmap::{Bitmap, Mode4};
use vblank::video::sprite::{Part, Picture};
use vblank::video::{AffineBackground, Cell, Depth, Pixels, TileData, Tiles, Window};

use crate::sprite_art::WORDS;

/// Goes up whenever the picture may change.
static SCENE_NUMBER: Atomic<u32> = Atomic::new(0);

const PART: &[Part] = &[Part::new(0, 0, 32, 32, 0)];
static SHEET: SpriteSheet = SpriteSheet::new(
    32,
    32,
    TileData::new(Depth::Colors16, Pixels::new(&WORDS)),
    &[],
    &[Picture::new(0, PART), Picture::new(16, PART), Picture::new(32, PART)],
);

#[vblank::ewram(zeroed)]
static COLORS: [Lines<Color>; 2] = [const { Lines::new() }; 2];
#[vblank::ewram(zeroed)]
static SCROLL: Lines<i16> = Lines::new();

#[derive(Default)]
struct Scene {
    regular: [Option<Background>; 3],
    affine: [Option<AffineBackground>; 2],
    bitmap: Option<Bitmap<Mode4>>,
    /// Each with the picture that it shows.
    sprites: [Option<(Sprite, usize)>; 3],
    colors: [Option<PerLine<Color>>; 2],
    scroll: Option<PerLine<i16>>,
    splits: [Option<Split>; 3],
}

fn color(rng: &mut Rng) -> Color {
    Color(rng.range(0..0x8000) as u16)
}

fn colors(rng: &mut Rng) -> [Color; 16] {
    core::array::from_fn(|_| color(rng))
}

fn noise(rng: &mut Rng, words: usize) -> &'static [u32] {
    &WORDS[rng.range(0..500) as usize..][..words]
}

fn one_of<'a, T>(rng: &mut Rng, items: &'a mut [T]) -> &'a mut T {
    &mut items[rng.range(0..items.len() as i32) as usize]
}

impl Scene {
    /// `low` holds the colours of 256-colour pixels. A change may be refused.
    fn change(&mut self, display: &mut Display, low: &Palette, rng: &mut Rng) -> Result<(), Error> {
        let point = vec2(rng.range(-20..220), rng.range(-20..180));
        let area = Rect::at(point, vec2(rng.range(1..16), rng.range(1..16)));
        let regular = one_of(rng, &mut self.regular);
        let layer = regular.as_ref().map(Background::layer);
        let palette = regular.as_ref().map_or(low, Background::palette).clone();
        let entry = Target::color(&palette, rng.range(0..16) as usize);
        match rng.range(0..14) {
            0 | 1 if regular.take().is_none() => {
                let palette = Palette::load(display, Plane::Backgrounds, &colors(rng))?;
                let tiles = Tiles::new(display, Depth::Colors16, 4)?;
                tiles.write(0, noise(rng, 32))?;
                *regular = Some(Background::new(display, &tiles, &palette, MapSize::Wide)?);
            }
            2 => {
                let place = one_of(rng, &mut self.affine);
                if place.take().is_none() {
                    let tiles = Tiles::new(display, Depth::Colors256, 2)?;
                    tiles.write_static(0, noise(rng, 32))?;
                    let new = AffineBackground::new(display, &tiles, low, AffineSize::Cells32)?;
                    place.insert(new).fill(area, 1)?;
                }
            }
            3 => {
                let Some(background) = regular else { return Ok(()) };
                background.set_scroll(point);
                background.fill(area, Cell::new(rng.range(0..4) as u16))?;
                background.tiles().write(0, noise(rng, 8))?;
            }
            4 => {
                let Some(bitmap) = &mut self.bitmap else { return Ok(()) };
                bitmap.fill(Rect::new(0, 0, 240, 160), rng.range(0..16) as u8);
                bitmap.flip();
            }
            5 => {
                let place = one_of(rng, &mut self.sprites);
                *place = None;
                let palette = Palette::load(display, Plane::Sprites, &colors(rng))?;
                let load = *one_of(rng, &mut [Sprite::load_with, Sprite::stream_with]);
                *place = Some((load(display, &SHEET, &palette)?, 0));
            }
            6 => self.sprites.iter_mut().flatten().for_each(|(_, shown)| *shown = (*shown + 1) % 3),
            7 => {
                let which = rng.range(0..2) as usize;
                if self.colors[which].take().is_none() {
                    let effect = PerLine::new(display, entry, &COLORS[which])?;
                    let stops = [(0, color(rng)), (159, color(rng))];
                    self.colors[which].insert(effect).redraw(|to| raster::gradient(to, &stops));
                }
            }
            8 => match (&mut self.scroll, layer) {
                (Some(_), None) => self.scroll = None,
                (Some(scroll), _) => scroll.edit(|to| to[..80].fill(point.x as i16)),
                (None, _) => {
                    let Some(layer) = layer else { return Ok(()) };
                    self.scroll = Some(PerLine::new(display, Target::scroll_x(layer), &SCROLL)?);
                }
            },
            9 => {
                let place = one_of(rng, &mut self.splits);
                if place.take().is_none() {
                    let split = place.insert(Split::new(display, point.y)?);
                    split.set_visible(layer.unwrap_or(Layers::SPRITES), point.x & 1 == 0)?;
                    split.set_colors(&palette, 3, &colors(rng)[..5])?;
                }
            }
            10 => {
                let Some(split) = one_of(rng, &mut self.splits) else { return Ok(()) };
                split.set_line(point.y)?;
                let Some(affine) = one_of(rng, &mut self.affine) else { return Ok(()) };
                let matrix = Matrix { pb: Fixed16::from_bits(point.x as i16), ..Matrix::IDENTITY };
                let transform = BgAffine::new(matrix, vec2(fixed!(3), fixed!(5)))?;
                split.set(Target::transform(affine.layer()), transform)?;
            }
            11 => {
                palette.set_colors(0, &colors(rng));
                palette.fade(color(rng), 8 * rng.range(0..3) as u8)?;
            }
            12 => {
                display.set_backdrop(color(rng));
                display.fade(color(rng), 8 * rng.range(0..2) as u8);
            }
            13 => display.set_window(Window::First, Rect::at(point, vec2(40, 40)), Layers::SPRITES),
            _ => {}
        }
        Ok(())
    }

    fn commit(&self, display: &mut Display) -> Result<(), Error> {
        for (place, (sprite, picture)) in (0..).zip(self.sprites.iter().flatten()) {
            display.draw(sprite.at(vec2(70 * place, 60 * place)).picture(*picture))?;
        }
        display.commit();
        Ok(())
    }
}

#[vblank::test]
fn churn(mut gba: Gba) -> Result<(), Error> {
    let (display, rng) = (&mut gba.display, &mut Rng::new(2));
    let _mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let low = [(); 8].map(|()| colors(rng));
    let low = Palette::load_at(display, Plane::Backgrounds, 0, low.as_flattened())?;
    let next = || SCENE_NUMBER.set(SCENE_NUMBER.get() + 1);
    display.set_outside_windows(Layers::ALL);
    let mut scene = Scene::default();
    for round in 0.. {
        if round % 12 == 0 {
            scene = Scene::default();
            if round % 24 == 0 {
                display.blank(color(rng));
                next();
            } else {
                scene.commit(display)?;
                next();
            }
            if round % 36 == 0 {
                scene.bitmap = Some(Bitmap::new(display)?);
            }
        }
        for _ in 0..8 {
            let _ = scene.change(display, &low, rng);
            for _ in 0..rng.range(0..60) {
                let line = VCOUNT.read();
                while VCOUNT.read() == line {}
            }
        }
        scene.commit(display)?;
        next();
        // With nothing changed, this shows up whatever came a frame late.
        scene.commit(display)?;
    }
    Ok(())
}
