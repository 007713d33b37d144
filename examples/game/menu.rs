//! A list to choose from, which prints as lines of text.

use core::fmt;

use vblank::prelude::*;

use crate::sounds;

pub struct Menu {
    entries: &'static [&'static str],
    cursor: usize,
}

impl Menu {
    pub fn new(entries: &'static [&'static str]) -> Self {
        Self { entries, cursor: 0 }
    }

    /// Gives the index of the entry that has just been chosen.
    pub fn update(&mut self, keys: Keys, mixer: &mut Mixer) -> Option<usize> {
        let chosen = keys.pressed(Key::A | Key::START);
        let moved = keys.pressed(Key::UP | Key::DOWN);
        if moved {
            self.cursor =
                (self.cursor as i32 + keys.y()).rem_euclid(self.entries.len() as i32) as usize;
        }
        if moved || chosen {
            mixer.play(sounds::SELECT);
        }
        chosen.then_some(self.cursor)
    }
}

impl fmt::Display for Menu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, entry) in self.entries.iter().enumerate() {
            let (left, right) = if index == self.cursor { ("▶ ", " ◀") } else { ("", "") };
            let gap = if index == 0 { "" } else { "\n" };
            write!(f, "{gap}{left}{entry}{right}")?;
        }
        Ok(())
    }
}
