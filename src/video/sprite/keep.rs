//! Shows the sprites of an earlier frame again.
//!
//! They are read back from OAM when a game first asks, so other frames pay nothing for this.

use core::cell::Cell;

use super::arrange::{self, steps};
use super::entry::{self, CONTINUES, DEPTH, DEPTH_SHIFT, Entry, MATRIX, MATRIX_SHIFT};
use super::list::{List, SERIAL_STEP, SPRITES, Uses};
use super::matrices::{self, MATRICES, Terms};
use super::withdraw::is_gone;
use crate::hw::block::copy_words;
use crate::hw::mmio::{OBJ_ATTR0, OBJ_PA, OBJ_PB, OBJ_PC, OBJ_PD};
use crate::math::Fixed16;
use crate::rt::MainOnly;
use crate::video::Display;

struct Kept {
    /// The latest frame that showed them.
    serial: Cell<u32>,
    len: Cell<usize>,
    entries: [Cell<Entry>; SPRITES],
    matrices: [Cell<Terms>; MATRICES],
}

#[crate::ewram(zeroed)]
static KEPT: MainOnly<Kept> = MainOnly::new(Kept {
    serial: Cell::new(0),
    len: Cell::new(0),
    entries: [const { Cell::new(Entry::ZERO) }; _],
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
    let kept = KEPT.get(list.main());
    let serial = list.serial.get();
    if kept.serial.replace(serial).wrapping_add(SERIAL_STEP) != serial {
        kept.read_back(list);
    }
    kept.forget_dropped(list);
    let left_out = append(list, &kept.entries[..kept.len.get()], &kept.matrices);
    arrange::leave_out(list, left_out);
}

impl Kept {
    fn read_back(&self, list: &List) {
        let entries = &self.entries[..list.shown()];
        // SAFETY: OAM has at least as many entries, and they are cells here.
        unsafe {
            copy_words(
                entries.as_ptr() as _,
                OBJ_ATTR0.index(0).as_ptr().cast(),
                2 * entries.len(),
            );
        }
        self.len.set(entries.len());
        let row = |left: Fixed16, right: Fixed16| {
            u32::from(left.to_bits() as u16) | (right.to_bits() as u32) << 16
        };
        for (number, terms) in self.matrices.iter().enumerate() {
            let top = row(OBJ_PA.index(number).read(), OBJ_PB.index(number).read());
            let bottom = row(OBJ_PC.index(number).read(), OBJ_PD.index(number).read());
            terms.set(Terms(top, bottom));
        }
    }

    fn forget_dropped(&self, list: &List) {
        let entries = self.entries[..self.len.get()].iter().map(Cell::get);
        let left = entries.filter(|&entry| !is_gone(list, entry));
        self.len.set(left.zip(&self.entries).map(|(entry, place)| place.set(entry)).count());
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
    let mut left_out = 0;
    for picture in entries.chunk_by(|before, entry| is_further_part(before.get(), entry.get())) {
        let mut matrix = 0;
        let has_room = list.len() + picture.len() <= SPRITES;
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
            // SAFETY: the list has under 128 entries, and each of its buffers has room for 128.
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
