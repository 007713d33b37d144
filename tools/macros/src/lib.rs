//! The procedural macros of `vblank`, which exports them.

mod entry;
mod include;
mod manual;
mod placement;
mod save;
mod test;

use proc_macro::TokenStream;
use syn::parse_macro_input;
use vblank_assets::kind::Purpose;

use placement::Ram;

/// Marks the function that runs at boot.
///
/// It takes `gba: Gba` or nothing, and returns `!`, nothing or `Result<(), Error>`. An error goes
/// to the panic screen; any other return leaves the last picture up.
///
/// `#[entry(stack = 40_000)]` says how many bytes of stack the game needs, for a game that recurses
/// deeply. The stack gets them in IWRAM if they fit there, and otherwise lies in the slower EWRAM.
#[proc_macro_attribute]
pub fn entry(options: TokenStream, main: TokenStream) -> TokenStream {
    report(entry::expand(options.into(), &parse_macro_input!(main)))
}

/// Marks a test that `cargo test` runs on the emulated console, from a fresh boot and under the
/// hardware checks. Its target needs `harness = false` in `Cargo.toml`.
///
/// It takes `gba: Gba` or nothing, and returns nothing or a `Result`. `#[should_panic]` and
/// `#[ignore]` work as usual.
///
/// | Option | Effect |
/// |---|---|
/// | `frames = 3000` | The time limit, which is otherwise 600 frames |
/// | `keys = "10:a+up,20:"` | Holds A and Up from frame 10 after boot until frame 20 |
/// | `keys = "@tests/bug.keys"` | Replays what `cargo run -- --record` kept |
/// | `stack = 40_000` | Gives it this many bytes of stack, in EWRAM if IWRAM has fewer |
/// | `clock = "2024-02-29 23:59:58"` | Gives the cartridge a clock; `"flat"` gives one that lost its power |
/// | `allow(late_write, ..)` | Lets hardware checks fail, by the names that their failures show |
#[proc_macro_attribute]
pub fn test(options: TokenStream, test: TokenStream) -> TokenStream {
    report(test::expand(options.into(), parse_macro_input!(test)))
}

/// For vblank's own reference.
#[doc(hidden)]
#[proc_macro]
pub fn manual_page(path: TokenStream) -> TokenStream {
    report(manual::expand(&parse_macro_input!(path)))
}

/// Puts a function or a static in IWRAM, the fast 32 KiB, where statics are by default.
///
/// A function becomes ARM code. The compiler inlines into it only what is `#[inline(always)]`, so
/// anything else that it calls, iterators included, runs from ROM: `vblank size` warns of that.
#[proc_macro_attribute]
pub fn iwram(options: TokenStream, item: TokenStream) -> TokenStream {
    report(placement::expand(Ram::Internal, options.into(), &parse_macro_input!(item)))
}

/// Puts a static or a function in EWRAM, the slow 256 KiB.
///
/// With `#[ewram(zeroed)]`, a static that starts as all zeros takes no room in the ROM.
#[proc_macro_attribute]
pub fn ewram(options: TokenStream, item: TokenStream) -> TokenStream {
    report(placement::expand(Ram::External, options.into(), &parse_macro_input!(item)))
}

/// Converts a PNG, BMP or Aseprite file to a `video::Image`, for a tiled background.
///
/// The path counts from the crate's root. Tiles are stored once, mirror images included, and use
/// banks of 16 colours where those fit. Options follow the path:
///
/// | Option | Effect |
/// |---|---|
/// | `affine` | For an `AffineBackground`: 256 colours, no flips |
/// | `colors = 16`, `colors = 256` | That depth, or an error |
/// | `keep_indices` | Keeps an indexed file's palette in its order |
/// | `palette = "file"`, `palette = ["a", "b"]` | Takes the palette of these files, to share it |
/// | `transparent = 0xFF00FF`, `index0`, `none` | Which pixels to make transparent |
/// | `lz77` | Compresses the pixels |
/// | `quiet` | Accepts the file's warnings |
#[proc_macro]
pub fn include_background(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Image, include::art::background)
}

/// Converts a Tiled map, `.tmx` or JSON, to a `room::RoomData`.
///
/// It takes the options of [`include_background!`], and these:
///
/// | Option | Effect |
/// |---|---|
/// | `merge = "Group"`, `merge = "A+B"`, `merge = ["Group", "A+B"]` | Makes one layer of each of these groups or lists of layers |
/// | `whole` | Keeps all of it in VRAM, so that raster effects can scroll it freely |
/// | `images` | Makes backgrounds of its image layers |
/// | `shapes` | Makes only the collision shapes of its tiles block, for slopes and parts of cells |
/// | `sprites` | Keeps the pictures of its tile objects, for `room::ObjectSprites` |
/// | `project = "file"` | Takes classes from this Tiled project instead of the nearest |
#[proc_macro]
pub fn include_room(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Map, include::room::room)
}

/// Converts a Tiled `.world` file or a map, and every map that its doors lead to, to a `room::World`.
///
/// The maps of a `.world` file become one room, and rooms on one tileset share their tiles. It takes
/// the options of [`include_room!`], for all maps, and these:
///
/// | Option | Effect |
/// |---|---|
/// | `with = "file"`, `with = ["a", "b"]` | Adds these maps and `.world` files |
/// | `apart` | Makes each map a room of its own, instead of joining it with its neighbours |
#[proc_macro]
pub fn include_world(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Map, include::room::world)
}

/// Converts a PNG, BMP or Aseprite file to a `video::BitmapImage`, for modes 3 and 5.
///
/// It has the options of [`include_background!`] but `affine`. With `colors = 256`, `keep_indices`
/// or `palette` it is for mode 4. `keep_transparency` marks its transparent pixels for
/// `Bitmap::draw_except`.
#[proc_macro]
pub fn include_bitmap(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Image, include::art::bitmap)
}

/// Converts a PNG, BMP or Aseprite file to a `video::SpriteSheet`.
///
/// Aseprite's frames become pictures, its tags animations and its slices hitboxes and pivots. A picture that
/// is not of a hardware size is cut into several sprites. It has the options of
/// [`include_background!`] but `affine`, and these:
///
/// | Option | Effect |
/// |---|---|
/// | `size = (16, 24)` | Divides an image into pictures, row by row |
/// | `keep_timing` | Keeps each animation's whole length, instead of rounding each step by itself |
/// | `seamless` | Cuts each picture so that with `double_size` it has no hole at any angle, at scales of 0.25 to 1.25 |
/// | `max_scale = 2` | The same up to another scale, of 1 to 4 |
#[proc_macro]
pub fn include_sprite(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Image, include::art::sprite)
}

/// Converts a WAV file to an `audio::Sound`, with its loop points. With the feature `ogg` it also
/// takes Ogg Vorbis.
///
/// | Option | Effect |
/// |---|---|
/// | `rate = 31536` | The rate to resample to, 18157 if not given. The mixer's own sounds best |
/// | `keep_rate` | Leaves a file with a lower rate at its own: less ROM, and a harsher sound |
/// | `mono` | Mixes stereo down, for half the ROM and one channel |
/// | `quiet` | Accepts the file's warnings |
#[proc_macro]
pub fn include_sound(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Sound, include::audio::sound)
}

/// Converts a tracker's song or a recording to an `audio::Music`: a MOD, XM, S3M, IT or WAV file, or with the
/// feature `ogg`, Ogg Vorbis.
///
/// | Option | Effect |
/// |---|---|
/// | `rate = 31536` | The mixer's rate, 18157 if not given. Drums are cut down to it, and recordings resampled |
/// | `keep_level` | Keeps a song as loud or quiet beside others as its composer made it |
/// | `gain = 0.8` | Multiplies the level |
/// | `order = 4` | Starts a song at this place in its list of patterns, counted from 0 |
/// | `voices = 12` | The most notes of an IT or S3M that sound at once, 32 if not given. The quietest give way |
/// | `seekable` | Makes seeking in a song quick, for some ROM |
/// | `mono` | Mixes a stereo recording down, for half the ROM and cycles |
/// | `loop_start = 4.8`, `loop_end = 62.4` | A recording's loop in seconds, in place of the file's |
/// | `quiet` | Accepts the file's warnings, such as an effect that is ignored |
#[proc_macro]
pub fn include_music(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Music, include::audio::music)
}

/// The palette of an indexed PNG, BMP or Aseprite file in its order, as a `&[Color]`.
///
/// These are the colours that `palette = "file"` gives an asset.
#[proc_macro]
pub fn include_colors(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Image, include::art::colors)
}

/// Makes a struct or an enum fit to store in a save slot.
///
/// Fields are stored in order, and a variant as its discriminant, which must be 0 to 255. Names are
/// not stored. A type that has changed since a release takes `#[save(version = 2, from = Older)]`,
/// and needs `From<Older>`; the older type may name a still older one.
#[proc_macro_derive(Save, attributes(save))]
pub fn derive_save(item: TokenStream) -> TokenStream {
    report(save::expand(parse_macro_input!(item)))
}

/// Converts a TrueType or OpenType font, or a grid of characters in an image, to a `text::Font`.
///
/// The path counts from the crate's root. Options follow it:
///
/// | Option | Effect |
/// |---|---|
/// | `pixels = 12` | For TrueType: the pixels to an em |
/// | `size = (8, 12)` | For an image: the size of a cell |
/// | `chars = "0123456789"` | The characters instead of space to `~`; in an image, row by row |
/// | `extra = "éàü"` | More characters; in an image, those of the following cells |
/// | `chars_from = ["file.txt"]` | For TrueType: adds the characters that these files use |
/// | `transparent = 0xFF00FF`, `index0` | For an opaque image: the paper, if it is not the top left pixel's colour |
/// | `monospace` | For an image: each character is as wide as its cell |
/// | `shadow`, `outline` | Adds that edge to a font of one colour |
/// | `quiet` | Accepts the file's warnings |
#[proc_macro]
pub fn include_font(input: TokenStream) -> TokenStream {
    include::expand(input, Purpose::Font, include::font::expand)
}

fn report(expansion: syn::Result<proc_macro2::TokenStream>) -> TokenStream {
    expansion.unwrap_or_else(syn::Error::into_compile_error).into()
}
