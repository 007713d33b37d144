//! Per-line effects show the same whichever channels carry them, and cost what the manual says.

#[path = "../../../raster/raster_mixes.rs"]
mod mixes;

use std::collections::BTreeMap;

use mixes::*;
use vblank_host_tests::{Picture, example, is_release};

use crate::raster::scenario;
use crate::raster::values::{color, regular_pixel};

fn model(tick: i32) -> Picture {
    let mix = Mix::at(tick);
    Picture::from_fn(|x, line| {
        let (x, line) = (x as i32, line as i32);
        let effect = |number| mix.has(number).then(|| value(number, tick, line));
        let is_split = mix.has_split() && line >= SPLIT_LINE;
        let plain = if is_split { SPLIT_SCROLL } else { plain_scroll(tick) };
        let front = regular_pixel(
            x + effect(FRONT_X).unwrap_or(0),
            line + effect(FRONT_Y).unwrap_or(plain),
        );
        let back =
            regular_pixel(x + effect(BACK_X).unwrap_or(0), line + effect(BACK_Y).unwrap_or(0));
        let in_window = effect(WINDOW).is_none_or(|left| (left..200).contains(&x));
        let painted = |number, plain| effect(number).map_or(plain, |value| value as u16);
        match front {
            5 | 6 if in_window => painted(FIRST_COLOR + front as usize - 5, color(0, front)),
            1.. if in_window => color(0, front),
            _ if back != 0 => color(0, back),
            _ => painted(BACKDROP, 0),
        }
    })
}

#[test]
fn every_mix_of_effects_and_channels_is_exact() {
    let mut gba = scenario("raster_channels::mixes");
    gba.run(5);
    let mut counts = [0; EFFECTS + 1];
    for _ in 0..500 {
        let frame = gba.step();
        let tick = gba.read_static("CHANNELS_TICK");
        gba.picture().assert_matches(&model(tick));
        // A console takes up to 11 cycles more over an interrupt, and HBlank has 224.
        assert!(frame.latest_hblank_write <= 199, "{frame:?}");
        counts[(0..EFFECTS).filter(|&effect| Mix::at(tick).has(effect)).count()] += 1;
    }
    assert!(counts[2..=6].iter().all(|&frames| frames > 20), "{counts:?}");
}

#[test]
fn an_effect_costs_little_while_it_has_a_channel() {
    let mut gba = scenario("raster_channels::costs");
    let mut costs = BTreeMap::new();
    loop {
        let name = gba.run_until_log("", 20).text;
        let [kind, count, lent] = name.split(' ').collect::<Vec<_>>()[..] else { break };
        let numbers: [u32; 2] = [count, lent].map(|number| number.parse().unwrap());
        costs.insert((kind.to_owned(), numbers), gba.step().busy);
    }
    assert_eq!(costs.len(), 4 * 15);
    for ((kind, [count, lent]), &cost) in costs.iter().filter(|_| is_release()) {
        let alone = costs[&(kind.clone(), [1, 0])];
        let further = count - 1;
        let most = match kind.as_str() {
            _ if further <= *lent => alone + 1300 * further,
            "neighbours" => alone + 1400 + 1000 * further,
            "redrawn" | "gap" => alone + 2800 + 3600 * further,
            _ => alone + 15_500 + 2600 * further,
        };
        assert!(cost <= most, "{count} {kind} with {lent} lent: {cost}");
    }
    let idle = example("bench_idle").run(10).iter().last().unwrap().busy;
    for (kind, lent) in [("apart", 1), ("neighbours", 0)] {
        let cost = costs[&(kind.to_owned(), [2, lent])] - idle;
        assert!(!is_release() || cost < 3000, "two effects {kind}: {cost}");
    }
}

#[test]
fn filling_tables_and_splits_has_no_cliff() {
    if !is_release() {
        return;
    }
    for name in
        ["a_preset_costs_by_the_line_whatever_it_draws", "new_values_for_a_split_cost_by_the_write"]
    {
        let mut gba = scenario(&format!("table_costs::{name}"));
        gba.run_until_log("test returned", 30);
    }
}
