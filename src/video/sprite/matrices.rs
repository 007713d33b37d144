//! The 32 matrices of a frame. Equal ones share a number, which a hash table finds.

use core::cell::Cell;
use core::hint::cold_path;

use super::draw::Place;
use super::entry::{self, FLIP_X, FLIP_Y};
use super::list::{List, SERIAL_STEP};
use crate::far::far;
use crate::hw::mmio::OBJ_PA;
use crate::math::Matrix;
use crate::rt::MainOnly;

pub(super) const MATRICES: usize = 32;
const SLOTS: usize = 128;
/// What [`share`] returns when all the matrices are taken.
const NO_NUMBER: u32 = MATRICES as u32;

/// A matrix for many sprites. Drawing with it takes little longer than drawing without a transform.
///
/// It remembers which of the frame's 32 matrices it is, where
/// [`transform`](super::Placed::transform) has to look that up for each sprite. It takes one of them
/// only in frames that show it, and it can be kept from frame to frame.
///
/// ```no_run
/// use vblank::math::Transform;
/// use vblank::prelude::*;
/// use vblank::video::sprite::SharedMatrix;
///
/// fn draw_coins(display: &mut Display, coin: &Sprite, spin: Angle) -> Result<(), Error> {
///     let spun = SharedMatrix::new(Transform::IDENTITY.rotate(spin).matrix()?);
///     for x in (8..240).step_by(16) {
///         display.draw(coin.centered_at(vec2(x, 80)).shared_transform(&spun))?;
///     }
///     Ok(())
/// }
/// ```
#[derive(Clone, Debug)]
pub struct SharedMatrix {
    /// For each way of flipping it, a frame's serial plus its number in that frame.
    tickets: [Cell<u32>; 4],
    matrix: Matrix,
}

impl SharedMatrix {
    /// Takes nothing until it is drawn with.
    #[inline(always)]
    #[must_use]
    pub const fn new(matrix: Matrix) -> Self {
        Self { tickets: [const { Cell::new(0) }; 4], matrix }
    }
}

/// A matrix as two words: `pa` and `pb`, then `pc` and `pd`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Terms(pub u32, pub u32);

impl Terms {
    /// An affine sprite has no flip bits, so its matrix does the flipping.
    #[inline(always)]
    pub const fn flipped(self, style: u32) -> Self {
        #[inline(always)]
        const fn negated(row: u32) -> u32 {
            let left = (row as i16).saturating_neg();
            let right = ((row >> 16) as i16).saturating_neg();
            left as u16 as u32 | (right as u32) << 16
        }
        Self(
            if style & FLIP_X == 0 { self.0 } else { negated(self.0) },
            if style & FLIP_Y == 0 { self.1 } else { negated(self.1) },
        )
    }
}

/// Where a draw's matrix comes from.
#[derive(Clone, Copy, Debug)]
pub(super) enum Source<'a> {
    Own(Matrix),
    Shared(&'a SharedMatrix),
}

impl Source<'_> {
    #[inline(always)]
    pub const fn terms(self) -> Terms {
        let matrix = match self {
            Self::Own(matrix) => matrix,
            Self::Shared(shared) => shared.matrix,
        };
        // SAFETY: both are eight bytes of plain integers.
        unsafe { core::mem::transmute::<Matrix, Terms>(matrix) }
    }
}

type Share = fn(u32, u32, &List) -> u32;

/// The code for transforms. Draws reach it through here, which keeps it out of games that have none.
#[derive(Debug)]
pub(super) struct Routines {
    share: Share,
    pub place: Place,
}

/// A draw's transform.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn<'a> {
    pub source: Source<'a>,
    pub routines: &'static Routines,
}

impl<'a> Turn<'a> {
    #[inline(always)]
    pub const fn new(source: Source<'a>) -> Self {
        Self { source, routines: &Routines { share, place: super::turned::place } }
    }

    /// The number of the matrix, with the flips of `style`, unless all are taken by others.
    #[inline(always)]
    pub fn number(self, list: &List, style: u32) -> Option<u32> {
        let mut ticket = None;
        if let Source::Shared(shared) = self.source {
            let held = &shared.tickets[entry::flips(style)];
            let number = held.get().wrapping_sub(list.serial.get());
            if number < SERIAL_STEP {
                return Some(number);
            }
            cold_path();
            ticket = Some(held);
        }
        let Terms(top, bottom) = self.source.terms().flipped(style);
        let number = far!(self.routines.share, Share)(top, bottom, list);
        if number >= NO_NUMBER {
            return None;
        }
        if let Some(ticket) = ticket {
            ticket.set(list.serial.get().wrapping_add(number));
        }
        Some(number)
    }
}

#[repr(C)]
struct Table {
    /// One more than a matrix's number, at or after the place that its terms hash to; or 0.
    slots: [Cell<u8>; SLOTS],
    terms: [Cell<Terms>; MATRICES],
}

static TABLE: MainOnly<Table> = MainOnly::new(Table {
    slots: [const { Cell::new(0) }; _],
    terms: [const { Cell::new(Terms(0, 0)) }; _],
});

/// A matrix's number, and the free slot for it if the frame does not have it yet.
pub(super) struct Found {
    pub number: u32,
    free_slot: Option<&'static Cell<u8>>,
}

/// Finds a number for `terms`, unless all are taken by others. Nothing changes until it is taken.
#[inline(always)]
pub(super) fn find(list: &List, terms: Terms) -> Option<Found> {
    let table = TABLE.get(list.main());
    // Multiplying by 2^32 over the golden ratio mixes every bit into the top ones.
    let hash = (terms.0 ^ terms.1 << 7 ^ terms.1 >> 25).wrapping_mul(0x9E37_79B1);
    let mut place = (hash >> (u32::BITS - SLOTS.ilog2())) as usize;
    // Most of the slots are free, so this ends, and mostly at once.
    let mut slot = &table.slots[place];
    while slot.get() != 0 {
        cold_path();
        let number = (slot.get() as usize).wrapping_sub(1) % MATRICES;
        let held = table.terms[number].get();
        if held.0 == terms.0 && held.1 == terms.1 {
            return Some(Found { number: number as u32, free_slot: None });
        }
        place = place.wrapping_add(1) % SLOTS;
        slot = &table.slots[place];
    }
    let number = list.matrix_count.get() as u32;
    if number < NO_NUMBER { Some(Found { number, free_slot: Some(slot) }) } else { None }
}

impl Found {
    /// Makes `terms`, for which this was just found, a matrix of the frame.
    #[inline(always)]
    pub fn take(self, list: &List, terms: Terms) {
        let Some(slot) = self.free_slot else { return };
        let number = self.number as usize % MATRICES;
        TABLE.get(list.main()).terms[number].set(terms);
        slot.set(number as u8 + 1);
        list.matrix_count.set(number + 1);
        list.upload_matrices.set(Some(upload));
    }
}

/// The number of the matrix with these rows, or [`NO_NUMBER`].
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.sprite_matrix"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn share(top: u32, bottom: u32, list: &List) -> u32 {
    let terms = Terms(top, bottom);
    let Some(found) = find(list, terms) else { return NO_NUMBER };
    let number = found.number;
    found.take(list, terms);
    number
}

/// Writes the frame's matrices to OAM, and forgets them.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.sprite_matrix_upload"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
extern "C" fn upload(list: &List) {
    let table = TABLE.get(list.main());
    let mut term = const { OBJ_PA.index(0).as_usize() } as *mut u16;
    let mut matrix = table.terms.as_ptr();
    let end = matrix.wrapping_add(list.matrix_count.get());
    // SAFETY: the table and OAM each have 32 matrices, OAM's with a term in each of its entries.
    // The slots are cells, aligned as the terms are.
    unsafe {
        while matrix != end {
            let Terms(top, bottom) = (*matrix).get();
            term.write_volatile(top as u16);
            term.add(4).write_volatile((top >> 16) as u16);
            term.add(8).write_volatile(bottom as u16);
            term.add(12).write_volatile((bottom >> 16) as u16);
            term = term.wrapping_add(16);
            matrix = matrix.add(1);
        }
        table.slots.as_ptr().cast::<[u32; SLOTS / 4]>().cast_mut().write([0; _]);
    }
    list.matrix_count.set(0);
}
