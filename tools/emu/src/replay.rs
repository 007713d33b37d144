//! Recorded plays.
//!
//! A word in the ROM makes `Keypad::poll` log the keys that it read. The tool collects those lines
//! from mGBA. To replay, the runner takes each such line as its cue to hold the next poll's keys.
//! Counting polls, and not frames, makes it exact wherever in a frame the keys changed, and however
//! long the console took to boot.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Error, Key, KeyScript, Rom};

/// What the SDK's `input` logs, before a character for each five keys.
const CUE: &str = "#key=";
const SWITCH: &str = "__vblank_logs_keys";
const HEADING: &str = "# A play, as POLL:KEYS. The last line is where it ended.";
/// A day.
const MOST_POLLS: u32 = 24 * 60 * 60 * 60;

/// The keys of a play that `cargo run -- --record FILE` kept, and the save that it began with.
///
/// ```no_run
/// use vblank_emu::{Replay, Rom};
///
/// let replay = Replay::open("tests/falls_through_the_floor.keys")?;
/// let mut gba = Rom::open("game.elf")?.with_replay(&replay)?.boot()?;
/// gba.run(replay.polls());
/// # Ok::<(), vblank_emu::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Replay {
    polls: Vec<u16>,
    save: Vec<u8>,
}

impl Replay {
    /// Reads `path`, and the save beside it if there is one.
    ///
    /// # Errors
    ///
    /// If the file is no replay.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let text = fs::read_to_string(path).map_err(|error| Error::file(path, error))?;
        let lines = text.trim_start_matches('\u{FEFF}').lines().filter(|it| !it.starts_with('#'));
        let script: KeyScript = lines
            .collect::<Vec<_>>()
            .join(",")
            .parse()
            .map_err(|error| Error::file(path, error))?;
        if script.last_change() > MOST_POLLS {
            return Err(Error::file(path, "a replay lasts a day at most"));
        }
        let save = match fs::read(Self::save_beside(path)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            save => save.map_err(|error| Error::file(&Self::save_beside(path), error))?,
        };
        let polls = (0..=script.last_change()).map(|poll| script.at(poll).bits()).collect();
        Ok(Self { polls, save })
    }

    /// How often the game polled the keys, which is once a frame in most games.
    pub fn polls(&self) -> u32 {
        self.polls.len().saturating_sub(1) as u32
    }

    /// Where the save of the replay at `path` lies.
    #[doc(hidden)]
    pub fn save_beside(path: &Path) -> PathBuf {
        path.with_added_extension("sav")
    }

    /// Adds the poll that a line of mGBA's log tells of, or returns false if it tells of none.
    #[doc(hidden)]
    pub fn record(&mut self, line: &str) -> bool {
        let cue = line.trim_end().rsplit_once(CUE).map(|(_, keys)| keys.as_bytes());
        let Some(&[low @ b'@'..=b'_', high @ b'@'..=b'_']) = cue else { return false };
        // The last entry is for whatever comes after the play.
        self.polls.pop();
        self.polls.extend([u16::from(low & 31) | u16::from(high & 31) << 5, 0]);
        true
    }

    /// The contents of its file.
    #[doc(hidden)]
    pub fn to_text(&self) -> String {
        let mut text = format!("{HEADING}\n");
        for (poll, &keys) in self.polls.iter().enumerate() {
            if poll == 0 || poll + 1 == self.polls.len() || keys != self.polls[poll - 1] {
                let _ = writeln!(text, "{poll}:{}", Key::from_bits(keys).names());
            }
        }
        text
    }
}

impl Rom {
    /// Makes the game poll the keys of `replay`, whatever is held, and start from its save.
    ///
    /// # Errors
    ///
    /// If the ROM has no symbols, or never polls the keys.
    pub fn with_replay(self, replay: &Replay) -> Result<Self, Error> {
        let image = self.image_that_logs_keys()?.into();
        let mut rom = if replay.save.is_empty() { self } else { self.with_save(&*replay.save) };
        rom.image = image;
        rom.replay = replay.polls.as_slice().into();
        Ok(rom)
    }

    /// The ROM to record with.
    #[doc(hidden)]
    pub fn image_that_logs_keys(&self) -> Result<Vec<u8>, Error> {
        let mut image = self.image.to_vec();
        let offset = self.program.landmark(SWITCH).and_then(|it| self.program.offset_in_image(it));
        let reason = "a replay needs a game that calls `keys.poll()`, and its ELF";
        *offset.and_then(|at| image.get_mut(at)).ok_or(Error::Invalid(reason.into()))? = 1;
        Ok(image)
    }
}
