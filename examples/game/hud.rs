//! The bar at the bottom of the screen, and the messages above it. All are texts on one layer.

use core::fmt;

use vblank::prelude::*;
use vblank::video::text::{Cells, Typewriter};

use crate::hero::Hero;
use crate::menu::Menu;
use crate::queen::Queen;

/// The first line of the bar.
pub const TOP: i32 = 144;

/// Clear, white, its shadow, and then the inks below.
const COLORS: &[Color] =
    &[Color::BLACK, rgb(31, 31, 29), rgb(4, 2, 6), rgb(31, 9, 12), rgb(31, 27, 7)];
const RED: u8 = 3;
const GOLD: u8 = 4;

pub struct Hud {
    room: &'static RoomData,
    hearts: Text<Cells>,
    middle: Text<Cells>,
    sparks: Text<Cells>,
    pause: Text<Cells>,
    message: Text,
    typewriter: Typewriter<'static>,
    /// The words of the sign that the hero stands at.
    sign: &'static str,
    _split: Split,
}

impl Hud {
    /// `scene` is the backgrounds that end where the bar starts, as sprites do.
    pub fn load(
        display: &mut Display,
        room: &'static RoomData,
        scene: Layers,
    ) -> Result<Self, Error> {
        let mut split = Split::new(display, TOP)?;
        split.set_visible(scene | Layers::SPRITES, false)?;

        let palette = Palette::load(display, Plane::Backgrounds, COLORS)?;
        let left = Style::new(&FONT).palette(&palette).margin(6, 3);
        let centred = left.align(Align::Center);
        let message = Text::new(display, Rect::new(1, 1, 28, 4), centred)?;
        let mut text =
            |area, style| Text::on_background(display, message.background(), area, style);
        Ok(Self {
            room,
            hearts: text(Rect::new(0, TOP / 8, 7, 2), left.ink(RED))?,
            middle: text(Rect::new(7, TOP / 8, 16, 2), centred)?,
            sparks: text(Rect::new(23, TOP / 8, 7, 2), left.align(Align::Right).ink(GOLD))?,
            pause: text(Rect::new(8, 6, 14, 6), centred)?,
            message,
            typewriter: Typewriter::new(""),
            sign: "",
            _split: split,
        })
    }

    pub fn layer(&self) -> Layers {
        self.message.background().layer()
    }

    pub fn update(&mut self, hero: &Hero, sparks: u16, queen: Option<&Queen>) -> Result<(), Error> {
        self.hearts.set(Hearts(hero.hearts))?;
        match queen {
            Some(queen) => self.middle.set(format_args!("Moth Queen  {}", Hearts(queen.health)))?,
            None => self.middle.set(self.room.properties().text("title").unwrap_or_default())?,
        }
        self.sparks.set(format_args!("{sparks} ★"))?;

        let at = hero.position.floor();
        let sign =
            self.room.objects().iter().find(|object| object.area.contains(at) && object.is("sign"));
        let sign = sign.and_then(|sign| sign.properties.text("text")).unwrap_or_default();
        if self.sign != sign {
            (self.sign, self.typewriter) = (sign, Typewriter::new(sign));
        }
        self.typewriter.reveal(&mut self.message, 2)?;
        Ok(())
    }

    pub fn show_pause(&mut self, menu: Option<&Menu>) -> Result<(), Error> {
        match menu {
            Some(menu) => self.pause.set(format_args!("PAUSED\n{menu}"))?,
            None => self.pause.clear()?,
        }
        Ok(())
    }
}

struct Hearts(usize);

impl fmt::Display for Hearts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.0).try_for_each(|_| f.write_str("♥"))
    }
}
