//! Previews of Tiled maps.

use std::path::Path;

use anyhow::{Result, ensure};
use vblank_assets::Files;
use vblank_assets::room::{Options, Room};

use super::{Preview, art};

const MAX_PIXELS: usize = 1 << 30;

/// The options that only `include_room!` has.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Make one layer of this group of a map; repeat it for several
    #[arg(long, value_name = "GROUP")]
    merge: Vec<String>,
    /// Keep a map whole in VRAM
    #[arg(long)]
    whole: bool,
}

pub fn preview(files: &mut Files, args: &super::Args) -> Result<Preview> {
    let (path, art): (&Path, _) = (&args.file, &args.art);
    let Args { merge, whole } = &args.room;
    let options =
        Options { art: art.options(), affine: art.affine, whole: *whole, merge: merge.clone() };
    let room = Room::convert(files, path, &options)?;
    let ([width, height], [columns, rows]) = (room.size_in_pixels(), room.size);
    let drawn = room.layers.iter().filter(|layer| layer.drawn).count();
    let mut report = vec![
        ("room", format!("{width}×{height} pixels, {columns}×{rows} cells")),
        ("layers", format!("{drawn} drawn, {} of terrain only", room.layers.len() - drawn)),
        ("metatiles", room.terrain_of.len().to_string()),
        ("objects", room.objects.len().to_string()),
    ];
    let sets: Vec<_> = room.tile_sets().collect();
    let tiles = sets.concat();
    report.extend(art::describe_tiles(&tiles, &room.palette));
    let vram = 4 * tiles.len() + room.map_bytes;
    let rom = sets.iter().map(|set| art.rom_bytes(set)).sum::<usize>() + room.rom_bytes();
    report.push(("VRAM", format!("{vram} bytes, {} of them for the maps", room.map_bytes)));
    report.push(("ROM", format!("about {rom} bytes")));
    if args.output.is_none() {
        return Ok(Preview { bytes: Vec::new(), report });
    }
    ensure!(
        width * height <= MAX_PIXELS,
        "{} is {width}×{height} pixels; a preview is at most as many as 32768×32768: leave out -o",
        path.display()
    );
    Ok(Preview { bytes: room.to_png()?, report })
}
