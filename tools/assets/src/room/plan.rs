//! Which of a map's layers make which of the room's.

use std::path::Path;

use super::tiled::{Map, TileLayer, round};
use super::{Layer, Options, Value};
use crate::{Error, Files, Result};

const PRIORITIES: [&str; 4] = ["front", "near", "far", "back"];
const HALF_SCREEN: [f64; 2] = [120.0, 80.0];

/// A layer of the room with no cells yet, and the layers of the map that are drawn into it.
pub struct Plan<'a> {
    pub layer: Layer,
    pub sources: Vec<&'a TileLayer>,
}

/// The drawn layers from back to front, at least one, then one for all that are hidden.
pub fn plan<'a>(
    files: &mut Files,
    path: &Path,
    map: &'a Map,
    options: &Options,
) -> Result<Vec<Plan<'a>>> {
    let groups = || map.layers.iter().flat_map(|layer| &layer.groups).map(|(_, name)| name);
    if let Some(name) = options.merge.iter().find(|&name| groups().all(|group| group != name)) {
        let problem = format!("has no group of tile layers called {name:?}");
        return Err(Error::new(path, problem).advice("check the names in `merge`"));
    }
    let mut runs: Vec<(Option<&_>, Vec<&TileLayer>)> = Vec::new();
    for layer in map.layers.iter().filter(|layer| layer.visible) {
        let group = layer.groups.iter().find(|(_, name)| options.merge.contains(name));
        match runs.last_mut() {
            Some((latest, sources)) if group.is_some() && *latest == group => sources.push(layer),
            _ => runs.push((group, vec![layer])),
        }
    }
    let (limit, kind) = if options.affine { (2, "affine ") } else { (4, "") };
    if runs.len() > limit {
        let is_empty = |layer: &&TileLayer| layer.cells.iter().all(|&gid| gid == 0);
        for (_, sources) in runs.extract_if(.., |(_, sources)| sources.iter().all(is_empty)) {
            let warning = Error::new(path, "is empty, and is left out to save a background");
            files.warn(warning.at(format!("layer {}", sources[0].name)));
        }
    }
    if runs.len() > limit {
        let example =
            groups().find(|name| !options.merge.contains(name)).map_or("Group", |name| name);
        let problem = format!(
            "has {} visible tile layers; the console has {limit} {kind}backgrounds",
            runs.len()
        );
        let advice =
            format!("put some in a group, and name it in the option `merge = {example:?}`");
        return Err(Error::new(path, problem).advice(advice));
    }

    let mut plans: Vec<Plan> = Vec::new();
    for (group, sources) in runs {
        let name = group.map_or(&sources[0].name, |(_, name)| name);
        let at = |error: Error| error.at(format!("layer {name}"));
        let mut layer = drawn(path, map, name, &sources).map_err(at)?;
        layer.priority = plans.last().map_or(layer.priority, |behind| behind.layer.priority);
        match sources[0].properties.get("priority").map(priority) {
            None => {}
            Some(Some(priority)) if priority <= layer.priority => layer.priority = priority,
            Some(Some(_)) => files.warn(at(Error::new(
                path,
                "has a priority behind the layer below it, which is ignored",
            ))),
            Some(None) => files.warn(
                at(Error::new(path, "has a priority that is ignored"))
                    .advice("write front, near, far or back"),
            ),
        }
        plans.push(Plan { layer, sources });
    }
    if plans.is_empty() {
        plans.push(Plan { layer: Layer::new(""), sources: Vec::new() });
    }
    let sources: Vec<_> = map.layers.iter().filter(|layer| !layer.visible).collect();
    if !sources.is_empty() {
        plans.push(Plan { layer: Layer { drawn: false, ..Layer::new(&sources[0].name) }, sources });
    }
    Ok(plans)
}

fn priority(value: &Value) -> Option<usize> {
    match value {
        Value::Text(word) => PRIORITIES.iter().position(|name| name.eq_ignore_ascii_case(word)),
        &Value::Int(number @ 0..4) => Some(number as usize),
        _ => None,
    }
}

fn drawn(path: &Path, map: &Map, name: &str, sources: &[&TileLayer]) -> Result<Layer> {
    let TileLayer { offset, parallax, .. } = *sources[0];
    if sources.iter().any(|source| source.parallax != parallax) {
        let problem = "merges layers whose parallax factors differ";
        return Err(Error::new(path, problem).advice("give each factor a group of its own"));
    }
    let too_far =
        sources.iter().flat_map(|source| source.offset).any(|n| n.unsigned_abs() > 1 << 20);
    if too_far || parallax.iter().any(|factor| factor.abs() > 64.0) {
        let problem = "has an offset over 1048576 pixels or a parallax factor over 64";
        return Err(Error::new(path, problem).advice("make it smaller"));
    }
    // Offsets that differ are drawn into the tiles.
    let offset = if sources.iter().all(|source| source.offset == offset) { offset } else { [0; 2] };
    // In Tiled a layer is in its own place when the parallax origin is in the middle of the view.
    let shift =
        |axis: usize| (1.0 - parallax[axis]) * (HALF_SCREEN[axis] - map.parallax_origin[axis]);
    Ok(Layer {
        offset,
        parallax: parallax.map(|factor| round(256.0 * factor)),
        parallax_shift: [0, 1].map(|axis| round(shift(axis)).clamp(-1 << 26, 1 << 26)),
        ..Layer::new(name)
    })
}
