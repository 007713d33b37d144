//! The title screen, with its three files.

use core::fmt;

use vblank::math::{Ease, Tween};
use vblank::prelude::*;
use vblank::save::SaveError;

use crate::assets::{BLIP, HEARTH_SONG, LOGO, VILLAGE};
use crate::board::Cursor;
use crate::progress::{Name, Progress, Tally};
use crate::{Console, FILES, light, naming};

/// What the title says of a file.
enum Summary {
    Empty,
    /// It is whole, and not of this version of the game. Playing it would lose it.
    Unreadable,
    Played {
        name: Name,
        hearts: Tally,
        embers: Tally,
        minutes: u32,
    },
}

/// Fills in `progress`, which is that of a new game, from the file that the player chooses.
#[inline(never)]
pub fn show(console: &mut Console, progress: &mut Progress) -> Result<(), Error> {
    let display = &mut console.gba.display;
    let mut room = Room::load(display, VILLAGE.room)?;
    room.set_scroll(VILLAGE.area.position() + vec2(72, 0))?;
    let logo = Sprite::load(display, &LOGO)?;
    logo.palette().set_graded(false);
    display.set_grade(light::DUSK);
    console.mixer.play_music(HEARTH_SONG.volume(fixed!(0.7)));
    info!("title, {} missed frames", display.missed_frames());

    let summaries = core::array::from_fn(|file| Summary::of(console, file));
    let mut height = Tween::new(-24, 34, 70).ease(Ease::BOUNCE_OUT);
    loop {
        console.file = choose(console, &summaries, |display| {
            height.update();
            Ok(display.draw(logo.centered_at(vec2(120, height.value())))?)
        })?;
        if let Summary::Played { .. } = summaries[console.file] {
            // Reading a save takes time that the fade hides.
            console.end_scene();
            return Ok(load(console, console.file, progress)?);
        }
        if let Some(name) = naming::ask(console)? {
            progress.name = name;
            return Ok(());
        }
    }
}

/// Gives the file that the player picks. `draw` adds the rest of each frame.
fn choose(
    console: &mut Console,
    summaries: &[Summary; FILES],
    mut draw: impl FnMut(&mut Display) -> Result<(), Error>,
) -> Result<usize, Error> {
    let (heading, cells) = match console.saves {
        Some(_) => ("", Rect::new(3, 12, 24, 7)),
        None => ("[ink 4]No SRAM: games cannot be saved[/ink]\n", Rect::new(3, 10, 24, 9)),
    };
    let mut card = console.board.card(&mut console.gba.display, cells)?;
    let mut cursor = Cursor::new(FILES);
    loop {
        card.text.set(fmt::from_fn(|f| {
            summaries.iter().enumerate().try_for_each(|(file, summary)| {
                let start = if file == 0 { heading } else { "\n" };
                write!(f, "{start}{}[x 10]{summary}", cursor.mark(file))
            })
        }))?;
        draw(&mut console.gba.display)?;
        let keys = console.next_frame();
        cursor.steer(keys, keys.y(), &mut console.mixer);
        let is_playable = !matches!(summaries[cursor.index], Summary::Unreadable);
        if keys.pressed(Key::A | Key::START) && is_playable {
            console.mixer.play(BLIP);
            return Ok(cursor.index);
        }
    }
}

/// A loaded value passes through the stack, so this keeps that out of its callers' frames.
#[inline(never)]
fn load(console: &mut Console, file: usize, progress: &mut Progress) -> Result<(), SaveError> {
    *progress = console.saves.as_mut().ok_or(SaveError::Blank)?.load(file)?;
    Ok(())
}

impl Summary {
    fn of(console: &mut Console, file: usize) -> Self {
        let mut progress = vblank::in_ewram!(Progress = Progress::new());
        match load(console, file, &mut progress) {
            Ok(()) => Self::Played {
                name: progress.name,
                hearts: Tally::hearts(&progress),
                embers: Tally::embers(&progress),
                minutes: progress.frames / 3600,
            },
            Err(SaveError::Blank | SaveError::Corrupt) => Self::Empty,
            Err(_) => Self::Unreadable,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("New game"),
            Self::Unreadable => f.write_str("[ink 6]From another version[/ink]"),
            Self::Played { name, hearts, embers, minutes } => {
                write!(f, "{name}[x 62]{hearts}[x 106]{embers}[right 168]{minutes} min")
            }
        }
    }
}
