//! Many maps, converted together.
//!
//! The maps of one `.world` file are joined into one room, and each map that a door leads to is a
//! room of its own. Rooms that draw from the same tileset then share their tiles.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::compile::{Draft, compile};
use super::map::{Link, MAX_TOTAL_CELLS, Map, MapObject, check_present, identity, is_empty};
use super::merge::Merges;
use super::{Door, Level, Properties, Settings, Value, join, tiled};
use crate::{Error, Files, Result};

const MAX_MAPS: usize = 1024;
/// The property of a door that names the object at which it arrives.
const ARRIVAL: &str = "at";

/// Maps, and the rooms that they became.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct World {
    /// The rooms. The first holds the first map.
    pub levels: Vec<Level>,
    /// Those that were named, in their order, then those that doors lead to.
    pub maps: Vec<WorldMap>,
}

/// One map of a [`World`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldMap {
    /// Its file's name without the ending, after its folder's where two maps have the same.
    pub name: String,
    /// An index into [`World::levels`].
    pub level: usize,
    /// Its left, top, width and height in that room, in pixels.
    pub area: [i32; 4],
    /// Its part of that room's objects.
    pub objects: Range<usize>,
    /// Its own.
    pub properties: Properties,
    /// The same number for the maps of one `.world` file, and for no other.
    pub region: usize,
    /// Its top left corner in that file, in pixels.
    pub corner: [i32; 2],
}

/// Maps that lie beside each other, or one that is alone.
struct Region {
    path: PathBuf,
    /// The index of each, and its top left corner.
    maps: Vec<(usize, [i64; 2])>,
}

/// The maps that have been read.
#[derive(Default)]
struct Atlas {
    maps: Vec<Map>,
    indices: HashMap<PathBuf, usize>,
    regions: Vec<Region>,
    cells: u64,
}

impl World {
    /// Converts a `.world` file or a map, with [`Settings::with`] and all that doors lead to.
    pub fn convert(files: &mut Files, path: &Path, settings: &Settings) -> Result<Self> {
        let mut atlas = Atlas::default();
        let named = || [path].into_iter().chain(settings.with.iter().map(PathBuf::as_path));
        // Worlds first, so that a map that is also named by itself keeps its neighbours.
        for world in named().filter(|path| is_world(path)) {
            atlas.add_world(files, world, settings)?;
        }
        for map in named().filter(|path| !is_world(path)) {
            atlas.add_alone(files, map, settings)?;
        }
        let doors = atlas.follow_doors(files, settings)?;

        let mut drafts = Vec::new();
        for Region { path, maps } in &atlas.regions {
            let maps: Vec<_> = maps.iter().map(|&(index, at)| (&atlas.maps[index], at)).collect();
            if settings.apart || maps.len() == 1 {
                drafts.extend(maps.iter().map(|(map, _)| Draft::of(map)));
            } else {
                drafts.push(join::lay_out(path, &maps)?);
            }
        }
        let mut levels = compile_all(files, path, &atlas.maps, &drafts, settings)?;
        let maps = atlas.describe(&drafts);
        for (map, doors) in maps.iter().zip(doors) {
            let details = &mut levels[map.level].details[map.objects.clone()];
            details.iter_mut().zip(doors).for_each(|(details, door)| details.door = door);
        }
        Ok(Self { levels, maps })
    }
}

fn is_world(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("world"))
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

impl Atlas {
    /// Reads a map that is not here yet, and gives its index.
    fn read(&mut self, files: &mut Files, path: &Path, settings: &Settings) -> Result<usize> {
        let refuse = |problem: String| Err(Error::new(path, problem).advice("split the world"));
        if self.maps.len() == MAX_MAPS {
            return refuse(format!("takes its world past {MAX_MAPS} maps"));
        }
        let map = tiled::load(files, path, settings.project.as_deref())?;
        self.cells += (map.size[0] * map.size[1] * map.layers.len().max(1)) as u64;
        if self.cells > MAX_TOTAL_CELLS {
            return refuse(format!("takes its world past {MAX_TOTAL_CELLS} cells in all"));
        }
        self.indices.insert(identity(path), self.maps.len());
        self.maps.push(map);
        Ok(self.maps.len() - 1)
    }

    fn add_world(&mut self, files: &mut Files, path: &Path, settings: &Settings) -> Result<()> {
        let mut region = Region { path: path.into(), maps: Vec::new() };
        for (file, position) in tiled::world::load(files, path)? {
            let known = self.indices.get(&identity(&file)).copied();
            let index = known.map_or_else(|| self.read(files, &file, settings), Ok)?;
            let corner = [0, 1].map(|axis| position[axis] + self.maps[index].origin[axis]);
            if corner.iter().any(|pixels| pixels.unsigned_abs() >= 1 << 29) {
                let problem = format!("has {} over 2^29 pixels from its origin", stem(&file));
                return Err(Error::new(path, problem).advice("move it closer"));
            }
            if known.is_none() {
                region.maps.push((index, corner));
            } else if !region.maps.contains(&(index, corner)) {
                let problem =
                    format!("has {}, which lies elsewhere already and stays there", stem(&file));
                files.warn(Error::new(path, problem));
            }
        }
        self.regions.extend(Some(region).filter(|region| !region.maps.is_empty()));
        Ok(())
    }

    /// The index of the map at `path`, which is a region of its own unless it is here already.
    fn add_alone(&mut self, files: &mut Files, path: &Path, settings: &Settings) -> Result<usize> {
        if let Some(&index) = self.indices.get(&identity(path)) {
            return Ok(index);
        }
        let index = self.read(files, path, settings)?;
        self.regions.push(Region { path: path.into(), maps: vec![(index, [0; 2])] });
        Ok(index)
    }

    /// Adds every map that an object names, and gives where each object of each map leads.
    fn follow_doors(
        &mut self,
        files: &mut Files,
        settings: &Settings,
    ) -> Result<Vec<Vec<Option<Door>>>> {
        let mut doors = Vec::new();
        while doors.len() < self.maps.len() {
            let from = doors.len();
            let mut of_map = Vec::new();
            for index in 0..self.maps[from].objects.len() {
                let (map, object) = (&self.maps[from], &self.maps[from].objects[index]);
                let find = |link| self.find(map, link).map_err(|error| error.at(&object.place));
                let paths = object.links.iter().map(find).collect::<Result<Vec<_>>>()?;
                let add = |path: &PathBuf| self.add_alone(files, path, settings);
                let targets = paths.iter().map(add).collect::<Result<Vec<_>>>()?;
                let (map, object) = (&self.maps[from], &self.maps[from].objects[index]);
                of_map.push(targets.first().map(|&to| self.door(map, object, to)).transpose()?);
            }
            doors.push(of_map);
        }
        Ok(doors)
    }

    /// The file that a link in `map` means.
    fn find(&self, map: &Map, link: &Link) -> Result<PathBuf> {
        let namesake = self.maps.iter().find(|map| link.is_name && stem(&map.path) == link.text);
        match namesake {
            Some(namesake) if !link.path.exists() => Ok(namesake.path.clone()),
            _ => check_present(&map.path, "map", &link.path).map(|()| link.path.clone()),
        }
    }

    fn door(&self, from: &Map, door: &MapObject, to: usize) -> Result<Door> {
        let target = &self.maps[to];
        let refuse = |problem: String, advice: String| {
            Err(Error::new(&from.path, problem).at(&door.place).advice(advice))
        };
        let name = match door.object.properties.get(ARRIVAL) {
            Some(Value::Text(name)) if !name.is_empty() => name,
            Some(Value::Text(_)) | None => return Ok(Door { map: to, object: None }),
            Some(_) => {
                let problem = format!("has a property {ARRIVAL} that is no text");
                return refuse(problem, "make it the name of the object to arrive at".into());
            }
        };
        let names = || target.objects.iter().map(|it| &it.object.name[..]);
        let arrival = format!("arrives at {name:?} in {}", stem(&target.path));
        match names().filter(|other| other == name).count() {
            1 => Ok(Door { map: to, object: names().position(|other| other == name) }),
            0 => {
                let known: Vec<_> = names().filter(|name| !name.is_empty()).take(12).collect();
                let advice = match known.is_empty() {
                    true => "add one".into(),
                    false => format!("add one, or name another such as {}", known.join(", ")),
                };
                refuse(format!("{arrival}, which has no such object"), advice)
            }
            count => refuse(format!("{arrival}, which has {count} of them"), "rename one".into()),
        }
    }

    /// `drafts` hold the maps in their order.
    fn describe(&self, drafts: &[Draft]) -> Vec<WorldMap> {
        let regions = self.regions.iter().enumerate();
        let mut places = regions.flat_map(|(n, it)| it.maps.iter().map(move |&(_, at)| (n, at)));
        let stems: Vec<_> = self.maps.iter().map(|map| stem(&map.path)).collect();
        let mut maps = Vec::new();
        for (level, draft) in drafts.iter().enumerate() {
            let mut first_object = 0;
            for (&(map, cell), (region, corner)) in draft.maps.iter().zip(&mut places) {
                let mut name = stem(&map.path);
                if stems.iter().filter(|other| **other == name).count() > 1 {
                    let folder = identity(&map.path.with_file_name("."));
                    name = format!("{}/{name}", folder.file_name().unwrap_or_default().display());
                }
                let [x, y] = [0, 1].map(|axis| cell[axis] * map.cell_size[axis]);
                let [width, height] = [0, 1].map(|axis| map.size[axis] * map.cell_size[axis]);
                let objects = first_object..first_object + map.objects.len();
                maps.push(WorldMap {
                    name,
                    level,
                    area: [x, y, width, height].map(|pixels| pixels as i32),
                    properties: super::objects::renumbered(&map.properties, first_object),
                    region,
                    corner: corner.map(|pixels| pixels as i32),
                    objects,
                });
                first_object += map.objects.len();
            }
        }
        maps
    }
}

/// The tilesets that a room's visible layers draw from. Embedded ones are alike if their image is.
fn tilesets_of(draft: &Draft) -> BTreeSet<(PathBuf, [usize; 2])> {
    let mut found = BTreeSet::new();
    for (map, _) in &draft.maps {
        let visible = map.layers.iter().filter(|layer| layer.visible);
        let gids = visible.flat_map(|layer| &layer.cells).filter(|&&gid| !is_empty(gid));
        let tilesets = gids.filter_map(|&gid| map.tilesets.find(gid)).map(|(tileset, _)| tileset);
        let mut files: Vec<&Path> = Vec::new();
        for file in tilesets.map(|it| it.picture.as_ref().map_or(&it.file, |(image, _)| image)) {
            if !files.iter().any(|known| known.as_os_str() == file.as_os_str()) {
                files.push(file);
            }
        }
        found.extend(files.into_iter().map(|file| (identity(file), map.cell_size)));
    }
    found
}

/// The indices of `drafts`, in families that are linked by the tilesets that they have in common.
fn families(drafts: &[Draft]) -> Vec<Vec<usize>> {
    let mut families: Vec<(Vec<usize>, BTreeSet<_>)> = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let mut members = vec![index];
        let own = tilesets_of(draft);
        let mut tilesets = own.clone();
        for (others, theirs) in families.extract_if(.., |(_, theirs)| !theirs.is_disjoint(&own)) {
            members.extend(others);
            tilesets.extend(theirs);
        }
        members.sort_unstable();
        families.push((members, tilesets));
    }
    let mut families: Vec<_> = families.into_iter().map(|(members, _)| members).collect();
    families.sort();
    families
}

/// A level for each of `drafts`. A family that overfills one set of tiles is halved until it fits.
fn compile_all(
    files: &mut Files,
    path: &Path,
    maps: &[Map],
    drafts: &[Draft],
    settings: &Settings,
) -> Result<Vec<Level>> {
    let merges = Merges::new(path, &maps.iter().collect::<Vec<_>>(), &settings.options.merge)?;
    let mut levels = Vec::new();
    let mut set_count = 0;
    for members in families(drafts) {
        let maps = members.iter().flat_map(|&index| &drafts[index].maps);
        let family: Vec<_> = maps.map(|&(map, _)| map).collect();
        let first_set = set_count;
        let mut waiting = vec![&members[..]];
        while let Some(indices) = waiting.pop() {
            let together: Vec<_> = indices.iter().map(|&index| &drafts[index]).collect();
            let path = if let [only] = together[..] { only.path } else { path };
            let outcome = compile(files, path, &together, Some(&family), &merges, settings);
            // Layers with tiles of their own would leave every room little VRAM.
            let has_one_set = |it: &Level| it.room.tile_sets().count() == 1;
            if indices.len() > 1 && !outcome.as_ref().is_ok_and(|it| it.iter().all(has_one_set)) {
                let (first, second) = indices.split_at(indices.len() / 2);
                waiting.extend([second, first]);
                continue;
            }
            let numbered = outcome?.into_iter().map(|level| Level { tileset: set_count, ..level });
            levels.extend(indices.iter().copied().zip(numbered));
            set_count += 1;
        }
        if set_count - first_set > 1 {
            let problem = format!(
                "has {} rooms on the tileset of {} that need more than VRAM holds at once; they \
                 get {} sets of tiles, in which only named metatiles are the same",
                members.len(),
                stem(&family[0].path),
                set_count - first_set
            );
            files.warn(Error::new(path, problem));
        }
    }
    levels.sort_by_key(|&(index, _)| index);
    Ok(levels.into_iter().map(|(_, level)| level).collect())
}
