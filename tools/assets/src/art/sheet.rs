//! Settling which pixels are transparent.

use std::collections::HashMap;
use std::path::Path;

use super::{Art, Options, Transparent};
use crate::image::{CLEAR, Image, Pixel, expand, reduce};
use crate::palette::colors_of;
use crate::tiles::tile_at;
use crate::{Error, Files, Result};

/// Twice the largest map.
const MAX_STILL_PIXELS: usize = 2048 * 1024;

/// An image with its transparency settled.
pub(crate) struct Sheet {
    pub width: usize,
    pub height: usize,
    /// Colours or, with `keep_indices`, indices; [`CLEAR`] in both.
    pub pixels: Vec<Pixel>,
    /// With `keep_indices`, the artist's palette.
    pub kept: Option<Vec<Pixel>>,
    /// The colour of pixels that are [`CLEAR`] only because they have index 0.
    pub index_0: Option<Pixel>,
}

impl Sheet {
    pub fn new(files: &mut Files, path: &Path, image: &Image, options: &Options) -> Result<Self> {
        image.warn_of_partial_alpha(files, path);
        let indexed = image.indexed.as_ref();
        let (keeps, key) = (options.keep_indices, options.transparent);
        if indexed.is_none() && (keeps || key == Some(Transparent::Index0)) {
            return Err(Error::new(path, "has no palette indices")
                .advice("save it in indexed mode, with no blended layers"));
        }
        if keeps && !options.palette.is_empty() {
            return Err(Error::new(path, "cannot keep its indices and take another palette")
                .advice("remove `keep_indices` or `palette`"));
        }
        let by_custom = key.is_none() && indexed.is_some_and(|file| !file.has_transparency);
        let clears_0 = keeps || by_custom || key == Some(Transparent::Index0);
        let mut index_0 = None;
        let pixel = |(at, &rgba): (usize, &[u8; 4])| {
            let (color, index) = (reduce(rgba), indexed.map(|file| file.indices[at]));
            match index {
                _ if color == CLEAR => CLEAR,
                _ if matches!(key, Some(Transparent::Color(key)) if rgba[..3] == key) => CLEAR,
                Some(0) if clears_0 => {
                    index_0 = Some(color).filter(|_| key != Some(Transparent::Index0));
                    CLEAR
                }
                Some(index) if keeps => index.into(),
                _ => color,
            }
        };
        let pixels = image.rgba.iter().enumerate().map(pixel).collect();
        let kept = indexed.filter(|_| keeps).map(|file| opaque_colors(&file.palette));
        Ok(Self { width: image.width, height: image.height, pixels, kept, index_0 })
    }

    /// The first frame of a file, as a background, a bitmap or a font shows it. The colour of its
    /// [`index_0`](Self::index_0) pixels is the backdrop. `if_large` is the advice past the limit.
    pub fn still(
        files: &mut Files,
        path: &Path,
        options: &Options,
        if_large: &str,
    ) -> Result<Self> {
        let art = Art::load_if(files, path, &|width, height| {
            if width * height <= MAX_STILL_PIXELS {
                return Ok(());
            }
            let problem = format!("is {width}×{height} pixels; the limit is as many as 2048×1024");
            Err(Error::new(path, problem).advice(if_large))
        })?;
        if art.frames.len() > 1 {
            let problem = format!("has {} frames; only the first is used", art.frames.len());
            files.warn(Error::new(path, problem));
        }
        Self::new(files, path, &art.frames[0].image, options)
    }

    /// Lets the backdrop stand in for one colour, if that makes the others fit a palette.
    pub fn use_backdrop_as_256th_color(&mut self, files: &mut Files, path: &Path) {
        let colors = colors_of(&self.pixels);
        if colors.len() == 256 && !self.pixels.contains(&CLEAR) {
            self.pixels.iter_mut().filter(|p| **p == colors[0]).for_each(|pixel| *pixel = CLEAR);
            self.index_0 = Some(colors[0]);
            let problem = format!("has 256 colours, so {} is left to the backdrop", hex(colors[0]));
            files.warn(Error::new(path, problem));
        }
    }

    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Pixel {
        if x < self.width && y < self.height { self.pixels[y * self.width + x] } else { CLEAR }
    }

    /// Each distinct tile with its first corner, and which of those is at each place.
    pub fn tiles(&self) -> (Vec<Tile>, Vec<usize>) {
        let (mut tiles, mut numbers, mut map) = (Vec::new(), HashMap::new(), Vec::new());
        for y in (0..self.height).step_by(8) {
            for x in (0..self.width).step_by(8) {
                let pixels = tile_at(x, y, |x, y| self.pixel(x, y));
                map.push(*numbers.entry(pixels).or_insert_with(|| {
                    tiles.push(Tile { pixels, x, y });
                    tiles.len() - 1
                }));
            }
        }
        (tiles, map)
    }
}

pub(crate) struct Tile {
    pub pixels: [Pixel; 64],
    pub x: usize,
    pub y: usize,
}

pub(super) fn opaque_colors(palette: &[[u8; 4]]) -> Vec<Pixel> {
    palette.iter().map(|&[red, green, blue, _]| reduce([red, green, blue, 255])).collect()
}

pub(super) fn hex(color: Pixel) -> String {
    let [red, green, blue, _] = expand(color);
    format!("#{red:02X}{green:02X}{blue:02X}")
}
