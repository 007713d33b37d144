//! Random walks through random rooms, with teleports and changed cells. Every frame must equal a
//! full redraw, also while the next is being prepared.

use bytemuck::cast_slice;
use vblank_host_tests::{Console, Picture, scenario};

const TILES: i32 = 24;
const SCROLL: i32 = 1;
const SET_CELL: i32 = 2;
const TRANSFORM: i32 = 3;

struct Dice(u64);

impl Dice {
    fn between(&mut self, low: i32, high: i32) -> i32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        low + (self.0 >> 33) as i32 % (high - low + 1)
    }

    fn one_in(&mut self, count: i32) -> bool {
        self.between(1, count) == 1
    }
}

#[derive(Clone, Copy, Debug)]
struct Kind {
    /// In tiles.
    metatile: [i32; 2],
    /// In cells.
    size: [i32; 2],
    layers: usize,
    metatiles: i32,
    bits: i32,
    affine: bool,
    /// The size of the hardware map, in pixels, if it holds the whole room.
    whole: Option<[i32; 2]>,
}

const PLAIN: Kind = Kind {
    metatile: [2, 2],
    size: [45, 40],
    layers: 2,
    metatiles: 30,
    bits: 4,
    affine: false,
    whole: None,
};
const AFFINE: Kind = Kind { bits: 8, affine: true, ..PLAIN };

struct Layer {
    offset: [i32; 2],
    parallax: [i32; 2],
    /// Which of the two sets.
    tiles: usize,
    cells: Vec<u16>,
}

struct Model {
    kind: Kind,
    colors: Vec<u16>,
    table: Vec<u16>,
    /// An index for each pixel.
    tiles: [Vec<u8>; 2],
    layers: Vec<Layer>,
    /// The room's point at the screen's corner, then the matrix, all in 256ths.
    view: [i32; 6],
}

impl Kind {
    /// An index below `count`, a bank at bit `bank` and two flips at bit `flips`, where it can
    /// have those.
    fn entry(self, dice: &mut Dice, count: i32, bank: i32, flips: i32) -> u16 {
        let bank = if self.bits == 4 && count <= 1024 { dice.between(0, 1) << bank } else { 0 };
        let flips = if self.affine { 0 } else { dice.between(-2, 3).max(0) << flips };
        (dice.between(0, count - 1) | bank | flips) as u16
    }

    fn cell(self, dice: &mut Dice) -> u16 {
        self.entry(dice, self.metatiles, 10, 14)
    }
}

impl Model {
    fn new(kind: Kind, dice: &mut Dice) -> Self {
        let entries = kind.metatiles * kind.metatile[0] * kind.metatile[1];
        let layer = |number: usize, dice: &mut Dice| Layer {
            offset: [(); 2].map(|()| if number == 1 { dice.between(-20, 20) } else { 0 }),
            parallax: [[256, 256], [256, 256], [128, 77], [400, 0]][number],
            tiles: usize::from(number == 1),
            cells: (0..kind.size[0] * kind.size[1]).map(|_| kind.cell(dice)).collect(),
        };
        let top = if kind.bits == 4 { 15 } else { 47 };
        let mut index = |n| if n < 64 || dice.one_in(2) { 0 } else { dice.between(1, top) as u8 };
        Self {
            kind,
            tiles: [(); 2].map(|()| (0..64 * TILES).map(&mut index).collect()),
            colors: (0..48).map(|n| 683 * n).collect(),
            table: (0..entries).map(|_| kind.entry(dice, TILES, 12, 10)).collect(),
            layers: (0..kind.layers).map(|number| layer(number, dice)).collect(),
            view: [0, 0, 256, 0, 0, 256],
        }
    }

    fn send(&self, gba: &mut Console) {
        let Kind { metatile: [across, down], size, bits, affine, whole, layers, .. } = self.kind;
        let mut bytes = Vec::new();
        let mut list = |items: &[u8]| {
            bytes.extend((items.len() as u32).to_le_bytes().iter().chain(items));
            bytes.resize(bytes.len().next_multiple_of(4), 0);
        };
        let (affine, whole) = (affine.into(), whole.is_some().into());
        list(cast_slice(&[size[0], across, down, bits, affine, whole, layers as i32]));
        list(cast_slice(&self.colors));
        list(cast_slice(&self.table));
        for tiles in &self.tiles {
            let pairs: Vec<_> = tiles.chunks(2).map(|pair| pair[0] | pair[1] << 4).collect();
            list(if bits == 4 { &pairs } else { tiles });
        }
        for Layer { offset, parallax, tiles, cells } in &self.layers {
            list(cast_slice(&[offset[0], offset[1], parallax[0], parallax[1], *tiles as i32]));
            list(cast_slice(cells));
        }
        bytes.resize(bytes.len().next_multiple_of(1024), 0);
        for (address, chunk) in
            (gba.address_of("rooms::WORLD")..).step_by(1024).zip(bytes.as_chunks().0)
        {
            gba.write::<[u8; 1024]>(address, *chunk);
        }
    }

    fn obey(&mut self, order: [i32; 7]) {
        match order {
            [SCROLL, x, y, ..] => self.view = [x << 8, y << 8, 256, 0, 0, 256],
            [SET_CELL, layer, x, y, cell, ..] => {
                self.layers[layer as usize].cells[(y * self.kind.size[0] + x) as usize] =
                    cell as u16;
            }
            [_, view @ ..] => self.view = view,
        }
    }

    /// The entry of the palette at a pixel of `layer`, or 0.
    fn index(&self, layer: &Layer, mut x: i32, mut y: i32) -> usize {
        let Kind { metatile, size, metatiles, .. } = &self.kind;
        if let (Some(map), false) = (self.kind.whole, self.kind.affine) {
            (x, y) = (x & (map[0] - 1), y & (map[1] - 1));
        }
        let (width, height) = (8 * metatile[0], 8 * metatile[1]);
        if x < 0 || y < 0 || x >= size[0] * width || y >= size[1] * height {
            return 0;
        }
        let cell = layer.cells[(y / height * size[0] + x / width) as usize] as i32;
        let x = if cell & 1 << 14 == 0 { x % width } else { width - 1 - x % width };
        let y = if cell & 1 << 15 == 0 { y % height } else { height - 1 - y % height };
        let (number, bank) =
            if *metatiles > 1024 { (cell & 0x3FFF, 0) } else { (cell & 1023, cell >> 10 & 15) };
        let entry =
            self.table[((number * metatile[1] + y / 8) * metatile[0] + x / 8) as usize] as i32;
        let x = if entry & 1 << 10 == 0 { x % 8 } else { 7 - x % 8 };
        let y = if entry & 1 << 11 == 0 { y % 8 } else { 7 - y % 8 };
        match self.tiles[layer.tiles][(64 * (entry & 1023) + 8 * y + x) as usize] {
            0 => 0,
            index => (16 * (bank + (entry >> 12))) as usize + index as usize,
        }
    }

    fn picture(&self) -> Picture {
        let [left, top, pa, pb, pc, pd] = self.view;
        // Parallax goes by the pixel in the middle of the screen.
        let camera =
            [((left + 120 * pa + 80 * pb) >> 8) - 120, ((top + 120 * pc + 80 * pd) >> 8) - 80];
        let shift = |layer: &Layer| {
            [0, 1].map(|axis| {
                ((camera[axis] * layer.parallax[axis]) >> 8) - camera[axis] - layer.offset[axis]
            })
        };
        let shifts: Vec<_> = self.layers.iter().map(shift).collect();
        Picture::from_fn(|x, y| {
            let (x, y) = (x as i32, y as i32);
            let (x, y) = ((left + pa * x + pb * y) >> 8, (top + pc * x + pd * y) >> 8);
            let (mut layer, mut index) = (shifts.len(), 0);
            while layer > 0 && index == 0 {
                layer -= 1;
                index = self.index(&self.layers[layer], x + shifts[layer][0], y + shifts[layer][1]);
            }
            self.colors[index]
        })
    }
}

/// One frame's orders: changes of cells in and just around the view, and one to four moves.
fn orders(kind: Kind, dice: &mut Dice, at: &mut [i32; 2]) -> Vec<[i32; 7]> {
    let mut orders = Vec::new();
    let speed = [2, 8, 8, 12, 50, 200, 0][dice.between(0, 6) as usize];
    for speed in [speed, 8, speed, 20].into_iter().take(dice.between(-1, 4).max(1) as usize) {
        *at = [0, 1].map(|axis| {
            let (low, high) = (-60, 8 * kind.size[axis] * kind.metatile[axis] - 100);
            let near = (at[axis] + dice.between(-speed, speed)).clamp(low, high);
            if speed == 0 { dice.between(low, high) } else { near }
        });
        orders.push(if kind.affine && !dice.one_in(4) {
            // No corner of the screen is over 216 pixels from its centre.
            let [pa, pb, pc, pd] = [(); 4].map(|()| dice.between(-275, 275));
            let [x, y] = [120 * (256 - pa) - 80 * pb, 80 * (256 - pd) - 120 * pc];
            [TRANSFORM, 256 * at[0] + x + dice.between(0, 255), 256 * at[1] + y, pa, pb, pc, pd]
        } else {
            [SCROLL, at[0], at[1], 0, 0, 0, 0]
        });
    }
    for _ in 0..dice.between(-3, 4) {
        let [x, y] = [0, 1].map(|axis| {
            let pixel = at[axis] + dice.between(-24, [264, 184][axis]);
            (pixel / (8 * kind.metatile[axis])).clamp(0, kind.size[axis] - 1)
        });
        let layer = dice.between(0, kind.layers as i32 - 1);
        let order = [SET_CELL, layer, x, y, kind.cell(dice).into(), 0, 0];
        orders.insert(dice.between(0, orders.len() as i32) as usize, order);
    }
    orders
}

fn give(gba: &mut Console, orders: &[[i32; 7]]) {
    let mut all = [[0; 7]; 8];
    all[..orders.len()].copy_from_slice(orders);
    let address = gba.address_of("rooms::ORDERS");
    (address..).step_by(28).zip(all).for_each(|(address, order)| gba.write(address, order));
}

/// `VBLANK_WALK` makes each walk that many frames long.
fn walk(kind: Kind) {
    let frames = std::env::var("VBLANK_WALK").map_or(60, |frames| frames.parse().unwrap());
    let dice = &mut Dice((kind.size[0] * 1000 + kind.size[1]) as u64);
    let mut model = Model::new(kind, dice);
    let mut gba = scenario("rooms::steered");
    gba.run(10);
    model.send(&mut gba);
    give(&mut gba, &[[SCROLL, 0, 0, 0, 0, 0, 0]]);
    gba.run(15);
    let mut at = [0, 0];
    for _ in 0..frames {
        let orders = orders(kind, dice, &mut at);
        let moves = orders.iter().filter(|order| order[0] != SET_CELL).count();
        give(&mut gba, &orders);
        let (shown, mut frames) = (model.picture(), 0);
        while frames == 0 || gba.read_static::<i32>("rooms::ORDERS") != 0 {
            // Each jump of every layer can take most of a frame, as their cells are in EWRAM here.
            // The dev profile's overflow checks can take one more.
            let most =
                moves - usize::from(!kind.affine) + usize::from(!vblank_host_tests::is_release());
            assert!(frames <= most, "{orders:?} took too long");
            gba.step();
            gba.picture().assert_matches(&shown);
            frames += 1;
        }
        orders.into_iter().for_each(|order| model.obey(order));
    }
}

#[test]
fn four_layers_with_parallax() {
    walk(Kind { layers: 4, ..PLAIN });
}

#[test]
fn metatiles_of_one_tile_and_over_1024_of_them() {
    walk(Kind { metatile: [1, 1], size: [90, 70], metatiles: 1500, ..PLAIN });
}

#[test]
fn odd_metatiles_in_256_colours() {
    walk(Kind { metatile: [3, 5], size: [31, 17], bits: 8, ..PLAIN });
}

#[test]
fn a_room_smaller_than_the_screen() {
    walk(Kind { metatile: [4, 1], size: [5, 13], layers: 1, ..PLAIN });
}

#[test]
fn whole_rooms() {
    walk(Kind { metatile: [4, 2], size: [16, 13], whole: Some([512, 256]), ..PLAIN });
    walk(Kind { size: [29, 32], whole: Some([512, 512]), ..PLAIN });
}

#[test]
fn streamed_affine_rooms() {
    walk(Kind { size: [70, 50], ..AFFINE });
    walk(Kind { metatile: [3, 3], size: [33, 47], layers: 1, ..AFFINE });
}

#[test]
fn a_whole_affine_room() {
    walk(Kind { metatile: [3, 3], size: [21, 19], whole: Some([512, 512]), ..AFFINE });
}
