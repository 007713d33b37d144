//! Sprites that keep one picture in VRAM, and send the next through the draw queue.

use super::Sprite;
use super::draw::Outcome;
use crate::video::queue;

/// Has a streamed sprite's tiles hold a picture from the next commit on. The sheet must have it.
pub(super) type Send = unsafe extern "C" fn(&Sprite, usize) -> Outcome;

/// The words of a tile of 16 colours.
const TILE_WORDS: usize = 8;

pub(super) unsafe extern "C" fn send(sprite: &Sprite, index: usize) -> Outcome {
    if sprite.drawn_for.get() == sprite.list.serial.get() {
        return Outcome::StreamedTwice;
    }
    // SAFETY: the caller vouches for the picture, and the sheet has checked that its tiles are there.
    let words = unsafe {
        let picture = &*sprite.pictures.add(index);
        let first = (usize::from(picture.first_tile) * TILE_WORDS) << sprite.depth;
        let count = (usize::from(picture.tile_count) * TILE_WORDS) << sprite.depth;
        core::slice::from_raw_parts(sprite.pixels.add(first), count)
    };
    let address = sprite.vram.address();
    // SAFETY: the block has room for the largest picture.
    match queue::write(sprite.vram.main, |queue| unsafe { queue.refer(address, words) }) {
        Ok(()) => {
            sprite.resident.set(index);
            Outcome::Done
        }
        Err(refusal) if refusal.is_too_large() => Outcome::PictureTooLarge,
        Err(_) => Outcome::QueueFull,
    }
}

impl Sprite {
    /// Makes sure that the tiles will hold `picture`, which is being drawn. `parts.s` does the same.
    ///
    /// # Safety
    ///
    /// The sheet must have that picture.
    #[inline(always)]
    pub(super) unsafe fn show(&self, picture: usize) -> Outcome {
        let Some(send) = self.send else { return Outcome::Done };
        let is_resident = self.resident.get() == picture;
        // SAFETY: the caller vouches for the picture.
        let outcome = if is_resident { Outcome::Done } else { unsafe { send(self, picture) } };
        if let Outcome::Done = outcome {
            self.drawn_for.set(self.list.serial.get());
        }
        outcome
    }
}
