//! The console's keys, and scripts of them.

use std::collections::BTreeMap;
use std::ops::BitOr;
use std::str::FromStr;

use crate::Error;

/// A key, or several joined with `|` or parsed from `"a+up"`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key(u16);

/// In the order of KEYINPUT's bits.
const NAMES: [&str; 10] = ["a", "b", "select", "start", "right", "left", "up", "down", "r", "l"];

#[allow(missing_docs)]
impl Key {
    pub const NONE: Self = Self(0);
    pub const A: Self = Self(1 << 0);
    pub const B: Self = Self(1 << 1);
    pub const SELECT: Self = Self(1 << 2);
    pub const START: Self = Self(1 << 3);
    pub const RIGHT: Self = Self(1 << 4);
    pub const LEFT: Self = Self(1 << 5);
    pub const UP: Self = Self(1 << 6);
    pub const DOWN: Self = Self(1 << 7);
    pub const R: Self = Self(1 << 8);
    pub const L: Self = Self(1 << 9);

    /// The keys whose bits are set, in KEYINPUT's order. Bits above the tenth are ignored.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits & 0x3FF)
    }

    /// A bit for each key, in KEYINPUT's order.
    pub const fn bits(self) -> u16 {
        self.0
    }

    /// As they are parsed.
    pub(crate) fn names(self) -> String {
        let held = NAMES.iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0);
        held.map(|(_, &name)| name).collect::<Vec<_>>().join("+")
    }
}

impl BitOr for Key {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut names = text.split('+').map(str::trim).filter(|name| !name.is_empty());
        names.try_fold(Self::NONE, |keys, name| {
            let bit = NAMES.iter().position(|known| known.eq_ignore_ascii_case(name));
            bit.map(|bit| keys | Self(1 << bit)).ok_or_else(|| {
                Error::Invalid(format!("there is no key {name:?}: use {}", NAMES.join(", ")))
            })
        })
    }
}

/// Which keys are held from which frame on: `"60:a+up,70:"` holds A and Up from frame 60, and lets
/// go at frame 70.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyScript(BTreeMap<u32, Key>);

impl KeyScript {
    /// The keys held during `frame`.
    pub fn at(&self, frame: u32) -> Key {
        self.0.range(..=frame).next_back().map_or(Key::NONE, |(_, &keys)| keys)
    }

    pub(crate) fn last_change(&self) -> u32 {
        self.0.keys().next_back().copied().unwrap_or(0)
    }
}

impl FromStr for KeyScript {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut changes = BTreeMap::new();
        for change in text.split(',').filter(|change| !change.trim().is_empty()) {
            let invalid = |why| Error::Invalid(format!("{change:?} {why}"));
            let (frame, keys) = change
                .split_once(':')
                .and_then(|(frame, keys)| Some((frame.trim().parse().ok()?, keys)))
                .ok_or_else(|| invalid("is not FRAME:KEYS, as in 60:a+up,70:"))?;
            if changes.insert(frame, keys.parse()?).is_some() {
                return Err(invalid("repeats a frame: join its keys with +"));
            }
        }
        Ok(Self(changes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_stay_held_until_the_next_change() {
        let script: KeyScript = "70:, 60: A + up ,90:l,".parse().unwrap();
        let both = Key::A | Key::UP;
        let held = [0, 59, 60, 69, 70, 90, u32::MAX].map(|frame| script.at(frame));
        assert_eq!(held, [Key::NONE, Key::NONE, both, both, Key::NONE, Key::L, Key::L]);
    }

    #[test]
    fn a_bad_script_names_the_bad_part() {
        for (script, part) in
            [("1:a,2:x", "\"x\""), ("a", "\"a\""), ("-1:a", "\"-1:a\""), ("1:a,1:b", "\"1:b\"")]
        {
            let message = script.parse::<KeyScript>().unwrap_err().to_string();
            assert!(message.contains(part), "{message}");
        }
    }
}
