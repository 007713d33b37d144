//! S3M files.

use super::impulse::{self, ChannelSetup, Habits, Impulse, Sample, Storage, add_sound};
use super::{Arrangement, Cell, Note, Pattern, TempoUnit};
use crate::audio::bytes::{Bytes, Record};
use crate::audio::pcm::Pcm;
use crate::{Error, Result};

const CHANNELS: usize = 32;
const ROWS: usize = 64;
/// The file's pointers count in these.
const PARAGRAPH: usize = 16;
/// The mixing volume at which a channel is as loud as an XM's.
const USUAL_MIX: f64 = 48.0;

pub fn has_signature(file: &[u8]) -> bool {
    file.get(44..48) == Some(b"SCRM")
}

pub fn read(file: Bytes<'_>) -> Result<Impulse> {
    let mut tables = file.skipping(0);
    let header = Record(tables.take(96, "its header")?);
    if !has_signature(file.rest) {
        return Err(Error::unreadable(file.path, "S3M file", "it has no \"SCRM\" in its header"));
    }
    let [order_count, sample_count, pattern_count, flags, version, sample_format] =
        std::array::from_fn(|field| header.u16(32 + 2 * field));
    let [global_volume, ticks, tempo, mix, _, has_pans] =
        std::array::from_fn(|at| header.u8(48 + at));
    let orders = tables.take(order_count, "its orders")?;
    let mut pointers = |count| {
        let pointers = tables.take(2 * count, "its header")?.chunks(2).take(255);
        Ok::<Vec<_>, Error>(pointers.map(|bytes| Record(bytes).u16(0) * PARAGRAPH).collect())
    };
    let sample_pointers = pointers(sample_count)?;
    let pattern_pointers = pointers(pattern_count)?;
    let pans = Record(if has_pans == 252 { tables.take(CHANNELS, "its pans")? } else { &[] });
    let channels: Vec<_> =
        (0..CHANNELS).map(|at| channel(header.u8(64 + at), pans.u8(at))).collect();

    let mut patterns = Vec::new();
    for (index, &at) in pattern_pointers.iter().enumerate() {
        patterns.push(pattern(&file, at, index, &channels)?);
    }
    let mut samples = Vec::new();
    let mut sounds = Vec::new();
    let mut warnings = Vec::new();
    for (number, &at) in (1..).zip(&sample_pointers) {
        samples.push(sample(&file, at, number, sample_format == 1, &mut sounds, &mut warnings)?);
    }
    Ok(Impulse {
        arrangement: Arrangement {
            orders: impulse::orders(orders, pattern_pointers.len()),
            restart: 0,
            patterns,
            ticks_per_row: if matches!(ticks, 0 | 255) { 6 } else { ticks.into() },
            tempo: if tempo < 33 { 125.0 } else { tempo.into() },
            tempo_unit: TempoUnit::Classic,
            warnings,
        },
        habits: Habits {
            is_s3m: true,
            stereo: mix & 0x80 != 0,
            linear: false,
            old_effects: true,
            separate_glide: true,
            fast_slides: flags & 0x40 != 0 || version == 0x1300,
            amiga_limits: flags & 0x10 != 0,
        },
        channels,
        // Early versions left 0 here.
        global_volume: if global_volume == 0 && version < 0x1320 {
            128
        } else {
            2 * i32::from(global_volume.min(64))
        },
        level: if mix & 0x7F == 0 { 1.0 } else { f64::from((mix & 0x7F).max(16)) / USUAL_MIX },
        instruments: None,
        samples,
        sounds,
    })
}

fn channel(setting: u8, pan: u8) -> ChannelSetup {
    let is_right = setting & 8 != 0;
    let fifteenths = if pan & 0x20 != 0 {
        pan & 15
    } else if is_right {
        12
    } else {
        3
    };
    ChannelSetup { pan: i32::from(fifteenths) * 256 / 15, volume: 64, muted: setting >= 0x80 }
}

fn pattern(
    file: &Bytes<'_>,
    at: usize,
    index: usize,
    channels: &[ChannelSetup],
) -> Result<Pattern> {
    let mut rows = vec![vec![Cell::default(); CHANNELS]; ROWS];
    if at == 0 {
        return Ok(rows);
    }
    // The size that comes first is often wrong.
    let mut data = file.skipping(at + 2);
    let mut byte = || data.take(1, format_args!("pattern {index}")).map(|bytes| bytes[0]);
    for row in &mut rows {
        while let present @ 1.. = byte()? {
            let channel = usize::from(present) % CHANNELS;
            let mut cell = row[channel];
            if present & 0x20 != 0 {
                cell.note = match byte()? {
                    note @ ..0x90 => Note::Key(12 * (note >> 4) + (note & 15).min(11) + 12),
                    254 => Note::Cut,
                    _ => Note::None,
                };
                cell.instrument = byte()?;
            }
            if present & 0x40 != 0 {
                // OpenMPT keeps a pan here, as an IT does.
                cell.volume = 1 + match byte()? {
                    pan @ 128..=192 => pan,
                    volume => volume.min(64),
                };
            }
            if present & 0x80 != 0 {
                cell.effect = impulse::effect(byte()?);
                cell.parameter = byte()?;
            }
            // Nothing in a muted channel counts, not even a change of tempo.
            if !channels[channel].muted {
                row[channel] = cell;
            }
        }
    }
    Ok(rows)
}

fn sample(
    file: &Bytes<'_>,
    at: usize,
    number: usize,
    signed: bool,
    sounds: &mut Vec<Pcm>,
    warnings: &mut Vec<Error>,
) -> Result<Sample> {
    let what = format!("sample {number}");
    let header = Record(if at == 0 { &[] } else { file.skipping(at).take(80, &what)? });
    let flags = header.u8(31);
    let storage = Storage {
        len: header.u32(16),
        width: if flags & 4 != 0 { 2 } else { 1 },
        sides: if flags & 2 != 0 { 2 } else { 1 },
        signed,
    };
    let levels = match header.u8(0) {
        1 if header.u8(30) != 0 => {
            let error = Error::new(file.path, "is compressed with ADPCM").at(what);
            return Err(error.advice("save it again in OpenMPT"));
        }
        1 if storage.len > 0 => {
            let at = (usize::from(header.u8(13)) << 16 | header.u16(14)) * PARAGRAPH;
            storage.read(file.skipping(at), &what, warnings)?
        }
        0 | 1 => Vec::new(),
        _ => {
            let error = Error::new(file.path, "is an AdLib instrument, which is silent").at(what);
            warnings.push(error.advice("record it as a sample"));
            Vec::new()
        }
    };
    let repeat = if flags & 1 != 0 { header.u32(20)..header.u32(24) } else { 0..0 };
    Ok(Sample {
        sound: add_sound(file, sounds, levels, repeat, false)?,
        hertz: if header.u32(32) == 0 { 8363.0 } else { header.u32(32).max(1024) as f64 },
        volume: header.u8(28).min(64).into(),
        level: 1.0,
        ..Sample::default()
    })
}
