//! A value for each line.

use core::cell::{Cell, UnsafeCell};
use core::fmt;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::budget::Budget;
use super::engine::{self, Transport};
use super::target::PALETTE;
use super::{LINES, RasterError, Target, Value};
use crate::hw::block::copy_words;
use crate::rt::{Main, MainOnly};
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

/// The part of [`Lines`] that is the same for every type. Those in use form a list, largest values
/// first, because DMA saves the most on them.
pub(super) struct Table {
    pub next: Link,
    /// The address written, or 0 while no effect uses the table.
    pub target: Cell<usize>,
    transport: Cell<MaybeUninit<Transport>>,
    /// The addresses of the page on screen and of the other.
    front: Cell<usize>,
    back: Cell<usize>,
    bytes: Cell<u8>,
    /// Whether the back page is the newer one.
    edited: Cell<bool>,
}

type Link = Cell<Option<&'static Table>>;

#[inline(always)]
pub(super) fn tables(main: Main) -> &'static Link {
    static FIRST: MainOnly<Link> = MainOnly::new(Cell::new(None));
    FIRST.get(main)
}

/// Checks the per-line effects against the splits, once a split has been made.
type SplitCheck = fn(Main) -> Result<(), RasterError>;

pub(super) static SPLIT_CHECK: MainOnly<Cell<Option<SplitCheck>>> = MainOnly::new(Cell::new(None));

impl Table {
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes.get() as usize
    }

    #[inline(always)]
    pub fn transport(&self) -> Transport {
        // SAFETY: only tables in the list are visible outside this file, and those have one.
        unsafe { self.transport.get().assume_init() }
    }

    /// Brings the newer page to the front, and returns its address.
    #[inline(always)]
    pub fn flip(&self) -> usize {
        if self.edited.replace(false) {
            self.back.set(self.front.replace(self.back.get()));
        }
        self.front.get()
    }
}

/// The cost of the effects in the list, unless one of them writes any of `bytes` at `address`.
#[inline]
pub(super) fn budget(main: Main, address: usize, bytes: usize) -> Result<Budget, RasterError> {
    let (mut budget, mut next) = (Budget::default(), tables(main).get());
    while let Some(table) = next {
        let target = table.target.get();
        if address < target + table.bytes() && target < address + bytes {
            return Err(RasterError::TargetTaken(address.max(target) as u32));
        }
        budget.add(table.bytes() as u32, table.front.get() < 0x0300_0000);
        next = table.next.get();
    }
    Ok(budget)
}

fn insert(main: Main, table: &'static Table, target: usize) -> Result<(), RasterError> {
    budget(main, target, table.bytes())?;
    let mut link = tables(main);
    while let Some(other) = link.get().filter(|other| other.bytes() >= table.bytes()) {
        link = &other.next;
    }
    table.target.set(target);
    table.next.set(link.replace(Some(table)));
    let fits = match SPLIT_CHECK.get(main).get() {
        Some(check) => check(main),
        None => budget(main, 0, 0)?.check(0),
    };
    if fits.is_err() {
        link.set(table.next.get());
        table.target.set(0);
    }
    engine::enable();
    fits
}

fn remove(main: Main, table: &Table) {
    unlink(main, |other| core::ptr::eq(other, table));
    if let Some(offset) = table.target.take().checked_sub(PALETTE) {
        palette::restore(main, offset / 2);
    }
}

/// Takes the effects on `addresses` out of the list. Their tables stay taken until dropped.
pub(super) fn end_effects_on(main: Main, addresses: &Range<usize>) {
    unlink(main, |table| addresses.contains(&table.target.get()));
}

fn unlink(main: Main, unwanted: impl Fn(&Table) -> bool) {
    let mut link = tables(main);
    while let Some(table) = link.get() {
        if unwanted(table) {
            link.set(table.next.get());
        } else {
            link = &table.next;
        }
    }
}

/// An effect that gives its target a value on each line, from the next commit until dropped.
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
    /// or if HBlank has no time left for this one.
    pub fn new(
        display: &mut Display,
        target: Target<T>,
        lines: &'static Lines<T>,
    ) -> Result<Self, RasterError> {
        let (main, table) = (display.main, lines.table.get(display.main));
        if table.target.get() != 0 {
            return Err(RasterError::LinesTaken);
        }
        if table.front.get() == 0 {
            table.front.set(lines.pages.get().expose_provenance());
            table.back.set(table.front.get() + size_of::<[T; LINES]>());
            table.bytes.set(size_of::<T>() as u8);
            table.transport.set(MaybeUninit::new(const { Transport::of(size_of::<T>()) }));
        }
        insert(main, table, target.claim(main)?)?;
        Ok(Self { main, lines })
    }

    /// Changes some lines; the others keep their values.
    #[inline]
    pub fn edit(&mut self, change: impl FnOnce(&mut [T; LINES])) {
        let table = self.lines.table.get(self.main);
        if !table.edited.get() {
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
        // Should `draw` commit, the page must stay off screen.
        table.edited.set(false);
        // SAFETY: nothing else uses the back page until `edited` is set, and it holds valid `T`s.
        draw(unsafe { &mut *(table.back.get() as *mut [T; LINES]) });
        table.edited.set(true);
    }
}

impl<T: Value> Drop for PerLine<T> {
    fn drop(&mut self) {
        remove(self.main, self.lines.table.get(self.main));
    }
}
