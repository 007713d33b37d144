//! The game's rules: whatever needs no console. Run their tests in the game's folder, with
//! `cargo test -p rules --target host-tuple`.

#![cfg_attr(not(test), no_std)]

use vblank::prelude::*;

/// The speed of a falling body one frame later, in pixels a frame.
///
/// ```
/// use vblank::prelude::*;
///
/// assert_eq!(rules::fall(fixed!(1)), fixed!(1.25));
/// ```
pub fn fall(speed: Fixed) -> Fixed {
    (speed + fixed!(0.25)).min(fixed!(4))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_fall_reaches_a_top_speed() {
        let speed = (0..100).fold(Fixed::ZERO, |speed, _| fall(speed));
        assert_eq!(speed, fixed!(4));
    }
}
