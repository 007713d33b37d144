//! Changes that hold from one line to the bottom of the screen.

use core::cell::{Cell, Ref, RefCell};
use core::ops::Range;

use super::lines::{SPLIT_CHECK, budget};
use super::target::{PALETTE, end_effects_with_their_palette};
use super::{RasterError, Target, Value, split_engine};
use crate::rt::{Main, MainOnly};
use crate::video::registers::IO;
use crate::video::{Color, Display, HEIGHT, Layers, Palette};

pub(super) const MAX_SPLITS: usize = 4;
pub(super) const MAX_WRITES: usize = 32;
/// The mask of a write that gives all of DISPCNT.
pub(super) const WHOLE: u16 = 0xFFFF;

#[derive(Clone, Copy)]
pub(super) struct Write {
    pub address: usize,
    /// For DISPCNT, the bits to change are in the upper half.
    pub value: u32,
    /// As the game gave it, so that splits above the screen stay in order.
    pub line: i32,
    pub bytes: u8,
    split: u8,
}

impl Write {
    fn end(&self) -> usize {
        self.address + usize::from(self.bytes)
    }

    fn order(&self) -> (i32, u8) {
        (self.line, self.split)
    }
}

/// The splits as the next commit will show them.
#[derive(Clone)]
pub(super) struct Plan {
    /// By line, and then by split.
    writes: [Write; MAX_WRITES],
    count: usize,
    /// A bit for each split that exists.
    splits: u8,
}

#[crate::ewram(zeroed)]
static PLAN: MainOnly<RefCell<Plan>> = MainOnly::new(RefCell::new(Plan {
    writes: [Write { address: 0, value: 0, line: 0, bytes: 0, split: 0 }; _],
    count: 0,
    splits: 0,
}));

pub(super) fn plan(main: Main) -> Ref<'static, Plan> {
    PLAN.get(main).borrow()
}

pub(super) fn end_writes_to(main: Main, addresses: &Range<usize>) {
    PLAN.get(main).borrow_mut().remove(&|write| addresses.contains(&write.address));
}

impl Plan {
    pub fn writes(&self) -> &[Write] {
        &self.writes[..self.count]
    }

    pub fn is_empty(&self) -> bool {
        self.splits == 0
    }

    /// Adds `write`, in place of what its split wrote there before: a split's writes never overlap.
    /// Returns whether it reaches anything new.
    fn put(&mut self, mut write: Write) -> Result<bool, RasterError> {
        let covers = |a: &Write, b: &Write| {
            a.split == b.split && a.address <= b.address && b.end() <= a.end()
        };
        if let Some(old) = self.writes[..self.count].iter_mut().find(|old| covers(old, &write)) {
            if write.address == IO {
                write.value |= old.value & !(write.value >> 16);
            } else if write.bytes < old.bytes {
                let shift = 8 * (write.address - old.address);
                write.value = old.value & !(0xFFFF << shift) | write.value << shift;
            }
            old.value = write.value;
            return Ok(false);
        }
        self.remove(&|old| covers(&write, old));
        *self.writes.get_mut(self.count).ok_or(RasterError::TooManyWrites)? = write;
        self.count += 1;
        Ok(true)
    }

    fn remove(&mut self, unwanted: &dyn Fn(&Write) -> bool) {
        let writes = Cell::from_mut(&mut self.writes[..self.count]).as_slice_of_cells();
        let kept = writes.iter().map(Cell::get).filter(|write| !unwanted(write));
        self.count = kept.zip(writes).map(|(write, place)| place.set(write)).count();
    }

    fn sort(&mut self) {
        let writes = &mut self.writes[..self.count];
        for next in 1..writes.len() {
            let mut place = next;
            while place > 0 && writes[place - 1].order() > writes[place].order() {
                writes.swap(place - 1, place);
                place -= 1;
            }
        }
    }

    fn move_split(&mut self, split: u8, line: i32) {
        let writes = self.writes[..self.count].iter_mut();
        writes.filter(|write| write.split == split).for_each(|write| write.line = line);
        self.sort();
    }

    /// Checks the most writes that share a line, or that one split could bring on screen.
    fn check_time(&self, main: Main) -> Result<(), RasterError> {
        let together = |a: &Write, b: &Write| {
            a.split == b.split || a.line == b.line && (1..HEIGHT).contains(&a.line)
        };
        let most = self.writes().chunk_by(together).map(<[_]>::len).max();
        budget(main, 0, 0)?.check(most.unwrap_or(0) as u32)
    }

    fn check(&self, main: Main) -> Result<(), RasterError> {
        for write in self.writes() {
            budget(main, write.address, write.bytes.into())?;
        }
        self.check_time(main)
    }
}

/// Changes that hold from one line down, from the next commit until dropped.
///
/// Splits may change the same target at different lines, and the lower one then decides from its
/// line on. Each costs about one line of CPU time.
///
/// ```no_run
/// # use vblank::prelude::*;
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let mut hud = Split::new(&mut gba.display, 152)?;
/// hud.set_visible(Layers::SPRITES, false)?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it ends the split"]
pub struct Split {
    main: Main,
    number: u8,
    line: i32,
}

impl Split {
    /// A split that changes nothing yet. `line` is the first that shows its changes: at 0 or less
    /// the whole screen does, at 160 or more none of it.
    ///
    /// # Errors
    ///
    /// If four splits exist.
    pub fn new(display: &mut Display, line: i32) -> Result<Self, RasterError> {
        let main = display.main;
        let splits = &mut PLAN.get(main).borrow_mut().splits;
        let free = (0..MAX_SPLITS as u8).find(|number| *splits & 1 << number == 0);
        let number = free.ok_or(RasterError::TooManySplits)?;
        *splits |= 1 << number;
        SPLIT_CHECK.get(main).set(Some(|main| plan(main).check(main)));
        split_engine::enable();
        Ok(Self { main, number, line })
    }

    /// Moves it.
    ///
    /// # Errors
    ///
    /// If another split is on that line, and HBlank has no time for both.
    pub fn set_line(&mut self, line: i32) -> Result<(), RasterError> {
        let mut plan = PLAN.get(self.main).borrow_mut();
        if line != self.line {
            let meets_another = plan.writes().iter().any(|write| write.line == line);
            plan.move_split(self.number, line);
            if meets_another {
                plan.check_time(self.main)
                    .inspect_err(|_| plan.move_split(self.number, self.line))?;
            }
            self.line = line;
        }
        Ok(())
    }

    /// Gives `target` this value.
    ///
    /// # Errors
    ///
    /// If a [`PerLine`](super::PerLine) has the target, if its background is of the other kind, or
    /// if there is no time or room for the write.
    pub fn set<T: Value>(&mut self, target: Target<T>, value: T) -> Result<(), RasterError> {
        // SAFETY: a `Value` is whole halfwords, without padding.
        let halfwords = unsafe {
            core::slice::from_raw_parts((&raw const value).cast::<u16>(), size_of::<T>() / 2)
        };
        let address = target.claim(self.main)?;
        self.write(address, halfwords, if address == IO { WHOLE } else { 0 })
    }

    /// Hides or shows layers. On a console, one that is turned on appears some three lines late:
    /// to bring a layer in on an exact line, use a window.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    pub fn set_visible(&mut self, layers: Layers, visible: bool) -> Result<(), RasterError> {
        let bits = layers.enable_bits();
        self.write(IO, &[if visible { bits } else { 0 }], bits)
    }

    /// Changes the colours of `palette` from `first` on, until the palette is freed.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    ///
    /// # Panics
    ///
    /// If they run past the palette's last entry.
    #[track_caller]
    pub fn set_colors(
        &mut self,
        palette: &Palette,
        first: usize,
        colors: &[Color],
    ) -> Result<(), RasterError> {
        end_effects_with_their_palette(self.main);
        let (entry, colors) = palette.without_backdrop(first, colors);
        self.write(PALETTE + 2 * entry, bytemuck::cast_slice(colors), 0)
    }

    fn write(
        &mut self,
        mut address: usize,
        mut data: &[u16],
        mask: u16,
    ) -> Result<(), RasterError> {
        let mut plan = PLAN.get(self.main).borrow_mut();
        let (before, mut grew) = (plan.clone(), false);
        let mut change = || {
            loop {
                let (value, bytes) = match *data {
                    [low, high, ..] if address & 2 == 0 => ([low, high], 4),
                    [only, ..] => ([only, mask], 2),
                    [] => break,
                };
                let (value, line, split) = (bytemuck::cast(value), self.line, self.number);
                grew |= plan.put(Write { address, value, line, bytes, split })?;
                (address, data) = (address + usize::from(bytes), &data[usize::from(bytes / 2)..]);
            }
            plan.sort();
            if grew { plan.check(self.main) } else { Ok(()) }
        };
        change().inspect_err(|_| *plan = before)
    }
}

impl Drop for Split {
    #[inline(never)]
    fn drop(&mut self) {
        let mut plan = PLAN.get(self.main).borrow_mut();
        plan.remove(&|write| write.split == self.number);
        plan.splits &= !(1 << self.number);
    }
}
