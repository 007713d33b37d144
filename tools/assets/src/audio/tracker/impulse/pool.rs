//! The voices that all channels share, each of which becomes a channel of the score.

use super::voice::Voice;
use crate::audio::score::{Moment, Trigger};

#[derive(Default)]
struct Slot<'a> {
    voice: Option<Voice<'a>>,
    /// The channel whose first note it played. That channel comes back to it when it can, so that a
    /// tune stays on one track, and its repeats are found.
    home_of: Option<usize>,
    /// Whether the score has a sample going here.
    is_sounding: bool,
}

pub struct Pool<'a> {
    most_slots: usize,
    slots: Vec<Slot<'a>>,
    /// Whether a note has been cut for lack of voices.
    pub has_overflowed: bool,
}

impl<'a> Pool<'a> {
    pub fn new(most_slots: usize) -> Self {
        Self { most_slots, slots: Vec::new(), has_overflowed: false }
    }

    /// Every note of a channel that still sounds.
    pub fn voices_of(&mut self, channel: usize) -> impl Iterator<Item = &mut Voice<'a>> {
        let voices = self.slots.iter_mut().filter_map(|slot| slot.voice.as_mut());
        voices.filter(move |voice| voice.channel == channel && !voice.has_ended)
    }

    /// The note that a channel's effects act on.
    pub fn current(&mut self, channel: usize) -> Option<&mut Voice<'a>> {
        self.voices_of(channel).find(|voice| voice.is_current)
    }

    pub fn add(&mut self, voice: Voice<'a>) {
        let channel = Some(voice.channel);
        let has_home = self.slots.iter().any(|slot| slot.home_of == channel);
        let free = |home_of: Option<Option<usize>>| {
            self.slots.iter().position(|slot| {
                slot.voice.as_ref().is_none_or(|voice| voice.has_ended)
                    && home_of.is_none_or(|home_of| slot.home_of == home_of)
            })
        };
        let index = match free(Some(channel)).or(free(Some(None)).filter(|_| has_home)) {
            Some(index) => index,
            None if self.slots.len() < self.most_slots => {
                self.slots.push(Slot { home_of: channel.filter(|_| !has_home), ..Slot::default() });
                self.slots.len() - 1
            }
            None => free(None).unwrap_or_else(|| self.quietest()),
        };
        let taken = self.slots[index].voice.replace(voice);
        self.has_overflowed |= taken.is_some_and(|voice| !voice.has_ended && voice.loudness > 0.0);
    }

    /// The slot that is least missed.
    fn quietest(&self) -> usize {
        let weight = |index: &usize| {
            let voice = self.slots[*index].voice.as_ref();
            voice.map_or(0.0, |voice| voice.loudness + f64::from(u8::from(voice.is_current)))
        };
        (0..self.slots.len()).min_by(|a, b| weight(a).total_cmp(&weight(b))).unwrap_or(0)
    }

    /// What each slot does on a tick of so many `seconds`, with every volume multiplied by `level`.
    pub fn moments(&mut self, level: f64, seconds: f64) -> Vec<Moment> {
        let moment = |slot: &mut Slot<'_>| {
            let heard = slot.voice.as_mut().and_then(|voice| voice.moment(level, seconds));
            let was_sounding = std::mem::replace(&mut slot.is_sounding, heard.is_some());
            heard.unwrap_or(Moment {
                trigger: was_sounding.then_some(Trigger::Stop),
                ..Moment::default()
            })
        };
        self.slots.iter_mut().map(moment).collect()
    }
}
