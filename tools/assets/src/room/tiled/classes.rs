//! The classes that an artist has defined, whose members are defaults for properties.
//!
//! Tiled keeps them in its project, and before 1.9 in a file of object types. A map does not say
//! which of those it was made with, so the nearest is taken: in the map's folder, or above it.

use std::fs;
use std::path::{Component, Path, PathBuf};

use serde_json::Value as Json;

use super::document::{Document, Node};
use crate::room::map::{check_present, identity};
use crate::{Error, Files, Result};

const PROJECT: &str = "tiled-project";
const OBJECT_TYPES: [&str; 2] = ["objecttypes.xml", "objecttypes.json"];

pub struct Class {
    name: String,
    /// What can have it: "object", "tile", "layer", "map" or "property".
    uses: Vec<String>,
    /// Each in the shape of a property.
    members: Vec<Json>,
    file: PathBuf,
}

impl Class {
    pub fn members(&self) -> impl Iterator<Item = Node<'_>> {
        self.members.iter().map(|value| Node { value, file: &self.file })
    }
}

/// The first that suits counts.
#[derive(Default)]
pub struct Classes(pub Vec<Class>);

impl Classes {
    /// The classes in `project` or, without one, those that are found from the map at `map`.
    pub fn load(files: &mut Files, map: &Path, project: Option<&Path>) -> Result<Self> {
        let mut classes = Self::default();
        if let Some(project) = project {
            classes.read(files, project)?;
            return Ok(classes);
        }
        let map = from_root(map);
        if let Some(project) = folders_above(&map).find_map(|it| project_in(files, it, &map)) {
            classes.read(files, &project)?;
        }
        // Tiled's preferences could name the file, so an older project need not.
        let mut candidates = folders_above(&map).flat_map(|it| OBJECT_TYPES.map(|n| it.join(n)));
        if classes.0.is_empty()
            && let Some(types) = candidates.find(|path| path.is_file())
        {
            classes.read(files, &types)?;
        }
        Ok(classes)
    }

    /// The index of the class called `name` that a `user` can have.
    pub fn find(&self, name: &str, user: &str) -> Option<usize> {
        let suits = |class: &Class| class.name == name && class.uses.iter().any(|it| it == user);
        self.0.iter().position(suits).filter(|_| !name.is_empty())
    }

    fn read(&mut self, files: &mut Files, path: &Path) -> Result<()> {
        let document = Document::parse(files, path, "project")?;
        let root = document.root();
        self.add_object_types(root);
        // As in Tiled, these take the place of the project's classes of the same name.
        if let Some(types) = root.path("objectTypesFile") {
            match check_present(path, "object types", &types) {
                Ok(()) => self.add_object_types(Document::parse(files, &types, "project")?.root()),
                Err(warning) => files.warn(warning),
            }
        }
        for class in root.list("propertyTypes").filter(|it| it.text("type") == "class") {
            let uses = match class.get("useAs") {
                Some(_) => class.list("useAs").filter_map(|it| it.value.as_str()).collect(),
                None => vec!["property"],
            };
            self.add(class, &uses, class.list("members").map(|it| it.value.clone()).collect());
        }
        Ok(())
    }

    fn add_object_types(&mut self, root: Node) {
        let in_json = root.value.as_array().into_iter().flatten().map(|value| root.with(value));
        for class in in_json.chain(root.list("objecttypes")) {
            let member = |property: Node| {
                let mut member = property.value.clone();
                if let Some(default) = property.get("default") {
                    member["value"] = default.value.clone();
                }
                member
            };
            self.add(class, &["object", "tile"], class.list("properties").map(member).collect());
        }
    }

    fn add(&mut self, class: Node, uses: &[&str], members: Vec<Json>) {
        self.0.push(Class {
            name: class.text("name").into(),
            uses: uses.iter().map(|&user| user.into()).collect(),
            members,
            file: class.file.into(),
        });
    }
}

/// `path` from the root, with no "..", so that its ancestors are the folders above it.
fn from_root(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.into()).components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// From the folder of `file` up to the root of its repository.
fn folders_above(file: &Path) -> impl Iterator<Item = &Path> {
    let mut is_inside = true;
    file.ancestors()
        .skip(1)
        .take_while(move |folder| std::mem::replace(&mut is_inside, !folder.join(".git").exists()))
}

/// The project in `folder`. Of several, that which lists a folder that holds `map`.
fn project_in(files: &mut Files, folder: &Path, map: &Path) -> Option<PathBuf> {
    let entries = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    // macOS leaves a hidden file of the same ending beside each that it copies.
    let is_hidden = |path: &Path| {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"._"))
    };
    let mut projects: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|it| it == PROJECT) && path.is_file())
        .filter(|path| !is_hidden(path))
        .collect();
    projects.sort();
    if projects.len() > 1 {
        let map = identity(map);
        let mut holds_map = |project: &&PathBuf| {
            Document::parse(files, project, "project").is_ok_and(|document| {
                let mut listed = document.root().list("folders").filter_map(|it| it.value.as_str());
                listed.any(|name| map.starts_with(identity(&folder.join(name))))
            })
        };
        match projects.iter().filter(|project| holds_map(project)).collect::<Vec<_>>()[..] {
            [only] => return Some(only.clone()),
            _ => files.warn(
                Error::new(&projects[0], "is one of several projects, and gives the map's classes")
                    .advice("name the right one in the option `project`"),
            ),
        }
    }
    projects.into_iter().next()
}
