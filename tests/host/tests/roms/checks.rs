//! Each hardware check trips on its ROM, blames the right line, and can be allowed.

use vblank_host_tests::{Check, Console, Error, Fault, scenario};

const SOURCE: &str = include_str!("../../../scenarios/checks.rs");

fn first_fault(gba: &mut Console) -> Option<Fault> {
    (0..8).find_map(|_| match gba.try_step().err()? {
        Error::Fault(fault) => Some(fault),
        error => panic!("{error}"),
    })
}

/// The scenario `name` fails `check` with `message`, in `function`, on the line marked `mark`.
#[track_caller]
fn assert_trips_in(name: &str, check: Check, message: &str, function: &str, mark: &str) {
    let fault = first_fault(&mut scenario(&format!("checks::{name}"))).expect("a fault");
    assert!(fault.check == check && fault.message.contains(message), "{fault}");
    let marked = SOURCE.lines().position(|line| line.ends_with(&format!("// blame {mark}")));
    let (file, line) = fault.backtrace[0].source.clone().expect("a source line");
    assert!(file.ends_with("checks.rs") && Some(line as usize - 1) == marked, "{fault}");
    assert!(fault.backtrace[0].function.ends_with(function), "{fault}");

    let mut gba = scenario(&format!("checks::{name}"));
    gba.allow(check);
    assert_ne!(first_fault(&mut gba).map(|fault| fault.check), Some(check));
}

#[track_caller]
fn assert_trips(name: &str, check: Check, message: &str) {
    assert_trips_in(name, check, message, name, name);
}

#[test]
fn complaints_of_mgba() {
    assert_trips("write_only_register", Check::Complaint, "Read from write-only");
    assert_trips("store_to_rom", Check::Complaint, "Unimplemented memory Store");
}

#[test]
fn byte_stores() {
    assert_trips("byte_to_vram", Check::ByteStore, "VRAM (0x06000001)");
    assert_trips("byte_to_palette", Check::ByteStore, "the palette (0x05000000)");
    assert_trips("byte_to_oam", Check::ByteStore, "OAM (0x07000000)");
}

#[test]
fn misaligned_accesses() {
    assert_trips("misaligned_load", Check::Misaligned, "32-bit load at 0x02000002");
    assert_trips("misaligned_store", Check::Misaligned, "16-bit store at 0x0203FFF1");
    assert_trips("misaligned_block", Check::Misaligned, "32-bit store at 0x0203FFF2");
}

#[test]
fn late_writes() {
    assert_trips("late_register", Check::LateWrite, "line 159");
    assert_trips("late_oam", Check::LateWrite, "line 227");
    assert_trips("late_dma", Check::LateWrite, "DMA write to the palette");
    let name = "late_palette_in_handler";
    assert_trips_in(name, Check::LateWrite, "line 0", "late_palette", name);
}

#[test]
fn timely_writes_pass_and_are_timed() {
    let mut gba = scenario("checks::timely_writes");
    let latest = gba.run(8).iter().map(|frame| frame.latest_hblank_write).max().unwrap();
    gba.run_until_log("test returned", 0);
    assert!((1..60).contains(&latest), "a polling loop and a store took {latest} cycles");
}

#[test]
fn stack_overflow() {
    let name = "stack_overflow";
    assert_trips_in(name, Check::StackOverflow, "the stack reached", "recurse", name);
}

#[test]
fn sprite_budget() {
    scenario("checks::sprites_at_the_budget").run_until_log("test returned", 8);
    for (name, message) in [
        ("sprites_over_the_budget", "line 40 needs 1212 sprite cycles and has 1210"),
        ("affine_sprites_over_the_budget", "line 7 needs 1218 sprite cycles and has 1210"),
        ("sprites_over_the_shorter_budget", "has 954, so it drops OAM entries from 14 on"),
    ] {
        assert_trips_in(name, Check::SpriteBudget, message, "show_sprites", "sprites");
    }
}

#[test]
fn save_accesses() {
    assert_trips("save_read_from_rom", Check::SaveAccess, "by code in ROM");
    assert_trips("wide_save_store", Check::SaveAccess, "16-bit store");
}

#[test]
fn panics() {
    assert_trips("panics", Check::Panic, "left: 1");
}

#[test]
fn turning_sprites_on_in_mid_frame_is_only_a_warning() {
    let warning = |name: &str| {
        let mut gba = scenario(name);
        gba.run_until_log("test returned", 10);
        gba.first_fault(Check::LateEnable).map(|fault| fault.message)
    };
    let message = warning("checks::sprites_on_in_mid_frame").unwrap();
    assert!(message.starts_with("sprites were turned on for line 80"), "{message}");
    assert_eq!(warning("checks::sprites_at_the_budget"), None);
}

#[test]
fn rewritten_sprites() {
    let reuse = "reuse_oam_entry";
    let too_late = "entry 0 was written after line 47 for line 48";
    assert_trips_in("oam_reused_too_late", Check::SpriteRewrite, too_late, reuse, reuse);
    assert_trips_in("oam_reused_too_soon", Check::SpriteRewrite, "still in use", reuse, reuse);
    assert_trips("matrix_changed_in_use", Check::SpriteRewrite, "matrix 0 changed after line 42");
    scenario("checks::oam_reused_in_time").run_until_log("test returned", 8);
}
