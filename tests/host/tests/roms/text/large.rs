//! Texts that the draw queue cannot hold.

use super::{Dice, Model, Puppet, Setup};

const DONE: &str = "done false false";

fn full_screen() -> Setup {
    Setup { area: [0, 0, 30, 20], colors: [1, 2, 9], ..Setup::default() }
}

/// Each fills a line of the screen.
fn lines(count: usize) -> String {
    "Mmmmmmmmmm Wwwwwwwwww Mmmmmmmmm ".repeat(count) + "end"
}

#[test]
fn any_changes_of_any_size_show_whole_at_the_next_commit() {
    for (seed, has_free_vram) in [(1, true), (2, false), (3, true), (4, false)] {
        let dice = &mut Dice(seed);
        let setup = Setup { surface: seed as usize / 3, align: seed as usize % 3, ..full_screen() };
        let mut puppet = Puppet::new(&setup, "");
        let mut model = Model::new(setup);
        if !has_free_vram {
            puppet.order("V|");
        }
        for _ in 0..10 {
            let mut changes = Vec::new();
            for _ in 0..=dice.below(4) {
                let count = dice.below(7);
                changes.push(match dice.below(6) {
                    0 => ('C', String::new()),
                    1 | 2 => ('A', format!("\n{}", lines(count))),
                    3 => ('S', dice.words(3)),
                    _ => ('S', format!("{}\n{}", dice.word(), lines(count))),
                });
            }
            let orders: String =
                changes.iter().map(|(order, text)| format!("{order}{text}|?|")).collect();
            println!("{seed}: {orders:?}");
            let logs = puppet.order(&orders);
            let outcomes = logs.split_inclusive(|log| log.starts_with("at "));
            for ((order, text), logs) in changes.iter().zip(outcomes) {
                let mut changed = model.clone();
                let fits = if *order == 'A' { changed.append(text) } else { changed.set(text) };
                let alone_would_fit = *order != 'A' && text.len() < 5 * 32;
                match logs[0].as_str() {
                    "TooLong" => assert!(!fits),
                    "QueueFull" | "TooLarge" => assert!(!has_free_vram && !alone_would_fit),
                    _ => {
                        assert!(fits && logs.len() == 1, "{logs:?}");
                        model = changed;
                    }
                }
            }
            puppet.assert_shows(&model);
        }
    }
}

#[test]
fn a_line_that_is_too_large_to_draw_at_once_has_no_seams() {
    for (font, text) in [(3, "abcdefgh hgfedcba abc"), (5, "acéc cbdc ca")] {
        let setup = Setup { font, markup: true, ..full_screen() };
        let mut puppet = Puppet::new(&setup, "");
        let mut model = Model::new(setup);
        assert!(model.set(text));
        for orders in [format!("S{text}|"), format!("S[/ink]{text}|"), format!("C|A{text}|")] {
            assert_eq!(puppet.order(&orders), [DONE]);
            puppet.assert_shows(&model);
        }
    }
}

#[test]
fn a_whole_page_appears_between_one_frame_and_the_next() {
    let mut puppet = Puppet::new(&full_screen(), "");
    let mut model = Model::new(full_screen());
    model.set("before");
    puppet.order("Sbefore|");
    let before = model.picture(super::color);
    model.set(&lines(12));
    let after = model.picture(super::color);
    puppet.give(&format!("S{}|", lines(12)));
    for _ in 0..6 {
        puppet.0.run(1);
        let shown = puppet.0.picture();
        assert!(shown == before || shown == after);
    }
    puppet.assert_shows(&model);
}

#[test]
fn with_no_free_vram_a_page_is_refused_whole_but_can_be_typed() {
    let message = lines(14);
    let mut puppet = Puppet::new(&full_screen(), &message);
    let mut model = Model::new(full_screen());
    let pages = model.pages(&message);
    assert_eq!(pages.len(), 2);
    model.set("kept");
    let logs = puppet.order(&format!("V|Skept|S{}|Fx|", lines(10)));
    assert_eq!(logs, ["TooLarge", "Format", DONE]);
    puppet.assert_shows(&model);
    for (page, end) in pages.iter().zip(["done true false", "done false true"]) {
        assert!((0..6).any(|_| puppet.order("R999|") == [end]));
        puppet.assert_shows(page);
        puppet.order("N|");
    }
}
