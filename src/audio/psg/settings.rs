//! What a PSG channel can be asked to play, as the registers' bits.

/// A pitch, with how long it lasts and where it is heard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Tone {
    pub(super) hertz: u32,
    pub(super) length: Option<u16>,
    /// The first channel's routing bits.
    pub(super) speakers: u16,
}

impl Tone {
    /// The nearest pitch to `hertz` that the channel has, in both speakers, until stopped.
    pub const fn new(hertz: u32) -> Self {
        Self { hertz, length: None, speakers: 0 }.speakers(true, true)
    }

    /// Ends after this many 256ths of a second: held between 1 and 64, or 256 on the wave channel.
    pub const fn length(self, length: u16) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Where it is heard.
    pub const fn speakers(self, left: bool, right: bool) -> Self {
        Self { speakers: (left as u16) << 12 | (right as u16) << 8, ..self }
    }
}

/// The part of each cycle for which a square wave is high. A narrow one sounds thin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Duty {
    Eighth,
    Quarter,
    Half,
    ThreeQuarters,
}

/// The kind of noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Texture {
    /// Even noise, for drums, wind and explosions.
    Hiss,
    /// A short pattern that repeats, and sounds metallic.
    Buzz,
}

/// A volume from 0 to 15, and how it changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Envelope(pub(super) u16);

impl Envelope {
    /// Stays at `volume`.
    ///
    /// # Panics
    ///
    /// If `volume` is over 15.
    #[track_caller]
    pub const fn steady(volume: u8) -> Self {
        assert!(volume <= 15, "a PSG volume is 0 to 15");
        Self((volume as u16) << 12)
    }

    /// Starts at `volume`, and falls by 1 every `period` 64ths of a second.
    ///
    /// # Panics
    ///
    /// If `volume` is over 15, or `period` is not 1 to 7.
    #[track_caller]
    pub const fn fall(volume: u8, period: u8) -> Self {
        assert!(matches!(period, 1..=7), "an envelope's period is 1 to 7");
        Self(Self::steady(volume).0 | (period as u16) << 8)
    }

    /// As [`fall`](Self::fall), but rises to 15.
    ///
    /// # Panics
    ///
    /// As `fall` does.
    #[track_caller]
    pub const fn rise(volume: u8, period: u8) -> Self {
        Self(Self::fall(volume, period).0 | 1 << 11)
    }
}

/// A slide in pitch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Sweep(pub(super) u16);

impl Sweep {
    /// Downwards, since even a sweep that stands still would cut a high tone off if it were up.
    pub(super) const NONE: Self = Self(1 << 3);

    /// Steps up every `period` 128ths of a second, and ends the tone at the top. Each 1 more of
    /// `fineness` halves the step.
    ///
    /// # Panics
    ///
    /// Unless both are 1 to 7.
    #[track_caller]
    pub const fn up(period: u8, fineness: u8) -> Self {
        let valid = matches!((period, fineness), (1..=7, 1..=7));
        assert!(valid, "a sweep's period and fineness are 1 to 7");
        Self((period << 4 | fineness) as u16)
    }

    /// As [`up`](Self::up), but down to the lowest pitch, where it stays.
    ///
    /// # Panics
    ///
    /// As `up` does.
    #[track_caller]
    pub const fn down(period: u8, fineness: u8) -> Self {
        Self(Self::up(period, fineness).0 | Self::NONE.0)
    }
}

/// One cycle of the wave channel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Waveform(pub(super) [u32; 4]);

impl Waveform {
    /// A soft tone, good for a bass.
    pub const TRIANGLE: Self = Self::new([
        0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, //
        15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0,
    ]);

    /// A wave of these levels.
    ///
    /// # Panics
    ///
    /// If one is over 15.
    #[must_use]
    #[track_caller]
    pub const fn new(levels: [u8; 32]) -> Self {
        let (mut words, mut index) = ([0; 4], 0);
        while index < levels.len() {
            assert!(levels[index] <= 15, "a waveform's levels are 0 to 15");
            // The high half of each byte plays first.
            words[index / 8] |= (levels[index] as u32) << (4 * ((index % 8) ^ 1));
            index += 1;
        }
        Self(words)
    }
}

/// How loud the wave channel is. It has no envelope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum WaveVolume {
    Quarter,
    Half,
    ThreeQuarters,
    Full,
}

impl WaveVolume {
    pub(super) const fn bits(self) -> u16 {
        match self {
            Self::Quarter => 3 << 13,
            Self::Half => 2 << 13,
            Self::ThreeQuarters => 4 << 13,
            Self::Full => 1 << 13,
        }
    }
}

/// The whole number of `clock` ticks that is nearest to one cycle at `hertz`.
#[inline]
fn ticks(clock: u32, hertz: u32) -> u32 {
    ((clock + hertz / 2) / hertz.max(1)).max(1)
}

#[inline]
pub(super) fn square_pitch(hertz: u32) -> u16 {
    2048_u32.saturating_sub(ticks(1 << 17, hertz)) as u16
}

#[inline]
pub(super) fn wave_pitch(hertz: u32) -> u16 {
    square_pitch(hertz.saturating_mul(2))
}

/// The noise changes at 2¹⁹ Hz, over twice the divisor (or 1 if that is 0), over 2 to the shift.
pub(super) fn noise_pitch(hertz: u32) -> u16 {
    // Not rounded here, since rounding twice can miss the nearest divisor.
    let half_ticks = (1 << 20) / hertz.max(1);
    let divisor = |shift: u32| (half_ticks + (2 << shift)) >> (shift + 2);
    let shift = (0..13).find(|&shift| divisor(shift) <= 7).unwrap_or(13);
    if half_ticks < 3 { 0 } else { (shift << 4 | divisor(shift).min(7)) as u16 }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Checks that no other of `choices` has a period nearer to that of `hertz` than `chosen`.
    fn assert_nearest(hertz: u32, chosen: u16, choices: u16, period: impl Fn(u16) -> f64) {
        let error = |bits| (period(bits) * f64::from(hertz.max(1)) - 1.0).abs();
        let best = (0..choices).map(error).fold(f64::MAX, f64::min);
        assert!(
            chosen < choices && error(chosen) <= best * 1.1 + 1e-9,
            "{hertz} Hz gave {chosen:#x}"
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_channel_takes_its_nearest_pitch(bits in any::<u32>(), shift in 10..32_u32) {
            let hertz = bits >> shift;
            assert_nearest(hertz, square_pitch(hertz), 2048, |n| f64::from(2048 - n) / 131_072.0);
            assert_nearest(hertz, wave_pitch(hertz), 2048, |n| f64::from(2048 - n) / 65_536.0);
            assert_nearest(hertz, noise_pitch(hertz), 14 << 4, |n| {
                f64::from(n & 7).max(0.5) * f64::from(2 << (n >> 4)) / 524_288.0
            });
        }
    }

    #[test]
    fn a_waveform_has_its_first_level_in_the_high_half_of_the_first_byte() {
        assert_eq!(Waveform::TRIANGLE.0[0].to_le_bytes(), [0x01, 0x23, 0x45, 0x67]);
    }
}
