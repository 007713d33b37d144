//! Two tracker songs and a recording, with a meter for each channel.
//!
//! Start changes to the next piece, Left and Right seek, Up changes the speed, and Down plays a
//! jingle. A and B play sampled sounds, L and R the PSG.
//!
//! Holding Select makes each frame take three. The picture stutters, and the music does not.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::audio::psg::{Duty, Envelope, Sweep, Texture, Tone};
use vblank::prelude::*;
use vblank::video::text::SMALL_FONT;
use vblank::video::{Image, mix};

static PIECES: [(&str, Music); 3] = [
    ("NEON SCANLINE.XM", include_music!("examples/assets/jukebox/neon_scanline.xm", seekable)),
    ("GLASS HARBOUR.IT", include_music!("examples/assets/jukebox/glass_harbour.it", seekable)),
    ("NIGHT FERRY.WAV", include_music!("examples/assets/jukebox/night_ferry.wav")),
];
/// The second tune in its file.
static JINGLE: Music = include_music!("examples/assets/jukebox/glass_harbour.it", order = 7);
static BOOM: Sound = include_sound!("examples/assets/jukebox/boom.wav");
static LASER: Sound = include_sound!("examples/assets/jukebox/laser.wav");

static SUNSET: Image = include_background!("examples/assets/jukebox/sunset.png");
/// A bar of each height from 0 to `SEGMENTS`, and then the mark for its peak.
static METER: SpriteSheet = include_sprite!("examples/assets/jukebox/meter.png", size = (16, 64));
/// Each of `PAD_KEYS`, dark and then lit.
static PADS: SpriteSheet = include_sprite!("examples/assets/jukebox/pads.png", size = (48, 16));
static BACKDROP: Lines<Color> = Lines::new();

const PAD_KEYS: [Key; 5] = [Key::L, Key::B, Key::SELECT, Key::A, Key::R];
const SPEEDS: [(&str, Fixed); 4] =
    [("100", fixed!(1)), ("125", fixed!(1.25)), ("150", fixed!(1.5)), ("75", fixed!(0.75))];
/// How far Left and Right go, in milliseconds.
const SEEK: u32 = 5000;
const TRACKS: usize = 8;
const SEGMENTS: i32 = 12;
const HORIZON: usize = 104;
const SKY: &[(i32, Color)] = &[(0, rgb(1, 0, 5)), (52, rgb(7, 1, 14)), (104, rgb(27, 6, 18))];
const GROUND: Color = rgb(3, 0, 8);
const GRID: Color = rgb(25, 6, 27);
const FLASH: Color = rgb(8, 31, 31);

/// A bar that jumps up and sinks back, under a mark that sinks more slowly. Both count segments.
#[derive(Clone, Copy, Default)]
struct Meter {
    bar: Fixed,
    peak: Fixed,
}

impl Meter {
    fn show(&mut self, level: Fixed) {
        // The root lifts quiet channels, as the ear does.
        let height = (level.sqrt() * 20).min(Fixed::from_int(SEGMENTS));
        self.bar = height.max(self.bar - fixed!(0.5));
        self.peak = self.bar.max(self.peak - fixed!(0.08));
    }
}

/// Which of the pieces plays, and at which of the speeds.
#[derive(Default)]
struct Selection {
    piece: usize,
    speed: usize,
}

impl Selection {
    fn update(&mut self, keys: Keys, mixer: &mut Mixer) {
        if keys.pressed(Key::START) {
            self.piece = (self.piece + 1) % PIECES.len();
            self.speed = 0;
            mixer.change_music(PIECES[self.piece].1, 20);
        }
        if keys.pressed(Key::UP) {
            self.speed = (self.speed + 1) % SPEEDS.len();
        }
        mixer.set_music_speed(SPEEDS[self.speed].1);
        if keys.pressed(Key::DOWN) {
            mixer.play_jingle(JINGLE);
        }
        let position = mixer.music_position().unwrap_or(0);
        if keys.pressed(Key::LEFT) {
            mixer.seek_music(position.saturating_sub(SEEK));
        }
        if keys.pressed(Key::RIGHT) {
            mixer.seek_music(position + SEEK);
        }
    }
}

/// Milliseconds, shown as minutes and seconds.
struct Time(u32);

impl core::fmt::Display for Time {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "{}:{:02}", self.0 / 60_000, self.0 / 1000 % 60)
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut mixer = gba.start_mixer();
    let mut selection = Selection::default();
    mixer.play_music(PIECES[selection.piece].1);

    let display = &mut gba.display;
    let _sunset = Background::load(display, &SUNSET)?;
    let bars = Sprite::load(display, &METER)?;
    let pads = Sprite::load(display, &PADS)?;
    let mut backdrop = PerLine::new(display, Target::BACKDROP, &BACKDROP)?;
    backdrop.redraw(|lines| raster::gradient(lines, SKY));
    let style = Style::new(&SMALL_FONT);
    let mut title = Text::new(display, Rect::new(0, 4, 30, 1), style.align(Align::Center))?;
    let mut left_hints = Text::new(display, Rect::new(1, 6, 10, 2), style)?;
    left_hints.set("START next\nLEFT, RIGHT seek")?;
    let mut right_hints = Text::new(display, Rect::new(20, 6, 9, 2), style.align(Align::Right))?;

    // The song's channels, between those of the two sounds.
    let mut meters = [Meter::default(); TRACKS + 2];
    let mut boom = None;
    let mut laser = None;
    let mut flash = 0_u8;
    loop {
        let keys = gba.keys.poll();
        selection.update(keys, &mut mixer);
        if keys.pressed(Key::A) {
            boom = mixer.play(BOOM.pan(fixed!(0.25)));
        }
        if keys.pressed(Key::B) {
            laser = mixer.play(LASER.pan(fixed!(-0.25)));
        }
        if keys.pressed(Key::L) {
            gba.psg.noise.play(Tone::new(20_000), Texture::Hiss, Envelope::fall(13, 1));
        }
        if keys.pressed(Key::R) {
            let (envelope, sweep) = (Envelope::fall(13, 2), Sweep::up(2, 7));
            gba.psg.square1.play_swept(Tone::new(440), Duty::Quarter, envelope, sweep);
        }
        if keys.held(Key::SELECT) {
            (0..40_000).for_each(|count| _ = core::hint::black_box(count));
        }

        let (name, music) = PIECES[selection.piece];
        let position = Time(mixer.music_position().unwrap_or(0));
        let name = if mixer.is_jingle_playing() { "JINGLE" } else { name };
        title.set(format_args!("{name}   {position} / {}", Time(music.length())))?;
        right_hints.set(format_args!("speed {}% UP\njingle DOWN", SPEEDS[selection.speed].0))?;

        let [left, tracks @ .., right] = &mut meters;
        left.show(laser.map_or(Fixed::ZERO, |laser| mixer.level(laser)));
        right.show(boom.map_or(Fixed::ZERO, |boom| mixer.level(boom)));
        for (track, meter) in tracks.iter_mut().enumerate() {
            meter.show(mixer.track_level(track));
        }
        for (place, meter) in (0..).zip(meters) {
            let apart = if place == 0 { -12 } else { 12 * (place / 9) };
            let corner = vec2(22 + 20 * place + apart, 68);
            let peak = corner - vec2(0, 4 * meter.peak.round());
            display.draw(bars.at(peak).picture(SEGMENTS as usize + 1))?;
            display.draw(bars.at(corner).picture(meter.bar.round() as usize))?;
        }
        for (place, key) in PAD_KEYS.into_iter().enumerate() {
            let picture = 2 * place + usize::from(keys.held(key));
            display.draw(pads.at(vec2(48 * place as i32, 142)).picture(picture))?;
        }
        let time = display.frame() as usize;
        // The composer has put a cue at the start of each phrase.
        flash = if mixer.next_cue().is_some() { 32 } else { flash.saturating_sub(1) };
        backdrop.edit(|lines| draw_ground(&mut lines[HORIZON..], time, mix(GRID, FLASH, flash)));
        display.commit();
    }
}

/// The grid's cross lines, which come closer with `time`.
fn draw_ground(lines: &mut [Color], time: usize, grid: Color) {
    lines.fill(GROUND);
    for rung in 1..7 {
        let distance = 32 * rung + 31 - time % 32;
        let line = 2400 / distance - 10;
        if let Some(color) = lines.get_mut(line) {
            *color = mix(GROUND, grid, (10 + line).min(32) as u8);
        }
    }
}
