//! The opening and the ending. Each is a function that shows its own frames.

use vblank::math::{Ease, Tween};
use vblank::prelude::*;

use crate::assets::{ELDER, FLARE, HEARTH_SONG, VALLEY, VILLAGE};
use crate::cast::{Find, FindKind};
use crate::progress::Treasure;
use crate::stage::{Stage, view_of};
use crate::talk::Talk;
use crate::{Console, story};

const ALTAR: Vec2<i32> = VALLEY.map("stones").unwrap().object("altar").unwrap().center();
const ELDER_PLACE: Vec2<i32> = VILLAGE.object("elder").unwrap().center();

/// The view comes down from the cold altar to the village, and the hero walks up to the elder.
pub fn opening(stage: &mut Stage, console: &mut Console) -> Result<(), Error> {
    let stones = const { VALLEY.map("stones").unwrap() };
    stage.bring_on(stones);
    stage.camera.set_bounds(view_of(stones).union(view_of(VILLAGE)));
    stage.looks_at = Some(ALTAR + vec2(0, 8));
    for _ in 0..40 {
        stage.show(console)?;
    }
    Talk::open(stage, console, None)?.say(
        "For three hundred autumns, a fire among these stones kept the valley safe.[page]Last night \
         the wind[pause 20] [mark rumble][ink 4]blew it out[/ink].",
    )?;
    let view = Tween::new(ALTAR + vec2(0, 8), stage.focus(), 150).ease(Ease::SINE_IN_OUT);
    for focus in view.values() {
        stage.looks_at = Some(focus);
        stage.show(console)?;
    }
    stage.looks_at = None;
    stage.camera.set_bounds(view_of(VILLAGE));
    stage.settle();
    while stage.hero.pixel().y > ELDER_PLACE.y + 15 {
        stage.walk(vec2(0, -1));
        stage.show(console)?;
    }
    stage.walk(Vec2::ZERO);
    let name = stage.progress.name;
    Talk::open(stage, console, Some(&ELDER))?.say(format_args!(
        "There you are, {name}. The wind has scattered our [ink 3]embers[/ink], and there are \
         [ink 4]jellies[/ink] in my cabbages.",
    ))?;
    stage.progress.has_met_the_elder = true;
    story::elder(stage, console)
}

/// The embers circle into the altar, and it lights.
pub fn ending(stage: &mut Stage, console: &mut Console) -> Result<(), Error> {
    console.mixer.change_music(HEARTH_SONG.volume(fixed!(0.7)), 120);
    let bowl = ALTAR - vec2(0, 6);
    let mut turn = Angle::ZERO;
    for radius in Tween::new(fixed!(64), fixed!(0), 200).ease(Ease::QUAD_IN).values() {
        turn += Angle::from_degrees(4);
        stage.cast.finds = (0..3)
            .map(|third| Find {
                kind: FindKind::Treasure(Treasure::CaveEmber),
                position: bowl
                    + vec2(radius, Fixed::ZERO)
                        .rotate(turn + Angle::from_degrees(120 * third))
                        .round(),
                is_guarded: false,
            })
            .collect();
        stage.show(console)?;
    }
    console.mixer.play(FLARE);
    let minutes = stage.progress.frames / 3600;
    // It is morning when the flash fades.
    stage.progress.frames = 0;
    for level in (0..=32).rev().flat_map(|level| [level; 2]) {
        console.gba.display.fade(Color::WHITE, level);
        stage.show(console)?;
    }
    let name = stage.progress.name;
    Talk::open(stage, console, Some(&ELDER))?.say(format_args!(
        "I saw that from the village, {name}, and so did the jellies. They have gone.[page]Come \
         home. There is cabbage soup.",
    ))?;
    info!("ending after {minutes} minutes");
    Talk::open(stage, console, None)?.say(format_args!(
        "[x 88][ink 3]The End[/ink]\n\n{name} relit Emberfall in {minutes} minutes.",
    ))
}
