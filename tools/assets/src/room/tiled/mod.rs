//! Reading Tiled's files: a map, `.tmx` or JSON, with its tilesets, templates and classes, and a
//! world.

mod cells;
mod classes;
mod document;
mod layers;
mod objects;
mod properties;
mod tileset;
pub mod world;
mod xml;

use std::path::Path;

use classes::Classes;
use document::{Document, Node};
use layers::Leaf;
use properties::Reader;

use super::Properties;
use super::map::{LayerImage, MAX_OBJECTS, MAX_ROOM_SIDE, Map, MapLayer, round};
use crate::image::reduce;
use crate::{Error, Files, Result};

const MAX_TILE_SIDE: usize = 1024;
/// Of layers and of tilesets.
const MAX_PARTS: usize = 1024;

/// Reads the map at `path`, with the classes of `project` or else of the nearest one.
pub fn load(files: &mut Files, path: &Path, project: Option<&Path>) -> Result<Map> {
    let document = Document::load(files, path, "map")?;
    let root = document.root();
    let cell_size = cell_size(root)?;
    let leaves = layers::flatten(root)?;
    let object_nodes = || leaves.iter().flat_map(|leaf| leaf.node.list("objects"));
    for (count, limit, what) in [
        (leaves.len(), MAX_PARTS, "layers"),
        (root.list("tilesets").count(), MAX_PARTS, "tilesets"),
        (object_nodes().count(), MAX_OBJECTS, "objects"),
    ] {
        if count > limit {
            let problem = format!("has {count} {what}; the limit is {limit}");
            return Err(Error::new(path, problem).advice("split it"));
        }
    }

    let tile_leaves: Vec<_> = leaves.iter().filter(|leaf| leaf.kind() == "tilelayer").collect();
    let grids = layers::grids(root, &tile_leaves)?;
    let [width, height] = [0, 1].map(|axis| grids.size[axis] * cell_size[axis]);
    if width.max(height) > MAX_ROOM_SIDE {
        let problem = format!("is {width}×{height} pixels; a side is at most {MAX_ROOM_SIDE}");
        return Err(Error::new(path, problem).advice("split it"));
    }
    let origin = [0, 1].map(|axis| grids.origin[axis] as f64 * cell_size[axis] as f64);
    leaves.iter().for_each(|leaf| warn_of_losses(files, leaf));

    let ids =
        object_nodes().enumerate().filter_map(|(n, node)| Some((node.get("id")?.as_count()?, n)));
    let classes = Classes::load(files, path, project)?;
    let reader = &mut Reader::new(files, &classes, ids.collect());
    let tilesets = tileset::load_all(reader, root.list("tilesets"))?;
    let mut cells = grids.layers.into_iter();
    let mut layers = Vec::new();
    for leaf in leaves.iter().filter(|leaf| leaf.has_pixels()) {
        layers.push(match leaf.kind() {
            "tilelayer" => tile_layer(reader, leaf, cells.next().unwrap_or_default())?,
            _ => image_layer(reader, leaf, origin)?,
        });
    }
    let (order, parallax_origin) = (root.text("renderorder"), root.pair("parallaxorigin", 0.0)?);
    Ok(Map {
        path: path.into(),
        origin: origin.map(|pixels| pixels as i64),
        size: grids.size,
        cell_size,
        reversed: [order.starts_with("left"), order.ends_with("up")],
        parallax_origin: [0, 1].map(|axis| parallax_origin[axis] - origin[axis]),
        backdrop: root.color("backgroundcolor")?.filter(|color| color[3] >= 128).map(reduce),
        objects: objects::read(reader, &leaves, &tilesets, origin)?,
        properties: reader.properties(root, "map", "")?,
        tilesets,
        layers,
    })
}

fn tile_layer(reader: &mut Reader, leaf: &Leaf, cells: Vec<u32>) -> Result<MapLayer> {
    let mut properties = Properties::new();
    for node in leaf.groups.iter().map(|&(_, group)| group).chain([leaf.node]) {
        let place = format!("layer {}", node.text("name"));
        properties.extend(reader.properties(node, "layer", &place)?);
    }
    // Only these mean anything to a room.
    properties.retain(|name, _| ["solid", "one_way", "terrain", "priority"].contains(&&name[..]));
    Ok(MapLayer {
        name: leaf.name().into(),
        groups: leaf.groups.iter().map(|(n, group)| (*n, group.text("name").into())).collect(),
        visible: leaf.is_shown(),
        offset: leaf.offset.map(round),
        parallax: leaf.parallax,
        properties,
        cells,
        image: None,
    })
}

fn image_layer(reader: &mut Reader, leaf: &Leaf, origin: [f64; 2]) -> Result<MapLayer> {
    let node = leaf.node;
    let at = |error| leaf.locate(error);
    // Before 0.15 Tiled wrote the offset as a position.
    let position = node.pair("", 0.0).map_err(at)?;
    let image = LayerImage {
        picture: tileset::picture(node).unwrap_or_default(),
        repeats: [
            node.flag("repeatx", false).map_err(at)?,
            node.flag("repeaty", false).map_err(at)?,
        ],
    };
    Ok(MapLayer {
        offset: [0, 1].map(|axis| round(leaf.offset[axis] + position[axis] - origin[axis])),
        image: Some(image),
        ..tile_layer(reader, leaf, Vec::new())?
    })
}

fn cell_size(map: Node) -> Result<[usize; 2]> {
    let refuse = |problem: String, advice| Err(Error::new(map.file, problem).advice(advice));
    match map.text("orientation") {
        "orthogonal" => {}
        "" => return refuse("has no orientation, so it is no Tiled map".into(), "check the path"),
        other => {
            return refuse(
                format!("is {other}; a background is a square grid"),
                "make it orthogonal",
            );
        }
    }
    let [width, height] =
        [map.required("tilewidth")?, map.required("tileheight")?].map(|n| n as usize);
    if [width, height].iter().any(|&side| side % 8 != 0 || !(8..=MAX_TILE_SIDE).contains(&side)) {
        let problem = format!("has tiles of {width}×{height} pixels");
        return refuse(problem, "make each side a multiple of 8, from 8 to 1024");
    }
    Ok([width, height])
}

fn warn_of_losses(files: &mut Files, leaf: &Leaf) {
    let mut warn = |problem: &str, advice| {
        files.warn(leaf.locate(Error::new(leaf.node.file, problem)).advice(advice));
    };
    match leaf.kind() {
        _ if !leaf.is_shown() => {}
        "objectgroup" => {}
        "tilelayer" | "imagelayer" => {
            if leaf.opacity < 1.0 {
                warn("is partly transparent, and is drawn opaque", "use `Display::set_blend`");
            }
            if leaf.tinted {
                warn("has a tint, which is ignored", "colour its image");
            }
            if !matches!(leaf.node.text("mode"), "" | "normal") {
                warn("has a blend mode, which is ignored", "use `Display::set_blend`");
            }
        }
        _ => warn("is of an unknown kind, and is ignored", "use tile, image and object layers"),
    }
}
