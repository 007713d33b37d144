//! What the display's grade and fade make of a colour that a raster effect writes.

use core::cell::Cell;

use super::fade::Fade;
use super::grade::copy_graded;
use super::{grading, shadow};
use crate::hw::block::copy_words;
use crate::rt::{Main, MainOnly};
use crate::video::Color;

type ChangePair = fn(Main, usize, u32) -> u32;

struct Settings {
    includes_fade: Cell<bool>,
    /// `change_pair`, once a game has used a look. This keeps it out of those that never do.
    change_pair: Cell<Option<ChangePair>>,
}

#[crate::ewram(zeroed)]
static SETTINGS: MainOnly<Settings> =
    MainOnly::new(Settings { includes_fade: Cell::new(false), change_pair: Cell::new(None) });

/// How the colours written to one entry are to change. Equal looks change them alike.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::video) struct Look {
    /// The [number](grading::number_for) of the grade, or 0 for none.
    grade: u32,
    fade: Fade,
}

impl Look {
    pub const PLAIN: Self = Self { grade: 0, fade: Fade::NONE };

    pub fn include_fade(main: Main, on: bool) {
        SETTINGS.get(main).includes_fade.set(on);
        Self::enable(main);
    }

    /// The same as `include_fade` with `false`, and links none of the code that changes colours.
    pub fn exclude_fade(main: Main) {
        SETTINGS.get(main).includes_fade.set(false);
    }

    pub(super) fn enable(main: Main) {
        SETTINGS.get(main).change_pair.set(Some(change_pair));
    }

    /// Whether any entry has a look, or could get one from a fade.
    pub fn any(main: Main) -> bool {
        // The backdrop cannot be excepted.
        SETTINGS.get(main).includes_fade.get() || grading::number_for(main, 0) != 0
    }

    pub fn of(main: Main, entry: usize) -> Self {
        let fade =
            if SETTINGS.get(main).includes_fade.get() { shadow::fade(main) } else { Fade::NONE };
        Self { grade: grading::number_for(main, entry), fade }
    }

    /// A word of colours for `entry` and the next, under their looks.
    #[inline]
    pub fn of_pair(main: Main, entry: usize, colors: u32) -> u32 {
        SETTINGS.get(main).change_pair.get().map_or(colors, |change| change(main, entry, colors))
    }

    /// Stores `count` colours of `from`, under this look, at `to`.
    ///
    /// # Safety
    ///
    /// `count` is a multiple of 4 and not 0. Both ranges are valid, apart, and start on a word.
    pub unsafe fn copy(self, main: Main, to: *mut Color, from: *const Color, count: usize) {
        // SAFETY: the caller promises what each of these needs.
        unsafe {
            match grading::current(main).filter(|_| self.grade != 0) {
                Some(grade) => copy_graded(grade, to, from, count),
                None => copy_words(to.cast(), from.cast(), count / 2),
            }
            if !self.fade.is_none() {
                self.fade.copy(to, to, count);
            }
        }
    }
}

fn change_pair(main: Main, entry: usize, colors: u32) -> u32 {
    if !Look::any(main) {
        return colors;
    }
    let change = |half: usize| {
        let look = Look::of(main, entry + half);
        let color = Color((colors >> (16 * half)) as u16);
        let grade = grading::current(main).filter(|_| look.grade != 0);
        u32::from(look.fade.of(grade.map_or(color, |grade| grade.apply(color))).0) << (16 * half)
    };
    change(0) | change(1)
}
