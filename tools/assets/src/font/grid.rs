//! Fonts drawn as a grid of equal cells in an image.

use std::collections::BTreeMap;
use std::path::Path;

use super::{MAX_GLYPHS, MAX_SIDE, Options, Shape, Shapes};
use crate::art::{self, Sheet, Transparent};
use crate::image::CLEAR;
use crate::palette::colors_of;
use crate::{Error, Files, Result};

pub(super) fn read(
    files: &mut Files,
    path: &Path,
    options: &Options,
    (width, height): (usize, usize),
) -> Result<Shapes> {
    let refuse = |problem: String, advice| Err(Error::new(path, problem).advice(advice));
    if !options.chars_from.is_empty() {
        return refuse(
            "is an image, whose characters have an order".into(),
            "list them in `chars`",
        );
    }
    // Index 0 is as likely to be the ink: editors put black first in an image of two colours.
    let transparent = options.transparent.or(Some(Transparent::Nothing));
    let colors = art::Options { transparent, ..Default::default() };
    let mut sheet = Sheet::still(files, path, &colors, "split it")?;
    if options.transparent.is_none() && !sheet.pixels.contains(&CLEAR) {
        let paper = sheet.pixels[0];
        sheet.pixels.iter_mut().filter(|pixel| **pixel == paper).for_each(|pixel| *pixel = CLEAR);
    }
    let (colors, chars) = (colors_of(&sheet.pixels), options.listed());
    let (columns, rows) = (sheet.width / width, sheet.height / height);
    if (columns * width, rows * height) != (sheet.width, sheet.height) {
        let size = format!("{}×{} pixels", sheet.width, sheet.height);
        return refuse(
            format!("is {size}, which is not whole cells of {width}×{height}"),
            "change `size`",
        );
    } else if width.max(height) > MAX_SIDE {
        return refuse(format!("has cells over {MAX_SIDE} pixels on a side"), "make it smaller");
    } else if chars.len() > MAX_GLYPHS.min(columns * rows) {
        let problem = format!("has {} cells for {} characters", columns * rows, chars.len());
        return refuse(problem, "list the characters that it has in `chars`");
    } else if !(1..=15).contains(&colors.len()) {
        return refuse(format!("has {} colours; a font has 1 to 15", colors.len()), "redraw it");
    }

    let cell = |n: usize| {
        let pixel = |x, y| sheet.pixel(n % columns * width + x, n / columns * height + y);
        let places = (0..width * height).map(|at| (at / height, at % height));
        let index = |x, y| colors.binary_search(&pixel(x, y)).ok().map(|found| found as u8 + 1);
        places.filter_map(|(x, y)| Some(((x as i32, y as i32), index(x, y)?))).collect::<Vec<_>>()
    };
    let mut shapes = BTreeMap::new();
    for (n, &char) in chars.iter().enumerate() {
        let pixels = cell(n);
        let (left, advance) = match (pixels.first(), pixels.last()) {
            (None, _) if !char.is_whitespace() => continue,
            _ if options.monospace => (0, width),
            (Some(((left, _), _)), Some(((right, _), _))) => (*left, (right - left + 2) as usize),
            _ => (0, width.div_ceil(3).max(3)),
        };
        let pixels = pixels.iter().map(|&((x, y), index)| ((x - left, y), index)).collect();
        shapes.entry(char).or_insert(Shape { pixels, advance });
    }
    if chars.iter().position(|&char| char == ' ').is_some_and(|space| !cell(space).is_empty()) {
        let problem = "has a drawing in the cell for the space, so it may start at \"!\"";
        let advice = "put an empty cell before that, or list the characters in `chars`";
        files.warn(Error::new(path, problem).advice(advice));
    }
    // Many fonts end their ASCII with a picture for the delete key.
    if (chars.len() + 1..columns * rows).any(|n| !cell(n).is_empty()) {
        let problem = format!("has more drawn cells than its {} characters", chars.len());
        files.warn(Error::new(path, problem).advice("name the rest in `extra`"));
    }
    Ok(Shapes { shapes, line_height: height, colors })
}
