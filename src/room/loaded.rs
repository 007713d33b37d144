//! A room on screen: loading, scrolling and changing it.

use super::animation::Clock;
use super::grid::Grid;
use super::layer::{self, Layer};
use super::{CellError, Metatile, RoomData, changes};
use crate::math::{BgAffine, Fixed, Matrix, Vec2, vec2};
use crate::rt::Main;
use crate::video::background::map::Map;
use crate::video::palette::Plane;
use crate::video::{
    Display, HEIGHT, Layers, Palette, Priority, QueueFull, TileData, Tiles, VideoError, WIDTH,
    queue,
};

/// What may be written to a room's maps at once, until the next commit.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Access {
    /// Anything: they are not on screen.
    Anywhere,
    /// The entries outside the windows that are on screen.
    Spare,
    /// Nothing: it could be overwritten by what is already queued.
    Nowhere,
}

/// A [`RoomData`] in VRAM, with a background for each drawn layer. It shows from the next commit
/// until dropped.
#[derive(Debug)]
#[must_use = "dropping it removes the room"]
// The small fields first, within the reach of one Thumb instruction.
#[repr(C)]
pub struct Room {
    pub(super) grid: Grid,
    main: Main,
    access: Access,
    /// The commit that `access` and each layer's `shown` are about.
    frame: u32,
    pub(super) clock: Clock,
    /// From front to back, then nothing.
    layers: [Option<Layer>; 4],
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
        if data.affine && data.flipped {
            return Err(VideoError::AffineFlip);
        }
        palette.check_room_for(data.colors)?;
        let (main, frame) = (display.main, display.frame());
        let (map_size, size) = layer::sizes(data)?;
        let tiles = Tiles::reserve(main, data.tiles.depth(), data.tiles.count())?;
        let mut room = Self {
            grid: Grid::new(data, 0),
            main,
            access: Access::Anywhere,
            frame,
            clock: Clock::default(),
            layers: [const { None }; 4],
        };
        // Front first, because of two backgrounds at one priority the first made is in front.
        let drawn = data.layers.iter().enumerate().rev().filter(|(_, layer)| layer.drawn);
        for (count, (index, _)) in drawn.enumerate() {
            let map = Map::reserve(main, &tiles, palette, map_size, data.affine)?;
            room.layers[count] = Some(Layer::new(map, &room.grid, index, size));
        }
        if data.has_own_tiles {
            room.load_own_tiles()?;
        }

        room.grid = Grid::new(data, room.front().map.slot.index() as u8);
        tiles.fill_from(&data.tiles);

        for layer in room.layers.iter_mut().map_while(Option::as_mut) {
            layer.aim(vec2(0, 0));
            if !data.whole {
                layer.move_window();
            }
            layer.draw(&room.grid, layer.window);
            if data.affine {
                layer.map.set_wrap(!data.whole);
            }
            layer.set_scroll();
        }
        if let Some(color) = data.backdrop {
            display.set_backdrop(color);
        }
        Ok(room)
    }

    #[inline(always)]
    fn drawn(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().map_while(Option::as_ref)
    }

    fn own_tiles(&self, layer: &Layer) -> Option<&'static TileData> {
        self.data().layers[usize::from(layer.source.layer)].tiles
    }

    /// Gives the layers that have tiles of their own those, and touches VRAM only if all fit.
    #[inline(never)]
    fn load_own_tiles(&mut self) -> Result<(), VideoError> {
        let layers = self.data().layers;
        for layer in self.layers.iter_mut().map_while(Option::as_mut) {
            if let Some(data) = layers[usize::from(layer.source.layer)].tiles {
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
        self.layers[0].as_ref().expect("a room has a drawn layer")
    }

    fn find(&self, index: usize) -> Option<&Layer> {
        self.drawn().find(|layer| usize::from(layer.source.layer) == index)
    }

    /// What it was loaded from.
    #[inline]
    #[must_use]
    pub fn data(&self) -> &'static RoomData {
        self.grid.data
    }

    /// Its tiles: those of its front layer, if layers have their own.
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

    /// Puts this pixel of the room at the screen's top left corner, with each layer's parallax and
    /// offset. Any distance will do; the cost grows with it, up to one screenful.
    ///
    /// # Errors
    ///
    /// If the move is over 8 pixels or follows a changed cell, and the draw queue is full. The room
    /// then stays where it was.
    pub fn set_scroll(&mut self, position: Vec2<i32>) -> Result<(), QueueFull> {
        self.stream(position)?;
        self.drawn().for_each(Layer::set_scroll);
        Ok(())
    }

    /// Sets how an affine room lies on the screen, in place of [`set_scroll`](Self::set_scroll): see
    /// [`Transform`](crate::math::Transform). A room that is streamed is right to 216 of its pixels
    /// from the screen's centre.
    ///
    /// # Errors
    ///
    /// As [`set_scroll`](Self::set_scroll), for a move of over 48 pixels.
    ///
    /// # Panics
    ///
    /// If the room is regular.
    #[track_caller]
    pub fn set_transform(&mut self, transform: BgAffine) -> Result<(), QueueFull> {
        assert!(self.data().affine, "only an affine room can be transformed");
        let (matrix, origin) = (transform.matrix(), transform.origin());
        let Matrix { pa, pb, pc, pd } = matrix;
        let to_centre = |x, y| Fixed::from(x) * (WIDTH / 2) + Fixed::from(y) * (HEIGHT / 2);
        let centre = origin + vec2(to_centre(pa, pb), to_centre(pc, pd));
        let position = centre.floor() - vec2(WIDTH / 2, HEIGHT / 2);
        self.stream(position)?;
        for layer in self.drawn() {
            layer.set_affine(matrix, origin, layer.scroll - position);
        }
        Ok(())
    }

    /// Takes note of any commit since the last call.
    #[inline(always)]
    fn access(&mut self) -> Access {
        let (frame, blank) = queue::screen(self.main);
        if frame != self.frame {
            (self.frame, self.access) = (frame, Access::Spare);
            for layer in self.layers.iter_mut().map_while(Option::as_mut) {
                layer.shown = layer.window.position();
            }
        }
        if blank { Access::Anywhere } else { self.access }
    }

    /// Moves each layer's window to where `position` needs it: all of them, or none.
    #[inline(always)]
    fn stream(&mut self, position: Vec2<i32>) -> Result<(), QueueFull> {
        let mut moved = false;
        for layer in self.layers.iter_mut().map_while(Option::as_mut) {
            layer.aim(position);
            moved |= layer.corner != layer.window.position();
        }
        if moved && !self.data().whole { self.move_windows() } else { Ok(()) }
    }

    #[inline(never)]
    fn move_windows(&mut self) -> Result<(), QueueFull> {
        let at_once = match self.access() {
            Access::Anywhere => true,
            Access::Spare => self.drawn().all(Layer::has_spare),
            Access::Nowhere => false,
        };
        if !at_once {
            return self.stage_windows();
        }
        for layer in self.layers.iter_mut().map_while(Option::as_mut) {
            layer.draw_lacking(&self.grid);
            layer.move_window();
        }
        Ok(())
    }

    #[inline(never)]
    fn stage_windows(&mut self) -> Result<(), QueueFull> {
        queue::write(self.main, |queue| {
            self.drawn().try_for_each(|layer| layer.stage_lacking(&self.grid, queue))
        })?;
        self.layers.iter_mut().map_while(Option::as_mut).for_each(Layer::move_window);
        self.access = Access::Nowhere;
        Ok(())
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
        let (list, before) = (changes::shared(self.main), self.cell(index, cell));
        if !self.grid.set(list, index, cell, metatile) {
            return Err(CellError::TooManyChanges);
        }
        let access = self.access();
        let tiles = self.grid.tiles_of(cell);
        let held =
            self.find(index).and_then(|layer| Some((layer, tiles.intersection(layer.window)?)));
        if let Some((layer, area)) = held {
            if access == Access::Anywhere {
                layer.draw(&self.grid, area);
            } else if queue::write(self.main, |queue| layer.stage(&self.grid, area, queue)).is_err()
            {
                self.grid.set(list, index, cell, before.unwrap_or_default());
                return Err(CellError::QueueFull);
            }
        }
        // Even a cell outside the window may be on screen, and a window may come back to it.
        if access != Access::Anywhere {
            self.access = Access::Nowhere;
        }
        Ok(())
    }
}
