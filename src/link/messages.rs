//! Typed messages, as a game sends and receives them.

use core::fmt;
use core::marker::PhantomData;

use super::queues::{Connection, Queues};
use super::{LinkError, MAX_PLAYERS, Players, port};
use crate::hw::timer::Timer;
use crate::save::{self, Save};

/// The most bytes of a message.
const MAX_SIZE: usize = 64;

/// Something that has happened on the link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event<M> {
    /// A player is there. Every message sent from now on reaches it, unless it leaves first.
    Joined(usize),
    /// A player has sent this.
    Message(usize, M),
    /// A player has sent bytes that are no `M`. Its later messages are dropped, and it leaves.
    Garbled(usize),
    /// A player has been silent for half a second, or has started afresh. All that arrived from it
    /// has been given, and the last messages that were sent to it may not have reached it.
    Left(usize),
}

/// The link cable, carrying messages of type `M`: anything that can be [saved](Save), of 1 to 64
/// bytes. It runs in the background until it is dropped.
///
/// ```no_run
/// use vblank::link::{Event, Link};
/// use vblank::prelude::*;
///
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let mut link = Link::<u32>::start(&mut gba.timer1, "high scores 1")?;
/// loop {
///     match link.poll() {
///         Some(Event::Joined(_)) => link.send(&9000)?,
///         Some(Event::Message(player, score)) => info!("player {player} has {score}"),
///         _ => gba.display.commit(),
///     }
/// }
/// # }
/// ```
#[must_use = "dropping it ends the link"]
pub struct Link<M> {
    pub(super) end: End<M>,
}

impl<M: Save> Link<M> {
    /// Starts looking for consoles that give the same name for their `game`, and ignores any other.
    /// Change the name whenever the messages change their meaning.
    ///
    /// The link borrows timer 1 until it is dropped, and using that meanwhile panics.
    ///
    /// # Errors
    ///
    /// If a link is running already, or the serial port or timer 1 has a handler.
    #[track_caller]
    pub fn start(timer: &mut Timer<1>, game: &str) -> Result<Self, LinkError> {
        port::start(timer, identity::<M>(game))?;
        Ok(Self { end: End::new(&port::QUEUES) })
    }

    /// The next event, if there is one. Call it until there is none, in every frame: others cannot
    /// send more than 256 bytes ahead of it.
    pub fn poll(&mut self) -> Option<Event<M>> {
        self.end.poll()
    }

    /// Sends `message` to every other player. It takes up to two frames, after those before it.
    ///
    /// # Errors
    ///
    /// If there is nobody to send it to, or the 256 bytes of the queue have no room for it.
    pub fn send(&mut self, message: &M) -> Result<(), LinkError> {
        self.end.send(message)
    }

    /// The other players: those that [`poll`](Self::poll) has seen join and not yet leave.
    #[must_use]
    pub fn others(&self) -> Players {
        self.end.others
    }

    /// This console's player, once there are others. Player 0 has the cable's small plug.
    #[must_use]
    pub fn own_player(&self) -> Option<usize> {
        self.end.own_player()
    }
}

impl<M> Drop for Link<M> {
    fn drop(&mut self) {
        port::stop();
    }
}

impl<M> fmt::Debug for Link<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Link").field("others", &self.end.others).finish_non_exhaustive()
    }
}

/// A hash of the game's name and of its messages' shape.
fn identity<M: Save>(game: &str) -> u32 {
    let shape = M::MAX_SIZE as u32 | u32::from(M::VERSION) << 16;
    game.bytes()
        .fold(shape ^ 0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The game's end of the queues. It touches no hardware.
pub(super) struct End<M> {
    queues: &'static Queues,
    pub others: Players,
    /// The player whom the next poll asks first, so that no busy one can hide the others.
    turn: usize,
    /// It is not `Send`, as no handle is.
    message: PhantomData<*const M>,
}

impl<M: Save> End<M> {
    pub fn new(queues: &'static Queues) -> Self {
        const { assert!(M::MAX_SIZE >= 1 && M::MAX_SIZE <= MAX_SIZE, "a message is 1 to 64 bytes") };
        Self { queues, others: Players::NONE, turn: 0, message: PhantomData }
    }

    pub fn own_player(&self) -> Option<usize> {
        (!self.others.is_empty()).then(|| self.queues.own_player.get().into())
    }

    #[inline]
    pub fn send(&mut self, message: &M) -> Result<(), LinkError> {
        if self.others.is_empty() {
            return Err(LinkError::Alone);
        }
        match save::encode(message, |bytes| self.queues.outbox.push(bytes)) {
            Some(true) => Ok(()),
            Some(false) => Err(LinkError::QueueFull),
            None => Err(LinkError::TooLarge),
        }
    }

    #[inline]
    pub fn poll(&mut self) -> Option<Event<M>> {
        for _ in 0..MAX_PLAYERS {
            let player = self.turn % MAX_PLAYERS;
            self.turn = player + 1;
            // It is read before the bytes, so that none can come after it was seen to be closed.
            let connection = self.queues.inboxes[player].connection.get();
            if connection != Connection::Free
                && let Some(event) = self.next_from(player, connection)
            {
                return Some(event);
            }
        }
        None
    }

    #[inline]
    fn next_from(&mut self, player: usize, connection: Connection) -> Option<Event<M>> {
        let inbox = &self.queues.inboxes[player];
        if !self.others.contains(player) {
            self.others = self.others.with(player);
            return Some(Event::Joined(player));
        }
        let start = inbox.ring.taken();
        let waiting = inbox.ring.written().wrapping_sub(start) as usize;
        if waiting > 0 && !inbox.is_refused.get() {
            // A message does not give its length: its type knows when it has read enough.
            let length = waiting.min(M::MAX_SIZE);
            match save::decode(length, |bytes| inbox.ring.peek(start, bytes)) {
                Some((message, used @ 1..)) => {
                    inbox.ring.take_until(start.wrapping_add(used as u32));
                    return Some(Event::Message(player, message));
                }
                _ if length == M::MAX_SIZE => {
                    inbox.is_refused.set(true);
                    return Some(Event::Garbled(player));
                }
                _ => {}
            }
        }
        if connection == Connection::Closed {
            inbox.free();
            self.others = self.others.without(player);
            return Some(Event::Left(player));
        }
        None
    }
}
