//! What the running effects make of the base colours.

use core::ops::Range;

use super::banks::{Runs, banks};
use super::fade::{Fade, cross_fade};
use crate::video::{Color, VideoError};

const MAX_EFFECTS: usize = 16;

/// A table for [`Palette::flash`](super::Palette::flash): some entries, and sets of colours that
/// they show in turn.
///
/// ```
/// use vblank::video::{Color, palette::Flash};
///
/// // Entries 1 and 2 blink white, two frames on and two off.
/// static HURT: Flash = Flash::new(&[1, 2], &[&[Color::WHITE; 2], &[]]).every(2);
/// ```
#[derive(Debug, PartialEq, Eq)]
pub struct Flash {
    entries: &'static [u8],
    sets: &'static [&'static [Color]],
    frames_per_set: u16,
}

impl Flash {
    /// A set has a colour for each of `entries`, or is empty to show the palette's own.
    ///
    /// # Panics
    ///
    /// If there is no set, or one has another length. In a constant that is a compile error.
    #[must_use]
    pub const fn new(entries: &'static [u8], sets: &'static [&'static [Color]]) -> Self {
        assert!(!sets.is_empty(), "a flash needs a set of colours");
        let mut rest = sets;
        while let [set, others @ ..] = rest {
            assert!(set.is_empty() || set.len() == entries.len(), "a set needs a colour an entry");
            rest = others;
        }
        Self { entries, sets, frames_per_set: 1 }
    }

    /// The same, showing each set for `frames` commits instead of one.
    ///
    /// # Panics
    ///
    /// If `frames` is 0. In a constant that is a compile error.
    #[must_use]
    pub const fn every(self, frames: u16) -> Self {
        assert!(frames > 0, "a set shows for at least one frame");
        Self { frames_per_set: frames, ..self }
    }

    pub(super) fn last_entry(&self) -> usize {
        self.entries.iter().copied().max().unwrap_or(0).into()
    }
}

/// In the order in which they stack. `age` counts the commits that have shown the current step.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(super) enum Kind {
    /// A free place. It comes first so that the pool starts as zeros.
    None,
    CrossFade {
        /// [`cross_fade`]. Calling it through here keeps it out of games that have none.
        mix: fn(&mut [Color], &[Color], u8),
        colors: &'static [Color],
        level: u8,
    },
    Cycle {
        frames: u16,
        shift: u16,
        age: u16,
    },
    Flash {
        flash: &'static Flash,
        frames: u16,
        set: u16,
        age: u16,
    },
    Fade(Fade),
}

impl Kind {
    pub fn cross_fade(colors: &'static [Color], level: u8) -> Self {
        Self::CrossFade { mix: cross_fade, colors, level }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    start: u16,
    len: u16,
    banks: u32,
    kind: Kind,
}

impl Effect {
    pub fn new(entries: Range<usize>, kind: Kind) -> Self {
        Self { start: entries.start as u16, len: entries.len() as u16, banks: banks(entries), kind }
    }

    fn rank(&self) -> u8 {
        match self.kind {
            Kind::None => 0,
            Kind::CrossFade { .. } => 1,
            Kind::Cycle { .. } => 2,
            Kind::Flash { .. } => 3,
            Kind::Fade(_) => 4,
        }
    }

    /// Whether it changes from commit to commit by itself.
    fn is_timed(&self) -> bool {
        matches!(self.kind, Kind::Cycle { .. } | Kind::Flash { .. })
    }

    #[inline(always)]
    fn replaces(&self, other: &Self) -> bool {
        self.start == other.start && self.len == other.len && self.is_like(other)
    }

    fn is_like(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Flash { flash: a, .. }, Kind::Flash { flash: b, .. }) => a == b,
            _ => self.rank() == other.rank(),
        }
    }

    /// Whether it is a fade or a cross-fade with the same arguments as `other`.
    fn repeats(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Fade(a), Kind::Fade(b)) => a == b,
            (
                Kind::CrossFade { colors: a, level: a_level, .. },
                Kind::CrossFade { colors: b, level: b_level, .. },
            ) => a_level == b_level && core::ptr::eq(*a, *b),
            _ => false,
        }
    }

    /// Moves on to the coming commit. Returns whether that looks different, or `None` at the end.
    fn advance(&mut self) -> Option<bool> {
        let step = |place: &mut u16, places: u16, age: &mut u16, frames: u16| {
            let due = *age == frames;
            if due {
                *place = if *place + 1 == places { 0 } else { *place + 1 };
                *age = 0;
            }
            *age += 1;
            due
        };
        Some(match &mut self.kind {
            Kind::Cycle { frames, shift, age } => step(shift, self.len, age, *frames),
            Kind::Flash { flash, frames, set, age } => {
                *frames = frames.checked_sub(1)?;
                step(set, flash.sets.len() as u16, age, flash.frames_per_set)
            }
            _ => false,
        })
    }

    /// Applies it to those of its entries that are `within`: for a cycle, that must be all.
    fn apply(&self, shown: &mut [Color; 512], within: Range<usize>) {
        let own = usize::from(self.start)..usize::from(self.start + self.len);
        let skipped = within.start.saturating_sub(own.start);
        let colors = &mut shown[own.start + skipped..own.end.min(within.end)];
        match self.kind {
            Kind::None => {}
            Kind::CrossFade { mix, colors: targets, level } => {
                mix(colors, targets.get(skipped..).unwrap_or_default(), level);
            }
            Kind::Cycle { shift, .. } => {
                // Three reversals rotate in a fraction of the code of `rotate_right`.
                colors.reverse();
                let (wrapped, others) = colors.split_at_mut(shift.into());
                wrapped.reverse();
                others.reverse();
            }
            Kind::Flash { flash, set, .. } => {
                for (&entry, &color) in flash.entries.iter().zip(flash.sets[usize::from(set)]) {
                    if let Some(place) = colors.get_mut(usize::from(entry).wrapping_sub(skipped)) {
                        *place = color;
                    }
                }
            }
            Kind::Fade(fade) => fade.apply(colors),
        }
    }
}

/// The running effects, in the order in which they stack.
pub(super) struct Effects {
    list: [Effect; MAX_EFFECTS],
    count: usize,
    /// False only if no effect is timed.
    has_timed: bool,
}

impl Effects {
    pub const fn new() -> Self {
        let list = [Effect { start: 0, len: 0, banks: 0, kind: Kind::None }; _];
        Self { list, count: 0, has_timed: false }
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Drops the effects that `keep` turns down, and returns their banks.
    fn retain(&mut self, keep: &mut dyn FnMut(&mut Effect) -> bool) -> u32 {
        let mut kept = 0;
        let mut changed = 0;
        for index in 0..self.count {
            if !keep(&mut self.list[index]) {
                changed |= self.list[index].banks;
                continue;
            }
            if kept != index {
                self.list[kept] = self.list[index];
            }
            kept += 1;
        }
        self.count = kept;
        changed
    }

    /// Starts or ends an effect, and returns the banks that this changes.
    pub fn set(&mut self, effect: &Effect, on: bool) -> Result<u32, VideoError> {
        match self.list[..self.count].iter_mut().find(|old| effect.replaces(old)) {
            None if !on => return Ok(0),
            None => {}
            Some(old) if on && effect.repeats(old) => return Ok(0),
            // A palette has only one fade of each kind, so that keeps its place in the order.
            Some(old) if on && !effect.is_timed() => {
                old.kind = effect.kind;
                return Ok(effect.banks);
            }
            Some(_) => _ = self.retain(&mut |old| !effect.replaces(old)),
        }
        if on {
            let list = self.list.get_mut(..=self.count).ok_or(VideoError::TooManyEffects)?;
            let mut place = self.count;
            while place > 0 && list[place - 1].rank() > effect.rank() {
                list[place] = list[place - 1];
                place -= 1;
            }
            list[place] = *effect;
            self.count += 1;
            self.has_timed |= effect.is_timed();
        }
        Ok(effect.banks)
    }

    /// Ends the effects within `entries`, and returns their banks.
    pub fn end(&mut self, entries: Range<u16>) -> u32 {
        self.retain(&mut |effect| !entries.contains(&effect.start))
    }

    /// Moves on to the coming commit, and returns the banks that look different in it.
    pub fn advance(&mut self) -> u32 {
        if !self.has_timed {
            return 0;
        }
        let mut stepped = 0;
        let mut has_timed = false;
        let ended = self.retain(&mut |effect| {
            let changed = effect.advance();
            stepped |= if changed == Some(true) { effect.banks } else { 0 };
            has_timed |= effect.is_timed();
            changed.is_some()
        });
        self.has_timed = has_timed;
        stepped | ended
    }

    /// Makes `shown` from `base` again in the `changed` banks. Returns the banks that it has made,
    /// which may be more.
    pub fn redo(&self, base: &[Color; 512], shown: &mut [Color; 512], mut changed: u32) -> u32 {
        let running = &self.list[..self.count];
        // A cycle moves colours from bank to bank, so it is redone whole.
        while self.has_timed
            && let Some(cycle) = running.iter().find(|effect| {
                let is_cut = effect.banks & changed != 0 && effect.banks & !changed != 0;
                is_cut && matches!(effect.kind, Kind::Cycle { .. })
            })
        {
            changed |= cycle.banks;
        }
        for run in Runs(changed) {
            shown[run.clone()].copy_from_slice(&base[run]);
        }
        for effect in running {
            Runs(effect.banks & changed).for_each(|run| effect.apply(shown, run));
        }
        // The backdrop is the display's, even where a palette covers its entry.
        if changed & 1 != 0 {
            shown[0] = base[0];
        }
        changed
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::video::mix;

    const SETS: [&[Color]; 3] = [&[Color::WHITE, Color::RED], &[], &[Color::BLUE, Color::GREEN]];
    static FLASH: Flash = Flash::new(&[3, 19], &SETS).every(2);
    static NIGHT: [Color; 20] = [Color(0x2C41); 20];
    /// Three palettes, of which the last two share a bank.
    const PALETTES: [(u16, u16); 3] = [(16, 32), (256, 24), (280, 40)];

    /// What one palette's effects were asked to do, and at which commit.
    #[derive(Clone, Copy, Default)]
    struct Asked {
        cross_fade: u8,
        cycle: (usize, usize),
        flash: (usize, usize),
        fade: u8,
    }

    impl Asked {
        fn color(&self, base: &[Color], index: usize, now: usize) -> Color {
            let (since, frames) = self.cycle;
            let from = match (now - since).checked_div(frames) {
                Some(steps) if (10..20).contains(&index) => 10 + (index - steps % 10) % 10,
                _ => index,
            };
            let mut color =
                mix(base[from], *NIGHT.get(from).unwrap_or(&base[from]), self.cross_fade);
            let (since, frames) = self.flash;
            if let Some(nth) = [3, 19].iter().position(|&entry| entry == index) {
                let set = SETS[(now - since) / 2 % 3];
                color = *set.get(nth).filter(|_| now - since < frames).unwrap_or(&color);
            }
            mix(color, Color::YELLOW, self.fade)
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn effects_stack_and_leave_the_base_colours_as_they_were(
            steps in proptest::collection::vec((0..3usize, 0..14u8, 0..4u8), 50),
        ) {
            let mut base: [Color; 512] = core::array::from_fn(|n| Color(n as u16 * 61));
            let (mut shown, mut screen) = ([Color(0); 512], base);
            let (mut effects, mut asked) = (Effects::new(), [Asked::default(); 3]);
            for (now, (palette, action, amount)) in steps.into_iter().enumerate() {
                let ((start, len), wish) = (PALETTES[palette], &mut asked[palette]);
                let (level, frames) = (9 * amount, u16::from(amount));
                let mut set = |start: u16, len: u16, kind| {
                    effects.set(&Effect::new(start.into()..(start + len).into(), kind), amount != 0).unwrap()
                };
                let stale = match action {
                    0 => {
                        wish.cross_fade = level;
                        set(start, len, Kind::cross_fade(&NIGHT, level))
                    }
                    1 => {
                        wish.cycle = (now, amount.into());
                        set(start + 10, 10, Kind::Cycle { frames, shift: 0, age: 0 })
                    }
                    2 => {
                        wish.flash = (now, level.into());
                        set(start, len, Kind::Flash { flash: &FLASH, frames: 9 * frames, set: 0, age: 0 })
                    }
                    3 => {
                        wish.fade = level;
                        set(start, len, Kind::Fade(Fade::new(Color::YELLOW, level)))
                    }
                    4 | 5 => {
                        let entry = usize::from(start) + if action == 4 { 2 } else { 17 };
                        base[entry] = Color(now as u16);
                        banks(entry..entry + 1)
                    }
                    6 if amount == 0 => {
                        *wish = Asked::default();
                        effects.end(start..start + len)
                    }
                    _ => 0,
                };
                let changed = stale | effects.advance();
                for run in Runs(effects.redo(&base, &mut shown, changed)) {
                    screen[run.clone()].copy_from_slice(&shown[run]);
                }
                let mut expected = base;
                for ((start, len), wish) in PALETTES.into_iter().zip(asked) {
                    for index in 0..len.into() {
                        expected[usize::from(start) + index] = wish.color(&base[start.into()..], index, now);
                    }
                }
                prop_assert_eq!(screen, expected);
            }
        }
    }

    #[test]
    fn the_seventeenth_effect_is_refused() {
        let fade =
            |start, level| Effect::new(start..start + 1, Kind::Fade(Fade::new(Color::RED, level)));
        let mut effects = Effects::new();
        assert!((0..16).all(|start| effects.set(&fade(start, 1), true).is_ok()));
        assert_eq!(effects.set(&fade(16, 1), true), Err(VideoError::TooManyEffects));
        assert_eq!(effects.set(&fade(15, 2), true), Ok(1));
        assert_eq!(effects.set(&fade(15, 2), true), Ok(0));
    }
}
