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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
enum Status {
    /// It has no sound, though its voice may still be sliding to silence.
    Free = 0,
    /// It has a sound for as long as its voice plays.
    Started,
    /// It has a sound, whose voice is kept aside.
    Paused,
}

/// What a channel's voice is playing for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Channel {
    playing: Playing,
    /// At speed 1.
    step: u32,
    pub speed: Fixed,
    pub volume: Fixed,
    pub pan: Fixed,
    priority: u8,
    side: Side,
    status: Status,
}

impl Channel {
    pub(super) const UNUSED: Self = Self {
        playing: Playing(0),
        step: 0,
        speed: Fixed::ZERO,
        volume: Fixed::ZERO,
        pan: Fixed::ZERO,
        priority: 0,
        side: Side::Both,
        status: Status::Free,
    };

    #[inline]
    fn has_sound(&self, voice: &Voice<'_>) -> bool {
        match self.status {
            Status::Free => false,
            Status::Started => voice.is_playing(),
            Status::Paused => true,
        }
    }

    #[inline]
    pub(super) fn is_paused(&self) -> bool {
        self.status == Status::Paused
    }

    /// Gives the voice its speed, volume and pan. `common_volume` is that of all sounds.
    fn apply(&self, voice: &mut Voice<'_>, common_volume: u32) {
        const HARD: i32 = UNITY as i32;
        if self.status != Status::Started {
            return;
        }
        let step = if self.speed == Fixed::ONE {
            self.step
        } else {
            let step = (u64::from(self.step) * self.speed.to_bits().max(0) as u64) >> 8;
            step.try_into().unwrap_or(u32::MAX)
        };
        voice.set_step(step);
        let volume = unit(self.volume) * common_volume / UNITY;
        let pan = self.pan.to_bits();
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
    /// What every sound's volume is multiplied by, in 256ths.
    pub volume: u32,
}

/// The sounds that a call acts on.
#[derive(Clone, Copy)]
pub(super) enum Which {
    All,
    One(Playing),
}

/// Where paused sounds are, by channel.
pub(super) type PausedVoices = [Voice<'static>; MAX_CHANNELS];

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
            if self.has_sound(taken) {
                self.stop(Which::One(self.channels[taken].playing));
            }
        }

        *self.played = self.played.wrapping_add(1);
        let playing = Playing(*self.played);
        let Sound { speed, volume, pan, priority, .. } = *sound;
        let step = sound.step(cycles);
        let mut start = |index: usize, sample: Sample<'static>, side| {
            let status = Status::Started;
            let channel = Channel { playing, step, speed, volume, pan, priority, side, status };
            self.voices[index].start(sample);
            channel.apply(&mut self.voices[index], self.volume);
            self.channels[index] = channel;
        };
        start(first, left, if right.is_some() { Side::Left } else { Side::Both });
        if let Some(right) = right {
            start(second, right, Side::Right);
        }
        Some(playing)
    }

    /// A silent channel, else a free one, else that of the oldest sound of the lowest priority, up
    /// to `priority`.
    fn choose(&self, priority: u8, taken: Option<usize>) -> Option<usize> {
        let others = || (0..self.voices.len()).filter(|&index| Some(index) != taken);
        let is_silent =
            |&index: &usize| !self.voices[index].is_playing() && !self.channels[index].is_paused();
        let weakest = || {
            let rank = |&index: &usize| {
                let channel = &self.channels[index];
                let age = self.played.wrapping_sub(channel.playing.0);
                (self.has_sound(index).then_some(channel.priority), !age)
            };
            others().min_by_key(rank).filter(|index| rank(index).0 <= Some(priority))
        };
        others().find(is_silent).or_else(weakest)
    }

    #[inline]
    fn has_sound(&self, index: usize) -> bool {
        self.channels[index].has_sound(&self.voices[index])
    }

    /// Calls `f` for each channel that those sounds still have, with its index.
    #[inline]
    pub(super) fn each(
        &mut self,
        which: Which,
        mut f: impl FnMut(usize, &mut Channel, &mut Voice<'static>),
    ) {
        for (index, (channel, voice)) in self.channels.iter_mut().zip(&mut *self.voices).enumerate()
        {
            let is_meant = match which {
                Which::All => true,
                Which::One(playing) => channel.playing == playing,
            };
            if is_meant && channel.has_sound(voice) {
                f(index, channel, voice);
            }
        }
    }

    /// Lets `f` change the speed, volume or pan.
    #[inline]
    pub(super) fn change(&mut self, which: Which, f: impl Fn(&mut Channel)) {
        let volume = self.volume;
        self.each(which, |_, channel, voice| {
            f(channel);
            channel.apply(voice, volume);
        });
    }

    pub(super) fn stop(&mut self, which: Which) {
        self.each(which, |_, channel, voice| {
            channel.status = Status::Free;
            voice.release();
        });
    }

    pub(super) fn pause(&mut self, which: Which, paused: &mut PausedVoices) {
        self.each(which, |index, channel, voice| {
            if !channel.is_paused() {
                channel.status = Status::Paused;
                paused[index] = *voice;
                voice.release();
            }
        });
    }

    pub(super) fn resume(&mut self, which: Which, paused: &PausedVoices) {
        let volume = self.volume;
        self.each(which, |index, channel, voice| {
            if channel.is_paused() {
                channel.status = Status::Started;
                *voice = paused[index];
                channel.apply(voice, volume);
            }
        });
    }

    /// Frees every channel, with no slide to silence.
    pub(super) fn clear(&mut self) {
        self.channels.iter_mut().for_each(|channel| channel.status = Status::Free);
        self.voices.iter_mut().for_each(Voice::stop);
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
        f(&mut Channels { channels: &mut channels, voices: &mut voices, played, volume: UNITY })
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

    fn left_side<const N: usize>(channels: &mut Channels<'_>) -> [i8; N] {
        let mut output = [[0; 2]; N];
        vblank_playback::mix(channels.voices, &mut output);
        output.map(|[left, _]| left)
    }

    #[test]
    fn a_stopped_sound_slides_to_silence_and_gives_up_its_channel_at_once() {
        static LEVELS: [[u8; 1]; 5] = [[0], [127], [128], [129], [255]];
        for level in &LEVELS {
            with_channels(1, |channels| {
                let sound = Sound::mono(level, 9000).looping(true).priority(9);
                let playing = channels.play(&sound, CYCLES).unwrap();
                let [before] = left_side(channels);
                channels.stop(Which::One(playing));
                channels.change(Which::All, |channel| channel.speed = Fixed::ZERO);
                let slide = left_side::<130>(channels);
                assert_eq!((slide[0], slide[129]), (before, 0));
                assert!(slide.windows(2).all(|pair| pair[0].abs_diff(pair[1]) <= 1));

                channels.play(&sound, CYCLES).unwrap();
                channels.stop(Which::All);
                assert!(channels.play(&MONO, CYCLES).is_some());
            });
        }
    }

    #[test]
    fn a_paused_sound_keeps_its_place_and_channel_and_takes_changes_when_it_resumes() {
        let ramp = Sound::mono(&[130, 132, 134, 136, 138, 140, 142], 18157).priority(1);
        with_channels(1, |channels| {
            let mut paused = [Voice::IDLE; MAX_CHANNELS];
            let playing = Which::One(channels.play(&ramp, CYCLES).unwrap());
            assert_eq!(left_side(channels), [2]);
            channels.pause(playing, &mut paused);
            assert_eq!(left_side(channels), [4, 3, 2, 1, 0, 0]);
            channels.pause(Which::All, &mut paused);
            assert_eq!(channels.play(&MONO, CYCLES), None);
            channels.change(playing, |channel| channel.speed = fixed!(2));
            channels.volume = UNITY / 2;
            channels.resume(playing, &paused);
            assert_eq!(left_side(channels), [2, 4, 6, 0]);
        });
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
                        channels.each(Which::One(playing), |_, _, _| held += 1);
                        assert_eq!(held, width);
                    }
                    let busy = (0..count).filter(|&index| channels.has_sound(index)).count();
                    assert_eq!(busy, count - free(&model));
                }
            });
        }
    }
}
