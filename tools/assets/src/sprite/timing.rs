//! From Aseprite's milliseconds to the console's frames.

use super::Animation;
use crate::art::{Art, Tag};

/// A frame lasts 280,896 cycles of 2^24 a second.
const FRAMES_A_MILLISECOND: f64 = 16_777.216 / 280_896.0;

/// One animation for each tag or, without tags, one of all the frames.
pub fn animations(art: &Art, keep_timing: bool) -> Vec<Animation> {
    let all = Tag { name: "all".into(), frames: (0..art.frames.len()).collect(), loops: true };
    let is_untagged = art.tags.is_empty() && art.frames.len() > 1;
    let tags = art.tags.iter().chain(is_untagged.then_some(&all));
    let animation = |tag: &Tag| {
        // What rounding has taken from the steps so far, in frames.
        let mut owed = 0.0;
        let step = |&frame: &usize| {
            let exact = art.frames[frame].milliseconds as f64 * FRAMES_A_MILLISECOND + owed;
            let frames = exact.round().max(1.0);
            if keep_timing {
                owed = exact - frames;
            }
            (frame as u16, frames as u16)
        };
        let steps = tag.frames.iter().map(step).collect();
        Animation { name: tag.name.clone(), steps, loops: tag.loops }
    };
    tags.map(animation).collect()
}
