//! Adding up the widths of characters: the inner loop of all layout.

use super::Font;
use super::font::Reach;

/// What some characters in a row add up to, and where they must stop. `measure.s` loads the fields
/// in this order.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Measure {
    /// Where they leave the pen.
    pub width: i32,
    /// A hash of their glyphs, for telling that a line has not changed.
    pub digest: u32,
    pub reach: Reach,
    room: i32,
    stop: u32,
}

/// Adds `value` to a hash. A change of any one value always changes the result.
#[inline(always)]
pub(super) fn mix(digest: u32, value: u32) -> u32 {
    // The factor is odd, so that multiplying by it loses nothing.
    (digest.rotate_right(13) ^ value).wrapping_mul(0x9E37_79B1)
}

impl Measure {
    /// Of no characters yet. It stops at a `\n` and, if the text `has_tags`, at a `[`.
    #[inline(always)]
    pub fn new(room: i32, has_tags: bool) -> Self {
        let stop = if has_tags { b'[' } else { b'\n' };
        Self { width: 0, digest: 0, reach: Reach::USUAL, room, stop: stop.into() }
    }

    /// Adds the characters of `text`, up to a stop or one that would take the width past the room.
    /// It gives how many bytes those are.
    #[cfg(target_os = "none")]
    #[inline(always)]
    pub fn add(&mut self, font: &Font, text: &str) -> usize {
        let bytes = text.as_bytes().as_ptr_range();
        // SAFETY: the bytes are a string.
        let end = unsafe {
            measure_glyphs(bytes.start, bytes.end, self, core::ptr::from_ref(font).cast())
        };
        end.addr() - bytes.start.addr()
    }

    /// What `measure.s` does, for the host, with another hash.
    #[cfg(not(target_os = "none"))]
    pub fn add(&mut self, font: &Font, text: &str) -> usize {
        for (at, char) in text.char_indices() {
            let width = self.width + font.glyph(char).advance();
            if char == '\n' || u32::from(char) == self.stop || width > self.room {
                return at;
            }
            self.width = width;
            self.reach = self.reach | font.glyph(char).reach();
            self.digest = mix(self.digest, char.into());
        }
        text.len()
    }
}

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("measure.s"),
    ascii = const core::mem::offset_of!(Font, ascii),
    first_ascii = const b' ',
    ascii_count = const b'~' - b' ' + 1,
    line_feed = const b'\n',
    advance_shift = const super::font::ADVANCE_SHIFT,
    rare_glyph = sym super::font::rare_glyph,
);

#[cfg(target_os = "none")]
unsafe extern "C" {
    /// `text..end` must be a string, and `font` a [`Font`].
    #[link_name = "__vblank_measure_glyphs"]
    fn measure_glyphs(
        text: *const u8,
        end: *const u8,
        measure: *mut Measure,
        font: *const (),
    ) -> *const u8;
}
