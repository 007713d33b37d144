//! Shows the sprites of an earlier frame again.
//!
//! They are read back from OAM when a game first asks, so other frames pay nothing for this.

use core::cell::Cell;

use super::arrange::{self, steps};
use super::entry::{self, CONTINUES, DEPTH, DEPTH_SHIFT, Entry, MATRIX, MATRIX_SHIFT};
use super::list::{List, SERIAL_STEP, SPRITES, Uses};
use super::matrices::{self, MATRICES, Terms};
use super::{overflow, withdraw};
use crate::hw::block::copy_words;
use crate::hw::mmio::{OBJ_ATTR0, OBJ_PA, OBJ_PB, OBJ_PC, OBJ_PD};
use crate::math::Fixed16;
use crate::rt::MainOnly;
use crate::video::Display;

struct Kept {
    /// The latest frame that showed them.
    serial: Cell<u32>,
    /// A part of `buffer`, unless they were multiplexed.
    entries: Cell<Option<&'static [Cell<Entry>]>>,
    buffer: [Cell<Entry>; SPRITES],
    matrices: [Cell<Terms>; MATRICES],
}

#[crate::ewram(zeroed)]
static KEPT: MainOnly<Kept> = MainOnly::new(Kept {
    serial: Cell::new(0),
    entries: Cell::new(None),
    buffer: [const { Cell::new(Entry::ZERO) }; _],
    matrices: [const { Cell::new(Terms(0, 0)) }; _],
});

impl Display {
    /// Has the next commit show the sprites that are on screen again, with no need to draw them:
    /// for a fade, or under a menu.
    ///
    /// Call it in each frame for as long as they are to stay. Sprites that are drawn meanwhile show
    /// in front of the kept ones of their priority, and are not kept themselves. Kept ones give way
    /// if there is no room for both, and go when their [`Sprite`](super::Sprite) or palette is
    /// dropped.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// fn fade_out(display: &mut Display) {
    ///     for level in 0..=32 {
    ///         display.fade(Color::BLACK, level);
    ///         display.keep_sprites();
    ///         display.commit();
    ///     }
    /// }
    /// ```
    pub fn keep_sprites(&mut self) {
        arrange::ask(&steps(self.main).keep, keep);
    }
}

fn keep(list: &List) {
    if !list.has_started() {
        return;
    }
    let kept = KEPT.get(list.main());
    let serial = list.serial.get();
    if kept.serial.replace(serial).wrapping_add(SERIAL_STEP) != serial {
        kept.read_back(list);
    }
    let left_out = append(list, kept.without_dropped(list), &kept.matrices);
    arrange::leave_out(list, left_out);
}

impl Kept {
    fn read_back(&'static self, list: &List) {
        let multiplexed = steps(list.main()).read_back.get().and_then(|read| read(list.main()));
        self.entries.set(multiplexed.or_else(|| {
            let entries = &self.buffer[..list.shown()];
            let oam = OBJ_ATTR0.index(0).as_ptr().cast();
            // SAFETY: OAM has at least as many entries, and they are cells here.
            unsafe { copy_words(entries.as_ptr() as _, oam, 2 * entries.len()) };
            Some(entries)
        }));
        let row = |left: Fixed16, right: Fixed16| {
            u32::from(left.to_bits() as u16) | (right.to_bits() as u32) << 16
        };
        for (number, terms) in self.matrices.iter().enumerate() {
            let top = row(OBJ_PA.index(number).read(), OBJ_PB.index(number).read());
            let bottom = row(OBJ_PC.index(number).read(), OBJ_PD.index(number).read());
            terms.set(Terms(top, bottom));
        }
    }

    /// The entries, after forgetting those that have lost their tiles or their colours.
    fn without_dropped(&self, list: &List) -> &'static [Cell<Entry>] {
        let mut entries = self.entries.get().unwrap_or_default();
        if withdraw::is_any_gone(list) {
            let left =
                entries.iter().map(Cell::get).filter(|&entry| !withdraw::is_gone(list, entry));
            entries = &entries[..left.zip(entries).map(|(entry, place)| place.set(entry)).count()];
            self.entries.set(Some(entries));
        }
        entries
    }
}

/// Adds the pictures that fit behind what has been drawn, and returns how many entries did not.
fn append(list: &List, entries: &[Cell<Entry>], matrices: &[Cell<Terms>; MATRICES]) -> usize {
    // Where no draw has a depth, coming later is enough to be behind.
    let has_depths = list.uses.get().contains(Uses::DEPTH);
    let depth = if has_depths { (i16::MAX as u32) << DEPTH_SHIFT } else { 0 };
    if list.len() != 0 {
        arrange::ask_to_sort(list);
        list.admit(Uses::PRIORITY);
    }
    let limit = overflow::widen(list);
    let mut left_out = 0;
    for picture in entries.chunk_by(|before, entry| is_further_part(before.get(), entry.get())) {
        let mut matrix = 0;
        let has_room = list.len() + picture.len() <= limit;
        if has_room && picture[0].get().is_affine() {
            let number = (picture[0].get().geometry & MATRIX) >> MATRIX_SHIFT;
            let terms = matrices[number as usize].get();
            let Some(found) = matrices::find(list, terms) else {
                left_out += picture.len();
                continue;
            };
            matrix = found.number << MATRIX_SHIFT;
            found.take(list, terms);
        }
        if !has_room {
            left_out += picture.len();
            continue;
        }
        for entry in picture.iter().map(Cell::get) {
            let cleared = if entry.is_affine() { MATRIX } else { entry::IMPORTANCE };
            let geometry = entry.geometry & !cleared | matrix;
            let next = list.next.get();
            // SAFETY: the list is shorter than `limit`, for which its buffer has room.
            unsafe { next.write(Entry { geometry, look: entry.look & !DEPTH | depth }) };
            list.next.set(next.wrapping_add(1));
        }
    }
    left_out
}

/// OAM keeps no tags for affine entries, but the parts of a picture share a matrix and follow each
/// other in VRAM.
fn is_further_part(before: Entry, entry: Entry) -> bool {
    if !entry.is_affine() {
        return !before.is_affine() && entry.geometry & CONTINUES != 0;
    }
    before.is_affine()
        && (before.geometry ^ entry.geometry) & MATRIX == 0
        && before.tile() < entry.tile()
}
