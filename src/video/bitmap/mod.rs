//! The bitmap modes, in which the screen is a plain array of pixels.
//!
//! A [`Bitmap`] draws pixels, rectangles, lines, triangles, discs and pictures itself. It is also
//! an `embedded-graphics` draw target, for text and other shapes.

mod blit;
mod graphics;
mod line;
mod mode;
mod page;
mod shape;

use core::marker::PhantomData;

pub(super) use graphics::to_rect;
use mode::private::{Bits, FromBits};
pub use mode::{Index, Mode, Mode3, Mode4, Mode5, Paged};
use page::Page;

use super::allocator::Request;
use super::commit::FRAMES;
use super::layers::{Kind, Slot};
use super::registers::registers;
use super::vram::{UNIT, Vram};
use super::{BitmapImage, Color, Display, Layers, Palette, Plane, Priority, VideoError};
use crate::hw::mmio::DISPCNT;
use crate::math::{BgAffine, Rect, Vec2, vec2};

const PAGE_BYTES: usize = 0xA000;

/// What `include_bitmap!` with `keep_transparency` makes of a transparent pixel in modes 3 and 5,
/// for [`Bitmap::draw_except`]. It shows as black, and equals no other colour.
pub const TRANSPARENT: Color = Color(0x8000);

/// The screen as pixels. It shows from the next commit until dropped, and leaves sprites half of
/// their VRAM.
///
/// With two pages, drawing goes to the hidden one. Everything is clipped to the bitmap, at
/// any coordinates.
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::video::bitmap::{Bitmap, Mode3};
///
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let mut picture = Bitmap::<Mode3>::new(&mut gba.display)?;
/// picture.fill(Rect::new(0, 0, 240, 160), rgb(12, 20, 31));
/// picture.fill_disc(vec2(190, 40), 16, Color::YELLOW);
/// picture.fill_triangle([vec2(-20, 160), vec2(80, 50), vec2(200, 160)], rgb(8, 14, 8));
/// picture.draw_line(vec2(80, 50), vec2(80, 30), Color::WHITE);
/// assert_eq!(picture.pixel(vec2(190, 40)), Some(Color::YELLOW));
/// gba.display.commit();
/// # Ok(())
/// # }
/// ```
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
        registers(display.main).update(DISPCNT, |control| control.with_show_frame1(false));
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
        Self::check_pixels(image)?;
        if image.size() != M::SIZE {
            image.pixels().words().ok_or(VideoError::Compressed)?;
        }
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

    /// One pixel of the page being drawn, unless `position` is outside it.
    #[inline]
    #[must_use]
    pub fn pixel(&self, position: Vec2<i32>) -> Option<M::Pixel> {
        self.target().read(position).map(M::Pixel::from_bits)
    }

    /// Sets one pixel.
    #[inline]
    pub fn set_pixel(&mut self, position: Vec2<i32>, pixel: M::Pixel) {
        self.target().plot(position, pixel.bits());
    }

    /// Sets every pixel of `area`.
    pub fn fill(&mut self, area: Rect<i32>, pixel: M::Pixel) {
        self.target().fill(area, pixel.bits());
    }

    /// Draws a line one pixel wide, with both of its ends.
    pub fn draw_line(&mut self, from: Vec2<i32>, to: Vec2<i32>, pixel: M::Pixel) {
        line::draw(&self.target(), from, to, pixel.bits());
    }

    /// Fills a triangle, with its edges and corners.
    pub fn fill_triangle(&mut self, corners: [Vec2<i32>; 3], pixel: M::Pixel) {
        let page = self.target();
        shape::triangle(corners, page.size, &|top, runs| page.fill_runs(top, runs, pixel.bits()));
    }

    /// Fills a disc that reaches `radius` pixels to each side of the pixel `center`.
    pub fn fill_disc(&mut self, center: Vec2<i32>, radius: u16, pixel: M::Pixel) {
        let page = self.target();
        shape::disc(center, radius, page.size, &|top, runs| {
            page.fill_runs(top, runs, pixel.bits())
        });
    }

    /// Copies `image`, with its corner at `position`. In mode 4 its colours are the game's to load,
    /// with [`Palette::load_at`] entry 0.
    ///
    /// # Errors
    ///
    /// If its pixels are of another mode, or are compressed and do not cover the bitmap exactly.
    pub fn draw(&mut self, image: &BitmapImage, position: Vec2<i32>) -> Result<(), VideoError> {
        Self::check_pixels(image)?;
        if image.size() == M::SIZE && position == vec2(0, 0) {
            // SAFETY: the pixels are exactly one page.
            unsafe { image.pixels().write_to(self.target().address(position) as _) };
            return Ok(());
        }
        blit::copy(&self.target(), image, position)
    }

    /// As [`draw`](Self::draw), leaving the bitmap as it is wherever `image` has `transparent`. In
    /// an included picture that is 0 in mode 4, and [`TRANSPARENT`] in the others.
    ///
    /// # Errors
    ///
    /// If its pixels are of another mode, or are compressed.
    pub fn draw_except(
        &mut self,
        image: &BitmapImage,
        position: Vec2<i32>,
        transparent: M::Pixel,
    ) -> Result<(), VideoError> {
        Self::check_pixels(image)?;
        blit::copy_except(&self.target(), image, position, transparent.bits())
    }

    fn check_pixels(image: &BitmapImage) -> Result<(), VideoError> {
        if image.colors().is_empty() == Self::INDEXED {
            Err(VideoError::WrongPixels)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    fn commits(&self) -> u32 {
        FRAMES.log.get(self.vram.main).commits.get()
    }

    #[inline(always)]
    fn drawing_page(&self) -> usize {
        match self.flip_at {
            Some(at) if M::NUMBER != 3 && at != self.commits() => self.page ^ 1,
            _ => self.page,
        }
    }

    fn show_drawing_page(&mut self) {
        self.page = self.drawing_page();
        self.flip_at = Some(self.commits());
        registers(self.vram.main)
            .update(DISPCNT, |control| control.with_show_frame1(self.page != 0));
    }

    /// The page that drawing goes to.
    #[inline(always)]
    fn target(&self) -> Page {
        let address = self.vram.address() + self.drawing_page() * PAGE_BYTES;
        // SAFETY: the bitmap owns both pages, and each holds the mode's pixels.
        unsafe { Page::new(address, M::SIZE, Self::INDEXED) }
    }
}

impl<M: Paged> Bitmap<M> {
    /// Shows the page being drawn at the next commit. After that, drawing goes to the other page.
    pub fn flip(&mut self) {
        self.show_drawing_page();
    }
}
