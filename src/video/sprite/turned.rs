//! Places the parts of a picture under a matrix.
//!
//! The hardware turns each part about its own centre, so the centres have to be moved to where the
//! matrix takes them.

use super::draw::{Draw, Outcome};
use super::entry::{self, AFFINE, COLORS_256, CONTINUES, DOUBLE_SIZE, Entry, FLIP_X, FLIP_Y, TAGS};
use super::list::Uses;
use super::matrices::{self, Terms};
use crate::math::{Divisor, Vec2, vec2};
use crate::video::{HEIGHT, WIDTH};

/// Whether an affine sprite's box is on screen. One that passes line 256 would show at the top.
#[inline(always)]
pub(super) const fn is_shown(corner: Vec2<i32>, size: Vec2<i32>) -> bool {
    entry::overlaps(corner.x, size.x.wrapping_sub(1), WIDTH)
        && entry::overlaps(corner.y, size.y.wrapping_sub(1), HEIGHT)
        && corner.y.wrapping_add(size.y) <= 256
}

/// A [`Place`](super::draw::Place).
///
/// # Safety
///
/// The draw's terms must be set.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.turned_parts"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
pub(super) unsafe extern "C" fn place(draw: &Draw<'_>) -> Outcome {
    let Draw { sprite, position, style, .. } = *draw;
    let list = sprite.list;
    if draw.picture >= sprite.picture_count {
        return Outcome::NoSuchPicture;
    }
    // SAFETY: the sheet has this picture, and the caller vouches for the terms.
    let (picture, terms) =
        unsafe { (&*sprite.pictures.add(draw.picture), draw.terms.assume_init()) };
    let terms = terms.flipped(style);
    let matrix = matrices::find(list, terms);
    let number = if let Some(found) = &matrix { found.number } else { 0 };
    let first_tile = if let Some(_streamed) = sprite.send { 0 } else { picture.first_tile as u32 };
    let geometry = style & !(Uses::BITS | TAGS | FLIP_X | FLIP_Y)
        | AFFINE
        | sprite.depth.wrapping_mul(COLORS_256)
        | number << entry::MATRIX_SHIFT;
    let doubled = (style & DOUBLE_SIZE != 0) as u32;
    let inverse = Inverse::of(terms);

    let mut next = list.next.get();
    let mut parts = picture.parts();
    while let [part, others @ ..] = parts {
        parts = others;
        let size = part.size();
        let at = part.position();
        // In half pixels, from the picture's centre to the part's.
        let offset = vec2(2 * at.x + size.x - sprite.size.x, 2 * at.y + size.y - sprite.size.y);
        let Some(moved) = inverse.apply(offset) else { continue };
        let size = vec2(size.x << doubled, size.y << doubled);
        let x = position.x.wrapping_add((sprite.size.x + moved.x - size.x + 1) >> 1);
        let y = position.y.wrapping_add((sprite.size.y + moved.y - size.y + 1) >> 1);
        if !is_shown(vec2(x, y), size) {
            continue;
        }
        let Some(_) = matrix else { return Outcome::NoMatrix };
        if next >= list.end_for(draw.uses()) {
            return Outcome::NoRoom;
        }
        let geometry = geometry | part.shape() | entry::corner(x, y);
        let look = draw.look.wrapping_add((first_tile + part.tile()).wrapping_shl(sprite.depth));
        // SAFETY: `next` lies before the end of its buffer.
        unsafe { next.write(Entry { geometry, look }) };
        next = next.wrapping_add(1);
    }

    let Some(matrix) = matrix else { return Outcome::Done };
    if next == list.next.get() {
        return Outcome::Done;
    }
    // SAFETY: the sheet has this picture.
    let outcome = unsafe { sprite.show(draw.picture) };
    if let Outcome::Done = outcome {
        matrix.take(list, terms);
        let mut index = list.len();
        let mut tags = style & TAGS;
        list.next.set(next);
        while index < list.len() {
            if tags != 0 {
                list.tag_affine(index, tags);
            }
            tags |= CONTINUES;
            index += 1;
        }
    }
    outcome
}

/// Takes offsets in the picture to the screen. The hardware's matrix goes the other way.
struct Inverse {
    terms: Terms,
    /// It is `None` if the determinant is 0.
    determinant: Option<Divisor>,
}

impl Inverse {
    #[inline(always)]
    fn of(terms: Terms) -> Self {
        let [a, b, c, d] = Self::split(terms);
        // The extremes differ by just under 2^31.
        Self { terms, determinant: Divisor::new((a * d).wrapping_sub(b * c)) }
    }

    #[inline(always)]
    const fn split(Terms(top, bottom): Terms) -> [i32; 4] {
        [top as i16 as i32, top as i32 >> 16, bottom as i16 as i32, bottom as i32 >> 16]
    }

    /// Where `offset` lands, to the nearest unit, unless that is out of all reach.
    #[inline(always)]
    #[allow(clippy::question_mark, reason = "ARM code would call the helpers in ROM")]
    fn apply(&self, offset: Vec2<i32>) -> Option<Vec2<i32>> {
        if offset.x | offset.y == 0 {
            return Some(offset);
        }
        let Some(determinant) = self.determinant else { return None };
        let [a, b, c, d] = Self::split(self.terms);
        if (offset.x.unsigned_abs() | offset.y.unsigned_abs()) < 1 << 14 {
            let across = (d * offset.x).wrapping_sub(b * offset.y);
            let down = (a * offset.y).wrapping_sub(c * offset.x);
            if (across.unsigned_abs() | down.unsigned_abs()) < 1 << 21 {
                let doubled = vec2(determinant.divide(across << 9), determinant.divide(down << 9));
                return halved(doubled);
            }
        }
        apply_extreme(self.terms, offset)
    }
}

/// As [`Inverse::apply`], where the products need 64 bits.
#[cold]
#[inline(never)]
fn apply_extreme(terms: Terms, offset: Vec2<i32>) -> Option<Vec2<i32>> {
    let [a, b, c, d] = Inverse::split(terms).map(i64::from);
    let Vec2 { x, y } = offset.map(i64::from);
    let solve = |scaled: i64| i32::try_from((512 * scaled).checked_div(a * d - b * c)?).ok();
    halved(vec2(solve(d * x - b * y)?, solve(a * y - c * x)?))
}

/// Half of each part, rounded, if both then fit 16 bits.
#[inline(always)]
const fn halved(doubled: Vec2<i32>) -> Option<Vec2<i32>> {
    let x = doubled.x.wrapping_add(1) >> 1;
    let y = doubled.y.wrapping_add(1) >> 1;
    if ((x + 0x8000) | (y + 0x8000)) >> 16 == 0 { Some(vec2(x, y)) } else { None }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_centre_moves_as_by_exact_division(
            terms in prop_oneof![[-600..600i16, -600..600, -600..600, -600..600], any::<[i16; 4]>()],
            offset in prop_oneof![(-200..200, -200..200), (-130_000..130_000, -130_000..130_000)],
        ) {
            let [a, b, c, d] = terms.map(i64::from);
            let (x, y) = (i64::from(offset.0), i64::from(offset.1));
            let exact = |scaled: i64| {
                let doubled = (512 * scaled).checked_div(a * d - b * c)?;
                i16::try_from((doubled + 1) >> 1).ok().map(i32::from)
            };
            let expected = exact(d * x - b * y).zip(exact(a * y - c * x)).map(Vec2::from);
            let [top, bottom] = bytemuck::cast(terms);
            prop_assert_eq!(Inverse::of(Terms(top, bottom)).apply(offset.into()), expected);
        }
    }
}
