//! Maps that are joined, that share tiles, and that name each other.

use proptest::prelude::*;
use serde_json::json;

use super::data::xml;
use super::*;
use crate::room::{Value, World};

impl Project {
    fn world(&mut self, name: &str) -> Result<World, String> {
        self.files = Files::default();
        World::convert(&mut self.files, &self.folder.path().join(name), &self.settings)
            .map_err(|error| error.relative_to(self.folder.path()).to_string())
    }

    /// Writes each map as `a.tmx`, `b.tmx` and so on, and converts a world that has them there.
    fn join(&mut self, maps: &[(&str, [i32; 2])]) -> Result<World, String> {
        let entry = |(letter, (text, [x, y])): (char, &(&str, [i32; 2]))| {
            self.write(&format!("{letter}.tmx"), text);
            json!({ "fileName": format!("{letter}.tmx"), "x": x, "y": y })
        };
        let maps: Vec<_> = ('a'..).zip(maps).map(entry).collect();
        self.write("all.world", json!({ "type": "world", "maps": maps }).to_string());
        self.world("all.world")
    }
}

fn cell(layers: &[(&str, &str, u32)]) -> String {
    let layers = layers.iter().map(|(name, more, gid)| layer(name, more, 1, &[*gid]));
    map([1, 1], "", &format!("{SHEET}{}", layers.collect::<String>()))
}

fn with_door(text: &str, properties: &[[&str; 3]]) -> String {
    let objects =
        format!("<objectgroup name='T'><object id='1' name='door'>{}</object>", xml(properties));
    edit(text, "</map>", &format!("{objects}</objectgroup></map>"))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_world_shows_each_map_in_its_place_whichever_layers_it_has(
        places in prop::sample::subsequence((0..12).collect::<Vec<i32>>(), 2..5).prop_shuffle(),
        gids in prop::array::uniform4(prop::array::uniform3(0..9u32)),
    ) {
        let layers = |n: usize| ["A", "B", "C"].into_iter().zip(gids[n]).filter(move |&(_, gid)| gid > 0 || n == 1);
        // Each map numbers the tileset from elsewhere.
        let text = |n: usize| {
            let layers: Vec<_> = layers(n).map(|(name, gid)| (name, "", gid + gid.min(1) * n as u32)).collect();
            edit(&cell(&layers), "firstgid=\"1", &format!("firstgid=\"{}", 1 + n))
        };
        let texts: Vec<_> = (0..places.len()).map(text).collect();
        let corners: Vec<_> = places.iter().map(|place| [place % 4 * 8 - 13, place / 4 * 8 + 3]).collect();
        let maps: Vec<_> = texts.iter().map(|text| &text[..]).zip(corners.iter().copied()).collect();
        let mut project = Project::new();
        let world = project.join(&maps).unwrap();
        project.warned(&[]);
        let low = [0, 1].map(|axis| corners.iter().map(|it| it[axis]).min().unwrap());
        let areas: Vec<_> = corners.iter().map(|[x, y]| [x - low[0], y - low[1], 8, 8]).collect();
        prop_assert!(world.maps.iter().map(|map| &map.area).eq(&areas));
        assert_level_shows(&world.levels[0], |x, y| {
            let map = areas.iter().position(|area| area[..2] == [x as i32 & !7, y as i32 & !7]);
            map.map_or(CLEAR, |n| gids[n].iter().rev().map(|&gid| tile(gid as usize, x, y)).fold(CLEAR, over))
        });
    }
}

#[test]
fn patterns_find_maps_by_the_numbers_in_their_names() {
    let mut project = Project::new();
    for name in ["m_-1_0.tmx", "m_01_2.tmx", "m_1_1.tmx.bak", "other.tmx"] {
        project.write(name, row(&[1]));
    }
    let mut world = |regexp: &str| {
        let pattern =
            json!({ "regexp": regexp, "multiplierX": 8, "multiplierY": -16, "offsetX": 3 });
        project.write("all.world", json!({ "patterns": [pattern] }).to_string());
        project.world("all.world")
    };
    let maps = world(r"m_(-?\d+)_(\d+)\.tmx").unwrap().maps;
    assert!(
        maps.iter()
            .map(|it| (&it.name[..], it.corner))
            .eq([("m_-1_0", [-5, 0]), ("m_01_2", [11, -32])])
    );
    assert!(world(r"m_(\d+)").unwrap_err().contains("has 1 groups"));
    assert!(world(r"(m)_(\d+)").unwrap_err().contains(r#"finds "m" in m_01_2.tmx"#));
    assert!(world(r"x(\d)(\d)").unwrap_err().contains("has no maps"));
    assert!(project.open("all.world").is_err());
}

#[test]
fn maps_that_cannot_be_joined_are_refused_and_work_apart() {
    let first = cell(&[("A", "", 1), ("B", "", 2), ("C", "", 3)]);
    let larger = edit(&first, r#"height="1" tilewidth="8""#, r#"height="1" tilewidth="16""#);
    for (second, corner, problem) in [
        (&first, [11, 0], "b.tmx lies 3,0 pixels off the grid of a.tmx"),
        (&first, [20_000, 20_000], "all.world is 2501×2501 cells"),
        (&first, [1 << 19, 0], "all.world is 524296×8 pixels"),
        (&larger, [8, 0], "b.tmx has tiles of another size than a.tmx"),
        (&cell(&[("B", "", 1), ("A", "", 1)]), [8, 0], "b.tmx, layer A is in front of B"),
        (&cell(&[("D", "", 1), ("E", "", 1)]), [8, 0], "b.tmx, layer E finds no background"),
        (&cell(&[("A", "offsetx='1'", 1)]), [8, 0], "b.tmx, layer A has another offset"),
    ] {
        let mut project = Project::new();
        let error = project.join(&[(&first, [0; 2]), (second, corner)]).unwrap_err();
        assert!(error.starts_with(problem) && error.ends_with("`apart`"), "{error}");
        project.settings.apart = true;
        assert_eq!(project.world("all.world").unwrap().levels.len(), 2);
    }
    let mut project = Project::new();
    project.join(&[(&first, [0; 2]), (&cell(&[("B", "", 5)]), [0; 2])]).unwrap();
    project.warned(&["b.tmx, layer B covers tiles of another map"]);
    let raised = with_tiles(&row(&[1]), "<tileoffset x='0' y='-3'/>");
    project.join(&[(&first, [0; 2]), (&raised, [0, 8])]).unwrap();
    project.warned(&["b.tmx, layer Ground has tiles that reach past the map's edge"]);
}

#[test]
fn hidden_layers_of_any_name_become_one_of_terrain() {
    let hidden = |name| with_tiles(&cell(&[(name, "visible='0'", 1)]), "<tile id='0' type='pit'/>");
    let world = Project::new().join(&[(&hidden("X"), [0; 2]), (&hidden("Y"), [16, 0])]).unwrap();
    let room = &world.levels[0].room;
    assert!(room.layers.iter().map(|it| it.drawn).eq([true, false]));
    let kind = |&cell: &u16| &room.terrains[room.terrain_of[usize::from(cell)]].kind;
    assert!(room.layers[1].cells.iter().map(kind).eq(["pit", "", "pit"]));
}

#[test]
fn doors_bring_their_maps_and_are_checked() {
    let mut project = Project::new();
    let back = [["map", "string", "b"], ["at", "string", "door"]];
    project.write("in/hut.tmx", with_door(&map([1, 1], "", ""), &back));
    let mut with = |properties: &[[&str; 3]]| {
        let first = with_door(&row(&[1]), &[]);
        project.join(&[(&first, [0; 2]), (&with_door(&row(&[1]), properties), [8, 0])])
    };
    let world = with(&[["to", "file", "in/hut.tmx"], ["self", "object", "1"]]).unwrap();
    assert!(world.maps.iter().map(|map| (&map.name[..], map.level)).eq([
        ("a", 0),
        ("b", 0),
        ("hut", 1)
    ]));
    let doors = world.levels.iter().flat_map(|level| &level.details).map(|it| it.door);
    let doors = doors.map(|door| door.map(|it| (it.map, it.object)));
    assert!(doors.eq([None, Some((2, None)), Some((1, Some(0)))]));
    assert_eq!(world.levels[0].room.objects[1].properties["self"], Value::Object(1));

    for (properties, problem) in [
        (&[["to", "file", "hat.tmx"]][..], "needs the map hat.tmx, which is missing"),
        (&[["map", "string", "c"]], "needs the map c.tmx, which is missing"),
        (
            &[["map", "string", "a"], ["at", "string", "dor"]],
            r#"arrives at "dor" in a, which has no"#,
        ),
        (&[["map", "string", "a"], ["at", "int", "1"]], "has a property at that is no text"),
    ] {
        let error = with(properties).unwrap_err();
        assert!(error.starts_with(&format!("b.tmx, layer T, object 1 {problem}")), "{error}");
    }
    project.room(&with_door(&row(&[1]), &[["to", "file", "hat.tmx"]]));
    project.warned(&["names the map hat.tmx, which is missing"]);
}

#[test]
fn rooms_share_a_tileset_as_far_as_vram_allows() {
    let mut project = Project::new();
    project.settings.apart = true;
    project.image("other.png", [32, 32], |x, y| ink(y, x));
    let named = format!("<tile id='9'>{}</tile>", xml(&[["metatile", "string", "key"]]));
    let other = edit(&row(&[1]), "sheet.png", "other.png");
    let texts = [row(&[1, 2]), other, with_tiles(&row(&[3, 2]), &named)];
    let levels = project.join(&texts.each_ref().map(|text| (&text[..], [0; 2]))).unwrap().levels;
    assert!(levels.iter().map(|level| level.tileset).eq([0, 1, 0]));
    let [a, _, c] = [0, 1, 2].map(|n| &levels[n].room);
    assert_eq!((a.tiles.len(), a.names.len()), (5 * 8, 1));
    assert_eq!(
        (&a.tiles, &a.palette, &a.metatiles, &a.names),
        (&c.tiles, &c.palette, &c.metatiles, &c.names)
    );
    assert_eq!(a.layers[0].cells[1], c.layers[0].cells[1]);

    project.image("sheet.png", [32, 8 * 400], ink);
    let texts = [0, 1, 2]
        .map(|n| with_tiles(&row(&(1 + 400 * n..401 + 400 * n).collect::<Vec<_>>()), &named));
    let levels = project.join(&texts.each_ref().map(|text| (&text[..], [0; 2]))).unwrap().levels;
    project.warned(&["has 3 rooms on the tileset of a that need more than VRAM holds at once"]);
    assert!(levels.iter().map(|level| level.tileset).eq([0, 1, 1]));
    assert_eq!(levels[0].room.names, levels[2].room.names);
    assert_shows(&levels[2].room, [3200, 8], |x, y| tile(801 + x / 8, x, y));
    project.settings.apart = false;
    let error = project.join(&[0, 1, 2].map(|n| (&texts[n][..], [0, 8 * n as i32]))).unwrap_err();
    assert!(
        error.starts_with("all.world has 1200 different tiles") && error.ends_with("`apart`"),
        "{error}"
    );
}
