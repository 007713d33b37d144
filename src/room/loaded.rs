//! A room on screen: loading it, and changing its cells.

use super::animation::Clock;
use super::grid::Grid;
use super::layer::{Holding, Layer};
use super::layer_list::LayerList;
use super::{CellError, Metatile, RoomData, changes};
use crate::math::{Vec2, vec2};
use crate::rt::Main;
use crate::video::background::map::Map;
use crate::video::palette::Plane;
use crate::video::{Display, Layers, Palette, Priority, TileData, Tiles, VideoError};

/// A [`RoomData`] in VRAM, with a background for each drawn layer. It shows from the next commit
/// until dropped.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
///
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let mut room = Room::load(&mut gba.display, &CELLAR)?;
/// let hero = Rect::new(40, 100, 10, 12).into();
/// let fallen = room.move_box(hero, vec2(fixed!(0), fixed!(4)));
/// room.set_scroll(fallen.position.floor() - vec2(120, 80))?;
/// gba.display.commit();
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it removes the room"]
// The small fields first, within the reach of one Thumb instruction.
#[repr(C)]
pub struct Room {
    pub(super) grid: Grid,
    pub(super) main: Main,
    pub(super) holding: Holding,
    /// Its pixel at the screen's corner.
    pub(super) position: Vec2<i32>,
    pub(super) clock: Clock,
    /// From front to back.
    pub(super) layers: LayerList,
}

impl Room {
    /// Loads `data` with colours of its own, scrolled to its top left corner.
    ///
    /// # Errors
    ///
    /// If VRAM, the palette or the layers have no room for it, it is too large to be kept whole, or
    /// it is affine and has a flip or 16-colour tiles. VRAM is then untouched.
    #[inline]
    pub fn load(display: &mut Display, data: &'static RoomData) -> Result<Self, VideoError> {
        let depth = data.tiles.depth();
        let palette = Palette::load_for(display, Plane::Backgrounds, depth, data.colors)?;
        Self::load_with(display, data, &palette)
    }

    /// As [`load`](Self::load), sharing `palette`.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), and if the palette does not suit the tiles.
    pub fn load_with(
        display: &mut Display,
        data: &'static RoomData,
        palette: &Palette,
    ) -> Result<Self, VideoError> {
        Self::assemble(display, data, palette, None)
    }

    /// `shared` is the room's tiles, if they are in VRAM already.
    #[inline(always)]
    pub(super) fn assemble(
        display: &mut Display,
        data: &'static RoomData,
        palette: &Palette,
        shared: Option<&Tiles>,
    ) -> Result<Self, VideoError> {
        if data.affine && data.flipped {
            return Err(VideoError::AffineFlip);
        }
        palette.check_room_for(data.colors)?;
        // Filled where the caller wants it, as a room is slow to move.
        let mut loaded = Ok(Self {
            grid: Grid::new(data, 0),
            main: display.main,
            holding: Holding::of(data),
            position: vec2(0, 0),
            clock: Clock::default(),
            layers: LayerList::new(),
        });
        if let Ok(room) = &mut loaded
            && let Err(error) = room.make_layers(display, palette, shared)
        {
            loaded = Err(error);
        }
        loaded
    }

    /// Gives a new room its backgrounds, and touches VRAM only if all fit.
    #[inline(always)]
    fn make_layers(
        &mut self,
        display: &mut Display,
        palette: &Palette,
        shared: Option<&Tiles>,
    ) -> Result<(), VideoError> {
        let data = self.data();
        let map_size = self.holding.map_size(data)?;
        let tiles = match shared {
            Some(tiles) => tiles.clone(),
            None => Tiles::reserve(self.main, data.tiles.depth(), data.tiles.count())?,
        };
        let mut unclaimed = Some(tiles);
        // Front first, because of two backgrounds at one priority the first made is in front.
        for (index, _) in data.layers.iter().enumerate().rev().filter(|(_, layer)| layer.drawn) {
            let tiles = unclaimed.take().unwrap_or_else(|| self.tiles().clone());
            let map = Map::reserve(self.main, tiles, palette, map_size, data.affine)?;
            self.layers.push(Layer::new(map, data, index, self.holding, display.frame()));
        }
        if data.has_own_tiles {
            // The front layer may give them up.
            unclaimed = Some(self.tiles().clone());
            self.load_own_tiles()?;
        }

        self.grid.set_id(self.front().map.slot.index() as u8);
        if shared.is_none() {
            unclaimed.as_ref().unwrap_or(self.tiles()).fill_from(&data.tiles);
        }
        self.layers.iter_mut().for_each(Layer::start);
        if let Some(watch) = data.watch {
            for layer in self.layers.iter_mut() {
                layer.watch = Some(watch(self.main, layer.map.slot.index(), layer.window));
            }
        }
        if let Some(color) = data.backdrop {
            display.set_backdrop(color);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn drawn(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter()
    }

    fn own_tiles(&self, layer: &Layer) -> Option<&'static TileData> {
        self.data().layers[usize::from(layer.index)].tiles
    }

    /// Gives the layers that have tiles of their own those, and touches VRAM only if all fit.
    #[inline(never)]
    fn load_own_tiles(&mut self) -> Result<(), VideoError> {
        let layers = self.data().layers;
        for layer in self.layers.iter_mut() {
            if let Some(data) = layers[usize::from(layer.index)].tiles {
                layer.map.set_tiles(Tiles::reserve(self.main, data.depth(), data.count())?)?;
                layer.source.offset = layer.map.offset;
            }
        }
        for layer in self.drawn() {
            if let Some(data) = self.own_tiles(layer) {
                layer.map.tiles.fill_from(data);
            }
        }
        Ok(())
    }

    /// The room's tiles, then those of each layer that has its own.
    pub(super) fn tile_sets(&self) -> impl Iterator<Item = &Tiles> {
        let shared = self.drawn().find(|layer| self.own_tiles(layer).is_none());
        let own = self.drawn().filter(|layer| self.own_tiles(layer).is_some());
        shared.into_iter().chain(own).map(|layer| &layer.map.tiles)
    }

    fn front(&self) -> &Layer {
        &self.layers[0]
    }

    fn find(&self, index: usize) -> Option<&Layer> {
        self.drawn().find(|layer| usize::from(layer.index) == index)
    }

    /// What it was loaded from.
    #[inline]
    #[must_use]
    pub fn data(&self) -> &'static RoomData {
        self.grid.data
    }

    /// Its tiles: those of its front layer, if layers have their own.
    #[inline]
    #[must_use]
    pub fn tiles(&self) -> &Tiles {
        &self.front().map.tiles
    }

    /// Its colours.
    pub fn palette(&self) -> &Palette {
        &self.front().map.palette
    }

    /// All of its backgrounds, for windows, blending and hiding them.
    #[must_use]
    pub fn layers(&self) -> Layers {
        self.drawn().fold(Layers::NONE, |all, layer| all | layer.map.slot.layer())
    }

    /// The background of the layer at `index`, or none if that is not drawn.
    #[must_use]
    pub fn layer(&self, index: usize) -> Layers {
        self.find(index).map_or(Layers::NONE, |layer| layer.map.slot.layer())
    }

    /// Moves the layer at `index` behind or in front of sprites and other layers.
    ///
    /// # Panics
    ///
    /// If no such layer is drawn.
    #[track_caller]
    pub fn set_priority(&mut self, index: usize, priority: Priority) {
        self.find(index).expect("no such layer is drawn").map.slot.set_priority(priority);
    }

    /// Makes it follow [`Display::set_mosaic`], or not.
    pub fn set_mosaic(&mut self, on: bool) {
        self.drawn().for_each(|layer| layer.map.slot.set_mosaic(on));
    }

    /// Repeats an affine room's map past its edges, where it is otherwise transparent. The map is
    /// the smallest square of 128, 256, 512 or 1,024 pixels that holds the room.
    ///
    /// # Panics
    ///
    /// If the room is regular, or too large to be whole.
    #[track_caller]
    pub fn set_wrap(&mut self, wrap: bool) {
        assert!(self.data().affine && self.data().whole, "only a whole affine room can wrap");
        self.drawn().for_each(|layer| layer.map.set_wrap(wrap));
    }

    /// What is in a cell of the layer at `index`, unless the cell is outside the room.
    ///
    /// # Panics
    ///
    /// If there is no such layer.
    #[must_use]
    pub fn cell(&self, index: usize, cell: Vec2<i32>) -> Option<Metatile> {
        self.grid.get(index, cell)
    }

    /// Changes a cell of the layer at `index`, and with it the terrain there, for as long as the
    /// room is loaded. The metatile is [`Metatile::EMPTY`], a [named](RoomData::metatile) one, or one
    /// from the same layer, since another layer may have other tiles.
    ///
    /// # Errors
    ///
    /// If the draw queue is full, 1,024 cells differ from those in ROM already, or the metatile is
    /// flipped and the room affine.
    ///
    /// # Panics
    ///
    /// If the room has no such layer, cell or metatile.
    #[track_caller]
    pub fn set_cell(
        &mut self,
        index: usize,
        cell: Vec2<i32>,
        metatile: Metatile,
    ) -> Result<(), CellError> {
        if self.data().affine && metatile.is_flipped() {
            return Err(CellError::AffineFlip);
        }
        let changes = changes::shared(self.main);
        let before = self.grid.set(changes, index, cell, metatile)?;
        if before == metatile {
            return Ok(());
        }
        let grid = &self.grid;
        let layer = self.layers.iter_mut().find(|layer| usize::from(layer.index) == index);
        if layer.is_some_and(|layer| layer.redraw(grid, cell, metatile).is_err()) {
            self.grid.set(changes, index, cell, before)?;
            return Err(CellError::QueueFull);
        }
        Ok(())
    }
}
