//! Tiled maps as rooms.

mod bake;
mod compose;
mod draw;
mod facts;
mod intern;
mod plan;
mod stamp;
mod table;
mod terrain;
#[cfg(test)]
mod tests;
mod tiled;

use std::path::Path;

use compose::Composer;
use facts::weight;
pub use facts::{Collision, Object, Properties, Shape, Terrain, Value};
use stamp::Cutter;
use tiled::Map;

use crate::image::Pixel;
use crate::palette::Palette;

use crate::{Error, Files, Result, art, background};

/// How a map becomes a room.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How its colours become a palette.
    pub art: art::Options,
    /// For affine backgrounds: 256 colours, and every flip drawn into the tiles.
    pub affine: bool,
    /// To be kept whole in VRAM, not streamed.
    pub whole: bool,
    /// The names of groups that each become one layer.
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
    /// Its name or, if it is merged, its group's.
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
        let map = Map::load(files, path)?;
        let plans = plan::plan(files, path, &map, options)?;
        let metatile_size = map.cell_size.map(|side| side / 8);
        let in_tiles = [0, 1].map(|axis| map.size[axis] * metatile_size[axis]);
        let drawn = plans.iter().filter(|plan| plan.layer.drawn).count();
        let map_size = map_size(path, in_tiles, options)?;
        let map_bytes = drawn * map_size[0] * map_size[1] * if options.affine { 1 } else { 2 };

        let mut composer =
            Composer::new(Cutter::new(files, path, &map, &options.art), &map, options.affine);
        let mut layers = Vec::new();
        for plan in &plans {
            let (cells, has_terrain) = composer.layer(plan)?;
            if plan.layer.drawn || has_terrain {
                layers.push(Layer { cells, has_terrain, ..plan.layer.clone() });
            }
        }
        let mut names = named_metatiles(&mut composer, &map)?;

        let Composer { cutter, patches, places, metatiles, terrains, .. } = composer;
        let users = table::users(&metatiles.values, places.len(), &layers, &names);
        let patches = bake::Patches {
            all: &patches.values,
            places: &places,
            users: &users,
            layer_count: drawn,
            kept: cutter.kept.as_deref(),
        };
        let baked = bake::bake(cutter.files, path, &patches, options, map_bytes)?;
        let moves = |layer: &Layer| layer.offset != [0; 2] || layer.parallax != [256; 2];
        let is_filled = match options.affine || options.whole {
            true => in_tiles == map_size,
            false => in_tiles[0] >= 30 && in_tiles[1] >= 20,
        };
        if !baked.has_blank && (!is_filled || layers.iter().any(moves)) {
            let problem = "leaves no room for a blank tile, so its first repeats around it";
            cutter.files.warn(Error::new(path, problem));
        }

        let table = table::build(path, &metatiles.values, &baked.sets, &mut layers, &mut names)?;
        Ok(Self {
            metatiles: table.iter().flat_map(|(entries, _)| entries).copied().collect(),
            terrain_of: table.iter().map(|&(_, terrain)| terrain as usize).collect(),
            terrains: terrains.all.values,
            palette: baked.palette,
            tiles: baked.sets[0].tiles.words(),
            animations: baked.animations,
            metatile_size,
            size: map.size,
            layers,
            backdrop: map.backdrop,
            map_bytes,
            names,
            objects: map.objects.clone(),
            properties: map.properties.clone(),
        })
    }

    /// Its tiles, then those of each layer that has its own.
    pub fn tile_sets(&self) -> impl Iterator<Item = &[u32]> {
        let own = self.layers.iter().filter_map(|layer| layer.tiles.as_deref());
        [&self.tiles[..]].into_iter().chain(own)
    }

    /// About the bytes that it takes in ROM, without its tiles.
    pub fn rom_bytes(&self) -> usize {
        let cells: usize = self.layers.iter().map(|layer| layer.cells.len()).sum();
        let steps = self.animations.iter().flat_map(|animation| &animation.steps);
        let objects =
            self.objects.iter().map(|object| object.weight() + weight(&object.properties));
        let terrains = self.terrains[1..].iter().map(|terrain| 20 + weight(&terrain.properties));
        2 * (cells + self.metatiles.len() + self.palette.colors.len())
            + steps.map(|(words, _)| 4 * words.len()).chain(objects).chain(terrains).sum::<usize>()
            + if self.terrains.len() > 1 { 4 * self.terrain_of.len() } else { 0 }
    }
}

/// The hardware map of each layer, in tiles.
fn map_size(path: &Path, [width, height]: [usize; 2], options: &Options) -> Result<[usize; 2]> {
    match (background::map_size(width, height, options.affine), options.affine, options.whole) {
        (_, false, false) => Ok([32; 2]),
        (Some(size), ..) => Ok(size.into()),
        (None, true, false) => Ok([64; 2]),
        (None, affine, true) => {
            let side = if affine { 1024 } else { 512 };
            let problem = format!("is over {side} pixels on a side, so it cannot be whole in VRAM");
            Err(Error::new(path, problem).advice("remove `whole`"))
        }
    }
}

fn named_metatiles(composer: &mut Composer, map: &Map) -> Result<Vec<(String, u16)>> {
    let mut names = Vec::new();
    for (first, tileset) in &map.tilesets.0 {
        for (id, tile) in &tileset.tiles {
            if let Some(Value::Text(name)) = tile.properties.get("metatile") {
                let place = format!("tile {id} of {}", tileset.name);
                names.push((name.clone(), composer.lone(first.saturating_add(*id), &place)?));
            }
        }
    }
    Ok(names)
}
