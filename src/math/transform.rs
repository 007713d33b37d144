//! Rotation, scale and shear, composed.

use super::{Angle, BgAffine, Fixed, Fixed16, Matrix, OutOfRange, Vec2, vec2};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Transform {
    /// The rows of the screen-to-texture matrix, times 256, or `None` once that has overflowed.
    rows: Option<[Vec2<Fixed>; 2]>,
}

const UNIT: Fixed = Fixed::from_int(256);

/// Entries stay within this, so that turning a row cannot overflow.
const LIMIT: u32 = 1 << 30;

// Everything inlines, so that the steps that start from `IDENTITY` mostly fold away.
impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { rows: Some([vec2(UNIT, Fixed::ZERO), vec2(Fixed::ZERO, UNIT)]) };

    /// Turns the picture clockwise.
    #[inline(always)]
    pub fn rotate(self, angle: Angle) -> Self {
        let (sin, cos) = (angle.sin_q14(), angle.cos_q14());
        self.each_row(
            #[inline(always)]
            |row| Some(row.rotate_q14(sin, cos)),
        )
    }

    /// Magnifies the picture on each axis. A negative scale mirrors it.
    #[inline(always)]
    pub fn scale(self, x: Fixed, y: Fixed) -> Self {
        self.each_row(
            #[inline(always)]
            |row| Some(vec2(row.x.checked_div(x)?, row.y.checked_div(y)?)),
        )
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
        #[inline(always)]
        fn entry(fine: Fixed) -> Result<Fixed16, OutOfRange> {
            Fixed16::try_from(Fixed::from_bits(fine.round())).or(Err(OutOfRange::Matrix))
        }
        let Some([top, bottom]) = self.rows else { return Err(OutOfRange::Matrix) };
        Ok(Matrix {
            pa: entry(top.x)?,
            pb: entry(top.y)?,
            pc: entry(bottom.x)?,
            pd: entry(bottom.y)?,
        })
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
        let Some([top, bottom]) = self.rows else { return self };
        match (undo(top), undo(bottom)) {
            (Some(top), Some(bottom)) if bounded(top) && bounded(bottom) => {
                Self { rows: Some([top, bottom]) }
            }
            _ => Self { rows: None },
        }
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
