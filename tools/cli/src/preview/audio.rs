//! Sounds and songs.

use std::path::Path;

use anyhow::Result;
use vblank_assets::Files;
use vblank_assets::audio::{DEFAULT_RATE, MIXER_RATES, Music, Recording, Sound};

use super::Preview;

#[derive(clap::Args)]
#[group(id = "audio")]
#[command(next_help_heading = "Sounds and music")]
pub struct Args {
    /// The rate to convert for and mix at: 10512, 18157 or 31536
    #[arg(long, value_name = "HERTZ", default_value_t = DEFAULT_RATE, value_parser = mixer_rate)]
    rate: u32,
    /// Mix a stereo sound down to one side
    #[arg(long)]
    mono: bool,
}

fn mixer_rate(text: &str) -> Result<u32, String> {
    let rate = text.parse().ok().filter(|rate| MIXER_RATES.contains(rate));
    rate.ok_or_else(|| format!("the mixer's rates are {MIXER_RATES:?}"))
}

pub fn sound(files: &mut Files, path: &Path, args: &Args) -> Result<Preview> {
    let sound = Sound::load(files, path, args.rate, args.mono)?;
    let repeat = sound.loop_points.as_ref();
    let report = [
        ("channels", sound.sides.len().to_string()),
        ("loop", repeat.map_or("none".into(), |repeat| format!("samples {repeat:?}"))),
        ("ROM", format!("{} bytes", sound.sides.iter().map(Vec::len).sum::<usize>())),
    ];
    Ok(preview(&Recording::of_sound(&sound, args.rate), report))
}

pub fn music(files: &mut Files, path: &Path, args: &Args) -> Result<Preview> {
    let music = Music::load(files, path, args.rate)?;
    let report = [
        ("tracks", music.tracks.len().to_string()),
        ("samples", music.samples.len().to_string()),
        ("ROM", format!("{} bytes, {} of them notes", music.rom_bytes(), music.ops.len())),
    ];
    Ok(preview(&Recording::of_music(&music, args.rate, None), report))
}

fn preview(recording: &Recording, figures: [(&'static str, String); 3]) -> Preview {
    let length = ("length", format!("{:.2} s at {} Hz", recording.seconds(), recording.rate));
    Preview { bytes: recording.to_wav(), report: [length].into_iter().chain(figures).collect() }
}
