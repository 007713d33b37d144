//! A room's terrain as one byte a cell, and the quick routines that read it.
//!
//! `include_room!` works out what all the layers of each cell come to, and a changed cell carries
//! its own byte. The routines of ground.s take the common case: a short move inside the room. They
//! decline any other, which sweep.rs then does in full.

use super::RoomData;
use super::changes::Changes;
use super::sweep::{Body, Stops};
use crate::math::{Rect, Vec2, vec2};

/// What the layers of a cell come to. Of whole cells, each stops what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(super) struct Code(pub u8);

impl Code {
    /// No layer has terrain there.
    pub const NOTHING: Self = Self(0);
    pub const OPEN: Self = Self(1);
    pub const ONE_WAY: Self = Self(2);
    pub const SOLID: Self = Self(3);
    /// Masks decide, pixel by pixel.
    pub const SHAPED: Self = Self(4);
}

/// The longest move along each axis that [`Ground::sweep`] takes, in 256ths of a pixel: one tile,
/// so that it enters at most one row and one column of cells.
pub(super) const STEP: i32 = 1 << TILE_SHIFT;
pub(super) const TILE_SHIFT: u32 = 11;

/// The bits in which [`Ground::find`] passes a width or a height.
const SPAN_BITS: u32 = 12;

/// A cell of the room in one register, its row above its column, or else one of two answers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(transparent)]
pub(super) struct Found(i32);

impl Found {
    pub const NONE: Self = Self(-1);
    /// The routine declined.
    pub const UNKNOWN: Self = Self(-2);

    #[inline(always)]
    pub fn at(cell: Vec2<i32>) -> Self {
        Self(cell.y << 16 | cell.x)
    }

    #[inline(always)]
    pub fn cell(self) -> Vec2<i32> {
        vec2(self.0 & 0xFFFF, (self.0 as u32 >> 16) as i32)
    }
}

/// What the quick routines need of a room, copied out of ROM, which is slow to read.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Ground {
    /// In 256ths of a pixel. It is 0 for a room with no codes, so that nothing is inside.
    extent: Vec2<i32>,
    /// 2^32 over a cell's size in pixels, rounded up.
    reciprocal: Vec2<u32>,
    codes: *const Code,
    /// In cells.
    pub width: i32,
    /// The table, once a cell has been changed.
    pub changes: Option<&'static Changes>,
    /// The number of the first cell in `changes`.
    pub first: u32,
    /// The extent, or 0 for a room with masks, which the sweep knows nothing of.
    swept_extent: Vec2<i32>,
}

#[cfg(target_os = "none")]
mod console {
    use core::mem::offset_of;

    use super::super::changes::{self, Change};
    use super::super::in_order;
    use super::*;

    in_order!(Ground: extent, reciprocal, codes, width, changes);
    in_order!(Body: start, len);

    core::arch::global_asm!(
        include_str!("ground.s"),
        reciprocal = const offset_of!(Ground, reciprocal),
        swept_extent = const offset_of!(Ground, swept_extent),
        codes = const offset_of!(Ground, codes),
        changes = const offset_of!(Ground, changes),
        width = const offset_of!(Ground, width),
        first = const offset_of!(Ground, first),
        step = const STEP,
        span_bits = const SPAN_BITS,
        none = const Found::NONE.0,
        unknown = const Found::UNKNOWN.0,
        tile_shift = const TILE_SHIFT,
        one_way = const Code::ONE_WAY.0,
        solid = const Code::SOLID.0,
        left = const Stops::LEFT.0,
        right = const Stops::RIGHT.0,
        ceiling = const Stops::CEILING.0,
        floor = const Stops::FLOOR.0,
        spread = const changes::SPREAD,
        bucket_shift = const changes::BUCKET_SHIFT,
        layer_bits = const changes::LAYER_BITS,
        list = const offset_of!(Changes, list),
        key = const offset_of!(Change, key) as i32 - size_of::<Change>() as i32,
        next = const offset_of!(Change, next) as i32 - size_of::<Change>() as i32,
        code = const offset_of!(Change, code) as i32 - size_of::<Change>() as i32,
    );

    #[allow(improper_ctypes, reason = "the layouts are checked above")]
    unsafe extern "C" {
        /// Gives the bits of [`Stops`], or -1 if it declines.
        safe fn __vblank_ground_sweep(ground: &Ground, body: &mut Body, dx: i32, dy: i32) -> i32;
        /// `query` is the width and the height less one, from the top down, and then the code.
        safe fn __vblank_ground_find(ground: &Ground, x: i32, y: i32, query: u32) -> Found;
    }

    /// Hides which routine this is, so that it is called through a register. The linker's way of
    /// reaching IWRAM from ROM takes half as long again.
    #[inline(always)]
    fn through_register<Routine: Copy>(routine: Routine) -> Routine {
        // SAFETY: `Routine` is a function pointer, and comes back unchanged.
        unsafe {
            let mut address: *const () = core::mem::transmute_copy(&routine);
            core::arch::asm!("/* {} */", inout(reg) address, options(nostack, preserves_flags, readonly));
            core::mem::transmute_copy(&address)
        }
    }

    #[inline(always)]
    pub fn sweep(ground: &Ground, body: &mut Body, dx: i32, dy: i32) -> i32 {
        through_register::<extern "C" fn(_, _, _, _) -> _>(__vblank_ground_sweep)(
            ground, body, dx, dy,
        )
    }

    #[inline(always)]
    pub fn find(ground: &Ground, x: i32, y: i32, query: u32) -> Found {
        through_register::<extern "C" fn(_, _, _, _) -> _>(__vblank_ground_find)(
            ground, x, y, query,
        )
    }
}

/// On the host the routines decline everything.
#[cfg(not(target_os = "none"))]
mod console {
    use super::*;

    pub fn sweep(_: &Ground, _: &mut Body, _: i32, _: i32) -> i32 {
        -1
    }

    pub fn find(_: &Ground, _: i32, _: i32, _: u32) -> Found {
        Found::UNKNOWN
    }
}

impl Ground {
    #[inline(always)]
    pub fn new(data: &'static RoomData, first: u32) -> Self {
        let tiles = if data.codes.is_empty() { vec2(0, 0) } else { data.size_in_tiles };
        let extent = vec2(tiles.x << TILE_SHIFT, tiles.y << TILE_SHIFT);
        Self {
            extent,
            swept_extent: if data.shapes.is_some() { vec2(0, 0) } else { extent },
            reciprocal: data.metatiles.reciprocal,
            codes: data.codes.as_ptr().cast(),
            changes: None,
            width: data.size.x,
            first,
        }
    }

    /// The code of the cell at `index`, unless the room has no codes.
    ///
    /// # Safety
    ///
    /// The room must have such a cell.
    #[inline(always)]
    pub unsafe fn code(&self, index: u32) -> Option<Code> {
        if self.extent.x == 0 {
            return None;
        }
        if let Some(changes) = self.changes
            && let Some(change) = changes.any_of_cell(self.first + index)
        {
            return Some(change.code.get());
        }
        // SAFETY: a room that has codes has one for each cell.
        Some(unsafe { *self.codes.add(index as usize) })
    }

    /// Moves `body` across and then down, among whole cells. It declines, and changes nothing, if
    /// the move is longer than [`STEP`] or not wholly inside the room, or the room has masks.
    #[inline(always)]
    pub fn sweep(&self, body: &mut Body, [dx, dy]: [i32; 2]) -> Option<Stops> {
        let bits = console::sweep(self, body, dx, dy);
        (bits >= 0).then_some(Stops(bits as u32))
    }

    /// [`sweep`](Self::sweep) for a caller that knows there to be no mask near.
    #[inline(always)]
    pub fn sweep_whole_cells(&self, body: &mut Body, distance: [i32; 2]) -> Option<Stops> {
        Self { swept_extent: self.extent, ..*self }.sweep(body, distance)
    }

    /// The first cell under `pixels`, row after row, with a code of `least` or more. It declines
    /// an area that is empty, huge, or not wholly inside the room.
    #[inline(always)]
    pub fn find(&self, pixels: Rect<i32>, least: Code) -> Found {
        let [across, down] =
            [pixels.width.wrapping_sub(1) as u32, pixels.height.wrapping_sub(1) as u32];
        if (across | down) >> SPAN_BITS != 0 {
            return Found::UNKNOWN;
        }
        let query = (across << SPAN_BITS | down) << (32 - 2 * SPAN_BITS) | u32::from(least.0);
        console::find(self, pixels.x, pixels.y, query)
    }
}
