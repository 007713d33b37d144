//! Hitboxes, pivots, and sprites that are drawn at run time.

use vblank::hw::mmio::OBJ_VRAM;
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::video::sprite::{DrawnSprite, Hitbox, Pivot};

use crate::extremes::{points, rectangles};

/// A picture of 8×8, whose slice is 4×4 at 1, 1 with its pivot at 3, 2.
static HERO: SpriteSheet = include_sprite!("tests/assets/art/pivot.aseprite");
static PALM: Hitbox = HERO.hitbox("hand");
static HAND: Pivot = HERO.pivot("hand");

#[vblank::test]
fn hitboxes_and_pivots_follow_the_flips(mut gba: Gba) -> Result<(), Error> {
    let hero = Sprite::load(&mut gba.display, &HERO)?;
    let corner = vec2(1000, -20);
    for (flip_x, flip_y, palm, hand) in [
        (false, false, vec2(1, 1), vec2(4, 3)),
        (true, false, vec2(3, 1), vec2(3, 3)),
        (false, true, vec2(1, 3), vec2(4, 4)),
        (true, true, vec2(3, 3), vec2(3, 4)),
    ] {
        let placed = hero.at(corner).flip_x(flip_x).flip_y(flip_y);
        assert_eq!(placed.hitbox(PALM), Some(Rect::at(corner + palm, vec2(4, 4))));
        assert_eq!(placed.pivot(HAND), Some(corner + hand));
        assert_eq!(placed.anchor(HAND).pivot(HAND), Some(corner));
    }
    let past_the_last = hero.at(corner).picture(1);
    assert_eq!((past_the_last.hitbox(PALM), past_the_last.pivot(HAND)), (None, None));
    assert!(points().all(|far| hero.at(far).anchor(HAND).pivot(HAND) == Some(far)));
    Ok(())
}

/// The index that OAM and VRAM give a pixel of the screen.
fn shown(at: Vec2<i32>) -> u8 {
    const SIZES: [[(i32, i32); 4]; 3] = [
        [(8, 8), (16, 16), (32, 32), (64, 64)],
        [(16, 8), (32, 8), (32, 16), (64, 32)],
        [(8, 16), (8, 32), (16, 32), (32, 64)],
    ];
    // SAFETY: OAM has 128 entries of four halfwords, and can be read.
    let read =
        |at: usize| i32::from(unsafe { (0x0700_0000 as *const u16).add(at).read_volatile() });
    let entries = (0..128).map(|entry| [0, 1, 2].map(|n| read(4 * entry + n)));
    let mut indices = entries.take_while(|[a, ..]| a & 0x300 == 0).filter_map(|[a, b, c]| {
        let size = SIZES[a as usize >> 14][b as usize >> 14];
        let Vec2 { x, y } = at - vec2(b & 511, a & 255);
        let tile = (c & 1023) + y / 8 * (size.0 / 8) + x / 8;
        let word = || OBJ_VRAM.index((16 * tile + y % 8 * 2 + x % 8 / 4) as usize).read();
        Rect::new(0, 0, size.0, size.1).contains(vec2(x, y)).then(|| word() >> (x % 4 * 4) & 15)
    });
    indices.next().unwrap_or(0) as u8
}

#[vblank::test(frames = 900)]
fn a_drawn_sprite_shows_all_of_its_changes_at_the_commit(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let colors = Palette::load(display, Plane::Sprites, &[Color::RED; 16])?;
    let mut sprite = DrawnSprite::<45, 35>::new(display, &colors)?;
    let mut model = [[0; 48]; 36];
    let assert_shown = |model: &[[u8; 48]; 36]| {
        for (y, row) in (0..).zip(model) {
            assert!((0..).zip(row).all(|(x, &index)| shown(vec2(x, y)) == index), "row {y}");
        }
    };
    let mut rng = Rng::new(6);
    for frame in 0..4 {
        let before = model;
        let mut loads = [0; 6];
        for load in &mut loads {
            let corner = vec2(rng.range(-5..45), rng.range(-5..35));
            let area = Rect::at(corner, vec2(rng.range(0..30), rng.range(0..30)));
            let index = rng.range(0..15) as u8;
            sprite.edit(|sketch| {
                sketch.fill(area, index);
                sketch.set_pixel(corner, 15);
                assert_eq!(sketch.pixel(corner), (corner.x >= 0 && corner.y >= 0).then_some(15));
            })?;
            for at in (0..45 * 35).map(|n| vec2(n % 45, n / 45)) {
                let place = &mut model[at.y as usize][at.x as usize];
                *place = if at == corner {
                    15
                } else if area.contains(at) {
                    index
                } else {
                    *place
                };
            }
            *load = display.queue_load();
        }
        assert_eq!(loads, [loads[0]; 6]);
        if frame > 0 {
            assert_shown(&before);
        }
        display.draw(sprite.at(vec2(0, 0)))?;
        display.commit();
        assert_shown(&model);
    }
    sprite.edit(|sketch| {
        rectangles().for_each(|area| sketch.fill(area, 3));
        assert_eq!(sketch.pixel(vec2(44, 34)), Some(3));
    })?;
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "0 to 15")]
fn a_drawn_sprite_has_16_colours(mut gba: Gba) {
    let colors = Palette::load(&mut gba.display, Plane::Sprites, &[]).unwrap();
    let mut sprite = DrawnSprite::<8, 8>::new(&mut gba.display, &colors).unwrap();
    sprite.edit(|sketch| sketch.set_pixel(vec2(0, 0), 16)).unwrap();
}
