//! TrueType and OpenType fonts, drawn without smoothing.

use std::collections::BTreeMap;
use std::path::Path;

use ab_glyph::{Font, FontRef, ScaleFont};

use super::{INK, MAX_GLYPHS, MAX_SIDE, Options, Shape, Shapes, WHITE, too_wide};
use crate::{Error, Files, Result, guard};

const FORMAT: &str = "TrueType or OpenType font";
/// How much of a pixel a glyph must cover. Under half, so that a stem astride two still shows.
const COVERAGE: f32 = 0.4;

pub(super) fn read(
    files: &mut Files,
    path: &Path,
    options: &Options,
    pixels: f32,
) -> Result<Shapes> {
    let refuse = |problem: String, advice| Err(Error::new(path, problem).advice(advice));
    if !(4.0..=MAX_SIDE as f32).contains(&pixels) {
        return refuse(format!("cannot be {pixels} pixels"), "give 4 to 64");
    } else if options.monospace || options.transparent.is_some() {
        return refuse("is not an image".into(), "remove `monospace` and `transparent`");
    }
    let mut chars = options.added(files)?;
    chars.extend(options.listed());
    if chars.len() > MAX_GLYPHS {
        return refuse(format!("is asked for over {MAX_GLYPHS} characters"), "list fewer");
    }
    let bytes = files.read(path)?;
    let mut shapes = guard(path, FORMAT, || {
        let font =
            FontRef::try_from_slice(&bytes).map_err(|e| Error::unreadable(path, FORMAT, e))?;
        let font =
            font.as_scaled(pixels * font.height_unscaled() / font.units_per_em().unwrap_or(1.0));
        let mut shapes = BTreeMap::new();
        for &char in chars.iter().filter(|&&char| font.glyph_id(char).0 != 0) {
            shapes.insert(char, draw(&font, char).ok_or_else(|| too_wide(path, char))?);
        }
        Ok(shapes)
    })?;
    let rows = shapes.values().flat_map(|shape| shape.pixels.keys().map(|&(_, y)| y));
    let Some((top, bottom)) = rows.clone().min().zip(rows.max()) else {
        let problem = "has no outlines for the characters asked for";
        return refuse(problem.into(), "list others in `chars`");
    };
    let missing: Vec<_> = chars.iter().filter(|char| !shapes.contains_key(char)).collect();
    if !missing.is_empty() {
        let first: String = missing.iter().copied().take(20).collect();
        let problem = format!("lacks {} characters, which show as a box: {first:?}", missing.len());
        files.warn(Error::new(path, problem));
    }

    for shape in shapes.values_mut() {
        shape.pixels = shape.pixels.keys().map(|&(x, y)| ((x, y - top), INK)).collect();
    }
    // A font's own leading wastes a small screen, so one blank row parts the lines.
    Ok(Shapes { shapes, line_height: (bottom - top + 2) as usize, colors: vec![WHITE] })
}

/// A character with y counted from the baseline, unless it is far too large.
fn draw<F: Font>(font: &impl ScaleFont<F>, char: char) -> Option<Shape> {
    let glyph = font.scaled_glyph(char);
    let mut shape =
        Shape { advance: font.h_advance(glyph.id).round() as usize, ..Shape::default() };
    if let Some(outline) = font.outline_glyph(glyph) {
        let bounds = outline.px_bounds();
        if bounds.width().max(bounds.height()) > 2.0 * MAX_SIDE as f32 {
            return None;
        }
        outline.draw(|x, y, coverage| {
            if coverage >= COVERAGE {
                let at = (bounds.min.x as i32 + x as i32, bounds.min.y as i32 + y as i32);
                shape.pixels.insert(at, INK);
            }
        });
    }
    Some(shape)
}
