//! Sprite art as it lies in ROM. `include_sprite!` builds these; a game can too.

use super::animation::Animation;
use crate::hw::types::Color;
use crate::math::{Rect, Vec2, vec2};
use crate::video::{Depth, TileData};

/// One hardware sprite within a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(4))]
pub struct Part {
    /// The shape and size bits of OAM attributes 0 and 1.
    pub(super) shape: u32,
    pub(super) x: i16,
    pub(super) y: i16,
    pub(super) width: u8,
    pub(super) height: u8,
    pub(super) tile: u16,
}

impl Part {
    /// A sprite of `width` by `height` pixels with its corner at `x`, `y` in the picture. Its tiles
    /// follow each other row by row, starting `tile` tiles after the picture's first.
    ///
    /// # Panics
    ///
    /// If the hardware has no such size: 8, 16, 32 or 64 square, or 16×8, 32×8, 32×16 or 64×32
    /// either way round. In a constant that is a compile error.
    #[must_use]
    pub const fn new(x: i16, y: i16, width: u8, height: u8, tile: u16) -> Self {
        let (long, short) = if width > height { (width, height) } else { (height, width) };
        let size = match (long, short) {
            (8, 8) | (16, 8) => 0,
            (16, 16) | (32, 8) => 1,
            (32, 32) | (32, 16) => 2,
            (64, 64) | (64, 32) => 3,
            _ => panic!("the hardware has no sprite of this size"),
        };
        let shape = (width > height) as u32 | ((width < height) as u32) << 1;
        Self { shape: shape << 14 | size << 30, x, y, width, height, tile }
    }

    const fn end_tile(&self) -> usize {
        self.tile as usize + (self.width / 8) as usize * (self.height / 8) as usize
    }
}

/// One picture of a sheet: a hardware sprite, or several that move and flip as one.
#[derive(Clone, Copy, Debug)]
pub struct Picture {
    pub(super) parts: &'static [Part],
    pub(super) first_tile: u16,
    pub(super) tile_count: u16,
    hitboxes: &'static [(&'static str, Rect<i32>)],
}

impl Picture {
    /// A picture of `parts`, whose tiles start at the sheet's `first_tile`.
    #[must_use]
    pub const fn new(first_tile: u16, parts: &'static [Part]) -> Self {
        let (mut tile_count, mut rest) = (0, parts);
        while let [part, others @ ..] = rest {
            if part.end_tile() > tile_count {
                tile_count = part.end_tile();
            }
            rest = others;
        }
        assert!(tile_count <= 1024, "the picture has more tiles than VRAM holds");
        Self { parts, first_tile, tile_count: tile_count as u16, hitboxes: &[] }
    }

    /// The same with named rectangles, measured from the picture's corner.
    #[must_use]
    pub const fn with_hitboxes(self, hitboxes: &'static [(&'static str, Rect<i32>)]) -> Self {
        Self { hitboxes, ..self }
    }

    /// How many of the 128 hardware sprites it takes.
    #[must_use]
    pub const fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// The rectangle of this name, from an Aseprite slice, if the picture has it.
    #[must_use]
    pub const fn hitbox(&self, name: &str) -> Option<Rect<i32>> {
        let mut rest = self.hitboxes;
        while let [(candidate, rect), others @ ..] = rest {
            if same_name(candidate, name) {
                return Some(*rect);
            }
            rest = others;
        }
        None
    }
}

/// A sprite's pictures, colours and animations.
#[derive(Clone, Copy, Debug)]
pub struct SpriteSheet {
    pub(super) tiles: TileData,
    pub(super) pictures: &'static [Picture],
    pub(super) size: Vec2<i32>,
    /// The most tiles in one picture.
    pub(super) largest_picture: u16,
    colors: &'static [Color],
    animations: &'static [(&'static str, Animation)],
}

impl SpriteSheet {
    /// A sheet of `pictures`, each `width` by `height` pixels, the box within which it flips.
    ///
    /// # Panics
    ///
    /// If there is no picture, one uses tiles that are not there, or the colours are too many for
    /// the depth. In a constant that is a compile error.
    #[must_use]
    pub const fn new(
        width: u16,
        height: u16,
        tiles: TileData,
        colors: &'static [Color],
        pictures: &'static [Picture],
    ) -> Self {
        assert!(!pictures.is_empty(), "a sheet needs a picture");
        let most_colors = if matches!(tiles.depth(), Depth::Colors16) { 16 } else { 256 };
        assert!(colors.len() <= most_colors, "too many colours for the tiles' depth");
        let (mut largest_picture, mut rest) = (0, pictures);
        while let [picture, others @ ..] = rest {
            let end = picture.first_tile as usize + picture.tile_count as usize;
            assert!(end <= tiles.count(), "a picture uses tiles past the sheet's last");
            if picture.tile_count > largest_picture {
                largest_picture = picture.tile_count;
            }
            rest = others;
        }
        let size = vec2(width as i32, height as i32);
        Self { tiles, pictures, size, largest_picture, colors, animations: &[] }
    }

    /// A sheet of 16 colours whose tiles are not in ROM. Games must never get hold of it.
    pub(super) const fn without_pixels(
        width: u16,
        height: u16,
        pictures: &'static [Picture],
    ) -> Self {
        let tiles = TileData::new(Depth::Colors16, crate::video::Pixels::new(&[]));
        let size = vec2(width as i32, height as i32);
        Self { tiles, pictures, size, largest_picture: 0, colors: &[], animations: &[] }
    }

    /// The same with named animations.
    #[must_use]
    pub const fn with_animations(self, animations: &'static [(&'static str, Animation)]) -> Self {
        Self { animations, ..self }
    }

    /// The animation of this name, from an Aseprite tag.
    ///
    /// # Panics
    ///
    /// If there is none. In a constant that is a compile error, and the search costs nothing.
    #[must_use]
    #[track_caller]
    pub const fn animation(&self, name: &str) -> &'static Animation {
        let mut rest = self.animations;
        while let [(candidate, animation), others @ ..] = rest {
            if same_name(candidate, name) {
                return animation;
            }
            rest = others;
        }
        panic!("the sheet has no animation of this name: `vblank preview` lists them")
    }

    /// The width and height of each picture.
    #[inline(always)]
    #[must_use]
    pub const fn size(&self) -> Vec2<i32> {
        self.size
    }

    /// The pictures.
    #[must_use]
    pub const fn pictures(&self) -> &'static [Picture] {
        self.pictures
    }

    /// The colours. The first is never drawn.
    #[must_use]
    pub const fn colors(&self) -> &'static [Color] {
        self.colors
    }
}

const fn same_name(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
