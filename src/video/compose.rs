//! How the layers combine: windows, blending and mosaic.

use super::registers::registers;
use super::{Alpha, Display, HEIGHT, Layers, Span};
use crate::hw::mmio::{BLDALPHA, BLDCNT, BLDY, DISPCNT, MOSAIC, WIN0H, WIN0V, WININ, WINOUT};
use crate::hw::types::{BlendControl, ColorEffectMode, DisplayControl, Mosaic};
use crate::hw::types::{WindowInside, WindowOutside};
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

/// Sets the six switches of a register that stand for the four backgrounds, the sprites and `$last`.
macro_rules! with_layers {
    ($value:expr, $layers:expr, $last:expr; $bg0:ident $bg1:ident $bg2:ident $bg3:ident $sprites:ident $sixth:ident) => {
        $value
            .$bg0($layers.has_background(0))
            .$bg1($layers.has_background(1))
            .$bg2($layers.has_background(2))
            .$bg3($layers.has_background(3))
            .$sprites($layers.overlaps(Layers::SPRITES))
            .$sixth($layers.overlaps($last))
    };
}

impl Window {
    #[inline(always)]
    fn with_inside(self, value: WindowInside, layers: Layers) -> WindowInside {
        match self {
            Self::First => with_layers!(value, layers, Layers::BLEND;
                with_win0_bg0 with_win0_bg1 with_win0_bg2 with_win0_bg3 with_win0_obj with_win0_effect),
            Self::Second => with_layers!(value, layers, Layers::BLEND;
                with_win1_bg0 with_win1_bg1 with_win1_bg2 with_win1_bg3 with_win1_obj with_win1_effect),
        }
    }

    #[inline(always)]
    fn with_open(self, control: DisplayControl, open: bool) -> DisplayControl {
        match self {
            Self::First => control.with_enable_win0(open),
            Self::Second => control.with_enable_win1(open),
        }
    }
}

#[inline(always)]
fn with_outside(value: WindowOutside, layers: Layers) -> WindowOutside {
    with_layers!(value, layers, Layers::BLEND;
        with_outside_bg0 with_outside_bg1 with_outside_bg2 with_outside_bg3 with_outside_obj
        with_outside_effect)
}

#[inline(always)]
fn with_sprite_window(value: WindowOutside, layers: Layers) -> WindowOutside {
    with_layers!(value, layers, Layers::BLEND;
        with_obj_win_bg0 with_obj_win_bg1 with_obj_win_bg2 with_obj_win_bg3 with_obj_win_obj
        with_obj_win_effect)
}

#[inline(always)]
fn blend_control(mode: ColorEffectMode, top: Layers, bottom: Layers) -> BlendControl {
    let control = with_layers!(BlendControl::new().with_mode(mode), top, Layers::BACKDROP;
        with_target1_bg0 with_target1_bg1 with_target1_bg2 with_target1_bg3 with_target1_obj
        with_target1_backdrop);
    with_layers!(control, bottom, Layers::BACKDROP;
        with_target2_bg0 with_target2_bg1 with_target2_bg2 with_target2_bg3 with_target2_obj
        with_target2_backdrop)
}

impl Display {
    /// Opens or moves a window, inside which only `inside` shows. `area` may lie off screen.
    pub fn set_window(&mut self, window: Window, area: Rect<i32>, inside: Layers) {
        let registers = registers(self.main);
        let right = area.x.saturating_add(area.width);
        let bottom = area.y.saturating_add(area.height).min(HEIGHT);
        registers.set_nth(WIN0H, window as usize, Span::new(area.x, right));
        registers.set_nth(WIN0V, window as usize, Span::new(area.y, bottom));
        registers.update(WININ, |value| window.with_inside(value, inside));
        registers.update(DISPCNT, |control| window.with_open(control, true));
    }

    /// Closes a window.
    pub fn close_window(&mut self, window: Window) {
        registers(self.main).update(DISPCNT, |control| window.with_open(control, false));
    }

    /// Opens the window whose shape is the sprites drawn [as a window], or closes it with `None`.
    ///
    /// [as a window]: super::sprite::Placed::window
    pub fn set_sprite_window(&mut self, inside: Option<Layers>) {
        let registers = registers(self.main);
        registers.update(WINOUT, |value| with_sprite_window(value, inside.unwrap_or_default()));
        registers.update(DISPCNT, |control| control.with_enable_obj_win(inside.is_some()));
    }

    /// Chooses what shows outside the windows while any is open. At first only the backdrop does.
    pub fn set_outside_windows(&mut self, outside: Layers) {
        registers(self.main).update(WINOUT, |value| with_outside(value, outside));
    }

    /// Sets the colour effect.
    pub fn set_blend(&mut self, blend: Blend) {
        let registers = registers(self.main);
        let fade = |mode, layers, level: u8| {
            registers.set(BLDY, level.min(16).into());
            blend_control(mode, layers, Layers::NONE)
        };
        let control = match blend {
            Blend::Off => BlendControl::new(),
            Blend::Alpha { top, bottom, alpha } => {
                registers.set(BLDALPHA, alpha);
                blend_control(ColorEffectMode::AlphaBlend, top, bottom)
            }
            Blend::Brighten { layers, level } => fade(ColorEffectMode::Brighten, layers, level),
            Blend::Darken { layers, level } => fade(ColorEffectMode::Darken, layers, level),
        };
        registers.set(BLDCNT, control);
    }

    /// Sets the size of the blocks, 1 to 16 pixels, in backgrounds and sprites that have mosaic on.
    ///
    /// # Panics
    ///
    /// If a size is outside that range.
    #[track_caller]
    pub fn set_mosaic(&mut self, backgrounds: Vec2<i32>, sprites: Vec2<i32>) {
        for size in [backgrounds.x, backgrounds.y, sprites.x, sprites.y] {
            assert!((1..=16).contains(&size), "a mosaic block is 1 to 16 pixels");
        }
        let extra = |size: i32| size as u16 - 1;
        let mosaic = Mosaic::new()
            .with_bg_h_extra(extra(backgrounds.x))
            .with_bg_v_extra(extra(backgrounds.y))
            .with_obj_h_extra(extra(sprites.x))
            .with_obj_v_extra(extra(sprites.y));
        registers(self.main).set(MOSAIC, mosaic);
    }
}
