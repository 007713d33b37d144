//! A map's layers as one list, with what their groups add to them.

use super::cells;
use super::document::Node;
use crate::room::map::{self, MAX_TOTAL_CELLS};
use crate::{Error, Result};

/// Tiled measures an infinite map in squares of this many cells.
const CHUNK: i64 = 16;

/// A layer that is no group.
#[derive(Clone)]
pub struct Leaf<'a> {
    pub node: Node<'a>,
    /// From the outermost in, each with a number of its own.
    pub groups: Vec<(usize, Node<'a>)>,
    pub visible: bool,
    pub offset: [f64; 2],
    pub parallax: [f64; 2],
    pub opacity: f64,
    pub tinted: bool,
}

impl<'a> Leaf<'a> {
    pub fn name(&self) -> &'a str {
        self.node.text("name")
    }

    pub fn kind(&self) -> &'a str {
        self.node.text("type")
    }

    /// Whether it is a layer of tiles or of an image.
    pub fn has_pixels(&self) -> bool {
        matches!(self.kind(), "tilelayer" | "imagelayer")
    }

    pub fn is_shown(&self) -> bool {
        self.visible && self.opacity > 0.0
    }

    /// Says that `error` is in this layer.
    pub fn locate(&self, error: Error) -> Error {
        error.at(format!("layer {}", self.name()))
    }

    fn child(&self, node: Node<'a>) -> Result<Self> {
        let (offset, parallax) = (node.pair("offset", 0.0)?, node.pair("parallax", 1.0)?);
        Ok(Self {
            node,
            groups: self.groups.clone(),
            visible: self.visible && node.flag("visible", true)?,
            offset: [0, 1].map(|axis| self.offset[axis] + offset[axis]),
            parallax: [0, 1].map(|axis| self.parallax[axis] * parallax[axis]),
            opacity: self.opacity * node.number("opacity", 1.0)?,
            tinted: self.tinted || node.color("tintcolor")?.is_some_and(|tint| tint != [255; 4]),
        })
    }

    fn collect(&self, leaves: &mut Vec<Self>) -> Result<()> {
        for node in self.node.list("layers") {
            let mut leaf =
                self.child(node).map_err(|e| e.at(format!("layer {}", node.text("name"))))?;
            if leaf.kind() == "group" {
                leaf.groups.push((leaves.len(), node));
                leaf.collect(leaves)?;
            } else {
                leaves.push(leaf);
            }
        }
        Ok(())
    }
}

/// From back to front.
pub fn flatten(map: Node) -> Result<Vec<Leaf>> {
    let (offset, parallax, mut leaves) = ([0.0; 2], [1.0; 2], Vec::new());
    let root = Leaf {
        node: map,
        groups: Vec::new(),
        visible: true,
        offset,
        parallax,
        opacity: 1.0,
        tinted: false,
    };
    root.collect(&mut leaves)?;
    Ok(leaves)
}

/// The tile numbers of some layers, all on one grid.
pub struct Grids {
    /// The cell of the map's own coordinates at the grid's corner.
    pub origin: [i64; 2],
    pub size: [usize; 2],
    pub layers: Vec<Vec<u32>>,
}

struct Chunk {
    corner: [i64; 2],
    width: usize,
    cells: Vec<u32>,
}

impl Chunk {
    /// Where each tile is.
    fn tiles(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let rows = (self.corner[1]..).zip(self.cells.chunks(self.width.max(1)));
        let cells = rows
            .flat_map(|(y, row)| (self.corner[0]..).zip(row).map(move |(x, &gid)| ([x, y], gid)));
        cells.filter(|&(_, gid)| gid != 0)
    }
}

fn check_size(owner: Node, size: [u64; 2], layers: usize) -> Result<()> {
    map::check_size(owner.file, size, layers, "split it")
}

/// `spare` counts down the cells that may still be unpacked.
fn chunks(layer: Node, infinite: bool, spare: &mut u64) -> Result<Vec<Chunk>> {
    let mut parts: Vec<_> = layer.list("chunks").collect();
    let has_data =
        layer.get("data").is_some_and(|data| data.value.as_str().map(str::trim) != Some(""));
    if parts.is_empty() && (has_data || !infinite) {
        parts.push(layer);
    }
    let chunk = |part: Node| {
        let (width, height) = (part.required("width")?, part.required("height")?);
        let count = u64::from(width) * u64::from(height);
        check_size(layer, [width, height].map(u64::from), 1)?;
        *spare = spare.checked_sub(count).ok_or_else(|| {
            let problem = format!("takes the map past {MAX_TOTAL_CELLS} cells in all");
            Error::new(layer.file, problem).advice("split it")
        })?;
        let corner = part.pair("", 0.0)?.map(|at| i64::from(at as i32));
        Ok(Chunk {
            corner,
            width: width as usize,
            cells: cells::decode(layer, part, count as usize)?,
        })
    };
    parts.into_iter().map(chunk).collect()
}

pub fn grids(map: Node, leaves: &[&Leaf]) -> Result<Grids> {
    let infinite = map.flag("infinite", false)?;
    let (mut origin, mut size) = ([0; 2], [1; 2]);
    if !infinite {
        size = [map.required("width")?, map.required("height")?].map(u64::from);
        if size.contains(&0) {
            return Err(map.damaged(format!("is {}×{} cells", size[0], size[1])));
        }
        check_size(map, size, leaves.len())?;
    }
    let mut spare = MAX_TOTAL_CELLS;
    let read = |leaf: &&Leaf| chunks(leaf.node, infinite, &mut spare).map_err(|e| leaf.locate(e));
    let layers = leaves.iter().map(read).collect::<Result<Vec<_>>>()?;
    if infinite {
        for axis in 0..2 {
            let squares = layers
                .iter()
                .flatten()
                .flat_map(Chunk::tiles)
                .map(|(at, _)| at[axis].div_euclid(CHUNK));
            let (low, high) =
                squares.fold((i64::MAX, i64::MIN), |(low, high), at| (low.min(at), high.max(at)));
            if low <= high {
                (origin[axis], size[axis]) = (low * CHUNK, ((high - low + 1) * CHUNK) as u64);
            }
        }
        check_size(map, size, leaves.len())?;
    }
    let size = size.map(|side| side as usize);
    let place = |chunks: Vec<Chunk>| {
        let mut grid = vec![0; size[0] * size[1]];
        for ([x, y], gid) in chunks.iter().flat_map(Chunk::tiles) {
            let (x, y) = ((x - origin[0]) as usize, (y - origin[1]) as usize);
            if x < size[0] && y < size[1] {
                grid[y * size[0] + x] = gid;
            }
        }
        grid
    };
    Ok(Grids { origin, size, layers: layers.into_iter().map(place).collect() })
}
