//! Changed cells that outlast their room, and go into a save.

use super::{CellError, Metatile, Room};
use crate::math::{Vec2, vec2};
use crate::save::{Reader, Save, Writer};

use super::changes::LAYER_BITS;

/// One changed cell, as it is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Kept {
    /// The room's number, above the layer's index.
    owner: u16,
    cell: Vec2<u16>,
    metatile: Metatile,
}

impl Kept {
    const NONE: Self = Self { owner: 0, cell: vec2(0, 0), metatile: Metatile::EMPTY };

    #[track_caller]
    fn new(number: u16, layer: usize, cell: Vec2<i32>, metatile: Metatile) -> Self {
        assert!(number <= u16::MAX >> LAYER_BITS, "a room's number is 0 to 8191");
        let owner = number << LAYER_BITS | layer as u16;
        Self { owner, cell: vec2(cell.x as u16, cell.y as u16), metatile }
    }

    fn number(&self) -> u16 {
        self.owner >> LAYER_BITS
    }

    fn layer(&self) -> usize {
        usize::from(self.owner) % (1 << LAYER_BITS)
    }
}

/// Up to `N` changed cells of any number of rooms, kept from one visit to the next. It is a plain
/// value of 8 bytes a cell, and can be [saved](Save).
///
/// The game gives each room a number from 0 to 8,191: in a world, its
/// [`room_index`](super::Map::room_index).
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::room::{KeptCells, Metatile};
///
/// static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
/// const WALLS: usize = CELLAR.layer_index("Walls").unwrap();
///
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let mut kept = KeptCells::<100>::new();
/// let mut room = Room::load(&mut gba.display, &CELLAR)?;
/// kept.set_cell(0, &mut room, WALLS, vec2(14, 8), Metatile::EMPTY)?;
/// drop(room);
///
/// let mut room = Room::load(&mut gba.display, &CELLAR)?;
/// kept.restore(0, &mut room)?;
/// assert_eq!(room.cell(WALLS, vec2(14, 8)), Some(Metatile::EMPTY));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct KeptCells<const N: usize> {
    len: usize,
    /// In no order.
    list: [Kept; N],
}

impl<const N: usize> KeptCells<N> {
    /// With no cell.
    #[must_use]
    pub const fn new() -> Self {
        const { assert!(N <= u16::MAX as usize, "KeptCells holds at most 65535 cells") };
        Self { len: 0, list: [Kept::NONE; N] }
    }

    /// How many cells it holds.
    #[must_use]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds none.
    #[must_use]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// [`Room::set_cell`], and keeps the change. A cell that is put back is forgotten.
    ///
    /// It searches the cells that are kept. A game that changes many calls [`Room::set_cell`], and
    /// [`store`](Self::store) before it leaves the room or saves.
    ///
    /// # Errors
    ///
    /// As [`Room::set_cell`], and if `N` other cells are kept. Nothing is then changed.
    ///
    /// # Panics
    ///
    /// As [`Room::set_cell`], and if `number` is past 8,191.
    #[track_caller]
    pub fn set_cell(
        &mut self,
        number: u16,
        room: &mut Room,
        layer: usize,
        cell: Vec2<i32>,
        metatile: Metatile,
    ) -> Result<(), CellError> {
        let new = Kept::new(number, layer, cell, metatile);
        let is_same_cell = |kept: &Kept| kept.cell == new.cell && kept.owner == new.owner;
        let place = self.list[..self.len].iter().position(is_same_cell).unwrap_or(self.len);
        let is_change = room.grid.in_rom(layer, cell) != Some(metatile);
        if is_change && place == N {
            return Err(CellError::TooManyKept);
        }
        room.set_cell(layer, cell, metatile)?;
        if is_change {
            self.list[place] = new;
            self.len = self.len.max(place + 1);
        } else if place < self.len {
            self.len -= 1;
            self.list[place] = self.list[self.len];
        }
        Ok(())
    }

    /// Keeps every changed cell of `room`, in place of those that were kept under `number`.
    ///
    /// ```no_run
    /// # use vblank::room::{CellError, KeptCells, Room};
    /// fn leave_mine(kept: &mut KeptCells<500>, mine: &Room, caved_in: bool) -> Result<(), CellError> {
    ///     if caved_in {
    ///         kept.forget(0);
    ///         return Ok(());
    ///     }
    ///     kept.store(0, mine)
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// If they do not fit beside those of other rooms. Nothing is then changed.
    ///
    /// # Panics
    ///
    /// If `number` is past 8,191.
    #[track_caller]
    pub fn store(&mut self, number: u16, room: &Room) -> Result<(), CellError> {
        let others = self.list[..self.len].iter().filter(|kept| kept.number() != number).count();
        if others + room.grid.changes().count() > N {
            return Err(CellError::TooManyKept);
        }
        self.forget(number);
        for (layer, cell, metatile) in room.grid.changes() {
            self.list[self.len] = Kept::new(number, layer, cell, metatile);
            self.len += 1;
        }
        Ok(())
    }

    /// Changes `room` as is kept under `number`. Call it before the room's first commit, when the
    /// cells need no place in the draw queue.
    ///
    /// # Errors
    ///
    /// As [`Room::set_cell`]; a later call goes on where that one ended. Or if the room has no such
    /// layer, cell or metatile, as after a map was edited; the other cells are then changed.
    pub fn restore(&self, number: u16, room: &mut Room) -> Result<(), CellError> {
        let mut result = Ok(());
        for kept in self.list[..self.len].iter().filter(|kept| kept.number() == number) {
            let (data, cell) = (room.data(), kept.cell.map(i32::from));
            let is_known = kept.layer() < data.layers.len()
                && room.grid.index(cell).is_some()
                && data.metatiles.index(kept.metatile) < data.metatiles.count;
            if is_known {
                room.set_cell(kept.layer(), cell, kept.metatile)?;
            } else {
                result = Err(CellError::NotInRoom);
            }
        }
        result
    }

    /// Forgets the cells that are kept under `number`. A room that is loaded stays as it is.
    pub fn forget(&mut self, number: u16) {
        let old_len = core::mem::take(&mut self.len);
        for place in 0..old_len {
            if self.list[place].number() != number {
                self.list[self.len] = self.list[place];
                self.len += 1;
            }
        }
    }
}

impl<const N: usize> Default for KeptCells<N> {
    fn default() -> Self {
        Self::new()
    }
}

/// A count and then the cells, so a later release of a game may raise `N`.
impl<const N: usize> Save for KeptCells<N> {
    const MAX_SIZE: usize = u16::MAX_SIZE + N * <(u16, Vec2<u16>, u16)>::MAX_SIZE;

    fn write(&self, to: &mut Writer<'_>) {
        (self.len as u16).write(to);
        for kept in &self.list[..self.len] {
            (kept.owner, kept.cell, kept.metatile.to_bits()).write(to);
        }
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        let mut all = Self::new();
        all.len = u16::read(from)?.into();
        for kept in all.list.get_mut(..all.len)? {
            let (owner, cell, bits) = Save::read(from)?;
            *kept = Kept { owner, cell, metatile: Metatile::from_bits(bits) };
        }
        Some(all)
    }
}
