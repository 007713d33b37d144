//! Defaults from the classes of a project, and from object types.

use serde_json::{Value as Json, json};

use super::data::{objects, typed, xml};
use super::*;
use crate::room::{Collision, Value};

fn class(name: &str, uses: &[&str], members: Json) -> Json {
    json!({ "type": "class", "name": name, "useAs": uses, "members": members })
}

fn member(name: &str, kind: &str, value: impl Into<Json>) -> Json {
    json!({ "name": name, "type": kind, "value": value.into() })
}

fn nested(name: &str, class: &str, value: Json) -> Json {
    json!({ "name": name, "type": "class", "propertyType": class, "value": value })
}

fn with_classes(classes: &[Json]) -> Project {
    let project = Project::new();
    project.write("game.tiled-project", json!({ "propertyTypes": classes }).to_string());
    project
}

#[test]
fn an_object_takes_its_class_under_its_tile_its_template_and_itself() {
    let ints = |value| json!(["a", "b", "c", "d"].map(|name| member(name, "int", value)));
    let mut project = with_classes(&[
        class("foe", &["object", "tile"], ints(0)),
        class("boss", &["object"], json!([member("e", "color", "#ff00ff00")])),
    ]);
    let set =
        |names: &[&str], value| xml(&names.iter().map(|it| [it, "int", value]).collect::<Vec<_>>());
    let tile = format!("<tile id='0' type='foe'>{}</tile>", set(&["b", "c", "d"], "1"));
    project.write(
        "bat.tx",
        format!("<template><object>{}</object></template>", set(&["c", "d"], "2")),
    );
    let text = format!(
        "<object template='bat.tx' gid='1'>{}</object><object gid='1' type='boss'/>
        <object type='boss'>{}</object>",
        set(&["d"], "3"),
        xml(&[["e", "color", ""]])
    );
    let [bat, boss, plain] = &objects(&mut project, &tile, &text)[..] else { panic!() };
    let [zero, one, two, three] = [0, 1, 2, 3].map(Value::Int);
    assert_eq!(bat.properties, typed([("a", zero), ("b", one.clone()), ("c", two), ("d", three)]));
    // With a class of its own it has nothing of its tile's class.
    let [b, c, d] = ["b", "c", "d"].map(|name| (name, one.clone()));
    assert_eq!(boss.properties, typed([b, c, d, ("e", Value::Color(31 << 5))]));
    assert_eq!(plain.properties, typed([]));
    assert!(project.files.dependencies().iter().any(|path| path.ends_with("game.tiled-project")));
}

#[test]
fn tiles_layers_and_maps_take_only_a_class_that_is_for_them() {
    let unset = ["metatile", "priority"].map(|name| member(name, "string", ""));
    let members = json!([member("solid", "bool", true), unset[0], unset[1]]);
    for (user, attribute) in [("tile", "<tile"), ("layer", "<layer"), ("map", "<map")] {
        let text = with_tiles(&row(&[1]), "<tile id='0'/>");
        let text = edit(&text, &format!("{attribute} "), &format!("{attribute} class='Wall' "));
        for uses in ["tile", "layer", "map", "object"] {
            let mut project = with_classes(&[class("Wall", &[uses], members.clone())]);
            let room = project.room(&text);
            let is_solid = room.terrains.iter().any(|it| it.collision == Some(Collision::Solid));
            assert_eq!(is_solid || room.properties.contains_key("solid"), uses == user);
            assert_eq!(room.names, []);
            project.warned(&[]);
        }
    }
}

#[test]
fn members_are_filled_in_and_typed_at_every_depth() {
    let way = json!({ "name": "way", "type": "string", "propertyType": "Way", "value": "Up" });
    let mut project = with_classes(&[
        class("Body", &["property"], json!([nested("move", "Move", json!({ "speed": 3 })), way])),
        class(
            "Move",
            &["property"],
            json!([member("speed", "float", 1), member("hops", "int", 4)]),
        ),
        json!({ "type": "enum", "name": "Way", "storageType": "string", "values": ["Up", "Down"] }),
    ]);
    let body = |speed: i32, hops| {
        let members = typed([("speed", Value::Fixed(256 * speed)), ("hops", Value::Int(hops))]);
        Value::Class(typed([("move", Value::Class(members)), ("way", Value::Text("Up".into()))]))
    };
    let expected = typed([("plain", body(3, 4)), ("set", body(2, 4))]);
    let in_xml = format!(
        "<properties><property name='plain' type='class' propertytype='Body'/>
        <property name='set' type='class' propertytype='Body'><properties>
        <property name='move' type='class' propertytype='Move'>{}</property>
        </properties></property></properties>",
        xml(&[["speed", "float", "2"]])
    );
    assert_eq!(project.room(&map([1, 1], "", &in_xml)).properties, expected);
    let property = |name, value| json!({ "name": name, "type": "class", "propertytype": "Body", "value": value });
    let in_json = json!({
        "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 8, "tileheight": 8,
        "properties": [property("plain", json!({})), property("set", json!({ "move": { "speed": 2 } }))],
    });
    assert_eq!(project.room(&in_json.to_string()).properties, expected);
    project.warned(&[]);

    project.write("game.tiled-project", "{}");
    project.room(&in_json.to_string());
    project.warned(&["uses the class Body, whose members' defaults are not found"]);
}

#[test]
fn classes_are_found_above_the_map_or_where_they_are_named() {
    let mut project = Project::new();
    let hp = |project: &mut Project| {
        project.write(
            "maps/a/level.tmx",
            map([1, 1], "", "<objectgroup><object type='foe'/></objectgroup>"),
        );
        project.open("maps/a/level.tmx").unwrap().objects[0].properties.get("hp").cloned()
    };
    let file = |hp: i32, folder: &str| {
        let foe = class("foe", &["object"], json!([member("hp", "int", hp)]));
        json!({ "folders": [folder], "propertyTypes": [foe] }).to_string()
    };
    let types = "<objecttypes><objecttype name='foe'><property name='hp' type='int' default='1'/>
        </objecttype></objecttypes>";
    project.write("objecttypes.xml", types);
    assert_eq!(hp(&mut project), Some(Value::Int(1)));
    project.write(
        "old.json",
        json!([{ "name": "foe", "properties": [member("hp", "int", 2)] }]).to_string(),
    );
    project.write("a.tiled-project", r#"{ "objectTypesFile": "old.json" }"#);
    assert_eq!(hp(&mut project), Some(Value::Int(2)));
    project.write("maps/a.tiled-project", file(3, "b"));
    project.write("maps/b.tiled-project", file(4, "a"));
    assert_eq!(hp(&mut project), Some(Value::Int(4)));
    project.warned(&[]);
    project.write("other/x.tiled-project", file(9, "."));
    project.write("level.tmx", map([1, 1], "", "<objectgroup><object type='foe'/></objectgroup>"));
    let roundabout = project.open("other/../level.tmx").unwrap();
    assert_eq!(roundabout.objects[0].properties["hp"], Value::Int(2));
    project.write("maps/c.tiled-project", file(5, "."));
    hp(&mut project);
    project.warned(&["a.tiled-project is one of several projects"]);
    project.write("maps/a/.git", "");
    assert_eq!(hp(&mut project), None, "nothing outside the repository counts");
    project.settings.project = Some(project.folder.path().join("maps/c.tiled-project"));
    assert_eq!(hp(&mut project), Some(Value::Int(5)));
}

#[test]
fn a_class_that_never_ends_is_refused() {
    let text = map([1, 1], "class='C0'", "");
    let chain = |next: &dyn Fn(usize) -> usize| {
        let link = |n: usize| {
            let members = ["a", "b"].map(|name| nested(name, &format!("C{}", next(n)), json!({})));
            class(&format!("C{n}"), &["map", "property"], json!(members))
        };
        with_classes(&(0..30).map(link).collect::<Vec<_>>()).convert(&text).unwrap_err()
    };
    assert!(chain(&|n| n).starts_with("game.tiled-project, class C0 holds itself"));
    assert!(chain(&|n| n + 1).contains("has over 64 KiB of members"));
}
