//! Joins maps that lie beside each other into the layers of one room.
//!
//! Layers of the same name become one. Where no map lies, cells are empty.

use std::path::Path;

use super::compile::Draft;
use super::map::{MAX_ROOM_SIDE, Map, check_size};
use super::{Layer, Options};
use crate::{Error, Files, Result};

pub const APART: &str = "or make each map a room of its own with the option `apart`";

/// The layers of a map, or of a room.
#[derive(Default)]
pub struct Composed {
    /// The drawn ones from back to front, then any of terrain only.
    pub layers: Vec<Layer>,
    /// For each layer, the pixels after which it repeats across and down, if it does.
    pub periods: Vec<[Option<usize>; 2]>,
    /// For each map: the index of each of its layers that starts a drawn one, and how many drawn
    /// layers there are up to that.
    pub depths: Vec<Vec<(usize, usize)>>,
}

/// The room for `maps`, each at its pixel of the world that the file at `path` describes.
pub fn lay_out<'a>(path: &'a Path, maps: &[(&'a Map, [i64; 2])]) -> Result<Draft<'a>> {
    let (first, anchor) = maps[0];
    let cell = first.cell_size.map(|side| side as i64);
    let low = [0, 1].map(|axis| maps.iter().fold(anchor[axis], |low, (_, at)| low.min(at[axis])));
    let mut draft = Draft { path, maps: Vec::new(), size: [0; 2] };
    for &(map, corner) in maps {
        let refuse = |problem: String, advice: &str| {
            Err(Error::new(&map.path, problem).advice(format!("{advice}, {APART}")))
        };
        let other = file_name(first);
        if map.cell_size != first.cell_size {
            return refuse(format!("has tiles of another size than {other}"), "give both one size");
        }
        let [x, y] = [0, 1].map(|axis| (corner[axis] - anchor[axis]).rem_euclid(cell[axis]));
        if [x, y] != [0; 2] {
            let problem = format!("lies {x},{y} pixels off the grid of {other} in its world");
            return refuse(problem, "move it by whole tiles");
        }
        let corner = [0, 1].map(|axis| ((corner[axis] - low[axis]) / cell[axis]) as usize);
        draft.size = [0, 1].map(|axis| draft.size[axis].max(corner[axis] + map.size[axis]));
        draft.maps.push((map, corner));
    }
    let advice = format!("move its maps closer, {APART}");
    check_size(path, draft.size.map(|side| side as u64), 1, &advice)?;
    let [width, height] = [0, 1].map(|axis| draft.size[axis] * first.cell_size[axis]);
    if width.max(height) > MAX_ROOM_SIDE {
        let problem = format!("is {width}×{height} pixels; a side is at most {MAX_ROOM_SIDE}");
        return Err(Error::new(path, problem).advice(advice));
    }
    Ok(draft)
}

fn file_name(map: &Map) -> impl std::fmt::Display {
    map.path.file_name().unwrap_or_default().display()
}

/// What tells a map's layer from its others: its name, and how many behind it have that too.
type Key<'a> = (&'a str, usize);

/// Those of the drawn layers. A map with nothing to draw has a stand-in, which is left out.
fn keys(part: &Composed) -> Vec<Key<'_>> {
    let is_stand_in =
        |layer: &Layer| layer.name.is_empty() && layer.cells.iter().all(|&it| it == 0);
    let drawn = part.layers.iter().take_while(|layer| layer.drawn);
    if part.layers.iter().all(|layer| !layer.drawn || is_stand_in(layer)) {
        return Vec::new();
    }
    let namesakes =
        |n: usize| part.layers[..n].iter().filter(|it| it.name == part.layers[n].name).count();
    drawn.enumerate().map(|(n, layer)| (&layer.name[..], namesakes(n))).collect()
}

/// The room's drawn layers from back to front, in an order that suits every map.
fn order<'a>(draft: &Draft, parts: &'a [Composed], options: &Options) -> Result<Vec<Key<'a>>> {
    let mut lists: Vec<_> =
        draft.maps.iter().map(|(map, _)| map).zip(parts.iter().map(keys)).collect();
    // Those with the most layers settle the most.
    lists.sort_by_key(|(_, keys)| std::cmp::Reverse(keys.len()));
    let limit = if options.affine { 2 } else { 4 };
    let mut order: Vec<Key> = Vec::new();
    for (map, keys) in lists {
        let mut next = 0;
        for key in keys {
            let refuse = |problem: String, advice: &str| {
                let error = Error::new(&map.path, problem).at(format!("layer {}", key.0));
                Err(error.advice(format!("{advice}, {APART}")))
            };
            match order.iter().position(|&known| known == key) {
                Some(place) if place >= next => next = place,
                Some(_) => {
                    let problem = format!(
                        "is in front of {}, and in another map behind it",
                        order[next - 1].0
                    );
                    return refuse(problem, "put the layers in one order");
                }
                None if order.len() == limit => {
                    let names: Vec<_> = order.iter().map(|key| key.0).collect();
                    let problem = format!(
                        "finds no background, as the world's {limit} go to {}",
                        names.join(", ")
                    );
                    return refuse(problem, "give the maps' layers the same names, `merge` some");
                }
                None => order.insert(next, key),
            }
            next += 1;
        }
    }
    Ok(order)
}

/// `parts` are the maps of `draft`.
pub fn join(
    files: &mut Files,
    draft: &Draft,
    mut parts: Vec<Composed>,
    options: &Options,
) -> Result<Composed> {
    if parts.len() == 1 {
        return Ok(parts.swap_remove(0));
    }
    let order = order(draft, &parts, options)?;
    // The layer of terrain only comes last.
    let hidden = order.len().max(1);
    let advice = format!("move its maps closer, {APART}");
    check_size(draft.path, draft.size.map(|side| side as u64), hidden, &advice)?;
    let blank = |layer: &Layer| Layer {
        cells: vec![0; draft.size[0] * draft.size[1]],
        has_terrain: false,
        ..layer.clone()
    };
    let mut layers: Vec<Option<Layer>> = vec![None; hidden + 1];
    let mut room = Composed { periods: vec![[None; 2]; hidden + 1], ..Composed::default() };
    for (&(map, corner), part) in draft.maps.iter().zip(&parts) {
        let places =
            keys(part).into_iter().filter_map(|key| order.iter().position(|&it| it == key));
        let places: Vec<_> = places.collect();
        let firsts = part.depths[0].iter().map(|&(first, _)| first);
        room.depths.push(firsts.zip(places.iter().map(|place| place + 1)).collect());
        for (number, layer) in part.layers.iter().enumerate() {
            let place = if layer.drawn { places.get(number).copied() } else { Some(hidden) };
            let Some(place) = place else { continue };
            let joined = layers[place].get_or_insert_with(|| blank(layer));
            let period = part.periods[number];
            room.periods[place] = period;
            check_alike(files, map, layer, joined, period != [None; 2])?;
            joined.has_terrain |= layer.has_terrain;
            if paste(&mut joined.cells, draft.size[0], &layer.cells, map.size[0], corner) {
                let warning = Error::new(&map.path, "covers tiles of another map of its world");
                files.warn(warning.at(format!("layer {}", layer.name)));
            }
        }
    }
    layers[0].get_or_insert_with(|| blank(&Layer::new("")));
    room.layers = layers.into_iter().flatten().collect();
    room.periods.truncate(room.layers.len());

    let mut colored = draft.maps.iter().filter(|(map, _)| map.backdrop.is_some());
    if let Some((first, _)) = colored.next()
        && let Some((other, _)) = colored.find(|(map, _)| map.backdrop != first.backdrop)
    {
        let problem =
            format!("has another background colour than {}, whose it takes", file_name(first));
        files.warn(Error::new(&other.path, problem));
    }
    Ok(room)
}

/// A background has one offset, one parallax factor and one priority.
fn check_alike(
    files: &mut Files,
    map: &Map,
    layer: &Layer,
    joined: &Layer,
    repeats: bool,
) -> Result<()> {
    let at = |problem: &str, advice: &str| {
        let error = Error::new(&map.path, problem).at(format!("layer {}", layer.name));
        error.advice(format!("{advice}, {APART}"))
    };
    if (layer.offset, layer.parallax) != (joined.offset, joined.parallax) {
        let problem = "has another offset or parallax factor than in another map of its world";
        return Err(at(problem, "make them the same"));
    }
    if layer.priority != joined.priority {
        let problem = "has another priority than in an earlier map of its world, and takes that";
        files.warn(at(problem, "make them the same"));
    }
    if layer.parallax != [256; 2] && !repeats {
        let problem = "has parallax, which counts from the world's corner and not from the map's";
        files.warn(at(problem, "use a repeating image layer"));
    }
    Ok(())
}

/// Copies the cells that are not empty to `corner`, and says whether any hid a different one.
fn paste(to: &mut [u16], to_width: usize, from: &[u16], width: usize, corner: [usize; 2]) -> bool {
    let mut has_hidden = false;
    for (to, from) in to.chunks_mut(to_width).skip(corner[1]).zip(from.chunks(width)) {
        for (to, &from) in to[corner[0]..].iter_mut().zip(from).filter(|&(_, &from)| from != 0) {
            has_hidden |= *to != 0 && *to != from;
            *to = from;
        }
    }
    has_hidden
}
