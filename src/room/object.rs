//! A room's objects, and the properties of objects, tiles and rooms.
//!
//! Every look-up is a `const fn`, so in a constant a misspelt name is a compile error.

use super::ObjectPicture;
use crate::math::{Angle, Fixed, Rect, Vec2, vec2};
use crate::video::Color;

/// Something placed in a room that is no tile: a spawn, a trigger, a door, a path.
///
/// ```
/// use vblank::prelude::*;
/// use vblank::room::Object;
///
/// static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
/// const BAT: &Object = CELLAR.object("bat").unwrap();
///
/// assert_eq!(BAT.center(), vec2(100, 30));
/// assert_eq!(BAT.properties.bool("awake"), Some(true));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Object {
    /// Its name, or nothing.
    pub name: &'static str,
    /// Its class, or nothing.
    pub class: &'static str,
    /// The name of its layer.
    pub layer: &'static str,
    /// Its place and size in pixels before any rotation, from its top left corner. A point, a
    /// polygon and a polyline have no size. [`bounds`](Self::bounds) gives it turned.
    pub area: Rect<i32>,
    /// How far it is turned.
    pub rotation: Angle,
    /// False if it or its layer is hidden in Tiled.
    pub visible: bool,
    /// Its shape.
    pub shape: Shape,
    /// Its properties, with those of its template, its tile and its class.
    pub properties: Properties,
    pub(super) details: Option<&'static ObjectDetails>,
}

/// What few objects have, kept apart so that the others stay small.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectDetails {
    /// How its bounds differ from its area, field by field.
    pub turned: Rect<i32>,
    pub hitboxes: &'static [Rect<i32>],
    pub picture: Option<ObjectPicture>,
    /// The index of a map in its world, and of an object in that map.
    pub door: Option<(u16, Option<u16>)>,
}

impl Object {
    /// A rectangle with no name and no properties.
    #[must_use]
    pub const fn new(class: &'static str, area: Rect<i32>) -> Self {
        Self {
            name: "",
            class,
            layer: "",
            area,
            rotation: Angle::ZERO,
            visible: true,
            shape: Shape::Rectangle,
            properties: Properties::new(&[]),
            details: None,
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn with_details(self, details: &'static ObjectDetails) -> Self {
        Self { details: Some(details), ..self }
    }

    /// Where Tiled draws it: its area or, if it is turned there, the upright box around that.
    #[must_use]
    pub const fn bounds(&self) -> Rect<i32> {
        let Some(ObjectDetails { turned, .. }) = self.details else { return self.area };
        let Rect { x, y, width, height } = self.area;
        Rect::new(
            x.wrapping_add(turned.x),
            y.wrapping_add(turned.y),
            width.wrapping_add(turned.width),
            height.wrapping_add(turned.height),
        )
    }

    /// The middle of its [`bounds`](Self::bounds).
    #[must_use]
    pub const fn center(&self) -> Vec2<i32> {
        let Rect { x, y, width, height } = self.bounds();
        vec2(x + width / 2, y + height / 2)
    }

    /// For a tile object, the box around each collision shape of its tile, in pixels of the room.
    /// They are scaled, flipped and turned with it.
    #[must_use]
    pub const fn hitboxes(&self) -> &'static [Rect<i32>] {
        match self.details {
            Some(details) => details.hitboxes,
            None => &[],
        }
    }

    /// Whether its class is `class`: `==` for constants.
    #[must_use]
    pub const fn is(&self, class: &str) -> bool {
        same_text(self.class, class)
    }
}

/// The shape of an [`Object`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Its whole area.
    Rectangle,
    /// The ellipse in its area.
    Ellipse,
    /// Its area with round ends.
    Capsule,
    /// A point.
    Point,
    /// A closed path through these pixels of the room, with any rotation applied.
    Polygon(&'static [Vec2<i32>]),
    /// An open path through these pixels of the room, with any rotation applied.
    Polyline(&'static [Vec2<i32>]),
    /// A text.
    Text(&'static str),
    /// A tile, placed freely. The room does not draw it: see [`ObjectSprites`](super::ObjectSprites).
    Tile {
        /// Whether it is mirrored left to right.
        flip_x: bool,
        /// Whether it is mirrored top to bottom.
        flip_y: bool,
    },
}

/// The value of a property.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// A number with a fraction.
    Fixed(Fixed),
    /// A text, or a file's path.
    Text(&'static str),
    /// A colour.
    Color(Color),
    /// An index into the room's objects.
    Object(usize),
    /// The members of a class.
    Class(Properties),
    /// A list.
    List(&'static [Value]),
}

/// Named values. Each typed look-up gives `None` if the name is missing or has another type.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Properties(&'static [(&'static str, Value)]);

macro_rules! look_ups {
    ($($(#[$doc:meta])* $name:ident: $variant:ident -> $type:ty;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $name(self, name: &str) -> Option<$type> {
            if let Some(Value::$variant(value)) = self.get(name) { Some(value) } else { None }
        }
    )*};
}

impl Properties {
    /// These names and values.
    #[must_use]
    pub const fn new(entries: &'static [(&'static str, Value)]) -> Self {
        Self(entries)
    }

    /// Every name and value.
    #[must_use]
    pub const fn entries(self) -> &'static [(&'static str, Value)] {
        self.0
    }

    /// The value called `name`.
    #[must_use]
    pub const fn get(self, name: &str) -> Option<Value> {
        let mut rest = self.0;
        while let [(candidate, value), others @ ..] = rest {
            if same_text(candidate, name) {
                return Some(*value);
            }
            rest = others;
        }
        None
    }

    look_ups! {
        /// The truth value called `name`.
        bool: Bool -> bool;
        /// The whole number called `name`.
        int: Int -> i32;
        /// The number with a fraction called `name`.
        fixed: Fixed -> Fixed;
        /// The text called `name`.
        text: Text -> &'static str;
        /// The colour called `name`.
        color: Color -> Color;
        /// The index, in the room's objects, of the one that `name` refers to.
        object: Object -> usize;
    }
}

pub(super) const fn find_object(objects: &'static [Object], name: &str) -> Option<&'static Object> {
    let mut rest = objects;
    while let [object, others @ ..] = rest {
        if same_text(object.name, name) {
            return Some(object);
        }
        rest = others;
    }
    None
}

pub(super) const fn same_text(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    if a.len() != b.len() {
        return false;
    }
    while let ([x, a_rest @ ..], [y, b_rest @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_look_up_needs_the_whole_name_and_the_right_type() {
        const DOOR: Properties =
            Properties::new(&[("key", Value::Int(3)), ("keys", Value::Text("é"))]);
        assert_eq!(const { DOOR.int("key") }, Some(3));
        assert_eq!(DOOR.text("keys"), Some("é"));
        assert_eq!((DOOR.int("ke"), DOOR.int("kex"), DOOR.int("keys")), (None, None, None));
    }
}
