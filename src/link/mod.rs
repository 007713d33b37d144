//! Two to four consoles on a link cable.
//!
//! A [`Link`] sends a game's own type of message to every other player. Messages arrive whole, once
//! and in order, or else the player is reported as gone. [`Lockstep`] builds on it, for games in
//! which every console runs the same simulation from everyone's keys.
//!
//! ```no_run
//! use vblank::link::{Event, Link};
//! use vblank::prelude::*;
//!
//! #[derive(Save)]
//! struct Moved(Vec2<i16>);
//!
//! # fn play(mut gba: Gba) -> Result<(), Error> {
//! let mut link = Link::<Moved>::start(&mut gba.timer1, "tag 1")?;
//! let mut others = [None; 4];
//! loop {
//!     while let Some(event) = link.poll() {
//!         match event {
//!             Event::Message(player, Moved(place)) => others[player] = Some(place),
//!             Event::Left(player) => others[player] = None,
//!             _ => {}
//!         }
//!     }
//!     // A place that finds no room, or nobody to hear it, is soon followed by a newer one.
//!     link.send(&Moved(vec2(120, 80))).ok();
//!     gba.display.commit();
//! }
//! # }
//! ```

// The files stand in a line, and each uses only those before it:
//
// - `packet`: what each console sends in a round of transfers;
// - `queues`: the bytes that the game and the interrupts hand to each other;
// - `station`: who is there, and sending again what was lost;
// - `port`: the serial port and its timing;
// - `messages`, `lockstep`: what a game holds.

mod error;
mod lockstep;
mod messages;
mod packet;
mod players;
mod port;
mod queues;
mod station;
#[cfg(test)]
mod tests;

pub use error::LinkError;
pub use lockstep::{Lockstep, Step};
pub use messages::{Event, Link};
pub use players::Players;

/// The most consoles on a cable. A player is a number below this: its place on the cable.
pub const MAX_PLAYERS: usize = 4;
