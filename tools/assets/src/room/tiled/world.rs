//! A `.world` file: where maps lie beside each other.

use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use super::document::{Document, Node};
use crate::room::map::check_present;
use crate::{Error, Files, Result};

/// The endings of the files that a pattern can take for maps. It may match their backups too.
const MAP_ENDINGS: [&str; 4] = ["tmx", "tmj", "json", "xml"];

/// Each map's file, and the pixel of the world at which it has its own 0, 0.
pub fn load(files: &mut Files, path: &Path) -> Result<Vec<(PathBuf, [i64; 2])>> {
    // Tiled does not look at the type that a world gives itself.
    let document = Document::parse(files, path, "world")?;
    let root = document.root();
    let mut maps = Vec::new();
    for map in root.list("maps") {
        let file = map.path("fileName");
        let file = file.ok_or_else(|| root.damaged("has a map with no fileName".into()))?;
        check_present(path, "map", &file)?;
        maps.push((file, map.pair("", 0.0)?.map(whole)));
    }
    for pattern in root.list("patterns") {
        let place = format!("pattern {}", pattern.text("regexp"));
        let found = matches(pattern).map_err(|error| error.at(&place))?;
        if found.is_empty() {
            files.warn(Error::new(path, "matches no map in its folder").at(place));
        }
        maps.extend(found);
    }
    if maps.is_empty() {
        return Err(Error::new(path, "has no maps").advice("add some in Tiled"));
    }
    Ok(maps)
}

fn whole(pixels: f64) -> i64 {
    i64::from(pixels as i32)
}

/// The maps beside the world whose names hold their column and row.
fn matches(pattern: Node) -> Result<Vec<(PathBuf, [i64; 2])>> {
    let refuse = |problem: String, advice| Error::new(pattern.file, problem).advice(advice);
    let regex = Regex::new(pattern.text("regexp"))
        .map_err(|cause| refuse(format!("cannot be read ({cause})"), "simplify it"))?;
    if regex.captures_len() != 3 {
        let problem = format!("has {} groups", regex.captures_len() - 1);
        return Err(refuse(
            problem,
            "put the column in one pair of brackets, and the row in another",
        ));
    }
    let step = [pattern.number("multiplierX", 1.0)?, pattern.number("multiplierY", 1.0)?];
    let offset = [pattern.number("offsetX", 0.0)?, pattern.number("offsetY", 0.0)?];

    let folder = pattern.file.with_file_name(".");
    let entries = fs::read_dir(folder).map_err(|cause| {
        refuse(format!("is in a folder that cannot be read ({cause})"), "check its permissions")
    })?;
    let mut names: Vec<_> =
        entries.filter_map(|it| it.ok()?.file_name().into_string().ok()).collect();
    names.sort();
    let mut maps = Vec::new();
    for name in names.iter().filter(|name| !name.starts_with('.')) {
        let path = pattern.file.with_file_name(name);
        let ending = path.extension().unwrap_or_default();
        let is_map = MAP_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known));
        let Some(groups) = regex.captures(name).filter(|_| is_map) else { continue };
        let place = |axis: usize| {
            let text = groups.get(axis + 1).map_or("", |group| group.as_str());
            let number: i32 = text.parse().map_err(|_| {
                refuse(format!("finds {text:?} in {name}"), "make its groups match only numbers")
            })?;
            Ok(i64::from(number) * whole(step[axis]) + whole(offset[axis]))
        };
        maps.push((path, [place(0)?, place(1)?]));
    }
    Ok(maps)
}
