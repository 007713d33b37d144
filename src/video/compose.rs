//! How the layers combine: windows, blending and mosaic.

use super::registers::registers;
use super::{Alpha, Display, HEIGHT, Layers, Span};
use crate::hw::mmio::{BLDALPHA, BLDCNT, BLDY, DISPCNT, MOSAIC, WIN0H, WIN0V, WININ, WINOUT};
use crate::math::{Rect, Vec2};

/// One of the two rectangular windows. Where they overlap, the first decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Window {
    First,
    Second,
}

/// The colour effect. Levels are sixteenths; as in the hardware, one above 16 counts as 16.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Blend {
    /// No effect.
    #[default]
    Off,
    /// Mixes `top`, and translucent sprites, with the part of `bottom` directly behind.
    Alpha { top: Layers, bottom: Layers, alpha: Alpha },
    /// Fades `layers` to white.
    Brighten { layers: Layers, level: u8 },
    /// Fades `layers` to black.
    Darken { layers: Layers, level: u8 },
}

impl Layers {
    /// As one half of WININ or WINOUT.
    const fn window_bits(self) -> u16 {
        (self.0 & 0x1F | (self.0 & Self::BLEND.0) >> 1) as u16
    }

    /// As one half of BLDCNT.
    const fn blend_bits(self) -> u16 {
        self.0 as u16 & 0x3F
    }
}

impl Display {
    /// Opens or moves a window, inside which only `inside` shows. `area` may lie off screen.
    pub fn set_window(&mut self, window: Window, area: Rect<i32>, inside: Layers) {
        let (registers, index) = (registers(self.main), window as usize);
        registers.set(
            WIN0H.as_usize() + 2 * index,
            Span::new(area.x, area.x.saturating_add(area.width)),
        );
        registers.set(
            WIN0V.as_usize() + 2 * index,
            Span::new(area.y, area.y.saturating_add(area.height).min(HEIGHT)),
        );
        registers.change(WININ, 0, 0xFF << (8 * index), inside.window_bits() << (8 * index));
        registers.change(DISPCNT, 0, 1 << (13 + index), !0);
    }

    /// Closes a window.
    pub fn close_window(&mut self, window: Window) {
        registers(self.main).change(DISPCNT, 0, 1 << (13 + window as usize), 0);
    }

    /// Opens the window whose shape is the sprites drawn [as a window], or closes it with `None`.
    ///
    /// [as a window]: super::sprite::Placed::window
    pub fn set_sprite_window(&mut self, inside: Option<Layers>) {
        let registers = registers(self.main);
        registers.change(WINOUT, 0, 0xFF00, inside.unwrap_or_default().window_bits() << 8);
        registers.change(DISPCNT, 0, 1 << 15, u16::from(inside.is_some()) << 15);
    }

    /// Chooses what shows outside the windows while any is open. At first only the backdrop does.
    pub fn set_outside_windows(&mut self, outside: Layers) {
        registers(self.main).change(WINOUT, 0, 0xFF, outside.window_bits());
    }

    /// Sets the colour effect.
    pub fn set_blend(&mut self, blend: Blend) {
        let registers = registers(self.main);
        let control = match blend {
            Blend::Off => 0,
            Blend::Alpha { top, bottom, alpha } => {
                registers.set(BLDALPHA.as_usize(), alpha);
                1 << 6 | top.blend_bits() | bottom.blend_bits() << 8
            }
            Blend::Brighten { layers, level } | Blend::Darken { layers, level } => {
                registers.bits(BLDY, 0).set(level.min(16).into());
                let mode = if matches!(blend, Blend::Brighten { .. }) { 2 } else { 3 };
                mode << 6 | layers.blend_bits()
            }
        };
        registers.bits(BLDCNT, 0).set(control);
    }

    /// Sets the size of the blocks, 1 to 16 pixels, in backgrounds and sprites that have mosaic on.
    ///
    /// # Panics
    ///
    /// If a size is outside that range.
    #[track_caller]
    pub fn set_mosaic(&mut self, backgrounds: Vec2<i32>, sprites: Vec2<i32>) {
        let mut bits = 0;
        for size in [sprites.y, sprites.x, backgrounds.y, backgrounds.x] {
            assert!((1..=16).contains(&size), "a mosaic block is 1 to 16 pixels");
            bits = bits << 4 | (size - 1) as u16;
        }
        registers(self.main).bits(MOSAIC, 0).set(bits);
    }
}
