//! Puts `linker.ld` on the linker's search path, so that a game needs no copy of it.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out_dir.join("linker.ld"), include_bytes!("linker.ld"))?;
    println!("cargo::rustc-link-search={}", out_dir.display());
    println!("cargo::rerun-if-changed=linker.ld");
    Ok(())
}
