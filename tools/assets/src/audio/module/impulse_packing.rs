//! Impulse Tracker's compressed samples.
//!
//! A sample is cut into blocks of 32 KiB, each packed on its own. A block holds the changes from
//! level to level, or from change to change, in as few bits as they need. A few values at each width
//! are set aside to say that the width changes.

use super::impulse::{Storage, mix_sides};
use crate::audio::bytes::{Bytes, Record};
use crate::{Error, Result};

const BLOCK_BYTES: usize = 0x8000;

/// `twice` is for version 2.15, which holds the changes of the changes.
pub(super) fn unpack(
    mut data: Bytes<'_>,
    storage: Storage,
    twice: bool,
    what: &str,
    warnings: &mut Vec<Error>,
) -> Result<Vec<f32>> {
    let mut sides = vec![Vec::new(); storage.sides];
    data.skipping(0).take(2, what)?;
    for side in &mut sides {
        while side.len() < storage.len {
            let size = Record(data.rest.split_off(..2).unwrap_or_default()).u16(0);
            let block = data.rest.split_off(..size.min(data.rest.len())).unwrap_or_default();
            let end = storage.len.min(side.len() + BLOCK_BYTES / storage.width);
            unpack_block(Bits { bytes: block, at: 0 }, 8 * storage.width as u32, twice, side, end);
            if side.len() < end && data.rest.is_empty() {
                warnings.push(data.cut_short(what));
                break;
            } else if side.len() < end {
                let cause = format!("the compressed sound of {what} is damaged");
                return Err(Error::unreadable(data.path, "IT file", cause));
            }
        }
    }
    Ok(mix_sides(sides))
}

/// Bits, the lowest of each byte first.
struct Bits<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl Bits<'_> {
    fn take(&mut self, count: u32) -> Option<u32> {
        let value = (Record(self.bytes).u32(self.at / 8) >> (self.at % 8)) as u32;
        self.at += count as usize;
        (self.at <= 8 * self.bytes.len()).then_some(value & ((1 << count) - 1))
    }
}

/// Adds levels of `depth` bits until there are `end`, or the bits run out or make no sense.
fn unpack_block(
    mut bits: Bits<'_>,
    depth: u32,
    twice: bool,
    levels: &mut Vec<i16>,
    end: usize,
) -> Option<()> {
    let mut width = depth + 1;
    let [mut once_summed, mut twice_summed] = [0_i16; 2];
    while levels.len() < end {
        let value = bits.take(width)?;
        let top = 1 << (width - 1);
        // The present width is never the next one, so the codes for a width pass over it.
        let other_width = |code: u32| code + 1 + u32::from(code + 1 >= width);
        let new_width = match width {
            ..7 if value == top => Some(other_width(bits.take(depth.ilog2())?)),
            ..7 => None,
            _ if width <= depth => {
                value.checked_sub(top - depth / 2).filter(|&code| code < depth).map(other_width)
            }
            _ => (value >= top).then_some((value + 1) & 0xFF),
        };
        if let Some(new_width) = new_width {
            width = Some(new_width).filter(|width| (1..=depth + 1).contains(width))?;
            continue;
        }
        let unused = 32 - width.min(depth);
        let change = (value << unused) as i32 >> unused << (16 - depth);
        once_summed = once_summed.wrapping_add(change as i16);
        twice_summed = twice_summed.wrapping_add(once_summed);
        levels.push(if twice { twice_summed } else { once_summed });
    }
    Some(())
}
