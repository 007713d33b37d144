//! Emberfall, the game of `examples/adventure`.

mod bot;
mod chart;

use bot::Bot;
use chart::cell_of;
use vblank_host_tests::{Key, example};

/// The first bush on the road west.
const HEDGE: (i32, i32) = (23, 24);

/// Starts the first file, and sits through the opening.
fn new_game() -> Bot {
    let mut gba = example("adventure");
    gba.run(30);
    [Key::A, Key::A, Key::RIGHT, Key::A, Key::START].into_iter().for_each(|key| {
        gba.press(key);
        gba.run(4);
    });
    let mut bot = Bot::new(gba);
    bot.until(|_| true, |_| Key::NONE);
    bot
}

#[track_caller]
fn find(bot: &mut Bot, treasure: &str, act: impl Fn(&mut Bot) -> Key) {
    let line = format!("found {treasure}");
    bot.until(|bot| bot.has_logged(&line), act);
}

#[track_caller]
fn fetch(bot: &mut Bot, treasure: &str, map: &str, name: &str) {
    let cell = bot.chart(map).places[name];
    find(bot, treasure, |bot| bot.head_for(map, cell));
}

#[track_caller]
fn walk(bot: &mut Bot, cell: (i32, i32)) {
    bot.until(|bot| cell_of(bot.view.hero) == cell, |bot| bot.head_for("village", cell));
}

#[test]
fn it_is_played_from_the_title_to_the_end_without_a_missed_frame() {
    let mut bot = new_game();
    find(&mut bot, "Sickle", |bot| bot.talk_to("smithy", "smith"));
    let ember = bot.chart("meadow").places["meadow ember"];
    find(&mut bot, "MeadowEmber", |bot| {
        let foe = bot.view.foe.filter(|&foe| bot.map == "meadow" && bot.can_reach(foe));
        bot.head_for("meadow", foe.map_or(ember, cell_of))
    });
    fetch(&mut bot, "MarshEmber", "marsh", "marsh ember");

    let mut bushes =
        bot.chart("marsh").bushes.clone().into_iter().filter(|&(x, y)| x > 12 && y > 33);
    while bot.view.acorns < 12 {
        let bush = bushes.next().expect("there are acorns enough");
        walk(&mut bot, bush);
    }
    find(&mut bot, "Lantern", |bot| bot.talk_to("lake", "fisher"));
    fetch(&mut bot, "Heart", "pines", "heart");
    fetch(&mut bot, "CaveEmber", "cave", "cave ember");
    bot.until(|bot| bot.map == "stones", |bot| bot.talk_to("stones", "altar"));
    for _ in 0..3000 {
        if bot.gba.logs().iter().filter(|log| log.text.starts_with("title")).count() == 2 {
            break;
        }
        let keys = match bot.view.has_control {
            true => bot.talk_to("stones", "altar"),
            false => [Key::A, Key::NONE][bot.gba.frame() as usize % 2],
        };
        bot.step(keys);
    }
    assert!(bot.has_logged("ending"));
    assert_eq!(bot.gba.logs().last().unwrap().text, "title, 0 missed frames");
}

#[test]
fn a_cut_bush_stays_cut_after_a_save() {
    /// Whether the hero gets through the hedge by walking west from the cell beside it.
    fn walks_through(bot: &mut Bot) -> bool {
        walk(bot, (HEDGE.0 + 1, HEDGE.1));
        (0..20).for_each(|_| bot.step(Key::LEFT));
        bot.until(|_| true, |_| Key::NONE);
        cell_of(bot.view.hero).0 <= HEDGE.0
    }

    let mut bot = new_game();
    assert!(!walks_through(&mut bot));
    find(&mut bot, "Sickle", |bot| bot.talk_to("smithy", "smith"));
    walk(&mut bot, HEDGE);
    walk(&mut bot, (HEDGE.0 + 3, HEDGE.1));
    for key in [Key::START, Key::RIGHT, Key::A] {
        bot.gba.press(key);
        bot.gba.run(4);
    }
    assert!(bot.has_logged("saved"));

    bot.gba.restart();
    bot.gba.run(30);
    bot.gba.press(Key::A);
    let mut bot = Bot::new(bot.gba);
    bot.until(|_| true, |_| Key::NONE);
    assert_eq!(cell_of(bot.view.hero), (HEDGE.0 + 3, HEDGE.1));
    assert!(walks_through(&mut bot));
}

#[test]
fn random_keys_fail_no_check_and_miss_no_frame() {
    let mut gba = new_game().gba;
    let mut seed = 7_u32;
    for _ in 0..300 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        gba.hold(Key::from_bits((seed >> 22) as u16));
        gba.run(7);
    }
    let logged = |start| gba.logs().iter().filter(move |log| log.text.starts_with(start));
    assert!(logged("satchel").count() > 3 && logged("title").count() > 1);
    assert!(logged("title").all(|log| log.text == "title, 0 missed frames"));
}
