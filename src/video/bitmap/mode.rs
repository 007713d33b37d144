//! The three bitmap modes, and what a pixel is in each.

use embedded_graphics_core::pixelcolor::raw::RawU8;
use embedded_graphics_core::pixelcolor::{Bgr555, IntoStorage, PixelColor};

use crate::math::{Vec2, vec2};
use crate::video::Color;

/// A bitmap mode: [`Mode3`], [`Mode4`] or [`Mode5`].
pub trait Mode: private::Mode {
    /// The width and height in pixels.
    const SIZE: Vec2<i32>;
    /// What a pixel is.
    type Pixel: Copy + private::Bits + private::FromBits;
    /// The same for `embedded-graphics`.
    type Paint: PixelColor + private::Bits;
}

/// A bitmap mode with two pages.
pub trait Paged: Mode {}

pub(super) mod private {
    pub trait Mode {
        const NUMBER: u8;
    }

    pub trait Bits {
        fn bits(self) -> u16;
    }

    pub trait FromBits {
        fn from_bits(bits: u16) -> Self;
    }
}
use private::{Bits, FromBits};

/// 240×160 pixels of any colour, in one page: drawing shows at once, not at the commit.
#[derive(Debug)]
pub enum Mode3 {}
/// 240×160 pixels that index the background palette, in two pages.
#[derive(Debug)]
pub enum Mode4 {}
/// 160×128 pixels of any colour, in two pages.
#[derive(Debug)]
pub enum Mode5 {}

macro_rules! modes {
    ($($mode:ident = $number:literal, $size:expr, $pixel:ty, $paint:ty;)*) => {$(
        impl private::Mode for $mode {
            const NUMBER: u8 = $number;
        }

        impl Mode for $mode {
            const SIZE: Vec2<i32> = $size;
            type Pixel = $pixel;
            type Paint = $paint;
        }
    )*};
}

modes! {
    Mode3 = 3, vec2(240, 160), Color, Bgr555;
    Mode4 = 4, vec2(240, 160), u8, Index;
    Mode5 = 5, vec2(160, 128), Color, Bgr555;
}

impl Paged for Mode4 {}
impl Paged for Mode5 {}

/// An entry of the background palette, as an `embedded-graphics` colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Index(pub u8);

impl PixelColor for Index {
    type Raw = RawU8;
}

macro_rules! bits {
    ($($kind:ty: |$value:ident| $bits:expr;)*) => {$(
        impl Bits for $kind {
            #[inline(always)]
            fn bits(self) -> u16 {
                let $value = self;
                $bits
            }
        }
    )*};
}

bits! {
    Color: |color| color.0;
    Bgr555: |color| color.into_storage();
    u8: |index| index.into();
    Index: |index| index.0.into();
}

impl FromBits for Color {
    fn from_bits(bits: u16) -> Self {
        Self(bits)
    }
}

impl FromBits for u8 {
    fn from_bits(bits: u16) -> Self {
        bits as u8
    }
}
