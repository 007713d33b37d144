//! Text on each surface, against a model that places every glyph and pixel by itself.

mod dialogue;
mod large;
mod model;
mod workloads;

use model::{Model, Setup};
use vblank_host_tests::{Console, Picture, scenario};

/// Seeded choices.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }

    fn word(&mut self) -> String {
        let letters = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h', 'é', 'É', 'W', '1', '♥'];
        (0..=self.below(4)).map(|_| letters[self.below(letters.len())]).collect()
    }

    fn words(&mut self, most: usize) -> String {
        let first = self.word();
        let next = |text, _| {
            format!("{text}{}{}", if self.below(7) == 0 { '\n' } else { ' ' }, self.word())
        };
        (1..most).fold(first, next)
    }

    /// Each font on each surface, as `n` goes from 0 to 14.
    fn setup(&mut self, n: usize) -> Setup {
        let area = [self.below(12), self.below(12), 13 + self.below(4), 3 + self.below(3)];
        Setup {
            surface: n % 3,
            font: n % 5,
            area: if n % 3 == 2 { [3, 2, 16, 5] } else { area },
            align: n / 5,
            colors: [1 + self.below(15), self.below(4), self.below(2) * 9],
            margin: [self.below(6), self.below(4)],
            gap: self.below(3),
            markup: n % 2 == 1,
        }
    }
}

/// An entry of the palette in `text::puppet`.
fn color(entry: usize) -> u16 {
    2047 * entry as u16
}

/// The console in `text::puppet`.
struct Puppet(Console);

impl Puppet {
    fn new(setup: &Setup, message: &str) -> Self {
        let mut gba = scenario("text::puppet");
        gba.run_until_log("ready", 20);
        gba.write(gba.address_of("SETUP"), setup.to_bytes());
        let mut puppet = Self(gba);
        puppet.order(&format!("M{message}|"));
        puppet
    }

    fn give(&mut self, orders: &str) {
        let mut bytes = [0; 1024];
        bytes[..orders.len()].copy_from_slice(orders.as_bytes());
        self.0.write(self.0.address_of("text::ORDERS"), bytes);
    }

    /// Gives what the orders logged, once their frame is on screen.
    fn order(&mut self, orders: &str) -> Vec<String> {
        self.give(orders);
        let gba = &mut self.0;
        let before = gba.logs().len();
        gba.run_until_log("done", 20);
        gba.run(2);
        gba.logs()[before..].iter().map(|log| log.text.clone()).collect()
    }

    #[track_caller]
    fn assert_shows(&mut self, model: &Model) {
        self.0.picture().assert_matches(&model.picture(color));
    }
}

#[test]
fn any_changes_show_as_a_full_redraw_would() {
    for n in 0..15 {
        let dice = &mut Dice(n as u64);
        let setup = dice.setup(n);
        let (mut puppet, mut model, mut last) =
            (Puppet::new(&setup, ""), Model::new(setup), dice.word());
        for _ in 0..16 {
            let (mut orders, mut logs) = (String::new(), Vec::new());
            for _ in 0..=dice.below(3) {
                let count = 1 + dice.below(9);
                let (order, text) = match dice.below(10) {
                    0 => (['C', 'S'][count % 2], String::new()),
                    1 => ('I', (1 + dice.below(15)).to_string()),
                    2 => ('A', format!(" {}", dice.words(count.min(3)))),
                    3 => ('W', dice.word()),
                    4 | 5 => ('S', dice.words(count)),
                    // As a HUD does, which takes a path of its own.
                    _ => ('S', last.chars().take(dice.below(5)).collect::<String>() + &dice.word()),
                };
                let fits = match order {
                    'I' => model.set_ink(text.parse().unwrap()),
                    'A' | 'W' => model.append(&text),
                    _ => model.set(&text),
                };
                logs.extend((!fits).then_some("TooLong"));
                orders += &format!("{order}{text}|");
                last = if order == 'S' { text } else { last };
            }
            logs.push("done false false");
            println!("{n}: {orders:?}");
            assert_eq!(puppet.order(&orders), logs);
            puppet.assert_shows(&model);
        }
        puppet.order("Q|");
        puppet.0.picture().assert_matches(&Picture::from_fn(|_, _| 0));
    }
}

#[test]
fn a_typewriter_reveals_each_page_in_its_final_layout() {
    for n in [0, 4, 7, 8, 11] {
        let dice = &mut Dice(n as u64);
        let (setup, message) = (dice.setup(n), dice.words(24));
        let (mut puppet, pages) =
            (Puppet::new(&setup, &message), Model::new(setup).pages(&message));
        for (number, page) in pages.iter().enumerate() {
            let mut typed = 0;
            while typed < page.len() {
                let count = 1 + dice.below(12);
                let logs = puppet.order(&format!("R1|R{}|", count - 1));
                typed += count;
                puppet.assert_shows(&page.first(typed));
                let (at_end, is_last) = (typed >= page.len(), number + 1 == pages.len());
                assert_eq!(logs, [format!("done {} {}", at_end && !is_last, at_end && is_last)]);
            }
            puppet.order("N|");
        }
    }
}

#[test]
fn the_default_style_and_the_ways_to_fail() {
    let mut gba = scenario("text::plain");
    gba.run_until_log("done", 20);
    gba.run(2);
    let logs: Vec<_> = gba.logs().iter().map(|log| &log.text[..]).collect();
    assert_eq!(logs, ["Some(Area)", "Some(Area)", "Some(Depth)", "done"]);
    let mut model =
        Model::new(Setup { area: [0, 0, 30, 4], colors: [1, 2, 0], ..Setup::default() });
    model.set("Zoë has 3 ♥, and no 漢");
    gba.picture().assert_matches(&model.picture(|entry| model.font.colors[entry]));
}
