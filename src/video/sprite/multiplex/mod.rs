//! Up to 512 hardware sprites in a frame, by using each entry of OAM again further down the screen.
//!
//! The screen is divided into bands of 8 lines. A sprite holds a *slot*, one of OAM's 128 entries,
//! from the band before its top to the band of its last line, and is written to it in an HBlank of
//! that first band. This leaves the line that a console needs to prepare it.
//!
//! - [`plan`] gives each sprite a slot when the game commits, and fills the hidden [`Page`].
//! - [`weed`] takes out what the hardware has no time to draw.
//! - [`screen`] writes the page that is on show to OAM, in every frame until the next commit.

mod page;
mod plan;
mod screen;
mod weed;

use core::cell::Cell;

use self::page::Page;
use super::arrange::{self, steps};
use super::entry::Entry;
use super::list::{LONGEST, List, SPRITES, Uses, list};
use super::overflow::{self, Policy, overflow};
use super::sort;
use crate::hw::mmio::DISPCNT;
use crate::rt::{Main, MainOnly};
use crate::video::Display;
use crate::video::registers::registers;

/// The most entries in a frame, beside those that are pinned once it is full.
const LIMIT: usize = 512;

static POLICY: Policy = Policy { limit: LIMIT, buffer, thin: multiplex };

impl Display {
    /// Lets a frame have up to 512 hardware sprites with no flicker, by using each of the hardware's
    /// 128 again further down the screen. A game draws as it otherwise would.
    ///
    /// What cannot fit, such as too many on the same lines, is left out by importance and counted
    /// by [`dropped_sprites`](Self::dropped_sprites). While this is on, it takes the place of
    /// [flicker](Self::set_flicker).
    ///
    /// ```no_run
    /// use vblank::prelude::*;
    ///
    /// fn draw_stars(display: &mut Display, star: &Sprite, ship: &Sprite) -> Result<(), Error> {
    ///     display.set_multiplexing(true);
    ///     display.draw(ship.at(vec2(112, 130)).pinned())?;
    ///     for n in 0..400 {
    ///         display.draw(star.at(vec2(n * 41 % 232, n * 53 % 152)))?;
    ///     }
    ///     display.commit();
    ///     Ok(())
    /// }
    /// ```
    pub fn set_multiplexing(&mut self, on: bool) {
        let main = self.main;
        if !on {
            stop(main);
        } else if overflow(main).multiplexing.replace(Some(&POLICY)).is_none() {
            overflow::allow(main);
            overflow::reconsider(list(main));
            overflow::ask_to_thin(main);
            steps(main).read_back.set(Some(read_back));
        }
    }
}

/// Turns multiplexing off from the next commit on. It links none of the rest.
pub(super) fn stop(main: Main) {
    if overflow(main).multiplexing.take().is_some() {
        registers(main).update(DISPCNT, |control| control.with_hblank_oam_free(false));
        overflow::reconsider(list(main));
    }
}

fn buffer(main: Main) -> &'static [Cell<Entry>] {
    #[crate::ewram(zeroed)]
    static BUFFER: MainOnly<[Cell<Entry>; LONGEST]> =
        MainOnly::new([const { Cell::new(Entry::ZERO) }; _]);
    BUFFER.get(main)
}

/// Moves the whole list to the hidden page.
fn multiplex(list: &List) {
    let main = list.main();
    overflow::ask_to_thin(main);
    if !list.has_started() {
        return;
    }
    // SAFETY: this step of the commit is the only user of the hidden page.
    let page = unsafe { screen::hidden_page() };
    let reuses_slots = list.len() > SPRITES;
    let left_out = plan::fill(page, list, reuses_slots);
    arrange::leave_out(list, left_out);
    // A console's sprites leave OAM alone in HBlank only if this asks them to.
    registers(main).update(DISPCNT, |control| control.with_hblank_oam_free(reuses_slots));
    list.hand_over_oam();
    screen::show_next(main);
}

/// The entries that are on screen, from the front, if they are multiplexed.
fn read_back(main: Main) -> Option<&'static [Cell<Entry>]> {
    #[crate::ewram(zeroed)]
    static KEPT: MainOnly<[Cell<Entry>; LIMIT + SPRITES]> =
        MainOnly::new([const { Cell::new(Entry::ZERO) }; _]);

    let shown: &Page = screen::shown_page()?;
    let kept = KEPT.get(main);
    let len = shown.sprites().zip(kept).map(|(entry, place)| place.set(entry)).count();
    // SAFETY: nothing else uses the hidden page before this commit plans it.
    let scratch = unsafe { screen::hidden_page() }.scratch();
    // A record has its slot for a depth, and of two that overlap the lower slot is in front.
    sort::sort_long(&kept[..len], scratch, Uses::DEPTH);
    Some(&kept[..len])
}
