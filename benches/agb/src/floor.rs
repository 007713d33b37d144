//! A perspective floor, which agb does not have.

use agb::display::tiled::AffineMatrixBackground;
use agb::fixnum::{Num, Vector2D};

/// In 16.16, so that no line divides.
static RECIPROCALS: [i32; 160] = {
    let (mut reciprocals, mut line) = ([0; 160], 0);
    while line < 160 {
        reciprocals[line] = 65_536 / (line as i32 + 1);
        line += 1;
    }
    reciprocals
};

/// Fills `lines`, the first of which is just below the horizon. It is ARM code in IWRAM, as
/// vblank's own is.
#[unsafe(link_section = ".iwram.floor")]
#[instruction_set(arm::a32)]
#[inline(never)]
pub fn floor(lines: &mut [AffineMatrixBackground], eye: Vector2D<i32>, cos: i32, sin: i32) {
    let mut index = 0;
    while index < lines.len() && index < 160 {
        let across = (40 * cos * RECIPROCALS[index]) >> 12;
        let down = (40 * sin * RECIPROCALS[index]) >> 12;
        let line = &mut lines[index];
        line.a = Num::from_raw((across >> 4) as i16);
        line.c = Num::from_raw((down >> 4) as i16);
        line.x = Num::from_raw(eye.x + ((224 * down - 120 * across) >> 4));
        line.y = Num::from_raw(eye.y + ((-224 * across - 120 * down) >> 4));
        index += 1;
    }
}
