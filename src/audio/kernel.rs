//! The routine that mixes voices into samples, and what its assembly in `mix.s` knows of Rust.
//!
//! It gives exactly what the plain [`vblank_playback::mix`] gives, in these steps:
//!
//! 1. It builds a chain on the stack: a [`Link`] for each voice that can be heard, and then an
//!    [`OutputLink`].
//! 2. It copies the samples that the voices will play from ROM to the stack, since a run of words
//!    comes out of ROM far sooner than single bytes do. Without room for that, they are read from ROM.
//!    A sound at the mixer's own rate needs no copy, as it can be played a word at a time.
//! 3. For each block of eight samples it hops along the chain. The eight sums stay in `r0` to `r7`,
//!    the left side in the low half of each and the right in the high half, so one multiplication
//!    serves both sides and there is no buffer of sums. The output link writes them out.
//!
//! The first voice, the lead, stays in the processor's second set of `r8` to `r14`, which belongs to
//! a mode that the console never uses (FIQ). So it needs no loading, and it starts the sums.

use core::mem::offset_of;

use vblank_playback::{BLOCK, MAX_STEP, UNITY, Voice};

use super::Rate;

/// A voice during one call. A hop loads the first five fields, and so jumps to the routine.
#[repr(C)]
struct Link {
    /// In 16.16, counted back from `base`. It turns positive at the end of the sample.
    position: i32,
    /// The end of the sample, or [`REACH`] samples on if that is nearer.
    base: *const u8,
    step: u32,
    gains: [u16; 2],
    routine: usize,
    /// The position after the call, if the sample had no end.
    end: i32,
    loop_len: u32,
    /// The base after going round the loop, whose start has a copy of its own on the stack.
    loop_base: *const u8,
}

/// The end of the chain. A hop loads it as it does a [`Link`].
#[repr(C)]
struct OutputLink {
    left: *mut i8,
    /// The low byte of each half of a word.
    sample_bits: u32,
    /// The top bit of each byte.
    sign_bits: u32,
    /// The bits of a sum that lie above its samples.
    overflow_bits: u32,
    routine: usize,
    to_right: usize,
    /// The end of the left output if there is a lead voice, and otherwise null.
    lead_end: *mut i8,
    first_link: *const Link,
    /// The lowest bit of each sample in a sum.
    lowest_bits: u32,
    /// No voice is copied once the stack is down to this address.
    cache_floor: usize,
}

/// The furthest that a base lies ahead of its position.
const REACH: u32 = 0x7000;
/// Below this step, skipping the repeated samples is quicker than loading each.
const SLOW_STEP: u32 = 0xF000;
/// Past this step, a copy holds too many samples that are skipped to be worth making.
const CACHE_MOST_STEP: u32 = 0x1_C000;
/// A shorter call does not win back the start of a copy.
const CACHE_LEAST_SAMPLES: usize = 48;
/// The copies of one call stop once they take this much stack.
const CACHE_SIZE: usize = 3072;
/// The IWRAM that must lie below the stack for a voice's copy: up to 1 KiB for itself, and the rest for other interrupts.
const CACHE_STACK_LEFT: usize = 3072;

const _: () = {
    assert!(REACH as usize > Rate::HZ_31536.samples() * (MAX_STEP >> 16) as usize);
    assert!(size_of::<Link>().is_power_of_two() || !cfg!(target_os = "none"));
    assert!(BLOCK == 8, "a block is one sum for each of r0 to r7");

    // `mix.s` takes a slice to be its address and then its length, which Rust does not promise.
    #[repr(C)]
    struct Parts(*const u8, usize);
    // SAFETY: were the fields the other way round, reading the length would not compile.
    let Parts(_, len) = unsafe { core::mem::transmute::<Option<&[u8]>, Parts>(Some(&[0; 3])) };
    assert!(len == 3);
};

macro_rules! constants {
    ($($name:ident = $value:expr,)*) => {
        #[cfg(target_os = "none")]
        core::arch::global_asm!($(concat!(".set ", stringify!($name), ", {}"),)* $(const $value,)*);
        #[cfg(not(target_os = "none"))]
        const _: () = { $(let _ = $value;)* };
    };
}

constants! {
    VOICE_DATA = Voice::OFFSETS.data,
    VOICE_LEN = Voice::OFFSETS.data + size_of::<usize>(),
    VOICE_LOOP_LEN = Voice::OFFSETS.loop_len,
    VOICE_POSITION = Voice::OFFSETS.position,
    VOICE_FRACTION = Voice::OFFSETS.fraction,
    VOICE_STEP = Voice::OFFSETS.step,
    VOICE_GAINS = Voice::OFFSETS.gains,
    VOICE_SIZE = size_of::<Voice<'_>>(),
    LINK_POSITION = offset_of!(Link, position),
    LINK_BASE = offset_of!(Link, base),
    LINK_STEP = offset_of!(Link, step),
    LINK_GAINS = offset_of!(Link, gains),
    LINK_ROUTINE = offset_of!(Link, routine),
    LINK_END = offset_of!(Link, end),
    LINK_LOOP_LEN = offset_of!(Link, loop_len),
    LINK_LOOP_BASE = offset_of!(Link, loop_base),
    LINK_SIZE = size_of::<Link>(),
    LINK_SIZE_LOG2 = size_of::<Link>().ilog2(),
    OUT_LEFT = offset_of!(OutputLink, left),
    OUT_SAMPLE_BITS = offset_of!(OutputLink, sample_bits),
    OUT_SIGN_BITS = offset_of!(OutputLink, sign_bits),
    OUT_OVERFLOW_BITS = offset_of!(OutputLink, overflow_bits),
    OUT_ROUTINE = offset_of!(OutputLink, routine),
    OUT_TO_RIGHT = offset_of!(OutputLink, to_right),
    OUT_LEAD_END = offset_of!(OutputLink, lead_end),
    OUT_FIRST_LINK = offset_of!(OutputLink, first_link),
    OUT_LOWEST_BITS = offset_of!(OutputLink, lowest_bits),
    OUT_CACHE_FLOOR = offset_of!(OutputLink, cache_floor),
    OUT_SIZE = size_of::<OutputLink>(),
    MIX_BLOCK = BLOCK,
    MIX_UNITY = UNITY,
    MIX_STEP_ONE = 1 << 16,
    MIX_REACH = REACH,
    MIX_SLOW_STEP = SLOW_STEP,
    CACHE_MOST_STEP = CACHE_MOST_STEP,
    CACHE_LEAST_SAMPLES = CACHE_LEAST_SAMPLES,
    CACHE_SIZE = CACHE_SIZE,
    CACHE_STACK_LEFT = CACHE_STACK_LEFT,
    IWRAM_START = 0x0300_0000,
    ROM_START = 0x0800_0000,
    MODE_FIQ = 0x11,
    MODE_SYSTEM = 0x1F,
    ARM_SHIFT_AT = 7,
    ARM_SHIFT_FIELD = 0x1F << 7,
}

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("mix.s"), options(raw));

crate::hw::asm_routines! {
    /// Mixes `count` voices into `samples` at `left`, and as many `to_right` bytes further on.
    ///
    /// `samples` is whole blocks, from one to a frame's worth, and there are at most 64 voices. The
    /// processor is in System mode with interrupts let in, and no other mix is under way.
    pub(super) fn mix(voices: *mut u8, count: usize, left: *mut i8, samples: usize, to_right: usize) = "__vblank_mix";
}
