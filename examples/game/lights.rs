//! What the hero lights: lanterns, to come back to, and the brazier that ends a room.

use vblank::prelude::*;

use crate::hero::{HEARTS, Hero};
use crate::picked::Picked;
use crate::sounds;
use crate::specks::{EMBER, TWINKLE};
use crate::world::World;

static LANTERN: SpriteSheet = include_sprite!("examples/assets/game/lantern.aseprite");
static BRAZIER: SpriteSheet = include_sprite!("examples/assets/game/brazier.aseprite");

/// From a light's foot. It is tall, so that a jump does not miss it.
const REACH: Rect<i32> = Rect::new(-10, -96, 20, 96);

pub struct Lights {
    /// Where the hero starts again. Rooms run rightwards, so every lantern up to here is lit.
    pub checkpoint: Vec2<i32>,
    pub is_goal_lit: bool,
    objects: Picked,
    lantern: Sprite,
    brazier: Sprite,
    /// The two sheets have the same frames and tags.
    dark: Animator,
    lit: Animator,
}

impl Lights {
    #[inline(never)]
    pub fn load(display: &mut Display, room: &RoomData) -> Result<Self, Error> {
        Ok(Self {
            checkpoint: room.object("start").expect("a room has a start").center(),
            is_goal_lit: false,
            objects: Picked::new(room, |it| it.is("lantern") || it.is("goal")),
            lantern: Sprite::load(display, &LANTERN)?,
            brazier: Sprite::load(display, &BRAZIER)?,
            dark: Animator::new(const { LANTERN.animation("dark") }),
            lit: Animator::new(const { LANTERN.animation("lit") }),
        })
    }

    pub fn update(&mut self, hero: &mut Hero, world: &mut World) {
        self.lit.update();
        let body = hero.body();
        for object in self.objects.iter() {
            let foot = object.area.position();
            if hero.hearts == 0 || !REACH.translate(foot).overlaps(body) {
                continue;
            }
            if object.is("lantern") && foot.x > self.checkpoint.x {
                info!("lantern");
                (self.checkpoint, hero.hearts) = (foot, HEARTS);
                world.specks.burst(TWINKLE, foot - vec2(0, 20), 8);
                world.mixer.play(sounds::LANTERN);
            } else if object.is("goal") && !self.is_goal_lit {
                self.is_goal_lit = true;
                world.specks.burst(EMBER, foot - vec2(0, 28), 16);
                world.mixer.stop_music();
                world.mixer.play(sounds::CLEAR);
            }
        }
    }

    pub fn draw(&self, display: &mut Display, world: &World) -> Result<(), Error> {
        for object in self.objects.iter() {
            let foot = object.area.position();
            let (sprite, lit) = match object.class {
                _ if !world.is_in_view(foot) => continue,
                "lantern" => (&self.lantern, foot.x <= self.checkpoint.x),
                "goal" => (&self.brazier, self.is_goal_lit),
                _ => continue,
            };
            let middle = foot - vec2(0, sprite.sheet().size().y / 2);
            display.draw(world.place(sprite, middle, if lit { &self.lit } else { &self.dark }))?;
        }
        Ok(())
    }
}
