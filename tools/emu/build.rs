//! Tells the crate which system it runs on, which is the one that it compiles its runner for.

fn main() {
    println!("cargo::rustc-env=RUNNER_TARGET={}", std::env::var("TARGET").expect("cargo sets it"));
    println!("cargo::rerun-if-changed=build.rs");
}
