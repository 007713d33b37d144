//! Which functions save most in IWRAM for their bytes.

use std::collections::{BTreeMap, BTreeSet};

use vblank_emu::Sample;
use vblank_rom::program::Program;

use super::list::pattern;

/// The share of its cycles that Thumb code saves in IWRAM, where fetching it never waits.
const SAVING: f64 = 0.45;
/// A call between ROM and IWRAM goes through a thunk, which lies on the caller's side.
const THUNK_IN_ROM: f64 = 22.0;
const THUNK_IN_IWRAM: f64 = 10.0;
const THUNK_BYTES: u32 = 16;
/// The list is for people to read too.
const MOST_ENTRIES: usize = 32;
/// A function is not worth its line for less than this share of all cycles.
const LEAST_SHARE: f64 = 0.0005;

/// The functions that one line of the list moves.
#[derive(Default)]
pub struct Candidate {
    pub pattern: String,
    pub name: String,
    pub bytes: u32,
    cycles: f64,
    /// The functions in ROM that these call, each of which needs a thunk.
    callees_in_rom: BTreeSet<usize>,
}

/// One end of a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum End {
    Candidate(usize),
    Rom,
    Ram,
}

pub struct Model {
    pub candidates: Vec<Candidate>,
    /// How often each caller called each callee.
    calls: BTreeMap<(End, End), f64>,
    least_gain: f64,
}

impl Model {
    pub fn new(program: &Program, samples: &[Sample]) -> Self {
        let (mut candidates, ends) = candidates(program);
        let mut calls = BTreeMap::new();
        for sample in samples {
            let places = sample.backtrace.iter().filter(|place| !place.inlined);
            let mut functions = places.map(|place| program.function_at(place.address));
            let Some(Some(function)) = functions.next() else { continue };
            if let End::Candidate(index) = ends[function] {
                candidates[index].cycles += sample.cycles as f64;
            }
            let is_entry = sample.backtrace[0].address == program.functions[function].address;
            if is_entry
                && !program.functions[function].is_thunk()
                && let Some(Some(caller)) = functions.next()
            {
                *calls.entry((ends[caller], ends[function])).or_default() += sample.runs as f64;
            }
        }
        let all_cycles: u64 = samples.iter().map(|sample| sample.cycles).sum();
        Self { candidates, calls, least_gain: LEAST_SHARE * all_cycles as f64 }
    }

    /// The candidates to move within `budget` bytes, as indices, most valuable first.
    ///
    /// Taking the best for its bytes each time could leave no room for one large function that is
    /// worth more than all those, so each of the busiest gets a turn at going first.
    pub fn choose(&self, budget: u32) -> Vec<usize> {
        let mut busy: Vec<_> = (0..self.candidates.len()).collect();
        busy.retain(|&index| self.candidates[index].cycles > 0.0);
        busy.sort_by(|&a, &b| self.candidates[b].cycles.total_cmp(&self.candidates[a].cycles));
        let starts = busy.iter().take(4).map(|&index| vec![index]);
        let starts = starts.filter(|start| self.bytes(start) <= budget).chain([Vec::new()]);
        let choices = starts.map(|start| self.fill(start, &busy, budget));
        choices.max_by(|a, b| self.gain(a).total_cmp(&self.gain(b))).unwrap_or_default()
    }

    fn fill(&self, mut chosen: Vec<usize>, busy: &[usize], budget: u32) -> Vec<usize> {
        while chosen.len() < MOST_ENTRIES {
            let (gain, bytes) = (self.gain(&chosen), self.bytes(&chosen));
            let worth = |&index: &usize| {
                let trial = [&chosen[..], &[index]].concat();
                let (more_gain, all_bytes) = (self.gain(&trial) - gain, self.bytes(&trial));
                (more_gain > self.least_gain && all_bytes <= budget)
                    .then(|| (more_gain / f64::from(all_bytes - bytes), index))
            };
            let options = busy.iter().filter(|index| !chosen.contains(index)).filter_map(worth);
            match options.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((_, best)) => chosen.push(best),
                None => break,
            }
        }
        chosen
    }

    fn bytes(&self, chosen: &[usize]) -> u32 {
        let chosen = || chosen.iter().map(|&index| &self.candidates[index]);
        let thunks: BTreeSet<_> = chosen().flat_map(|it| &it.callees_in_rom).collect();
        chosen().map(|it| it.bytes).sum::<u32>() + THUNK_BYTES * thunks.len() as u32
    }

    /// The cycles that moving `chosen` saves.
    fn gain(&self, chosen: &[usize]) -> f64 {
        let own: f64 = chosen.iter().map(|&index| self.candidates[index].cycles).sum();
        SAVING * own + self.thunk_cycles(&[]) - self.thunk_cycles(chosen)
    }

    fn thunk_cycles(&self, chosen: &[usize]) -> f64 {
        let is_in_ram = |end| match end {
            End::Candidate(index) => chosen.contains(&index),
            End::Rom => false,
            End::Ram => true,
        };
        let cost = |(&(caller, callee), count)| match (is_in_ram(caller), is_in_ram(callee)) {
            (false, true) => count * THUNK_IN_ROM,
            (true, false) => count * THUNK_IN_IWRAM,
            _ => 0.0,
        };
        self.calls.iter().map(cost).sum()
    }
}

/// What can move, and where each of the program's functions stands.
fn candidates(program: &Program) -> (Vec<Candidate>, Vec<End>) {
    let is_in_rom = |index: usize| !program.functions[index].is_in_iwram();
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut by_pattern = BTreeMap::new();
    let mut ends = Vec::new();
    for (index, function) in program.functions.iter().enumerate() {
        let can_move = is_in_rom(index) && !program.is_spilled(function);
        let Some(pattern) = pattern(&function.symbol).filter(|_| can_move) else {
            ends.push(if is_in_rom(index) { End::Rom } else { End::Ram });
            continue;
        };
        let at = *by_pattern.entry(pattern.clone()).or_insert_with(|| {
            candidates.push(Candidate { pattern, name: function.name(), ..Candidate::default() });
            candidates.len() - 1
        });
        candidates[at].bytes += function.size.next_multiple_of(4);
        let callees = function.callees.iter().filter(|&&callee| is_in_rom(callee));
        candidates[at].callees_in_rom.extend(callees);
        ends.push(End::Candidate(at));
    }
    (candidates, ends)
}
