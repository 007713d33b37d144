//! Hitboxes and pivots: named places in a picture, which move and flip with it.

use super::sheet::same_name;
use super::{Placed, SpriteSheet, entry};
use crate::math::{Rect, Vec2, vec2};

/// A named rectangle in some of a sheet's pictures, from an Aseprite slice.
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::video::sprite::Hitbox;
///
/// static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite");
/// static BODY: Hitbox = HERO.hitbox("body");
///
/// fn touches(hero: &Sprite, position: Vec2<i32>, faces_left: bool, spikes: Rect<i32>) -> bool {
///     let body = hero.at(position).flip_x(faces_left).hitbox(BODY);
///     body.is_some_and(|body| body.overlaps(spikes))
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Hitbox(&'static str);

/// A named pixel in some of a sheet's pictures, from the pivot of an Aseprite slice.
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::video::sprite::{Pivot, Placed};
///
/// static HERO: SpriteSheet = include_sprite!("tests/assets/art/pivot.aseprite");
/// static HAND: Pivot = HERO.pivot("hand");
///
/// fn draw_with_torch(display: &mut Display, hero: Placed, torch: &Sprite) -> Result<(), Error> {
///     if let Some(hand) = hero.pivot(HAND) {
///         display.draw(torch.centered_at(hand))?;
///     }
///     Ok(display.draw(hero)?)
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pivot(&'static [Option<Vec2<i32>>]);

/// Each name, and its pixel in each picture from the first on.
pub(super) type Pivots = &'static [(&'static str, &'static [Option<Vec2<i32>>])];

impl SpriteSheet {
    /// The same with named pixels. Each has its place in every picture from the first on, measured
    /// from the picture's corner.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite")
    ///     .with_pivots(&[("hand", &[Some(vec2(12, 6)), None])]);
    /// ```
    #[must_use]
    pub const fn with_pivots(
        mut self,
        pivots: &'static [(&'static str, &'static [Option<Vec2<i32>>])],
    ) -> Self {
        self.pivots = pivots;
        self
    }

    /// The hitbox of this name, for [`Placed::hitbox`].
    ///
    /// # Panics
    ///
    /// If no picture has one. In a constant that is a compile error.
    #[must_use]
    #[track_caller]
    pub const fn hitbox(&self, name: &'static str) -> Hitbox {
        let mut rest = self.pictures();
        while let [picture, others @ ..] = rest {
            if picture.hitbox(name).is_some() {
                return Hitbox(name);
            }
            rest = others;
        }
        panic!("the sheet has no hitbox of this name: `vblank preview` lists them")
    }

    /// The pivot of this name, for [`Placed::pivot`] and [`Placed::anchor`] on this sheet's sprites.
    ///
    /// # Panics
    ///
    /// If no slice of this name has a pivot. In a constant that is a compile error.
    #[must_use]
    #[track_caller]
    pub const fn pivot(&self, name: &str) -> Pivot {
        let mut rest = self.pivots;
        while let [(candidate, points), others @ ..] = rest {
            if same_name(candidate, name) {
                return Pivot(points);
            }
            rest = others;
        }
        panic!("the sheet has no pivot of this name: `vblank preview` lists them")
    }
}

/// These follow the position, picture and flips that have been given so far, and no transform. The
/// position may be in any coordinates, such as a room's.
impl Placed<'_> {
    /// Where `hitbox` is, if this picture has it.
    #[inline]
    #[must_use]
    pub fn hitbox(&self, hitbox: Hitbox) -> Option<Rect<i32>> {
        let area =
            self.sprite.sheet().pictures().get(self.picture.unwrap_or(0))?.hitbox(hitbox.0)?;
        Some(Rect::at(self.past_corner(self.flipped(area)), area.size()))
    }

    /// Where `pivot` is, if this picture has it.
    #[inline]
    #[must_use]
    pub fn pivot(&self, pivot: Pivot) -> Option<Vec2<i32>> {
        Some(self.past_corner(self.offset_of(pivot)?))
    }

    /// Moves it so that `pivot` lies where its corner was, and a flip turns it about its feet, say.
    /// A picture without that pivot stays where it is.
    #[inline]
    pub fn anchor(mut self, pivot: Pivot) -> Self {
        if let Some(offset) = self.offset_of(pivot) {
            self.position = self.past_corner(offset.map(i32::wrapping_neg));
        }
        self
    }

    #[inline]
    fn offset_of(&self, pivot: Pivot) -> Option<Vec2<i32>> {
        let pixel = (*pivot.0.get(self.picture.unwrap_or(0))?)?;
        Some(self.flipped(Rect::at(pixel, vec2(1, 1))))
    }

    /// Where the flips put the corner of an `area` of the picture.
    #[inline]
    fn flipped(&self, area: Rect<i32>) -> Vec2<i32> {
        let size = self.sprite.sheet().size();
        let along = |flip: u32, start: i32, len: i32, side: i32| match self.style & flip {
            0 => start,
            _ => side.wrapping_sub(start).wrapping_sub(len),
        };
        vec2(
            along(entry::FLIP_X, area.x, area.width, size.x),
            along(entry::FLIP_Y, area.y, area.height, size.y),
        )
    }

    #[inline]
    fn past_corner(&self, offset: Vec2<i32>) -> Vec2<i32> {
        vec2(self.position.x.wrapping_add(offset.x), self.position.y.wrapping_add(offset.y))
    }
}
