//! Rooms: worlds of metatiles, streamed under a camera, with collision and objects.
//!
//! [`RoomData`] is a room in ROM, and [`Room`] the same on screen. Places are in pixels, or in
//! cells where a name says so. A cell holds one [`Metatile`], a block of 8×8 tiles.

mod animation;
mod camera;
mod changes;
mod data;
mod error;
mod events;
mod grid;
mod layer;
mod loaded;
mod metatile;
mod object;
mod object_sprites;
mod paint;
mod sweep;
mod terrain;
mod world;

pub use animation::TileAnimation;
pub use camera::Camera;
pub use data::{RoomData, RoomLayer};
pub use error::CellError;
pub use events::{Event, Heading, Timeline};
pub use loaded::Room;
pub use metatile::{Metatile, Metatiles};
pub use object::{Object, ObjectDetails, Properties, Shape, Value};
pub use object_sprites::{ObjectPicture, ObjectSprites};
pub use sweep::Moved;
pub use terrain::{Collision, Terrain, Touch};
pub use world::{Map, Place, World};
