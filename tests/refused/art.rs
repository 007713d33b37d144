use vblank::video::text::Font;
use vblank::video::{BitmapImage, Image, SpriteSheet};
use vblank::{include_background, include_bitmap, include_font, include_sprite};

static A: Image = include_background!("tests/assets/art/none.png"); //~ error: tests/assets/art/none.png is not there: paths count from the folder of Cargo.toml
static B: Image = include_background!("Cargo.toml"); //~ error: Cargo.toml is not a PNG, BMP or Aseprite image: check the path
static C: Image = include_background!("tests/assets/art/indexed.bmp", keep_indices, colors = 16); //~ indexed.bmp, tile at 0,0 has colours outside entries 1 to 15 of one bank: use 256 colours
static D: SpriteSheet = include_sprite!("tests/assets/art/banks.png", colors = 16); //~ banks.png, as a sprite, has 36 colours; a bank holds 15
static E: SpriteSheet = include_sprite!("tests/assets/art/banks.png", size = (16, 16)); //~ is 100×60 pixels, which is not whole pictures of 16×16
static F: BitmapImage = include_bitmap!("tests/assets/art/indexed.bmp", lz77); //~ remove `lz77`
static G: Font = include_font!("tests/assets/art/blocks.ttf"); //~ blocks.ttf needs one size
static Q: Image = include_background!("tests/assets/art/blocks.ttf"); //~ is a TrueType font, not an image: check the path, or give it to `include_font!`
static R: vblank::audio::Sound = vblank::include_sound!("tests/assets/art/banks.png"); //~ is a PNG image, not a sound
static S: vblank::audio::Music = vblank::include_music!("tests/assets/art/hero.aseprite"); //~ is an Aseprite file, not music
static T: Font = include_font!("tests/assets/rooms/cellar.tmx", pixels = 12); //~ is a Tiled file, not a font

static H: Image = include_background!(banks); //~ expected a path from the crate's root
static I: Image = include_background!("a.png", colours = 16); //~ there is no option `colours`, only `quiet`, `colors`
static J: Image = include_background!("a.png", colors = 32); //~ write this as `colors = 16` or `colors = 256`
static K: Image = include_background!("a.png", lz77, lz77); //~ `lz77` is given twice
static L: Image = include_background!("a.png", affine = true); //~ `affine` takes no value
static M: Image = include_background!("a.png", transparent = 0x1FF00FF); //~ write this as `transparent = 0xFF00FF`
static N: SpriteSheet = include_sprite!("a.png", size = (0, 8)); //~ write this as `size = (16, 24)`

static O: Image = include_background!("tests/assets/art/faint.png"); //~ faint.png, pixel at 0,0 is partly transparent
static P: Image = include_background!("tests/assets/art/faint.png", quiet);
