//! Reports a transform that looks past what a streamed affine room holds.
//!
//! No window could hold all that a floor in perspective shows, and a game may hide the lines that
//! look too far, so this is a warning in the log and no error. Each commit checks both ends of the
//! top and bottom lines and of a few between, other ones each time.

use core::cell::Cell;

use crate::math::{Fixed, Rect};
use crate::rt::{Main, MainOnly};
use crate::video::WIDTH;
use crate::video::commit::{self, Stage};
use crate::video::raster::{LINES, query};

/// Every line is checked once in this many frames.
const ROUND: usize = 40;
/// The hardware's origin wraps around after this many pixels.
const WRAP: i32 = 1 << 20;

#[derive(Clone, Copy, Debug)]
enum State {
    Unused,
    /// With the window, in tiles.
    Watching(Rect<i32>),
    Reported,
}

/// For each of the two backgrounds that can be affine.
#[crate::ewram]
static WATCHED: MainOnly<[Cell<State>; 2]> = MainOnly::new([const { Cell::new(State::Unused) }; 2]);

/// Has the commit check one background, until it is dropped.
#[derive(Debug)]
pub(super) struct Watch(&'static Cell<State>);

pub(super) type StartWatch = fn(Main, usize, Rect<i32>) -> Watch;

impl Watch {
    pub fn start(main: Main, background: usize, window: Rect<i32>) -> Self {
        let state = &WATCHED.get(main)[background & 1];
        state.set(State::Watching(window));
        commit::enable(Stage::CheckRoomReach, check);
        Self(state)
    }

    #[inline(always)]
    pub fn set_window(&self, window: Rect<i32>) {
        if let State::Watching(_) = self.0.get() {
            self.0.set(State::Watching(window));
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.set(State::Unused);
    }
}

fn check(main: Main) {
    let turn = crate::video::queue::screen(main).0 as usize % ROUND;
    let mut is_needed = false;
    for (background, state) in WATCHED.get(main).iter().enumerate() {
        let State::Watching(window) = state.get() else { continue };
        is_needed = true;
        let mut lines = (turn..LINES).step_by(ROUND).chain([0, LINES - 1]);
        if lines.any(|line| !is_held(main, background, line, window)) {
            state.set(State::Reported);
            crate::warn!(
                "a transform looks over 216 pixels from the middle of a streamed affine room's \
                 view, where it shows wrong tiles: make the room at most 1,024 pixels a side, look \
                 less far, or hide those lines"
            );
        }
    }
    if !is_needed {
        commit::disable(Stage::CheckRoomReach);
    }
}

fn is_held(main: Main, background: usize, line: usize, window: Rect<i32>) -> bool {
    let transform = query::transform_of_line(main, background, line);
    let (matrix, left) = (transform.matrix(), transform.origin());
    let holds = |left: Fixed, step: Fixed, first: i32, tiles: i32| {
        let within = |at: Fixed| (at.floor() - 8 * first) & (WRAP - 1) < 8 * tiles;
        within(left) && within(left + step * (WIDTH - 1))
    };
    holds(left.x, matrix.pa.into(), window.x, window.width)
        && holds(left.y, matrix.pc.into(), window.y, window.height)
}
