//! Every benchmark stays within its budget, in a release build.

use vblank_host_tests::is_release;
use vblank_host_tests::workloads::{
    FRAMES, GAMES, IWRAM_BUDGET, OPERATIONS, SIZES, TUNED, game_iwram,
};

/// Takes each figure's name, cost and budget, and names all that are over.
#[track_caller]
fn assert_within(figures: impl Iterator<Item = (&'static str, u32, u32)>) {
    if is_release() {
        let over: Vec<_> = figures.filter(|(_, cost, budget)| cost > budget).collect();
        assert!(over.is_empty(), "over budget, as (workload, cost, budget): {over:?}");
    }
}

#[test]
fn games() {
    assert_within(GAMES.iter().map(|it| (it.text, it.ours(), it.budget)));
}

#[test]
fn frames() {
    assert_within(FRAMES.iter().map(|it| (it.text, it.ours(), it.budget)));
}

#[test]
fn operations() {
    assert_within(OPERATIONS.iter().map(|it| (it.text, it.ours(), it.budget)));
}

#[test]
fn tuned() {
    assert_within(TUNED.iter().map(|it| (it.text, it.ours(), it.budget)));
}

#[test]
fn rom_sizes() {
    assert_within(SIZES.iter().map(|it| (it.text, it.ours(), it.budget)));
}

#[test]
fn iwram() {
    assert_within(std::iter::once_with(|| ("IWRAM", game_iwram(), IWRAM_BUDGET)));
}
