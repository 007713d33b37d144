//! Images for the bitmap modes.

use std::path::Path;

use crate::art::{Indexer, Needs, Options, Sheet, Transparent};
use crate::image::{CLEAR, Image, Pixel};
use crate::palette::{Depth, colors_of};
use crate::tiles::{from_words, to_words};
use crate::{Error, Files, Result};

const MAX_SIDE: usize = 4096;

/// An image as a run of pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bitmap {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// What the pixels index in mode 4. None for modes 3 and 5.
    pub colors: Vec<Pixel>,
    /// Bytes in mode 4, else colours.
    pub pixels: Vec<u32>,
}

impl Bitmap {
    /// Converts a PNG, BMP or Aseprite file: for mode 4 if `options` ask for any kind of palette.
    pub fn convert(files: &mut Files, path: &Path, options: &Options) -> Result<Self> {
        Self::new(files, path, options, false)
    }

    /// As [`convert`](Self::convert), but for modes 3 and 5 a transparent pixel is [`CLEAR`]
    /// instead of black, and an indexed file's index 0 is transparent as it is in a sprite.
    pub fn convert_keeping_transparency(
        files: &mut Files,
        path: &Path,
        options: &Options,
    ) -> Result<Self> {
        Self::new(files, path, options, true)
    }

    fn new(files: &mut Files, path: &Path, options: &Options, keeps_clear: bool) -> Result<Self> {
        if options.depth == Some(Depth::Colors16) {
            let error = Error::new(path, "cannot be a bitmap in 16 colours");
            return Err(error.advice("use 256 colours"));
        }
        let indexed =
            options.depth.is_some() || options.keep_indices || !options.palette.is_empty();
        let mut options = Options { depth: Some(Depth::Colors256), ..options.clone() };
        if options.palette.is_empty() && !keeps_clear {
            options.transparent.get_or_insert(Transparent::Nothing);
        }
        let mut sheet = Sheet::still(files, path, &options, "scale it down, or split it")?;
        let (width, height) = (sheet.width, sheet.height);
        if width.max(height) > MAX_SIDE {
            let problem =
                format!("is {width}×{height} pixels; a bitmap's side is at most {MAX_SIDE}");
            return Err(Error::new(path, problem).advice("split it"));
        }
        if !indexed {
            if !keeps_clear && sheet.pixels.contains(&CLEAR) {
                let problem = "has transparent pixels, which are black in modes 3 and 5";
                let advice = "`keep_transparency` keeps them for `draw_except`";
                files.warn(Error::new(path, problem).advice(advice));
                sheet.pixels.iter_mut().for_each(|pixel| *pixel &= !CLEAR);
            }
            let pixels = to_words(&sheet.pixels, 16);
            return Ok(Self { width, height, colors: Vec::new(), pixels });
        }

        if !keeps_clear {
            sheet.use_backdrop_as_256th_color(files, path);
        }
        let (groups, kept) = (&[colors_of(&sheet.pixels)], sheet.kept.as_deref());
        let needs = Needs { path, groups, kept, tiled: true, place: &|_| "as a bitmap,".into() };
        let indexer = Indexer::new(files, &needs, &options)?;
        let indices: Vec<u8> = sheet.pixels.iter().map(|&p| indexer.index(0, &[p])[0]).collect();
        let mut colors = indexer.palette.colors;
        if options.palette.is_empty() {
            colors[0] = sheet.index_0.unwrap_or(colors[0]);
        }
        Ok(Self { width, height, colors, pixels: to_words(&indices, 8) })
    }

    /// Refuses LZ77 unless it is exactly the size of its mode's screen.
    pub fn check_compressible(&self, path: &Path) -> Result<()> {
        let size = (self.width, self.height);
        if size == (240, 160) || (size == (160, 128) && self.colors.is_empty()) {
            return Ok(());
        }
        let problem = "is not the screen's size, and a bitmap unpacks only to the whole screen";
        Err(Error::new(path, problem).advice("remove `lz77`"))
    }

    /// What the console shows.
    pub fn draw(&self) -> Image {
        let mut image = Image::new(self.width, self.height);
        for at in 0..self.width * self.height {
            let color = match self.colors[..] {
                [] => from_words(&self.pixels, 16, at),
                _ => self.colors[usize::from(from_words(&self.pixels, 8, at))],
            };
            image.plot(at % self.width, at / self.width, color);
        }
        image
    }
}
