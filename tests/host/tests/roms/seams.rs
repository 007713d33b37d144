//! A seamless picture has no hole and no cut corner at any angle.

use vblank_host_tests::{Picture, scenario};

/// How far the outline may be from the true one, in pixels of the screen: a part is placed to the
/// nearest pixel, and the matrix has steps of 1/256.
const SLACK: f64 = 1.6;

/// The pixels of row `y` that lie in the turned picture, once that has grown by `margin`.
fn row(y: usize, degrees: u32, scale: f64, margin: f64) -> std::ops::Range<usize> {
    let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
    let rise = y as f64 - 80.0;
    let (mut left, mut right) = (-120.0_f64, 119.0_f64);
    // Each pair of sides bounds `x * slope + offset`.
    for (slope, offset, half) in [(cos, rise * sin, 48.0), (-sin, rise * cos, 24.0)] {
        let reach = half * scale + margin;
        let [a, b] = [-reach, reach].map(|side| (side - offset) / (slope + 1e-12));
        left = left.max(a.min(b));
        right = right.min(a.max(b));
    }
    if left > right {
        0..0
    } else {
        (left.ceil() + 120.0) as usize..(right.floor() + 121.0) as usize
    }
}

fn is_whole(picture: &Picture, degrees: u32, scale: f64) -> bool {
    const WHITE: [u16; 240] = [0x7FFF; _];
    const BLACK: [u16; 240] = [0; _];
    picture.pixels().chunks(240).enumerate().all(|(y, pixels)| {
        let [inside, outline] = [-SLACK, SLACK].map(|margin| row(y, degrees, scale, margin));
        pixels[inside.clone()] == WHITE[inside]
            && pixels[..outline.start] == BLACK[..outline.start]
            && pixels[outline.end..] == BLACK[outline.end..]
    })
}

/// Those of the first `count` angles at which the picture is not whole.
fn faulty_angles(name: &str, scale: f64, count: u32) -> Vec<u32> {
    let mut gba = scenario(&format!("seams::{name}"));
    while gba.read_static::<u32>("SEAMS_TURN") != 1 {
        assert!(gba.step().number < 30, "nothing shows");
    }
    let is_faulty = |&degrees: &u32| {
        assert_eq!(gba.read_static::<u32>("SEAMS_TURN"), degrees + 1);
        let picture = gba.picture();
        gba.step();
        !is_whole(&picture, degrees, scale)
    };
    (0..count).filter(is_faulty).collect()
}

#[test]
fn every_angle_is_whole_at_the_promised_scales() {
    for (name, scale) in
        [("smallest", 0.25), ("own_size", 1.0), ("largest", 1.25), ("doubled", 2.0)]
    {
        assert_eq!(faulty_angles(name, scale, 360), [0_u32; 0], "{name}");
    }
}

#[test]
fn the_same_check_finds_the_cracks_of_a_plain_import() {
    assert!(faulty_angles("without_the_option", 1.0, 40).len() > 20);
}
