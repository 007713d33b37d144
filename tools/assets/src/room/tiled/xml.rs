//! Rearranges Tiled's XML as its JSON, so that one reader serves both.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};
use serde_json::{Map, Value, json};

/// Enough for groups nested 50 deep.
const MAX_DEPTH: usize = 64;

struct Element {
    tag: String,
    fields: Map<String, Value>,
    text: String,
}

/// The tree, or why there is none.
pub fn parse(text: &str) -> Result<Value, String> {
    let text = text.replace("\r\n", "\n");
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    read_root(&mut reader).map_err(|cause| {
        let before = text.bytes().take(reader.buffer_position() as usize);
        format!("line {}: {cause}", 1 + before.filter(|&byte| byte == b'\n').count())
    })
}

fn read_root(reader: &mut Reader<&[u8]>) -> Result<Value, Box<dyn std::error::Error>> {
    let mut open: Vec<Element> = Vec::new();
    loop {
        match (reader.read_event()?, &mut open[..]) {
            (Event::Start(_), open) if open.len() == MAX_DEPTH => {
                return Err(format!("elements nest over {MAX_DEPTH} deep").into());
            }
            (Event::Start(start), _) => open.push(Element::new(&start)?),
            (Event::Text(text), [.., element]) => element.text += &text.unescape()?,
            (Event::CData(text), [.., element]) => element.text += &text.decode()?,
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => parent.adopt(child),
                (Some(mut root), None) => {
                    root.fields.insert("type".into(), root.tag.into());
                    return Ok(root.fields.into());
                }
                (None, _) => {}
            },
            (Event::Eof, _) => return Err("it ends too soon".into()),
            _ => {}
        }
    }
}

impl Element {
    fn new(start: &BytesStart) -> quick_xml::Result<Self> {
        let name = |bytes| String::from_utf8_lossy(bytes).into_owned();
        let mut fields = Map::new();
        // The check for repeated names takes quadratic time.
        for attribute in start.attributes().with_checks(false) {
            let attribute = attribute?;
            fields.insert(name(attribute.key.0), attribute.unescape_value()?.into());
        }
        Ok(Self { tag: name(start.name().0), fields, text: String::new() })
    }

    fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.fields.insert(key.into(), value.into());
    }

    fn push(&mut self, key: &str, value: impl Into<Value>) {
        match self.fields.get_mut(key) {
            Some(Value::Array(list)) => list.push(value.into()),
            _ => self.set(key, vec![value.into()]),
        }
    }

    /// Takes over `from` of `child` as `to`.
    fn take(&mut self, to: &str, child: &mut Self, from: &str) {
        self.set(to, child.fields.remove(from).unwrap_or_default());
    }

    fn adopt(&mut self, mut child: Self) {
        let tag = std::mem::take(&mut child.tag);
        let text = std::mem::take(&mut child.text);
        let content = match tag.as_str() {
            "data" | "chunk" => "data",
            "text" => "text",
            _ => "value",
        };
        if matches!(tag.as_str(), "data" | "chunk" | "text" | "property" | "item") {
            child.fields.entry(content).or_insert(text.into());
        }
        match (self.tag.as_str(), tag.as_str()) {
            ("data" | "chunk", "tile") => {
                self.push("data", child.fields.remove("gid").unwrap_or(json!(0)))
            }
            ("template", _) | ("tile", "objectgroup") | (_, "tileoffset" | "text") => {
                self.set(&tag, child.fields);
            }
            (_, "layer" | "objectgroup" | "imagelayer" | "group") => {
                child.set("type", if tag == "layer" { "tilelayer" } else { &tag });
                self.push("layers", child.fields);
            }
            (_, "tileset" | "tile" | "object" | "chunk" | "frame" | "objecttype") => {
                self.push(&(tag + "s"), child.fields)
            }
            (_, "property") => self.push("properties", child.fields),
            (_, "item") => self.push("value", child.fields),
            (_, "properties") => self.take("properties", &mut child, "properties"),
            (_, "animation") => self.take("animation", &mut child, "frames"),
            ("layer" | "image", "data") => self.fields.append(&mut child.fields),
            (_, "image") => {
                self.take("image", &mut child, "source");
                self.take("imagedata", &mut child, "data");
                self.take("transparentcolor", &mut child, "trans");
                self.take("imagewidth", &mut child, "width");
                self.take("imageheight", &mut child, "height");
            }
            (_, "ellipse" | "point" | "capsule") => self.set(&tag, true),
            (_, "polygon" | "polyline") => {
                let points = child.fields.get("points").and_then(Value::as_str).unwrap_or_default();
                let point = |point: &str| {
                    let (x, y) = point.split_once(',').unwrap_or((point, "missing"));
                    json!({ "x": x, "y": y })
                };
                self.set(&tag, points.split_whitespace().map(point).collect::<Vec<_>>());
            }
            _ => {}
        }
    }
}
