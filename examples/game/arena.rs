//! The fight with the queen: the gates, the camera and the music around it.

use vblank::prelude::*;
use vblank::room::Metatile;

use crate::hero::Hero;
use crate::queen::Queen;
use crate::sounds;
use crate::world::World;

pub struct Arena {
    /// Where the queen waits, if the room has one and she is not beaten.
    area: Option<Rect<i32>>,
    /// Only during the fight.
    pub queen: Option<Queen>,
}

impl Arena {
    pub fn new(room: &RoomData) -> Self {
        Self { area: room.object("arena").map(|arena| arena.area), queen: None }
    }

    pub fn update(
        &mut self,
        display: &mut Display,
        hero: &mut Hero,
        world: &mut World,
    ) -> Result<(), Error> {
        let Some(area) = self.area else { return Ok(()) };
        if let Some(queen) = &mut self.queen {
            queen.update(hero, world)?;
            if queen.is_gone() {
                self.area = None;
                self.end_fight(world)?;
            }
        } else if hero.body().x > area.x + 32 {
            info!("fight");
            self.queen = Some(Queen::new(display, area)?);
            set_gates(&mut world.room, true)?;
            world.camera.shake(4, 20);
            world.mixer.play(sounds::SLAM);
            world.mixer.play_music(sounds::BOSS_MUSIC);
        }
        Ok(())
    }

    /// Opens the gates, whoever has won.
    pub fn end_fight(&mut self, world: &mut World) -> Result<(), Error> {
        if self.queen.take().is_some() {
            set_gates(&mut world.room, false)?;
            world.mixer.play_music(sounds::STAGE_MUSIC.fade_in(120));
        }
        Ok(())
    }

    /// Where the camera should look: during the fight, mostly at the arena's middle.
    pub fn focus(&self, hero: Vec2<i32>) -> Vec2<i32> {
        match (&self.queen, self.area) {
            (Some(_), Some(area)) => area.center() + vec2((hero.x - area.center().x) / 4, 0),
            _ => hero,
        }
    }
}

fn set_gates(room: &mut Room, shut: bool) -> Result<(), Error> {
    let data = room.data();
    let layer = data.layer_index("Ground").expect("an arena has a Ground layer");
    let bars = data.metatile("gate").expect("an arena has a gate tile");
    for gate in data.objects().iter().filter(|object| object.is("gate")) {
        for y in (gate.area.y..gate.area.bottom()).step_by(data.cell_size().y as usize) {
            let cell = data.cell_at(vec2(gate.area.x, y));
            room.set_cell(layer, cell, if shut { bars } else { Metatile::EMPTY })?;
        }
    }
    Ok(())
}
