//! The inventory, over the stopped world.

use core::fmt;

use vblank::prelude::*;

use crate::Console;
use crate::assets::CHIME;
use crate::board::Cursor;
use crate::cast::FindKind;
use crate::progress::Treasure;
use crate::stage::Stage;

const CELLS: Rect<i32> = Rect::new(2, 3, 26, 15);
const ITEMS: [(Treasure, &str); 6] = [
    (Treasure::Sickle, "Sickle"),
    (Treasure::MeadowEmber, "Meadow ember"),
    (Treasure::Lantern, "Lantern"),
    (Treasure::MarshEmber, "Marsh ember"),
    (Treasure::Heart, "Spare heart"),
    (Treasure::CaveEmber, "Cave ember"),
];
const CHOICES: [&str; 3] = ["Go on", "Save", "Quit"];
/// In pixels. A row of items is two lines of text.
const COLUMN: i32 = 92;
const ROW: i32 = 24;

/// Tells whether the player goes on.
pub fn open(stage: &mut Stage, console: &mut Console) -> Result<bool, Error> {
    info!("satchel");
    let mut card = console.board.card(&mut console.gba.display, CELLS)?;
    // Opening so large a card and filling it would take more than one frame.
    stage.show(console)?;
    let mut cursor = Cursor::new(CHOICES.len());
    let mut heading = "Satchel";
    loop {
        let items = fmt::from_fn(|f| {
            (0..).zip(ITEMS).try_for_each(|(index, (treasure, name))| {
                let name = if stage.progress.has(treasure) { name } else { "[ink 6]...[/ink]" };
                let end = if index % 2 == 0 { "" } else { "\n\n" };
                write!(f, "[x {}]{name}{end}", 20 + index % 2 * COLUMN)
            })
        });
        let choices = fmt::from_fn(|f| {
            CHOICES.iter().enumerate().try_for_each(|(index, choice)| {
                write!(f, "[x {}]{}[x {}]{choice}", index * 66, cursor.mark(index), index * 66 + 9)
            })
        });
        card.text.set(format_args!("[ink 3]{heading}[/ink]\n{items}{choices}"))?;
        draw_items(stage, &mut console.gba.display)?;
        let keys = stage.show(console)?;
        cursor.steer(keys, keys.x(), &mut console.mixer);
        match cursor.index {
            _ if keys.pressed(Key::B | Key::START) => return Ok(true),
            1 if keys.pressed(Key::A) => heading = save(stage, console),
            choice if keys.pressed(Key::A) => return Ok(choice == 0),
            _ => {}
        }
    }
}

fn draw_items(stage: &Stage, display: &mut Display) -> Result<(), Error> {
    let corner = CELLS.position() * 8 + vec2(12, 20);
    for (index, (treasure, _)) in (0..).zip(ITEMS) {
        if stage.progress.has(treasure) {
            let picture = FindKind::Treasure(treasure).picture(display.frame());
            let place = corner + vec2(index % 2 * COLUMN, index / 2 * ROW);
            display.draw(stage.sprites.things.at(place).picture(picture))?;
        }
    }
    Ok(())
}

/// Gives what to tell the player.
fn save(stage: &mut Stage, console: &mut Console) -> &'static str {
    stage.progress.position = stage.hero.pixel();
    let Some(saves) = &mut console.saves else { return "This cartridge has no SRAM" };
    if saves.store(console.file, stage.progress).is_err() {
        return "The save failed";
    }
    info!("saved");
    console.mixer.play(CHIME);
    "Saved"
}
