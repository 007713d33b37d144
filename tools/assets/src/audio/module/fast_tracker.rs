//! XM files.

use super::classic::{AutoVibrato, Classic, Dialect, Envelope, Instrument, Sample};
use super::{Arrangement, Cell, Note, Order, Pattern, TempoUnit, looped};
use crate::audio::bytes::{Bytes, Record};
use crate::{Error, Result};

const SIGNATURE: &[u8] = b"Extended Module: ";
const KEYS: usize = 96;

pub fn has_signature(file: &[u8]) -> bool {
    file.get(..SIGNATURE.len()).is_some_and(|start| start.eq_ignore_ascii_case(SIGNATURE))
}

pub fn read(mut file: Bytes<'_>) -> Result<Classic> {
    let unreadable = |cause: &str| Error::unreadable(file.path, "XM file", cause);
    if !has_signature(file.rest) {
        return Err(unreadable("it does not begin with \"Extended Module\""));
    }
    if Record(file.take(60, "its header")?).u16(58) < 0x0104 {
        return Err(unreadable("its version is older than 1.04"));
    }
    let header = file.sized("its header")?;
    let [order_count, restart, channels, pattern_count, instrument_count, flags, ticks, tempo] =
        std::array::from_fn(|field| header.u16(4 + 2 * field));
    for (count, what, most) in [
        (order_count, "orders", 256),
        (channels, "channels", 128),
        (pattern_count.max(1), "patterns", 256),
        (instrument_count.max(1), "instruments", 255),
    ] {
        if !(1..=most).contains(&count) {
            return Err(unreadable(&format!("it has {count} {what}, and may have 1 to {most}")));
        }
    }

    let patterns = (0..pattern_count).map(|index| pattern(&mut file, index, channels));
    let mut patterns = patterns.collect::<Result<Vec<_>>>()?;
    // An order may name a pattern that is not stored, and is then empty.
    patterns.push(vec![vec![Cell::default(); channels]; 64]);
    let order = |index| Order::Pattern(usize::from(header.u8(20 + index)).min(pattern_count));
    let mut samples = Vec::new();
    let mut warnings = Vec::new();
    let instruments =
        (1..=instrument_count).map(|n| instrument(&mut file, n, &mut samples, &mut warnings));
    Ok(Classic {
        instruments: instruments.collect::<Result<_>>()?,
        dialect: Dialect::FastTracker { linear: flags & 1 != 0 },
        pans: vec![128; channels],
        samples,
        arrangement: Arrangement {
            orders: (0..order_count).map(order).collect(),
            restart: if restart < order_count { restart } else { 0 },
            patterns,
            ticks_per_row: if ticks == 0 { 6 } else { ticks as u32 },
            tempo: if tempo == 0 { 125.0 } else { tempo.clamp(32, 1000) as f64 },
            tempo_unit: TempoUnit::Classic,
            warnings,
        },
    })
}

fn pattern(file: &mut Bytes<'_>, index: usize, channels: usize) -> Result<Pattern> {
    let what = format!("pattern {index}");
    let header = file.sized(&what)?;
    let rows = match header.u16(5) {
        0 => 64,
        rows @ ..=1024 => rows,
        rows => {
            let error = Error::new(file.path, format!("has {rows} rows; the limit is 1024"));
            return Err(error.at(what).advice("split it"));
        }
    };
    let mut data = file.take(header.u16(7), &what)?.iter().copied().peekable();
    let mut cell = || {
        // A first byte with its top bit set says which fields follow.
        let present = data.next_if(|&byte| byte >= 0x80).unwrap_or(0x1F);
        let field = |bit| if present >> bit & 1 != 0 { data.next().unwrap_or(0) } else { 0 };
        let [note, instrument, volume, effect, parameter] = std::array::from_fn(field);
        let note = match note {
            1..=96 => Note::Key(note - 1),
            97 => Note::Off,
            _ => Note::None,
        };
        Cell { note, instrument, volume, effect, parameter }
    };
    Ok((0..rows).map(|_| (0..channels).map(|_| cell()).collect()).collect())
}

fn instrument(
    file: &mut Bytes<'_>,
    number: usize,
    samples: &mut Vec<Sample>,
    warnings: &mut Vec<Error>,
) -> Result<Instrument> {
    let what = format!("instrument {number}");
    let header = file.sized(&what)?;
    let (first, count) = (samples.len(), header.u16(27));
    for sample_header in file.take(40 * count, &what)?.chunks(40).map(Record) {
        if sample_header.u8(17) == 0xAD {
            let error = Error::new(file.path, "has a sample compressed with ADPCM").at(what);
            return Err(error.advice("save it again in OpenMPT"));
        }
        samples
            .push(sample(sample_header, file.take_sample(sample_header.u32(0), &what, warnings)?));
    }
    let sample_of = |key| usize::from(header.u8(33 + key));
    let [shape, sweep, depth, rate] = [235, 236, 237, 238].map(|at| header.u8(at));
    Ok(Instrument {
        samples: (0..KEYS).map(sample_of).map(|n| (n < count).then_some(first + n)).collect(),
        volume: envelope(header, 0),
        pan: envelope(header, 1),
        fade_out: header.u16(239) as i32,
        vibrato: AutoVibrato { shape, sweep, depth, rate },
    })
}

/// The volume envelope's fields each come just before the pan envelope's.
fn envelope(header: Record<'_>, which: usize) -> Option<Envelope> {
    let point = |index: usize| {
        let at = 129 + 48 * which + 4 * index;
        (header.u16(at), header.u16(at + 2).min(64) as f64)
    };
    let points: Vec<_> = (0..header.u8(225 + which).min(12).into()).map(point).collect();
    let tick = |field| Some(points.get(usize::from(header.u8(227 + 3 * which + field)))?.0);
    let flags = header.u8(233 + which);
    let sustain = tick(0).filter(|_| flags & 2 != 0);
    let repeat = tick(1).zip(tick(2)).filter(|(start, end)| flags & 4 != 0 && start <= end);
    (flags & 1 != 0 && !points.is_empty()).then_some(Envelope { points, sustain, repeat })
}

fn sample(header: Record<'_>, data: &[u8]) -> Sample {
    let flags = header.u8(14);
    let width = if flags & 0x10 != 0 { 2 } else { 1 };
    // A stereo sample has all of its left side and then all of its right. They are mixed.
    let sides = if flags & 0x20 != 0 { 2 } else { 1 };
    let mut levels = vec![0.0; data.len() / width / sides];
    for side in data.chunks((levels.len() * width).max(1)).take(sides) {
        let mut level = 0_i16;
        for (sum, change) in levels.iter_mut().zip(side.chunks(width).map(Record)) {
            level = level.wrapping_add((change.u16(0) << (16 - 8 * width)) as i16);
            *sum += f32::from(level) / 32768.0 / sides as f32;
        }
    }
    let loop_len = if flags & 3 == 0 { 0 } else { header.u32(8) };
    let mut pcm = looped(levels, header.u32(4) / width / sides, loop_len / width / sides);
    if flags & 2 != 0 {
        pcm.mirror_loop();
    }
    Sample {
        pcm,
        volume: header.u8(12).min(64).into(),
        pan: Some(header.u8(15).into()),
        transpose: (header.u8(16) as i8).into(),
        finetune: (header.u8(13) as i8).into(),
    }
}
