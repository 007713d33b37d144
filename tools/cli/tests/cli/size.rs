//! `vblank size`, on a program whose sizes are known, and on the SDK. Assets are in game.rs.

use std::fs;

use vblank_host_tests::example_elf;

use crate::support::{Outcome, assert_has, filler, folder, link, vblank};

const CALLS: &str = r#"
use core::hint::black_box;
#[inline(never)] fn slow(x: usize) -> usize { black_box(x) + 1 }
#[inline(never)] #[unsafe(link_section = ".iwram.a")] fn near(x: usize) -> usize { black_box(x) + 2 }

#[unsafe(link_section = ".iwram.b")] #[instruction_set(arm::a32)]
fn arm_strays(x: usize) -> usize { slow(x) * 3 }
#[unsafe(link_section = ".iwram.c")]
fn thumb_strays(x: usize) -> usize { slow(x) * 5 }
#[unsafe(link_section = ".iwram.d")] #[instruction_set(arm::a32)]
fn stays(x: usize) -> usize { near([1, 5, 7][x]) * 7 }

#[used] static KEPT: [fn(usize) -> usize; 3] = [arm_strays, thumb_strays, stays];
"#;

#[test]
fn regions_and_symbols_have_their_sizes() {
    let folder = folder();
    let statics = [
        filler("TABLE", ".rodata", 3000),
        filler("FAST", ".iwram.data", 1024),
        filler("SCRATCH", ".bss", 7168),
        filler("LEVEL", ".bss.ewram", 65536),
    ];
    link(folder.path(), &statics.concat(), &[]).passes();
    let said = vblank(&folder, &["size", "tiny", "--top=1"]).passes();
    let words = said.split_whitespace().collect::<Vec<_>>().join(" ");
    assert_has(&words, &format!("ROM {} 33554432 0.0% padded to 524288", 196 + 3000 + 1024));
    assert_has(&words, &format!("IWRAM 8192 32768 25.0% leaves {} for the stack", 0x7D70 - 8192));
    assert_has(&words, "EWRAM 65536 262144 25.0%");
    assert_has(&words, "ROM 3000 tiny::TABLE Largest symbols in IWRAM 7168 tiny::SCRATCH Largest");
    assert!(words.ends_with("EWRAM 65536 tiny::LEVEL"), "{said}");
}

#[test]
fn a_call_from_iwram_to_rom_is_a_warning_unless_it_panics() {
    let folder = folder();
    link(folder.path(), CALLS, &[]).passes();
    let elf = folder.path().join("tiny");
    // A ROM's name leads to the ELF beside it.
    fs::rename(&elf, elf.with_extension("elf")).unwrap();
    let said = vblank(&folder, &["size", "tiny.gba"]).passes();
    let warnings: Vec<_> = said.lines().filter_map(|line| line.strip_prefix("warning: ")).collect();
    let expected = ["arm_strays", "thumb_strays"]
        .map(|caller| format!("tiny::{caller} is in IWRAM and calls tiny::slow in ROM"));
    assert_eq!(warnings, expected);
}

/// A game's author could do nothing about such a warning.
#[test]
fn the_sdks_own_code_in_iwram_calls_nothing_in_rom() {
    for name in ["game", "mode7", "raster_bars_irq", "rotation", "water"] {
        let said = vblank(folder().path(), &["size"]).arg(example_elf(name)).passes();
        assert!(said.contains("symbols in IWRAM") && !said.contains("warning"), "{said}");
    }
}

/// `__vblank_main` calls nothing here, so `outer` counts as reached through a pointer.
const FRAMES: &str = r#"
use core::hint::black_box;
#[inline(never)] #[instruction_set(arm::a32)] #[unsafe(link_section = ".iwram.a")]
fn inner() { black_box(&mut [0_u8; 5000]); }
fn outer() { black_box(&mut [0_u8; 24_000]); inner(); black_box(()); }
#[used] static KEPT: fn() = outer;
"#;

#[test]
fn stack_frames_are_listed_and_a_short_stack_is_a_warning() {
    let folder = folder();
    for (statics, warning) in
        [(4, None), (1500, Some("which is little more")), (9000, Some("overflow"))]
    {
        link(folder.path(), &[FRAMES, &filler("DATA", ".bss", statics)].concat(), &[]).passes();
        let said = vblank(&folder, &["build", "tiny"]).passes();
        assert_eq!(said.contains("warning: tiny needs about"), warning.is_some(), "{said}");
        assert_has(&said, warning.unwrap_or_default());
    }
    let said = vblank(&folder, &["size", "tiny"]).passes();
    let (_, list) = said.split_once("Largest stack frames").unwrap();
    let words: Vec<_> = list.split_whitespace().collect();
    assert_eq!([words[1], words[3]], ["tiny::outer", "tiny::inner"]);
    for (word, array) in [(words[0], 24_000), (words[2], 5000)] {
        assert!((array..array + 48).contains(&word.parse::<u32>().unwrap()), "{said}");
    }
}
