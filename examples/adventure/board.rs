//! The one background that the maps leave free. The bar, dialogue and menus all lie on it.

use vblank::prelude::*;
use vblank::video::text::{Cells, Panel};

use crate::assets::{BLIP, FRAME};

/// Clear, white and its shadow; gold, red, green and grey for `[ink 3]` to `[ink 6]`; the paper.
const COLORS: &[Color] = &[
    Color::BLACK,
    rgb(31, 30, 27),
    rgb(2, 1, 3),
    rgb(31, 26, 8),
    rgb(31, 10, 10),
    rgb(17, 28, 12),
    rgb(14, 13, 18),
    rgb(5, 4, 7),
];
const PAPER: u8 = 7;

pub struct Board(Text);

/// Text in a frame. It goes when it is dropped.
pub struct Card {
    pub text: Text<Cells>,
    _frame: Panel,
}

impl Board {
    pub fn new(display: &mut Display) -> Result<Self, Error> {
        let palette = Palette::load(display, Plane::Backgrounds, COLORS)?;
        palette.set_graded(false);
        Ok(Self(Text::new(display, Rect::new(0, 0, 1, 1), Style::new(&FONT).palette(&palette))?))
    }

    pub fn layer(&self) -> Layers {
        self.0.background().layer()
    }

    pub fn style(&self) -> Style<'_> {
        Style::new(&FONT).palette(self.0.palette()).paper(PAPER).markup().margin(4, 2)
    }

    #[inline(never)]
    pub fn text(
        &self,
        display: &mut Display,
        cells: Rect<i32>,
        style: Style,
    ) -> Result<Text<Cells>, Error> {
        Ok(Text::on_background(display, self.0.background(), cells, style)?)
    }

    pub fn picture(
        &self,
        display: &mut Display,
        cells: Rect<i32>,
        image: &'static Image,
    ) -> Result<Panel, Error> {
        let panel = Panel::load(display, self.0.background(), cells, image)?;
        panel.palette().set_graded(false);
        Ok(panel)
    }

    #[inline(never)]
    pub fn card(&self, display: &mut Display, cells: Rect<i32>) -> Result<Card, Error> {
        let frame = self.picture(display, cells, &FRAME)?;
        Ok(Card { text: self.text(display, frame.inside(), self.style())?, _frame: frame })
    }
}

/// The arrow that the pad moves through a menu.
pub struct Cursor {
    pub index: usize,
    entries: usize,
}

impl Cursor {
    pub const fn new(entries: usize) -> Self {
        Self { index: 0, entries }
    }

    /// Moves by `step` entries, round the ends, on each press or repeat of the pad.
    pub fn steer(&mut self, keys: Keys, step: i32, mixer: &mut Mixer) {
        if step != 0 && keys.repeated(Key::PAD) {
            self.index = (self.index as i32 + step).rem_euclid(self.entries as i32) as usize;
            mixer.play(BLIP.volume(fixed!(0.4)));
        }
    }

    /// What to write before entry `index`.
    pub fn mark(&self, index: usize) -> &'static str {
        if index == self.index { "[ink 3]▶[/ink]" } else { "" }
    }
}
