//! What each type of save memory is put through. A ROM can have only one type, so each is a program.

use vblank::prelude::*;
use vblank::save::{Memory, SaveError};

#[derive(Save)]
struct Boots {
    count: u8,
    echo: [u8; 100],
}

/// Counts boots in the second of two slots, and logs what it found there.
pub fn count_boots(memory: impl Memory) -> Result<(), Error> {
    let mut slots = memory.into_slots::<2>();
    let found = slots.load(1).map(|Boots { count, echo }| {
        assert!(echo == [count; 100]);
        count
    });
    let count = found.unwrap_or(0) + 1;
    slots.store(1, &Boots { count, echo: [count; 100] })?;
    assert!(slots.load::<Boots>(1)?.count == count);
    info!("found {found:?}");
    Ok(())
}

/// Copies the first 40 bytes to the middle, where banks meet, and to the very end.
pub fn copy_start<M: Memory>(mut memory: M) -> Result<(), Error> {
    let mut bytes = [0; 40];
    memory.read(0, &mut bytes)?;
    for offset in [M::SIZE / 2 - 19, M::SIZE - 40] {
        if M::NEEDS_ERASE {
            assert!(memory.write(offset, &bytes) == Err(SaveError::NotErased));
            memory.erase(offset - offset % M::SECTOR..(offset + 40).next_multiple_of(M::SECTOR))?;
        }
        memory.write(offset, &bytes)?;
    }
    info!("copied");
    Ok(())
}

macro_rules! save_tests {
    ($gba:ident => $open:expr) => {
        #[vblank::test]
        fn count_boots(mut $gba: vblank::Gba) -> Result<(), vblank::Error> {
            common::count_boots($open?)
        }

        #[vblank::test]
        fn copy_start(mut $gba: vblank::Gba) -> Result<(), vblank::Error> {
            common::copy_start($open?)
        }
    };
}
pub(crate) use save_tests;
