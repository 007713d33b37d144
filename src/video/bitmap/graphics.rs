//! A bitmap as an `embedded-graphics` draw target.

use core::convert::Infallible;

use embedded_graphics_core::prelude::{DrawTarget, OriginDimensions, Pixel, Size};
use embedded_graphics_core::primitives::Rectangle;

use super::{Bitmap, Bits, Mode};
use crate::math::{Rect, vec2};

/// The same area, as far as it lies at coordinates from 0 on.
pub(in crate::video) fn to_rect(Rectangle { top_left, size }: &Rectangle) -> Rect<i32> {
    let axis = |start: i32, len: u32| {
        let end = start.saturating_add_unsigned(len);
        (start.max(0), end.max(0) - start.max(0))
    };
    let (x, width) = axis(top_left.x, size.width);
    let (y, height) = axis(top_left.y, size.height);
    Rect { x, y, width, height }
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
        let page = self.target();
        for Pixel(point, paint) in pixels {
            page.plot(vec2(point.x, point.y), paint.bits());
        }
        Ok(())
    }

    fn fill_solid(&mut self, area: &Rectangle, paint: M::Paint) -> Result<(), Infallible> {
        self.target().fill(to_rect(area), paint.bits());
        Ok(())
    }
}
