//! Collision shapes as masks.

use super::*;
use crate::room::{Level, Settings};

/// Tile 1 is a ramp drawn without snapping, 2 the lower half, 3 a one-way top row, and 4 solid.
const TILES: &str = r#"<tileset firstgid="1" name="Sheet" tilewidth="8" tileheight="8">
 <image source="sheet.png" width="32" height="32"/>
 <tile id="0"><objectgroup><object x="0.2" y="7.9"><polygon points="0,0 7.6,-7.7 8,0.3"/></object></objectgroup></tile>
 <tile id="1"><objectgroup><object x="0" y="4" width="8" height="4"/></objectgroup></tile>
 <tile id="2"><properties><property name="one_way" type="bool" value="true"/></properties>
  <objectgroup><object x="0" y="0" width="8" height="1"/></objectgroup></tile>
 <tile id="3"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>
<tileset firstgid="17" name="Trees" tilewidth="16" tileheight="16">
 <image source="sheet.png" width="32" height="32"/>
 <tile id="0"><objectgroup><object x="6" y="5" width="4" height="11"/></objectgroup></tile>
</tileset>"#;

fn level(size: [usize; 2], layers: &str, change: impl FnOnce(&mut Settings)) -> Level {
    let project = Project::new();
    project.write("map.tmx", map(size, "", &format!("{TILES}{layers}")));
    let path = project.folder.path().join("map.tmx");
    let mut settings = Settings { shapes: true, ..Settings::default() };
    change(&mut settings);
    Level::convert(&mut Files::default(), &path, &settings).unwrap()
}

/// Whether a pixel of the first layer collides, read both by column and by row.
fn collides(level: &Level, x: usize, y: usize) -> bool {
    let room = &level.room;
    let cell = room.layers[0].cells[y / 8 * room.size[0] + x / 8];
    let x = if cell & 1 << 14 == 0 { x % 8 } else { 7 - x % 8 };
    let y = if cell & 1 << 15 == 0 { y % 8 } else { 7 - y % 8 };
    let terrain = room.terrain_of[usize::from(cell & 0x3FFF)];
    let mask = &level.masks[terrain];
    if mask.is_empty() {
        return room.terrains[terrain].collision.is_some();
    }
    assert_eq!(mask[x] >> y & 1, mask[8 + y] >> x & 1);
    mask[x] >> y & 1 == 1
}

#[track_caller]
fn assert_collides(level: &Level, expected: impl Fn(usize, usize) -> bool) {
    let [width, height] = level.room.size.map(|cells| 8 * cells);
    for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
        assert_eq!(collides(level, x, y), expected(x, y), "at {x}, {y}");
    }
}

#[test]
fn shapes_follow_every_flip_whether_the_hardware_makes_it_or_not() {
    let shapes: [fn(usize, usize) -> bool; 2] = [|x, y| x + y >= 7, |_, y| y >= 4];
    let gids: Vec<_> = (0..16).map(|n| (n / 8 + 1) | (n % 8) << 29).collect();
    for affine in [false, true] {
        let level = level([16, 1], &layer("L", "", 16, &gids), |it| it.options.affine = affine);
        assert_collides(&level, |x, y| {
            let gid = gids[x / 8];
            let x = if gid & FLIP_X == 0 { x % 8 } else { 7 - x % 8 };
            let y = if gid & FLIP_Y == 0 { y } else { 7 - y };
            let (x, y) = if gid & FLIP_DIAGONAL == 0 { (x, y) } else { (y, x) };
            shapes[(gid & 3) as usize - 1](x, y)
        });
    }
}

#[test]
fn without_the_option_a_shape_makes_its_cell_solid() {
    let level = level([2, 1], &layer("L", "", 2, &[1, 0]), |it| it.shapes = false);
    assert_collides(&level, |x, _| x < 8);
    assert_eq!(level.terrain_codes(), [3, 0]);
}

#[test]
fn the_shape_of_a_large_tile_reaches_the_cells_that_it_is_drawn_in() {
    let level = level([3, 2], &layer("L", "", 3, &[0, 0, 0, 17, 0, 17]), |_| {});
    assert_collides(&level, |x, y| ((6..10).contains(&x) || x >= 22) && y >= 5);
}

#[test]
fn a_shape_adds_to_what_is_behind_it() {
    let layers = layer("A", "", 4, &[2, 4, 1, 0]) + &layer("B", "", 4, &[1, 1, 3, 3]);
    let merged = level([4, 1], &layers, |it| it.options.merge = vec!["A+B".into()]);
    assert_collides(&merged, |x, y| {
        [x % 8 + y >= 7 || y >= 4, true, x % 8 + y >= 7, y == 0][x / 8]
    });
    assert_eq!(merged.terrain_codes(), [4, 3, 4, 4]);
    assert_eq!(level([4, 1], &layers, |_| {}).terrain_codes(), [4, 3, 4, 4]);
}
