use vblank::prelude::*;

#[vblank::entry]
fn two_consoles(first: Gba, second: Gba) {} //~ take `gba: Gba`, or nothing

#[vblank::entry(fast)] //~ the one option is `stack
fn with_an_option() {}

#[vblank::test(frame = 3)] //~ the options are `frames = N`
fn misspelt() {}

#[vblank::iwram]
const TABLE: [u8; 4] = [0; 4]; //~ goes on a function or a static

#[vblank::ewram(zeroed)] //~ the one option is `zeroed`, for a static
fn zeroed() {}
