//! Which sound has which channel.

use vblank_playback::{Sample, UNITY, Voice};

use super::Sound;
use crate::math::Fixed;

/// The most channels for sounds.
pub(super) const MAX_CHANNELS: usize = 32;

/// One playing of a [`Sound`]. Once that has ended or lost its channel, using this does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Playing(u32);

#[derive(Clone, Copy, Debug)]
#[repr(u8)]
enum Side {
    Both = 0,
    Left,
    Right,
}

/// What a channel's voice is playing for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Channel {
    playing: Playing,
    /// At speed 1.
    step: u32,
    volume: Fixed,
    pan: Fixed,
    priority: u8,
    side: Side,
}

impl Channel {
    pub(super) const UNUSED: Self = Self {
        playing: Playing(0),
        step: 0,
        volume: Fixed::ZERO,
        pan: Fixed::ZERO,
        priority: 0,
        side: Side::Both,
    };

    pub(super) fn set_speed(&self, voice: &mut Voice<'_>, speed: Fixed) {
        let step = (u64::from(self.step) * speed.to_bits().max(0) as u64) >> 8;
        voice.set_step(step.try_into().unwrap_or(u32::MAX));
    }

    pub(super) fn set_volume(&mut self, voice: &mut Voice<'_>, volume: Fixed) {
        self.volume = volume;
        self.set_pan(voice, self.pan);
    }

    pub(super) fn set_pan(&mut self, voice: &mut Voice<'_>, pan: Fixed) {
        const HARD: i32 = UNITY as i32;
        self.pan = pan;
        let (volume, pan) = (unit(self.volume), pan.to_bits());
        let turned_down = |by| volume * (UNITY - unit(Fixed::from_bits(by))) / UNITY;
        match self.side {
            Side::Both => voice.set_volume(volume, pan),
            Side::Left => voice.set_volume(turned_down(pan), -HARD),
            Side::Right => voice.set_volume(turned_down(pan.saturating_neg()), HARD),
        }
    }
}

/// `value`, held between 0 and 1, in 256ths.
#[inline]
pub(super) fn unit(value: Fixed) -> u32 {
    value.to_bits().clamp(0, UNITY as i32) as u32
}

/// The channels for sounds, with their voices.
pub(super) struct Channels<'a> {
    pub channels: &'a mut [Channel],
    pub voices: &'a mut [Voice<'static>],
    /// How many sounds have been played.
    pub played: &'a mut u32,
}

impl Channels<'_> {
    /// Starts `sound`, or changes nothing if it cannot have the channels that it needs.
    pub(super) fn play(&mut self, sound: &Sound, cycles: u32) -> Option<Playing> {
        let (left, right) = sound.sides();
        let first = self.choose(sound.priority, None)?;
        let second = match right {
            Some(_) => self.choose(sound.priority, Some(first))?,
            None => first,
        };
        for taken in [first, second] {
            if self.voices[taken].is_playing() {
                self.each(self.channels[taken].playing, |_, voice| voice.stop());
            }
        }

        *self.played = self.played.wrapping_add(1);
        let playing = Playing(*self.played);
        let mut start = |index: usize, sample: Sample<'static>, side| {
            let (channel, voice) = (&mut self.channels[index], &mut self.voices[index]);
            let Sound { volume, pan, priority, .. } = *sound;
            *channel = Channel { playing, step: sound.step(cycles), volume, pan, priority, side };
            voice.start(sample);
            channel.set_pan(voice, pan);
            channel.set_speed(voice, sound.speed);
        };
        start(first, left, if right.is_some() { Side::Left } else { Side::Both });
        if let Some(right) = right {
            start(second, right, Side::Right);
        }
        Some(playing)
    }

    /// A free channel, else that of the oldest sound of the lowest priority, up to `priority`.
    fn choose(&self, priority: u8, taken: Option<usize>) -> Option<usize> {
        let others = || (0..self.voices.len()).filter(|&index| Some(index) != taken);
        let weakest = || {
            let rank = |&index: &usize| {
                let channel = &self.channels[index];
                (channel.priority, !self.played.wrapping_sub(channel.playing.0))
            };
            others().min_by_key(rank).filter(|index| rank(index).0 <= priority)
        };
        others().find(|&index| !self.voices[index].is_playing()).or_else(weakest)
    }

    /// Calls `f` for each channel that `playing` still has.
    #[inline]
    pub(super) fn each(
        &mut self,
        playing: Playing,
        mut f: impl FnMut(&mut Channel, &mut Voice<'static>),
    ) {
        for (channel, voice) in self.channels.iter_mut().zip(&mut *self.voices) {
            if channel.playing == playing && voice.is_playing() {
                f(channel, voice);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::math::fixed;

    const CYCLES: u32 = 924;
    const MONO: Sound = Sound::mono(&[228; 4], 18157);
    const STEREO: Sound = Sound::stereo(&[228; 4], &[28; 4], 18157);

    fn with_channels<R>(count: usize, f: impl FnOnce(&mut Channels<'_>) -> R) -> R {
        let (mut channels, mut voices) = (vec![Channel::UNUSED; count], vec![Voice::IDLE; count]);
        // Near the top, so that the count wraps.
        let played = &mut (u32::MAX - 3);
        f(&mut Channels { channels: &mut channels, voices: &mut voices, played })
    }

    fn heard<const N: usize>(sound: Sound) -> [[i8; 2]; N] {
        with_channels(2, |channels| {
            channels.play(&sound, CYCLES).unwrap();
            let mut output = [[0; 2]; N];
            vblank_playback::mix(channels.voices, &mut output);
            output
        })
    }

    #[test]
    fn volume_and_pan_scale_each_side() {
        assert_eq!(heard(MONO), [[100, 100]]);
        assert_eq!(heard(MONO.volume(fixed!(0.5)).pan(fixed!(0.5))), [[25, 50]]);
        assert_eq!(heard(MONO.volume(Fixed::MAX).pan(Fixed::MIN)), [[100, 0]]);
        assert_eq!(heard(MONO.volume(fixed!(-1))), [[0, 0]]);
        assert_eq!(heard(STEREO), [[100, -100]]);
        assert_eq!(heard(STEREO.pan(fixed!(-0.75))), [[100, -25]]);
        assert_eq!(heard(STEREO.pan(Fixed::MAX)), [[0, -100]]);
    }

    #[test]
    fn speed_and_loop_points_choose_the_samples() {
        let ramp = Sound::mono(&[129, 130, 131, 132, 133], 18157);
        let left = |sound| heard::<7>(sound).map(|[left, _]| left);
        assert_eq!(left(ramp), [1, 2, 3, 4, 5, 0, 0]);
        assert_eq!(left(ramp.speed(fixed!(0.5))), [1, 1, 2, 2, 3, 3, 4]);
        assert_eq!(left(ramp.speed(fixed!(-1))), [1; 7]);
        assert_eq!(left(ramp.looping(true).speed(fixed!(2))), [1, 3, 5, 2, 4, 1, 3]);
        assert_eq!(left(ramp.loop_points(1..3)), [1, 2, 3, 2, 3, 2, 3]);
        assert_eq!(left(ramp.loop_points(1..3).looping(false)), [1, 2, 3, 4, 5, 0, 0]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_oldest_sound_of_the_lowest_priority_gives_way(
            count in 1..5_usize,
            sounds in prop::collection::vec((0..3_u8, any::<bool>()), 1..24),
        ) {
            with_channels(count, |channels| {
                // Each sound with its priority and width, oldest first.
                let mut model: Vec<(Playing, u8, usize)> = Vec::new();
                for (priority, stereo) in sounds {
                    let (sound, width) = if stereo { (STEREO, 2) } else { (MONO, 1) };
                    let mut kept = model.clone();
                    kept.sort_by_key(|&(_, priority, _)| priority);
                    let free = |kept: &[(_, _, usize)]| count - kept.iter().map(|s| s.2).sum::<usize>();
                    while free(&kept) < width && kept.first().is_some_and(|s| s.1 <= priority) {
                        kept.remove(0);
                    }
                    let playing = channels.play(&sound.priority(priority), CYCLES);
                    assert_eq!(playing.is_some(), free(&kept) >= width);
                    if let Some(playing) = playing {
                        model.retain(|sound| kept.contains(sound));
                        model.push((playing, priority, width));
                    }
                    for &(playing, _, width) in &model {
                        let mut held = 0;
                        channels.each(playing, |_, _| held += 1);
                        assert_eq!(held, width);
                    }
                    let busy = channels.voices.iter().filter(|voice| voice.is_playing()).count();
                    assert_eq!(busy, count - free(&model));
                }
            });
        }
    }
}
