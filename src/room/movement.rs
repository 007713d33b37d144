//! How a character moves, and the other bodies that are in its way.

use super::piece::{Bounds, Piece};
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
    pub(super) bounds: Bounds,
    /// All that it has covered in this frame, which tells in one test whether it matters to a move.
    pub(super) way: Bounds,
    pub(super) moved: [i32; 2],
    pub(super) is_one_way: bool,
}

impl Obstacle {
    /// One that blocks from every side. `area` is in pixels, whole or [`Fixed`].
    #[inline]
    pub fn solid(area: impl Into<Rect<Fixed>>) -> Self {
        let bounds = Bounds::of(&Body::new(area.into()));
        Self { bounds, way: bounds, moved: [0; 2], is_one_way: false }
    }

    /// One that blocks only from above.
    #[inline]
    pub fn one_way(area: impl Into<Rect<Fixed>>) -> Self {
        Self { is_one_way: true, ..Self::solid(area) }
    }

    /// The same, having come `distance` to where it is in this frame. It carries a body that stood
    /// on it, and pushes one that it has run into.
    #[inline]
    pub fn moved_by(self, distance: Vec2<Fixed>) -> Self {
        let moved = [distance.x.to_bits(), distance.y.to_bits()];
        let way =
            self.bounds.swept(X, moved[X].saturating_neg()).swept(Y, moved[Y].saturating_neg());
        Self { way, moved, ..self }
    }

    /// Where it was before it moved.
    #[inline(always)]
    pub(super) fn before(&self) -> Bounds {
        let mut before = self.bounds;
        before.shift(X, self.moved[X].saturating_neg());
        before.shift(Y, self.moved[Y].saturating_neg());
        before
    }

    #[inline(always)]
    pub(super) fn piece(&self, index: usize) -> Piece {
        Piece {
            bounds: self.bounds,
            is_one_way: self.is_one_way,
            flips: 0,
            mask: &[],
            obstacle: index,
        }
    }
}
