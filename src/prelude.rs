//! What most games use: `use vblank::prelude::*`.

pub use crate::audio::{Mixer, Music, Sound};
pub use crate::input::{Key, Keypad, Keys};
pub use crate::math::{Angle, Fixed, Rect, Vec2, fixed, vec2};
pub use crate::room::{Camera, Room, RoomData};
pub use crate::save::{Memory as _, Save};
pub use crate::video::raster::{self, Lines, PerLine, Split, Target};
pub use crate::video::sprite::{Animation, Animator, Sprite, SpriteSheet};
pub use crate::video::text::{Align, FONT, Style, Text};
pub use crate::video::{Background, Blend, Color, Display, Image, Layers};
pub use crate::video::{Palette, Plane, Priority, rgb};
pub use crate::{Error, Gba, info};
pub use crate::{include_background, include_music, include_room, include_sound, include_sprite};
