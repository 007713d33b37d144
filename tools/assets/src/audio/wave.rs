//! What the decoder does not tell of a WAV file: its loop, and why it cannot be read.
//!
//! The decoder is also strict about sizes and padding, which real editors get wrong in files that
//! other programs play. So the walk that finds the loop puts those right on its way.

use std::ops::Range;
use std::path::Path;

use super::bytes::{Bytes, Record};
use crate::{Error, Files, Result};

/// A program that writes to a pipe cannot go back to fill in the size, and leaves about this or more.
const UNKNOWN_SIZE: usize = 0x7FFF_0000;

pub struct Wave<'a> {
    /// What the decoder is given.
    pub file: Vec<u8>,
    format: Record<'a>,
    sampler: Record<'a>,
}

impl<'a> Wave<'a> {
    pub fn read(mut rest: Bytes<'a>) -> Result<Self> {
        let unreadable = |cause| Error::unreadable(rest.path, "WAV file", cause);
        let mut file = rest.take(12, "its header")?.to_vec();
        let mut format = None;
        let mut sampler = &[][..];
        let mut has_data = false;
        while let Some(header) = rest.rest.split_off(..8) {
            let (name, len) = (&header[..4], Record(header).u32(4));
            let chunk = match name {
                b"fmt " => *format.insert(rest.take(len, "its format")?),
                b"data" if len >= UNKNOWN_SIZE => std::mem::take(&mut rest.rest),
                b"data" => rest.take(len, "its sound")?,
                b"smpl" => rest.take(len, "its loop points")?,
                _ => rest.rest.split_off(..len.min(rest.rest.len())).unwrap_or_default(),
            };
            if len % 2 == 1 && rest.rest.first() == Some(&0) {
                rest.rest = &rest.rest[1..];
            }
            has_data |= name == b"data";
            match name {
                b"smpl" => sampler = chunk,
                // These hold only titles and such, and the decoder refuses the file over a bad one.
                b"LIST" | b"fact" => {}
                b"data" if format.is_some_and(has_spare_bytes) => {
                    let samples = chunk.chunks_exact(4).flat_map(|sample| &sample[..3]);
                    append(&mut file, name, &samples.copied().collect::<Vec<_>>());
                }
                _ => append(&mut file, name, chunk),
            }
        }
        let format = format.ok_or_else(|| unreadable("it has no format chunk"))?;
        if !has_data {
            return Err(unreadable("it has no data chunk"));
        }
        let size = file.len() as u32 - 8;
        file[4..8].copy_from_slice(&size.to_le_bytes());
        Ok(Self { file, format: Record(format), sampler: Record(sampler) })
    }

    /// What to say in place of the decoder's error, if the fault is a known one.
    pub fn fault(&self) -> Option<String> {
        match (self.format.u16(0), self.format.u32(4)) {
            (_, 0) => Some("has a rate of 0 Hz".into()),
            (0x02 | 0x11, _) => Some("is compressed with ADPCM".into()),
            (0x01 | 0x03 | 0x06 | 0x07 | 0xFFFE, _) => None,
            (tag, _) => Some(format!("is compressed with codec {tag:#x}")),
        }
    }

    /// The loop in its `len` samples, and whether that goes back and forth.
    pub fn first_loop(
        &self,
        files: &mut Files,
        path: &Path,
        len: usize,
    ) -> Option<(Range<usize>, bool)> {
        let mut warn = |problem: String| {
            files.warn(Error::new(path, problem).advice("set one forward loop in its editor"));
        };
        let [loops, kind, start, last, times] = [28, 40, 44, 48, 56].map(|at| self.sampler.u32(at));
        // The last sample is part of the loop, though some editors name the one after it.
        let repeat = start..len.min(last + 1);
        // Some editors write a loop from 0 to 0 for none.
        if loops == 0 || (start, last) == (0, 0) {
            return None;
        } else if repeat.is_empty() || last > len {
            warn(format!("has {len} samples, so its loop from {start} to {last} is ignored"));
            return None;
        }
        if loops > 1 {
            warn(format!("has {loops} loops, and only the first is used"));
        }
        if kind > 1 {
            warn("has a backward loop, which plays forward".into());
        }
        if times > 0 {
            let problem =
                format!("has a loop with a count of {times}, which repeats until stopped");
            files.warn(
                Error::new(path, problem).advice("make it endless, or write the repeats out"),
            );
        }
        Some((repeat, kind == 1))
    }
}

fn append(file: &mut Vec<u8>, name: &[u8], chunk: &[u8]) {
    file.extend_from_slice(name);
    file.extend((chunk.len() as u32).to_le_bytes());
    file.extend_from_slice(chunk);
    file.resize(file.len().next_multiple_of(2), 0);
}

/// Whether each sample has 24 bits in four bytes, as ALSA records them.
fn has_spare_bytes(format: &[u8]) -> bool {
    let [tag, sides, frame_bytes, bits] = [0, 2, 12, 14].map(|at| Record(format).u16(at));
    (tag, bits, frame_bytes) == (1, 24, 4 * sides)
}
