//! Custom properties, as typed values, with the defaults of their classes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::classes::Classes;
use super::document::Node;
use crate::image::reduce;
use crate::room::{Properties, Value, weight};
use crate::{Error, Files, Result};

/// Of classes in classes.
const MAX_NESTING: usize = 32;
/// Of the defaults of one class.
const MAX_CLASS_KIB: usize = 64;

/// The properties that one thing sets. None is a colour or an object that is left empty, which
/// takes away a value that would be inherited.
pub type Overrides = BTreeMap<String, Option<Value>>;

/// Puts `overrides` over `properties`. As in Tiled, a class's members are replaced all together.
pub fn apply(properties: &mut Properties, overrides: Overrides) {
    for (name, value) in overrides {
        match value {
            Some(value) => properties.insert(name, value),
            None => properties.remove(&name),
        };
    }
}

/// What reading any part of a map needs.
pub struct Reader<'a> {
    pub files: &'a mut Files,
    /// The index of each of the map's objects, by its number in Tiled.
    objects: HashMap<u32, usize>,
    classes: &'a Classes,
    /// Those that have been worked out, by the index of their class.
    defaults: HashMap<usize, Properties>,
    nesting: usize,
    /// The file that each text means which names a map. It counts from the file that holds it.
    pub map_files: HashMap<String, PathBuf>,
    /// What the tiles set themselves, by their tileset's file and name and their number.
    pub tile_overrides: HashMap<(PathBuf, String, u32), Overrides>,
}

impl<'a> Reader<'a> {
    pub fn new(files: &'a mut Files, classes: &'a Classes, objects: HashMap<u32, usize>) -> Self {
        Self {
            files,
            objects,
            classes,
            defaults: HashMap::new(),
            nesting: 0,
            map_files: HashMap::new(),
            tile_overrides: HashMap::new(),
        }
    }

    /// The properties of a map or a layer, as `user` says, which errors call `place`.
    pub fn properties(&mut self, owner: Node, user: &str, place: &str) -> Result<Properties> {
        let mut properties = self.defaults(owner.text("class"), user)?;
        apply(&mut properties, self.overrides(owner, place)?);
        Ok(properties)
    }

    /// The members of the class called `name`, if a `user` can have that.
    pub fn defaults(&mut self, name: &str, user: &str) -> Result<Properties> {
        let Some(index) = self.classes.find(name, user) else { return Ok(Properties::new()) };
        if let Some(known) = self.defaults.get(&index) {
            return Ok(known.clone());
        }
        let mut defaults = Properties::new();
        self.nesting += 1;
        for member in self.classes.0[index].members() {
            let class = format!("class {name}");
            let refuse = |problem: String, advice| {
                Err(Error::new(member.file, problem).at(&class).advice(advice))
            };
            if self.nesting > MAX_NESTING {
                let problem = format!("holds itself, or classes that nest over {MAX_NESTING} deep");
                return refuse(problem, "remove a member");
            }
            let name = member.text("name");
            let value = self.value(member, &within(&class, name))?;
            defaults.extend(value.map(|value| (name.into(), value)));
            if weight(&defaults) > MAX_CLASS_KIB << 10 {
                return refuse(format!("has over {MAX_CLASS_KIB} KiB of members"), "remove some");
            }
        }
        self.nesting -= 1;
        Ok(self.defaults.entry(index).or_insert(defaults).clone())
    }

    /// The properties that `owner` sets itself.
    pub fn overrides(&mut self, owner: Node, place: &str) -> Result<Overrides> {
        let Json::Object(values) = &owner.value["properties"] else {
            return self.each(owner.list("properties"), place);
        };
        // As Tiled wrote them before 1.2.
        let kind = |name| owner.get("propertytypes").map_or("", |types| types.text(name));
        let property = |(name, value)| json!({ "name": name, "type": kind(name), "value": value });
        let list: Vec<_> =
            values.iter().map(|(name, value)| property((&name[..], value))).collect();
        self.each(list.iter().map(|value| owner.with(value)), place)
    }

    fn each<'n>(&mut self, list: impl Iterator<Item = Node<'n>>, place: &str) -> Result<Overrides> {
        let read = |property: Node| {
            let name = property.text("name");
            Ok((name.into(), self.value(property, &within(place, name))?))
        };
        list.map(read).collect()
    }

    /// None for a colour or an object that is not set.
    fn value(&mut self, property: Node, place: &str) -> Result<Option<Value>> {
        let json = &property.value["value"];
        let at = |error: Error| error.at(place);
        let mut warn = |problem: String| self.files.warn(at(Error::new(property.file, problem)));
        let kind = match property.text("type") {
            "" => kind_of(json),
            kind => kind,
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
            "class" => Value::Class(self.members(property, place)?),
            "list" => {
                let items = property.list("value").map(|item| self.value(item, place));
                Value::List(items.filter_map(Result::transpose).collect::<Result<_>>()?)
            }
            _ => Value::Text(match json {
                Json::String(text) => {
                    let file = property.path("value").filter(|path| is_map(path));
                    self.map_files.extend(file.map(|path| (text.clone(), path)));
                    text.clone()
                }
                Json::Null => String::new(),
                other => other.to_string(),
            }),
        }))
    }

    /// The value of a property whose type is a class. The file holds only the members that were set.
    fn members(&mut self, property: Node, place: &str) -> Result<Properties> {
        let name = class_of(property);
        let class = self.classes.find(name, "property").map(|index| &self.classes.0[index]);
        if class.is_none() && !name.is_empty() {
            let problem = format!("uses the class {name}, whose members' defaults are not found");
            let advice = "name the .tiled-project that has it in the option `project`";
            self.files.warn(Error::new(property.file, problem).advice(advice));
        }
        let overrides = match &property.value["value"] {
            // JSON leaves the members' types to the class.
            Json::Object(values) => {
                let typed = |(name, value): (&String, &Json)| {
                    let mut members = class.into_iter().flat_map(|class| class.members());
                    let declared = members.find(|member| member.text("name") == name);
                    match declared.filter(|member| can_hold(member.text("type"), value)) {
                        Some(member) => {
                            let (kind, class) = (member.text("type"), class_of(member));
                            json!({ "name": name, "type": kind, "propertytype": class, "value": value })
                        }
                        None => json!({ "name": name, "value": value }),
                    }
                };
                let list: Vec<_> = values.iter().map(typed).collect();
                self.each(list.iter().map(|value| property.with(value)), place)?
            }
            _ => self.overrides(property, place)?,
        };
        let mut members = self.defaults(name, "property")?;
        apply(&mut members, overrides);
        Ok(members)
    }
}

fn within(place: &str, property: &str) -> String {
    format!("{place}{}property {property}", if place.is_empty() { "" } else { ", " })
}

/// Maps and projects spell the key differently.
fn class_of(property: Node<'_>) -> &str {
    match property.text("propertytype") {
        "" => property.text("propertyType"),
        name => name,
    }
}

/// The type of a value for which the file gives none.
fn kind_of(value: &Json) -> &'static str {
    match value {
        Json::Bool(_) => "bool",
        Json::Number(number) if number.is_f64() => "float",
        Json::Number(_) => "int",
        Json::Object(_) => "class",
        Json::Array(_) => "list",
        _ => "string",
    }
}

/// False for a value from before its member's type was changed.
fn can_hold(kind: &str, value: &Json) -> bool {
    match kind {
        "int" | "float" | "object" => value.is_number(),
        "color" | "file" => value.is_string(),
        _ => kind == kind_of(value),
    }
}

fn is_map(path: &Path) -> bool {
    path.extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("tmx") || it.eq_ignore_ascii_case("tmj"))
}
