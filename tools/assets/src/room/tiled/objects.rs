//! Objects, with what their templates and tiles give them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;

use super::document::{Document, Node, check_present};
use super::layers::Leaf;
use super::properties::Reader;
use super::tileset::{FLIP_X, FLIP_Y, Tilesets};
use crate::room::{Object, Properties, Shape, weight};
use crate::{Error, Result};

pub const MAX_OBJECTS: usize = 16_384;
/// Of all objects together. A template multiplies what it holds.
const MAX_MIB: usize = 16;

struct Template {
    document: Document,
    tilesets: Tilesets,
    properties: Properties,
}

impl Template {
    fn load(reader: &mut Reader, path: &std::path::Path) -> Result<Self> {
        let document = Document::load(reader.files, path, "template")?;
        let root = document.root();
        let object = root.get("object").ok_or_else(|| root.damaged("has no object".into()))?;
        let tilesets = Tilesets::load(reader, root.get("tileset").into_iter())?;
        Ok(Self { properties: reader.properties(object, "")?, tilesets, document })
    }
}

/// The objects of `leaves`, in a room whose corner is the map's pixel `origin`.
pub fn read(
    reader: &mut Reader,
    leaves: &[Leaf],
    tilesets: &Tilesets,
    origin: [f64; 2],
) -> Result<Vec<Object>> {
    let mut templates: HashMap<PathBuf, Template> = HashMap::new();
    let (mut objects, mut bytes) = (Vec::new(), 0);
    for leaf in leaves {
        for node in leaf.node.list("objects") {
            let template = match node.path("template").map(|path| templates.entry(path)) {
                Some(Entry::Occupied(entry)) => Some(&*entry.into_mut()),
                Some(Entry::Vacant(entry)) => {
                    check_present(node.file, "template", entry.key())?;
                    let template = Template::load(reader, entry.key())?;
                    Some(&*entry.insert(template))
                }
                None => None,
            };
            let place = format!("layer {}, object {}", leaf.name(), node.count("id")?.unwrap_or(0));
            let own = reader.properties(node, &place)?;
            let shift = [0, 1].map(|axis| leaf.offset[axis] - origin[axis]);
            let mut object = object(node, template, tilesets, shift).map_err(|e| e.at(&place))?;
            object.properties.extend(own);
            object.layer = leaf.name().into();
            let is_scenery = object.name.is_empty() && object.class.is_empty() && leaf.visible;
            if is_scenery && matches!(object.shape, Shape::Tile { .. }) {
                let warning =
                    Error::new(node.file, "has tile objects, which are data and not drawn");
                reader.files.warn(leaf.locate(warning).advice("paint scenery on a tile layer"));
            }
            bytes += weight(&object.properties) + object.weight();
            if bytes > MAX_MIB << 20 {
                let problem = format!("has over {MAX_MIB} MiB of objects");
                return Err(Error::new(node.file, problem).advice("split it"));
            }
            objects.push(object);
        }
    }
    Ok(objects)
}

fn object(
    node: Node,
    template: Option<&Template>,
    tilesets: &Tilesets,
    shift: [f64; 2],
) -> Result<Object> {
    let base = template.and_then(|template| template.document.root().get("object"));
    let owner = |key: &str| base.filter(|_| node.get(key).is_none()).unwrap_or(node);
    let gid = owner("gid").count("gid")?.filter(|&gid| gid != 0);
    let tilesets = template.filter(|_| node.get("gid").is_none()).map_or(tilesets, |t| &t.tilesets);
    let (found, tile) =
        (gid.and_then(|gid| tilesets.find(gid)), gid.and_then(|gid| tilesets.tile(gid)));

    let mut size = [owner("width").number("width", 0.0)?, owner("height").number("height", 0.0)?];
    let position = node.pair("", 0.0)?;
    let position = [0, 1].map(|axis| position[axis] + shift[axis]);
    let mut corner = position;
    if let Some((tileset, _)) = found {
        let natural = tile.and_then(|tile| tile.picture_size).unwrap_or(tileset.tile_size);
        size = [0, 1].map(|axis| if size[axis] == 0.0 { natural[axis] as f64 } else { size[axis] });
        corner = [0, 1].map(|axis| position[axis] - size[axis] * tileset.anchor[axis]);
    }

    let degrees = owner("rotation").number("rotation", 0.0)?;
    let (sin, cos) = degrees.to_radians().sin_cos();
    let points = |key: &str| {
        let point = |point: Node| {
            let [x, y] = point.pair("", 0.0)?;
            Ok([position[0] + x * cos - y * sin, position[1] + x * sin + y * cos].map(round))
        };
        owner(key).list(key).map(point).collect::<Result<Vec<_>>>()
    };
    let has = |key: &str| owner(key).get(key).is_some_and(|shape| shape.value != false);
    let shape = match gid {
        Some(gid) => Shape::Tile { flip_x: gid & FLIP_X != 0, flip_y: gid & FLIP_Y != 0 },
        None if has("ellipse") => Shape::Ellipse,
        None if has("capsule") => Shape::Capsule,
        None if has("point") => Shape::Point,
        None if has("polygon") => Shape::Polygon(points("polygon")?),
        None if has("polyline") => Shape::Polyline(points("polyline")?),
        None => match owner("text").get("text") {
            Some(text) => Shape::Text(text.text("text").into()),
            None => Shape::Rectangle,
        },
    };

    let classes = [Some(node.class()), base.map(Node::class), tile.map(|tile| &tile.class[..])];
    let mut properties = tile.map(|tile| tile.properties.clone()).unwrap_or_default();
    properties.extend(template.iter().flat_map(|template| template.properties.clone()));
    Ok(Object {
        name: owner("name").text("name").into(),
        class: classes.into_iter().flatten().find(|class| !class.is_empty()).unwrap_or("").into(),
        layer: String::new(),
        area: [corner[0], corner[1], size[0], size[1]].map(round),
        rotation: (degrees.rem_euclid(360.0) / 360.0 * 65536.0).round() as u32 as u16,
        shape,
        properties,
    })
}

/// Halves go up on both sides of zero, as they do when Tiled draws.
pub fn round(pixels: f64) -> i32 {
    (pixels + 0.5).floor() as i32
}
