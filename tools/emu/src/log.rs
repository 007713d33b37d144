//! What a ROM logs.

/// How much a logged message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Level {
    Error,
    Warn,
    Info,
    Debug,
}

/// A line that the ROM logged.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Log {
    /// The frame in which it came.
    pub frame: u32,
    /// How much it matters.
    pub level: Level,
    /// What it says.
    pub text: String,
}

impl Log {
    /// `level` is mGBA's, which has a bit for each from fatal up.
    pub(crate) fn new(frame: u32, level: u32, text: String) -> Self {
        let level = match level {
            ..=2 => Level::Error,
            4 => Level::Warn,
            8 => Level::Info,
            _ => Level::Debug,
        };
        Self { frame, level, text }
    }

    /// Whether this is a panic handler's report.
    pub(crate) fn is_panic(&self) -> bool {
        self.level == Level::Error && self.text.starts_with("panic")
    }
}
