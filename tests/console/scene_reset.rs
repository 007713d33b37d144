use vblank::hw::mmio;
use vblank::prelude::*;
use vblank::video::sprite::DrawError;
use vblank::video::{Grade, Window};

static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite");

/// What a commit leaves in the registers that can be read, and in the palette.
fn shown(display: &mut Display) -> impl PartialEq + core::fmt::Debug + use<> {
    display.commit();
    let colors: [_; 16] = core::array::from_fn(|entry| mmio::OBJ_PALETTE.index(entry).read());
    let registers = (mmio::DISPCNT.read(), mmio::WINOUT.read(), mmio::BLDCNT.read());
    (registers, mmio::BG_PALETTE.index(0).read(), colors)
}

#[vblank::test]
fn reset_leaves_the_display_as_before_a_scene_set_it(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let hero = Sprite::load(display, &HERO)?;
    let before = shown(display);
    let settings: [fn(&mut Display); 8] = [
        |display| display.set_backdrop(Color::RED),
        |display| display.fade(Color::WHITE, 9),
        |display| display.set_grade(Grade::NONE.brightness(9)),
        |display| display.set_window(Window::Second, Rect::new(0, 0, 9, 9), Layers::ALL),
        |display| display.set_sprite_window(Some(Layers::ALL)),
        |display| display.set_outside_windows(Layers::ALL),
        |display| display.set_blend(Blend::Darken { layers: Layers::ALL, level: 9 }),
        |display| display.set_visible(Layers::SPRITES, false),
    ];
    for set in settings {
        set(display);
        assert_ne!(shown(display), before);
        display.reset();
        assert_eq!(shown(display), before);
    }

    display.set_flicker(true);
    display.reset();
    let crowd: Result<(), DrawError> = (0..129).try_for_each(|_| display.draw(hero.at(vec2(9, 9))));
    assert!(crowd.is_err());
    Ok(())
}
