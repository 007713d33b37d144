//! Images as files hold them, and their reduction to the console's 15-bit colours.

mod decode;

use std::path::Path;

use crate::{Error, Files, Result};

pub(crate) use decode::decode;

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

/// A colour in the hardware's layout, or [`CLEAR`].
pub type Pixel = u16;

/// The transparent pixel.
pub const CLEAR: Pixel = 0x8000;

/// The most pixels in one image, or in all the frames of one file.
pub const MAX_PIXELS: usize = 4096 * 4096;

/// Keeps the top five bits of each component. Alpha under half is transparent.
#[inline]
pub fn reduce([red, green, blue, alpha]: Rgba) -> Pixel {
    if alpha < 128 {
        return CLEAR;
    }
    (red >> 3) as u16 | ((green >> 3) as u16) << 5 | ((blue >> 3) as u16) << 10
}

/// The inverse of [`reduce`], with white as 255.
pub fn expand(pixel: Pixel) -> Rgba {
    let component = |shift: u16| (((pixel >> shift & 31) * 33) >> 2) as u8;
    if pixel == CLEAR { [0; 4] } else { [component(0), component(5), component(10), 255] }
}

/// A decoded image, with the sample values that its file stores.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    /// In pixels.
    pub width: usize,
    /// In pixels.
    pub height: usize,
    /// Row after row.
    pub rgba: Vec<Rgba>,
    /// The same pixels as the artist's indices, if the file has those.
    pub indexed: Option<Indexed>,
}

/// The palette and the indices of an indexed image.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Indexed {
    /// At most 256 colours.
    pub palette: Vec<Rgba>,
    /// Row after row, each within the palette.
    pub indices: Vec<u8>,
    /// Whether the file says which entries are transparent.
    pub has_transparency: bool,
}

impl Image {
    /// A transparent image.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, rgba: vec![[0; 4]; width * height], indexed: None }
    }

    /// Reads a PNG or BMP file, whatever its name ends in.
    pub fn load(files: &mut Files, path: &Path) -> Result<Self> {
        let bytes = files.read(path)?;
        decode(files, path, &bytes, &|_, _| Ok(()))
    }

    /// The image as a PNG file.
    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let mut file = Vec::new();
        let mut writer = png_writer(&mut file, self.width, self.height)?;
        writer.write_image_data(self.rgba.as_flattened())?;
        writer.finish()?;
        Ok(file)
    }

    /// The pixel at `x`, `y`, reduced. Outside the image it is transparent.
    #[inline]
    pub fn pixel(&self, x: usize, y: usize) -> Pixel {
        if x < self.width && y < self.height {
            reduce(self.rgba[y * self.width + x])
        } else {
            CLEAR
        }
    }

    /// Draws a pixel, unless it is transparent or outside the image.
    #[inline]
    pub fn plot(&mut self, x: usize, y: usize, pixel: Pixel) {
        if pixel != CLEAR && x < self.width && y < self.height {
            self.rgba[y * self.width + x] = expand(pixel);
        }
    }

    /// Makes every pixel of this colour transparent.
    pub fn apply_color_key(&mut self, key: [u8; 3]) {
        self.rgba.iter_mut().filter(|pixel| pixel[..3] == key).for_each(|pixel| pixel[3] = 0);
    }

    /// Warns if a pixel is neither opaque nor transparent.
    pub fn warn_of_partial_alpha(&self, files: &mut Files, path: &Path) {
        if let Some(at) = self.rgba.iter().position(|pixel| !matches!(pixel[3], 0 | 255)) {
            let problem = "is partly transparent; alpha under half becomes transparent, the rest \
                           opaque";
            let place = format!("pixel at {},{}", at % self.width, at / self.width);
            files.warn_of_first(Error::new(path, problem).at(place));
        }
    }
}

/// Starts a PNG file of [`Rgba`] pixels.
pub(crate) fn png_writer(
    file: &mut Vec<u8>,
    width: usize,
    height: usize,
) -> Result<png::Writer<&mut Vec<u8>>, png::EncodingError> {
    let mut encoder = png::Encoder::new(file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    // Trying every filter takes most of the time of a large preview.
    encoder.set_filter(png::Filter::Up);
    encoder.write_header()
}

/// Judges a width and a height from a file's header. Macros run unoptimised, so decoding a large
/// image only to refuse it would take many seconds.
pub(crate) type Admit<'a> = &'a dyn Fn(usize, usize) -> Result<()>;

/// Refuses a size past [`MAX_PIXELS`], of no pixels, or that `admit` does. Call it before allocating.
pub(crate) fn check_size(path: &Path, width: usize, height: usize, admit: Admit) -> Result<()> {
    match width.saturating_mul(height) {
        0 => Err(Error::new(path, format!("is {width}×{height} pixels")).advice("draw something")),
        1..=MAX_PIXELS => admit(width, height),
        _ => {
            let problem = format!("is {width}×{height} pixels; the limit is as many as 4096×4096");
            Err(Error::new(path, problem).advice("split it"))
        }
    }
}
