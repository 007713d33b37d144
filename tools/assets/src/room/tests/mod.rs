//! Maps are written to a temporary folder and converted, as `include_room!` converts them.

mod classes;
mod data;
mod formats;
mod layers;
mod limits;
mod objects;
mod pictures;
mod refusals;
mod shapes;
mod worlds;

use std::fs;

use tempfile::TempDir;

use super::{Level, Room, Settings};
use crate::Files;
use crate::image::{CLEAR, Image, Pixel, expand, reduce};

/// Tiles 1 to 16, of 8×8 pixels, in `sheet.png`.
const SHEET: &str = r#"<tileset firstgid="1" name="Sheet" tilewidth="8" tileheight="8">
 <image source="sheet.png" width="32" height="32"/>
</tileset>"#;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;

/// Noise of 12 colours with holes: the pixels of `sheet.png`.
fn ink(x: usize, y: usize) -> Pixel {
    let hash = ((x * 7919 + y * 104_729 + 1) as u32).wrapping_pow(2).wrapping_mul(0x9E37_79B1);
    match (hash >> 12) % 14 {
        0 | 1 => CLEAR,
        color => color as Pixel * 2311,
    }
}

/// A pixel of tile `gid` of [`SHEET`].
fn tile(gid: usize, x: usize, y: usize) -> Pixel {
    gid.checked_sub(1).map_or(CLEAR, |id| ink(id % 4 * 8 + x % 8, id / 4 * 8 + y % 8))
}

fn over(front: Pixel, back: Pixel) -> Pixel {
    if front == CLEAR { back } else { front }
}

/// A map of 8×8 cells.
fn map([width, height]: [usize; 2], attributes: &str, body: &str) -> String {
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="{width}" height="{height}" tilewidth="8" tileheight="8" {attributes}>
{body}
</map>"#
    )
}

fn csv(cells: &[u32]) -> String {
    cells.iter().map(u32::to_string).collect::<Vec<_>>().join(",")
}

/// `attributes` may go on past the tag's end, up to that of a last child.
fn layer(name: &str, attributes: &str, width: usize, cells: &[u32]) -> String {
    let (height, cells) = (cells.len() / width, csv(cells));
    format!(
        r#"<layer name="{name}" width="{width}" height="{height}" {attributes}>
 <data encoding="csv">
{cells}
</data>
</layer>"#
    )
}

/// A map of one row, with [`SHEET`] and one layer, Ground.
fn row(cells: &[u32]) -> String {
    map([cells.len(), 1], "", &format!("{SHEET}{}", layer("Ground", "", cells.len(), cells)))
}

/// `text` with a part that must be there replaced.
#[track_caller]
fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "no {from:?} in {text}");
    text.replace(from, to)
}

/// `text`, which holds [`SHEET`], with `tiles` in that.
fn with_tiles(text: &str, tiles: &str) -> String {
    edit(text, "</tileset>", &format!("{tiles}</tileset>"))
}

struct Project {
    folder: TempDir,
    settings: Settings,
    files: Files,
}

impl Project {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let project = Self { folder, settings: Settings::default(), files: Files::default() };
        project.image("sheet.png", [32, 32], ink);
        project
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    fn image(&self, name: &str, size: [usize; 2], pixel: impl Fn(usize, usize) -> Pixel) {
        let [width, height] = size;
        let rgba = (0..width * height).map(|n| expand(pixel(n % width, n / width))).collect();
        self.write(name, Image { width, height, rgba, indexed: None }.to_png().unwrap());
    }

    fn open(&mut self, name: &str) -> Result<Room, String> {
        self.open_level(name).map(|level| level.room)
    }

    #[track_caller]
    fn level(&mut self, map: &str) -> Level {
        self.write("level.tmx", map);
        self.open_level("level.tmx").unwrap()
    }

    fn open_level(&mut self, name: &str) -> Result<Level, String> {
        self.files = Files::default();
        Level::convert(&mut self.files, &self.folder.path().join(name), &self.settings)
            .map_err(|error| error.relative_to(self.folder.path()).to_string())
    }

    fn convert(&mut self, map: &str) -> Result<Room, String> {
        self.write("level.tmx", map);
        self.open("level.tmx")
    }

    #[track_caller]
    fn room(&mut self, map: &str) -> Room {
        self.convert(map).unwrap()
    }

    /// Asserts that `map` is refused, with an error that starts with its name and then `start`.
    #[track_caller]
    fn refuses(&mut self, map: &str, start: &str) {
        let error = self.convert(map).map(drop).expect_err(start);
        assert!(error.starts_with(&format!("level.tmx{start}")), "{error}");
        assert!(error.rsplit_once(": ").is_some(), "no way out in: {error}");
    }

    /// Asserts that the latest conversion gave one warning for each of `parts`.
    #[track_caller]
    fn warned(&self, parts: &[&str]) {
        let warnings: Vec<_> = self.files.warnings().iter().map(|it| it.to_string()).collect();
        assert_eq!(warnings.len(), parts.len(), "{warnings:#?}");
        for (warning, part) in warnings.iter().zip(parts) {
            assert!(warning.contains(part), "no {part:?} in {warning:?}");
        }
    }
}

/// Asserts the size and the pixels of the preview.
#[track_caller]
fn assert_shows(room: &Room, size: [usize; 2], expected: impl Fn(usize, usize) -> Pixel) {
    assert_eq!(room.size_in_pixels(), size);
    let mut y = 0;
    let compared = room.draw(|line| {
        let wrong = (0..size[0]).find(|&x| reduce(line[x]) != expected(x, y));
        y += 1;
        wrong.map_or(Ok(()), |x| Err((x, y - 1)))
    });
    assert_eq!((compared, y), (Ok(()), size[1]));
}

/// Asserts the pixels of the preview, with its tile objects.
#[track_caller]
fn assert_level_shows(level: &Level, expected: impl Fn(usize, usize) -> Pixel) {
    let mut y = 0;
    let compared = level.draw(|line| {
        let wrong = (0..line.len()).find(|&x| reduce(line[x]) != expected(x, y));
        y += 1;
        wrong.map_or(Ok(()), |x| Err((x, y - 1)))
    });
    assert_eq!(compared, Ok(()));
}
