//! Sheets, and cutting pictures into hardware sprites.

use proptest::prelude::*;

use super::*;

fn solid(width: usize, height: usize) -> File {
    File::of(&image(width, height, |_, _| 1))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn pictures_of_any_shape_show_whole(
        seed: u64,
        size in (1..90usize, 1..70usize),
        grid in (1..3usize, 1..3usize),
        colors in 1..20usize,
    ) {
        let expected = image(size.0 * grid.0, size.1 * grid.1, |x, y| match noise(seed, x / 19, y / 13) % 2 {
            0 => CLEAR,
            _ => (noise(seed, x, y) % colors) as Pixel,
        });
        let sheet = File::of(&expected).sprite(AUTOMATIC, Some(size)).unwrap();
        assert_shows(&sheet.draw(), &expected);
        prop_assert_eq!(sheet.pictures.len(), grid.0 * grid.1);
        prop_assert!(colors > 15 || sheet.palette.depth == Depth::Colors16);
        for part in sheet.pictures.iter().flat_map(|picture| &picture.parts) {
            let sides = (part.size.0.max(part.size.1), part.size.0.min(part.size.1));
            prop_assert!(matches!(sides, (8, 8) | (16, 8 | 16) | (32, 8 | 16 | 32) | (64, 32 | 64)));
        }
    }
}

#[test]
fn a_picture_takes_few_sprites_and_tiles() {
    let sizes = |mut file: File| -> Vec<_> {
        let sheet = file.sprite(AUTOMATIC, None).unwrap();
        sheet.pictures[0].parts.iter().map(|part| part.size).collect()
    };
    assert_eq!(sizes(solid(16, 24)), [(16, 32)]);
    assert_eq!(sizes(solid(96, 64)), [(64, 64), (32, 64)]);
    assert_eq!(sizes(solid(64, 8)), [(32, 8); 2]);
    assert_eq!(sizes(File::of(&Image::new(32, 16))), [(32, 16)]);
    let dot = image(50, 50, |x, y| if (x, y) == (30, 20) { 1 } else { CLEAR });
    assert_eq!(sizes(File::of(&dot)), [(8, 8)]);
}

#[test]
fn equal_pictures_share_their_tiles() {
    let mut file = File::of(&image(64, 16, |x, _| [1, 2, 1, 1][x / 16]));
    let sheet = file.sprite(AUTOMATIC, Some((16, 16))).unwrap();
    let firsts: Vec<_> = sheet.pictures.iter().map(|picture| picture.first_tile).collect();
    assert_eq!((firsts, sheet.tiles.len()), (vec![0, 4, 0, 0], 8 * 8));
}

#[test]
fn the_limits_of_a_sheet() {
    assert_eq!(solid(256, 256).sprite(AUTOMATIC, None).unwrap().tiles.len(), 8 * 1024);
    let expected = "picture 0 needs 33792 bytes of VRAM; sprites have 32768";
    assert_refused(solid(256, 264).sprite(AUTOMATIC, None), expected);
    let mut dots = File::of(&image(416, 320, |x, y| if x % 32 + y % 32 == 0 { 1 } else { CLEAR }));
    assert_refused(dots.sprite(AUTOMATIC, None), "needs 130 sprites; the console has 128");
    assert_refused(solid(40, 16).sprite(AUTOMATIC, Some((16, 16))), "not whole pictures of 16×16");
    assert_refused(solid(65, 64).sprite(AUTOMATIC, Some((1, 1))), "has over 4096 pictures");
    assert_refused(solid(1025, 1).sprite(AUTOMATIC, None), "over 1024 pixels on a side");
    let mut colorful = File::of(&image(16, 8, |x, _| x as Pixel));
    assert_refused(
        colorful.sprite(&depth(Depth::Colors16), None),
        "has 16 colours; a bank holds 15",
    );
    let mut animated = File::new(&fixture("hero.aseprite"));
    assert_refused(animated.sprite(AUTOMATIC, Some((25, 21))), "remove `size`");

    let mut file = File::of(&image(64 * 17, 64, |x, y| (noise(6, x, y) % 2) as Pixel));
    let sheet = file.sprite(AUTOMATIC, Some((64, 64))).unwrap();
    assert_refused(sheet.check_compressible(&file.path), "must be streamed");
}
