//! Whose registers or colours a target names. An effect on them ends when that owner is dropped.

use core::cell::Cell;
use core::ops::Range;

use crate::rt::{Main, MainOnly};
use crate::video::{Layers, layers, palette};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Owner {
    /// A register that outlasts every background, or one that was named by its address.
    Display,
    /// The background whose scroll or transform it is.
    Background(Layers),
    /// The palette that had `entry`, of all 512, after it had been freed so many times.
    Palette { entry: u16, times_freed: u16 },
}

/// For each palette entry, counted from when the first target of a palette was made.
#[crate::ewram(zeroed)]
static TIMES_FREED: MainOnly<[Cell<u16>; 512]> = MainOnly::new([const { Cell::new(0) }; _]);

impl Owner {
    /// The palette that has `entry` now.
    pub fn of_entry(main: Main, entry: usize) -> Self {
        // A hook that is there already counts too.
        palette::END_RASTER.get(main).update(|hook| hook.or(Some(count_freed)));
        Self::Palette { entry: entry as u16, times_freed: TIMES_FREED.get(main)[entry].get() }
    }

    #[inline(always)]
    pub fn is_dropped(self, main: Main) -> bool {
        match self {
            Self::Display => false,
            Self::Background(layer) => layers::is_dropped(main, layer),
            Self::Palette { entry, times_freed } => {
                TIMES_FREED.get(main)[usize::from(entry)].get() != times_freed
            }
        }
    }

    /// The background, or no layer.
    #[inline(always)]
    pub fn layer(self) -> Layers {
        if let Self::Background(layer) = self { layer } else { Layers::NONE }
    }
}

/// Notes that a palette has given up `entries`.
pub(super) fn count_freed(main: Main, entries: Range<u16>) {
    for times in &TIMES_FREED.get(main)[entries.start.into()..entries.end.into()] {
        times.update(|times| times.wrapping_add(1));
    }
}
