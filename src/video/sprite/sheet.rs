//! Sprite art as it lies in ROM. `include_sprite!` builds these; a game can too.

use super::animation::Animation;
use super::entry::{self, FLIP_X, FLIP_Y, SHAPE};
use crate::hw::types::Color;
use crate::math::{Rect, Vec2, vec2};
use crate::video::{Depth, HEIGHT, TileData};

/// One hardware sprite within a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct Part {
    /// Unflipped, flipped across, flipped down, and both.
    poses: [Pose; 4],
}

/// All that a draw needs of a part, in two words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub(super) struct Pose {
    /// x in the upper half and y in the lower, from the picture's far edge where it is flipped.
    pub corner: u32,
    /// The shape as in an entry's geometry, with the size and the first tile in the other bits.
    pub form: u32,
}

impl Pose {
    pub const TILE: u32 = 0x3FFF;
    pub const SIDE: u32 = 0x7F;
    pub const WIDTH_SHIFT: u32 = 16;
    pub const HEIGHT_SHIFT: u32 = 23;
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
        // A picture refuses a tile far short of this.
        let tile = if tile as u32 > Pose::TILE { Pose::TILE } else { tile as u32 };
        let sides = (width as u32) << Pose::WIDTH_SHIFT | (height as u32) << Pose::HEIGHT_SHIFT;
        let form = shape << 14 | size << 30 | sides | tile;
        const fn pose(x: i16, y: i16, form: u32) -> Pose {
            Pose { corner: (x as u32) << 16 | y as u16 as u32, form }
        }
        let far_x = (-(width as i16)).wrapping_sub(x);
        let far_y = (-(height as i16)).wrapping_sub(y);
        Self {
            poses: [
                pose(x, y, form),
                pose(far_x, y, form),
                pose(x, far_y, form),
                pose(far_x, far_y, form),
            ],
        }
    }

    #[inline(always)]
    pub(super) const fn position(&self) -> Vec2<i32> {
        let corner = self.poses[0].corner;
        vec2(corner as i32 >> 16, corner as i16 as i32)
    }

    #[inline(always)]
    pub(super) const fn size(&self) -> Vec2<i32> {
        let form = self.poses[0].form;
        let width = (form >> Pose::WIDTH_SHIFT) & Pose::SIDE;
        let height = (form >> Pose::HEIGHT_SHIFT) & Pose::SIDE;
        vec2(width as i32, height as i32)
    }

    #[inline(always)]
    pub(super) const fn shape(&self) -> u32 {
        self.poses[0].form & SHAPE
    }

    #[inline(always)]
    pub(super) const fn tile(&self) -> u32 {
        self.poses[0].form & Pose::TILE
    }

    /// Its entry's geometry in a picture of `size` at 0, 0, for each way of flipping that.
    pub(super) fn geometries(&self, size: Vec2<i32>) -> [u32; 4] {
        let near = self.position();
        let far = size - self.size() - near;
        [0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y].map(|flips| {
            let x = if flips & FLIP_X == 0 { near.x } else { far.x };
            let y = if flips & FLIP_Y == 0 { near.y } else { far.y };
            self.shape() | flips | entry::corner(x, y)
        })
    }

    const fn is_same(&self, other: &Self) -> bool {
        self.poses[0].corner == other.poses[0].corner && self.poses[0].form == other.poses[0].form
    }

    const fn end_tile(&self) -> usize {
        self.tile() as usize + (self.size().x * self.size().y / 64) as usize
    }
}

/// One picture of a sheet: a hardware sprite, or several that move and flip as one.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Picture {
    /// A static slice, in a layout that assembly can count on.
    pub(super) parts: *const Part,
    pub(super) part_count: u16,
    pub(super) first_tile: u16,
    /// The hardware's number for `first_tile` if the tiles have 256 colours.
    pub(super) first_tile_256: u16,
    pub(super) tile_count: u16,
    hitboxes: &'static [(&'static str, Rect<i32>)],
}

// SAFETY: the pointer stands for a `&'static [Part]`.
unsafe impl Send for Picture {}
// SAFETY: as above.
unsafe impl Sync for Picture {}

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
        assert!(parts.len() <= u16::MAX as usize, "the picture has far too many parts");
        Self {
            parts: parts.as_ptr(),
            part_count: parts.len() as u16,
            first_tile,
            first_tile_256: first_tile.wrapping_mul(2),
            tile_count: tile_count as u16,
            hitboxes: &[],
        }
    }

    #[inline(always)]
    pub(super) const fn parts(&self) -> &'static [Part] {
        // SAFETY: `new` took both from a static slice.
        unsafe { core::slice::from_raw_parts(self.parts, self.part_count as usize) }
    }

    /// The same with named rectangles, measured from the picture's corner.
    #[must_use]
    pub const fn with_hitboxes(self, hitboxes: &'static [(&'static str, Rect<i32>)]) -> Self {
        Self { hitboxes, ..self }
    }

    /// How many of the 128 hardware sprites it takes.
    #[must_use]
    pub const fn part_count(&self) -> usize {
        self.part_count as usize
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
///
/// ```
/// # use vblank::prelude::*;
/// static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite");
///
/// let mut walking = Animator::new(HERO.animation("walk"));
/// walking.update();
/// assert!(walking.picture() < HERO.pictures().len());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct SpriteSheet {
    pub(super) tiles: TileData,
    pub(super) pictures: &'static [Picture],
    pub(super) size: Vec2<i32>,
    /// The most tiles in one picture.
    pub(super) largest_picture: u16,
    /// How far any part sticks out of the picture's box, on any side.
    pub(super) overhang: i32,
    /// The one part of every picture, if they have the same.
    pub(super) sole_part: Option<&'static Part>,
    colors: &'static [Color],
    animations: &'static [(&'static str, Animation)],
    pub(super) pivots: super::slices::Pivots,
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
        Self { largest_picture, colors, ..Self::laid_out(size, tiles, pictures) }
    }

    /// A sheet of 16 colours whose tiles are not in ROM. Games must never get hold of it.
    pub(super) const fn without_pixels(
        width: u16,
        height: u16,
        pictures: &'static [Picture],
    ) -> Self {
        let tiles = TileData::new(Depth::Colors16, crate::video::Pixels::new(&[]));
        let size = vec2(width as i32, height as i32);
        Self::laid_out(size, tiles, pictures)
    }

    /// A sheet with what follows from its parts worked out, and nothing else.
    const fn laid_out(size: Vec2<i32>, tiles: TileData, pictures: &'static [Picture]) -> Self {
        const fn larger(a: i32, b: i32) -> i32 {
            if a > b { a } else { b }
        }
        let mut overhang = 0;
        let model = pictures[0].parts();
        let mut are_alike = pictures[0].first_tile == 0 && model.len() == 1 && model[0].tile() == 0;
        let mut rest = pictures;
        while let [picture, others @ ..] = rest {
            rest = others;
            let mut parts = picture.parts();
            are_alike = are_alike && parts.len() == 1 && parts[0].is_same(&model[0]);
            while let [part, others @ ..] = parts {
                parts = others;
                let at = part.position();
                let past = vec2(at.x + part.size().x - size.x, at.y + part.size().y - size.y);
                overhang = larger(overhang, larger(larger(-at.x, -at.y), larger(past.x, past.y)));
            }
        }
        // Such a part is culled by the picture's box. Further from that, it could wrap around.
        let is_near = larger(size.x, size.y) + 2 * overhang <= 256 - HEIGHT;
        let sole_part = if are_alike && is_near { Some(&model[0]) } else { None };
        Self {
            tiles,
            pictures,
            size,
            largest_picture: 0,
            overhang,
            sole_part,
            colors: &[],
            animations: &[],
            pivots: &[],
        }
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

pub(super) const fn same_name(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    a.is_empty() && b.is_empty()
}
