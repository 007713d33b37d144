//! Consoles on a cable: messages under every kind of fault, and `link_party`.

use vblank_host_tests::{Cable, Console, Key, Noise, example, is_release};

fn linked(name: &str, count: usize) -> Cable {
    Cable::new((0..count).map(|_| example(name)))
}

fn log(console: &Console, start: &str) -> Vec<String> {
    let texts = console.logs().iter().map(|log| log.text.clone());
    texts.filter(|text| text.starts_with(start)).collect()
}

/// Checks that every console has had all but the last few of each other's messages. The ROM itself
/// checks that they come whole, once and in order.
#[track_caller]
fn assert_all_arrive(cable: &mut Cable, but_for: u32) {
    for sender in 0..cable.player_count() {
        let sent: u32 = cable[sender].read_static("bench_link::SENT");
        for receiver in (0..cable.player_count()).filter(|&receiver| receiver != sender) {
            let received = cable[receiver].read_static::<[u32; 4]>("RECEIVED")[sender];
            assert!(received + but_for >= sent, "{receiver} has {received} of {sender}'s {sent}");
        }
        assert_eq!(log(&cable[sender], "left"), [""; 0]);
    }
}

#[test]
fn four_players_send_16_bytes_a_frame_for_10_000_cycles() {
    let idle = example("bench_idle").run(10).iter().last().unwrap().busy;
    let mut cable = linked("bench_link", 4);
    cable.run(20);
    let costs: Vec<_> = cable.run(60).iter().map(|frames| frames.mean_busy() - idle).collect();
    assert_all_arrive(&mut cable, 4);
    assert!(cable[3].read_static::<u32>("bench_link::SENT") > 60);
    assert!(!is_release() || costs.iter().all(|&cost| cost <= 10_000), "{costs:?}");
}

#[test]
fn sound_raster_effects_and_a_full_queue_do_not_slow_it() {
    let mut cable = linked("bench_link", 4);
    (0..4).for_each(|player| cable[player].hold(Key::A));
    cable.run(130);
    assert_all_arrive(&mut cable, 4);
    for player in 0..4 {
        assert_eq!(cable[player].read_static::<u32>("REFUSED"), 0);
        assert!(cable[player].read_static::<u32>("bench_link::SENT") > 110);
    }
}

#[test]
fn saving_loses_nothing_and_drops_nobody() {
    let mut cable = linked("bench_link", 3);
    (0..2).for_each(|player| cable[player].hold(Key::SELECT));
    cable.run(70);
    assert_all_arrive(&mut cable, 17);
    assert!(cable[0].read_static::<u32>("bench_link::SENT") > 40);
    assert!(cable[1].save().iter().any(|&byte| byte != 0xFF));
}

#[test]
fn noise_and_overruns_lose_nothing_and_drop_nobody() {
    let mut cable = linked("bench_link", 3);
    cable.run(20);
    cable.set_noise(Noise { seed: 1, corrupt: 0.02, drop: 0.01 });
    cable.run(100);
    cable.set_noise(Noise::default());
    assert!(cable[0].read_static::<u32>("REFUSED") > 0, "the noise did nothing");
    cable[1].hold(Key::B);
    cable.run(50);
    cable[1].hold(Key::NONE);
    cable.run(60);
    // A full queue has 16 messages.
    assert_all_arrive(&mut cable, 17);
}

#[test]
fn players_join_late_leave_and_come_back() {
    let mut cable = linked("bench_link", 1);
    cable.run(20);
    cable.add(example("bench_link"));
    cable.run(20);
    cable.add(example("bench_link"));
    cable.run(20);
    cable.unplug(2);
    cable.run(10);
    cable.plug(2);
    cable.run(20);
    assert_eq!(log(&cable[0], ""), ["joined 1", "joined 2"], "a short break goes unnoticed");

    cable.unplug(1);
    cable.run(40);
    cable.plug(1);
    cable.run(20);
    cable[2].restart();
    cable.run(20);
    let mut events = log(&cable[0], "").split_off(2);
    events[..2].sort();
    events[2..4].sort();
    assert_eq!(events, ["left 1", "left 2", "joined 1", "joined 2", "left 2", "joined 2"]);

    cable.unplug(0);
    cable.run(40);
    assert_eq!(log(&cable[2], "left").len(), 2);
}

#[test]
fn another_game_is_ignored() {
    let mut cable = Cable::new([example("link_party"), example("bench_link")]);
    cable.run(60);
    assert_eq!((log(&cable[0], ""), log(&cable[1], "").len()), (vec!["waiting".into()], 0));
}

#[test]
fn link_party_agrees_on_four_consoles_and_goes_on_without_one() {
    let mut cable = linked("link_party", 4);
    for (player, keys) in [Key::LEFT, Key::UP, Key::RIGHT, Key::DOWN].into_iter().enumerate() {
        cable[player].hold(keys);
    }
    cable.run(150);
    assert!(log(&cable[3], "step")[0].starts_with("step 60 sum "));
    cable.set_noise(Noise { seed: 2, corrupt: 0.01, drop: 0.0 });
    cable.unplug(3);
    cable.run(60);
    cable.set_noise(Noise::default());
    assert!((0..3).all(|player| log(&cable[player], "lost") == ["lost 3"]));
    cable.run(130);
    let steps = [0, 1, 2].map(|player| log(&cable[player], "step")[..3].to_vec());
    assert!(steps[0] == steps[1] && steps[0] == steps[2]);
    assert_eq!(log(&cable[3], "lost").len(), 3);

    // With no fault, 60 steps take 60 frames.
    let steps: Vec<_> = cable[1].logs().iter().filter(|log| log.text.starts_with("step")).collect();
    assert_eq!(steps[steps.len() - 1].frame - steps[steps.len() - 2].frame, 60);
}

#[test]
fn each_players_pad_changes_link_partys_sum() {
    let sums = [None, Some(0), Some(1)].map(|moving| {
        let mut cable = linked("link_party", 2);
        moving.inspect(|&player| cable[player].hold(Key::UP));
        cable.run(130);
        assert_eq!(log(&cable[0], "step"), log(&cable[1], "step"));
        log(&cable[0], "step").remove(0)
    });
    assert!(sums[0] != sums[1] && sums[0] != sums[2] && sums[1] != sums[2], "{sums:?}");
}
