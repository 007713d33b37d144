//! Which of a map's layers make which of the room's.

use std::path::Path;

use super::map::{Map, MapLayer, round};
use super::merge::{Merge, Merges};
use super::{Layer, Settings, Value};
use crate::{Error, Files, Result};

const PRIORITIES: [&str; 4] = ["front", "near", "far", "back"];
const SCREEN: [f64; 2] = [240.0, 160.0];

/// A layer of the room with no cells yet, and the layers of the map that are drawn into it.
pub struct Plan<'a> {
    pub layer: Layer,
    pub sources: Vec<&'a MapLayer>,
    /// The index in the map of the first of those.
    pub first_source: usize,
    /// Whether the screen can show what lies past the map's edge, so that a tile cut there is missed.
    pub shows_edge: bool,
}

/// Visible layers that follow each other and become one.
struct Run<'a> {
    merge: Option<Merge<'a>>,
    sources: Vec<&'a MapLayer>,
    first_source: usize,
}

impl<'a> Run<'a> {
    fn name(&self) -> &'a str {
        self.merge.map_or(&self.sources[0].name, Merge::name)
    }
}

fn runs<'a>(
    files: &mut Files,
    map: &'a Map,
    merges: &'a Merges,
    settings: &Settings,
) -> Result<Vec<Run<'a>>> {
    // A game may count on the backgrounds that image layers would take, so they must be asked for,
    // unless they are all that a map has.
    let has_only_images = map.objects.is_empty() && map.layers.iter().all(|it| it.image.is_some());
    let mut runs: Vec<Run> = Vec::new();
    for (index, layer) in map.layers.iter().enumerate().filter(|(_, layer)| layer.visible) {
        let at = |problem| Error::new(&map.path, problem).at(format!("layer {}", layer.name));
        if let Some(image) = &layer.image {
            if image.picture.is_none() {
                files.warn(at("is an image layer with no image file, and is left out"));
                continue;
            } else if !settings.images && !has_only_images {
                let advice = "make it a background with the option `images`";
                files.warn(at("is an image layer, which is left out").advice(advice));
                continue;
            }
        }
        let merge = merges.of(layer);
        match runs.iter().rposition(|run| merge.is_some() && run.merge == merge) {
            Some(run) if run + 1 == runs.len() => runs[run].sources.push(layer),
            Some(run) if matches!(merge, Some(Merge::List(_))) => {
                let (other, between) = (&runs[run].sources[0].name, runs[run + 1].name());
                let problem = format!("cannot be merged with {other}, as {between} lies between");
                let advice = r#"merge neighbours, as in `merge = ["A+B", "D+E"]`"#;
                return Err(at(&problem).advice(advice));
            }
            _ => runs.push(Run { merge, sources: vec![layer], first_source: index }),
        }
    }
    Ok(runs)
}

/// Leaves out empty layers if there are too many, and refuses the rest if there still are.
fn fit(
    files: &mut Files,
    map: &Map,
    runs: &mut Vec<Run>,
    merges: &Merges,
    affine: bool,
) -> Result<()> {
    let (limit, kind) = if affine { (2, "affine ") } else { (4, "") };
    if runs.len() > limit {
        let is_empty = |it: &&MapLayer| it.image.is_none() && it.cells.iter().all(|&gid| gid == 0);
        for run in runs.extract_if(.., |run| run.sources.iter().all(is_empty)) {
            let warning = Error::new(&map.path, "is empty, and is left out to save a background");
            files.warn(warning.at(format!("layer {}", run.sources[0].name)));
        }
    }
    if runs.len() <= limit {
        return Ok(());
    }
    let problem =
        format!("has {} visible layers; the console has {limit} {kind}backgrounds", runs.len());
    let groups = runs.iter().map(|run| &run.sources[0].groups);
    let mut shared =
        groups.clone().zip(groups.skip(1)).filter_map(|(a, b)| a.iter().find(|it| b.contains(it)));
    let can_merge = |[a, b]: &&[Run; 2]| {
        a.merge.is_none() && b.merge.is_none() && a.sources[0].parallax == b.sources[0].parallax
    };
    let example = match shared.find(|(_, name)| !merges.has_group(name)) {
        Some((_, group)) => Some(group.clone()),
        None => {
            runs.array_windows().find(can_merge).map(|[a, b]| format!("{}+{}", a.name(), b.name()))
        }
    };
    let advice = match example {
        Some(example) => format!("make one of several with the option `merge = {example:?}`"),
        None => "hide some, or `merge` more of those that have one parallax factor".into(),
    };
    Err(Error::new(&map.path, problem).advice(advice))
}

/// The drawn layers from back to front, at least one, then one for all that are hidden. A map that
/// `is_joined` with others will share its backgrounds with them.
pub fn plan<'a>(
    files: &mut Files,
    map: &'a Map,
    merges: &'a Merges,
    settings: &Settings,
    is_joined: bool,
) -> Result<Vec<Plan<'a>>> {
    let path = &map.path;
    let mut runs = runs(files, map, merges, settings)?;
    fit(files, map, &mut runs, merges, settings.options.affine)?;
    let mut plans: Vec<Plan> = Vec::new();
    for run in runs {
        let name = run.name();
        let Run { sources, first_source, .. } = run;
        let at = |error: Error| error.at(format!("layer {name}"));
        let mut layer = drawn(path, map, name, &sources).map_err(at)?;
        if sources.iter().all(|source| source.image.is_some()) {
            layer.offset = image_offset(map, &layer, sources[0], is_joined);
        }
        layer.priority = plans.last().map_or(layer.priority, |behind| behind.layer.priority);
        // A class gives a member that was left empty to each of its layers.
        let is_set = |value: &&Value| !matches!(value, Value::Text(word) if word.is_empty());
        match sources[0].properties.get("priority").filter(is_set).map(priority) {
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
        let shows_edge = is_joined || layer.offset != [0; 2] || layer.parallax != [256; 2];
        plans.push(Plan { layer, sources, first_source, shows_edge });
    }
    if plans.is_empty() {
        plans.push(Plan {
            layer: Layer::new(""),
            sources: Vec::new(),
            first_source: 0,
            shows_edge: false,
        });
    }
    let sources: Vec<_> =
        map.layers.iter().filter(|it| !it.visible && it.image.is_none()).collect();
    if !sources.is_empty() {
        let layer = Layer { drawn: false, ..Layer::new(&sources[0].name) };
        plans.push(Plan { layer, sources, first_source: 0, shows_edge: false });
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

fn drawn(path: &Path, map: &Map, name: &str, sources: &[&MapLayer]) -> Result<Layer> {
    let MapLayer { offset, parallax, .. } = *sources[0];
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
        |axis: usize| (1.0 - parallax[axis]) * (SCREEN[axis] / 2.0 - map.parallax_origin[axis]);
    Ok(Layer {
        offset,
        parallax: parallax.map(|factor| round(256.0 * factor)),
        parallax_shift: [0, 1].map(|axis| round(shift(axis)).clamp(-1 << 26, 1 << 26)),
        ..Layer::new(name)
    })
}

/// The offset at which a layer's cells, which are as many as the map's, cover all of an image that
/// the camera can see. Where it can, it keeps the image's own tiles on the grid: they repeat most.
fn image_offset(map: &Map, layer: &Layer, source: &MapLayer, is_joined: bool) -> [i32; 2] {
    [0, 1].map(|axis| {
        let shift = layer.parallax_shift[axis];
        // Where the image starts on screen while the camera is at the map's corner.
        let start = source.offset[axis] + shift;
        let side = (map.size[axis] * map.cell_size[axis]) as f64;
        let seen = side.min(SCREEN[axis]) + source.parallax[axis] * (side - SCREEN[axis]).max(0.0);
        let early = (-start).rem_euclid(8);
        let repeats = source.image.as_ref().is_some_and(|image| image.repeats[axis]);
        let first_cell = match (is_joined, start >= 0 && !repeats && layer.offset == source.offset)
        {
            (false, true) => start,
            (false, false) if f64::from(early) + seen <= side => -early,
            _ => 0,
        };
        first_cell - shift
    })
}
