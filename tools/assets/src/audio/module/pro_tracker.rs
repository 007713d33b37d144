//! MOD files.

use super::{Cell, Dialect, Instrument, Module, Note, Sample, looped};
use crate::audio::bytes::Bytes;
use crate::{Error, Result};

const ROWS: usize = 64;

pub fn read(mut file: Bytes<'_>) -> Result<Module> {
    let header = file.take(1084, "its header")?;
    let (sample_headers, song) = header[20..].split_at(31 * 30);
    let sample_headers = sample_headers.chunks(30);
    let (order_table, signature) = song[2..].split_at(128);
    let channels = channel_count(signature).ok_or_else(|| {
        Error::new(file.path, "has no signature of an XM, or of a MOD with 31 samples")
            .advice("save it as MOD or XM in a tracker such as OpenMPT")
    })?;
    let orders: Vec<usize> = order_table.iter().take(song[0].into()).map(|&o| o.into()).collect();
    let Some(&last_played) = orders.iter().max() else {
        return Err(Error::new(file.path, "has an empty order list").advice("add a pattern to it"));
    };

    // Orders past the song's end count too, unless the file's size shows that they are junk.
    let pattern_len = ROWS * channels * 4;
    let sample_bytes: usize = sample_headers.clone().map(|header| length(header, 22)).sum();
    let stored = file.rest.len().saturating_sub(sample_bytes) / pattern_len;
    let last_listed = order_table.iter().filter(|&&o| o < 128).max().map_or(0, |&o| o.into());
    let last = if stored > last_listed { last_listed.max(last_played) } else { last_played };
    let mut patterns: Vec<Vec<Vec<Cell>>> = Vec::new();
    for index in 0..=last {
        let rows = file.take(pattern_len, format_args!("pattern {index}"))?.chunks(channels * 4);
        patterns.push(rows.map(|row| row.chunks(4).map(cell).collect()).collect());
    }

    let in_range = |cell: &Cell| !matches!(cell.note, Note::Period(..113 | 857..));
    let amiga =
        matches!(signature, b"M.K." | b"M!K!") && patterns.iter().flatten().flatten().all(in_range);
    let mut samples = Vec::new();
    for (number, header) in (1..).zip(sample_headers) {
        let data = file.take(length(header, 22), format_args!("sample {number}"))?;
        samples.push(sample(header, data, amiga));
    }
    let instrument = |index| Instrument { samples: vec![Some(index)], ..Instrument::default() };
    // Early trackers kept a tempo of 120 here.
    let restart = Some(song[1].into()).filter(|&order| order < orders.len() && order != 120);
    Ok(Module {
        dialect: Dialect::ProTracker { amiga },
        // Left, right, right, left, but only half as far apart as on an Amiga, for headphones.
        pans: [64, 192, 192, 64].into_iter().cycle().take(channels).collect(),
        restart: restart.unwrap_or(0),
        orders,
        patterns,
        instruments: (0..samples.len()).map(instrument).collect(),
        samples,
        ticks_per_row: 6,
        tempo: 125,
    })
}

fn channel_count(signature: &[u8]) -> Option<usize> {
    let digits = match signature {
        b"M.K." | b"M!K!" | b"M&K!" | b"N.T." | b"FLT4" => return Some(4),
        b"CD81" | b"OKTA" | b"OCTA" => return Some(8),
        [digits @ .., b'C', b'H', b'N'] | [digits @ .., b'C', b'H' | b'N'] => digits,
        [b'T', b'D', b'Z', digits @ ..] => digits,
        _ => return None,
    };
    str::from_utf8(digits).ok()?.parse().ok().filter(|&count| count > 0)
}

/// A length in bytes, stored in big-endian words.
fn length(header: &[u8], at: usize) -> usize {
    2 * usize::from(u16::from_be_bytes([header[at], header[at + 1]]))
}

fn cell(bytes: &[u8]) -> Cell {
    let period = u16::from_be_bytes([bytes[0] & 15, bytes[1]]);
    Cell {
        note: if period == 0 { Note::None } else { Note::Period(period) },
        instrument: bytes[0] & 0xF0 | bytes[2] >> 4,
        volume: 0,
        effect: bytes[2] & 15,
        parameter: bytes[3],
    }
}

fn sample(header: &[u8], data: &[u8], amiga: bool) -> Sample {
    let mut levels: Vec<f32> = data.iter().map(|&level| f32::from(level as i8) / 128.0).collect();
    // A loop of one word means none.
    let (mut start, len) = (length(header, 26), Some(length(header, 28)).filter(|&len| len > 2));
    let len = len.unwrap_or(0);
    if start + len > levels.len() && start / 2 + len <= levels.len() {
        // Early trackers counted this in bytes.
        start /= 2;
    } else if amiga && start == 0 && len < levels.len() {
        // An Amiga plays such a sample to its end before it loops.
        start = levels.len();
        levels.extend_from_within(..len);
    }
    Sample {
        pcm: looped(levels, start, len),
        volume: header[25].min(64).into(),
        pan: None,
        transpose: 0,
        finetune: ((header[24] << 4) as i8).into(),
    }
}
