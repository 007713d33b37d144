//! Every console takes the same steps with the same keys.
//!
//! As a console takes a step, it sends its keys for the step [`DELAY`] later, which gives them time
//! to arrive. With them goes the sum of its simulation, which the others compare with their own.
//!
//! A player who drops off may have got further keys to some of the others than to the rest. So each
//! of those tells the rest which keys it has, and all go on with the most that any has.

use core::fmt;

use super::messages::End;
use super::{Event, Link, LinkError, MAX_PLAYERS, Players};
use crate::hw::timer::Timer;
use crate::input::{Key, Keys};
use crate::save::Save;

/// The steps from a press to its effect.
const DELAY: u32 = 3;
/// No console has a player's keys for more than this many steps past another's next step.
const WINDOW: usize = 2 * (DELAY as usize + 1);
/// A player of the game whom this console has not heard from after this many calls is lost.
const PATIENCE: u8 = 60;

#[derive(Clone, Copy, Save)]
pub(super) enum Message {
    Begin {
        players: u8,
        seed: u32,
    },
    /// The low byte of the step that the keys are for, and the sum from `DELAY` steps before it.
    Keys {
        step: u8,
        keys: u16,
        sum: u32,
    },
    /// The sender has lost `player`, and has its keys for `steps` steps: the last of them are here.
    Lost {
        player: u8,
        steps: u32,
        keys: [u16; WINDOW],
    },
}

/// What is known of one player's keys.
#[derive(Clone, Copy)]
struct Track {
    /// For how many steps. Those before [`DELAY`] have no keys held.
    steps: u32,
    /// For the latest steps, each at its number modulo [`WINDOW`].
    keys: [u16; WINDOW],
    sums: [u32; WINDOW],
    /// The keys of the last step that was taken.
    before: Key,
    /// The consoles that have said that they have lost this player.
    lost_by: Players,
}

impl Track {
    const NEW: Self = Self {
        steps: DELAY,
        keys: [0; _],
        sums: [0; _],
        before: Key::NONE,
        lost_by: Players::NONE,
    };

    fn push(&mut self, keys: u16, sum: u32) {
        self.keys[self.steps as usize % WINDOW] = keys;
        self.sums[self.steps as usize % WINDOW] = sum;
        self.steps += 1;
    }
}

/// One step of the simulation. It is the same on every console.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// How many steps came before it.
    pub number: u32,
    /// What player 0 gave to [`Lockstep::begin_game`].
    pub seed: u32,
    /// Who is playing.
    pub players: Players,
    /// Who played in the step before, and has dropped off.
    pub lost: Players,
    /// Each player's keys. Whoever is not playing holds none.
    pub keys: [Keys; MAX_PLAYERS],
}

/// A game that every console on the cable simulates in full, from everyone's keys.
///
/// The consoles gather until player 0 calls [`begin_game`](Self::begin_game). From then on,
/// [`advance`](Self::advance) gives each of them the same [`Step`]s. A press shows three steps later.
///
/// ```no_run
/// use vblank::link::Lockstep;
/// use vblank::prelude::*;
///
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let mut lockstep = Lockstep::start(&mut gba.timer1, "tug of war 1")?;
/// let mut rope = 0_i32;
/// loop {
///     let keys = gba.keys.poll();
///     if keys.pressed(Key::START) && lockstep.can_begin_game() {
///         lockstep.begin_game(gba.display.frame())?;
///     }
///     if let Some(step) = lockstep.advance(keys.down(), rope as u32)? {
///         rope += i32::from(step.keys[0].pressed(Key::A)) - i32::from(step.keys[1].pressed(Key::A));
///     }
///     gba.display.commit();
/// }
/// # }
/// ```
#[must_use = "dropping it ends the link"]
pub struct Lockstep {
    link: Link<Message>,
    session: Session,
}

impl Lockstep {
    /// Starts gathering the consoles that give the same name for their `game`, as [`Link::start`] does.
    ///
    /// # Errors
    ///
    /// As [`Link::start`].
    #[track_caller]
    pub fn start(timer: &mut Timer<1>, game: &str) -> Result<Self, LinkError> {
        Ok(Self { link: Link::start(timer, game)?, session: Session::new() })
    }

    /// Until the game begins, the other consoles on the cable. Then, the others who still play.
    #[must_use]
    pub fn others(&self) -> Players {
        self.session.game.map_or(self.link.others(), |game| self.session.partners(game))
    }

    /// This console's player, once there are others.
    #[must_use]
    pub fn own_player(&self) -> Option<usize> {
        self.session.game.map(|game| game.own_player).or(self.link.own_player())
    }

    /// Whether this is player 0, others are there, and the game has not begun.
    #[must_use]
    pub fn can_begin_game(&self) -> bool {
        self.session.game.is_none() && self.link.own_player() == Some(0)
    }

    /// Begins the game with whoever is there. A console that comes later goes on waiting.
    ///
    /// Every step carries `seed`, for random numbers or the choice of a level.
    ///
    /// # Errors
    ///
    /// Unless it [can begin](Self::can_begin_game).
    pub fn begin_game(&mut self, seed: u32) -> Result<(), LinkError> {
        self.session.begin(&mut self.link.end, seed)
    }

    /// Sends this console's `keys`, and gives the next step if everyone's keys for it have come.
    /// Call it once in every frame, also before the game begins.
    ///
    /// `sum` is any hash of the simulation as the steps so far have left it.
    ///
    /// # Errors
    ///
    /// From when another console's sum differs. The game cannot go on after that.
    pub fn advance(&mut self, keys: Key, sum: u32) -> Result<Option<Step>, LinkError> {
        self.session.advance(&mut self.link.end, keys, sum)
    }
}

impl fmt::Debug for Lockstep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lockstep").field("others", &self.others()).finish_non_exhaustive()
    }
}

#[derive(Clone, Copy)]
struct Game {
    own_player: usize,
    seed: u32,
}

/// The state of a [`Lockstep`]. It touches no hardware.
pub(super) struct Session {
    game: Option<Game>,
    /// The number of the next step.
    step: u32,
    players: Players,
    /// Those from whom no more is taken. They play on until their keys run out.
    leaving: Players,
    /// Those of them whose loss the others have not been told of yet.
    untold: Players,
    /// The calls that have been spent waiting to hear from a player at all.
    waits: u8,
    /// Keys held since the last that were sent, so that none is missed while a step is late.
    unsent: Key,
    tracks: [Track; MAX_PLAYERS],
}

impl Session {
    pub const fn new() -> Self {
        Self {
            game: None,
            step: 0,
            players: Players::NONE,
            leaving: Players::NONE,
            untold: Players::NONE,
            waits: 0,
            unsent: Key::NONE,
            tracks: [Track::NEW; _],
        }
    }

    /// The others who play and are still heard.
    fn partners(&self, game: Game) -> Players {
        self.players.except(self.leaving).without(game.own_player)
    }

    pub fn begin(&mut self, link: &mut End<Message>, seed: u32) -> Result<(), LinkError> {
        match link.own_player() {
            None if self.game.is_none() => return Err(LinkError::Alone),
            Some(0) if self.game.is_none() => {}
            _ => return Err(LinkError::CannotBegin),
        }
        self.players = link.others.with(0);
        link.send(&Message::Begin { players: self.players.bits(), seed })?;
        self.game = Some(Game { own_player: 0, seed });
        Ok(())
    }

    pub fn advance(
        &mut self,
        link: &mut End<Message>,
        keys: Key,
        sum: u32,
    ) -> Result<Option<Step>, LinkError> {
        while let Some(event) = link.poll() {
            self.take(event, link.own_player());
        }
        let Some(game) = self.game else { return Ok(None) };
        self.unsent = self.unsent | keys;

        // Player 0 may have begun before two of the others had found each other.
        let strangers = self.partners(game).except(link.others);
        if !strangers.is_empty() {
            self.waits += 1;
            if self.waits < PATIENCE {
                return Ok(None);
            }
            strangers.iter().for_each(|player| self.lose(player));
        }
        self.tell_of_losses(link);
        self.send_keys(link, game, sum);
        self.next_step(game)
    }

    fn take(&mut self, event: Event<Message>, own_player: Option<usize>) {
        let is_heard = |player| self.players.except(self.leaving).contains(player);
        match (self.game, event) {
            (None, Event::Joined(player)) => self.tracks[player] = Track::NEW,
            (None, Event::Message(0, Message::Begin { players, seed })) => {
                self.players = Players::from_bits(players).with(0);
                let own_player = own_player.filter(|&player| self.players.contains(player));
                self.game = own_player.map(|own_player| Game { own_player, seed });
            }
            (Some(_), Event::Message(player, _)) if !is_heard(player) => {}
            // Another player's first keys can come before the word to begin does.
            (_, Event::Message(player, Message::Keys { step, keys, sum })) => {
                let track = &mut self.tracks[player];
                if step == track.steps as u8 && track.steps < self.step + WINDOW as u32 {
                    track.push(keys, sum);
                } else if self.game.is_some() {
                    self.lose(player);
                }
            }
            (Some(game), Event::Message(sender, Message::Lost { player, steps, keys })) => {
                let player = usize::from(player);
                if player == game.own_player {
                    self.lose(sender);
                } else if self.players.contains(player) {
                    self.lose(player);
                    let track = &mut self.tracks[player];
                    while track.steps < steps.min(self.step + WINDOW as u32) {
                        track.push(keys[track.steps as usize % WINDOW], 0);
                    }
                    track.lost_by = track.lost_by.with(sender);
                }
            }
            (Some(_), Event::Garbled(player) | Event::Left(player)) => self.lose(player),
            _ => {}
        }
    }

    fn lose(&mut self, player: usize) {
        let is_own = self.game.is_some_and(|game| game.own_player == player);
        if self.players.except(self.leaving).contains(player) && !is_own {
            self.leaving = self.leaving.with(player);
            self.untold = self.untold.with(player);
        }
    }

    fn tell_of_losses(&mut self, link: &mut End<Message>) {
        for player in self.untold.iter() {
            let Track { steps, keys, .. } = self.tracks[player];
            if has_gone(link.send(&Message::Lost { player: player as u8, steps, keys })) {
                self.untold = self.untold.without(player);
            }
        }
    }

    fn send_keys(&mut self, link: &mut End<Message>, game: Game, sum: u32) {
        let track = &mut self.tracks[game.own_player];
        let keys = self.unsent.bits();
        if track.steps == self.step + DELAY
            && has_gone(link.send(&Message::Keys { step: track.steps as u8, keys, sum }))
        {
            track.push(keys, sum);
            self.unsent = Key::NONE;
        }
    }

    fn next_step(&mut self, game: Game) -> Result<Option<Step>, LinkError> {
        let partners = self.partners(game);
        let own = &self.tracks[game.own_player];
        if own.steps == self.step + DELAY {
            return Ok(None);
        }
        let place = self.step as usize % WINDOW;
        let mut lost = Players::NONE;
        for player in self.players.iter() {
            let track = &self.tracks[player];
            if track.steps > self.step {
                if partners.contains(player) && track.sums[place] != own.sums[place] {
                    return Err(LinkError::Desync {
                        player,
                        steps: self.step.saturating_sub(DELAY),
                    });
                }
            } else if self.leaving.contains(player) && partners.except(track.lost_by).is_empty() {
                lost = lost.with(player);
            } else {
                return Ok(None);
            }
        }
        self.players = self.players.except(lost);
        let mut keys = [Keys::default(); MAX_PLAYERS];
        for player in self.players.iter() {
            let track = &mut self.tracks[player];
            let now = Key::from_bits(track.keys[place]);
            keys[player] = Keys::new(track.before, now);
            track.before = now;
        }
        let step = Step { number: self.step, seed: game.seed, players: self.players, lost, keys };
        self.step += 1;
        Ok(Some(step))
    }
}

/// Whether a message needs no second try: it was sent, or nobody is left to hear it.
fn has_gone(result: Result<(), LinkError>) -> bool {
    result != Err(LinkError::QueueFull)
}
