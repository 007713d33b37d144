//! A room's picture, from its converted data.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::Room;
use crate::image::{Image, Rgba};
use crate::tiles;

impl Room {
    /// The map entry that shows the 8×8 tile at `x`, `y` of a layer's `cells`.
    fn entry(&self, cells: &[u16], x: usize, y: usize) -> u16 {
        let [width, height] = self.metatile_size;
        let cell = cells[y / height * self.size[0] + x / width];
        let x = if cell & 1 << 14 == 0 { x % width } else { width - 1 - x % width };
        let y = if cell & 1 << 15 == 0 { y % height } else { height - 1 - y % height };
        self.metatiles[(usize::from(cell & 0x3FFF) * height + y) * width + x] ^ cell >> 14 << 10
    }

    /// The width and height, in pixels.
    pub fn size_in_pixels(&self) -> [usize; 2] {
        [0, 1].map(|axis| 8 * self.size[axis] * self.metatile_size[axis])
    }

    /// Gives `take` each line of the drawn layers, with their offsets and no parallax. Where
    /// nothing is drawn it is transparent.
    pub fn draw<E>(&self, mut take: impl FnMut(&[Rgba]) -> Result<(), E>) -> Result<(), E> {
        let [width, height] = self.size_in_pixels();
        let mut numbers = FxHashMap::default();
        let mut tiles: Vec<Vec<Rgba>> = Vec::new();
        // Each layer's current row of tiles.
        let mut rows: Vec<Vec<usize>> = vec![Vec::new(); self.layers.len()];
        // With a margin for tiles that are partly outside.
        let mut line = vec![[0; 4]; width + 16];
        for y in 0..height {
            line.fill([0; 4]);
            for (layer, row) in self.layers.iter().zip(&mut rows).filter(|(layer, _)| layer.drawn) {
                let y = y.wrapping_sub(layer.offset[1] as usize);
                if y >= height {
                    continue;
                }
                if y % 8 == 0 || row.is_empty() {
                    let entries = (0..width / 8).map(|x| self.entry(&layer.cells, x, y / 8));
                    let set = layer.tiles.as_ref().unwrap_or(&self.tiles);
                    let number = |entry| {
                        *numbers.entry((set.as_ptr(), entry)).or_insert_with(|| {
                            tiles.push(self.pixels(set, entry));
                            tiles.len() - 1
                        })
                    };
                    *row = entries.map(number).collect();
                }
                for (x, &tile) in row.iter().enumerate() {
                    let left = (8 * x + 8).wrapping_add(layer.offset[0] as usize);
                    let Some(from) = tiles[tile].get(y % 8 * 8..y % 8 * 8 + 8) else { continue };
                    if left <= width + 8 {
                        for (to, from) in line[left..left + 8].iter_mut().zip(from) {
                            *to = if from[3] == 0 { *to } else { *from };
                        }
                    }
                }
            }
            take(&line[8..8 + width])?;
        }
        Ok(())
    }

    /// What `entry` shows, or nothing if that is all transparent.
    fn pixels(&self, set: &[u32], entry: u16) -> Vec<Rgba> {
        let mut image = Image::new(8, 8);
        tiles::draw(&mut image, 0, 0, entry, set, &self.palette);
        if image.rgba.iter().all(|pixel| pixel[3] == 0) { Vec::new() } else { image.rgba }
    }

    /// What [`draw`](Self::draw) gives, as a PNG file. It is never in memory uncompressed.
    pub fn to_png(&self) -> std::io::Result<Vec<u8>> {
        let ([width, height], mut file) = (self.size_in_pixels(), Vec::new());
        let mut writer = crate::image::png_writer(&mut file, width, height)?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        self.draw(|line| stream.write_all(line.as_flattened()))?;
        stream.finish()?;
        writer.finish()?;
        Ok(file)
    }
}
