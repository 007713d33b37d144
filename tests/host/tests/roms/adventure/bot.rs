//! A player for Emberfall. It reacts to what it sees and never to the time, so it does not depend
//! on what a frame costs, and it finds its way back if the hero faints.

use std::collections::BTreeMap;

use vblank_host_tests::{Console, Key};

use super::chart::{CELL, Chart, Point, cell_of, is_in_valley};

/// No errand takes longer.
const MOST_FRAMES: u32 = 12_000;
const SICKLE_REACH: i32 = 22;

pub struct Bot {
    pub gba: Console,
    charts: BTreeMap<String, Chart>,
    /// The latest route: from where, to where, and its next cell.
    route: Option<(Point, Point, Option<Point>)>,
    pub map: String,
    logs_read: usize,
    pub view: View,
    frames_stuck: u32,
}

/// What `examples/adventure/watch.rs` shows.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub hero: Point,
    pub acorns: i32,
    pub foe: Option<Point>,
    turns: i32,
    pub has_control: bool,
}

impl Bot {
    pub fn new(gba: Console) -> Self {
        let charts = ["village", "smithy", "library", "cave"].map(|it| (it.into(), Chart::of(it)));
        Self {
            gba,
            charts: charts.into(),
            route: None,
            map: "village".into(),
            logs_read: 0,
            view: View::default(),
            frames_stuck: 0,
        }
    }

    pub fn chart(&self, map: &str) -> &Chart {
        &self.charts[if is_in_valley(map) { "village" } else { map }]
    }

    pub fn has_logged(&self, start: &str) -> bool {
        self.gba.logs().iter().any(|log| log.text.starts_with(start))
    }

    /// Holds `keys` for a frame, and looks.
    pub fn step(&mut self, keys: Key) {
        self.gba.hold(keys);
        self.gba.step();
        for log in self.gba.logs().iter().skip(self.logs_read) {
            if let Some(map) = log.text.strip_prefix("map ") {
                self.map = map.into();
                self.route = None;
            }
        }
        self.logs_read = self.gba.logs().len();
        let [x, y, acorns] = self.gba.read_static::<[i32; 3]>("watch::HERO");
        let [foe_x, foe_y] = self.gba.read_static::<[i32; 2]>("FOE");
        let foe = (foe_x != 0).then_some((foe_x, foe_y));
        let turns = self.gba.read_static("TURNS");
        self.frames_stuck = if self.view.hero == (x, y) { self.frames_stuck + 1 } else { 0 };
        self.view =
            View { hero: (x, y), acorns, foe, turns, has_control: turns != self.view.turns };
    }

    /// `key` in every other pair of frames.
    fn tap(&self, key: Key) -> Key {
        if self.gba.frame() & 2 == 0 { key } else { Key::NONE }
    }

    /// Plays `act` until `is_done` and the player has control. It agrees to whatever is asked.
    #[track_caller]
    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool, act: impl Fn(&mut Self) -> Key) {
        for _ in 0..MOST_FRAMES {
            if self.view.has_control && is_done(self) {
                return self.step(Key::NONE);
            }
            let keys = if self.view.has_control { act(self) } else { self.tap(Key::A) };
            self.step(keys);
        }
        panic!("the bot is stuck in {}: {:?}", self.map, self.view);
    }

    /// The keys that lead to a cell of the room that holds `map`. It fights on the way.
    pub fn head_for(&mut self, map: &str, cell: Point) -> Key {
        let (x, y) = self.view.hero;
        if let Some(foe) =
            self.view.foe.filter(|foe| (foe.0 - x).abs().max((foe.1 - y).abs()) < SICKLE_REACH)
        {
            let is_beside = (foe.0 - x).abs() > (foe.1 - y).abs();
            let facing = if is_beside { pad((foe.0 - x, 0)) } else { pad((0, foe.1 - y)) };
            return if self.tap(Key::B) == Key::B { Key::B } else { facing };
        }
        let places = &self.chart(&self.map).places;
        let door = match (is_in_valley(&self.map), is_in_valley(map)) {
            _ if self.map == map => None,
            (true, true) => None,
            (true, false) => Some((places[&format!("{map}.tmx")], Key::UP)),
            (false, _) => {
                places.iter().find(|it| it.0.ends_with(".tmx")).map(|it| (*it.1, Key::DOWN))
            }
        };
        match door {
            Some((door, push)) if cell_of((x, y)) == door => push,
            Some((door, _)) => self.walk_to(door),
            None => self.walk_to(cell),
        }
    }

    /// The same, to the cell below an object, and then a word with it.
    pub fn talk_to(&mut self, map: &str, name: &str) -> Key {
        let (x, y) = self.chart(map).places[name];
        let is_there = std::ptr::eq(self.chart(map), self.chart(&self.map))
            && [(x, y), (x, y + 1)].contains(&cell_of(self.view.hero))
            && (self.view.hero.0 - middle((x, y)).0).abs() < 3;
        if is_there { Key::UP | self.tap(Key::A) } else { self.head_for(map, (x, y + 1)) }
    }

    /// Whether `pixel` can be reached.
    pub fn can_reach(&self, pixel: Point) -> bool {
        self.chart(&self.map).route(cell_of(self.view.hero), cell_of(pixel)).is_some()
    }

    fn walk_to(&mut self, goal: Point) -> Key {
        let hero = self.view.hero;
        let from = cell_of(hero);
        if self.route.is_none_or(|route| (route.0, route.1) != (from, goal)) {
            self.route = Some((from, goal, self.chart(&self.map).route(from, goal)));
        }
        let next = middle(self.route.and_then(|route| route.2).unwrap_or(goal));
        let near = |gap: i32| if gap.abs() > 1 { gap } else { 0 };
        let keys = pad((near(next.0 - hero.0), near(next.1 - hero.1)));
        // What stops it is a bush.
        if self.frames_stuck > 2 { keys | self.tap(Key::B) } else { keys }
    }
}

fn middle((x, y): Point) -> Point {
    (x * CELL + CELL / 2, y * CELL + CELL / 2)
}

fn pad((x, y): Point) -> Key {
    let axis = |gap: i32, keys: [Key; 3]| keys[(gap.signum() + 1) as usize];
    axis(x, [Key::LEFT, Key::NONE, Key::RIGHT]) | axis(y, [Key::UP, Key::NONE, Key::DOWN])
}
