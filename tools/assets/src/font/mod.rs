//! TrueType, OpenType and image fonts.

mod grid;
mod outline;
mod rom;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

#[doc(hidden)]
pub use rom::Tables;

use crate::art::Transparent;
use crate::image::{Image, Pixel};
use crate::tiles::{from_words, to_words};
use crate::{Error, Files, Result};

/// The most pixels on a side of a glyph, and in a line's height.
const MAX_SIDE: usize = 64;
const MAX_GLYPHS: usize = 30_000;
const INK: u8 = 1;
const EDGE: u8 = 2;
const WHITE: Pixel = 0x7FFF;
const NEAR_BLACK: Pixel = 0x1C63;

/// How to convert a font.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// For TrueType: the pixels to an em.
    pub pixels: Option<f32>,
    /// For an image: the size of each cell of its grid.
    pub size: Option<(usize, usize)>,
    /// The characters beside ASCII: in an image, those of the cells after `~`.
    pub extra: String,
    /// The characters instead of ASCII: in an image, those of the cells from the first on.
    pub chars: Option<String>,
    /// For TrueType: text files, whose characters are added.
    pub chars_from: Vec<PathBuf>,
    /// For an opaque image: its paper, which is otherwise the colour of its first pixel.
    pub transparent: Option<Transparent>,
    /// For an image: each character is as wide as its cell.
    pub monospace: bool,
    /// Adds a shadow below and to the right.
    pub shadow: bool,
    /// Adds an outline.
    pub outline: bool,
}

/// A font as the console holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Font {
    /// In pixels.
    pub line_height: usize,
    /// What an outline adds to the width of a line.
    pub overhang: usize,
    /// Whether its pixels are only ink (1) and edge (2).
    pub is_plain: bool,
    /// At most 16.
    pub colors: Vec<Pixel>,
    /// The characters past ASCII, in order.
    pub chars: Vec<char>,
    /// For space to `~`, then for any character that is missing, then for `chars`.
    pub glyphs: Vec<Glyph>,
    /// Each glyph's strips of 8 pixels across from left to right, a word for each row.
    pub words: Vec<u32>,
}

/// Where a character's pixels are, and where they go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Glyph {
    /// Its first word.
    pub first: usize,
    /// In pixels.
    pub width: u8,
    /// In pixels.
    pub height: u8,
    /// From the pen.
    pub left: i8,
    /// From the top of the line.
    pub top: u8,
    /// How far the pen moves.
    pub advance: u8,
}

impl Glyph {
    /// As the SDK's `Glyph` lies in memory.
    pub fn to_words(self) -> [u32; 2] {
        let place = u32::from_le_bytes([self.left as u8, self.top, self.height, self.advance]);
        [(self.first as u32) << 8 | u32::from(self.width), place]
    }
}

/// A character while it is being converted.
#[derive(Clone, Default)]
struct Shape {
    /// The index at each x from the pen, and y from the top of the line.
    pixels: BTreeMap<(i32, i32), u8>,
    advance: usize,
}

/// What each kind of file gives.
struct Shapes {
    shapes: BTreeMap<char, Shape>,
    line_height: usize,
    /// Without the transparent first.
    colors: Vec<Pixel>,
}

impl Options {
    /// The characters that were asked for, in order.
    fn listed(&self) -> Vec<char> {
        let first = self.chars.clone().unwrap_or_else(|| (' '..='~').collect());
        first.chars().chain(self.extra.chars()).filter(|c| !c.is_control()).collect()
    }

    fn added(&self, files: &mut Files) -> Result<BTreeSet<char>> {
        let mut chars = BTreeSet::new();
        for path in &self.chars_from {
            let text = String::from_utf8(files.read(path)?);
            let text = text.map_err(|cause| Error::unreadable(path, "UTF-8 text", cause))?;
            chars.extend(text.chars().filter(|&c| !c.is_control() && c != '\u{FEFF}'));
        }
        Ok(chars)
    }
}

impl Font {
    /// Converts a TrueType or OpenType file, or a grid in a PNG, BMP or Aseprite file.
    pub fn convert(files: &mut Files, path: &Path, options: &Options) -> Result<Self> {
        let refuse = |problem: &str, advice| Err(Error::new(path, problem).advice(advice));
        let Shapes { mut shapes, mut line_height, mut colors } =
            match (options.pixels, options.size) {
                (Some(pixels), None) => outline::read(files, path, options, pixels)?,
                (None, Some(size)) => grid::read(files, path, options, size)?,
                _ => {
                    let advice =
                        "give `pixels = 12` for TrueType, or `size = (8, 12)` for an image";
                    return refuse("needs one size", advice);
                }
            };
        let is_plain = colors.len() == 1;
        let edge: &[(i32, i32)] = match (options.shadow, options.outline) {
            (false, false) => &[],
            (true, true) => return refuse("can have a shadow or an outline", "remove one"),
            _ if !is_plain => return refuse("has several colours", "draw its edge in the image"),
            (true, _) => &[(1, 0), (0, 1), (1, 1)],
            _ => &[(0, 0), (1, 0), (2, 0), (0, 1), (2, 1), (0, 2), (1, 2), (2, 2)],
        };
        let missing = shapes.remove(&char::REPLACEMENT_CHARACTER);
        shapes.insert('\0', missing.unwrap_or_else(|| Shape::empty_box(line_height)));
        let space = Shape { advance: line_height.div_ceil(4), ..Shape::default() };
        let space = shapes.entry(' ').or_insert(space).clone();
        shapes.entry('\u{A0}').or_insert(space);
        if is_plain {
            colors.push(NEAR_BLACK);
            shapes.values_mut().for_each(|shape| shape.add_edge(edge, options.outline.into()));
            line_height += usize::from(options.shadow) + 2 * usize::from(options.outline);
        }
        if line_height > MAX_SIDE {
            let problem = format!("has lines of {line_height} pixels; the limit is {MAX_SIDE}");
            return refuse(&problem, "make it smaller");
        }

        let (mut words, mut glyphs) = (Vec::new(), BTreeMap::new());
        for (&char, shape) in &shapes {
            let glyph = shape.pack(&mut words).ok_or_else(|| too_wide(path, char))?;
            glyphs.insert(char, glyph);
        }
        let chars: Vec<char> = glyphs.keys().copied().filter(|&char| char > '~').collect();
        let order = (' '..='~').chain(['\0']).chain(chars.iter().copied());
        let glyphs = order.map(|char| *glyphs.get(&char).unwrap_or(&glyphs[&'\0'])).collect();
        colors.insert(0, 0);
        Ok(Self {
            line_height,
            overhang: options.outline.into(),
            is_plain,
            colors,
            chars,
            glyphs,
            words,
        })
    }

    /// How far any glyph draws before the pen or past its advance.
    pub fn bleed(&self) -> usize {
        let bleed = |&Glyph { left, width, advance, .. }: &Glyph| {
            i32::max(-i32::from(left), i32::from(left) + i32::from(width) - i32::from(advance))
        };
        self.glyphs.iter().map(bleed).fold(0, i32::max) as usize
    }

    /// Every glyph, 16 to a row.
    pub fn draw(&self) -> Image {
        let widest = self.glyphs.iter().map(|glyph| glyph.advance).fold(1, u8::max);
        let (indent, cell) = (self.bleed() as i32, usize::from(widest) + 2 * self.bleed());
        let mut image = Image::new(16 * cell, self.glyphs.len().div_ceil(16) * self.line_height);
        for (n, glyph) in self.glyphs.iter().enumerate() {
            let left = n % 16 * cell + (indent + i32::from(glyph.left)) as usize;
            let (top, height) =
                (n / 16 * self.line_height + usize::from(glyph.top), usize::from(glyph.height));
            for (x, y) in
                (0..usize::from(glyph.width) * height).map(|at| (at / height, at % height))
            {
                let index = from_words(&self.words[glyph.first + x / 8 * height + y..], 4, x % 8);
                if index != 0 {
                    image.plot(left + x, top + y, self.colors[usize::from(index)]);
                }
            }
        }
        image
    }
}

fn too_wide(path: &Path, char: char) -> Error {
    Error::new(path, format!("is over {MAX_SIDE} pixels across"))
        .at(format!("character {char:?}"))
        .advice("make the font smaller")
}

impl Shape {
    fn empty_box(line_height: usize) -> Self {
        let (top, bottom) = (line_height as i32 / 5, (line_height as i32 * 4 - 1) / 5);
        let right = (line_height as i32 / 3).max(2);
        let inside = (top..=bottom).flat_map(|y| (0..=right).map(move |x| (x, y)));
        let border = inside.filter(|&(x, y)| x == 0 || x == right || y == top || y == bottom);
        Self { pixels: border.map(|at| (at, INK)).collect(), advance: right as usize + 2 }
    }

    /// Draws the ink again at each of `offsets` as its edge, and moves the ink itself by `inset`.
    fn add_edge(&mut self, offsets: &[(i32, i32)], inset: i32) {
        let ink = std::mem::take(&mut self.pixels);
        for &(x, y) in ink.keys() {
            for (right, down) in offsets {
                self.pixels.entry((x + right, y + down)).or_insert(EDGE);
            }
            self.pixels.insert((x + inset, y + inset), INK);
        }
    }

    /// Appends its pixels to `words`, unless it is too large.
    fn pack(&self, words: &mut Vec<u32>) -> Option<Glyph> {
        let span = |side: fn(&(i32, i32)) -> i32| {
            let values = self.pixels.keys().map(side);
            values.clone().min().unwrap_or(0)..values.max().map_or(0, |last| last + 1)
        };
        let (across, down, first) = (span(|at| at.0), span(|at| at.1), words.len());
        let fit = |len: usize| (len <= MAX_SIDE).then_some(len as u8);
        let (width, height, advance) = (fit(across.len())?, fit(down.len())?, fit(self.advance)?);
        for left in across.clone().step_by(8) {
            for y in down.clone() {
                let index = |x| self.pixels.get(&(x, y)).copied().unwrap_or(0);
                words.extend(to_words(&(left..left + 8).map(index).collect::<Vec<_>>(), 4));
            }
        }
        let (left, top) = (across.start.try_into().ok()?, down.start.try_into().ok()?);
        Some(Glyph { first, width, height, left, top, advance })
    }
}
