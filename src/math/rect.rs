//! Rectangles.

use core::ops::{Add, Div, Sub};

use super::{Fixed, Vec2, vec2};

/// A rectangle. It holds its left and top edges, and not its right and bottom ones.
///
/// One whose width or height is 0 or less is empty.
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

    /// A rectangle of `size` with its top left corner at `position`.
    #[inline(always)]
    pub const fn at(position: Vec2<T>, size: Vec2<T>) -> Self
    where
        T: Copy,
    {
        Self { x: position.x, y: position.y, width: size.x, height: size.y }
    }
}

// These do not call each other: two generic calls deep, `i32`'s `+` stays in ROM for ARM code.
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

    /// The middle.
    #[inline(always)]
    pub fn center(self) -> Vec2<T>
    where
        T: Div<i32, Output = T>,
    {
        vec2(self.x + self.width / 2, self.y + self.height / 2)
    }

    /// The same rectangle, moved by `offset`.
    #[inline(always)]
    #[must_use]
    pub fn translate(self, offset: Vec2<T>) -> Self {
        Self { x: self.x + offset.x, y: self.y + offset.y, ..self }
    }

    /// Whether `point` is inside.
    #[inline(always)]
    pub fn contains(self, point: Vec2<T>) -> bool {
        point.x >= self.x
            && point.x < self.x + self.width
            && point.y >= self.y
            && point.y < self.y + self.height
    }

    /// Whether the two share any area.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        max(self.x, other.x) < min(self.x + self.width, other.x + other.width)
            && max(self.y, other.y) < min(self.y + self.height, other.y + other.height)
    }

    /// The area that the two share, if any.
    #[inline(always)]
    #[must_use]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, y) = (max(self.x, other.x), max(self.y, other.y));
        let (right, bottom) = (
            min(self.x + self.width, other.x + other.width),
            min(self.y + self.height, other.y + other.height),
        );
        if x < right && y < bottom { Some(Self::new(x, y, right - x, bottom - y)) } else { None }
    }
}

impl From<Rect<i32>> for Rect<Fixed> {
    #[inline(always)]
    fn from(Rect { x, y, width, height }: Rect<i32>) -> Self {
        Self::new(Fixed::from(x), Fixed::from(y), Fixed::from(width), Fixed::from(height))
    }
}

// Those of `Ord` may stay behind in ROM as calls from ARM code.
#[inline(always)]
fn min<T: Ord>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

#[inline(always)]
fn max<T: Ord>(a: T, b: T) -> T {
    if a < b { b } else { a }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::fixed;

    fn any_rect() -> impl Strategy<Value = Rect<i32>> {
        (-4..4, -4..4, -1..8, -1..8)
            .prop_map(|(x, y, width, height)| Rect::new(x, y, width, height))
    }

    fn points(rect: Rect<i32>) -> Vec<Vec2<i32>> {
        (0..rect.height)
            .flat_map(|y| (0..rect.width).map(move |x| rect.position() + vec2(x, y)))
            .collect()
    }

    #[test]
    fn moves_by_fractions() {
        let rect =
            Rect::<Fixed>::from(Rect::new(1, 2, 3, 4)).translate(vec2(fixed!(0.25), fixed!(-1)));
        assert_eq!(rect.center(), vec2(fixed!(2.75), fixed!(3)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn behaves_as_its_set_of_points(a in any_rect(), b in any_rect()) {
            let mut shared = points(a);
            shared.retain(|point| points(b).contains(point));
            prop_assert_eq!(a.overlaps(b), !shared.is_empty());
            prop_assert_eq!(a.intersection(b).map(points), (!shared.is_empty()).then_some(shared));
            let mut inside = points(Rect::new(-5, -5, 18, 18));
            inside.retain(|&point| a.contains(point));
            prop_assert_eq!(inside, points(a));
        }
    }
}
