//! The game in play, in one room at a time: the valley's nine maps, a house or the cave.

use vblank::math::Rng;
use vblank::prelude::*;
use vblank::room::{Map, Metatile, Place};
use vblank::rt::InEwram;
use vblank::video::text::Cells;

use crate::assets::{self, Sprites, VALLEY, VILLAGE};
use crate::cast::{Burst, Cast, FindKind};
use crate::hero::Hero;
use crate::light::Light;
use crate::progress::{Progress, Tally, Treasure};
use crate::{Console, cutscenes, satchel, story, watch};

const THINGS_LAYER: usize = VILLAGE.room.layer_index("Things").unwrap();
const STUBBLE: Metatile = VILLAGE.room.metatile("stubble").unwrap();
const BAR_HEIGHT: i32 = 16;
const SLIDE_SPEED: u8 = 6;

/// How play in a room ends.
pub enum Exit {
    Door(Place),
    Fainted,
    ToTitle,
}

pub struct Stage<'a> {
    pub progress: &'a mut Progress,
    pub hero: Hero,
    pub camera: Camera,
    /// What the camera follows instead of the hero.
    pub looks_at: Option<Vec2<i32>>,
    pub cast: &'a mut Cast,
    pub sprites: &'a Sprites,
    light: Light,
    room: &'a mut Room,
    bar: Text<Cells>,
    /// What the bar shows: the map, hearts, embers and acorns.
    shown: Option<(usize, u8, u8, u8)>,
    rng: Rng,
    /// How far the scene still is from having faded in.
    darkness: u8,
}

/// Goes from room to room until the game is won or given up.
#[inline(never)]
pub fn play(console: &mut Console, progress: &mut Progress) -> Result<(), Error> {
    let sprites = Sprites::load(&mut console.gba.display)?;
    let mut cast = vblank::in_ewram!(Cast = Cast::new());
    let mut room = None;
    loop {
        let Console { gba, board, .. } = console;
        let display = &mut gba.display;
        let map = progress.map();
        let mut stage = Stage {
            hero: Hero::at(progress.position),
            camera: Camera::new(map.room.size()),
            looks_at: None,
            cast: &mut cast,
            sprites: &sprites,
            light: Light::of(display, map, board.layer())?,
            room: load_room(display, &mut room, map)?,
            bar: board.text(display, Rect::new(0, 0, 30, BAR_HEIGHT / 8), board.style())?,
            shown: None,
            rng: Rng::new(progress.frames),
            darkness: 32,
            progress,
        };
        stage.arrive(console)?;
        let exit = stage.play(console)?;
        console.end_scene();
        match exit {
            Exit::Door(place) => progress.move_to(place.map, place.position),
            Exit::Fainted => progress.wake_in_the_village(),
            Exit::ToTitle => return Ok(()),
        }
        InEwram::reset(&mut cast);
    }
}

/// Every room is on one tileset, which stays in VRAM from one to the next.
#[inline(never)]
fn load_room<'a>(
    display: &mut Display,
    room: &'a mut Option<Room>,
    map: &Map,
) -> Result<&'a mut Room, Error> {
    let next = match room.take() {
        Some(last) => last.replace(display, map.room)?,
        None => Room::load(display, map.room)?,
    };
    Ok(room.insert(next))
}

impl Stage<'_> {
    #[inline(never)]
    fn arrive(&mut self, console: &mut Console) -> Result<(), Error> {
        let Console { gba, mixer, .. } = console;
        let map = self.progress.map();
        self.progress.cut_bushes.restore(map.room_index as u16, self.room)?;
        self.cast.load_art(&mut gba.display, map)?;
        self.bring_on(map);
        self.settle();
        self.camera.set_bounds(view_of(map));
        self.camera.center_on(self.focus());
        let song = match self.light {
            Light::Sky => assets::VALLEY_SONG,
            Light::Hearth => assets::HEARTH_SONG,
            Light::Dark(_) => assets::CAVE_SONG,
        };
        mixer.change_music(song.volume(fixed!(0.6)), 20);
        Ok(())
    }

    fn play(&mut self, console: &mut Console) -> Result<Exit, Error> {
        if !self.progress.has_met_the_elder {
            cutscenes::opening(self, console)?;
        }
        loop {
            watch::show(self);
            let keys = self.show(console)?;
            self.progress.frames += 1;
            if keys.pressed(Key::START) && self.darkness == 0 {
                if !satchel::open(self, console)? {
                    return Ok(Exit::ToTitle);
                }
            } else if keys.pressed(Key::A) {
                let ahead = self.hero.feet().translate(self.hero.facing * 8);
                if let Some(prop) = self.cast.prop_touching(ahead)
                    && let Some(exit) = story::meet(self, console, prop)?
                {
                    return Ok(exit);
                }
            } else if keys.pressed(Key::B)
                && self.progress.has(Treasure::Sickle)
                && self.hero.start_swing()
            {
                console.mixer.play(assets::SWISH.volume(fixed!(0.5)));
            }
            self.walk(keys.direction());
            self.cut(&mut console.mixer)?;
            self.move_foes(&mut console.mixer);
            self.pick_up(console)?;
            if let Some(exit) = self.travel(console)? {
                return Ok(exit);
            }
        }
    }

    /// Shows a frame, and gives the keys for the next.
    pub fn show(&mut self, console: &mut Console) -> Result<Keys, Error> {
        let display = &mut console.gba.display;
        let progress = &*self.progress;
        self.camera.follow(self.looks_at.unwrap_or(self.focus()));
        self.room.set_scroll(self.camera.position())?;
        self.room.animate()?;
        self.cast.animate();
        self.cast.draw(display, self.sprites, &self.camera)?;
        self.hero.draw(display, self.sprites, &self.camera)?;
        let lamp = self.camera.to_screen(self.hero.pixel()) - vec2(0, 6);
        self.light.update(display, progress.frames, lamp, progress.has(Treasure::Lantern));
        if self.darkness > 0 {
            self.darkness -= 2;
            display.fade(Color::BLACK, self.darkness);
        }
        let status = (progress.map().index, progress.hearts, progress.embers(), progress.acorns);
        if self.shown.replace(status) != Some(status) {
            self.bar.set(format_args!(
                "{}[x 52]{}[x 86]{}[right 232]Acorns [ink 3]{}[/ink]",
                Tally::hearts(progress),
                Tally::embers(progress),
                progress.map().properties.text("title").unwrap_or_default(),
                progress.acorns,
            ))?;
        }
        Ok(console.next_frame())
    }

    /// Takes the hero through a door, or slides to the map that it has walked into.
    fn travel(&mut self, console: &mut Console) -> Result<Option<Exit>, Error> {
        let map = self.progress.map();
        let feet = self.hero.feet();
        let mut doors = map.objects.iter().filter(|object| object.area.overlaps(feet));
        if let Some(place) = doors.find_map(|door| VALLEY.destination(door)) {
            return Ok(Some(Exit::Door(place)));
        }
        let place = VALLEY.locate(map, self.hero.pixel());
        if let Some(place) = place.filter(|place| place.map.index != map.index) {
            self.progress.move_to(place.map, place.position);
            self.bring_on(place.map);
            self.camera.slide_to(view_of(place.map), SLIDE_SPEED);
            while self.camera.is_sliding() {
                self.show(console)?;
            }
            self.settle();
        }
        Ok((self.progress.hearts == 0).then_some(Exit::Fainted))
    }

    /// Where the camera looks to have the hero in the middle of the view.
    pub fn focus(&self) -> Vec2<i32> {
        self.hero.pixel() - vec2(0, BAR_HEIGHT)
    }

    pub fn walk(&mut self, pad: Vec2<i32>) {
        self.hero.update(pad, &self.cast.ground(self.room));
    }

    pub fn bring_on(&mut self, map: &'static Map) {
        self.cast.enter(map, self.progress, &mut self.rng);
    }

    /// Lets go of any map but the hero's.
    pub fn settle(&mut self) {
        let map = self.progress.map();
        self.cast.retain_props(|_, area| map.area.overlaps(area));
        info!("map {}", map.name);
    }

    /// Whatever the sickle meets: bushes, pots and foes.
    fn cut(&mut self, mixer: &mut Mixer) -> Result<(), Error> {
        let Some(cut) = self.hero.cut(self.sprites) else { return Ok(()) };
        // One a frame spreads the work of a wide swing.
        let bush = self.room.touching(cut).find(|touch| touch.terrain.kind == "bush");
        if let Some(cell) = bush.map(|bush| bush.cell) {
            let number = self.progress.map().room_index as u16;
            self.progress.cut_bushes.set_cell(number, self.room, THINGS_LAYER, cell, STUBBLE)?;
            let find = self.rng.chance(fixed!(0.4)).then_some(FindKind::Acorn);
            self.cast.burst(Burst::Leaves, self.room.data().cell_area(cell).center(), find);
            mixer.play(assets::CRUNCH.volume(fixed!(0.5)).speed(fixed!(1.5)));
        }
        if let Some(pot) = self.cast.prop_touching(cut).filter(|prop| prop.is("pot")) {
            self.cast.retain_props(|prop, _| !core::ptr::eq(prop, pot));
            self.cast.burst(Burst::Smoke, pot.center(), Some(FindKind::Acorn));
            mixer.play(assets::CRUNCH.volume(fixed!(0.6)));
        }
        for foe in &mut self.cast.foes {
            if !foe.is_reeling() && foe.body().overlaps(cut) {
                foe.hit(self.hero.facing);
                mixer.play(assets::SQUISH.volume(fixed!(0.6)));
            }
        }
        Ok(())
    }

    fn move_foes(&mut self, mixer: &mut Mixer) {
        let home = self.progress.map().area;
        self.cast.move_foes(self.hero.position, self.room, home, &mut self.rng);
        let feet = self.hero.feet();
        let biter =
            self.cast.foes.iter().find(|foe| !foe.is_reeling() && foe.body().overlaps(feet));
        if biter.is_some_and(|foe| self.hero.hurt(foe.position)) {
            self.progress.hearts -= 1;
            mixer.play(assets::HURT.volume(fixed!(0.6)));
        }
        let Some(index) = self.cast.foes.iter().position(|foe| foe.is_beaten()) else { return };
        let foe = self.cast.foes.swap_remove(index);
        let find = if self.rng.chance(fixed!(0.4)) { FindKind::Heart } else { FindKind::Acorn };
        self.cast.burst(Burst::Smoke, foe.position.floor(), Some(find));
        if self.cast.foes.is_empty() {
            for find in self.cast.finds.iter_mut().filter(|find| find.is_guarded) {
                find.is_guarded = false;
                mixer.play(assets::FLARE.volume(fixed!(0.6)));
            }
        }
    }

    fn pick_up(&mut self, console: &mut Console) -> Result<(), Error> {
        let reach = self.hero.feet().inflate(vec2(6, 6));
        let finds = &mut self.cast.finds;
        let Some(index) = finds.iter().position(|it| !it.is_guarded && reach.contains(it.position))
        else {
            return Ok(());
        };
        let progress = &mut *self.progress;
        match finds.swap_remove(index).kind {
            FindKind::Acorn => progress.acorns = (progress.acorns + 1).min(99),
            FindKind::Heart => progress.hearts = (progress.hearts + 1).min(progress.most_hearts()),
            FindKind::Treasure(treasure) => return story::receive(self, console, treasure),
        }
        console.mixer.play(assets::CHIME.volume(fixed!(0.4)));
        Ok(())
    }
}

/// Where the camera may look: the bar covers the top of the screen.
pub fn view_of(map: &Map) -> Rect<i32> {
    let area = map.area;
    Rect::new(area.x, area.y - BAR_HEIGHT, area.width, area.height + BAR_HEIGHT)
}
