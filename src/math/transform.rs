//! Rotation, scale and shear, composed.

use super::{Angle, BgAffine, Divisor, Fixed, Fixed16, Matrix, OutOfRange, Vec2, vec2};
use crate::far::far;

/// Rotation, scale and shear as seen on screen, applied to the picture in the order of the calls.
///
/// ```
/// use vblank::math::{Angle, Transform, fixed, vec2};
///
/// // Twice as wide, then turned, with the map's point (64, 64) held at the screen's centre.
/// let transform = Transform::IDENTITY.scale(fixed!(2), fixed!(1)).rotate(Angle::QUARTER);
/// let affine = transform.about(vec2(64, 64), vec2(120, 80))?;
/// assert_eq!(affine.map_point(vec2(120, 100)).floor(), vec2(74, 64));
/// # Ok::<(), vblank::math::OutOfRange>(())
/// ```
///
/// Steps are kept to 16 fraction bits and rounded to the hardware's 8 once, at the end.
#[derive(Clone, Copy, Debug, Eq)]
#[must_use]
pub struct Transform(Steps);

/// The rows of the screen-to-texture matrix, times 256, or `None` once that has overflowed.
type Rows = Option<[Vec2<Fixed>; 2]>;

/// The first steps are only noted, because they are far cheaper to work out together. Everything
/// inlines, so which of these a transform is mostly is known while compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Steps {
    None,
    Turned(Angle),
    TurnedThenScaled(Angle, Vec2<Fixed>),
    Multiplied(Rows),
}

const UNIT: Fixed = Fixed::from_int(256);

/// Entries stay within this, so that turning a row cannot overflow.
const LIMIT: u32 = 1 << 30;

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self(Steps::None);

    /// Turns the picture clockwise.
    #[inline(always)]
    pub fn rotate(self, angle: Angle) -> Self {
        if let Steps::None = self.0 {
            return Self(Steps::Turned(angle));
        }
        let (sin, cos) = angle.sin_cos_q14();
        self.each_row(
            #[inline(always)]
            |row| Some(row.rotate_q14(sin, cos)),
        )
    }

    /// Magnifies the picture on each axis. A negative scale mirrors it.
    #[inline(always)]
    pub fn scale(self, x: Fixed, y: Fixed) -> Self {
        match self.0 {
            Steps::None => Self(Steps::Multiplied(scaled(x, y))),
            Steps::Turned(angle) => Self(Steps::TurnedThenScaled(angle, vec2(x, y))),
            _ => self.each_row(
                #[inline(always)]
                |row| Some(vec2(row.x.checked_div(x)?, row.y.checked_div(y)?)),
            ),
        }
    }

    /// Moves each row of the picture right by `amount` times its y.
    #[inline(always)]
    pub fn shear_x(self, amount: Fixed) -> Self {
        self.each_row(
            #[inline(always)]
            |Vec2 { x, y }| Some(vec2(x, y.checked_sub(x.checked_mul(amount)?)?)),
        )
    }

    /// Moves each column of the picture down by `amount` times its x.
    #[inline(always)]
    pub fn shear_y(self, amount: Fixed) -> Self {
        self.each_row(
            #[inline(always)]
            |Vec2 { x, y }| Some(vec2(x.checked_sub(y.checked_mul(amount)?)?, y)),
        )
    }

    /// The matrix for a sprite, which turns about its centre.
    ///
    /// # Errors
    ///
    /// If an entry is outside 8.8, as at a scale of 1/128 or 0. Such a sprite is too thin to see,
    /// so a game can skip it.
    #[inline(always)]
    pub fn matrix(self) -> Result<Matrix, OutOfRange> {
        let rounded = match self.0 {
            Steps::TurnedThenScaled(angle, Vec2 { x, y }) if x == y => {
                far!(turned_then_zoomed, fn(Angle, Fixed) -> Option<Matrix>)(angle, x)
            }
            _ => round(self.rows()),
        };
        if let Some(matrix) = rounded { Ok(matrix) } else { Err(OutOfRange::Matrix) }
    }

    /// The registers for a background whose point `pivot` stays exactly at the pixel `screen`.
    /// The pivot may be in `i32` or [`Fixed`].
    ///
    /// # Errors
    ///
    /// As for [`matrix`](Self::matrix) and [`BgAffine::new`], or if `screen` is over 16,384 pixels
    /// from the screen's corner.
    #[inline(always)]
    pub fn about<P>(self, pivot: Vec2<P>, screen: Vec2<i32>) -> Result<BgAffine, OutOfRange>
    where
        Fixed: From<P>,
    {
        let (matrix, pivot) = (self.matrix()?, vec2(Fixed::from(pivot.x), Fixed::from(pivot.y)));
        if screen.x.unsigned_abs() > 1 << 14 || screen.y.unsigned_abs() > 1 << 14 {
            return Err(OutOfRange::Origin);
        }
        // This is within 2^30, so a sum that wraps is still far outside 28 bits.
        let back = matrix * -screen;
        BgAffine::new(matrix, vec2(pivot.x.wrapping_add(back.x), pivot.y.wrapping_add(back.y)))
    }

    /// Multiplies on the right by a step's inverse, which `undo` applies to one row.
    #[inline(always)]
    fn each_row(self, undo: impl Fn(Vec2<Fixed>) -> Option<Vec2<Fixed>>) -> Self {
        #[inline(always)]
        fn bounded(row: Vec2<Fixed>) -> bool {
            row.x.to_bits().unsigned_abs() < LIMIT && row.y.to_bits().unsigned_abs() < LIMIT
        }
        let Some([top, bottom]) = self.rows() else { return Self(Steps::Multiplied(None)) };
        Self(Steps::Multiplied(match (undo(top), undo(bottom)) {
            (Some(top), Some(bottom)) if bounded(top) && bounded(bottom) => Some([top, bottom]),
            _ => None,
        }))
    }

    #[inline(always)]
    fn rows(self) -> Rows {
        match self.0 {
            Steps::None => Some([vec2(UNIT, Fixed::ZERO), vec2(Fixed::ZERO, UNIT)]),
            Steps::Turned(angle) => {
                let (sin, cos) = angle.sin_cos_q14();
                Some([row(cos << 2, sin << 2), row(sin.wrapping_neg() << 2, cos << 2)])
            }
            Steps::TurnedThenScaled(angle, scale) => turned_then_scaled(angle, scale),
            Steps::Multiplied(rows) => rows,
        }
    }
}

#[inline(always)]
const fn row(x: i32, y: i32) -> Vec2<Fixed> {
    vec2(Fixed::from_bits(x), Fixed::from_bits(y))
}

#[inline(always)]
const fn scaled(x: Fixed, y: Fixed) -> Rows {
    match (Divisor::new(x.to_bits()), Divisor::new(y.to_bits())) {
        (Some(x), Some(y)) => Some([row(x.inverse_q24(), 0), row(0, y.inverse_q24())]),
        _ => None,
    }
}

/// The cosine and the sine over `scale`, with 16 fraction bits.
#[inline(always)]
const fn over((sin, cos): (i32, i32), scale: Fixed) -> Option<(i32, i32)> {
    let Some(scale) = Divisor::new(scale.to_bits()) else { return None };
    Some((scale.divide(cos << 10), scale.divide(sin << 10)))
}

#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.transform_scale"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
#[allow(clippy::question_mark, reason = "ARM code would call the helpers in ROM")]
fn turned_then_scaled(angle: Angle, scale: Vec2<Fixed>) -> Rows {
    let direction = angle.sin_cos_q14();
    let Some((cos_x, sin_x)) = over(direction, scale.x) else { return None };
    let Some((cos_y, sin_y)) = over(direction, scale.y) else { return None };
    Some([row(cos_x, sin_y), row(sin_x.wrapping_neg(), cos_y)])
}

/// The same, rounded, for one scale on both axes: half the divisions.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.transform_zoom"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
#[allow(clippy::question_mark, reason = "ARM code would call the helpers in ROM")]
fn turned_then_zoomed(angle: Angle, scale: Fixed) -> Option<Matrix> {
    let Some((cos, sin)) = over(angle.sin_cos_q14(), scale) else { return None };
    round(Some([row(cos, sin), row(sin.wrapping_neg(), cos)]))
}

/// The rows as the hardware takes them, if they fit.
#[inline(always)]
const fn round(rows: Rows) -> Option<Matrix> {
    let Some([top, bottom]) = rows else { return None };
    // With half a step and half the range added, each fits 24 bits or is out of range.
    const BIAS: i32 = (1 << 23) + (1 << 7);
    let [pa, pb] = [top.x.to_bits().wrapping_add(BIAS), top.y.to_bits().wrapping_add(BIAS)];
    let [pc, pd] = [bottom.x.to_bits().wrapping_add(BIAS), bottom.y.to_bits().wrapping_add(BIAS)];
    if (pa | pb | pc | pd) >> 24 != 0 {
        return None;
    }
    #[inline(always)]
    const fn term(biased: i32) -> Fixed16 {
        Fixed16::from_bits((biased >> 8) as i16 ^ i16::MIN)
    }
    Some(Matrix { pa: term(pa), pb: term(pb), pc: term(pc), pd: term(pd) })
}

impl PartialEq for Transform {
    fn eq(&self, other: &Self) -> bool {
        self.rows() == other.rows()
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use proptest::prelude::*;

    use super::*;
    use crate::math::fixed;

    /// A transform beside the same one in f64, held the other way: from texture to screen.
    #[derive(Clone, Copy)]
    struct Both(Transform, [f64; 4]);

    impl Both {
        const IDENTITY: Self = Self(Transform::IDENTITY, [1.0, 0.0, 0.0, 1.0]);

        fn then(self, ours: Transform, [p, q, r, s]: [f64; 4]) -> Self {
            let [a, b, c, d] = self.1;
            Self(ours, [p * a + q * c, p * b + q * d, r * a + s * c, r * b + s * d])
        }

        fn rotate(self, bits: u16) -> Self {
            let (sin, cos) = (f64::from(bits) * TAU / 65536.0).sin_cos();
            self.then(self.0.rotate(Angle::from_bits(bits)), [cos, -sin, sin, cos])
        }

        fn scale(self, x: f64, y: f64) -> Self {
            self.then(self.0.scale(Fixed::from_f64(x), Fixed::from_f64(y)), [x, 0.0, 0.0, y])
        }

        fn shear(self, x: f64, y: f64) -> Self {
            let rows = self.then(self.0.shear_x(Fixed::from_f64(x)), [1.0, x, 0.0, 1.0]);
            rows.then(rows.0.shear_y(Fixed::from_f64(y)), [1.0, 0.0, y, 1.0])
        }

        /// The worst entry's distance from the true inverse, in 256ths.
        fn error(self) -> f64 {
            let (Matrix { pa, pb, pc, pd }, [a, b, c, d]) = (self.0.matrix().unwrap(), self.1);
            let error = |(ours, real): (Fixed16, f64)| {
                (f64::from(ours.to_bits()) - real * 256.0 / (a * d - b * c)).abs()
            };
            [(pa, d), (pb, -b), (pc, -c), (pd, a)].map(error).into_iter().fold(0.0, f64::max)
        }
    }

    #[test]
    fn matches_f64_at_every_angle() {
        let squashed = Both::IDENTITY.scale(0.375, -2.5).shear(0.25, -0.5);
        for angle in 0..=u16::MAX {
            assert!(Both::IDENTITY.rotate(angle).error() < 0.52, "{angle}");
            assert!(squashed.rotate(angle).error() < 0.6, "{angle}");
        }
    }

    #[test]
    fn what_the_registers_cannot_hold_is_an_error() {
        let narrow = |bits| Transform::IDENTITY.scale(Fixed::from_bits(bits), Fixed::ONE);
        assert_eq!(narrow(-2).matrix().map(|matrix| matrix.pa), Ok(Fixed16::MIN));
        let vanishing = narrow(1).scale(fixed!(0.004), Fixed::ONE).rotate(Angle::from_degrees(45));
        for transform in [narrow(2), narrow(0), vanishing, narrow(256).shear_y(Fixed::MAX)] {
            assert_eq!(transform.matrix(), Err(OutOfRange::Matrix));
        }
        let (far, near) = (vec2(Fixed::MIN, Fixed::MAX), Vec2::default());
        for (pivot, screen) in
            [(far, vec2(1, -1)), (near, vec2(5000, 0)), (near, vec2(0, i32::MIN))]
        {
            assert_eq!(narrow(-2).about(pivot, screen), Err(OutOfRange::Origin));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn noting_the_first_steps_changes_no_bit(
            angle: u16,
            scale in [-600..600, -600..600, -40_000..40_000, -3..3],
        ) {
            let eager = Transform(Steps::Multiplied(Transform::IDENTITY.rows()));
            let angle = Angle::from_bits(angle);
            let [a, b, large, tiny] = scale.map(Fixed::from_bits);
            for (x, y) in [(a, b), (a, a), (large, b), (a, tiny), (tiny, tiny)] {
                let chains = |start: Transform| {
                    let turned = start.rotate(angle);
                    [turned, turned.scale(x, y), start.scale(x, y), turned.scale(x, y).shear_x(b)]
                        .map(|transform| (transform, transform.matrix()))
                };
                prop_assert_eq!(chains(Transform::IDENTITY), chains(eager));
            }
        }

        #[test]
        fn any_composition_matches_f64_and_holds_its_pivot(
            angles: [u16; 2],
            scale in [64..2048, -2048..-64],
            shear in [-256..256, -256..256],
            pivot in [-1 << 26..1 << 26, -1 << 26..1 << 26],
            screen in (-500..500, -500..500),
        ) {
            let [scale, shear] = [scale, shear].map(|pair| pair.map(|bits: i32| f64::from(bits) / 256.0));
            let turned = Both::IDENTITY.rotate(angles[0]);
            let both = turned.scale(scale[0], scale[1]).shear(shear[0], shear[1]).rotate(angles[1]);
            prop_assert!(both.error() < 1.0);
            let pivot = vec2(pivot[0], pivot[1]).map(Fixed::from_bits);
            prop_assert_eq!(both.0.about(pivot, screen.into()).unwrap().map_point(screen.into()), pivot);
        }
    }
}
