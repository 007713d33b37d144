//! Which layers the option `merge` makes one.

use std::path::Path;

use super::map::{Map, MapLayer};
use crate::{Error, Result};

/// Each name in the option is a group, or layers joined by "+". Names of single layers are one list
/// together.
#[derive(Default)]
pub struct Merges {
    groups: Vec<String>,
    lists: Vec<Vec<String>>,
}

/// What layers that become one have in common.
#[derive(Clone, Copy, PartialEq)]
pub enum Merge<'a> {
    Group(&'a (usize, String)),
    List(&'a [String]),
}

impl<'a> Merge<'a> {
    /// The name of the layer that they become.
    pub fn name(self) -> &'a str {
        match self {
            Self::Group((_, name)) => name,
            Self::List(names) => &names[0],
        }
    }
}

impl Merges {
    /// Each of `names` must be in at least one of `maps`, which the file at `path` gives.
    pub fn new(path: &Path, maps: &[&Map], names: &[String]) -> Result<Self> {
        let layers = || maps.iter().flat_map(|map| &map.layers);
        let is_layer = |name: &str| layers().any(|layer| layer.name == name);
        let mut merges = Self::default();
        let mut singles = Vec::new();
        for name in names {
            if layers().flat_map(|layer| &layer.groups).any(|(_, group)| group == name) {
                merges.groups.push(name.clone());
            } else if is_layer(name) {
                singles.push(name.clone());
            } else {
                let list: Vec<String> = name.split('+').map(|part| part.trim().into()).collect();
                if let Some(missing) = list.iter().find(|part| !is_layer(part)) {
                    let problem = format!("has no layer or group of layers called {missing:?}");
                    return Err(Error::new(path, problem).advice("check the names in `merge`"));
                }
                merges.lists.push(list);
            }
        }
        let is_shared = |name| {
            maps.iter().any(|map| map.layers.iter().filter(|it| it.name == name).count() > 1)
        };
        if let [name] = &singles[..]
            && !is_shared(name.clone())
        {
            let problem = format!("has one layer called {name:?}, and nothing to merge it with");
            let advice = format!("name its neighbour too: `merge = \"{name}+Other\"`");
            return Err(Error::new(path, problem).advice(advice));
        }
        merges.lists.push(singles);
        Ok(merges)
    }

    pub fn of<'a>(&'a self, layer: &'a MapLayer) -> Option<Merge<'a>> {
        let group = layer.groups.iter().find(|(_, name)| self.groups.contains(name));
        let list = || self.lists.iter().find(|list| list.contains(&layer.name));
        group.map(Merge::Group).or_else(|| list().map(|list| Merge::List(list)))
    }

    pub fn has_group(&self, name: &str) -> bool {
        self.groups.iter().any(|group| group == name)
    }
}
