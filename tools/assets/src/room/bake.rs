//! From patches of colours to a palette, tiles and animations.

use std::collections::BTreeMap;
use std::path::Path;

use super::compose::Patch;
use super::{Animation, Options};
use crate::art::{self, Indexer, Needs};
use crate::image::Pixel;
use crate::palette::{Depth, Palette, colors_of};
use crate::tiles::{Cell, Tileset, to_words};
use crate::{Error, Files, Result};

/// What the draw queue can copy in one VBlank, beside a jump of the camera.
const MAX_ANIMATED_BYTES: usize = 12 * 1024;

pub struct Baked {
    pub palette: Palette,
    pub tiles: Vec<u32>,
    pub animations: Vec<Animation>,
    /// What shows each patch.
    pub cells: Vec<Cell>,
}

/// Patches, of which the first is transparent, and what is known of them.
pub struct Patches<'a> {
    pub all: &'a [Patch],
    pub places: &'a [String],
    pub kept: Option<&'a [Pixel]>,
    /// Whether any cell shows the first.
    pub needs_blank: bool,
}

/// The result, and whether its first tile is transparent.
pub fn bake(
    files: &mut Files,
    path: &Path,
    patches: &Patches,
    options: &Options,
    map_bytes: usize,
) -> Result<(Baked, bool)> {
    let depth = match (options.affine, options.art.depth) {
        (true, Some(Depth::Colors16)) => {
            return Err(
                Error::new(path, "cannot be affine in 16 colours").advice("use 256 colours")
            );
        }
        (true, _) => Some(Depth::Colors256),
        (false, depth) => depth,
    };
    let groups: Vec<_> =
        patches.all.iter().map(|patch| colors_of(patch.pictures.as_flattened())).collect();
    let place = &|patch: usize| patches.places[patch].clone();
    let needs = Needs { path, groups: &groups, kept: patches.kept, tiled: true, place };
    let indexer = Indexer::new(files, &needs, &art::Options { depth, ..options.art.clone() })?;
    let depth = indexer.palette.depth;
    let banks: Vec<_> = groups.iter().map(|group| indexer.bank_of(group).unwrap_or(0)).collect();
    let indices =
        |patch: usize, step: usize| indexer.index(banks[patch], &patches.all[patch].pictures[step]);

    // Patches that change together lie together, so that a step is one copy.
    let mut by_timing: BTreeMap<&[u16], Vec<usize>> = BTreeMap::new();
    for (number, patch) in patches.all.iter().enumerate() {
        by_timing.entry(&patch.durations).or_default().push(number);
    }
    let still = by_timing.remove(&[][..]).unwrap_or_default();
    let animated_bytes = (patches.all.len() - still.len()) * 8 * depth.bits();
    if animated_bytes > MAX_ANIMATED_BYTES {
        let problem = format!(
            "has {animated_bytes} bytes of animated tiles; a frame can change {MAX_ANIMATED_BYTES}"
        );
        return Err(Error::new(path, problem).advice("animate fewer, or cycle their colours"));
    }

    let cut = |blank: bool| {
        let mut tileset = Tileset::new(depth, options.affine);
        let (mut cells, mut animations) = (vec![Cell::default(); banks.len()], Vec::new());
        for &patch in &still[usize::from(!blank)..] {
            cells[patch] = tileset.add(&indices(patch, 0), banks[patch]);
        }
        for (durations, members) in &by_timing {
            let step = |(step, &frames)| {
                let tiles: Vec<_> = members.iter().map(|&patch| indices(patch, step)).collect();
                (to_words(tiles.as_flattened(), depth.bits()), frames)
            };
            let steps = durations.iter().enumerate().map(step).collect();
            animations.push(Animation { first_tile: tileset.count(), steps });
            for &patch in members {
                let tile = tileset.push(&indices(patch, 0));
                cells[patch] = Cell { tile, bank: banks[patch], ..Cell::default() };
            }
        }
        tileset.check_fits(path, map_bytes)?;
        Ok((
            Baked { palette: indexer.palette.clone(), tiles: tileset.words(), animations, cells },
            blank,
        ))
    };
    cut(true).or_else(|error| if patches.needs_blank { Err(error) } else { cut(false) })
}
