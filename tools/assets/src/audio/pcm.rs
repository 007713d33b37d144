//! One channel of sound on its way to the console's 8 bits.

use std::ops::Range;

use rubato::{
    Resampler, SincFixedIn, SincInterpolationParameters, SincInterpolationType, WindowFunction,
};

/// The mixer is slower where a loop ends, so a shorter loop is repeated until it is this long.
const SHORTEST_LOOP: f64 = 512.0;

/// Levels from -1 to 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pcm {
    pub levels: Vec<f32>,
    /// Never empty, and inside `levels`.
    pub repeat: Option<Range<usize>>,
}

impl Pcm {
    /// Follows the loop with its mirror image, as a ping-pong loop plays.
    pub fn mirror_loop(&mut self) {
        if let Some(repeat) = &mut self.repeat {
            let mirrored: Vec<f32> = self.levels[repeat.clone()].iter().rev().copied().collect();
            self.levels.splice(repeat.end..repeat.end, mirrored);
            repeat.end += repeat.len();
        }
    }

    /// The same sound with about `ratio` times as many levels, and the exact ratio: the nearest that
    /// leaves the loop a whole number of them, so that it stays in tune.
    pub fn resample(mut self, mut ratio: f64) -> (Self, f64) {
        if let Some(repeat) = &mut self.repeat {
            let copies = (SHORTEST_LOOP / (repeat.len() as f64 * ratio)).ceil() as usize;
            let more = self.levels[repeat.clone()].repeat(copies - 1);
            let end = repeat.end;
            repeat.end += more.len();
            self.levels.splice(end..end, more);
            ratio = (repeat.len() as f64 * ratio).round() / repeat.len() as f64;
        }
        if ratio == 1.0 || self.levels.is_empty() {
            return (self, ratio);
        }
        let scaled = |at: usize| (at as f64 * ratio).round() as usize;
        let repeat = self.repeat.as_ref().map(|repeat| {
            let (len, end) = (scaled(repeat.len()), scaled(repeat.end));
            end - len..end
        });
        (Self { levels: self.filter(ratio, scaled(self.levels.len()).max(1)), repeat }, ratio)
    }

    fn filter(&self, ratio: f64, len: usize) -> Vec<f32> {
        let taps = ((32.0 / ratio.min(1.0)) as usize).next_multiple_of(8);
        // The filter reaches past both ends, where it must find what the loop will put there.
        let before = self.repeat.clone().filter(|repeat| repeat.start == 0);
        let after = self.repeat.clone().filter(|repeat| repeat.end == self.levels.len());
        let around = |repeat: Option<_>| repeat.map_or(&[0.0][..], |repeat| &self.levels[repeat]);
        // The resampler's first output comes one output period, less one input period, late.
        let lead = (taps as f64 * ratio).ceil();
        let lead_in = (lead / ratio).round() as usize - 1;
        let mut input: Vec<f32> =
            around(before).iter().rev().cycle().take(lead_in).copied().collect();
        input.reverse();
        input.extend(&self.levels);
        input.extend(around(after).iter().cycle().take(2 * taps));

        let window = WindowFunction::Blackman;
        let parameters = SincInterpolationParameters {
            sinc_len: taps,
            f_cutoff: 0.9,
            oversampling_factor: (256.0 * ratio.min(1.0)).ceil() as usize,
            interpolation: SincInterpolationType::Nearest,
            window,
        };
        let mut resampler = SincFixedIn::new(ratio, 1.0, parameters, input.len(), 1)
            .expect("the ratio is positive");
        let output = resampler.process(&[input], None).expect("the input is one whole chunk");
        output[0][lead as usize - 1..][..len].to_vec()
    }

    /// The largest level, up or down.
    pub fn peak(&self) -> f32 {
        self.levels.iter().fold(0.0, |peak, level| level.abs().max(peak))
    }

    /// The levels times `gain`, as the mixer takes them.
    pub fn to_bytes(&self, gain: f32) -> Vec<u8> {
        self.levels.iter().map(|level| (level * gain * 128.0 + 128.5) as u8).collect()
    }
}
