//! Why the link could not do something.

use core::fmt;

/// Why the link could not do something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LinkError {
    /// Another link is running, or the serial port or timer 1 has a handler of the game's.
    PortTaken,
    /// No other player is there. Nothing was sent.
    Alone,
    /// The others have not yet taken enough of the earlier messages. Nothing was sent.
    QueueFull,
    /// The message wrote more bytes than its `MAX_SIZE`. Nothing was sent.
    TooLarge,
    /// Only player 0 can begin a game, and only once.
    CannotBegin,
    /// The simulation differs between this console and another.
    Desync {
        /// The other console.
        player: usize,
        /// How many steps had been taken when their sums first differed.
        steps: u32,
    },
}

impl fmt::Display for LinkError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::PortTaken => {
                "the serial port or timer 1 is in use: drop the other link, or detach their handlers"
            }
            Self::Alone => "no other player is linked: wait until one has joined",
            Self::QueueFull => "the link's queue is full: send it again in a later frame",
            Self::TooLarge => "the message wrote more than its MAX_SIZE: raise that",
            Self::CannotBegin => "only player 0 can begin the game, and only once",
            Self::Desync { player, steps } => {
                return write!(
                    f,
                    "player {player}'s game differs from this one after {steps} steps: make it \
                     depend only on the steps' keys and the seed"
                );
            }
        })
    }
}

impl core::error::Error for LinkError {}
