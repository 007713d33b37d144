//! The bytes that the game and the link's interrupts hand to each other.
//!
//! Every field has one writer at a time, so neither side ever masks or waits for the other.

use core::ptr::copy_nonoverlapping;

use super::MAX_PLAYERS;
use crate::hw::barrier;
use crate::rt::State;
use crate::rt::irq::Atomic;

/// The bytes of a queue.
pub(super) const CAPACITY: usize = 256;

/// A queue with one writer and one reader. Positions count all of its bytes so far, and wrap.
pub(super) struct Ring {
    written: Atomic<u32>,
    taken: Atomic<u32>,
    bytes: State<[u8; CAPACITY]>,
}

impl Ring {
    const fn new() -> Self {
        let bytes = State::new([0; _]);
        Self { written: Atomic::new(0), taken: Atomic::new(0), bytes }
    }

    #[inline(always)]
    pub fn written(&self) -> u32 {
        self.written.get()
    }

    #[inline(always)]
    pub fn taken(&self) -> u32 {
        self.taken.get()
    }

    /// For the reader: frees the bytes before `position`.
    #[inline(always)]
    pub fn take_until(&self, position: u32) {
        self.taken.set(position);
    }

    /// For the writer: adds all of `bytes` if there is room, and tells whether there was.
    #[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.link_ring"))]
    #[cfg_attr(target_os = "none", instruction_set(arm::a32))]
    #[inline(never)]
    pub fn push(&self, bytes: &[u8]) -> bool {
        let position = self.written();
        let end = position.wrapping_add(bytes.len() as u32);
        if end.wrapping_sub(self.taken()) as usize > CAPACITY {
            return false;
        }
        let (place, before_wrap, after_wrap) = cut(position, bytes.len());
        let ring = self.bytes.as_ptr().cast::<u8>().cast_mut();
        barrier();
        // SAFETY: the two parts lie in the ring, and the reader keeps off them until `written` moves.
        unsafe {
            copy_nonoverlapping(bytes.as_ptr(), ring.add(place), before_wrap);
            if after_wrap > 0 {
                copy_nonoverlapping(bytes.as_ptr().add(before_wrap), ring, after_wrap);
            }
        }
        self.written.set(end);
        true
    }

    /// For the reader: copies bytes from `position` on, which have been written and not taken.
    #[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.link_ring"))]
    #[cfg_attr(target_os = "none", instruction_set(arm::a32))]
    #[inline(never)]
    pub fn peek(&self, position: u32, to: &mut [u8]) {
        assert!(to.len() <= CAPACITY);
        let (place, before_wrap, after_wrap) = cut(position, to.len());
        let ring = self.bytes.as_ptr().cast::<u8>();
        barrier();
        // SAFETY: the two parts lie in the ring, and the writer keeps off them until `taken` moves.
        unsafe {
            copy_nonoverlapping(ring.add(place), to.as_mut_ptr(), before_wrap);
            if after_wrap > 0 {
                copy_nonoverlapping(ring, to.as_mut_ptr().add(before_wrap), after_wrap);
            }
        }
    }
}

/// Where `length` bytes from `position` on start in a ring, and how many lie before and after its end.
#[inline(always)]
const fn cut(position: u32, length: usize) -> (usize, usize, usize) {
    let place = position as usize % CAPACITY;
    let room = CAPACITY - place;
    if length <= room { (place, length, 0) } else { (place, room, length - room) }
}

/// Where a connection with another player is in its life. Each side moves it on in its turn.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub(super) enum Connection {
    /// There is none, and the interrupts may open one.
    Free,
    /// The interrupts add the player's messages.
    Open,
    /// No more will come. The game frees it when it has had the rest, and been told.
    Closed,
}

/// What has come from one other player.
pub(super) struct Inbox {
    pub connection: Atomic<Connection>,
    /// Set by the game to have an open connection closed, and cleared as it frees it.
    pub is_refused: Atomic<bool>,
    pub ring: Ring,
}

pub(super) struct Queues {
    /// This console's place on the cable, as of the latest transfer.
    pub own_player: Atomic<u8>,
    /// The game writes whole messages. The interrupts free them when every player has them.
    pub outbox: Ring,
    pub inboxes: [Inbox; MAX_PLAYERS],
}

impl Queues {
    pub const fn new() -> Self {
        Self {
            own_player: Atomic::new(0),
            outbox: Ring::new(),
            inboxes: [const {
                Inbox {
                    connection: Atomic::new(Connection::Free),
                    is_refused: Atomic::new(false),
                    ring: Ring::new(),
                }
            }; _],
        }
    }

    /// Empties them, while the interrupts are not running.
    pub fn clear(&self) {
        self.outbox.take_until(self.outbox.written());
        self.inboxes.iter().for_each(Inbox::free);
    }
}

impl Inbox {
    /// For the game: forgets a connection that is closed.
    pub fn free(&self) {
        self.ring.take_until(self.ring.written());
        self.is_refused.set(false);
        self.connection.set(Connection::Free);
    }
}
