//! linker.ld takes a region that is exactly full, and names one that overflows.

use crate::support::{Outcome, filler, folder, link};

fn check_limit(section: &str, room: usize, message: &str) {
    let folder = folder();
    link(folder.path(), &filler("DATA", section, room), &[]).passes();
    let said = link(folder.path(), &filler("DATA", section, room + 1), &[]).fails_with(message);
    assert_eq!(said.matches("rust-lld: error").count(), 1, "{said}");
}

#[test]
fn iwram_keeps_room_for_the_stacks() {
    for section in [".iwram.data", ".bss"] {
        check_limit(section, 0x7D70 - 4096, "vblank: IWRAM is full");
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
