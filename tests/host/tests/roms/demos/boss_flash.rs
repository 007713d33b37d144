use vblank_assets::image::Image;
use vblank_host_tests::*;

use super::{Canvas, art};

/// Each entry, its usual colour and its grey.
const ENTRIES: [(u8, u16, u16); 4] = [
    (7, rgb(9, 9, 13), 18),
    (10, rgb(0, 9, 4), 22),
    (11, rgb(0, 4, 0), 31),
    (14, rgb(9, 9, 13), 22),
];

fn colored(image: &Image, flashing: bool) -> impl Fn(usize, usize) -> u16 {
    move |x, y| {
        let index = image.indexed.as_ref().unwrap().indices[y * image.width + x];
        match ENTRIES.iter().find(|entry| entry.0 == index) {
            Some(&(_, _, grey)) if flashing => rgb(grey, grey, grey),
            Some(&(_, usual, _)) => usual,
            None => image.pixel(x, y),
        }
    }
}

/// Presses A before each frame of `hits`, and gives the frames on which the boss and the HUD flash.
fn flashes(gba: &mut Console, hits: &[usize], frames: usize) -> [Vec<usize>; 2] {
    let [swamp, boss, hud] =
        ["swamp", "boss", "hud"].map(|name| art(&format!("boss_flash/{name}.png")));
    let swamp = Canvas::new(|x, y| swamp.pixel(x, y));
    let mut looks = Vec::new();
    for (top, flashing) in (26..=34).flat_map(|top| [(top, false), (top, true)]) {
        let mut canvas = swamp.clone();
        canvas.paint([56, top], [boss.width, boss.height], colored(&boss, flashing));
        looks.push((canvas, flashing));
    }
    let huds = [false, true].map(|flashing| Canvas::new(|x, y| colored(&hud, flashing)(x, y % 16)));
    assert!(huds[0].0 != huds[1].0, "the HUD has a shadow in the boss's colour");

    let (mut found, edge) = ([Vec::new(), Vec::new()], 16 * 240);
    for frame in 0..frames {
        gba.hold(if hits.contains(&frame) { Key::A } else { Key::NONE });
        gba.step();
        let picture = gba.picture();
        let (top, rest) = picture.pixels().split_at(edge);
        let boss = looks.iter().find(|(canvas, _)| canvas.0[edge..] == *rest).expect("the boss").1;
        let hud = huds.iter().position(|canvas| canvas.0[..edge] == *top).expect("the HUD") == 1;
        found[0].extend(boss.then_some(frame));
        found[1].extend(hud.then_some(frame));
    }
    found
}

/// A key is read after one commit, and shows with the next.
fn every_other(from: usize, frames: usize) -> Vec<usize> {
    (from + 1..from + 1 + frames).step_by(2).collect()
}

#[test]
fn a_hit_flashes_the_boss_alone_for_32_frames_and_another_restarts_that() {
    let mut gba = example("boss_flash");
    gba.run(30);
    assert_eq!(flashes(&mut gba, &[3], 50), [every_other(3, 32), vec![]]);
    let restarted = [every_other(0, 11), every_other(11, 32)].concat();
    assert_eq!(flashes(&mut gba, &[0, 11], 60), [restarted, vec![]]);
}

#[test]
fn start_makes_the_shadow_of_the_hud_flash_along() {
    let mut gba = example("boss_flash");
    gba.run(30);
    for hud in [every_other(0, 32), vec![]] {
        gba.press(Key::START);
        assert_eq!(flashes(&mut gba, &[0], 40), [every_other(0, 32), hud]);
    }
}
