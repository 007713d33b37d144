//! A map's tile as Tiled draws it: cut from its image, scaled, flipped and placed.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::map::{FLIP_DIAGONAL, FLIP_X, FLIP_Y, Map, Picture, Tileset, check_present};
use crate::art::{Art, Options, Sheet, Transparent};
use crate::image::{MAX_PIXELS, Pixel};
use crate::{Error, Files, Result};

const FRAMES_A_SECOND: f64 = 16_777_216.0 / 280_896.0;
/// In one animation, or in those that overlap.
pub const MAX_STEPS: usize = 256;

/// One picture of a tile.
pub struct View {
    sheet: Rc<Sheet>,
    /// The x, y, width and height in the sheet.
    part: [usize; 4],
    flips: u32,
    /// Whether a size over that of `part` repeats it, instead of scaling it.
    repeats: bool,
    /// From the top left corner of its cell.
    pub corner: [i64; 2],
    /// As drawn.
    pub size: [usize; 2],
}

impl View {
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Pixel {
        let [left, top, width, height] = self.part;
        if self.repeats {
            return self.sheet.pixel(x % width, y % height);
        }
        let [x, y] = self.own_place(x, y);
        self.sheet.pixel(left + x, top + y)
    }

    /// The size of the tile, before it is flipped or scaled.
    pub fn own_size(&self) -> [usize; 2] {
        [self.part[2], self.part[3]]
    }

    /// The pixel of the tile that is drawn at `x`, `y`.
    #[inline(always)]
    pub fn own_place(&self, mut x: usize, mut y: usize) -> [usize; 2] {
        let [mut width, mut height] = self.size;
        let [_, _, from_width, from_height] = self.part;
        if self.flips & FLIP_X != 0 {
            x = width - 1 - x;
        }
        if self.flips & FLIP_Y != 0 {
            y = height - 1 - y;
        }
        if self.flips & FLIP_DIAGONAL != 0 {
            (x, y, width, height) = (y, x, height, width);
        }
        if width != from_width || height != from_height {
            (x, y) =
                ((2 * x + 1) * from_width / (2 * width), (2 * y + 1) * from_height / (2 * height));
        }
        [x, y]
    }
}

pub struct Stamp {
    pub views: Vec<View>,
    /// The frame at which each view ends. A still tile has none.
    pub ends: Vec<u32>,
    /// The left, top, right and bottom of all its views.
    pub bounds: [i64; 4],
}

/// The images that have been read.
#[derive(Default)]
pub struct Images {
    sheets: HashMap<Picture, Rc<Sheet>>,
    pixels: usize,
    /// With `keep_indices`, the palette of every image.
    pub kept: Option<Vec<Pixel>>,
}

/// Reads each image once, when a tile first needs it.
pub struct Cutter<'a> {
    pub files: &'a mut Files,
    pub path: &'a Path,
    pub map: &'a Map,
    options: &'a Options,
    images: &'a mut Images,
}

impl<'a> Cutter<'a> {
    pub fn new(
        files: &'a mut Files,
        map: &'a Map,
        options: &'a Options,
        images: &'a mut Images,
    ) -> Self {
        Self { files, path: &map.path, map, options, images }
    }

    /// The image that the file `owner` names.
    pub fn sheet(&mut self, owner: &Path, picture: &Picture) -> Result<Rc<Sheet>> {
        if let Some(sheet) = self.images.sheets.get(picture) {
            return Ok(sheet.clone());
        }
        let (path, key) = picture;
        check_present(owner, "image", path)?;
        let image = Art::load(self.files, path)?.frames.swap_remove(0).image;
        self.images.pixels += image.rgba.len();
        if self.images.pixels > 4 * MAX_PIXELS {
            let problem = "uses images of more pixels than 8192×8192";
            return Err(Error::new(self.path, problem).advice("trim its tilesets"));
        }
        let transparent = key.map(Transparent::Color).or(self.options.transparent);
        let transparent = transparent.or(Some(Transparent::Nothing));
        let sheet =
            Sheet::new(self.files, path, &image, &Options { transparent, ..self.options.clone() })?;
        if self.images.kept.is_some() && self.images.kept != sheet.kept {
            let problem = "has another palette than the map's other images";
            return Err(Error::new(path, problem).advice("give them one, or remove `keep_indices`"));
        }
        self.images.kept.clone_from(&sheet.kept);
        Ok(self.images.sheets.entry(picture.clone()).or_insert(Rc::new(sheet)).clone())
    }

    /// Where the tile's pixels are, if the tileset has it.
    pub fn locate(
        &mut self,
        tileset: &Tileset,
        id: u32,
    ) -> Result<Option<(Rc<Sheet>, [usize; 4])>> {
        let Some(picture) = &tileset.picture else {
            let tile = tileset.tiles.get(&id);
            let Some((tile, picture)) = tile.and_then(|tile| Some((tile, tile.picture.as_ref()?)))
            else {
                return Ok(None);
            };
            let (sheet, [x, y, width, height]) = (self.sheet(&tileset.file, picture)?, tile.part);
            let side =
                |given: usize, whole: usize| if given == 0 { whole } else { given.min(whole) };
            let part = [x, y, side(width, sheet.width), side(height, sheet.height)];
            return Ok(Some((sheet, part)));
        };
        let (sheet, Tileset { tile_size: [width, height], margin, spacing, .. }) =
            (self.sheet(&tileset.file, picture)?, tileset);
        let fitting =
            |whole: usize, side| (whole + spacing).saturating_sub(*margin) / (side + spacing);
        let (id, columns) = (id as usize, fitting(sheet.width, width));
        Ok((id < columns * fitting(sheet.height, height)).then(|| {
            let [x, y] = [id % columns * (width + spacing), id / columns * (height + spacing)];
            (sheet, [margin + x, margin + y, *width, *height])
        }))
    }

    fn view(&mut self, tileset: &Tileset, id: u32, flips: u32) -> Result<Option<View>> {
        let Some((sheet, part)) = self.locate(tileset, id)? else { return Ok(None) };
        let (cell, own) = (self.map.cell_size, [part[2], part[3]]);
        let mut frame = if tileset.fits_grid { cell } else { own };
        let mut size = frame;
        if tileset.fits_grid && tileset.keeps_proportions {
            let axis = usize::from(cell[0] * own[1] > cell[1] * own[0]);
            size = own.map(|side| (side * cell[axis] / own[axis]).max(1));
        }
        if size != own {
            let problem = "scales its tiles to the grid, which is done by the nearest pixel";
            self.files.warn(Error::new(self.path, problem).at(format!("tileset {}", tileset.name)));
        }
        let offset = [0, 1].map(|axis| tileset.offset[axis] * size[axis] as i64 / own[axis] as i64);
        if flips & FLIP_DIAGONAL != 0 {
            size.reverse();
            frame.reverse();
        }
        // A tile stands on the bottom left corner of its cell.
        let inset = [0, 1].map(|axis| offset[axis] + (frame[axis] - size[axis]) as i64 / 2);
        let corner = [inset[0], inset[1] + cell[1] as i64 - frame[1] as i64];
        Ok(Some(View { sheet, part, flips, repeats: false, corner, size }))
    }

    /// An image layer's `sheet`. Where it `repeats`, it is one cell longer than itself, so that it
    /// covers any cell that starts in it.
    pub fn image(&self, sheet: Rc<Sheet>, repeats: [bool; 2]) -> Stamp {
        let own = [sheet.width, sheet.height];
        let size =
            [0, 1].map(|axis| own[axis] + usize::from(repeats[axis]) * self.map.cell_size[axis]);
        let part = [0, 0, own[0], own[1]];
        let view = View { sheet, part, flips: 0, repeats: true, corner: [0; 2], size };
        Stamp {
            views: vec![view],
            ends: Vec::new(),
            bounds: [0, 0, size[0] as i64, size[1] as i64],
        }
    }

    /// The tile `gid`, flips included. `place` says where the map has it.
    pub fn stamp(&mut self, gid: u32, place: &dyn Fn() -> String) -> Result<Stamp> {
        let (map, path) = (self.map, self.path);
        let refuse = |problem: String, advice| Error::new(path, problem).at(place()).advice(advice);
        let repaint = "paint it again, or restore the tileset";
        let (tileset, id) =
            map.tilesets.find(gid).ok_or_else(|| refuse("is in no tileset".into(), repaint))?;
        let frames = tileset.tiles.get(&id).map_or(&[][..], |tile| &tile.frames);
        let mut stamp = Stamp {
            views: Vec::new(),
            ends: frame_ends(path, frames).map_err(|error| error.at(place()))?,
            bounds: [i64::MAX, i64::MAX, i64::MIN, i64::MIN],
        };
        let still = [(id, 0)];
        for &(id, _) in if frames.is_empty() { &still } else { frames } {
            let missing = || {
                refuse(
                    format!("shows tile {id} of {}, which has no such tile", tileset.name),
                    repaint,
                )
            };
            let view = self.view(tileset, id, gid)?.ok_or_else(missing)?;
            for axis in 0..2 {
                let (start, bounds) = (view.corner[axis], &mut stamp.bounds);
                bounds[axis] = bounds[axis].min(start);
                bounds[axis + 2] = bounds[axis + 2].max(start + view.size[axis] as i64);
            }
            stamp.views.push(view);
        }
        Ok(stamp)
    }
}

/// The console's frame at which each of a tile's `frames` ends. A still tile has none.
pub fn frame_ends(path: &Path, frames: &[(u32, u32)]) -> Result<Vec<u32>> {
    if frames.len() > MAX_STEPS {
        let problem = format!("has {} frames; the limit is {MAX_STEPS}", frames.len());
        return Err(Error::new(path, problem).advice("remove some"));
    }
    if frames.iter().any(|&(_, milliseconds)| milliseconds > 1_000_000) {
        return Err(Error::new(path, "has a frame of over 1000 seconds").advice("shorten it"));
    }
    let mut ends: Vec<u32> = Vec::new();
    let mut elapsed = 0.0;
    for &(_, milliseconds) in frames.iter().filter(|_| frames.len() > 1) {
        // Rounding the sum keeps the whole loop's length.
        elapsed += f64::from(milliseconds) / 1000.0 * FRAMES_A_SECOND;
        ends.push((elapsed.round() as u32).max(ends.last().map_or(1, |end| end + 1)));
    }
    Ok(ends)
}
