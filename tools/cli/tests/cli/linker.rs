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

/// Two optional routines of different groups. Each takes 1,000 bytes, with its thunk to ROM.
const OPTIONAL: &str = r#"
core::arch::global_asm!(
    ".irp name, sprite, text", ".pushsection .iwram.optional.\\name, \"ax\"", ".global \\name",
    ".type \\name, %function", "\\name: bl __vblank_main", ".space 984", ".size \\name, 988", ".popsection", ".endr",
);
unsafe extern "C" { fn sprite(); fn text(); }
#[used] static KEPT: [unsafe extern "C" fn(); 2] = [sprite, text];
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
            Some("988 bytes of code, which run more slowly from ROM: text."),
        ),
        (
            0x7D70 - 3072,
            "",
            Some("1976 bytes of code, which run more slowly from ROM: sprite, text."),
        ),
        (4, asks, Some("988 bytes")),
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

#[test]
fn a_multiboot_image_and_its_statics_share_ewram() {
    let folder = folder();
    let link = |statics| {
        let source =
            [filler("ART", ".rodata", 200_000 - 196), filler("MAP", ".bss.ewram", statics)];
        link(folder.path(), &source.concat(), &["-Clink-arg=--defsym=__multiboot=1"]).passes();
    };
    link(62_144);
    vblank(&folder, &["build", "tiny"]).passes();
    assert_eq!(folder.path().join("tiny.mb").metadata().unwrap().len(), 200_000);
    assert_has(
        &vblank(&folder, &["size", "tiny"]).passes(),
        "100.0%  of which the multiboot image is 200000",
    );
    vblank(&folder, &["shot", "tiny.mb", "--frames=1", "-o", "a.png"]).passes();
    link(62_148);
    vblank(&folder, &["build", "tiny"])
        .fails_with("takes 200000 bytes and its statics 62148, which is 4 more");
}
