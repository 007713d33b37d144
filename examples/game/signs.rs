//! The words of signposts, typed into a box at the top of the screen.

use vblank::prelude::*;
use vblank::room::Object;
use vblank::rt::InEwram;
use vblank::video::text::{Cells, Typewriter};

use crate::hud::Hud;
use crate::picked::Picked;

/// How many frames the box stays once the hero has run past.
const LINGER: u32 = 60;

pub struct Signs {
    posts: Picked,
    open: InEwram<Option<Sign>>,
}

struct Sign {
    text: Text<Cells>,
    typewriter: Typewriter<'static>,
    area: Rect<i32>,
    /// Frames since the hero was in `area`.
    away: u32,
}

impl Signs {
    pub fn new(room: &RoomData) -> Self {
        Self {
            posts: Picked::new(room, |it| it.is("sign")),
            open: vblank::in_ewram!(Option<Sign> = None),
        }
    }

    pub fn update(
        &mut self,
        display: &mut Display,
        hud: &Hud,
        hero: Vec2<i32>,
    ) -> Result<(), Error> {
        if let Some(sign) = &mut *self.open {
            sign.typewriter.reveal(&mut sign.text, 2)?;
            sign.away = if sign.area.contains(hero) { 0 } else { sign.away + 1 };
            self.open.take_if(|sign| sign.away > LINGER);
        } else if let Some(post) = self.posts.iter().find(|it| it.area.contains(hero)) {
            self.read(display, hud, post)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn read(&mut self, display: &mut Display, hud: &Hud, post: &Object) -> Result<(), Error> {
        let words = post.properties.text("text").expect("a sign has a text");
        let text = hud.open_box(display, Rect::new(3, 1, 24, 2))?;
        *self.open =
            Some(Sign { text, typewriter: Typewriter::new(words), area: post.area, away: 0 });
        Ok(())
    }
}
