//! The display, and the rhythm of frames.

use super::commit::{self, FRAMES};
use super::{Blend, Color, Layers, Window, palette, sprite};
use crate::math::vec2;
use crate::rt::Main;

/// The screen, with DMA 0. It is blank from boot until the first [`commit`](Self::commit).
///
/// ```no_run
/// # use vblank::prelude::*;
/// fn fade_in(display: &mut Display) {
///     display.set_backdrop(rgb(10, 20, 31));
///     for level in (0..=32).rev() {
///         display.fade(Color::BLACK, level);
///         display.commit();
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Display {
    pub(crate) main: Main,
}

impl Display {
    /// Waits for VBlank, halted, and puts every change since the last commit on screen at once.
    ///
    /// Until then the previous picture stays whole, raster effects included.
    ///
    /// # Panics
    ///
    /// Inside a critical section, or a lock that holds VBlank.
    #[inline]
    #[track_caller]
    pub fn commit(&mut self) {
        commit::commit(self.main);
    }

    /// Waits for VBlank, and shows only `color` until the next commit: the time to change scene.
    ///
    /// Meanwhile the draw queue has no limit, dropped VRAM is free at once, and no frame counts as
    /// missed.
    ///
    /// # Panics
    ///
    /// As [`commit`](Self::commit).
    #[track_caller]
    pub fn blank(&mut self, color: Color) {
        commit::blank(self.main, color);
        palette::restore(self.main, 0);
    }

    /// Undoes what a scene has set on the display itself, from the next commit on: the backdrop,
    /// fade, grade, windows, blend and mosaic, hidden layers, and sprites' flicker and multiplexing.
    ///
    /// Everything else belongs to a handle, and goes when that is dropped.
    pub fn reset(&mut self) {
        self.set_backdrop(Color::BLACK);
        self.fade(Color::BLACK, 0);
        palette::Look::exclude_fade(self.main);
        palette::end_grade(self.main);
        self.close_window(Window::First);
        self.close_window(Window::Second);
        self.set_sprite_window(None);
        self.set_outside_windows(Layers::NONE);
        self.set_blend(Blend::Off);
        self.set_mosaic(vec2(1, 1), vec2(1, 1));
        self.set_visible(Layers::ALL, true);
        sprite::reset(self.main);
    }

    /// How many commits there have been.
    #[must_use]
    pub fn frame(&self) -> u32 {
        FRAMES.log.get(self.main).commits.get()
    }

    /// How many times a picture has been shown again because the next was not ready.
    #[must_use]
    pub fn missed_frames(&self) -> u32 {
        FRAMES.log.get(self.main).missed.get()
    }

    /// How much of its time the latest frame took, interrupts included, in percent. It is over 100
    /// after an overrun.
    #[must_use]
    pub fn cpu_load(&self) -> u32 {
        let lines = (u32::from(FRAMES.finish_line.get()) + 68) % 228;
        FRAMES
            .log
            .get(self.main)
            .latest_missed
            .get()
            .saturating_mul(100)
            .saturating_add(lines * 100 / 228)
    }
}
