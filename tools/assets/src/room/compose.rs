//! Draws a map's layers into metatiles of 8×8 patches, before any palette is chosen.
//!
//! Each cell is first described by the stack of tiles that reach into it. Only distinct stacks are
//! drawn, so the time per cell does not depend on its pixels.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::intern::Interner;
use super::map::{FLIP_X, FLIP_Y, LayerImage, Map, MapLayer, is_empty};
use super::plan::Plan;
use super::stamp::{Cutter, MAX_STEPS, Stamp};
use super::terrain::Terrains;
use crate::image::{CLEAR, Pixel};
use crate::tiles::{flip, tile_at};
use crate::{Error, Result};

/// The bits of a cell that are not its flips.
pub const INDEX: u16 = (1 << 14) - 1;
const MAX_METATILES: usize = INDEX as usize + 1;
/// Recoloured patches can share a tile, one in each bank.
const MAX_PATCHES: usize = 16 * 2048;
const MAX_STACKS: usize = 1 << 22;
/// Pixels drawn, and 16 for each cell that a tile reaches. Maps that fit take a hundredth of it.
const MAX_WORK: u64 = 1 << 30;

/// 8×8 pixels through time.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Patch {
    pub pictures: Vec<[Pixel; 64]>,
    /// How many frames each picture lasts. A still patch has none.
    pub durations: Vec<u16>,
}

impl Patch {
    pub fn is_animated(&self) -> bool {
        !self.durations.is_empty()
    }
}

/// A patch's number, and whether it is mirrored either way.
pub type Shown = (u32, bool, bool);

/// Its patches, row after row, and the number of its terrain.
pub type Metatile = (Vec<Shown>, u32);

/// A stamp that is this far from a cell's corner, over another stack. Stack 0 is empty.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Stack {
    below: u32,
    stamp: u32,
    shift: [i64; 2],
}

/// What has been drawn, of all the maps that share their tiles.
pub struct Stock {
    pub terrains: Terrains,
    /// Number 0 is transparent.
    pub patches: Interner<Patch>,
    /// Where each patch is first seen.
    pub places: Vec<String>,
    /// Number 0 is transparent, and has no terrain.
    pub metatiles: Interner<Metatile>,
}

impl Stock {
    pub fn new([width, height]: [usize; 2], has_shapes: bool) -> Self {
        Self {
            terrains: Terrains::new(has_shapes),
            patches: Interner::new(Patch { pictures: vec![[CLEAR; 64]], durations: Vec::new() }),
            places: vec![String::new()],
            metatiles: Interner::new((vec![(0, false, false); width * height / 64], 0)),
        }
    }
}

/// Draws one map.
pub struct Composer<'a> {
    cutter: Cutter<'a>,
    map: &'a Map,
    stock: &'a mut Stock,
    /// What goes before the place of a patch, to say which map it is in.
    prefix: String,
    affine: bool,
    stamps: Vec<(u32, Stamp)>,
    stamp_numbers: FxHashMap<u32, u32>,
    stacks: Interner<Stack>,
    work: u64,
    /// The metatile, with its flips, for a stack and a terrain.
    known: FxHashMap<(u32, u32), u16>,
}

impl<'a> Composer<'a> {
    /// `owner` is the file that errors about all of `stock` will name.
    pub fn new(cutter: Cutter<'a>, stock: &'a mut Stock, owner: &Path, affine: bool) -> Self {
        let map = cutter.map;
        let name = map.path.file_name().unwrap_or_default().display();
        Self {
            cutter,
            map,
            stock,
            prefix: if owner == map.path { String::new() } else { format!("{name}, ") },
            affine,
            stamps: Vec::new(),
            stamp_numbers: FxHashMap::default(),
            stacks: Interner::new(Stack { stamp: u32::MAX, ..Stack::default() }),
            work: 0,
            known: FxHashMap::from_iter([((0, 0), 0)]),
        }
    }

    fn refuse(&self, problem: String, advice: &str) -> Error {
        Error::new(self.cutter.path, problem).advice(advice)
    }

    fn spend(&mut self, work: u64) -> Result<()> {
        self.work += work;
        if self.work > MAX_WORK || self.stacks.values.len() > MAX_STACKS {
            let problem = "has tiles that overlap in too many ways to draw";
            return Err(self.refuse(problem.into(), "use smaller tiles, or merge fewer layers"));
        }
        Ok(())
    }

    fn stamp(&mut self, gid: u32, place: &dyn Fn() -> String) -> Result<u32> {
        if let Some(&number) = self.stamp_numbers.get(&gid) {
            return Ok(number);
        }
        self.stamps.push((gid, self.cutter.stamp(gid, place)?));
        Ok(*self.stamp_numbers.entry(gid).or_insert(self.stamps.len() as u32 - 1))
    }

    /// The stack in each cell.
    fn stack_up(&mut self, plan: &Plan) -> Result<Vec<u32>> {
        let Map { size: [width, height], reversed, .. } = *self.map;
        let (size, cell) =
            ([width as i64, height as i64], self.map.cell_size.map(|side| side as i64));
        let mut grid = vec![0; width * height];
        for source in plan.sources.iter().filter(|_| plan.layer.drawn) {
            let shift = [0, 1].map(|axis| i64::from(source.offset[axis] - plan.layer.offset[axis]));
            if let Some(image) = &source.image {
                self.stack_image(&mut grid, source, image, shift)?;
                continue;
            }
            let mut cut_off = false;
            for n in 0..width * height {
                let x = if reversed[0] { width - 1 - n % width } else { n % width };
                let y = if reversed[1] { height - 1 - n / width } else { n / width };
                let gid = source.cells[y * width + x];
                if is_empty(gid) {
                    continue;
                }
                let (left, top) = (x as i64 * cell[0], y as i64 * cell[1]);
                let stamp =
                    self.stamp(gid, &|| format!("layer {}, tile at {left},{top}", source.name))?;
                let (left, top) = (left + shift[0], top + shift[1]);
                let bounds = self.stamps[stamp as usize].1.bounds;
                let mut reach = |axis: usize, at: i64| {
                    let first = (at + bounds[axis]).div_euclid(cell[axis]);
                    let end = (at + bounds[axis + 2] - 1).div_euclid(cell[axis]) + 1;
                    cut_off |= first < 0 || end > size[axis];
                    first.max(0)..end.min(size[axis])
                };
                let (columns, rows) = (reach(0, left), reach(1, top));
                for row in rows {
                    for column in columns.clone() {
                        let place = &mut grid[(row * size[0] + column) as usize];
                        let shift = [left - column * cell[0], top - row * cell[1]];
                        *place = self.stacks.number(Stack { below: *place, stamp, shift });
                        self.spend(16)?;
                    }
                }
            }
            if cut_off && plan.shows_edge {
                let problem = "has tiles that reach past the map's edge, where they are cut off";
                let warning =
                    Error::new(self.cutter.path, problem).at(format!("layer {}", source.name));
                self.cutter.files.warn(warning);
            }
        }
        Ok(grid)
    }

    /// Puts the image of `source` over each stack that it reaches from its `corner`.
    fn stack_image(
        &mut self,
        grid: &mut [u32],
        source: &MapLayer,
        LayerImage { picture, repeats }: &LayerImage,
        corner: [i64; 2],
    ) -> Result<()> {
        let Some(picture) = picture else { return Ok(()) };
        let sheet = self.cutter.sheet(self.cutter.path, picture)?;
        let size = [sheet.width as i64, sheet.height as i64];
        let cell = self.map.cell_size.map(|side| side as i64);
        let stamp = self.stamps.len() as u32;
        self.stamps.push((0, self.cutter.image(sheet, *repeats)));
        for (n, stack) in grid.iter_mut().enumerate() {
            let at = [n % self.map.size[0], n / self.map.size[0]];
            let shift = [0, 1].map(|axis| {
                let into = at[axis] as i64 * cell[axis] - corner[axis];
                -if repeats[axis] { into.rem_euclid(size[axis]) } else { into }
            });
            if (0..2).all(|axis| shift[axis] < cell[axis] && shift[axis] + size[axis] > 0) {
                *stack = self.stacks.number(Stack { below: *stack, stamp, shift });
                self.spend(16)?;
            }
        }
        let is_cut_short = |axis: usize| {
            let end = self.map.size[axis] as i64 * cell[axis];
            let goes_on = repeats[axis] || corner[axis] < 0 || corner[axis] + size[axis] > end;
            goes_on && !(0.0..=1.0).contains(&source.parallax[axis])
        };
        if is_cut_short(0) || is_cut_short(1) {
            let problem = "scrolls past the map's edge, where its image is cut off";
            let warning = self.refuse(problem.into(), "keep its parallax factor from 0 to 1");
            self.cutter.files.warn(warning.at(format!("layer {}", source.name)));
        }
        Ok(())
    }

    /// The pixels after which a layer repeats across and down, if it is one image that does.
    pub fn period(&mut self, plan: &Plan) -> Result<[Option<usize>; 2]> {
        let ([source], true) = (&plan.sources[..], plan.layer.drawn) else { return Ok([None; 2]) };
        let Some(LayerImage { picture: Some(picture), repeats }) = &source.image else {
            return Ok([None; 2]);
        };
        let sheet = self.cutter.sheet(self.cutter.path, picture)?;
        Ok([repeats[0].then_some(sheet.width), repeats[1].then_some(sheet.height)])
    }

    /// The cells of a layer, and whether any has terrain.
    pub fn layer(&mut self, plan: &Plan) -> Result<(Vec<u16>, bool)> {
        let stacks = self.stack_up(plan)?;
        let terrain = self.stock.terrains.of_layers(&mut self.cutter, &plan.sources)?;
        let Map { size: [width, _], cell_size, .. } = *self.map;
        let mut cells = Vec::with_capacity(stacks.len());
        for (n, (&stack, &terrain)) in stacks.iter().zip(&terrain).enumerate() {
            cells.push(self.metatile(stack, terrain, &|x, y| {
                let (x, y) = (n % width * cell_size[0] + x, n / width * cell_size[1] + y);
                format!("layer {}, tile at {x},{y}", plan.layer.name)
            })?);
        }
        Ok((cells, terrain.iter().any(|&terrain| terrain != 0)))
    }

    /// The metatile of a cell with only the tile `gid`, which the map need not use.
    pub fn lone(&mut self, gid: u32, place: &str) -> Result<u16> {
        let stamp = self.stamp(gid, &|| place.into())?;
        let stack = self.stacks.number(Stack { stamp, ..Stack::default() });
        let terrain = self.stock.terrains.of_tile(&mut self.cutter, gid, None)?.own;
        self.metatile(stack, terrain, &|_, _| place.into())
    }

    /// `place` names a pixel of the cell.
    fn metatile(
        &mut self,
        stack: u32,
        terrain: u32,
        place: &dyn Fn(usize, usize) -> String,
    ) -> Result<u16> {
        if let Some(&known) = self.known.get(&(stack, terrain)) {
            return Ok(known);
        }
        let [width, height] = self.map.cell_size;
        let metatile = if let Some(gid) = self.flipped_whole(stack) {
            let (flip_x, flip_y) = (gid & FLIP_X != 0, gid & FLIP_Y != 0);
            let stamp = self.stamp(gid & !(FLIP_X | FLIP_Y), &|| place(0, 0))?;
            let plain = self.stacks.number(Stack { stamp, ..Stack::default() });
            let mirror = |flip, at, side| if flip { side - 8 - at } else { at };
            let place = |x, y| place(mirror(flip_x, x, width), mirror(flip_y, y, height));
            let terrain = self.stock.terrains.flipped(terrain, flip_x, flip_y);
            self.metatile(plain, terrain, &place)?
                | u16::from(flip_x) << 14
                | u16::from(flip_y) << 15
        } else {
            let shown = self.draw(stack, place)?;
            let number = self.stock.metatiles.number((shown, terrain)) as usize;
            check_count(self.cutter.path, number + 1)?;
            number as u16
        };
        Ok(*self.known.entry((stack, terrain)).or_insert(metatile))
    }

    /// The tile, if `stack` is one flipped tile that fills its cell and the room can flip that.
    fn flipped_whole(&self, stack: u32) -> Option<u32> {
        let Stack { below: 0, stamp, shift: [0, 0] } = self.stacks[stack] else { return None };
        let (gid, stamp) = self.stamps.get(stamp as usize).filter(|_| !self.affine)?;
        let fills =
            stamp.views.iter().all(|view| view.corner == [0; 2] && view.size == self.map.cell_size);
        (fills && gid & (FLIP_X | FLIP_Y) != 0).then_some(*gid)
    }

    fn draw(
        &mut self,
        mut stack: u32,
        place: &dyn Fn(usize, usize) -> String,
    ) -> Result<Vec<Shown>> {
        let mut pieces = Vec::new();
        while stack != 0 {
            pieces.push(self.stacks[stack]);
            stack = self.stacks[stack].below;
        }
        let stamps = pieces.iter().map(|piece| &self.stamps[piece.stamp as usize].1);
        let ends = timeline(stamps).ok_or_else(|| {
            let problem = format!("has animations that overlap in over {MAX_STEPS} steps");
            self.refuse(problem, "give them one length").at(place(0, 0))
        })?;
        let [width, height] = self.map.cell_size;
        self.spend((width * height * pieces.len().max(1) * ends.len().max(1)) as u64)?;

        let starts: Vec<_> =
            [0].into_iter().chain(ends.iter().copied()).take(ends.len().max(1)).collect();
        let durations: Vec<_> =
            ends.iter().zip(&starts).map(|(end, start)| (end - start) as u16).collect();
        let mut shown = Vec::new();
        for (x, y) in
            (0..height).step_by(8).flat_map(|y| (0..width).step_by(8).map(move |x| (x, y)))
        {
            let pictures = starts.iter().map(|&frame| self.picture(&pieces, frame, x, y)).collect();
            shown.push(self.patch(pictures, &durations));
            if self.stock.places.len() < self.stock.patches.values.len() {
                self.stock.places.push(self.prefix.clone() + &place(x, y));
            }
            if self.stock.places.len() > MAX_PATCHES {
                let problem =
                    "has many more than the 1024 different tiles that a background can use";
                return Err(self.refuse(problem.into(), "repeat more of its tiles, or split it"));
            }
        }
        Ok(shown)
    }

    /// The patch at `x`, `y` of a cell at `frame`. `pieces` go from front to back.
    fn picture(&self, pieces: &[Stack], frame: u64, x: usize, y: usize) -> [Pixel; 64] {
        let mut picture = [CLEAR; 64];
        for Stack { stamp, shift, .. } in pieces {
            let Stamp { views, ends, .. } = &self.stamps[*stamp as usize].1;
            let into = ends.last().map_or(0, |&period| (frame % u64::from(period)) as u32);
            let view = &views[ends.partition_point(|&end| end <= into)];
            let [left, top] = [0, 1].map(|axis| (shift[axis] + view.corner[axis]) as usize);
            picture = tile_at(0, 0, |column, row| {
                let (x, y) = ((x + column).wrapping_sub(left), (y + row).wrapping_sub(top));
                match picture[8 * row + column] {
                    CLEAR if x < view.size[0] && y < view.size[1] => view.pixel(x, y),
                    pixel => pixel,
                }
            });
            if !picture.contains(&CLEAR) {
                break;
            }
        }
        picture
    }

    fn patch(&mut self, mut pictures: Vec<[Pixel; 64]>, durations: &[u16]) -> Shown {
        if pictures.iter().all(|picture| *picture == pictures[0]) {
            pictures.truncate(1);
        }
        let durations = if pictures.len() > 1 { durations.to_vec() } else { Vec::new() };
        // Mirror images are one patch: the least of them.
        let flips = [(false, false), (true, false), (false, true), (true, true)];
        let mirrored = flips[..if self.affine { 1 } else { 4 }].iter().map(|&(x, y)| {
            (pictures.iter().map(|picture| flip(picture, x, y)).collect::<Vec<_>>(), x, y)
        });
        let (pictures, flip_x, flip_y) = mirrored.min().unwrap_or_default();
        (self.stock.patches.number(Patch { pictures, durations }), flip_x, flip_y)
    }
}

pub fn check_count(path: &Path, metatiles: usize) -> Result<()> {
    if metatiles > MAX_METATILES {
        let problem = format!("has over {MAX_METATILES} different cells");
        return Err(Error::new(path, problem).advice("merge fewer layers, or split it"));
    }
    Ok(())
}

/// The frames at which any of `stamps` changes, until all repeat together, unless those are many.
fn timeline<'a>(stamps: impl Iterator<Item = &'a Stamp>) -> Option<Vec<u64>> {
    let mut ends: Vec<u64> = Vec::new();
    for stamp in stamps.filter(|stamp| !stamp.ends.is_empty()) {
        let other: Vec<u64> = stamp.ends.iter().copied().map(u64::from).collect();
        let period = *other.last()?;
        let so_far = ends.last().copied().unwrap_or(period);
        let mut multiples = (1..=MAX_STEPS as u64).map(|times| times * so_far.max(period));
        let common = multiples.find(|frames| frames % so_far == 0 && frames % period == 0)?;
        let repeat = |ends: &[u64], period: u64| -> Vec<u64> {
            let starts = (0..common).step_by(period as usize);
            starts
                .flat_map(|start| ends.iter().map(move |end| start + end))
                .take(MAX_STEPS + 1)
                .collect()
        };
        ends = [
            if ends.is_empty() { Vec::new() } else { repeat(&ends, so_far) },
            repeat(&other, period),
        ]
        .concat();
        ends.sort_unstable();
        ends.dedup();
        if ends.len() > MAX_STEPS {
            return None;
        }
    }
    Some(ends)
}
