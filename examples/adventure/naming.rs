//! Entering a name.

use vblank::prelude::*;

use crate::Console;
use crate::assets::{BLIP, FRAME};
use crate::board::Cursor;
use crate::progress::Name;

const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const COLUMNS: usize = 13;
const CELLS: Rect<i32> = Rect::new(1, 8, 28, 12);
/// From one letter to the next, in pixels.
const STEP: Vec2<i32> = vec2(15, 12);

/// Ends the title's scene and gives the name, or gives nothing if the player goes back.
pub fn ask(console: &mut Console) -> Result<Option<Name>, Error> {
    let Console { gba, board, .. } = console;
    let display = &mut gba.display;
    let frame = board.picture(display, CELLS, &FRAME)?;
    let inside = frame.inside();
    let mut field = board.text(display, Rect { height: 2, ..inside }, board.style())?;
    let grid_cells = Rect::new(inside.x, inside.y + 2, inside.width, inside.height - 2);
    let mut grid = board.text(display, grid_cells, board.style())?;
    let mut arrow = Text::sprite::<32, 16>(display, Style::new(&FONT))?;
    arrow.palette().set_color(1, rgb(31, 26, 8));
    arrow.palette().set_graded(false);
    arrow.set("▶")?;

    // The rows unroll, one a frame.
    for (row, letters) in (0..).zip(LETTERS.chunks(COLUMNS)) {
        console.gba.display.keep_sprites();
        console.gba.display.commit();
        for (column, &letter) in (0..).zip(letters) {
            grid.set_pen(vec2(column, row).scale(STEP) + vec2(11, 2));
            write!(grid, "{}", char::from(letter))?;
        }
    }
    grid.set_pen(vec2(4, 2 + 4 * STEP.y));
    write!(grid, "[ink 6]Ⓐ add[x 70]Ⓑ erase[right 198]Start: done")?;

    let mut cursor = Cursor::new(LETTERS.len());
    let mut name = Name::default();
    loop {
        field.set(format_args!("Your name: [ink 3]{name}[/ink]_"))?;
        let place = vec2(cursor.index % COLUMNS, cursor.index / COLUMNS).map(|it| it as i32);
        let display = &mut console.gba.display;
        display.keep_sprites();
        display.draw(arrow.at(grid_cells.position() * 8 + place.scale(STEP) + vec2(4, 2)))?;
        let keys = console.next_frame();
        cursor.steer(keys, keys.x() + keys.y() * COLUMNS as i32, &mut console.mixer);
        if keys.pressed(Key::A) {
            name.push(LETTERS[cursor.index].into());
            console.mixer.play(BLIP);
        } else if keys.pressed(Key::B) && name.pop().is_none() {
            return Ok(None);
        } else if keys.pressed(Key::START) {
            if name.is_empty() {
                "Wren".chars().for_each(|letter| name.push(letter));
            }
            console.end_scene();
            return Ok(Some(name));
        }
    }
}
