//! Choosing a palette: banks of 16 colours where the art allows, else 256 colours.

mod pack;

use std::path::Path;

use crate::Error;
use crate::image::{CLEAR, Pixel};

/// How many colours a tile can use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// 15 from one bank, and transparent.
    Colors16,
    /// 255, and transparent.
    Colors256,
}

impl Depth {
    /// The bits of one pixel.
    pub fn bits(self) -> usize {
        4 << self as usize
    }

    /// The entries in one bank. 256 colours count as one bank.
    pub fn bank_size(self) -> usize {
        1 << self.bits()
    }
}

/// Why art has no palette. A group is a position in the list given to [`Palette::choose`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// One group has too many colours for a bank.
    Group {
        /// The first such group.
        group: usize,
        /// How many colours it has.
        colors: usize,
    },
    /// Each group fits a bank, but no way was found to fit them all in 16.
    Banks,
    /// There are this many colours, which is over 255.
    Colors(usize),
}

impl Misfit {
    /// The error for `file`. `place` names a group: "tile at 48,16".
    pub fn explain(self, file: &Path, place: impl FnOnce(usize) -> String) -> Error {
        match self {
            Self::Group { group, colors } => {
                Error::new(file, format!("has {colors} colours; a bank holds 15"))
                    .at(place(group))
                    .advice("use 256 colours")
            }
            Self::Banks => Error::new(file, "needs more than the 16 banks of 15 colours")
                .advice("use 256 colours"),
            Self::Colors(count) => {
                Error::new(file, format!("has {count} colours at 15 bits; a palette holds 255"))
                    .advice("reduce its colours")
            }
        }
    }
}

/// The distinct colours among `pixels`, in rising order, without [`CLEAR`].
pub fn colors_of(pixels: &[Pixel]) -> Vec<Pixel> {
    let mut seen = [0u64; 513];
    let mut colors = Vec::new();
    for &pixel in pixels {
        let (word, bit) = (pixel as usize / 64, 1 << (pixel % 64));
        if seen[word] & bit == 0 && pixel != CLEAR {
            seen[word] |= bit;
            colors.push(pixel);
        }
    }
    colors.sort_unstable();
    colors
}

/// Colours as they lie in palette RAM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette {
    /// How tiles index them.
    pub depth: Depth,
    /// Bank after bank. The first entry of a bank is never drawn, and the last bank may be short.
    pub colors: Vec<Pixel>,
}

impl Palette {
    /// A palette in which each of `groups`, from [`colors_of`], lies in one bank. A group is a tile
    /// or, for an animated one, all of its frames. Without a `depth`, 16 colours are tried first.
    pub fn choose(groups: &[Vec<Pixel>], depth: Option<Depth>) -> Result<Self, Misfit> {
        let all = colors_of(&groups.concat());
        if all.len() > 255 {
            return Err(Misfit::Colors(all.len()));
        }
        if depth != Some(Depth::Colors256) {
            let banked = Self::banked(groups, &all);
            if banked.is_ok() || depth.is_some() {
                return banked;
            }
        }
        Ok(Self { depth: Depth::Colors256, colors: [&[0], &all[..]].concat() })
    }

    fn banked(groups: &[Vec<Pixel>], all: &[Pixel]) -> Result<Self, Misfit> {
        if let Some(group) = groups.iter().position(|colors| colors.len() > 15) {
            return Err(Misfit::Group { group, colors: groups[group].len() });
        }
        let mut colors = vec![0];
        for (number, bank) in pack::pack(groups, all).ok_or(Misfit::Banks)?.iter().enumerate() {
            colors.resize(16 * number + 1, 0);
            colors.extend(bank);
        }
        Ok(Self { depth: Depth::Colors16, colors })
    }

    /// How many banks of 16 entries it takes.
    pub fn bank_count(&self) -> usize {
        self.colors.len().div_ceil(16)
    }

    /// The first bank that has all of `colors`. With 256 colours that can only be 0.
    pub fn bank_of(&self, colors: &[Pixel]) -> Option<usize> {
        let mut banks = self.colors.chunks(self.depth.bank_size());
        banks.position(|bank| colors.iter().all(|color| bank[1..].contains(color)))
    }

    /// `pixels` as indices into `bank`. Transparent ones, and any that it lacks, become 0.
    pub fn index<const N: usize>(&self, bank: usize, pixels: &[Pixel; N]) -> [u8; N] {
        let bank = self.colors.chunks(self.depth.bank_size()).nth(bank).unwrap_or_default();
        let mut latest = (CLEAR, 0);
        pixels.map(|pixel| {
            if pixel != latest.0 {
                latest = (pixel, (1..bank.len()).find(|&index| bank[index] == pixel).unwrap_or(0));
            }
            latest.1 as u8
        })
    }

    /// What the hardware draws for `index` in `bank`.
    pub fn color(&self, bank: usize, index: u8) -> Pixel {
        let first = if self.depth == Depth::Colors16 { 16 * bank } else { 0 };
        if index == 0 { CLEAR } else { self.colors[first + usize::from(index)] }
    }
}
