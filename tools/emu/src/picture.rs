//! The screen's pixels, and comparing them.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::{array, env, fmt, thread};

use crate::Error;

/// A colour as the console stores it, from levels of 0 to 31.
///
/// # Panics
///
/// If a level is over 31.
pub const fn rgb(red: u16, green: u16, blue: u16) -> u16 {
    assert!(red | green | blue < 32, "a colour level is 0 to 31");
    red | green << 5 | blue << 10
}

fn levels(color: u16) -> [u8; 3] {
    array::from_fn(|channel| (color >> (5 * channel)) as u8 & 31)
}

/// The 240×160 pixels of the screen, in the console's 15-bit colours.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Picture(pub(crate) Vec<u16>);

impl Picture {
    /// The screen's width.
    pub const WIDTH: usize = 240;
    /// The screen's height.
    pub const HEIGHT: usize = 160;

    /// The picture whose pixels are `color(x, y)`. Like the hardware, it ignores bit 15.
    pub fn from_fn(mut color: impl FnMut(usize, usize) -> u16) -> Self {
        let mut pixels = Vec::with_capacity(Self::WIDTH * Self::HEIGHT);
        for y in 0..Self::HEIGHT {
            for x in 0..Self::WIDTH {
                pixels.push(color(x, y) & 0x7FFF);
            }
        }
        Self(pixels)
    }

    /// Reads a 240×160 PNG, keeping the top 5 bits of each channel.
    ///
    /// # Errors
    ///
    /// If the file is anything else.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let read = || -> Result<Self, Box<dyn std::error::Error>> {
            let mut decoder = png::Decoder::new(BufReader::new(File::open(&path)?));
            decoder.set_transformations(png::Transformations::normalize_to_color8());
            let mut reader = decoder.read_info()?;
            let (width, height) = reader.info().size();
            if (width as usize, height as usize) != (Self::WIDTH, Self::HEIGHT) {
                return Err(format!("it is {width}×{height}, and the screen is 240×160").into());
            }
            let mut bytes = vec![0; 4 * Self::WIDTH * Self::HEIGHT];
            let samples = reader.next_frame(&mut bytes)?.color_type.samples();
            Ok(Self::from_fn(|x, y| {
                let pixel = &bytes[samples * (y * Self::WIDTH + x)..];
                let level = |channel| u16::from(pixel[if samples < 3 { 0 } else { channel }] >> 3);
                rgb(level(0), level(1), level(2))
            }))
        };
        read().map_err(|reason| Error::file(path.as_ref(), reason))
    }

    /// The colour at `x`, `y`.
    ///
    /// # Panics
    ///
    /// If that is off the screen.
    #[track_caller]
    pub fn pixel(&self, x: usize, y: usize) -> u16 {
        self.line(y)[x]
    }

    /// The colours of line `y`.
    ///
    /// # Panics
    ///
    /// If that is off the screen.
    #[track_caller]
    pub fn line(&self, y: usize) -> &[u16] {
        &self.0[y * Self::WIDTH..(y + 1) * Self::WIDTH]
    }

    /// Every colour, line by line.
    pub fn pixels(&self) -> &[u16] {
        &self.0
    }

    /// Every pixel as 8 bits each of red, green and blue.
    pub fn to_rgb8(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(3 * self.0.len());
        for &color in &self.0 {
            bytes.extend_from_slice(&levels(color).map(|level| level << 3 | level >> 2));
        }
        bytes
    }

    /// Writes a PNG.
    ///
    /// # Errors
    ///
    /// If the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let write = || -> Result<(), png::EncodingError> {
            let file = File::create(&path)?;
            let mut encoder = png::Encoder::new(file, Self::WIDTH as u32, Self::HEIGHT as u32);
            encoder.set_color(png::ColorType::Rgb);
            let mut writer = encoder.write_header()?;
            writer.write_image_data(&self.to_rgb8())?;
            writer.finish()
        };
        write().map_err(|reason| Error::file(path.as_ref(), reason))
    }

    /// Fails the test unless every pixel is as `expected`.
    ///
    /// # Panics
    ///
    /// On a mismatch, after writing `expected.png`, `actual.png` and `difference.png` to a folder
    /// beside the test's program. The message names it.
    #[track_caller]
    pub fn assert_matches(&self, expected: &Self) {
        if self == expected {
            return;
        }
        let wrong: Vec<_> = (0..self.0.len()).filter(|&at| self.0[at] != expected.0[at]).collect();
        let (first, last) = (wrong[0], wrong[wrong.len() - 1]);
        let images = match self.write_mismatch(expected) {
            Ok(folder) => format!("see {}", folder.display()),
            Err(error) => format!("the images could not be written: {error}"),
        };
        panic!(
            "{} pixels differ, on lines {} to {}; the first, at x = {}, is {:?} and should be {:?}\n\
             {images}",
            wrong.len(),
            first / Self::WIDTH,
            last / Self::WIDTH,
            first % Self::WIDTH,
            levels(self.0[first]),
            levels(expected.0[first]),
        );
    }

    fn write_mismatch(&self, expected: &Self) -> Result<PathBuf, Box<dyn std::error::Error>> {
        // The test harness names each thread after its test.
        let test = thread::current().name().unwrap_or("unnamed").replace("::", "-");
        let folder = env::current_exe()?.with_extension("mismatches").join(test);
        fs::create_dir_all(&folder)?;
        let difference = Self::from_fn(|x, y| match self.pixel(x, y) {
            color if color == expected.pixel(x, y) => color >> 2 & rgb(7, 7, 7),
            _ => rgb(31, 0, 31),
        });
        expected.save(folder.join("expected.png"))?;
        self.save(folder.join("actual.png"))?;
        difference.save(folder.join("difference.png"))?;
        Ok(folder)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use std::panic::catch_unwind;

    use super::*;

    #[test]
    fn a_mismatch_says_where_and_writes_three_images() {
        let every_color = |x, y| (y * Picture::WIDTH + x) as u16;
        let expected = Picture::from_fn(every_color);
        expected.assert_matches(&expected.clone());
        let actual = Picture::from_fn(|x, y| match (x, y) {
            (5, 0) | (239, 159) => rgb(1, 2, 3),
            _ => every_color(x, y),
        });

        let panic = catch_unwind(|| actual.assert_matches(&expected)).unwrap_err();
        let (summary, folder) =
            panic.downcast_ref::<String>().unwrap().split_once("\nsee ").unwrap();
        assert_eq!(
            summary,
            "2 pixels differ, on lines 0 to 159; the first, at x = 5, is [1, 2, 3] and should be \
             [5, 0, 0]"
        );
        let open = |name| Picture::open(Path::new(folder).join(name)).unwrap();
        assert_eq!(open("expected.png"), expected);
        assert_eq!(open("actual.png"), actual);
        let difference = open("difference.png");
        assert_eq!(difference.pixels().iter().filter(|&&it| it == rgb(31, 0, 31)).count(), 2);
        assert_eq!(difference.pixel(5, 0), rgb(31, 0, 31));
    }
}
