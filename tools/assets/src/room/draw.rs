//! A room's picture, from its converted data.

use std::io::Write;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::pictures::Picture;
use super::{Layer, Level, Room};
use crate::image::{CLEAR, Image, Rgba, expand};
use crate::tiles;

/// What a preview shows beside a room's cells.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// For each layer, the pixels after which it repeats across and down, if it does.
    pub periods: Vec<[Option<usize>; 2]>,
    /// From back to front.
    pub figures: Vec<Figure>,
}

/// A tile object.
#[derive(Clone, Debug)]
pub struct Figure {
    pub picture: Arc<Picture>,
    pub corner: [i32; 2],
    pub flips: [bool; 2],
    /// How many of the room's layers it is in front of.
    pub layers_behind: usize,
}

impl Figure {
    fn draw(&self, line: &mut [Rgba], y: usize) {
        let Picture { size, ref pixels } = *self.picture;
        let mirror =
            |axis: usize, at: usize| if self.flips[axis] { size[axis] - 1 - at } else { at };
        let y = y.wrapping_sub(self.corner[1] as usize);
        for x in (0..size[0]).take_while(|_| y < size[1]) {
            let pixel = pixels[mirror(1, y) * size[0] + mirror(0, x)];
            let to = line.get_mut(x.wrapping_add(self.corner[0] as usize));
            if let Some(to) = to.filter(|_| pixel != CLEAR) {
                *to = expand(pixel);
            }
        }
    }
}

/// The pixel of a layer, `side` long, that shows at `at`.
fn into_layer(at: usize, offset: i32, side: usize, period: Option<usize>) -> Option<usize> {
    let at = at as i64 - i64::from(offset);
    let inside = |at: i64| (0..side as i64).contains(&at).then_some(at as usize);
    inside(at).or_else(|| inside(at.rem_euclid(period? as i64)))
}

/// Draws layers line by line.
struct Painter<'a> {
    room: &'a Room,
    /// The index in `tiles` of each entry of each set of tiles.
    numbers: FxHashMap<(*const u32, u16), usize>,
    /// Their pixels, or nothing for one that is transparent.
    tiles: Vec<Vec<Rgba>>,
    /// For each layer, which row of tiles it drew last, and those tiles.
    rows: Vec<(usize, Vec<usize>)>,
}

impl Painter<'_> {
    fn draw(&mut self, line: &mut [Rgba], y: usize, index: usize, periods: [Option<usize>; 2]) {
        let room = self.room;
        let [width, height] = room.size_in_pixels();
        let Layer { offset, cells, tiles, .. } = &room.layers[index];
        let Some(y) = into_layer(y, offset[1], height, periods[1]) else { return };
        if self.rows[index].0 != y / 8 {
            let set = tiles.as_ref().unwrap_or(&room.tiles);
            let number = |x| {
                let entry = room.entry(cells, x, y / 8);
                *self.numbers.entry((set.as_ptr(), entry)).or_insert_with(|| {
                    self.tiles.push(room.pixels(set, entry));
                    self.tiles.len() - 1
                })
            };
            self.rows[index] = (y / 8, (0..width / 8).map(number).collect());
        }
        let row = &self.rows[index].1;
        let cover = |to: &mut Rgba, from: &Rgba| *to = if from[3] == 0 { *to } else { *from };
        let pixels =
            |tile: usize| self.tiles[tile].get(y % 8 * 8..y % 8 * 8 + 8).unwrap_or_default();
        if offset[0] == 0 {
            for (to, &tile) in line.chunks_mut(8).zip(row) {
                to.iter_mut().zip(pixels(tile)).for_each(|(to, from)| cover(to, from));
            }
            return;
        }
        for (x, to) in line.iter_mut().enumerate() {
            let x = into_layer(x, offset[0], width, periods[0]);
            if let Some(from) = x.and_then(|x| pixels(row[x / 8]).get(x % 8)) {
                cover(to, from);
            }
        }
    }
}

impl Level {
    /// As [`Room::draw`], with its visible tile objects among the layers, if their pictures were
    /// kept.
    pub fn draw<E>(&self, take: impl FnMut(&[Rgba]) -> Result<(), E>) -> Result<(), E> {
        self.room.draw_scene(&self.scene, take)
    }

    /// What [`draw`](Self::draw) gives, as a PNG file.
    pub fn to_png(&self) -> std::io::Result<Vec<u8>> {
        self.room.scene_to_png(&self.scene)
    }
}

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
    pub fn draw<E>(&self, take: impl FnMut(&[Rgba]) -> Result<(), E>) -> Result<(), E> {
        self.draw_scene(&Scene::default(), take)
    }

    fn draw_scene<E>(
        &self,
        scene: &Scene,
        mut take: impl FnMut(&[Rgba]) -> Result<(), E>,
    ) -> Result<(), E> {
        let [width, height] = self.size_in_pixels();
        let rows = vec![(usize::MAX, Vec::new()); self.layers.len()];
        let mut painter =
            Painter { room: self, numbers: FxHashMap::default(), tiles: Vec::new(), rows };
        let mut line = vec![[0; 4]; width];
        for y in 0..height {
            line.fill([0; 4]);
            for index in 0..=self.layers.len() {
                let figures = scene.figures.iter().filter(|it| it.layers_behind == index);
                figures.for_each(|figure| figure.draw(&mut line, y));
                if self.layers.get(index).is_some_and(|layer| layer.drawn) {
                    let periods = scene.periods.get(index).copied().unwrap_or_default();
                    painter.draw(&mut line, y, index, periods);
                }
            }
            take(&line)?;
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
        self.scene_to_png(&Scene::default())
    }

    fn scene_to_png(&self, scene: &Scene) -> std::io::Result<Vec<u8>> {
        let [width, height] = self.size_in_pixels();
        let mut file = Vec::new();
        let mut writer = crate::image::png_writer(&mut file, width, height)?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        self.draw_scene(scene, |line| stream.write_all(line.as_flattened()))?;
        stream.finish()?;
        writer.finish()?;
        Ok(file)
    }
}
