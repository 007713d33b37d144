//! The sprites of the next frame, and their way into OAM.

use core::cell::Cell;

use super::{DrawError, Picture, Placed};
use crate::hw::block::copy_words;
use crate::hw::mmio::{OBJ_ATTR0, OBJ_PA};
use crate::math::Matrix;
use crate::rt::{Main, MainOnly};
use crate::video::commit::{self, Stage};
use crate::video::layers;

pub(super) const SPRITES: usize = 128;
const MATRICES: usize = 32;
const SPILL: usize = 256;

pub(super) const AFFINE: u32 = 1 << 8;
pub(super) const DOUBLE_SIZE: u32 = 1 << 9;
/// The same bit, on a sprite that is not affine.
const HIDDEN: u32 = 1 << 9;
pub(super) const TRANSLUCENT: u32 = 1 << 10;
pub(super) const WINDOW: u32 = 1 << 11;
pub(super) const MOSAIC: u32 = 1 << 12;
pub(super) const COLORS_256: u32 = 1 << 13;
pub(super) const FLIP_X: u32 = 1 << 28;
pub(super) const FLIP_Y: u32 = 1 << 29;

/// Attributes 0 and 1; and attribute 2, with the depth where OAM has a part of a matrix.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(super) struct Entry(pub u32, pub u32);

pub(super) type PlaceAffine =
    fn(&Frame, &Placed<'_>, &Picture, Entry, Matrix) -> Result<(), DrawError>;

#[repr(C)]
pub(super) struct Frame {
    pub count: Cell<usize>,
    pub matrix_count: Cell<usize>,
    /// Whether entries past the 128th are kept.
    pub flicker: Cell<bool>,
    /// Whether the commit takes `Slow::arranged` instead of `entries`.
    pub is_arranged: Cell<bool>,
    /// How many entries at the end of OAM are hidden.
    hidden: Cell<usize>,
    pub entries: [Cell<Entry>; SPRITES],
}

/// What only some frames use.
pub(super) struct Slow {
    spill: [Cell<Entry>; SPILL],
    pub arranged: [Cell<Entry>; SPRITES],
    matrices: [Cell<[u32; 2]>; MATRICES],
}

static FRAME: MainOnly<Frame> = MainOnly::new(Frame {
    count: Cell::new(0),
    matrix_count: Cell::new(0),
    flicker: Cell::new(false),
    is_arranged: Cell::new(false),
    hidden: Cell::new(0),
    entries: [const { Cell::new(Entry(0, 0)) }; _],
});

#[crate::ewram(zeroed)]
static SLOW: MainOnly<Slow> = MainOnly::new(Slow {
    spill: [const { Cell::new(Entry(0, 0)) }; _],
    arranged: [const { Cell::new(Entry(0, 0)) }; _],
    matrices: [const { Cell::new([0; 2]) }; _],
});

#[inline(always)]
pub(super) fn frame(main: Main) -> &'static Frame {
    FRAME.get(main)
}

/// Makes sprites a part of every commit.
pub(super) fn start(main: Main) {
    layers::use_sprites(main);
    commit::enable(Stage::Sprites, upload);
    WITHDRAW_BANK.get(main).set(Some(withdraw_bank));
}

type WithdrawBank = fn(Main, u32);

/// It is set by the first sprite, so that games without sprites do not link the frame.
#[crate::ewram(zeroed)]
static WITHDRAW_BANK: MainOnly<Cell<Option<WithdrawBank>>> = MainOnly::new(Cell::new(None));

/// Takes back what has been drawn in the colours of the palette that starts at `first` of all 512
/// entries, so that it cannot show in those of their next owner.
pub(in crate::video) fn withdraw_palette(main: Main, first: u16) {
    if let Some(withdraw) = WITHDRAW_BANK.get(main).get()
        && first >= 256
        && first.is_multiple_of(16)
    {
        withdraw(main, u32::from(first - 256) / 16);
    }
}

fn withdraw_bank(main: Main, bank: u32) {
    frame(main).withdraw(&|entry| entry.1 >> 12 & 15 == bank);
}

impl Frame {
    #[inline(always)]
    pub fn slow(&self) -> &'static Slow {
        // SAFETY: only the main program can reach a `Frame`.
        SLOW.get(unsafe { Main::assume() })
    }

    /// The entry that was drawn `index`th.
    #[inline(always)]
    pub fn entry(&self, index: usize) -> &Cell<Entry> {
        if index < SPRITES {
            &self.entries[index]
        } else {
            &self.slow().spill[(index - SPRITES) % SPILL]
        }
    }

    /// Adds an entry, if there is room.
    #[inline(always)]
    pub fn push(&self, entry: Entry) -> bool {
        let count = self.count.get();
        let fits = count < SPRITES || self.flicker.get() && count < SPRITES + SPILL;
        if fits {
            self.entry(count).set(entry);
            self.count.set(count + 1);
        }
        fits
    }

    /// The number of a matrix with these terms, unless all are taken by others.
    pub fn share_matrix(&self, terms: [i16; 4]) -> Option<u32> {
        let (matrices, count) = (&self.slow().matrices, self.matrix_count.get());
        let words: [u32; 2] = bytemuck::cast(terms);
        // From the latest, which the next part of a metasprite asks for again.
        if let Some(number) = matrices[..count].iter().rposition(|matrix| matrix.get() == words) {
            return Some(number as u32);
        }
        matrices.get(count)?.set(words);
        self.matrix_count.set(count + 1);
        Some(count as u32)
    }

    /// Removes the entries that `is_gone` picks.
    pub fn withdraw(&self, is_gone: &dyn Fn(Entry) -> bool) {
        let mut kept = 0;
        for entry in (0..self.count.get()).map(|index| self.entry(index).get()) {
            if !is_gone(entry) {
                self.entry(kept).set(entry);
                kept += 1;
            }
        }
        self.count.set(kept);
    }
}

fn upload(main: Main) {
    let frame = frame(main);
    let count = frame.count.take().min(SPRITES);
    let entries = if frame.is_arranged.take() { &frame.slow().arranged } else { &frame.entries };
    let oam = OBJ_ATTR0.index(0).as_mut_ptr().cast::<Entry>();
    // SAFETY: OAM and `entries` each hold 128 entries, and OAM 32 matrices, a term in each entry.
    unsafe {
        copy_words(oam.cast(), entries.as_ptr().cast(), 2 * count);
        for stale in count..SPRITES - frame.hidden.replace(SPRITES - count) {
            oam.add(stale).cast::<u32>().write_volatile(HIDDEN);
        }
        let mut term = OBJ_PA.index(0).as_mut_ptr().cast::<u16>();
        for matrix in frame.slow().matrices.iter().take(frame.matrix_count.take()) {
            for pair in matrix.get() {
                term.write_volatile(pair as u16);
                term.add(4).write_volatile((pair >> 16) as u16);
                term = term.wrapping_add(8);
            }
        }
    }
}
