//! Sprites against a model that works out each pixel from the art.

#[path = "../../../scenarios/sprite_art.rs"]
mod art;
mod multiplexed;

use std::ops::Range;

use art::{COLORS_16, COLORS_256, Draw, PICTURES, PLAIN, Part, SIZE, STREAMED, WORDS};
use vblank_host_tests::{Console, Key, Picture, example, scenario};

struct Noise(u64);

impl Noise {
    fn below(&mut self, end: i16) -> i16 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((self.0 >> 33) % end as u64) as i16
    }
}

/// The palette index at `x`, `y` of a part.
fn texel(sprite: i16, first_tile: u16, part: Part, x: i32, y: i32) -> usize {
    let tile = i32::from(first_tile + part.4) + y / 8 * i32::from(part.2 / 8) + x / 8;
    let bits = if sprite == COLORS_256 { 8 } else { 4 };
    let at = (tile * 64 + y % 8 * 8 + x % 8) * bits;
    (WORDS[at as usize / 32] >> (at % 32)) as usize & ((1 << bits) - 1)
}

fn pixel_of(draw: &Draw, screen_x: i32, screen_y: i32) -> Option<u16> {
    let [sprite, picture, left, top, flips, _, _, affine, matrix @ ..] = *draw;
    let ((width, height), (first_tile, parts)) = match sprite {
        PLAIN => ((16, 16), (4 * picture as u16, &[(0, 0, 16, 16, 0)][..])),
        _ => (SIZE, PICTURES[picture as usize]),
    };
    let (width, height) = (i32::from(width), i32::from(height));
    let (x, y) = (screen_x - i32::from(left), screen_y - i32::from(top));
    let [sign_x, sign_y] = [1, 2].map(|bit| if flips & bit == 0 { 1 } else { -1 });
    let [a, b, c, d] = matrix.map(i32::from);
    let [a, b, c, d] = [a * sign_x, b * sign_x, c * sign_y, d * sign_y];
    let (u, v) = match affine {
        0 => (
            if sign_x < 0 { width - 1 - x } else { x },
            if sign_y < 0 { height - 1 - y } else { y },
        ),
        _ => {
            let (x, y) = (x - width / 2, y - height / 2);
            (((a * x + b * y) >> 8) + width / 2, ((c * x + d * y) >> 8) + height / 2)
        }
    };
    parts.iter().find_map(|&part| {
        let (part_x, part_y, across, down) =
            (part.0.into(), part.1.into(), part.2.into(), part.3.into());
        let (u, v): (i32, i32) = (u - i32::from(part.0), v - i32::from(part.1));
        if !(0..across).contains(&u) || !(0..down).contains(&v) {
            return None;
        }
        if affine != 0 {
            // The hardware draws only within a box about the place where the part's centre lands.
            let from_centre = |at: i32, size: i32, whole: i32| at + size / 2 - whole / 2;
            let (dx, dy) = (from_centre(part_x, across, width), from_centre(part_y, down, height));
            let determinant = a * d - b * c;
            let centre_x = width / 2 + 256 * (d * dx - b * dy) / determinant;
            let centre_y = height / 2 + 256 * (a * dy - c * dx) / determinant;
            let (reach_x, reach_y) = (across / 2 * i32::from(affine), down / 2 * i32::from(affine));
            let too_low = i32::from(top) + centre_y + reach_y > 256;
            if too_low
                || !(-reach_x..reach_x).contains(&(x - centre_x))
                || !(-reach_y..reach_y).contains(&(y - centre_y))
            {
                return None;
            }
        }
        Some(texel(sprite, first_tile, part, u, v)).filter(|&index| index != 0).map(art::color)
    })
}

/// The pixels that a draw might colour, from its corner.
fn reach(draw: &Draw) -> [Range<i32>; 2] {
    let [sprite, picture, _, _, flips, _, _, affine, ..] = *draw;
    if sprite == PLAIN {
        return if affine == 0 { [0..16, 0..16] } else { [-8..24, -8..24] };
    }
    match (PICTURES[picture as usize].1, flips & 3, affine) {
        (&[(x, y, width, height, _)], 0, 0) => {
            [(x, width), (y, height)].map(|(at, size)| at.into()..i32::from(at) + i32::from(size))
        }
        (_, _, 0) => [0..SIZE.0.into(), 0..SIZE.1.into()],
        _ => [-100..170, -100..170],
    }
}

fn model(draws: &[Draw]) -> Picture {
    let mut front_first = draws.to_vec();
    front_first.sort_by_key(|draw| (draw[5], draw[6]));
    let mut pixels = vec![0; 240 * 160];
    for draw in front_first.iter().rev() {
        let [across, down] = reach(draw);
        let span = |at: i16, reach: &Range<i32>, end: i32| {
            (i32::from(at) + reach.start).max(0)..(i32::from(at) + reach.end).min(end)
        };
        let columns = span(draw[2], &across, 240);
        for (x, y) in span(draw[3], &down, 160).flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let pixel = &mut pixels[(y * 240 + x) as usize];
            *pixel = pixel_of(draw, x, y).unwrap_or(*pixel);
        }
    }
    Picture::from_fn(|x, y| pixels[y * 240 + x])
}

fn boot() -> Console {
    let mut gba = scenario("sprites::as_asked");
    gba.run_until_log("ready", 30);
    gba
}

/// Has the scenario draw these, and returns what it refused.
fn show(gba: &mut Console, draws: &[Draw]) -> Vec<String> {
    let (table, count) = (gba.address_of("SPRITE_DRAWS"), gba.address_of("SPRITE_DRAW_COUNT"));
    gba.write(count, 0_u32);
    gba.run(3);
    let earlier = gba.logs().len();
    (0..).zip(draws).for_each(|(index, &draw)| gba.write(table + 24 * index, draw));
    gba.write(count, draws.len() as u32);
    gba.run(5);
    let mut refusals: Vec<_> = gba.logs()[earlier..].iter().map(|log| log.text.clone()).collect();
    refusals.sort();
    refusals.dedup();
    refusals
}

fn plain(x: i16, y: i16) -> Draw {
    [PLAIN, 0, x, y, 0, 0, 0, 0, 0, 0, 0, 0]
}

/// In rows of 15, so that no line has more than the hardware can draw.
fn grid(count: i16) -> Vec<Draw> {
    (0..count).map(|n| plain(n % 15 * 16, n / 15 * 16)).collect()
}

#[test]
fn random_scenes_match_the_model() {
    // These put each part's centre on a whole pixel, where the model has no rounding to guess.
    const TURNS: [[i16; 4]; 4] =
        [[0, 256, -256, 0], [128, 0, 0, 256], [-256, 0, 0, -256], [256, 256, 0, 256]];
    let (mut gba, mut noise) = (boot(), Noise(7));
    for scene in 0..40 {
        let draws = [COLORS_16, COLORS_256, STREAMED, PLAIN, PLAIN, PLAIN].map(|sprite| {
            let picture = if sprite == PLAIN { noise.below(4) } else { (scene + 5 * sprite) % 13 };
            // Some lie a whole wrap of the hardware's coordinates away.
            let x = noise.below(320) - 70 + [0, 0, 0, 0, 0, 0, 512, -512][noise.below(8) as usize];
            let y = noise.below(230) - 60 + [0, 0, 0, 0, 0, 0, 256, -256][noise.below(8) as usize];
            let [a, b, c, d] = match sprite {
                PLAIN => [300, 0, 0, 300].map(|term| term + noise.below(400) - 200),
                _ => TURNS[noise.below(4) as usize],
            };
            let (flips, priority, depth) = (noise.below(4), noise.below(4), noise.below(3) - 1);
            [sprite, picture, x, y, flips, priority, depth, (noise.below(4) - 1).max(0), a, b, c, d]
        });
        assert_eq!(show(&mut gba, &draws), [""; 0]);
        gba.picture().assert_matches(&model(&draws));
    }
}

#[test]
fn sprites_are_cut_off_exactly_at_each_edge() {
    let mut gba = boot();
    let across =
        [-17, -16, -15, -1, 0, 239, 240].into_iter().zip(1..).map(|(x, row)| plain(x, 18 * row));
    let down = [-17, -16, -15, -1, 0, 159, 160]
        .into_iter()
        .zip(1..)
        .map(|(y, column)| plain(20 * column, y));
    let draws: Vec<_> = across.chain(down).collect();
    show(&mut gba, &draws);
    gba.picture().assert_matches(&model(&draws));
}

#[test]
fn sprite_129_is_refused_and_so_is_all_of_a_metasprite_that_does_not_fit() {
    let mut gba = boot();
    let mut draws = grid(126);
    draws.push([COLORS_16, 12, 150, 90, 0, 0, -1, 0, 0, 0, 0, 0]);
    draws.extend([plain(100, 140), plain(120, 140), plain(140, 140), plain(240, 0)]);
    assert_eq!(show(&mut gba, &draws), ["126 TooManySprites", "129 TooManySprites"]);
    draws.remove(129);
    draws.remove(126);
    gba.picture().assert_matches(&model(&draws));
}

#[test]
fn matrix_33_is_refused_but_equal_ones_are_shared() {
    let mut gba = boot();
    let mut draws = grid(40);
    for (n, draw) in (0..).zip(&mut draws) {
        draw[7..].copy_from_slice(&[1, 200 + 8 * (n % 33), 30, 0, 256]);
    }
    assert_eq!(show(&mut gba, &draws), ["32 TooManyMatrices"]);
    draws.remove(32);
    gba.picture().assert_matches(&model(&draws));
}

#[test]
fn a_streamed_sprite_shows_one_picture_a_frame() {
    let mut gba = boot();
    let streamed = |picture, x| [STREAMED, picture, x, 20, 0, 0, 0, 0, 0, 0, 0, 0];
    let draws = [streamed(2, 0), streamed(2, 80), streamed(3, 160), streamed(13, 0)];
    assert_eq!(show(&mut gba, &draws), ["2 StreamedTwice", "3 NoSuchPicture"]);
    gba.picture().assert_matches(&model(&draws[..2]));
}

#[test]
fn with_flicker_384_sprites_take_turns() {
    let mut gba = boot();
    gba.hold(Key::SELECT);
    let draws: Vec<_> = (0..385).map(|n| plain(n % 20 * 12, n / 20 * 8)).collect();
    assert_eq!(show(&mut gba, &draws), ["384 TooManySprites"]);
    let turns: Vec<_> = draws[..384].chunks(128).map(model).collect();
    let mut seen: Vec<_> = (0..9)
        .map(|_| {
            gba.step();
            let picture = gba.picture();
            turns.iter().position(|turn| turn.pixels() == picture.pixels()).expect("a whole turn")
        })
        .collect();
    seen.dedup();
    assert!(
        seen.len() >= 3 && seen.windows(2).all(|pair| pair[1] == (pair[0] + 1) % 3),
        "{seen:?}"
    );
}

#[test]
fn loading_and_freeing_never_touches_what_is_on_screen() {
    let mut gba = scenario("sprites::loaded_and_freed");
    gba.run(10);
    for _ in 0..20 {
        gba.step();
        gba.picture().assert_matches(&model(&[plain(0, 0)]));
    }
}

#[test]
fn the_benchmark_bounces_128_sprites() {
    let mut gba = example("bench_sprites");
    gba.run(420);
    let bounce = |mut at: i32, mut speed: i32, end: i32, steps: u32| {
        for _ in 0..steps {
            at += speed;
            speed *= if at <= 0 || at >= end { -1 } else { 1 };
        }
        at
    };
    let after = |steps| {
        let ball = |n| {
            (
                bounce(1 + n * 41 % 222, 1 + n % 3, 224, steps),
                bounce(1 + n * 53 % 142, 1 + n % 2, 144, steps),
            )
        };
        (0..128).map(ball).collect::<Vec<_>>()
    };
    let first = gba.read::<[u16; 2]>(0x0700_0000);
    let balls = (410..=420)
        .map(after)
        .find(|balls| balls[0] == ((first[1] & 511).into(), (first[0] & 255).into()));
    let balls = balls.expect("one step a frame");
    let covered = |x, y| {
        balls.iter().any(|ball| (0..16).contains(&(x - ball.0)) && (0..16).contains(&(y - ball.1)))
    };
    gba.picture()
        .assert_matches(&Picture::from_fn(|x, y| 0x7FFF * u16::from(covered(x as i32, y as i32))));
}
