//! The names of the keys.

use core::fmt;
use core::ops::BitOr;

/// A key, or several joined with `|`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Key(u16);

macro_rules! keys {
    ($($bit:literal $name:ident $doc:literal;)*) => {
        impl Key {
            $(#[doc = $doc] pub const $name: Self = Self(1 << $bit);)*
        }

        impl fmt::Debug for Key {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut set = f.debug_set();
                for (key, name) in [$((Self::$name, stringify!($name))),*] {
                    if self.contains(key) {
                        set.entry(&format_args!("{name}"));
                    }
                }
                set.finish()
            }
        }
    };
}

keys! {
    0 A "The A button.";
    1 B "The B button.";
    2 SELECT "Select.";
    3 START "Start.";
    4 RIGHT "Right on the pad.";
    5 LEFT "Left on the pad.";
    6 UP "Up on the pad.";
    7 DOWN "Down on the pad.";
    8 R "The right shoulder button.";
    9 L "The left shoulder button.";
}

impl Key {
    /// No key.
    pub const NONE: Self = Self(0);
    /// The four directions.
    pub const PAD: Self = Self(0xF0);
    /// All ten keys.
    pub const ANY: Self = Self(0x3FF);

    /// The keys whose bits are set, in the order of `KEYINPUT`. The top six bits are ignored.
    #[inline(always)]
    #[must_use]
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits & Self::ANY.0)
    }

    /// A set bit for each key, in the order of `KEYINPUT`.
    #[inline(always)]
    #[must_use]
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// The keys of both: `|` for a constant.
    #[inline(always)]
    #[must_use]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every key of `other` is among these.
    #[inline(always)]
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[inline(always)]
    pub(super) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub(super) const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Key {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
