//! linker.ld takes a region that is exactly full, and names one that overflows.

use crate::support::{Outcome, assert_has, filler, folder, link, vblank};

fn check_limit(section: &str, room: usize, message: &str) {
    let folder = folder();
    link(folder.path(), &filler("DATA", section, room), &[]).passes();
    let said = link(folder.path(), &filler("DATA", section, room + 1), &[]).fails_with(message);
    assert_eq!(said.matches("rust-lld: error").count(), 1, "{said}");
}

#[test]
fn iwram_keeps_room_for_the_stacks() {
    for section in [".iwram.data", ".bss"] {
        check_limit(section, 0x7D70 - 3072, "vblank: IWRAM is full");
    }
}

#[test]
fn a_game_may_reserve_more_stack() {
    let folder = folder();
    let flags = ["-Clink-arg=--defsym=__stack_reserve=8192"];
    let link = |size| link(folder.path(), &filler("DATA", ".bss", size), &flags);
    link(0x7D70 - 8192).passes();
    link(0x7D70 - 8191).fails_with("vblank: IWRAM is full");
}

#[test]
fn ewram_holds_256_kib() {
    for section in [".ewram.data", ".bss.ewram"] {
        check_limit(section, 256 << 10, "vblank: EWRAM is full");
    }
}

#[test]
fn rom_holds_32_mib() {
    check_limit(".rodata", (32 << 20) - 196, "vblank: the ROM is larger than 32 MiB");
}

/// Two optional routines of 1,000 bytes each.
const OPTIONAL: &str = r#"
core::arch::global_asm!(
    ".irp name, first, second", ".pushsection .iwram.optional.\\name, \"ax\"", ".global \\name",
    ".type \\name, %function", "\\name: .space 1000", ".size \\name, 1000", ".popsection", ".endr",
);
unsafe extern "C" { fn first(); fn second(); }
#[used] static KEPT: [unsafe extern "C" fn(); 2] = [first, second];
"#;

#[test]
fn optional_code_leaves_iwram_before_the_stack_or_the_statics_suffer() {
    let folder = folder();
    let asks =
        "core::arch::global_asm!(\".global __stack_wanted\", \".set __stack_wanted, 30500\");";
    for (statics, request, spilled) in [
        (0x7D70 - 8200 - 2000, "", None),
        (
            0x7D70 - 8200 - 1500,
            "",
            Some("1000 bytes of code, which run more slowly from ROM: second."),
        ),
        (
            0x7D70 - 3072,
            "",
            Some("2000 bytes of code, which run more slowly from ROM: first, second."),
        ),
        (4, asks, Some("1000 bytes")),
    ] {
        let source = [OPTIONAL, request, &filler("DATA", ".bss", statics)].concat();
        link(folder.path(), &source, &[]).passes();
        let said = vblank(&folder, &["build", "tiny"]).passes();
        match spilled {
            Some(note) => assert_has(&said, &format!("tiny has no room in IWRAM for {note}")),
            None => assert!(!said.contains("note"), "{said}"),
        }
    }
}

#[test]
fn statics_keep_a_large_alignment() {
    let folder = folder();
    let aligned = "#[repr(align(256))] struct Page([u8; 256]);
        #[used] static mut ZEROS: Page = Page([0; _]);
        #[used] static mut ONES: Page = Page([1; _]);";
    let source = [aligned, &filler("ODD", ".bss", 5), &filler("ODDER", ".iwram.data", 7)].concat();
    assert_eq!(
        link(folder.path(), &source, &["-Dlinker-messages"]).passes().matches("lld").count(),
        0
    );
}
