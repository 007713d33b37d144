//! What `vblank-emu` reports, against programs whose costs are known.

use std::collections::HashSet;

use vblank_host_tests::{Console, Frame, Key, Rom, Sample, scenario, test_elf};

fn known_work() -> Console {
    let mut gba = scenario("harness::known_work");
    gba.run(5);
    gba
}

#[test]
fn memory_starts_as_junk_that_the_seed_chooses() {
    let rom = Rom::open(test_elf("scenarios")).unwrap();
    let mut seen = HashSet::new();
    for seed in [1, 2] {
        let mut gba = rom.clone().with_junk(seed).boot().unwrap();
        for address in
            [0x0200_0000, 0x0203_FFF0, 0x0300_0000, 0x0500_0000, 0x0601_7FF0, 0x0700_0000]
        {
            assert!(seen.insert(gba.read::<[u8; 16]>(address)), "{address:#x}");
        }
    }
}

#[test]
fn each_key_reaches_the_next_picture() {
    let mut gba = known_work();
    let names = ["a", "b", "select", "start", "right", "left", "up", "down", "r", "l"];
    for (bit, name) in names.into_iter().enumerate() {
        gba.hold(name.parse().unwrap());
        gba.step();
        assert_eq!(gba.picture().pixels(), [1 << bit; 240 * 160], "{name}");
    }
    gba.press(Key::A);
    assert_eq!(gba.picture().pixel(0, 0), Key::L.bits());
}

#[test]
fn busy_counts_instructions_and_dma_and_not_the_halt() {
    let mut gba = known_work();
    let before = gba.step();
    // Two cycles a word. Starting and stopping take up to four more.
    assert!((200..=204).contains(&before.dma), "{before:?}");
    assert!((4200..5500).contains(&before.busy), "{before:?}");
    assert!((400..600).contains(&before.stack), "{before:?}");

    assert_eq!(gba.read_static::<u32>("harness::LOOPS"), 1000);
    gba.write(gba.address_of("harness::LOOPS"), 1500_u32);
    assert_eq!(gba.run(3).mean_busy(), before.busy + 4 * 500);

    gba.write(gba.address_of("harness::LOOPS"), 1_000_000_u32);
    gba.step();
    assert!(gba.run(3).iter().all(|frame| frame.busy.abs_diff(Frame::CYCLES) < 8));
}

#[test]
fn a_profile_gives_each_cycle_to_its_function_and_callers() {
    let mut gba = known_work();
    let unprofiled = gba.step().busy;
    gba.start_profile();
    let frames = gba.run(10);
    let samples = gba.take_profile();
    assert_eq!(frames.mean_busy(), unprofiled);

    let cycles = |wanted: &dyn Fn(&Sample) -> bool| {
        samples.iter().filter(|it| wanted(it)).map(|it| it.cycles).sum::<u64>() / 10
    };
    let unaccounted = u64::from(unprofiled - frames[0].dma) - cycles(&|_| true);
    assert!(unaccounted < 16, "{unaccounted}");
    let in_the_loop = cycles(&|sample| {
        let mut functions = sample.backtrace.iter().map(|it| &*it.function);
        ["four_cycles_each", "caller_in_rom", "known_work"]
            .iter()
            .all(|name| functions.any(|function| function == format!("scenarios::harness::{name}")))
    });
    assert!((3998..4030).contains(&in_the_loop), "{in_the_loop}");
}

#[test]
fn the_save_outlives_a_restart() {
    let mut gba = scenario("harness::count_in_sram");
    for expected in [0, 1, 2] {
        gba.run_until_log("test returned", 10);
        assert_eq!((gba.save().len(), gba.save()[0], gba.logs().len()), (32 << 10, expected, 1));
        gba.restart();
    }
    // A restart before the first access must not lose it either.
    gba.restart();
    assert_eq!(gba.save()[..2], [2, 0xFF]);
    assert!(scenario("harness::count_in_sram").save().is_empty());
}

#[test]
fn sound_comes_at_its_rate() {
    let mut gba = known_work();
    gba.take_audio();
    gba.run(64);
    let expected = 64 * Frame::CYCLES as usize / ((1 << 24) / Console::SAMPLE_RATE as usize);
    assert!(gba.take_audio().len().abs_diff(expected) < 32);
}

#[test]
fn a_missing_or_ambiguous_name_is_an_error() {
    let rom = Rom::open(test_elf("scenarios")).unwrap();
    assert!(rom.address_of("OOPS").unwrap_err().to_string().contains("no symbol \"OOPS\""));
    assert!(rom.address_of("__vblank_test").unwrap_err().to_string().contains("could be any of"));
    assert!(rom.test("known_work").is_err());
}

#[test]
#[should_panic(expected = "\"never\" was not logged in 3 frames")]
fn waiting_for_a_line_has_a_limit() {
    known_work().run_until_log("never", 3);
}
