//! The raster bar ROMs and the smallest benchmarks, against their descriptions.

use vblank_host_tests::{Picture, example, rgb};

/// The picture of each frame, from the first on.
pub fn pictures() -> impl Iterator<Item = Picture> {
    let mut bars = [0, 15, 31, 47, 63].map(|top: i32| (top, 2));
    std::iter::repeat_with(move || {
        let picture = Picture::from_fn(|_, y| {
            let mut rows = bars.iter().rev().map(|(top, _)| y as i32 - top);
            rows.find(|k| (0..=30).contains(k)).map_or(0, |k| rgb(2 * k.min(30 - k) as u16, 0, 0))
        });
        for (top, speed) in &mut bars {
            *top += *speed;
            *speed *= if *top >= 129 || *top <= 0 { -1 } else { 1 };
        }
        picture
    })
}

/// Checks a whole bounce of every bar.
fn assert_bars(name: &str) {
    let (mut gba, mut expected) = (example(name), pictures());
    let first = expected.next().unwrap();
    while gba.picture().pixels() != first.pixels() {
        assert!(gba.step().number < 30, "the first picture never came");
    }
    for picture in expected.take(140) {
        gba.step();
        gba.picture().assert_matches(&picture);
    }
    assert_eq!(gba.read::<u16>(0x0400_0000) & 7, if name == "bench_bars" { 0 } else { 4 });
}

#[test]
fn by_table() {
    assert_bars("raster_bars");
}

#[test]
fn by_interrupt() {
    assert_bars("raster_bars_irq");
}

#[test]
fn the_bars_benchmark() {
    assert_bars("bench_bars");
}

#[test]
fn the_idle_and_hblank_benchmarks() {
    let [idle, hblank] = ["bench_idle", "bench_hblank"].map(|name| {
        let mut gba = example(name);
        gba.run(30);
        gba.picture()
    });
    idle.assert_matches(&Picture::from_fn(|_, _| 0));
    hblank.assert_matches(&Picture::from_fn(|_, y| y as u16));
}
