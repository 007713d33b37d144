//! Rooms that use the tiles and colours which another has in VRAM.

use super::animation::Clock;
use super::{Room, RoomData};
use crate::video::{Display, Palette, Tiles, VideoError};

/// What a loaded room can pass on.
struct Loaded {
    tiles: Tiles,
    palette: Palette,
    clock: Clock,
}

impl Room {
    /// As [`load`](Self::load), for a second room on screen. If both are on one tileset of a
    /// [`World`](super::World), it uses this room's tiles and colours. Then only one of them needs
    /// to [`animate`](Self::animate).
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// fn peek(display: &mut Display, street: &Room, shop: &'static RoomData) -> Result<Room, Error> {
    ///     Ok(street.load_beside(display, shop)?)
    /// }
    /// ```
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    #[inline]
    pub fn load_beside(
        &self,
        display: &mut Display,
        data: &'static RoomData,
    ) -> Result<Self, VideoError> {
        Self::load_from(display, data, self.shared_with(data))
    }

    /// Drops this room and loads `data`, which shows from the next commit. If both are on one
    /// tileset of a [`World`](super::World), the tiles and colours stay where they are, so that it
    /// is quick and needs no blank frame.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load). Tiles that are not shared stay in VRAM while they are on screen, so
    /// call [`Display::blank`] first if both sets may not fit.
    #[inline]
    pub fn replace(
        self,
        display: &mut Display,
        data: &'static RoomData,
    ) -> Result<Self, VideoError> {
        let loaded = self.shared_with(data);
        drop(self);
        Self::load_from(display, data, loaded)
    }

    #[inline]
    fn shared_with(&self, data: &RoomData) -> Option<Loaded> {
        let own = self.data();
        let is_shared =
            own.tiles.is(&data.tiles) && own.colors == data.colors && !own.has_own_tiles;
        is_shared.then(|| Loaded {
            tiles: self.tiles().clone(),
            palette: self.palette().clone(),
            clock: if core::ptr::eq(own.animations, data.animations) {
                self.clock
            } else {
                Clock::default()
            },
        })
    }

    #[inline]
    fn load_from(
        display: &mut Display,
        data: &'static RoomData,
        loaded: Option<Loaded>,
    ) -> Result<Self, VideoError> {
        let Some(Loaded { tiles, palette, clock }) = loaded else {
            return Self::load(display, data);
        };
        let mut room = Self::assemble(display, data, &palette, Some(&tiles))?;
        room.clock = clock;
        Ok(room)
    }
}
