//! From metatiles of patches to metatiles of the hardware's map entries.

use std::path::Path;

use super::Layer;
use super::bake::{GAME, Set};
use super::compose::{INDEX, Metatile, Shown, check_count};
use super::intern::Interner;
use crate::Result;
use crate::tiles::Cell;

/// What [`Patches::users`](super::bake::Patches::users) holds.
pub fn users(
    metatiles: &[Metatile],
    patch_count: usize,
    rooms: &[&mut [Layer]],
    names: &[(String, u16)],
) -> Vec<u8> {
    let mut of_metatile = vec![0; metatiles.len()];
    let layers = rooms.iter().flat_map(|layers| layers.iter().enumerate());
    for (number, layer) in layers.filter(|(_, layer)| layer.drawn) {
        for cell in &layer.cells {
            of_metatile[usize::from(cell & INDEX)] |= 1 << number;
        }
    }
    for (_, cell) in names {
        of_metatile[usize::from(cell & INDEX)] |= GAME;
    }
    let mut of_patch = vec![0; patch_count];
    for ((shown, _), users) in metatiles.iter().zip(of_metatile) {
        for &(patch, ..) in shown {
            of_patch[patch as usize] |= users;
        }
    }
    of_patch
}

/// The entries and the terrain of each metatile, with `rooms` and `names` renumbered to match.
/// Layers with different sets of tiles need different entries for one picture.
pub fn build(
    path: &Path,
    metatiles: &[Metatile],
    sets: &[Set],
    rooms: &mut [&mut [Layer]],
    names: &mut [(String, u16)],
    names_first: bool,
) -> Result<Vec<(Vec<u16>, u32)>> {
    let mut table = Interner::new((vec![0; metatiles[0].0.len()], 0));
    let mut numbers = vec![vec![None; metatiles.len()]; sets.len()];
    let mut renumber = |set: usize, cell: &mut u16| {
        let entry = |&(patch, flip_x, flip_y): &Shown| {
            let cell = sets[set].cells[patch as usize];
            Cell { flip_x: cell.flip_x != flip_x, flip_y: cell.flip_y != flip_y, ..cell }.to_bits()
        };
        let old = usize::from(*cell & INDEX);
        let new = numbers[set][old].get_or_insert_with(|| {
            let (shown, terrain) = &metatiles[old];
            table.number((shown.iter().map(entry).collect(), *terrain)) as u16
        });
        *cell = *cell & !INDEX | *new;
    };
    let (early, late) = names.split_at_mut(if names_first { names.len() } else { 0 });
    early.iter_mut().for_each(|(_, cell)| renumber(0, cell));
    for (number, layer) in rooms.iter_mut().flat_map(|layers| layers.iter_mut().enumerate()) {
        let set = sets.iter().position(|set| set.layers >> number & 1 != 0).unwrap_or(0);
        layer.tiles = (set != 0).then(|| sets[set].tiles.words());
        layer.cells.iter_mut().for_each(|cell| renumber(set, cell));
    }
    late.iter_mut().for_each(|(_, cell)| renumber(0, cell));
    check_count(path, table.values.len())?;
    Ok(table.values)
}
