//! The hardware checks. `runner/checks.c` makes them.

use std::fmt;
use std::str::FromStr;

use crate::symbols::Backtrace;
use crate::{Error, Location};

/// Something that fails a test unless the test allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// mGBA logged a warning or worse, such as for a null pointer or an undefined instruction.
    Complaint,
    /// A byte was stored to the palette, VRAM or OAM, where the hardware doubles or drops it.
    ByteStore,
    /// A load or store was not aligned to its size.
    Misaligned,
    /// A display register, the palette or OAM changed while a line was being drawn.
    LateWrite,
    /// The stack grew through IWRAM and the free part of EWRAM, into the statics.
    StackOverflow,
    /// The sprites of a line need more cycles than the hardware has for them.
    SpriteBudget,
    /// SRAM or flash was read by code in ROM, or accessed by DMA or wider than a byte; or other
    /// DMA interrupted an EEPROM transfer.
    SaveAccess,
    /// The ROM panicked.
    Panic,
    /// A layer or the sprites were turned on in mid-frame. mGBA shows them at once, and a console
    /// two or three lines later. It is only a warning: [`Console::first_fault`] tells of it.
    ///
    /// [`Console::first_fault`]: crate::Console::first_fault
    LateEnable,
    /// An entry of OAM changed in mid-frame while its sprite was still in use, or too late for a
    /// console, which prepares sprites a line ahead.
    SpriteRewrite,
}

impl Check {
    /// Every check.
    pub const ALL: &[Self] = &[
        Self::Complaint,
        Self::ByteStore,
        Self::Misaligned,
        Self::LateWrite,
        Self::StackOverflow,
        Self::SpriteBudget,
        Self::SaveAccess,
        Self::Panic,
        Self::LateEnable,
        Self::SpriteRewrite,
    ];
}

/// The name that `#[vblank::test(allow(..))]` takes.
impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Complaint => "complaint",
            Self::ByteStore => "byte_store",
            Self::Misaligned => "misaligned",
            Self::LateWrite => "late_write",
            Self::StackOverflow => "stack_overflow",
            Self::SpriteBudget => "sprite_budget",
            Self::SaveAccess => "save_access",
            Self::Panic => "panic",
            Self::LateEnable => "late_enable",
            Self::SpriteRewrite => "sprite_rewrite",
        })
    }
}

impl FromStr for Check {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let names: Vec<_> = Self::ALL.iter().map(Self::to_string).collect();
        names.iter().position(|known| known == name).map(|index| Self::ALL[index]).ok_or_else(
            || Error::Invalid(format!("there is no check {name:?}: use {}", names.join(", "))),
        )
    }
}

/// A failed check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault {
    /// Which one.
    pub check: Check,
    /// The frame in which it failed, from 0 at boot.
    pub frame: u32,
    /// What happened.
    pub message: String,
    /// The code responsible and then its callers, as far as the reset or the interrupt that led
    /// there. For DMA it is the code that started the channel, and for the sprite budget the code
    /// that last wrote OAM.
    pub backtrace: Vec<Location>,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { check, frame, message, backtrace } = self;
        write!(f, "[{check}] frame {frame}: {message}{}", Backtrace(backtrace))
    }
}
