//! A tile layer's cells, in each of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;

use super::document::Node;
use crate::Result;

/// The `count` tile numbers in the data of `part`, which is `layer` or one of its chunks.
pub fn decode(layer: Node, part: Node, count: usize) -> Result<Vec<u32>> {
    let no_number =
        |item: &str| layer.damaged(format!("has \"{item:.20}\" among its tile numbers"));
    let cells: Vec<u32> = match (&part.value["data"], layer.text("encoding")) {
        (Value::Array(items), _) => {
            let cell =
                |item| part.with(item).as_count().ok_or_else(|| no_number(&item.to_string()));
            items.iter().take(count + 1).map(cell).collect::<Result<_>>()?
        }
        (Value::String(text), "csv" | "") => {
            let cell = |item: &str| item.trim_ascii().parse().map_err(|_| no_number(item.trim()));
            text.trim().split_terminator(',').take(count + 1).map(cell).collect::<Result<_>>()?
        }
        (Value::String(text), "base64") => {
            let bytes = unpack(text, layer.text("compression"), 4 * count + 4)
                .map_err(|cause| layer.damaged(format!("has damaged tile data ({cause})")))?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        (_, "" | "csv" | "base64") => Vec::new(),
        (_, other) => return Err(layer.damaged(format!("has the unknown encoding {other:?}"))),
    };
    match cells.len() {
        found if found == count => Ok(cells),
        found if found < count => Err(layer.damaged(format!("has {found} of its {count} cells"))),
        _ => Err(layer.damaged(format!("has more than its {count} cells"))),
    }
}

/// At most `limit` bytes, however far the data would unpack.
fn unpack(text: &str, method: &str, limit: usize) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let packed = STANDARD.decode(text.split_ascii_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match method {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("unknown compression {other:?}").into()),
    };
    let mut bytes = Vec::new();
    reader.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}
