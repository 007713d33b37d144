//! What a raster effect can write.

use core::marker::PhantomData;

use super::{RasterError, lines, split};
use crate::hw::mmio::{self, Safe, VolAddress};
use crate::hw::types;
use crate::math::{BgAffine, Fixed, Fixed16, Vec2};
use crate::rt::Main;
use crate::video::registers::{END, IO};
use crate::video::{Alpha, Color, Layers, Palette, Span, Window, layers, palette};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target<T> {
    address: usize,
    /// The background whose scroll or transform it is, if it was named by one.
    layer: Layers,
    value: PhantomData<T>,
}

impl<T: Value> Target<T> {
    const fn at(address: usize) -> Self {
        Self { address, layer: Layers::NONE, value: PhantomData }
    }

    /// Readies it for an effect, and returns its address.
    #[inline(always)]
    pub(super) fn claim(self, main: Main) -> Result<usize, RasterError> {
        let is_transform = size_of::<T>() == size_of::<BgAffine>();
        if self.layer != Layers::NONE && layers::is_affine(main, self.layer) != is_transform {
            return Err(RasterError::WrongLayer);
        }
        if self.address > PALETTE {
            end_effects_with_their_palette(main);
        }
        Ok(self.address)
    }

    /// Any display register or palette entry of [`mmio`].
    ///
    /// # Panics
    ///
    /// For anything else, and for `DISPSTAT`. In a constant that is a compile error.
    #[must_use]
    #[track_caller]
    pub const fn register<R>(register: VolAddress<T, R, Safe>) -> Self {
        let (start, end) = (register.as_usize(), register.as_usize() + size_of::<T>());
        let display = start >= IO && end <= IO + 4 || start >= IO + 8 && end <= IO + END;
        let palette = start >= PALETTE && end <= PALETTE + 1024;
        let aligned = start % if size_of::<T>() == 2 { 2 } else { 4 } == 0;
        assert!((display || palette) && aligned, "not a display register or a palette entry");
        Self::at(start)
    }
}

/// Keeps an effect from colouring the next owner of its entries.
pub(super) fn end_effects_with_their_palette(main: Main) {
    palette::END_RASTER.get(main).set(Some(|main, entries| {
        // No palette owns the backdrop.
        let address = |entry: u16| PALETTE + 2 * usize::from(entry.max(1));
        let addresses = address(entries.start)..address(entries.end);
        lines::end_effects_on(main, &addresses);
        split::end_writes_to(main, &addresses);
    }));
}

#[track_caller]
const fn background(layer: Layers) -> usize {
    match layer.0 {
        1 => 0,
        2 => 1,
        4 => 2,
        8 => 3,
        _ => panic!("give the `layer()` of one background"),
    }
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
        Self::at(PALETTE + 2 * palette.locate(index, 1))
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
        Self { layer, ..Self::at(Target::scroll(layer).address) }
    }

    /// A regular background's vertical scroll.
    ///
    /// # Panics
    ///
    /// If `layer` is not one background.
    #[must_use]
    #[track_caller]
    pub const fn scroll_y(layer: Layers) -> Self {
        Self { layer, ..Self::at(Target::scroll(layer).address + 2) }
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
        Self { layer, ..Self::at(mmio::BG0HOFS.as_usize() + 4 * background(layer)) }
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
        Self { layer, ..Self::at(mmio::BG2PA.as_usize() + 16 * (background(layer) & 1)) }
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
