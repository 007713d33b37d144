//! The maps, art and sound. Names in them are looked up while compiling, so a misspelt one is an
//! error.

use vblank::include_world;
use vblank::prelude::*;
use vblank::room::{Map, World};

/// Nine maps side by side, and the three behind their doors.
pub static VALLEY: World = include_world!("examples/assets/adventure/valley.world", sprites);
pub const VILLAGE: &Map = VALLEY.map("village").unwrap();

pub static HERO: SpriteSheet = include_sprite!("examples/assets/adventure/hero.aseprite");
pub static SICKLE: SpriteSheet = include_sprite!("examples/assets/adventure/sickle.aseprite");
pub static PEOPLE: SpriteSheet = include_sprite!("examples/assets/adventure/people.aseprite");
pub static FOES: SpriteSheet = include_sprite!("examples/assets/adventure/foes.aseprite");
pub static THINGS: SpriteSheet = include_sprite!("examples/assets/adventure/things.aseprite");
pub static LOGO: SpriteSheet = include_sprite!("examples/assets/adventure/logo.png");

pub static FRAME: Image = include_background!("examples/assets/adventure/frame.png");
pub static CHILD: Image = include_background!("examples/assets/adventure/child.png");
pub static ELDER: Image = include_background!("examples/assets/adventure/elder.png");
pub static FISHER: Image = include_background!("examples/assets/adventure/fisher.png");
pub static SCHOLAR: Image = include_background!("examples/assets/adventure/scholar.png");
pub static SMITH: Image = include_background!("examples/assets/adventure/smith.png");

pub static CAVE_SONG: Music = include_music!("examples/assets/adventure/deep.mod");
pub static HEARTH_SONG: Music = include_music!("examples/assets/adventure/hearth.mod");
pub static VALLEY_SONG: Music = include_music!("examples/assets/adventure/valley.mod");
pub static JINGLE: Music = include_music!("examples/assets/adventure/found.mod");

pub static BLIP: Sound = include_sound!("examples/assets/game/select.wav");
pub static CHIME: Sound = include_sound!("examples/assets/game/spark.wav");
pub static CRUNCH: Sound = include_sound!("examples/assets/game/crate.wav");
pub static FLARE: Sound = include_sound!("examples/assets/game/lantern.wav");
pub static HURT: Sound = include_sound!("examples/assets/game/hurt.wav");
pub static SQUISH: Sound = include_sound!("examples/assets/game/stomp.wav");
pub static SWISH: Sound = include_sound!("examples/assets/game/dash.wav");

/// The sheets that a stage has in VRAM.
pub struct Sprites {
    pub hero: Sprite,
    pub sickle: Sprite,
    pub people: Sprite,
    pub foes: Sprite,
    pub things: Sprite,
}

impl Sprites {
    #[inline(never)]
    pub fn load(display: &mut Display) -> Result<Self, Error> {
        let things = Sprite::load(display, &THINGS)?;
        // Embers and hearts glow at night.
        things.palette().set_graded(false);
        Ok(Self {
            hero: Sprite::load(display, &HERO)?,
            sickle: Sprite::load(display, &SICKLE)?,
            people: Sprite::load(display, &PEOPLE)?,
            foes: Sprite::load(display, &FOES)?,
            things,
        })
    }
}
