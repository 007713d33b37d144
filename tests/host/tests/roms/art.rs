//! Included images and Aseprite files show on the console as their files draw them.

use std::fs;

use vblank_assets::Files;
use vblank_assets::art::Art;
use vblank_assets::background::Background;
use vblank_assets::image::{CLEAR, Image};
use vblank_host_tests::{Picture, dependencies, root, scenario, test_elf};

fn frames(name: &str) -> Vec<Image> {
    let art = Art::load(&mut Files::default(), &root().join("tests/assets/art").join(name));
    art.unwrap().frames.into_iter().map(|frame| frame.image).collect()
}

#[track_caller]
fn assert_shows(name: &str, pixel: impl Fn(usize, usize) -> u16) {
    let mut gba = scenario(&format!("art::{name}"));
    gba.run(20);
    gba.picture().assert_matches(&Picture::from_fn(pixel));
}

#[test]
fn a_background_in_banks_in_256_colours_compressed_or_affine() {
    let banks = &frames("banks.png")[0];
    for name in ["banks", "banks_again", "banks_compressed", "banks_affine"] {
        assert_shows(name, |x, y| banks.pixel(x, y));
    }
}

#[test]
fn an_indexed_screen_shows_index_0_too() {
    let screen = &frames("screen.png")[0];
    for name in [
        "screen_as_tiles",
        "screen_in_mode_3",
        "screen_in_mode_4",
        "screen_in_mode_4_with_its_indices",
    ] {
        assert_shows(name, |x, y| screen.pixel(x, y));
    }
}

#[test]
fn a_text_is_in_front_of_an_earlier_background() {
    let screen = &frames("screen.png")[0];
    assert_shows(
        "text_over_a_screen",
        |x, y| if x < 16 && y < 8 { 31 } else { screen.pixel(x, y) },
    );
}

#[test]
fn a_metasprite_loaded_compressed_or_streamed() {
    let frames = frames("hero.aseprite");
    assert_shows("hero", |x, y| {
        let x = if x / 80 == 1 { 154usize.wrapping_sub(x) } else { x % 80 };
        frames.get(y / 40).map_or(CLEAR, |frame| frame.pixel(x, y % 40))
    });
}

#[test]
fn tags_and_slices_arrive_whatever_their_names() {
    let mut gba = scenario("art::hero_data");
    gba.run_until_log("test returned", 20);
    // The frames last 100, 50 and 200 ms. One tag is ping-pong; the other plays backwards once.
    let steps = |steps: &[(u8, usize)]| {
        format!("{:?}", steps.iter().flat_map(|&(n, frames)| vec![n; frames]).collect::<Vec<_>>())
    };
    let (walk, back) =
        (steps(&[(0, 6), (1, 3), (2, 12), (1, 3), (0, 2)]), steps(&[(2, 12), (1, 14)]));
    let logs: Vec<_> = gba.logs()[..5].iter().map(|log| &log.text[..]).collect();
    let body = "Some((4, 2, 30, 17))";
    assert_eq!(logs, [&walk, &back, body, body, "Some((-3, 1, 70, 19))"]);
}

#[test]
fn assets_share_a_list_of_colours() {
    let image = &frames("indexed.bmp")[0];
    assert_shows("shared_palette", |x, y| {
        let drawn = [image.pixel(x, y), image.pixel(x.wrapping_sub(120), y.wrapping_sub(100))];
        // The corner has index 0, which is the backdrop.
        drawn.into_iter().find(|&pixel| pixel != CLEAR).unwrap_or(image.pixel(0, 0))
    });
}

#[test]
fn an_asset_that_is_included_twice_and_copied_is_in_the_rom_once() {
    let path = root().join("tests/assets/art/banks.png");
    let banks =
        Background::convert(&mut Files::default(), &path, &Default::default(), false).unwrap();
    let elf = fs::read(test_elf("scenarios")).unwrap();
    let cartridge = vblank_rom::Rom::from_elf(&elf, &Default::default()).unwrap();
    let rom = cartridge.bytes();
    let parts = [bytemuck::cast_slice(&banks.tiles), bytemuck::cast_slice::<_, u8>(&banks.cells)];
    for part in parts {
        assert_eq!(rom.windows(part.len()).filter(|&window| window == part).count(), 1);
    }
}

#[test]
fn cargo_is_told_to_watch_every_file_that_a_macro_reads() {
    let watched = dependencies(
        r#"const A: vblank::video::Image = vblank::include_background!(
            "tests/assets/art/banks.png",
            palette = ["tests/assets/art/banks.png", "tests/assets/art/hero.aseprite"],
        );"#,
    );
    assert!(
        watched.contains("art/banks.png") && watched.contains("art/hero.aseprite"),
        "{watched}"
    );
}
