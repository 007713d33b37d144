//! How one sprite is to appear in one frame.

use super::entry::{self, BANK, DEPTH, PRIORITY};
use super::list::Uses;
use super::matrices::{Source, Turn};
use super::{SharedMatrix, Sprite};
use crate::math::{Matrix, Vec2};
use crate::video::{Palette, Priority, VideoError};

/// A sprite at a place, from [`Sprite::at`], ready for [`draw`](crate::video::Display::draw).
///
/// ```no_run
/// use vblank::prelude::*;
///
/// fn draw_walker(display: &mut Display, walker: &Sprite, feet: Vec2<i32>) -> Result<(), Error> {
///     // Whoever is lower on the screen is in front.
///     let placed = walker.at(feet - vec2(8, 16)).picture(1).flip_x(true).depth(-feet.y as i16);
///     Ok(display.draw(placed)?)
/// }
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use = "it shows only if it is passed to `Display::draw`"]
pub struct Placed<'a> {
    pub(super) sprite: &'a Sprite,
    pub(super) position: Vec2<i32>,
    /// It is `None` for the first, whose tile is known without a read from ROM.
    pub(super) picture: Option<usize>,
    /// Bits of an entry's geometry.
    pub(super) style: u32,
    /// The look of an entry for the sprite's first tile.
    pub(super) look: u32,
    pub(super) uses: Uses,
    pub(super) turn: Option<Turn<'a>>,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    pub(super) fn new(sprite: &'a Sprite, position: Vec2<i32>) -> Self {
        let look = sprite.look;
        // SAFETY: `Sprite::reserve` sets neither. Knowing that saves clearing them.
        unsafe { core::hint::assert_unchecked(look & (PRIORITY | DEPTH) == 0) };
        Self { sprite, position, picture: None, style: 0, look, uses: Uses::NOTHING, turn: None }
    }

    #[inline(always)]
    fn styled(self, mask: u32, bits: u32) -> Self {
        Self { style: self.style & !mask | bits, ..self }
    }

    /// Shows this picture of the sheet: see [`Animator`](super::Animator).
    #[inline(always)]
    pub fn picture(self, picture: usize) -> Self {
        Self { picture: Some(picture), ..self }
    }

    /// Mirrors the picture left to right, if `flip`.
    #[inline(always)]
    pub fn flip_x(self, flip: bool) -> Self {
        self.styled(entry::FLIP_X, entry::FLIP_X * flip as u32)
    }

    /// Mirrors the picture top to bottom, if `flip`.
    #[inline(always)]
    pub fn flip_y(self, flip: bool) -> Self {
        self.styled(entry::FLIP_Y, entry::FLIP_Y * flip as u32)
    }

    /// Puts it behind the backgrounds and sprites of nearer priority.
    #[inline(always)]
    pub fn priority(self, priority: Priority) -> Self {
        let look = self.look & !PRIORITY | (priority as u32) << entry::PRIORITY_SHIFT;
        Self { look, uses: self.uses.with(Uses::PRIORITY), ..self }
    }

    /// Puts it behind sprites of its priority whose depth is less. The default is 0, and at equal
    /// depth what is drawn first is in front.
    #[inline(always)]
    pub fn depth(self, depth: i16) -> Self {
        let look = self.look & !DEPTH | (depth as u32) << entry::DEPTH_SHIFT;
        Self { look, uses: self.uses.with(Uses::DEPTH), ..self }
    }

    /// Has it show however many sprites there are: it never flickers, and takes the place of
    /// another in a full frame. Up to 128 hardware sprites can be pinned.
    #[inline(always)]
    pub fn pinned(self) -> Self {
        self.with_importance(entry::PINNED)
    }

    /// Has it show only if all other sprites do. It is no error if the frame has no hardware sprite,
    /// matrix or time in the draw queue left for it.
    #[inline(always)]
    pub fn expendable(self) -> Self {
        self.with_importance(entry::EXPENDABLE)
    }

    #[inline(always)]
    fn with_importance(self, tag: u32) -> Self {
        Self { uses: self.uses.with(Uses::IMPORTANCE), ..self.styled(entry::IMPORTANCE, tag) }
    }

    /// Turns, scales or shears it about the picture's centre: see
    /// [`Transform`](crate::math::Transform). What leaves a part's own box is cut off, unless it
    /// has [`double_size`](Self::double_size).
    ///
    /// The hardware turns about a pixel's corner, so with a flip the picture lies one pixel further
    /// right or down than without a transform, and needs `double_size` to keep that edge.
    #[inline(always)]
    pub fn transform(self, matrix: Matrix) -> Self {
        Self { turn: Some(Turn::new(Source::Own(matrix))), ..self }
    }

    /// As [`transform`](Self::transform), and faster for a matrix that many sprites have.
    #[inline(always)]
    pub fn shared_transform(self, matrix: &'a SharedMatrix) -> Self {
        Self { turn: Some(Turn::new(Source::Shared(matrix))), ..self }
    }

    /// Gives a transformed sprite a box twice as wide and high, about the same centre.
    ///
    /// The hardware cannot start a box 128 pixels high below line 128, so such a part is left out.
    #[inline(always)]
    pub fn double_size(self) -> Self {
        self.styled(0, entry::DOUBLE_SIZE)
    }

    /// Mixes it with what is behind, while the blend is [`Blend::Alpha`](crate::video::Blend).
    #[inline(always)]
    pub fn translucent(self) -> Self {
        self.styled(entry::WINDOW, entry::TRANSLUCENT)
    }

    /// Makes it a shape of the [sprite window](crate::video::Display::set_sprite_window) instead
    /// of drawing it.
    #[inline(always)]
    pub fn window(self) -> Self {
        self.styled(entry::TRANSLUCENT, entry::WINDOW)
    }

    /// Makes it follow [`set_mosaic`](crate::video::Display::set_mosaic).
    #[inline(always)]
    pub fn mosaic(self) -> Self {
        self.styled(0, entry::MOSAIC)
    }

    /// Colours it from `palette` instead of its own. Dropping the palette before the commit takes
    /// the draw back.
    ///
    /// # Panics
    ///
    /// If that is not a sprite palette that starts on a bank, or at entry 0 for 256 colours.
    #[inline(always)]
    #[track_caller]
    pub fn palette(self, palette: &Palette) -> Self {
        #[cold]
        #[track_caller]
        fn refuse() -> ! {
            panic!("{}", VideoError::WrongPalette)
        }
        // The sprites' plane is the second, so its banks are 16 to 31.
        let first = palette.first_entry();
        let bank = (first >> 4).wrapping_sub(16);
        if first & 15 != 0 || bank >= self.sprite.banks {
            refuse();
        }
        Self { look: self.look & !BANK | bank << entry::BANK_SHIFT, ..self }
    }
}
