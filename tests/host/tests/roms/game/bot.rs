//! A player for Wick. It reacts to where the hero is, never to the time, so it does not depend on
//! what a frame costs, and it goes on from the last lantern if the hero goes out.

use vblank_host_tests::{Console, Key};

const CELL: i32 = 16;
const GATES: (i32, i32) = (124 * CELL, 140 * CELL);
/// The queen is this low only at the end of a dive.
const QUEEN_LANDED: i32 = 204;

/// From the far edge of one column of cells to the middle of another.
#[derive(Clone, Copy)]
pub struct Leap {
    from: i32,
    to: i32,
    dash: bool,
}

/// A jump, or a spring's throw.
const fn jump(from: i32, to: i32) -> Leap {
    Leap { from, to, dash: false }
}

/// A jump with a dash at its top.
const fn dash(from: i32, to: i32) -> Leap {
    Leap { from, to, dash: true }
}

/// The way through each room. Between leaps the bot runs to the right.
#[rustfmt::skip]
pub const ROUTES: [&[Leap]; 3] = [
    &[
        jump(10, 13), jump(14, 17), jump(33, 37), jump(44, 49), dash(66, 74), jump(91, 94),
        jump(102, 106), jump(107, 112), jump(113, 118), jump(119, 123), jump(124, 129),
        jump(131, 136),
    ],
    &[
        jump(18, 21), jump(24, 29), jump(34, 37), jump(42, 45), jump(46, 50), jump(51, 56),
        dash(57, 65), jump(67, 72), jump(96, 99), jump(101, 106), jump(106, 111), jump(113, 117),
        jump(118, 123),
    ],
    &[
        jump(9, 13), jump(14, 18), jump(19, 23), jump(24, 28), jump(33, 38), jump(40, 44),
        dash(47, 55), dash(57, 65), jump(80, 83), jump(86, 90), jump(91, 95), jump(96, 100),
        jump(101, 105), jump(106, 111), jump(112, 117),
    ],
];

/// What `examples/game/watch.rs` shows.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct View {
    pub x: i32,
    pub y: i32,
    pub on_ground: bool,
    pub hearts: i32,
    foe_x: i32,
    foe_y: i32,
    is_fight: bool,
}

impl View {
    pub fn read(gba: &mut Console) -> Self {
        let [x, y, on_ground, hearts] = gba.read_static::<[i32; 4]>("HERO");
        let [foe_x, foe_y, is_queen] = gba.read_static::<[i32; 3]>("FOE");
        Self { x, y, on_ground: on_ground != 0, hearts, foe_x, foe_y, is_fight: is_queen != 0 }
    }
}

pub struct Bot {
    route: &'static [Leap],
    leap: Option<Leap>,
    before: View,
    held: Key,
    /// Which way it runs while the queen is out of reach.
    patrol: Key,
    /// Each changes its rests and its turns, so that it meets the enemies differently.
    failures: u32,
    rest: u32,
}

impl Bot {
    pub fn new(route: &'static [Leap]) -> Self {
        let (before, held, patrol) = (View::default(), Key::NONE, Key::RIGHT);
        Self { route, leap: None, before, held, patrol, failures: 0, rest: 0 }
    }

    /// The keys for the next frame.
    pub fn keys(&mut self, view: View) -> Key {
        self.failures += u32::from(view.hearts == 0 && self.before.hearts > 0);
        let has_landed = view.on_ground && !self.before.on_ground;
        self.rest = if has_landed { self.failures * 7 % 40 } else { self.rest.saturating_sub(1) };
        self.held = match view.is_fight {
            true => self.fight(view),
            false if self.rest > 0 => Key::NONE,
            false => self.travel(view),
        };
        self.before = view;
        self.held
    }

    fn travel(&mut self, view: View) -> Key {
        let next = self.route.iter().copied().find(|leap| view.x < (leap.from + 1) * CELL + 6);
        let is_thrown = view.y - self.before.y <= -6;
        if view.on_ground {
            self.leap = next.filter(|leap| view.x >= leap.from * CELL + 10);
        } else if is_thrown {
            self.leap = next.filter(|leap| view.x >= (leap.from - 1) * CELL).or(self.leap);
        }
        let (ahead, below) = (view.foe_x - view.x, view.foe_y - view.y);
        let Some(leap) = self.leap else {
            let is_blocked =
                (view.x, view.y) == (self.before.x, self.before.y) && self.held == Key::RIGHT;
            let is_foe_ahead = (0..36).contains(&ahead) && below.abs() < 16;
            return Key::RIGHT | self.tap(Key::B, is_blocked || is_foe_ahead);
        };
        let target = leap.to * CELL + CELL / 2;
        let is_at_top = !view.on_ground && view.y > self.before.y;
        let is_foe_close = (0..20).contains(&ahead) && (-24..4).contains(&below);
        let dash = (leap.dash && is_at_top || is_foe_close) && target - view.x > 32;
        self.steer(view, target) | self.jump(view) | self.tap(Key::B, dash)
    }

    fn fight(&mut self, view: View) -> Key {
        if view.foe_y > QUEEN_LANDED {
            return self.steer(view, view.foe_x) | self.jump(view);
        }
        let margin = 2 * CELL + self.failures as i32 % 6 * 8;
        if view.foe_y > self.before.foe_y + 1 && (view.foe_x - view.x).abs() < 2 * CELL {
            self.patrol = if view.x < view.foe_x { Key::LEFT } else { Key::RIGHT };
        } else if view.x < GATES.0 + CELL + margin {
            self.patrol = Key::RIGHT;
        } else if view.x > GATES.1 - margin {
            self.patrol = Key::LEFT;
        }
        self.patrol
    }

    /// Brakes early, since the hero slides.
    fn steer(&self, view: View, x: i32) -> Key {
        match x - (view.x + (view.x - self.before.x) * 6) {
            ..-2 => Key::LEFT,
            3.. => Key::RIGHT,
            _ => Key::NONE,
        }
    }

    fn jump(&self, view: View) -> Key {
        if view.on_ground { self.tap(Key::A, true) } else { Key::A }
    }

    /// `key` on every second frame, so that each is a new press.
    fn tap(&self, key: Key, wanted: bool) -> Key {
        if wanted && self.held | key != self.held { key } else { Key::NONE }
    }
}
