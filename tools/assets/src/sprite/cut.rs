//! Cutting a picture into hardware sprites.

use std::collections::HashMap;

/// The hardware's sizes in tiles, smallest first.
const SIZES: [(usize, usize); 12] = [
    (1, 1),
    (2, 1),
    (1, 2),
    (2, 2),
    (4, 1),
    (1, 4),
    (4, 2),
    (2, 4),
    (4, 4),
    (8, 4),
    (4, 8),
    (8, 8),
];

/// How many tiles of VRAM it is worth to save one of the 128 sprites.
const PART_COST: usize = 6;

/// A hardware sprite, and the part of the picture that it shows. All is in pixels.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub x: usize,
    pub y: usize,
    pub size: (usize, usize),
    /// At most `size`. What lies past it is another piece's.
    pub shown: (usize, usize),
}

/// Pieces that cover each opaque pixel once. A picture of a hardware size stays whole.
pub fn cut(width: usize, height: usize, is_opaque: impl Fn(usize, usize) -> bool) -> Vec<Piece> {
    if SIZES.iter().any(|&(columns, rows)| (8 * columns, 8 * rows) == (width, height)) {
        return vec![Piece { x: 0, y: 0, size: (width, height), shown: (width, height) }];
    }
    let left = (0..width).find(|&x| (0..height).any(|y| is_opaque(x, y))).unwrap_or(width);
    let top = (0..height).find(|&y| (0..width).any(|x| is_opaque(x, y))).unwrap_or(height);
    let mut pieces = Vec::new();
    for y in (top..height).step_by(64) {
        for x in (left..width).step_by(64) {
            let mut used = 0;
            for row in 0..64.min(height - y) {
                for column in 0..64.min(width - x) {
                    used |= u64::from(is_opaque(x + column, y + row)) << (row / 8 * 8 + column / 8);
                }
            }
            let mut block = Block::default();
            block.cost(used);
            block.collect(used, (x, y), &mut pieces);
        }
    }
    pieces
}

/// The best way to cover sets of the tiles in a 64×64 block. A set has a bit for each tile.
#[derive(Default)]
struct Block {
    /// The cost, and the tiles on one side of the first cut, if there is one.
    best: HashMap<u64, (usize, Option<u64>)>,
}

impl Block {
    fn cost(&mut self, tiles: u64) -> usize {
        if tiles == 0 {
            return 0;
        } else if let Some(&(cost, _)) = self.best.get(&tiles) {
            return cost;
        }
        let Piece { size: (width, height), .. } = enclose(tiles);
        let mut best = (PART_COST + width * height / 64, None);
        // A cut adds a part, which pays only if it saves more tiles than that costs.
        if width * height / 64 > tiles.count_ones() as usize + PART_COST {
            let left_of = (1..8).map(|column| 0x0101_0101_0101_0101 * ((1 << column) - 1));
            let above = (1..8).map(|row| (1 << (8 * row)) - 1);
            for side in left_of.chain(above).map(|mask: u64| tiles & mask) {
                if side != 0 && side != tiles {
                    let cost = self.cost(side) + self.cost(tiles ^ side);
                    if cost < best.0 {
                        best = (cost, Some(side));
                    }
                }
            }
        }
        self.best.insert(tiles, best);
        best.0
    }

    fn collect(&self, tiles: u64, corner: (usize, usize), pieces: &mut Vec<Piece>) {
        match self.best.get(&tiles) {
            None => {}
            Some(&(_, Some(side))) => {
                self.collect(side, corner, pieces);
                self.collect(tiles ^ side, corner, pieces);
            }
            Some(_) => {
                let piece = enclose(tiles);
                pieces.push(Piece { x: corner.0 + piece.x, y: corner.1 + piece.y, ..piece });
            }
        }
    }
}

/// The smallest piece around some tiles.
fn enclose(tiles: u64) -> Piece {
    let columns = tiles.to_le_bytes().iter().fold(0, |columns, row| columns | row);
    let (left, right) = (columns.trailing_zeros() as usize, columns.ilog2() as usize);
    let (top, bottom) = (tiles.trailing_zeros() as usize / 8, tiles.ilog2() as usize / 8);
    let (width, height) = (right - left + 1, bottom - top + 1);
    let size = SIZES.into_iter().find(|size| size.0 >= width && size.1 >= height).unwrap_or((8, 8));
    Piece {
        x: 8 * left,
        y: 8 * top,
        size: (8 * size.0, 8 * size.1),
        shown: (8 * width, 8 * height),
    }
}
