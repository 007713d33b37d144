//! Finding the calls that take fast code in IWRAM back to slow ROM.

use std::collections::BTreeSet;

use vblank_rom::program::{Function, Program};

use super::layout::Region;

/// The readable names of each such caller and callee. Calls that only panic are left out, and so
/// are calls to code that belongs in IWRAM and found no room there. `vblank tune` has weighed the
/// calls of what it moved.
///
/// ROM is out of a branch's reach from IWRAM, so each call goes through a thunk.
pub fn from_iwram_to_rom(program: &Program) -> BTreeSet<(String, String)> {
    let callees = |caller: &Function| -> Vec<_> {
        caller.callees.iter().map(|&index| &program.functions[index]).collect()
    };
    let is_slow = |callee: &&Function| {
        Region::Rom.holds(callee.address.into())
            && !callee.only_panics()
            && !program.is_spilled(callee)
    };
    let mut calls = BTreeSet::new();
    for caller in &program.functions {
        if Region::Iwram.holds(caller.address.into()) && !program.is_tuned(caller) {
            let thunks = callees(caller).into_iter().filter(|callee| callee.is_thunk());
            let slow = thunks.flat_map(callees).filter(is_slow);
            calls.extend(slow.map(|callee| (caller.name(), callee.name())));
        }
    }
    calls
}
