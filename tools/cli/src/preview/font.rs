//! Previews of fonts.

use std::path::{Path, PathBuf};

use anyhow::Result;
use vblank_assets::Files;
use vblank_assets::font::{Font, Options};

use super::{Preview, art};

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
    /// Add the characters that this file uses; repeat it for several
    #[arg(long, value_name = "FILE")]
    chars_from: Vec<PathBuf>,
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

pub fn preview(files: &mut Files, path: &Path, args: &Args, art: &art::Args) -> Result<Preview> {
    let options = Options {
        pixels: args.pixels.or(art.size.is_none().then_some(12.0)),
        size: art.size,
        chars: args.chars.clone(),
        extra: args.extra.clone().unwrap_or_default(),
        chars_from: args.chars_from.clone(),
        transparent: art.transparent,
        monospace: args.monospace,
        shadow: args.shadow,
        outline: args.outline,
    };
    let font = Font::convert(files, path, &options)?;
    let tables = font.tables();
    let words = tables.words.len() + tables.glyphs.len() + tables.chars.len();
    let report = vec![
        ("font", format!("{} glyphs, in lines of {} pixels", font.glyphs.len(), font.line_height)),
        ("tiles", "one for each cell of a text".into()),
        ("palettes", "1 of 16 colours".into()),
        ("VRAM", "32 bytes for each cell of a text".into()),
        ("ROM", format!("{} bytes", 4 * words + 2 * font.colors.len())),
    ];
    Ok(Preview { bytes: font.draw().to_png()?, report })
}
