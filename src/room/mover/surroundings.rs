//! What is near a body. A step of a character asks many times how far it can go, so the cells and
//! obstacles around it are looked up once, into a short list on the stack.

use core::mem::MaybeUninit;

use super::super::grid::Grid;
use super::super::movement::Obstacle;
use super::super::piece::{self, Bounds, CELL, Piece, Reach};

const CAPACITY: usize = 12;

#[repr(C)]
pub struct Surroundings<'a> {
    pub has_masks: bool,
    /// How many pieces were found. If the list has no room for them, it is not used.
    count: usize,
    pub grid: &'a Grid,
    pub obstacles: &'a [Obstacle],
    list: [MaybeUninit<Piece>; CAPACITY],
}

impl<'a> Surroundings<'a> {
    /// With nothing looked up.
    #[inline(always)]
    pub fn new(grid: &'a Grid, obstacles: &'a [Obstacle]) -> Self {
        // SAFETY: an array of `MaybeUninit` needs no value.
        let list = unsafe { MaybeUninit::uninit().assume_init() };
        Self { has_masks: false, count: usize::MAX, grid, obstacles, list }
    }

    /// Lists what is in `area`. Obstacles come first, so that one that is flush with a cell is named.
    #[inline(never)]
    pub fn look_at(&mut self, area: &Bounds) {
        let (grid, obstacles) = (self.grid, self.obstacles);
        self.count = 0;
        self.has_masks = false;
        for (index, obstacle) in obstacles.iter().enumerate() {
            if obstacle.bounds.overlaps(area) {
                self.add(obstacle.piece(index));
            }
        }
        grid.for_each_piece(area, |piece| self.add(piece));
    }

    #[inline(always)]
    fn add(&mut self, piece: Piece) {
        self.has_masks |= !piece.is_whole();
        if let Some(place) = self.list.get_mut(self.count) {
            place.write(piece);
        }
        self.count += 1;
    }

    /// How far `body` can go along `axis`. Both it and its way must lie in what was looked at.
    #[inline(always)]
    pub fn reach(&self, body: &Bounds, axis: usize, distance: i32) -> Reach {
        if self.count > CAPACITY {
            return self.reach_without(CELL, body, axis, distance);
        }
        // SAFETY: `look_at` has made that many.
        let pieces = unsafe { core::slice::from_raw_parts(self.list.as_ptr().cast(), self.count) };
        piece::reach(pieces, body, axis, distance)
    }

    /// The same from the room and the obstacles themselves, leaving out the one that is `ignored`.
    #[inline(never)]
    pub fn reach_without(
        &self,
        ignored: usize,
        body: &Bounds,
        axis: usize,
        distance: i32,
    ) -> Reach {
        let swept = body.swept(axis, distance);
        let mut reach = Reach { distance, obstacle: CELL };
        for (index, obstacle) in self.obstacles.iter().enumerate() {
            if obstacle.bounds.overlaps(&swept) && index != ignored {
                let own = piece::reach(&[obstacle.piece(index)], body, axis, reach.distance);
                if own.distance != reach.distance {
                    reach = own;
                }
            }
        }
        match self.grid.reach(&body.body(), axis, reach.distance) {
            distance if distance == reach.distance => reach,
            distance => Reach { distance, obstacle: CELL },
        }
    }
}
