//! A box of dialogue, with the speaker's portrait.

use core::fmt::Display;

use vblank::prelude::*;
use vblank::video::text::{Cells, Panel, Typewriter};

use crate::Console;
use crate::assets::{BLIP, FRAME};
use crate::board::Cursor;
use crate::stage::Stage;

const HEIGHT: i32 = 7;
const PORTRAIT: i32 = 4;

/// The box stays open until this is dropped.
pub struct Talk<'a, 'b> {
    stage: &'a mut Stage<'b>,
    console: &'a mut Console,
    text: Text<Cells>,
    _portrait: Option<Panel>,
    frame: Panel,
}

impl<'a, 'b> Talk<'a, 'b> {
    /// Opens the box in the half of the screen where the hero is not.
    #[inline(never)]
    pub fn open(
        stage: &'a mut Stage<'b>,
        console: &'a mut Console,
        portrait: Option<&'static Image>,
    ) -> Result<Self, Error> {
        let Console { gba, board, .. } = console;
        let display = &mut gba.display;
        let is_hero_low = (101..=170).contains(&stage.camera.to_screen(stage.hero.pixel()).y);
        let top = if is_hero_low { 2 } else { 20 - HEIGHT };
        let frame = board.picture(display, Rect::new(0, top, 30, HEIGHT), &FRAME)?;
        let mut cells = frame.inside();
        let portrait_cells = Rect::at(cells.position() + vec2(0, 1), vec2(PORTRAIT, PORTRAIT));
        let portrait = portrait.map(|it| board.picture(display, portrait_cells, it)).transpose()?;
        if portrait.is_some() {
            cells.x += PORTRAIT;
            cells.width -= PORTRAIT;
        }
        let text = board.text(display, cells, board.style())?;
        Ok(Self { stage, console, text, _portrait: portrait, frame })
    }

    /// Types `message`, and waits for A.
    pub fn say(&mut self, message: impl Display) -> Result<(), Error> {
        self.type_out(message)?;
        while !self.show()?.pressed(Key::A) {}
        Ok(())
    }

    /// Types `question`, and tells whether the player picks the first answer.
    pub fn ask(
        &mut self,
        question: impl Display,
        [first, second]: [&str; 2],
    ) -> Result<bool, Error> {
        self.type_out(question)?;
        let Console { gba, board, .. } = &mut *self.console;
        let top = if self.frame.inside().y < 10 { 2 + HEIGHT } else { 14 - HEIGHT };
        let mut card = board.card(&mut gba.display, Rect::new(18, top, 12, 6))?;
        let mut cursor = Cursor::new(2);
        loop {
            card.text.set(format_args!(
                "{}[x 9]{first}\n{}[x 9]{second}",
                cursor.mark(0),
                cursor.mark(1)
            ))?;
            let keys = self.show()?;
            cursor.steer(keys, keys.y(), &mut self.console.mixer);
            if keys.pressed(Key::A) {
                return Ok(cursor.index == 0);
            }
        }
    }

    /// A turns a full page, and hurries one that is being typed.
    fn type_out(&mut self, message: impl Display) -> Result<(), Error> {
        let mut typewriter = Typewriter::<320>::format(message)?;
        let mut letters = 1;
        while !typewriter.is_finished() {
            let before = typewriter.position();
            typewriter.reveal(&mut self.text, letters)?;
            if typewriter.position() / 4 != before / 4 {
                self.console.mixer.play(BLIP.volume(fixed!(0.12)).speed(fixed!(1.5)));
            }
            if typewriter.marks().any(|mark| mark == "rumble") {
                self.stage.camera.shake(3, 30);
            }
            let is_pressed = self.show()?.pressed(Key::A);
            if is_pressed && typewriter.is_page_full() {
                typewriter.next_page();
                letters = 1;
            } else if is_pressed {
                letters = 6;
            }
        }
        Ok(())
    }

    fn show(&mut self) -> Result<Keys, Error> {
        self.stage.show(self.console)
    }
}
