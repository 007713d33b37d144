//! The layers of the picture, and the video mode that follows from those in use.

use core::cell::Cell;
use core::ops::{BitOr, Not};

use super::registers::registers;
use super::{Display, VideoError};
use crate::hw::mmio::{BG0CNT, BG2PA, DISPCNT};
use crate::math::BgAffine;
use crate::rt::{Main, MainOnly};

/// A set of layers. A background tells its own with `layer()`; combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Layers(pub(super) u8);

impl Layers {
    /// Nothing.
    pub const NONE: Self = Self(0);
    /// Every background.
    pub const BACKGROUNDS: Self = Self(0b1111);
    /// Every sprite.
    pub const SPRITES: Self = Self(1 << 4);
    /// The colour behind everything. Only blending asks about it.
    pub const BACKDROP: Self = Self(1 << 5);
    /// The colour effect set by [`Display::set_blend`]. Only windows ask about it.
    pub const BLEND: Self = Self(1 << 6);
    /// Everything.
    pub const ALL: Self = Self(0x7F);

    /// As bits of DISPCNT.
    pub(super) const fn enable_bits(self) -> u16 {
        (self.0 as u16 & 0x1F) << 8
    }
}

impl BitOr for Layers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Layers {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ Self::ALL.0)
    }
}

/// How far back something is. At equal priority sprites are in front of backgrounds, regular
/// backgrounds in front of affine ones, and earlier ones in front of later ones, except that a new
/// background takes the place of one that was dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Priority {
    /// Where sprites and texts start.
    #[default]
    Front,
    /// Where backgrounds and bitmaps start.
    Near,
    /// Between those and rooms.
    Far,
    /// Where the layers of a room start.
    Back,
}

impl Display {
    /// Shows or hides layers. A background is visible when made. Sprites are from when the first
    /// is loaded, and once hidden stay so for later ones too.
    pub fn set_visible(&mut self, layers: Layers, visible: bool) {
        set_visible(self.main, existing(self.main, layers), visible);
    }
}

/// Those of `layers` that exist. Any other would show whatever is in VRAM.
pub(super) fn existing(main: Main, layers: Layers) -> Layers {
    Layers(layers.0 & IN_USE.get(main).get().all())
}

#[inline]
pub(super) fn is_affine(main: Main, layer: Layers) -> bool {
    layer.0 & IN_USE.get(main).get().affine != 0
}

#[inline]
fn set_visible(main: Main, layers: Layers, visible: bool) {
    registers(main).change(DISPCNT, 0, layers.enable_bits(), if visible { !0 } else { 0 });
}

/// Turns sprites on, the first time that one is loaded.
pub(super) fn use_sprites(main: Main) {
    let in_use = IN_USE.get(main);
    if !in_use.get().sprites {
        in_use.set(InUse { sprites: true, ..in_use.get() });
        set_visible(main, Layers::SPRITES, true);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Regular,
    Affine,
    Bitmap { mode: u8 },
}

/// The backgrounds that exist, a bit each.
#[derive(Clone, Copy, Default)]
#[repr(C, align(4))]
struct InUse {
    regular: u8,
    affine: u8,
    bitmap_mode: u8,
    sprites: bool,
}

static IN_USE: MainOnly<Cell<InUse>> =
    MainOnly::new(Cell::new(InUse { regular: 0, affine: 0, bitmap_mode: 0, sprites: false }));

impl InUse {
    fn all(self) -> u8 {
        self.regular | self.affine | u8::from(self.sprites) << 4
    }

    /// The lowest layer that can be of `kind` beside these.
    #[inline]
    fn free_layer(self, kind: Kind) -> Option<usize> {
        let possible = match kind {
            _ if self.bitmap_mode != 0 => 0,
            Kind::Regular if self.affine == 0 => 0b1111,
            Kind::Regular if self.affine == 0b0100 => 0b0011,
            Kind::Affine if self.regular == 0 => 0b1100,
            Kind::Affine if self.regular < 0b0100 => 0b0100,
            Kind::Bitmap { .. } if self.regular | self.affine == 0 => 0b0100,
            _ => 0,
        };
        (0..4).find(|layer| possible & !self.all() & 1 << layer != 0)
    }

    #[inline]
    fn with(mut self, kind: Kind, layer: usize) -> Self {
        match kind {
            Kind::Regular => self.regular |= 1 << layer,
            Kind::Affine => self.affine |= 1 << layer,
            Kind::Bitmap { mode } => (self.affine, self.bitmap_mode) = (1 << layer, mode),
        }
        self
    }

    fn without(self, layer: usize) -> Self {
        let keep = !(1 << layer);
        Self { regular: self.regular & keep, affine: self.affine & keep, bitmap_mode: 0, ..self }
    }

    fn mode(self) -> u16 {
        match self.affine {
            0 => 0,
            0b0100 => self.bitmap_mode.max(1).into(),
            _ => 2,
        }
    }
}

/// One of the four background layers, owned.
#[derive(Debug)]
pub(crate) struct Slot {
    main: Main,
    index: u8,
}

impl Slot {
    /// Takes a free layer, and makes it visible with no scroll or transform.
    #[inline]
    pub(super) fn take(main: Main, kind: Kind) -> Result<Self, VideoError> {
        let in_use = IN_USE.get(main).get();
        let index = in_use.free_layer(kind).ok_or(VideoError::NoLayer)?;
        let slot = Self { main, index: index as u8 };
        slot.change_use(in_use.with(kind, index), true);
        slot.set_control(!0, Priority::Near as u16);
        match kind {
            Kind::Regular => slot.set_scroll(0, 0),
            _ => slot.set_affine(BgAffine::IDENTITY),
        }
        Ok(slot)
    }

    fn change_use(&self, in_use: InUse, visible: bool) {
        IN_USE.get(self.main).set(in_use);
        registers(self.main).change(DISPCNT, 0, 7, in_use.mode());
        set_visible(self.main, self.layer(), visible);
    }

    #[inline(always)]
    pub fn index(&self) -> usize {
        usize::from(self.index & 3)
    }

    pub fn layer(&self) -> Layers {
        Layers(1 << self.index())
    }

    #[inline]
    pub fn set_control(&self, mask: u16, to: u16) {
        registers(self.main).change(BG0CNT, self.index(), mask, to);
    }

    pub fn set_priority(&self, priority: Priority) {
        self.set_control(3, priority as u16);
    }

    pub fn set_mosaic(&self, on: bool) {
        self.set_control(1 << 6, u16::from(on) << 6);
    }

    #[inline(always)]
    pub fn scroll_address(&self) -> usize {
        crate::hw::mmio::BG0HOFS.as_usize() + 4 * self.index()
    }

    #[inline(always)]
    pub fn affine_address(&self) -> usize {
        BG2PA.as_usize() + 16 * (self.index() & 1)
    }

    #[inline(always)]
    pub fn set_scroll(&self, x: i32, y: i32) {
        registers(self.main).set(self.scroll_address(), [x as u16, y as u16]);
    }

    #[inline(always)]
    pub fn set_affine(&self, affine: BgAffine) {
        registers(self.main).set(self.affine_address(), affine);
    }
}

impl Drop for Slot {
    #[inline(never)]
    fn drop(&mut self) {
        self.change_use(IN_USE.get(self.main).get().without(self.index()), false);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const R: Option<Kind> = Some(Kind::Regular);
    const A: Option<Kind> = Some(Kind::Affine);
    const B: Option<Kind> = Some(Kind::Bitmap { mode: 3 });
    /// What each layer is in modes 0 to 3.
    const MODES: [[Option<Kind>; 4]; 4] =
        [[R, R, R, R], [R, R, A, None], [None, None, A, A], [None, None, B, None]];

    fn shows(mode: &[Option<Kind>; 4], layers: &[Option<Kind>; 4]) -> bool {
        layers.iter().zip(mode).all(|(layer, offered)| layer.is_none() || layer == offered)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_layer_is_given_exactly_when_some_mode_has_it(
            steps in proptest::collection::vec(0..7usize, 30),
        ) {
            let (mut in_use, mut layers) = (InUse::default(), [None; 4]);
            for step in steps {
                if let Some(&kind) = [R, A, B].get(step) {
                    let expected = (0..4).find(|&layer| {
                        let mut after = layers;
                        after[layer] = kind;
                        layers[layer].is_none() && MODES.iter().any(|mode| shows(mode, &after))
                    });
                    prop_assert_eq!(in_use.free_layer(kind.unwrap()), expected);
                    if let Some(layer) = expected {
                        (in_use, layers[layer]) = (in_use.with(kind.unwrap(), layer), kind);
                    }
                } else if layers[step - 3].take().is_some() {
                    in_use = in_use.without(step - 3);
                }
                prop_assert!(shows(&MODES[usize::from(in_use.mode())], &layers));
            }
        }
    }
}
