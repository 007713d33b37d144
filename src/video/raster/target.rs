//! What a raster effect can write.

use core::marker::PhantomData;

use super::owner::Owner;
use crate::hw::mmio::{self, IO, Safe, VolAddress};
use crate::hw::types;
use crate::math::{BgAffine, Fixed, Fixed16, Vec2};
use crate::video::{Alpha, Color, Layers, Palette, Span, Window, registers};

pub(super) const PALETTE: usize = mmio::BG_PALETTE.as_usize();

/// What a [`Target`] holds: 2, 4 or 16 bytes, of which zeros are valid.
pub trait Value: Copy + Send + sealed::Sealed + 'static {}

mod sealed {
    pub trait Sealed {}
}

macro_rules! values {
    ($($value:ty),*) => {$(
        impl sealed::Sealed for $value {}
        impl Value for $value {}
    )*};
}

values!(u16, i16, Vec2<i16>, Fixed16, Fixed, BgAffine, Color, Span, Alpha);
values!(types::DisplayControl, types::BackgroundControl, types::BlendControl, types::Mosaic);
values!(types::WindowInside, types::WindowOutside);

/// A display register or a palette entry, which holds a `T`.
///
/// An effect on it overrides the usual setter, whose value comes back when the effect is dropped.
/// One that names a background or a palette is good only until that is dropped.
///
/// ```no_run
/// # use vblank::{hw::mmio, prelude::*};
/// # fn targets(sea: &Background) {
/// let sideways: Target<i16> = Target::scroll_x(sea.layer());
/// let foam: Target<Color> = Target::color(sea.palette(), 3);
/// let any_register = Target::register(mmio::BLDCNT);
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target<T> {
    pub(super) address: usize,
    pub(super) owner: Owner,
    value: PhantomData<T>,
}

impl<T: Value> Target<T> {
    const fn at(address: usize) -> Self {
        Self { address, owner: Owner::Display, value: PhantomData }
    }

    const fn of_background(layer: Layers, address: usize) -> Self {
        Self { address, owner: Owner::Background(layer), value: PhantomData }
    }

    /// Any display register or palette entry of [`mmio`].
    ///
    /// # Panics
    ///
    /// For anything else, and for `DISPSTAT`. In a constant that is a compile error.
    #[must_use]
    #[track_caller]
    pub const fn register<R>(register: VolAddress<T, R, Safe>) -> Self {
        let start = register.as_usize();
        let end = start + size_of::<T>();
        let display = start >= IO && end <= mmio::DISPSTAT.as_usize()
            || start >= mmio::BG0CNT.as_usize() && end <= IO + registers::SIZE;
        let palette = start >= PALETTE && end <= PALETTE + 1024;
        let aligned = start.is_multiple_of(if size_of::<T>() == 2 { 2 } else { 4 });
        assert!((display || palette) && aligned, "not a display register or a palette entry");
        Self::at(start)
    }
}

#[track_caller]
const fn background(layer: Layers) -> usize {
    layer.background().expect("give the `layer()` of one background")
}

impl Target<Color> {
    /// The colour behind everything.
    pub const BACKDROP: Self = Self::at(PALETTE);

    /// One entry of `palette`. An effect on it ends when the palette is freed.
    ///
    /// # Panics
    ///
    /// If `index` is past its last entry.
    #[must_use]
    #[track_caller]
    pub fn color(palette: &Palette, index: usize) -> Self {
        let entry = palette.locate(index, 1);
        // No palette owns the backdrop.
        let owner = if entry == 0 { Owner::Display } else { Owner::of_entry(palette.main, entry) };
        Self { owner, ..Self::at(PALETTE + 2 * entry) }
    }
}

impl Target<i16> {
    /// A regular background's horizontal scroll.
    ///
    /// # Panics
    ///
    /// If `layer` is not one background.
    #[must_use]
    #[track_caller]
    pub const fn scroll_x(layer: Layers) -> Self {
        Self::of_background(layer, Target::scroll(layer).address)
    }

    /// A regular background's vertical scroll.
    ///
    /// # Panics
    ///
    /// If `layer` is not one background.
    #[must_use]
    #[track_caller]
    pub const fn scroll_y(layer: Layers) -> Self {
        Self::of_background(layer, Target::scroll(layer).address + 2)
    }
}

impl Target<Vec2<i16>> {
    /// A regular background's scroll both ways.
    ///
    /// # Panics
    ///
    /// If `layer` is not one background.
    #[must_use]
    #[track_caller]
    pub const fn scroll(layer: Layers) -> Self {
        Self::of_background(layer, mmio::BG0HOFS.as_usize() + 4 * background(layer))
    }
}

impl Target<BgAffine> {
    /// An affine background's or a bitmap's transform. Its origin is that of the line it is set
    /// for, not of the screen.
    ///
    /// # Panics
    ///
    /// If `layer` is not one background.
    #[must_use]
    #[track_caller]
    pub const fn transform(layer: Layers) -> Self {
        Self::of_background(layer, mmio::BG2PA.as_usize() + 16 * (background(layer) & 1))
    }
}

impl Target<Span> {
    /// The left and right edges of an [open](crate::video::Display::set_window) window.
    #[must_use]
    pub const fn window(window: Window) -> Self {
        Self::at(mmio::WIN0H.as_usize() + 2 * window as usize)
    }
}

impl Target<Alpha> {
    /// The weights of [`Blend::Alpha`](crate::video::Blend).
    pub const ALPHA: Self = Self::register(mmio::BLDALPHA);
}

impl Target<u16> {
    /// The level, 0 to 16, of [`Blend::Brighten` and `Darken`](crate::video::Blend).
    pub const BRIGHTNESS: Self = Self::register(mmio::BLDY);
}

impl Target<types::Mosaic> {
    /// The mosaic's block sizes.
    pub const MOSAIC: Self = Self::register(mmio::MOSAIC);
}
