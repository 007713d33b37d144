//! From tiles' classes, properties and collision shapes to terrain.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::intern::Interner;
use super::map::{Map, MapLayer, is_empty};
use super::{Collision, Properties, Terrain, Value};
use crate::{Error, Files};

/// Every distinct terrain. Number 0 is none.
pub struct Terrains {
    pub all: Interner<Terrain>,
    stacked: FxHashMap<(u32, u32), u32>,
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
    pub fn new() -> Self {
        Self { all: Interner::new(Terrain::default()), stacked: FxHashMap::default() }
    }

    /// The terrain of tile `gid`, which collides as `default` unless it says otherwise.
    pub fn of_tile(
        &mut self,
        files: &mut Files,
        path: &Path,
        map: &Map,
        gid: u32,
        default: Option<Collision>,
    ) -> u32 {
        let mut terrain = Terrain::default();
        if let Some(((tileset, id), tile)) = map.tilesets.find(gid).zip(map.tilesets.tile(gid)) {
            let at = |place, problem: &str| Error::new(path, problem).at(place);
            let mut warn = |problem: String| {
                files.warn(at(format!("tile {id} of {}", tileset.name), &problem))
            };
            terrain.collision = collision(&tile.properties, &mut warn);
            if let (None, Some(filled)) = (terrain.collision, tile.shapes_fill_it) {
                terrain.collision = Some(Collision::Solid);
                if !filled {
                    let problem =
                        "has collision shapes over parts of tiles; their whole cells are solid";
                    files.warn(at(format!("tileset {}", tileset.name), problem));
                }
            }
            terrain.kind.clone_from(&tile.class);
            terrain.properties.clone_from(&tile.properties);
            terrain
                .properties
                .retain(|name, _| !["solid", "one_way", "metatile"].contains(&&name[..]));
        }
        terrain.collision = terrain.collision.or(default);
        self.all.number(terrain)
    }

    /// One terrain that answers as two layers with these would.
    fn stack(&mut self, front: u32, back: u32) -> u32 {
        if front == 0 || back == 0 {
            return front | back;
        }
        *self.stacked.entry((front, back)).or_insert_with(|| {
            let (front, mut both) = (self.all[front].clone(), self.all[back].clone());
            both.collision = front.collision.or(both.collision);
            if !front.kind.is_empty() {
                both.kind = front.kind;
            }
            both.properties.extend(front.properties);
            self.all.number(both)
        })
    }

    /// The terrain of each cell of `layers` together.
    pub fn of_layers(
        &mut self,
        files: &mut Files,
        path: &Path,
        map: &Map,
        layers: &[&MapLayer],
    ) -> Vec<u32> {
        let mut grid = vec![0; map.size[0] * map.size[1]];
        for layer in layers {
            let at =
                |problem: String| Error::new(path, problem).at(format!("layer {}", layer.name));
            let warn = &mut |problem| files.warn(at(problem));
            let default = collision(&layer.properties, warn);
            // A layer that slides past the camera is scenery.
            if !flag(&layer.properties, "terrain", warn).unwrap_or(layer.parallax == [1.0; 2]) {
                continue;
            }
            let mut known = FxHashMap::default();
            for (cell, &gid) in
                grid.iter_mut().zip(&layer.cells).filter(|(_, gid)| !is_empty(**gid))
            {
                let own = *known
                    .entry(gid)
                    .or_insert_with(|| self.of_tile(files, path, map, gid, default));
                *cell = self.stack(own, *cell);
            }
            if layer.offset != [0; 2] && known.values().any(|&terrain| terrain != 0) {
                files.warn(at("has an offset, which moves its picture but not its terrain".into()));
            }
        }
        grid
    }
}
