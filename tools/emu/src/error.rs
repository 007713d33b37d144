//! Why a ROM could not be run, or what it did wrong.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::Fault;

/// Why a ROM could not be run, or what it did wrong.
#[derive(Clone)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or holds the wrong thing.
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// The headless runner could not be built, or it stopped.
    Runner(String),
    /// A name or a key script means nothing here.
    Invalid(String),
    /// The ROM failed a check.
    Fault(Fault),
    /// An on-console test ran out of time, or did not panic as it should.
    Failed(String),
}

impl Error {
    pub(crate) fn file(path: &Path, reason: impl fmt::Display) -> Self {
        Self::File { path: path.into(), reason: reason.to_string() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File { path, reason } => write!(f, "{}: {reason}", path.display()),
            Self::Runner(message) | Self::Invalid(message) | Self::Failed(message) => {
                f.write_str(message)
            }
            Self::Fault(fault) => fault.fmt(f),
        }
    }
}

/// The same as `Display`, since this is what a test prints after `?` or `unwrap`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Fails the calling test on an error.
#[track_caller]
pub(crate) fn or_fail<T>(result: Result<T, Error>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}
