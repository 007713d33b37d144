//! A sprite in each style, and a sound that moves. A shows the next case.

use vblank::prelude::*;
use vblank::video::Alpha;
use vblank::video::sprite::Placed;

static SHRINE: Image = include_background!("examples/assets/save_counter/shrine.png");
static CRYSTAL: SpriteSheet =
    include_sprite!("examples/assets/save_counter/crystal.png", size = (32, 48));

fn show(gba: &mut Gba, sprite: Placed<'_>) -> Result<(), Error> {
    info!("shown");
    loop {
        gba.display.draw(sprite)?;
        gba.display.commit();
        if gba.keys.poll().pressed(Key::A) {
            return Ok(());
        }
    }
}

#[vblank::test]
fn sprites(mut gba: Gba) -> Result<(), Error> {
    let crystal = Sprite::load(&mut gba.display, &CRYSTAL)?;
    let plain = crystal.at(vec2(96, 48));
    gba.display.set_backdrop(rgb(0, 20, 0));
    show(&mut gba, plain)?;

    let alpha = Alpha::opacity(8);
    gba.display.set_blend(Blend::Alpha { top: Layers::NONE, bottom: Layers::BACKDROP, alpha });
    show(&mut gba, plain.translucent())?;

    gba.display.set_mosaic(vec2(1, 1), vec2(4, 1));
    show(&mut gba, plain)?;
    show(&mut gba, plain.mosaic())?;

    gba.display.blank(Color::BLACK);
    let _shrine = Background::load(&mut gba.display, &SHRINE)?;
    gba.display.set_sprite_window(Some(Layers::BACKGROUNDS));
    show(&mut gba, plain.window())?;
    gba.display.set_sprite_window(None);
    show(&mut gba, plain.window())
}

/// The pad's left and right are the pan.
#[vblank::test]
fn pan(mut gba: Gba) -> ! {
    static SQUARE: [u8; 16] =
        [100, 100, 100, 100, 100, 100, 100, 100, 156, 156, 156, 156, 156, 156, 156, 156];
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let playing = mixer.play(Sound::mono(&SQUARE, 8000).looping(true)).unwrap();
    loop {
        mixer.set_pan(playing, gba.keys.poll().x().into());
        gba.display.commit();
    }
}
