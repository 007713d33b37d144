//! `vblank preview` of images, Aseprite files and fonts.

use std::fs;

use vblank_assets::Files;
use vblank_assets::image::Image;

use crate::support::{Outcome, assert_has, folder, repository, vblank};

/// What the tool prints, and the picture that it writes.
fn preview(arguments: &[&str]) -> (String, Image) {
    let folder = folder();
    let output = folder.path().join("out.png");
    let mut command = vblank(repository().join("tests/assets/art"), &["preview"]);
    let said = command.args(arguments).arg("-o").arg(&output).passes();
    (said, Image::load(&mut Files::default(), &output).unwrap())
}

#[test]
fn an_image_is_drawn_as_each_kind() {
    let path = repository().join("tests/assets/art/banks.png");
    let source = Image::load(&mut Files::default(), &path).unwrap();
    for (kind, size) in [("background", (104, 64)), ("sprite", (100, 60))] {
        let (_, drawn) = preview(&["banks.png", "--as", kind]);
        assert_eq!((drawn.width, drawn.height), size);
        assert!((0..64).all(|y| (0..104).all(|x| drawn.pixel(x, y) == source.pixel(x, y))));
    }
}

#[test]
fn it_says_what_an_asset_needs() {
    // 12 tiles of 64 bytes and a blank one, 12 cells, and 21 colours.
    let (said, _) = preview(&["indexed.bmp", "--keep-indices"]);
    let expected = "background 4×3 cells\n\
                    tiles      13 in 256 colours\n\
                    palettes   1 of 256 colours, 21 entries used\n\
                    VRAM       2880 bytes, 2048 of them for the map\n\
                    ROM        898 bytes\n";
    assert_eq!(said, expected);

    let (said, drawn) = preview(&["hero.aseprite"]);
    assert_eq!((drawn.width, drawn.height), (3 * 75, 21));
    assert_has(&said, "animation  \"walk\": 4 steps in 24 frames, looping\n");
    assert_has(&said, "hitbox     \"body\"\n");
    assert_has(&preview(&["screen.png", "--as", "bitmap"]).0, "VRAM       76800 bytes");
    assert_has(&preview(&["blocks.ttf", "--pixels", "8"]).0, "in lines of 8 pixels");
    assert_has(&preview(&["faint.png"]).0, "warning: faint.png, pixel at 0,0 is partly");
}

#[test]
fn it_refuses_what_the_macro_would_and_leaves_the_output_alone() {
    let (folder, image) = (folder(), repository().join("tests/assets/art/indexed.bmp"));
    fs::write(folder.path().join("old.png"), "old").unwrap();
    let mut command = vblank(&folder, &["preview", "--as", "bitmap", "--lz77", "-o", "old.png"]);
    command.arg(image).fails_with("indexed.bmp is not the screen's size");
    assert_eq!(fs::read(folder.path().join("old.png")).unwrap(), b"old");
}

#[test]
fn it_keeps_timing_on_request_and_lists_pivots() {
    assert_has(&preview(&["25ms.aseprite"]).0, "8 steps in 8 frames");
    assert_has(&preview(&["25ms.aseprite", "--keep-timing"]).0, "8 steps in 12 frames");
    let (said, _) = preview(&["pivot.aseprite", "--as", "sprite"]);
    assert_has(&said, "pivot      \"hand\" at 3, 2 of its slice: 4, 3 of the picture\n");
}

#[test]
fn a_file_that_is_not_read_is_named_as_what_it_is() {
    let folder = folder();
    for (name, contents, said) in [
        ("theme.mid", "MThd", "theme.mid is a MIDI song, which vblank does not read"),
        ("jump.wav", "fLaC", "jump.wav is a FLAC sound, which vblank does not read"),
        ("world.ldtk", "{}", "export it as a Tiled map"),
        ("notes.txt", "hello", "notes.txt is of no kind that vblank reads"),
    ] {
        fs::write(folder.path().join(name), contents).unwrap();
        vblank(&folder, &["preview", name]).fails_with(said);
    }
}

#[test]
fn a_seamless_sprite_looks_as_the_plain_one_does() {
    let plain = preview(&["hero.aseprite"]).1;
    assert_eq!(preview(&["hero.aseprite", "--seamless"]).1, plain);
    let (said, drawn) = preview(&["banks.png", "--as", "sprite", "--max-scale", "2"]);
    assert_eq!(drawn, preview(&["banks.png", "--as", "sprite"]).1);
    assert_has(&said, "has more seamless parts than the hardware can draw on one line");
}
