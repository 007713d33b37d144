//! WAV and Ogg Vorbis files, as levels with their loop. `symphonia` decodes both.

use std::io::Cursor;
use std::ops::Range;
use std::path::Path;

use symphonia::core::errors::{Error as DecoderError, Result as DecoderResult};
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use super::bytes::Bytes;
use super::pcm::Pcm;
use super::wave::Wave;
use crate::{Error, Files, Result, guard};

/// Half of the largest cartridge.
const MAX_BYTES: f64 = (16 << 20) as f64;
const SOURCE_RATES: Range<u32> = 100..768_001;

pub struct Decoded {
    /// One side, or the left and the right if they differ.
    pub sides: Vec<Pcm>,
    pub hertz: u32,
}

impl Decoded {
    /// `bytes_per_second` gives the ROM that one side will take, from the file's rate.
    pub fn read(
        files: &mut Files,
        path: &Path,
        mono: bool,
        bytes_per_second: impl Fn(u32) -> f64,
    ) -> Result<Self> {
        let file = files.read(path)?;
        let open = |file, format| {
            guard(path, format, || {
                Source::open(path, format, file)?.decode(mono, &bytes_per_second)
            })
        };
        let is_wave =
            file.starts_with(b"RIFF") && file.get(8..12).is_none_or(|form| form == b"WAVE");
        if is_wave {
            let mut wave = Wave::read(Bytes { path, rest: &file })?;
            if let Some(fault) = wave.fault() {
                return Err(Error::new(path, fault).advice("export it as 16-bit PCM"));
            }
            let (mut decoded, _) = open(std::mem::take(&mut wave.file), "WAV file")?;
            let len = decoded.sides[0].levels.len();
            if let Some((repeat, back_and_forth)) = wave.first_loop(files, path, len) {
                decoded.set_loop(repeat);
                decoded.sides.iter_mut().filter(|_| back_and_forth).for_each(Pcm::mirror_loop);
            }
            Ok(decoded)
        } else if !file.starts_with(b"OggS") {
            Err(Error::unreadable(path, "sound", "it has no RIFF WAVE header, nor an Ogg one"))
        } else if cfg!(feature = "ogg") {
            check_last_page(path, &file)?;
            let (mut decoded, tags) = open(file, "Ogg Vorbis file")?;
            if let Some(repeat) = tagged_loop(files, path, &tags, decoded.sides[0].levels.len()) {
                decoded.set_loop(repeat);
            }
            Ok(decoded)
        } else {
            Err(Error::new(path, "is an Ogg file, which needs vblank's feature `ogg`")
                .advice("add `features = [\"ogg\"]` to vblank in Cargo.toml"))
        }
    }

    fn set_loop(&mut self, repeat: Range<usize>) {
        self.sides.iter_mut().for_each(|side| side.repeat = Some(repeat.clone()));
    }
}

/// Names in capitals, and their values.
type Tags = Vec<(String, String)>;

struct Source<'a> {
    path: &'a Path,
    format: &'static str,
    reader: Box<dyn FormatReader>,
}

impl<'a> Source<'a> {
    fn open(path: &'a Path, format: &'static str, file: Vec<u8>) -> Result<Self> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let probe = symphonia::default::get_probe();
        let reader =
            probe.probe(&Default::default(), stream, Default::default(), Default::default());
        let reader = reader.map_err(|cause| Error::unreadable(path, format, cause))?;
        Ok(Self { path, format, reader })
    }

    fn decode(
        mut self,
        mono: bool,
        bytes_per_second: impl Fn(u32) -> f64,
    ) -> Result<(Decoded, Tags)> {
        let path = self.path;
        let refuse = |problem: String, advice| Err(Error::new(path, problem).advice(advice));
        let track = self.reader.default_track(TrackType::Audio);
        let Some((track, audio)) =
            track.and_then(|track| Some((track, track.codec_params.as_ref()?.audio()?)))
        else {
            return refuse("has no sound in it".into(), "export it again");
        };
        let hertz = audio.sample_rate.unwrap_or(0);
        let count = audio.channels.as_ref().map_or(0, |channels| channels.count());
        let seconds = track.num_frames.unwrap_or(0) as f64 / f64::from(hertz);
        let bytes = seconds * bytes_per_second(hertz) * if mono { 1.0 } else { count as f64 };
        if count > 2 {
            return refuse(format!("has {count} channels"), "export it as mono or stereo");
        } else if !SOURCE_RATES.contains(&hertz) {
            return refuse(format!("has a rate of {hertz} Hz"), "export it at 100 to 768000 Hz");
        } else if bytes > MAX_BYTES {
            let problem = format!("would take {bytes:.0} bytes of ROM; the limit is 16 MiB");
            return refuse(problem, "shorten it, or use a lower `rate`");
        }

        let expected_len = track.num_frames.unwrap_or(0) as usize;
        let mut sides = self.levels().map_err(|cause| match cause {
            DecoderError::ResetRequired => Error::new(path, "holds several recordings in a row")
                .advice("export them as one, or each to a file of its own"),
            cause => Error::unreadable(path, self.format, cause),
        })?;
        let len = sides.first().map_or(0, Vec::len);
        if len == 0 {
            return refuse("has no sound in it".into(), "export it again");
        } else if len < expected_len {
            let problem = format!("is damaged: {} of its samples are missing", expected_len - len);
            return refuse(problem, "copy it again, or save it again from its editor");
        }
        if let Some(at) = sides.iter().find_map(|side| side.iter().position(|x| !x.is_finite())) {
            let error = Error::new(path, "is not a number").at(format!("sample {at}"));
            return Err(error.advice("export it as 16-bit PCM"));
        }
        if let [left, right] = &sides[..]
            && (mono || left == right)
        {
            sides =
                vec![left.iter().zip(right).map(|(left, right)| (left + right) / 2.0).collect()];
        }
        let sides = sides.into_iter().map(|levels| Pcm { levels, repeat: None }).collect();
        Ok((Decoded { sides, hertz }, self.tags()))
    }

    /// Each side of the first track of sound.
    fn levels(&mut self) -> DecoderResult<Vec<Vec<f32>>> {
        let mut sides: Vec<Vec<f32>> = Vec::new();
        let Some(track) = self.reader.default_track(TrackType::Audio) else { return Ok(sides) };
        let Some(audio) = track.codec_params.as_ref().and_then(|codec| codec.audio()) else {
            return Ok(sides);
        };
        let id = track.id;
        let mut decoder =
            symphonia::default::get_codecs().make_audio_decoder(audio, &Default::default())?;
        let mut parts = Vec::new();
        while let Some(packet) = self.reader.next_packet()? {
            if packet.track_id == id {
                decoder.decode(&packet)?.copy_to_vecs_planar::<f32>(&mut parts);
                sides.resize(parts.len(), Vec::new());
                sides.iter_mut().zip(&parts).for_each(|(side, part)| side.extend_from_slice(part));
            }
        }
        Ok(sides)
    }

    fn tags(&mut self) -> Tags {
        let metadata = self.reader.metadata();
        let containers = metadata.current().into_iter().flat_map(|revision| {
            revision.per_track.iter().map(|track| &track.metadata).chain([&revision.media])
        });
        let tags = containers.flat_map(|container| &container.tags);
        tags.map(|tag| (tag.raw.key.to_uppercase(), tag.raw.value.to_string())).collect()
    }
}

/// An Ogg file that is cut short decodes as a shorter one, but its last page does not say "the end".
fn check_last_page(path: &Path, file: &[u8]) -> Result<()> {
    const LAST_PAGE: u8 = 4;
    let mut pages = Bytes { path, rest: file };
    let mut flags = 0;
    while pages.rest.starts_with(b"OggS") {
        let header = pages.take(27, "a page")?;
        let sizes = pages.take(header[26].into(), "a page")?;
        pages.take(sizes.iter().map(|&size| usize::from(size)).sum(), "a page")?;
        flags = header[5];
    }
    if flags & LAST_PAGE == 0 {
        let error = Error::new(path, "is truncated: it lacks its last page");
        return Err(error.advice("copy it again, or save it again from its editor"));
    }
    Ok(())
}

/// The loop that the tags `LOOPSTART`, and `LOOPLENGTH` or `LOOPEND`, give in samples.
fn tagged_loop(files: &mut Files, path: &Path, tags: &Tags, len: usize) -> Option<Range<usize>> {
    let tag = |name| {
        let (_, value) = tags.iter().find(|(key, _)| key.replace('_', "") == name)?;
        Some(value.trim().parse::<usize>().ok())
    };
    let start = tag("LOOPSTART")?;
    let by_length = tag("LOOPLENGTH").map(|length| start?.checked_add(length?));
    let end = by_length.or_else(|| tag("LOOPEND")).unwrap_or(Some(len));
    let repeat = start.zip(end).filter(|&(start, end)| start < end && end <= len);
    if repeat.is_none() {
        let problem =
            format!("has {len} samples and a loop that is not within them, which is ignored");
        files.warn(Error::new(path, problem).advice("give LOOPSTART and LOOPLENGTH in samples"));
    }
    repeat.map(|(start, end)| start..end)
}
