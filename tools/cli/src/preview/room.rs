//! Previews of Tiled maps and worlds.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use vblank_assets::Files;
use vblank_assets::room::{Level, Options, Settings, World};

use super::{Preview, art};

const MAX_PIXELS: usize = 1 << 30;

type Report = Vec<(&'static str, String)>;

/// The options that only `include_room!` and `include_world!` have.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Make one layer of this group of a map, or of layers joined by "+"; repeat it for several
    #[arg(long, value_name = "GROUP|A+B")]
    merge: Vec<String>,
    /// Keep a map whole in VRAM
    #[arg(long)]
    whole: bool,
    /// Make backgrounds of a map's image layers
    #[arg(long)]
    images: bool,
    /// Make only the collision shapes of a map's tiles block, not their whole cells
    #[arg(long)]
    shapes: bool,
    /// Make sprites of a map's tile objects
    #[arg(long)]
    sprites: bool,
    /// Take a map's classes from this Tiled project [default: the nearest]
    #[arg(long, value_name = "FILE")]
    project: Option<PathBuf>,
    /// Add this map or world to a world; repeat it for several
    #[arg(long, value_name = "FILE")]
    with: Vec<PathBuf>,
    /// Make each map of a world a room of its own
    #[arg(long)]
    apart: bool,
}

fn settings(args: &super::Args) -> Settings {
    let Args { merge, whole, images, shapes, sprites, project, with, apart } = &args.room;
    let mut settings = Settings::default();
    settings.options = Options {
        art: args.art.options(),
        affine: args.art.affine,
        whole: *whole,
        merge: merge.clone(),
    };
    settings.images = *images;
    settings.shapes = *shapes;
    settings.sprites = *sprites;
    settings.project.clone_from(project);
    settings.with.clone_from(with);
    settings.apart = *apart;
    settings.for_preview = args.output.is_some();
    settings
}

/// Of a world it draws and describes the first room, and then sums up all.
pub fn preview(files: &mut Files, args: &super::Args) -> Result<Preview> {
    let path: &Path = &args.file;
    let settings = settings(args);
    let is_world = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("world"));
    let mut totals = Report::new();
    let level = if is_world || !settings.with.is_empty() {
        let mut world = World::convert(files, path, &settings)?;
        totals = describe_world(&world, &args.art);
        world.levels.swap_remove(0)
    } else {
        Level::convert(files, path, &settings)?
    };
    let report = [describe(&level, &args.art), totals].concat();
    if args.output.is_none() {
        return Ok(Preview { bytes: Vec::new(), report });
    }
    let [width, height] = level.room.size_in_pixels();
    ensure!(
        width * height <= MAX_PIXELS,
        "{} is {width}×{height} pixels; a preview is at most as many as 32768×32768: leave out -o",
        path.display()
    );
    Ok(Preview { bytes: level.to_png()?, report })
}

fn describe(level: &Level, art: &art::Args) -> Report {
    let room = &level.room;
    let [width, height] = room.size_in_pixels();
    let [columns, rows] = room.size;
    let drawn = room.layers.iter().filter(|layer| layer.drawn).count();
    let mut report = vec![
        ("room", format!("{width}×{height} pixels, {columns}×{rows} cells")),
        ("layers", format!("{drawn} drawn, {} of terrain only", room.layers.len() - drawn)),
        ("metatiles", room.terrain_of.len().to_string()),
        ("objects", room.objects.len().to_string()),
    ];
    let tiles = room.tile_sets().collect::<Vec<_>>().concat();
    report.extend(art::describe_tiles(&tiles, &room.palette));
    let vram = 4 * tiles.len() + room.map_bytes;
    report.push(("VRAM", format!("{vram} bytes, {} of them for the maps", room.map_bytes)));
    if !level.sheets.is_empty() {
        let sheets = || level.sheets.iter();
        let pictures: usize = sheets().map(|sheet| sheet.pictures.len()).sum();
        let bytes: usize = sheets().map(|sheet| 4 * sheet.tiles.len()).sum();
        let banks: usize = sheets().map(|sheet| sheet.palette.bank_count()).sum();
        let figures =
            format!("{pictures} pictures, {bytes} bytes of VRAM, {banks} of the 16 banks");
        report.push(("sprites", figures));
    }
    report.push(("ROM", format!("about {} bytes", rom_bytes(level, art))));
    report
}

fn rom_bytes(Level { room, sheets, .. }: &Level, art: &art::Args) -> usize {
    let tiles = room.tile_sets().chain(sheets.iter().map(|sheet| &sheet.tiles[..]));
    tiles.map(|words| art.rom_bytes(words)).sum::<usize>() + room.rom_bytes()
}

fn describe_world(World { levels, maps, .. }: &World, art: &art::Args) -> Report {
    let mut sets = Vec::new();
    let mut rom = 0;
    for level in levels {
        rom += rom_bytes(level, art);
        if sets.contains(&level.tileset) {
            rom -= art.rom_bytes(&level.room.tiles) + level.room.tileset_bytes();
        } else {
            sets.push(level.tileset);
        }
    }
    let counts =
        format!("maps: {}, rooms: {}, sets of tiles: {}", maps.len(), levels.len(), sets.len());
    vec![("world", counts), ("world ROM", format!("about {rom} bytes"))]
}
