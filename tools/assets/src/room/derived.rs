//! Tables that follow from a finished room, and spare the console from working them out.

use super::{Collision, Layer, Level, Room};

const INDEX: u16 = (1 << 14) - 1;
/// Ready-made entries double the ROM that cells take, so a room of more cells goes without.
const MAX_ENTRIES: usize = 1 << 19;

// What the layers of a cell come to, as `src/room/ground.rs` reads it.
const NOTHING: u8 = 0;
const OPEN: u8 = 1;
const ONE_WAY: u8 = 2;
const SOLID: u8 = 3;
const SHAPED: u8 = 4;

impl Level {
    /// A byte for each cell that says what the terrain of its layers comes to, or nothing if no
    /// metatile has terrain.
    #[doc(hidden)]
    pub fn terrain_codes(&self) -> Vec<u8> {
        let room = &self.room;
        if room.terrain_of.iter().all(|&terrain| terrain == 0) {
            return Vec::new();
        }
        let mut codes = vec![NOTHING; room.size[0] * room.size[1]];
        for layer in room.layers.iter().filter(|layer| layer.has_terrain) {
            for (code, cell) in codes.iter_mut().zip(&layer.cells) {
                let terrain = room.terrain_of[usize::from(cell & INDEX)];
                if terrain != 0 {
                    *code = match room.terrains[terrain].collision {
                        None => OPEN.max(*code),
                        Some(Collision::Open) => OPEN,
                        _ if !self.masks[terrain].is_empty() => {
                            if *code == SOLID {
                                SOLID
                            } else {
                                SHAPED
                            }
                        }
                        Some(Collision::OneWay) => ONE_WAY,
                        Some(Collision::Solid) => SOLID,
                    };
                }
            }
        }
        codes
    }
}

impl Room {
    /// The map entry of each cell of `layer`, two to a word, if it is drawn and its cells are 8×8.
    #[doc(hidden)]
    pub fn entries(&self, layer: &Layer) -> Option<Vec<u32>> {
        let entry =
            |cell: &u16| u32::from(self.metatiles[usize::from(cell & INDEX)] ^ cell >> 14 << 10);
        let word = |pair: &[u16]| entry(&pair[0]) | pair.get(1).map_or(0, entry) << 16;
        self.has_entries(layer).then(|| layer.cells.chunks(2).map(word).collect())
    }

    fn has_entries(&self, layer: &Layer) -> bool {
        let drawn = self.layers.iter().filter(|layer| layer.drawn).count();
        layer.drawn && self.metatile_size == [1, 1] && drawn * layer.cells.len() <= MAX_ENTRIES
    }

    /// The ROM that these tables take.
    pub(super) fn derived_bytes(&self) -> usize {
        let has_codes = self.terrain_of.iter().any(|&terrain| terrain != 0);
        let with_entries = self.layers.iter().filter(|layer| self.has_entries(layer)).count();
        self.size[0] * self.size[1] * (usize::from(has_codes) + 2 * with_entries)
    }
}
