//! What the running effects make of the base colours.

use core::ops::Range;

use crate::video::{Color, VideoError, mix};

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
    Fade {
        color: Color,
        level: u8,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Effect {
    pub start: u16,
    pub len: u16,
    pub kind: Kind,
}

/// A bit for each bank that holds one of `len` entries from `start` on.
pub(super) fn banks(start: usize, len: usize) -> u32 {
    match len {
        0 => 0,
        _ => u32::MAX << (start / 16) & u32::MAX >> (31 - (start + len - 1) / 16),
    }
}

impl Effect {
    fn banks(&self) -> u32 {
        banks(self.start.into(), self.len.into())
    }

    fn rank(&self) -> u8 {
        match self.kind {
            Kind::None => 0,
            Kind::CrossFade { .. } => 1,
            Kind::Cycle { .. } => 2,
            Kind::Flash { .. } => 3,
            Kind::Fade { .. } => 4,
        }
    }

    fn replaces(&self, other: &Self) -> bool {
        let same_table = match (self.kind, other.kind) {
            (Kind::Flash { flash: a, .. }, Kind::Flash { flash: b, .. }) => a == b,
            _ => true,
        };
        (self.start, self.len, self.rank()) == (other.start, other.len, other.rank()) && same_table
    }

    /// Moves on to the coming commit. Returns whether that looks different, or `None` at the end.
    fn advance(&mut self) -> Option<bool> {
        let step = |place: &mut u16, places: u16, age: &mut u16, frames: u16| {
            let due = *age == frames;
            if due {
                (*place, *age) = (if *place + 1 == places { 0 } else { *place + 1 }, 0);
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

    fn apply(&self, shown: &mut [Color; 512]) {
        let colors = &mut shown[self.start.into()..][..self.len.into()];
        match self.kind {
            Kind::None => {}
            Kind::CrossFade { colors: to, level } => mix_into(colors, to, level),
            Kind::Cycle { shift, .. } => {
                // Three reversals rotate in a fraction of the code of `rotate_right`.
                colors.reverse();
                let (wrapped, others) = colors.split_at_mut(shift.into());
                wrapped.reverse();
                others.reverse();
            }
            Kind::Flash { flash, set, .. } => {
                for (&entry, &color) in flash.entries.iter().zip(flash.sets[usize::from(set)]) {
                    colors[usize::from(entry)] = color;
                }
            }
            Kind::Fade { color, level } => {
                colors.chunks_mut(16).for_each(|bank| mix_into(bank, &[color; 16], level));
            }
        }
    }
}

#[crate::iwram]
fn mix_into(mut colors: &mut [Color], mut targets: &[Color], level: u8) {
    while let ([color, other_colors @ ..], [target, other_targets @ ..]) = (colors, targets) {
        *color = mix(*color, *target, level);
        (colors, targets) = (other_colors, other_targets);
    }
}

/// The running effects, in the order in which they stack.
pub(super) struct Effects {
    list: [Effect; MAX_EFFECTS],
    count: usize,
    /// The fade of the whole display.
    pub fade: (Color, u8),
}

impl Effects {
    pub const fn new() -> Self {
        let list = [Effect { start: 0, len: 0, kind: Kind::None }; _];
        Self { list, count: 0, fade: (Color(0), 0) }
    }

    /// Drops the effects that `keep` turns down, and returns their banks.
    fn retain(&mut self, keep: &mut dyn FnMut(&mut Effect) -> bool) -> u32 {
        let (mut kept, mut changed) = (0, 0);
        for index in 0..self.count {
            if !keep(&mut self.list[index]) {
                changed |= self.list[index].banks();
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
    pub fn set(&mut self, effect: Effect, on: bool) -> Result<u32, VideoError> {
        self.retain(&mut |other| !effect.replaces(other));
        if on {
            let list = self.list.get_mut(..=self.count).ok_or(VideoError::TooManyEffects)?;
            let mut place = self.count;
            while place > 0 && list[place - 1].rank() > effect.rank() {
                list[place] = list[place - 1];
                place -= 1;
            }
            list[place] = effect;
            self.count += 1;
        }
        Ok(effect.banks())
    }

    /// Ends the effects within `entries`, and returns their banks.
    pub fn end(&mut self, entries: Range<u16>) -> u32 {
        self.retain(&mut |effect| !entries.contains(&effect.start))
    }

    /// The banks that show anything but their base colours.
    pub fn banks(&self) -> u32 {
        let faded = if self.fade.1 == 0 { 0 } else { u32::MAX };
        self.list[..self.count].iter().fold(faded, |banks, effect| banks | effect.banks())
    }

    /// Moves on to the coming commit, and brings `shown` up to date in the banks that change, which
    /// it returns. `stale` are those that have changed for another reason.
    pub fn advance(
        &mut self,
        base: &[Color; 512],
        shown: &mut [Color; 512],
        mut stale: u32,
    ) -> u32 {
        let ended = self.retain(&mut |effect| {
            let changed = effect.advance();
            stale |= if changed == Some(true) { effect.banks() } else { 0 };
            changed.is_some()
        });
        stale |= ended;
        let running = &self.list[..self.count];
        // An effect is redone whole, and with it every other that shares one of its banks.
        while let Some(more) = running
            .iter()
            .map(Effect::banks)
            .find(|banks| banks & stale != 0 && banks & !stale != 0)
        {
            stale |= more;
        }
        for bank in each_bank(stale) {
            shown[bank.clone()].copy_from_slice(&base[bank]);
        }
        for effect in running.iter().filter(|effect| effect.banks() & stale != 0) {
            effect.apply(shown);
        }
        // The backdrop is the display's, even where a palette covers its entry.
        if stale & 1 != 0 {
            shown[0] = base[0];
        }
        if let (color, level @ 1..) = self.fade {
            let targets = [color; 16];
            each_bank(stale).for_each(|bank| mix_into(&mut shown[bank], &targets, level));
        }
        stale
    }
}

/// The entries of each bank in `banks`.
fn each_bank(mut banks: u32) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    core::iter::from_fn(move || {
        while banks != 0 {
            let skip = if banks & 15 == 0 { 4 } else { 1 };
            let wanted = banks & 1 != 0;
            (banks, end) = (banks >> skip, end + 16 * skip);
            if wanted {
                return Some(end - 16..end);
            }
        }
        None
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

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
                let mut set = |start, len, kind| effects.set(Effect { start, len, kind }, amount != 0).unwrap();
                let stale = match action {
                    0 => {
                        wish.cross_fade = level;
                        set(start, len, Kind::CrossFade { colors: &NIGHT, level })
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
                        set(start, len, Kind::Fade { color: Color::YELLOW, level })
                    }
                    4 => {
                        effects.fade = (Color::CYAN, level);
                        u32::MAX
                    }
                    5 => {
                        base[usize::from(start) + 17] = Color(now as u16);
                        banks(usize::from(start) + 17, 1)
                    }
                    6 if amount == 0 => {
                        *wish = Asked::default();
                        effects.end(start..start + len)
                    }
                    _ => 0,
                };
                for bank in each_bank(effects.advance(&base, &mut shown, stale)) {
                    screen[bank.clone()].copy_from_slice(&shown[bank]);
                }
                let mut expected = base;
                for ((start, len), wish) in PALETTES.into_iter().zip(asked) {
                    for index in 0..len.into() {
                        expected[usize::from(start) + index] = wish.color(&base[start.into()..], index, now);
                    }
                }
                prop_assert_eq!(screen, expected.map(|color| mix(color, Color::CYAN, effects.fade.1)));
            }
        }
    }

    #[test]
    fn the_seventeenth_effect_is_refused() {
        let fade =
            |start| Effect { start, len: 1, kind: Kind::Fade { color: Color::RED, level: 1 } };
        let mut effects = Effects::new();
        assert!((0..16).all(|start| effects.set(fade(start), true).is_ok()));
        assert_eq!(effects.set(fade(16), true), Err(VideoError::TooManyEffects));
        assert_eq!(effects.set(fade(15), true), Ok(1));
    }
}
