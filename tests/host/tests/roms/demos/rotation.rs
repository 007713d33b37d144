use std::f64::consts::TAU;

use vblank_host_tests::*;

use super::map::Map;

#[derive(Clone, Copy)]
struct View {
    pivot: [f64; 2],
    /// In 256ths.
    turns: f64,
    scale: [f64; 2],
    shear: [f64; 2],
}

const HOME: View = View { pivot: [256.0; 2], turns: 0.0, scale: [1.0; 2], shear: [0.0; 2] };

impl View {
    /// The steps in the room for one pixel right and one down, rounded as the registers are.
    fn steps(self) -> [[f64; 2]; 2] {
        let (sin, cos) = (self.turns * TAU / 256.0).sin_cos();
        [[cos, -sin], [sin, cos]].map(|[x, y]| {
            let y = y - self.shear[1] * x;
            let x = x - self.shear[0] * y;
            [x / self.scale[0], y / self.scale[1]].map(|step| (step * 256.0).round() / 256.0)
        })
    }

    fn room_point(self, right: f64, down: f64) -> [f64; 2] {
        let [across, along] = self.steps();
        [0, 1].map(|axis| self.pivot[axis] + right * across[axis] + down * along[axis])
    }

    fn picture(self, garden: &Map) -> Picture {
        Picture::from_fn(|x, y| {
            let point = self.room_point(x as f64 - 120.0, y as f64 - 80.0);
            garden.pixel(point.map(|at| at.rem_euclid(512.0) as i32))
        })
    }
}

#[test]
fn it_turns_about_the_centre_once_in_256_frames() {
    let (mut gba, garden) = (example("rotation"), Map::open("rotation/garden"));
    let upright = HOME.picture(&garden);
    let is_upright = |_: &u32| {
        gba.step();
        gba.picture().pixels() == upright.pixels()
    };
    (0..30).find(is_upright).expect("the garden by frame 30");
    for turns in (1..=18).map(|step| 15 * step) {
        gba.run(15);
        gba.picture().assert_matches(&View { turns: turns.into(), ..HOME }.picture(&garden));
    }
}

#[test]
fn each_key_changes_the_view_about_the_centre() {
    let (mut gba, garden) = (example("rotation"), Map::open("rotation/garden"));
    gba.run(30);
    let mut view = HOME;
    let mut check = |keys, frames, change: fn(&mut View)| {
        gba.hold(keys);
        gba.run(frames);
        gba.hold(Key::NONE);
        gba.run(2);
        change(&mut view);
        gba.picture().assert_matches(&view.picture(&garden));
    };
    check(Key::START, 1, |_| {});
    check(Key::R, 40, |view| view.turns = 40.0);
    check(Key::L, 17, |view| view.turns = 23.0);
    check(Key::A, 32, |view| view.scale = [1.5; 2]);
    check(Key::RIGHT | Key::UP, 20, |view| view.pivot = view.room_point(40.0, -40.0));
    check(Key::SELECT | Key::B, 48, |view| view.scale[0] = 0.75);
    check(Key::SELECT | Key::LEFT, 16, |view| view.shear[0] = -0.25);
    check(Key::SELECT | Key::DOWN, 70, |view| view.shear[1] = 1.0);
    check(Key::B, 90, |view| view.scale = [0.25; 2]);
    check(Key::LEFT, 100, |view| view.pivot = view.room_point(-200.0, 0.0));
    check(Key::START, 1, |view| *view = HOME);
    check(Key::A, 200, |view| view.scale = [4.0; 2]);
}
