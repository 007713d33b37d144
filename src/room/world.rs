//! Many maps, and the doors between them.
//!
//! The maps of a Tiled world are joined into one [`RoomData`] while compiling. So a game scrolls
//! and collides across their borders as in any room, and a [`Map`] is only a named part of it.

use super::object::{find_object, same_text};
use super::{Object, Properties, RoomData};
use crate::math::{Rect, Vec2, vec2};

/// The maps that [`include_world!`](crate::include_world) converted together.
///
/// ```no_run
/// use vblank::prelude::*;
/// use vblank::room::{Map, World};
///
/// static VALLEY: World = vblank::include_world!("tests/assets/world/valley.world", sprites);
/// const MEADOW: &Map = VALLEY.map("meadow").unwrap();
///
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let room = Room::load(&mut gba.display, MEADOW.room)?;
/// let hero = const { MEADOW.object("start").unwrap().center() };
/// if let Some(place) = VALLEY.locate(MEADOW, hero + vec2(240, 0)) {
///     info!("{} lies to the east", place.map.name);
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct World {
    maps: &'static [Map],
}

/// One map of a [`World`]: a whole room, or a part of one.
#[derive(Debug)]
pub struct Map {
    /// The name of its file, without the ending. Two maps of one name have their folder's before
    /// it, as in "cave/entrance".
    pub name: &'static str,
    /// Its place in [`World::maps`].
    pub index: usize,
    /// The room that holds it.
    pub room: &'static RoomData,
    /// The number of that room in the world. Maps that have the same need no loading in between.
    pub room_index: usize,
    /// Its part of that room, in pixels.
    pub area: Rect<i32>,
    /// Its part of that room's objects. Their places are pixels of the room.
    pub objects: &'static [Object],
    /// Its own properties.
    pub properties: Properties,
    /// Maps of one `.world` file have the same.
    region: usize,
    /// Where its room's corner is in that file.
    room_corner: Vec2<i32>,
}

/// A pixel of a [`World`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Place {
    /// The map that holds it.
    pub map: &'static Map,
    /// The pixel, in that map's room.
    pub position: Vec2<i32>,
    /// The object at which a door arrives, if it names one.
    pub object: Option<&'static Object>,
}

impl World {
    #[doc(hidden)]
    #[must_use]
    pub const fn new(maps: &'static [Map]) -> Self {
        Self { maps }
    }

    /// Every map: those of its `.world` files in their order, then the others.
    #[must_use]
    pub const fn maps(&self) -> &'static [Map] {
        self.maps
    }

    /// The map called `name`.
    #[must_use]
    pub const fn map(&self, name: &str) -> Option<&'static Map> {
        let mut rest = self.maps;
        while let [map, others @ ..] = rest {
            if same_text(map.name, name) {
                return Some(map);
            }
            rest = others;
        }
        None
    }

    /// Where one of this world's objects leads, if it is a door: to the middle of the object that
    /// its property `at` names, or else to the middle of the map.
    #[must_use]
    pub const fn destination(&self, object: &Object) -> Option<Place> {
        let Some(details) = object.details else { return None };
        let Some((map, arrival)) = details.door else { return None };
        let map = &self.maps[map as usize];
        Some(match arrival {
            Some(index) => {
                let object = &map.objects[index as usize];
                Place { map, position: object.center(), object: Some(object) }
            }
            None => {
                let Rect { x, y, width, height } = map.area;
                Place { map, position: vec2(x + width / 2, y + height / 2), object: None }
            }
        })
    }

    /// Which map holds a `pixel` of the room of `from`: that map itself, or another of its `.world`
    /// file. It is quick while the pixel is in `from`, so it can be asked in every frame.
    #[inline]
    #[must_use]
    pub fn locate(&self, from: &'static Map, pixel: Vec2<i32>) -> Option<Place> {
        match from.area.contains(pixel) {
            true => Some(Place { map: from, position: pixel, object: None }),
            false => self.search(from, pixel),
        }
    }

    fn search(&self, from: &Map, pixel: Vec2<i32>) -> Option<Place> {
        self.maps.iter().filter(|map| map.region == from.region).find_map(|map| {
            let shift = from.room_corner - map.room_corner;
            let position = vec2(pixel.x.checked_add(shift.x)?, pixel.y.checked_add(shift.y)?);
            map.area.contains(position).then_some(Place { map, position, object: None })
        })
    }
}

impl Map {
    /// For `include_world!`. `numbers` are its index, its room's and its region's.
    #[doc(hidden)]
    #[must_use]
    pub const fn new(
        name: &'static str,
        numbers: [usize; 3],
        room: &'static RoomData,
        room_corner: Vec2<i32>,
        area: Rect<i32>,
        objects: core::ops::Range<usize>,
        properties: Properties,
    ) -> Self {
        let [index, room_index, region] = numbers;
        let objects = room.objects().split_at(objects.end).0.split_at(objects.start).1;
        Self { name, index, room, room_index, area, objects, properties, region, room_corner }
    }

    /// Its first object called `name`.
    #[must_use]
    pub const fn object(&self, name: &str) -> Option<&'static Object> {
        find_object(self.objects, name)
    }
}
