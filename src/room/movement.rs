//! How a character moves, and the other bodies that are in its way.

use super::sweep::{Body, X, Y};
use crate::math::{Fixed, Rect, Vec2};

/// How [`Room::move_with`](super::Room::move_with) moves a body.
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::room::{Movement, Obstacle};
///
/// # fn step(room: &Room, hero: &mut Rect<Fixed>, pad: Vec2<Fixed>) {
/// let people = [Obstacle::solid(Rect::new(64, 40, 12, 8))];
/// let moved = room.move_with(*hero, pad, Movement::TOP_DOWN.around_corners(5).among(&people));
/// *hero = Rect::at(moved.position, hero.size());
/// if let Some(person) = moved.hit {
///     info!("bumped into person {person}");
/// }
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Movement<'a> {
    pub(super) view: View,
    pub(super) corner: u8,
    pub(super) obstacles: &'a [Obstacle],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum View {
    Side,
    TopDown,
}

impl Movement<'_> {
    /// For a platformer. A body walks up slopes of 45° and gentler, stays on them on the way down,
    /// ducks along slanting ceilings, and rides the obstacles that it stands on. It keeps its speed
    /// across. The game supplies gravity, as part of each move.
    pub const SIDE_VIEW: Self = Self { view: View::Side, corner: 0, obstacles: &[] };

    /// For a game seen from above. A body slides along a wall that it meets at 45° or less.
    pub const TOP_DOWN: Self = Self { view: View::TopDown, corner: 0, obstacles: &[] };

    /// The same, going round a corner that is in the body's way by up to `pixels`.
    ///
    /// Seen from above, a body that moves straight slides aside at its own speed. Seen from the
    /// side, it is put onto a ledge, or past the edge of a ceiling, at once.
    pub const fn around_corners(self, pixels: u8) -> Self {
        Self { corner: pixels, ..self }
    }

    /// The same with `obstacles` in the way. [`Moved`](super::Moved) names them by their index.
    pub const fn among<'a>(self, obstacles: &'a [Obstacle]) -> Movement<'a> {
        Movement { view: self.view, corner: self.corner, obstacles }
    }
}

/// A box that stops a moving body as a cell does: a person, a crate, a moving platform.
///
/// One that the body overlaps already does not stop it, so a list may hold the body itself.
///
/// ```
/// use vblank::prelude::*;
/// use vblank::room::Obstacle;
///
/// let step = vec2(fixed!(0.5), fixed!(0));
/// let mut raft: Rect<Fixed> = Rect::new(80, 120, 32, 8).into();
/// raft = raft.translate(step);
/// let obstacles = [Obstacle::one_way(raft).moved_by(step)];
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Obstacle {
    /// The first and last place that it covers on each axis, in 256ths of a pixel.
    pub(super) first: [i32; 2],
    pub(super) last: [i32; 2],
    pub(super) moved: [i32; 2],
    pub(super) is_one_way: bool,
}

impl Obstacle {
    /// One that blocks from every side. `area` is in pixels, whole or [`Fixed`].
    #[inline]
    pub fn solid(area: impl Into<Rect<Fixed>>) -> Self {
        let body = Body::new(area.into());
        Self {
            first: body.start,
            last: [body.last(X), body.last(Y)],
            moved: [0; 2],
            is_one_way: false,
        }
    }

    /// One that blocks only from above.
    #[inline]
    pub fn one_way(area: impl Into<Rect<Fixed>>) -> Self {
        Self { is_one_way: true, ..Self::solid(area) }
    }

    /// The same, having come `distance` to where it is in this frame. It carries a body that stood
    /// on it, and pushes one that it has run into.
    #[inline]
    pub const fn moved_by(self, distance: Vec2<Fixed>) -> Self {
        Self { moved: [distance.x.to_bits(), distance.y.to_bits()], ..self }
    }

    /// Where it was before it moved.
    pub(super) fn before(&self) -> Self {
        let back =
            |edges: [i32; 2]| [X, Y].map(|axis| edges[axis].saturating_sub(self.moved[axis]));
        Self { first: back(self.first), last: back(self.last), ..*self }
    }

    /// Whether it shares any place along `axis` with `body`.
    #[inline(always)]
    pub(super) fn is_level_with(&self, body: &Body, axis: usize) -> bool {
        self.last[axis] >= body.start[axis] && self.first[axis] <= body.last(axis)
    }

    /// How much of `distance` along `axis` it lets `body` go, unless it lets it go all the way.
    #[inline(always)]
    pub(super) fn reach(&self, body: &Body, axis: usize, distance: i32) -> Option<i32> {
        let edge = body.edge(axis, distance);
        let (near, far) =
            if distance > 0 { (edge, self.first[axis]) } else { (self.last[axis], edge) };
        let is_in_the_way = near < far
            && far.abs_diff(near) <= distance.unsigned_abs()
            && self.is_level_with(body, axis ^ 1)
            && (!self.is_one_way || axis == Y && distance > 0);
        is_in_the_way.then(|| (far - 1 - near) * distance.signum())
    }
}
