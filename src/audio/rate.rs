//! The output rates, each with its buffer.

use core::cell::UnsafeCell;
use core::fmt;

use vblank_playback::{BLOCK, CYCLES_PER_FRAME};

use crate::hw::timer::CYCLES_PER_SECOND;

/// Two frames of left samples, then two of right. DMA reads it, so it lies in IWRAM.
#[repr(C, align(4))]
struct Buffer<T: ?Sized>(UnsafeCell<T>);

// SAFETY: it is reached only through a raw pointer, by the one mixer.
unsafe impl<T: ?Sized> Sync for Buffer<T> {}

/// How many samples a second the mixer puts out. Its cost in cycles is in proportion.
///
/// Each is a whole number of samples a frame. A ROM holds the buffers of only those that it names.
#[derive(Clone, Copy)]
pub struct Rate {
    cycles: u16,
    samples: u16,
    buffer: &'static Buffer<[i8]>,
}

macro_rules! rates {
    ($($name:ident, $samples:literal, $doc:literal;)*) => {$(
        #[doc = $doc]
        pub const $name: Self = {
            static BUFFER: Buffer<[i8; 4 * $samples]> = Buffer(UnsafeCell::new([0; 4 * $samples]));
            Self { cycles: (CYCLES_PER_FRAME / $samples) as u16, samples: $samples, buffer: &BUFFER }
        };
    )*};
}

impl Rate {
    rates! {
        HZ_10512, 176, "Muffled, and the cheapest.";
        HZ_18157, 304, "What most games use, and what the importers assume.";
        HZ_31536, 528, "About all that the console's output can carry.";
    }

    /// Samples a second, rounded down.
    #[must_use]
    pub const fn hertz(self) -> u32 {
        CYCLES_PER_SECOND / self.cycles()
    }

    /// From one sample to the next.
    #[inline(always)]
    pub(super) const fn cycles(self) -> u32 {
        self.cycles as u32
    }

    /// In a frame.
    #[inline(always)]
    pub(super) const fn samples(self) -> usize {
        self.samples as usize
    }

    /// In a frame.
    #[inline(always)]
    pub(super) const fn blocks(self) -> u32 {
        (self.samples() / BLOCK) as u32
    }

    /// The first of the left samples.
    #[inline(always)]
    pub(super) fn buffer(self) -> *mut i8 {
        self.buffer.0.get().cast()
    }

    /// The bytes from a left sample to its right one.
    #[inline(always)]
    pub(super) const fn to_right(self) -> usize {
        2 * self.samples()
    }
}

impl PartialEq for Rate {
    fn eq(&self, other: &Self) -> bool {
        self.cycles == other.cycles
    }
}

impl Eq for Rate {}

impl fmt::Debug for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} Hz", self.hertz())
    }
}
