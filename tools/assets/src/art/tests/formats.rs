//! Decoding PNG and BMP, and refusing what is damaged.

use png::ColorType;
use proptest::prelude::*;

use super::*;
use crate::image::reduce;

/// Rows of samples, each padded to a multiple of `align` bytes.
fn pack(rows: &[Vec<usize>], bits: usize, align: usize) -> Vec<u8> {
    let pack_row = |row: &Vec<usize>| {
        let mut bytes = vec![0; (row.len() * bits).div_ceil(8).next_multiple_of(align)];
        for at in 0..row.len() * bits {
            bytes[at / 8] |= ((row[at / bits] >> (bits - 1 - at % bits) & 1) << (7 - at % 8)) as u8;
        }
        bytes
    };
    rows.iter().flat_map(pack_row).collect()
}

/// `tail` ends the header, and `table` follows it.
fn bmp(
    size: [i32; 2],
    bits: i32,
    compression: i32,
    tail: &[u8],
    table: &[u8],
    data: &[u8],
) -> Vec<u8> {
    let header = 40 + tail.len() as i32;
    let start = 14 + header + table.len() as i32;
    let [width, height] = size;
    let colors = table.len() as i32 / 4;
    let fields =
        [0, 0, start, header, width, height, bits << 16 | 1, compression, 0, 0, 0, colors, 0];
    [b"BM", fields.map(i32::to_le_bytes).as_flattened(), tail, table, data].concat()
}

fn bmp_table(count: usize) -> Vec<u8> {
    (0..count).map(|n| rgb(entry(n as u8))).flat_map(|[r, g, b]| [b, g, r, 0]).collect()
}

fn decoded(bytes: &[u8]) -> Image {
    File::new(bytes).art().unwrap().frames.remove(0).image
}

#[test]
fn every_kind_of_png_gives_its_stored_samples_whatever_its_gamma() {
    let kinds: [(_, &[usize]); 5] = [
        (ColorType::Grayscale, &[1, 2, 4, 8, 16]),
        (ColorType::GrayscaleAlpha, &[8, 16]),
        (ColorType::Rgb, &[8, 16]),
        (ColorType::Rgba, &[8, 16]),
        (ColorType::Indexed, &[1, 2, 4, 8]),
    ];
    for (kind, bits) in kinds.iter().flat_map(|&(kind, all)| all.iter().map(move |&b| (kind, b))) {
        let (channels, most) = (kind.samples(), (1 << bits) - 1);
        let row = |y| (0..11 * channels).map(|x| noise(1, x, y) & most).collect::<Vec<_>>();
        let rows: Vec<_> = (0..5).map(row).collect();
        let key = &rows[2][..channels];
        let mut info = png::Info::with_size(11, 5);
        (info.color_type, info.bit_depth) = (kind, png::BitDepth::from_u8(bits as u8).unwrap());
        info.source_gamma = Some(png::ScaledFloat::new(0.3));
        if kind == ColorType::Indexed {
            info.palette = Some((0..=most as u8).flat_map(|n| rgb(entry(n))).collect());
            info.trns = Some(vec![128, 127].into());
        } else if channels % 2 == 1 {
            info.trns = Some(key.iter().flat_map(|&it| (it as u16).to_be_bytes()).collect());
        }

        let level = |sample: usize| {
            (if bits == 16 { sample >> 11 } else { sample * 255 / most / 8 }) as u16
        };
        let expected = image(11, 5, |x, y| match &rows[y][x * channels..][..channels] {
            [1] if kind == ColorType::Indexed => CLEAR,
            &[index] if kind == ColorType::Indexed => entry(index as u8),
            samples if channels % 2 == 1 && samples == key => CLEAR,
            &[_, alpha] | &[_, _, _, alpha] if 2 * alpha < most => CLEAR,
            &[grey] | &[grey, _] => level(grey) * 0x421,
            rgb => level(rgb[0]) | level(rgb[1]) << 5 | level(rgb[2]) << 10,
        });
        assert_shows(&decoded(&encode_png(info, &pack(&rows, bits, 1))), &expected);
    }
}

#[test]
fn an_indexed_bmp_keeps_its_indices_either_way_up() {
    for (bits, colors) in [(1, 2), (4, 16), (4, 5), (8, 256), (8, 40)] {
        let row = |y| (0..11).map(|x| noise(2, x, y) % colors).collect::<Vec<_>>();
        let (down, up): (Vec<_>, Vec<_>) = (0..3).map(|y| (row(y), row(2 - y))).unzip();
        for (height, rows, tail) in [(3, &up, 0), (-3, &down, 0), (3, &up, 84)] {
            let (table, data) = (bmp_table(colors), pack(rows, bits, 4));
            let found = decoded(&bmp([11, height], bits as i32, 0, &vec![0; tail], &table, &data));
            assert_shows(&found, &image(11, 3, |x, y| entry(down[y][x] as u8)));
            assert!(
                found.indexed.unwrap().indices.iter().map(|&n| usize::from(n)).eq(down.concat())
            );
        }
    }
}

#[test]
fn a_bmp_of_runs_keeps_its_indices() {
    let rle8: &[u8] = &[4, 7, 0, 0, 0, 4, 1, 2, 3, 4, 0, 1];
    let rle4: &[u8] = &[4, 0x77, 0, 0, 0, 4, 0x12, 0x34, 0, 1];
    for (bits, compression, data) in [(8, 1, rle8), (4, 2, rle4)] {
        let found = decoded(&bmp([4, 2], bits, compression, &[], &bmp_table(8), data));
        assert_eq!(found.indexed.unwrap().indices, [1, 2, 3, 4, 7, 7, 7, 7]);
    }
}

#[test]
fn a_bmp_of_colours_has_alpha_only_if_its_header_says_so() {
    let masks = |masks: [u32; 4]| masks.map(u32::to_le_bytes).concat();
    let pixels = |bits, compression, tail: &[u8], data: &[u8]| {
        let found = decoded(&bmp([2, 1], bits, compression, tail, &[], data));
        found.rgba.into_iter().map(reduce).collect::<Vec<_>>()
    };
    assert_eq!(pixels(16, 0, &[], &[0, 0x7C, 0x21, 0]), [31, 0x420]);
    assert_eq!(pixels(16, 3, &masks([0xF800, 0x7E0, 31, 0]), &[0, 0xF8, 0x41, 0]), [31, 0x420]);
    assert_eq!(pixels(24, 0, &[], &[0, 0, 255, 8, 8, 0, 0, 0]), [31, 0x420]);
    let bgra = &[0, 0, 255, 255, 8, 8, 0, 0];
    assert_eq!(pixels(32, 0, &[], bgra), [31, 0x420]);
    assert_eq!(pixels(32, 3, &masks([0xFF << 16, 0xFF00, 0xFF, 0xFF << 24]), bgra), [31, CLEAR]);
}

#[test]
fn what_is_approximated_is_said_once() {
    let mut file = File::new(&fixture("faint.png"));
    assert_shows(&file.background(AUTOMATIC).unwrap().draw(), &Image::new(12, 12));
    file.assert_warns(&["art, pixel at 0,0 is partly transparent"]);

    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 1, 1);
    encoder.set_animated(2, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    [255, 0].iter().for_each(|&grey| writer.write_image_data(&[grey]).unwrap());
    writer.finish().unwrap();
    let mut file = File::new(&bytes);
    assert_eq!(file.art().unwrap().frames[0].image.pixel(0, 0), 0x7FFF);
    file.assert_warns(&["art is an animated PNG"]);
}

#[test]
fn what_is_no_image_is_refused_by_name() {
    let mut file = File::new(b"version 1\noid sha256:0");
    assert_refused(file.art(), "art is not a PNG, BMP or Aseprite image: check the path");
    assert_refused(File::new(b"GIF89a").art(), "art is a GIF image, which vblank does not read");
    assert_refused(File::new(b"").art(), "art is not a readable image (it is empty)");
    fs::File::create(&file.path).unwrap().set_len((64 << 20) + 1).unwrap();
    assert_refused(file.art(), "the limit is 64 MiB");
    fs::remove_file(&file.path).unwrap();
    assert_refused(file.art(), "art cannot be read");
    fs::create_dir(&file.path).unwrap();
    assert_refused(file.art(), "art is not a file");

    let mut info = png::Info::with_size(2, 1);
    (info.color_type, info.palette) = (ColorType::Indexed, Some(vec![0; 6].into()));
    assert_refused(File::new(&encode_png(info, &[1, 2])).art(), "pixel at 1,0 has index 2");
}

#[test]
fn a_size_past_the_limit_is_refused_from_the_header() {
    let expected = "is 4097×4096 pixels; the limit is as many as 4096×4096";
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, 4097, 4096).write_header().unwrap());
    assert_refused(File::new(&png).art(), expected);
    assert_refused(File::new(&bmp([4097, 4096], 24, 0, &[], &[], &[])).art(), expected);
    let mut aseprite = fixture("hero.aseprite");
    aseprite[8..12].copy_from_slice(&[1, 16, 0, 16]);
    assert_refused(File::new(&aseprite).art(), expected);
    aseprite[8] = 0;
    assert_refused(File::new(&aseprite).art(), "has 3 frames of 4096×4096 pixels");
}

#[test]
fn a_size_too_large_for_its_use_is_refused_from_the_header() {
    let mut png = Vec::new();
    drop(png::Encoder::new(&mut png, 2048, 1032).write_header().unwrap());
    let mut aseprite = fixture("hero.aseprite");
    aseprite[8..12].copy_from_slice(&[0, 8, 8, 4]);
    for bytes in [png, bmp([2048, 1032], 24, 0, &[], &[], &[]), aseprite] {
        let mut file = File::new(&bytes);
        let expected = "is 2048×1032 pixels; the limit is as many as 2048×1024";
        assert_refused(file.background(AUTOMATIC), expected);
        assert_refused(file.bitmap(AUTOMATIC), expected);
        assert_refused(file.sprite(AUTOMATIC, None), "has pictures over 1024 pixels on a side");
        assert_refused(file.sprite(AUTOMATIC, Some((8, 8))), "has over 4096 pictures");
    }
}

#[test]
fn frames_are_counted_without_decoding_pixels() {
    let is_animated = |bytes: &[u8]| {
        let mut file = File::new(bytes);
        Art::is_animated(&mut file.files, &file.path).unwrap()
    };
    assert!(!is_animated(&bmp([4096, 4096], 24, 0, &[], &[], &[])));
    let mut too_large_to_decode = fixture("hero.aseprite");
    too_large_to_decode[8..12].copy_from_slice(&[0, 16, 0, 16]);
    assert!(is_animated(&too_large_to_decode));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_truncated_file_is_refused(cut: prop::sample::Index) {
        // A PNG ends with 20 bytes that hold no pixels.
        for (name, spare) in [("banks.png", 20), ("indexed.bmp", 0), ("hero.aseprite", 0)] {
            let bytes = fixture(name);
            let len = 6 + cut.index(bytes.len() - 6 - spare);
            assert_refused(File::new(&bytes[..len]).art(), "art is not a readable");
        }
    }

    #[test]
    fn a_damaged_file_converts_or_is_refused_by_name(at: [prop::sample::Index; 3], byte: u8) {
        for name in ["banks.png", "indexed.bmp", "hero.aseprite"] {
            let mut bytes = fixture(name);
            let len = bytes.len().min(500);
            at.iter().for_each(|at| bytes[at.index(len)] = byte);
            let mut file = File::new(&bytes);
            if let Err(error) = file.sprite(AUTOMATIC, None) {
                prop_assert!(error.relative_to(file.folder.path()).to_string().starts_with("art"));
            }
        }
    }
}
