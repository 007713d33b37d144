//! The circle that opens and closes on each scene: a window whose edges change on every line.

use vblank::prelude::*;
use vblank::video::{Span, Window};

static EDGES: Lines<Span> = Lines::new();

/// From any corner of the screen, a circle this large covers all of it.
const OPEN: u16 = 294;
const SPEED: u16 = 7;

pub struct Iris {
    /// Only while it is not wide open.
    edges: Option<PerLine<Span>>,
    radius: u16,
}

impl Iris {
    pub fn shut() -> Self {
        Self { edges: None, radius: 0 }
    }

    pub fn is_shut(&self) -> bool {
        self.radius == 0
    }

    /// Moves a step towards open or shut, around a pixel of the screen.
    pub fn update(
        &mut self,
        display: &mut Display,
        open: bool,
        center: Vec2<i32>,
    ) -> Result<(), Error> {
        self.radius =
            if open { OPEN.min(self.radius + SPEED) } else { self.radius.saturating_sub(SPEED) };
        if self.radius == OPEN {
            if self.edges.take().is_some() {
                display.close_window(Window::First);
                display.set_blend(Blend::Off);
            }
            return Ok(());
        }
        // Outside there is only the backdrop, and the blend turns that black.
        display.set_window(Window::First, Rect::new(0, 0, 240, 160), !Layers::BLEND);
        display.set_outside_windows(Layers::BLEND);
        display.set_blend(Blend::Darken { layers: Layers::BACKDROP, level: 16 });
        let edges = match &mut self.edges {
            Some(edges) => edges,
            none => none.insert(PerLine::new(display, Target::window(Window::First), &EDGES)?),
        };
        edges.redraw(|lines| raster::circle(lines, center, self.radius));
        Ok(())
    }

    pub fn is_open(&self) -> bool {
        self.radius == OPEN
    }
}
