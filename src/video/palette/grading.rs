//! The display's grade, and the palettes that are excepted from it.

use core::cell::Cell;
use core::ops::Range;

use super::banks::{EntrySet, Runs};
use super::grade::{Grade, copy_graded};
use super::{Palette, shadow};
use crate::rt::{Main, MainOnly};
use crate::video::{Color, Display};

#[crate::ewram(zeroed)]
static GRADE: MainOnly<Cell<Option<Grade>>> = MainOnly::new(Cell::new(None));
#[crate::ewram(zeroed)]
static UNGRADED: MainOnly<EntrySet> = MainOnly::new(EntrySet::new());

impl Display {
    /// Shows every palette and the backdrop under `grade`, after their own effects and before the
    /// display's [`fade`](Self::fade). [`Grade::NONE`] ends it.
    ///
    /// A colour is graded again only when it or the grade changes, so setting the same grade in
    /// every frame is cheap.
    pub fn set_grade(&mut self, grade: Grade) {
        let grade = (grade != Grade::NONE).then_some(grade);
        let current = GRADE.get(self.main);
        if current.get() != grade {
            current.set(grade);
            shadow::set_grading(self.main, grade.map(|_| grade_banks as _));
        }
    }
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

/// Forgets the exception for the entries of a palette that has been freed.
#[inline]
pub(super) fn release(main: Main, entries: Range<usize>) {
    if UNGRADED.get(main).banks() != 0 {
        UNGRADED.get(main).set(entries, false);
    }
}

fn grade_banks(main: Main, shown: &mut [Color; 512], changed: u32, in_use: u32) {
    let Some(grade) = GRADE.get(main).get() else { return };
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
