//! Whatever can stop a box, in one form: a whole cell, part of a cell, or an obstacle.
//!
//! The importer draws a tile's collision shapes into a *mask*, with a bit for each pixel. The mask
//! is stored by columns and again by rows, so a box's edge meets a whole line of it in one test. A
//! flipped metatile reads its mask backwards. Places are in 256ths of a pixel.

use super::metatile::{FLIP_X, FLIP_Y};
use super::sweep::{Body, X, Y};
use crate::math::Rect;

/// The first and the last place that something covers on each axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub first: [i32; 2],
    pub last: [i32; 2],
}

impl Bounds {
    #[inline(always)]
    pub fn of(body: &Body) -> Self {
        Self { first: body.start, last: [body.last(X), body.last(Y)] }
    }

    #[inline(always)]
    pub fn body(&self) -> Body {
        let len = |axis: usize| self.last[axis].saturating_sub(self.first[axis]).saturating_add(1);
        Body { start: self.first, len: [len(X), len(Y)] }
    }

    /// Moves it, as far as the range of places allows.
    #[inline(always)]
    pub fn shift(&mut self, axis: usize, distance: i32) {
        self.first[axis] = self.first[axis].saturating_add(distance);
        self.last[axis] = self.last[axis].saturating_add(distance);
    }

    /// The same, with all that it passes on a move of `distance` along `axis`.
    #[inline(always)]
    pub fn swept(mut self, axis: usize, distance: i32) -> Self {
        let edge = if distance > 0 { &mut self.last[axis] } else { &mut self.first[axis] };
        *edge = edge.saturating_add(distance);
        self
    }

    /// The same with a margin on each side.
    #[inline(always)]
    pub fn inflated(&self, across: i32, down: i32) -> Self {
        let Self { first: [left, top], last: [right, bottom] } = *self;
        Self {
            first: [left.saturating_sub(across), top.saturating_sub(down)],
            last: [right.saturating_add(across), bottom.saturating_add(down)],
        }
    }

    /// The pixels that it covers.
    #[inline(always)]
    pub fn pixels(&self) -> Rect<i32> {
        let (x, y) = (self.first[X] >> 8, self.first[Y] >> 8);
        Rect::new(x, y, (self.last[X] >> 8) + 1 - x, (self.last[Y] >> 8) + 1 - y)
    }

    /// Whether the two share any place along `axis`.
    #[inline(always)]
    pub fn is_level_with(&self, other: &Self, axis: usize) -> bool {
        self.last[axis] >= other.first[axis] && self.first[axis] <= other.last[axis]
    }

    #[inline(always)]
    pub fn overlaps(&self, other: &Self) -> bool {
        self.is_level_with(other, X) && self.is_level_with(other, Y)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub bounds: Bounds,
    pub is_one_way: bool,
    /// The bits of the metatile that has the mask, for their flips.
    pub flips: u16,
    /// Empty if all of it blocks.
    pub mask: &'static [u32],
    /// Its index among the obstacles, or [`CELL`].
    pub obstacle: usize,
}

/// How far a move gets.
#[derive(Clone, Copy)]
pub(super) struct Reach {
    pub distance: i32,
    /// The index of the obstacle that ended it, or [`CELL`].
    pub obstacle: usize,
}

/// What has no index among the obstacles.
pub(super) const CELL: usize = usize::MAX;

/// A mask as an edge meets it: lines one after another, of which the edge covers some pixels.
pub(super) struct Lines {
    words: &'static [u32],
    /// The place in `words` of the first line that the edge meets, and of each after it.
    start: i32,
    step: i32,
    first: i32,
    last: i32,
}

impl Piece {
    #[inline(always)]
    pub fn is_whole(&self) -> bool {
        matches!(self.mask, [])
    }

    /// For an edge that moves along `axis`, and covers the places from `first` to `last` across it.
    #[inline(always)]
    pub fn lines(&self, axis: usize, forwards: bool, first: i32, last: i32) -> Lines {
        let (other, Bounds { first: corner, last: end }) = (axis ^ 1, &self.bounds);
        let count = (end[axis] + 1 - corner[axis]) >> 8;
        let len = (end[other] + 1 - corner[other]) >> 8;
        let first = if first > corner[other] { (first - corner[other]) >> 8 } else { 0 };
        let last = if last < end[other] { (last - corner[other]) >> 8 } else { len - 1 };
        let (flip_along, flip_across) = if axis == X { (FLIP_X, FLIP_Y) } else { (FLIP_Y, FLIP_X) };
        let is_mirrored = self.flips & flip_across != 0;
        let is_in_order = forwards == (self.flips & flip_along == 0);
        let words_per_line = (len + 31) >> 5;
        // The columns come first.
        let start = if axis == X { 0 } else { len * ((count + 31) >> 5) };
        Lines {
            words: self.mask,
            start: if is_in_order { start } else { start + (count - 1) * words_per_line },
            step: if is_in_order { words_per_line } else { -words_per_line },
            first: if is_mirrored { len - 1 - last } else { first },
            last: if is_mirrored { len - 1 - first } else { last },
        }
    }
}

impl Lines {
    /// Whether the edge covers a pixel of this line that is set.
    #[inline(always)]
    pub fn meets(&self, line: i32) -> bool {
        let start = self.start + line * self.step;
        let mut pixel = self.first;
        loop {
            let word = self.words[(start + (pixel >> 5)) as usize] >> (pixel & 31);
            let beyond = self.last - pixel;
            if word & if beyond < 31 { (2_u32 << beyond) - 1 } else { u32::MAX } != 0 {
                return true;
            }
            pixel = (pixel | 31) + 1;
            if pixel > self.last {
                return false;
            }
        }
    }
}

/// How much of `distance` along `axis` the pieces let `body` go. A whole piece that it overlaps
/// already does not stop it. Of two that stop it at one place, the earlier counts.
///
/// It is ARM code, into which the compiler inlines little, so it keeps to plain loops.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.room_pieces"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
pub(super) fn reach(mut pieces: &[Piece], body: &Bounds, axis: usize, distance: i32) -> Reach {
    let axis = axis & 1;
    let (other, forwards) = (axis ^ 1, distance > 0);
    // Inverting the bits of places reverses their order, which makes every move a forward one.
    let edge = if forwards { body.last[axis] } else { !body.first[axis] };
    let mut limit =
        if forwards { edge.saturating_add(distance) } else { edge.saturating_sub(distance) };
    let mut reach = Reach { distance, obstacle: CELL };
    while let [piece, others @ ..] = pieces {
        pieces = others;
        let near = if forwards { piece.bounds.first[axis] } else { !piece.bounds.last[axis] };
        let far = if forwards { piece.bounds.last[axis] } else { !piece.bounds.first[axis] };
        if near > limit
            || far <= edge
            || !piece.bounds.is_level_with(body, other)
            || piece.is_one_way && !(axis == Y && forwards)
        {
            continue;
        }
        let mut wall = near;
        if !piece.is_whole() {
            let lines = piece.lines(axis, forwards, body.first[other], body.last[other]);
            // A one-way shape blocks only an edge that is not in it yet, so its own line counts.
            let mut is_inside = piece.is_one_way && edge >= near;
            if edge >= near {
                wall = (edge & !255) + if is_inside { 0 } else { 256 };
            }
            while wall <= limit && wall <= far {
                let meets = lines.meets((wall - near) >> 8);
                if meets && !is_inside {
                    break;
                }
                is_inside &= meets;
                wall += 256;
            }
        }
        if edge < wall && wall <= limit && wall <= far {
            limit = wall - 1;
            let distance = if forwards { limit - edge } else { edge - limit };
            reach = Reach { distance, obstacle: piece.obstacle };
        }
    }
    reach
}
