//! Why the draw queue refused a change.

use core::fmt;

use super::Load;

/// The draw queue cannot take this before the next commit. Nothing was changed.
///
/// ```no_run
/// use vblank::video::{QueueFull, Tiles};
///
/// /// Tells whether the tiles were taken, or have to be given again in the next frame.
/// fn offer(tiles: &Tiles, words: &[u32]) -> Result<bool, QueueFull> {
///     match tiles.write(0, words) {
///         Err(error) if !error.is_too_large() => Ok(false),
///         result => result.map(|()| true),
///     }
/// }
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueueFull {
    too_large: bool,
}

impl QueueFull {
    /// For a change that an emptier queue would take.
    pub(crate) const NOW: Self = Self { too_large: false };

    /// For a refused change that takes `load`.
    #[inline]
    pub(crate) fn of(load: Load) -> Self {
        Self { too_large: !load.fits() }
    }

    /// Whether even an empty queue would refuse the change, so that trying again cannot help.
    #[must_use]
    pub const fn is_too_large(self) -> bool {
        self.too_large
    }
}

impl fmt::Debug for QueueFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.too_large { "QueueFull (too large)" } else { "QueueFull" })
    }
}

impl fmt::Display for QueueFull {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.too_large {
            "the change is too large for one commit: split it over frames, or blank the display"
        } else {
            "the draw queue is full: commit first, or blank the display to lift the limit"
        })
    }
}

impl core::error::Error for QueueFull {}
