//! Cuts the power during and after every write and erase.

use std::fmt::Debug;

use super::chips::{Change, Model, insert, with_board};
use super::on_every_chip;
use crate::math::Rng;
use crate::save::{Memory, Save, SaveError, Slots};

const NEIGHBOUR: u32 = 0xC0FFEE;

/// What a cut during `change` can leave of `old`: barely begun, half done, unsettled and finished.
fn torn(old: &[u8], change: &Change, rng: &mut Rng) -> [Vec<u8>; 5] {
    let new = &change.bytes;
    let half = new.len() / 2;
    let mut noise = || rng.range(0..256) as u8;
    let unsettled = old.iter().zip(new).map(|(old, new)| old ^ noise() & (old ^ new)).collect();
    let (barely, wild) = if change.scrambles {
        // Chips that erase before they write pass through all zeros or all ones.
        let level = if noise() < 128 { 0x00 } else { 0xFF };
        (vec![level; new.len()], new.iter().map(|_| noise()).collect())
    } else {
        (old.to_vec(), new.clone())
    };
    [barely, [&new[..half], &old[half..]].concat(), unsettled, wild, new.clone()]
}

/// Stores `new` in slot 1, or erases that, and checks the memory as every possible cut leaves it.
/// Returns how many there were; the memory is left as one of them, chosen at random.
fn cut_everywhere<M: Memory, T: Save + Copy + PartialEq + Debug>(
    slots: &mut Slots<M, 2>,
    new: Option<T>,
    rng: &mut Rng,
) -> usize {
    let old = slots.load::<T>(1);
    let mut cells = with_board(|board| board.cells.clone());
    with_board(|board| board.journal.clear());
    match new {
        Some(new) => slots.store(1, &new).unwrap(),
        None => slots.erase(1).unwrap(),
    }
    let new = new.ok_or(SaveError::Blank);
    assert_eq!(slots.load(1), new);

    let journal = with_board(|board| std::mem::take(&mut board.journal));
    with_board(|board| board.cells.clone_from(&cells));
    let mut cuts = 0;
    for (index, change) in journal.iter().enumerate() {
        let range = change.offset..change.offset + change.bytes.len();
        let before = with_board(|board| board.cells[range.clone()].to_vec());
        for bytes in torn(&before, change, rng) {
            with_board(|board| board.cells[range.clone()].copy_from_slice(&bytes));
            let found = slots.load(1);
            let still_no_save = old.is_err() && matches!(found, Err(SaveError::Blank));
            assert!(
                found == new || found == old || still_no_save,
                "{found:?} after a cut in change {index}, from {old:?} to {new:?}"
            );
            cuts += 1;
            if rng.range(0..cuts) == 0 {
                with_board(|board| cells.clone_from(&board.cells));
            }
        }
        assert_eq!(slots.load(0), Ok(NEIGHBOUR));
    }
    with_board(|board| board.cells = cells);
    cuts as usize
}

fn two_slots<M: Memory>(model: Model, fill: u8, open: fn() -> M) -> Slots<M, 2> {
    insert(model, fill);
    let mut slots = open().into_slots();
    slots.store(0, &NEIGHBOUR).unwrap();
    slots
}

on_every_chip!(a_cut_leaves_the_old_save_or_the_new);
fn a_cut_leaves_the_old_save_or_the_new<M: Memory>(model: Model, open: fn() -> M) {
    let rng = &mut Rng::new(2);
    for (fill, empty) in
        [(0xFF, SaveError::Blank), (0, SaveError::Blank), (0x5A, SaveError::Corrupt)]
    {
        let slots = &mut two_slots(model, fill, open);
        assert_eq!(slots.load::<u8>(1), Err(empty));
        assert!(cut_everywhere(slots, Some([1_u32; 5]), rng) >= 20);
        for next in [Some([2_u32; 5]), None] {
            slots.store(1, &[3_u32; 5]).unwrap();
            assert!(cut_everywhere(slots, next, rng) >= 10);
        }
    }
}

// The values differ in few bytes, so that a half-written one can equal one from long ago.
on_every_chip!(cut_after_cut_revives_no_earlier_save);
fn cut_after_cut_revives_no_earlier_save<M: Memory>(model: Model, open: fn() -> M) {
    let (slots, rng) = (&mut two_slots(model, 0xFF, open), &mut Rng::new(3));
    for _ in 0..if M::NEEDS_ERASE { 12 } else { 80 } {
        let value = [(); 2].map(|()| rng.range(0..2) as u64);
        cut_everywhere(slots, (rng.range(0..8) > 0).then_some(value), rng);
    }
}

#[test]
fn a_cut_is_harmless_in_a_save_of_two_sectors() {
    let open = || super::cartridge().flash_128k().unwrap();
    let slots = &mut two_slots(super::flash(0x1362, 128), 0xFF, open);
    // Flash skips bytes of 0xFF, which keeps the cuts few.
    let value =
        |mark: u32| core::array::from_fn::<u128, 260, _>(|at| !(u128::from(at % 129 == 0) << mark));
    slots.store(1, &value(0)).unwrap();
    assert!(cut_everywhere(slots, Some(value(9)), &mut Rng::new(4)) > 100);
}
