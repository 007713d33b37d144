//! A small change to a scene of sprites must be a small change of cost.
//!
//! Each figure is the cycles of drawing a frame and of the commit's work before VBlank. The bounds
//! hold with overflow checks too.

use core::hint::black_box;

use vblank::hw::mmio::VCOUNT;
use vblank::hw::timer::Stopwatch;
use vblank::math::{Fixed16, Matrix};
use vblank::prelude::*;
use vblank::video::sprite::{Part, Picture, Placed, SharedMatrix};
use vblank::video::{Depth, Pixels, TileData};

static WORDS: [u32; 1024] = [0x1111_1111; _];

/// A sheet of four pictures with these parts, starting at these tiles.
macro_rules! sheet {
    ($width:expr, $height:expr, $depth:ident, $tiles:expr, $($part:expr),+) => {{
        const PARTS: &[Part] = &[$(Part::new($part.0, $part.1, $part.2, $part.3, 0)),+];
        const PICTURES: &[Picture] = &[
            Picture::new($tiles[0], PARTS),
            Picture::new($tiles[1], PARTS),
            Picture::new($tiles[2], PARTS),
            Picture::new($tiles[3], PARTS),
        ];
        const TILES: TileData = TileData::new(Depth::$depth, Pixels::new(&WORDS));
        const { &SpriteSheet::new($width, $height, TILES, &[Color::RED; 16], PICTURES) }
    }};
}

const SQUARE: &SpriteSheet = sheet!(16, 16, Colors16, [0, 4, 8, 12], (0, 0, 16, 16));
const TALL: &SpriteSheet = sheet!(16, 24, Colors16, [0, 8, 16, 24], (0, 0, 16, 32));
/// As `TALL`, with each picture cut to its own outline.
static TRIMMED: SpriteSheet = SpriteSheet::new(
    16,
    24,
    TileData::new(Depth::Colors16, Pixels::new(&WORDS)),
    &[Color::RED; 16],
    &[
        Picture::new(0, &[Part::new(0, 1, 16, 32, 0)]),
        Picture::new(8, &[Part::new(1, 0, 16, 32, 0)]),
        Picture::new(16, &[Part::new(2, 2, 16, 32, 0)]),
        Picture::new(24, &[Part::new(0, 8, 16, 16, 0)]),
    ],
);
const QUARTERED: &SpriteSheet = sheet!(
    24,
    24,
    Colors16,
    [0, 4, 8, 12],
    (0, 0, 16, 16),
    (16, 0, 8, 16),
    (0, 16, 16, 8),
    (16, 16, 8, 8)
);

/// What a scene may draw with.
struct Props {
    sprite: Sprite,
    palette: Palette,
    shared: SharedMatrix,
    offset: Vec2<i32>,
}

type Scene = fn(&mut Display, &Props, i32);

/// One loop with these options, as ROM code and as `#[iwram]` code.
macro_rules! scenes {
    (|$placed:ident, $props:ident, $n:ident| $options:expr) => {{
        #[inline(always)]
        fn draw(display: &mut Display, $props: &Props, count: i32) {
            let mut $n = 0;
            while $n < count {
                let position = vec2($n.wrapping_mul(41) & 127, $n.wrapping_mul(53) & 127);
                let $placed: Placed<'_> =
                    $props.sprite.at(position + $props.offset).picture($n as usize & 3);
                if let Err(error) = display.draw($options) {
                    refused(error);
                }
                $n += 1;
            }
        }
        #[inline(never)]
        fn in_rom(display: &mut Display, props: &Props, count: i32) {
            draw(display, props, count);
        }
        #[vblank::iwram]
        fn in_iwram(display: &mut Display, props: &Props, count: i32) {
            draw(display, props, count);
        }
        [in_rom as Scene, in_iwram]
    }};
}

#[cold]
fn refused(error: vblank::video::sprite::DrawError) -> ! {
    panic!("{error}")
}

const PLAIN: [Scene; 2] = scenes!(|placed, props, n| placed);

#[inline(always)]
const fn widened(by: i32) -> Matrix {
    Matrix { pa: Fixed16::from_bits(256 + by as i16), ..Matrix::IDENTITY }
}

struct Bench<'a> {
    display: &'a mut Display,
    clock: Stopwatch<'a, 2, 3>,
    offset: Vec2<i32>,
}

impl<'a> Bench<'a> {
    fn new(gba: &'a mut Gba) -> Self {
        let clock = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
        Self { display: &mut gba.display, clock, offset: vec2(0, 0) }
    }

    /// The cycles of the draws, and those of the commit to the nearest line.
    fn cost(
        &mut self,
        scenes: [Scene; 2],
        sheet: &'static SpriteSheet,
        count: i32,
    ) -> [(u32, u32); 2] {
        let display = &mut *self.display;
        display.blank(Color::BLACK);
        let props = Props {
            sprite: Sprite::load(display, sheet).unwrap(),
            palette: Palette::load(display, Plane::Sprites, &[Color::BLUE]).unwrap(),
            shared: SharedMatrix::new(widened(9)),
            offset: self.offset,
        };
        scenes.map(|scene| {
            scene(display, &props, count);
            display.commit();
            let start = self.clock.cycles();
            black_box(scene)(display, &props, count);
            let draws = self.clock.cycles() - start;
            while VCOUNT.read() != 0 {}
            display.commit();
            // The load counts from the start of VBlank, 68 lines before line 0.
            (draws, (display.cpu_load() - 68 * 100 / 228) * 2809)
        })
    }

    /// Checks the draws' cycles in percent of `base`, from ROM and from IWRAM.
    #[track_caller]
    fn bound(&mut self, name: &str, cost: [(u32, u32); 2], base: [(u32, u32); 2], most: [u32; 2]) {
        let percent = [0, 1].map(|place| 100 * cost[place].0 / base[place].0);
        info!("{name}: {} and {} cycles, {percent:?}%", cost[0].0, cost[1].0);
        assert!(percent[0] <= most[0] && percent[1] <= most[1], "{name}: {percent:?}%");
    }
}

#[vblank::test(allow(sprite_budget))]
fn sheets_cost_alike(mut gba: Gba) {
    let mut bench = Bench::new(&mut gba);
    let base = bench.cost(PLAIN, SQUARE, 128);
    for (name, sheet, count, most) in [
        ("a repeat", sheet!(16, 16, Colors16, [0, 4, 0, 8], (0, 0, 16, 16)), 128, [101, 101]),
        ("256 colours", sheet!(16, 16, Colors256, [0, 4, 8, 12], (0, 0, 16, 16)), 128, [101, 101]),
        ("8x8", sheet!(8, 8, Colors16, [0, 1, 2, 3], (0, 0, 8, 8)), 128, [101, 101]),
        ("64x64", sheet!(64, 64, Colors16, [0, 64, 0, 64], (0, 0, 64, 64)), 128, [101, 101]),
        ("16x24", TALL, 128, [101, 101]),
        ("trimmed", &TRIMMED, 128, [235, 310]),
        ("four parts", QUARTERED, 32, [90, 120]),
    ] {
        let cost = bench.cost(PLAIN, sheet, count);
        bench.bound(name, cost, base, most);
    }
    for (name, offset, most) in
        [("at the edges", vec2(-8, 100), [115, 115]), ("off screen", vec2(300, 0), [100, 100])]
    {
        bench.offset = offset;
        let cost = bench.cost(PLAIN, SQUARE, 128);
        bench.bound(name, cost, base, most);
    }
    let cost = bench.cost(PLAIN, QUARTERED, 128);
    bench.bound("four parts off screen", cost, base, [100, 100]);
}

#[vblank::test(allow(sprite_budget))]
fn options_cost_alike(mut gba: Gba) {
    let mut bench = Bench::new(&mut gba);
    let base = bench.cost(PLAIN, SQUARE, 128);
    let turned = scenes!(|placed, props, n| placed.transform(widened(n & 31)).double_size());
    for (name, scenes, most) in [
        ("palette", scenes!(|placed, props, n| placed.palette(&props.palette)), [160, 140]),
        ("flips", scenes!(|placed, props, n| placed.flip_x(n & 1 == 0).translucent()), [145, 140]),
        (
            "order",
            scenes!(|placed, props, n| placed.depth(n as i16).priority(Priority::Far)),
            [135, 120],
        ),
        ("expendable", scenes!(|placed, props, n| placed.expendable()), [120, 120]),
        (
            "shared matrix",
            scenes!(|placed, props, n| placed.shared_transform(&props.shared)),
            [145, 150],
        ),
        ("32 matrices", turned, [250, 300]),
    ] {
        let cost = bench.cost(scenes, SQUARE, 128);
        bench.bound(name, cost, base, most);
    }
    let base = bench.cost(turned, SQUARE, 128);
    for (name, sheet, count, most) in
        [("turned 16x24", TALL, 128, [360, 500]), ("four turned parts", QUARTERED, 32, [190, 270])]
    {
        let cost = bench.cost(turned, sheet, count);
        bench.bound(name, cost, base, most);
    }
}

#[vblank::test(allow(sprite_budget))]
fn cost_grows_with_the_count_and_no_faster(mut gba: Gba) {
    let mut bench = Bench::new(&mut gba);
    bench.display.set_flicker(true);
    let scattered = scenes!(|placed, props, n| {
        let placed = placed.depth(n.wrapping_mul(7919) as i16).priority(Priority::Near);
        if n == 0 { placed.pinned() } else { placed }
    });
    for (scenes, most_each) in [(PLAIN, 185), (scattered, 480)] {
        for count in [8, 24, 25, 128, 129, 256, 384] {
            let [(draws, commit), _] = bench.cost(scenes, SQUARE, count);
            info!("{count}: {draws} + {commit}");
            assert!(
                draws + commit <= 3000 + most_each * count as u32,
                "{count}: {draws} + {commit}"
            );
        }
    }
}
