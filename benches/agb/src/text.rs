//! Text in a font of the size of vblank's `FONT`: letters of 4×7 pixels and a shadow, 5 apart.

use agb::display::font::{Font, FontLetter, Layout, LayoutSettings, RegularBackgroundTextRenderer};
use agb::display::tiled::RegularBackground;

const fn letter(character: char) -> FontLetter {
    FontLetter::new(character, 8, 7, &[6, 9, 9, 15, 9, 9, 9], 0, 0, 5, &[])
}

static LETTERS: [FontLetter; 94] = [const { letter('A') }; 94];
static SPACE: [FontLetter; 1] = [FontLetter::new(' ', 0, 0, &[], 0, 0, 3, &[])];
static FONT: Font = Font::new(&LETTERS, &SPACE, 12, 9);

/// Draws `text` from the pixel `origin`, in lines of at most `width` pixels.
pub fn draw(background: &mut RegularBackground, text: &str, origin: (i32, i32), width: i32) {
    let settings = LayoutSettings::new().with_max_line_length(width).with_drop_shadow(2);
    let mut renderer = RegularBackgroundTextRenderer::new(origin, 0);
    for group in Layout::new(text, &FONT, &settings) {
        renderer.show(background, &group);
    }
}
