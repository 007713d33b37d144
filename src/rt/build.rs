//! What `#[entry]` adds to a game because of how it is being built.

/// Warns the game's maker, by the one warning that a dependency can give.
#[cfg_attr(
    too_slow,
    deprecated(note = "at this opt-level vblank cannot keep its timing promises, so the picture \
        may tear and the sound click. Set `opt-level = 3` for this profile, in the Cargo.toml at \
        the root of the workspace")
)]
pub const fn check_opt_level() {}

/// With `host-stub`, the `main` of a game that is built for a computer.
#[cfg(all(feature = "host-stub", not(target_os = "none")))]
#[doc(hidden)]
#[macro_export]
macro_rules! __host_stub {
    () => {
        extern crate std;

        #[unsafe(export_name = "main")]
        extern "C" fn host_main() -> i32 {
            let folder = env!("CARGO_MANIFEST_DIR");
            std::eprintln!(
                "This is a GBA game. To play it or run its tests, run cargo in {folder}"
            );
            // The rest of the workspace's tests still run.
            if cfg!(test) { 0 } else { 1 }
        }
    };
}

/// With `host-stub`, the `main` of a game that is built for a computer.
#[cfg(not(all(feature = "host-stub", not(target_os = "none"))))]
#[doc(hidden)]
#[macro_export]
macro_rules! __host_stub {
    () => {};
}
