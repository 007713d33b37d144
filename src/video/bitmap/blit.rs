//! Copying a picture to a page, a word at a time whatever the alignment of either.

use super::page::Page;
use crate::hw::block::copy_halfwords;
use crate::math::{Rect, Vec2};
use crate::video::{BitmapImage, VideoError};

/// The rows of a clipped picture, as `blit.s` takes them.
#[repr(C)]
struct Blit {
    /// The word of the page that holds the first pixel.
    to: usize,
    /// The byte that lines up with `to`. It may be up to 3 before the picture's pixels.
    from: *const u8,
    rows: usize,
    /// How many words of the page a row touches, after its first.
    more_words: usize,
    /// The bits that belong to the row in its first word, and in its last.
    first_mask: u32,
    last_mask: u32,
    to_stride: usize,
    from_stride: usize,
}

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("blit.s"),
    to = const core::mem::offset_of!(Blit, to),
    from = const core::mem::offset_of!(Blit, from),
    rows = const core::mem::offset_of!(Blit, rows),
    more_words = const core::mem::offset_of!(Blit, more_words),
    first_mask = const core::mem::offset_of!(Blit, first_mask),
    last_mask = const core::mem::offset_of!(Blit, last_mask),
    to_stride = const core::mem::offset_of!(Blit, to_stride),
    from_stride = const core::mem::offset_of!(Blit, from_stride),
);

crate::hw::asm_routines! {
    fn blit(blit: *const Blit) = "__vblank_blit";
    fn blit_except(blit: *mut Blit, keys: u32, low_bits: u32, top_bit: u32) = "__vblank_blit_except";
}

impl Blit {
    /// `None` if nothing of the picture is on the page. Its pixels are of the page's kind.
    fn new(
        page: &Page,
        image: &BitmapImage,
        position: Vec2<i32>,
    ) -> Result<Option<Self>, VideoError> {
        let pixels = image.pixels().words().ok_or(VideoError::Compressed)?.as_ptr().cast::<u8>();
        let Some(area) = page.clip(Rect::at(position, image.size())) else { return Ok(None) };
        let skipped = area.position() - position;
        let first_byte = ((skipped.y * image.size().x + skipped.x) as usize) << page.shift;
        let start = page.address(area.position());
        let last = start + ((area.width as usize) << page.shift) - 1;
        let more_words = last / 4 - start / 4;
        let first_mask = u32::MAX << (8 * (start % 4));
        let last_mask = u32::MAX >> (8 * (3 - last % 4));
        Ok(Some(Self {
            to: start & !3,
            from: pixels.wrapping_add(first_byte).wrapping_sub(start % 4),
            rows: area.height as usize,
            more_words,
            first_mask: if more_words == 0 { first_mask & last_mask } else { first_mask },
            last_mask,
            to_stride: page.stride(),
            from_stride: (image.size().x as usize) << page.shift,
        }))
    }
}

pub(super) fn copy(
    page: &Page,
    image: &BitmapImage,
    position: Vec2<i32>,
) -> Result<(), VideoError> {
    let Some(rows) = Blit::new(page, image, position)? else { return Ok(()) };
    // SAFETY: the rows were clipped to the page and the picture. The routine may also read the word
    // on either side of the picture, which has no effect and is masked off.
    unsafe {
        if position.x == 0 && rows.from_stride == rows.to_stride {
            // Whole rows follow each other, so they make one long one.
            copy_halfwords(rows.to as _, rows.from.cast(), rows.rows * rows.to_stride / 2);
        } else {
            blit(&rows);
        }
    }
    Ok(())
}

pub(super) fn copy_except(
    page: &Page,
    image: &BitmapImage,
    position: Vec2<i32>,
    key: u16,
) -> Result<(), VideoError> {
    if let Some(mut rows) = Blit::new(page, image, position)? {
        let top_bit = (8 << page.shift) - 1;
        // SAFETY: as in `copy`.
        unsafe { blit_except(&mut rows, page.repeat(key), !page.repeat(1 << top_bit), top_bit) };
    }
    Ok(())
}
