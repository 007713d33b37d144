//! The values of the affine registers.

use core::{fmt, ops};

use super::{Fixed, Fixed16, Vec2, vec2};

/// A number does not fit the hardware's format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OutOfRange {
    /// It is outside the range of a [`Fixed16`].
    Fixed16,
    /// A [`Transform`](super::Transform) shrinks the picture to 1/128 or less, or shears it as far.
    Matrix,
    /// A background's origin needs more than 28 bits.
    Origin,
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Fixed16 => "an 8.8 number must be from -128 to under 128: clamp it",
            Self::Matrix => "the transform shrinks or shears 128 times or more: limit the scale",
            Self::Origin => "the background is 524,288 pixels or more away: wrap its position",
        })
    }
}

impl core::error::Error for OutOfRange {}

/// The hardware's matrix, which goes from screen to texture: a `pa` of 2 halves the width.
///
/// [`Transform`](super::Transform) makes one from what should happen on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C, align(4))]
pub struct Matrix {
    /// Texture x per screen x.
    pub pa: Fixed16,
    /// Texture x per screen y.
    pub pb: Fixed16,
    /// Texture y per screen x.
    pub pc: Fixed16,
    /// Texture y per screen y.
    pub pd: Fixed16,
}

impl Matrix {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { pa: Fixed16::ONE, pb: Fixed16::ZERO, pc: Fixed16::ZERO, pd: Fixed16::ONE };
}

impl Default for Matrix {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The step across the texture for a step of whole pixels on screen.
impl ops::Mul<Vec2<i32>> for Matrix {
    type Output = Vec2<Fixed>;
    #[inline(always)]
    fn mul(self, Vec2 { x, y }: Vec2<i32>) -> Vec2<Fixed> {
        vec2(
            Fixed::from(self.pa) * x + Fixed::from(self.pb) * y,
            Fixed::from(self.pc) * x + Fixed::from(self.pd) * y,
        )
    }
}

// SAFETY: four `repr(C)` halfwords leave no padding.
unsafe impl bytemuck::NoUninit for Matrix {}
// SAFETY: nor do two words after them.
unsafe impl bytemuck::NoUninit for BgAffine {}

/// How an affine background lies on the screen: its six registers, in the hardware's layout.
///
/// [`Transform::about`](super::Transform::about) makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(C)]
pub struct BgAffine {
    matrix: Matrix,
    origin: Vec2<Fixed>,
}

impl BgAffine {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::wrapping(Matrix::IDENTITY, vec2(Fixed::ZERO, Fixed::ZERO));

    /// Shows the map's point `origin` at the screen's top left corner.
    ///
    /// # Errors
    ///
    /// If a coordinate is outside 28 bits: -524,288 to just under 524,288.
    #[inline(always)]
    pub const fn new(matrix: Matrix, origin: Vec2<Fixed>) -> Result<Self, OutOfRange> {
        let affine = Self::wrapping(matrix, origin);
        if affine.origin.x.to_bits() == origin.x.to_bits()
            && affine.origin.y.to_bits() == origin.y.to_bits()
        {
            Ok(affine)
        } else {
            Err(OutOfRange::Origin)
        }
    }

    /// Like [`new`](Self::new), but wraps `origin` to 28 bits as the hardware does.
    #[inline(always)]
    pub const fn wrapping(matrix: Matrix, origin: Vec2<Fixed>) -> Self {
        let (x, y) = (origin.x.to_bits() << 4 >> 4, origin.y.to_bits() << 4 >> 4);
        Self { matrix, origin: vec2(Fixed::from_bits(x), Fixed::from_bits(y)) }
    }

    /// The matrix.
    #[inline(always)]
    pub const fn matrix(self) -> Matrix {
        self.matrix
    }

    /// The map's point at the screen's top left corner.
    #[inline(always)]
    pub const fn origin(self) -> Vec2<Fixed> {
        self.origin
    }

    /// The map's point that the pixel `screen` shows.
    #[inline(always)]
    pub fn map_point(self, screen: Vec2<i32>) -> Vec2<Fixed> {
        self.origin + self.matrix * screen
    }
}

impl Default for BgAffine {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::fixed;

    #[test]
    fn the_origin_has_28_bits() {
        let (lowest, highest, step) = (fixed!(-524_288), fixed!(524_287.996), Fixed::from_bits(1));
        let new = |x, y| BgAffine::new(Matrix::IDENTITY, vec2(x, y)).map(BgAffine::origin);
        assert_eq!(new(lowest, highest), Ok(vec2(lowest, highest)));
        assert_eq!(
            [new(lowest - step, step), new(step, highest + step)],
            [Err(OutOfRange::Origin); 2]
        );
        let wrapped = BgAffine::wrapping(Matrix::IDENTITY, vec2(lowest - step, highest + step));
        assert_eq!(wrapped.origin(), vec2(highest, lowest));
    }

    #[test]
    fn the_layout_is_that_of_the_registers() {
        let [pa, pb, pc, pd] = [1, 2, 3, 4].map(Fixed16::from_bits);
        let affine =
            BgAffine::wrapping(Matrix { pa, pb, pc, pd }, vec2(5, 6).map(Fixed::from_bits));
        assert_eq!(bytemuck::cast::<_, [u16; 8]>(affine), [1, 2, 3, 4, 5, 0, 6, 0]);
    }
}
