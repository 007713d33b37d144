//! Previews of fonts.

use std::path::Path;

use anyhow::Result;
use vblank_assets::Files;
use vblank_assets::font::{Font, Options};

use super::Preview;

/// The options of `include_font!`.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Fonts")]
pub struct Args {
    /// The pixels to an em of a TrueType font [default: 12]
    #[arg(long)]
    pixels: Option<f32>,
    /// The characters instead of ASCII
    #[arg(long)]
    chars: Option<String>,
    /// The characters after those
    #[arg(long)]
    extra: Option<String>,
    /// Make each character of an image as wide as its cell
    #[arg(long)]
    monospace: bool,
    /// Add a shadow
    #[arg(long)]
    shadow: bool,
    /// Add an outline
    #[arg(long)]
    outline: bool,
}

/// `size` is that of an image's cells.
pub fn preview(
    files: &mut Files,
    path: &Path,
    args: &Args,
    size: Option<(usize, usize)>,
) -> Result<Preview> {
    let Args { monospace, shadow, outline, .. } = *args;
    let pixels = args.pixels.or(size.is_none().then_some(12.0));
    let (chars, extra) = (args.chars.clone(), args.extra.clone().unwrap_or_default());
    let chars_from = Vec::new();
    let options = Options { pixels, size, chars, extra, chars_from, monospace, shadow, outline };
    let font = Font::convert(files, path, &options)?;
    let words = font.words.len() + 2 * font.glyphs.len() + font.chars.len();
    let report = vec![
        ("font", format!("{} glyphs, in lines of {} pixels", font.glyphs.len(), font.line_height)),
        ("tiles", "one for each cell of a text".into()),
        ("palettes", "1 of 16 colours".into()),
        ("VRAM", "32 bytes for each cell of a text".into()),
        ("ROM", format!("{} bytes", 4 * words + 2 * font.colors.len())),
    ];
    Ok(Preview { bytes: font.draw().to_png()?, report })
}
