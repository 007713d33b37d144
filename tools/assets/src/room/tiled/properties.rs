//! Custom properties, as typed values.

use std::collections::HashMap;

use serde_json::Value as Json;

use super::document::Node;
use crate::image::reduce;
use crate::room::{Properties, Value};
use crate::{Error, Files, Result};

/// What reading any part of a map needs.
pub struct Reader<'a> {
    pub files: &'a mut Files,
    /// The index of each of the map's objects, by its number in Tiled.
    pub objects: HashMap<u32, usize>,
}

impl Reader<'_> {
    /// The properties of `owner`, which errors call `place`.
    pub fn properties(&mut self, owner: Node, place: &str) -> Result<Properties> {
        let entries: Vec<_> = match &owner.value["properties"] {
            // As Tiled wrote them before 1.2.
            Json::Object(values) => {
                let kind = |name| owner.get("propertytypes").map_or("", |types| types.text(name));
                values
                    .iter()
                    .map(|(name, value)| (&name[..], kind(name), json_member(value)))
                    .collect()
            }
            _ => owner
                .list("properties")
                .map(|p| (p.text("name"), p.text("type"), p.value.clone()))
                .collect(),
        };
        let mut properties = Properties::new();
        for (name, kind, property) in entries {
            let place =
                format!("{place}{}property {name}", if place.is_empty() { "" } else { ", " });
            if let Some(value) = self.value(owner.with(&property), kind, &place)? {
                properties.insert(name.into(), value);
            }
        }
        Ok(properties)
    }

    /// None for a colour or an object that is not set.
    fn value(&mut self, property: Node, kind: &str, place: &str) -> Result<Option<Value>> {
        let json = &property.value["value"];
        let at = |error: Error| error.at(place);
        let mut warn = |problem: String| self.files.warn(at(Error::new(property.file, problem)));
        let kind = match json {
            _ if !kind.is_empty() => kind,
            Json::Bool(_) => "bool",
            Json::Number(number) if number.is_f64() => "float",
            Json::Number(_) => "int",
            Json::Object(_) => "class",
            Json::Array(_) => "list",
            _ => "string",
        };
        Ok(Some(match kind {
            "bool" => Value::Bool(property.flag("value", false).map_err(at)?),
            "int" | "float" => {
                let number = property.number("value", 0.0).map_err(at)?;
                let scaled = (number * if kind == "int" { 1.0 } else { 256.0 }).round();
                if f64::from(scaled as i32) != scaled {
                    warn(format!(
                        "is {number}, which does not fit; it becomes the nearest that does"
                    ));
                } else if scaled == 0.0 && number != 0.0 {
                    warn(format!("is {number}, which becomes 0 in steps of 1/256"));
                }
                if kind == "int" { Value::Int(scaled as i32) } else { Value::Fixed(scaled as i32) }
            }
            "color" => match property.color("value").map_err(at)? {
                Some([red, green, blue, _]) => Value::Color(reduce([red, green, blue, 255])),
                None => return Ok(None),
            },
            "object" => {
                let id = property.count("value").map_err(at)?.unwrap_or(0);
                if id != 0 && !self.objects.contains_key(&id) {
                    warn(format!("refers to object {id}, which is gone; it is left out"));
                }
                return Ok(self.objects.get(&id).filter(|_| id != 0).copied().map(Value::Object));
            }
            // JSON gives the members no types.
            "class" if json.is_object() => {
                let owner = serde_json::json!({ "properties": json });
                Value::Class(self.properties(property.with(&owner), place)?)
            }
            "class" => Value::Class(self.properties(property, place)?),
            "list" => {
                let items =
                    property.list("value").map(|item| self.value(item, item.text("type"), place));
                Value::List(items.filter_map(Result::transpose).collect::<Result<_>>()?)
            }
            _ => Value::Text(match json {
                Json::String(text) => text.clone(),
                Json::Null => String::new(),
                other => other.to_string(),
            }),
        }))
    }
}

fn json_member(value: &Json) -> Json {
    serde_json::json!({ "value": value })
}
