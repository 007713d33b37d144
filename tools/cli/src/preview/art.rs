//! Previews of images and Aseprite files.

use std::path::{Path, PathBuf};

use anyhow::Result;
use vblank_assets::art::{Art, Options, Transparent};
use vblank_assets::background::Background;
use vblank_assets::bitmap::Bitmap;
use vblank_assets::palette::{Depth, Palette};
use vblank_assets::sprite::{Converted, Pivot, SheetOptions, SpriteSheet};
use vblank_assets::{Files, lz77};

use super::{Preview, font};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Background,
    Bitmap,
    Sprite,
    Font,
}

/// The macros' options.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// What to make of an image [default: a sprite if it has frames or --size, else a background]
    #[arg(long = "as")]
    kind: Option<Kind>,
    /// For an affine background
    #[arg(long)]
    pub affine: bool,
    /// Use this depth, or fail
    #[arg(long, value_name = "16|256", value_parser = depth)]
    pub colors: Option<Depth>,
    /// Keep an indexed file's palette in its order
    #[arg(long)]
    keep_indices: bool,
    /// Take the palette from this file; repeat it for several
    #[arg(long, value_name = "FILE")]
    palette: Vec<PathBuf>,
    /// Which pixels to make transparent
    #[arg(long, value_name = "RRGGBB|index0|none", value_parser = transparent)]
    pub transparent: Option<Transparent>,
    /// The size of one picture of a sheet, or one cell of a font
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub size: Option<(usize, usize)>,
    /// Count the pixels as compressed
    #[arg(long)]
    pub lz77: bool,
    /// Keep the whole length of each animation of a sprite
    #[arg(long)]
    keep_timing: bool,
    /// Cut a sprite so that it has no hole when it is turned or scaled
    #[arg(long)]
    seamless: bool,
    /// The same, up to this scale [default: 1.25]
    #[arg(long, value_name = "1..4")]
    max_scale: Option<f32>,
    /// Keep the transparent pixels of a bitmap
    #[arg(long)]
    keep_transparency: bool,
}

fn depth(text: &str) -> Result<Depth, &'static str> {
    match text {
        "16" => Ok(Depth::Colors16),
        "256" => Ok(Depth::Colors256),
        _ => Err("give 16 or 256"),
    }
}

fn transparent(text: &str) -> Result<Transparent, &'static str> {
    match (text, u32::from_str_radix(text.trim_start_matches("0x"), 16).map(u32::to_be_bytes)) {
        ("none", _) => Ok(Transparent::Nothing),
        ("index0", _) => Ok(Transparent::Index0),
        (_, Ok([0, color @ ..])) => Ok(Transparent::Color(color)),
        _ => Err("give a colour such as FF00FF, index0 or none"),
    }
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let side = |text: &str| text.parse().ok().filter(|&side| side > 0);
    let size = text.split_once('x').and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or("give a width and a height such as 16x24")
}

impl Args {
    pub fn options(&self) -> Options {
        let Self { colors: depth, keep_indices, transparent, .. } = *self;
        Options { depth, keep_indices, palette: self.palette.clone(), transparent }
    }

    /// The bytes that `words` take in ROM.
    pub fn rom_bytes(&self, words: &[u32]) -> usize {
        4 * if self.lz77 { lz77::compress(words).len() } else { words.len() }
    }

    fn kind(&self, path: &Path) -> Result<Kind> {
        Ok(match self.kind {
            Some(kind) => kind,
            None if self.affine => Kind::Background,
            None if self.size.is_some() => Kind::Sprite,
            None if Art::is_animated(&mut Files::default(), path)? => Kind::Sprite,
            None => Kind::Background,
        })
    }
}

pub fn preview(files: &mut Files, path: &Path, args: &Args, font: &font::Args) -> Result<Preview> {
    match args.kind(path)? {
        Kind::Font => font::preview(files, path, font, args),
        Kind::Background => background(files, path, args),
        Kind::Bitmap => bitmap(files, path, args),
        Kind::Sprite => sprite(files, path, args),
    }
}

/// The lines of a report about `tiles` and their palette.
pub fn describe_tiles(tiles: &[u32], palette: &Palette) -> Vec<(&'static str, String)> {
    let (count, colors) = (tiles.len() / (2 * palette.depth.bits()), palette.depth.bank_size());
    let palettes = match palette.depth {
        Depth::Colors16 => format!("{} of 16 colours", palette.bank_count()),
        Depth::Colors256 => format!("1 of 256 colours, {} entries used", palette.colors.len()),
    };
    vec![("tiles", format!("{count} in {colors} colours")), ("palettes", palettes)]
}

fn background(files: &mut Files, path: &Path, args: &Args) -> Result<Preview> {
    let background = Background::convert(files, path, &args.options(), args.affine)?;
    let Background { palette, tiles, width, cells, map_bytes, .. } = &background;
    let rom = args.rom_bytes(tiles) + 2 * (cells.len() + palette.colors.len());
    let mut report = vec![("background", format!("{width}×{} cells", cells.len() / width))];
    report.extend(describe_tiles(tiles, palette));
    let vram = 4 * tiles.len() + map_bytes;
    report.push(("VRAM", format!("{vram} bytes, {map_bytes} of them for the map")));
    report.push(("ROM", format!("{rom} bytes")));
    Ok(Preview { bytes: background.draw().to_png()?, report })
}

fn bitmap(files: &mut Files, path: &Path, args: &Args) -> Result<Preview> {
    let convert =
        if args.keep_transparency { Bitmap::convert_keeping_transparency } else { Bitmap::convert };
    let bitmap = convert(files, path, &args.options())?;
    if args.lz77 {
        bitmap.check_compressible(path)?;
    }
    let Bitmap { width, height, colors, pixels } = &bitmap;
    let palettes = match colors.len() {
        0 => "none (modes 3 and 5)".into(),
        count => format!("1 of 256 colours, {count} entries used (mode 4)"),
    };
    let report = vec![
        ("bitmap", format!("{width}×{height} pixels")),
        ("palettes", palettes),
        ("VRAM", format!("{} bytes", 4 * pixels.len())),
        ("ROM", format!("{} bytes", args.rom_bytes(pixels) + 2 * colors.len())),
    ];
    Ok(Preview { bytes: bitmap.draw().to_png()?, report })
}

fn sprite(files: &mut Files, path: &Path, args: &Args) -> Result<Preview> {
    let mut layout = SheetOptions::default();
    layout.size = args.size;
    layout.keep_timing = args.keep_timing;
    layout.seamless = args.max_scale.or(args.seamless.then_some(SheetOptions::USUAL_MAX_SCALE));
    let converted = Converted::new(files, path, &args.options(), &layout)?;
    let Converted { sheet, pivots, .. } = &converted;
    if args.lz77 {
        sheet.check_compressible(path)?;
    }
    let SpriteSheet { size: (width, height), palette, tiles, pictures, animations, .. } = sheet;
    let parts = pictures.iter().map(|picture| picture.parts.len()).max().unwrap_or(0);
    let largest = pictures.iter().map(|picture| picture.tile_count).max().unwrap_or(0);
    let mut report = vec![
        ("pictures", format!("{} of {width}×{height} pixels", pictures.len())),
        ("sprites", format!("{parts} for a picture, at most")),
    ];
    report.extend(describe_tiles(tiles, palette));
    let (loaded, streamed) = (4 * tiles.len(), largest * 8 * palette.depth.bits());
    report.push(("VRAM", format!("{loaded} bytes loaded, or {streamed} streamed")));
    let rom = args.rom_bytes(tiles) + 2 * palette.colors.len();
    report.push(("ROM", format!("{rom} bytes of pixels and colours")));
    for animation in animations {
        let frames: usize = animation.steps.iter().map(|&(_, frames)| usize::from(frames)).sum();
        let (name, steps) = (&animation.name, animation.steps.len());
        let end = if animation.loops { "looping" } else { "once" };
        report.push(("animation", format!("{name:?}: {steps} steps in {frames} frames, {end}")));
    }
    let hitboxes = pictures.iter().flat_map(|picture| &picture.hitboxes);
    let names: std::collections::BTreeSet<_> = hitboxes.map(|(name, _)| name).collect();
    report.extend(names.iter().map(|name| ("hitbox", format!("{name:?}"))));
    for Pivot { name, points, .. } in pivots {
        let first = pictures.iter().zip(points).find_map(|(picture, point)| {
            let (_, area) = picture.hitboxes.iter().find(|(slice, _)| slice == name)?;
            point.map(|[x, y]| (x.wrapping_sub(area[0]), y.wrapping_sub(area[1]), x, y))
        });
        report.extend(first.map(|(left, top, x, y)| {
            ("pivot", format!("{name:?} at {left}, {top} of its slice: {x}, {y} of the picture"))
        }));
    }
    Ok(Preview { bytes: converted.draw().to_png()?, report })
}
