//! One room, from its start to its brazier.

use vblank::prelude::*;

use crate::arena::Arena;
use crate::critter::{self, Critter};
use crate::hero::{self, Hero};
use crate::hud::Hud;
use crate::iris::Iris;
use crate::lights::Lights;
use crate::menu::Menu;
use crate::signs::Signs;
use crate::sky::{self, Sky};
use crate::specks::{self, DUST, EMBER};
use crate::world::World;
use crate::{Console, Progress, sounds, watch};

const MAX_CRITTERS: usize = 16;

/// The water's surface, from the bottom of a room.
const WATER_DEPTH: i32 = 26;

/// How many frames the scene stays after the hero has gone out, or has lit the brazier.
const LINGER: u32 = 70;

/// Gives the progress after the room, or nothing if the player quits.
pub fn play(
    Console { display, keys, mixer }: &mut Console,
    data: &'static RoomData,
    progress: Progress,
) -> Result<Option<Progress>, Error> {
    mixer.play_music(sounds::STAGE_MUSIC);
    let lights = Lights::load(display, data)?;
    let world = World::load(display, data, mixer, progress.sparks)?;
    let sky = Sky::load(display, sky::hues_of(data))?;
    // The stack is quick only while it fits in IWRAM, so this frame is kept small: the stage is made
    // in place, the loaders are not inlined, and the largest parts are in EWRAM.
    let mut stage = Stage {
        hud: Hud::load(display, data, world.room.layers() | sky.layer())?,
        world,
        hero: Hero::standing_at(lights.checkpoint),
        critters: [None; MAX_CRITTERS],
        arena: Arena::new(data),
        signs: Signs::new(data),
        lights,
        sky,
        hero_sprite: Sprite::stream(display, &hero::SHEET)?,
        critter_sprite: Sprite::load(display, &critter::SHEET)?,
        speck_sprite: Sprite::load(display, &specks::SHEET)?,
        frames: progress.frames,
    };
    stage.restart()?;
    let mut iris = Iris::shut();
    let mut lingered = 0;
    info!("room {}, {} sparks", progress.room, progress.sparks);
    loop {
        let pad = keys.poll();
        let is_over = stage.hero.hearts == 0 || stage.lights.is_goal_lit;
        lingered = if is_over { lingered + 1 } else { 0 };
        if pad.pressed(Key::START) && iris.is_open() && !is_over {
            if !stage.pause(display, keys)? {
                display.blank(Color::BLACK);
                return Ok(None);
            }
        } else {
            stage.update(display, if is_over { Keys::default() } else { pad })?;
        }
        let hero_on_screen = stage.world.camera.to_screen(stage.hero.position.floor());
        iris.update(display, lingered < LINGER, hero_on_screen)?;
        stage.draw(display)?;
        display.commit();

        if iris.is_shut() {
            display.blank(Color::BLACK);
            if stage.lights.is_goal_lit {
                let (sparks, frames) = (stage.world.sparks, stage.frames);
                return Ok(Some(Progress { room: progress.room + 1, sparks, frames }));
            }
            stage.restart()?;
        }
    }
}

struct Stage<'a> {
    world: World<'a>,
    hero: Hero,
    critters: [Option<Critter>; MAX_CRITTERS],
    arena: Arena,
    signs: Signs,
    lights: Lights,
    hud: Hud,
    sky: Sky,
    hero_sprite: Sprite,
    critter_sprite: Sprite,
    speck_sprite: Sprite,
    frames: u32,
}

impl Stage<'_> {
    /// Puts the hero at the last lantern, and the enemies back. Sparks and crates stay gone.
    #[inline(never)]
    fn restart(&mut self) -> Result<(), Error> {
        let world = &mut self.world;
        let mut spawns = world.room.data().objects().iter().filter_map(Critter::new);
        self.critters.fill_with(|| spawns.next());
        assert!(spawns.next().is_none(), "a room has over {MAX_CRITTERS} critters");
        self.hero = Hero::standing_at(self.lights.checkpoint);
        self.arena.end_fight(world)?;
        world.camera.center_on(self.hero.focus());
        world.room.set_scroll(world.camera.position())?;
        Ok(())
    }

    #[inline(never)]
    fn update(&mut self, display: &mut Display, keys: Keys) -> Result<(), Error> {
        let Self { hero, world, .. } = self;
        let was_alight = hero.hearts > 0;
        if was_alight {
            hero.update(keys, world);
            world.touch(hero)?;
        }
        for critter in self.critters.iter_mut().flatten() {
            critter.update(hero, world);
        }
        self.arena.update(display, hero, world)?;
        self.lights.update(hero, world);

        let in_water = hero.position.y.floor() > world.room.data().size().y - WATER_DEPTH;
        if was_alight && (hero.hearts == 0 || in_water) {
            info!("out");
            hero.hearts = 0;
            world.specks.burst(if in_water { DUST } else { EMBER }, hero.position.floor(), 12);
            world.mixer.play(sounds::HURT.speed(fixed!(0.6)));
        }
        watch::update(hero, &self.critters, self.arena.queen.as_ref());

        world.specks.update();
        world.camera.follow(self.arena.focus(hero.focus()));
        world.room.set_scroll(world.camera.position())?;
        world.room.animate()?;
        self.sky.update(world.camera.position().x);
        self.hud.update(hero, world.sparks, self.arena.queen.as_ref())?;
        self.signs.update(display, &self.hud, hero.position.floor())?;
        self.frames += 1;
        Ok(())
    }

    /// What is drawn first is in front.
    fn draw(&self, display: &mut Display) -> Result<(), Error> {
        let world = &self.world;
        self.hero.draw(display, &self.hero_sprite, world)?;
        for speck in world.specks.iter() {
            display.draw(world.place(
                &self.speck_sprite,
                speck.position.floor(),
                &speck.animator,
            ))?;
        }
        if let Some(queen) = &self.arena.queen {
            queen.draw(display, &self.speck_sprite, world)?;
        }
        for critter in self.critters.iter().flatten() {
            critter.draw(display, &self.critter_sprite, world)?;
        }
        self.lights.draw(display, world)
    }

    /// Holds the scene, dimmed, under a menu. Tells whether the player goes on.
    fn pause(&mut self, display: &mut Display, keys: &mut Keypad) -> Result<bool, Error> {
        info!("paused");
        self.world.mixer.pause_music();
        self.world.mixer.play(sounds::SELECT);
        display.set_blend(Blend::Darken { layers: !self.hud.layer(), level: 9 });
        let mut menu = Menu::new(&["Resume", "Quit to title"]);
        let mut text = self.hud.open_box(display, Rect::new(9, 6, 12, 5))?;
        let choice = loop {
            text.set(format_args!("PAUSED\n{menu}"))?;
            self.draw(display)?;
            display.commit();
            if let Some(choice) = menu.update(keys.poll(), self.world.mixer) {
                break choice;
            }
        };
        display.set_blend(Blend::Off);
        self.world.mixer.resume_music();
        Ok(choice == 0)
    }
}
