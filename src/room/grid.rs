//! A room's cells as they are now: those in ROM, under those that the game has changed.

use core::ops::Range;

use super::changes::{self, Changes};
use super::ground::{Code, Ground};
use super::metatile::{BANK, FLIP_X, FLIP_Y};
use super::{CellError, Collision, Metatile, RoomData, Terrain};
use crate::math::{Vec2, vec2};

/// Each grid has this many numbers for its cells. A cartridge holds no more.
const CELL_NUMBERS: u32 = 1 << 24;

#[derive(Debug)]
#[repr(C)]
pub(super) struct Grid {
    /// A bit for each layer that has had a change.
    changed: u8,
    /// A bit for each layer that may have terrain.
    terrain_layers: u8,
    /// A bit for each layer whose own cells have terrain.
    own_terrain: u8,
    layer_count: u8,
    pub data: &'static RoomData,
    pub ground: Ground,
}

#[inline(always)]
fn has_bit(bits: u8, layer: usize) -> bool {
    u32::from(bits).wrapping_shr(layer as u32) & 1 != 0
}

/// What the terrain of a cell's layers comes to, given from the front.
#[inline(always)]
fn code_of(terrain: impl Iterator<Item = &'static Terrain>) -> Code {
    let mut code = Code::NOTHING;
    for terrain in terrain {
        match terrain.collision {
            None => code = code.max(Code::OPEN),
            Some(Collision::Open) => return code.max(Code::OPEN),
            // A shape adds to what is behind it.
            Some(_) if !terrain.mask.is_empty() => code = Code::SHAPED,
            Some(Collision::OneWay) => return code.max(Code::ONE_WAY),
            Some(Collision::Solid) => return Code::SOLID,
        }
    }
    code
}

impl Grid {
    /// `id`, 0 to 3, must differ from that of every other grid that is changed.
    #[inline(always)]
    pub fn new(data: &'static RoomData, id: u8) -> Self {
        let ground = Ground::new(data, 0);
        let mut grid = Self {
            changed: 0,
            terrain_layers: data.terrain_layers,
            own_terrain: data.terrain_layers,
            layer_count: data.layers.len() as u8,
            data,
            ground,
        };
        grid.set_id(id);
        grid
    }

    /// For a grid that has not been changed.
    #[inline(always)]
    pub fn set_id(&mut self, id: u8) {
        self.ground.first = u32::from(id) * CELL_NUMBERS;
    }

    /// Those of its cells, in the table of changes.
    pub fn numbers(&self) -> Range<u32> {
        self.ground.first..self.ground.first + CELL_NUMBERS
    }

    /// The place of `cell` in each layer, unless it is outside the room.
    #[inline(always)]
    pub fn index(&self, cell: Vec2<i32>) -> Option<u32> {
        let width = self.ground.width;
        let inside = (cell.x as u32) < width as u32 && (cell.y as u32) < self.data.size.y as u32;
        inside.then(|| (cell.y * width + cell.x) as u32)
    }

    #[inline(always)]
    fn original(&self, layer: usize, index: u32) -> Metatile {
        Metatile::from_bits(self.data.layers[layer].cells[index as usize])
    }

    /// What the game has put in the cell at `index`.
    #[inline(always)]
    fn change(&self, layer: usize, index: u32) -> Option<Metatile> {
        if !has_bit(self.changed, layer) {
            return None;
        }
        Some(
            self.ground
                .changes?
                .get(changes::key(self.ground.first + index, layer))?
                .metatile
                .get(),
        )
    }

    /// What is in `cell`, unless it is outside the room.
    #[inline]
    pub fn get(&self, layer: usize, cell: Vec2<i32>) -> Option<Metatile> {
        assert!(layer < self.data.layers.len(), "the room has no such layer");
        let index = self.index(cell)?;
        Some(self.change(layer, index).unwrap_or_else(|| self.original(layer, index)))
    }

    /// What the room's data has in `cell`, unless it is outside the room.
    pub fn in_rom(&self, layer: usize, cell: Vec2<i32>) -> Option<Metatile> {
        Some(self.original(layer, self.index(cell)?))
    }

    /// The layer, the place and the metatile of each cell that differs from the room's data.
    pub fn changes(&self) -> impl Iterator<Item = (usize, Vec2<i32>, Metatile)> {
        let all = self.ground.changes.map_or(&[][..], Changes::all);
        all.iter().filter(|change| self.numbers().contains(&change.number())).map(|change| {
            let (index, width) = ((change.number() - self.ground.first) as i32, self.ground.width);
            (change.layer(), vec2(index % width, index / width), change.metatile.get())
        })
    }

    /// The metatile of one layer in the cell at `index`, if it has terrain there, and that terrain.
    #[inline(always)]
    pub fn placed_terrain(&self, layer: usize, index: u32) -> Option<(Metatile, &'static Terrain)> {
        let metatile = match self.change(layer, index) {
            Some(metatile) => metatile,
            None if has_bit(self.own_terrain, layer) => self.original(layer, index),
            None => return None,
        };
        Some((metatile, (*self.data.terrain.get(self.data.metatiles.index(metatile))?)?))
    }

    /// The terrain that one layer has in the cell at `index`.
    #[inline(always)]
    pub fn terrain(&self, layer: usize, index: u32) -> Option<&'static Terrain> {
        Some(self.placed_terrain(layer, index)?.1)
    }

    /// The layers that may have terrain.
    #[inline(always)]
    pub fn layers_with_terrain(&self) -> FromFront {
        FromFront { bits: self.terrain_layers, above: self.layer_count.into() }
    }

    /// What the layers of `cell` come to. Outside the room is nothing.
    #[inline(always)]
    pub fn code(&self, cell: Vec2<i32>) -> Code {
        let Some(index) = self.index(cell) else { return Code::NOTHING };
        // SAFETY: the cell is inside the room.
        unsafe { self.code_at(index) }
    }

    /// # Safety
    ///
    /// The room must have a cell at `index`.
    #[inline(always)]
    pub unsafe fn code_at(&self, index: u32) -> Code {
        // SAFETY: the caller vouches for it.
        unsafe { self.ground.code(index) }.unwrap_or_else(|| self.code_from_layers(index))
    }

    #[inline(never)]
    fn code_from_layers(&self, index: u32) -> Code {
        code_of(self.layers_with_terrain().filter_map(|layer| self.terrain(layer, index)))
    }

    /// Changes a cell inside the room, and returns what was there. `changes` is the same every time.
    #[track_caller]
    #[inline(never)]
    pub fn set(
        &mut self,
        changes: &'static Changes,
        layer: usize,
        cell: Vec2<i32>,
        metatile: Metatile,
    ) -> Result<Metatile, CellError> {
        let (data, kind) = (self.data, self.data.metatiles.index(metatile));
        assert!(kind < data.metatiles.count, "the metatile is past the last");
        let index = self.index(cell).expect("the cell is outside the room");
        let original = self.original(layer, index);
        let key = changes::key(self.ground.first + index, layer);
        let earlier = changes.get(key);
        let before = earlier.map_or(original, |change| change.metatile.get());
        if metatile == original {
            if earlier.is_some() {
                changes.remove(key);
                self.update_code(changes, index);
            }
            return Ok(before);
        }
        let change = earlier.or_else(|| changes.add(key)).ok_or(CellError::TooManyChanges)?;
        change.metatile.set(metatile);
        if data.layers[layer].entries.is_some() {
            change.entry.set(self.entry(metatile));
        }
        self.ground.changes = Some(changes);
        self.changed |= 1 << layer;
        self.terrain_layers |= 1 << layer;
        if self.terrain_layers == 1 << layer {
            // No other layer has a say, or a change to keep in step.
            change.code.set(code_of(data.terrain.get(kind).copied().flatten().into_iter()));
        } else {
            self.update_code(changes, index);
        }
        Ok(before)
    }

    /// Gives each change to the cell at `index` the code that its layers come to.
    #[inline(never)]
    fn update_code(&self, changes: &Changes, index: u32) {
        let mut of_cell = changes.of_cell(self.ground.first + index).peekable();
        if of_cell.peek().is_some() {
            let code = self.code_from_layers(index);
            of_cell.for_each(|change| change.code.set(code));
        }
    }

    /// The entry of a metatile that is one tile, before the layer's offset.
    #[inline(never)]
    pub fn entry(&self, metatile: Metatile) -> u16 {
        let (metatiles, bits) = (&self.data.metatiles, metatile.to_bits());
        let tile = metatiles.cells[metatiles.index(metatile)];
        let tile = tile.flip_x(bits & FLIP_X != 0).flip_y(bits & FLIP_Y != 0);
        tile.to_bits().wrapping_add((bits & BANK & !metatiles.index_mask) << 2)
    }
}

impl Drop for Grid {
    fn drop(&mut self) {
        if let Some(changes) = self.ground.changes {
            changes.clear(self.numbers());
        }
    }
}

/// The indices of some layers, from the front.
#[derive(Clone, Copy)]
pub(super) struct FromFront {
    bits: u8,
    /// One more than the next index to try.
    above: usize,
}

impl FromFront {
    #[inline(always)]
    pub fn behind(self, layer: usize) -> Self {
        Self { above: self.above.min(layer), ..self }
    }
}

impl Iterator for FromFront {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        loop {
            self.above = self.above.checked_sub(1)?;
            if has_bit(self.bits, self.above) {
                return Some(self.above);
            }
        }
    }
}
