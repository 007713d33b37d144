//! The hero of `slopes` over the hills and across the gap, as its sprites show it.

use super::*;

/// The corners of the hero and of the rafts that are on screen.
fn look(gba: &mut Console) -> ([i32; 2], Vec<[i32; 2]>) {
    let (rafts, hero): (Vec<_>, Vec<_>) = objects(gba)
        .into_iter()
        .partition(|it| it.attributes[0] >> 14 == 1 && it.attributes[1] >> 14 == 1);
    let corner = |axis: usize| hero.iter().map(|part| part.at[axis]).min().unwrap();
    ([corner(0), corner(1)], rafts.iter().map(|raft| raft.at).collect())
}

#[test]
fn the_hero_runs_to_the_gap_and_the_ferry_carries_it() {
    let mut gba = example("slopes");
    gba.run(10);
    let mut play = |keys, frames| {
        gba.hold(keys);
        assert!(gba.run(frames).worst_busy() < Frame::CYCLES / 8);
        look(&mut gba)
    };
    play(Key::RIGHT, 130);
    // Over the rock, up the far side, and to the brink.
    play(Key::RIGHT | Key::A, 2);
    play(Key::RIGHT, 60);
    play(Key::NONE, 2);
    // The ferry is at the near side once in 256 frames.
    let gap =
        |(hero, rafts): ([i32; 2], Vec<[i32; 2]>)| [rafts[0][0] - hero[0], rafts[0][1] - hero[1]];
    let nearest = (0..256).map(|_| gap(play(Key::NONE, 1))[0]).min().unwrap();
    (0..256).find(|_| gap(play(Key::NONE, 1))[0] == nearest).unwrap();
    play(Key::RIGHT, 16);
    let aboard = gap(play(Key::NONE, 20));
    assert!((-24..8).contains(&aboard[0]), "{aboard:?}");
    for _ in 0..25 {
        let [across, down] = gap(play(Key::NONE, 10));
        assert!(
            across == aboard[0] && down.abs_diff(aboard[1]) <= 2,
            "{across}, {down} after {aboard:?}"
        );
    }
}
