//! From patches of colours to a palette, sets of tiles and animations.

use std::collections::BTreeMap;
use std::path::Path;

use super::compose::Patch;
use super::{Animation, Options};
use crate::art::{self, Indexer, Needs};
use crate::image::Pixel;
use crate::palette::{Depth, Palette, colors_of};
use crate::tiles::{BACKGROUND_VRAM, Cell, Tileset, to_words};
use crate::{Error, Files, Result};

/// Two thirds of what the draw queue can copy in one VBlank.
const MAX_ANIMATED_BYTES: usize = 12 * 1024;
/// The step between the places that a background's tiles can count from.
const CHARBLOCK: usize = 16 * 1024;

/// In [`Patches::users`], the game, which can put a named metatile on any layer.
pub const GAME: u8 = 1 << 7;

pub struct Baked {
    pub palette: Palette,
    /// The room's own, then one for each layer that has its own.
    pub sets: Vec<Set>,
    pub animations: Vec<Animation>,
    /// Whether the first tile of each set is transparent.
    pub has_blank: bool,
}

pub struct Set {
    /// A bit for each layer that it serves.
    pub layers: u8,
    pub tiles: Tileset,
    /// What shows each of their patches.
    pub cells: Vec<Cell>,
}

/// Patches, of which the first is transparent, and what is known of them.
pub struct Patches<'a> {
    pub all: &'a [Patch],
    pub places: &'a [String],
    /// For each, a bit for each drawn layer that shows it, from the back, and [`GAME`].
    pub users: &'a [u8],
    pub layer_count: usize,
    pub kept: Option<&'a [Pixel]>,
}

struct Oven<'a> {
    patches: &'a Patches<'a>,
    indexer: Indexer,
    affine: bool,
    banks: Vec<usize>,
    /// The first picture of each patch.
    indices: Vec<[u8; 64]>,
    /// Patches that change together lie together, so that a step is one copy.
    by_timing: BTreeMap<&'a [u16], Vec<usize>>,
}

pub fn bake(
    files: &mut Files,
    path: &Path,
    patches: &Patches,
    options: &Options,
    map_bytes: usize,
) -> Result<Baked> {
    let oven = Oven::new(files, path, patches, options)?;
    let animated = oven.by_timing.values().flatten().count() * oven.tile_bytes();
    let all_layers = (1 << patches.layer_count) - 1;
    let one_set = |has_blank| {
        let set = oven.set(all_layers, has_blank);
        set.tiles.check_fits(path, map_bytes).map(|()| (vec![set], has_blank))
    };
    let (sets, has_blank) = one_set(true)
        .or_else(|error| if patches.users[0] == 0 { one_set(false) } else { Err(error) })
        .or_else(|error| Ok((oven.several_sets(map_bytes).ok_or(error)?, true)))?;
    let bytes = animated * sets.len();
    if bytes > MAX_ANIMATED_BYTES {
        let problem =
            format!("has {bytes} bytes of animated tiles; a frame can change {MAX_ANIMATED_BYTES}");
        return Err(Error::new(path, problem).advice("animate fewer, or cycle their colours"));
    }
    let animations = oven.animations(&sets[0]);
    Ok(Baked { palette: oven.indexer.palette, sets, animations, has_blank })
}

impl<'a> Oven<'a> {
    fn new(
        files: &mut Files,
        path: &Path,
        patches: &'a Patches,
        options: &Options,
    ) -> Result<Self> {
        let depth = match (options.affine, options.art.depth) {
            (true, Some(Depth::Colors16)) => {
                let error = Error::new(path, "cannot be affine in 16 colours");
                return Err(error.advice("use 256 colours"));
            }
            (true, _) => Some(Depth::Colors256),
            (false, depth) => depth,
        };
        let groups: Vec<_> =
            patches.all.iter().map(|patch| colors_of(patch.pictures.as_flattened())).collect();
        let place = &|patch: usize| patches.places[patch].clone();
        let needs = Needs { path, groups: &groups, kept: patches.kept, tiled: true, place };
        let indexer = Indexer::new(files, &needs, &art::Options { depth, ..options.art.clone() })?;
        let banks: Vec<_> = groups.iter().map(|it| indexer.bank_of(it).unwrap_or(0)).collect();
        let first = |(patch, &bank): (&Patch, _)| indexer.index(bank, &patch.pictures[0]);
        let indices = patches.all.iter().zip(&banks).map(first).collect();
        let mut by_timing: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (number, patch) in patches.all.iter().enumerate().filter(|(_, it)| it.is_animated()) {
            by_timing.entry(&patch.durations[..]).or_default().push(number);
        }
        Ok(Self { patches, indexer, affine: options.affine, banks, indices, by_timing })
    }

    fn tile_bytes(&self) -> usize {
        8 * self.indexer.palette.depth.bits()
    }

    /// The tiles of `layers`. Every set starts alike: the blank tile, the named metatiles' and the
    /// animated ones.
    fn set(&self, layers: u8, has_blank: bool) -> Set {
        let Patches { all, users, .. } = self.patches;
        let tiles = Tileset::new(self.indexer.palette.depth, self.affine);
        let mut set = Set { layers, tiles, cells: vec![Cell::default(); all.len()] };
        let add_still = |set: &mut Set, wanted: &dyn Fn(usize) -> bool| {
            for patch in (0..all.len()).filter(|&n| wanted(n) && !all[n].is_animated()) {
                set.cells[patch] = set.tiles.add(&self.indices[patch], self.banks[patch]);
            }
        };
        add_still(&mut set, &|patch| patch == 0 && has_blank || users[patch] & GAME != 0);
        for &patch in self.by_timing.values().flatten() {
            let tile = set.tiles.push(&self.indices[patch]);
            set.cells[patch] = Cell { tile, bank: self.banks[patch], ..Cell::default() };
        }
        add_still(&mut set, &|patch| users[patch] & layers != 0);
        set
    }

    /// Gives some layers tiles of their own, in the way that takes the least VRAM, if any fits.
    fn several_sets(&self, map_bytes: usize) -> Option<Vec<Set>> {
        let count = self.patches.layer_count;
        let split = |sharing: u8| {
            let alone = (0..count).rev().map(|layer| 1 << layer).filter(|bit| bit & sharing == 0);
            [sharing].into_iter().chain(alone).map(|layers| self.set(layers, true)).collect()
        };
        (1..(1 << count) - 1)
            .map(split)
            .filter(|sets: &Vec<_>| self.loads(sets, BACKGROUND_VRAM.saturating_sub(map_bytes)))
            .min_by_key(|sets| sets.iter().map(|set| set.tiles.count()).sum::<usize>())
    }

    /// Whether `Room::load` finds each set a place below `end`. It takes the first from which a
    /// background can count to the set's last tile.
    fn loads(&self, sets: &[Set], end: usize) -> bool {
        let tile = self.tile_bytes();
        let mut free = vec![(0, end)];
        sets.iter().all(|set| {
            let bytes = set.tiles.count() * tile;
            let is_small = self.affine || tile == 64 && set.tiles.count() <= 256;
            let reach = tile * if is_small { 256 } else { 1024 };
            let place = (0..end).step_by(CHARBLOCK).find_map(|base| {
                let fits =
                    |&(from, to): &(usize, _)| from.max(base) + bytes <= (base + reach).min(to);
                free.iter().position(fits).map(|gap| (gap, free[gap].0.max(base)))
            });
            let Some((gap, start)) = place else { return false };
            let (from, to) = free[gap];
            free.splice(gap..=gap, [(from, start), (start + bytes, to)]);
            true
        })
    }

    fn animations(&self, set: &Set) -> Vec<Animation> {
        let animation = |(durations, members): (&&[u16], &Vec<usize>)| {
            let step = |(step, &frames): (usize, _)| {
                let tile = |&patch: &usize| {
                    self.indexer.index(self.banks[patch], &self.patches.all[patch].pictures[step])
                };
                let tiles: Vec<_> = members.iter().map(tile).collect();
                (to_words(tiles.as_flattened(), self.indexer.palette.depth.bits()), frames)
            };
            let steps = durations.iter().enumerate().map(step).collect();
            Animation { first_tile: set.cells[members[0]].tile, steps }
        };
        self.by_timing.iter().map(animation).collect()
    }
}
