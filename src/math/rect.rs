//! Rectangles.

use core::ops::{Add, Div, Sub};

use super::{Fixed, Vec2, vec2};

/// A rectangle. It holds its left and top edges, and not its right and bottom ones.
///
/// One whose width or height is 0 or less is empty. [`contains`](Self::contains),
/// [`overlaps`](Self::overlaps) and [`intersection`](Self::intersection) are exact for any
/// rectangle, even one that reaches past the largest number.
///
/// ```
/// use vblank::math::{Rect, vec2};
///
/// let door = Rect::new(100, 40, 16, 32);
/// assert!(door.contains(vec2(100, 40)) && !door.contains(vec2(116, 40)));
/// assert_eq!(door.intersection(Rect::new(110, 0, 50, 50)), Some(Rect::new(110, 40, 6, 10)));
///
/// let hero = Rect::centered_at(vec2(90, 60), vec2(12, 8));
/// let within_reach = hero.inflate(vec2(6, 6));
/// assert!(within_reach.overlaps(door) && !within_reach.encloses(door));
/// assert_eq!(hero.union(door), Rect::new(84, 40, 32, 32));
/// assert!(hero.inflate(vec2(-6, 0)).is_empty());
/// assert_eq!(hero.to_fixed().pixels(), hero);
/// ```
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

/// How much of the `$len` from `$start` on is left at `$at`, which is not before `$start`; `None`
/// if nothing is. It adds only numbers of unlike sign and subtracts only those of like sign, so it
/// cannot overflow.
macro_rules! left_at {
    ($at:expr, $start:expr, $len:expr) => {{
        let zero = zero!($len);
        if $start >= zero {
            let gone = $at - $start;
            if gone < $len { Some($len - gone) } else { None }
        } else if $len > zero {
            let end = $start + $len;
            if $at < end { Some(end - $at) } else { None }
        } else {
            None
        }
    }};
}

/// The start and length of what two stretches of one axis share, if anything.
macro_rules! shared {
    ($a:expr, $a_len:expr; $b:expr, $b_len:expr) => {{
        let (start, len, left) = match $a < $b {
            true => ($b, $b_len, left_at!($b, $a, $a_len)),
            false => ($a, $a_len, left_at!($a, $b, $b_len)),
        };
        match left {
            Some(left) if len > zero!(len) => Some((start, if left < len { left } else { len })),
            _ => None,
        }
    }};
}

/// The 0 of a type that is known only to subtract.
macro_rules! zero {
    ($any:expr) => {{
        let same = $any;
        $any - same
    }};
}

// These do not call each other: two generic calls deep, `i32`'s `+` stays in ROM for ARM code.
impl<T: Copy + Ord + Add<Output = T> + Sub<Output = T>> Rect<T> {
    /// A rectangle of `size` whose [`center`](Self::center) is this point.
    #[inline(always)]
    pub fn centered_at(center: Vec2<T>, size: Vec2<T>) -> Self
    where
        T: Div<i32, Output = T>,
    {
        Self::new(center.x - size.x / 2, center.y - size.y / 2, size.x, size.y)
    }

    /// Whether it holds no point.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.width <= zero!(self.width) || self.height <= zero!(self.height)
    }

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

    /// The same rectangle with `margin` added on each side. A negative one shrinks it.
    #[inline(always)]
    #[must_use]
    pub fn inflate(self, margin: Vec2<T>) -> Self {
        let width = self.width + margin.x + margin.x;
        let height = self.height + margin.y + margin.y;
        Self { x: self.x - margin.x, y: self.y - margin.y, width, height }
    }

    /// The smallest rectangle that holds the points of both.
    #[inline]
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        if other.is_empty() {
            return self;
        } else if self.is_empty() {
            return other;
        }
        let corner = vec2(self.x.min(other.x), self.y.min(other.y));
        let end = vec2(self.right().max(other.right()), self.bottom().max(other.bottom()));
        Self::at(corner, end - corner)
    }

    /// Whether every point of `other` is inside.
    #[inline]
    pub fn encloses(self, other: Self) -> bool {
        other.is_empty() || self.intersection(other) == Some(other)
    }

    /// Whether `point` is inside.
    #[inline(always)]
    pub fn contains(self, point: Vec2<T>) -> bool {
        point.x >= self.x
            && point.y >= self.y
            && left_at!(point.x, self.x, self.width).is_some()
            && left_at!(point.y, self.y, self.height).is_some()
    }

    /// Whether the two share any area.
    #[inline(always)]
    pub fn overlaps(self, other: Self) -> bool {
        shared!(self.x, self.width; other.x, other.width).is_some()
            && shared!(self.y, self.height; other.y, other.height).is_some()
    }

    /// The area that the two share, if any.
    #[inline(always)]
    #[must_use]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let (x, width) = shared!(self.x, self.width; other.x, other.width)?;
        let (y, height) = shared!(self.y, self.height; other.y, other.height)?;
        Some(Self { x, y, width, height })
    }
}

impl Rect<i32> {
    /// The same rectangle in [`Fixed`]. Unlike `into`, this can be used in a constant.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub const fn to_fixed(self) -> Rect<Fixed> {
        Rect::at(vec2(self.x, self.y).to_fixed(), vec2(self.width, self.height).to_fixed())
    }
}

impl Rect<Fixed> {
    /// The whole pixels that it covers any part of.
    #[inline(always)]
    #[must_use]
    pub const fn pixels(self) -> Rect<i32> {
        #[inline(always)]
        const fn count(start: Fixed, len: Fixed) -> i32 {
            if len.to_bits() > 0 { len.floor() + start.fract().plus(len.fract()).ceil() } else { 0 }
        }
        Rect::new(
            self.x.floor(),
            self.y.floor(),
            count(self.x, self.width),
            count(self.y, self.height),
        )
    }
}

impl From<Rect<i32>> for Rect<Fixed> {
    #[inline(always)]
    fn from(whole: Rect<i32>) -> Self {
        whole.to_fixed()
    }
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

    #[test]
    fn a_fraction_of_a_pixel_covers_that_pixel() {
        let rect = Rect::new(fixed!(-0.25), fixed!(2), fixed!(1.5), fixed!(3));
        assert_eq!(rect.pixels(), Rect::new(-1, 2, 3, 3));
        assert!(Rect { width: Fixed::ZERO, ..rect }.pixels().is_empty());
        let largest = Rect::new(Fixed::MAX, Fixed::MIN, Fixed::MAX, Fixed::MAX).pixels();
        assert_eq!(largest, Rect::new((1 << 23) - 1, -1 << 23, (1 << 23) + 1, 1 << 23));
    }

    #[test]
    fn extreme_rectangles_behave_as_in_64_bits() {
        let numbers = [i32::MIN, i32::MIN + 1, -7, -1, 0, 1, 9, i32::MAX - 1, i32::MAX];
        let stretches = || numbers.into_iter().flat_map(|start| numbers.map(|len| (start, len)));
        let end = |start: i32, len: i32| i64::from(start) + i64::from(len);
        for (a, a_len) in stretches() {
            for (b, b_len) in stretches() {
                let start = a.max(b);
                let len = end(a, a_len).min(end(b, b_len)) - i64::from(start);
                let inside = a <= b && i64::from(b) < end(a, a_len);
                let rows = |x, width| Rect::new(x, 0, width, 1);
                let columns = |y, height| Rect::new(0, y, 1, height);
                for rect in [rows, columns] {
                    let (first, second) = (rect(a, a_len), rect(b, b_len));
                    let shared = (len > 0).then(|| rect(start, len as i32));
                    assert_eq!(first.intersection(second), shared);
                    assert_eq!(first.overlaps(second), len > 0);
                    assert_eq!(first.contains(second.position()), inside);
                }
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn behaves_as_its_set_of_points(a in any_rect(), b in any_rect()) {
            let mut shared = points(a);
            shared.retain(|point| points(b).contains(point));
            prop_assert_eq!(a.overlaps(b), !shared.is_empty());
            prop_assert_eq!(a.encloses(b), shared == points(b));
            prop_assert_eq!(a.is_empty(), points(a).is_empty());
            prop_assert_eq!(Rect::centered_at(a.center(), a.size()), a);
            let both = [points(a), points(b)].concat();
            let holds_both = |rect: Rect<i32>| both.iter().all(|&point| rect.contains(point));
            let union = a.union(b);
            prop_assert!(holds_both(union));
            for margin in [vec2(-1, 0), vec2(0, -1)] {
                let smaller = Rect::at(union.position(), union.size() + margin);
                prop_assert!(both.is_empty() || !holds_both(smaller) && !holds_both(smaller.translate(-margin)));
            }
            prop_assert_eq!(a.intersection(b).map(points), (!shared.is_empty()).then_some(shared));
            let mut inside = points(Rect::new(-5, -5, 18, 18));
            inside.retain(|&point| a.contains(point));
            prop_assert_eq!(inside, points(a));
        }
    }
}
