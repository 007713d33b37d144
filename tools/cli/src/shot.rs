//! `vblank shot`.

use std::io::Cursor;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use vblank_emu::{Console, Frame, KeyScript, Picture};

use crate::files;
use crate::party::Party;
use crate::playback;

/// Runs a ROM with no window, and records its picture and sound.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: playback::Game,
    #[command(flatten)]
    playback: playback::Args,
    /// Links one more console, which holds these keys, and shows it to the right. Repeat it for
    /// more. The sound is the first console's.
    #[arg(long, value_name = "SCRIPT")]
    link: Vec<KeyScript>,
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

pub fn run(Args { game, playback, link, output, from, every, scale }: Args) -> Result<ExitCode> {
    let format = |path: &PathBuf| {
        Ok(match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("png") => Format::Png,
            Some("gif") => Format::Gif,
            Some("wav") => Format::Wav,
            _ => bail!("{} must end in .png, .gif or .wav", path.display()),
        })
    };
    let formats = output.iter().map(format).collect::<Result<Vec<_>>>()?;

    let mut party = Party::start(&game, &playback, &link, from)?;
    let size = Size::new(scale, party.players());
    let mut animation = gif::Encoder::new(Vec::new(), size.width, size.height, &[])?;
    animation.set_repeat(gif::Repeat::Infinite)?;
    let length = playback.frames() - from;
    for frame in 0..length {
        party.step()?;
        if formats.contains(&Format::Gif) && frame % u32::from(every) == 0 {
            let pixels = size.draw(&mut party);
            let mut still = gif::Frame::from_rgb_speed(size.width, size.height, &pixels, 10);
            let next = length.min(frame + u32::from(every));
            still.delay = (centiseconds(next) - centiseconds(frame)) as u16;
            animation.write_frame(&still)?;
        }
    }

    let animation = animation.into_inner()?;
    let sound = party.console(0).take_audio();
    for (path, format) in output.iter().zip(formats) {
        match format {
            Format::Png => files::write(path, &png(size, &size.draw(&mut party))?)?,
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
    fn new(scale: u16, players: usize) -> Self {
        let width = (Picture::WIDTH * players) as u16 * scale;
        Self { scale: scale.into(), width, height: Picture::HEIGHT as u16 * scale }
    }

    /// The consoles' pictures side by side and enlarged, as red, green and blue.
    fn draw(self, party: &mut Party) -> Vec<u8> {
        const LINE: usize = 3 * Picture::WIDTH;
        let pictures: Vec<_> =
            (0..party.players()).map(|player| party.console(player).picture().to_rgb8()).collect();
        let mut enlarged = Vec::new();
        for y in 0..Picture::HEIGHT {
            let start = enlarged.len();
            for pixel in pictures.iter().flat_map(|it| it[y * LINE..][..LINE].chunks(3)) {
                (0..self.scale).for_each(|_| enlarged.extend_from_slice(pixel));
            }
            let wide_line = start..enlarged.len();
            (1..self.scale).for_each(|_| enlarged.extend_from_within(wide_line.clone()));
        }
        enlarged
    }
}

fn png(size: Size, pixels: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.width.into(), size.height.into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(pixels)?;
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
