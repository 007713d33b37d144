//! The fireflies demo: night falls on all but the lights, and the net fills the gauge.

use super::*;

const GAUGE_FRAME: u16 = rgb(28, 29, 31);
const GAUGE_FILL: u16 = rgb(31, 29, 8);

#[test]
fn night_falls_on_the_sky_and_the_land_but_not_the_gauge() {
    let mut gba = example("fireflies");
    gba.run(100);
    let day = gba.picture();
    gba.run(500);
    let night = gba.picture();
    // The sky is a raster colour, and the sun a pixel of the bitmap.
    for (x, y) in [(120, 2), (96, 34)] {
        let old = [0, 5, 10].map(|shift| f64::from(day.pixel(x, y) >> shift & 31));
        let grey = 0.299 * old[0] + 0.587 * old[1] + 0.114 * old[2];
        for (n, light) in [12.0, 15.0, 26.0].into_iter().enumerate() {
            let exact = (old[n] + (grey - old[n]) * 14.0 / 32.0) * light / 31.0 - 2.0;
            assert!((f64::from(night.pixel(x, y) >> (5 * n) & 31) - exact).abs() < 0.56);
        }
    }
    assert_eq!([day.pixel(30, 6), night.pixel(30, 6)], [GAUGE_FRAME; 2]);
}

#[test]
fn swinging_the_net_fills_the_gauge_and_misses_no_frame() {
    let mut gba = example("fireflies");
    gba.run(60);
    assert_ne!(gba.picture().pixel(9, 9), GAUGE_FILL);
    for step in 0..60 {
        let way = if step / 15 % 2 == 0 { Key::RIGHT } else { Key::LEFT };
        gba.hold(if step % 2 == 0 { way | Key::A } else { way });
        assert!(gba.run(8).worst_busy() < Frame::CYCLES / 2);
    }
    assert_eq!(gba.picture().pixel(9, 9), GAUGE_FILL);
}
