//! `vblank shot`.

use std::io::Cursor;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use vblank_emu::{Console, Frame, Picture};

use crate::files;
use crate::playback::{self, Playback};

/// Runs a ROM with no window, and records its picture and sound.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: playback::Game,
    #[command(flatten)]
    playback: playback::Args,
    /// A .png of the last frame, a .gif, or a .wav. Repeat it for several.
    #[arg(short, long, value_name = "FILE", required = true)]
    output: Vec<PathBuf>,
    /// The first frame of the GIF and the WAV.
    #[arg(long, value_name = "FRAME", default_value_t = 0)]
    from: u32,
    /// Puts every Nth frame in the GIF. At 1, most browsers play it too slowly.
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = clap::value_parser!(u16).range(1..=600))]
    every: u16,
    /// Draws each pixel N wide and high.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=8))]
    scale: u16,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Gif,
    Wav,
}

pub fn run(Args { game, playback, output, from, every, scale }: Args) -> Result<ExitCode> {
    let format = |path: &PathBuf| {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Format::Png,
            Some("gif") => Format::Gif,
            Some("wav") => Format::Wav,
            _ => bail!("{} must end in .png, .gif or .wav", path.display()),
        })
    };
    let formats = output.iter().map(format).collect::<Result<Vec<_>>>()?;

    let (mut playback, mut console) = Playback::start(&game, &playback, from)?;
    let size = Size::new(scale);
    let mut animation = gif::Encoder::new(Vec::new(), size.width, size.height, &[])?;
    animation.set_repeat(gif::Repeat::Infinite)?;
    let length = playback.frames - from;
    for frame in 0..length {
        playback.step(&mut console)?;
        if formats.contains(&Format::Gif) && frame % u32::from(every) == 0 {
            let pixels = size.enlarge(&console.picture());
            let mut still = gif::Frame::from_rgb_speed(size.width, size.height, &pixels, 10);
            let next = length.min(frame + u32::from(every));
            still.delay = (centiseconds(next) - centiseconds(frame)) as u16;
            animation.write_frame(&still)?;
        }
    }

    let (animation, sound) = (animation.into_inner()?, console.take_audio());
    for (path, format) in output.iter().zip(formats) {
        match format {
            Format::Png => files::write(path, &png(size, &console.picture())?)?,
            Format::Gif => files::write(path, &animation)?,
            Format::Wav => files::write(path, &wav(&sound)?)?,
        }
        println!("{}", path.display());
    }
    Ok(ExitCode::SUCCESS)
}

/// When `frame` starts. Delays are differences of these, so that rounding does not add up.
fn centiseconds(frame: u32) -> u64 {
    (u64::from(frame) * u64::from(Frame::CYCLES) * 100 + (1 << 23)) >> 24
}

#[derive(Clone, Copy)]
struct Size {
    scale: usize,
    width: u16,
    height: u16,
}

impl Size {
    fn new(scale: u16) -> Self {
        let (width, height) = (Picture::WIDTH as u16 * scale, Picture::HEIGHT as u16 * scale);
        Self { scale: scale.into(), width, height }
    }

    fn enlarge(self, picture: &Picture) -> Vec<u8> {
        let mut enlarged = Vec::new();
        for line in picture.to_rgb8().chunks(3 * Picture::WIDTH) {
            let start = enlarged.len();
            for pixel in line.chunks(3) {
                (0..self.scale).for_each(|_| enlarged.extend_from_slice(pixel));
            }
            let wide_line = start..enlarged.len();
            (1..self.scale).for_each(|_| enlarged.extend_from_within(wide_line.clone()));
        }
        enlarged
    }
}

fn png(size: Size, picture: &Picture) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.width.into(), size.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&size.enlarge(picture))?;
    Ok(file)
}

fn wav(sound: &[[i16; 2]]) -> Result<Vec<u8>> {
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: Console::SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec)?;
    sound.as_flattened().iter().try_for_each(|&sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(file.into_inner())
}
