//! An island of 2,048 pixels a side from one Tiled map. The pad walks, B runs, and A reads a sign.
//!
//! The map holds the whole game: its tiles say what is solid, and its objects are the doors, the
//! signs, and the areas that the camera stays in. Open `assets/big_world/isle.tmx` to change it.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;
use vblank::room::Object;
use vblank::video::sprite::Placed;
use vblank::video::text::Typewriter;

/// It keeps the artist's palette, in which entries 1 to 4 are the glints on the water.
static ISLE: RoomData = include_room!("examples/assets/big_world/isle.tmx", keep_indices);
static HERO: SpriteSheet = include_sprite!("examples/assets/big_world/hero.aseprite");
static PROMPT: SpriteSheet = include_sprite!("examples/assets/big_world/prompt.png");
static SCROLL: Image = include_background!("examples/assets/big_world/scroll.png", keep_indices);

// Looked up while compiling, so a misspelt name is an error.
const START: Vec2<i32> = ISLE.object("start").unwrap().center();
const FEET: Rect<i32> = HERO.pictures()[0].hitbox("feet").unwrap();
const WALK_UP: &Animation = HERO.animation("up");
const WALK_DOWN: &Animation = HERO.animation("down");
const WALK_RIGHT: &Animation = HERO.animation("right");

struct Hero {
    sprite: Sprite,
    /// The top left corner of its feet, which alone collide.
    position: Vec2<Fixed>,
    animator: Animator,
    faces_left: bool,
}

impl Hero {
    fn center(&self) -> Vec2<i32> {
        self.position.floor() + FEET.size() / 2
    }

    fn walk(&mut self, keys: Keys, room: &Room) {
        let pad = keys.direction();
        match (pad.x, pad.y) {
            (0, 0) => return self.animator.restart(),
            (0, -1) => self.animator.play(WALK_UP),
            (0, _) => self.animator.play(WALK_DOWN),
            _ => self.animator.play(WALK_RIGHT),
        }
        self.animator.update();
        self.faces_left = pad.x < 0;
        let speed = if keys.held(Key::B) { 3 } else { 1 };
        let feet = Rect::at(self.position, FEET.size().into());
        self.position = room.move_box(feet, (pad * speed).into()).position;
    }

    /// The first object of `class` that it stands in.
    fn stands_in(&self, class: &str) -> Option<&'static Object> {
        let center = self.center();
        ISLE.objects().iter().find(|object| object.area.contains(center) && object.is(class))
    }

    /// Puts it at `place`, and the camera on it.
    fn arrive(&mut self, place: Vec2<i32>, camera: &mut Camera) {
        self.position = (place - FEET.size() / 2).into();
        camera.set_bounds(self.stands_in("area").expect("doors lead into areas").area);
        camera.center_on(place);
    }

    fn seen_by(&self, camera: &Camera) -> Placed<'_> {
        let corner = camera.to_screen(self.position.floor() - FEET.position());
        let placed = self.sprite.at(corner).picture(self.animator.picture());
        // Behind the layer of treetops and roofs, whose priority in Tiled is "near".
        placed.flip_x(self.faces_left).priority(Priority::Far)
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut room = Room::load(&mut gba.display, &ISLE)?;
    room.palette().cycle(1..5, 12)?;
    let prompt = Sprite::load(&mut gba.display, &PROMPT)?;
    let sprite = Sprite::stream(&mut gba.display, &HERO)?;
    let animator = Animator::new(WALK_DOWN);
    let mut hero = Hero { sprite, position: START.into(), animator, faces_left: false };
    let mut camera = Camera::new(ISLE.size());
    hero.arrive(START, &mut camera);

    loop {
        let keys = gba.keys.poll();
        hero.walk(keys, &room);
        camera.follow(hero.center());
        room.set_scroll(camera.position())?;

        if let Some(to) = hero.stands_in("door").and_then(|door| door.properties.object("to")) {
            let exit = &ISLE.objects()[to];
            fade(&mut gba.display, hero.seen_by(&camera), 1..=8)?;
            hero.arrive(exit.center(), &mut camera);
            room.set_scroll(camera.position())?;
            info!("{}", exit.name);
            fade(&mut gba.display, hero.seen_by(&camera), (0..8).rev())?;
        }

        if let Some(message) = hero.stands_in("sign").and_then(|sign| sign.properties.text("text"))
        {
            if keys.pressed(Key::A) {
                read(&mut gba, hero.seen_by(&camera), message)?;
            }
            gba.display.draw(prompt.at(camera.to_screen(hero.center()) + vec2(4, -34)))?;
        }
        gba.display.draw(hero.seen_by(&camera))?;
        gba.display.commit();
    }
}

/// Shows a frame for each of these eighths of the way to black.
fn fade(
    display: &mut Display,
    hero: Placed,
    eighths: impl Iterator<Item = u8>,
) -> Result<(), Error> {
    for eighth in eighths {
        display.fade(Color::BLACK, 4 * eighth);
        display.draw(hero)?;
        display.commit();
    }
    Ok(())
}

/// Types `message` on a scroll, which goes when this returns. A turns the page, the pad leaves.
fn read(gba: &mut Gba, hero: Placed, message: &str) -> Result<(), Error> {
    let mut scroll = Background::load(&mut gba.display, &SCROLL)?;
    scroll.set_priority(Priority::Front);
    let style = Style::new(&FONT).palette(scroll.palette()).paper(3).margin(0, 2);
    let mut text = Text::on_background(&mut gba.display, &scroll, Rect::new(2, 14, 26, 5), style)?;
    let mut typewriter = Typewriter::new(message);
    loop {
        typewriter.reveal(&mut text, 1)?;
        gba.display.draw(hero)?;
        gba.display.commit();
        let keys = gba.keys.poll();
        if keys.pressed(Key::PAD) || keys.pressed(Key::A) && typewriter.is_finished() {
            return Ok(());
        } else if keys.pressed(Key::A) {
            typewriter.next_page();
        }
    }
}
