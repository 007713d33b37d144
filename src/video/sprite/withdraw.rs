//! Takes back draws whose tiles or colours have been dropped, before a later owner's can show.

use core::cell::Cell;
use core::ops::Range;

use super::entry::Entry;
use super::list::{List, list};
use super::overflow;
use crate::rt::{Main, MainOnly};

/// What has been dropped in one frame: a bit for each tile, and for each bank of colours.
struct Gone {
    serial: Cell<u32>,
    tiles: [Cell<u32>; 32],
    banks: Cell<u32>,
}

#[crate::ewram(zeroed)]
static GONE: MainOnly<Gone> = MainOnly::new(Gone {
    serial: Cell::new(0),
    tiles: [const { Cell::new(0) }; _],
    banks: Cell::new(0),
});

type WithdrawBank = fn(Main, u32);

/// It is set by the first sprite, so that games without sprites do not link the list.
#[crate::ewram(zeroed)]
static WITHDRAW_BANK: MainOnly<Cell<Option<WithdrawBank>>> = MainOnly::new(Cell::new(None));

pub(super) fn watch_palettes(main: Main) {
    WITHDRAW_BANK.get(main).set(Some(withdraw_bank));
}

/// For the palette that starts at `first` of all 512 entries.
pub(in crate::video) fn withdraw_palette(main: Main, first: u16) {
    if let Some(withdraw) = WITHDRAW_BANK.get(main).get()
        && first >= 256
        && first.is_multiple_of(16)
    {
        withdraw(main, u32::from(first - 256) / 16);
    }
}

fn withdraw_bank(main: Main, bank: u32) {
    gone(list(main)).banks.update(|banks| banks | 1 << bank);
    remove(list(main), &|entry| entry.bank() == bank);
}

pub(super) fn withdraw_tiles(list: &List, tiles: Range<u32>) {
    let words = &gone(list).tiles;
    let mut tile = tiles.start;
    while tile < tiles.end {
        let count = (32 - tile % 32).min(tiles.end - tile);
        let bits = u32::MAX >> (32 - count) << (tile % 32);
        words[tile as usize / 32 % 32].update(|word| word | bits);
        tile += count;
    }
    remove(list, &|entry| tiles.contains(&entry.tile()));
}

/// Whether any tiles or colours have been dropped since the latest frame.
pub(super) fn is_any_gone(list: &List) -> bool {
    GONE.get(list.main()).serial.get() == list.serial.get()
}

/// Whether an entry of the latest frame has lost its tiles or its colours since.
pub(super) fn is_gone(list: &List, entry: Entry) -> bool {
    let gone = gone(list);
    let tiles = gone.tiles[entry.tile() as usize / 32].get() >> (entry.tile() % 32);
    (tiles | gone.banks.get() >> entry.bank()) & 1 != 0
}

#[inline(never)]
fn gone(list: &List) -> &'static Gone {
    let gone = GONE.get(list.main());
    if gone.serial.replace(list.serial.get()) != list.serial.get() {
        gone.tiles.iter().for_each(|word| word.set(0));
        gone.banks.set(0);
    }
    gone
}

#[inline(never)]
fn remove(list: &List, is_gone: &dyn Fn(Entry) -> bool) {
    list.remove(is_gone);
    overflow::reconsider(list);
}
