//! What is wrong with a file, where, and the way out.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

/// The result of a conversion.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A fault in a file or, as a warning, something in it that is ignored or approximated.
///
/// It reads as one sentence: "level.tmx, layer Ground, tile at 48,16 has 19 colours; a bank holds
/// 15: use 256 colours".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: PathBuf,
    place: String,
    problem: String,
    advice: String,
}

impl Error {
    /// `problem` goes on from the file or the place: "has 19 colours", "is truncated".
    pub fn new(file: &Path, problem: impl Display) -> Self {
        let (place, advice) = Default::default();
        Self { file: file.into(), place, problem: problem.to_string(), advice }
    }

    /// A file that its decoder refused. `format` is what it should have been: "PNG image".
    pub fn unreadable(file: &Path, format: &str, cause: impl Display) -> Self {
        Self::new(file, format!("is not a readable {format} ({cause})"))
            .advice("save it again from its editor")
    }

    /// Narrows the place: "layer Ground", then "tile at 48,16".
    #[must_use]
    pub fn at(mut self, place: impl Display) -> Self {
        self.place += &format!(", {place}");
        self
    }

    /// Adds the way out: "use 256 colours".
    #[must_use]
    pub fn advice(self, advice: impl Display) -> Self {
        Self { advice: format!(": {advice}"), ..self }
    }

    /// Adds a second way out: "or split it".
    pub(crate) fn more_advice(mut self, advice: &str) -> Self {
        self.advice += &format!(", {advice}");
        self
    }

    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.file, &self.problem) == (&other.file, &other.problem)
    }

    /// Names the file from `folder`, if it is in there.
    #[must_use]
    pub fn relative_to(self, folder: &Path) -> Self {
        Self { file: self.file.strip_prefix(folder).unwrap_or(&self.file).into(), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{} {}{}", self.file.display(), self.place, self.problem, self.advice)
    }
}

impl std::error::Error for Error {}
