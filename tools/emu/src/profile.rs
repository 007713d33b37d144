//! Where the cycles went.

use crate::Location;

/// The cycles of one instruction, reached by one chain of calls.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sample {
    /// The instruction's place and then its callers', inlined functions included.
    pub backtrace: Vec<Location>,
    /// What it took in all.
    pub cycles: u64,
}

impl Sample {
    /// The source line that the instruction belongs to, outside any inlined part of `core`.
    pub fn line(&self) -> Option<&Location> {
        let line = self.backtrace.iter().find(|it| !(it.inlined && it.is_plumbing()))?;
        line.source.is_some().then_some(line)
    }
}
