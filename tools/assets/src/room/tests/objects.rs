//! Where objects are drawn, and the pictures of tile objects.

use proptest::prelude::*;

use super::*;

fn scene(tiles: &str, objects: &str) -> String {
    map([6, 6], "", &with_tiles(&format!("{SHEET}<objectgroup>{objects}</objectgroup>"), tiles))
}

fn with_sprites() -> Project {
    let mut project = Project::new();
    project.settings.sprites = true;
    project
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// The model moves each pixel forwards, in halves of pixels, where the converter samples back.
    #[test]
    fn a_tile_object_and_its_hitbox_are_scaled_flipped_shifted_and_turned_alike(
        scale in [1..3i32, 1..3i32],
        flips in any::<[bool; 2]>(),
        offset in [-2..3i32, -2..3i32],
        quarters in -3..4i32,
    ) {
        let gid = 6 | (u32::from(flips[0]) * FLIP_X) | (u32::from(flips[1]) * FLIP_Y);
        let [width, height] = scale.map(|times| 8 * times);
        let text = scene(
            &format!(
                "<tileoffset x='{}' y='{}'/>
                <tile id='5'><objectgroup><object x='1' y='2' width='3' height='1'/></objectgroup></tile>",
                offset[0], offset[1]
            ),
            &format!("<object gid='{gid}' x='24' y='24' width='{width}' height='{height}' rotation='{}'/>", 90 * quarters),
        );
        let level = with_sprites().level(&text);
        let mut expected = [[CLEAR; 48]; 48];
        let mut hit = Vec::new();
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            let at = [x, y];
            let [u, v] = [0, 1].map(|n| if flips[n] { 7 - at[n] / scale[n] } else { at[n] / scale[n] });
            let from_pivot = [x + offset[0] * scale[0], y - height + offset[1] * scale[1]];
            let turned = (0..quarters.rem_euclid(4)).fold(from_pivot.map(|n| 2 * n + 1), |[x, y], _| [-y, x]);
            let [x, y] = turned.map(|n| 24 + n.div_euclid(2));
            expected[y as usize][x as usize] = tile(6, u as usize, v as usize);
            hit.extend(((1..4).contains(&u) && v == 2).then_some([x, y]));
        }
        assert_level_shows(&level, |x, y| expected[y][x]);
        hit.sort_unstable();
        let ([left, top], [right, bottom]) = (hit[0], hit[hit.len() - 1]);
        prop_assert_eq!(&level.details[0].hitboxes, &[[left, top, right + 1 - left, bottom + 1 - top]]);
    }
}

#[test]
fn tile_objects_lie_between_the_layers_and_the_lower_is_in_front() {
    let objects = "<objectgroup><object gid='2' y='9'/><object gid='3' y='8'/>
        <object gid='5' y='8' visible='0'/></objectgroup>
        <objectgroup visible='0'><object gid='6' y='8'/></objectgroup>";
    let body = format!("{SHEET}{}{objects}{}", layer("A", "", 1, &[1]), layer("B", "", 1, &[4]));
    let level = with_sprites().level(&map([1, 1], "", &body));
    assert!(level.details.iter().map(|it| it.visible).eq([true, true, false, false]));
    assert_level_shows(&level, |x, y| {
        let lower = if y == 0 { CLEAR } else { tile(2, x, y - 1) };
        [tile(4, x, y), lower, tile(3, x, y), tile(1, x, y)].into_iter().fold(CLEAR, over)
    });
    assert_eq!(level.sheets[0].pictures.len(), 4, "a game can show a hidden one");
}

#[test]
fn an_instance_takes_its_visibility_from_its_template_and_can_have_another_shape() {
    let mut project = Project::new();
    project.write("a.tx", "<template><object visible='0'><ellipse/></object></template>");
    let level = project.level(&scene(
        "",
        "<object template='a.tx'/><object template='a.tx' visible='1'><point/></object>",
    ));
    assert!(level.details.iter().map(|it| it.visible).eq([false, true]));
    assert_eq!(level.room.objects[1].shape, crate::room::Shape::Point);
}

#[test]
fn a_tint_on_tile_objects_is_said_to_be_lost() {
    let mut project = with_sprites();
    project.level(&edit(
        &scene("", "<object gid='1'/>"),
        "<objectgroup",
        "<objectgroup opacity='0.5'",
    ));
    project.warned(&["has tile objects with a tint or an opacity"]);
}

#[test]
fn pictures_share_a_sheet_while_one_bank_holds_their_colours() {
    let mut project = with_sprites();
    project.image("sheet.png", [32, 32], |x, y| ((y / 8 * 4 + x / 8) / 2 * 8 + x % 8) as Pixel);
    let objects = |gids: &[u32]| {
        scene("", &gids.iter().map(|gid| format!("<object gid='{gid}'/>")).collect::<String>())
    };
    let level = project.level(&objects(&[1, 2, 1 | FLIP_X, 3]));
    let pictures: Vec<_> = level.details.iter().map(|it| it.picture.clone().unwrap()).collect();
    assert!(pictures.iter().map(|it| (it.sheet, it.steps[0].0)).eq([
        (0, 0),
        (0, 0),
        (0, 0),
        (1, 0)
    ]));
    assert_eq!(reduce(level.sheets[1].draw().rgba[3]), 11);
    project.warned(&[]);

    project.image("sheet.png", [32, 32], |x, y| (x + 8 * y) as Pixel);
    assert_eq!(project.level(&objects(&[1])).sheets[0].palette.colors.len(), 65);
    project.warned(&["object 0 has over 15 colours"]);
}

#[test]
fn pictures_that_cannot_be_sprites_are_refused_only_when_asked_for() {
    for (object, problem) in [
        ("gid='17'", "shows tile 16 of Sheet, which has no such tile"),
        ("gid='1' width='600'", "is 600×8 pixels; a side is at most 512"),
        ("gid='1' width='320' height='256'", "needs 40960 bytes of VRAM for its tile objects"),
        ("gid='1' width='1e9' height='1e9'", "takes the tile objects past"),
    ] {
        let text = scene("", &format!("<object name='a' {object}/>"));
        let mut project = with_sprites();
        project.image("sheet.png", [32, 32], |_, _| 1);
        let error = project.convert(&text).unwrap_err();
        assert!(error.contains(problem), "{error}");
        project.settings.sprites = false;
        project.settings.for_preview = true;
        assert_eq!(project.level(&text).details[0].picture, None);
    }
}
