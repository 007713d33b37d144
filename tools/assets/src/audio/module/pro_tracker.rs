//! MOD files: ProTracker's and its followers' with 31 samples, and Soundtracker's with 15.

use super::classic::{Classic, Dialect, Instrument, Sample};
use super::{Arrangement, Cell, Note, Order, Pattern, TempoUnit, looped};
use crate::audio::bytes::Bytes;
use crate::{Error, Result};

const ROWS: usize = 64;
const TITLE_LEN: usize = 20;
const SAMPLE_HEADER_LEN: usize = 30;
/// The count of orders, the restart point and the orders.
const SONG_LEN: usize = 130;
/// What Soundtracker keeps in place of the restart point, for its usual tempo.
const USUAL_TEMPO: u8 = 120;

pub fn read(mut file: Bytes<'_>) -> Result<Classic> {
    let signature = &file.skipping(0).take(1084, "its header")?[1080..];
    let (sample_count, channels) = match channel_count(signature) {
        Some(channels) => (31, channels),
        None if is_soundtracker(file.rest) => (15, 4),
        None => {
            return Err(Error::new(file.path, "has no signature of a MOD, XM, S3M or IT file")
                .advice("save it as one of those in a tracker such as OpenMPT"));
        }
    };
    let is_old = sample_count == 15;
    file.take(TITLE_LEN, "its header")?;
    let sample_headers =
        file.take(sample_count * SAMPLE_HEADER_LEN, "its header")?.chunks(SAMPLE_HEADER_LEN);
    let song = file.take(SONG_LEN + if is_old { 0 } else { signature.len() }, "its header")?;
    let order_table = &song[2..SONG_LEN];
    let orders: Vec<usize> = order_table.iter().take(song[0].into()).map(|&o| o.into()).collect();
    let Some(&last_played) = orders.iter().max() else {
        return Err(Error::new(file.path, "has an empty order list").advice("add a pattern to it"));
    };

    // Orders past the song's end count too, unless the file's size shows that they are junk. The
    // last sample may lack a little.
    let pattern_len = ROWS * channels * 4;
    let sample_bytes: usize = sample_headers.clone().map(|header| length(header, 22)).sum();
    let stored = (file.rest.len() + pattern_len / 2).saturating_sub(sample_bytes) / pattern_len;
    let last_listed = order_table.iter().filter(|&&o| o < 128).max().map_or(0, |&o| o.into());
    let last = if stored > last_listed { last_listed.max(last_played) } else { last_played };
    let mut patterns: Vec<Pattern> = Vec::new();
    for index in 0..=last {
        let rows = file.take(pattern_len, format_args!("pattern {index}"))?.chunks(channels * 4);
        patterns.push(rows.map(|row| row.chunks(4).map(cell).collect()).collect());
    }

    let mut cells: Vec<&mut Cell> = patterns.iter_mut().flatten().flatten().collect();
    let in_range = cells.iter().all(|cell| !matches!(cell.note, Note::Period(..113 | 857..)));
    let amiga = (is_old || matches!(signature, b"M.K." | b"M!K!")) && in_range;
    interpret_pans(&mut cells, amiga);
    if is_old {
        interpret_first_effects(&mut cells);
    }

    let mut samples = Vec::new();
    let mut warnings = Vec::new();
    for (number, header) in (1..).zip(sample_headers) {
        // An unused sample may claim one word, which a file that is cut short lacks too.
        let len = length(header, 22);
        let len = if len <= 2 && !warnings.is_empty() { 0 } else { len };
        let data = file.take_sample(len, format_args!("sample {number}"), &mut warnings)?;
        samples.push(sample(header, data, amiga, is_old));
    }
    let instrument = |index| Instrument { samples: vec![Some(index)], ..Instrument::default() };
    let (restart, tempo) = match song[1] {
        0 | USUAL_TEMPO => (0, 125.0),
        // It is what the Amiga's timer is set by.
        timer @ ..=220 if is_old => (0, 709_379.0 * 2.5 / (122.0 * f64::from(240 - timer))),
        order => (if usize::from(order) < orders.len() { order.into() } else { 0 }, 125.0),
    };
    Ok(Classic {
        arrangement: Arrangement {
            orders: orders.into_iter().map(Order::Pattern).collect(),
            restart,
            patterns,
            ticks_per_row: 6,
            tempo,
            tempo_unit: TempoUnit::Classic,
            warnings,
        },
        dialect: Dialect::ProTracker { amiga },
        // Left, right, right, left, but only half as far apart as on an Amiga, for headphones.
        pans: [64, 192, 192, 64].into_iter().cycle().take(channels).collect(),
        instruments: (0..samples.len()).map(instrument).collect(),
        samples,
    })
}

/// Such a file has no signature, so this asks whether each number in its header is in range.
fn is_soundtracker(file: &[u8]) -> bool {
    let (sample_headers, song) = file[TITLE_LEN..].split_at(15 * SAMPLE_HEADER_LEN);
    let mut sample_headers = sample_headers.chunks(SAMPLE_HEADER_LEN);
    sample_headers.clone().all(|header| header[24] == 0 && header[25] <= 64)
        && sample_headers.any(|header| length(header, 22) > 2)
        && (1..=128).contains(&song[0])
        && song[2..SONG_LEN].iter().all(|&pattern| pattern < 64)
}

/// Trackers differ on `8xx` and `E8x`, and only the values in the whole song show which was meant.
fn interpret_pans(cells: &mut [&mut Cell], amiga: bool) {
    const SURROUND: u8 = 0xA4;
    let pan_of = |cell: &Cell| match cell.command() {
        ('8', ..) => Some(cell.parameter),
        ('E', 0x8, y) => Some(16 * y),
        _ => None,
    };
    let furthest = cells.iter().filter_map(|cell| pan_of(cell)).max().unwrap_or(0);
    let fine_pans = || cells.iter().filter(|cell| cell.effect == 8).map(|cell| cell.parameter);
    let has_7_bits = furthest >= 0x30
        && fine_pans().any(|pan| pan < 0x80)
        && fine_pans().all(|pan| pan < 0x90 || pan == SURROUND);
    for cell in cells.iter_mut().filter(|cell| pan_of(cell).is_some()) {
        if amiga && furthest < 0x30 {
            // An Amiga cannot pan, so demos took these as cues.
            cell.parameter &= if cell.effect == 8 { 0xFF } else { 0x0F };
            cell.set_letter('W');
        } else if has_7_bits && cell.effect == 8 {
            cell.parameter =
                if cell.parameter == SURROUND { 0x80 } else { cell.parameter.saturating_mul(2) };
        }
    }
}

/// The first Soundtracker had two effects: 1 for an arpeggio, and 2 for a slide either way.
fn interpret_first_effects(cells: &mut [&mut Cell]) {
    let is_later = |cell: &&mut Cell| match cell.effect {
        0 => cell.parameter > 2,
        1 => (1..0x20).contains(&cell.parameter),
        effect => effect > 2,
    };
    if cells.iter().any(is_later) {
        return;
    }
    for cell in cells {
        (cell.effect, cell.parameter) = match cell.command() {
            ('1', ..) => (0, cell.parameter),
            ('2', _, up @ 1..) => (1, up),
            ('2', down, _) => (2, down),
            _ => (0, 0),
        };
    }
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

fn sample(header: &[u8], data: &[u8], amiga: bool, is_old: bool) -> Sample {
    let mut levels: Vec<f32> = data.iter().map(|&level| f32::from(level as i8) / 128.0).collect();
    // A loop of one word means none.
    let (mut start, len) = (length(header, 26), Some(length(header, 28)).filter(|&len| len > 2));
    let len = len.unwrap_or(0);
    if is_old || start + len > levels.len() && start / 2 + len <= levels.len() {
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
