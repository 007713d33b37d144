//! A stack that outgrows IWRAM goes on unharmed, or ends in the panic screen.

use vblank_host_tests::{Check, Key, rgb, scenario};

#[test]
fn large_locals_and_deep_recursion_harm_nothing() {
    for name in ["large_locals", "recursion_across_the_seam", "recursion_that_asks_for_room"] {
        let mut gba = scenario(&format!("stack::{name}"));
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
        let mut gba = scenario(&format!("stack::{name}"));
        Check::ALL.iter().for_each(|&check| gba.allow(check));
        let line = gba.run_until_log("panic at ", 30).text;
        assert!(line.contains(message), "{name}: {line}");
        gba.run(8);
        assert_eq!(gba.picture().pixel(239, 0), rgb(24, 4, 7), "{name}");
    }
}

#[test]
fn keys_held_through_a_soft_reset_are_no_presses() {
    let mut gba = scenario("stack::soft_reset");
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
