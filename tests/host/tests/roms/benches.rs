//! The benchmarks really do their work. Those of the bars, the interrupt and the sprites are tested
//! beside their kin.

use std::f64::consts::TAU;
use std::fs::{self, File};
use std::io::BufReader;

use vblank_host_tests::{Console, Picture, example, rgb, root};

/// Boots a ROM, and stops at its first picture.
fn shown(name: &str) -> Console {
    let mut gba = example(name);
    loop {
        assert!(gba.step().number < 30, "{name} shows nothing");
        let picture = gba.picture();
        if picture.pixels().iter().any(|&color| color != picture.pixel(0, 0)) {
            return gba;
        }
    }
}

/// The colour of each pixel of the 64×64 tile set, where transparent is black.
fn tiles() -> impl Fn(usize, usize) -> u16 {
    let file = File::open(root().join("benches/assets/tiles.png")).unwrap();
    let mut rgba = vec![0; 64 * 64 * 4];
    png::Decoder::new(BufReader::new(file)).read_info().unwrap().next_frame(&mut rgba).unwrap();
    move |x, y| {
        let level = |channel| u16::from(rgba[4 * (64 * y + x) + channel] >> 3);
        if level(3) == 0 { 0 } else { rgb(level(0), level(1), level(2)) }
    }
}

/// The colour of each pixel of a Tiled map, which has one layer of the tile set's 16 squares.
fn map(file: &str) -> impl Fn(usize, usize) -> u16 + use<> {
    let text = fs::read_to_string(root().join("benches/assets").join(file)).unwrap();
    let row = |line: &str| line.split_terminator(',').map(|id| id.parse().ok()).collect();
    let (rows, tiles): (Vec<Vec<usize>>, _) = (text.lines().filter_map(row).collect(), tiles());
    move |x, y| {
        let square = rows[y / 16][x / 16] - 1;
        tiles(square % 4 * 16 + x % 16, square / 4 * 16 + y % 16)
    }
}

/// Each pixel has a colour that `map`, which repeats every 128 pixels, has near `point`.
#[track_caller]
fn assert_samples(
    picture: &Picture,
    map: impl Fn(usize, usize) -> u16,
    point: impl Fn(f64, f64) -> (f64, f64),
) {
    /// The registers' steps of 1/256 add up to this far from the screen's centre.
    const SLACK: f64 = 0.42;
    picture.assert_matches(&Picture::from_fn(|x, y| {
        let (across, down) = point(x as f64, y as f64);
        let [xs, ys] = [across, down]
            .map(|at| [at - SLACK, at + SLACK].map(|at| at.rem_euclid(128.0) as usize));
        let near = [map(xs[0], ys[0]), map(xs[1], ys[0]), map(xs[0], ys[1]), map(xs[1], ys[1])];
        if near.contains(&picture.pixel(x, y)) { picture.pixel(x, y) } else { near[0] }
    }));
}

#[test]
fn affine_turns_once_in_256_frames() {
    let (mut gba, tiles) = (shown("bench_affine"), tiles());
    for frame in (1..300).step_by(37) {
        let (sin, cos) = (f64::from(frame) * TAU / 256.0).sin_cos();
        assert_samples(
            &gba.picture(),
            |x, y| if x < 64 && y < 64 { tiles(x, y) } else { 0 },
            |x, y| {
                let (x, y) = (x - 120.0, y - 80.0);
                (32.0 + x * cos + y * sin, 32.0 - x * sin + y * cos)
            },
        );
        gba.run(37);
    }
}

#[test]
fn mode7_turns_and_slides_over_a_chequered_floor() {
    let mut gba = shown("bench_mode7");
    for frame in (0..300).step_by(37).map(f64::from) {
        let (sin, cos) = (frame * TAU / 256.0).sin_cos();
        assert_samples(
            &gba.picture(),
            |x, y| if x / 64 == y / 64 { rgb(0, 0, 31) } else { rgb(31, 31, 31) },
            |x, y| {
                // The eye is 40 pixels up and 224 from the screen, with the horizon on line -1.
                let zoom = 40.0 / (y + 1.0);
                let (right, ahead) = ((x - 120.0) * zoom, 224.0 * zoom);
                (frame + right * cos + ahead * sin, right * sin - ahead * cos)
            },
        );
        gba.run(37);
    }
}

#[test]
fn load_shows_its_map() {
    shown("bench_load").picture().assert_matches(&Picture::from_fn(map("load.tmx")));
}

#[test]
fn stream_scrolls_to_the_edge_of_its_map_and_back() {
    let (mut gba, map) = (shown("bench_stream"), map("stream.tmx"));
    const EDGE: usize = 1024 - 240;
    for frame in (1..450).step_by(13) {
        let scroll = EDGE - EDGE.abs_diff(2 * frame);
        gba.picture().assert_matches(&Picture::from_fn(|x, y| map(x + scroll, y + scroll)));
        gba.run(13);
    }
}

#[test]
fn mixer_plays_eight_channels_at_their_own_speeds_and_pans() {
    const FRAME: usize = 304;
    /// Where DMA 1 and 2 read two frames of the left and the right side.
    const SOURCES: [u32; 2] = [0x0400_00BC, 0x0400_00C8];
    let expected = |side: f64, sample: usize| -> f64 {
        let heard = (0..8).map(|channel| {
            let at = sample * (161 + 36 * channel) / 256 % 4000;
            let level = f64::from((at * 3 + at * at / 2000) as u8) - 128.0;
            let pan = 0.25 * channel as f64 - 0.875;
            level * 0.25 * (1.0 + side * pan).min(1.0)
        });
        heard.sum::<f64>().clamp(-128.0, 127.0)
    };

    // By now every channel has looped.
    let mut gba = example("bench_mixer");
    gba.run(60);
    let played = gba.take_audio();
    for (index, side) in [-1.0, 1.0].into_iter().enumerate() {
        let buffer = gba.read(SOURCES[index]);
        for half in gba.read_bytes(buffer, 2 * FRAME).chunks(FRAME) {
            let is_frame = |frame: usize| {
                let near = |(at, &ours)| (f64::from(ours as i8) - expected(side, at)).abs() <= 1.0;
                (frame * FRAME..).zip(half).all(near)
            };
            assert!((50..60).any(is_frame), "side {side}: {half:?}");
        }
        let peak = played[played.len() / 2..].iter().map(|pair| pair[index].unsigned_abs()).max();
        assert!(peak > Some(4000), "side {side} reaches only {peak:?}");
    }
}
