//! Cutting a picture so that it stays whole when it is turned and scaled.
//!
//! The hardware places each part on a whole pixel, so parts that only touch come apart. These
//! overlap instead. It also draws a part only within a box of twice its size, so each part is
//! square, and holds only as much of the picture, about its middle, as that box has room for at any
//! angle.

use std::ops::Range;

use super::Size;

/// The pixels that neighbours share. Each is placed to within a pixel of the screen, which at a
/// quarter of the size is four of the picture's.
const OVERLAP: usize = 8;

/// No part reaches further than this past the picture's left or top edge.
pub const MARGIN: usize = 32;

/// The cycles that the hardware has for the sprites of one line.
pub const LINE_CYCLES: usize = 1210;

/// A square hardware sprite with these columns and rows of the picture in its middle.
#[derive(Clone, Debug)]
pub struct Piece {
    pub side: usize,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

impl Piece {
    /// Its corner, counted from [`MARGIN`] pixels left of and above the picture's.
    pub fn corner(&self) -> Size {
        let along = |shown: &Range<usize>| MARGIN + shown.start - (self.side - shown.len()) / 2;
        (along(&self.columns), along(&self.rows))
    }

    /// What it takes of each line that its box lies on.
    pub fn line_cycles(&self) -> usize {
        10 + 4 * self.side
    }
}

/// The pieces that take least of a line's time, for scales up to `max_scale`, which is 1 to 4.
pub fn cut(size: Size, max_scale: f32, is_opaque: impl Fn(usize, usize) -> bool) -> Vec<Piece> {
    let columns = trimmed(size.0, |x| (0..size.1).any(|y| is_opaque(x, y)));
    let rows = trimmed(size.1, |y| (0..size.0).any(|x| is_opaque(x, y)));
    if columns.is_empty() {
        return Vec::new();
    }
    let grids = [8, 16, 32, 64].into_iter().flat_map(|side| {
        let (columns, rows) = (&columns, &rows);
        (1..=side).filter_map(move |width| {
            // A piece of an odd length is half a pixel off the middle, and the box is one pixel
            // shorter on two sides.
            let reach = |len: usize| len.div_ceil(2) as f32;
            let fits =
                |&height: &usize| reach(width).hypot(reach(height)) * max_scale < side as f32 - 0.5;
            let height = (1..=side).rfind(fits)?;
            Some((side, count(columns.len(), width)?, count(rows.len(), height)?))
        })
    });
    let cost = |&(side, across, down): &(usize, usize, usize)| across * down * (10 + 4 * side);
    let (side, across, down) = grids.min_by_key(cost).expect("64 pixels hold a piece at any scale");
    let mut pieces = Vec::new();
    for rows in spread(&rows, down) {
        for columns in spread(&columns, across) {
            if rows.clone().any(|y| columns.clone().any(|x| is_opaque(x, y))) {
                pieces.push(Piece { side, columns, rows: rows.clone() });
            }
        }
    }
    pieces
}

fn trimmed(len: usize, is_used: impl Fn(usize) -> bool) -> Range<usize> {
    let start = (0..len).find(|&at| is_used(at)).unwrap_or(len);
    start..(start..len).rfind(|&at| is_used(at)).map_or(len, |last| last + 1)
}

/// How many overlapping pieces of at most `piece` pixels cover `len`.
fn count(len: usize, piece: usize) -> Option<usize> {
    match len <= piece {
        true => Some(1),
        false => (piece > OVERLAP).then(|| (len - OVERLAP).div_ceil(piece - OVERLAP)),
    }
}

/// `count` overlapping ranges, as even as they can be, that cover `whole`.
fn spread(whole: &Range<usize>, count: usize) -> impl Iterator<Item = Range<usize>> {
    let shared = if count == 1 { 0 } else { OVERLAP };
    let start = move |n: usize| whole.start + (whole.len() - shared) * n / count;
    (0..count).map(move |n| start(n)..start(n + 1) + shared)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_patch_lies_in_one_piece_whose_box_has_room(
            width in 1..150usize,
            height in 1..150usize,
            max_scale in 1.0..=4.0f32,
        ) {
            let pieces = cut((width, height), max_scale, |_, _| true);
            for Piece { side, columns, rows } in &pieces {
                let diagonal = (columns.len() as f32).hypot(rows.len() as f32);
                prop_assert!(diagonal * max_scale < 2.0 * *side as f32);
                prop_assert!(columns.len().max(rows.len()) <= *side);
            }
            let covers = |own: &Range<usize>, at: usize, end: usize| {
                own.start <= at && end.min(at + OVERLAP + 1) <= own.end
            };
            for (x, y) in (0..width.max(height)).map(|n| (n % width, n % height)) {
                let has_patch = |it: &Piece| covers(&it.columns, x, width) && covers(&it.rows, y, height);
                prop_assert!(pieces.iter().any(has_patch));
            }
        }
    }
}
