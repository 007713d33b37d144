//! The pictures of a room's tile objects, as sprites.

use super::{Object, RoomData, Shape};
use crate::math::Vec2;
use crate::video::sprite::{Placed, Sprite};
use crate::video::{Display, VideoError};

/// The converter puts pictures whose colours share a bank in one sheet, and makes no more than this.
const MAX_SHEETS: usize = 8;

/// How to draw a tile object from its room's sheets.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectPicture {
    pub sheet: u8,
    pub flip_x: bool,
    pub flip_y: bool,
    /// Each picture, and for how many frames it shows.
    pub steps: &'static [(u16, u16)],
    /// The frames of all the steps.
    pub period: u32,
}

impl ObjectPicture {
    fn at(&self, frame: u32) -> u16 {
        let mut into = if self.steps.len() > 1 { frame % self.period } else { 0 };
        for &(picture, frames) in self.steps {
            match into.checked_sub(frames.into()) {
                Some(rest) => into = rest,
                None => return picture,
            }
        }
        unreachable!("the period is longer than the steps")
    }
}

/// The pictures of a room's tile objects, in VRAM until it is dropped. The room must be included
/// with the option `sprites`.
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::room::ObjectSprites;
///
/// static MEADOW: RoomData = include_room!("tests/assets/world/meadow.tmx", sprites);
///
/// # fn play(mut gba: Gba, camera: Camera) -> Result<(), Error> {
/// let mut sprites = ObjectSprites::load(&mut gba.display, &MEADOW)?;
/// loop {
///     for object in MEADOW.objects().iter().filter(|object| object.visible) {
///         if let Some(placed) = sprites.at(object, camera.to_screen(object.bounds().position())) {
///             gba.display.draw(placed)?;
///         }
///     }
///     sprites.animate();
///     gba.display.commit();
/// }
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it frees the pictures"]
pub struct ObjectSprites {
    frame: u32,
    sheets: [Option<Sprite>; MAX_SHEETS],
}

impl ObjectSprites {
    /// Loads the picture of every tile object of `room`, and their colours.
    ///
    /// # Errors
    ///
    /// If there is no room for the tiles or the colours.
    ///
    /// # Panics
    ///
    /// If the room has tile objects, and was included without the option `sprites`.
    #[track_caller]
    pub fn load(display: &mut Display, room: &'static RoomData) -> Result<Self, VideoError> {
        let has_tile = |object: &Object| matches!(object.shape, Shape::Tile { .. });
        assert!(
            !room.object_sheets.is_empty() || !room.objects().iter().any(has_tile),
            "the room has no pictures: include it with the option `sprites`"
        );
        let mut sprites = Self { frame: 0, sheets: [const { None }; MAX_SHEETS] };
        for (sprite, sheet) in sprites.sheets.iter_mut().zip(room.object_sheets) {
            *sprite = Some(Sprite::load(display, sheet)?);
        }
        Ok(sprites)
    }

    /// The picture of one of the room's objects as Tiled draws it, with the top left corner of its
    /// [`bounds`](Object::bounds) at this pixel of the screen. Only a tile object has one.
    #[inline]
    #[must_use]
    pub fn at(&self, object: &Object, mut position: Vec2<i32>) -> Option<Placed<'_>> {
        let picture = object.details?.picture.as_ref()?;
        let sprite = self.sheets.get(usize::from(picture.sheet))?.as_ref()?;
        // A flip mirrors all of the sheet's size, in whose corner a smaller picture lies.
        if picture.flip_x {
            position.x = position.x.wrapping_sub(sprite.sheet().size().x - object.bounds().width);
        }
        if picture.flip_y {
            position.y = position.y.wrapping_sub(sprite.sheet().size().y - object.bounds().height);
        }
        let placed = sprite.at(position).picture(picture.at(self.frame).into());
        Some(placed.flip_x(picture.flip_x).flip_y(picture.flip_y))
    }

    /// Moves the animated tiles on by one frame.
    pub fn animate(&mut self) {
        self.frame = self.frame.wrapping_add(1);
    }
}
