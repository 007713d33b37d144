//! Finding the calls that take fast code in IWRAM back to slow ROM.

use std::collections::BTreeSet;

use vblank_rom::program::{Function, Program};

use super::layout::Region;

/// The SDK leaves these in ROM on purpose: they run seldom, and IWRAM is scarce.
const RARELY_CALLED: [&str; 7] = [
    "vblank::link::port::Port::end_round",
    "vblank::link::port::Port::reconsider",
    "vblank::rt::irq::priority::judge",
    "vblank::rt::irq::priority::limit_handler",
    "vblank::rt::irq::priority::wait_for",
    "vblank::video::sprite::draw::refused",
    "vblank::video::sprite::turned::apply_extreme",
];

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
            && !RARELY_CALLED.contains(&callee.name().as_str())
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
