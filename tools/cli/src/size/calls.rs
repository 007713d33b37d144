//! Finding the calls that take fast code in IWRAM back to slow ROM.

use std::collections::BTreeSet;

use super::layout::{Layout, Region, Symbol};

/// The readable names of each such caller and callee. Calls that only panic are left out.
///
/// ROM is out of a branch's reach from IWRAM, so each call goes through a thunk that the linker
/// puts nearby: a few instructions, then the callee's address.
pub fn from_iwram_to_rom(layout: &Layout) -> BTreeSet<(String, String)> {
    let at = |address: u64| {
        let index = layout.symbols.binary_search_by_key(&(address | 1), |it| it.address | 1);
        Some(&layout.symbols[index.ok()?])
    };
    let callee_in_rom = |target| {
        let thunk = at(target).filter(|symbol| is_thunk(symbol))?;
        let callee = u32::from_le_bytes(*thunk.code.last_chunk()?).into();
        at(callee).filter(|_| Region::Rom.holds(callee)).map(Symbol::readable_name)
    };
    let callers = layout.symbols.iter().filter(|symbol| Region::Iwram.holds(symbol.address));
    callers
        .flat_map(|caller| {
            let callees = branch_targets(caller).into_iter().filter_map(callee_in_rom);
            callees.filter(|name| !only_panics(name)).map(|name| (caller.readable_name(), name))
        })
        .collect()
}

fn is_thunk(symbol: &Symbol) -> bool {
    symbol.name.starts_with("__") && symbol.name.contains("Thunk_")
}

/// `core` names them like `panic_bounds_check`, `slice_index_fail` and `unwrap_failed`.
fn only_panics(name: &str) -> bool {
    name.starts_with("core::") && (name.contains("panic") || name.contains("_fail"))
}

/// Where each ARM `b` and `bl`, or each Thumb `bl`, of a function goes.
fn branch_targets(function: &Symbol) -> Vec<u64> {
    let start = function.address & !1;
    let step = if function.address == start { 4 } else { 2 };
    let words = function.code.array_windows().enumerate().step_by(step);
    let targets = words.filter_map(|(index, bytes)| {
        let word = i32::from_le_bytes(*bytes);
        let offset = match step {
            4 if word >> 25 & 7 == 5 => (word << 8 >> 6) + 8,
            2 if word as u32 & 0xF800_F800 == 0xF800_F000 => {
                (word << 21 >> 9 | (word >> 16 & 0x7FF) << 1) + 4
            }
            _ => return None,
        };
        (start + index as u64).checked_add_signed(offset.into())
    });
    targets.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn targets(address: u64, code: &[u8]) -> Vec<u64> {
        branch_targets(&Symbol { name: "", address, size: code.len() as u64, code })
    }

    #[test]
    fn branches_are_decoded_in_both_instruction_sets() {
        // `mov r0, r0`, `bl .+0x100`, `bne .-4`
        let arm = [0xE1A0_0000_u32, 0xEB00_003E, 0x1AFF_FFFD].map(u32::to_le_bytes);
        assert_eq!(targets(0x0300_0000, arm.as_flattened()), [0x0300_0104, 0x0300_0004]);
        // `nop`, `bl .+0x1004`, `bl .-4`
        let thumb = [0x46C0_u16, 0xF001, 0xF800, 0xF7FF, 0xFFFC].map(u16::to_le_bytes);
        assert_eq!(targets(0x0300_0001, thumb.as_flattened()), [0x0300_1006, 0x0300_0002]);
    }
}
