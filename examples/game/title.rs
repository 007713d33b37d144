//! The title screen.

use vblank::prelude::*;

use crate::headland::Headland;
use crate::menu::Menu;
use crate::{Console, Progress, ROOMS, hero, sky, sounds};

static LOGO: SpriteSheet = include_sprite!("examples/assets/game/logo.aseprite");

/// Gives the progress to play from.
pub fn show(
    Console { display, keys, mixer }: &mut Console,
    saved: Option<Progress>,
    can_save: bool,
) -> Result<Progress, Error> {
    let saved = saved.filter(|saved| usize::from(saved.room) < ROOMS.len());
    let mut menu =
        Menu::new(if saved.is_some() { &["Continue", "New game"] } else { &["New game"] });
    let mut text =
        Text::new(display, Rect::new(8, 15, 14, 4), Style::new(&FONT).align(Align::Center))?;
    let style = Style::new(&FONT).align(Align::Center);
    let mut notice =
        Text::on_background(display, text.background(), Rect::new(0, 0, 30, 2), style)?;
    if !can_save {
        notice.set("Cannot save: set the cart to SRAM")?;
    }
    let pose = const { hero::SHEET.animation("idle") };
    let mut headland = Headland::load(display, sky::hues_of(&ROOMS[0]), 44, pose)?;
    let logo = Sprite::load(display, &LOGO)?;
    let mut flame = Animator::new(const { LOGO.animation("burn") });
    mixer.play_music(sounds::TITLE_MUSIC);
    info!("title, {} missed frames", display.missed_frames());

    let mut choice = None;
    loop {
        let keys = keys.poll();
        choice = choice.or_else(|| menu.update(keys, mixer));
        text.set(&menu)?;
        flame.update();
        let bob = (Angle::from_degrees(2) * display.frame() as i32).sin() * 3;
        display.draw(logo.centered_at(vec2(112, 42 + bob.round())).picture(flame.picture()))?;
        if headland.show(display, choice.is_none())? {
            return Ok(saved.filter(|_| choice == Some(0)).unwrap_or_default());
        }
    }
}
