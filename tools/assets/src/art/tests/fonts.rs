//! Fonts, from TrueType files and from grids.

use proptest::prelude::*;

use super::*;
use crate::art::Transparent;
use crate::font::{self, Font};
use crate::tiles::from_words;

fn convert(file: &mut File, options: &font::Options) -> Result<Font> {
    Font::convert(&mut file.files, &file.path, options)
}

fn grid(chars: &str, width: usize, height: usize) -> font::Options {
    font::Options { size: Some((width, height)), chars: Some(chars.into()), ..Default::default() }
}

fn blocks(chars: &str, pixels: f32) -> font::Options {
    font::Options { pixels: Some(pixels), chars: Some(chars.into()), ..Default::default() }
}

/// A character's left, top and advance, and its rows of entries, parted by spaces.
fn glyph(font: &Font, char: char) -> ((i8, u8, u8), String) {
    let other = font.chars.iter().position(|&other| other == char);
    let glyph = font.glyphs[other.map_or(char as usize - 32, |n| 96 + n)];
    let (width, height) = (usize::from(glyph.width), usize::from(glyph.height));
    let index = |x, y| from_words(&font.words[glyph.first + x / 8 * height + y..], 4, x % 8);
    let row = |y| (0..width).map(|x| format!("{:x}", index(x, y))).collect::<String>();
    ((glyph.left, glyph.top, glyph.advance), (0..height).map(row).collect::<Vec<_>>().join(" "))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_grids_cells_become_its_glyphs(seed: u64, width in 2..20usize, height in 2..9usize) {
        // Opposite corners are drawn, so that nothing is trimmed.
        let corners = [(0, 0), (width - 1, height - 1)];
        let index = |x, y| if corners.contains(&(x % width, y)) { 1 + x / width } else { noise(seed, x, y) % 4 };
        let drawn = image(3 * width, height, |x, y| if (x, y) == (1, 0) { CLEAR } else { [CLEAR, 10, 20, 30][index(x, y)] });
        let font = convert(&mut File::of(&drawn), &grid("z♥A", width, height)).unwrap();
        prop_assert_eq!((font.line_height, &font.colors[..]), (height, &[0, 10, 20, 30][..]));
        for (n, char) in "z♥A".chars().enumerate() {
            let digit = |x, y| ((drawn.pixel(n * width + x, y) & !CLEAR) / 10).to_string();
            let rows: Vec<String> = (0..height).map(|y| (0..width).map(|x| digit(x, y)).collect()).collect();
            prop_assert_eq!(glyph(&font, char), ((0, 0, width as u8 + 1), rows.join(" ")));
        }
    }
}

#[test]
fn a_glyph_is_trimmed_and_takes_an_edge() {
    // The ink has index 0, as black has in an image of two colours.
    let mut file = File::indexed(4, &[1, 1, 1, 1, 1, 0, 0, 1, 1, 1, 0, 1], None);
    let mut with = |options| glyph(&convert(&mut file, &options).unwrap(), 'a');
    let plain = || grid("a", 4, 3);
    assert_eq!(with(plain()), ((0, 1, 3), "11 01".into()));
    assert_eq!(with(font::Options { monospace: true, ..plain() }), ((1, 1, 4), "11 01".into()));
    assert_eq!(with(font::Options { shadow: true, ..plain() }), ((0, 1, 3), "112 212 022".into()));
    let outlined = ((0, 1, 3), "2222 2112 2212 0222".into());
    assert_eq!(with(font::Options { outline: true, ..plain() }), outlined);
    let inverse = font::Options { transparent: Some(Transparent::Index0), ..plain() };
    assert_eq!(with(inverse), ((0, 0, 5), "1111 1001 1101".into()));
}

#[test]
fn a_pixel_font_comes_out_exact_at_its_own_size_and_at_twice_that() {
    let mut file = File::new(&fixture("blocks.ttf"));
    let font = convert(&mut file, &blocks("acé ", 8.0)).unwrap();
    assert_eq!(font.line_height, 9);
    assert_eq!(glyph(&font, 'a'), ((0, 3, 4), "110 011 111".into()));
    assert_eq!(glyph(&font, 'c'), ((-2, 1, 3), "0001 0000 0001 0001 0001 1001 0110".into()));
    assert_eq!(glyph(&font, 'é'), ((0, 0, 4), "001 010 000 111 110 011".into()));
    assert_eq!(glyph(&font, ' '), ((0, 0, 3), String::new()));
    assert_eq!(font.glyphs[usize::from(b'b' - 32)], font.glyphs[95]);
    let doubled = "111100 111100 001111 001111 111111 111111";
    assert_eq!(glyph(&convert(&mut file, &blocks("a", 16.0)).unwrap(), 'a').1, doubled);
    file.assert_warns(&[]);
}

#[test]
fn a_script_names_its_characters_however_it_was_saved() {
    let (mut file, script) =
        (File::new(&fixture("blocks.ttf")), File::new("\u{FEFF}éb\r\n漢".as_bytes()));
    let options = &font::Options { chars_from: vec![script.path.clone()], ..blocks("", 8.0) };
    assert_eq!(convert(&mut file, options).unwrap().chars, ['\u{A0}', 'é']);
    file.assert_warns(&["lacks 1 characters, which show as a box: \"漢\""]);
    assert!(file.files.dependencies().contains(&script.path));
    fs::write(&script.path, b"\xE9").unwrap();
    assert_refused(convert(&mut file, options), "is not a readable UTF-8 text");
}

#[test]
fn a_sheet_that_starts_after_the_space_is_warned_of() {
    let mut file = File::new(&fixture("font_from_bang.png"));
    convert(&mut file, &font::Options { size: Some((8, 8)), ..Default::default() }).unwrap();
    file.assert_warns(&["a drawing in the cell for the space, so it may start at \"!\""]);

    let mut file = File::new(&fixture("font_from_bang.png"));
    convert(&mut file, &grid(&String::from_iter('!'..='~'), 8, 8)).unwrap();
    file.assert_warns(&[]);
}

#[test]
fn what_cannot_be_a_font_is_refused() {
    let bytes = fixture("blocks.ttf");
    let mut file = File::new(&bytes);
    assert_refused(convert(&mut file, &Default::default()), "needs one size");
    assert_refused(convert(&mut file, &blocks("a", 65.0)), "give 4 to 64");
    assert_refused(convert(&mut file, &blocks("cé", 64.0)), "has lines of 65 pixels");
    assert_refused(convert(&mut file, &blocks("xyz", 8.0)), "has no outlines");
    let both = &font::Options { shadow: true, outline: true, ..blocks("a", 8.0) };
    assert_refused(convert(&mut file, both), "a shadow or an outline");
    assert_refused(
        convert(&mut File::new(&bytes[..200]), &blocks("a", 8.0)),
        "not a readable TrueType",
    );

    let mut file = File::new(&fixture("wide_font.png"));
    assert_refused(convert(&mut file, &grid("a", 21, 13)), "not whole cells of 21×13");
    assert_refused(convert(&mut file, &grid("a", 80, 13)), "has cells over 64 pixels");
    assert_refused(convert(&mut file, &grid("abcdefghi", 20, 13)), "has 8 cells for 9 characters");
    let shadow = &font::Options { shadow: true, ..grid("abcdefgh", 20, 13) };
    assert_refused(convert(&mut file, shadow), "has several colours");
    convert(&mut file, &grid("abc", 20, 13)).unwrap();
    file.assert_warns(&["has more drawn cells than its 3 characters"]);
    let mut colorful = File::of(&image(17, 1, |x, _| x as Pixel));
    assert_refused(convert(&mut colorful, &grid("a", 17, 1)), "has 16 colours; a font has 1 to 15");
}
