//! How one sprite is to appear in one frame.

use super::{Sprite, oam};
use crate::math::{Matrix, Vec2};
use crate::video::{Palette, Plane, Priority};

/// A sprite at a place, from [`Sprite::at`], ready for [`draw`](crate::video::Display::draw).
#[derive(Clone, Copy, Debug)]
#[must_use = "it shows only if it is passed to `Display::draw`"]
pub struct Placed<'a> {
    pub(super) sprite: &'a Sprite,
    pub(super) position: Vec2<i32>,
    pub(super) picture: usize,
    /// Bits of OAM attributes 0 and 1.
    pub(super) style: u32,
    /// Attribute 2, without the priority, for the sprite's first tile.
    pub(super) first_tile: u32,
    /// The priority as in attribute 2, and the depth in the upper half.
    pub(super) order: u32,
    pub(super) transform: Option<(Matrix, oam::PlaceAffine)>,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    pub(super) fn new(sprite: &'a Sprite, position: Vec2<i32>) -> Self {
        let first_tile = sprite.first_tile;
        Self { sprite, position, picture: 0, style: 0, first_tile, order: 0, transform: None }
    }

    #[inline(always)]
    fn styled(self, mask: u32, bits: u32) -> Self {
        Self { style: self.style & !mask | bits, ..self }
    }

    /// Shows this picture of the sheet: see [`Animator`](super::Animator).
    #[inline(always)]
    pub fn picture(self, picture: usize) -> Self {
        Self { picture, ..self }
    }

    /// Mirrors the picture left to right, if `flip`.
    #[inline(always)]
    pub fn flip_x(self, flip: bool) -> Self {
        self.styled(oam::FLIP_X, oam::FLIP_X * flip as u32)
    }

    /// Mirrors the picture top to bottom, if `flip`.
    #[inline(always)]
    pub fn flip_y(self, flip: bool) -> Self {
        self.styled(oam::FLIP_Y, oam::FLIP_Y * flip as u32)
    }

    /// Puts it behind the backgrounds and sprites of nearer priority.
    #[inline(always)]
    pub fn priority(self, priority: Priority) -> Self {
        Self { order: self.order & !0xC00 | (priority as u32) << 10, ..self }
    }

    /// Puts it behind sprites of its priority whose depth is less. The default is 0, and at equal
    /// depth what is drawn first is in front.
    #[inline(always)]
    pub fn depth(self, depth: i16) -> Self {
        Self { order: self.order & 0xFFFF | (depth as u32) << 16, ..self }
    }

    /// Turns, scales or shears it about the picture's centre: see
    /// [`Transform`](crate::math::Transform). What leaves a part's own box is cut off, unless it
    /// has [`double_size`](Self::double_size).
    ///
    /// The hardware turns about a pixel's corner, so with a flip the picture lies one pixel further
    /// right or down than without a transform, and needs `double_size` to keep that edge.
    #[inline(always)]
    pub fn transform(self, matrix: Matrix) -> Self {
        // Naming the function here keeps it out of games that transform nothing.
        Self { transform: Some((matrix, super::draw::place_affine)), ..self }
    }

    /// Gives a transformed sprite a box twice as wide and high, about the same centre.
    ///
    /// The hardware cannot start a box 128 pixels high below line 128, so such a part is left out.
    #[inline(always)]
    pub fn double_size(self) -> Self {
        self.styled(0, oam::DOUBLE_SIZE)
    }

    /// Mixes it with what is behind, while the blend is [`Blend::Alpha`](crate::video::Blend).
    #[inline(always)]
    pub fn translucent(self) -> Self {
        self.styled(oam::WINDOW, oam::TRANSLUCENT)
    }

    /// Makes it a shape of the [sprite window](crate::video::Display::set_sprite_window) instead
    /// of drawing it.
    #[inline(always)]
    pub fn window(self) -> Self {
        self.styled(oam::TRANSLUCENT, oam::WINDOW)
    }

    /// Makes it follow [`set_mosaic`](crate::video::Display::set_mosaic).
    #[inline(always)]
    pub fn mosaic(self) -> Self {
        self.styled(0, oam::MOSAIC)
    }

    /// Colours it from `palette` instead of its own. Dropping the palette before the commit takes
    /// the draw back.
    ///
    /// # Panics
    ///
    /// If that is not a sprite palette that starts on a bank, or at entry 0 for 256 colours.
    #[inline]
    #[track_caller]
    pub fn palette(self, palette: &Palette) -> Self {
        match palette.first_bank(Plane::Sprites, self.sprite.sheet.tiles.depth()) {
            Ok(bank) => {
                Self { first_tile: self.first_tile & 0xFFF | u32::from(bank) << 12, ..self }
            }
            Err(error) => panic!("{error}"),
        }
    }
}
