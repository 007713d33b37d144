//! A tileset: where each tile's pixels are, and what the artist says about it.

use std::collections::BTreeMap;
use std::f64::consts::TAU;
use std::rc::Rc;

use serde_json::Value as Json;

use super::document::{Document, Node};
use super::properties::{Reader, apply};
use crate::room::map::{Outline, Picture, Pose, Tile, Tileset, Tilesets, check_present};
use crate::{Error, Result};

/// Of the polygon that stands for an ellipse.
const ELLIPSE_CORNERS: usize = 32;

/// The tilesets of a map or a template.
pub fn load_all<'a>(
    reader: &mut Reader,
    nodes: impl Iterator<Item = Node<'a>>,
) -> Result<Tilesets> {
    // A path that starts with a colon is built into Tiled, for automapping rules.
    let nodes = nodes.filter(|node| !node.text("source").starts_with(':'));
    let load = |node: Node| Ok((node.required("firstgid")?, Rc::new(load(reader, node)?)));
    nodes.map(load).collect::<Result<_>>().map(Tilesets)
}

/// The image of a tileset, a tile or a layer.
pub fn picture(node: Node) -> Result<Option<Picture>> {
    if node.get("imagedata").is_some() || node.text("image").starts_with("data:") {
        let error = Error::new(node.file, "holds an image inside it");
        return Err(error.advice("save the image as a PNG file, and use that"));
    }
    let key = node.color("transparentcolor")?.map(|[red, green, blue, _]| [red, green, blue]);
    Ok(node.path("image").map(|path| (path, key)))
}

fn sizes<const N: usize>(node: Node, keys: [&str; N]) -> Result<[usize; N]> {
    let mut sizes = [0; N];
    for (size, key) in sizes.iter_mut().zip(keys) {
        *size = node.count(key)?.unwrap_or(0) as usize;
    }
    Ok(sizes)
}

/// The tileset in `node`, or in the file that it names.
fn load(reader: &mut Reader, node: Node) -> Result<Tileset> {
    match node.path("source") {
        Some(path) => {
            check_present(node.file, "tileset", &path)?;
            let document = Document::load(reader.files, &path, "tileset")?;
            read(reader, document.root())
        }
        None => read(reader, node),
    }
}

fn read(reader: &mut Reader, node: Node) -> Result<Tileset> {
    let [width, height, margin, spacing] =
        sizes(node, ["tilewidth", "tileheight", "margin", "spacing"])?;
    let (name, picture) = (node.text("name"), picture(node)?);
    if picture.is_some() && (width == 0 || height == 0) {
        return Err(node.damaged(format!("has tiles of {width}×{height} pixels in tileset {name}")));
    }
    let offset = node.get("tileoffset").map_or(Ok([0.0; 2]), |offset| offset.pair("", 0.0))?;
    let alignment = match node.text("objectalignment") {
        "" | "unspecified" => "bottomleft",
        alignment => alignment,
    };
    let share = |near, far| match (alignment.contains(near), alignment.contains(far)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };

    let mut tiles = BTreeMap::new();
    let mut read = |id: u32, tile: Node| -> Result<()> {
        let place = format!("tile {id} of {name}");
        let overrides = reader.overrides(tile, &place)?;
        let mut tile = read_tile(tile, [width, height]).map_err(|error| error.at(&place))?;
        tile.properties = reader.defaults(&tile.class, "tile")?;
        apply(&mut tile.properties, overrides.clone());
        reader.tile_overrides.insert((node.file.into(), name.into(), id), overrides);
        tiles.insert(id, tile);
        Ok(())
    };
    for tile in node.list("tiles") {
        read(tile.required("id")?, tile)?;
    }
    // As Tiled wrote them before 1.2: by number, with the properties apart.
    let mut by_number = node.value["tiles"].as_object().cloned().unwrap_or_default();
    for (id, properties) in node.value["tileproperties"].as_object().into_iter().flatten() {
        if let Json::Object(tile) = by_number.entry(id).or_insert(serde_json::json!({})) {
            tile.insert("properties".into(), properties.clone());
        }
    }
    for (id, tile) in &by_number {
        read(id.parse().map_err(|_| node.damaged(format!("has a tile {id:?}")))?, node.with(tile))?;
    }

    Ok(Tileset {
        file: node.file.into(),
        name: name.into(),
        tile_size: [width, height],
        margin,
        spacing,
        offset: offset.map(|pixels| i64::from(pixels as i32)),
        picture,
        fits_grid: node.text("tilerendersize") == "grid",
        keeps_proportions: node.text("fillmode") == "preserve-aspect-fit",
        anchor: [share("left", "right"), share("top", "bottom")],
        tiles,
    })
}

/// All but its properties. `usual` is the size of its tileset's tiles.
fn read_tile(node: Node, usual: [usize; 2]) -> Result<Tile> {
    let part = sizes(node, ["x", "y", "width", "height"])?;
    let choices = [[part[2], part[3]], sizes(node, ["imagewidth", "imageheight"])?];
    let size = choices.into_iter().find(|size| !size.contains(&0)).unwrap_or(usual);
    let mut shapes = Vec::new();
    let mut shapes_fill_it = None;
    for shape in node.get("objectgroup").into_iter().flat_map(|group| group.list("objects")) {
        let [x, y] = shape.pair("", 0.0)?;
        let ends = [x + shape.number("width", 0.0)?, y + shape.number("height", 0.0)?];
        let fills = x.max(y) < 0.5
            && (0..2).all(|axis| ends[axis] > size[axis] as f64 - 0.5)
            && shape.get("ellipse").is_none();
        shapes_fill_it = shapes_fill_it.max(Some(fills));
        shapes.push(outline(shape)?);
    }
    let frame = |frame: Node| Ok((frame.required("tileid")?, frame.required("duration")?));
    Ok(Tile {
        picture: picture(node)?,
        part,
        size,
        class: node.class().into(),
        frames: node.list("animation").map(frame).collect::<Result<_>>()?,
        shapes,
        shapes_fill_it,
        ..Tile::default()
    })
}

fn outline(shape: Node) -> Result<Outline> {
    let corner = shape.pair("", 0.0)?;
    let size @ [width, height] = [shape.number("width", 0.0)?, shape.number("height", 0.0)?];
    let pose = Pose { corner, size, pivot: corner, degrees: shape.number("rotation", 0.0)? };
    let points = shape.list("polygon").chain(shape.list("polyline"));
    let mut corners = points.map(|point| point.pair("", 0.0)).collect::<Result<Vec<_>>>()?;
    if shape.flag("ellipse", false)? {
        let angles = (0..ELLIPSE_CORNERS).map(|n| TAU * n as f64 / ELLIPSE_CORNERS as f64);
        let on_rim = |at: f64| [(1.0 + at.cos()) * width / 2.0, (1.0 + at.sin()) * height / 2.0];
        corners = angles.map(on_rim).collect();
    } else if corners.is_empty() {
        corners = vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]];
    }
    Ok(Outline { corners: corners.into_iter().map(|point| pose.place(point)).collect() })
}
