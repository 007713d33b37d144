//! Each type of save memory in mGBA.

use vblank_host_tests::*;

fn boot(kind: &str, test: &str, save: &[u8]) -> Console {
    let rom = Rom::open(test_elf(&format!("save_{kind}"))).unwrap();
    rom.with_save(save).test(test).unwrap().boot().unwrap()
}

fn junk(size: usize) -> Vec<u8> {
    (0..size).map(|at| (at * 37 + at / 251) as u8).collect()
}

/// Every ID string in the ROM, as a flash cart would search for them.
fn id_strings(gba: &mut Console) -> Vec<(usize, String)> {
    let rom = gba.read_bytes(0x0800_0000, 0x4_0000);
    let is_id = |at: &usize| {
        ["SRAM_", "FLASH", "EEPROM_"].iter().any(|id| rom[*at..].starts_with(id.as_bytes()))
    };
    let string = |at: usize| (at % 4, String::from_utf8_lossy(&rom[at..at + 16]).into_owned());
    (0..rom.len()).filter(is_id).map(string).collect()
}

fn counts_across_restarts(kind: &str, size: usize, id: &str) {
    let mut gba = boot(kind, "count_boots", &[]);
    assert_eq!(id_strings(&mut gba), [(0, format!("{id:\0<16}"))]);
    for found in ["Err(Blank)", "Ok(1)", "Ok(2)"] {
        assert_eq!(gba.run_until_log("found", 60).text, format!("found {found}"));
        assert_eq!(gba.save().len(), size);
        gba.restart();
    }
    let mut gba = boot(kind, "count_boots", &junk(size));
    assert_eq!(gba.run_until_log("found", 60).text, "found Err(Corrupt)");
}

fn reaches_every_part(kind: &str, size: usize) {
    let mut expected = junk(size);
    let mut gba = boot(kind, "copy_start", &expected);
    gba.run_until_log("copied", 60);
    // The last byte of SRAM is where the SDK finds out whether there is any.
    let usable = size - usize::from(kind == "sram");
    for offset in [usable / 2 - 19, usable - 40] {
        if kind.starts_with("flash") {
            expected[offset & !0xFFF..(offset + 40).next_multiple_of(0x1000)].fill(0xFF);
        }
        expected.copy_within(..40, offset);
    }
    assert!(gba.save()[..usable] == expected[..usable]);
}

macro_rules! kinds {
    ($($kind:ident: $size:expr, $id:literal, $code:literal;)*) => {$(
        #[test]
        fn $kind() {
            counts_across_restarts(stringify!($kind), $size, $id);
            assert_eq!(boot(stringify!($kind), "count_boots", &[]).read_bytes(0x0800_00AC, 4), $code);
            reaches_every_part(stringify!($kind), $size);
        }
    )*};
}

kinds! {
    sram: 32 << 10, "SRAM_V113", b"2000";
    flash_64k: 64 << 10, "FLASH512_V131", b"3000";
    flash_128k: 128 << 10, "FLASH1M_V103", b"4000";
    eeprom_512: 512, "EEPROM_V122", b"0000";
    eeprom_8k: 8 << 10, "EEPROM_V124", b"1000";
}

#[test]
#[should_panic = "more than one type of save memory"]
fn a_game_with_two_types_does_not_link() {
    test_elf("save_two_types");
}

#[test]
fn a_game_without_saves_has_no_trace_of_them() {
    let rom = Rom::open(example_elf("boss_flash")).unwrap();
    assert!(rom.address_of("__vblank_save_read").is_err());
    let mut gba = rom.boot().unwrap();
    assert_eq!(id_strings(&mut gba), []);
    let rom = gba.read_bytes(0x0800_0000, 0x4_0000);
    // The checksum's polynomial stands in its table.
    assert!(!rom.windows(4).any(|word| word == 0xEDB8_8320_u32.to_le_bytes()));
}

#[test]
fn a_soft_reset_keeps_only_the_save() {
    boot("sram", "soft_reset", &[]).run_until_log("found Ok(2)", 30);
}

/// The sound of the first 90 frames, in which every picture is checked, and what the save logged.
fn crowded(test: &str, keys: Key) -> (Vec<[i16; 2]>, Option<String>) {
    let mut gba = boot("eeprom_8k", &format!("crowded::{test}"), &[]);
    gba.hold(keys);
    gba.run_until_log("crowded", 20);
    for _ in 0..90 {
        gba.step();
        gba.picture().assert_matches(&Picture::from_fn(|_, y| y as u16));
    }
    let found =
        gba.logs().iter().find(|log| log.text.starts_with("found")).map(|log| log.text.clone());
    (gba.take_audio(), found)
}

#[test]
fn eeprom_neither_disturbs_sound_and_raster_effects_nor_is_disturbed() {
    for test in ["with_dma", "with_slow_wait_states", "with_a_split"] {
        let (expected, _) = crowded(test, Key::SELECT);
        let (heard, found) = crowded(test, Key::NONE);
        assert_eq!(found.as_deref(), Some("found Err(Blank)"), "{test}");
        assert!(expected.iter().any(|[left, _]| *left > 1000));
        // mGBA's resampling can move an edge by a sample, but a slip would last.
        let differs = |at: &usize| heard[*at][0].abs_diff(expected[*at][0]) > 1000;
        let slipped = (0..heard.len() - 32).find(|&at| (at..at + 32).filter(differs).count() > 12);
        assert_eq!(slipped, None, "{test}");
    }
}

#[test]
fn eeprom_is_undisturbed_from_any_line_at_any_opt_level() {
    let mut programs = vec![test_elf("save_eeprom_8k")];
    // Built for size and with no LTO, the compiler leaves a call in every access to a register.
    for level in if is_release() { &["s", "z"][..] } else { &[] } {
        let setting = format!("profile.dev.package.vblank.opt-level='{level}'");
        let arguments = ["--profile", "dev", "--test", "save_eeprom_8k", "--config", &setting];
        programs.push(build(root(), &arguments).unwrap());
    }
    for program in programs {
        let mut gba =
            Rom::open(program).unwrap().test("crowded::from_any_line").unwrap().boot().unwrap();
        gba.run_until_log("done", 400);
    }
}

#[test]
fn eeprom_works_when_handlers_take_all_of_vblank() {
    let mut gba = boot("eeprom_8k", "crowded::with_no_vblank_left", &[]);
    gba.allow(Check::LateWrite);
    gba.run_until_log("found Err(Blank)", 400);
}

#[test]
#[should_panic = "interrupted an EEPROM transfer"]
fn the_runner_notices_a_disturbed_transfer() {
    boot("eeprom_8k", "crowded::careless", &[]).run(20);
}
