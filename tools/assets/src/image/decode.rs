//! PNG and BMP files.

use std::io::Cursor;
use std::path::Path;

use ::image::ImageDecoder;
use ::image::codecs::bmp::BmpDecoder;
use png::Transformations;

use super::{Admit, Image, Indexed, Rgba, check_size};
use crate::kind::{self, Purpose};
use crate::{Error, Files, Result, guard};

const PNG: &str = "PNG image";
const BMP: &str = "BMP image";

pub fn decode(files: &mut Files, path: &Path, bytes: &[u8], admit: Admit) -> Result<Image> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => guard(path, PNG, || png(files, path, bytes, admit)),
        [b'B', b'M', ..] => guard(path, BMP, || bmp(path, bytes, admit)),
        [] => Err(Error::unreadable(path, "image", "it is empty")),
        _ => Err(kind::mismatch_of(path, bytes, Some(Purpose::Image)).unwrap_or_else(|| {
            Error::new(path, "is not a PNG, BMP or Aseprite image").advice("check the path")
        })),
    }
}

fn png(files: &mut Files, path: &Path, bytes: &[u8], admit: Admit) -> Result<Image> {
    let failed = |cause| Error::unreadable(path, PNG, cause);
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(failed)?;
    let (width, height) = (header.width as usize, header.height as usize);
    check_size(path, width, height, admit)?;
    let is_indexed = header.color_type == png::ColorType::Indexed;
    if !is_indexed {
        decoder.set_transformations(Transformations::normalize_to_color8());
    }
    let mut reader = decoder.read_info().map_err(failed)?;
    if reader.info().animation_control.is_some() {
        files.warn(Error::new(path, "is an animated PNG; only its first image is used"));
    }
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples).map_err(failed)?;
    if !is_indexed {
        return Ok(direct(width, height, &samples, frame.color_type.samples()));
    }

    let bits = frame.bit_depth as usize;
    let index = |row: &[u8], x: usize| row[x * bits / 8] << (x * bits % 8) >> (8 - bits);
    let rows = samples.chunks(frame.line_size);
    let indices = rows.flat_map(|row| (0..width).map(move |x| index(row, x))).collect();
    let info = reader.info();
    let alphas = info.trns.as_deref().unwrap_or_default().iter().chain(std::iter::repeat(&255));
    let (colors, _) = info.palette.as_deref().unwrap_or_default().as_chunks();
    let palette = colors.iter().zip(alphas).map(|(&[r, g, b], &a)| [r, g, b, a]).collect();
    indexed(path, width, Indexed { palette, indices, has_transparency: info.trns.is_some() })
}

fn bmp(path: &Path, bytes: &[u8], admit: Admit) -> Result<Image> {
    let failed = |cause| Error::unreadable(path, BMP, cause);
    let header = BmpDecoder::new(Cursor::new(bytes)).map_err(failed)?;
    let (width, height) = (header.dimensions().0 as usize, header.dimensions().1 as usize);
    check_size(path, width, height, admit)?;
    let channels = usize::from(header.color_type().channel_count());
    let read = |bytes: &[u8]| {
        let mut samples = vec![0; width * height * channels];
        BmpDecoder::new(Cursor::new(bytes))?.read_image(&mut samples).map(|()| samples)
    };
    let Some(colors) = header.get_palette() else {
        return Ok(direct(width, height, &read(bytes).map_err(failed)?, channels));
    };

    // The decoder cannot give the indices of run-length files, so it gets a copy in which each
    // entry's blue is its own number.
    let word = |at: usize| u32::from_le_bytes([0, 1, 2, 3].map(|n| bytes[at + n])) as usize;
    let (table, entry_size) = (14 + word(14)..word(10), if word(14) == 12 { 3 } else { 4 });
    let mut numbered = bytes.to_vec();
    let entries = numbered.get_mut(table).unwrap_or_default().chunks_exact_mut(entry_size);
    let mut palette = Vec::new();
    for ((entry, &[red, green, blue]), number) in entries.zip(colors).zip(0..=255) {
        entry[0] = number;
        palette.push([red, green, blue, 255]);
    }
    let indices = read(&numbered).map_err(failed)?.chunks(channels).map(|rgb| rgb[2]).collect();
    indexed(path, width, Indexed { palette, indices, has_transparency: false })
}

fn direct(width: usize, height: usize, samples: &[u8], channels: usize) -> Image {
    let pixel = |samples: &[u8]| match *samples {
        [grey] => [grey, grey, grey, 255],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, 255],
        _ => [samples[0], samples[1], samples[2], samples[3]],
    };
    Image { width, height, rgba: samples.chunks(channels).map(pixel).collect(), indexed: None }
}

fn indexed(path: &Path, width: usize, indexed: Indexed) -> Result<Image> {
    let color = |(at, &index): (usize, &u8)| {
        indexed.palette.get(usize::from(index)).copied().ok_or_else(|| {
            Error::new(path, format!("has index {index}, which is past the palette's end"))
                .at(format!("pixel at {},{}", at % width, at / width))
                .advice("save it again from its editor")
        })
    };
    let rgba: Vec<Rgba> = indexed.indices.iter().enumerate().map(color).collect::<Result<_>>()?;
    Ok(Image { width, height: rgba.len() / width, rgba, indexed: Some(indexed) })
}
