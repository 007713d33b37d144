//! Changes that hold from one line to the bottom of the screen.

use super::plan::{Write, plan};
use super::target::PALETTE;
use super::{RasterError, Target, Value, claims, split_engine};
use crate::hw::mmio;
use crate::rt::Main;
use crate::video::{Color, Display, Layers, Palette, layers};

/// Changes that hold from one line down, from the next commit until dropped.
///
/// Splits may change the same target at different lines, and the lower one then decides from its
/// line on. Each costs about one line of CPU time. What it does to a background or a palette ends
/// when that is dropped.
///
/// ```no_run
/// # use vblank::prelude::*;
/// # fn play(mut gba: Gba) -> Result<(), Error> {
/// let mut hud = Split::new(&mut gba.display, 152)?;
/// hud.set_visible(Layers::SPRITES, false)?;
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
#[must_use = "dropping it ends the split"]
pub struct Split {
    main: Main,
    number: u8,
    line: i32,
}

impl Split {
    /// A split that changes nothing yet. `line` is the first that shows its changes: at 0 or less
    /// the whole screen does, at 160 or more none of it.
    ///
    /// # Errors
    ///
    /// If four splits exist.
    pub fn new(display: &mut Display, line: i32) -> Result<Self, RasterError> {
        let main = display.main;
        let number = plan(main).borrow_mut().add_split()?;
        claims::include_splits(main);
        split_engine::enable();
        Ok(Self { main, number, line })
    }

    /// Moves it.
    ///
    /// # Errors
    ///
    /// If another split is on that line, and HBlank has no time for both.
    pub fn set_line(&mut self, line: i32) -> Result<(), RasterError> {
        let mut plan = plan(self.main).borrow_mut();
        if line != self.line {
            let meets_another = plan.writes().iter().any(|write| write.line == line);
            plan.move_split(self.number, line);
            if meets_another {
                claims::check_time(self.main, &plan)
                    .inspect_err(|_| plan.move_split(self.number, self.line))?;
            }
            self.line = line;
        }
        Ok(())
    }

    /// Gives `target` this value.
    ///
    /// # Errors
    ///
    /// If a [`PerLine`](super::PerLine) has the target, if its background is of the other kind, if
    /// its background or palette has been dropped, or if there is no time or room for the write.
    pub fn set<T: Value>(&mut self, target: Target<T>, value: T) -> Result<(), RasterError> {
        // SAFETY: a `Value` is whole halfwords, without padding.
        let halfwords = unsafe {
            core::slice::from_raw_parts((&raw const value).cast::<u16>(), size_of::<T>() / 2)
        };
        claims::follow(self.main, target)?;
        let mask = if target.address == mmio::DISPCNT.as_usize() { Write::WHOLE } else { 0 };
        self.write(target.address, halfwords, mask, target.owner.layer())
    }

    /// Hides or shows layers. On a console, one that is turned on appears some three lines late:
    /// to bring a layer in on an exact line, use a window.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    pub fn set_visible(&mut self, layers: Layers, visible: bool) -> Result<(), RasterError> {
        if layers::is_dropped(self.main, layers) {
            return Err(RasterError::OwnerDropped);
        }
        claims::follow_backgrounds(self.main);
        let mask = layers.switches();
        self.write(mmio::DISPCNT.as_usize(), &[if visible { mask } else { 0 }], mask, Layers::NONE)
    }

    /// Changes the colours of `palette` from `first` on, until the palette is freed.
    ///
    /// # Errors
    ///
    /// As [`set`](Self::set).
    ///
    /// # Panics
    ///
    /// If they run past the palette's last entry.
    #[track_caller]
    pub fn set_colors(
        &mut self,
        palette: &Palette,
        first: usize,
        colors: &[Color],
    ) -> Result<(), RasterError> {
        claims::follow_palettes(self.main);
        let (entry, colors) = palette.without_backdrop(first, colors);
        self.write(PALETTE + 2 * entry, bytemuck::cast_slice(colors), 0, Layers::NONE)
    }

    /// Writes all of `data` from `address` on, or nothing. `mask` and `layer` are as in a [`Write`].
    fn write(
        &mut self,
        address: usize,
        data: &[u16],
        mask: u16,
        layer: Layers,
    ) -> Result<(), RasterError> {
        let Self { main, line, number: split } = *self;
        let writes = || {
            pieces(address, data).map(move |(address, value, bytes)| Write {
                address,
                value,
                line,
                mask,
                layer,
                bytes,
                split,
            })
        };
        let mut plan = plan(main).borrow_mut();
        // New values for writes that exist, as a game gives in every frame, cannot be refused.
        if plan.revise(writes) {
            return Ok(());
        }
        let before = plan.clone();
        let added = writes().try_for_each(|write| plan.put(write)).and_then(|()| {
            plan.sort();
            claims::check_plan(main, &plan)
        });
        added.inspect_err(|_| *plan = before)
    }
}

/// Cuts `data` at `address` into aligned words and odd halfwords: the address, value and bytes of each.
fn pieces(mut address: usize, mut data: &[u16]) -> impl Iterator<Item = (usize, u32, u8)> {
    core::iter::from_fn(move || {
        let (value, bytes) = match *data {
            [low, high, ..] if address & 2 == 0 => (bytemuck::cast([low, high]), 4),
            [only, ..] => (only.into(), 2),
            [] => return None,
        };
        let piece = (address, value, bytes);
        address += usize::from(bytes);
        data = &data[usize::from(bytes / 2)..];
        Some(piece)
    })
}

impl Drop for Split {
    #[inline(never)]
    fn drop(&mut self) {
        plan(self.main).borrow_mut().remove_split(self.number);
        claims::mark_changed(self.main);
    }
}
