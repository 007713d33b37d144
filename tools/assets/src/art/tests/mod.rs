//! Images, Aseprite files and fonts, from files that the tests write to what the console shows.

mod animations;
mod aseprite;
mod backgrounds;
mod fonts;
mod formats;
mod palettes;
mod sprites;

use std::fmt::Debug;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::{Art, Options};
use crate::background::Background;
use crate::bitmap::Bitmap;
use crate::image::{CLEAR, Image, Pixel};
use crate::palette::Depth;
use crate::sprite::SpriteSheet;
use crate::{Files, Result};

/// A file in a folder of its own, and what reading it has recorded.
struct File {
    path: PathBuf,
    files: Files,
    folder: TempDir,
}

impl File {
    fn new(bytes: &[u8]) -> Self {
        let folder = tempfile::Builder::new().prefix("décor ").tempdir().unwrap();
        let path = folder.path().join("art");
        fs::write(&path, bytes).unwrap();
        Self { path, files: Files::default(), folder }
    }

    fn of(image: &Image) -> Self {
        Self::new(&image.to_png().unwrap())
    }

    /// A PNG file of these indices, whose entry `n` is `entry(n)`.
    fn indexed(width: usize, indices: &[u8], alphas: Option<&[u8]>) -> Self {
        let mut info = png::Info::with_size(width as u32, (indices.len() / width) as u32);
        let palette = (0..=*indices.iter().max().unwrap()).flat_map(|n| rgb(entry(n)));
        info.color_type = png::ColorType::Indexed;
        (info.palette, info.trns) = (Some(palette.collect()), alphas.map(Into::into));
        Self::new(&encode_png(info, indices))
    }

    fn art(&mut self) -> Result<Art> {
        Art::load(&mut self.files, &self.path)
    }

    fn background(&mut self, options: &Options) -> Result<Background> {
        Background::convert(&mut self.files, &self.path, options, false)
    }

    fn affine(&mut self, options: &Options) -> Result<Background> {
        Background::convert(&mut self.files, &self.path, options, true)
    }

    fn bitmap(&mut self, options: &Options) -> Result<Bitmap> {
        Bitmap::convert(&mut self.files, &self.path, options)
    }

    fn sprite(&mut self, options: &Options, size: Option<(usize, usize)>) -> Result<SpriteSheet> {
        SpriteSheet::convert(&mut self.files, &self.path, options, size)
    }

    #[track_caller]
    fn assert_warns(&self, parts: &[&str]) {
        let warnings =
            self.files.warnings().iter().map(|it| it.clone().relative_to(self.folder.path()));
        let warnings: Vec<_> = warnings.map(|warning| warning.to_string()).collect();
        let agree = warnings.iter().zip(parts).all(|(warning, part)| warning.contains(part));
        assert!(agree && warnings.len() == parts.len(), "{warnings:?}");
    }
}

const AUTOMATIC: &Options =
    &Options { depth: None, keep_indices: false, palette: Vec::new(), transparent: None };

fn depth(depth: Depth) -> Options {
    Options { depth: Some(depth), ..Options::default() }
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/assets/art").join(name))
        .unwrap()
}

fn encode_png(info: png::Info, samples: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::with_info(&mut file, info).unwrap().write_header().unwrap();
    writer.write_image_data(samples).unwrap();
    writer.finish().unwrap();
    file
}

/// Colours that differ, and are not in the order of their indices.
fn entry(index: u8) -> Pixel {
    (u16::from(index) * 201 + 0x3000) % 0x8000
}

fn rgb(color: Pixel) -> [u8; 3] {
    [0, 5, 10].map(|shift| (color >> shift << 3) as u8)
}

fn image(width: usize, height: usize, pixel: impl Fn(usize, usize) -> Pixel) -> Image {
    let mut image = Image::new(width, height);
    for (at, rgba) in image.rgba.iter_mut().enumerate() {
        let color = pixel(at % width, at / width);
        let [red, green, blue] = rgb(color);
        *rgba = [red, green, blue, if color == CLEAR { 0 } else { 255 }];
    }
    image
}

/// A number that looks random, and is the same for the same arguments.
fn noise(seed: u64, x: usize, y: usize) -> usize {
    let mix = |value: u64| (value ^ value >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mix(mix(mix(seed) ^ x as u64) ^ y as u64) >> 40) as usize
}

/// Compares at 15 bits. Where one is larger, it must be transparent.
#[track_caller]
fn assert_shows(actual: &Image, expected: &Image) {
    for y in 0..actual.height.max(expected.height) {
        for x in 0..actual.width.max(expected.width) {
            assert_eq!(actual.pixel(x, y), expected.pixel(x, y), "at {x},{y}");
        }
    }
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>, part: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(part), "no {part:?} in {message:?}");
}
