//! IT files.

use super::impulse::{
    self, Action, AutoVibrato, ChannelSetup, Duplicate, Envelope, Habits, Impulse, Instrument,
    Sample, Storage, Sustained, add_sound,
};
use super::{Arrangement, Cell, Note, Pattern, TempoUnit, impulse_packing};
use crate::audio::bytes::{Bytes, Record};
use crate::audio::pcm::Pcm;
use crate::{Error, Result};

const CHANNELS: usize = 64;
const KEYS: u8 = 120;
/// A channel's pan that sends opposite levels to the two sides.
const SURROUND: u8 = 100;
/// The mixing volume at which a channel is as loud as an XM's.
const USUAL_MIX: f64 = 48.0;

pub fn has_signature(file: &[u8]) -> bool {
    file.starts_with(b"IMPM")
}

struct Reader<'a> {
    file: Bytes<'a>,
    sounds: Vec<Pcm>,
    warnings: Vec<Error>,
}

pub fn read(file: Bytes<'_>) -> Result<Impulse> {
    let mut tables = file.skipping(0);
    let header = Record(tables.take(192, "its header")?);
    if !has_signature(file.rest) {
        return Err(Error::unreadable(file.path, "IT file", "it does not begin with \"IMPM\""));
    }
    let [order_count, instrument_count, sample_count, pattern_count, _, version, flags] =
        std::array::from_fn(|field| header.u16(32 + 2 * field));
    let [global_volume, mix, ticks, tempo] = std::array::from_fn(|at| header.u8(48 + at));
    let orders = tables.take(order_count, "its orders")?;
    // A byte names each, so no more than these can be played.
    let mut pointers = |count| {
        let pointers = tables.take(4 * count, "its header")?.chunks(4).take(255);
        Ok::<Vec<_>, Error>(pointers.map(|bytes| Record(bytes).u32(0)).collect())
    };
    let instrument_pointers = pointers(instrument_count)?;
    let sample_pointers = pointers(sample_count)?;
    let pattern_pointers = pointers(pattern_count)?;

    let mut reader = Reader { file, sounds: Vec::new(), warnings: Vec::new() };
    let instruments =
        (1..).zip(instrument_pointers).map(|(n, at)| reader.instrument(at, n, version < 0x200));
    let instruments = (flags & 4 != 0).then(|| instruments.collect()).transpose()?;
    let patterns = pattern_pointers.iter().enumerate();
    let mut patterns =
        patterns.map(|(n, &at)| reader.pattern(at, n)).collect::<Result<Vec<_>>>()?;
    let samples = (1..).zip(sample_pointers).map(|(n, at)| reader.sample(at, n));
    let samples = samples.collect::<Result<_>>()?;

    // A row is as long as its last channel with something in it.
    let used = patterns.iter().flatten().map(Vec::len).max().unwrap_or(0);
    patterns.iter_mut().flatten().for_each(|row| row.resize(used, Cell::default()));
    if (0..used).any(|at| header.u8(64 + at) == SURROUND) {
        let problem = "has a channel in surround, which plays in the centre";
        reader.warnings.push(Error::new(reader.file.path, problem));
    }
    let channel = |at| {
        let pan = header.u8(64 + at);
        ChannelSetup {
            pan: if pan & 0x7F <= 64 { 4 * i32::from(pan & 0x7F) } else { 128 },
            volume: header.u8(128 + at).min(64).into(),
            muted: pan >= 0x80,
        }
    };
    let mut arrangement = Arrangement {
        orders: impulse::orders(orders, pattern_pointers.len()),
        restart: 0,
        patterns,
        ticks_per_row: if ticks == 0 { 6 } else { ticks.into() },
        tempo: tempo.max(31).into(),
        tempo_unit: TempoUnit::Classic,
        warnings: reader.warnings,
    };
    read_openmpt_settings(reader.file.rest, header.u8(30), &mut arrangement);
    Ok(Impulse {
        arrangement,
        habits: Habits {
            stereo: flags & 1 != 0,
            linear: flags & 8 != 0,
            old_effects: flags & 0x10 != 0,
            separate_glide: flags & 0x20 != 0,
            ..Habits::default()
        },
        channels: (0..used).map(channel).collect(),
        global_volume: global_volume.min(128).into(),
        level: f64::from(mix.clamp(1, 128)) / USUAL_MIX,
        instruments,
        samples,
        sounds: reader.sounds,
    })
}

/// OpenMPT adds named fields at the end of the file, for what the header has no room for.
fn read_openmpt_settings(file: &[u8], rows_per_beat: u8, song: &mut Arrangement) {
    let tail = &file[file.len().saturating_sub(1 << 16)..];
    let Some(start) = tail.windows(4).rposition(|name| name == b"STPM") else { return };
    let mut fields = Vec::new();
    let mut rest = &tail[start + 4..];
    while let Some(head) = rest.split_off(..6)
        && let Some(value) = rest.split_off(..Record(head).u16(4))
    {
        fields.push((&head[..4], Record(value).u32(0)));
    }
    let field = |name: &[u8]| fields.iter().find(|field| field.0 == name).map(|field| field.1);
    song.tempo = field(b"..TD").map_or(song.tempo, |tempo| tempo.clamp(32, 1000) as f64);
    song.tempo += (field(b"DTFR").unwrap_or(0) % 10_000) as f64 / 10_000.0;
    song.restart = field(b"..PR").unwrap_or(0);
    let rows = field(b".BPR").unwrap_or(rows_per_beat.into());
    song.tempo_unit = match field(b"..MT") {
        Some(1) => TempoUnit::TicksPerSecond,
        Some(2) => TempoUnit::BeatsOfRows(if rows == 0 { 4 } else { rows.min(1024) as u32 }),
        _ => TempoUnit::Classic,
    };
}

impl Reader<'_> {
    fn pattern(&self, at: usize, index: usize) -> Result<Pattern> {
        if at == 0 {
            return Ok(vec![Vec::new(); 64]);
        }
        let what = format!("pattern {index}");
        let mut rest = self.file.skipping(at);
        let header = Record(rest.take(8, &what)?);
        let row_count @ 1..=1024 = header.u16(2) else {
            let problem = format!("has {} rows, and may have 1 to 1024", header.u16(2));
            return Err(Error::new(self.file.path, problem).at(what).advice("resize it"));
        };
        let mut data = rest.take(header.u16(0), &what)?.iter().copied();
        let mut byte = || data.next().unwrap_or(0);
        // Each channel's last mask, and the last of each field, which a mask can ask for again.
        let mut last = [(0, Cell::default()); CHANNELS];
        let mut rows = vec![Vec::new(); row_count];
        for row in &mut rows {
            while let marker @ 1.. = byte() {
                let channel = usize::from(marker - 1) % CHANNELS;
                let (mask, last) = &mut last[channel];
                if marker & 0x80 != 0 {
                    *mask = byte();
                }
                if row.len() <= channel {
                    row.resize(channel + 1, Cell::default());
                }
                read_cell(*mask, &mut byte, last, &mut row[channel]);
            }
        }
        Ok(rows)
    }

    fn instrument(&mut self, at: usize, number: usize, is_old: bool) -> Result<Instrument> {
        let what = format!("instrument {number}");
        let header = Record(if at == 0 { &[] } else { self.file.skipping(at).take(550, &what)? });
        let key = |key| [64, 65].map(|at| header.u8(at + 2 * usize::from(key)));
        let keyboard =
            (0..KEYS).map(key).map(|[key, sample]| (key.min(KEYS - 1), sample)).collect();
        if is_old {
            return Ok(old_instrument(header, keyboard));
        }

        let mut envelopes =
            [304, 386, 468].map(|at| envelope(Record(header.0.get(at..).unwrap_or(&[]))));
        let filter_envelope = envelopes[2].take_if(|_| header.u8(468) & 0x80 != 0);
        // The top bits say whether the cut-off and the resonance count.
        let is_filtered = (0x80..0xFF).contains(&header.u8(58)) || header.u8(59) > 0x80;
        for (is_used, problem) in [
            (
                is_filtered || filter_envelope.is_some_and(|envelope| envelope.enabled),
                "has a resonant filter, and plays without it",
            ),
            (header.u16(26) != 0, "has a random volume or pan, and plays at their mean"),
        ] {
            let warning = Error::new(self.file.path, problem).at(&what);
            if is_used && !self.warnings.iter().any(|other| other.is_like(&warning)) {
                self.warnings.push(warning);
            }
        }
        let duplicate = [Duplicate::Key, Duplicate::Sample, Duplicate::Instrument];
        let duplicate = duplicate.get(usize::from(header.u8(18)).wrapping_sub(1));
        let on_duplicate = [Action::Cut, Action::Release, Action::Fade];
        Ok(Instrument {
            keyboard,
            on_new_note: new_note_action(header.u8(17)),
            on_duplicate: duplicate
                .copied()
                .zip(on_duplicate.get(usize::from(header.u8(19))).copied()),
            fade_out: header.u16(20) as i32,
            level: f64::from(header.u8(24).min(128)) / 128.0,
            pan: Some(4 * i32::from(header.u8(25))).filter(|&pan| pan <= 256),
            pan_by_key: (header.u8(23).into(), (header.u8(22) as i8).into()),
            envelopes,
        })
    }

    fn sample(&mut self, at: usize, number: usize) -> Result<Sample> {
        let what = format!("sample {number}");
        let header = Record(if at == 0 { &[] } else { self.file.skipping(at).take(80, &what)? });
        let flags = header.u8(18);
        let conversion = header.u8(46);
        let storage = Storage {
            len: if flags & 1 != 0 { header.u32(48) } else { 0 },
            width: if flags & 2 != 0 { 2 } else { 1 },
            sides: if flags & 4 != 0 { 2 } else { 1 },
            signed: conversion & 1 != 0,
        };
        let data = self.file.skipping(header.u32(72));
        let levels = if storage.len == 0 {
            Vec::new()
        } else if conversion & !5 != 0 || conversion & 4 != 0 && flags & 8 == 0 {
            let problem =
                format!("is stored in a form that vblank does not read ({conversion:#x})");
            return Err(Error::new(data.path, problem).at(what).advice("save it as IT in OpenMPT"));
        } else if flags & 8 != 0 {
            impulse_packing::unpack(data, storage, conversion & 4 != 0, &what, &mut self.warnings)?
        } else {
            storage.read(data, &what, &mut self.warnings)?
        };

        let loop_at = |flag: u8, at| match flags & flag {
            0 => 0..0,
            _ => header.u32(at)..header.u32(at + 4).min(levels.len()),
        };
        let (repeat, sustain) = (loop_at(0x10, 52), loop_at(0x20, 64));
        let end = sustain.end;
        let held = if sustain.is_empty() { Vec::new() } else { levels.clone() };
        let sustained = add_sound(&self.file, &mut self.sounds, held, sustain, flags & 0x80 != 0)?;
        let [speed, depth, sweep, shape] = std::array::from_fn(|at| header.u8(76 + at));
        Ok(Sample {
            sound: add_sound(&self.file, &mut self.sounds, levels, repeat, flags & 0x40 != 0)?,
            sustained: sustained.map(|sound| Sustained { sound, end }),
            hertz: if header.u32(60) == 0 { 8363.0 } else { header.u32(60).max(256) as f64 },
            volume: header.u8(19).min(64).into(),
            level: f64::from(header.u8(17).min(64)) / 64.0,
            pan: header.u8(47).checked_sub(0x80).map(|pan| 4 * i32::from(pan.min(64))),
            vibrato: AutoVibrato { speed, depth, sweep, shape },
        })
    }
}

/// The mask's low four bits say which fields follow, and the high four which are as the last time.
fn read_cell(mask: u8, byte: &mut impl FnMut() -> u8, last: &mut Cell, cell: &mut Cell) {
    if mask & 1 != 0 {
        last.note = match byte() {
            key @ ..KEYS => Note::Key(key),
            255 => Note::Off,
            254 => Note::Cut,
            _ => Note::Fade,
        };
    }
    if mask & 2 != 0 {
        last.instrument = byte();
    }
    if mask & 4 != 0 {
        last.volume = byte().wrapping_add(1);
    }
    if mask & 8 != 0 {
        last.effect = impulse::effect(byte());
        last.parameter = byte();
    }
    let has = |field: u8| (mask | mask >> 4) & field != 0;
    *cell = Cell {
        note: if has(1) { last.note } else { Note::None },
        instrument: if has(2) { last.instrument } else { 0 },
        volume: if has(4) { last.volume } else { 0 },
        effect: if has(8) { last.effect } else { 0 },
        parameter: if has(8) { last.parameter } else { 0 },
    };
}

fn new_note_action(code: u8) -> Action {
    let actions = [Action::Cut, Action::Continue, Action::Release, Action::Fade];
    actions.get(usize::from(code)).copied().unwrap_or_default()
}

fn envelope(fields: Record<'_>) -> Option<Envelope> {
    let point = |at: usize| {
        (fields.u16(7 + 3 * at), f64::from((fields.u8(6 + 3 * at) as i8).clamp(-32, 64)))
    };
    let points = (0..fields.u8(1).min(25).into()).map(point).collect();
    with_loops(points, fields.u8(0), std::array::from_fn(|at| fields.u8(2 + at)))
}

/// `marks` are the points at which the loop begins and ends, and then the sustain loop.
fn with_loops(points: Vec<(usize, f64)>, flags: u8, marks: [u8; 4]) -> Option<Envelope> {
    let tick = |mark: usize| Some(points.get(usize::from(marks[mark]))?.0);
    let span = |flag: u8, mark| {
        tick(mark).zip(tick(mark + 1)).filter(|(a, b)| flags & flag != 0 && a <= b)
    };
    let (repeat, sustain) = (span(2, 0), span(4, 2));
    let (enabled, carries) = (flags & 1 != 0, flags & 8 != 0);
    (!points.is_empty()).then_some(Envelope { points, enabled, sustain, repeat, carries })
}

/// Before version 2, an instrument had only a volume envelope.
fn old_instrument(header: Record<'_>, keyboard: Vec<(u8, u8)>) -> Instrument {
    let point =
        |at: usize| (header.u8(504 + 2 * at).into(), header.u8(505 + 2 * at).min(64).into());
    let points = (0..23).map(point).take_while(|point| point.0 != 0xFF).collect();
    let volume =
        with_loops(points, header.u8(17) & 7, std::array::from_fn(|at| header.u8(18 + at)));
    Instrument {
        keyboard,
        on_new_note: new_note_action(header.u8(26)),
        on_duplicate: (header.u8(27) != 0).then_some((Duplicate::Key, Action::Cut)),
        fade_out: 2 * header.u16(24) as i32,
        level: 1.0,
        pan: None,
        pan_by_key: (0, 0),
        envelopes: [volume, None, None],
    }
}
