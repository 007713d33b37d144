//! From a tile's collision shapes to masks: the pixels of each cell that block.

use std::collections::BTreeMap;

use super::map::Outline;
use super::stamp::View;

/// The longest side of a cell that can have a mask, in pixels.
pub const MAX_SIDE: usize = 128;

/// Some of the pixels of a cell or a tile.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Mask {
    size: [usize; 2],
    /// Row after row.
    pixels: Vec<bool>,
}

impl Mask {
    fn empty(size: [usize; 2]) -> Self {
        Self { size, pixels: vec![false; size[0] * size[1]] }
    }

    /// The pixels of a tile whose middles are in any of `outlines`, or on one.
    ///
    /// Corners go to the nearest whole pixel, so that slopes drawn without snapping still join.
    fn of_outlines(outlines: &[Outline], size @ [width, height]: [usize; 2]) -> Self {
        const ON_THE_EDGE: f64 = 1e-6;
        let mut mask = Self::empty(size);
        for outline in outlines {
            let corners: Vec<_> = outline.corners.iter().map(|it| it.map(f64::round)).collect();
            for y in 0..height {
                let middle = y as f64 + 0.5;
                let sides = corners.iter().zip(corners.iter().cycle().skip(1));
                let mut crossings: Vec<_> = sides
                    .filter(|(a, b)| (a[1] < middle) != (b[1] < middle))
                    .map(|(a, b)| a[0] + (b[0] - a[0]) * (middle - a[1]) / (b[1] - a[1]))
                    .collect();
                crossings.sort_by(f64::total_cmp);
                for &[left, right] in crossings.as_chunks().0 {
                    let first = (left - 0.5 - ON_THE_EDGE).ceil() as usize;
                    let end = ((right + 0.5 + ON_THE_EDGE).floor() as usize).min(width);
                    mask.pixels[y * width..][first.min(end)..end].fill(true);
                }
            }
        }
        mask
    }

    /// The mask of each cell that the shapes reach when their tile is drawn as `view`, by how many
    /// cells it is from the tile's own.
    pub fn of_tile(
        outlines: &[Outline],
        view: &View,
        cell: [usize; 2],
    ) -> BTreeMap<[i64; 2], Self> {
        let tile = Self::of_outlines(outlines, view.own_size());
        let mut masks = BTreeMap::new();
        for (x, y) in (0..view.size[1]).flat_map(|y| (0..view.size[0]).map(move |x| (x, y))) {
            let [own_x, own_y] = view.own_place(x, y);
            if tile.pixels[own_y * tile.size[0] + own_x] {
                let place = [view.corner[0] + x as i64, view.corner[1] + y as i64];
                let cells = [0, 1].map(|axis| place[axis].div_euclid(cell[axis] as i64));
                let [x, y] = [0, 1].map(|axis| place[axis].rem_euclid(cell[axis] as i64) as usize);
                masks.entry(cells).or_insert_with(|| Self::empty(cell)).pixels[y * cell[0] + x] =
                    true;
            }
        }
        masks
    }

    pub fn is_full(&self) -> bool {
        !self.pixels.contains(&false)
    }

    pub fn union(&self, other: &Self) -> Self {
        let pixels = self.pixels.iter().zip(&other.pixels).map(|(a, b)| a | b).collect();
        Self { size: self.size, pixels }
    }

    pub fn flipped(&self, flip_x: bool, flip_y: bool) -> Self {
        let mut rows: Vec<_> = self.pixels.chunks(self.size[0]).map(<[_]>::to_vec).collect();
        if flip_x {
            rows.iter_mut().for_each(|row| row.reverse());
        }
        if flip_y {
            rows.reverse();
        }
        Self { size: self.size, pixels: rows.concat() }
    }

    /// As `src/room/shapes.rs` reads it: each column and then each row, in whole words, with the
    /// first pixel in the lowest bit.
    pub fn words(&self) -> Vec<u32> {
        let [width, height] = self.size;
        let column = |x: usize| self.pixels[x..].iter().step_by(width).copied().collect::<Vec<_>>();
        let row = |y: usize| self.pixels[y * width..][..width].to_vec();
        let word =
            |bits: &[bool]| bits.iter().rev().fold(0, |word, &bit| word << 1 | u32::from(bit));
        let lines = (0..width).map(column).chain((0..height).map(row));
        lines.flat_map(|line| line.chunks(32).map(word).collect::<Vec<_>>()).collect()
    }
}
