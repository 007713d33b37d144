//! The stored layout, derived types and migration.

use proptest::prelude::*;

use super::chips::{Model, insert, with_board};
use super::{cartridge, on_every_chip};
use crate::math::{Angle, Fixed, Fixed16, Vec2, vec2};
use crate::save::{Eeprom, Memory, Reader, Save, SaveError, Slots, Sram, Writer};

/// A 512-byte EEPROM in layout 1, put together from the manual's description. Players keep such
/// files for ever, so it must never be replaced.
const FIXTURE: &[u8; 512] = include_bytes!("layout_1.bin");

#[derive(Clone, Copy, Debug, PartialEq, Save)]
#[repr(u8)]
enum Item {
    Nothing,
    Potion(u8) = 7,
    Sword { edge: i16, cursed: bool },
}

#[derive(Debug, PartialEq, Save)]
struct First(u8);

#[derive(Debug, PartialEq, Save)]
#[save(version = 2, from = First)]
struct Second<T = u16>(T)
where
    Self: From<First>;

#[derive(Debug, PartialEq, Save)]
#[save(version = 5, from = Second)]
struct Third {
    coins: u32,
    initial: char,
    place: Option<Vec2<Fixed>>,
    bag: [Item; 3],
    record: (usize, i8),
}

impl From<First> for Second {
    fn from(First(purses): First) -> Self {
        Self(u16::from(purses) * 100)
    }
}

impl From<Second> for Third {
    fn from(Second(coins): Second) -> Self {
        Self { coins: coins.into(), ..hero() }
    }
}

fn hero() -> Third {
    Third {
        coins: 0x0102_0304,
        initial: 'é',
        place: Some(vec2(Fixed::from_bits(0x180), Fixed::from_int(-2))),
        bag: [Item::Sword { edge: -2, cursed: true }, Item::Nothing, Item::Potion(9)],
        record: (1000, -1),
    }
}

fn eeprom<const N: usize>(cells: &[u8; 512]) -> Slots<Eeprom<512>, N> {
    insert(Model::Eeprom { size: 512 }, 0);
    with_board(|board| board.cells = cells.to_vec());
    cartridge().eeprom_512(super::dma()).unwrap().into_slots()
}

fn sram<const N: usize>() -> Slots<Sram, N> {
    insert(Model::Sram, 0xFF);
    cartridge().sram().unwrap().into_slots()
}

#[test]
fn the_fixture_loads_and_migrates() {
    let mut slots = eeprom::<4>(FIXTURE);
    assert_eq!(slots.load(0), Ok(hero()));
    assert_eq!(slots.load(1), Ok(Third { coins: 300, ..hero() }));
    assert_eq!(slots.load(2), Ok(Third { coins: 777, ..hero() }));
    assert_eq!(slots.load::<Third>(3), Err(SaveError::Blank));
    assert_eq!(slots.load::<Third>(4), Err(SaveError::NoSuchSlot(4)));
    assert!(with_board(|board| board.journal.is_empty()));
}

#[test]
fn storing_gives_the_fixture_whatever_the_count_of_slots() {
    eeprom::<1>(&[0xFF; 512]).store(0, &hero()).unwrap();
    let memory = || cartridge().eeprom_512(super::dma()).unwrap();
    memory().into_slots::<2>().store(1, &First(3)).unwrap();
    memory().into_slots::<3>().store(2, &Second(777)).unwrap();
    assert_eq!(with_board(|board| board.cells.clone()), FIXTURE);
}

on_every_chip!(has_the_fixtures_copies_at_the_same_fractions_of_its_size);
fn has_the_fixtures_copies_at_the_same_fractions_of_its_size<M: Memory>(
    model: Model,
    open: fn() -> M,
) {
    insert(model, 0xFF);
    let mut expected = with_board(|board| board.cells.clone());
    for (eighth, copy) in FIXTURE.chunks(64).enumerate() {
        expected[eighth * M::SIZE.next_power_of_two() / 8..][..64].copy_from_slice(copy);
    }
    let mut slots = open().into_slots::<4>();
    slots.store(0, &hero()).unwrap();
    slots.store(1, &First(3)).unwrap();
    slots.store(2, &Second(777)).unwrap();
    assert!(with_board(|board| board.cells == expected));
    let loaded = [0, 1, 2, 3].map(|slot| slots.load(slot).map(|Third { coins, .. }| coins));
    assert_eq!(loaded, [Ok(hero().coins), Ok(300), Ok(777), Err(SaveError::Blank)]);
}

#[test]
fn the_types_that_the_fixture_lacks_are_stored_as_the_manual_says() {
    let value = (
        (Angle::from_bits(0x0201), Fixed16::from_bits(0x0403), None::<u32>),
        0x0C0B_0A09_0807_0605_u64,
        -2_i128,
        false,
    );
    let mut slots = sram::<1>();
    slots.store(0, &value).unwrap();
    let expected =
        [&[1, 2, 3, 4, 0, 5, 6, 7, 8, 9, 10, 11, 12, 0xFE][..], &[0xFF; 15], &[0]].concat();
    let cells = with_board(|board| board.cells.clone());
    assert_eq!((&cells[8..12], &cells[16..46]), (&[1, 0, 30, 0][..], &expected[..]));
    assert_eq!(slots.load(0), Ok(value));
}

#[test]
fn arrays_and_options_migrate_what_they_hold_and_tuples_say_that_they_cannot() {
    let mut slots = sram::<2>();
    slots.store(0, &[Some(First(1)), None, Some(First(2))]).unwrap();
    assert_eq!(slots.load(0), Ok([Some(Second(100)), None, Some(Second(200))]));
    // The same length, so only the version tells them apart.
    slots.store(1, &(First(1), 2_u16)).unwrap();
    assert_eq!(slots.load::<(Second, u8)>(1), Err(SaveError::UnknownVersion { found: 1 }));
}

on_every_chip!(a_new_slot_spares_a_long_save_from_when_there_were_fewer);
fn a_new_slot_spares_a_long_save_from_when_there_were_fewer<M: Memory>(
    model: Model,
    open: fn() -> M,
) {
    /// Its last byte is where the fourth slot begins.
    struct Long<M>(core::marker::PhantomData<M>);

    impl<M: Memory> Save for Long<M> {
        const MAX_SIZE: usize = M::SIZE.next_power_of_two() * 3 / 8 - 15;

        fn write(&self, to: &mut Writer<'_>) {
            to.bytes(&vec![0xFF; Self::MAX_SIZE]);
        }

        fn read(from: &mut Reader<'_>) -> Option<Self> {
            let whole = (0..Self::MAX_SIZE).all(|_| from.bytes() == Some([0xFF]));
            whole.then_some(Self(core::marker::PhantomData))
        }
    }

    insert(model, 0xFF);
    open().into_slots::<1>().store(0, &Long::<M>(core::marker::PhantomData)).unwrap();
    let mut slots = open().into_slots::<4>();
    for slot in 1..4 {
        assert_eq!(slots.store(slot, &7_u8), Err(SaveError::Overlapped { by: 0 }));
        assert_eq!(slots.erase(slot), Err(SaveError::Overlapped { by: 0 }));
    }
    assert!(slots.load::<Long<M>>(0).is_ok());
    for slot in 0..4 {
        slots.store(slot, &7_u8).unwrap();
    }
}

#[test]
fn any_damaged_bit_is_mended_by_the_other_copy_or_reported() {
    for bit in 0..8 * 17 {
        let mut cells = *FIXTURE;
        cells[128 + bit / 8] ^= 1 << (bit % 8);
        assert_eq!(eeprom::<2>(&cells).load(1), Ok(First(3)));
        cells[384 + bit / 8] ^= 1 << (bit % 8);
        assert_eq!(eeprom::<2>(&cells).load::<First>(1), Err(SaveError::Corrupt));
    }
}

#[test]
fn a_whole_save_of_the_wrong_kind_says_so() {
    let mut slots = eeprom::<4>(FIXTURE);
    assert_eq!(slots.load::<Second>(0), Err(SaveError::UnknownVersion { found: 5 }));
    assert_eq!(slots.load::<u16>(1), Err(SaveError::WrongType), "too short");
    assert_eq!(slots.load::<[u8; 0]>(1), Err(SaveError::WrongType), "too long");
    assert_eq!(slots.load::<bool>(1), Err(SaveError::WrongType));
    assert_eq!(slots.load::<Item>(1), Err(SaveError::WrongType));
}

#[test]
fn a_later_layout_is_not_taken_for_damage() {
    let header = *b"vblank\x02\0\x01\0\0\0";
    let checksum = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC).checksum(&header);
    let mut cells = [0xFF; 512];
    cells[..12].copy_from_slice(&header);
    cells[12..16].copy_from_slice(&checksum.to_le_bytes());
    assert_eq!(eeprom::<1>(&cells).load::<u8>(0), Err(SaveError::UnknownLayout));
}

#[test]
fn a_value_that_understates_its_size_spoils_nothing() {
    struct Liar;

    impl Save for Liar {
        const MAX_SIZE: usize = 4;

        fn write(&self, to: &mut Writer<'_>) {
            (0..200_u8).for_each(|byte| byte.write(to));
        }

        fn read(_: &mut Reader<'_>) -> Option<Self> {
            None
        }
    }

    let mut slots = eeprom::<4>(FIXTURE);
    assert_eq!(slots.store(0, &Liar), Err(SaveError::TooLarge));
    assert_eq!((slots.load(0), slots.load(2)), (Ok(hero()), Ok(Second(777))));
}

#[test]
fn every_slot_holds_its_capacity_across_restarts() {
    const CAPACITY: usize = Slots::<Sram, 8>::CAPACITY;
    assert_eq!((CAPACITY, Third::MAX_SIZE), (2048 - 16 - 1, 4 + 4 + 9 + 3 * 4 + 5));
    let mut slots = sram::<8>();
    for slot in 0..8 {
        slots.store(slot, &[slot as u8; CAPACITY]).unwrap();
    }
    let before = with_board(|board| board.cells.clone());
    let mut slots = cartridge().sram().unwrap().into_slots::<8>();
    for slot in 0..8 {
        assert_eq!(slots.load(slot), Ok([slot as u8; CAPACITY]));
        let copies = before.chunks(2048).filter(|copy| copy[16..2047] == [slot as u8; CAPACITY]);
        assert_eq!(copies.count(), 2);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn values_come_back(value: [(Option<i64>, [u16; 9], Option<char>, bool); 6]) {
        let mut slots = sram::<3>();
        slots.store(2, &value).unwrap();
        prop_assert_eq!(slots.load(2), Ok(value));
    }

    #[test]
    fn noise_is_corrupt(noise in prop::collection::vec(any::<u8>(), 512)) {
        let mut cells: [u8; 512] = noise.try_into().unwrap();
        cells[..8].copy_from_slice(&FIXTURE[..8]);
        prop_assert_eq!(eeprom::<1>(&cells).load::<Third>(0), Err(SaveError::Corrupt));
    }
}
