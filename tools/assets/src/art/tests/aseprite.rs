//! Flattening Aseprite files. `aseprite-io` writes them, and `asefile` is the reference where it
//! can be.

use aseprite_io::{
    AsepriteFile, BlendMode, CelOptions, Color, ColorMode, ColorProfile, LayerOptions, Pixels,
    Tileset, TilesetData, TilesetFlags,
};
use proptest::prelude::*;

use super::*;

pub(super) fn save(document: &AsepriteFile) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.write_to(&mut bytes).unwrap();
    bytes
}

/// An indexed document whose entry `n` is `entry(n)`.
pub(super) fn document(width: u16, height: u16, frames: usize) -> AsepriteFile {
    let mut document = AsepriteFile::new(width, height, ColorMode::Indexed);
    let color = |[r, g, b]: [u8; 3]| Color { r, g, b, a: 255, name: None };
    document.set_palette(&(0..16).map(|n| color(rgb(entry(n)))).collect::<Vec<_>>()).unwrap();
    (0..frames).for_each(|_| _ = document.add_frame(100));
    document
}

fn row(indices: &[u8]) -> Pixels {
    Pixels { data: indices.into(), width: indices.len() as u16, height: 1 }
}

/// Compares the frames, one after another, with these indices. 99 is transparent.
#[track_caller]
fn assert_frames(bytes: &[u8], indices: &[u8]) {
    let frames = File::new(bytes).art().unwrap().frames;
    let pixels = frames.iter().flat_map(|frame| &frame.image.rgba);
    let pixels: Vec<_> = pixels.map(|&rgba| crate::image::reduce(rgba)).collect();
    let expected: Vec<_> =
        indices.iter().map(|&n| if n == 99 { CLEAR } else { entry(n) }).collect();
    assert_eq!(pixels, expected);
}

/// Adds a frame of one `cel`, whose palette of `size` entries has `colors` from `first` on.
fn add_palette_frame(bytes: &mut Vec<u8>, size: u32, first: u32, colors: &[Pixel], cel: &[u8]) {
    let block = |body: Vec<u8>| [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat();
    let fields = [size, first, first + colors.len() as u32 - 1, 0, 0].map(u32::to_le_bytes);
    let entries = colors.iter().map(|&color| rgb(color)).flat_map(|[r, g, b]| [0, 0, r, g, b, 255]);
    let palette = [&[0x19, 0x20], fields.as_flattened(), &entries.collect::<Vec<_>>()].concat();
    let head = [0xFA, 0xF1, 2, 0, 100, 0, 0, 0, 2, 0, 0, 0];
    bytes.extend(block([&head[..], &block(palette), &block(cel.into())].concat()));
    bytes[6] += 1;
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn layers_blend_as_in_the_reference(seed: u64, opacities: [u8; 2], x in -3..4i16, y in -3..4i16) {
        use BlendMode::*;
        let modes = [
            Normal, Multiply, Screen, Overlay, Darken, Lighten, ColorDodge, ColorBurn, HardLight,
            SoftLight, Difference, Exclusion, Hue, Saturation, Color, Luminosity, Addition,
            Subtract, Divide,
        ];
        // Pixel art is full of extreme and equal levels.
        let level = |n, at| [0, 255, 255, 90, noise(seed, at, n + 2) as u8][noise(seed, at, n) % 5];
        let pixels = |n| Pixels { data: (0..256).map(|at| level(n, at)).collect(), width: 8, height: 8 };
        let mut document = AsepriteFile::new(8, 8, ColorMode::Rgba);
        let bottom = document.add_layer("bottom");
        for blend_mode in modes {
            let [opacity, cel_opacity] = if seed % 2 == 0 { opacities } else { [255; 2] };
            let top = document.add_layer_with("top", LayerOptions { blend_mode, opacity, ..Default::default() });
            let frame = document.add_frame(100);
            document.set_raw_cel(bottom, frame, pixels(0), 0, 0).unwrap();
            let cel = CelOptions { pixels: pixels(1), x, y, opacity: cel_opacity, z_index: 0 };
            document.set_cel_with(top, frame, cel).unwrap();
        }
        let bytes = save(&document);
        let reference = asefile::AsepriteFile::read(&bytes[..]).unwrap();
        for (n, frame) in File::new(&bytes).art().unwrap().frames.iter().enumerate() {
            for (found, expected) in frame.image.rgba.iter().zip(reference.frame(n as u32).image().pixels()) {
                let both_clear = found[3] == 0 && expected[3] == 0;
                // These two truncate floating-point numbers, whose last bit depends on the formula.
                let slack = u8::from(matches!(modes[n], Hue | Saturation));
                let agree = found.iter().zip(expected.0).all(|(a, b)| a.abs_diff(b) <= slack);
                prop_assert!(both_clear || agree, "{:?}: {found:?}, {expected:?}", modes[n]);
            }
        }
    }
}

#[test]
fn only_visible_layers_show() {
    let mut document = document(5, 1, 1);
    let hidden = || LayerOptions { visible: false, ..Default::default() };
    let plain = document.add_layer("plain");
    let unseen = document.add_layer_with("hidden", hidden());
    let options = LayerOptions { reference_layer: true, ..Default::default() };
    let reference = document.add_layer_with("reference", options);
    let outer = document.add_group_with("hidden group", hidden());
    let inner = document.add_group_in("inner", outer);
    let nested = document.add_layer_in("nested", inner);
    let group = document.add_group("group");
    let member = document.add_layer_in("member", group);
    for (x, layer) in (0..).zip([plain, unseen, reference, nested, member]) {
        document.set_cel(layer, 0, row(&[1 + x]), x.into(), 0).unwrap();
    }
    document.set_color_profile(ColorProfile::Icc { flags: 0, gamma: 0, data: vec![7; 40] });
    assert_frames(&save(&document), &[1, 99, 99, 99, 5]);
}

#[test]
fn the_transparent_index_shows_only_in_a_background_layer() {
    for (background, expected) in [(false, [0, 99, 1]), (true, [0, 3, 1])] {
        let mut document = document(3, 1, 1);
        document.set_transparent_index(3);
        let layer = document.add_layer_with("a", LayerOptions { background, ..Default::default() });
        document.set_cel(layer, 0, row(&[0, 3, 1]), 0, 0).unwrap();
        assert_frames(&save(&document), &expected);

        let mut file = File::new(&save(&document));
        file.sprite(&Options { keep_indices: true, ..Default::default() }, None).unwrap();
        file.assert_warns(&["draws with index 0, which is transparent in a sprite"]);
    }
}

#[test]
fn cels_link_and_change_their_order() {
    let mut document = document(2, 1, 3);
    let (under, over) = (document.add_layer("under"), document.add_layer("over"));
    document.set_cel(over, 0, row(&[2]), 0, 0).unwrap();
    for frame in 1..3 {
        document.set_linked_cel(over, frame, 0).unwrap();
        let cel =
            CelOptions { pixels: row(&[1, 1]), z_index: frame as i16 - 1, ..Default::default() };
        document.set_cel_with(under, frame, cel).unwrap();
    }
    assert_frames(&save(&document), &[2, 99, 2, 1, 1, 1]);
}

#[test]
fn a_groups_opacity_counts_only_if_the_header_says_so() {
    let mut document = AsepriteFile::new(1, 1, ColorMode::Grayscale);
    document.add_frame(100);
    let group =
        document.add_group_with("group", LayerOptions { opacity: 60, ..Default::default() });
    for grey in [10, 200] {
        let layer = document.add_layer_in("member", group);
        document
            .set_cel(layer, 0, Pixels { data: vec![grey, 255], width: 1, height: 1 }, 0, 0)
            .unwrap();
    }
    let mut bytes = save(&document);
    for (flags, alpha) in [(1, 255), (3, 60)] {
        bytes[14] = flags;
        assert_eq!(File::new(&bytes).art().unwrap().frames[0].image.rgba, [[200, 200, 200, alpha]]);
    }
}

#[test]
fn tilemaps_flip_their_tiles() {
    let mut document = document(2, 10, 1);
    let layer = document.add_tilemap_layer("map", 0);
    let tiles = vec![1, 0, 1 | 1 << 29, 1 | 1 << 30, 1 | 1 << 31];
    document.set_tilemap_cel(layer, 0, tiles, 1, 5, 0, 0).unwrap();
    assert_refused(File::new(&save(&document)).art(), "a layer's tileset is not in the file");
    document.add_tileset(Tileset {
        id: 0,
        flags: TilesetFlags(2 | 4),
        name: String::new(),
        tile_count: 2,
        tile_width: 2,
        tile_height: 2,
        base_index: 1,
        data: TilesetData::Embedded {
            pixels: vec![0, 0, 0, 0, 1, 2, 3, 4],
            original_compressed: None,
        },
        user_data: None,
        tile_user_data: Vec::new(),
    });
    let expected = [[1, 2, 3, 4], [99; 4], [2, 1, 4, 3], [3, 4, 1, 2], [1, 3, 2, 4]];
    assert_frames(&save(&document), expected.as_flattened());
}

#[test]
fn each_frame_has_its_own_palette() {
    let mut document = document(2, 1, 1);
    let layer = document.add_layer("a");
    document.set_cel(layer, 0, row(&[1, 2]), 0, 0).unwrap();
    let mut bytes = save(&document);
    let link = [5, 0x20, 0, 0, 0, 0, 0, 0, 255, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    add_palette_frame(&mut bytes, 16, 2, &[entry(9)], &link);
    add_palette_frame(&mut bytes, 300, 0, &[entry(7); 300], &link);
    assert_frames(&bytes, &[1, 2, 1, 9, 7, 7]);
    let keep = &Options { keep_indices: true, ..Default::default() };
    assert_refused(File::new(&bytes).sprite(keep, None), "changes its palette between frames");
}

#[test]
fn a_cel_past_the_limit_is_refused_before_it_is_unpacked() {
    let mut document = document(2, 1, 1);
    let layer = document.add_layer("a");
    for (side, expected) in [(60_000, "has cels of more pixels than"), (9, "pixels are damaged")] {
        let pixels = Pixels { data: vec![1], width: side, height: side };
        document.set_cel(layer, 0, pixels, 0, 0).unwrap();
        assert_refused(File::new(&save(&document)).art(), expected);
    }
}

#[test]
fn wide_pixels_are_said_to_become_square() {
    let mut bytes = fixture("hero.aseprite");
    bytes[34] = 2;
    let mut file = File::new(&bytes);
    file.art().unwrap();
    file.assert_warns(&["has pixels that are not square"]);
}
