//! Objects, with what their classes, templates and tiles give them.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use super::document::{Document, Node};
use super::layers::Leaf;
use super::properties::{Overrides, Reader, apply};
use super::tileset;
use crate::room::map::{
    FLIP_X, FLIP_Y, Link, MapObject, ObjectTile, Pose, Tilesets, check_present, round,
};
use crate::room::{Object, Properties, Shape, Value, weight};
use crate::{Error, Result};

/// Of all objects together. A template multiplies what it holds.
const MAX_MIB: usize = 16;
/// The property that names a map even without its file's ending.
const DOOR: &str = "map";

struct Template {
    document: Document,
    tilesets: Tilesets,
    overrides: Overrides,
}

impl Template {
    fn load(reader: &mut Reader, path: &Path) -> Result<Self> {
        let document = Document::load(reader.files, path, "template")?;
        let root = document.root();
        let object = root.get("object").ok_or_else(|| root.damaged("has no object".into()))?;
        let tilesets = tileset::load_all(reader, root.get("tileset").into_iter())?;
        Ok(Self { overrides: reader.overrides(object, "")?, tilesets, document })
    }
}

/// An object in a map's file, and the template that fills in what it leaves out.
#[derive(Clone, Copy)]
struct Instance<'a> {
    node: Node<'a>,
    template: Option<&'a Template>,
}

/// The objects of `leaves`, in a room whose corner is the map's pixel `origin`.
pub fn read(
    reader: &mut Reader,
    leaves: &[Leaf],
    tilesets: &Tilesets,
    origin: [f64; 2],
) -> Result<Vec<MapObject>> {
    let mut templates: HashMap<PathBuf, Template> = HashMap::new();
    let mut objects = Vec::new();
    let mut bytes = 0;
    for (number, leaf) in leaves.iter().enumerate() {
        let layers_behind = leaves[..number].iter().filter(|leaf| leaf.has_pixels()).count();
        let shift = [0, 1].map(|axis| leaf.offset[axis] - origin[axis]);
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
            let instance = Instance { node, template };
            let place = format!("layer {}, object {}", leaf.name(), node.count("id")?.unwrap_or(0));
            let at = |error: Error| error.at(&place);
            let tile = instance.tile(tilesets).map_err(at)?;
            let pose = instance.pose(tile.as_ref(), shift).map_err(at)?;
            let class = instance.class(tile.as_ref());
            let object = Object {
                name: instance.owner("name").text("name").into(),
                layer: leaf.name().into(),
                area: [pose.corner[0], pose.corner[1], pose.size[0], pose.size[1]].map(round),
                rotation: (pose.degrees.rem_euclid(360.0) / 360.0 * 65536.0).round() as u32 as u16,
                shape: instance.shape(&pose).map_err(at)?,
                properties: instance.properties(reader, &class, tile.as_ref(), &place)?,
                class,
            };
            bytes += weight(&object.properties) + object.weight();
            if bytes > MAX_MIB << 20 {
                let problem = format!("has over {MAX_MIB} MiB of objects");
                return Err(Error::new(node.file, problem).advice("split it"));
            }
            let is_shown = instance.owner("visible").flag("visible", true).map_err(at)?;
            let opacity = instance.owner("opacity").number("opacity", 1.0).map_err(at)?;
            let by_height = leaf.node.text("draworder") != "index";
            objects.push(MapObject {
                visible: is_shown && leaf.is_shown(),
                is_shaded: leaf.tinted || leaf.opacity * opacity < 1.0,
                links: links(reader, node.file, &object.properties),
                order: (number, if by_height { round(pose.pivot[1]) } else { 0 }),
                object,
                place,
                pose,
                tile,
                layers_behind,
            });
        }
    }
    Ok(objects)
}

impl<'a> Instance<'a> {
    fn base(self) -> Option<Node<'a>> {
        self.template.and_then(|template| template.document.root().get("object"))
    }

    /// The object if it has `key`, else its template.
    fn owner(self, key: &str) -> Node<'a> {
        self.base().filter(|_| self.node.get(key).is_none()).unwrap_or(self.node)
    }

    fn gid(self) -> Result<Option<u32>> {
        Ok(self.owner("gid").count("gid")?.filter(|&gid| gid != 0))
    }

    fn tile(self, of_map: &Tilesets) -> Result<Option<ObjectTile>> {
        let template = self.template.filter(|_| self.node.get("gid").is_none());
        let tilesets = template.map_or(of_map, |template| &template.tilesets);
        Ok(self.gid()?.and_then(|gid| {
            let (tileset, id) = tilesets.find(gid)?;
            let flips = [gid & FLIP_X != 0, gid & FLIP_Y != 0];
            Some(ObjectTile { tileset: tileset.clone(), id, flips })
        }))
    }

    fn class(self, tile: Option<&ObjectTile>) -> String {
        let tile = tile.and_then(|tile| tile.tileset.tiles.get(&tile.id));
        let of_tile = tile.map(|tile| &tile.class[..]);
        let classes = [Some(self.node.class()), self.base().map(Node::class), of_tile];
        classes.into_iter().flatten().find(|class| !class.is_empty()).unwrap_or("").into()
    }

    /// Its class's, under its tile's, under its template's, under its own.
    fn properties(
        self,
        reader: &mut Reader,
        class: &str,
        tile: Option<&ObjectTile>,
        place: &str,
    ) -> Result<Properties> {
        let mut properties = reader.defaults(class, "object")?;
        let key = tile.map(|it| (it.tileset.file.clone(), it.tileset.name.clone(), it.id));
        let of_tile = key.and_then(|key| reader.tile_overrides.get(&key));
        for overrides in of_tile.into_iter().chain(self.template.map(|it| &it.overrides)) {
            apply(&mut properties, overrides.clone());
        }
        apply(&mut properties, reader.overrides(self.node, place)?);
        Ok(properties)
    }

    fn pose(self, tile: Option<&ObjectTile>, shift: [f64; 2]) -> Result<Pose> {
        let number = |key| self.owner(key).number(key, 0.0);
        let position = self.node.pair("", 0.0)?;
        let pivot = [0, 1].map(|axis| position[axis] + shift[axis]);
        let mut size = [number("width")?, number("height")?];
        let mut corner = pivot;
        if let Some(tile @ ObjectTile { tileset, id, .. }) = tile {
            let own = tileset.size_of(*id);
            size = [0, 1].map(|axis| if size[axis] == 0.0 { own[axis] as f64 } else { size[axis] });
            let scale = tile.scale(own, size);
            corner = [0, 1].map(|axis| {
                let offset = tileset.offset[axis] as f64 * scale[axis];
                pivot[axis] - size[axis] * tileset.anchor[axis] + offset
            });
        }
        Ok(Pose { corner, size, pivot, degrees: number("rotation")? })
    }

    fn shape(self, pose: &Pose) -> Result<Shape> {
        const KINDS: [&str; 6] = ["ellipse", "capsule", "point", "polygon", "polyline", "text"];
        let kind_of = |node: Node<'a>| {
            let has = |kind: &&str| node.get(kind).is_some_and(|shape| shape.value != false);
            KINDS.into_iter().find(has).map(|kind| (kind, node))
        };
        let points = |node: Node, kind| {
            let point = |point: Node| Ok(pose.place(point.pair("", 0.0)?).map(round));
            node.list(kind).map(point).collect::<Result<Vec<_>>>()
        };
        if let Some(gid) = self.gid()? {
            return Ok(Shape::Tile { flip_x: gid & FLIP_X != 0, flip_y: gid & FLIP_Y != 0 });
        }
        Ok(match kind_of(self.node).or_else(|| kind_of(self.base()?)) {
            Some(("ellipse", _)) => Shape::Ellipse,
            Some(("capsule", _)) => Shape::Capsule,
            Some(("point", _)) => Shape::Point,
            Some(("polygon", node)) => Shape::Polygon(points(node, "polygon")?),
            Some(("polyline", node)) => Shape::Polyline(points(node, "polyline")?),
            Some((text, node)) => Shape::Text(node.with(&node.value[text]).text("text").into()),
            None => Shape::Rectangle,
        })
    }
}

/// The maps that the properties of an object in the map at `map` name, [`DOOR`] first.
fn links(reader: &Reader, map: &Path, properties: &Properties) -> Vec<Link> {
    let door = properties.iter().filter(|(name, _)| *name == DOOR);
    let others = properties.iter().filter(|(name, _)| *name != DOOR);
    let link = |(name, value): (&String, &Value)| {
        let Value::Text(text) = value else { return None };
        if let Some(path) = reader.map_files.get(text) {
            return Some(Link { text: text.clone(), path: path.clone(), is_name: false });
        }
        let mut path = map.with_file_name(text.replace('\\', "/"));
        if path.extension() != map.extension() {
            path.add_extension(map.extension().unwrap_or_default());
        }
        (name == DOOR && !text.is_empty()).then(|| Link { text: text.clone(), path, is_name: true })
    };
    door.chain(others).filter_map(link).collect()
}
