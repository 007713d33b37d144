//! A walk through a world of three layers, beside a HUD. Each frame logs where its view is.

use vblank::prelude::*;
use vblank::room::{Map, ObjectSprites, World};

static VALLEY: World = vblank::include_world!("tests/assets/world/valley.world", sprites);

fn show(
    gba: &mut Gba,
    room: &mut Room,
    sprites: &mut ObjectSprites,
    camera: &Camera,
) -> Result<(), Error> {
    room.set_scroll(camera.position())?;
    for object in room.data().objects().iter().filter(|object| object.visible) {
        if let Some(placed) = sprites.at(object, camera.to_screen(object.bounds().position())) {
            gba.display.draw(placed)?;
        }
    }
    sprites.animate();
    gba.display.commit();
    info!("{} {}", camera.position().x, camera.position().y);
    Ok(())
}

fn walk(mut gba: Gba, slides: bool) -> Result<(), Error> {
    let mut hud = Text::new(&mut gba.display, Rect::new(0, 0, 30, 2), Style::new(&FONT))?;
    let mut map: &Map = const { VALLEY.map("meadow").unwrap() };
    let mut room = Room::load(&mut gba.display, map.room)?;
    let mut sprites = ObjectSprites::load(&mut gba.display, map.room)?;
    let mut camera = Camera::new(if slides { map.area.size() } else { map.room.size() });
    let mut hero = vec2(200, 72);
    for (step, frames) in [(vec2(8, 0), 20), (vec2(0, 8), 20), (vec2(8, 0), 20), (vec2(-8, -4), 50)]
    {
        for _ in 0..frames {
            hero += step;
            let entered = VALLEY.locate(map, hero).filter(|place| place.map.index != map.index);
            if let Some(place) = entered {
                map = place.map;
                hud.set(map.name)?;
                if slides {
                    camera.slide_to(map.area, 8);
                }
            }
            loop {
                camera.follow(hero);
                show(&mut gba, &mut room, &mut sprites, &camera)?;
                if !camera.is_sliding() {
                    break;
                }
            }
        }
    }
    info!("missed {}", gba.display.missed_frames());
    loop {
        gba.display.commit();
    }
}

#[vblank::test]
fn seamless(gba: Gba) -> Result<(), Error> {
    walk(gba, false)
}

#[vblank::test]
fn sliding(gba: Gba) -> Result<(), Error> {
    walk(gba, true)
}

#[vblank::test]
fn hut(mut gba: Gba) -> Result<(), Error> {
    let hut = const { VALLEY.map("hut").unwrap() };
    let outside = Room::load(&mut gba.display, VALLEY.maps()[0].room)?;
    gba.display.commit();
    let mut room = outside.replace(&mut gba.display, hut.room)?;
    let mut sprites = ObjectSprites::load(&mut gba.display, hut.room)?;
    loop {
        show(&mut gba, &mut room, &mut sprites, &Camera::new(hut.room.size()))?;
    }
}
