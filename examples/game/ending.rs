//! The ending: the lighthouse burns again, and night turns to day.

use vblank::prelude::*;
use vblank::video::text::Typewriter;
use vblank::video::{FULL, mix};

use crate::headland::Headland;
use crate::sky::{self, Hues};
use crate::{Console, Progress, ROOMS, hero, sounds};

static LAMP: SpriteSheet = include_sprite!("examples/assets/game/lamp.aseprite");

const DAWN: Hues = [rgb(5, 11, 22), rgb(14, 19, 28), rgb(31, 26, 19)];
const STORY: &str =
    "The beacon burns again,\nand the boats find their way home.\nWell done, little Wick!";

pub fn show(
    Console { display, keys, mixer }: &mut Console,
    progress: Progress,
) -> Result<(), Error> {
    let style = Style::new(&FONT).align(Align::Center);
    let mut story = Text::new(display, Rect::new(0, 1, 25, 5), style)?;
    let mut score =
        Text::on_background(display, story.background(), Rect::new(9, 15, 12, 4), style)?;
    let (sparks, seconds) = (progress.sparks, progress.frames / 60);
    score.set(format_args!("{sparks} ★\n{}:{:02}", seconds / 60, seconds % 60))?;
    let night = sky::hues_of(&ROOMS[1]);
    let mut headland =
        Headland::load(display, night, 188, const { hero::SHEET.animation("cheer") })?;
    let lamp = Sprite::load(display, &LAMP)?;
    let mut glow = Animator::new(const { LAMP.animation("glow") });
    let mut typewriter = Typewriter::new(STORY);
    mixer.play_music(sounds::TITLE_MUSIC.fade_in(120));
    info!("ending, {sparks} sparks");

    let mut staying = true;
    for age in 0_u32.. {
        let daylight = (age / 12).min(FULL.into()) as u8;
        headland.sky.paint([0, 1, 2].map(|hue| mix(night[hue], DAWN[hue], daylight)));
        typewriter.reveal(&mut story, (age % 3 == 0).into())?;
        staying &= !(keys.poll().pressed(Key::A | Key::START) && typewriter.is_finished());
        glow.update();
        display.draw(lamp.centered_at(vec2(212, 61)).picture(glow.picture()))?;
        if headland.show(display, staying)? {
            break;
        }
    }
    Ok(())
}
