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
mod ground;
mod kept;
mod layer;
mod layer_list;
mod loaded;
mod metatile;
mod movement;
mod mover;
mod object;
mod object_sprites;
mod paint;
mod picture;
mod piece;
mod reach;
mod scroll;
mod shapes;
mod sharing;
mod sweep;
mod terrain;
mod world;

pub use animation::TileAnimation;
pub use camera::Camera;
pub use data::{RoomData, RoomLayer};
pub use error::CellError;
pub use events::{Event, Heading, Timeline};
pub use kept::KeptCells;
pub use loaded::Room;
pub use metatile::{Metatile, Metatiles};
pub use movement::{Movement, Obstacle};
pub use object::{Object, ObjectDetails, Properties, Shape, Value};
pub use object_sprites::{ObjectPicture, ObjectSprites};
pub use sweep::Moved;
pub use terrain::{Collision, Terrain, Touch};
pub use world::{Map, Place, World};

/// Checks that these are the first fields of a struct, and follow each other with no gap, for
/// assembly that loads them in one instruction.
#[cfg(target_os = "none")]
macro_rules! in_order {
    ($record:ty: $($field:ident),*) => {
        const _: () = {
            const fn size<T>(_: fn(&$record) -> &T) -> usize {
                size_of::<T>()
            }
            let mut offset = 0;
            $(
                assert!(core::mem::offset_of!($record, $field) == offset);
                offset += size(|record| &record.$field);
            )*
            assert!(offset % 4 == 0);
        };
    };
}
#[cfg(target_os = "none")]
use in_order;
