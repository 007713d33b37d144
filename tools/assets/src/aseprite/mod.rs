//! Aseprite files.
//!
//! No published reader will do. `asefile` refuses ICC profiles, ignores z-indices and flipped tiles,
//! and hides the indices. `aseprite-loader` draws no tilemaps and refuses long palettes.
//! `aseprite-io` draws nothing, keeps one palette for all frames, and allocates whatever a damaged
//! count asks for, which would abort the compiler. The tests use two of them as references.

mod blend;
mod parse;
mod render;

use std::path::Path;

use crate::art::{Art, Frame, Pivots, Tag};
use crate::image::{Admit, MAX_PIXELS};
use crate::{Error, Files, Result};

const FORMAT: &str = "Aseprite file";
const MAX_STEPS: usize = 4096;
const MAX_NAMES: usize = 1024;

pub fn is_aseprite(bytes: &[u8]) -> bool {
    // A BMP file has its size here, which would be far past the limit.
    bytes.get(4..6) == Some(&[0xE0, 0xA5])
}

fn read<'a>(path: &Path, bytes: &'a [u8]) -> Result<parse::Document<'a>> {
    parse::parse(bytes).map_err(|cause| Error::unreadable(path, FORMAT, cause))
}

pub fn frame_count(path: &Path, bytes: &[u8]) -> Result<usize> {
    Ok(read(path, bytes)?.frames.len())
}

pub fn decode(files: &mut Files, path: &Path, bytes: &[u8], admit: Admit) -> Result<(Art, Pivots)> {
    let document = read(path, bytes)?;
    let (width, height, count) = (document.width, document.height, document.frames.len());
    crate::image::check_size(path, width, height, admit)?;
    if width * height * count > MAX_PIXELS {
        let problem =
            format!("has {count} frames of {width}×{height} pixels; the limit is 4096×4096 in all");
        return Err(Error::new(path, problem).advice("split it"));
    }
    if document.tags.len() + document.slices.len() > MAX_NAMES {
        let problem = format!("has over {MAX_NAMES} tags and slices");
        return Err(Error::new(path, problem).advice("split it"));
    }
    if !document.square_pixels {
        files.warn(Error::new(path, "has pixels that are not square; the console's are"));
    }

    let images = render::render(&document).map_err(|fault| match fault {
        render::Fault::Broken(cause) => Error::unreadable(path, FORMAT, cause),
        render::Fault::TooLarge => {
            Error::new(path, "has cels of more pixels than 8 images of 4096×4096")
                .advice("flatten its layers, or split it")
        }
    })?;
    let slices_in = |number| {
        document.slices.iter().filter_map(move |slice| {
            let key = slice.keys[..slice.keys.partition_point(|key| key.frame <= number)].last()?;
            let [_, _, width, height] = key.area;
            (width > 0 && height > 0).then_some((&slice.name, key))
        })
    };
    let frame = |(number, image)| {
        let hitboxes = slices_in(number).map(|(name, key)| (name.clone(), key.area)).collect();
        Frame { image, milliseconds: document.frames[number].milliseconds, hitboxes }
    };
    let frames = images.into_iter().enumerate().map(frame).collect();
    let tags = document.tags.iter().map(|tag| unroll(path, tag, count)).collect::<Result<_>>()?;
    let pivots = (0..count).map(|number| slices_in(number).map(|(_, key)| key.pivot).collect());
    Ok((Art { frames, tags }, pivots.collect()))
}

/// The frames of a tag in the order that they play.
fn unroll(path: &Path, tag: &parse::Tag, frame_count: usize) -> Result<Tag> {
    let refuse = |problem: String| Error::new(path, problem).at(format!("tag {}", tag.name));
    // Deleting frames can leave a tag's end past the last.
    let mut pass: Vec<usize> = (tag.first..=tag.last.min(frame_count - 1)).collect();
    if pass.is_empty() {
        return Err(refuse("has no frames".into()).advice("delete it"));
    }
    if tag.reverse {
        pass.reverse();
    }
    let passes = if tag.repeats == 0 { 1 + usize::from(tag.ping_pong) } else { tag.repeats };
    if passes * pass.len() > MAX_STEPS {
        let problem = format!("plays over {MAX_STEPS} frames");
        return Err(refuse(problem).advice("let it repeat for ever"));
    }
    // At each turn, the frame at the end shows once.
    let turns = tag.ping_pong && pass.len() > 1;
    let mut frames = pass.clone();
    for _ in 1..passes {
        if turns {
            pass.reverse();
        }
        frames.extend(&pass[usize::from(turns)..]);
    }
    let loops = tag.repeats == 0;
    if loops && tag.ping_pong {
        frames.pop();
    }
    Ok(Tag { name: tag.name.clone(), frames, loops })
}
