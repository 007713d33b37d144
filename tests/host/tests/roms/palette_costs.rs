//! Palette effects cost in proportion to the colours that change.

use vblank_host_tests::{Rom, is_release, test_elf};

/// The mean cycles of a frame.
fn cost(name: &str) -> u32 {
    let mut gba = Rom::open(test_elf("palette_costs")).unwrap().test(name).unwrap().boot().unwrap();
    gba.run(10);
    gba.run(8).mean_busy()
}

#[test]
fn no_neighbour_of_a_fade_is_a_cliff() {
    if !is_release() {
        return;
    }
    let idle = cost("idle");
    let fade = cost("display_fade_of_256") - idle;
    let bounds_in_percent = [
        ("display_fade_of_16", 60),
        ("display_fade_over_effects", 130),
        ("palette_fade_of_256", 250),
        ("palette_fades_of_16", 750),
        ("cross_fade_of_256", 400),
        ("grade_of_256", 900),
        ("unchanged_grade", 25),
        ("unchanged_fades", 25),
        ("one_color_under_a_fade", 70),
    ];
    let costs =
        bounds_in_percent.map(|(name, bound)| (name, cost(name) - idle, fade * bound / 100));
    println!("idle: {idle}\ndisplay_fade_of_256: {fade}");
    costs.iter().for_each(|(name, cost, bound)| println!("{name}: {cost}, of at most {bound}"));
    assert!(costs.iter().all(|(_, cost, bound)| cost <= bound));
}
