//! A palette flash that colours the boss and nothing else. A strikes.
//!
//! The HUD is drawn in the boss's colours, but owns a copy of them. Start makes it share the boss's
//! bank instead, the classic fault: its shadow then flashes too.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;
use vblank::video::palette::Flash;

static SWAMP: Image = include_background!("examples/assets/boss_flash/swamp.png");
static BOSS: SpriteSheet = include_sprite!("examples/assets/boss_flash/boss.png", keep_indices);
static HUD: SpriteSheet = include_sprite!("examples/assets/boss_flash/hud.png", keep_indices);

const fn grey(level: u8) -> Color {
    rgb(level, level, level)
}

/// Four entries go grey on every other frame. The empty set stands for their usual colours.
static HIT: Flash = Flash::new(&[7, 10, 11, 14], &[&[grey(18), grey(22), grey(31), grey(22)], &[]]);

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let _swamp = Background::load(display, &SWAMP)?;
    let boss = Sprite::load(display, &BOSS)?;
    let hud = Sprite::load(display, &HUD)?;

    let (mut hover, mut shares_bank) = (Angle::ZERO, false);
    loop {
        let keys = gba.keys.poll();
        if keys.pressed(Key::A) {
            boss.palette().flash(&HIT, 32)?;
        }
        shares_bank ^= keys.pressed(Key::START);
        hover += Angle::from_degrees(3);

        let hud_colors = if shares_bank { boss.palette() } else { hud.palette() };
        display.draw(hud.at(vec2(0, 0)).palette(hud_colors))?;
        display.draw(boss.at(vec2(56, 30 + (hover.sin() * 4).round())))?;
        display.commit();
    }
}
