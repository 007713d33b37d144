//! Compiles a tracker's score to the ops and samples that the console plays.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use vblank_playback::{MAX_TRACKS, OCTAVE, Op, Song, UNITY};

use super::MusicOptions;
use super::module::Module;
use super::pack::Packer;
use super::score::{Moment, Score, Trigger};
use super::timing::{Timing, tick_time};
use super::tracker;
use crate::{Error, Files, Result};

/// The song is scaled so that its peaks come to about this, of the output's range.
const PEAK: f32 = 0.85;
/// With `keep_level`, the share of the output's range that a channel has at its full volume.
const KEPT_CHANNEL: f32 = 0.4;
/// How many times in a tick the song's level is measured.
const PROBES: usize = 8;
const MAX_SAMPLES: usize = 256;
/// What an op can reach, in the ops or in a sample.
const MAX_BYTES: usize = 1 << 24;

/// One of a song's samples as it lies in ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sample {
    /// Unsigned 8-bit levels.
    pub data: Vec<u8>,
    /// How many of them, at the end, repeat.
    pub loop_len: u32,
}

/// A song as it lies in ROM. The fields are those of [`vblank_playback::Song`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Music {
    pub ops: Vec<u8>,
    pub tracks: Vec<u32>,
    pub samples: Vec<Sample>,
    pub ticks: u32,
    pub gain: u16,
}

/// How one of the score's samples went into ROM.
#[derive(Clone, Copy)]
struct Stored {
    index: u8,
    /// Its levels for each of the original's.
    ratio: f64,
    /// The original's peak. What is stored reaches full scale.
    peak: f32,
}

impl Music {
    /// Converts a tracker's file. A sample with one pitch, as a drum has, is cut down to `rate`.
    pub fn load(files: &mut Files, path: &Path, rate: u32) -> Result<Self> {
        super::check_rate(path, rate)?;
        let (music, _) = Self::compile(files, path, &MusicOptions { rate, ..Default::default() })?;
        Ok(music)
    }

    pub(super) fn compile(
        files: &mut Files,
        path: &Path,
        options: &MusicOptions,
    ) -> Result<(Self, Timing)> {
        let rate = options.rate;
        let module = Module::read(path, &files.read(path)?)?;
        let score = tracker::play(files, path, module, options)?;
        let (mut tracks, peak) = follow(&score);
        tracks.retain(|track| heard(track).any(|(_, moment)| moment.volume > 0.0));

        let mut rates = BTreeMap::new();
        for (sample, moment) in tracks.iter().flat_map(heard) {
            let (slowest, fastest) = rates.entry(sample).or_insert((moment.hertz, moment.hertz));
            (*slowest, *fastest) = (moment.hertz.min(*slowest), moment.hertz.max(*fastest));
        }
        for (count, what, most) in
            [(tracks.len(), "channels", MAX_TRACKS), (rates.len(), "samples", MAX_SAMPLES)]
        {
            if count > most {
                let problem = format!("plays {count} {what}; the limit is {most}");
                return Err(Error::new(path, problem).advice("use fewer"));
            }
        }
        if tracks.is_empty() {
            return Err(Error::new(path, "plays no note that can be heard").advice("add some"));
        }

        let (mut samples, mut stored) = (Vec::new(), BTreeMap::new());
        for (sample, (slowest, fastest)) in rates {
            let pcm = score.samples[sample].clone();
            let ratio = (f64::from(rate) / f64::from(slowest)).max(1.0 / 16.0);
            // At other pitches the mixer, which does not interpolate, is cleaner with every level.
            let worth_it = slowest == fastest && ratio < 0.9 && pcm.levels.len() > 1024;
            let (pcm, ratio) = pcm.resample(if worth_it { ratio } else { 1.0 });
            let peak = pcm.peak().max(1.0 / 128.0);
            stored.insert(sample, Stored { index: samples.len() as u8, ratio, peak });
            let loop_len = pcm.repeat.as_ref().map_or(0, |repeat| repeat.len() as u32);
            samples.push(Sample { data: pcm.to_bytes(127.0 / 128.0 / peak), loop_len });
        }

        let volumes = tracks.iter().flat_map(heard);
        let loudest =
            volumes.map(|(n, moment)| moment.volume * stored[&n].peak).fold(0.0, f32::max);
        let unit = loudest / f32::from(Op::MAX_VOLUME);
        let parts = [0..score.loop_start, score.loop_start..score.seconds.len()];
        let ops: Vec<[Vec<Op>; 2]> = (tracks.iter().enumerate())
            .map(|(index, track)| {
                let seconds = (index == 0).then_some(&score.seconds[..]);
                parts.clone().map(|ticks| compile(track, seconds, ticks, &stored, unit))
            })
            .collect();
        let mut packer = Packer::default();
        let tracks = ops.iter().map(|[intro, repeat]| packer.add_track(intro, repeat)).collect();

        let scale = choose_scale(files, path, options, peak, loudest);
        // A voice has few steps of volume near 0, so a quiet song has quieter samples instead.
        let shrink = if options.keep_level { (4.0 * scale * loudest).min(1.0) } else { 1.0 };
        for level in samples.iter_mut().filter(|_| shrink < 1.0).flat_map(|sample| &mut sample.data)
        {
            *level = ((f32::from(*level) - 128.0) * shrink + 128.5) as u8;
        }
        let gain = (unit * scale / shrink * (UNITY * 256) as f32).round() as u16;
        let music = Self { ops: packer.bytes, tracks, samples, ticks: score.once as u32, gain };
        if music.rom_bytes() >= MAX_BYTES {
            let problem = format!("takes {} bytes of ROM; the limit is 16 MiB", music.rom_bytes());
            return Err(Error::new(path, problem).advice("use shorter samples"));
        }
        Ok((music, Timing::of(&score)))
    }

    /// Calls `f` with the song as the player takes it.
    pub fn with_song<R>(&self, f: impl FnOnce(&Song<'_>) -> R) -> R {
        let samples: Vec<_> = (self.samples.iter())
            .map(|sample| vblank_playback::Sample { data: &sample.data, loop_len: sample.loop_len })
            .collect();
        let Self { ref ops, ref tracks, ticks, gain, .. } = *self;
        f(&Song { ops, tracks, samples: &samples, ticks, gain })
    }

    /// What the ops and samples take.
    pub fn rom_bytes(&self) -> usize {
        self.ops.len() + self.samples.iter().map(|sample| sample.data.len()).sum::<usize>()
    }
}

/// What the tracker's levels are multiplied by. `peak` is the whole song's, and `loudest` one track's.
fn choose_scale(
    files: &mut Files,
    path: &Path,
    options: &MusicOptions,
    peak: f32,
    loudest: f32,
) -> f32 {
    // The mixer cannot make a sample louder than it is.
    let most = 1.0 / loudest;
    let usual = if options.keep_level { KEPT_CHANNEL } else { (PEAK / peak).min(most) };
    let scale = usual * options.gain;
    options.warn_of_clipping(files, path, scale * peak.max(loudest));
    scale.min(most)
}

/// For each tick, the sample that is playing if any, and how. The volume is that of the nearer side,
/// and the pan how far the other is turned down, as in the mixer.
type Track = Vec<(Option<usize>, Moment)>;

fn heard(track: &Track) -> impl Iterator<Item = (usize, &Moment)> {
    track.iter().filter_map(|(sample, moment)| Some(((*sample)?, moment)))
}

/// Follows each channel through its samples, to learn where they end and the song's peak level.
fn follow(score: &Score) -> (Vec<Track>, f32) {
    let mut probes = vec![[0.0_f32; 2]; score.once * PROBES];
    let mut follow_channel = |moments: &Vec<Moment>| {
        let mut playing = None;
        let mut position = 0.0;
        let mut position_at_loop = 0.0;
        let mut track: Track = Vec::new();
        for (tick, (&moment, seconds)) in moments.iter().zip(&score.seconds).enumerate() {
            if tick == score.loop_start {
                position_at_loop = position;
            }
            match moment.trigger {
                Some(Trigger::Start { sample, offset }) => {
                    (playing, position) = (Some(sample as usize), offset.into());
                }
                Some(Trigger::Stop) => playing = None,
                None => {}
            }
            let side = |share: f32| if score.constant_power { share.sqrt() } else { share };
            let [left, right] = [1.0 - moment.pan, 1.0 + moment.pan].map(|share| side(share / 2.0));
            let near = left.max(right);
            let (volume, pan) = (moment.volume * near, (right - left) / near);
            track.push((playing, Moment { volume, pan, ..moment }));

            let Some(pcm) = playing.map(|sample| &score.samples[sample]) else { continue };
            let moved = f64::from(moment.hertz) * seconds;
            for (probe, sums) in probes.iter_mut().skip(tick * PROBES).take(PROBES).enumerate() {
                let mut at = (position + moved * probe as f64 / PROBES as f64) as usize;
                if let Some(repeat) = pcm.repeat.as_ref().filter(|repeat| at >= repeat.end) {
                    at = repeat.start + (at - repeat.end) % repeat.len();
                }
                let level = pcm.levels.get(at).unwrap_or(&0.0) * moment.volume;
                *sums = [sums[0] + level * left, sums[1] + level * right];
            }
            // A tick late, since the console's timing differs a little.
            if pcm.repeat.is_none() && position > pcm.levels.len() as f64 {
                playing = None;
            }
            position += moved;
        }
        // The loop may begin with another note ringing than the one that it ends with.
        let (expected, first) = &mut track[score.loop_start];
        if *expected != playing && first.trigger.is_none() {
            let offset = |sample: usize| score.samples[sample].wrap(position_at_loop);
            first.trigger =
                Some(match expected.and_then(|sample| Some((sample, offset(sample)?))) {
                    Some((sample, offset)) => {
                        Trigger::Start { sample: sample as u32, offset: offset as u32 }
                    }
                    None => Trigger::Stop,
                });
            *expected = expected.filter(|_| first.trigger != Some(Trigger::Stop));
        }
        track
    };
    let tracks = score.channels.iter().map(&mut follow_channel).collect();
    (tracks, probes.iter().flatten().fold(0.0, |peak, sum| sum.abs().max(peak)))
}

/// The ops for some of a track's ticks, counting on nothing that came before. One track also
/// carries the tempo, from `seconds`.
fn compile(
    track: &Track,
    seconds: Option<&[f64]>,
    ticks: Range<usize>,
    stored: &BTreeMap<usize, Stored>,
    volume_unit: f32,
) -> Vec<Op> {
    let mut ops = Vec::new();
    let (mut last_tempo, mut last_pitch, mut last_pan, mut last_volume) = (None, None, None, None);
    for tick in ticks {
        let (playing, moment) = track[tick];
        let start = ops.len();
        let set = |ops: &mut Vec<Op>, last: &mut Option<Op>, op| {
            ops.extend((last.replace(op) != Some(op)).then_some(op));
        };
        if let Some(seconds) = seconds {
            set(&mut ops, &mut last_tempo, Op::Tempo(tick_time(seconds[tick])));
        }
        if let Some(Stored { index, ratio, peak }) = playing.map(|sample| stored[&sample]) {
            if let Some(Trigger::Start { offset, .. }) = moment.trigger {
                ops.push(Op::Start(index));
                ops.extend((offset > 0).then(|| Op::Skip((f64::from(offset) * ratio) as u32)));
            }
            let octaves = (f64::from(moment.hertz) * ratio).log2().clamp(0.0, 22.0);
            let pitch = (octaves * f64::from(OCTAVE)).round() as u16;
            // Within a note it goes by changes, so that a vibrato is the same ops at any pitch.
            match last_pitch.replace(pitch) {
                Some(last) if last == pitch => {}
                Some(last) if moment.trigger.is_none() => {
                    ops.push(Op::Bend(pitch as i16 - last as i16))
                }
                _ => ops.push(Op::Pitch(pitch)),
            }
            set(&mut ops, &mut last_pan, Op::Pan((moment.pan * 64.0).round() as i8));
            let volume = (moment.volume * peak / volume_unit).round() as u8;
            set(&mut ops, &mut last_volume, Op::Volume(volume));
        } else if moment.trigger.is_some() {
            ops.push(Op::Stop);
        }
        let changed = ops.len() > start;
        match ops.last_mut() {
            Some(Op::Volume(_)) if changed => {}
            Some(Op::Wait(ticks @ ..Op::MAX_WAIT)) => *ticks += 1,
            _ => ops.push(Op::Wait(1)),
        }
    }
    ops
}
