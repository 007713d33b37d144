//! The demos' Tiled maps, read without the importer. They have CSV layers and one tileset each.

use std::fs;

use vblank_assets::image::{CLEAR, Image};
use vblank_host_tests::root;

use super::art;

const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;

pub struct Map {
    pub text: String,
    pub tileset: Image,
    /// In pixels, as is `size`.
    pub cell: [i32; 2],
    pub size: [i32; 2],
    /// From back to front.
    pub layers: Vec<Vec<u32>>,
}

/// The first value of the attribute `name` in `xml`.
pub fn attribute<'a>(xml: &'a str, name: &str) -> Option<&'a str> {
    xml.split_once(&format!(" {name}=\""))?.1.split('"').next()
}

pub fn numbers<const N: usize>(xml: &str, names: [&str; N]) -> [i32; N] {
    names.map(|name| attribute(xml, name).map_or(0, |value| value.parse().unwrap()))
}

impl Map {
    /// The map `name`.tmx, whose tileset is `name`.png.
    pub fn open(name: &str) -> Self {
        let text = fs::read_to_string(root().join(format!("examples/assets/{name}.tmx"))).unwrap();
        let cell = numbers(&text, ["tilewidth", "tileheight"]);
        let [columns, rows] = numbers(&text, ["width", "height"]);
        let layer = |data: &str| {
            let csv = data.split_once('<').unwrap().0;
            csv.split(',').map(|gid| gid.trim().parse().unwrap()).collect()
        };
        let layers = text.split("encoding=\"csv\">").skip(1).map(layer).collect();
        let size = [columns * cell[0], rows * cell[1]];
        Self { text, tileset: art(&format!("{name}.png")), cell, size, layers }
    }

    /// The tile at a pixel of `layer`, counting from 1, with its flips.
    pub fn gid(&self, layer: usize, [x, y]: [i32; 2]) -> u32 {
        let [width, height] = self.cell;
        self.layers[layer][(y / height * (self.size[0] / width) + x / width) as usize]
    }

    /// Where in the tileset a pixel of `layer` comes from.
    pub fn source(&self, layer: usize, at: [i32; 2]) -> Option<[usize; 2]> {
        let (gid, [width, height]) = (self.gid(layer, at), self.cell);
        let tile = (gid & !(FLIP_X | FLIP_Y)).checked_sub(1)? as i32;
        let within =
            |at, side, flip| if gid & flip == 0 { at % side } else { side - 1 - at % side };
        let columns = self.tileset.width as i32 / width;
        let x = tile % columns * width + within(at[0], width, FLIP_X);
        let y = tile / columns * height + within(at[1], height, FLIP_Y);
        Some([x as usize, y as usize])
    }

    /// The colour of the frontmost layer that has one at this pixel.
    pub fn pixel(&self, at: [i32; 2]) -> u16 {
        let sources = (0..self.layers.len()).rev().filter_map(|layer| self.source(layer, at));
        sources.map(|[x, y]| self.tileset.pixel(x, y)).find(|&color| color != CLEAR).unwrap()
    }
}
