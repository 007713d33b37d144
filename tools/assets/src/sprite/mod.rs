//! Images and Aseprite files as sprite sheets.

mod cut;
mod seamless;
mod slices;
mod timing;

use std::collections::HashMap;
use std::path::Path;

pub use slices::Pivot;

use crate::art::{Art, Indexer, Needs, Options, Sheet};
use crate::image::{CLEAR, Image, Pixel};
use crate::palette::{Palette, colors_of};
use crate::tiles::{self, tile_at, to_words};
use crate::{Error, Files, Result};

/// The VRAM for sprite tiles.
pub(crate) const SPRITE_VRAM: usize = 32 * 1024;
const MAX_PARTS: usize = 128;
const MAX_PICTURES: usize = 4096;
const MAX_SIDE: usize = 1024;

/// Pictures, their tiles and colours, and animations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpriteSheet {
    /// The width and height of each picture.
    pub size: (usize, usize),
    /// How many pictures lie side by side in the file.
    pub columns: usize,
    /// The colours, and the tiles' depth.
    pub palette: Palette,
    /// The tiles as they lie in VRAM. Equal pictures share theirs.
    pub tiles: Vec<u32>,
    /// One for each frame, or each place in a sheet.
    pub pictures: Vec<Picture>,
    /// One for each tag or, without tags, one named "all".
    pub animations: Vec<Animation>,
}

/// One picture of a sheet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Where its tiles start.
    pub first_tile: usize,
    /// How many it has.
    pub tile_count: usize,
    /// Its hardware sprites.
    pub parts: Vec<Part>,
    /// Each name, and its x, y, width and height.
    pub hitboxes: Vec<(String, [i32; 4])>,
}

/// One hardware sprite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    /// Its corner in the picture.
    pub corner: (usize, usize),
    /// Its width and height.
    pub size: (usize, usize),
    /// Its first tile, counted from the picture's.
    pub tile: usize,
}

/// Which picture to show when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    /// The tag's name.
    pub name: String,
    /// Each picture, and for how many of the console's frames.
    pub steps: Vec<(u16, u16)>,
    /// Whether it starts again.
    pub loops: bool,
}

/// How a file becomes pictures and animations.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SheetOptions {
    /// Divides a single image into pictures of this width and height.
    pub size: Option<(usize, usize)>,
    /// Rounds when each step of an animation ends instead of how long it lasts, which keeps the
    /// whole length.
    pub keep_timing: bool,
    /// Cuts each picture into parts that overlap, so that it has no hole at any angle, and at any
    /// scale from a quarter to this, which is 1 to 4.
    pub seamless: Option<f32>,
}

impl SheetOptions {
    /// The largest scale of a seamless sheet, unless the game names another.
    pub const USUAL_MAX_SCALE: f32 = 1.25;
}

/// All that a file gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Converted {
    /// The pictures, colours and animations.
    pub sheet: SpriteSheet,
    /// One for each name of a slice that has a pivot.
    pub pivots: Vec<Pivot>,
    /// The corners of the parts count from this many pixels left of and above their picture's.
    pub margin: usize,
}

impl Converted {
    /// Converts a PNG, BMP or Aseprite file.
    pub fn new(
        files: &mut Files,
        path: &Path,
        options: &Options,
        &SheetOptions { size, keep_timing, seamless }: &SheetOptions,
    ) -> Result<Self> {
        if let Some(scale) = seamless.filter(|scale| !(1.0..=4.0).contains(scale)) {
            let error = Error::new(path, format!("cannot be seamless up to a scale of {scale}"));
            return Err(error.advice("give a `max_scale` of 1 to 4"));
        }
        let admit = |width, height| layout(path, (width, height), 1, size).map(drop);
        let (art, frame_pivots) = Art::load_with_pivots(files, path, &admit)?;
        let Image { width, height, .. } = art.frames[0].image;
        let (size, grid) = layout(path, (width, height), art.frames.len(), size)?;
        let mut sheets = Vec::new();
        for frame in &art.frames {
            sheets.push(Sheet::new(files, path, &frame.image, options)?);
        }
        if sheets.iter().any(|sheet| sheet.kept != sheets[0].kept) {
            let error = Error::new(path, "changes its palette between frames");
            return Err(error.advice("remove `keep_indices`"));
        }
        let drawn_0 =
            art.frames[0].image.indexed.as_ref().is_some_and(|file| file.has_transparency);
        if drawn_0 && sheets.iter().any(|sheet| sheet.index_0.is_some()) {
            files.warn(Error::new(path, "draws with index 0, which is transparent in a sprite"));
        }
        let colors: Vec<_> = sheets.iter().flat_map(|sheet| colors_of(&sheet.pixels)).collect();
        let (groups, kept) = (&[colors_of(&colors)], sheets[0].kept.as_deref());
        let needs = Needs { path, groups, kept, tiled: false, place: &|_| "as a sprite,".into() };
        let indexer = Indexer::new(files, &needs, options)?;
        let bits = indexer.palette.depth.bits();

        let (mut tiles, mut pictures, mut first_tiles) = (Vec::new(), Vec::new(), HashMap::new());
        let mut pivots = Vec::new();
        for ((frame, sheet), own_pivots) in art.frames.iter().zip(&sheets).zip(&frame_pivots) {
            for at in 0..grid.0 * grid.1 {
                let corner = (at % grid.0 * size.0, at / grid.0 * size.1);
                let pixel = |x, y| sheet.pixel(corner.0 + x, corner.1 + y);
                let (parts, indices) = match seamless {
                    None => cut_picture(sheet, corner, size, &indexer),
                    Some(scale) => cut_seamless(files, path, &pixel, size, scale, &indexer),
                };
                let (words, tile_count) = (to_words(&indices, bits), indices.len() / 64);
                check_picture(path, pictures.len(), parts.len(), 4 * words.len())?;
                let first_tile = *first_tiles.entry(words).or_insert_with_key(|words| {
                    tiles.extend(words);
                    tiles.len() / (2 * bits) - tile_count
                });
                if first_tile > u16::MAX.into() {
                    return Err(Error::new(path, "has over 65,535 tiles").advice("split it"));
                }
                let slices = slices::within(frame, own_pivots, corner, size);
                slices::add_pivots(&mut pivots, pictures.len(), &slices);
                let hitboxes = slices.into_iter().map(|slice| (slice.name, slice.area)).collect();
                pictures.push(Picture { first_tile, tile_count, parts, hitboxes });
            }
        }
        let hitboxes = pictures.iter().map(|p| p.hitboxes.iter().map(|(name, _)| name).collect());
        for names in hitboxes.chain([art.tags.iter().map(|tag| &tag.name).collect()]) {
            warn_of_repeats(files, path, names);
        }
        let columns = grid.0 * art.frames.len();
        let animations = timing::animations(&art, keep_timing);
        let palette = indexer.palette;
        let sheet = SpriteSheet { size, columns, palette, tiles, pictures, animations };
        Ok(Self { sheet, pivots, margin: if seamless.is_some() { seamless::MARGIN } else { 0 } })
    }

    /// As [`SpriteSheet::draw`], allowing for the margin.
    pub fn draw(&self) -> Image {
        self.sheet.draw_within(self.margin)
    }
}

impl SpriteSheet {
    /// Converts a PNG, BMP or Aseprite file. `size` divides a single image into pictures.
    pub fn convert(
        files: &mut Files,
        path: &Path,
        options: &Options,
        size: Option<(usize, usize)>,
    ) -> Result<Self> {
        let layout = SheetOptions { size, ..SheetOptions::default() };
        Ok(Converted::new(files, path, options, &layout)?.sheet)
    }

    /// Refuses LZ77 unless all of it fits VRAM at once.
    pub fn check_compressible(&self, path: &Path) -> Result<()> {
        if 4 * self.tiles.len() <= SPRITE_VRAM {
            return Ok(());
        }
        let problem = "must be streamed, being larger than the sprites' VRAM";
        Err(Error::new(path, problem).advice("remove `lz77`"))
    }

    /// What the console shows: the pictures as they lie in the file, or frames from left to right.
    pub fn draw(&self) -> Image {
        self.draw_within(0)
    }

    fn draw_within(&self, margin: usize) -> Image {
        let (width, height) = self.size;
        let rows = self.pictures.len() / self.columns;
        let mut image = Image::new(width * self.columns, height * rows);
        for (at, picture) in self.pictures.iter().enumerate() {
            let words = &self.tiles[picture.first_tile * 2 * self.palette.depth.bits()..];
            for part in &picture.parts {
                let columns = part.size.0 / 8;
                for n in 0..columns * part.size.1 / 8 {
                    let x = at % self.columns * width + part.corner.0 + n % columns * 8;
                    let y = at / self.columns * height + part.corner.1 + n / columns * 8;
                    let entry = (part.tile + n) as u16;
                    let [x, y] = [x, y].map(|at| at as isize - margin as isize);
                    tiles::draw(&mut image, x, y, entry, words, &self.palette);
                }
            }
        }
        image
    }
}

type Size = (usize, usize);

/// The size of a picture, and how many there are across and down each frame.
fn layout(
    path: &Path,
    (width, height): Size,
    frames: usize,
    size: Option<Size>,
) -> Result<(Size, Size)> {
    let size = size.unwrap_or((width, height));
    let refuse = |problem: String, advice| Err(Error::new(path, problem).advice(advice));
    if !width.is_multiple_of(size.0) || !height.is_multiple_of(size.1) {
        let problem = format!(
            "is {width}×{height} pixels, which is not whole pictures of {}×{}",
            size.0, size.1
        );
        return refuse(problem, "change `size`, or crop it");
    }
    let grid = (width / size.0, height / size.1);
    if frames > 1 && grid != (1, 1) {
        refuse("has frames, which are its pictures".into(), "remove `size`")
    } else if frames * grid.0 * grid.1 > MAX_PICTURES {
        refuse(format!("has over {MAX_PICTURES} pictures"), "split it")
    } else if size.0.max(size.1) > MAX_SIDE {
        refuse(
            format!("has pictures over {MAX_SIDE} pixels on a side"),
            "give the `size` of one picture, or scale it down",
        )
    } else {
        Ok((size, grid))
    }
}

/// The pixel at an x and a y of one picture.
type Pixels<'a> = &'a dyn Fn(usize, usize) -> Pixel;

/// The parts of the picture at `corner`, and the indices of their tiles.
pub(crate) fn cut_picture(
    sheet: &Sheet,
    corner: Size,
    size: Size,
    indexer: &Indexer,
) -> (Vec<Part>, Vec<u8>) {
    let pixel = |x, y| sheet.pixel(corner.0 + x, corner.1 + y);
    let (mut parts, mut indices) = (Vec::new(), Vec::new());
    for piece in cut::cut(size.0, size.1, |x, y| pixel(x, y) != CLEAR) {
        parts.push(Part { corner: (piece.x, piece.y), size: piece.size, tile: indices.len() / 64 });
        let end = (size.0.min(piece.x + piece.shown.0), size.1.min(piece.y + piece.shown.1));
        let shown = |x, y| if x < end.0 && y < end.1 { pixel(x, y) } else { CLEAR };
        for y in (piece.y..piece.y + piece.size.1).step_by(8) {
            for x in (piece.x..piece.x + piece.size.0).step_by(8) {
                indices.extend(indexer.index(0, &tile_at(x, y, shown)));
            }
        }
    }
    (parts, indices)
}

/// As [`cut_picture`], for scales up to `max_scale`.
fn cut_seamless(
    files: &mut Files,
    path: &Path,
    pixel: Pixels,
    size: Size,
    max_scale: f32,
    indexer: &Indexer,
) -> (Vec<Part>, Vec<u8>) {
    use seamless::{LINE_CYCLES, MARGIN, Piece};

    let pieces = seamless::cut(size, max_scale, |x, y| pixel(x, y) != CLEAR);
    if pieces.iter().map(Piece::line_cycles).sum::<usize>() > LINE_CYCLES {
        let problem = "has more seamless parts than the hardware can draw on one line, so some \
                       may drop out when it is turned or shrunk";
        let advice = "make it smaller, lower `max_scale`, or make it an affine background";
        files.warn(Error::new(path, problem).advice(advice));
    }
    let (mut parts, mut indices) = (Vec::new(), Vec::new());
    for piece in pieces {
        let corner = piece.corner();
        parts.push(Part { corner, size: (piece.side, piece.side), tile: indices.len() / 64 });
        let shown = |x: usize, y: usize| {
            let (x, y) = (x.wrapping_sub(MARGIN), y.wrapping_sub(MARGIN));
            if piece.columns.contains(&x) && piece.rows.contains(&y) { pixel(x, y) } else { CLEAR }
        };
        for y in (corner.1..corner.1 + piece.side).step_by(8) {
            for x in (corner.0..corner.0 + piece.side).step_by(8) {
                indices.extend(indexer.index(0, &tile_at(x, y, shown)));
            }
        }
    }
    (parts, indices)
}

fn check_picture(path: &Path, number: usize, parts: usize, bytes: usize) -> Result<()> {
    let problem = if bytes > SPRITE_VRAM {
        format!("needs {bytes} bytes of VRAM; sprites have {SPRITE_VRAM}")
    } else if parts > MAX_PARTS {
        format!("needs {parts} sprites; the console has {MAX_PARTS}")
    } else {
        return Ok(());
    };
    let error = Error::new(path, problem).at(format!("picture {number}"));
    Err(error.advice("give the `size` of one picture, or make it a background"))
}

fn warn_of_repeats(files: &mut Files, path: &Path, mut names: Vec<&String>) {
    names.sort();
    if let Some([name, _]) = names.array_windows().find(|[a, b]| a == b) {
        let problem = format!("uses the name {name:?} twice; only the first can be looked up");
        files.warn(Error::new(path, problem).advice("rename one"));
    }
}
