//! What a room's cells mean to the game: where they block, and what kind of place they are.

use super::data::MAX_LAYERS;
use super::grid::Grid;
use super::ground::{Code, Found};
use super::metatile::Side;
use super::sweep::{Body, Moved};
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
    /// The pixels that collide, as shapes.rs reads them, or nothing if all do.
    pub(super) mask: &'static [u32],
}

impl Terrain {
    /// Terrain with these fields.
    #[must_use]
    pub const fn new(
        collision: Option<Collision>,
        kind: &'static str,
        properties: Properties,
    ) -> Self {
        Self { collision, kind, properties, mask: &[] }
    }

    /// For `include_room!`: only these pixels of the cell collide.
    #[doc(hidden)]
    #[must_use]
    pub const fn with_mask(self, mask: &'static [u32]) -> Self {
        Self { mask, ..self }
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

impl Grid {
    #[inline(always)]
    pub fn collision_at(&self, pixel: Vec2<i32>) -> Collision {
        match self.code(self.data.cell_at(pixel)) {
            Code::SHAPED => self.collision_in_shapes(pixel),
            Code::SOLID => Collision::Solid,
            Code::ONE_WAY => Collision::OneWay,
            _ => Collision::Open,
        }
    }

    /// The terrain of the first layer behind `layer` that has some in `cell`, which is in the room.
    #[inline(always)]
    fn touch_behind(&self, cell: Vec2<i32>, layer: usize) -> Option<Touch> {
        let index = (cell.y * self.ground.width + cell.x) as u32;
        let mut layers = self.layers_with_terrain().behind(layer);
        layers.find_map(|layer| Some(Touch { layer, cell, terrain: self.terrain(layer, index)? }))
    }

    /// The next terrain under `area`, after `layer` of the cell `from`.
    #[inline(never)]
    fn next_touch(&self, area: &Rect<i32>, mut from: Found, mut layer: usize) -> Option<Touch> {
        loop {
            if from != Found::UNKNOWN
                && let Some(touch) = self.touch_behind(from.cell(), layer)
            {
                return Some(touch);
            }
            from = self.next_cell_with_terrain(area, from);
            layer = MAX_LAYERS;
            if from == Found::NONE {
                return None;
            }
        }
    }

    /// Looks under `area`, after the cell `from` or, if that is unknown, from the first.
    #[inline(never)]
    fn next_cell_with_terrain(&self, area: &Rect<i32>, from: Found) -> Found {
        let (sides, tiles) = (&self.data.metatiles.sides, &self.data.size_in_tiles);
        let cells = |side: &Side, start: i32, len: i32, room: i32| {
            let first = (start >> 3).max(0);
            let last = (start.saturating_add(len.max(1) - 1) >> 3).min(room - 1);
            (len > 0 && first <= last).then(|| (side.cell_inside(first), side.cell_inside(last)))
        };
        let (Some((left, right)), Some((top, bottom))) = (
            cells(&sides.x, area.x, area.width, tiles.x),
            cells(&sides.y, area.y, area.height, tiles.y),
        ) else {
            return Found::NONE;
        };
        let mut cell = if from == Found::UNKNOWN { vec2(left - 1, top) } else { from.cell() };
        loop {
            if cell.x < right {
                cell.x += 1;
            } else if cell.y < bottom {
                cell = vec2(left, cell.y + 1);
            } else {
                return Found::NONE;
            }
            // SAFETY: the cell is inside the room.
            if unsafe { self.code_at((cell.y * self.ground.width + cell.x) as u32) }
                != Code::NOTHING
            {
                return Found::at(cell);
            }
        }
    }
}

impl Room {
    /// How `pixel` stops a box: as the frontmost layer says that says anything, or whose shape
    /// covers it. Outside the room is open.
    #[must_use]
    pub fn collision_at(&self, pixel: Vec2<i32>) -> Collision {
        self.grid.collision_at(pixel)
    }

    /// The frontmost kind of terrain at `pixel`, or "" if there is none.
    #[must_use]
    pub fn kind_at(&self, pixel: Vec2<i32>) -> &'static str {
        let (grid, cell) = (&self.grid, self.data().cell_at(pixel));
        let Some(index) = grid.index(cell).filter(|_| grid.code(cell) != Code::NOTHING) else {
            return "";
        };
        let terrain = grid.layers_with_terrain().filter_map(|layer| grid.terrain(layer, index));
        terrain.map(|terrain| terrain.kind).find(|kind| !kind.is_empty()).unwrap_or("")
    }

    /// The terrain of every layer in every cell that `area`, in pixels, overlaps: row after row,
    /// and from the front.
    #[inline(always)]
    pub fn touching(&self, area: Rect<i32>) -> impl Iterator<Item = Touch> {
        let grid = &self.grid;
        let mut from = grid.ground.find(area, Code::OPEN);
        let mut layer = MAX_LAYERS;
        core::iter::from_fn(move || {
            if from == Found::NONE {
                return None;
            }
            // A copy of the area, so that the common case of no terrain keeps it in registers.
            let touch = grid.next_touch(&{ area }, from, layer)?;
            from = Found::at(touch.cell);
            layer = touch.layer;
            Some(touch)
        })
    }

    /// Moves `body` by `distance`. Where it hits, it stops flush and slides on along the other
    /// axis. No speed takes it through a wall.
    ///
    /// Cells that it overlaps already do not stop it: to drop through a one-way platform, start it
    /// a little lower. A slope stops it as a staircase would: see [`move_with`](Self::move_with).
    #[inline(always)]
    #[must_use]
    pub fn move_box(&self, body: Rect<Fixed>, distance: Vec2<Fixed>) -> Moved {
        let mut body = Body::new(body);
        let distance = [distance.x.to_bits(), distance.y.to_bits()];
        let stops = match self.grid.ground.sweep(&mut body, distance) {
            Some(stops) => stops,
            None => self.grid.sweep(&mut body, distance[0], distance[1]),
        };
        Moved::new(&body, stops)
    }
}
