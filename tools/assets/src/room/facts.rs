//! What a map says beside its picture: objects, properties and terrain.

use std::collections::BTreeMap;

use crate::image::Pixel;

/// Values by name.
pub type Properties = BTreeMap<String, Value>;

/// The value of a property.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    /// True or false.
    Bool(bool),
    /// A whole number.
    Int(i32),
    /// A number in 256ths.
    Fixed(i32),
    /// A text, or a file's path.
    Text(String),
    /// A colour.
    Color(Pixel),
    /// An index into the room's objects.
    Object(usize),
    /// The members of a class.
    Class(Properties),
    /// A list.
    List(Vec<Value>),
}

impl Value {
    fn weight(&self) -> usize {
        12 + match self {
            Self::Text(text) => text.len(),
            Self::Class(members) => weight(members),
            Self::List(items) => items.iter().map(Self::weight).sum(),
            _ => 0,
        }
    }
}

/// About the bytes that `properties` take in ROM.
pub(super) fn weight(properties: &Properties) -> usize {
    properties.iter().map(|(name, value)| 8 + name.len() + value.weight()).sum()
}

/// Something placed in a room that is no tile.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object {
    /// Its name, or nothing.
    pub name: String,
    /// Its class, or its template's, or its tile's.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// Its left, top, width and height, in pixels.
    pub area: [i32; 4],
    /// Clockwise, in 65,536ths of a turn.
    pub rotation: u16,
    /// Its shape.
    pub shape: Shape,
    /// With those of its template, its tile and its class.
    pub properties: Properties,
}

impl Object {
    /// About the bytes that it takes in ROM, without its properties.
    pub(super) fn weight(&self) -> usize {
        let shape = match &self.shape {
            Shape::Polygon(points) | Shape::Polyline(points) => 8 * points.len(),
            Shape::Text(text) => text.len(),
            _ => 0,
        };
        68 + self.name.len() + self.class.len() + self.layer.len() + shape
    }
}

/// The shape of an [`Object`]. Points are pixels of the room.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Shape {
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Vec<[i32; 2]>),
    Polyline(Vec<[i32; 2]>),
    Text(String),
    Tile { flip_x: bool, flip_y: bool },
}

/// How a cell stops a moving box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Collision {
    Open,
    Solid,
    OneWay,
}

/// What a metatile means to the game.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Terrain {
    /// None leaves it to the layers behind.
    pub collision: Option<Collision>,
    /// The tile's class.
    pub kind: String,
    /// The tile's other properties.
    pub properties: Properties,
}
