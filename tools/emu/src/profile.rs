//! Where the cycles went.

use crate::Location;

/// The cycles of one instruction, reached by one chain of calls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The instruction's place and then its callers', with inlined functions other than `core`'s.
    /// It is never empty.
    pub backtrace: Vec<Location>,
    /// What it took in all.
    pub cycles: u64,
    /// How many times it ran.
    pub runs: u64,
}
