//! The mixer's state, and mixing a frame from it in VBlank.
//!
//! The game never masks an interrupt to change the state. If VBlank finds the game at it, the mix
//! is left for the game to run as soon as it is done: the frame is not needed for 16 ms yet.

use core::ops::Range;

use vblank_playback::{MAX_TRACKS, Voice};

use super::channels::{Channel, Channels, MAX_CHANNELS};
use super::kernel::mix;
use super::{Mixer, Rate, fifo};
use crate::hw::barrier;
use crate::rt::State;
use crate::rt::irq::Atomic;

/// Where a frame of samples goes.
#[derive(Clone, Copy)]
pub(super) struct Output {
    pub rate: Rate,
    left: *mut i8,
}

impl Output {
    /// Mixes a part of the frame, which must be whole blocks, at least one.
    #[inline(always)]
    pub(super) fn mix(self, voices: &mut [Voice<'static>], part: Range<usize>) {
        let to_right = self.rate.to_right();
        // SAFETY: the frame lies in the buffer, clear of DMA, and a `Voice` keeps within its data.
        unsafe {
            let left = self.left.add(part.start);
            mix(voices.as_mut_ptr().cast(), voices.len(), left, part.end - part.start, to_right);
        }
    }
}

#[repr(C)] // Thumb code reaches the first fields in one instruction, so the large ones go last.
pub(super) struct Engine {
    /// `None` while no mixer is running.
    pub rate: Option<Rate>,
    /// The channels for sounds. Their voices come first, and then the music's.
    pub channel_count: usize,
    /// Mixes a frame with music in it. Only playing music links that in.
    pub with_music: Option<fn(&mut Engine, Output)>,
    /// What every sound's volume is multiplied by, in 256ths.
    pub sounds_volume: u32,
    played: u32,
    pub voices: [Voice<'static>; MAX_CHANNELS + MAX_TRACKS],
    channels: [Channel; MAX_CHANNELS],
}

impl Engine {
    #[inline]
    pub(super) fn channels(&mut self) -> Channels<'_> {
        Channels {
            channels: &mut self.channels[..self.channel_count],
            voices: &mut self.voices[..self.channel_count],
            played: &mut self.played,
            volume: self.sounds_volume,
        }
    }

    /// The voices that follow the sounds': at least as many as any music needs.
    #[inline]
    pub(super) fn music_voices(&mut self) -> &mut [Voice<'static>] {
        &mut self.voices[self.channel_count..]
    }

    /// Mixes a frame of the sounds alone.
    #[inline(always)]
    pub(super) fn mix_sounds(&mut self, output: Output) {
        output.mix(&mut self.voices[..self.channel_count], 0..output.rate.samples());
    }

    #[inline(always)]
    fn mix_frame(&mut self) {
        let Some(rate) = self.rate else { return };
        let output = Output { rate, left: rate.buffer().wrapping_add(fifo::next_frame(rate)) };
        match self.with_music {
            Some(mix_frame) => mix_frame(self, output),
            None => self.mix_sounds(output),
        }
    }
}

#[crate::ewram(zeroed)]
static ENGINE: State<Engine> = State::new(Engine {
    rate: None,
    channel_count: 0,
    with_music: None,
    sounds_volume: 0,
    voices: [Voice::IDLE; MAX_CHANNELS + MAX_TRACKS],
    played: 0,
    channels: [Channel::UNUSED; MAX_CHANNELS],
});

/// Whether the game or a mix is using the state.
static LOCKED: Atomic<bool> = Atomic::new(false);
/// Whether a VBlank has come whose frame is not mixed yet.
static MIX_DUE: Atomic<bool> = Atomic::new(false);

/// The rate of the mixer, if one is running.
pub(super) fn rate(_: crate::rt::Main) -> Option<Rate> {
    // SAFETY: only the main program changes the rate, and this makes no reference to the state.
    unsafe { (*ENGINE.as_ptr()).rate }
}

/// Runs `f` on the state, for the one mixer. It must not lock again.
#[inline]
pub(super) fn lock<R>(_: &Mixer, f: impl FnOnce(&mut Engine) -> R) -> R {
    LOCKED.set(true);
    barrier();
    // SAFETY: a `Mixer` is not `Send`, so this is the main program, which never interrupts a mix.
    // `LOCKED` keeps `mix_frame` away.
    let result = f(unsafe { ENGINE.get() });
    barrier();
    LOCKED.set(false);
    if MIX_DUE.get() {
        mix_frame();
    }
    result
}

/// Mixes the frame after the one that is playing, or marks that as due if the state is locked.
///
/// A VBlank that comes during a mix gets none of its own, or the game might never run again.
#[inline(never)]
pub(super) fn mix_frame() {
    MIX_DUE.set(true);
    // A VBlank that comes between any two of these lines leaves `LOCKED` as it found it.
    if !LOCKED.get() {
        LOCKED.set(true);
        barrier();
        if MIX_DUE.get() && fifo::is_running() {
            // SAFETY: it was not locked, and now is.
            unsafe { ENGINE.get() }.mix_frame();
        }
        barrier();
        MIX_DUE.set(false);
        LOCKED.set(false);
    }
}
