//! Points, sizes and speeds.

use core::{fmt, ops};

use super::{Angle, Fixed, bits};

/// A point, size or speed. On screen, x runs right and y down.
///
/// Vectors add and subtract, and multiply and divide by whatever their parts do.
///
/// ```
/// use vblank::math::{Fixed, Vec2, fixed, vec2};
///
/// const HOME: Vec2<Fixed> = vec2(40, 30).to_fixed();
///
/// let bat = Vec2::ZERO.move_toward(HOME, fixed!(5));
/// assert_eq!(bat.round(), vec2(4, 3));
/// let way = vec2(-7, 2);
/// assert_eq!(way.signum().scale(vec2(16, 8)), vec2(-16, 8));
/// assert_eq!(way.abs().clamp(vec2(0, 0), vec2(5, 5)), vec2(5, 2));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct Vec2<T> {
    /// Rightward.
    pub x: T,
    /// Downward.
    pub y: T,
}

/// Makes a [`Vec2`].
#[inline(always)]
pub const fn vec2<T>(x: T, y: T) -> Vec2<T> {
    Vec2 { x, y }
}

impl<T> Vec2<T> {
    /// Applies `change` to both parts.
    #[inline(always)]
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Vec2<U> {
        vec2(change(self.x), change(self.y))
    }
}

impl<T: bytemuck::Zeroable> Vec2<T> {
    /// No distance, or the origin.
    // SAFETY: zeros are a valid `T`.
    pub const ZERO: Self = unsafe { core::mem::zeroed() };
}

impl<T: Ord> Vec2<T> {
    /// Holds each part between its likes in `min` and `max`.
    ///
    /// # Panics
    ///
    /// If a part of `min` is above that of `max`.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn clamp(self, min: Self, max: Self) -> Self {
        vec2(self.x.clamp(min.x, max.x), self.y.clamp(min.y, max.y))
    }
}

impl<T> Vec2<T> {
    /// Multiplies each part by its like in `factors`.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn scale<S>(self, factors: Vec2<S>) -> Self
    where
        T: ops::Mul<S, Output = T>,
    {
        vec2(self.x * factors.x, self.y * factors.y)
    }
}

impl<T: Copy + Default + Ord + ops::Neg<Output = T>> Vec2<T> {
    /// Both parts without their signs.
    #[inline(always)]
    #[must_use]
    pub fn abs(self) -> Self {
        self.map(|part| if part < T::default() { -part } else { part })
    }

    /// -1, 0 or 1 for each part, by its sign.
    #[inline(always)]
    #[must_use]
    pub fn signum(self) -> Vec2<i32> {
        self.map(|part| part.cmp(&T::default()) as i32)
    }
}

impl Vec2<i32> {
    /// The same point in [`Fixed`]. Unlike `into`, this can be used in a constant.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub const fn to_fixed(self) -> Vec2<Fixed> {
        vec2(Fixed::from_int(self.x), Fixed::from_int(self.y))
    }
}

impl<T: ops::Add<Output = T> + ops::Sub<Output = T> + ops::Mul<Output = T>> Vec2<T> {
    /// The dot product: positive if the two point the same way.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.x * other.x + self.y * other.y
    }

    /// The cross product: positive if `other` is clockwise of this vector.
    #[inline(always)]
    pub fn cross(self, other: Self) -> T {
        self.x * other.y - self.y * other.x
    }
}

impl Vec2<Fixed> {
    /// The pixel that holds this point.
    #[inline(always)]
    #[must_use]
    pub const fn floor(self) -> Vec2<i32> {
        vec2(self.x.floor(), self.y.floor())
    }

    /// The nearest whole coordinates.
    #[inline(always)]
    #[must_use]
    pub const fn round(self) -> Vec2<i32> {
        vec2(self.x.round(), self.y.round())
    }

    /// The length, rounded down, or [`Fixed::MAX`] if it is longer than that.
    pub fn length(self) -> Fixed {
        Fixed::from_bits(self.length_bits().min(i32::MAX as u32) as i32)
    }

    /// The vector of length 1 that points the same way. The zero vector stays as it is.
    #[must_use]
    pub fn normalize(self) -> Self {
        // A short vector's length is too coarse to divide by, and a long one's is slow.
        let mut scaled = self.map(Fixed::to_bits);
        let mut size = scaled.x.unsigned_abs() | scaled.y.unsigned_abs();
        if size == 0 {
            return self;
        }
        while size >= 1 << 15 {
            (scaled, size) = (scaled.map(|part| part >> 1), size >> 1);
        }
        while size < 1 << 11 {
            (scaled, size) = (scaled * 8, size << 3);
        }
        let length = scaled.map(Fixed::from_bits).length_bits() as i32;
        scaled.map(|part| Fixed::from_bits((part * 256 + part.signum() * (length / 2)) / length))
    }

    /// The way the vector points.
    #[inline(always)]
    pub const fn angle(self) -> Angle {
        Angle::atan2(self.y, self.x)
    }

    /// The vector turned clockwise, to within 1/256 plus 1/10,000 of its length.
    #[must_use]
    pub fn rotate(self, angle: Angle) -> Self {
        self.rotate_q14(angle.sin_q14(), angle.cos_q14())
    }

    #[inline(always)]
    pub(super) fn rotate_q14(self, sin: i32, cos: i32) -> Self {
        /// `x * of_x + y * of_y`, split so that no product needs 64 bits.
        #[inline(always)]
        fn sum(x: i32, of_x: i32, y: i32, of_y: i32) -> Fixed {
            let low = (x & 0x3FFF) * of_x + (y & 0x3FFF) * of_y + 0x2000;
            Fixed::from_bits((x >> 14) * of_x + (y >> 14) * of_y + (low >> 14))
        }
        let (x, y) = (self.x.to_bits(), self.y.to_bits());
        vec2(sum(x, cos, y, -sin), sum(x, sin, y, cos))
    }

    /// The point that is `amount` of the way to `end`: this one at 0, and `end` at 1.
    #[inline(always)]
    #[must_use]
    pub fn lerp(self, end: Self, amount: Fixed) -> Self {
        self + (end - self) * amount
    }

    /// This point moved straight toward `target`, by about `step` at most.
    #[must_use]
    pub fn move_toward(self, target: Self, step: Fixed) -> Self {
        let way = target - self;
        if way.length() <= step {
            return target;
        }
        // A product rounds down, which would make it faster up and left than down and right.
        let direction = way.normalize();
        self + (direction.abs() * step).scale(direction.signum())
    }

    fn length_bits(self) -> u32 {
        let Vec2 { x, y } = self.map(|part| part.to_bits().unsigned_abs());
        let square = |n: u32| if n >> 16 == 0 { u64::from(n * n) } else { u64::from(n).pow(2) };
        bits::sqrt(square(x) + square(y))
    }
}

impl From<Vec2<i32>> for Vec2<Fixed> {
    #[inline(always)]
    fn from(whole: Vec2<i32>) -> Self {
        whole.to_fixed()
    }
}

impl<T> From<(T, T)> for Vec2<T> {
    #[inline(always)]
    fn from((x, y): (T, T)) -> Self {
        vec2(x, y)
    }
}

/// As `(x, y)`. A width or precision applies to each part.
impl<T: fmt::Display> fmt::Display for Vec2<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("(")?;
        self.x.fmt(f)?;
        f.write_str(", ")?;
        self.y.fmt(f)?;
        f.write_str(")")
    }
}

// SAFETY: both fields may be zeros.
unsafe impl<T: bytemuck::Zeroable> bytemuck::Zeroable for Vec2<T> {}
// SAFETY: two `repr(C)` fields of one type leave no padding.
unsafe impl<T: bytemuck::Pod> bytemuck::Pod for Vec2<T> {}

impl<T: ops::Neg<Output = T>> ops::Neg for Vec2<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        vec2(-self.x, -self.y)
    }
}

macro_rules! partwise {
    ($([$($scalar:ident)?] $op:ident $method:ident $assign:ident $assign_method:ident, $rhs:ty, $part:ty, |$b:ident| $x:expr, $y:expr;)*) => {$(
        impl<T: ops::$op<$part, Output = T>, $($scalar: Copy)?> ops::$op<$rhs> for Vec2<T> {
            type Output = Self;
            #[inline(always)]
            #[track_caller]
            fn $method(self, $b: $rhs) -> Self {
                vec2(self.x.$method($x), self.y.$method($y))
            }
        }

        impl<T: ops::$assign<$part>, $($scalar: Copy)?> ops::$assign<$rhs> for Vec2<T> {
            #[inline(always)]
            #[track_caller]
            fn $assign_method(&mut self, $b: $rhs) {
                self.x.$assign_method($x);
                self.y.$assign_method($y);
            }
        }
    )*};
}

partwise! {
    [] Add add AddAssign add_assign, Self, T, |other| other.x, other.y;
    [] Sub sub SubAssign sub_assign, Self, T, |other| other.x, other.y;
    [S] Mul mul MulAssign mul_assign, S, S, |scalar| scalar, scalar;
    [S] Div div DivAssign div_assign, S, S, |scalar| scalar, scalar;
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::fixed;

    fn any_vector() -> impl Strategy<Value = Vec2<Fixed>> {
        let shrink = |(x, y, shift): (i32, i32, u32)| vec2(x >> shift, y >> shift);
        (any::<i32>(), any::<i32>(), 1..31u32).prop_map(move |n| shrink(n).map(Fixed::from_bits))
    }

    fn real(vector: Vec2<Fixed>) -> (f64, f64) {
        (vector.x.to_bits().into(), vector.y.to_bits().into())
    }

    #[test]
    fn operators_work_part_by_part() {
        let mut v: Vec2<Fixed> = (vec2(3, -4) * 2 - (1, 1).into()).into();
        v *= fixed!(0.5);
        v += -vec2(fixed!(1), fixed!(2)) / 4;
        assert_eq!(format!("{v} {v:.2}"), "(2.25, -5) (2.25, -5.00)");
        assert_eq!(v.lerp(v * 3, fixed!(0.25)).round(), vec2(3, -7));
        assert_eq!([vec2(1, 2).dot(vec2(3, 4)), vec2(1, 0).cross(vec2(5, 2))], [11, 2]);
    }

    #[test]
    fn moving_toward_a_point_arrives_as_fast_from_every_side() {
        for way in [vec2(30, 40), vec2(-30, 40), vec2(-40, -30), vec2(0, -50)] {
            let step = |&at: &Vec2<Fixed>| Some(at.move_toward(Vec2::ZERO, fixed!(0.75)));
            let path = core::iter::successors(Some(way.to_fixed()), step).take(99);
            // 50 pixels are 66.7 steps.
            assert_eq!(path.take_while(|&at| at != Vec2::ZERO).count(), 67, "{way}");
        }
    }

    #[test]
    fn the_shortest_and_longest_vectors_have_a_length_and_direction() {
        let (zero, longest) = (Vec2::<Fixed>::default(), vec2(Fixed::MIN, Fixed::MIN));
        assert_eq!(
            (zero.length(), zero.normalize(), zero.angle()),
            (Fixed::ZERO, zero, Angle::ZERO)
        );
        assert_eq!(longest.length(), Fixed::MAX);
        for vector in [longest, vec2(-1, -1).map(Fixed::from_bits)] {
            assert_eq!(vector.normalize(), vec2(fixed!(-0.707), fixed!(-0.707)));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn geometry_matches_f64(vector in any_vector(), angle: u16) {
            let (x, y) = real(vector);
            let length = x.hypot(y);
            prop_assert_eq!(vector.length().to_bits(), length as i32);
            let near = |ours, expected: (f64, f64), slack: f64| {
                let (x, y) = real(ours);
                (x - expected.0).abs().max((y - expected.1).abs()) <= slack
            };
            let unit = 256.0 / length.max(1.0);
            prop_assert!(near(vector.normalize(), (x * unit, y * unit), 1.0));
            let (sin, cos) = (f64::from(angle) * std::f64::consts::TAU / 65536.0).sin_cos();
            let turned = (x * cos - y * sin, x * sin + y * cos);
            prop_assert!(near(vector.rotate(Angle::from_bits(angle)), turned, 1.0 + length / 1e4));
        }
    }
}
