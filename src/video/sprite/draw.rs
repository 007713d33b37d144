//! From a placed sprite to OAM entries: culling, flipping and transforming its parts.

use core::fmt;

use super::oam::{self, AFFINE, COLORS_256, DOUBLE_SIZE, Entry, FLIP_X, FLIP_Y, Frame};
use super::{Picture, Placed, arrange};
use crate::math::Matrix;
use crate::rt::Main;
use crate::video::{Display, HEIGHT, QueueFull, WIDTH};

/// Why a sprite could not be drawn. None of it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawError {
    /// The frame has 128 hardware sprites already, or 384 with [flicker](Display::set_flicker).
    TooManySprites,
    /// The frame has 32 other matrices already.
    TooManyMatrices,
    /// The draw queue has no time for a streamed sprite's picture.
    QueueFull,
    /// A streamed sprite has been drawn with another picture in this frame.
    StreamedTwice,
    /// The sheet has no such picture.
    NoSuchPicture,
}

impl fmt::Display for DrawError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::TooManySprites => {
                "over 128 sprites are on screen: draw fewer, or allow 384 with `set_flicker`"
            }
            Self::TooManyMatrices => "over 32 transforms are on screen: let some sprites share one",
            Self::QueueFull => return QueueFull::NOW.fmt(f),
            Self::StreamedTwice => {
                "a streamed sprite shows one picture a frame: load it, or stream a second one"
            }
            Self::NoSuchPicture => "the sprite's sheet has no picture of this number",
        })
    }
}

impl core::error::Error for DrawError {}

impl Display {
    /// Shows a sprite in the next frame, and in that one only. Parts off screen cost nothing.
    ///
    /// # Errors
    ///
    /// If the frame has no room for all of it.
    #[inline(always)]
    pub fn draw(&mut self, placed: Placed<'_>) -> Result<(), DrawError> {
        let Placed { sprite, position, picture, style, first_tile, order, transform } = placed;
        if order != 0 {
            arrange::before_next_commit();
        }
        let (frame, plain) = (oam::frame(self.main), &sprite.plain);
        let count = frame.count.get();
        if transform.is_none() && picture < plain.count && count < oam::SPRITES {
            let (x, y) = (position.x, position.y);
            let corner = if (x as u32) < WIDTH as u32 && (y as u32) < HEIGHT as u32 {
                (x << 16 | y) as u32
            } else {
                core::hint::cold_path();
                if !overlaps(x, plain.last.x, WIDTH) || !overlaps(y, plain.last.y, HEIGHT) {
                    return Ok(());
                }
                corner(x, y)
            };
            let tile = first_tile + picture as u32 * plain.step;
            frame.entries[count]
                .set(Entry(plain.shape | style & !DOUBLE_SIZE | corner, tile | order));
            frame.count.set(count + 1);
            return Ok(());
        }
        core::hint::cold_path();
        // A fresh value, so that the path above never has to build one in memory.
        place(
            self.main,
            &Placed { sprite, position, picture, style, first_tile, order, transform },
        )?;
        Ok(())
    }
}

#[crate::iwram]
fn place(main: Main, placed: &Placed<'_>) -> Result<(), DrawError> {
    let (frame, sprite) = (oam::frame(main), placed.sprite);
    if placed.picture >= sprite.sheet.pictures.len() {
        return Err(DrawError::NoSuchPicture);
    }
    let picture = &sprite.sheet.pictures[placed.picture];
    let depth = sprite.sheet.tiles.depth() as u32;
    let skipped = if sprite.stream.is_none() { (picture.first_tile as u32) << depth } else { 0 };
    let base =
        Entry(placed.style | (depth * COLORS_256), (placed.first_tile + skipped) | placed.order);
    let (count, matrices) = (frame.count.get(), frame.matrix_count.get());
    let mut result = match placed.transform {
        None => place_regular(frame, placed, picture, base),
        Some((matrix, place_affine)) => place_affine(frame, placed, picture, base, matrix),
    };
    if let (Ok(()), Some(stream), true) = (result, &sprite.stream, frame.count.get() != count) {
        result = (stream.send)(sprite, stream, placed.picture);
    }
    if result.is_err() {
        frame.count.set(count);
        frame.matrix_count.set(matrices);
    }
    result
}

/// Whether any of the pixels `start..=start + last` is within `0..screen`.
#[inline(always)]
const fn overlaps(start: i32, last: i32, screen: i32) -> bool {
    (start.wrapping_add(last) as u32) < (screen + last) as u32
}

#[inline(always)]
const fn corner(x: i32, y: i32) -> u32 {
    (x as u32 & 0x1FF) << 16 | y as u32 & 0xFF
}

#[inline(always)]
fn place_regular(
    frame: &Frame,
    placed: &Placed<'_>,
    picture: &Picture,
    base: Entry,
) -> Result<(), DrawError> {
    let (size, depth) = (placed.sprite.sheet.size, (base.0 / COLORS_256) & 1);
    let mut parts = picture.parts;
    while let [part, others @ ..] = parts {
        parts = others;
        let (width, height) = (part.width as i32, part.height as i32);
        let x = if base.0 & FLIP_X == 0 { part.x as i32 } else { size.x - width - part.x as i32 };
        let y = if base.0 & FLIP_Y == 0 { part.y as i32 } else { size.y - height - part.y as i32 };
        let (x, y) = (placed.position.x.wrapping_add(x), placed.position.y.wrapping_add(y));
        if overlaps(x, width - 1, WIDTH) && overlaps(y, height - 1, HEIGHT) {
            let shape = base.0 & !DOUBLE_SIZE | part.shape | corner(x, y);
            if !frame.push(Entry(shape, base.1 + ((part.tile as u32) << depth))) {
                return Err(DrawError::TooManySprites);
            }
        }
    }
    Ok(())
}

pub(super) fn place_affine(
    frame: &Frame,
    placed: &Placed<'_>,
    picture: &Picture,
    base: Entry,
    matrix: Matrix,
) -> Result<(), DrawError> {
    // The flip bits hold the matrix's number here, so the matrix does the flipping.
    let mut terms = [matrix.pa, matrix.pb, matrix.pc, matrix.pd].map(|term| term.to_bits());
    for (term, flip) in terms.iter_mut().zip([FLIP_X, FLIP_X, FLIP_Y, FLIP_Y]) {
        *term = if base.0 & flip == 0 { *term } else { term.saturating_neg() };
    }
    let (size, depth) = (placed.sprite.sheet.size, (base.0 / COLORS_256) & 1);
    let doubled = i32::from(base.0 & DOUBLE_SIZE != 0);
    for part in picture.parts {
        // In half pixels, from the picture's centre to the part's.
        let (width, height) = (i32::from(part.width), i32::from(part.height));
        let offset =
            (2 * i32::from(part.x) + width - size.x, 2 * i32::from(part.y) + height - size.y);
        let Some((dx, dy)) = on_screen(terms, offset) else { continue };
        let (width, height) = (width << doubled, height << doubled);
        let x = placed.position.x.wrapping_add((size.x + dx - width + 1) >> 1);
        let y = placed.position.y.wrapping_add((size.y + dy - height + 1) >> 1);
        if overlaps(x, width - 1, WIDTH) && overlaps(y, height - 1, HEIGHT) && y + height <= 256 {
            let number = frame.share_matrix(terms).ok_or(DrawError::TooManyMatrices)?;
            let shape = base.0 & !(FLIP_X | FLIP_Y) | AFFINE | number << 25 | part.shape;
            let entry = Entry(shape | corner(x, y), base.1 + (u32::from(part.tile) << depth));
            if !frame.push(entry) {
                return Err(DrawError::TooManySprites);
            }
        }
    }
    Ok(())
}

/// Where an offset in the picture lands on screen, unless that is out of all reach. The hardware's
/// matrix goes the other way.
fn on_screen(terms: [i16; 4], (x, y): (i32, i32)) -> Option<(i32, i32)> {
    if (x, y) == (0, 0) {
        return Some((0, 0));
    }
    let [a, b, c, d] = terms.map(i64::from);
    let determinant = a * d - b * c;
    let solve = |scaled: i64| {
        // Both halves fit 32 bits for all but extreme matrices, and then division is far cheaper.
        let doubled = match (i32::try_from(512 * scaled), i32::try_from(determinant)) {
            (Ok(top), Ok(bottom)) => top.checked_div(bottom)?.into(),
            _ => (512 * scaled).checked_div(determinant)?,
        };
        i16::try_from((doubled + 1) >> 1).ok().map(i32::from)
    };
    let (x, y) = (i64::from(x), i64::from(y));
    Some((solve(d * x - b * y)?, solve(a * y - c * x)?))
}
