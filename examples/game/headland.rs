//! The view of the lighthouse, with the hero, that the title and the ending share.

use vblank::prelude::*;

use crate::hero;
use crate::iris::Iris;
use crate::sky::{Hues, Sky};

static CLIFFS: Image = include_background!("examples/assets/game/headland.png");

pub struct Headland {
    pub sky: Sky,
    iris: Iris,
    hero: Sprite,
    spot: Vec2<i32>,
    animator: Animator,
    _cliffs: Background,
}

impl Headland {
    /// The hero stands at `x`, and plays `pose`.
    pub fn load(
        display: &mut Display,
        hues: Hues,
        x: i32,
        pose: &'static Animation,
    ) -> Result<Self, Error> {
        let mut cliffs = Background::load(display, &CLIFFS)?;
        cliffs.set_priority(Priority::Far);
        Ok(Self {
            sky: Sky::load(display, hues)?,
            iris: Iris::shut(),
            hero: Sprite::stream(display, &hero::SHEET)?,
            spot: vec2(x, 116),
            animator: Animator::new(pose),
            _cliffs: cliffs,
        })
    }

    /// Shows one frame. Once `staying` is false the iris closes, and it tells when that is done.
    pub fn show(&mut self, display: &mut Display, staying: bool) -> Result<bool, Error> {
        self.sky.update(0);
        self.animator.update();
        self.iris.update(display, staying, self.spot)?;
        display.draw(self.hero.centered_at(self.spot).picture(self.animator.picture()))?;
        display.commit();
        if self.iris.is_shut() {
            display.blank(Color::BLACK);
        }
        Ok(self.iris.is_shut())
    }
}
