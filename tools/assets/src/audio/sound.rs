//! WAV files.

use std::io::Read;
use std::ops::Range;
use std::path::Path;

use hound::{SampleFormat, WavReader};

use super::bytes::{Bytes, Record};
use super::pcm::Pcm;
use crate::{Error, Files, Result, guard};

const FORMAT: &str = "WAV file";
/// Half of the largest cartridge.
const MAX_BYTES: f64 = (16 << 20) as f64;
const SOURCE_RATES: Range<u32> = 100..768_001;
/// A program that writes to a pipe cannot go back to fill in the size, and leaves about this or more.
const UNKNOWN_SIZE: usize = 0x7FFF_0000;

/// A sound as it lies in ROM.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sound {
    /// Unsigned 8-bit samples: one side, or the left and the right.
    pub sides: Vec<Vec<u8>>,
    /// Samples a second. With a loop it is a little off the rate asked for, to stay in tune.
    pub hertz: u32,
    /// The samples that repeat.
    pub loop_points: Option<Range<usize>>,
}

impl Sound {
    /// Converts a WAV file to `rate`. Stereo stays stereo, unless `mono` or the sides are the same.
    pub fn load(files: &mut Files, path: &Path, rate: u32, mono: bool) -> Result<Self> {
        super::check_rate(path, rate)?;
        let file = files.read(path)?;
        let chunks = Chunks::find(Bytes { path, rest: &file })?;
        let (mut sides, source_rate) = guard(path, FORMAT, || chunks.decode(path, rate))?;
        if let [left, right] = &sides[..]
            && (mono || left == right)
        {
            sides =
                vec![left.iter().zip(right).map(|(left, right)| (left + right) / 2.0).collect()];
        }
        let (repeat, ping_pong) = chunks.first_loop(files, path, sides[0].len());

        let mut sound = Self { sides: Vec::new(), hertz: rate, loop_points: None };
        for levels in sides {
            let mut pcm = Pcm { levels, repeat: repeat.clone() };
            if ping_pong {
                pcm.mirror_loop();
            }
            if pcm.peak() > 1.05 {
                let problem = Error::new(path, "goes past full scale, and is clipped");
                files.warn(problem.advice("turn it down"));
            }
            let (pcm, ratio) = pcm.resample(f64::from(rate) / f64::from(source_rate));
            sound.sides.push(pcm.to_bytes(1.0));
            sound.hertz = (f64::from(source_rate) * ratio).round() as u32;
            sound.loop_points = pcm.repeat;
        }
        sound.sides.dedup();
        Ok(sound)
    }
}

/// The chunks that matter. The decoder knows nothing of loops, and trips over odd-sized chunks.
struct Chunks<'a> {
    format: &'a [u8],
    data: &'a [u8],
    sampler: Record<'a>,
}

impl<'a> Chunks<'a> {
    fn find(mut file: Bytes<'a>) -> Result<Self> {
        let unreadable = |cause| Error::unreadable(file.path, FORMAT, cause);
        if !file.rest.starts_with(b"RIFF") || file.take(12, "its header")?[8..] != *b"WAVE" {
            return Err(unreadable("it has no RIFF WAVE header"));
        }
        let (mut format, mut data, mut sampler) = (None, None, None);
        while let Some(header) = file.rest.split_off(..8) {
            let len = Record(header).u32(4);
            match &header[..4] {
                b"fmt " => format = Some(file.take(len, "its format")?),
                b"data" if len >= UNKNOWN_SIZE => data = Some(std::mem::take(&mut file.rest)),
                b"data" => data = Some(file.take(len, "its sound")?),
                b"smpl" => sampler = Some(file.take(len, "its loop points")?),
                _ => file.rest = file.rest.get(len..).unwrap_or_default(),
            }
            // Some editors leave out the byte that should pad an odd size.
            if len % 2 == 1 && file.rest.first() == Some(&0) {
                file.rest = &file.rest[1..];
            }
        }
        Ok(Self {
            format: format.ok_or_else(|| unreadable("it has no format chunk"))?,
            data: data.ok_or_else(|| unreadable("it has no data chunk"))?,
            sampler: Record(sampler.unwrap_or_default()),
        })
    }

    /// Each side's levels, and their rate.
    fn decode(&self, path: &Path, rate: u32) -> Result<(Vec<Vec<f32>>, u32)> {
        let frame_len = Record(self.format).u16(12).max(1);
        let data = &self.data[..self.data.len() / frame_len * frame_len];
        let size = |chunk: &[u8]| (chunk.len() as u32).to_le_bytes();
        let start = b"RIFF\xFF\xFF\xFF\xFFWAVEfmt ";
        let header = [start, &size(self.format)[..], self.format, b"data", &size(data)].concat();
        let failed = |cause: hound::Error| {
            let encoding = match Record(self.format).u16(0) {
                0x02 | 0x11 => "is compressed with ADPCM".into(),
                0x01 | 0x03 | 0xFFFE => format!("is not a readable {FORMAT} ({cause})"),
                tag => format!("is compressed with codec {tag:#x}"),
            };
            Error::new(path, encoding).advice("export it as 16-bit PCM")
        };
        let mut reader = WavReader::new(header.chain(data)).map_err(failed)?;

        let spec = reader.spec();
        let sides = usize::from(spec.channels);
        let refuse = |problem: String, advice| Err(Error::new(path, problem).advice(advice));
        let bytes = f64::from(reader.len()) * f64::from(rate) / f64::from(spec.sample_rate);
        if sides > 2 {
            return refuse(format!("has {sides} channels"), "export it as mono or stereo");
        } else if !SOURCE_RATES.contains(&spec.sample_rate) {
            let problem = format!("has a rate of {} Hz", spec.sample_rate);
            return refuse(problem, "export it at 100 to 768000 Hz");
        } else if data.is_empty() {
            return refuse("has no sound in it".into(), "export it again");
        } else if bytes > MAX_BYTES {
            let problem = format!("would take {bytes:.0} bytes of ROM; the limit is 16 MiB");
            return refuse(problem, "shorten it, or use a lower `rate`");
        }

        let levels: hound::Result<Vec<f32>> = match spec.sample_format {
            SampleFormat::Float => reader.samples().collect(),
            SampleFormat::Int => {
                let full = 2_f32.powi(i32::from(spec.bits_per_sample) - 1);
                reader.samples::<i32>().map(|level| Ok(level? as f32 / full)).collect()
            }
        };
        let levels = levels.map_err(failed)?;
        if let Some(at) = levels.iter().position(|level| !level.is_finite()) {
            let error = Error::new(path, "is not a number").at(format!("sample {}", at / sides));
            return Err(error.advice("export it as 16-bit PCM"));
        }
        let side = |side| levels.iter().skip(side).step_by(sides).copied().collect();
        Ok(((0..sides).map(side).collect(), spec.sample_rate))
    }

    /// The loop, and whether it goes back and forth.
    fn first_loop(
        &self,
        files: &mut Files,
        path: &Path,
        len: usize,
    ) -> (Option<Range<usize>>, bool) {
        let mut warn = |problem: String| {
            files.warn(Error::new(path, problem).advice("set one forward loop in its editor"));
        };
        let [loops, kind, start, last] = [28, 40, 44, 48].map(|at| self.sampler.u32(at));
        // The last sample is part of the loop, though some editors name the one after it.
        let repeat = start..len.min(last + 1);
        if loops == 0 {
            return (None, false);
        } else if repeat.is_empty() || last > len {
            warn(format!("has {len} samples, so its loop from {start} to {last} is ignored"));
            return (None, false);
        }
        if loops > 1 {
            warn(format!("has {loops} loops, and only the first is used"));
        }
        if kind > 1 {
            warn("has a backward loop, which plays forward".into());
        }
        (Some(repeat), kind == 1)
    }
}
