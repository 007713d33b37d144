//! A tileset: where each tile's pixels are, and what the artist says about it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value as Json;

use super::document::{Document, Node, check_present};
use super::properties::Reader;
use crate::room::Properties;
use crate::{Error, Result};

/// An image, and the colour in it that is transparent.
pub type Picture = (PathBuf, Option<[u8; 3]>);

pub struct Tileset {
    /// The file that holds it.
    pub file: PathBuf,
    pub name: String,
    pub tile_size: [usize; 2],
    pub margin: usize,
    pub spacing: usize,
    pub offset: [i64; 2],
    /// None for a collection of images.
    pub picture: Option<Picture>,
    /// Whether tiles are scaled to the map's grid and, if so, whether they keep their proportions.
    pub fit: Option<bool>,
    /// The point of a tile object that its position gives, as shares of its size.
    pub anchor: [f64; 2],
    /// The tiles that have anything of their own.
    pub tiles: BTreeMap<u32, Tile>,
}

#[derive(Default)]
pub struct Tile {
    pub picture: Option<Picture>,
    /// The x, y, width and height in its own picture. A size of 0 is the picture's.
    pub part: [usize; 4],
    /// The size that the tileset gives its picture.
    pub picture_size: Option<[usize; 2]>,
    pub class: String,
    pub properties: Properties,
    /// Tiles and their milliseconds.
    pub frames: Vec<(u32, u32)>,
    /// If it has collision shapes, whether one is a rectangle over all of it.
    pub shapes_fill_it: Option<bool>,
}

fn picture(node: Node) -> Result<Option<Picture>> {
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

impl Tileset {
    /// The tileset in `node`, or in the file that it names.
    pub fn load(reader: &mut Reader, node: Node) -> Result<Self> {
        match node.path("source") {
            Some(path) => {
                check_present(node.file, "tileset", &path)?;
                let document = Document::load(reader.files, &path, "tileset")?;
                Self::read(reader, document.root())
            }
            None => Self::read(reader, node),
        }
    }

    fn read(reader: &mut Reader, node: Node) -> Result<Self> {
        let [width, height, margin, spacing] =
            sizes(node, ["tilewidth", "tileheight", "margin", "spacing"])?;
        let (name, picture) = (node.text("name"), picture(node)?);
        if picture.is_some() && (width == 0 || height == 0) {
            return Err(
                node.damaged(format!("has tiles of {width}×{height} pixels in tileset {name}"))
            );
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
        let mut read = |id: u32, tile: Node| {
            let place = format!("tile {id} of {name}");
            Tile::read(reader, tile, [width, height], &place).map(|tile| tiles.insert(id, tile))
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
            read(
                id.parse().map_err(|_| node.damaged(format!("has a tile {id:?}")))?,
                node.with(tile),
            )?;
        }

        Ok(Self {
            file: node.file.into(),
            name: name.into(),
            tile_size: [width, height],
            margin,
            spacing,
            offset: offset.map(|pixels| i64::from(pixels as i32)),
            picture,
            fit: (node.text("tilerendersize") == "grid")
                .then(|| node.text("fillmode") == "preserve-aspect-fit"),
            anchor: [share("left", "right"), share("top", "bottom")],
            tiles,
        })
    }
}

impl Tile {
    fn read(reader: &mut Reader, node: Node, size: [usize; 2], place: &str) -> Result<Self> {
        let properties = reader.properties(node, place)?;
        let read = || {
            let frame = |frame: Node| Ok((frame.required("tileid")?, frame.required("duration")?));
            let mut shapes_fill_it = None;
            for shape in node.get("objectgroup").into_iter().flat_map(|group| group.list("objects"))
            {
                let [x, y] = shape.pair("", 0.0)?;
                let ends = [x + shape.number("width", 0.0)?, y + shape.number("height", 0.0)?];
                let fills = x.max(y) < 0.5
                    && (0..2).all(|axis| ends[axis] > size[axis] as f64 - 0.5)
                    && shape.get("ellipse").is_none();
                shapes_fill_it = shapes_fill_it.max(Some(fills));
            }
            let picture_size = sizes(node, ["imagewidth", "imageheight"])?;
            Ok(Self {
                picture: picture(node)?,
                part: sizes(node, ["x", "y", "width", "height"])?,
                picture_size: Some(picture_size).filter(|size| !size.contains(&0)),
                class: node.class().into(),
                properties,
                frames: node.list("animation").map(frame).collect::<Result<_>>()?,
                shapes_fill_it,
            })
        };
        read().map_err(|error: Error| error.at(place))
    }
}

/// The flips in the top bits of a tile's number. The diagonal one comes first.
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const FLIP_DIAGONAL: u32 = 1 << 29;
const NUMBER: u32 = (1 << 28) - 1;

/// The tilesets of a map or a template, by the number of each one's first tile.
#[derive(Default)]
pub struct Tilesets(pub BTreeMap<u32, Tileset>);

impl Tilesets {
    pub fn load<'a>(reader: &mut Reader, nodes: impl Iterator<Item = Node<'a>>) -> Result<Self> {
        // A path that starts with a colon is built into Tiled, for automapping rules.
        let nodes = nodes.filter(|node| !node.text("source").starts_with(':'));
        let load = |node: Node| Ok((node.required("firstgid")?, Tileset::load(reader, node)?));
        nodes.map(load).collect::<Result<_>>().map(Self)
    }

    /// The tileset that `gid` would be in, and its number there.
    pub fn find(&self, gid: u32) -> Option<(&Tileset, u32)> {
        let (first, tileset) = self.0.range(..=gid & NUMBER).next_back()?;
        Some((tileset, (gid & NUMBER) - first))
    }

    pub fn tile(&self, gid: u32) -> Option<&Tile> {
        self.find(gid).and_then(|(tileset, id)| tileset.tiles.get(&id))
    }
}

pub fn is_empty(gid: u32) -> bool {
    gid & NUMBER == 0
}
