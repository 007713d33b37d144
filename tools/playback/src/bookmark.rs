//! A player's state as bytes, so that a seek need not play the song from its start.
//!
//! The converter writes a bookmark every few seconds of a song, and the console reads one. Each
//! field is little-endian, in as many bytes as the ops give it.

use core::num::NonZeroU32;

use crate::track::Cursor;
use crate::{Player, Voice};

/// In place of a position, for a voice that is not playing.
const SILENT: u32 = 0xFF_FFFF;

impl<'a> Player<'a> {
    /// Writes where it is. `ticks` have been played, on `voices`.
    #[doc(hidden)]
    pub fn write_bookmark(&self, ticks: u32, voices: &[Voice<'a>], bytes: &mut impl Extend<u8>) {
        let mut put = |value: u32, len| bytes.extend(value.to_le_bytes().into_iter().take(len));
        put(ticks, 3);
        put(self.next_tick, 3);
        put(self.common.tick_time, 3);
        for (track, voice) in self.tracks.iter().zip(voices) {
            for byte in [track.wait, track.volume, track.pan as u8, track.sample, track.depth] {
                put(byte.into(), 1);
            }
            put(track.pitch.into(), 2);
            put(if voice.is_playing() { voice.position() } else { SILENT }, 3);
            put(voice.fraction, 2);
            for cursor in track.callers[..track.depth.into()].iter().chain([&track.cursor]) {
                put(cursor.at, 3);
                put(cursor.left, 2);
            }
        }
    }

    /// Goes from the start of its song to a bookmark of that song.
    #[doc(hidden)]
    pub fn read_bookmark(&mut self, mut bytes: &[u8], voices: &mut [Voice<'a>]) {
        let Some(song) = self.song else { return };
        let mut take = |len: usize| {
            let field = bytes.split_off(..len).unwrap_or_default();
            field.iter().rfold(0, |value, &byte| value << 8 | u32::from(byte))
        };
        let ticks = take(3);
        self.ticks_left = self
            .ticks_left
            .and_then(|left| NonZeroU32::new(left.get().saturating_sub(ticks).max(1)));
        self.next_tick = take(3);
        self.common.tick_time = take(3);
        for (track, voice) in self.tracks.iter_mut().zip(&mut *voices) {
            track.wait = take(1) as u8;
            track.volume = take(1) as u8;
            track.pan = take(1) as i8;
            track.sample = take(1) as u8;
            track.depth = take(1) as u8;
            track.pitch = take(2) as u16;
            let position = take(3);
            if position != SILENT {
                voice.start(song.samples[usize::from(track.sample)]);
                voice.skip(position);
            }
            voice.fraction = take(2);
            for cursor in track.callers[..track.depth.into()].iter_mut().chain([&mut track.cursor])
            {
                *cursor = Cursor { at: take(3), left: take(2) };
            }
        }
        self.apply_common(voices);
    }
}
