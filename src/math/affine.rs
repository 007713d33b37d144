//! Rotation, scale and shear.

use core::fmt;

use super::{Angle, Fixed, Fixed16, Vec2, vec2};

/// A number does not fit its register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OutOfRange;

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number does not fit its register")
    }
}

impl core::error::Error for OutOfRange {}

/// The hardware's matrix, from screen to texture.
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

/// The registers of an affine background.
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
    #[inline(always)]
    pub const fn new(matrix: Matrix, origin: Vec2<Fixed>) -> Result<Self, OutOfRange> {
        let affine = Self::wrapping(matrix, origin);
        if affine.origin.x.to_bits() == origin.x.to_bits()
            && affine.origin.y.to_bits() == origin.y.to_bits()
        {
            Ok(affine)
        } else {
            Err(OutOfRange)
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
}

/// Rotation, scale and shear as seen on screen, applied in the order of the calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Transform([i32; 4]);

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self([1 << 16, 0, 0, 1 << 16]);

    fn then(self, n: [i32; 4]) -> Self {
        let m = self.0;
        let dot = |i: usize, j: usize| {
            ((m[i] as i64 * n[j] as i64 + m[i + 1] as i64 * n[j + 2] as i64) >> 16) as i32
        };
        Self([dot(0, 0), dot(0, 1), dot(2, 0), dot(2, 1)])
    }

    /// Turns the picture clockwise.
    pub fn rotate(self, angle: Angle) -> Self {
        let (sin, cos) = (angle.sin_q14() << 2, angle.cos_q14() << 2);
        self.then([cos, sin, -sin, cos])
    }

    /// Magnifies the picture on each axis.
    pub fn scale(self, x: Fixed, y: Fixed) -> Self {
        self.then([(1 << 24) / x.to_bits(), 0, 0, (1 << 24) / y.to_bits()])
    }

    /// Moves each row right by `amount` times its y.
    pub fn shear_x(self, amount: Fixed) -> Self {
        self.then([1 << 16, -amount.to_bits() << 8, 0, 1 << 16])
    }

    /// Moves each column down by `amount` times its x.
    pub fn shear_y(self, amount: Fixed) -> Self {
        self.then([1 << 16, 0, -amount.to_bits() << 8, 1 << 16])
    }

    /// The matrix for a sprite, which turns about its centre.
    pub fn matrix(self) -> Result<Matrix, OutOfRange> {
        let entry = |i: usize| {
            i16::try_from((self.0[i] + 128) >> 8).map(Fixed16::from_bits).map_err(|_| OutOfRange)
        };
        Ok(Matrix { pa: entry(0)?, pb: entry(1)?, pc: entry(2)?, pd: entry(3)? })
    }

    /// The registers for a background whose point `pivot` stays at `screen`.
    pub fn about(
        self,
        pivot: impl Into<Vec2<Fixed>>,
        screen: Vec2<i32>,
    ) -> Result<BgAffine, OutOfRange> {
        let m = self.matrix()?;
        let dot = |a: Fixed16, b: Fixed16| Fixed::from(a) * screen.x + Fixed::from(b) * screen.y;
        BgAffine::new(m, pivot.into() - vec2(dot(m.pa, m.pb), dot(m.pc, m.pd)))
    }
}
