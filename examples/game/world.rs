//! The room, and what everything in it shares.

use vblank::prelude::*;
use vblank::room::Metatile;
use vblank::rt::InEwram;
use vblank::video::sprite::Placed;

use crate::hero::Hero;
use crate::sounds;
use crate::specks::{DUST, SPLINTER, Specks, TWINKLE};

pub struct World<'a> {
    pub room: Room,
    pub camera: Camera,
    pub specks: InEwram<Specks>,
    pub mixer: &'a mut Mixer,
    /// How many sparks the hero has picked up.
    pub sparks: u16,
}

impl<'a> World<'a> {
    #[inline(never)]
    pub fn load(
        display: &mut Display,
        data: &'static RoomData,
        mixer: &'a mut Mixer,
        sparks: u16,
    ) -> Result<Self, Error> {
        let room = Room::load(display, data)?;
        let mut camera = Camera::new(room.data().size());
        camera.set_dead_zone(vec2(24, 12));
        camera.set_lag(8);
        Ok(Self { room, camera, specks: vblank::in_ewram!(Specks = Specks::new()), mixer, sparks })
    }

    /// `sprite` with its middle on a pixel of the room, behind any text.
    pub fn place<'s>(&self, sprite: &'s Sprite, at: Vec2<i32>, animator: &Animator) -> Placed<'s> {
        let placed = sprite.centered_at(self.camera.to_screen(at));
        placed.picture(animator.picture()).priority(Priority::Near)
    }

    /// Whether `pixel` is on screen, or about to be.
    pub fn is_in_view(&self, pixel: Vec2<i32>) -> bool {
        Rect::new(-32, -48, 304, 256).contains(self.camera.to_screen(pixel))
    }

    /// Acts on the tiles that the hero touches, by their class in Tiled.
    pub fn touch(&mut self, hero: &mut Hero) -> Result<(), Error> {
        let body = hero.body();
        let ahead = body.translate(vec2(hero.facing * 5, 0));
        while let Some(cell) = self.take("spark", body)? {
            self.sparks += 1;
            self.specks.burst(TWINKLE, cell.center(), 3);
            self.mixer.play(sounds::SPARK);
        }
        while hero.is_dashing()
            && let Some(cell) = self.take("crate", ahead)?
        {
            self.specks.burst(SPLINTER, cell.center(), 6);
            self.camera.shake(3, 10);
            self.mixer.play(sounds::CRATE);
        }

        // Thorns and springs fill only the lower half of their cells.
        let above_feet = vec2(body.center().x, body.bottom() - 8);
        match self.room.kind_at(above_feet) {
            "thorns" => hero.hurt(self),
            "spring" if !hero.is_rising() => {
                hero.throw(fixed!(7));
                self.specks.burst(DUST, above_feet, 5);
                self.mixer.play(sounds::SPRING);
            }
            _ => {}
        }
        Ok(())
    }

    /// Removes a tile of `kind` that `area` touches, and tells where it was.
    fn take(&mut self, kind: &str, area: Rect<i32>) -> Result<Option<Rect<i32>>, Error> {
        let Some(touch) = self.room.touching(area).find(|touch| touch.terrain.kind == kind) else {
            return Ok(None);
        };
        self.room.set_cell(touch.layer, touch.cell, Metatile::EMPTY)?;
        Ok(Some(self.room.data().cell_area(touch.cell)))
    }
}
