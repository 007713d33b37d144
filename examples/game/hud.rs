//! The bar at the bottom of the screen, and the boxes of text above it. All share one layer.

use core::fmt;

use vblank::prelude::*;
use vblank::video::text::Cells;

use crate::hero::Hero;
use crate::queen::Queen;

/// The first line of the bar.
pub const TOP: i32 = 144;

/// Clear, white, its shadow, and then the entries below.
const COLORS: &[Color] =
    &[Color::BLACK, rgb(31, 31, 29), rgb(4, 2, 6), rgb(31, 9, 12), rgb(31, 27, 7), rgb(5, 3, 9)];
const RED: u8 = 3;
const GOLD: u8 = 4;
const PAPER: u8 = 5;

pub struct Hud {
    title: &'static str,
    hearts: Text,
    middle: Text<Cells>,
    sparks: Text<Cells>,
    /// What the texts show, so that most frames format nothing.
    shown: Option<Figures>,
    _split: Split,
}

#[derive(Clone, Copy, PartialEq)]
struct Figures {
    hearts: usize,
    sparks: u16,
    queen: Option<usize>,
}

impl Hud {
    /// `scene` is the backgrounds that end where the bar starts, as sprites do.
    #[inline(never)]
    pub fn load(display: &mut Display, room: &RoomData, scene: Layers) -> Result<Self, Error> {
        let mut split = Split::new(display, TOP)?;
        split.set_visible(scene | Layers::SPRITES, false)?;

        let palette = Palette::load(display, Plane::Backgrounds, COLORS)?;
        let style = Style::new(&FONT).palette(&palette).margin(6, 3);
        let cells = |x, width| Rect::new(x, TOP / 8, width, 2);
        let hearts = Text::new(display, cells(0, 7), style.ink(RED))?;
        let mut text = |area, style| Text::on_background(display, hearts.background(), area, style);
        Ok(Self {
            title: room.properties().text("title").expect("a room has a title"),
            middle: text(cells(7, 16), style.align(Align::Center))?,
            sparks: text(cells(23, 7), style.align(Align::Right).ink(GOLD))?,
            hearts,
            shown: None,
            _split: split,
        })
    }

    pub fn layer(&self) -> Layers {
        self.hearts.background().layer()
    }

    pub fn update(&mut self, hero: &Hero, sparks: u16, queen: Option<&Queen>) -> Result<(), Error> {
        let figures = Figures { hearts: hero.hearts, sparks, queen: queen.map(|it| it.health) };
        if self.shown.replace(figures) == Some(figures) { Ok(()) } else { self.show(figures) }
    }

    #[inline(never)]
    fn show(&mut self, Figures { hearts, sparks, queen }: Figures) -> Result<(), Error> {
        self.hearts.set(Hearts(hearts))?;
        match queen {
            Some(health) => self.middle.set(format_args!("Moth Queen  {}", Hearts(health)))?,
            None => self.middle.set(self.title)?,
        }
        self.sparks.set(format_args!("{sparks} ★"))?;
        Ok(())
    }

    /// An empty box over `cells`, which stays until it is dropped.
    pub fn open_box(&self, display: &mut Display, cells: Rect<i32>) -> Result<Text<Cells>, Error> {
        let style = Style::new(&FONT).palette(self.hearts.palette()).paper(PAPER);
        let style = style.align(Align::Center).margin(4, 3);
        Ok(Text::on_background(display, self.hearts.background(), cells, style)?)
    }
}

struct Hearts(usize);

impl fmt::Display for Hearts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.0).try_for_each(|_| f.write_str("♥"))
    }
}
