//! Rooms look as Tiled draws their maps.

use proptest::prelude::*;

use super::*;
use crate::palette::Depth;

/// Draws `image`, of `size`, as Tiled does: turned, mirrored, and standing on `foot`.
fn paint(
    canvas: &mut [[Pixel; 32]; 32],
    (image, mut size): (impl Fn(usize, usize) -> Pixel, [usize; 2]),
    gid: u32,
    foot: [i32; 2],
) {
    let mut pixels: Vec<_> = (0..size[0])
        .flat_map(|x| (0..size[1]).map(move |y| (x, y)))
        .map(|(x, y)| ([x, y], image(x, y)))
        .collect();
    if gid & FLIP_DIAGONAL != 0 {
        size.reverse();
        pixels.iter_mut().for_each(|(at, _)| at.reverse());
    }
    for ([x, y], pixel) in pixels {
        let x = if gid & FLIP_X == 0 { x } else { size[0] - 1 - x } as i32 + foot[0];
        let y =
            if gid & FLIP_Y == 0 { y } else { size[1] - 1 - y } as i32 + foot[1] - size[1] as i32;
        if let Some(place) = canvas.get_mut(y as usize).and_then(|line| line.get_mut(x as usize)) {
            *place = over(pixel, *place);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    /// Cells of 16×8 pixels, and a second tileset of any size, margin, spacing and offset.
    #[test]
    fn a_painter_draws_the_same(
        (size, margin, spacing) in ([3..21usize, 3..21], 0..3usize, 0..3usize),
        offset in [-5..6i32, -5..6],
        layers in prop::collection::vec(prop::collection::vec((0..9u32, 0..8u32), 8), 1..3),
        (from_right, from_bottom, affine, merged) in any::<(bool, bool, bool, bool)>(),
    ) {
        let mut project = Project::new();
        project.image("odd.png", [0, 1].map(|axis| margin + 2 * size[axis] + spacing + 2), |x, y| ink(y, x + 40));
        let ([width, height], [offset_x, offset_y]) = (size, offset);
        let mut body = format!(
            "<tileset firstgid='1' tilewidth='16' tileheight='8'><image source='sheet.png'/></tileset>
            <tileset firstgid='5' tilewidth='{width}' tileheight='{height}' margin='{margin}' spacing='{spacing}'>
            <tileoffset x='{offset_x}' y='{offset_y}'/><image source='odd.png'/></tileset><group name='All'>"
        );
        let mut canvas = [[CLEAR; 32]; 32];
        for cells in layers {
            let cells: Vec<_> = cells.iter().map(|&(gid, flips)| gid | flips << 29).collect();
            body += &layer("", "", 2, &cells);
            for n in 0..8 {
                let n = n ^ usize::from(from_right) ^ if from_bottom { 6 } else { 0 };
                let (gid, foot) = (cells[n], [n as i32 % 2 * 16, n as i32 / 2 * 8 + 8]);
                match gid as usize & 15 {
                    0 => {}
                    id @ 1..5 => {
                        let image = |x, y| ink((id - 1) % 2 * 16 + x, (id - 1) / 2 * 8 + y);
                        paint(&mut canvas, (image, [16, 8]), gid, foot);
                    }
                    id => {
                        let left = margin + (id - 5) % 2 * (width + spacing);
                        let top = margin + (id - 5) / 2 * (height + spacing);
                        let image = |x, y| ink(top + y, left + x + 40);
                        paint(&mut canvas, (image, size), gid, [foot[0] + offset_x, foot[1] + offset_y]);
                    }
                }
            }
        }
        let order = [["right", "left"][usize::from(from_right)], ["down", "up"][usize::from(from_bottom)]];
        let text = map([2, 4], &format!("renderorder='{}'", order.join("-")), &(body + "</group>"));
        project.settings.options.affine = affine;
        project.settings.options.merge.extend(merged.then(|| "All".into()));
        let room = project.room(&edit(&text, r#"tilewidth="8""#, r#"tilewidth="16""#));
        assert_shows(&room, [32, 32], |x, y| canvas[y][x]);
        project.warned(&[]);
        if affine {
            prop_assert_eq!(room.palette.depth, Depth::Colors256);
            prop_assert!(room.metatiles.iter().all(|&entry| entry < 256));
            prop_assert!(room.layers.iter().flat_map(|it| &it.cells).all(|cell| cell >> 14 == 0));
        }
    }
}

#[test]
fn mirror_images_share_a_tile_unless_the_room_is_affine() {
    let mut project = Project::new();
    let text = row(&[0, 1, 2, 3, 4, 5, 6, 7].map(|flips| 1 | flips << 29));
    assert_eq!(project.room(&text).tiles.len(), 8 * 3, "blank, plain and turned");
    project.settings.options.affine = true;
    assert_eq!(project.room(&text).tiles.len(), 16 * 9);
}

#[test]
fn a_colour_key_is_transparent() {
    let mut project = Project::new();
    project.image("sheet.png", [32, 32], |x, y| over(ink(x, y), 0x7C1F));
    let keyed = edit(&row(&[2]), "<image ", "<image trans='ff00ff' ");
    assert_shows(&project.room(&keyed), [8, 8], |x, y| tile(2, x, y));
    assert_shows(&project.room(&row(&[2])), [8, 8], |x, y| over(tile(2, x, y), 0x7C1F));
}

#[test]
fn a_collection_of_images_and_of_their_parts() {
    let mut project = Project::new();
    project.image("post.png", [5, 11], ink);
    let tileset = "<tileset firstgid='10' tilewidth='32' tileheight='32'>
        <tile id='2'><image source='post.png'/></tile>
        <tile id='7' x='8' y='16' width='8' height='8'><image source='sheet.png'/></tile>
        <tile id='8'><image source='unused.png'/></tile></tileset>";
    let room = project.room(&map([2, 2], "", &(layer("", "", 2, &[0, 17, 12, 0]) + tileset)));
    assert_shows(&room, [16, 16], |x, y| match (x, y) {
        (..5, 5..) => ink(x, y - 5),
        (8.., ..8) => tile(10, x, y),
        _ => CLEAR,
    });
}

#[test]
fn tiles_scaled_to_the_grid() {
    let mut project = Project::new();
    let small = "tilewidth='4' tileheight='2' tilerendersize='grid'";
    let text = edit(&row(&[1]), r#"Sheet" tilewidth="8" tileheight="8""#, &format!("S\" {small}"));
    assert_shows(&project.room(&text), [8, 8], |x, y| ink(x / 2, y / 4));
    project.warned(&["tileset S scales its tiles"]);
    let fitted = project.room(&edit(&text, "'grid'", "'grid' fillmode='preserve-aspect-fit'"));
    assert_shows(
        &fitted,
        [8, 8],
        |x, y| if (2..6).contains(&y) { ink(x / 2, y / 2 - 1) } else { CLEAR },
    );
}

#[test]
fn groups_hide_move_and_slow_their_layers() {
    let body = [
        SHEET,
        "<group visible='0'>",
        &layer("Draft", "", 2, &[3, 3]),
        "</group><group offsetx='2.3' offsety='-1' parallaxx='0.5'>",
        &layer("Hills", "offsetx='0.4' parallaxx='0.5' parallaxy='2'", 2, &[1, 2]),
        "</group>",
        &layer("Ground", "", 2, &[0, 4]),
        &layer("Clear", "opacity='0'", 2, &[5, 5]),
    ];
    let attributes = "backgroundcolor='#f80810' parallaxoriginx='20'";
    let room = Project::new().room(&map([2, 1], attributes, &body.concat()));
    assert_shows(&room, [16, 8], |x, y| {
        let hills = if x >= 3 && y < 7 { ink(x - 3, y + 1) } else { CLEAR };
        over(tile(x / 8 * 4, x, y), hills)
    });
    let [hills, ground] = &room.layers[..] else { panic!("{:?}", room.layers) };
    assert_eq!((&hills.name[..], hills.offset, hills.parallax), ("Hills", [3, -1], [64, 512]));
    assert_eq!(hills.parallax_shift, [(120 - 20) * 3 / 4, -80]);
    assert_eq!((ground.parallax, ground.parallax_shift), ([256; 2], [0; 2]));
    assert_eq!(room.backdrop, Some(31 | 1 << 5 | 2 << 10));
}

#[test]
fn five_layers_fit_once_a_group_is_merged() {
    let mut project = Project::new();
    let [a, b, c, d, e] = [1, 2, 3, 4, 5].map(|gid| layer(&format!("L{gid}"), "", 1, &[gid]));
    let c = edit(&c, "<layer", "<layer offsetx='2'");
    let text = map(
        [1, 1],
        "",
        &format!("{SHEET}{a}<group name='Trees'>{b}<group>{c}</group></group>{d}{e}"),
    );
    let problem = " has 5 visible layers; the console has 4 backgrounds: make one of several";
    project.refuses(&text, &format!(r#"{problem} with the option `merge = "Trees"`"#));

    assert_eq!(project.room(&edit(&text, "\n5\n", "0")).layers.len(), 4);
    project.warned(&["layer L5 is empty"]);

    project.settings.options.merge = vec!["Trees".into()];
    let room = project.room(&text);
    assert!(room.layers.iter().map(|it| &it.name).eq(["L1", "Trees", "L4", "L5"]));
    assert_shows(&room, [8, 8], |x, y| {
        let moved = if x < 2 { CLEAR } else { tile(3, x - 2, y) };
        [tile(5, x, y), tile(4, x, y), moved, tile(2, x, y), tile(1, x, y)]
            .into_iter()
            .fold(CLEAR, over)
    });
    project.refuses(
        &edit(&text, "offsetx", "parallaxx"),
        ", layer Trees merges layers whose parallax",
    );
    project.settings.options.affine = true;
    project.refuses(&text, " has 4 visible layers; the console has 2 affine backgrounds");
    project.settings.options.merge = vec!["Tres".into()];
    project.refuses(&text, r#" has no layer or group of layers called "Tres""#);
}

#[test]
fn an_infinite_map_is_cut_to_its_chunks_and_its_objects_move_with_it() {
    let chunk = |x: i32, y: i32, gid| {
        let cells = csv(&[&[0; 17][..], &[gid], &[0; 238]].concat());
        format!("<chunk x='{x}' y='{y}' width='16' height='16'>{cells}</chunk>")
    };
    let chunks = [chunk(-16, 16, 1), chunk(16, 32, 2), chunk(160, 160, 0)].concat();
    let body = format!(
        "{SHEET}<layer width='9' height='9'><data encoding='csv'>{chunks}</data></layer>
        <layer width='9' height='9'><data encoding='csv'/></layer>
        <objectgroup><object x='-120' y='136'/></objectgroup>"
    );
    let room = Project::new().room(&map([9, 9], "infinite='1'", &body));
    assert_shows(&room, [384, 256], |x, y| match (x / 8, y / 8) {
        (1, 1) => tile(1, x, y),
        (33, 17) => tile(2, x, y),
        _ => CLEAR,
    });
    assert_eq!(room.objects[0].area, [8, 8, 0, 0]);
}

pub fn animation(id: u32, frames: &[(u32, u32)]) -> String {
    let frame =
        |(id, milliseconds): &(_, _)| format!("<frame tileid='{id}' duration='{milliseconds}'/>");
    format!(
        "<tile id='{id}'><animation>{}</animation></tile>",
        frames.iter().map(frame).collect::<String>()
    )
}

#[test]
fn animations_play_together_also_where_merged_layers_overlap() {
    let mut project = Project::new();
    // 3 and 6 frames, and 2 and 2.
    let tiles = animation(0, &[(4, 50), (5, 100)]) + &animation(1, &[(6, 33), (7, 34)]);
    let layers = layer("", "", 3, &[1, 1 | FLIP_Y, 9]) + &layer("", "", 3, &[2, 0, 0]);
    let text = map([3, 1], "", &format!("{SHEET}<group name='Sea'>{layers}</group>"));
    project.settings.options.merge = vec!["Sea".into()];
    let mut room = project.room(&with_tiles(&text, &tiles));
    for frame in 0..40 {
        for animation in &room.animations {
            let steps = animation.steps.iter().cycle();
            let words = steps
                .flat_map(|(words, frames)| vec![words; usize::from(*frames)])
                .nth(frame)
                .unwrap();
            room.tiles[8 * animation.first_tile..][..words.len()].copy_from_slice(words);
        }
        let (slow, quick) = (if frame % 9 < 3 { 5 } else { 6 }, if frame % 4 < 2 { 7 } else { 8 });
        assert_shows(&room, [24, 8], |x, y| match x / 8 {
            0 => over(tile(quick, x, y), tile(slow, x, y)),
            1 => tile(slow, x, 7 - y),
            _ => tile(9, x, y),
        });
    }
}

#[test]
fn what_is_not_drawn_as_tiled_draws_it_is_said() {
    let mut project = Project::new();
    for (attribute, warning) in [
        ("opacity='0.5'", "layer Ground is partly transparent"),
        ("tintcolor='#ff0000'", "layer Ground has a tint"),
        ("mode='multiply'", "layer Ground has a blend mode"),
    ] {
        let room = project.room(&edit(&row(&[1]), "<layer", &format!("<layer {attribute}")));
        assert_shows(&room, [8, 8], |x, y| tile(1, x, y));
        project.warned(&[warning]);
    }
    let others = "<imagelayer name='Sky'/><imagelayer name='Sketch' visible='0'/>
        <objectgroup name='Props'><object gid='1'/><object gid='2'/></objectgroup></map>";
    project.room(&edit(&row(&[1]), "</map>", others));
    project.warned(&["layer Sky is an image layer", "layer Props has tile objects"]);

    let raised = with_tiles(&row(&[1]), "<tileoffset x='0' y='-3'/>");
    project.room(&edit(&raised, "<layer", "<layer offsety='3'"));
    project.warned(&["layer Ground has tiles that reach past the map's edge"]);

    let rgba = (0..64).map(|n| [248, 0, 0, 124 + n % 8]).collect();
    project
        .write("sheet.png", Image { width: 8, height: 8, rgba, indexed: None }.to_png().unwrap());
    assert_shows(&project.room(&row(&[1])), [8, 8], |x, _| if x < 4 { CLEAR } else { 31 });
    project.warned(&["sheet.png, pixel at 0,0 is partly transparent"]);
}
