//! All that a save file holds.

use core::fmt;

use vblank::prelude::*;
use vblank::room::{KeptCells, Map};

use crate::assets::{VALLEY, VILLAGE};

const START: Vec2<i32> = VILLAGE.object("start").unwrap().center();

/// More than the valley has bushes.
const CUT_BUSHES: usize = 160;

#[derive(Save)]
pub struct Progress {
    pub name: Name,
    map: usize,
    pub position: Vec2<i32>,
    /// The frames played, which give the time of day.
    pub frames: u32,
    pub hearts: u8,
    pub acorns: u8,
    pub has_met_the_elder: bool,
    pub has_quest: bool,
    /// A bit for each [`Treasure`].
    treasures: u8,
    pub cut_bushes: KeptCells<CUT_BUSHES>,
}

/// What is found once, and kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Treasure {
    Sickle,
    Lantern,
    Heart,
    MeadowEmber,
    MarshEmber,
    CaveEmber,
}

impl Progress {
    pub const fn new() -> Self {
        Self {
            name: Name([None; _]),
            map: VILLAGE.index,
            position: START,
            frames: 0,
            hearts: 4,
            acorns: 0,
            has_met_the_elder: false,
            has_quest: false,
            treasures: 0,
            cut_bushes: KeptCells::new(),
        }
    }

    pub fn map(&self) -> &'static Map {
        &VALLEY.maps()[self.map]
    }

    pub fn move_to(&mut self, map: &Map, position: Vec2<i32>) {
        self.map = map.index;
        self.position = position;
    }

    pub fn wake_in_the_village(&mut self) {
        self.move_to(VILLAGE, START);
        self.hearts = self.most_hearts();
    }

    pub fn most_hearts(&self) -> u8 {
        4 + u8::from(self.has(Treasure::Heart))
    }

    pub fn has(&self, treasure: Treasure) -> bool {
        self.treasures & 1 << treasure as u8 != 0
    }

    pub fn gain(&mut self, treasure: Treasure) {
        self.treasures |= 1 << treasure as u8;
        self.hearts = self.most_hearts();
    }

    pub fn embers(&self) -> u8 {
        let embers = [Treasure::MeadowEmber, Treasure::MarshEmber, Treasure::CaveEmber];
        embers.into_iter().map(|ember| u8::from(self.has(ember))).sum()
    }
}

/// The player's name, padded with nothing.
#[derive(Clone, Copy, Default, Save)]
pub struct Name([Option<char>; 8]);

impl Name {
    pub fn is_empty(&self) -> bool {
        self.0[0].is_none()
    }

    /// Does nothing if the name is full.
    pub fn push(&mut self, letter: char) {
        if let Some(free) = self.0.iter_mut().find(|place| place.is_none()) {
            *free = Some(letter);
        }
    }

    pub fn pop(&mut self) -> Option<char> {
        self.0.iter_mut().rev().find_map(Option::take)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().flatten().try_for_each(|letter| write!(f, "{letter}"))
    }
}

/// A row of `symbol`s, of which the first `lit` are in `ink` and the rest grey.
pub struct Tally {
    symbol: char,
    ink: u8,
    lit: u8,
    count: u8,
}

impl Tally {
    pub fn hearts(progress: &Progress) -> Self {
        Self { symbol: '♥', ink: 4, lit: progress.hearts, count: progress.most_hearts() }
    }

    pub fn embers(progress: &Progress) -> Self {
        Self { symbol: '★', ink: 3, lit: progress.embers(), count: 3 }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.count).try_for_each(|index| {
            let ink = if index < self.lit { self.ink } else { 6 };
            write!(f, "[ink {ink}]{}[/ink]", self.symbol)
        })
    }
}
