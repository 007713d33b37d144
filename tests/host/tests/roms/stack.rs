//! A stack that outgrows IWRAM goes on unharmed, or ends in the panic screen.

use std::fs;

use vblank_host_tests::{Check, Console, Key, Rom, elf, example_elf, rgb, test_elf};
use vblank_rom::program::Program;

fn scenario(name: &str) -> Console {
    Rom::open(test_elf("stack")).unwrap().test(name).unwrap().boot().unwrap()
}

#[test]
fn large_locals_and_deep_recursion_harm_nothing() {
    for name in ["large_locals", "recursion_across_the_seam", "recursion_that_asks_for_room"] {
        let mut gba = scenario(name);
        let peak = gba.run(30).peak_stack();
        gba.run_until_log("test returned", 30);
        assert!(peak > 32 << 10, "{name} took only {peak} bytes");
    }
}

#[test]
fn a_stack_that_must_end_ends_in_the_panic_screen() {
    for (name, message) in [
        ("endless_before_any_commit", "stack overflow"),
        ("endless_in_large_steps", "stack overflow"),
        ("a_local_larger_than_ram", "stack overflow"),
        ("a_copy_across_the_seam", "the stack outgrew IWRAM"),
    ] {
        let mut gba = scenario(name);
        Check::ALL.iter().for_each(|&check| gba.allow(check));
        let line = gba.run_until_log("panic at ", 30).text;
        assert!(line.contains(message), "{name}: {line}");
        gba.run(8);
        assert_eq!(gba.picture().pixel(239, 0), rgb(24, 4, 7), "{name}");
    }
}

#[test]
fn keys_held_through_a_soft_reset_are_no_presses() {
    let mut gba = scenario("soft_reset");
    gba.hold(Key::A);
    gba.run(5);
    gba.hold(Key::A | Key::SELECT);
    gba.run(10);
    gba.hold(Key::A);
    gba.run(2);
    gba.hold(Key::A | Key::B);
    gba.run(2);
    let logs: Vec<_> = gba.logs().iter().map(|log| log.text.as_str()).collect();
    assert_eq!(logs, ["boot", "pressed 1", "pressed 5", "boot", "pressed 3"]);
}

/// Reserving nearly all of IWRAM for the stack is what large statics would do to the optional code.
#[test]
fn a_game_with_no_room_for_optional_code_plays_the_same() {
    let program = |elf| Program::of(&fs::read(elf).unwrap()).unwrap();
    let roomy = example_elf("clock");
    let room = program(&roomy).landmark("__optional_end").unwrap() - 0x0300_0000;
    let flag = format!("-Clink-arg=--defsym=__stack_reserve={}", room - 200);
    let cramped = elf(&["--example", "clock", "--", &flag]);

    let [usual, spilled] = [&roomy, &cramped].map(|elf| {
        let program = program(elf);
        let spilled = program.functions.iter().filter(|it| program.is_spilled(it)).count();
        let mut gba = Rom::open(elf).unwrap().boot().unwrap();
        gba.set_clock("2024-02-29 23:59:00".parse().unwrap());
        gba.run(40);
        (spilled, gba.picture(), gba.take_audio().iter().any(|[left, _]| left.abs() > 1000))
    });
    assert!(usual.0 == 0 && spilled.0 > 3 && spilled.2, "{} and {} spilled", usual.0, spilled.0);
    // The crystal between these lines turns, and the two boot at different speeds.
    assert!((0..30).chain(80..160).all(|y| spilled.1.line(y) == usual.1.line(y)));
}
