//! From tiles' classes, properties and collision shapes to terrain.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::intern::Interner;
use super::map::{MapLayer, is_empty};
use super::mask::Mask;
use super::stamp::Cutter;
use super::{Collision, Properties, Terrain, Value};
use crate::{Error, Result};

/// Every distinct terrain. Number 0 is none.
pub struct Terrains {
    /// Each with the pixels that block, unless all do.
    all: Interner<(Terrain, Option<Mask>)>,
    stacked: FxHashMap<(u32, u32), u32>,
    /// Whether collision shapes become masks.
    has_shapes: bool,
}

/// The terrain that one tile gives to cells.
pub struct Footprint {
    pub own: u32,
    /// The other cells that its shapes reach, by how far away they are.
    others: Vec<([i64; 2], u32)>,
}

/// A property that is true or false, also if the artist left its type as text or a number.
fn flag(properties: &Properties, name: &str, warn: &mut dyn FnMut(String)) -> Option<bool> {
    match properties.get(name)? {
        &Value::Bool(value) => Some(value),
        &Value::Int(number @ 0..2) => Some(number == 1),
        Value::Text(word) if word.eq_ignore_ascii_case("true") || word == "1" => Some(true),
        Value::Text(word) if word.eq_ignore_ascii_case("false") || word == "0" => Some(false),
        _ => {
            warn(format!("has a property {name} that is not true or false, and is ignored"));
            None
        }
    }
}

fn collision(properties: &Properties, warn: &mut dyn FnMut(String)) -> Option<Collision> {
    match (flag(properties, "one_way", warn), flag(properties, "solid", warn)) {
        (Some(true), _) => Some(Collision::OneWay),
        (_, solid) => solid.map(|solid| if solid { Collision::Solid } else { Collision::Open }),
    }
}

impl Terrains {
    pub fn new(has_shapes: bool) -> Self {
        Self { all: Interner::new(Default::default()), stacked: FxHashMap::default(), has_shapes }
    }

    pub fn plain(&self) -> Vec<Terrain> {
        self.all.values.iter().map(|(terrain, _)| terrain.clone()).collect()
    }

    /// The words of each one's mask, or none.
    pub fn masks(&self) -> Vec<Vec<u32>> {
        self.all
            .values
            .iter()
            .map(|(_, mask)| mask.as_ref().map_or(Vec::new(), Mask::words))
            .collect()
    }

    fn number(&mut self, terrain: Terrain, mask: Option<Mask>) -> u32 {
        self.all.number((terrain, mask.filter(|mask| !mask.is_full())))
    }

    /// The same terrain with its mask mirrored.
    pub fn flipped(&mut self, number: u32, flip_x: bool, flip_y: bool) -> u32 {
        let (terrain, Some(mask)) = &self.all[number] else { return number };
        self.number(terrain.clone(), Some(mask.flipped(flip_x, flip_y)))
    }

    /// The terrain of tile `gid`, which collides as `default` unless it says otherwise.
    pub fn of_tile(
        &mut self,
        cutter: &mut Cutter,
        gid: u32,
        default: Option<Collision>,
    ) -> Result<Footprint> {
        let (map, path) = (cutter.map, cutter.path);
        let mut terrain = Terrain::default();
        if let Some(((tileset, id), tile)) = map.tilesets.find(gid).zip(map.tilesets.tile(gid)) {
            let place = || format!("tile {id} of {}", tileset.name);
            let mut warn = |problem| cutter.files.warn(Error::new(path, problem).at(place()));
            terrain.collision = collision(&tile.properties, &mut warn);
            terrain.kind.clone_from(&tile.class);
            terrain.properties.clone_from(&tile.properties);
            terrain
                .properties
                .retain(|name, _| !["solid", "one_way", "metatile"].contains(&&name[..]));
            if self.has_shapes
                && !tile.shapes.is_empty()
                && terrain.collision != Some(Collision::Open)
            {
                let view = &cutter.stamp(gid, &place)?.views[0];
                let masks = Mask::of_tile(&tile.shapes, view, map.cell_size);
                if masks.is_empty() {
                    let warning = Error::new(path, "has collision shapes that cover no pixel");
                    cutter.files.warn(warning.at(place()).advice("draw polygons or rectangles"));
                }
                let of_layer = default.filter(|&collision| collision == Collision::OneWay);
                terrain.collision = terrain.collision.or(of_layer).or(Some(Collision::Solid));
                return Ok(self.footprint(terrain, masks));
            }
            if let (None, Some(filled)) = (terrain.collision, tile.shapes_fill_it) {
                terrain.collision = Some(Collision::Solid);
                if !filled {
                    let problem =
                        "has collision shapes over parts of tiles; their whole cells are solid";
                    let warning = Error::new(path, problem).at(format!("tileset {}", tileset.name));
                    cutter.files.warn(warning.advice("add the option `shapes` to follow them"));
                }
            }
        }
        terrain.collision = terrain.collision.or(default);
        Ok(Footprint { own: self.number(terrain, None), others: Vec::new() })
    }

    fn footprint(&mut self, terrain: Terrain, mut masks: BTreeMap<[i64; 2], Mask>) -> Footprint {
        let own = match masks.remove(&[0, 0]) {
            Some(mask) => self.number(terrain.clone(), Some(mask)),
            None => self.number(Terrain { collision: None, ..terrain.clone() }, None),
        };
        let other = |(cells, mask)| (cells, self.number(terrain.clone(), Some(mask)));
        Footprint { own, others: masks.into_iter().map(other).collect() }
    }

    /// One terrain that answers as two layers with these would. It has one kind of collision, so
    /// where a solid and a one-way shape would share a cell, the solid one is kept.
    fn stack(&mut self, front: u32, back: u32) -> u32 {
        if front == 0 || back == 0 {
            return front | back;
        }
        if let Some(&known) = self.stacked.get(&(front, back)) {
            return known;
        }
        let (top, top_mask) = self.all[front].clone();
        let (mut both, mut mask) = self.all[back].clone();
        match (top.collision, top_mask) {
            (None, _) => {}
            (collision, Some(part)) if collision == both.collision => {
                mask = mask.map(|mask| mask.union(&part));
            }
            (_, Some(_)) if both.collision == Some(Collision::Solid) => {}
            (collision, part) => {
                both.collision = collision;
                mask = part;
            }
        }
        if !top.kind.is_empty() {
            both.kind = top.kind;
        }
        both.properties.extend(top.properties);
        let number = self.number(both, mask);
        self.stacked.insert((front, back), number);
        number
    }

    /// The terrain of each cell of `layers` together.
    pub fn of_layers(&mut self, cutter: &mut Cutter, layers: &[&MapLayer]) -> Result<Vec<u32>> {
        let [width, height] = cutter.map.size;
        let mut grid = vec![0; width * height];
        for layer in layers {
            let path = cutter.path;
            let at =
                |problem: String| Error::new(path, problem).at(format!("layer {}", layer.name));
            let warn = &mut |problem| cutter.files.warn(at(problem));
            let default = collision(&layer.properties, warn);
            // A layer that slides past the camera is scenery.
            if !flag(&layer.properties, "terrain", warn).unwrap_or(layer.parallax == [1.0; 2]) {
                continue;
            }
            let mut known = FxHashMap::default();
            let mut overhangs = Vec::new();
            for (index, &gid) in layer.cells.iter().enumerate().filter(|(_, gid)| !is_empty(**gid))
            {
                let Footprint { own, others } = match known.entry(gid) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(self.of_tile(cutter, gid, default)?),
                };
                grid[index] = self.stack(*own, grid[index]);
                if !others.is_empty() {
                    overhangs.push((index, gid));
                }
            }
            for (index, gid) in overhangs {
                for &([across, down], terrain) in &known[&gid].others {
                    let x = (index % width).wrapping_add_signed(across as isize);
                    let y = (index / width).wrapping_add_signed(down as isize);
                    if x < width && y < height {
                        grid[y * width + x] = self.stack(terrain, grid[y * width + x]);
                    }
                }
            }
            if layer.offset != [0; 2] && known.values().any(|footprint| footprint.own != 0) {
                let problem = "has an offset, which moves its picture but not its terrain";
                cutter.files.warn(at(problem.into()));
            }
        }
        Ok(grid)
    }
}
