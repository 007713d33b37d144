//! The `canvas` benchmark draws what `embedded-graphics` would.

use embedded_graphics::pixelcolor::Gray8;
use embedded_graphics::prelude::*;
use embedded_graphics::primitives::{Circle, Line, PrimitiveStyle, Triangle};
use vblank_assets::Files;
use vblank_assets::image::{Image, reduce};
use vblank_host_tests::{Picture, example, root};

#[test]
fn its_picture_is_that_of_the_same_shapes() {
    let stamp = Image::load(&mut Files::default(), &root().join("benches/games/art/stamp.png"));
    let stamp = stamp.unwrap().indexed.unwrap();
    let mut page = [[1; 240]; 160];
    for (n, (at, &index)) in
        (0..16).flat_map(|n| stamp.indices.iter().enumerate().map(move |it| (n, it)))
    {
        page[8 * n + at / 32][13 * n + at % 32] = index;
    }
    let mut plot =
        |Pixel(at, index): Pixel<Gray8>| page[at.y as usize][at.x as usize] = index.luma();
    for n in 0..32 {
        let line = Line::new(Point::new(n * 7, 0), Point::new(239 - n * 7, 159));
        line.into_styled(PrimitiveStyle::with_stroke(Gray8::new(60), 1))
            .pixels()
            .for_each(&mut plot);
    }
    for n in 0..8 {
        let corners = [(0, 0), (48, 12), (16, 48)].map(|(x, y)| Point::new(x + n * 23, y + 100));
        let style = PrimitiveStyle::with_fill(Gray8::new(130));
        Triangle::from_slice(&corners).into_styled(style).pixels().for_each(&mut plot);
    }
    for n in 0..4 {
        let style = PrimitiveStyle::with_fill(Gray8::new(220));
        Circle::new(Point::new(20 + n * 51, 10), 41)
            .into_styled(style)
            .pixels()
            .for_each(&mut plot);
    }
    let mut gba = example("bench_canvas");
    gba.run(10);
    gba.picture().assert_matches(&Picture::from_fn(|x, y| match page[y][x] {
        0 => 0,
        index => reduce(stamp.palette[usize::from(index)]),
    }));
}
