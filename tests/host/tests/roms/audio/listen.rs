//! Ways to hear a console.

use std::f64::consts::TAU;
use std::ops::Range;

use vblank_assets::Files;
use vblank_assets::audio::{MusicOptions, Piece, Recording};
use vblank_host_tests::{Console, Frame, root};

const DMA_SOURCES: [u32; 2] = [0x0400_00BC, 0x0400_00C8];
const TIMER_CONTROL: u32 = 0x0400_0102;
const CYCLES_PER_OUTPUT: usize = (1 << 24) / Console::SAMPLE_RATE as usize;

/// The host's rendering of the first `frames` of one of the examples' songs.
pub fn song(name: &str, frames: usize) -> Vec<[i8; 2]> {
    Recording::of_piece(&piece(name, &MusicOptions::default()), 18_157, Some(frames)).samples
}

/// One of the examples' songs or recordings, as the host converts it.
pub fn piece(name: &str, options: &MusicOptions) -> Piece {
    Piece::load(&mut Files::default(), &root().join("examples/assets").join(name), options).unwrap()
}

/// A console whose mixer is running, with all that it has mixed so far.
pub struct Tap {
    pub gba: Console,
    pub mixed: Vec<[i8; 2]>,
    per_frame: usize,
}

impl Tap {
    /// Runs to the end of the first frame that is mixed.
    pub fn new(mut gba: Console, rate: u32) -> Self {
        while gba.read::<u16>(TIMER_CONTROL) == 0 {
            gba.take_audio();
            assert!(gba.step().number < 30, "the mixer does not start");
        }
        let per_frame = (Frame::CYCLES / ((1 << 24) / rate)) as usize;
        let mut tap = Self { gba, mixed: Vec::new(), per_frame };
        tap.read_frame();
        tap
    }

    /// Runs `frames`, and gives what they mixed.
    pub fn run(&mut self, frames: usize) -> &[[i8; 2]] {
        let start = self.mixed.len();
        for _ in 0..frames {
            self.gba.step();
            self.read_frame();
        }
        &self.mixed[start..]
    }

    /// DMA's buffers hold two frames, and the second is mixed first.
    fn read_frame(&mut self) {
        let offset = (self.mixed.len() + self.per_frame) % (2 * self.per_frame);
        let [left, right] = DMA_SOURCES.map(|source| {
            let buffer: u32 = self.gba.read(source);
            self.gba.read_bytes(buffer + offset as u32, self.per_frame)
        });
        self.mixed.extend(left.into_iter().zip(right).map(|(l, r)| [l as i8, r as i8]));
    }

    /// Checks that it mixed exactly `expected`, and that each frame came out of the speakers in step.
    #[track_caller]
    pub fn assert_plays(&mut self, expected: &[[i8; 2]]) {
        assert_eq!(self.mixed.len(), expected.len());
        let wrong = self.mixed.iter().zip(expected).position(|(ours, plain)| ours != plain);
        assert_eq!(wrong, None, "a sample differs from the plain mixer's");

        // mGBA filters out the highest and lowest pitches, so this compares smoothed slopes.
        let recorded = self.gba.take_audio();
        let cycles = Frame::CYCLES as usize / self.per_frame;
        let likeness = |frame: usize, delay: usize| {
            let first = frame * Frame::CYCLES as usize / CYCLES_PER_OUTPUT;
            let plain = |at: usize| expected[(at * CYCLES_PER_OUTPUT - delay) / cycles];
            let (mut both, mut heard_only, mut plain_only) = (0.0, 0.0, 0.0);
            for (at, side) in (first..first + 549).step_by(3).flat_map(|at| [(at, 0), (at, 1)]) {
                let heard = slope(|by| recorded[at + by][side].into());
                let plain = slope(|by| plain(at + by)[side].into());
                both += heard * plain;
                heard_only += heard * heard;
                plain_only += plain * plain;
            }
            both / (heard_only * plain_only).sqrt()
        };
        // A frame of silence comes first, and then what the FIFOs and mGBA's filter hold.
        let frames = self.mixed.len() / self.per_frame - 2;
        let best = |delays: Range<usize>, step| {
            let fits = delays.step_by(step).map(|delay| (likeness(2, delay), delay));
            fits.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap().1
        };
        let silence = Frame::CYCLES as usize;
        let rough = best(silence + 8 * cycles..silence + 56 * cycles, 512);
        let delay = best(rough - 512..rough + 512, 16);
        for frame in 2..frames {
            let likeness = likeness(frame, delay);
            assert!(likeness > 0.98, "frame {frame} has a correlation of {likeness}");
        }
    }
}

fn slope(level: impl Fn(usize) -> f64) -> f64 {
    let weights = [-1.0, -2.0, -3.0, -2.0, -1.0, 0.0, 1.0, 2.0, 3.0, 2.0, 1.0];
    weights.iter().enumerate().map(|(by, weight)| weight * level(by)).sum()
}

/// The amplitude of `hertz` on the left and on the right.
pub fn strength(sound: &[[i16; 2]], hertz: f64) -> [f64; 2] {
    [0, 1].map(|side| {
        let (mut sine, mut cosine) = (0.0, 0.0);
        for (at, pair) in sound.iter().enumerate() {
            let window = 1.0 - (TAU * at as f64 / sound.len() as f64).cos();
            let angle = TAU * hertz * at as f64 / f64::from(Console::SAMPLE_RATE);
            sine += window * f64::from(pair[side]) * angle.sin();
            cosine += window * f64::from(pair[side]) * angle.cos();
        }
        2.0 * sine.hypot(cosine) / sound.len() as f64
    })
}

/// What comes out over the next `frames`.
pub fn record(gba: &mut Console, frames: u32) -> Vec<[i16; 2]> {
    gba.take_audio();
    gba.run(frames);
    gba.take_audio()
}

/// The root of the mean square.
pub fn loudness<T: Copy + Into<f64>>(sound: &[[T; 2]]) -> f64 {
    let squares = sound.as_flattened().iter().map(|&level| level.into().powi(2));
    (squares.sum::<f64>() / (2 * sound.len()) as f64).sqrt()
}
