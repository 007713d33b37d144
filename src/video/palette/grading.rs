//! The display's grade, and the palettes that are excepted from it.

use core::cell::{Cell, RefCell};
use core::ops::Range;

use super::banks::{EntrySet, Runs};
use super::grade::{Grade, copy_graded};
use super::{Look, Palette, shadow};
use crate::rt::{Main, MainOnly};
use crate::video::{Color, Display, raster};

#[crate::ewram(zeroed)]
static GRADE: MainOnly<RefCell<Option<Grade>>> = MainOnly::new(RefCell::new(None));
/// How often the grade has changed, which tells one from the next.
#[crate::ewram(zeroed)]
static CHANGES: MainOnly<Cell<u32>> = MainOnly::new(Cell::new(0));
#[crate::ewram(zeroed)]
static UNGRADED: MainOnly<EntrySet> = MainOnly::new(EntrySet::new());

impl Display {
    /// Shows every palette, the backdrop and the colours of raster effects under `grade`. It comes
    /// after a palette's own effects, and before the display's [`fade`](Self::fade).
    /// [`Grade::NONE`] ends it.
    ///
    /// A colour is graded again only when it or the grade changes, so setting the same grade in
    /// every frame is cheap.
    pub fn set_grade(&mut self, grade: Grade) {
        let mut current = GRADE.get(self.main).borrow_mut();
        if !grade.is_same_as(current.as_ref().unwrap_or(&Grade::NONE)) {
            let grade = (!grade.is_same_as(&Grade::NONE)).then_some(grade);
            *current = grade;
            shadow::set_grading(self.main, grade.map(|_| grade_banks as _));
            count_change(self.main);
            Look::enable(self.main);
            raster::follow_looks();
        }
    }
}

/// Ends any grade. Unlike setting [`Grade::NONE`], it links none of the code that grades.
pub(in crate::video) fn end_grade(main: Main) {
    if GRADE.get(main).take().is_some() {
        shadow::set_grading(main, None);
        count_change(main);
    }
}

fn count_change(main: Main) {
    CHANGES.get(main).update(|changes| changes.wrapping_add(1).max(1));
}

impl Palette {
    /// With `false`, keeps its colours out of the display's [grade](Display::set_grade): for a HUD,
    /// or for lamps at night. The display's fade still covers them.
    pub fn set_graded(&self, graded: bool) {
        let entries = self.own_entries();
        let ungraded = UNGRADED.get(self.main);
        if !entries.is_empty() && ungraded.contains(entries.start) == graded {
            ungraded.set(entries.clone(), !graded);
            shadow::touch(self.main, entries);
        }
    }
}

pub(super) fn current(main: Main) -> Option<Grade> {
    *GRADE.get(main).borrow()
}

/// A number for the grade that `entry` shows under, or 0 if there is none.
pub(super) fn number_for(main: Main, entry: usize) -> u32 {
    let is_graded = shadow::is_grading(main) && !UNGRADED.get(main).contains(entry);
    if is_graded { CHANGES.get(main).get() } else { 0 }
}

/// Forgets the exception for the entries of a palette that has been freed.
#[inline]
pub(super) fn release(main: Main, entries: Range<usize>) {
    if UNGRADED.get(main).banks() != 0 {
        UNGRADED.get(main).set(entries, false);
    }
}

fn grade_banks(main: Main, shown: &mut [Color; 512], changed: u32, in_use: u32) {
    let Some(grade) = current(main) else { return };
    let ungraded = UNGRADED.get(main);
    for run in Runs(changed & !in_use) {
        crate::hw::fill(&mut shown[run], grade.apply(Color::BLACK));
    }
    let mut apply = |entries: Range<usize>| {
        let colors = &mut shown[entries];
        let start = colors.as_mut_ptr();
        // SAFETY: both ranges are this slice.
        unsafe { copy_graded(grade, start, start, colors.len()) };
    };
    Runs(changed & in_use & !ungraded.banks()).for_each(&mut apply);
    for first in Runs(changed & ungraded.banks()).flat_map(|run| run.step_by(16)) {
        // `Runs` takes each bit for 16 entries. Here a bit is one.
        for run in Runs((!ungraded.in_bank(first / 16)).into()) {
            apply(first + run.start / 16..first + run.end / 16);
        }
    }
}
