//! All that a map gives: its room, and what else is known of its objects.

use std::path::{Path, PathBuf};

use super::compile::{Draft, compile};
use super::draw::Scene;
use super::merge::Merges;
use super::{Options, Room, tiled};
use crate::sprite::SpriteSheet;
use crate::{Error, Files, Result};

/// Every option of `include_room!` and `include_world!`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// How each map becomes a room.
    pub options: Options,
    /// The Tiled project or file of object types that has the classes. Without one, the nearest
    /// is taken.
    pub project: Option<PathBuf>,
    /// Makes backgrounds of image layers.
    pub images: bool,
    /// Makes only the pixels of a tile's collision shapes block, and not its whole cell.
    pub shapes: bool,
    /// Makes sprites of tile objects.
    pub sprites: bool,
    /// Keeps the pictures of tile objects for [`Level::draw`], even without `sprites`.
    pub for_preview: bool,
    /// For a world: further maps and worlds.
    pub with: Vec<PathBuf>,
    /// For a world: leaves each map a room of its own, instead of joining neighbours into one.
    pub apart: bool,
}

/// A [`Room`], with what the console keeps beside it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// The layers, tiles, terrain and objects.
    pub room: Room,
    /// One for each of the room's objects.
    pub details: Vec<Details>,
    /// The pictures of its tile objects, in one sheet for each bank of colours.
    pub sheets: Vec<SpriteSheet>,
    /// Levels of one world that have the same number have the same tiles, colours, metatiles,
    /// terrains, animations and names.
    pub tileset: usize,
    /// For each of the room's terrains, the pixels of a cell that block, or nothing if all do:
    /// each column and then each row, in whole words, with the first pixel in the lowest bit.
    pub masks: Vec<Vec<u32>>,
    pub(super) scene: Scene,
}

/// What else is known of an [`Object`](super::Object).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// Whether the editor shows it.
    pub visible: bool,
    /// The left, top, width and height of the upright box around its area, once that is turned.
    pub bounds: [i32; 4],
    /// The same for each collision shape of its tile.
    pub hitboxes: Vec<[i32; 4]>,
    /// Its tile as a sprite.
    pub picture: Option<ObjectPicture>,
    /// Where it leads, in a world.
    pub door: Option<Door>,
}

/// How to draw a tile object.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ObjectPicture {
    /// An index into [`Level::sheets`].
    pub sheet: usize,
    /// Each picture of that sheet, and for how many frames it shows.
    pub steps: Vec<(u16, u16)>,
    /// Whether the hardware is to mirror it left to right, and top to bottom.
    pub flips: [bool; 2],
}

/// Where an object leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Door {
    /// An index into [`World::maps`](super::World::maps).
    pub map: usize,
    /// Which of that map's objects it arrives at.
    pub object: Option<usize>,
}

impl Level {
    /// Converts a `.tmx` or JSON map, whatever its name ends in.
    pub fn convert(files: &mut Files, path: &Path, settings: &Settings) -> Result<Self> {
        let map = tiled::load(files, path, settings.project.as_deref())?;
        for object in &map.objects {
            for link in object.links.iter().filter(|link| !link.is_name && !link.path.exists()) {
                let problem = format!("names the map {}, which is missing", link.text);
                files.warn(Error::new(path, problem).at(&object.place));
            }
        }
        let merges = Merges::new(path, &[&map], &settings.options.merge)?;
        let mut levels = compile(files, path, &[&Draft::of(&map)], None, &merges, settings)?;
        Ok(levels.swap_remove(0))
    }
}
