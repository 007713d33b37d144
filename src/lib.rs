//! A Game Boy Advance SDK: stable Rust, no heap, no `unsafe` in games, and raster effects that
//! combine.
//!
//! # A whole program
//!
//! This game moves a sprite with the pad. `vblank new` makes a project to put it in, and
//! `cargo run` plays it in an emulator: [a first game](manual::first_game) has the steps.
//!
//! ```no_run
//! #![no_std]
//! #![no_main]
//! # extern crate std;
//! use vblank::prelude::*;
//!
//! // The picture is converted to the console's format while the game compiles.
//! static PLANE: SpriteSheet = include_sprite!("examples/assets/mode7/plane.png");
//!
//! #[vblank::entry]
//! fn main(mut gba: Gba) -> Result<(), Error> {
//!     let plane = Sprite::load(&mut gba.display, &PLANE)?;
//!     let mut position = vec2(104, 64);
//!     loop {
//!         position += gba.keys.poll().direction();
//!         gba.display.draw(plane.at(position))?;
//!         gba.display.commit();
//!     }
//! }
//! # mod host { #[unsafe(no_mangle)] extern "C" fn main() {} }
//! ```
//!
//! Four ideas in it run through the whole crate.
//!
//! - **The hardware is a value.** `main` is given the one [`Gba`], and lends its fields to whatever
//!   needs them.
//! - **A frame is shown whole.** The console draws its screen 60 times a second, and rests between
//!   pictures for a moment called *VBlank*. A game changes what it likes when it likes, and
//!   [`commit`](video::Display::commit) puts all of it on screen in the next VBlank.
//! - **Loaded things are values too.** `plane` owns a piece of video memory, and frees it when it
//!   is dropped. So a scene is a function, and returning from it clears the screen.
//! - **Nothing fails silently.** The console is small, and capacities are fixed. What does not fit
//!   is an [`Error`] that says what to do, and one that `main` returns is shown on the screen.
//!
//! # Where things are
//!
//! | For | Module | Start with | Manual |
//! |---|---|---|---|
//! | Sprites, backgrounds and colours | [`video`] | [`Display`](video::Display), [`Sprite`](video::Sprite) | [Frames](manual::frames), [assets](manual::assets) |
//! | Effects that change from line to line | [`video::raster`] | [`PerLine`](video::raster::PerLine) | [Raster effects](manual::raster) |
//! | Text, dialogue and menus | [`video::text`] | [`Text`](video::text::Text) | [Text](manual::text) |
//! | Tiled maps, the camera and collision | [`room`] | [`Room`](room::Room) | [Rooms](manual::rooms) |
//! | Music and sound | [`audio`] | [`Mixer`](audio::Mixer) | [Sound](manual::sound) |
//! | The keys | [`input`] | [`Keypad`](input::Keypad) | [Hardware](manual::hardware) |
//! | Playing with others over a cable | [`link`] | [`Link`](link::Link), [`Lockstep`](link::Lockstep) | [Link play](manual::link) |
//! | Saved games | [`save`] | [`Slots`](save::Slots) | [Saves](manual::saves) |
//! | The clock, rumble and sleep | [`cartridge`], [`power`] | [`Clock`](cartridge::Clock) | [Cartridge](manual::cartridge) |
//! | Fractions, angles and vectors | [`math`] | [`Fixed`](math::Fixed) | [Numbers](manual::math) |
//! | Interrupts, large state and the log | [`rt`] | [`in_ewram!`], [`info!`] | [Hardware](manual::hardware) |
//! | Timers, DMA and raw registers | [`hw`] | [`Timer`](hw::timer::Timer) | [Hardware](manual::hardware) |
//!
//! The [`prelude`] has what most games use, and the [`manual`] has every page.

#![cfg_attr(not(test), no_std)]

extern crate self as vblank;
#[cfg(not(any(test, target_os = "none")))]
extern crate std;

pub mod audio;
pub mod cartridge;
mod far;
pub mod hw;
pub mod input;
pub mod link;
#[cfg(doc)]
pub mod manual;
pub mod math;
mod peripherals;
pub mod power;
pub mod prelude;
pub mod room;
pub mod rt;
pub mod save;
pub mod video;

pub use peripherals::Gba;
pub use rt::error::Error;
/// An image for a tiled background.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// static TITLE: Image = include_background!("tests/assets/art/screen.png", lz77);
/// ```
///
pub use vblank_macros::include_background;
/// An image for a bitmap.
///
/// ```no_run
/// use vblank::video::BitmapImage;
///
/// static TITLE: BitmapImage = vblank::include_bitmap!("tests/assets/art/screen.png");
/// ```
///
pub use vblank_macros::include_bitmap;
/// An image's palette.
///
/// ```no_run
/// use vblank::video::Color;
///
/// static NIGHT: &[Color] = vblank::include_colors!("tests/assets/art/indexed.bmp");
/// ```
///
pub use vblank_macros::include_colors;
/// A font file, or a grid of letters in an image.
///
/// ```no_run
/// use vblank::video::text::Font;
///
/// static BLOCKS: Font = vblank::include_font!("tests/assets/art/blocks.ttf", pixels = 8, chars = "ac");
/// ```
///
pub use vblank_macros::include_font;
/// A song or a recording.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// static SONG: Music = include_music!("examples/assets/water/still_water.xm");
/// ```
///
pub use vblank_macros::include_music;
/// A sound effect.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// static LASER: Sound = include_sound!("examples/assets/jukebox/laser.wav");
/// ```
///
pub use vblank_macros::include_sound;
/// An image or an Aseprite file as a sprite sheet.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite");
/// static WALK: &Animation = HERO.animation("walk");
/// ```
///
pub use vblank_macros::include_sprite;

/// Where a game starts.
///
/// ```no_run
/// #![no_std]
/// #![no_main]
/// # extern crate std;
/// use vblank::prelude::*;
///
/// #[vblank::entry]
/// fn main(mut gba: Gba) {
///     gba.display.set_backdrop(Color::BLUE);
///     gba.display.commit();
/// }
/// # mod host { #[unsafe(no_mangle)] extern "C" fn main() {} }
/// ```
///
pub use vblank_macros::entry;
/// A large static, out of the stack's way.
///
/// ```no_run
/// use vblank::rt::irq::Shared;
///
/// #[vblank::ewram(zeroed)]
/// static SEEN: Shared<[u8; 40_000]> = Shared::new(&[], [0; _]);
/// ```
///
pub use vblank_macros::ewram;
/// A function that has to be fast.
///
/// ```no_run
/// #[vblank::iwram]
/// fn fall(heights: &mut [i32; 128]) {
///     let mut index = 0;
///     while index < heights.len() {
///         heights[index] += 2;
///         index += 1;
///     }
/// }
/// ```
///
pub use vblank_macros::iwram;
/// A test on the emulated console.
///
/// ```no_run
/// use vblank::prelude::*;
///
/// #[vblank::test(keys = "10:a")]
/// fn a_press_arrives(mut gba: Gba) {
///     while !gba.keys.poll().pressed(Key::A) {
///         gba.display.commit();
///     }
/// }
/// # fn main() {}
/// ```
///
pub use vblank_macros::test;

/// A Tiled map as a room.
///
/// ```
/// use vblank::prelude::*;
///
/// static HUT: RoomData = include_room!("tests/assets/world/hut.tmx", merge = "Ground+Bushes");
///
/// assert_eq!(HUT.object("mat").unwrap().center(), vec2(120, 128));
/// ```
///
pub use vblank_macros::include_room;

/// Many Tiled maps on shared tiles.
///
/// ```
/// use vblank::room::World;
///
/// static VALLEY: World = vblank::include_world!("tests/assets/world/valley.world");
///
/// let door = VALLEY.map("lake").unwrap().object("door").unwrap();
/// assert_eq!(VALLEY.destination(door).unwrap().map.name, "hut");
/// ```
///
pub use vblank_macros::include_world;

/// The same few cases on every run, so that a property test is quick and never flaky.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases: 128,
        rng_seed: proptest::test_runner::RngSeed::Fixed(0x6BA),
        failure_persistence: None,
        ..Default::default()
    }
}
