//! Lets the list grow past the 128 entries of OAM.
//!
//! A draw that finds the list full comes here. The list moves to a larger buffer in EWRAM, and its
//! ends are set as far out as draws can go without another count. The commit then thins it.

use core::cell::Cell;

use super::arrange::{self, steps};
use super::choose::{self, Tally};
use super::draw::{Draw, Outcome, Place};
use super::entry::{EXPENDABLE, Entry, PINNED};
use super::list::{List, SPRITES, Uses};
use crate::hw::block::copy_words;
use crate::rt::{Main, MainOnly};
use crate::video::Display;

const FLICKER_LIMIT: usize = 384;

/// A way to deal with more entries than OAM holds.
#[derive(Clone, Copy)]
pub(super) struct Policy {
    /// The most entries, expendable ones aside.
    pub limit: usize,
    /// It holds the limit, 128 pinned entries beyond that, and the expendable ones.
    pub buffer: fn(Main) -> &'static [Cell<Entry>],
    pub thin: fn(&List),
}

pub(super) struct Overflow {
    pub flicker: Cell<bool>,
    /// The policy that takes the place of flicker while multiplexing is on.
    pub multiplexing: Cell<Option<&'static Policy>>,
    /// The buffer that the list has moved to in this frame, if it has.
    buffer: Cell<Option<&'static [Cell<Entry>]>>,
    /// A frame's serial, and what has been counted of its list.
    tally: Cell<(u32, Tally)>,
}

#[crate::ewram(zeroed)]
static OVERFLOW: MainOnly<Overflow> = MainOnly::new(Overflow {
    flicker: Cell::new(false),
    multiplexing: Cell::new(None),
    buffer: Cell::new(None),
    tally: Cell::new((0, Tally::NONE)),
});

#[inline(always)]
pub(super) fn overflow(main: Main) -> &'static Overflow {
    OVERFLOW.get(main)
}

impl Display {
    /// Lets a frame have up to 384 hardware sprites, which then take turns, 128 at a time.
    ///
    /// [Pinned](super::Placed::pinned) ones show in every frame, and the parts of a picture show
    /// together.
    pub fn set_flicker(&mut self, on: bool) {
        if overflow(self.main).flicker.replace(on) != on {
            allow(self.main);
            reconsider(super::list::list(self.main));
        }
    }
}

/// Has draws that find the list full come here.
#[inline(never)]
pub(super) fn allow(main: Main) {
    steps(main).retry.set(Some(retry));
}

/// Has the next draw ask for room again, after the policy or the entries have changed.
pub(super) fn reconsider(list: &List) {
    overflow(list.main()).tally.set((0, Tally::NONE));
    if list.has_overflowed() {
        list.close();
    }
}

/// Counts the list's entries by importance, going on from the frame's last count.
pub(super) fn tally(list: &List) -> Tally {
    if !list.uses.get().contains(Uses::IMPORTANCE) {
        return Tally { all: list.len(), ..Tally::NONE };
    }
    let kept = &overflow(list.main()).tally;
    let (serial, earlier) = kept.get();
    let mut tally = if serial == list.serial.get() { earlier } else { Tally::NONE };
    choose::count(list, &mut tally);
    kept.set((list.serial.get(), tally));
    tally
}

pub(super) fn policy(main: Main) -> Policy {
    #[crate::ewram(zeroed)]
    static BUFFER: MainOnly<[Cell<Entry>; 768]> =
        MainOnly::new([const { Cell::new(Entry::ZERO) }; _]);

    let overflow = overflow(main);
    overflow.multiplexing.get().copied().unwrap_or(Policy {
        limit: if overflow.flicker.get() { FLICKER_LIMIT } else { SPRITES },
        buffer: |main| BUFFER.get(main),
        thin: choose::thin,
    })
}

/// How many more entries the list can take.
struct Room {
    ordinary: usize,
    pinned: usize,
    expendable: usize,
}

impl Room {
    fn of(list: &List, limit: usize, capacity: usize) -> Self {
        let tally = tally(list);
        let free = capacity - tally.all;
        let ordinary = limit.saturating_sub(tally.all - tally.expendable);
        Self {
            ordinary: ordinary.min(free),
            pinned: ordinary.max(SPRITES.saturating_sub(tally.pinned)).min(free),
            // However many of these come first, the others must still find their room.
            expendable: free.saturating_sub(ordinary + SPRITES),
        }
    }
}

fn retry(draw: &Draw<'_>, place: Place) -> Outcome {
    let list = draw.sprite.list;
    let policy = policy(list.main());
    let buffer = buffer_for(list, &policy);
    let room = Room::of(list, policy.limit, buffer.len());
    let allowed = match draw.style {
        style if style & PINNED != 0 => room.pinned,
        style if style & EXPENDABLE != 0 => room.expendable,
        _ => room.ordinary,
    };
    if allowed == 0 {
        return Outcome::NoRoom;
    }
    move_to(list, buffer, allowed);
    ask_to_thin(list.main());
    list.admit(draw.uses());
    // SAFETY: this routine has been given this draw before.
    let outcome = unsafe { place(draw) };
    let room = Room::of(list, policy.limit, buffer.len());
    list.place_in(buffer, list.len(), room.ordinary, room.expendable);
    list.admit(draw.uses());
    outcome
}

/// The buffer that the list has overflowed to, or would.
fn buffer_for(list: &List, policy: &Policy) -> &'static [Cell<Entry>] {
    let buffer = overflow(list.main()).buffer.get().filter(|_| list.has_overflowed());
    buffer.unwrap_or_else(|| (policy.buffer)(list.main()))
}

fn move_to(list: &List, buffer: &'static [Cell<Entry>], room: usize) {
    if !list.has_overflowed() {
        let entries = list.entries();
        // SAFETY: both are made of cells, and the buffer is the longer.
        unsafe { copy_words(buffer.as_ptr() as _, entries.as_ptr().cast(), 2 * entries.len()) };
        overflow(list.main()).buffer.set(Some(buffer));
    }
    list.place_in(buffer, list.len(), room, room);
}

/// Gives the list the room of multiplexing if that is on, and returns how long it may then get.
pub(super) fn widen(list: &List) -> usize {
    let Some(policy) = overflow(list.main()).multiplexing.get() else { return SPRITES };
    let buffer = buffer_for(list, policy);
    move_to(list, buffer, 0);
    policy.limit.min(buffer.len())
}

pub(super) fn ask_to_thin(main: Main) {
    arrange::ask(&steps(main).thin, |list| (policy(list.main()).thin)(list));
}
