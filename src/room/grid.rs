//! A room's cells as they are now: those in ROM, under those that the game has changed.

use core::cell::RefCell;

use super::changes::Changes;
use super::data::MAX_LAYERS;
use super::paint::{Source, Target};
use super::{Metatile, RoomData};
use crate::math::{Rect, Vec2, vec2};

#[derive(Debug)]
pub(super) struct Grid {
    pub data: &'static RoomData,
    changes: Option<&'static RefCell<Changes>>,
    /// The number of its first layer in `changes`.
    first_layer: u8,
    /// A bit for each layer that has had a change.
    changed: u8,
}

impl Grid {
    /// `id` must differ from that of every other grid.
    #[inline(always)]
    pub fn new(data: &'static RoomData, id: u8) -> Self {
        Self { data, changes: None, first_layer: id * MAX_LAYERS as u8, changed: 0 }
    }

    #[inline(always)]
    fn changes_of(&self, layer: usize) -> Option<&'static RefCell<Changes>> {
        self.changes.filter(|_| self.changed >> (layer % MAX_LAYERS) & 1 != 0)
    }

    #[inline(always)]
    fn original(&self, layer: usize, cell: Vec2<i32>) -> Option<Metatile> {
        let (size, cells) = (self.data.size, self.data.layers[layer].cells);
        let inside = (cell.x as u32) < size.x as u32 && (cell.y as u32) < size.y as u32;
        inside.then(|| Metatile::from_bits(cells[(cell.y * size.x + cell.x) as usize]))
    }

    /// What is in `cell`, unless it is outside the room.
    #[inline]
    pub fn get(&self, layer: usize, cell: Vec2<i32>) -> Option<Metatile> {
        let original = self.original(layer, cell)?;
        Some(self.changed(layer, cell).unwrap_or(original))
    }

    /// What the game has put in `cell`.
    #[inline(always)]
    pub fn changed(&self, layer: usize, cell: Vec2<i32>) -> Option<Metatile> {
        self.changes_of(layer)?.borrow().get(self.first_layer + layer as u8, cell)
    }

    /// Changes a cell inside the room. Returns false if `list`, the same every time, is full.
    #[track_caller]
    pub fn set(
        &mut self,
        list: &'static RefCell<Changes>,
        layer: usize,
        cell: Vec2<i32>,
        metatile: Metatile,
    ) -> bool {
        let metatiles = &self.data.metatiles;
        assert!(metatiles.index(metatile) < metatiles.count, "the metatile is past the last");
        let original = self.original(layer, cell).expect("the cell is outside the room");
        (self.changes, self.changed) = (Some(list), self.changed | 1 << layer);
        let change = (metatile != original).then_some(metatile);
        list.borrow_mut().set(self.first_layer + layer as u8, cell, change)
    }

    /// The tiles that `cell` covers.
    pub fn tiles_of(&self, cell: Vec2<i32>) -> Rect<i32> {
        let sides = &self.data.metatiles.sides;
        Rect::new(cell.x * sides.x.tiles, cell.y * sides.y.tiles, sides.x.tiles, sides.y.tiles)
    }

    /// What paints a layer, with `offset` added to each entry.
    #[inline(always)]
    pub fn source(&self, layer: usize, offset: u16) -> Source {
        let RoomData { metatiles, layers, size, size_in_tiles, .. } = self.data;
        Source {
            layer: layer as u8,
            size: *size_in_tiles,
            cells: layers[layer].cells.as_ptr().cast(),
            width: size.x,
            table: metatiles.cells.as_ptr(),
            sides: metatiles.sides,
            index_mask: metatiles.index_mask,
            offset,
        }
    }

    /// Writes the entries of `area`, in tiles. Outside the room they are the offset alone.
    ///
    /// # Safety
    ///
    /// `source` must be this grid's, `area` must not be empty, and the target must hold it.
    #[inline(never)]
    pub unsafe fn paint(&self, source: &Source, area: Rect<i32>, target: &Target) {
        // SAFETY: the caller vouches for it.
        unsafe { self.paint_inline(source, area, target) }
    }

    /// [`paint`](Self::paint) compiled for a [`Target::ring`], which is what scrolling uses.
    ///
    /// # Safety
    ///
    /// As [`paint`](Self::paint).
    #[inline(never)]
    pub unsafe fn paint_ring(&self, source: &Source, area: Rect<i32>, map: *mut u16) {
        // SAFETY: the caller vouches for it.
        unsafe { self.paint_inline(source, area, &Target::ring(map)) }
    }

    /// # Safety
    ///
    /// As [`paint`](Self::paint).
    #[inline(always)]
    unsafe fn paint_inline(&self, source: &Source, area: Rect<i32>, target: &Target) {
        let size = source.size;
        // SAFETY: the caller vouches for the target, and what is painted is inside the room.
        unsafe {
            if area.x | area.y | (size.x - area.right()) | (size.y - area.bottom()) < 0 {
                return self.paint_at_edge(source, area, *target);
            }
            if target.wrap.x < 0 {
                source.paint_block(area, target);
            } else {
                source.paint(area, target);
            }
            if self.changed != 0 {
                self.paint_changes(source, area, *target);
            }
        }
    }

    /// # Safety
    ///
    /// As [`paint`](Self::paint).
    #[inline(never)]
    unsafe fn paint_at_edge(&self, source: &Source, area: Rect<i32>, target: Target) {
        let Source { size, offset, .. } = *source;
        let inside = area.intersection(Rect::new(0, 0, size.x, size.y));
        // SAFETY: all of it lies in `area`.
        unsafe {
            let Some(inside) = inside else { return target.fill(area, offset) };
            let fill = |part: Rect<i32>| target.fill(part, offset);
            if inside.y != area.y {
                fill(Rect { height: inside.y - area.y, ..area });
            }
            if inside.bottom() != area.bottom() {
                fill(Rect { y: inside.bottom(), height: area.bottom() - inside.bottom(), ..area });
            }
            if inside.x != area.x {
                fill(Rect { x: area.x, width: inside.x - area.x, ..inside });
            }
            if inside.right() != area.right() {
                fill(Rect { x: inside.right(), width: area.right() - inside.right(), ..inside });
            }
            self.paint(source, inside, &target);
        }
    }

    /// # Safety
    ///
    /// As [`paint`](Self::paint), and `area` must be inside the room.
    #[inline(never)]
    unsafe fn paint_changes(&self, source: &Source, area: Rect<i32>, target: Target) {
        let Some(changes) = self.changes_of(source.layer.into()) else { return };
        let first = self.data.cell_at(area.position() * 8);
        let last = self.data.cell_at(vec2(area.right() - 1, area.bottom() - 1) * 8);
        let cells = Rect::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1);
        for (cell, metatile) in changes.borrow().within(self.first_layer + source.layer, cells) {
            // Painted as a room of one cell.
            let tiles = self.tiles_of(cell);
            let source = Source { cells: &raw const metatile, width: 1, ..*source };
            let target = Target { origin: target.origin - tiles.position(), ..target };
            if let Some(part) = tiles.intersection(area) {
                // SAFETY: the part lies in that cell and in `area`, and `set` checked the metatile.
                unsafe { source.paint(part.translate(-tiles.position()), &target) };
            }
        }
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        if let Some(changes) = self.changes {
            changes.borrow_mut().clear(self.first_layer, MAX_LAYERS as u8);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::Rng;
    use crate::room::{Metatiles, RoomLayer};
    use crate::video::{Cell, Depth, Pixels, TileData};

    /// A cell of the model: a metatile, two flips and a bank.
    type Plain = (u16, bool, bool, u16);

    fn pack((index, flip_x, flip_y, bank): Plain) -> Metatile {
        let metatile = Metatile::new(index).flip_x(flip_x).flip_y(flip_y);
        if bank == 0 { metatile } else { metatile.bank(bank) }
    }

    /// Sides of 2 often, for they have a routine of their own.
    fn side() -> impl Strategy<Value = i32> {
        prop_oneof![2 => Just(2), 1 => 1..7]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn painting_matches_a_tile_by_tile_model(
            (w, h) in (side(), side()),
            (columns, rows) in (1..24, 1..24),
            count in prop_oneof![1..20i32, 1024..1026i32],
            seed: u32,
        ) {
            let mut rng = Rng::new(seed);
            let table: Vec<_> = (0..count * w * h).map(|_| {
                let cell = Cell::new(rng.range(0..900) as u16).bank(rng.range(0..4) as u16);
                cell.flip_x(rng.range(0..2) == 0).flip_y(rng.range(0..2) == 0)
            }).collect();
            let random_cell = |rng: &mut Rng| -> Plain {
                let (index, flips) = (count - 1 - rng.range(0..count.min(9)), rng.range(0..8));
                let bank = if count > 1024 { 0 } else { rng.range(-4..5).max(0) };
                (index as u16, flips & 5 == 1, flips & 6 == 2, bank as u16)
            };
            let mut model: Vec<_> = (0..columns * rows).map(|_| random_cell(&mut rng)).collect();
            let cells = Vec::leak(model.iter().copied().map(pack).collect());
            let data = Box::leak(Box::new(RoomData::new(
                TileData::new(Depth::Colors16, Pixels::new(&[0; 900 * 8])),
                &[],
                Metatiles::new(vec2(w, h), table.clone().leak()),
                columns as usize,
                vec![RoomLayer::new(cells)].leak(),
            )));
            let list = Box::leak(Box::new(RefCell::new(Changes::new())));
            let mut grid = Grid::new(data, 3);
            let offset = 100 | 5 << 12;

            for round in 0..24 {
                if round >= 8 {
                    let cell = vec2(rng.range(0..columns), rng.range(0..rows));
                    let new = random_cell(&mut rng);
                    model[(cell.y * columns + cell.x) as usize] = new;
                    prop_assert!(grid.set(list, 0, cell, pack(new)));
                    prop_assert_eq!(grid.get(0, cell), Some(pack(new)));
                }
                let expected = |x: i32, y: i32| {
                    if x < 0 || y < 0 || x >= columns * w || y >= rows * h {
                        return offset;
                    }
                    let (index, flip_x, flip_y, bank) = model[(y / h * columns + x / w) as usize];
                    let x = if flip_x { w - 1 - x % w } else { x % w };
                    let y = if flip_y { h - 1 - y % h } else { y % h };
                    let cell = table[((i32::from(index) * h + y) * w + x) as usize];
                    cell.flip_x(flip_x).flip_y(flip_y).to_bits() + (bank << 12) + offset
                };
                let even = if round % 3 == 0 { !1 } else { !0 };
                let [x, y] = [columns * w, rows * h].map(|len| rng.range(-6..len + 2) & even);
                let [width, height] = [(); 2].map(|()| (rng.range(1..33) & even).max(1));
                let area = Rect::new(x, y, width, height);
                let mut words = [u32::MAX; 512];
                let base = words.as_mut_ptr().cast();
                let ring = round % 2 == 1;
                let target = if ring { Target::ring(base) } else { Target::flat(base, area, 32) };
                // SAFETY: the buffer holds 32×32 entries, and the area is no larger.
                unsafe { grid.paint(&grid.source(0, offset), area, &target) };

                let mut wanted = [u16::MAX; 1024];
                let corner = if ring { vec2(0, 0) } else { area.position() };
                for (x, y) in (0..width * height).map(|n| (x + n % width, y + n / width)) {
                    let (column, row) = ((x - corner.x) & 31, (y - corner.y) & 31);
                    wanted[(row * 32 + column) as usize] = expected(x, y);
                }
                prop_assert_eq!(bytemuck::cast_slice::<u32, u16>(&words), &wanted[..]);
            }
        }
    }
}
