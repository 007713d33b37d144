//! One of Tiled's files, XML or JSON, as a tree in the shape of the JSON.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::xml;
use crate::{Error, Files, Result};

pub struct Document {
    path: PathBuf,
    root: Value,
}

impl Document {
    /// Reads a "map", a "tileset" or a "template".
    pub fn load(files: &mut Files, path: &Path, kind: &str) -> Result<Self> {
        let document = Self::parse(files, path, kind)?;
        // Old versions of Tiled leave the type out.
        match document.root().text("type") {
            found if found == kind || found.is_empty() && document.root.is_object() => Ok(document),
            "" => Err(Error::unreadable(path, &format!("Tiled {kind}"), "it has no fields")),
            "world" if kind == "map" => {
                Err(Error::new(path, "is a world of maps").advice("use `include_world!`"))
            }
            found => Err(Error::new(path, format!("holds a {found:?}, not a Tiled {kind}"))
                .advice("check the path")),
        }
    }

    /// Reads a file that need not say that it is of this `kind`.
    pub fn parse(files: &mut Files, path: &Path, kind: &str) -> Result<Self> {
        let bytes = files.read(path)?;
        let unreadable = |cause: String| Error::unreadable(path, &format!("Tiled {kind}"), cause);
        let text = str::from_utf8(&bytes).map_err(|_| unreadable("it is not UTF-8 text".into()))?;
        let text = text.trim_start_matches('\u{FEFF}');
        let root = match text.trim_start().starts_with('<') {
            true => xml::parse(text),
            false if text.is_empty() => Err("it is empty".into()),
            false => serde_json::from_str(text).map_err(|error| error.to_string()),
        };
        Ok(Self { path: path.into(), root: root.map_err(unreadable)? })
    }

    pub fn root(&self) -> Node<'_> {
        Node { value: &self.root, file: &self.path }
    }
}

/// A part of a [`Document`]. Numbers and truth values may be text, as they are in XML.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub value: &'a Value,
    pub file: &'a Path,
}

impl<'a> Node<'a> {
    pub fn with(self, value: &'a Value) -> Self {
        Self { value, ..self }
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.value.get(key).filter(|value| !value.is_null()).map(|value| self.with(value))
    }

    /// The items of the list at `key`.
    pub fn list(self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        let items = self.value.get(key).and_then(Value::as_array);
        items.into_iter().flatten().map(move |value| self.with(value))
    }

    /// The text at `key`, or nothing.
    pub fn text(self, key: &str) -> &'a str {
        self.value.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    /// Tiled has called this both `class` and `type`.
    pub fn class(self) -> &'a str {
        Some(self.text("class")).filter(|class| !class.is_empty()).unwrap_or(self.text("type"))
    }

    /// The file that `key` names, from this one's folder.
    pub fn path(self, key: &str) -> Option<PathBuf> {
        let name = Some(self.text(key)).filter(|name| !name.is_empty())?;
        Some(self.file.parent().unwrap_or(self.file).join(name.replace('\\', "/")))
    }

    pub fn as_number(self) -> Option<f64> {
        let number = self.value.as_f64().or_else(|| self.value.as_str()?.trim().parse().ok());
        number.filter(|number| number.is_finite())
    }

    pub fn as_flag(self) -> Option<bool> {
        match (self.value.as_bool(), self.value.as_str(), self.as_number()) {
            (Some(true), ..) | (_, Some("true"), _) | (.., Some(1.0)) => Some(true),
            (Some(false), ..) | (_, Some("false"), _) | (.., Some(0.0)) => Some(false),
            _ => None,
        }
    }

    /// `#RRGGBB` or `#AARRGGBB`, as red, green, blue and alpha.
    pub fn as_color(self) -> Option<[u8; 4]> {
        let digits = self.value.as_str()?.trim_start_matches('#');
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        matches!(digits.len(), 6 | 8).then_some([
            red,
            green,
            blue,
            if digits.len() == 6 { 255 } else { alpha },
        ])
    }

    /// The value at `key`, if there is one, which must be `what`.
    pub fn read<T>(
        self,
        key: &str,
        what: &str,
        read: impl FnOnce(Self) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some(node) = self.get(key).filter(|node| node.value != "") else { return Ok(None) };
        let wrong =
            || self.damaged(format!("has {key} = {:.40}, not {what}", node.value.to_string()));
        read(node).map(Some).ok_or_else(wrong)
    }

    pub fn number(self, key: &str, default: f64) -> Result<f64> {
        Ok(self.read(key, "a number", Self::as_number)?.unwrap_or(default))
    }

    /// The numbers at `prefix` and x, and `prefix` and y.
    pub fn pair(self, prefix: &str, default: f64) -> Result<[f64; 2]> {
        Ok([
            self.number(&format!("{prefix}x"), default)?,
            self.number(&format!("{prefix}y"), default)?,
        ])
    }

    pub fn flag(self, key: &str, default: bool) -> Result<bool> {
        Ok(self.read(key, "true or false", Self::as_flag)?.unwrap_or(default))
    }

    pub fn color(self, key: &str) -> Result<Option<[u8; 4]>> {
        self.read(key, "a colour", Self::as_color)
    }

    pub fn as_count(self) -> Option<u32> {
        let number = self.as_number()?;
        (f64::from(number as u32) == number).then_some(number as u32)
    }

    pub fn count(self, key: &str) -> Result<Option<u32>> {
        self.read(key, "a whole number from 0 to 4294967295", Self::as_count)
    }

    pub fn required(self, key: &str) -> Result<u32> {
        self.count(key)?.ok_or_else(|| self.damaged(format!("has no {key}")))
    }

    pub fn damaged(self, problem: String) -> Error {
        Error::new(self.file, problem).advice("save it again from Tiled")
    }
}
