//! The colours as the next commit will set them. Only the banks that change are copied.

use core::cell::{Cell, RefCell};
use core::ops::Range;

use super::effects::{Effect, Effects, banks};
use crate::hw::block::{copy_halfwords, copy_words};
use crate::hw::mmio::BG_PALETTE;
use crate::rt::{Main, MainOnly, State};
use crate::video::commit::{self, Stage};
use crate::video::{Color, VideoError};

#[repr(C, align(4))]
struct Colors([Color; 512]);

#[crate::ewram(zeroed)]
static BASE: State<Colors> = State::new(Colors([Color(0); 512]));
/// The base colours under their effects, in the banks that have any.
#[crate::ewram(zeroed)]
static SHOWN: State<Colors> = State::new(Colors([Color(0); 512]));
#[crate::ewram(zeroed)]
static EFFECTS: MainOnly<RefCell<Effects>> = MainOnly::new(RefCell::new(Effects::new()));

/// A bit for each bank.
struct Banks {
    stale: Cell<u32>,
    with_effects: Cell<u32>,
}

static BANKS: MainOnly<Banks> =
    MainOnly::new(Banks { stale: Cell::new(0), with_effects: Cell::new(0) });

fn mark_stale(main: Main, banks: u32) {
    BANKS.get(main).stale.update(|stale| stale | banks);
    commit::enable(Stage::Palettes, upload);
}

pub(super) fn base(_: Main, entry: usize) -> Color {
    // SAFETY: only the main program uses the colours, and no reference outlives a function here.
    unsafe { BASE.get().0[entry] }
}

pub(super) fn set(main: Main, first: usize, colors: &[Color]) {
    // SAFETY: as in `base`; and the two slices are equally long.
    unsafe {
        let to = &mut BASE.get().0[first..][..colors.len()];
        copy_halfwords(to.as_mut_ptr().cast(), colors.as_ptr().cast(), colors.len());
    }
    mark_stale(main, banks(first, colors.len()));
}

/// Has the next commit set `entry` again, after something else has written it.
pub(in crate::video) fn restore(main: Main, entry: usize) {
    mark_stale(main, 1 << (entry / 16));
}

/// Where the colour that the commit gives `entry` is.
#[inline(always)]
pub(in crate::video) fn committed(main: Main, entry: usize) -> *const Color {
    let has_effects = BANKS.get(main).with_effects.get() >> (entry / 16) & 1 != 0;
    // SAFETY: as in `base`.
    unsafe { if has_effects { SHOWN.get() } else { BASE.get() }.0.as_ptr().add(entry % 512) }
}

fn upload(main: Main) {
    let banks = BANKS.get(main);
    let (mut stale, mut with_effects, mut entry) =
        (banks.stale.take(), banks.with_effects.get(), 0);
    while stale != 0 {
        if stale & 1 != 0 {
            let colors =
                if with_effects & 1 != 0 { &SHOWN } else { &BASE }.as_ptr().cast::<Color>();
            // SAFETY: palette RAM has 512 entries, and a bank is 8 aligned words there and here.
            unsafe {
                copy_words(BG_PALETTE.as_mut_ptr().add(entry).cast(), colors.add(entry).cast(), 8)
            };
        }
        let skip = if stale & 0b1110 == 0 { 4 } else { 1 };
        (stale, with_effects, entry) = (stale >> skip, with_effects >> skip, entry + 16 * skip);
    }
    commit::disable(Stage::Palettes);
}

pub(super) fn set_effect(main: Main, effect: Effect, on: bool) -> Result<(), VideoError> {
    mark_stale(main, EFFECTS.get(main).borrow_mut().set(effect, on)?);
    commit::enable(Stage::PaletteEffects, advance_effects);
    Ok(())
}

pub(super) fn end_effects(main: Main, entries: Range<u16>) {
    mark_stale(main, EFFECTS.get(main).borrow_mut().end(entries));
}

pub(super) fn set_fade(main: Main, color: Color, level: u8) {
    let fade = (if level == 0 { Color(0) } else { color }, level);
    if core::mem::replace(&mut EFFECTS.get(main).borrow_mut().fade, fade) != fade {
        mark_stale(main, u32::MAX);
        commit::enable(Stage::PaletteEffects, advance_effects);
    }
}

fn advance_effects(main: Main) {
    let (mut effects, banks) = (EFFECTS.get(main).borrow_mut(), BANKS.get(main));
    // SAFETY: as in `base`.
    let stale = unsafe { effects.advance(&BASE.get().0, &mut SHOWN.get().0, banks.stale.get()) };
    mark_stale(main, stale);
    banks.with_effects.set(effects.banks());
    if banks.with_effects.get() == 0 {
        commit::disable(Stage::PaletteEffects);
    }
}
