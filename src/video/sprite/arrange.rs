//! Puts a frame's sprites in depth order, and chooses which show when they are too many.

use core::cell::Cell;

use super::oam::{self, Entry, Frame, SPRITES};
use crate::rt::{Main, MainOnly};
use crate::video::Display;
use crate::video::commit::{self, Stage};

const INDEX_BITS: u32 = 9;

#[inline(always)]
pub(super) fn before_next_commit() {
    commit::enable(Stage::ArrangeSprites, arrange);
}

impl Display {
    /// Lets a frame have up to 384 hardware sprites, which then take turns, 128 at a time.
    pub fn set_flicker(&mut self, on: bool) {
        oam::frame(self.main).flicker.set(on);
        before_next_commit();
    }
}

fn arrange(main: Main) {
    static TURN: MainOnly<Cell<usize>> = MainOnly::new(Cell::new(0));
    let (frame, turn) = (oam::frame(main), TURN.get(main));
    let count = frame.count.get();
    let mut first = 0;
    if count > SPRITES {
        first = if turn.get() < count { turn.get() } else { 0 };
        turn.set(if first + SPRITES < count { first + SPRITES } else { first + SPRITES - count });
    }
    frame.is_arranged.set(sort(frame, first));
    if !frame.flicker.get() {
        commit::disable(Stage::ArrangeSprites);
    }
}

/// Orders by priority too: where that disagrees with OAM's order, the hardware draws garbage.
#[inline(always)]
const fn key(entry: Entry, index: usize) -> u32 {
    ((entry.1 & 0xC00) << 6 | (entry.1 >> 16 ^ 0x8000)) << INDEX_BITS | index as u32
}

/// Arranges up to 128 entries, from `index` on and around. Returns false if they are fine as drawn.
#[crate::iwram]
fn sort(frame: &Frame, mut index: usize) -> bool {
    let drawn = frame.count.get();
    let count = if drawn < SPRITES { drawn } else { SPRITES };
    let mut keys = [const { core::mem::MaybeUninit::<u32>::uninit() }; SPRITES];
    let (mut place, mut latest, mut in_order) = (0, 0, drawn == count);
    while place < count {
        let key = key(frame.entry(index).get(), index);
        keys[place].write(key);
        in_order &= latest <= key;
        (place, latest, index) = (place + 1, key, if index + 1 == drawn { 0 } else { index + 1 });
    }
    if in_order {
        return false;
    }
    // SAFETY: the loop has set the first `count` keys.
    let keys = unsafe { core::slice::from_raw_parts_mut(keys.as_mut_ptr().cast::<u32>(), count) };
    shell_sort(keys);
    while place > 0 {
        place -= 1;
        let index = keys[place] % (1 << INDEX_BITS);
        frame.slow().arranged[place].set(frame.entry(index as usize).get());
    }
    true
}

#[inline(always)]
fn shell_sort(keys: &mut [u32]) {
    let mut gaps = u32::from_le_bytes([40, 13, 4, 1]);
    while gaps != 0 {
        let gap = gaps as u8 as usize;
        let mut next = gap;
        while next < keys.len() {
            let (key, mut place) = (keys[next], next);
            // SAFETY: `place` and `place - gap` are at most `next`.
            unsafe {
                while place >= gap && *keys.as_ptr().add(place - gap) > key {
                    *keys.as_mut_ptr().add(place) = *keys.as_ptr().add(place - gap);
                    place -= gap;
                }
                *keys.as_mut_ptr().add(place) = key;
            }
            next += 1;
        }
        gaps >>= 8;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_order_is_priority_then_depth_then_as_drawn(
            sprites in proptest::collection::vec((0..4u32, prop_oneof![any::<i16>(), -2..2i16]), 0..=128),
        ) {
            let entry = |(priority, depth): (u32, i16)| Entry(!0, 0xF3FF | priority << 10 | (depth as u32) << 16);
            let mut keys: Vec<_> = (0..).zip(&sprites).map(|(index, &sprite)| key(entry(sprite), index)).collect();
            shell_sort(&mut keys);
            let mut expected: Vec<_> = (0..sprites.len() as u32).collect();
            expected.sort_by_key(|&index| sprites[index as usize]);
            prop_assert_eq!(keys.iter().map(|key| key % 512).collect::<Vec<_>>(), expected);
        }
    }
}
