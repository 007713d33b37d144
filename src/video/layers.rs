//! The layers of the picture, and the video mode that follows from those in use.

use core::cell::Cell;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::num::NonZeroU8;
use core::ops::{BitOr, Not};

use super::registers::registers;
use super::{Display, VideoError};
use crate::hw::mmio::{BG0CNT, BG0HOFS, BG2PA, DISPCNT};
use crate::hw::types::{BackgroundControl, DisplayControl, VideoMode};
use crate::math::BgAffine;
use crate::rt::{Main, MainOnly};

/// A set of layers. A background tells its own with `layer()`; combine them with `|`.
///
/// ```no_run
/// # use vblank::prelude::*;
/// # fn pause(display: &mut Display, menu: &Background) {
/// // Darken everything but the menu, and hide the sprites.
/// display.set_blend(Blend::Darken { layers: !menu.layer(), level: 8 });
/// display.set_visible(Layers::SPRITES, false);
/// # }
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(2))]
pub struct Layers {
    bits: u8,
    /// It is there exactly when the set is one background, so it never makes two sets unequal.
    tenant: Option<Tenant>,
}

/// Which of the backgrounds that have had a layer, one after another, is meant. With it, a raster
/// effect for one that was dropped does not move the next. All compare as equal.
#[derive(Clone, Copy, Eq)]
struct Tenant(NonZeroU8);

impl Tenant {
    /// Whichever has the layer.
    const ANY: Self = Self(NonZeroU8::MIN);

    /// The one that has layer `index` now, or will have it next.
    #[inline]
    fn of(main: Main, index: usize) -> Self {
        const COUNTED: NonZeroU8 = NonZeroU8::new(0x80).unwrap();
        Self(COUNTED | DROPPED.get(main)[index].get())
    }
}

impl PartialEq for Tenant {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Hash for Tenant {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// How many backgrounds have left each layer.
#[crate::ewram(zeroed)]
static DROPPED: MainOnly<[Cell<u8>; 4]> = MainOnly::new([const { Cell::new(0) }; _]);

type EndEffects = fn(Main, Layers);

/// Ends the raster effects on a background that is dropped. The first such effect sets it, so other
/// games do not link it.
pub(super) static END_RASTER: MainOnly<Cell<Option<EndEffects>>> = MainOnly::new(Cell::new(None));

impl Layers {
    /// Nothing.
    pub const NONE: Self = Self::from_bits(0);
    /// Every background.
    pub const BACKGROUNDS: Self = Self::from_bits(0b1111);
    /// Every sprite.
    pub const SPRITES: Self = Self::from_bits(1 << 4);
    /// The colour behind everything. Only blending asks about it.
    pub const BACKDROP: Self = Self::from_bits(1 << 5);
    /// The colour effect set by [`Display::set_blend`]. Only windows ask about it.
    pub const BLEND: Self = Self::from_bits(1 << 6);
    /// Everything.
    pub const ALL: Self = Self::from_bits(0x7F);

    #[inline(always)]
    const fn from_bits(bits: u8) -> Self {
        let is_one_background = matches!(bits, 1 | 2 | 4 | 8);
        Self { bits, tenant: if is_one_background { Some(Tenant::ANY) } else { None } }
    }

    /// The number of the background, if it is just one.
    #[inline(always)]
    pub(super) const fn background(self) -> Option<usize> {
        match self.bits {
            1 => Some(0),
            2 => Some(1),
            4 => Some(2),
            8 => Some(3),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) const fn has_background(self, index: usize) -> bool {
        self.bits >> index & 1 != 0
    }

    #[inline(always)]
    pub(super) const fn overlaps(self, other: Self) -> bool {
        self.bits & other.bits != 0
    }

    /// `control`, with these layers shown or hidden.
    #[inline(always)]
    pub(super) const fn shown_in(self, control: DisplayControl, visible: bool) -> DisplayControl {
        let switches = self.switches();
        let bits = super::registers::bits(control) & !switches | if visible { switches } else { 0 };
        // SAFETY: it is a transparent `u16`, and its video mode is as it was.
        unsafe { core::mem::transmute::<u16, DisplayControl>(bits) }
    }

    /// The bits of DISPCNT that show these layers, which are in the same order.
    #[inline(always)]
    pub(super) const fn switches(self) -> u16 {
        const FIRST: u16 = super::registers::bits(DisplayControl::new().with_show_bg0(true));
        (self.bits & (Self::BACKGROUNDS.bits | Self::SPRITES.bits)) as u16 * FIRST
    }
}

impl fmt::Debug for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Layers").field(&self.bits).finish()
    }
}

impl BitOr for Layers {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self::from_bits(self.bits | other.bits)
    }
}

impl Not for Layers {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::from_bits(self.bits ^ Self::ALL.bits)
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
#[inline]
pub(super) fn existing(main: Main, layers: Layers) -> Layers {
    Layers::from_bits(layers.bits & IN_USE.get(main).get().all())
}

/// Whether `layer` came from a background that has been dropped since.
pub(super) fn is_dropped(main: Main, layer: Layers) -> bool {
    let (Some(index), Some(tenant)) = (layer.background(), layer.tenant) else { return false };
    tenant.0 != Tenant::ANY.0 && tenant.0 != Tenant::of(main, index).0
}

#[inline]
pub(super) fn is_affine(main: Main, layer: Layers) -> bool {
    layer.bits & IN_USE.get(main).get().affine != 0
}

#[inline]
fn set_visible(main: Main, layers: Layers, visible: bool) {
    registers(main).update(DISPCNT, |control| layers.shown_in(control, visible));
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
            Kind::Bitmap { mode } => {
                self.affine = 1 << layer;
                self.bitmap_mode = mode;
            }
        }
        self
    }

    fn without(self, layer: usize) -> Self {
        let keep = !(1 << layer);
        Self { regular: self.regular & keep, affine: self.affine & keep, bitmap_mode: 0, ..self }
    }

    fn mode(self) -> VideoMode {
        match (self.affine, self.bitmap_mode) {
            (0, _) => VideoMode::_0,
            (_, 3) => VideoMode::_3,
            (_, 4) => VideoMode::_4,
            (_, 5) => VideoMode::_5,
            (0b0100, _) => VideoMode::_1,
            _ => VideoMode::_2,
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
        slot.update_control(|_| BackgroundControl::new().with_priority(Priority::Near as u16));
        match kind {
            Kind::Regular => slot.set_scroll(0, 0),
            _ => slot.set_affine(BgAffine::IDENTITY),
        }
        Ok(slot)
    }

    fn change_use(&self, in_use: InUse, visible: bool) {
        IN_USE.get(self.main).set(in_use);
        registers(self.main).update(DISPCNT, |control| {
            self.layer().shown_in(control.with_video_mode(in_use.mode()), visible)
        });
    }

    #[inline(always)]
    pub fn index(&self) -> usize {
        usize::from(self.index & 3)
    }

    #[inline]
    pub fn layer(&self) -> Layers {
        Layers { bits: 1 << self.index(), tenant: Some(Tenant::of(self.main, self.index())) }
    }

    #[inline]
    pub fn update_control(&self, f: impl FnOnce(BackgroundControl) -> BackgroundControl) {
        registers(self.main).update_nth(BG0CNT, self.index(), f);
    }

    pub fn set_priority(&self, priority: Priority) {
        self.update_control(|control| control.with_priority(priority as u16));
    }

    pub fn set_mosaic(&self, on: bool) {
        self.update_control(|control| control.with_mosaic(on));
    }

    #[inline(always)]
    pub fn set_scroll(&self, x: i32, y: i32) {
        registers(self.main).set_nth(BG0HOFS, self.index(), [x as u16, y as u16]);
    }

    #[inline(always)]
    pub fn set_affine(&self, affine: BgAffine) {
        registers(self.main).set_nth(BG2PA, self.index() & 1, affine);
    }
}

impl Drop for Slot {
    #[inline(never)]
    fn drop(&mut self) {
        self.change_use(IN_USE.get(self.main).get().without(self.index()), false);
        DROPPED.get(self.main)[self.index()].update(|count| count.wrapping_add(1));
        if let Some(end_raster) = END_RASTER.get(self.main).get() {
            end_raster(self.main, self.layer());
        }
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
                prop_assert!(shows(&MODES[in_use.mode() as usize], &layers));
            }
        }
    }
}
