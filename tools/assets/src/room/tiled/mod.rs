//! Reading a Tiled map, `.tmx` or JSON, with its tilesets and templates.

mod cells;
mod document;
mod layers;
mod objects;
mod properties;
pub mod tileset;
mod xml;

use std::path::Path;

pub use document::check_present;
use document::{Document, Node};
use layers::Leaf;
use objects::MAX_OBJECTS;
pub use objects::round;
use properties::Reader;
use tileset::Tilesets;

use super::{Object, Properties};
use crate::image::{Pixel, reduce};
use crate::{Error, Files, Result};

const MAX_TILE_SIDE: usize = 1024;
const MAX_ROOM_SIDE: usize = 1 << 19;
/// Of layers and of tilesets.
const MAX_PARTS: usize = 1024;

pub struct Map {
    /// In cells.
    pub size: [usize; 2],
    /// In pixels.
    pub cell_size: [usize; 2],
    /// Whether columns are drawn from the right, and rows from the bottom.
    pub reversed: [bool; 2],
    pub parallax_origin: [f64; 2],
    pub backdrop: Option<Pixel>,
    pub tilesets: Tilesets,
    /// From back to front.
    pub layers: Vec<TileLayer>,
    pub objects: Vec<Object>,
    pub properties: Properties,
}

pub struct TileLayer {
    pub name: String,
    /// From the outermost in. Two groups of one name differ in their number.
    pub groups: Vec<(usize, String)>,
    pub visible: bool,
    pub offset: [i32; 2],
    pub parallax: [f64; 2],
    /// With those of its groups.
    pub properties: Properties,
    /// Tile numbers with their flips, row after row.
    pub cells: Vec<u32>,
}

impl Map {
    pub fn load(files: &mut Files, path: &Path) -> Result<Self> {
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

        let ids = object_nodes()
            .enumerate()
            .filter_map(|(n, node)| Some((node.get("id")?.as_count()?, n)));
        let reader = &mut Reader { files, objects: ids.collect() };
        let tilesets = Tilesets::load(reader, root.list("tilesets"))?;
        let layer = |(leaf, cells): (&&Leaf, _)| TileLayer::new(reader, leaf, cells);
        let layers = tile_leaves.iter().zip(grids.layers).map(layer).collect::<Result<_>>()?;
        let (order, parallax_origin) =
            (root.text("renderorder"), root.pair("parallaxorigin", 0.0)?);
        Ok(Self {
            size: grids.size,
            cell_size,
            reversed: [order.starts_with("left"), order.ends_with("up")],
            parallax_origin: [0, 1].map(|axis| parallax_origin[axis] - origin[axis]),
            backdrop: root.color("backgroundcolor")?.filter(|color| color[3] >= 128).map(reduce),
            objects: objects::read(reader, &leaves, &tilesets, origin)?,
            properties: reader.properties(root, "")?,
            tilesets,
            layers,
        })
    }
}

impl TileLayer {
    fn new(reader: &mut Reader, leaf: &Leaf, cells: Vec<u32>) -> Result<Self> {
        let mut properties = Properties::new();
        for node in leaf.groups.iter().map(|&(_, group)| group).chain([leaf.node]) {
            properties.extend(reader.properties(node, &format!("layer {}", node.text("name")))?);
        }
        // Only these mean anything to a room.
        properties
            .retain(|name, _| ["solid", "one_way", "terrain", "priority"].contains(&&name[..]));
        Ok(Self {
            name: leaf.name().into(),
            groups: leaf.groups.iter().map(|(n, group)| (*n, group.text("name").into())).collect(),
            visible: leaf.visible && leaf.opacity > 0.0,
            offset: leaf.offset.map(round),
            parallax: leaf.parallax,
            properties,
            cells,
        })
    }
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
        _ if !leaf.visible || leaf.opacity <= 0.0 => {}
        "objectgroup" => {}
        "tilelayer" => {
            if leaf.opacity < 1.0 {
                warn("is partly transparent, and is drawn opaque", "use `Display::set_blend`");
            }
            if leaf.tinted {
                warn("has a tint, which is ignored", "colour its tiles");
            }
            if !matches!(leaf.node.text("mode"), "" | "normal") {
                warn("has a blend mode, which is ignored", "use `Display::set_blend`");
            }
        }
        "imagelayer" => warn("is an image layer, which is ignored", "use `include_background!`"),
        _ => warn("is of an unknown kind, and is ignored", "use tile and object layers"),
    }
}
