//! Reading files, and keeping what a conversion depends on and has to say.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::{fs, panic};

use crate::{Error, Result};

/// Twice the largest cartridge.
const MAX_FILE_MIB: u64 = 64;
const MAX_WARNINGS: usize = 50;

/// The files that one conversion has read, and its warnings.
#[derive(Debug, Default)]
pub struct Files {
    read: Vec<PathBuf>,
    warnings: Vec<Error>,
}

impl Files {
    /// Reads a file of at most 64 MiB, and records that the result depends on it.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let failed =
            |cause| Error::new(path, format!("cannot be read ({cause})")).advice("check the path");
        let metadata = fs::metadata(path).map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::new(path, "is not a file").advice("check the path"));
        }
        if metadata.len() > MAX_FILE_MIB << 20 {
            let problem = format!("has {} bytes; the limit is {MAX_FILE_MIB} MiB", metadata.len());
            return Err(Error::new(path, problem).advice("split it"));
        }
        let bytes = fs::read(path).map_err(failed)?;
        if !self.read.iter().any(|known| known == path) {
            self.read.push(path.into());
        }
        Ok(bytes)
    }

    /// Says, once, that something is ignored or approximated.
    pub fn warn(&mut self, warning: Error) {
        if self.warnings.len() > MAX_WARNINGS || self.warnings.contains(&warning) {
            return;
        }
        let is_last = self.warnings.len() == MAX_WARNINGS;
        let more = || Error::new(&self.read[0], "has more warnings than these");
        self.warnings.push(if is_last { more() } else { warning });
    }

    /// As [`warn`](Self::warn), unless the same was said of another place in the file.
    pub(crate) fn warn_of_first(&mut self, warning: Error) {
        if !self.warnings.iter().any(|other| other.is_like(&warning)) {
            self.warnings.push(warning);
        }
    }

    pub(crate) fn forget_warnings_after(&mut self, count: usize) {
        self.warnings.truncate(count);
    }

    /// The files read so far.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.read
    }

    /// The warnings so far.
    pub fn warnings(&self) -> &[Error] {
        &self.warnings
    }
}

/// Runs a library's decoder, and makes a panic in it an [`Error::unreadable`].
pub fn guard<T>(file: &Path, format: &str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    thread_local!(static GUARDED: Cell<bool> = const { Cell::new(false) });
    static SILENCE: Once = Once::new();
    SILENCE.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !GUARDED.get() {
                report(info);
            }
        }));
    });
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(decode));
    GUARDED.set(outer);
    outcome.unwrap_or_else(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let cause = formatted.or(payload.downcast_ref::<&str>().copied());
        Err(Error::unreadable(file, format, cause.unwrap_or("the decoder gave up")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_decoder_that_panics_gives_an_error() {
        let error = guard::<()>(Path::new("a.png"), "PNG image", || panic!("row {}", 7));
        let expected = "a.png is not a readable PNG image (row 7): save it again from its editor";
        assert_eq!(error.unwrap_err().to_string(), expected);
    }
}
