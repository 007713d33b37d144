//! Maps as rooms.
//!
//! `tiled` reads files into the model in `map`, which knows no file format. `compile` makes rooms
//! of that: `plan` picks the layers, `compose` draws them into metatiles, `join` puts the maps of a
//! world together, and `bake` and `table` give the palette, the tiles and the map entries.

mod bake;
mod compile;
mod compose;
mod derived;
mod draw;
mod facts;
mod intern;
mod join;
mod level;
mod map;
mod mask;
mod merge;
mod objects;
mod pictures;
mod plan;
mod stamp;
mod table;
mod terrain;
#[cfg(test)]
mod tests;
mod tiled;
mod world;

use std::path::Path;

use facts::weight;
pub use facts::{Collision, Object, Properties, Shape, Terrain, Value};
pub use level::{Details, Door, Level, ObjectPicture, Settings};
pub use world::{World, WorldMap};

use crate::image::Pixel;
use crate::palette::Palette;
use crate::{Files, Result, art};

/// How a map becomes a room.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How its colours become a palette.
    pub art: art::Options,
    /// For affine backgrounds: 256 colours, and every flip drawn into the tiles.
    pub affine: bool,
    /// To be kept whole in VRAM, not streamed.
    pub whole: bool,
    /// What to make one layer of: each is the name of a group, or of layers joined by "+". Names of
    /// single layers are merged with each other.
    pub merge: Vec<String>,
}

/// A map as the console holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Room {
    /// The colours, and the tiles' depth.
    pub palette: Palette,
    /// The tiles as they lie in VRAM, of every layer that has none of its own.
    pub tiles: Vec<u32>,
    /// A metatile's width and height, in tiles.
    pub metatile_size: [usize; 2],
    /// The map entries of one metatile after another.
    pub metatiles: Vec<u16>,
    /// The width and height, in cells.
    pub size: [usize; 2],
    /// From back to front.
    pub layers: Vec<Layer>,
    /// The map's background colour.
    pub backdrop: Option<Pixel>,
    /// The VRAM that the layers' maps take.
    pub map_bytes: usize,
    /// Every distinct terrain. The first is none.
    pub terrains: Vec<Terrain>,
    /// Which of those each metatile has.
    pub terrain_of: Vec<usize>,
    /// The animated tiles.
    pub animations: Vec<Animation>,
    /// The metatiles of tiles that have the property `metatile`.
    pub names: Vec<(String, u16)>,
    /// In the order of the file.
    pub objects: Vec<Object>,
    /// The map's own.
    pub properties: Properties,
}

/// One layer of a [`Room`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layer {
    /// Its name or, if it is merged, its group's or the first in its list.
    pub name: String,
    /// Metatiles, with their flips in the top two bits, row after row.
    pub cells: Vec<u16>,
    /// Tiles of its own, where the room has more than one background can use.
    pub tiles: Option<Vec<u32>>,
    /// In pixels.
    pub offset: [i32; 2],
    /// In 256ths.
    pub parallax: [i32; 2],
    /// What to add to the offset for it to scroll as it does in Tiled.
    pub parallax_shift: [i32; 2],
    /// From 0, the front, to 3.
    pub priority: usize,
    /// False for terrain only.
    pub drawn: bool,
    /// Whether any cell has terrain.
    pub has_terrain: bool,
}

impl Layer {
    fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            cells: Vec::new(),
            tiles: None,
            offset: [0; 2],
            parallax: [256; 2],
            parallax_shift: [0; 2],
            priority: 3,
            drawn: true,
            has_terrain: false,
        }
    }
}

/// Tiles that go through a loop of pictures together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Animation {
    /// The first of them.
    pub first_tile: usize,
    /// Their pixels, and how many frames those last.
    pub steps: Vec<(Vec<u32>, u16)>,
}

impl Room {
    /// Converts a `.tmx` or JSON map, whatever its name ends in.
    pub fn convert(files: &mut Files, path: &Path, options: &Options) -> Result<Self> {
        let settings = Settings { options: options.clone(), ..Settings::default() };
        Ok(Level::convert(files, path, &settings)?.room)
    }

    /// Its tiles, then those of each layer that has its own.
    pub fn tile_sets(&self) -> impl Iterator<Item = &[u32]> {
        let own = self.layers.iter().filter_map(|layer| layer.tiles.as_deref());
        [&self.tiles[..]].into_iter().chain(own)
    }

    /// About the bytes that it takes in ROM, without its tiles.
    pub fn rom_bytes(&self) -> usize {
        let cells: usize = self.layers.iter().map(|layer| layer.cells.len()).sum();
        let objects =
            self.objects.iter().map(|object| object.weight() + weight(&object.properties));
        2 * cells + self.derived_bytes() + objects.sum::<usize>() + self.tileset_bytes()
    }

    /// The part of [`rom_bytes`](Self::rom_bytes) that rooms on one tileset share.
    pub fn tileset_bytes(&self) -> usize {
        let steps = self.animations.iter().flat_map(|animation| &animation.steps);
        let terrains = self.terrains[1..].iter().map(|terrain| 20 + weight(&terrain.properties));
        2 * (self.metatiles.len() + self.palette.colors.len())
            + steps.map(|(words, _)| 4 * words.len()).chain(terrains).sum::<usize>()
            + if self.terrains.len() > 1 { 4 * self.terrain_of.len() } else { 0 }
    }
}
