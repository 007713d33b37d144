//! Rectangles.

use core::ops::{Add, Sub};

use super::{Vec2, vec2};

/// A rectangle. It holds its left and top edges, and not its right and bottom ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect<T> {
    /// The left edge.
    pub x: T,
    /// The top edge.
    pub y: T,
    /// The width.
    pub width: T,
    /// The height.
    pub height: T,
}

impl<T> Rect<T> {
    /// A rectangle with its top left corner at (`x`, `y`).
    #[inline(always)]
    pub const fn new(x: T, y: T, width: T, height: T) -> Self {
        Self { x, y, width, height }
    }
}

impl<T: Copy + Ord + Add<Output = T> + Sub<Output = T>> Rect<T> {
    /// The top left corner.
    #[inline(always)]
    pub fn position(self) -> Vec2<T> {
        vec2(self.x, self.y)
    }

    /// The width and height.
    #[inline(always)]
    pub fn size(self) -> Vec2<T> {
        vec2(self.width, self.height)
    }

    /// The first x past the rectangle.
    #[inline(always)]
    pub fn right(self) -> T {
        self.x + self.width
    }

    /// The first y below the rectangle.
    #[inline(always)]
    pub fn bottom(self) -> T {
        self.y + self.height
    }

    /// The same rectangle, moved by `offset`.
    #[inline(always)]
    pub fn translate(self, offset: Vec2<T>) -> Self {
        Self { x: self.x + offset.x, y: self.y + offset.y, ..self }
    }

    /// Whether `point` is inside.
    #[inline(always)]
    pub fn contains(self, point: Vec2<T>) -> bool {
        point.x >= self.x && point.x < self.right() && point.y >= self.y && point.y < self.bottom()
    }

    /// Whether the two share any area.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// The area that the two share.
    #[inline(always)]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (self.right().min(other.right()), self.bottom().min(other.bottom()));
        if x < right && y < bottom { Some(Self::new(x, y, right - x, bottom - y)) } else { None }
    }
}
