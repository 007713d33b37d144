//! Terrain, objects and properties.

use serde_json::json;

use super::*;
use crate::room::{Collision, Object, Properties, Shape, Value};

/// Each is a name, a type and a value.
pub fn xml(properties: &[[&str; 3]]) -> String {
    let one = |[name, kind, value]: &[&str; 3]| {
        format!("<property name='{name}' type='{kind}' value='{value}'/>")
    };
    format!("<properties>{}</properties>", properties.iter().map(one).collect::<String>())
}

pub fn typed<const N: usize>(entries: [(&str, Value); N]) -> Properties {
    entries.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// A layer of one row, with `properties`.
fn layer_with(attributes: &str, properties: &[[&str; 3]], cells: &[u32]) -> String {
    edit(&layer("L", attributes, cells.len(), cells), "<data", &(xml(properties) + "<data"))
}

fn terrain(room: &Room, layer: usize) -> Vec<(Option<Collision>, &str)> {
    let of = |cell: &u16| &room.terrains[room.terrain_of[usize::from(cell & 0x3FFF)]];
    room.layers[layer].cells.iter().map(of).map(|it| (it.collision, &it.kind[..])).collect()
}

const SOLID: Option<Collision> = Some(Collision::Solid);

#[test]
fn tiles_give_collision_kinds_and_properties() {
    let mut project = Project::new();
    let shape = |size| {
        format!("<objectgroup><object x='0' y='0' width='{size}' height='8'/></objectgroup>")
    };
    let tiles = [
        format!("<tile id='0'>{}</tile>", xml(&[["solid", "bool", "true"]])),
        format!("<tile id='1'>{}</tile>", xml(&[["one_way", "string", "True"]])),
        format!(
            "<tile id='2' class='spikes'>{}</tile>",
            xml(&[["solid", "int", "0"], ["harm", "int", "2"]])
        ),
        format!("<tile id='3' type='rock'>{}</tile>", shape(8)),
    ];
    let text = with_tiles(&row(&[1 | FLIP_X, 2, 3, 4 | FLIP_DIAGONAL, 5, 0]), &tiles.concat());
    let room = project.room(&text);
    let (one_way, open) = (Some(Collision::OneWay), Some(Collision::Open));
    let expected =
        [(SOLID, ""), (one_way, ""), (open, "spikes"), (SOLID, "rock"), (None, ""), (None, "")];
    assert_eq!(terrain(&room, 0), expected);
    let spikes = room.terrains.iter().find(|it| it.kind == "spikes").unwrap();
    assert_eq!(spikes.properties, typed([("harm", Value::Int(2))]));
    project.warned(&[]);

    project.room(&edit(&edit(&text, &shape(8), &shape(4)), "True", "maybe"));
    project.warned(&["tile 1 of Sheet has a property one_way", "collision shapes over parts"]);
}

#[test]
fn layers_give_collision_and_priority_and_hidden_ones_take_no_background() {
    let mut project = Project::new();
    let solid = ["solid", "bool", "true"];
    let layers = [
        layer_with("parallaxx='0.5'", &[], &[1, 1, 1]),
        layer_with("", &[solid, ["priority", "string", "near"]], &[0, 2, 0]),
        layer_with("", &[["terrain", "bool", "false"]], &[1, 1, 1]),
        layer_with("visible='0'", &[solid], &[2, 0, 0]),
        layer_with("visible='0'", &[], &[1, 0, 1]),
    ];
    let text = map([3, 1], "", &format!("{SHEET}{}", layers.concat()));
    let text = with_tiles(&text, "<tile id='0' class='water'/>");
    let room = project.room(&text);
    let facts: Vec<_> =
        room.layers.iter().map(|it| (it.drawn, it.has_terrain, it.priority)).collect();
    assert_eq!(facts, [(true, false, 3), (true, true, 1), (true, false, 1), (false, true, 3)]);
    assert_eq!(terrain(&room, 1), [(None, ""), (SOLID, ""), (None, "")]);
    assert_eq!(terrain(&room, 3), [(SOLID, "water"), (None, ""), (None, "water")]);
    assert_eq!(room.map_bytes, 3 * 2048);

    project.room(&edit(&edit(&text, "near", "top"), "visible='0'", "visible='0' offsetx='1'"));
    project.warned(&["has a priority that is ignored", "moves its picture but not its terrain"]);
}

#[test]
fn a_named_metatile_is_there_though_the_map_does_not_use_it() {
    let door = xml(&[["metatile", "string", "door"], ["solid", "bool", "true"]]);
    let mut room =
        Project::new().room(&with_tiles(&row(&[1]), &format!("<tile id='5'>{door}</tile>")));
    let [(name, cell)] = &room.names[..] else { panic!("{:?}", room.names) };
    room.layers[0].cells[0] = *cell;
    assert_eq!((&name[..], terrain(&room, 0)), ("door", vec![(SOLID, "")]));
    assert_shows(&room, [8, 8], |x, y| tile(6, x, y));
}

pub fn objects(project: &mut Project, tiles: &str, objects: &str) -> Vec<Object> {
    let group = format!("<objectgroup name='Things' offsetx='100'>{objects}</objectgroup></map>");
    project.room(&edit(&with_tiles(&row(&[1]), tiles), "</map>", &group)).objects
}

#[test]
fn every_shape_of_object() {
    let objects = objects(
        &mut Project::new(),
        "",
        "<object name='Exit' class='door' x='1.5' y='-2.5' width='3' height='4' rotation='-90'/>
        <object type='old' width='6' height='2'><ellipse/></object>
        <object><capsule/></object>
        <object x='5' y='6'><point/></object>
        <object x='10' y='10' rotation='90'><polygon points='0,0 4,0 4,2'/></object>
        <object><polyline points='-1,1 2,3'/></object>
        <object><text wrap='1'>Hello &amp;\nbye</text></object>
        <object name='Bat' gid='1073741826' x='0' y='24' width='16' height='16'/>",
    );
    let expected = [
        ([102, -2, 3, 4], Shape::Rectangle),
        ([100, 0, 6, 2], Shape::Ellipse),
        ([100, 0, 0, 0], Shape::Capsule),
        ([105, 6, 0, 0], Shape::Point),
        ([110, 10, 0, 0], Shape::Polygon(vec![[110, 10], [110, 14], [108, 14]])),
        ([100, 0, 0, 0], Shape::Polyline(vec![[99, 1], [102, 3]])),
        ([100, 0, 0, 0], Shape::Text("Hello &\nbye".into())),
        ([100, 8, 16, 16], Shape::Tile { flip_x: false, flip_y: true }),
    ];
    assert_eq!(objects.iter().map(|it| (it.area, it.shape.clone())).collect::<Vec<_>>(), expected);
    let Object { name, class, layer, rotation, .. } = &objects[0];
    assert_eq!([name, class, layer, &objects[1].class], ["Exit", "door", "Things", "old"]);
    assert_eq!(*rotation, 0xC000);
}

#[test]
fn an_object_overrides_its_template_and_that_its_tile() {
    let mut project = Project::new();
    let ints = |names: &[&str], value| {
        xml(&names.iter().map(|name| [name, "int", value]).collect::<Vec<_>>())
    };
    let tile = format!("<tile id='2' class='foe'>{}</tile>", ints(&["a", "b", "c"], "1"));
    project.write(
        "foes.tsx",
        with_tiles(&edit(SHEET, "<tileset", "<tileset objectalignment='center'"), &tile),
    );
    let object = format!(
        "<object name='Bat' gid='3' width='8' height='8'>{}</object>",
        ints(&["b", "c"], "2")
    );
    project.write(
        "kit/bat.tx",
        format!("<template><tileset firstgid='1' source='../foes.tsx'/>{object}</template>"),
    );
    let point = json!({ "type": "template", "object": { "type": "spawn", "point": true } });
    project.write("kit/spawn.tj", point.to_string());
    let text = format!(
        "<object template='kit/bat.tx' x='0' y='20' width='20'>{}</object><object template='kit/spawn.tj'/>",
        ints(&["c"], "3")
    );
    let [bat, spawn] = &objects(&mut project, "", &text)[..] else { panic!() };
    assert_eq!((&bat.name[..], &bat.class[..], bat.area), ("Bat", "foe", [90, 16, 20, 8]));
    assert_eq!(
        bat.properties,
        typed([("a", Value::Int(1)), ("b", Value::Int(2)), ("c", Value::Int(3))])
    );
    assert_eq!((&spawn.class[..], &spawn.shape), ("spawn", &Shape::Point));
    assert!(project.files.dependencies().iter().any(|path| path.ends_with("bat.tx")));
}

#[test]
fn every_type_of_property_in_xml_and_json() {
    let mut project = Project::new();
    let expected = typed([
        ("bool", Value::Bool(true)),
        ("int", Value::Int(-7)),
        ("float", Value::Fixed(384)),
        ("string", Value::Text("12".into())),
        ("file", Value::Text("a.tmx".into())),
        ("color", Value::Color(31 << 5)),
        ("object", Value::Object(1)),
        ("class", Value::Class(typed([("hp", Value::Int(3))]))),
        ("list", Value::List(vec![Value::Bool(false)])),
    ]);
    let values = [
        ("bool", json!(true)),
        ("int", json!(-7)),
        ("float", json!(1.5)),
        ("string", json!("12")),
        ("file", json!("a.tmx")),
        ("color", json!("#ff00ff00")),
        ("object", json!(40)),
        ("class", json!({ "hp": 3 })),
        ("list", json!([{ "type": "bool", "value": false }])),
    ];
    let element = |(kind, value): &(&str, serde_json::Value)| {
        let rest = match *kind {
            "class" => format!(">{}</property>", xml(&[["hp", "int", "3"]])),
            "list" => "><item type='bool' value='false'/></property>".into(),
            _ => format!(" value='{}'/>", value.to_string().trim_matches('"')),
        };
        format!("<property name='{kind}' type='{kind}'{rest}")
    };
    let body = format!(
        "<properties>{}<property name='unset' type='color' value=''/></properties>
        <objectgroup><object id='9'/><object id='40'/></objectgroup>",
        values.iter().map(element).collect::<String>()
    );
    assert_eq!(project.room(&map([1, 1], "", &body)).properties, expected);
    let map = json!({
        "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "layers": [{ "type": "objectgroup", "objects": [{ "id": 9 }, { "id": 40 }] }],
        "properties": values.map(|(kind, value)| json!({ "name": kind, "type": kind, "value": value })),
    });
    assert_eq!(project.room(&map.to_string()).properties, expected);
    project.warned(&[]);
}

#[test]
fn a_value_that_cannot_be_kept_is_said() {
    let mut project = Project::new();
    let values = [["a", "float", "1e9"], ["b", "float", "0.001"], ["c", "object", "5"]];
    let room = project.room(&map([1, 1], "", &xml(&values)));
    assert_eq!(room.properties, typed([("a", Value::Fixed(i32::MAX)), ("b", Value::Fixed(0))]));
    project.warned(&[
        "a is 1000000000, which does not fit",
        "b is 0.001, which becomes 0",
        "c refers to object 5",
    ]);
    project
        .refuses(&map([1, 1], "", &xml(&[["hp", "int", "x"]])), r#", property hp has value = "x""#);
}
