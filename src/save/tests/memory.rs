//! Raw access.

use super::chips::{Model, insert, with_board};
use super::{cartridge, dma, flash, on_every_chip};
use crate::math::Rng;
use crate::save::{Memory, SaveError};

on_every_chip!(acts_as_an_array);
fn acts_as_an_array<M: Memory>(model: Model, open: fn() -> M) {
    insert(model, 0xFF);
    let (mut memory, mut expected, mut rng) = (open(), vec![0xFF; M::SIZE], Rng::new(1));
    let mut below = |end: usize| rng.range(0..end as i32) as usize;
    for _ in 0..60 {
        // Near the ends and the middle, where the banks meet, so that accesses overlap.
        let len = below(200);
        let offset = ([0, M::SIZE / 2 - 100, M::SIZE][below(3)] + below(100)).min(M::SIZE - len);
        let range = offset..offset + len;
        let mut bytes = vec![0; len];
        memory.read(offset, &mut bytes).unwrap();
        assert_eq!(bytes, expected[range.clone()]);

        bytes.fill_with(|| below(256) as u8);
        if M::NEEDS_ERASE && expected[range.clone()].iter().any(|&byte| byte != 0xFF) {
            assert_eq!(memory.write(offset, &bytes), Err(SaveError::NotErased));
        } else {
            memory.write(offset, &bytes).unwrap();
            expected[range.clone()].copy_from_slice(&bytes);
        }
        if below(4) == 0 {
            let sectors = offset - offset % M::SECTOR..range.end.next_multiple_of(M::SECTOR);
            memory.erase(sectors.clone()).unwrap();
            expected[sectors].fill(0xFF);
        }
        assert!(with_board(|board| board.cells[..M::SIZE] == expected));
    }
}

on_every_chip!(refuses_what_is_out_of_range);
fn refuses_what_is_out_of_range<M: Memory>(model: Model, open: fn() -> M) {
    insert(model, 0x55);
    let mut memory = open();
    with_board(|board| board.journal.clear());
    for offset in [M::SIZE - 1, M::SIZE, usize::MAX] {
        assert_eq!(memory.read(offset, &mut [0; 2]), Err(SaveError::OutOfRange));
        assert_eq!(memory.write(offset, &[0; 2]), Err(SaveError::OutOfRange));
    }
    assert_eq!(memory.erase(0..M::SIZE + M::SECTOR), Err(SaveError::OutOfRange));
    assert_eq!(memory.erase(2 * M::SECTOR..M::SECTOR), Err(SaveError::OutOfRange));
    if M::SECTOR > 1 {
        assert_eq!(memory.erase(0..M::SECTOR + 1), Err(SaveError::PartOfSector));
        assert_eq!(memory.erase(1..M::SECTOR), Err(SaveError::PartOfSector));
    }
    assert_eq!(memory.write(M::SIZE, &[]), Ok(()));
    assert!(with_board(|board| board.journal.is_empty()));
}

on_every_chip!(waits_for_the_slowest_chip_allowed);
fn waits_for_the_slowest_chip_allowed<M: Memory>(model: Model, open: fn() -> M) {
    insert(model, 0);
    let times = match model {
        Model::Flash { id: 0xD4BF, .. } => (10.0, 40.0),
        Model::Flash { id: 0x1B32, .. } => (10.0, 500.0),
        Model::Flash { id: 0x3D1F, .. } => (40.0, 40.0),
        _ => (10.0, 2000.0),
    };
    with_board(|board| board.times = times);
    let mut memory = open();
    memory.erase(0..M::SECTOR.max(8)).unwrap();
    memory.write(0, &[1, 2, 3]).unwrap();
    assert_eq!(with_board(|board| board.cells[..4].to_vec()), [1, 2, 3, 0xFF]);
}

on_every_chip!(reports_a_lost_write_and_slots_try_again);
fn reports_a_lost_write_and_slots_try_again<M: Memory>(model: Model, open: fn() -> M) {
    insert(model, 0xFF);
    let mut memory = open();
    with_board(|board| board.failures = 1);
    assert_eq!(memory.write(0, &[1]), Err(SaveError::WriteFailed));

    let mut slots = memory.into_slots::<1>();
    with_board(|board| board.failures = 2);
    assert_eq!(slots.store(0, &6_u8), Ok(()));
    with_board(|board| board.failures = 2);
    assert_eq!(slots.erase(0), Ok(()));
    assert_eq!(slots.store(0, &7_u8), Ok(()));
    with_board(|board| board.failures = u32::MAX);
    assert_eq!(slots.store(0, &8_u8), Err(SaveError::WriteFailed));
    assert_eq!(slots.load(0), Ok(7_u8));
}

#[test]
fn a_hung_flash_chip_is_told_to_give_up() {
    insert(flash(0x1CC2, 64), 0xFF);
    let mut memory = cartridge().flash_64k().unwrap();
    with_board(|board| board.hangs = true);
    assert_eq!(memory.write(0, &[1]), Err(SaveError::WriteFailed));
    assert_eq!(memory.write(0, &[1]), Ok(()));
}

#[test]
fn a_worn_sst_sector_is_erased_up_to_80_times() {
    for (failures, outcome) in [(79, Ok(())), (80, Err(SaveError::WriteFailed))] {
        insert(flash(0xD4BF, 64), 0);
        with_board(|board| board.failures = failures);
        assert_eq!(cartridge().flash_64k().unwrap().erase(0..0x1000), outcome);
    }
}

#[test]
fn no_chip_is_missing_memory() {
    for floating in [0x00, 0xFF, 0x0E] {
        insert(Model::Absent(floating), 0);
        let mut save = cartridge();
        let errors = [
            save.sram().err(),
            save.flash_64k().err(),
            save.flash_128k().err(),
            save.eeprom_512(dma()).err(),
            save.eeprom_8k(&mut dma()).err(),
        ];
        assert_eq!(errors, [Some(SaveError::Missing); 5]);
    }
}

#[test]
fn an_unknown_or_small_flash_chip_is_named() {
    insert(flash(0x1234, 64), 0xFF);
    assert_eq!(cartridge().flash_64k().err(), Some(SaveError::WrongChip { id: 0x1234 }));
    insert(flash(0x1B32, 64), 0xFF);
    assert_eq!(cartridge().flash_128k().err(), Some(SaveError::WrongChip { id: 0x1B32 }));
}

#[test]
fn eeprom_leaves_unchanged_blocks_alone() {
    insert(Model::Eeprom { size: 512 }, 0);
    let mut bytes = [0; 64];
    bytes[20] = 1;
    cartridge().eeprom_512(dma()).unwrap().write(0, &bytes).unwrap();
    assert_eq!(with_board(|board| board.journal.len()), 1);
}

#[test]
#[should_panic = "a write without an erase"]
fn the_flash_model_is_strict() {
    insert(flash(0x1B32, 64), 0xF0);
    for (address, byte) in [(0x5555, 0xAA), (0x2AAA, 0x55), (0x5555, 0xA0), (0, 0)] {
        with_board(|board| board.write(address, byte));
    }
}
