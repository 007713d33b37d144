use std::f64::consts::TAU;

use vblank_assets::image::{CLEAR, Image};
use vblank_host_tests::*;

use super::{Canvas, art};

const HORIZON: usize = 56;

struct Scene {
    ruins: Image,
    submerged: Image,
    sea: Image,
    sun: Image,
    fish: Image,
}

fn sine(time: usize, period: usize, degrees: usize) -> f64 {
    (TAU * (time as f64 / period as f64 + degrees as f64 / 360.0)).sin()
}

/// The whole numbers that a computation in fixed point may make of `exact`.
fn roundings(exact: f64, slack: f64) -> std::ops::RangeInclusive<i32> {
    (exact - slack).round() as i32..=(exact + slack).round() as i32
}

/// The colours that a gradient through `stops` may have on `line`.
fn gradient(stops: &[(usize, [f64; 3])], line: usize) -> Vec<u16> {
    let above = stops.iter().rfind(|stop| stop.0 <= line).unwrap();
    let below = stops.iter().find(|stop| stop.0 >= line).unwrap_or(above);
    let part = (line - above.0) as f64 / (below.0 - above.0).max(1) as f64;
    let color = |level: i32| {
        let [red, green, blue] = [0, 1, 2].map(|n| {
            (above.1[n] + (below.1[n] - above.1[n]) * f64::from(level) / 32.0).round() as u16
        });
        rgb(red, green, blue)
    };
    roundings(32.0 * part, 0.01).map(color).collect()
}

impl Scene {
    fn load() -> Self {
        let [ruins, submerged, sea, sun, fish] = ["ruins", "submerged", "sea", "sun", "fish"]
            .map(|name| art(&format!("water/{name}.png")));
        Self { ruins, submerged, sea, sun, fish }
    }

    /// Every way that line `y` may look at `time`, before the fish.
    fn lines(&self, time: usize, y: usize, water: usize) -> Vec<(Vec<u16>, Vec<bool>)> {
        let wavy = |base: usize, amplitude: f64, period, degrees| match y.checked_sub(water) {
            Some(depth) => {
                roundings(base as f64 + amplitude * sine(time, period, degrees * depth), 0.1)
            }
            None => base as i32..=base as i32,
        };
        let sky = [(0, [7., 8., 20.]), (26, [20., 13., 22.]), (55, [31., 22., 15.])];
        let deep = [(water, [5., 16., 22.]), (water + 70, [1., 6., 14.])];
        let (backdrops, seas): (_, Vec<(i32, usize)>) = if y < HORIZON {
            let slowness = [(38, 16), (20, 8), (0, 4)].iter().find(|band| y >= band.0).unwrap().1;
            (gradient(&sky, y), vec![((time / slowness) as i32, y)])
        } else if y < water {
            let exact = 63.0 * (y - HORIZON) as f64 / (water - 1 - HORIZON) as f64;
            let rows = exact as usize..=(exact + 0.21) as usize;
            (vec![0], rows.map(|row| ((time * (row + 4) / 64) as i32, 64 + row)).collect())
        } else {
            (
                gradient(&deep, y),
                wavy(time / 4, 3.0, 128, 8).map(|x| (x, 128 + y - water)).collect(),
            )
        };
        let mut lines = Vec::new();
        for ruins_x in wavy(time / 2, 2.0, 64, 15) {
            for (&(sea_x, row), &backdrop) in
                seas.iter().flat_map(|sea| backdrops.iter().map(move |color| (sea, color)))
            {
                let pixel = |x: i32| {
                    let ruin = self.ruin((x + ruins_x).rem_euclid(512) as usize, y, y >= water);
                    let sea = self.sea.pixel((x + sea_x).rem_euclid(256) as usize, row);
                    let sun = if y < HORIZON { self.sun.pixel(x as usize, y) } else { CLEAR };
                    let color = [ruin, sea, sun].into_iter().find(|&color| color != CLEAR);
                    (color.unwrap_or(backdrop), ruin != CLEAR)
                };
                lines.push((0..240).map(pixel).unzip());
            }
        }
        lines
    }

    fn ruin(&self, x: usize, y: usize, submerged: bool) -> u16 {
        match self.ruins.pixel(x, y) {
            dry if dry == CLEAR || !submerged => dry,
            _ => self.submerged.pixel(
                8 * usize::from(self.ruins.indexed.as_ref().unwrap().indices[512 * y + x]),
                0,
            ),
        }
    }

    /// The picture of `time`, with each rounding settled as in `shown` where it can be.
    fn picture(&self, time: usize, shown: &Picture) -> Picture {
        let mut fish = Canvas(vec![CLEAR; 240 * 160]);
        for (n, depth) in [(10, 119), (9, 126), (2, 114), (1, 121), (0, 112)] {
            let x = ((time / 3 + 19 * n) % 300) as i32 - 20;
            fish = fish.with([x, depth], &self.fish, [16, 16], (time / 12 + n) % 2);
        }
        let pictures = roundings(94.0 + 14.0 * sine(time, 512, 0), 0.1).map(|water| {
            let line = |y: usize| {
                let lines =
                    self.lines(time, y, water as usize).into_iter().map(|(line, covered)| {
                        let with_fish = |x: usize| match fish.0[240 * y + x] {
                            color if color == CLEAR || covered[x] => line[x],
                            color => color,
                        };
                        (0..240).map(with_fish).collect::<Vec<_>>()
                    });
                lines.max_by_key(|line| line == shown.line(y)).unwrap()
            };
            Canvas((0..160).flat_map(line).collect())
        });
        pictures.max_by_key(|canvas| canvas.is(shown)).unwrap().picture()
    }
}

/// Stops at the first picture, whose time is 0.
fn boot() -> Console {
    let mut gba = example("water");
    while gba.picture().pixels().iter().all(|&color| color == 0x7FFF || color == 0) {
        assert!(gba.step().number < 30, "nothing shows");
    }
    gba
}

#[test]
fn every_line_follows_the_model_while_music_plays() {
    let (scene, mut gba) = (Scene::load(), boot());
    for time in (0..520).step_by(47) {
        let shown = gba.picture();
        shown.assert_matches(&scene.picture(time, &shown));
        assert!(gba.run(47).worst_busy() < Frame::CYCLES / 2);
    }
    assert!(gba.take_audio().iter().any(|[left, _]| left.unsigned_abs() > 2000));
}

#[test]
fn overruns_halve_the_rate_and_leave_each_picture_whole() {
    let (scene, mut gba) = (Scene::load(), boot());
    gba.hold(Key::B);
    for time in (0..12).map(|frame| 1 + frame / 2) {
        gba.step();
        let shown = gba.picture();
        shown.assert_matches(&scene.picture(time, &shown));
    }
}
