//! The keys: held, pressed, released, repeating, and as axes.
//!
//! ```no_run
//! use vblank::prelude::*;
//!
//! # fn play(mut gba: Gba) {
//! let (mut x, mut paused) = (0, false);
//! loop {
//!     let keys = gba.keys.poll();
//!     paused ^= keys.pressed(Key::START);
//!     if !paused {
//!         x += keys.x() * if keys.held(Key::B) { 2 } else { 1 };
//!     }
//!     gba.display.commit();
//! }
//! # }
//! ```

mod key;

use core::marker::PhantomData;

pub use key::Key;

use crate::hw::{masked, mmio};
use crate::math::{Vec2, vec2};

/// The ten keys of the console, and what they were doing when last polled.
///
/// ```no_run
/// # use vblank::prelude::*;
/// /// Call it once a frame.
/// fn walk(keypad: &mut Keypad, position: &mut Vec2<i32>) {
///     let keys = keypad.poll();
///     *position += keys.direction() * if keys.held(Key::B) { 2 } else { 1 };
/// }
/// ```
#[derive(Debug)]
pub struct Keypad {
    held: Key,
    /// Polls left until the held keys repeat.
    countdown: u8,
    delay: u8,
    interval: u8,
    not_send: PhantomData<*const ()>,
}

impl Keypad {
    pub(crate) const fn new() -> Self {
        Self { held: Key::NONE, countdown: 0, delay: 20, interval: 5, not_send: PhantomData }
    }

    /// Takes the keys that were held at a soft reset as held already, so that they are no presses.
    #[inline]
    pub(crate) fn resume_after_reset(&mut self) {
        self.held = Key::from_bits(crate::rt::HELD_AT_RESET.get());
        self.countdown = self.delay;
    }

    /// Reads the keys, and compares them with the previous poll. Call it once a frame.
    #[inline]
    pub fn poll(&mut self) -> Keys {
        /// The tool sets this in the ROM that it records or replays.
        #[cfg_attr(target_os = "none", unsafe(export_name = "__vblank_logs_keys"))]
        static LOGS_KEYS: u8 = 0;

        let held = Key::from_bits(!mmio::KEYINPUT.read().to_u16());
        // SAFETY: a static is readable. The read is volatile, as the ROM may differ from the source.
        if unsafe { (&raw const LOGS_KEYS).read_volatile() } != 0 {
            crate::rt::log::keys(held.bits());
        }
        self.advance(held)
    }

    /// Makes held keys [repeat](Keys::repeated) `delay` polls after a press, and every `interval`
    /// polls from then on. At first these are 20 and 5.
    ///
    /// # Panics
    ///
    /// If either is 0.
    #[track_caller]
    pub fn set_repeat(&mut self, delay: u8, interval: u8) {
        assert!(delay > 0 && interval > 0, "keys cannot repeat in less than 1 poll");
        (self.delay, self.interval) = (delay, interval);
    }

    /// Chooses the keys that raise the keypad interrupt while all of them are held.
    pub fn set_interrupt_keys(&mut self, keys: Key) {
        const ENABLE: u16 = 1 << 14;
        const ALL_OF: u16 = 1 << 15;
        // All of no keys would be always.
        let condition = if keys == Key::NONE { 0 } else { keys.bits() | ALL_OF };
        let control = mmio::KEYCNT.as_mut_ptr().cast::<u16>();
        // SAFETY: KEYCNT is a halfword that takes any bits. The enable bit is `irq::attach`'s.
        masked(|| unsafe { control.write_volatile(control.read_volatile() & ENABLE | condition) });
    }

    #[inline]
    fn advance(&mut self, held: Key) -> Keys {
        let mut keys = Keys::new(self.held, held);
        self.held = held;
        if keys.pressed(Key::ANY) {
            self.countdown = self.delay;
        } else if self.countdown > 1 {
            self.countdown -= 1;
        } else {
            self.countdown = self.interval;
            keys.repeated = held;
        }
        keys
    }
}

/// What the keys did in one frame. Given several keys, a method asks about any of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys {
    before: Key,
    now: Key,
    repeated: Key,
}

impl Keys {
    /// A frame in which the held keys went from `before` to `now`, for replays and tests.
    #[inline(always)]
    #[must_use]
    pub const fn new(before: Key, now: Key) -> Self {
        Self { before, now, repeated: now.without(before) }
    }

    /// Every key that is down.
    #[inline(always)]
    #[must_use]
    pub const fn down(self) -> Key {
        self.now
    }

    /// Whether the key is down.
    #[inline(always)]
    #[must_use]
    pub const fn held(self, key: Key) -> bool {
        self.now.intersects(key)
    }

    /// Whether the key has just gone down.
    #[inline(always)]
    #[must_use]
    pub const fn pressed(self, key: Key) -> bool {
        self.now.without(self.before).intersects(key)
    }

    /// Whether the key has just come up.
    #[inline(always)]
    #[must_use]
    pub const fn released(self, key: Key) -> bool {
        self.before.without(self.now).intersects(key)
    }

    /// Whether the key has just gone down, or is repeating as a menu wants. A press of any key
    /// starts the [delay](Keypad::set_repeat) again.
    #[inline(always)]
    #[must_use]
    pub const fn repeated(self, key: Key) -> bool {
        self.repeated.intersects(key)
    }

    /// -1 while only `negative` is held, 1 while only `positive` is, else 0.
    #[inline(always)]
    #[must_use]
    pub const fn axis(self, negative: Key, positive: Key) -> i32 {
        self.held(positive) as i32 - self.held(negative) as i32
    }

    /// -1 for left, 1 for right, else 0.
    #[inline(always)]
    #[must_use]
    pub const fn x(self) -> i32 {
        self.axis(Key::LEFT, Key::RIGHT)
    }

    /// -1 for up, 1 for down, else 0.
    #[inline(always)]
    #[must_use]
    pub const fn y(self) -> i32 {
        self.axis(Key::UP, Key::DOWN)
    }

    /// Both of [`x`](Self::x) and [`y`](Self::y).
    #[inline]
    #[must_use]
    pub const fn direction(self) -> Vec2<i32> {
        vec2(self.x(), self.y())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Key, Keypad, Keys};

    #[test]
    fn opposite_keys_cancel() {
        let axes = |now| (Keys::new(Key::NONE, now).x(), Keys::new(Key::NONE, now).y());
        assert_eq!(axes(Key::LEFT | Key::DOWN), (-1, 1));
        assert_eq!(axes(Key::RIGHT | Key::UP), (1, -1));
        assert_eq!(axes(Key::PAD), (0, 0));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn each_key_follows_its_history(
            runs in prop::collection::vec((0..1024_u16, 1..30_usize), 1..12),
            delay in 1..12_u8,
            interval in 1..6_u8,
        ) {
            let mut keypad = Keypad::new();
            keypad.set_repeat(delay, interval);
            let (mut before, mut since_press) = (0, 0);
            for now in runs.into_iter().flat_map(|(bits, polls)| vec![bits; polls]) {
                let keys = keypad.advance(Key::from_bits(now));
                since_press = if now & !before != 0 { 0 } else { since_press + 1 };
                let repeats = since_press >= u32::from(delay)
                    && (since_press - u32::from(delay)).is_multiple_of(interval.into());
                for bit in (0..10).map(|index| 1 << index) {
                    let (key, was, is) = (Key::from_bits(bit), before & bit != 0, now & bit != 0);
                    prop_assert_eq!(keys.held(key), is);
                    prop_assert_eq!(keys.pressed(key), is && !was);
                    prop_assert_eq!(keys.released(key), was && !is);
                    prop_assert_eq!(keys.repeated(key), is && (!was || repeats));
                }
                before = now;
            }
        }
    }
}
