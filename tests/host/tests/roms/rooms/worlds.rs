//! Worlds on screen, against their preview.

use std::convert::Infallible;
use std::fs;

use vblank_assets::Files;
use vblank_assets::image::{CLEAR, Pixel, reduce};
use vblank_assets::room::{Level, Settings, World};
use vblank_host_tests::{Picture, dependencies, root, scenario, test_elf};

/// The lines that the HUD covers.
const HUD: usize = 16;

fn valley() -> Vec<Level> {
    let mut settings = Settings::default();
    settings.sprites = true;
    let path = root().join("tests/assets/world/valley.world");
    World::convert(&mut Files::default(), &path, &settings).unwrap().levels
}

/// Its lines, over a black backdrop.
fn preview(level: &Level) -> Vec<Vec<Pixel>> {
    let mut lines = Vec::new();
    let Ok(()) = level.draw(|line| {
        lines.push(line.iter().map(|&rgba| reduce(rgba) & !CLEAR).collect());
        Ok::<_, Infallible>(())
    });
    lines
}

/// Checks every frame of a walk, and gives the corner of each one's view.
fn walk(name: &str) -> Vec<[usize; 2]> {
    let lines = preview(&valley()[0]);
    let mut gba = scenario(name);
    gba.run_until_log("", 30);
    let mut views = Vec::new();
    while !gba.logs().last().unwrap().text.starts_with("missed") {
        let (left, top) = gba.logs()[views.len()].text.split_once(' ').unwrap();
        let [left, top]: [usize; 2] = [left, top].map(|pixels| pixels.parse().unwrap());
        let shown = gba.picture();
        let expected = |x, y| if y < HUD { shown.pixel(x, y) } else { lines[top + y][left + x] };
        shown.assert_matches(&Picture::from_fn(expected));
        views.push([left, top]);
        gba.step();
    }
    assert_eq!(gba.logs().last().unwrap().text, "missed 0");
    views
}

#[test]
fn a_walk_across_four_maps_has_no_seam() {
    let views = walk("worlds::seamless");
    assert_eq!((views[19], views[59]), ([240, 0], [400, 152]));
}

#[test]
fn the_view_slides_from_map_to_map() {
    let views = walk("worlds::sliding");
    assert!(views[3..34].iter().copied().eq((0..=30).map(|frame| [8 * frame, 0])));
    assert!(views.contains(&[480, 160]));
}

#[test]
fn a_tile_object_plays_its_animation() {
    let lines = preview(&valley()[1]);
    let open = Picture::from_fn(|x, y| lines[y][x]);
    let mut gba = scenario("worlds::hut");
    gba.run_until_log("", 30);
    for frame in 0..20 {
        let shown = gba.picture();
        // The kettle's white lid is up for 100 ms, and down for 50.
        let lid = [shown.pixel(36, 32), shown.pixel(36, 35)].map(|pixel| pixel == 0x7FFF);
        assert_eq!(lid, [frame % 9 < 6, frame % 9 >= 6]);
        assert_eq!(shown == open, frame % 9 < 6);
        gba.step();
    }
}

#[test]
fn rooms_on_one_tileset_have_it_once_in_rom() {
    let elf = fs::read(test_elf("scenarios")).unwrap();
    let cartridge = vblank_rom::Rom::from_elf(&elf, &Default::default()).unwrap();
    let room = &valley()[1].room;
    for part in [bytemuck::cast_slice(&room.tiles), bytemuck::cast_slice::<_, u8>(&room.metatiles)]
    {
        assert_eq!(cartridge.bytes().windows(part.len()).filter(|&it| it == part).count(), 1);
    }
}

#[test]
fn cargo_is_told_to_watch_classes_and_the_maps_behind_doors() {
    let watched = dependencies(
        r#"static A: vblank::room::World = vblank::include_world!(
            "tests/assets/world/lake.tmx",
            with = "tests/assets/rooms/classes/class_defaults.tmx",
        );"#,
    );
    for file in ["hut.tmx", "props.tsx", "game.tiled-project"] {
        assert!(watched.contains(file), "no {file} in {watched}");
    }
}
