//! Sets of players.

use core::fmt;

use super::MAX_PLAYERS;

/// A set of players, each a number from 0 to 3.
///
/// ```
/// # use vblank::link::Players;
/// fn greet(players: Players) {
///     for player in players.iter() {
///         vblank::info!("player {player} is one of {}", players.len());
///     }
/// }
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Players(u8);

impl Players {
    pub(super) const NONE: Self = Self(0);

    /// Bits past the last player's are ignored.
    pub(super) const fn from_bits(bits: u8) -> Self {
        Self(bits % (1 << MAX_PLAYERS))
    }

    pub(super) const fn bits(self) -> u8 {
        self.0
    }

    pub(super) const fn with(self, player: usize) -> Self {
        Self(self.0 | 1 << player)
    }

    pub(super) const fn without(self, player: usize) -> Self {
        Self(self.0 & !(1 << player))
    }

    pub(super) const fn except(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    /// Whether `player` is one of them.
    #[inline]
    #[must_use]
    pub const fn contains(self, player: usize) -> bool {
        player < MAX_PLAYERS && self.0 >> player & 1 != 0
    }

    /// How many they are.
    #[must_use]
    pub fn len(self) -> usize {
        self.iter().count()
    }

    /// Whether they are none.
    #[inline]
    #[must_use]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Each of them, from the lowest number up.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MAX_PLAYERS).filter(move |&player| self.contains(player))
    }
}

impl fmt::Debug for Players {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
