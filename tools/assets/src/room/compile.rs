//! From maps to rooms that share one set of tiles, colours and metatiles.
//!
//! Each map is planned and composed by itself, into metatiles that all of them draw on. The maps
//! of one room are then joined, and the patches that any room shows are baked once.

use std::path::Path;

use super::compose::{Composer, Stock};
use super::draw::Scene;
use super::join::{self, Composed};
use super::map::Map;
use super::merge::Merges;
use super::stamp::{Cutter, Images};
use super::{Layer, Level, Options, Room, Settings, Value, bake, mask, objects, plan, table};
use crate::{Error, Files, Result, background};

/// The maps that make one room.
pub struct Draft<'a> {
    /// The file that says so.
    pub path: &'a Path,
    /// Each map, and the room's cell at its top left corner.
    pub maps: Vec<(&'a Map, [usize; 2])>,
    /// In cells.
    pub size: [usize; 2],
}

impl<'a> Draft<'a> {
    pub fn of(map: &'a Map) -> Self {
        Self { path: &map.path, maps: vec![(map, [0; 2])], size: map.size }
    }

    /// The map that gives what a room has only one of.
    pub fn first(&self) -> &'a Map {
        self.maps[0].0
    }

    fn size_in_tiles(&self) -> [usize; 2] {
        [0, 1].map(|axis| self.size[axis] * self.first().cell_size[axis] / 8)
    }
}

/// Compiles `drafts`, whose cells are of one size. Errors that concern all of them name `path`.
///
/// In a world, `family` is every map that shares a tileset with these. Their named metatiles are
/// numbered first, so that those have the same values whichever of the maps are compiled together.
pub fn compile(
    files: &mut Files,
    path: &Path,
    drafts: &[&Draft],
    family: Option<&[&Map]>,
    merges: &Merges,
    settings: &Settings,
) -> Result<Vec<Level>> {
    let options = &settings.options;
    let cell_size = drafts[0].first().cell_size;
    if settings.shapes && cell_size.iter().any(|&side| side > mask::MAX_SIDE) {
        let problem = format!("has cells of over {} pixels a side, for `shapes`", mask::MAX_SIDE);
        return Err(Error::new(path, problem).advice("use smaller cells, or remove `shapes`"));
    }
    let mut stock = Stock::new(cell_size, settings.shapes);
    let mut images = Images::default();
    let mut rooms = Vec::new();
    let mut map_bytes = Vec::new();
    for draft in drafts {
        let mut parts = Vec::new();
        for &(map, _) in &draft.maps {
            let plans = plan::plan(files, map, merges, settings, draft.maps.len() > 1)?;
            map_size(draft, options)?;
            let cutter = Cutter::new(files, map, &options.art, &mut images);
            parts.push(compose(Composer::new(cutter, &mut stock, path, options.affine), &plans)?);
        }
        let room = join::join(files, draft, parts, options)?;
        let [width, height] = map_size(draft, options)?;
        map_bytes.push(drawn(&room.layers) * width * height * if options.affine { 1 } else { 2 });
        rooms.push(room);
    }
    let mut names = Vec::new();
    for map in family.unwrap_or(&[drafts[0].first()]) {
        let cutter = Cutter::new(files, map, &options.art, &mut images);
        add_names(&mut Composer::new(cutter, &mut stock, path, options.affine), map, &mut names)?;
    }

    let Stock { patches, places, metatiles, terrains } = stock;
    let mut layers: Vec<_> = rooms.iter_mut().map(|room| &mut room.layers[..]).collect();
    let patches = bake::Patches {
        all: &patches.values,
        places: &places,
        users: &table::users(&metatiles.values, places.len(), &layers, &names),
        layer_count: layers.iter().map(|layers| drawn(layers)).max().unwrap_or(1),
        kept: images.kept.as_deref(),
    };
    let most_map_bytes = map_bytes.iter().copied().max().unwrap_or(0);
    let baked = bake::bake(files, path, &patches, options, most_map_bytes).map_err(|error| {
        if drafts[0].maps.len() > 1 { error.more_advice(join::APART) } else { error }
    })?;
    let names_first = family.is_some();
    let table =
        table::build(path, &metatiles.values, &baked.sets, &mut layers, &mut names, names_first)?;

    let mut levels = Vec::new();
    for ((draft, composed), map_bytes) in drafts.iter().zip(rooms).zip(map_bytes) {
        if !baked.has_blank && shows_outside(draft, &composed.layers, options)? {
            let problem = "leaves no room for a blank tile, so its first repeats around it";
            files.warn(Error::new(draft.path, problem));
        }
        let found = objects::gather(files, draft, &composed.depths, settings)?;
        let room = Room {
            metatiles: table.iter().flat_map(|(entries, _)| entries).copied().collect(),
            terrain_of: table.iter().map(|&(_, terrain)| terrain as usize).collect(),
            terrains: terrains.plain(),
            palette: baked.palette.clone(),
            tiles: baked.sets[0].tiles.words(),
            animations: baked.animations.clone(),
            metatile_size: cell_size.map(|side| side / 8),
            size: draft.size,
            layers: composed.layers,
            backdrop: draft.maps.iter().find_map(|(map, _)| map.backdrop),
            map_bytes,
            names: names.clone(),
            objects: found.objects,
            properties: draft.first().properties.clone(),
        };
        let scene = Scene { periods: composed.periods, figures: found.figures };
        levels.push(Level {
            room,
            details: found.details,
            sheets: found.sheets,
            tileset: 0,
            masks: terrains.masks(),
            scene,
        });
    }
    Ok(levels)
}

fn compose(mut composer: Composer, plans: &[plan::Plan]) -> Result<Composed> {
    let mut composed = Composed::default();
    for plan in plans {
        let (cells, has_terrain) = composer.layer(plan)?;
        if plan.layer.drawn || has_terrain {
            composed.layers.push(Layer { cells, has_terrain, ..plan.layer.clone() });
            composed.periods.push(composer.period(plan)?);
        }
    }
    let firsts = plans.iter().filter(|plan| plan.layer.drawn).map(|plan| plan.first_source);
    composed.depths = vec![firsts.zip(1..).collect()];
    Ok(composed)
}

fn drawn(layers: &[Layer]) -> usize {
    layers.iter().filter(|layer| layer.drawn).count()
}

/// The hardware map of each layer, in tiles.
fn map_size(draft: &Draft, options: &Options) -> Result<[usize; 2]> {
    let [width, height] = draft.size_in_tiles();
    match (background::map_size(width, height, options.affine), options.affine, options.whole) {
        (_, false, false) => Ok([32; 2]),
        (Some(size), ..) => Ok(size.into()),
        (None, true, false) => Ok([64; 2]),
        (None, affine, true) => {
            let side = if affine { 1024 } else { 512 };
            let problem = format!("is over {side} pixels on a side, so it cannot be whole in VRAM");
            Err(Error::new(draft.path, problem).advice("remove `whole`"))
        }
    }
}

/// Whether the screen can show places where a layer has no cell.
fn shows_outside(draft: &Draft, layers: &[Layer], options: &Options) -> Result<bool> {
    let [width, height] = draft.size_in_tiles();
    let is_filled = match options.affine || options.whole {
        true => [width, height] == map_size(draft, options)?,
        false => width >= 30 && height >= 20,
    };
    Ok(!is_filled || layers.iter().any(|it| it.offset != [0; 2] || it.parallax != [256; 2]))
}

/// Adds the tiles of `map` that have the property `metatile`.
fn add_names(composer: &mut Composer, map: &Map, names: &mut Vec<(String, u16)>) -> Result<()> {
    let known = names.len();
    for (first, tileset) in &map.tilesets.0 {
        for (id, tile) in &tileset.tiles {
            let Some(Value::Text(name)) = tile.properties.get("metatile") else { continue };
            if !name.is_empty() && names[..known].iter().all(|(other, _)| other != name) {
                let place = format!("tile {id} of {}", tileset.name);
                names.push((name.clone(), composer.lone(first.saturating_add(*id), &place)?));
            }
        }
    }
    Ok(())
}
