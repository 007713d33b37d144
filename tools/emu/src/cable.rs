//! Consoles on a link cable.
//!
//! Each console runs in a process of its own, and `runner/link.c` is its end of the cable. Only the
//! first console can start a transfer, so it runs ahead until it does. The others then catch up to
//! that moment, and all are given each other's words.

use std::ops::{Index, IndexMut};

use crate::error::or_fail;
use crate::{Console, Error, Frame, Frames};

const MAX_PLAYERS: usize = 4;
/// What a place with no console reads as.
const NOBODY: u16 = 0xFFFF;

/// The bits of SIOCNT that the cable sets.
const IS_CHILD: u32 = 1 << 2;
const ALL_READY: u32 = 1 << 3;
const PLACE_SHIFT: u32 = 4;
const ERROR: u32 = 1 << 6;

/// The speeds that SIOCNT chooses from, in bits a second.
const SPEEDS: [u64; 4] = [9_600, 38_400, 57_600, 115_200];

/// How far into its VBlank each console is as a step ends. Real consoles are never in time with
/// each other. All of these are less than VBlank, so that every picture is whole between steps.
const LEADS: [i64; MAX_PLAYERS] = [1_000, 61_003, 23_011, 42_007];

/// Faults of a cable, which [`Cable::set_noise`] draws from a seed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Noise {
    /// The same seed gives the same faults.
    pub seed: u32,
    /// The chance, from 0 to 1, that a console gets one of a transfer's words wrong.
    pub corrupt: f64,
    /// The chance that a console misses a transfer altogether.
    pub drop: f64,
}

/// Up to four consoles, linked in multiplayer mode. They run the same way every time.
///
/// Index it by player for a [`Console`], with its own keys, picture, log and checks.
///
/// ```no_run
/// use vblank_emu::{Cable, Key, Rom, build};
///
/// let rom = Rom::open(build("../game", &["--release"])?)?;
/// let mut cable = Cable::new([rom.boot()?, rom.boot()?]);
/// cable[1].hold(Key::RIGHT);
/// cable.run(120);
/// cable.unplug(1);
/// cable.run(60);
/// assert!(cable[0].logs().iter().any(|log| log.text == "lost 1"));
/// # Ok::<(), vblank_emu::Error>(())
/// ```
///
/// A console that is stepped by itself, or restarted, is off the cable meanwhile.
#[derive(Debug)]
pub struct Cable {
    ends: Vec<End>,
    noise: Noise,
    random: u64,
}

#[derive(Debug)]
struct End {
    console: Console,
    is_plugged: bool,
    /// The frame at which the cable left it. At any other, it has run or restarted by itself.
    frame: Option<u32>,
    /// The cycles that it has run of this step.
    time: i64,
    port: Port,
    /// A transfer that has begun, and that it is told of as it next runs.
    transfer: Option<Transfer>,
    /// What its frame of this step came to.
    outcome: Option<Result<Frame, Error>>,
}

/// A console's serial port, as of when it last ran.
#[derive(Debug, Default)]
struct Port {
    is_multiplayer: bool,
    wants_start: bool,
    speed: usize,
    word: u16,
}

#[derive(Clone, Copy, Debug, Default)]
struct Transfer {
    cycles: u32,
    /// The console's place and the error bit.
    result: u32,
    words: [u16; MAX_PLAYERS],
}

impl Cable {
    /// Links `consoles`, of which the first is player 0.
    ///
    /// # Panics
    ///
    /// If there are more than four.
    #[track_caller]
    pub fn new(consoles: impl IntoIterator<Item = Console>) -> Self {
        let mut cable = Self { ends: Vec::new(), noise: Noise::default(), random: 0 };
        for console in consoles {
            cable.add(console);
        }
        cable
    }

    /// Plugs in one more console, as the next player. One that is just booted starts late.
    ///
    /// # Panics
    ///
    /// If there are four already.
    #[track_caller]
    pub fn add(&mut self, console: Console) {
        assert!(self.ends.len() < MAX_PLAYERS, "a link cable joins at most four consoles");
        self.ends.push(End {
            console,
            is_plugged: true,
            frame: None,
            time: 0,
            port: Port::default(),
            transfer: None,
            outcome: None,
        });
    }

    /// How many consoles there are, plugged in or not.
    pub fn player_count(&self) -> usize {
        self.ends.len()
    }

    /// Pulls the cable out of a console, which runs on. As with a real cable, the players after it
    /// are not heard either, and get errors.
    #[track_caller]
    pub fn unplug(&mut self, player: usize) {
        self.ends[player].is_plugged = false;
    }

    /// Puts the cable back.
    #[track_caller]
    pub fn plug(&mut self, player: usize) {
        self.ends[player].is_plugged = true;
    }

    /// Makes transfers go wrong from now on.
    pub fn set_noise(&mut self, noise: Noise) {
        self.noise = noise;
        self.random = noise.seed.into();
    }

    /// Runs every console for a frame, and gives each player's.
    ///
    /// # Errors
    ///
    /// The first fault that is not allowed, of the lowest player. Every frame has still run.
    pub fn try_step(&mut self) -> Result<Vec<Frame>, Error> {
        let end_of_step = i64::from(Frame::CYCLES);
        for (end, lead) in self.ends.iter_mut().zip(LEADS) {
            if end.frame != Some(end.console.frame()) {
                // It stands at the start of a VBlank, or at boot, and no transfer is under way.
                end.outcome = Some(end.console.try_step());
                end.time = end_of_step - lead;
                end.port = Port::default();
                end.transfer = None;
            }
        }
        while !self.ends.is_empty() && self.run_until(0, end_of_step)? {
            let start = self.ends[0].time;
            for player in 1..self.ends.len() {
                self.run_until(player, start)?;
            }
            self.begin_transfer();
        }
        for player in 1..self.ends.len() {
            self.run_until(player, end_of_step)?;
        }
        let finish = |end: &mut End| {
            end.time -= end_of_step;
            end.frame = Some(end.console.frame());
            end.outcome.take().expect("a step is as long as a frame")
        };
        let outcomes: Vec<_> = self.ends.iter_mut().map(finish).collect();
        outcomes.into_iter().collect()
    }

    /// Runs every console for a frame, and gives each player's.
    #[track_caller]
    pub fn step(&mut self) -> Vec<Frame> {
        or_fail(self.try_step())
    }

    /// Runs `frames` frames, and gives each player's.
    #[track_caller]
    pub fn run(&mut self, frames: u32) -> Vec<Frames> {
        let steps: Vec<_> = or_fail((0..frames).map(|_| self.try_step()).collect());
        let of = |player: usize| steps.iter().map(|step| step[player]).collect();
        (0..self.ends.len()).map(of).collect()
    }

    /// Runs a console until `time`, or until it starts a transfer, which it tells.
    fn run_until(&mut self, player: usize, time: i64) -> Result<bool, Error> {
        while self.ends[player].time < time {
            let wires = self.wires(player);
            let end = &mut self.ends[player];
            let Transfer { cycles, result, words } = end.transfer.take().unwrap_or_default();
            let [first, second]: [u32; 2] = bytemuck::cast(words);
            let stretch = [(time - end.time) as u32, wires, cycles, result, first, second];
            let mut answer = end.console.run_stretch(&stretch)?;
            end.time += i64::from(answer.word());
            end.port = Port {
                is_multiplayer: answer.word() != 0,
                wants_start: answer.word() != 0,
                speed: answer.word() as usize,
                word: answer.word() as u16,
            };
            if answer.word() != 0 {
                end.outcome = Some(end.console.end_frame(answer));
            }
            if end.port.wants_start {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A console with no cable looks like a child whose partners are not ready.
    fn wires(&self, player: usize) -> u32 {
        let is_plugged = self.ends[player].is_plugged;
        let mut plugged = self.ends.iter().filter(|end| end.is_plugged);
        let all_ready = is_plugged && plugged.all(|end| end.port.is_multiplayer);
        let is_child = player != 0 || !is_plugged;
        u32::from(is_child) * IS_CHILD + u32::from(all_ready) * ALL_READY
    }

    fn begin_transfer(&mut self) {
        let listens = |end: &End| end.is_plugged && end.port.is_multiplayer;
        // Each console passes the turn on to the next.
        let heard = self.ends.iter().take_while(|end| listens(end)).count();
        let mut words = [NOBODY; MAX_PLAYERS];
        for (word, end) in words.iter_mut().zip(&self.ends[..heard]) {
            *word = end.port.word;
        }
        // A word has a start and a stop bit, and a pause as long as two more follows.
        let bits = 20 * heard.max(1) as u64 + 2;
        let cycles = ((bits << 24) / SPEEDS[self.ends[0].port.speed]) as u32;
        for player in 0..self.ends.len() {
            let result = if player < heard { (player as u32) << PLACE_SHIFT } else { ERROR };
            let mut transfer = Transfer { cycles, result, words };
            if self.chance(self.noise.corrupt) {
                let bits = self.next_random();
                transfer.words[bits as usize % heard.max(1)] ^= ((bits >> 16) as u16).max(1);
            }
            let is_missed = self.chance(self.noise.drop);
            let end = &mut self.ends[player];
            end.transfer = match player {
                // The parent's own transfer always ends.
                0 if is_missed => Some(Transfer { words: [NOBODY; _], ..transfer }),
                _ => (player == 0 || listens(end) && !is_missed).then_some(transfer),
            };
        }
    }

    fn chance(&mut self, probability: f64) -> bool {
        f64::from(self.next_random()) < probability * (f64::from(u32::MAX) + 1.0)
    }

    fn next_random(&mut self) -> u32 {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 32) as u32
    }
}

impl Index<usize> for Cable {
    type Output = Console;

    #[track_caller]
    fn index(&self, player: usize) -> &Console {
        &self.ends[player].console
    }
}

impl IndexMut<usize> for Cable {
    #[track_caller]
    fn index_mut(&mut self, player: usize) -> &mut Console {
        &mut self.ends[player].console
    }
}
