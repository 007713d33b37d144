//! A map as its editor holds it, whatever the format of its file.
//!
//! A reader such as `tiled` gives a [`Map`], and the rest of this module compiles only that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::{Object, Properties};
use crate::image::Pixel;
use crate::{Error, Result};

/// In one layer: 2048×2048.
const MAX_CELLS: u64 = 1 << 22;
/// In all layers together, which would fill a cartridge.
pub const MAX_TOTAL_CELLS: u64 = 1 << 24;
/// In pixels.
pub const MAX_ROOM_SIDE: usize = 1 << 19;
pub const MAX_OBJECTS: usize = 16_384;

/// The flips in the top bits of a cell. The diagonal one comes first.
pub const FLIP_X: u32 = 1 << 31;
pub const FLIP_Y: u32 = 1 << 30;
pub const FLIP_DIAGONAL: u32 = 1 << 29;
/// The bits of a cell that number its tile, across all of the map's tilesets.
const NUMBER: u32 = (1 << 28) - 1;

pub struct Map {
    pub path: PathBuf,
    /// In cells.
    pub size: [usize; 2],
    /// In pixels.
    pub cell_size: [usize; 2],
    /// Where the editor has the first cell, in pixels. All other places count from that cell.
    pub origin: [i64; 2],
    /// Whether columns are drawn from the right, and rows from the bottom.
    pub reversed: [bool; 2],
    pub parallax_origin: [f64; 2],
    pub backdrop: Option<Pixel>,
    pub tilesets: Tilesets,
    /// From back to front.
    pub layers: Vec<MapLayer>,
    pub objects: Vec<MapObject>,
    pub properties: Properties,
}

/// A layer of tiles, or of one image.
pub struct MapLayer {
    pub name: String,
    /// From the outermost in. Two groups of one name differ in their number.
    pub groups: Vec<(usize, String)>,
    pub visible: bool,
    pub offset: [i32; 2],
    pub parallax: [f64; 2],
    /// With those of its groups.
    pub properties: Properties,
    /// Tile numbers with their flips, row after row. An image layer has none.
    pub cells: Vec<u32>,
    pub image: Option<LayerImage>,
}

pub struct LayerImage {
    pub picture: Option<Picture>,
    /// Across and down.
    pub repeats: [bool; 2],
}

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
    /// Whether its tiles are scaled to the map's grid.
    pub fits_grid: bool,
    /// Whether a tile that is scaled keeps its shape, in the middle of its place.
    pub keeps_proportions: bool,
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
    /// Its width and height, as the tileset gives them.
    pub size: [usize; 2],
    pub class: String,
    /// With the defaults of its class.
    pub properties: Properties,
    /// Tiles and their milliseconds.
    pub frames: Vec<(u32, u32)>,
    /// Its collision shapes.
    pub shapes: Vec<Outline>,
    /// If it has collision shapes, whether one is a rectangle over all of it.
    pub shapes_fill_it: Option<bool>,
}

/// A collision shape as a polygon, in the pixels of its tile.
pub struct Outline {
    pub corners: Vec<[f64; 2]>,
}

impl Tileset {
    /// The width and height of tile `id`.
    pub fn size_of(&self, id: u32) -> [usize; 2] {
        self.tiles.get(&id).map_or(self.tile_size, |tile| tile.size)
    }
}

/// The tilesets of a map, by the number of each one's first tile.
#[derive(Default)]
pub struct Tilesets(pub BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    /// The tileset that `gid` would be in, and its number there.
    pub fn find(&self, gid: u32) -> Option<(&Rc<Tileset>, u32)> {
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

pub struct MapObject {
    pub object: Object,
    /// How errors name it.
    pub place: String,
    /// Whether it and its layer are shown.
    pub visible: bool,
    /// Whether the editor draws it tinted or partly transparent.
    pub is_shaded: bool,
    pub pose: Pose,
    pub tile: Option<ObjectTile>,
    /// The maps that its properties name. A door leads to the first.
    pub links: Vec<Link>,
    /// How many of the map's layers lie behind it.
    pub layers_behind: usize,
    /// Objects are drawn in the order of this.
    pub order: (usize, i32),
}

/// A box, turned clockwise about a pivot.
#[derive(Clone, Copy)]
pub struct Pose {
    pub corner: [f64; 2],
    pub size: [f64; 2],
    pub pivot: [f64; 2],
    pub degrees: f64,
}

impl Pose {
    /// Where a point is that lies this far from the box's corner before the turn.
    pub fn place(&self, point: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| self.corner[axis] + point[axis] - self.pivot[axis]);
        let [x, y] = turn([x, y], self.degrees);
        [self.pivot[0] + x, self.pivot[1] + y]
    }

    /// The left, top, width and height of the upright box around `points`, once they are placed.
    pub fn around(&self, points: impl IntoIterator<Item = [f64; 2]>) -> [i32; 4] {
        let mut low = [f64::MAX; 2];
        let mut high = [f64::MIN; 2];
        for point in points.into_iter().map(|point| self.place(point)) {
            low = [0, 1].map(|axis| low[axis].min(point[axis]));
            high = [0, 1].map(|axis| high[axis].max(point[axis]));
        }
        [low[0], low[1], high[0] - low[0], high[1] - low[1]].map(round)
    }

    /// [`around`](Self::around) all of the box.
    pub fn bounds(&self) -> [i32; 4] {
        let [width, height] = self.size;
        self.around([[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]])
    }
}

/// Turns clockwise, and exactly by quarter turns.
pub fn turn([x, y]: [f64; 2], degrees: f64) -> [f64; 2] {
    let (mut sin, mut cos) = degrees.to_radians().sin_cos();
    if degrees % 90.0 == 0.0 {
        (sin, cos) = (sin.round(), cos.round());
    }
    [x * cos - y * sin, x * sin + y * cos]
}

/// The tile of a tile object.
pub struct ObjectTile {
    pub tileset: Rc<Tileset>,
    pub id: u32,
    pub flips: [bool; 2],
}

impl ObjectTile {
    /// How much a picture of `own` pixels grows to be drawn in a box of `size`.
    pub fn scale(&self, own: [usize; 2], size: [f64; 2]) -> [f64; 2] {
        let [x, y] = [0, 1].map(|axis| size[axis] / own[axis].max(1) as f64);
        if self.tileset.keeps_proportions { [x.min(y); 2] } else { [x, y] }
    }
}

/// A property that names another map.
pub struct Link {
    /// As the artist wrote it.
    pub text: String,
    /// Where that map's file would be.
    pub path: PathBuf,
    /// Whether the text is a map's name alone, and no path.
    pub is_name: bool,
}

/// Halves go up on both sides of zero, as they do when Tiled draws.
pub fn round(pixels: f64) -> i32 {
    (pixels + 0.5).floor() as i32
}

/// Refuses a grid that no room can hold. `advice` is the way out.
pub fn check_size(
    path: &Path,
    [width, height]: [u64; 2],
    layers: usize,
    advice: &str,
) -> Result<()> {
    let cells = width.saturating_mul(height);
    let problem = if cells > MAX_CELLS {
        format!("is {width}×{height} cells; the limit is as many as 2048×2048")
    } else if cells * layers as u64 > MAX_TOTAL_CELLS {
        format!("has {layers} layers of {cells} cells; the limit is {MAX_TOTAL_CELLS} in all")
    } else {
        return Ok(());
    };
    Err(Error::new(path, problem).advice(advice))
}

/// Refuses a `kind` of file that `owner` names and that is not there.
pub fn check_present(owner: &Path, kind: &str, path: &Path) -> Result<()> {
    if path.exists() {
        return Ok(());
    }
    let name = owner.parent().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    let problem = format!("needs the {kind} {}, which is missing", name.display());
    Err(Error::new(owner, problem).advice("put it there, or find it again in Tiled"))
}

/// One name for a file, by whichever path it is reached.
pub fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
