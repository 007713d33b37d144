//! Where the bot can walk, read from the Tiled files and not from the ROM.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;

use vblank_host_tests::root;

pub type Point = (i32, i32);

pub const CELL: i32 = 16;

/// The valley's maps, three to a row.
const VALLEY: [&str; 9] =
    ["crag", "stones", "pines", "meadow", "village", "orchard", "marsh", "fields", "lake"];
const MAP_CELLS: Point = (24, 16);

/// One room.
#[derive(Default)]
pub struct Chart {
    /// The cells that can be crossed, if need be with the sickle.
    open: BTreeSet<Point>,
    pub bushes: BTreeSet<Point>,
    /// The cell of each object that has a name, and of each door by the file that it leads to.
    pub places: BTreeMap<String, Point>,
}

pub fn is_in_valley(map: &str) -> bool {
    VALLEY.contains(&map)
}

pub fn cell_of((x, y): Point) -> Point {
    (x / CELL, y / CELL)
}

fn read(file: &str) -> String {
    fs::read_to_string(root().join("examples/assets/adventure").join(file)).unwrap()
}

fn attribute<'a>(element: &'a str, name: &str) -> Option<&'a str> {
    element.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

fn number(element: &str, name: &str) -> i32 {
    attribute(element, name).map_or(0, |text| text.parse().unwrap())
}

impl Chart {
    /// The room that holds `map`.
    pub fn of(map: &str) -> Self {
        let mut chart = Self::default();
        if is_in_valley(map) {
            for (index, map) in (0..).zip(VALLEY) {
                chart.add(map, (index % 3 * MAP_CELLS.0, index / 3 * MAP_CELLS.1));
            }
        } else {
            chart.add(map, (0, 0));
        }
        chart
    }

    fn add(&mut self, map: &str, (left, top): Point) {
        let tileset = read("valley.tsx");
        let tiles: BTreeMap<_, _> =
            tileset.split("<tile").skip(2).map(|tile| (number(tile, "id") + 1, tile)).collect();
        let map = read(&format!("{map}.tmx"));
        for (layer, csv) in map.split("\"csv\">\n").skip(1).enumerate() {
            for (y, row) in (top..).zip(csv.lines().take_while(|row| !row.starts_with('<'))) {
                for (x, id) in (left..).zip(row.split_terminator(',')) {
                    let tile = tiles.get(&id.parse().unwrap()).unwrap_or(&"");
                    if tile.contains("\"wall\"") {
                        self.open.remove(&(x, y));
                    } else if layer == 0 || tile.contains("\"false\"") {
                        self.open.insert((x, y));
                    } else if tile.contains("\"bush\"") {
                        self.bushes.insert((x, y));
                    }
                }
            }
        }
        for object in map.split("<object").skip(2) {
            let is_tile = attribute(object, "gid").is_some();
            let (x, y) = cell_of((number(object, "x"), number(object, "y") - i32::from(is_tile)));
            let cell = (left + x, top + y);
            let name = match attribute(object, "type") {
                Some("door") => {
                    object.split_once("\"file\"").and_then(|it| attribute(it.1, "value"))
                }
                _ => attribute(object.lines().next().unwrap(), "name"),
            };
            self.places.extend(name.map(|name| (name.to_owned(), cell)));
            if is_tile || attribute(object, "type") == Some("person") {
                for column in 0..(number(object, "width") / CELL).max(1) {
                    self.open.remove(&(cell.0 + column, cell.1));
                }
            }
        }
    }

    /// The next cell on a shortest way to `goal`. `from` may be blocked.
    pub fn route(&self, from: Point, goal: Point) -> Option<Point> {
        let mut seen = BTreeSet::from([goal]);
        let mut frontier = VecDeque::from_iter(self.open.get(&goal).copied());
        while let Some(cell @ (x, y)) = frontier.pop_front() {
            for next in [cell, (x, y + 1), (x, y - 1), (x + 1, y), (x - 1, y)] {
                if next == from {
                    return Some(cell);
                }
                if self.open.contains(&next) && seen.insert(next) {
                    frontier.push_back(next);
                }
            }
        }
        None
    }
}
