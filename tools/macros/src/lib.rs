//! The procedural macros of `vblank`, which re-exports them.
