//! Colours, who owns them, and effects on them.
//!
//! An effect never changes a palette's own colours, so they always come back exactly. Effects
//! stack in this order: cross-fade, cycles, flashes, the palette's fade, the display's [`Grade`], the
//! display's fade.

mod banks;
mod effects;
mod fade;
mod grade;
mod grading;
mod look;
mod shadow;

use core::cell::{Cell, RefCell, RefMut};
use core::ops::Range;

pub use effects::Flash;
use effects::{Effect, Kind};
use fade::Fade;
pub use grade::Grade;
pub(super) use grading::end_grade;
pub(super) use look::Look;
pub(super) use shadow::{committed, restore};

use super::allocator::{Allocator, Block, Refusal, Request};
use super::{Color, Depth, Display, VideoError};
use crate::rt::{Main, MainOnly};

/// One of the two sets of 256 colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Plane {
    /// For backgrounds and mode 4. Its entry 0 is the backdrop, which no palette changes.
    Backgrounds,
    /// For sprites.
    Sprites,
}

#[crate::ewram(zeroed)]
static OWNERS: MainOnly<RefCell<Allocator<[Block; 48]>>> =
    MainOnly::new(RefCell::new(Allocator::new()));

fn owners(main: Main) -> RefMut<'static, Allocator> {
    OWNERS.get(main).borrow_mut()
}

type EndEffects = fn(Main, Range<u16>);

/// Ends the raster effects on some entries. It is set by the first, so other games do not link it.
pub(super) static END_RASTER: MainOnly<Cell<Option<EndEffects>>> = MainOnly::new(Cell::new(None));

/// Some entries of a plane, owned, so that nothing else changes colour with them.
///
/// A clone shares them on purpose. The last to be dropped frees them and ends the effects on them,
/// raster effects too. Indices count from the palette's own first entry, and entries that it was
/// given no colour for are black.
///
/// ```no_run
/// # use vblank::prelude::*;
/// # fn play(display: &mut Display) -> Result<(), Error> {
/// let colors = [Color::BLACK, rgb(0, 8, 20), rgb(4, 14, 26), rgb(12, 22, 31)];
/// let water = Palette::load(display, Plane::Backgrounds, &colors)?;
/// water.cycle(1..4, 8)?;
/// water.fade(Color::BLACK, 8)?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it frees the entries for other colours"]
pub struct Palette {
    pub(super) main: Main,
    /// Of all 512 entries.
    start: u16,
    len: u16,
}

impl Palette {
    /// Loads `colors` into as many whole banks of 16 as they need, wherever those are free: for
    /// art of 16 colours. Art of 256 needs [`load_at`](Self::load_at).
    ///
    /// # Errors
    ///
    /// If that many banks in a row are not free.
    pub fn load(display: &mut Display, plane: Plane, colors: &[Color]) -> Result<Self, VideoError> {
        let (low, len) = (256 * plane as u32, colors.len().max(1).next_multiple_of(16) as u32);
        // From the top, because 256-colour tiles need the entries at the bottom.
        let request = Request { len, align: 16, low, high: low + 256, from_top: true };
        Self::take(display.main, plane, &request, colors)
    }

    /// Loads `colors` from entry `first` on. Tiles of 256 colours, and mode 4, need entry 0.
    ///
    /// # Errors
    ///
    /// If one of those entries is in use, or is past 255.
    pub fn load_at(
        display: &mut Display,
        plane: Plane,
        first: u8,
        colors: &[Color],
    ) -> Result<Self, VideoError> {
        let low = 256 * plane as u32;
        let request = Request::exactly(low + u32::from(first), colors.len().max(1) as u32);
        Self::take(
            display.main,
            plane,
            &Request { high: request.high.min(low + 256), ..request },
            colors,
        )
    }

    /// Loads `colors` where tiles of `depth` can use them.
    pub(crate) fn load_for(
        display: &mut Display,
        plane: Plane,
        depth: Depth,
        colors: &[Color],
    ) -> Result<Self, VideoError> {
        match depth {
            Depth::Colors16 => Self::load(display, plane, colors),
            Depth::Colors256 => Self::load_at(display, plane, 0, colors),
        }
    }

    fn take(
        main: Main,
        plane: Plane,
        request: &Request,
        colors: &[Color],
    ) -> Result<Self, VideoError> {
        let start = owners(main).take(request).map_err(|refusal| match refusal {
            Refusal::NoRoom => VideoError::Colors(colors.len() as u32),
            Refusal::TooManyBlocks => VideoError::TooManyLoaded,
        })?;
        let palette = Self { main, start: start as u16, len: request.len as u16 };
        shadow::clear_abandoned(main, plane);
        palette.set_colors(0, colors);
        Ok(palette)
    }

    /// The bank that tiles of `depth` in `plane` name to use this palette.
    pub(crate) fn first_bank(&self, plane: Plane, depth: Depth) -> Result<u16, VideoError> {
        let step = if depth == Depth::Colors16 { 16 } else { 256 };
        let suits = self.start >> 8 == plane as u16 && self.start & (step - 1) == 0;
        if suits { Ok(self.start >> 4 & 15) } else { Err(VideoError::WrongPalette) }
    }

    /// Its first entry, of all 512.
    #[inline(always)]
    pub(super) fn first_entry(&self) -> u32 {
        self.start as u32
    }

    /// Refuses art with `colors` that would reach into another palette's banks.
    #[inline]
    pub(crate) fn check_room_for(&self, colors: &[Color]) -> Result<(), VideoError> {
        let fits = colors.len() <= (self.count() + 15) & !15;
        if fits { Ok(()) } else { Err(VideoError::WrongPalette) }
    }

    /// How many entries it owns.
    #[must_use]
    pub fn count(&self) -> usize {
        self.len.into()
    }

    /// Its entries among all 512, less one that is the backdrop.
    fn own_entries(&self) -> Range<usize> {
        self.start.max(1).into()..(self.start + self.len).into()
    }

    /// Where `count` entries from `first` on start among all 512.
    #[track_caller]
    pub(super) fn locate(&self, first: usize, count: usize) -> usize {
        let fits = self.count().checked_sub(first).is_some_and(|room| count <= room);
        assert!(fits, "past the palette's last entry");
        usize::from(self.start) + first
    }

    /// One of its own colours, without effects.
    ///
    /// # Panics
    ///
    /// If `index` is past the last entry.
    #[must_use]
    #[track_caller]
    pub fn color(&self, index: usize) -> Color {
        shadow::base(self.main, self.locate(index, 1))
    }

    /// Changes one colour.
    ///
    /// # Panics
    ///
    /// If `index` is past the last entry.
    #[track_caller]
    pub fn set_color(&self, index: usize, color: Color) {
        self.set_colors(index, &[color]);
    }

    /// Changes the colours from `first` on.
    ///
    /// # Panics
    ///
    /// If they run past the last entry.
    #[track_caller]
    pub fn set_colors(&self, first: usize, colors: &[Color]) {
        let (start, colors) = self.without_backdrop(first, colors);
        shadow::set(self.main, start, colors);
    }

    /// Where `colors` go among all 512 entries, less one that would be the backdrop.
    #[track_caller]
    pub(super) fn without_backdrop<'a>(
        &self,
        first: usize,
        colors: &'a [Color],
    ) -> (usize, &'a [Color]) {
        match (self.locate(first, colors.len()), colors) {
            (0, [_backdrop, others @ ..]) => (1, others),
            located => located,
        }
    }

    /// Plays `flash` for the next `frames` commits. If it is playing already it starts again, and
    /// 0 frames stop it.
    ///
    /// # Errors
    ///
    /// If 16 effects are running, in all palettes together.
    ///
    /// # Panics
    ///
    /// If the flash names an entry past the last.
    #[track_caller]
    pub fn flash(&self, flash: &'static Flash, frames: u16) -> Result<(), VideoError> {
        self.locate(flash.last_entry(), 1);
        self.set_effect(0..self.count(), Kind::Flash { flash, frames, set: 0, age: 0 }, frames != 0)
    }

    /// Moves each colour of `entries` up by one, the last to the first, every `frames` commits.
    /// 0 frames stop it.
    ///
    /// # Errors
    ///
    /// As [`flash`](Self::flash).
    ///
    /// # Panics
    ///
    /// If `entries` runs past the last.
    #[track_caller]
    pub fn cycle(&self, entries: Range<usize>, frames: u16) -> Result<(), VideoError> {
        let running = frames != 0 && !entries.is_empty();
        self.set_effect(entries, Kind::Cycle { frames, shift: 0, age: 0 }, running)
    }

    /// Shows the colours `level` 32nds of the way to `color`. Level 0 ends the fade.
    ///
    /// # Errors
    ///
    /// As [`flash`](Self::flash).
    pub fn fade(&self, color: Color, level: u8) -> Result<(), VideoError> {
        self.set_effect(0..self.count(), Kind::Fade(Fade::new(color, level)), level != 0)
    }

    /// Shows each colour `level` 32nds of the way to its like in `colors`. Level 0 ends that.
    ///
    /// # Errors
    ///
    /// As [`flash`](Self::flash).
    ///
    /// # Panics
    ///
    /// If `colors` has more entries than the palette.
    #[track_caller]
    pub fn cross_fade(&self, colors: &'static [Color], level: u8) -> Result<(), VideoError> {
        self.locate(0, colors.len());
        self.set_effect(0..self.count(), Kind::cross_fade(colors, level), level != 0)
    }

    #[track_caller]
    fn set_effect(&self, entries: Range<usize>, kind: Kind, on: bool) -> Result<(), VideoError> {
        let start = self.locate(entries.start, entries.len());
        shadow::set_effect(self.main, &Effect::new(start..start + entries.len(), kind), on)
    }
}

impl Clone for Palette {
    fn clone(&self) -> Self {
        owners(self.main).add_owners(self.start.into(), 1);
        Self { ..*self }
    }
}

impl Drop for Palette {
    #[inline(never)]
    fn drop(&mut self) {
        let mut owners = owners(self.main);
        if owners.add_owners(self.start.into(), -1) == 0 {
            owners.sweep();
            super::sprite::withdraw_palette(self.main, self.start);
            let entries = self.start..self.start + self.len;
            shadow::abandon(self.main, entries.clone());
            if let Some(end_raster) = END_RASTER.get(self.main).get() {
                end_raster(self.main, entries);
            }
        }
    }
}

impl Display {
    /// Sets the colour behind everything. It is black at first.
    pub fn set_backdrop(&mut self, color: Color) {
        shadow::set(self.main, 0, &[color]);
    }

    /// Shows every palette, and the backdrop, `level` 32nds of the way to `color`. Level 0 ends
    /// the fade.
    ///
    /// Colours that a raster effect writes stay as they are, unless
    /// [`set_raster_fading`](Self::set_raster_fading) is on.
    pub fn fade(&mut self, color: Color, level: u8) {
        shadow::set_fade(self.main, Fade::new(color, level));
    }
}
