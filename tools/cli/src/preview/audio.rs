//! Sounds and songs.

use std::path::Path;

use anyhow::Result;
use vblank_assets::Files;
use vblank_assets::audio::{
    DEFAULT_RATE, MIXER_RATES, MusicOptions, Piece, Recording, Sound, SoundOptions,
};

use super::Preview;

#[derive(clap::Args)]
#[group(id = "audio")]
#[command(next_help_heading = "Sounds and music")]
pub struct Args {
    /// The rate to convert for and mix at: 10512, 18157 or 31536
    #[arg(long, value_name = "HERTZ", default_value_t = DEFAULT_RATE, value_parser = mixer_rate)]
    rate: u32,
    /// Mix a stereo sound or recording down to one side
    #[arg(long)]
    mono: bool,
    /// Convert a WAV file as recorded music
    #[arg(long, conflicts_with = "sound")]
    pub music: bool,
    /// Convert an Ogg file as a sound
    #[arg(long)]
    pub sound: bool,
    /// Leave a sound with a lower rate at its own
    #[arg(long)]
    keep_rate: bool,
    /// Keep a song's level beside other songs
    #[arg(long)]
    keep_level: bool,
    /// What the music's level is multiplied by
    #[arg(long, default_value_t = 1.0)]
    gain: f32,
    /// The place in a song's list of patterns to start from, counted from 0
    #[arg(long)]
    order: Option<usize>,
    /// The most notes of an IT or S3M that sound at once
    #[arg(long)]
    voices: Option<usize>,
    /// Count the bookmarks that make seeking in a song quick
    #[arg(long)]
    seekable: bool,
    /// Where a recording's loop starts
    #[arg(long, value_name = "SECONDS")]
    loop_start: Option<f64>,
    /// Where a recording's loop ends
    #[arg(long, value_name = "SECONDS")]
    loop_end: Option<f64>,
}

fn mixer_rate(text: &str) -> Result<u32, String> {
    let rate = text.parse().ok().filter(|rate| MIXER_RATES.contains(rate));
    rate.ok_or_else(|| format!("the mixer's rates are {MIXER_RATES:?}"))
}

pub fn sound(files: &mut Files, path: &Path, args: &Args) -> Result<Preview> {
    let mut options = SoundOptions::default();
    options.rate = args.rate;
    options.keep_rate = args.keep_rate;
    options.mono = args.mono;
    let sound = Sound::load_with(files, path, &options)?;
    let repeat = sound.loop_points.as_ref();
    let report = vec![
        ("channels", sound.sides.len().to_string()),
        ("loop", repeat.map_or("none".into(), |repeat| format!("samples {repeat:?}"))),
        ("ROM", format!("{} bytes", sound.sides.iter().map(Vec::len).sum::<usize>())),
    ];
    Ok(preview(&Recording::of_sound(&sound, args.rate), report))
}

pub fn music(files: &mut Files, path: &Path, args: &Args) -> Result<Preview> {
    let mut options = MusicOptions::default();
    options.rate = args.rate;
    options.gain = args.gain;
    options.keep_level = args.keep_level;
    options.order = args.order;
    options.voices = args.voices;
    options.seekable = args.seekable;
    options.mono = args.mono;
    options.loop_start = args.loop_start;
    options.loop_end = args.loop_end;
    let piece = Piece::load(files, path, &options)?;
    let bytes = piece.rom_bytes();
    let report = match &piece {
        Piece::Tracked(music, timing) => {
            let mut report = vec![
                ("tracks", music.tracks.len().to_string()),
                ("samples", music.samples.len().to_string()),
                ("ROM", format!("{bytes} bytes, {} of them notes", music.ops.len())),
            ];
            report
                .extend((!timing.cues.is_empty()).then(|| ("cues", timing.cues.len().to_string())));
            report
        }
        Piece::Recorded(recorded) => {
            let seconds = |at| f64::from(at - recorded.whole.start) / f64::from(recorded.hertz);
            let [start, end] = [recorded.repeat.start, recorded.repeat.end].map(seconds);
            vec![
                ("channels", recorded.sides.len().to_string()),
                ("loop", format!("{start:.3} to {end:.3} s")),
                (
                    "noise",
                    format!("{:.1} dB below the music", f64::from(recorded.signal_to_noise) / 10.0),
                ),
                ("ROM", format!("{bytes} bytes")),
            ]
        }
    };
    Ok(preview(&Recording::of_piece(&piece, args.rate, None), report))
}

fn preview(recording: &Recording, figures: Vec<(&'static str, String)>) -> Preview {
    let length = ("length", format!("{:.2} s at {} Hz", recording.seconds(), recording.rate));
    Preview { bytes: recording.to_wav(), report: [length].into_iter().chain(figures).collect() }
}
