//! The two benchmarks of text draw what they claim to.

use vblank_host_tests::{Picture, example};

use super::{Model, Setup};

/// Texts in the default style, each in its area.
fn screen(blank: &Model, texts: &[([usize; 4], &str)]) -> Picture {
    let picture = |&(area, text): &([usize; 4], &str)| {
        let mut model = blank.moved_to(area);
        assert!(model.set(text));
        model.picture(|entry| model.font.colors[entry])
    };
    let pictures: Vec<_> = texts.iter().map(picture).collect();
    let color = |x, y| pictures.iter().map(|it| it.pixel(x, y)).find(|&color| color != 0);
    Picture::from_fn(|x, y| color(x, y).unwrap_or(0))
}

fn blank() -> Model {
    Model::new(Setup { colors: [1, 2, 0], ..Setup::default() })
}

#[test]
fn the_hud_counts_in_every_frame() {
    let blank = blank();
    let hud = |frame: usize| {
        let score = format!("SCORE {:06}", 7 * frame);
        let time = format!("TIME {}", 300 - frame / 64);
        let texts =
            [([0, 0, 10, 2], &*score), ([11, 0, 10, 2], &time), ([20, 0, 10, 2], "LIVES 3")];
        screen(&blank, &texts)
    };
    let mut gba = example("bench_hud");
    gba.run(62);
    let shown = gba.picture();
    let first = (56..62).rev().find(|&frame| hud(frame) == shown).expect("no frame matches");
    for frame in first + 1..=65 {
        gba.run(1);
        gba.picture().assert_matches(&hud(frame));
    }
}

#[test]
fn the_dialogue_turns_a_page_in_every_frame() {
    let blank = blank();
    let pages = [
        "The ferry leaves at dawn, and the keeper will not wait for anyone. Bring rope, two lamps \
         and the map of the north caves.",
        "Nobody has crossed the marsh since the bridge fell. If you must go, keep to the white \
         stones and never follow the light.",
    ]
    .map(|page| screen(&blank, &[([1, 14, 28, 5], page)]));
    let mut gba = example("bench_dialogue");
    gba.run(10);
    let first = usize::from(gba.picture() != pages[0]);
    for page in first..first + 4 {
        gba.picture().assert_matches(&pages[page % 2]);
        gba.run(1);
    }
}
