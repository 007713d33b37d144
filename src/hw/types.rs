//! The values that the registers hold. Most are the `gba` crate's.

pub use gba::interrupts::{
    IrqBits, PhiTerminalOutput, SramFirstAccess, Waitstate0FirstAccess, Waitstate1FirstAccess,
    Waitstate2FirstAccess, WaitstateControl,
};
pub use gba::keys::{KeyControl, KeyInput};
pub use gba::sound::{
    LeftRightVolume, NoiseFrequency, NoiseLenEnvelope, SampleCycle, SoundBias, SoundEnable,
    SweepControl, ToneFrequency, TonePattern, WaveBank, WaveFrequency, WaveLenVolume,
};
pub use gba::timers::{TimerControl, TimerScale};
pub use gba::video::obj::{ObjAttr0, ObjAttr1, ObjAttr2, ObjDisplayStyle, ObjEffectMode, ObjShape};
pub use gba::video::{
    BackgroundControl, BlendControl, Color, ColorEffectMode, DisplayControl, DisplayStatus, Mosaic,
    TextEntry, VideoMode, WindowInside, WindowOutside,
};

/// A DMA channel's control register. Combine the constants with [`with`](Self::with).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct DmaControl(pub u16);

impl DmaControl {
    /// Steps the destination down, not up.
    pub const DESTINATION_DECREMENT: Self = Self(1 << 5);
    /// Holds the destination still.
    pub const DESTINATION_FIXED: Self = Self(2 << 5);
    /// Steps the destination up, and puts it back before each repeat.
    pub const DESTINATION_RELOAD: Self = Self(3 << 5);
    /// Steps the source down, not up.
    pub const SOURCE_DECREMENT: Self = Self(1 << 7);
    /// Holds the source still.
    pub const SOURCE_FIXED: Self = Self(2 << 7);
    /// Runs again each time the start condition comes.
    pub const REPEAT: Self = Self(1 << 9);
    /// Moves words, not halfwords.
    pub const WORDS: Self = Self(1 << 10);
    /// Starts at VBlank, not at once.
    pub const AT_VBLANK: Self = Self(1 << 12);
    /// Starts at HBlank, not at once.
    pub const AT_HBLANK: Self = Self(2 << 12);
    /// Starts when a sound FIFO asks (channels 1 and 2) or for video capture (channel 3).
    pub const AT_SPECIAL: Self = Self(3 << 12);
    /// Raises the channel's interrupt when done.
    pub const INTERRUPT: Self = Self(1 << 14);
    /// Turns the channel on.
    pub const ENABLE: Self = Self(1 << 15);

    /// The bits of both.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every bit of `other` is set.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// How loud the PSG and the two FIFOs are, and where the FIFOs go. With no bit set, the PSG is at a
/// quarter and each FIFO at a half, on timer 0. Combine the constants with [`with`](Self::with).
// The `gba` crate's takes FIFO A's volume for a part of the PSG's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct SoundMix(pub u16);

#[allow(missing_docs)]
impl SoundMix {
    pub const PSG_HALF: Self = Self(1);
    /// Not to be combined with `PSG_HALF`.
    pub const PSG_FULL: Self = Self(2);
    pub const A_FULL: Self = Self(1 << 2);
    pub const B_FULL: Self = Self(1 << 3);
    pub const A_RIGHT: Self = Self(1 << 8);
    pub const A_LEFT: Self = Self(1 << 9);
    pub const A_TIMER1: Self = Self(1 << 10);
    /// Empties FIFO A.
    pub const A_RESET: Self = Self(1 << 11);
    pub const B_RIGHT: Self = Self(1 << 12);
    pub const B_LEFT: Self = Self(1 << 13);
    pub const B_TIMER1: Self = Self(1 << 14);
    /// Empties FIFO B.
    pub const B_RESET: Self = Self(1 << 15);

    /// The bits of both.
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A window's two edges along one axis: `start` is the first pixel inside, `end` the first outside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Span(u16);

impl Span {
    /// No pixels.
    pub const EMPTY: Self = Self(0);

    /// The pixels `start..end`, clipped to the screen's width. For lines, clip `end` to 160 first:
    /// on a console, a window that ends on no line never closes.
    ///
    /// A reversed range is empty: references disagree on what hardware makes of one.
    #[inline(always)]
    #[must_use]
    pub const fn new(start: i32, end: i32) -> Self {
        let start = if start < 0 { 0 } else { start };
        let end = if end > 240 { 240 } else { end };
        if start < end { Self((start << 8 | end) as u16) } else { Self::EMPTY }
    }

    /// The first pixel inside.
    #[must_use]
    pub const fn start(self) -> i32 {
        (self.0 >> 8) as i32
    }

    /// The first pixel outside.
    #[must_use]
    pub const fn end(self) -> i32 {
        (self.0 & 0xFF) as i32
    }
}

/// The weights of an alpha blend, in sixteenths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Alpha(u16);

impl Alpha {
    /// `top` sixteenths of the upper layer plus `bottom` sixteenths of the lower. As in the
    /// hardware, a weight above 16 counts as 16.
    #[inline(always)]
    #[must_use]
    pub const fn new(top: u8, bottom: u8) -> Self {
        let top = if top > 16 { 16 } else { top };
        let bottom = if bottom > 16 { 16 } else { bottom };
        Self(u16::from_le_bytes([top, bottom]))
    }

    /// An upper layer that is `sixteenths` opaque.
    #[inline(always)]
    #[must_use]
    pub const fn opacity(sixteenths: u8) -> Self {
        Self::new(sixteenths, 16u8.saturating_sub(sixteenths))
    }
}
