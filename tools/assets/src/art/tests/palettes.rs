//! Banks, transparency, kept indices and shared palettes.

use proptest::prelude::*;

use super::*;
use crate::art::{Transparent, shared_palette};
use crate::palette::{Palette, colors_of};
use crate::tiles::from_words;

const KEEP: &Options =
    &Options { depth: None, keep_indices: true, palette: Vec::new(), transparent: None };

fn sharing(files: &[&File]) -> Options {
    Options { palette: files.iter().map(|file| file.path.clone()).collect(), ..Options::default() }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn art_drawn_in_banks_goes_back_into_banks(seed: u64, banks in 1..=16usize) {
        // Each bank has 3 colours that all share and 12 of its own. Each tile uses some of one.
        let color = |bank, n: usize| (if n < 3 { n } else { 12 * bank + n }) as Pixel;
        let tile = |n| {
            let pixels = (0..2 + n % 13).map(|at| color(n % banks, noise(seed, n, at) % 15));
            colors_of(&pixels.collect::<Vec<_>>())
        };
        let tiles: Vec<_> = (0..10 * banks).map(tile).collect();
        let palette = Palette::choose(&tiles, Some(Depth::Colors16)).unwrap();
        prop_assert!(palette.bank_count() <= banks);
        prop_assert!(tiles.iter().all(|tile| palette.bank_of(tile).is_some()));
    }
}

#[test]
fn what_banks_cannot_hold_takes_256_colours_or_is_refused() {
    let (narrow, crowded) = (&depth(Depth::Colors16), |x, y| (x / 8, y / 8) == (6, 2));
    let tile = image(64, 24, |x, y| if crowded(x, y) { (8 * y + x) as u16 % 19 } else { 0 });
    // Any two of these tiles have 16 colours between them.
    let banks = image(8 * 17, 8, |x, _| x as Pixel);
    for (expected, refusal) in [
        (tile, "art, tile at 48,16 has 19 colours; a bank holds 15: use 256 colours"),
        (banks, "art needs more than the 16 banks of 15 colours: use 256 colours"),
    ] {
        let mut file = File::of(&expected);
        assert_refused(file.background(narrow), refusal);
        let background = file.background(AUTOMATIC).unwrap();
        assert_eq!(background.palette.depth, Depth::Colors256);
        assert_shows(&background.draw(), &expected);
    }
}

#[test]
fn the_backdrop_is_a_backgrounds_256th_colour() {
    let colors = |count| image(24, 16, move |x, y| (24 * y + x) as Pixel % count);
    let mut file = File::of(&colors(256));
    assert_shows(&file.background(AUTOMATIC).unwrap().draw(), &colors(256));
    file.assert_warns(&["has 256 colours, so #000000 is left to the backdrop"]);
    assert_refused(file.sprite(AUTOMATIC, None), "has 256 colours at 15 bits; a palette holds 255");
    assert_refused(File::of(&colors(257)).background(AUTOMATIC), "has 257 colours");
    assert_shows(&File::of(&colors(255)).sprite(AUTOMATIC, None).unwrap().draw(), &colors(255));
}

#[test]
fn index_0_is_clear_in_a_sprite_and_shows_in_a_background_unless_told_otherwise() {
    let check = |alphas, transparent, in_sprite: Option<u8>, in_background: Option<u8>| {
        let mut file = File::indexed(8, &[0, 1, 2, 3].repeat(16), alphas);
        let options = &Options { transparent, ..Options::default() };
        let without = |clear| {
            image(8, 8, |x, _| if Some(x as u8 % 4) == clear { CLEAR } else { entry(x as u8 % 4) })
        };
        assert_shows(&file.sprite(options, None).unwrap().draw(), &without(in_sprite));
        assert_shows(&file.background(options).unwrap().draw(), &without(in_background));
    };
    check(None, None, Some(0), None);
    check(Some(&[255, 0]), None, Some(1), Some(1));
    check(None, Some(Transparent::Nothing), None, None);
    check(None, Some(Transparent::Index0), Some(0), Some(0));
    check(None, Some(Transparent::Color(rgb(entry(2)))), Some(2), Some(2));
}

#[test]
fn kept_indices_stay_where_the_artist_put_them() {
    let indices: Vec<u8> =
        (0..128).map(|at| at % 5 * 3 + if at % 16 < 8 { 1 } else { 33 }).collect();
    let mut file = File::indexed(16, &indices, None);
    let background = file.background(KEEP).unwrap();
    assert_eq!(background.palette.colors, (0..=45).map(entry).collect::<Vec<_>>());
    assert_eq!(background.cells.iter().map(|cell| cell >> 12).collect::<Vec<_>>(), [0, 2]);
    assert_shows(&background.draw(), &image(16, 8, |x, y| entry(indices[16 * y + x])));
    let bitmap = file.bitmap(KEEP).unwrap();
    assert!((0..128).all(|at| from_words(&bitmap.pixels, 8, at) == u16::from(indices[at])));
    let sprite = file.sprite(KEEP, None).unwrap();
    assert_eq!((sprite.palette.depth, sprite.tiles[16] as u8), (Depth::Colors256, indices[8]));

    let narrow = &Options { depth: Some(Depth::Colors16), ..KEEP.clone() };
    assert_refused(file.sprite(narrow, None), "outside entries 1 to 15 of the first bank");
    let mut straddling = File::indexed(2, &[15, 17], None);
    assert_refused(
        straddling.background(narrow),
        "tile at 0,0 has colours outside entries 1 to 15",
    );
    let both = &Options { keep_indices: true, ..sharing(&[&straddling]) };
    assert_refused(file.background(both), "remove `keep_indices` or `palette`");
    assert_refused(File::of(&Image::new(8, 8)).background(KEEP), "has no palette indices");
}

#[test]
fn assets_that_name_the_same_files_have_the_same_palette() {
    for colors in [4, 7, 40] {
        let images =
            [0, 5].map(|first| image(16, 8, |x, y| (first + noise(5, x, y) % colors) as u16));
        let mut files = images.each_ref().map(File::of);
        let options = &sharing(&files.each_ref());
        let backgrounds = files.each_mut().map(|file| file.background(options).unwrap());
        let sprites = files.each_mut().map(|file| file.sprite(options, None).unwrap());
        assert_eq!(backgrounds[0].palette, backgrounds[1].palette);
        assert_eq!(sprites[0].palette, sprites[1].palette);
        for n in 0..2 {
            assert_shows(&backgrounds[n].draw(), &images[n]);
            assert_shows(&sprites[n].draw(), &images[n]);
        }
        assert_eq!(files[0].files.dependencies(), options.palette);
    }
}

#[test]
fn one_indexed_file_lends_its_palette_in_its_order() {
    let swatch = File::indexed(2, &[0, 5], None);
    let (options, colors) = (&sharing(&[&swatch]), (0..6).map(entry).collect::<Vec<_>>());
    assert_eq!(shared_palette(&mut Files::default(), &options.palette, true).unwrap(), colors);
    let sprite = File::of(&image(8, 8, |_, _| entry(3))).sprite(options, None).unwrap();
    assert_eq!((sprite.palette.colors, sprite.tiles), (colors, vec![0x3333_3333; 8]));
    let mut stray = File::of(&image(16, 8, |x, _| if x < 8 { entry(3) } else { 31 }));
    let expected = "tile at 8,0 has the colour #FF0000, which its palette lacks";
    assert_refused(stray.background(options), expected);
}
