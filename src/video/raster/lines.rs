//! A value for each line.

use core::cell::UnsafeCell;
use core::fmt;
use core::mem::MaybeUninit;

use super::table::{Table, UNUSED};
use super::target::PALETTE;
use super::{LINES, RasterError, Target, Value, channels, claims, colors, engine, sharing};
use crate::hw::block::copy_words;
use crate::rt::{Main, MainOnly};
use crate::video::commit::{self, Stage};
use crate::video::{Display, palette};

/// The memory of a [`PerLine`]: a page on screen and a page to edit. It goes in a `static`, so it
/// is in RAM and outlives its effect.
///
/// It starts as zeros. With [`#[ewram(zeroed)]`](macro@crate::ewram) it spares IWRAM, and takes a
/// little more of HBlank.
#[repr(C)]
pub struct Lines<T> {
    table: MainOnly<Table>,
    /// The DMA after the last line reads one entry more, which no line shows.
    pages: UnsafeCell<MaybeUninit<[T; 2 * LINES + 1]>>,
}

// SAFETY: only the main program can make the `PerLine` through which the pages are reached.
unsafe impl<T: Value> Sync for Lines<T> {}

impl<T: Value> Lines<T> {
    /// Zeros on every line.
    #[allow(clippy::new_without_default, reason = "it is of use only in a static")]
    #[must_use]
    pub const fn new() -> Self {
        // SAFETY: zeros are a valid `Table` that is not in use.
        let table = MainOnly::new(unsafe { core::mem::zeroed() });
        Self { table, pages: UnsafeCell::new(MaybeUninit::zeroed()) }
    }
}

impl<T> fmt::Debug for Lines<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lines").finish_non_exhaustive()
    }
}

/// An effect that gives its target a value on each line, from the next commit until dropped.
///
/// It also ends when the palette or the background that its target names is dropped.
///
/// ```no_run
/// # use vblank::prelude::*;
/// static RIPPLE: Lines<i16> = Lines::new();
///
/// # fn play(mut gba: Gba, sea: Background) -> Result<(), Error> {
/// let mut ripple = PerLine::new(&mut gba.display, Target::scroll_x(sea.layer()), &RIPPLE)?;
/// let mut phase = Angle::ZERO;
/// loop {
///     phase += Angle::from_degrees(4);
///     ripple.redraw(|lines| {
///         lines.fill(0);
///         raster::wave(lines, fixed!(3), phase, Angle::from_degrees(10));
///     });
///     gba.display.commit();
/// }
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it ends the effect"]
pub struct PerLine<T: Value> {
    main: Main,
    lines: &'static Lines<T>,
}

impl<T: Value> PerLine<T> {
    /// Starts the effect, with the values that `lines` last held.
    ///
    /// # Errors
    ///
    /// If another effect has `target` or `lines`, if the target's background is of the other kind,
    /// if its background or palette has been dropped, or if HBlank has no time left for this one.
    #[inline]
    pub fn new(
        display: &mut Display,
        target: Target<T>,
        lines: &'static Lines<T>,
    ) -> Result<Self, RasterError> {
        let main = display.main;
        let table = lines.table.get(main);
        if table.target.get() != UNUSED {
            return Err(RasterError::LinesTaken);
        }
        if table.front.get() == 0 {
            table.front.set(lines.pages.get().expose_provenance());
            table.back.set(table.front.get() + size_of::<[T; LINES]>());
            table.bytes.set(size_of::<T>() as u8);
            let (routine, dma_control) = const { engine::ways_to_write(size_of::<T>()) };
            table.routine.set(Some(routine));
            table.dma_control.set(dma_control);
        }
        claims::follow(main, target)?;
        table.layer.set(target.owner.layer());
        claims::claim(main, table, target)?;
        // The backdrop has only one effect, so a game that uses no other links no way to combine.
        if target.address != PALETTE {
            commit::enable(Stage::RasterLines, channels::install);
            if size_of::<T>() <= 4 {
                sharing::enable();
            }
        } else if !commit::is_enabled(Stage::RasterLines) {
            commit::enable(Stage::RasterLines, engine::install);
        }
        Ok(Self { main, lines })
    }

    /// Changes some lines; the others keep their values.
    #[inline]
    pub fn edit(&mut self, change: impl FnOnce(&mut [T; LINES])) {
        let table = self.lines.table.get(self.main);
        if !table.edited.get() && self.original().is_none() {
            let words = size_of::<[T; LINES]>() / 4;
            // SAFETY: these are the two pages, which follow a word-aligned `Table`.
            unsafe { copy_words(table.back.get() as _, table.front.get() as _, words) };
        }
        self.redraw(change);
    }

    /// As [`edit`](Self::edit) without its copy, so a line that `draw` leaves alone may have the
    /// value from an earlier frame.
    #[inline(always)]
    pub fn redraw(&mut self, draw: impl FnOnce(&mut [T; LINES])) {
        let table = self.lines.table.get(self.main);
        if let Some(original) = self.original().filter(|_| !table.edited.get()) {
            // SAFETY: it is a copy of a page, and the back one is off screen.
            unsafe { copy_words(table.back.get() as _, original.as_ptr(), LINES / 2) };
        }
        // Should `draw` commit, the page must stay off screen, and must not be graded.
        Self::set_lent(table, true);
        table.edited.set(false);
        // SAFETY: nothing else uses the back page until `edited` is set, and it holds valid `T`s.
        draw(unsafe { &mut *(table.back.get() as *mut [T; LINES]) });
        table.edited.set(true);
        Self::set_lent(table, false);
    }

    /// The game's own values, if those in the pages are graded. Only colours are.
    #[inline(always)]
    fn original(&self) -> Option<core::ptr::NonNull<u32>> {
        let table = self.lines.table.get(self.main);
        if size_of::<T>() == 2 { colors::original(self.main, table) } else { None }
    }

    #[inline(always)]
    fn set_lent(table: &Table, is_lent: bool) {
        if size_of::<T>() == 2 {
            table.is_lent.set(is_lent);
        }
    }
}

impl<T: Value> Drop for PerLine<T> {
    fn drop(&mut self) {
        let table = self.lines.table.get(self.main);
        if let Some(offset) = table.target.get().checked_sub(PALETTE) {
            palette::restore(self.main, offset / 2);
        }
        claims::release(self.main, table);
    }
}
