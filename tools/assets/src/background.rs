//! Images as tiled backgrounds.

use std::path::Path;

use crate::art::{Indexer, Needs, Options, Sheet};
use crate::image::{Image, Pixel, expand};
use crate::palette::{Depth, Palette, colors_of};
use crate::tiles::{self, Tileset};
use crate::{Error, Files, Result};

/// An image as tiles, colours and a map.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Background {
    /// The colours, and the tiles' depth.
    pub palette: Palette,
    /// The tiles as they lie in VRAM.
    pub tiles: Vec<u32>,
    /// The cells in a row.
    pub width: usize,
    /// Map entries, row after row.
    pub cells: Vec<u16>,
    /// The colour of its transparent pixels, if they have one.
    pub backdrop: Option<Pixel>,
    /// The VRAM of the smallest map that holds it.
    pub map_bytes: usize,
}

impl Background {
    /// Converts a PNG, BMP or Aseprite file, for a regular background or an `affine` one.
    pub fn convert(
        files: &mut Files,
        path: &Path,
        options: &Options,
        affine: bool,
    ) -> Result<Self> {
        if affine && options.depth == Some(Depth::Colors16) {
            return Err(
                Error::new(path, "cannot be affine in 16 colours").advice("use 256 colours")
            );
        }
        let depth = if affine { Some(Depth::Colors256) } else { options.depth };
        let options = &Options { depth, ..options.clone() };
        let mut sheet = Sheet::still(files, path, options, "scale it down, or make it a room")?;
        sheet.use_backdrop_as_256th_color(files, path);
        let (distinct, map) = sheet.tiles();
        let groups: Vec<_> = distinct.iter().map(|tile| colors_of(&tile.pixels)).collect();
        let place = &|n: usize| format!("tile at {},{}", distinct[n].x, distinct[n].y);
        let needs =
            Needs { path, groups: &groups, kept: sheet.kept.as_deref(), tiled: true, place };
        let indexer = Indexer::new(files, &needs, options)?;

        let (width, height) = (sheet.width.div_ceil(8), sheet.height.div_ceil(8));
        let map_size = map_size(width, height, affine);
        if map_size.is_none() {
            let side = if affine { 1024 } else { 512 };
            let problem = format!("is over {side} pixels on a side, so `load` will refuse it");
            files.warn(
                Error::new(path, problem).advice("copy from it with `set_cells`, or use a room"),
            );
        }
        let (map_width, map_height) = map_size.unwrap_or((32, 32));
        let map_bytes = map_width * map_height * if affine { 1 } else { 2 };
        let cut = |blank_first: bool| {
            let mut tileset = Tileset::new(indexer.palette.depth, affine);
            if blank_first {
                tileset.add(&[0; 64], 0);
            }
            let mut cells = Vec::new();
            for (tile, group) in distinct.iter().zip(&groups) {
                let bank = indexer.bank_of(group).unwrap_or_default();
                cells.push(tileset.add(&indexer.index(bank, &tile.pixels), bank).to_bits());
            }
            tileset.check_fits(path, map_bytes).map(|()| (tileset.words(), cells))
        };
        // The rest of the hardware's map shows tile 0.
        let has_margin = map_size.is_some_and(|size| size != (width, height));
        let (tiles, cells) = cut(has_margin).or_else(|error| {
            if !has_margin {
                return Err(error);
            }
            let problem = "leaves no room for a blank tile, so its first repeats around it";
            cut(false).inspect(|_| files.warn(Error::new(path, problem)))
        })?;
        let cells = map.iter().map(|&tile| cells[tile]).collect();
        let (palette, backdrop) = (indexer.palette, sheet.index_0);
        Ok(Self { palette, tiles, width, cells, backdrop, map_bytes })
    }

    /// What the console shows.
    pub fn draw(&self) -> Image {
        let mut image = Image::new(8 * self.width, 8 * self.cells.len() / self.width);
        image.rgba.fill(self.backdrop.map_or([0; 4], expand));
        for (at, &entry) in self.cells.iter().enumerate() {
            let (x, y) = (at % self.width * 8, at / self.width * 8);
            tiles::draw(&mut image, x as isize, y as isize, entry, &self.tiles, &self.palette);
        }
        image
    }
}

/// The smallest of the hardware's maps that holds so many cells.
pub(crate) fn map_size(width: usize, height: usize, affine: bool) -> Option<(usize, usize)> {
    let side = |cells: usize, least, most| {
        Some(cells.next_power_of_two().max(least)).filter(|&side| side <= most)
    };
    if affine {
        side(width.max(height), 16, 128).map(|side| (side, side))
    } else {
        side(width, 32, 64).zip(side(height, 32, 64))
    }
}
