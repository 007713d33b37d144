//! What a room's cells mean to the game: where they block, and what kind of place they are.

use super::sweep::{Moved, sweep};
use super::{Properties, Room};
use crate::math::{Fixed, Rect, Vec2, vec2};

/// How a cell stops a moving box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Collision {
    /// Not at all.
    #[default]
    Open,
    /// From every side.
    Solid,
    /// Only from above, as a platform that one can jump through.
    OneWay,
}

/// What a metatile means to the game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Terrain {
    /// How it stops a box. With `None`, the layers behind it decide.
    pub collision: Option<Collision>,
    /// Its kind, such as "spikes", or nothing: in Tiled, the tile's class.
    pub kind: &'static str,
    /// Its properties.
    pub properties: Properties,
}

impl Terrain {
    /// Terrain with these fields.
    #[must_use]
    pub const fn new(
        collision: Option<Collision>,
        kind: &'static str,
        properties: Properties,
    ) -> Self {
        Self { collision, kind, properties }
    }
}

/// A cell that has terrain, as [`Room::touching`] finds it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The index of its layer.
    pub layer: usize,
    /// Its place, in cells.
    pub cell: Vec2<i32>,
    /// Its terrain.
    pub terrain: &'static Terrain,
}

impl Room {
    #[inline(always)]
    fn terrain(&self, layer: usize, cell: Vec2<i32>) -> Option<&'static Terrain> {
        let data = self.data();
        let metatile = match data.layers[layer].terrain {
            true => self.grid.get(layer, cell),
            false => self.grid.changed(layer, cell),
        };
        *data.terrain.get(data.metatiles.index(metatile?))?
    }

    /// The terrain of each layer that has some in `cell`, from the front.
    #[inline(always)]
    fn stack(&self, cell: Vec2<i32>) -> impl Iterator<Item = Touch> {
        let touch = move |layer| Some(Touch { layer, cell, terrain: self.terrain(layer, cell)? });
        (0..self.data().layers.len()).rev().filter_map(touch)
    }

    #[inline(never)]
    fn collision(&self, cell: Vec2<i32>) -> Collision {
        self.stack(cell).find_map(|touch| touch.terrain.collision).unwrap_or_default()
    }

    /// How the cell at `pixel` stops a box: as the frontmost layer says that says anything. Outside
    /// the room is open.
    #[must_use]
    pub fn collision_at(&self, pixel: Vec2<i32>) -> Collision {
        self.collision(self.data().cell_at(pixel))
    }

    /// The frontmost kind of terrain at `pixel`, or "" if there is none.
    #[must_use]
    pub fn kind_at(&self, pixel: Vec2<i32>) -> &'static str {
        let mut kinds = self.stack(self.data().cell_at(pixel)).map(|touch| touch.terrain.kind);
        kinds.find(|kind| !kind.is_empty()).unwrap_or("")
    }

    /// The terrain of every layer in every cell that `area`, in pixels, overlaps: row after row,
    /// and from the front.
    pub fn touching(&self, area: Rect<i32>) -> impl Iterator<Item = Touch> {
        let (data, size) = (self.data(), self.data().size());
        let (first, last) = match area.intersection(Rect::new(0, 0, size.x, size.y)) {
            Some(area) => (area.position(), vec2(area.right() - 1, area.bottom() - 1)),
            None => (vec2(0, 0), vec2(-1, -1)),
        };
        let (first, last) = (data.cell_at(first), data.cell_at(last));
        let (mut cell, mut layer) = (first, data.layers.len());
        core::iter::from_fn(move || {
            while cell.y <= last.y {
                while let Some(next) = layer.checked_sub(1) {
                    layer = next;
                    if let Some(terrain) = self.terrain(layer, cell) {
                        return Some(Touch { layer, cell, terrain });
                    }
                }
                layer = data.layers.len();
                cell = if cell.x < last.x { cell + vec2(1, 0) } else { vec2(first.x, cell.y + 1) };
            }
            None
        })
    }

    /// Moves `body` by `distance`. Where it hits, it stops flush and slides on along the other
    /// axis. No speed takes it through a wall.
    ///
    /// Cells that it overlaps already do not stop it: to drop through a one-way platform, start it
    /// a little lower.
    #[must_use]
    pub fn move_box(&self, body: Rect<Fixed>, distance: Vec2<Fixed>) -> Moved {
        let data = self.data();
        sweep(data.metatiles.sides, data.size, &|cell| self.collision(cell), body, distance)
    }
}
