//! From a placed sprite to entries in the list.
//!
//! The inlined part of a draw culls the picture and, if it is one hardware sprite like the rest
//! of its sheet, stores its entry: a call would cost more than that does. Every other picture is
//! placed part by part in IWRAM, by `parts.s` or, under a matrix, by [`turned`](super::turned).

use core::hint::{black_box, cold_path};
use core::mem::MaybeUninit;
#[cfg(target_os = "none")]
use core::mem::offset_of;

use super::arrange::{self, steps};
use super::entry::{self, AFFINE, DOUBLE_SIZE, EXPENDABLE, Entry, FLIP_X, FLIP_Y, TAGS};
use super::list::{List, Uses};
use super::matrices::{Terms, Turn};
use super::{DrawError, Picture, Placed, Sprite};
#[cfg(target_os = "none")]
use super::{Part, sheet::Pose};
use crate::far::far;
use crate::math::{Vec2, vec2};
use crate::video::{Display, HEIGHT, WIDTH};

/// A [`Placed`], for the routines that place parts. `parts.s` loads the words in this order.
#[repr(C)]
pub(super) struct Draw<'a> {
    pub sprite: &'a Sprite,
    pub position: Vec2<i32>,
    pub picture: usize,
    /// It has what the draw [`Uses`] in place of y.
    pub style: u32,
    pub look: u32,
    /// It is set if the draw has a transform.
    pub terms: MaybeUninit<Terms>,
}

impl Draw<'_> {
    #[inline(always)]
    pub fn uses(&self) -> Uses {
        Uses::from_bits(self.style)
    }
}

/// What such a routine returns. Unless it is `Done`, the list is as it was.
#[derive(Clone, Copy)]
#[repr(u32)]
pub(super) enum Outcome {
    Done,
    NoRoom,
    NoMatrix,
    NoSuchPicture,
    StreamedTwice,
    QueueFull,
    PictureTooLarge,
}

/// Adds the parts of a draw that are on screen to the list. If it takes a matrix, the draw's terms
/// must be set.
pub(super) type Place = unsafe extern "C" fn(&Draw<'_>) -> Outcome;

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("parts.s"),
    width = const WIDTH,
    height = const HEIGHT,
    flip_x = const FLIP_X,
    flip_y = const FLIP_Y,
    double_size = const DOUBLE_SIZE,
    colors_256_shift = const entry::COLORS_256.ilog2(),
    continues = const entry::CONTINUES,
    shape = const entry::SHAPE,
    uses = const Uses::BITS,
    flips_to_pose = const FLIP_X.ilog2() - size_of::<Pose>().ilog2(),
    tile_shift = const Pose::TILE.leading_zeros(),
    side = const Pose::SIDE,
    width_shift = const Pose::WIDTH_SHIFT,
    height_shift = const Pose::HEIGHT_SHIFT,
    picture_size = const size_of::<Picture>(),
    part_size = const size_of::<Part>(),
    picture = const offset_of!(Draw<'_>, picture),
    list = const offset_of!(Sprite, list),
    resident = const offset_of!(Sprite, resident),
    drawn_for = const offset_of!(Sprite, drawn_for),
    send = const offset_of!(Sprite, send),
    next = const offset_of!(List, next),
    ends = const offset_of!(List, ends),
    serial = const offset_of!(List, serial),
    done = const Outcome::Done as u32,
    no_room = const Outcome::NoRoom as u32,
    no_such_picture = const Outcome::NoSuchPicture as u32,
);

/// Fails to compile unless `fields` are the words of `kind` from its start, as one `ldm` reads them.
macro_rules! assert_words {
    ($kind:ty: $($($field:ident).+),*) => {
        #[cfg(target_os = "none")]
        const _: () = {
            let mut offset = 0;
            $(
                assert!(offset_of!($kind, $($field).+) == offset);
                offset += 4;
            )*
            let _ = offset;
        };
    };
}
assert_words!(Draw<'_>: sprite, position.x, position.y, picture, style, look);
assert_words!(Sprite: list, pictures, picture_count, size.x, size.y, depth, send);
assert_words!(Picture: parts, part_count);
assert_words!(Pose: corner, form);
assert_words!(List: next);
#[cfg(target_os = "none")]
const _: () = assert!(offset_of!(Picture, first_tile) == offset_of!(Picture, part_count) + 2);

// The assembly reads only the fields that are checked above.
#[allow(improper_ctypes)]
pub(super) mod assembly {
    use super::{Draw, Outcome};

    crate::hw::asm_routines! {
        pub fn place_parts(draw: &Draw<'_>) -> Outcome = "__vblank_place_parts";
    }
}

impl Display {
    /// Shows a sprite in the next frame, and in that one only. Parts off screen take no hardware
    /// sprite.
    ///
    /// # Errors
    ///
    /// If the frame has no room for all of it.
    #[inline(always)]
    pub fn draw(&mut self, placed: Placed<'_>) -> Result<(), DrawError> {
        let Placed { sprite, position, picture, style, look, uses, turn } = placed;
        let list = sprite.list;
        let (picture, is_named) = match picture {
            Some(picture) => (picture, true),
            None => (0, false),
        };
        'single: {
            let corner = match turn {
                None => sprite.corner(position),
                // A matrix can bring parts on screen from anywhere.
                Some(_) if picture >= sprite.whole_count => break 'single,
                Some(_) if style & DOUBLE_SIZE == 0 => sprite.corner(position),
                Some(_) => sprite.doubled_corner(position),
            };
            let Some(corner) = corner else {
                if picture < sprite.picture_count {
                    return Ok(());
                }
                break 'single;
            };
            let next = list.next.get();
            let is_single = matches!(turn, Some(Turn { .. })) || picture < sprite.single_count;
            if !is_single || next >= list.end_for(uses) {
                break 'single;
            }
            let geometry = match turn {
                None => {
                    let moved = sprite.geometries[entry::flips(style)].wrapping_add(corner);
                    moved & !sprite.carries | style & !(DOUBLE_SIZE | FLIP_X | FLIP_Y)
                }
                Some(turn) => {
                    let Some(number) = turn.number(list, style) else { break 'single };
                    if style & TAGS != 0 {
                        list.tag_affine(list.index_of(next), style & TAGS);
                    }
                    let style = style & !(TAGS | FLIP_X | FLIP_Y) | AFFINE;
                    sprite.geometries[0] | corner | style | number << entry::MATRIX_SHIFT
                }
            };
            // SAFETY: the sheet has this picture, and `next` lies before the end of its buffer.
            unsafe {
                let tile = if is_named { sprite.first_tile_of(picture) } else { 0 };
                let look = look.wrapping_add(tile);
                next.write(Entry { geometry, look });
                list.next.set(next.add(1));
            }
            return Ok(());
        }
        cold_path();
        let style = style | uses.bits();
        let mut draw =
            Draw { sprite, position, picture, style, look, terms: MaybeUninit::uninit() };
        let place = match turn {
            None => sprite.place_parts,
            Some(Turn { source, routines }) => {
                draw.terms.write(source.terms());
                far!(routines.place, Place)
            }
        };
        // SAFETY: a routine that takes a matrix has its terms.
        match unsafe { place(&draw) } {
            Outcome::Done => Ok(()),
            refusal => {
                // Hiding the draw keeps its fields out of registers on the way here.
                Ok(refused(black_box(&draw), place, refusal, arrange::preparation(uses))?)
            }
        }
    }
}

/// Tries again if the list can be given room, and otherwise makes the error.
#[inline(never)]
fn refused(
    draw: &Draw<'_>,
    place: Place,
    mut outcome: Outcome,
    prepare: fn(&List),
) -> Result<(), DrawError> {
    let list = draw.sprite.list;
    if matches!(outcome, Outcome::NoRoom) && list.end_for(draw.uses()).is_null() {
        prepare(list);
        list.admit(draw.uses());
        // SAFETY: this routine has been given this draw before.
        outcome = unsafe { place(draw) };
    }
    if let (Outcome::NoRoom, Some(retry)) = (outcome, steps(list.main()).retry.get()) {
        outcome = retry(draw, place);
    }
    let is_expendable = draw.style & EXPENDABLE != 0;
    match outcome {
        Outcome::Done => Ok(()),
        Outcome::NoRoom | Outcome::NoMatrix | Outcome::QueueFull if is_expendable => Ok(()),
        Outcome::NoRoom => Err(DrawError::TooManySprites),
        Outcome::NoMatrix => Err(DrawError::TooManyMatrices),
        Outcome::NoSuchPicture => Err(DrawError::NoSuchPicture),
        Outcome::StreamedTwice => Err(DrawError::StreamedTwice),
        Outcome::QueueFull => Err(DrawError::QueueFull),
        Outcome::PictureTooLarge => Err(DrawError::PictureTooLarge),
    }
}

impl Sprite {
    /// The bits for a picture's corner, unless no part of any picture can be on screen from there.
    #[inline(always)]
    fn corner(&self, Vec2 { x, y }: Vec2<i32>) -> Option<u32> {
        if (x as u32) < WIDTH as u32 && (y as u32) < HEIGHT as u32 {
            return Some((x << 16 | y) as u32);
        }
        cold_path();
        let is_in_reach = (x.wrapping_add(self.reach.x) as u32) < self.reach_span.x
            && (y.wrapping_add(self.reach.y) as u32) < self.reach_span.y;
        if is_in_reach { Some(entry::corner(x, y)) } else { None }
    }

    /// How far a picture's first tile lies past the sheet's first.
    ///
    /// # Safety
    ///
    /// `picture` must be under `picture_count`.
    #[inline(always)]
    unsafe fn first_tile_of(&self, picture: usize) -> u32 {
        // SAFETY: the sheet has that many pictures.
        unsafe { *self.first_tiles.byte_add(picture.wrapping_mul(size_of::<Picture>())) as u32 }
    }

    /// The bits for the corner of a box twice as large as a whole picture, if it is on screen.
    #[inline(always)]
    fn doubled_corner(&self, position: Vec2<i32>) -> Option<u32> {
        let at = self.back_from_middle(position);
        if (at.x as u32) < WIDTH as u32 && at.y as u32 <= 128 {
            return Some((at.x << 16 | at.y) as u32);
        }
        cold_path();
        let is_shown = super::turned::is_shown(at, vec2(self.size.x << 1, self.size.y << 1));
        if is_shown { Some(entry::corner(at.x, at.y)) } else { None }
    }
}
