//! Plays converted sounds and songs with the console's own player, and its mixer's plain twin.

use std::io::Cursor;

use vblank_playback::recorded::{Stream, unpack};
use vblank_playback::{BLOCK, CYCLES_PER_FRAME, Player, Sample, UNITY, Voice, mix, step_for};

use super::{Music, Piece, Sound};

/// The rates that the mixer runs at.
pub const MIXER_RATES: [u32; 3] = [10_512, 18_157, 31_536];

/// What the mixer puts out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recording {
    /// One of [`MIXER_RATES`].
    pub rate: u32,
    /// Left and right.
    pub samples: Vec<[i8; 2]>,
}

fn cycles_per_sample(rate: u32) -> u32 {
    assert!(MIXER_RATES.contains(&rate), "the mixer does not run at {rate} Hz");
    (1 << 24) / rate
}

impl Recording {
    /// A sound from its start to its end, or to the end of its loop, at one of [`MIXER_RATES`].
    pub fn of_sound(sound: &Sound, rate: u32) -> Self {
        let step = step_for(sound.hertz, cycles_per_sample(rate));
        let len = sound.loop_points.as_ref().map_or(sound.sides[0].len(), |repeat| repeat.end);
        let pans = if sound.sides.len() == 1 { [0; 2] } else { [-(UNITY as i32), UNITY as i32] };
        let mut voices = vec![Voice::IDLE; sound.sides.len()];
        for ((voice, data), pan) in voices.iter_mut().zip(&sound.sides).zip(pans) {
            voice.start(Sample { data, loop_len: 0 });
            voice.set_step(step);
            voice.set_volume(UNITY, pan);
        }
        let mut samples = vec![[0; 2]; ((len as u64) << 16).div_ceil(step.into()) as usize];
        mix(&mut voices, &mut samples);
        Self { rate, samples }
    }

    /// A song at one of [`MIXER_RATES`]: once through, or looping for so many `frames`.
    pub fn of_music(music: &Music, rate: u32, frames: Option<usize>) -> Self {
        let cycles = cycles_per_sample(rate);
        let timing = (CYCLES_PER_FRAME / cycles / BLOCK as u32, cycles);
        music.with_song(|song| {
            let mut player = Player::IDLE;
            let mut voices = vec![Voice::IDLE; song.tracks.len()];
            player.start(song, frames.is_some(), &mut voices);
            Self::of_frames(rate, frames, |output| {
                player.frame(&mut voices, timing, UNITY, |voices, part| {
                    mix(voices, &mut output[part])
                });
                player.song().is_some()
            })
        })
    }

    /// As [`of_music`](Self::of_music), for either kind.
    pub fn of_piece(piece: &Piece, rate: u32, frames: Option<usize>) -> Self {
        let recorded = match piece {
            Piece::Tracked(music, _) => return Self::of_music(music, rate, frames),
            Piece::Recorded(recorded) => recorded,
        };
        recorded.with_recorded(|recorded| {
            let mut stream = Stream::new(recorded, frames.is_some());
            Self::of_frames(rate, frames, |output| {
                let timing = (output.len(), cycles_per_sample(rate));
                stream.frame(timing, UNITY, unpack, |voices, part| mix(voices, &mut output[part]));
                stream.is_playing()
            })
        })
    }

    /// Has `play` mix so many `frames`, or else until it says that no more follow.
    fn of_frames(
        rate: u32,
        frames: Option<usize>,
        mut play: impl FnMut(&mut [[i8; 2]]) -> bool,
    ) -> Self {
        let per_frame = (CYCLES_PER_FRAME / cycles_per_sample(rate)) as usize;
        let mut samples = Vec::new();
        while frames != Some(samples.len() / per_frame) {
            let start = samples.len();
            samples.resize(start + per_frame, [0; 2]);
            if !play(&mut samples[start..]) {
                break;
            }
        }
        Self { rate, samples }
    }

    /// The length.
    pub fn seconds(&self) -> f64 {
        self.samples.len() as f64 / f64::from(self.rate)
    }

    /// An 8-bit stereo WAV file.
    pub fn to_wav(&self) -> Vec<u8> {
        let sample_format = hound::SampleFormat::Int;
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: self.rate,
            bits_per_sample: 8,
            sample_format,
        };
        let mut file = Cursor::new(Vec::new());
        let written = hound::WavWriter::new(&mut file, spec).and_then(|mut writer| {
            self.samples.iter().flatten().try_for_each(|&level| writer.write_sample(level))?;
            writer.finalize()
        });
        written.expect("a WAV file fits in memory");
        file.into_inner()
    }
}
