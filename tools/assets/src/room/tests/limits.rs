//! What just fits, and what just does not.

use std::ops::Range;

use super::pictures::animation;
use super::*;
use crate::palette::Depth;

/// Tiles that all differ, also mirrored: each has its number in its second and third rows.
fn numbered(gid: u32, x: usize, y: usize) -> Pixel {
    match (gid, x % 8 + y % 8 * 8) {
        (0, _) => CLEAR,
        (_, 0) => 31,
        (_, bit @ 8..24) if gid >> (bit - 8) & 1 != 0 => 992,
        _ => CLEAR,
    }
}

fn project(affine: bool) -> Project {
    let mut project = Project::new();
    project.image("sheet.png", [8, 8 * 2000], |x, y| numbered(y as u32 / 8 + 1, x, y));
    project.settings.options.affine = affine;
    project
}

/// A square map with a layer for each range of tiles, which repeats to fill it.
fn square(side: usize, layers: &[Range<u32>]) -> String {
    let cells = |gids: &Range<u32>| gids.clone().cycle().take(side * side).collect::<Vec<_>>();
    let layers: String = layers.iter().map(|gids| layer("L", "", side, &cells(gids))).collect();
    map([side, side], "", &format!("{SHEET}{layers}"))
}

#[track_caller]
fn assert_fits(project: &mut Project, side: usize, layers: &[Range<u32>], tiles: &[usize]) {
    let room = project.room(&square(side, layers));
    let counts = room.tile_sets().map(|words| words.len() / (2 * room.palette.depth.bits()));
    assert_eq!(counts.collect::<Vec<_>>(), tiles);
    assert_shows(&room, [8 * side; 2], |x, y| {
        let gid = |gids: &Range<u32>| gids.start + ((y / 8 * side + x / 8) % gids.len()) as u32;
        layers.iter().rev().map(|gids| numbered(gid(gids), x, y)).fold(CLEAR, over)
    });
}

#[test]
#[allow(clippy::single_range_in_vec_init)]
fn the_tiles_of_one_layer() {
    let mut regular = project(false);
    assert_fits(&mut regular, 32, &[1..1025], &[1024]);
    regular.warned(&[]);
    assert_fits(&mut regular, 32, &[0..1024], &[1024]);
    regular
        .refuses(&square(33, &[0..1025]), " has 1025 different tiles; a background can use 1024");

    regular.settings.options.art.depth = Some(Depth::Colors256);
    assert_fits(&mut regular, 32, &[1..993], &[992]);
    regular
        .refuses(&square(32, &[0..993]), " needs 63552 bytes for its 993 tiles and 2048 for maps");

    let mut affine = project(true);
    assert_fits(&mut affine, 16, &[1..257], &[256]);
    affine.warned(&[]);
    assert_fits(&mut affine, 17, &[1..257], &[256]);
    affine.warned(&["leaves no room for a blank tile"]);
    affine.refuses(
        &square(17, &[0..257]),
        " has 257 different tiles; an affine background can use 256",
    );
}

#[test]
fn layers_get_tiles_of_their_own_when_one_set_cannot_hold_them() {
    let mut regular = project(false);
    assert_fits(&mut regular, 32, &[0..500, 400..1024], &[1024]);
    assert_fits(&mut regular, 32, &[0..1024, 1024..1919], &[1024, 896]);
    regular.refuses(&square(32, &[0..1024, 1024..1920]), " has 1920 different tiles");
    assert_fits(&mut regular, 32, &[0..700, 700..1400, 0..700], &[700, 701]);
    assert_fits(&mut project(true), 16, &[0..256, 256..511], &[256, 256]);
}

#[test]
fn named_and_animated_tiles_are_in_the_same_place_in_every_set() {
    let name =
        "<tile id='1500'><properties><property name='metatile' value='door'/></properties></tile>";
    let tiles = animation(700, &[(1600, 100), (1601, 100)]) + name;
    let room = project(false).room(&with_tiles(&square(26, &[0..600, 600..1200]), &tiles));
    let [first, second] = room.tile_sets().collect::<Vec<_>>()[..] else { panic!() };
    let door = usize::from(room.metatiles[usize::from(room.names[0].1)] & 1023);
    assert_eq!((door, room.animations[0].first_tile), (1, 2));
    assert_eq!(first[..3 * 8], second[..3 * 8]);
}

#[test]
fn sizes_are_refused_before_any_cell_is_read() {
    let mut project = Project::new();
    let layers = |count| layer("L", "", 1, &[0]).repeat(count);
    project.refuses(&map([2049, 2048], "", &layers(1)), " is 2049×2048 cells; the limit is");
    project.refuses(&map([u32::MAX as usize; 2], "", ""), " is 4294967295×4294967295 cells");
    project.refuses(&map([2048, 2048], "", &layers(5)), " has 5 layers of 4194304 cells");
    project.refuses(&map([65_537, 1], "", ""), " is 524296×8 pixels; a side is at most 524288");
    assert_eq!(project.room(&map([65_536, 1], "", "")).size, [65_536, 1]);
    let far = "<chunk x='0' y='0' width='1' height='1'>1</chunk><chunk x='99999' y='99999' width='1' height='1'>1</chunk>";
    let far = format!("<layer><data encoding='csv'>{far}</data></layer>");
    project.refuses(&map([1, 1], "infinite='1'", &far), " is 100000×100000 cells");

    project.refuses(&map([1, 1], "", &layers(1025)), " has 1025 layers; the limit is 1024");
    project.refuses(&map([1, 1], "", &SHEET.repeat(1025)), " has 1025 tilesets");
    let objects = format!("<objectgroup>{}</objectgroup>", "<object/>".repeat(16_385));
    project.refuses(&map([1, 1], "", &objects), " has 16385 objects; the limit is 16384");
    project.refuses(
        &map([1, 1], "", &"<group>".repeat(100)),
        " is not a readable Tiled map (line 3: elements nest",
    );
    project.refuses(
        &edit(&row(&[1]), "<layer", "<layer parallaxx='65'"),
        ", layer Ground has an offset over",
    );
}

#[test]
fn a_whole_room_is_at_most_one_hardware_map() {
    let mut project = Project::new();
    project.settings.options.whole = true;
    assert_eq!(project.room(&row(&[1; 64])).map_bytes, 4096);
    project.refuses(&row(&[1; 65]), " is over 512 pixels on a side");
    project.settings.options.affine = true;
    assert_eq!(project.room(&row(&[1; 128])).map_bytes, 16_384);
    project.refuses(&row(&[1; 129]), " is over 1024 pixels on a side");
    project.settings.options.whole = false;
    assert_eq!(project.room(&row(&[1; 129])).map_bytes, 4096);
}

#[test]
fn animations_that_are_too_long_or_too_large() {
    let mut project = project(false);
    let one = |frames: &[_]| with_tiles(&row(&[1]), &animation(0, frames));
    project.refuses(
        &one(&[(1, 20); 257]),
        ", layer Ground, tile at 0,0 has 257 frames; the limit is 256",
    );
    project.refuses(
        &one(&[(1, 1_000_001), (2, 9)]),
        ", layer Ground, tile at 0,0 has a frame of over",
    );
    let many = |count: u32| {
        let tiles: String = (0..count).map(|id| animation(id, &[(id, 99), (id + 1, 99)])).collect();
        with_tiles(&row(&(1..=count).collect::<Vec<_>>()), &tiles)
    };
    assert_eq!(project.room(&many(384)).animations.len(), 1);
    project.refuses(&many(385), " has 12320 bytes of animated tiles; a frame can change 12288");
}

#[test]
fn a_flood_of_warnings_is_cut_short() {
    let mut project = Project::new();
    project.room(&map(
        [1, 1],
        "",
        &(0..200).map(|n| format!("<imagelayer name='{n}'/>")).collect::<String>(),
    ));
    project.warned(&[&["is an image layer"; 50][..], &["has more warnings than these"]].concat());
}
