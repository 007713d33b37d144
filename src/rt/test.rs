//! The console's half of [`#[test]`](macro@crate::test). The runner lists a ROM's tests from their
//! records, and boots each afresh by pointing `__vblank_entry` at it.

use core::fmt::Debug;

/// One test, in the `.vblank_tests` section.
#[derive(Debug)]
#[repr(C)]
pub struct Record {
    entry: Option<extern "C" fn() -> !>,
    /// The test's path, then a NUL before each `option=value`.
    description: &'static u8,
    length: usize,
}

impl Record {
    /// No test. It tells the runner that a game with no tests is still not to be played.
    pub const MARKER: Self = Self { entry: None, description: &0, length: 0 };

    /// The record of `entry`.
    #[must_use]
    pub const fn new(entry: extern "C" fn() -> !, description: &'static str) -> Self {
        let bytes = description.as_bytes();
        Self { entry: Some(entry), description: &bytes[0], length: bytes.len() }
    }
}

/// What a test may return.
#[diagnostic::on_unimplemented(message = "a test returns nothing, or `Result<(), impl Debug>`")]
pub trait Outcome {
    /// Panics if this is a failure.
    #[track_caller]
    fn check(self);
}

impl Outcome for () {
    fn check(self) {}
}

impl<E: Debug> Outcome for Result<(), E> {
    fn check(self) {
        if let Err(error) = self {
            panic!("the test returned an error: {error:?}");
        }
    }
}

/// Tells the runner how the test ended, and leaves its last picture up.
#[track_caller]
pub fn finish(outcome: impl Outcome) -> ! {
    outcome.check();
    crate::debug!("test returned");
    super::finish(Ok(()))
}
