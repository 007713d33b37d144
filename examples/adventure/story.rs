//! What people say and give.

use vblank::prelude::*;
use vblank::room::Object;

use crate::assets::{CHILD, ELDER, FISHER, JINGLE, SCHOLAR, SMITH};
use crate::cast::{Find, FindKind};
use crate::progress::Treasure;
use crate::stage::{Exit, Stage};
use crate::talk::Talk;
use crate::{Console, cutscenes};

const LANTERN_PRICE: u8 = 12;

/// The hero has turned to `prop`.
pub fn meet(
    stage: &mut Stage,
    console: &mut Console,
    prop: &Object,
) -> Result<Option<Exit>, Error> {
    match prop.name {
        "altar" if stage.progress.embers() == 3 => {
            cutscenes::ending(stage, console)?;
            return Ok(Some(Exit::ToTitle));
        }
        "altar" => Talk::open(stage, console, None)?.say("The bowl is cold. It has three hollows, each the size of an [ink 3]ember[/ink].")?,
        "elder" => elder(stage, console)?,
        "smith" => smith(stage, console)?,
        "fisher" => fisher(stage, console)?,
        "scholar" => Talk::open(stage, console, Some(&SCHOLAR))?.say(
            "Three embers fell, and I have read where.[page]The jellies of the [ink 5]meadow[/ink] \
             sit on one. One sank among the brambles of the [ink 5]marsh[/ink].[page]The last rolled \
             into the [ink 5]cave[/ink] under the crag.[pause 20] The book says no more, but \
             somebody has drawn a bat.",
        )?,
        "child" => Talk::open(stage, console, Some(&CHILD))?.say(
            "I hid a [ink 4]heart[/ink] in the [ink 5]pinewood[/ink], behind the bushes, and now I \
             can't get at it.[pause 20] You may have it. I have another.",
        )?,
        _ => {
            if let Some(text) = prop.properties.text("text") {
                Talk::open(stage, console, None)?.say(text)?;
            }
        }
    }
    Ok(None)
}

pub fn elder(stage: &mut Stage, console: &mut Console) -> Result<(), Error> {
    let name = stage.progress.name;
    let missing = 3 - stage.progress.embers();
    let has_quest = stage.progress.has_quest;
    let mut talk = Talk::open(stage, console, Some(&ELDER))?;
    if has_quest {
        return match missing {
            0 => talk.say(format_args!("All three! Go [ink 5]north[/ink] to the stones, {name}.")),
            _ => talk.say(format_args!(
                "[ink 3]{missing}[/ink] to go, {name}. Ask in the blue house if you are lost."
            )),
        };
    }
    if !talk.ask(
        format_args!("Will you bring the three [ink 3]embers[/ink] home, {name}?"),
        ["I will", "Not yet"],
    )? {
        return talk.say("Then I shall stand here and get older.");
    }
    talk.say("Bless you. See the smith in the [ink 4]red house[/ink] first. Start opens your satchel, and there you can save.")?;
    drop(talk);
    stage.progress.has_quest = true;
    Ok(())
}

fn smith(stage: &mut Stage, console: &mut Console) -> Result<(), Error> {
    let gives = stage.progress.has_quest && !stage.progress.has(Treasure::Sickle);
    let words = match (stage.progress.has_quest, gives) {
        (false, _) => "The elder wants a word with you. She has been saving it up.",
        (true, true) => {
            "A sword?[pause 25] I make farm tools.[pause 15] But jellies cannot tell the difference."
        }
        (true, false) => {
            "Bushes and pots hide [ink 3]acorns[/ink].[pause 20] Not my pots.[pause 20] Well, also my pots."
        }
    };
    Talk::open(stage, console, Some(&SMITH))?.say(words)?;
    if gives { receive(stage, console, Treasure::Sickle) } else { Ok(()) }
}

fn fisher(stage: &mut Stage, console: &mut Console) -> Result<(), Error> {
    let has_lantern = stage.progress.has(Treasure::Lantern);
    let lacking = LANTERN_PRICE.saturating_sub(stage.progress.acorns);
    let mut talk = Talk::open(stage, console, Some(&FISHER))?;
    if has_lantern {
        return talk.say("Not one bite. I begin to doubt that fish like acorns.");
    }
    let offer = format_args!(
        "My [ink 3]lantern[/ink] is yours for [ink 3]{LANTERN_PRICE} acorns[/ink]. I need the bait."
    );
    if !talk.ask(offer, ["Trade", "No, thanks"])? {
        return talk.say("The [ink 5]cave[/ink] is no lighter for waiting.");
    }
    if lacking > 0 {
        return talk.say(format_args!("I count [ink 4]{lacking}[/ink] too few. Try the bushes."));
    }
    drop(talk);
    stage.progress.acorns -= LANTERN_PRICE;
    receive(stage, console, Treasure::Lantern)
}

/// The hero holds up a treasure, to a jingle after which the song goes on.
pub fn receive(stage: &mut Stage, console: &mut Console, treasure: Treasure) -> Result<(), Error> {
    info!("found {treasure:?}");
    stage.progress.gain(treasure);
    stage.hero.turn(vec2(0, 1));
    console.mixer.play_jingle(JINGLE.volume(fixed!(0.7)));
    stage.cast.held_up = Some(Find {
        kind: FindKind::Treasure(treasure),
        position: stage.hero.pixel() - vec2(0, 24),
        is_guarded: false,
    });
    let embers = stage.progress.embers();
    let mut talk = Talk::open(stage, console, None)?;
    match treasure {
        Treasure::Sickle => {
            talk.say("You have the [ink 3]sickle[/ink]![pause 40] Swing it with Ⓑ.")
        }
        Treasure::Lantern => {
            talk.say("You have the [ink 3]lantern[/ink]![pause 40] It smells of fish.")
        }
        Treasure::Heart => {
            talk.say("You have one more [ink 4]heart[/ink]![pause 40] It is a little sticky.")
        }
        _ => talk.say(format_args!(
            "You have an [ink 3]ember[/ink]![pause 40] That makes {embers} of 3."
        )),
    }?;
    drop(talk);
    stage.cast.held_up = None;
    Ok(())
}
