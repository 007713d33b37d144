//! The copy, fill, divide and multiply routines give the host's results, however a game is linked.

#[path = "../../../routines/cases.rs"]
mod cases;

use std::cell::RefCell;

use vblank_host_tests::{Check, Rom, elf, example_elf, is_release, scenario};

const NAMES: &str = "memcpy memcpy4 memcpy8 memmove memmove4 memmove8 memset memset4 memset8 memclr \
    memclr4 memclr8 uidiv uidivmod idiv idivmod uldivmod ldivmod lmul";

#[test]
fn match_the_host_under_every_kind_of_link() {
    thread_local!(static EXPECTED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) });
    for cases in [cases::memory, cases::arithmetic] {
        cases(|line| EXPECTED.with_borrow_mut(|lines| lines.push(line.to_string())));
    }
    let expected = EXPECTED.take();

    // A profile's libraries hold either bitcode or machine code, which decides what links them.
    let kinds: &[&str] = if is_release() { &["thin", "fat"] } else { &["off"] };
    for (lto, level) in kinds.iter().flat_map(|lto| ["1", "s", "3"].map(|level| (lto, level))) {
        let flags = [format!("-Clto={lto}"), format!("-Copt-level={level}")];
        let rom = Rom::open(elf(&["--test", "routines", "--", &flags[0], &flags[1]])).unwrap();
        for name in NAMES.split_whitespace() {
            let address = rom.address_of(&format!("__aeabi_{name}")).unwrap();
            assert_eq!(address >> 24, 3, "{name} is not ours, in IWRAM, with {flags:?}");
        }
        let mut gba = rom.boot().unwrap();
        gba.run_until_log("done", 2000);
        assert_eq!(gba.logs().len(), expected.len() + 1);
        for (ours, host) in gba.logs().iter().zip(&expected) {
            assert_eq!(&ours.text, host, "{flags:?}");
        }
    }
}

#[test]
fn cost_nothing_unless_they_are_used() {
    let [idle, user] =
        ["bench_idle", "bench_operations"].map(|name| Rom::open(example_elf(name)).unwrap());
    for name in ["__vblank_sqrt", "trig::SINE"] {
        assert!(user.address_of(name).is_ok() && idle.address_of(name).is_err(), "{name}");
    }
    for name in ["__aeabi_uldivmod", "__aeabi_memmove"] {
        assert!(idle.address_of(name).is_err(), "{name}");
    }
}

#[test]
fn keep_an_hblank_handler_waiting_for_four_words_at_most() {
    let mut gba = scenario("routines::hblank_during_copies");
    let mut latest_after = |log| {
        gba.run_until_log(log, 30);
        gba.step();
        (0..4).map(|_| gba.step().latest_hblank_write).max().unwrap()
    };
    let (idle, copying) = (latest_after("idle"), latest_after("copying"));
    // Four words of EWRAM take 24 cycles, and their instruction two more.
    assert!((idle + 1..=idle + 26).contains(&copying), "from cycle {idle} to {copying}");
}

#[test]
fn a_fixed_point_division_by_zero_names_the_line_that_divided() {
    let mut gba = scenario("routines::division_by_zero");
    gba.allow(Check::Panic);
    let log = gba.run_until_log("panic at tests/scenarios/routines.rs:", 30);
    assert!(log.text.contains("division by zero"), "{}", log.text);
}
