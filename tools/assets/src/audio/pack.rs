//! Shrinks a song's ops, by calling earlier ones wherever a run of them comes again.

use std::collections::HashMap;

use vblank_playback::{CALL_DEPTH, Op};

/// Runs are looked up by their first few ops, and by many, since a short start can be very common.
const KEY_LENS: [usize; 2] = [3, 12];
/// How many places to try for each key: this many of the earliest, and as many of the latest.
const TRIES: usize = 12;
/// A call costs the player cycles, so it must save this many bytes.
const LEAST_SAVING: usize = 2;

/// A place that a call can begin at: the start of an op in `bytes`.
#[derive(Clone, Copy)]
struct Entry {
    /// In `played`.
    index: usize,
    offset: usize,
}

#[derive(Default)]
pub struct Packer<'a> {
    pub bytes: Vec<u8>,
    /// The ops that `bytes` play, each with the calls that it is reached through.
    played: Vec<(Op, usize)>,
    entries: HashMap<&'a [Op], Vec<Entry>>,
}

impl<'a> Packer<'a> {
    /// Adds a track that plays `intro` and then repeats `repeat`, and gives its offset.
    pub fn add_track(&mut self, intro: &'a [Op], repeat: &'a [Op]) -> u32 {
        let start = self.bytes.len();
        self.add(intro);
        let loop_start = self.bytes.len();
        self.add(repeat);
        let jump = Op::Jump((self.bytes.len() - loop_start) as u32);
        self.bytes.extend(jump.encode());
        self.played.push((jump, CALL_DEPTH));
        start as u32
    }

    fn add(&mut self, mut ops: &'a [Op]) {
        while let Some(&first) = ops.first() {
            let (op, count, depth) = self.best_call(ops).unwrap_or((first, 1, 0));
            let entry = Entry { index: self.played.len(), offset: self.bytes.len() };
            for key in KEY_LENS.iter().filter_map(|&len| ops.get(..len)) {
                self.entries.entry(key).or_default().push(entry);
            }
            self.bytes.extend(op.encode());
            self.played.extend(ops[..count].iter().map(|&op| (op, depth)));
            ops = &ops[count..];
        }
    }

    /// The call that plays the most of `ops`, with how many that is and how deep it nests.
    fn best_call(&self, ops: &[Op]) -> Option<(Op, usize, usize)> {
        let lists = KEY_LENS.iter().filter_map(|&len| self.entries.get(ops.get(..len)?));
        let entries = lists.flat_map(|list| {
            let (earliest, rest) = list.split_at(list.len().min(TRIES));
            earliest.iter().chain(rest.iter().rev().take(TRIES))
        });
        let runs = entries.map(|entry| {
            let pairs = self.played[entry.index..].iter().zip(ops).take(u16::MAX.into());
            let same = pairs.take_while(|&(&(old, depth), &new)| old == new && depth < CALL_DEPTH);
            let (count, depth) = same.fold((0, 0), |(n, most), (old, _)| (n + 1, old.1.max(most)));
            (count, depth + 1, entry.offset)
        });
        let (count, depth, offset) = runs.max_by_key(|&(count, depth, _)| (count, !depth))?;
        let call = Op::Call { back: (self.bytes.len() - offset) as u32, count: count as u16 };
        let plain: usize = ops[..count].iter().take(16).map(|op| op.encode().len()).sum();
        (plain >= call.encode().len() + LEAST_SAVING).then_some((call, count, depth))
    }
}
