//! The panic screen: mode 3 and a small font, with nothing of the game's state relied on.

use core::fmt::{self, Write};

use crate::hw::block::fill_halfwords;
use crate::hw::mmio;
use crate::hw::types::{BackgroundControl, BlendControl, Color, DisplayControl, VideoMode};
use crate::math::{Fixed, Fixed16};

const PAPER: Color = Color::from_rgb(3, 2, 7);
const BANNER: Color = Color::from_rgb(24, 4, 7);
const MARGIN: usize = 6;
const GLYPH_WIDTH: usize = 5;
const GLYPH_HEIGHT: usize = 8;
const COLUMNS: usize = (240 - 2 * MARGIN) / (GLYPH_WIDTH + 1);
const ROWS: usize = 15;
/// However long the message, the rows after these are left for the callers.
const MESSAGE_ROWS: usize = 12;

/// One byte for each column of each printable ASCII character, top pixel in bit 0.
static FONT: [[u8; GLYPH_WIDTH]; 96] = {
    // Six strips of 16 glyphs. A space follows each glyph but the last, and a blank line each strip.
    let art = include_bytes!("font.txt");
    let line_length = 16 * (GLYPH_WIDTH + 1);
    let mut font = [[0; GLYPH_WIDTH]; 96];
    let (mut at, mut line, mut column) = (0, 0, 0);
    while at < art.len() {
        match art[at] {
            b'\n' => (line, column) = (line + 1, 0),
            pixel => {
                if pixel == b'#' {
                    assert!(column < line_length);
                    let glyph = line / (GLYPH_HEIGHT + 1) * 16 + column / (GLYPH_WIDTH + 1);
                    font[glyph][column % (GLYPH_WIDTH + 1)] |= 1 << (line % (GLYPH_HEIGHT + 1));
                }
                column += 1;
            }
        }
        at += 1;
    }
    font
};

/// Blanks the display and draws the empty page. Call it in VBlank.
pub(super) fn clear() {
    mmio::DISPCNT.write(DisplayControl::new().with_forced_blank(true));
    mmio::GREENSWP.write(0);
    mmio::BG2CNT.write(BackgroundControl::new());
    mmio::BLDCNT.write(BlendControl::new());
    mmio::BG2PA.write(Fixed16::from_bits(0x100));
    mmio::BG2PB.write(Fixed16::from_bits(0));
    mmio::BG2PC.write(Fixed16::from_bits(0));
    mmio::BG2PD.write(Fixed16::from_bits(0x100));
    mmio::BG2X.write(Fixed::from_bits(0));
    mmio::BG2Y.write(Fixed::from_bits(0));
    let page = mmio::VRAM.as_mut_ptr();
    // SAFETY: a mode 3 page lies inside VRAM.
    unsafe {
        fill_halfwords(page, PAPER.0, 240 * 160);
        fill_halfwords(page, BANNER.0, 240 * 24);
    }
}

pub(super) fn print(message: fmt::Arguments<'_>, callers: fmt::Arguments<'_>) {
    let mut cursor = Cursor { column: 0, row: 0, rows: MESSAGE_ROWS };
    // The only error is a full page, and the log has the rest.
    let _ = fmt::write(&mut cursor, message);
    cursor = Cursor { column: 0, row: (cursor.row + 2).min(MESSAGE_ROWS), rows: ROWS };
    let _ = fmt::write(&mut cursor, callers);
}

pub(super) fn show() {
    mmio::DISPCNT.write(DisplayControl::new().with_video_mode(VideoMode::_3).with_show_bg2(true));
}

struct Cursor {
    column: usize,
    row: usize,
    /// The first row that is not to be written.
    rows: usize,
}

impl Cursor {
    /// Whether a space and the first word of `text` fit in this row.
    fn has_room_for_first_word(&self, text: &[u8]) -> bool {
        self.column + text.iter().take_while(|it| it.is_ascii_graphic()).count() < COLUMNS
    }

    #[inline(never)]
    fn put(&mut self, character: u8) {
        let glyph = FONT.get(usize::from(character.wrapping_sub(b' '))).unwrap_or(&FONT[95]);
        let corner = (3 + self.row * 10) * 240 + MARGIN + self.column * (GLYPH_WIDTH + 1);
        // Opaque, so that the loop is not unrolled into a ROM that may never run it.
        for (x, &column) in core::hint::black_box(&glyph[..]).iter().enumerate() {
            let (mut pixels, mut at) = (column, corner + x);
            while pixels != 0 {
                if let (1, Some(pixel)) = (pixels & 1, mmio::VRAM.get(at)) {
                    pixel.write(Color::WHITE.0);
                }
                (pixels, at) = (pixels >> 1, at + 240);
            }
        }
        self.column += 1;
    }
}

impl Write for Cursor {
    #[inline(never)]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let mut rest = text.as_bytes();
        while let [byte, after @ ..] = rest {
            rest = after;
            let breaks = *byte == b'\n' || *byte == b' ' && !self.has_room_for_first_word(rest);
            if breaks || self.column == COLUMNS {
                (self.column, self.row) = (0, self.row + 1);
            }
            if self.row >= self.rows {
                return Err(fmt::Error);
            }
            let continues_a_character = byte & 0xC0 == 0x80;
            if !breaks && !continues_a_character {
                self.put(*byte);
            }
        }
        Ok(())
    }
}
