//! The colours on their way to palette RAM.
//!
//! A colour passes through three places, and each step works only on the banks that have changed:
//!
//! 1. `BASE` has the palettes' own colours.
//! 2. While there is any effect or grade, the commit makes `SHOWN` from them before it waits for VBlank.
//! 3. In VBlank it copies whichever of the two is current to palette RAM. The display's fade is
//!    applied during that copy, so a change of its level redoes no effect.

use core::cell::{Cell, RefCell};
use core::ops::Range;

use super::Plane;
use super::banks::{ALL_BANKS, EntrySet, Runs, banks};
use super::effects::{Effect, Effects};
use super::fade::Fade;
use crate::hw::block::{copy_halfwords, copy_words, fill_halfwords};
use crate::hw::mmio::BG_PALETTE;
use crate::rt::{Main, MainOnly, State};
use crate::video::commit::{self, Stage};
use crate::video::{Color, VideoError};

#[repr(C, align(4))]
struct Colors([Color; 512]);

#[crate::ewram(zeroed)]
static BASE: State<Colors> = State::new(Colors([Color(0); 512]));
#[crate::ewram(zeroed)]
static SHOWN: State<Colors> = State::new(Colors([Color(0); 512]));
#[crate::ewram(zeroed)]
static EFFECTS: MainOnly<RefCell<Effects>> = MainOnly::new(RefCell::new(Effects::new()));
/// Entries that still have the colours of a palette that has been freed.
#[crate::ewram(zeroed)]
static ABANDONED: MainOnly<EntrySet> = MainOnly::new(EntrySet::new());

/// Grades the colours of the changed banks, given those and the banks in use.
type Grading = fn(Main, &mut [Color; 512], u32, u32);

/// The first three have a bit for each bank.
struct Progress {
    /// Where `SHOWN` is out of date.
    changed: Cell<u32>,
    /// Where palette RAM is.
    stale: Cell<u32>,
    /// Each of the other banks is all black in `BASE`, and all one colour in `SHOWN`.
    in_use: Cell<u32>,
    /// Whether `SHOWN` is the one to copy.
    has_effects: Cell<bool>,
    grading: Cell<Option<Grading>>,
    fade: Cell<Fade>,
    /// `upload_faded` while there is a fade. This keeps it out of games that have none.
    upload_faded: Cell<Option<fn(&Progress)>>,
}

#[crate::ewram(zeroed)]
static PROGRESS: MainOnly<Progress> = MainOnly::new(Progress {
    changed: Cell::new(0),
    stale: Cell::new(0),
    in_use: Cell::new(0),
    has_effects: Cell::new(false),
    grading: Cell::new(None),
    fade: Cell::new(Fade::NONE),
    upload_faded: Cell::new(None),
});

impl Progress {
    #[inline(always)]
    fn source(&self) -> *const Color {
        if self.has_effects.get() { &SHOWN } else { &BASE }.as_ptr().cast()
    }
}

fn mark_stale(main: Main, banks: u32) {
    PROGRESS.get(main).stale.update(|stale| stale | banks);
    commit::enable(Stage::Palettes, upload);
}

fn mark_changed(main: Main, banks: u32) {
    let progress = PROGRESS.get(main);
    progress.changed.update(|changed| changed | banks);
    progress.in_use.update(|in_use| in_use | banks);
    mark_stale(main, banks);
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
    mark_changed(main, banks(first..first + colors.len()));
}

/// Ends the effects on the entries of a palette that has been freed.
pub(super) fn abandon(main: Main, entries: Range<u16>) {
    // No palette owns the backdrop.
    let owned = entries.start.max(1).into()..entries.end.into();
    ABANDONED.get(main).set(owned.clone(), true);
    super::grading::release(main, owned);
    let ended = EFFECTS.get(main).borrow_mut().end(entries);
    mark_changed(main, ended);
}

/// Has the next commit work out `entries` again.
pub(super) fn touch(main: Main, entries: Range<usize>) {
    mark_changed(main, banks(entries));
}

/// Makes every abandoned entry of `plane` black, so that no art can show a former palette's colour:
/// neither through the unused entries of its own palette, nor past that palette's end.
#[inline]
pub(super) fn clear_abandoned(main: Main, plane: Plane) {
    let banks = ABANDONED.get(main).banks() & 0xFFFF << (16 * plane as u32);
    if banks != 0 {
        clear_abandoned_in(main, banks);
    }
}

#[inline(never)]
fn clear_abandoned_in(main: Main, banks: u32) {
    let abandoned = ABANDONED.get(main);
    // SAFETY: as in `base`.
    let (base, _) = unsafe { BASE.get() }.0.as_chunks_mut::<16>();
    mark_changed(main, banks);
    for bank in Runs(banks).flat_map(|run| run.start / 16..run.end / 16) {
        let entries = abandoned.in_bank(bank);
        if entries == EntrySet::WHOLE_BANK {
            crate::hw::fill(&mut base[bank], Color::BLACK);
            PROGRESS.get(main).in_use.update(|in_use| in_use & !(1 << bank));
        } else {
            let left = (0..16).filter(|entry| entries >> entry & 1 != 0);
            left.for_each(|entry| base[bank][entry] = Color::BLACK);
        }
        abandoned.set_bank(bank, 0);
    }
}

/// Has the next commit set `entry` again, after something else has written it.
pub(in crate::video) fn restore(main: Main, entry: usize) {
    mark_stale(main, 1 << (entry / 16));
}

/// The colour that the commit gives `entry`. Ask only after it has advanced the effects.
pub(in crate::video) fn committed(main: Main, entry: usize) -> Color {
    let progress = PROGRESS.get(main);
    // SAFETY: as in `base`; and both tables have 512 entries.
    let color = unsafe { *progress.source().add(entry % 512) };
    match progress.fade.get() {
        fade if fade.is_none() => color,
        fade => fade.of(color),
    }
}

pub(super) fn set_effect(main: Main, effect: &Effect, on: bool) -> Result<(), VideoError> {
    let changed = EFFECTS.get(main).borrow_mut().set(effect, on)?;
    if changed != 0 {
        mark_changed(main, changed);
        commit::enable(Stage::PaletteEffects, advance_effects);
    }
    Ok(())
}

pub(super) fn set_grading(main: Main, grading: Option<Grading>) {
    let progress = PROGRESS.get(main);
    progress.grading.set(grading);
    progress.changed.set(ALL_BANKS);
    commit::enable(Stage::PaletteEffects, advance_effects);
}

pub(super) fn is_grading(main: Main) -> bool {
    PROGRESS.get(main).grading.get().is_some()
}

pub(super) fn fade(main: Main) -> Fade {
    PROGRESS.get(main).fade.get()
}

pub(super) fn set_fade(main: Main, fade: Fade) {
    let progress = PROGRESS.get(main);
    if progress.fade.replace(fade) != fade {
        progress.upload_faded.set(if fade.is_none() { None } else { Some(upload_faded) });
        mark_stale(main, ALL_BANKS);
    }
}

fn advance_effects(main: Main) {
    let progress = PROGRESS.get(main);
    let mut effects = EFFECTS.get(main).borrow_mut();
    let changed = effects.advance() | progress.changed.take();
    if changed == 0 {
        return;
    }
    // SAFETY: as in `base`.
    let (base, shown) = unsafe { (&BASE.get().0, &mut SHOWN.get().0) };
    let redone = effects.redo(base, shown, changed);
    if let Some(grade) = progress.grading.get() {
        grade(main, shown, redone, progress.in_use.get());
    }
    mark_stale(main, redone);
    progress.has_effects.set(!effects.is_empty() || progress.grading.get().is_some());
    if !progress.has_effects.get() {
        commit::disable(Stage::PaletteEffects);
    }
}

fn upload(main: Main) {
    let progress = PROGRESS.get(main);
    if let Some(upload_faded) = progress.upload_faded.get() {
        upload_faded(progress);
    } else {
        for Range { start, end } in Runs(progress.stale.take()) {
            // SAFETY: palette RAM has 512 entries, and a bank is 8 aligned words there and here.
            unsafe {
                let to = BG_PALETTE.as_mut_ptr().add(start);
                copy_words(to.cast(), progress.source().add(start).cast(), (end - start) / 2);
            }
        }
    }
    commit::disable(Stage::Palettes);
}

fn upload_faded(progress: &Progress) {
    let stale = progress.stale.take();
    let in_use = progress.in_use.get();
    let fade = progress.fade.get();
    let to = BG_PALETTE.as_mut_ptr();
    let from = progress.source();
    for Range { start, end } in Runs(stale & in_use) {
        // SAFETY: a run is whole banks, within the 512 entries of both.
        unsafe { fade.copy(to.add(start), from.add(start), end - start) };
    }
    for Range { start, end } in Runs(stale & !in_use) {
        // SAFETY: as above.
        unsafe { fill_halfwords(to.add(start).cast(), fade.of(*from.add(start)).0, end - start) };
    }
}
