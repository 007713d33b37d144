//! Mixing many colours toward one, or toward as many others.

use crate::video::{Color, FULL, mix};

/// In a word of two colours: the first's red and blue, and the second's green.
const EVEN: u32 = 0x03E0_7C1F;
/// The other three components, once the word is shifted right by five bits.
const ODD: u32 = 0x03E0_F81F;

/// What `fade.s` multiplies a set of components by, and adds to each of the two sets.
#[repr(C)]
#[cfg_attr(not(target_os = "none"), allow(dead_code))]
struct Terms {
    weight: u32,
    even_target: u32,
    odd_target: u32,
}

// The commit runs this in VBlank and counts on its speed, so it never falls back to ROM.
#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("fade.s"),
    weight = const core::mem::offset_of!(Terms, weight),
    even_target = const core::mem::offset_of!(Terms, even_target),
    odd_target = const core::mem::offset_of!(Terms, odd_target),
    even = const EVEN,
    odd = const ODD,
);

crate::hw::asm_routines! {
    fn fade_fours(to: *mut Color, from: *const Color, count: usize, terms: *const Terms) = "__vblank_fade";
}

/// A way of `level` 32nds toward a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::video) struct Fade {
    color: Color,
    level: u8,
}

impl Fade {
    pub const NONE: Self = Self { color: Color(0), level: 0 };

    /// Fades that look the same are equal.
    pub fn new(color: Color, level: u8) -> Self {
        if level == 0 { Self::NONE } else { Self { color, level: level.min(FULL) } }
    }

    #[inline(always)]
    pub fn is_none(self) -> bool {
        self.level == 0
    }

    #[inline(always)]
    pub fn of(self, color: Color) -> Color {
        mix(color, self.color, self.level)
    }

    fn terms(self) -> Terms {
        let pair = u32::from(self.color.0) * 0x1_0001;
        let level = u32::from(self.level);
        // With half of 32 added to each component, the shift rounds to the nearest.
        let halves = |mask: u32| (mask & !(mask << 1)) << 4;
        Terms {
            weight: u32::from(FULL) - level,
            even_target: (pair & EVEN) * level + halves(EVEN),
            odd_target: (pair >> 5 & ODD) * level + halves(ODD),
        }
    }

    /// Stores `count` colours of `from`, faded, at `to`.
    ///
    /// # Safety
    ///
    /// `count` is a multiple of 4 and not 0. Both ranges are valid, start on a word, and are apart
    /// or the same.
    pub unsafe fn copy(self, to: *mut Color, from: *const Color, count: usize) {
        // SAFETY: the caller promises what the routine needs.
        unsafe { fade_fours(to, from, count / 4, &self.terms()) }
    }

    pub fn apply(self, colors: &mut [Color]) {
        let one_by_one = |colors: &mut [Color]| {
            colors.iter_mut().for_each(|color| *color = self.of(*color));
        };
        if cfg!(not(target_os = "none")) {
            return one_by_one(colors);
        }
        let (head, fours, tail) = bytemuck::pod_align_to_mut::<Color, [u32; 2]>(colors);
        if !fours.is_empty() {
            let start = fours.as_mut_ptr().cast();
            // SAFETY: these are whole, aligned groups of four colours.
            unsafe { self.copy(start, start, 4 * fours.len()) };
        }
        if head.len() + tail.len() != 0 {
            [head, tail].into_iter().for_each(one_by_one);
        }
    }
}

/// Takes each of `colors` `level` 32nds of the way to its like in `targets`.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.cross_fade"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
pub(super) fn cross_fade(mut colors: &mut [Color], mut targets: &[Color], level: u8) {
    while let ([color, other_colors @ ..], [target, other_targets @ ..]) = (colors, targets) {
        *color = mix(*color, *target, level);
        colors = other_colors;
        targets = other_targets;
    }
}
