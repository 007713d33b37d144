//! What a frame of sound costs as volumes, pitches, loops and the kind of music vary.

use std::collections::HashMap;

use vblank_host_tests::{example, is_release};

/// The scenes of `bench_sound_sweep`, in their order, with the most that each may cost as a
/// percentage of `bench_mixer`'s eight channels.
const RATIOS: [(&str, u32); 9] = [
    ("full volume", 125),
    ("quiet", 100),
    ("two octaves down", 80),
    ("an octave up", 118),
    ("three octaves up", 125),
    ("loops of 512", 112),
    ("loops of 128", 112),
    ("loops of 32", 130),
    ("at the mixer's rate", 80),
];

#[test]
fn no_volume_pitch_loop_or_count_is_a_cliff_and_recordings_and_seeks_are_cheap() {
    const RATES: [u32; 3] = [10_512, 18_157, 31_536];
    let channels = |count: u32, rate: u32| format!("{count} channels at {rate} Hz");
    let mut gba = example("bench_sound_sweep");
    let mut measure = |name: &str| {
        gba.run_until_log(name, 30);
        gba.run(2);
        gba.run(16).mean_busy()
    };
    let idle = measure("idle");
    let counts =
        RATES.into_iter().flat_map(|rate| [0, 1, 8, 16, 32].map(|count| channels(count, rate)));
    let others = RATIOS
        .map(|scene| scene.0)
        .into_iter()
        .chain(["a recording at speed 1", "a recording at speed 2"]);
    let mut costs = HashMap::new();
    for name in counts.chain(others.map(String::from)) {
        let cycles = measure(&name) - idle;
        println!("{cycles:>7}  {name}");
        costs.insert(name, cycles);
    }
    let [recording, song, seekable] = ["recording", "song", "seekable"].map(|name| {
        let text = gba.run_until_log(&format!("seek in {name}: "), 60).text;
        println!("{text}");
        text.rsplit(' ').next().unwrap().parse::<u32>().unwrap()
    });

    let usual = costs[&channels(8, 18_157)];
    for (name, percent) in RATIOS {
        assert!(100 * costs[name] <= percent * usual, "{name}: {} beside {usual}", costs[name]);
    }
    for rate in RATES {
        let each = |count| (costs[&channels(count, rate)] - costs[&channels(0, rate)]) / count;
        assert!(100 * each(32) <= 120 * each(8), "at {rate} Hz");
    }
    let over_silence = costs["a recording at speed 1"] - costs[&channels(0, 18_157)];
    assert!(over_silence <= 12_000 || !is_release(), "{over_silence}");
    assert!(recording < 3000 && 5 * seekable < song, "{recording}, {song} and {seekable}");
}
