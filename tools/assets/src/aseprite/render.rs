//! Flattening the visible layers of each frame.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::blend::{blend, scale};
use super::parse::{Bitmap, Cel, Document, Frame, Layer};
use crate::image::{Image, Indexed, MAX_PIXELS, Rgba};

pub enum Fault {
    Broken(&'static str),
    TooLarge,
}

type Result<T> = std::result::Result<T, Fault>;

/// Each pixel's colour, and the index that was last drawn there.
type Canvas = Vec<(Rgba, u8)>;

struct Renderer<'a> {
    document: &'a Document<'a>,
    tilesets: BTreeMap<usize, Cow<'a, [u8]>>,
    /// How many more pixels may be unpacked or drawn.
    allowance: usize,
}

pub fn render<'a>(document: &'a Document<'a>) -> Result<Vec<Image>> {
    let mut renderer = Renderer { document, tilesets: BTreeMap::new(), allowance: 8 * MAX_PIXELS };
    for (&id, tileset) in &document.tilesets {
        let pixels = renderer.unpack(tileset, document.pixel_size)?;
        renderer.tilesets.insert(id, pixels);
    }
    document.frames.iter().map(|frame| renderer.image(frame)).collect()
}

impl<'a> Renderer<'a> {
    fn spend(&mut self, factors: &[usize]) -> Result<usize> {
        let pixels = factors.iter().fold(1usize, |product, &by| product.saturating_mul(by));
        self.allowance = self.allowance.checked_sub(pixels).ok_or(Fault::TooLarge)?;
        Ok(pixels)
    }

    fn unpack(&mut self, bitmap: &Bitmap<'a>, item_size: usize) -> Result<Cow<'a, [u8]>> {
        let len = self.spend(&[bitmap.width, bitmap.height, bitmap.count])? * item_size;
        let bytes = if bitmap.compressed {
            let inflated =
                miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(bitmap.data, len);
            inflated.ok().map(Cow::Owned)
        } else {
            Some(Cow::Borrowed(bitmap.data))
        };
        bytes.filter(|bytes| bytes.len() >= len).ok_or(Fault::Broken("a cel's pixels are damaged"))
    }

    fn image(&mut self, frame: &Frame<'a>) -> Result<Image> {
        let Document { width, height, pixel_size, .. } = *self.document;
        let (rgba, indices): (Vec<_>, Vec<_>) = self.group(frame, None)?.into_iter().unzip();
        // Blending can make colours that have no index.
        let has_index = |(color, &index): (&Rgba, &u8)| {
            let entry = frame.palette.get(usize::from(index));
            color[3] == 0 || entry.is_some_and(|entry| entry[..3] == color[..3])
        };
        let indexed = (pixel_size == 1 && rgba.iter().zip(&indices).all(has_index))
            .then(|| Indexed { palette: frame.palette.to_vec(), indices, has_transparency: true });
        Ok(Image { width, height, rgba, indexed })
    }

    /// Draws what is `within` an isolated group, or in none.
    fn group(&mut self, frame: &Frame<'a>, within: Option<usize>) -> Result<Canvas> {
        let document = self.document;
        let mut canvas = vec![([0; 4], 0); self.spend(&[document.width, document.height])?];
        self.spend(&[document.layers.len()])?;
        let layers = document.layers.iter().enumerate();
        let mut layers: Vec<_> = layers.filter(|(_, l)| l.shown && l.within == within).collect();
        layers.sort_by_key(|(number, _)| {
            let z_index = frame.cels.get(number).map_or(0, |cel| cel.z_index);
            (*number as isize + z_index, z_index)
        });
        for (number, layer) in layers {
            if layer.is_isolated {
                for (under, over) in canvas.iter_mut().zip(self.group(frame, Some(number))?) {
                    paint(under, over, layer.blend_mode, layer.opacity);
                }
            } else if let Some(cel) = frame.cels.get(&number) {
                self.cel(&mut canvas, frame, layer, cel)?;
            }
        }
        Ok(canvas)
    }

    fn cel(
        &mut self,
        canvas: &mut Canvas,
        frame: &Frame,
        layer: &Layer,
        cel: &Cel<'a>,
    ) -> Result<()> {
        let Document { width, height, pixel_size, transparent_index, .. } = *self.document;
        let opacity = scale(layer.opacity.into(), cel.opacity.into()) as u8;
        let mut draw = |x: usize, y: usize, pixels: &[u8], at: usize| {
            let (x, y) = (x.wrapping_add_signed(cel.x), y.wrapping_add_signed(cel.y));
            let pixel = match pixels[at * pixel_size..][..pixel_size] {
                _ if x >= width || y >= height => return,
                [index] if index == transparent_index && !layer.is_background => return,
                [index] => (*frame.palette.get(usize::from(index)).unwrap_or(&[0; 4]), index),
                [grey, alpha] => ([grey, grey, grey, alpha], 0),
                ref rgba => ([rgba[0], rgba[1], rgba[2], rgba[3]], 0),
            };
            paint(&mut canvas[y * width + x], pixel, layer.blend_mode, opacity);
        };
        let (columns, rows) = (cel.bitmap.width, cel.bitmap.height);
        let Some([number_mask, flips @ ..]) = cel.tile_masks else {
            let pixels = self.unpack(&cel.bitmap, pixel_size)?;
            (0..columns * rows).for_each(|at| draw(at % columns, at / columns, &pixels, at));
            return Ok(());
        };

        let tileset = layer.tileset.and_then(|id| self.document.tilesets.get_key_value(&id));
        let (id, tileset) = tileset.ok_or(Fault::Broken("a layer's tileset is not in the file"))?;
        let (tile_width, tile_height) = (tileset.width, tileset.height);
        let entries = self.unpack(&cel.bitmap, 4)?;
        self.spend(&[columns, rows, tile_width, tile_height])?;
        let pixels = &self.tilesets[id];
        for (at, &entry) in entries.as_chunks().0.iter().enumerate() {
            let entry = u32::from_le_bytes(entry) as usize;
            let tile = entry & number_mask;
            let [flip_x, flip_y, diagonal] = flips.map(|mask| entry & mask != 0);
            let (left, top) = (at % columns * tile_width, at / columns * tile_height);
            for (x, y) in (0..tile_width * tile_height).map(|n| (n % tile_width, n / tile_width)) {
                let from_x = if flip_x { tile_width - 1 - x } else { x };
                let from_y = if flip_y { tile_height - 1 - y } else { y };
                let (from_x, from_y) = if diagonal { (from_y, from_x) } else { (from_x, from_y) };
                if tile < tileset.count && from_x < tile_width && from_y < tile_height {
                    let at = (tile * tile_height + from_y) * tile_width + from_x;
                    draw(left + x, top + y, pixels, at);
                }
            }
        }
        Ok(())
    }
}

fn paint(under: &mut (Rgba, u8), (color, index): (Rgba, u8), mode: usize, opacity: u8) {
    if color[3] != 0 && opacity != 0 {
        *under = (blend(mode, under.0, color, opacity), index);
    }
}
