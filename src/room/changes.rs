//! The cells that a game has changed, of every loaded room.

use core::cell::RefCell;

use super::Metatile;
use crate::math::{Rect, Vec2, vec2};
use crate::rt::{Main, MainOnly};

pub(super) const CAPACITY: usize = 1024;

#[derive(Clone, Copy, Debug)]
struct Change {
    /// The row, then the column.
    place: u32,
    layer: u8,
    metatile: Metatile,
}

/// In order of layer, row and column. Each layer of each room has a number of its own.
#[derive(Debug)]
pub(super) struct Changes {
    len: usize,
    list: [Change; CAPACITY],
}

#[crate::ewram(zeroed)]
static CHANGES: MainOnly<RefCell<Changes>> = MainOnly::new(RefCell::new(Changes::new()));

/// Only a game that changes a cell calls this, so only it pays for the list.
pub(super) fn shared(main: Main) -> &'static RefCell<Changes> {
    CHANGES.get(main)
}

fn place(cell: Vec2<i32>) -> u32 {
    (cell.y as u32) << 16 | cell.x as u32
}

impl Changes {
    pub const fn new() -> Self {
        Self { len: 0, list: [Change { place: 0, layer: 0, metatile: Metatile::EMPTY }; _] }
    }

    fn search(&self, layer: u8, cell: Vec2<i32>) -> Result<usize, usize> {
        let key = (layer, place(cell));
        self.list[..self.len].binary_search_by_key(&key, |change| (change.layer, change.place))
    }

    #[inline(never)]
    pub fn get(&self, layer: u8, cell: Vec2<i32>) -> Option<Metatile> {
        // Such a cell would be taken for another.
        if (cell.x | cell.y) >> 16 != 0 {
            return None;
        }
        self.search(layer, cell).ok().map(|index| self.list[index].metatile)
    }

    /// Records a change, or with `None` forgets it. Returns false if the list is full.
    pub fn set(&mut self, layer: u8, cell: Vec2<i32>, metatile: Option<Metatile>) -> bool {
        match (self.search(layer, cell), metatile) {
            (Ok(index), Some(metatile)) => self.list[index].metatile = metatile,
            (Ok(index), None) => self.remove(index, index + 1),
            (Err(_), Some(_)) if self.len == CAPACITY => return false,
            (Err(index), Some(metatile)) => {
                self.list.copy_within(index..self.len, index + 1);
                self.list[index] = Change { place: place(cell), layer, metatile };
                self.len += 1;
            }
            (Err(_), None) => {}
        }
        true
    }

    /// Forgets the changes of `count` layers from `first` on.
    pub fn clear(&mut self, first: u8, count: u8) {
        let start = |layer| self.search(layer, vec2(0, 0)).unwrap_or_else(|index| index);
        self.remove(start(first), start(first + count));
    }

    fn remove(&mut self, start: usize, end: usize) {
        self.list.copy_within(end..self.len, start);
        self.len -= end - start;
    }

    /// The changes to the cells of `area`, which is inside the room.
    pub fn within(
        &self,
        layer: u8,
        area: Rect<i32>,
    ) -> impl Iterator<Item = (Vec2<i32>, Metatile)> {
        let first = self.search(layer, area.position()).unwrap_or_else(|index| index);
        let last = place(vec2(area.right() - 1, area.bottom() - 1));
        self.list[first..self.len]
            .iter()
            .take_while(move |change| change.layer == layer && change.place <= last)
            .map(|change| {
                (vec2(change.place as u16 as i32, (change.place >> 16) as i32), change.metatile)
            })
            .filter(move |(cell, _)| (area.x..area.right()).contains(&cell.x))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn holds_its_capacity_and_a_restored_cell_makes_room() {
        let (mut changes, one) = (Changes::new(), Some(Metatile::new(1)));
        assert!((0..CAPACITY as i32).all(|n| changes.set((n % 3) as u8, vec2(65_535 - n, n), one)));
        assert!(!changes.set(0, vec2(0, 0), one));
        assert!(changes.set(1, vec2(65_534, 1), Some(Metatile::new(2))), "no new entry is needed");
        assert!(changes.set(0, vec2(65_535, 0), None) && changes.set(0, vec2(0, 0), one));
        changes.clear(0, 1);
        assert_eq!(changes.len, 682);
        assert_eq!(changes.get(0, vec2(0, 0)), None);
        assert_eq!(changes.get(1, vec2(65_534, 1)), Some(Metatile::new(2)));
    }
}
