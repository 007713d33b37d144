//! Moving a volume evenly.

use super::channels::unit;
use crate::math::Fixed;

/// A volume on its way to another, in 256ths with 16 more bits of fraction.
pub(super) struct Fade {
    target: i32,
    per_frame: i32,
    frames_left: u16,
}

impl Fade {
    pub(super) const SILENT: Self = Self { target: 0, per_frame: 0, frames_left: 0 };

    #[inline]
    pub(super) fn is_over(&self) -> bool {
        self.frames_left == 0
    }

    fn now(&self) -> i32 {
        self.target - self.per_frame * i32::from(self.frames_left)
    }

    pub(super) fn aim(&mut self, volume: Fixed, frames: u16) {
        let target = (unit(volume) << 16) as i32;
        let per_frame = (target - self.now()).checked_div(frames.into()).unwrap_or(0);
        *self = Self { target, per_frame, frames_left: frames };
    }

    /// The volume for the next frame, in 256ths.
    #[inline]
    pub(super) fn step(&mut self) -> u32 {
        self.frames_left = self.frames_left.saturating_sub(1);
        self.volume()
    }

    /// In 256ths.
    #[inline]
    pub(super) fn volume(&self) -> u32 {
        (self.now() >> 16) as u32
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_fade_is_even_and_ends_on_its_target(from in 0..=256, to in 0..=256, frames in 1..2000_u16) {
            let mut fade = Fade { target: from << 16, per_frame: 0, frames_left: 0 };
            fade.aim(Fixed::from_bits(to), frames);
            for frame in 1..=frames {
                let even = f64::from(from) + f64::from((to - from) * i32::from(frame)) / f64::from(frames);
                prop_assert!((f64::from(fade.step()) - even).abs() <= 1.04);
            }
            prop_assert_eq!(fade.step(), to as u32);
        }
    }
}
