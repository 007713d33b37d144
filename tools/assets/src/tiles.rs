//! 8×8 tiles: each stored once, mirror images included, in the hardware's format.

use std::collections::HashMap;
use std::path::Path;

use crate::image::{Image, Pixel};
use crate::palette::{Depth, Palette};
use crate::{Error, Result};

/// The VRAM that background tiles and maps share.
pub const BACKGROUND_VRAM: usize = 64 * 1024;

/// The 8×8 pixels at `x`, `y`, row after row, from a function that gives each.
pub fn tile_at<T>(x: usize, y: usize, pixel: impl Fn(usize, usize) -> T) -> [T; 64] {
    std::array::from_fn(|n| pixel(x + n % 8, y + n / 8))
}

/// A tile mirrored left to right, top to bottom, both or neither.
pub fn flip<T: Copy>(tile: &[T; 64], flip_x: bool, flip_y: bool) -> [T; 64] {
    let mask = if flip_x { 7 } else { 0 } | if flip_y { 56 } else { 0 };
    std::array::from_fn(|n| tile[n ^ mask])
}

/// Values of `bits` bits each as words, the first in the lowest bits.
pub fn to_words<T: Copy + Into<u32>>(values: &[T], bits: usize) -> Vec<u32> {
    let word = |values: &[T]| values.iter().rev().fold(0, |word, &v| word << bits | v.into());
    values.chunks(32 / bits).map(word).collect()
}

/// Pixel `n` of `words` that hold `bits` bits for each: the inverse of [`to_words`].
pub fn from_words(words: &[u32], bits: usize, n: usize) -> Pixel {
    (words[n * bits / 32] >> (n * bits % 32) & ((1 << bits) - 1)) as Pixel
}

/// How a map's cell shows a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The tile's number in its [`Tileset`].
    pub tile: usize,
    /// Mirrored left to right.
    pub flip_x: bool,
    /// Mirrored top to bottom.
    pub flip_y: bool,
    /// The palette bank.
    pub bank: usize,
}

impl Cell {
    /// The hardware's entry. Only of use once [`Tileset::check_fits`] has passed.
    pub fn to_bits(self) -> u16 {
        let flips = u16::from(self.flip_x) << 10 | u16::from(self.flip_y) << 11;
        self.tile as u16 | flips | (self.bank as u16) << 12
    }
}

/// Distinct tiles of palette indices.
#[derive(Clone, Debug)]
pub struct Tileset {
    depth: Depth,
    affine: bool,
    tiles: Vec<[u8; 64]>,
    known: HashMap<[u8; 64], Cell>,
}

impl Tileset {
    /// No tiles yet. An `affine` background cannot flip, so there mirror images stay apart.
    pub fn new(depth: Depth, affine: bool) -> Self {
        Self { depth, affine, tiles: Vec::new(), known: HashMap::new() }
    }

    /// The cell that shows `indices` in `bank`. The tile is added unless it is there.
    pub fn add(&mut self, indices: &[u8; 64], bank: usize) -> Cell {
        if !self.known.contains_key(indices) {
            let tile = self.push(indices);
            let flips = [(false, false), (true, false), (false, true), (true, true)];
            for &(flip_x, flip_y) in &flips[..if self.affine { 1 } else { 4 }] {
                let cell = Cell { tile, flip_x, flip_y, bank: 0 };
                self.known.entry(flip(indices, flip_x, flip_y)).or_insert(cell);
            }
        }
        Cell { bank, ..self.known[indices] }
    }

    /// Adds a tile that nothing will share, such as an animated one, and gives its number.
    pub fn push(&mut self, indices: &[u8; 64]) -> usize {
        self.tiles.push(*indices);
        self.tiles.len() - 1
    }

    /// How many tiles there are.
    pub fn count(&self) -> usize {
        self.tiles.len()
    }

    /// The tiles as they lie in VRAM.
    pub fn words(&self) -> Vec<u32> {
        to_words(self.tiles.as_flattened(), self.depth.bits())
    }

    /// Refuses more tiles than a background can address, or than fit beside `map_bytes` of maps.
    pub fn check_fits(&self, file: &Path, map_bytes: usize) -> Result<()> {
        let (count, bytes) = (self.count(), self.count() * 8 * self.depth.bits());
        let (kind, limit) = if self.affine { ("an affine", 256) } else { ("a", 1024) };
        let problem = if count > limit {
            format!("has {count} different tiles; {kind} background can use {limit}")
        } else if bytes + map_bytes > BACKGROUND_VRAM {
            format!(
                "needs {bytes} bytes for its {count} tiles and {map_bytes} for maps; they share \
                 {BACKGROUND_VRAM} bytes of VRAM"
            )
        } else {
            return Ok(());
        };
        Err(Error::new(file, problem).advice("repeat more of its tiles, or split it"))
    }
}

/// Draws a map's `entry` as the hardware would, with its corner at `x`, `y`.
pub fn draw(to: &mut Image, x: isize, y: isize, entry: u16, words: &[u32], palette: &Palette) {
    let (first, bank) = (usize::from(entry & 0x3FF) * 64, usize::from(entry >> 12));
    let stored = std::array::from_fn(|n| from_words(words, palette.depth.bits(), first + n) as u8);
    for (n, index) in (0..).zip(flip(&stored, entry & 0x400 != 0, entry & 0x800 != 0)) {
        to.plot((x + n % 8) as usize, (y + n / 8) as usize, palette.color(bank, index));
    }
}
