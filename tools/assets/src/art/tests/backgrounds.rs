//! Backgrounds and bitmaps.

use proptest::prelude::*;

use super::*;

/// Cells that show `count` different tiles, none of them blank or another's mirror image.
fn distinct(columns: usize, rows: usize, count: usize) -> File {
    File::of(&image(8 * columns, 8 * rows, |x, y| match (x % 8, y % 8) {
        (0, 0) => 1,
        (x_in, y_in @ (1 | 2)) => {
            2 + (((y / 8 * columns + x / 8) % count) >> (8 * y_in - 8 + x_in) & 1) as u16
        }
        _ => 2,
    }))
}

fn tile_count(background: &Background) -> usize {
    background.tiles.len() / (2 * background.palette.depth.bits())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn shows_its_image_in_any_mode(seed: u64, width in 1..44usize, height in 1..30usize, colors in 1..30usize) {
        let expected = image(width, height, |x, y| match noise(seed, x, y) % (colors + 1) {
            0 => CLEAR,
            color => (color + 9 * (noise(seed, x / 8, y / 8) % 4)) as Pixel,
        });
        let mut file = File::of(&expected);
        let regular = file.background(AUTOMATIC).unwrap();
        prop_assert!(colors > 15 || regular.palette.depth == Depth::Colors16);
        prop_assert_eq!(&file.background(AUTOMATIC).unwrap(), &regular);
        for drawn in [regular.draw(), file.affine(AUTOMATIC).unwrap().draw()] {
            let padded = (width.next_multiple_of(8), height.next_multiple_of(8));
            prop_assert_eq!((drawn.width, drawn.height), padded);
            assert_shows(&drawn, &expected);
        }
        let on_black = image(width, height, |x, y| expected.pixel(x, y) & 0x7FFF);
        for options in [AUTOMATIC, &depth(Depth::Colors256)] {
            assert_shows(&file.bitmap(options).unwrap().draw(), &on_black);
        }
    }
}

#[test]
fn mirror_images_are_one_tile_unless_it_is_affine() {
    let mirror = |at: usize| at.min(15 - at);
    let expected = image(16, 16, |x, y| (noise(3, mirror(x), mirror(y)) % 9) as Pixel);
    let mut file = File::of(&expected);
    let regular = file.background(AUTOMATIC).unwrap();
    assert_eq!(regular.cells, [1, 0x401, 0x801, 0xC01]);
    assert_eq!((tile_count(&regular), &regular.tiles[..8]), (2, &[0; 8][..]));
    assert_shows(&regular.draw(), &expected);
    assert_eq!(file.affine(AUTOMATIC).unwrap().cells, [1, 2, 3, 4]);
}

#[test]
fn exactly_the_hardwares_tiles_fit() {
    assert_eq!(tile_count(&distinct(32, 32, 1024).background(AUTOMATIC).unwrap()), 1024);
    let expected = "has 1025 different tiles; a background can use 1024";
    assert_refused(distinct(33, 32, 1025).background(AUTOMATIC), expected);
    assert_eq!(tile_count(&distinct(16, 16, 256).affine(AUTOMATIC).unwrap()), 256);
    let expected = "has 257 different tiles; an affine background can use 256";
    assert_refused(distinct(17, 16, 257).affine(AUTOMATIC), expected);

    let wide = &depth(Depth::Colors256);
    assert_eq!(tile_count(&distinct(32, 32, 992).background(wide).unwrap()), 992);
    let expected = "needs 63552 bytes for its 993 tiles and 2048 for maps";
    assert_refused(distinct(32, 32, 993).background(wide), expected);
}

#[test]
fn what_the_map_cannot_show_as_drawn_is_said() {
    let mut file = distinct(17, 16, 256);
    assert_eq!(tile_count(&file.affine(AUTOMATIC).unwrap()), 256);
    file.assert_warns(&["leaves no room for a blank tile"]);
    let mut file = distinct(65, 1, 2);
    file.background(AUTOMATIC).unwrap();
    file.assert_warns(&["is over 512 pixels on a side"]);
    let mut file = File::new(&fixture("hero.aseprite"));
    file.background(AUTOMATIC).unwrap();
    file.assert_warns(&["has 3 frames; only the first is used"]);
}

#[test]
fn a_bitmap_has_any_number_of_colours_and_its_own_limits() {
    let expected = image(33, 31, |x, y| (33 * y + x) as Pixel);
    let mut file = File::of(&expected);
    let bitmap = file.bitmap(AUTOMATIC).unwrap();
    assert_shows(&bitmap.draw(), &expected);
    assert_refused(bitmap.check_compressible(&file.path), "is not the screen's size");
    assert_refused(file.bitmap(&depth(Depth::Colors256)), "has 1023 colours");
    assert_refused(file.bitmap(&depth(Depth::Colors16)), "cannot be a bitmap in 16 colours");
    assert_refused(file.affine(&depth(Depth::Colors16)), "cannot be affine in 16 colours");
    assert_refused(File::of(&Image::new(4097, 1)).bitmap(AUTOMATIC), "side is at most 4096");

    let mut file = File::of(&Image::new(160, 128));
    file.bitmap(AUTOMATIC).unwrap().check_compressible(&file.path).unwrap();
    file.assert_warns(&["has transparent pixels, which are black"]);
}
