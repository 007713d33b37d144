//! Puts `linker.ld` on the linker's search path, so that a game needs no copy of it, and
//! tells the crate if it is built too slow.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("linker.ld"), include_bytes!("linker.ld"))?;
    // The linker falls back on this list in a game that `vblank tune` has not written one for.
    fs::write(out_dir.join("vblank-tune.ld"), "__tuned_stack = 0; CLASS(tuned) {}")?;
    println!("cargo::rustc-link-search={}", out_dir.display());
    println!("cargo::rerun-if-changed=linker.ld");
    println!("cargo::rustc-check-cfg=cfg(too_slow)");
    let is_for_gba = env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "none");
    if is_for_gba && env::var("OPT_LEVEL").is_ok_and(|level| level != "2" && level != "3") {
        println!("cargo::rustc-cfg=too_slow");
    }
    Ok(())
}
