//! The many ways to save one map all give one room.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};
use serde_json::json;

use super::*;

const CELLS: [u32; 4] = [1, 0, 7 | FLIP_X, 16];

pub fn base64(cells: &[u32], compression: &str) -> String {
    let bytes: Vec<u8> = cells.iter().flat_map(|cell| cell.to_le_bytes()).collect();
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::fast()).write_all(&bytes).unwrap(),
        "zstd" => packed = compress_to_vec(&bytes[..], CompressionLevel::Fastest),
        _ => packed = bytes,
    }
    STANDARD.encode(packed)
}

/// A map of [`CELLS`]' size, whose layer holds `data`.
pub fn with_data(data: &str) -> String {
    map([4, 1], "", &format!(r#"{SHEET}<layer name="Ground" width="4" height="1">{data}</layer>"#))
}

fn json_map(tileset: serde_json::Value, data: serde_json::Value) -> String {
    let mut layer = json!({ "type": "tilelayer", "name": "Ground", "width": 4, "height": 1 });
    layer.as_object_mut().unwrap().extend(data.as_object().unwrap().clone());
    let map = json!({
        "type": "map", "orientation": "orthogonal", "width": 4, "height": 1,
        "tilewidth": 8, "tileheight": 8, "tilesets": [tileset], "layers": [layer],
    });
    format!("{map:#}")
}

fn json_tileset() -> serde_json::Value {
    json!({ "firstgid": 1, "name": "Sheet", "tilewidth": 8, "tileheight": 8, "image": "sheet.png" })
}

#[test]
fn every_encoding_in_xml_and_json() {
    let mut project = Project::new();
    let plain = project.room(&row(&CELLS));
    assert_shows(&plain, [32, 8], |x, y| match x / 8 {
        2 => tile(7, 23 - x, y),
        cell => tile(CELLS[cell] as usize, x, y),
    });
    let tiles = r#"<tile gid="1"/><tile/><tile gid="2147483655"/><tile gid="16"/>"#;
    assert_eq!(project.room(&with_data(&format!("<data>{tiles}</data>"))), plain);
    assert_eq!(project.room(&json_map(json_tileset(), json!({ "data": CELLS }))), plain);
    for compression in ["", "zlib", "gzip", "zstd"] {
        let data = base64(&CELLS, compression);
        let xml = format!("<data encoding='base64' compression='{compression}'>\n {data}\n</data>");
        assert_eq!(project.room(&with_data(&xml)), plain, "{compression}");
        let data = json!({ "encoding": "base64", "compression": compression, "data": data });
        assert_eq!(project.room(&json_map(json_tileset(), data)), plain, "{compression}");
    }
}

#[test]
fn external_tilesets_of_either_format_are_dependencies_with_their_images() {
    let mut project = Project::new();
    let plain = project.room(&row(&CELLS));
    project.write("sets/a.tsx", edit(SHEET, "sheet.png", "../sheet.png"));
    project.write("sets/a.tsj", edit(&json_tileset().to_string(), "sheet.png", "../sheet.png"));
    for source in ["sets/a.tsx", "sets/a.tsj"] {
        let xml = edit(&row(&CELLS), SHEET, &format!("<tileset firstgid='1' source='{source}'/>"));
        let json = json_map(json!({ "firstgid": 1, "source": source }), json!({ "data": CELLS }));
        for map in [xml, json] {
            assert_eq!(project.room(&map), plain);
            let read = ["level.tmx", source, "sets/../sheet.png"];
            assert_eq!(project.files.dependencies(), read.map(|it| project.folder.path().join(it)));
        }
    }
}

#[test]
fn files_as_windows_saves_them_in_folders_with_spaces_and_accents() {
    let mut project = Project::new();
    let note =
        "<tile id='0'><properties><property name='sign'>one\ntwo</property></properties></tile>";
    let tileset = with_tiles(SHEET, note);
    let plain = project.room(&edit(&row(&CELLS), SHEET, &tileset));

    let windows = |text: &str| format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    project.image("mes décors/forêt d'été.png", [32, 32], ink);
    let tileset = edit(&tileset, "sheet.png", r"..\mes décors\forêt d'été.png");
    project.write("jeux de tuiles/été.tsx", windows(&tileset));
    let source = r"..\jeux de tuiles\été.tsx";
    let xml = edit(&row(&CELLS), SHEET, &format!("<tileset firstgid='1' source='{source}'/>"));
    let json = json_map(json!({ "firstgid": 1, "source": source }), json!({ "data": CELLS }));
    for map in [xml, json] {
        project.write("niveau 1/château.tmx", windows(&map));
        assert_eq!(project.open("niveau 1/château.tmx").unwrap(), plain);
    }
}

#[test]
fn properties_as_tiled_wrote_them_before_version_1_2() {
    let mut project = Project::new();
    let solid = "<properties><property name='solid' type='bool' value='true'/></properties>";
    let plain = project
        .room(&with_tiles(&row(&CELLS), &format!("<tile id='0' type='wall'>{solid}</tile>")));
    let mut tileset = json_tileset();
    tileset["tiles"] = json!({ "0": { "type": "wall" } });
    tileset["tileproperties"] = json!({ "0": { "solid": true } });
    assert_eq!(project.room(&json_map(tileset, json!({ "data": CELLS }))), plain);
    assert_eq!(plain.terrains.len(), 2);
}

#[test]
fn every_truncation_is_an_error() {
    let mut project = Project::new();
    for whole in [row(&CELLS), json_map(json_tileset(), json!({ "data": CELLS }))] {
        for length in 0..whole.len() {
            project.refuses(&whole[..length], " is not a readable Tiled map");
        }
    }
}
