//! The bitmap modes, which are also `embedded-graphics` draw targets.

use core::convert::Infallible;
use core::marker::PhantomData;

use embedded_graphics_core::pixelcolor::raw::RawU8;
use embedded_graphics_core::pixelcolor::{Bgr555, IntoStorage, PixelColor};
use embedded_graphics_core::prelude::{Dimensions, DrawTarget, OriginDimensions, Pixel, Size};
use embedded_graphics_core::primitives::Rectangle;

use super::allocator::Request;
use super::commit::FRAMES;
use super::layers::{Kind, Slot};
use super::queue::store_byte;
use super::registers::registers;
use super::vram::{UNIT, Vram};
use super::{BitmapImage, Color, Display, Layers, Palette, Plane, Priority, VideoError};
use crate::hw::block::{copy_halfwords, fill_halfwords};
use crate::hw::mmio::DISPCNT;
use crate::math::{BgAffine, Rect, Vec2, vec2};

const PAGE_BYTES: usize = 0xA000;

/// A bitmap mode: [`Mode3`], [`Mode4`] or [`Mode5`].
pub trait Mode: private::Mode {
    /// The width and height in pixels.
    const SIZE: Vec2<i32>;
    /// What a pixel is.
    type Pixel: Copy + private::Bits;
    /// The same for `embedded-graphics`.
    type Paint: PixelColor + private::Bits;
}

/// A bitmap mode with two pages.
pub trait Paged: Mode {}

mod private {
    pub trait Mode {
        const NUMBER: u8;
    }

    pub trait Bits {
        fn bits(self) -> u16;
    }
}
use private::Bits;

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

/// The screen as pixels. It shows from the next commit until dropped, and leaves sprites half of
/// their VRAM.
///
/// With two pages, drawing goes to the hidden one. Everything is clipped to the bitmap.
#[derive(Debug)]
#[must_use = "dropping it removes the bitmap"]
pub struct Bitmap<M> {
    slot: Slot,
    vram: Vram,
    page: usize,
    /// The number of the commit that shows `page`, after which drawing moves to the other.
    flip_at: Option<u32>,
    /// The colours of a loaded image.
    palette: Option<Palette>,
    mode: PhantomData<M>,
}

impl<M: Mode> Bitmap<M> {
    const INDEXED: bool = M::NUMBER == 4;

    /// A bitmap with every pixel 0.
    ///
    /// # Errors
    ///
    /// If another background exists, or the first 80 KiB of VRAM are not free.
    #[inline]
    pub fn new(display: &mut Display) -> Result<Self, VideoError> {
        let slot = Slot::take(display.main, Kind::Bitmap { mode: M::NUMBER })?;
        let both_pages = Request::exactly(0, 2 * PAGE_BYTES as u32 / UNIT);
        let vram = Vram::take(display.main, &both_pages, VideoError::VramTaken)?;
        vram.fill(0);
        registers(display.main).change(DISPCNT, 0, 1 << 4, 0);
        let page = (M::NUMBER != 3).into();
        Ok(Self { slot, vram, page, flip_at: None, palette: None, mode: PhantomData })
    }

    /// Shows `image` in the top left corner. In mode 4 this also loads its colours, and makes the
    /// first the backdrop. With two pages, it lies on one only, and that has been flipped to.
    ///
    /// # Errors
    ///
    /// As [`new`](Self::new) and [`draw`](Self::draw), or if the entries for its colours are in use.
    pub fn load(display: &mut Display, image: &BitmapImage) -> Result<Self, VideoError> {
        Self::words_to_clip(image, vec2(0, 0))?;
        let colors = image.colors();
        let load_colors = || Palette::load_at(display, Plane::Backgrounds, 0, colors);
        let palette = Self::INDEXED.then(load_colors).transpose()?;
        let mut bitmap = Self { palette, ..Self::new(display)? };
        bitmap.draw(image, vec2(0, 0))?;
        if M::NUMBER != 3 {
            bitmap.show_drawing_page();
        }
        if let Some(&backdrop) = colors.first() {
            display.set_backdrop(backdrop);
        }
        Ok(bitmap)
    }

    /// The colours that [`load`](Self::load) loaded, in mode 4.
    #[must_use]
    pub fn palette(&self) -> Option<&Palette> {
        self.palette.as_ref()
    }

    /// Its layer, for windows, blending and hiding it.
    #[must_use]
    pub fn layer(&self) -> Layers {
        self.slot.layer()
    }

    /// Moves it behind or in front of sprites.
    pub fn set_priority(&mut self, priority: Priority) {
        self.slot.set_priority(priority);
    }

    /// Makes it follow [`Display::set_mosaic`], or not.
    pub fn set_mosaic(&mut self, on: bool) {
        self.slot.set_mosaic(on);
    }

    /// Sets how the bitmap lies on the screen: see [`Transform`](crate::math::Transform).
    pub fn set_transform(&mut self, transform: BgAffine) {
        self.slot.set_affine(transform);
    }

    /// Sets one pixel.
    pub fn set_pixel(&mut self, position: Vec2<i32>, pixel: M::Pixel) {
        self.plot(position, pixel.bits());
    }

    /// Sets every pixel of `area`.
    pub fn fill(&mut self, area: Rect<i32>, pixel: M::Pixel) {
        self.fill_bits(area, pixel.bits());
    }

    /// Copies `image`, with its corner at `position`. In mode 4 its colours are the game's to load,
    /// with [`Palette::load_at`] entry 0.
    ///
    /// # Errors
    ///
    /// If its pixels are of another mode, or are compressed and do not cover the bitmap exactly.
    pub fn draw(&mut self, image: &BitmapImage, position: Vec2<i32>) -> Result<(), VideoError> {
        let Some(words) = Self::words_to_clip(image, position)? else {
            // SAFETY: the pixels are exactly one page.
            unsafe { image.pixels().write_to(self.address(position) as _) };
            return Ok(());
        };
        let size = image.size();
        let area = Self::clip(Rect::new(position.x, position.y, size.x, size.y));
        for y in area.y..area.bottom() {
            let first = ((y - position.y) * size.x + area.x - position.x) as usize;
            let (to, width) = (self.address(vec2(area.x, y)), area.width as usize);
            if Self::INDEXED {
                let row = &bytemuck::cast_slice::<u32, u8>(words)[first..][..width];
                // SAFETY: the row was clipped to the page.
                (to..).zip(row).for_each(|(to, &index)| unsafe { store_byte(to, index) });
            } else {
                let row = &bytemuck::cast_slice::<u32, u16>(words)[first..][..width];
                // SAFETY: the row was clipped to the page.
                unsafe { copy_halfwords(to as _, row.as_ptr(), width) };
            }
        }
        Ok(())
    }

    /// The pixels of `image`, or `None` if at `position` they are exactly one page.
    fn words_to_clip(
        image: &BitmapImage,
        position: Vec2<i32>,
    ) -> Result<Option<&'static [u32]>, VideoError> {
        if image.colors().is_empty() == Self::INDEXED {
            Err(VideoError::WrongPixels)
        } else if image.size() == M::SIZE && position == vec2(0, 0) {
            Ok(None)
        } else {
            image.pixels().words().map(Some).ok_or(VideoError::Compressed)
        }
    }

    fn clip(area: Rect<i32>) -> Rect<i32> {
        area.intersection(Rect::new(0, 0, M::SIZE.x, M::SIZE.y)).unwrap_or_default()
    }

    fn drawing_page(&mut self) -> usize {
        if self.flip_at.is_some_and(|at| at != FRAMES.log.get(self.vram.main).commits.get()) {
            (self.page, self.flip_at) = (self.page ^ 1, None);
        }
        self.page
    }

    fn show_drawing_page(&mut self) {
        let (page, main) = (self.drawing_page() as u16, self.vram.main);
        registers(main).change(DISPCNT, 0, 1 << 4, page << 4);
        self.flip_at = Some(FRAMES.log.get(main).commits.get());
    }

    fn address(&mut self, position: Vec2<i32>) -> usize {
        let pixel = (position.y * M::SIZE.x + position.x) as usize;
        self.vram.address() + self.drawing_page() * PAGE_BYTES + (pixel << u8::from(!Self::INDEXED))
    }

    #[inline]
    fn plot(&mut self, position: Vec2<i32>, bits: u16) {
        if Rect::new(0, 0, M::SIZE.x, M::SIZE.y).contains(position) {
            let address = self.address(position);
            // SAFETY: the pixel lies in the page.
            unsafe {
                if Self::INDEXED {
                    store_byte(address, bits as u8);
                } else {
                    (address as *mut u16).write_volatile(bits);
                }
            }
        }
    }

    fn fill_bits(&mut self, area: Rect<i32>, bits: u16) {
        let area = Self::clip(area);
        // Whole rows follow each other, so they make one long one.
        let (rows, width) = match area.width == M::SIZE.x {
            true => (1, (area.width * area.height) as usize),
            false => (area.height as usize, area.width as usize),
        };
        let stride = (M::SIZE.x as usize) << u8::from(!Self::INDEXED);
        let corner = self.address(area.position());
        for start in (0..rows).map(|row| corner + row * stride) {
            // SAFETY: the row was clipped to the page, and is not empty.
            unsafe {
                if Self::INDEXED {
                    let (end, first_pair) = (start + width, start.next_multiple_of(2));
                    if start != first_pair {
                        store_byte(start, bits as u8);
                    }
                    if end & 1 != 0 {
                        store_byte(end - 1, bits as u8);
                    }
                    fill_halfwords(first_pair as _, bits * 0x101, (end - first_pair) / 2);
                } else {
                    fill_halfwords(start as _, bits, width);
                }
            }
        }
    }
}

impl<M: Paged> Bitmap<M> {
    /// Shows the page being drawn at the next commit. After that, drawing goes to the other page.
    pub fn flip(&mut self) {
        self.show_drawing_page();
    }
}

impl<M: Mode> OriginDimensions for Bitmap<M> {
    fn size(&self) -> Size {
        Size::new(M::SIZE.x as u32, M::SIZE.y as u32)
    }
}

impl<M: Mode> DrawTarget for Bitmap<M> {
    type Color = M::Paint;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<M::Paint>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, paint) in pixels {
            self.plot(vec2(point.x, point.y), paint.bits());
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, paint: M::Paint) -> Result<(), Infallible> {
        let Rectangle { top_left, size } = area.intersection(&self.bounding_box());
        let area = Rect::new(top_left.x, top_left.y, size.width as i32, size.height as i32);
        self.fill_bits(area, paint.bits());
        Ok(())
    }
}
