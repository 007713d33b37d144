//! What backgrounds, bitmaps and sprites share: the artist's file, and the choice of its palette.

mod indexer;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use crate::image::{Admit, Image};
use crate::palette::Depth;
use crate::{Files, Result, aseprite};

pub use indexer::shared_palette;
pub(crate) use indexer::{Indexer, Needs};
pub(crate) use sheet::Sheet;

/// How an image's colours become a palette.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The depth to use. Without one, 16 colours are tried first.
    pub depth: Option<Depth>,
    /// Keeps the palette of an indexed file in its order.
    pub keep_indices: bool,
    /// Takes the palette from these files, so that it can be shared: see [`shared_palette`].
    pub palette: Vec<PathBuf>,
    /// Which pixels are transparent, beside those that the file says are.
    pub transparent: Option<Transparent>,
}

/// Which pixels to make transparent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transparent {
    /// None.
    Nothing,
    /// Those of index 0.
    Index0,
    /// Those of this red, green and blue.
    Color([u8; 3]),
}

/// A PNG, BMP or Aseprite file.
#[derive(Debug)]
pub struct Art {
    /// At least one, all of one size.
    pub frames: Vec<Frame>,
    /// Aseprite's tags.
    pub tags: Vec<Tag>,
}

/// One frame of an [`Art`].
#[derive(Debug)]
pub struct Frame {
    /// Its visible layers.
    pub image: Image,
    /// How long it shows.
    pub milliseconds: usize,
    /// The name, and the x, y, width and height, of each of Aseprite's slices.
    pub hitboxes: Vec<(String, [i32; 4])>,
}

/// For each frame, and each of its hitboxes: that slice's pivot, from the slice's corner.
pub(crate) type Pivots = Vec<Vec<Option<[i32; 2]>>>;

/// A named run of frames.
#[derive(Debug)]
pub struct Tag {
    /// As the artist typed it.
    pub name: String,
    /// In the order that they play.
    pub frames: Vec<usize>,
    /// Whether they then play again.
    pub loops: bool,
}

impl Art {
    /// Reads a file, whatever its name ends in.
    pub fn load(files: &mut Files, path: &Path) -> Result<Self> {
        Self::load_if(files, path, &|_, _| Ok(()))
    }

    /// Whether a file has several frames. This decodes no pixels, so it is quick at any size.
    pub fn is_animated(files: &mut Files, path: &Path) -> Result<bool> {
        let bytes = files.read(path)?;
        Ok(aseprite::is_aseprite(&bytes) && aseprite::frame_count(path, &bytes)? > 1)
    }

    pub(crate) fn load_if(files: &mut Files, path: &Path, admit: Admit) -> Result<Self> {
        Ok(Self::load_with_pivots(files, path, admit)?.0)
    }

    pub(crate) fn load_with_pivots(
        files: &mut Files,
        path: &Path,
        admit: Admit,
    ) -> Result<(Self, Pivots)> {
        let bytes = files.read(path)?;
        if aseprite::is_aseprite(&bytes) {
            return aseprite::decode(files, path, &bytes, admit);
        }
        let image = crate::image::decode(files, path, &bytes, admit)?;
        let frames = vec![Frame { image, milliseconds: 0, hitboxes: Vec::new() }];
        Ok((Self { frames, tags: Vec::new() }, vec![Vec::new()]))
    }
}
