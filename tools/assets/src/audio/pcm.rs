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
    /// Where it is after playing so many levels, round the loop. `None` once it has ended.
    pub fn wrap(&self, played: f64) -> Option<f64> {
        match &self.repeat {
            Some(repeat) if played >= repeat.end as f64 && played.is_finite() => {
                Some(repeat.start as f64 + (played - repeat.end as f64) % repeat.len() as f64)
            }
            _ => (played < self.levels.len() as f64).then_some(played),
        }
    }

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
        let mut levels = self.filter(ratio, scaled(self.levels.len()).max(1));
        if let (Some(repeat), Some(surrounded)) = (repeat.clone(), self.surround_loop(taps(ratio)))
        {
            levels[repeat.clone()].copy_from_slice(&surrounded.filter(ratio, repeat.end)[repeat]);
        }
        (Self { levels, repeat }, ratio)
    }

    /// Whether its end runs on into its start with no jump, as a file that was made to loop does.
    pub fn is_seamless(&self) -> bool {
        const NEAR: usize = 32;
        let (Some(start), Some(end)) =
            (self.levels.first_chunk::<NEAR>(), self.levels.last_chunk::<NEAR>())
        else {
            return false;
        };
        let most_bend = |levels: &[f32]| peak(levels.windows(3).map(|w| w[0] - 2.0 * w[1] + w[2]));
        let join = [&end[NEAR - 2..], &start[..2]].concat();
        let [start_peak, end_peak] = [start, end].map(|levels| peak(levels.iter().copied()));
        // A blow that dies away has no jump either, but its ends are silent, or are not alike.
        let alike = 4.0 * start_peak.min(end_peak) > start_peak.max(end_peak).max(1.0 / 16.0);
        alike && most_bend(&join) <= 1.1 * most_bend(&self.levels)
    }

    /// As [`resample`](Self::resample) for a sound with no loop, but its ends still meet afterwards.
    pub fn resample_seamless(mut self, ratio: f64) -> (Self, f64) {
        let len = (self.levels.len() as f64 * ratio).round().max(1.0);
        let ratio = len / self.levels.len() as f64;
        if ratio == 1.0 {
            return (self, ratio);
        }
        self.repeat = Some(0..self.levels.len());
        (Self { levels: self.filter(ratio, len as usize), repeat: None }, ratio)
    }

    /// The sound up to the end of its loop, with the loop's own end in the `reach` levels before the
    /// loop. The filter must find those there, or the join clicks. `None` if the loop is all of it.
    fn surround_loop(&self, reach: usize) -> Option<Self> {
        let repeat = self.repeat.clone().filter(|repeat| repeat.len() < self.levels.len())?;
        let mut levels = self.levels[..repeat.end].to_vec();
        let loop_end = self.levels[repeat.clone()].iter().rev().cycle().take(reach);
        levels[..repeat.start].iter_mut().rev().zip(loop_end).for_each(|(to, from)| *to = *from);
        Some(Self { levels, repeat: Some(repeat) })
    }

    fn filter(&self, ratio: f64, len: usize) -> Vec<f32> {
        let taps = taps(ratio);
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
        peak(self.levels.iter().copied())
    }

    /// The levels times `gain`, as the mixer takes them.
    pub fn to_bytes(&self, gain: f32) -> Vec<u8> {
        self.levels.iter().map(|level| (level * gain * 128.0 + 128.5) as u8).collect()
    }
}

/// `rate` if that is within a cent of `hertz`. At any other rate than its own, the mixer repeats or
/// skips a level now and then, which ticks.
pub fn snap_to_rate(hertz: f64, rate: u32) -> u32 {
    let cents = 1200.0 * (hertz / f64::from(rate)).log2();
    if cents.abs() < 1.0 { rate } else { hertz.round() as u32 }
}

/// How many levels the filter weighs for each that it gives.
fn taps(ratio: f64) -> usize {
    ((32.0 / ratio.min(1.0)) as usize).next_multiple_of(8)
}

fn peak(levels: impl Iterator<Item = f32>) -> f32 {
    levels.fold(0.0, |peak, level| level.abs().max(peak))
}
