//! Messages to mGBA's log, through [`info!`](crate::info) and its kin.
//!
//! Elsewhere they cost a few cycles and go nowhere. Interrupt handlers may log too. A message over
//! 252 bytes continues on further lines. In a unit test on the host, messages go to the test's
//! output. With the `log` feature, those of the `log` crate come here too.

use core::fmt::{self, Write};

use super::irq::{Atomic, masked};
use crate::hw::block::copy_words;
use crate::hw::mmio::{Safe, VolAddress};

// SAFETY: mGBA's debug registers; on a console nothing is there.
const ENABLE: VolAddress<u16, Safe, Safe> = unsafe { VolAddress::new(0x04FF_F780) };
// SAFETY: as above.
const SEND: VolAddress<u16, (), Safe> = unsafe { VolAddress::new(0x04FF_F700) };
const BUFFER: *mut u32 = 0x04FF_F600 as _;
const LINE_BYTES: usize = 252;

/// How much a message matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Level {
    Error = 1,
    Warn,
    Info,
    Debug,
}

/// Logs one message. The macros call this.
pub fn write(level: Level, message: fmt::Arguments<'_>) {
    #[cfg(not(target_os = "none"))]
    std::eprintln!("{level:?}: {message}");
    if cfg!(target_os = "none") {
        write_to_mgba(level, message);
    }
}

#[inline(always)]
fn write_to_mgba(level: Level, message: fmt::Arguments<'_>) {
    ENABLE.write(0xC0DE);
    if ENABLE.read() == 0x1DEA {
        let mut line = Line { level, words: [0; _], len: 0 };
        // Only a `Display` implementation can fail, and what came before it is still worth sending.
        let _ = fmt::write(&mut line, message);
        line.send();
    }
}

/// Makes this the logger of the `log` crate.
///
/// # Safety
///
/// Nothing else may be running: the crate has no lock on this target.
#[cfg(all(feature = "log", target_os = "none"))]
pub(super) unsafe fn serve_the_log_crate() {
    struct Logger;

    impl log::Log for Logger {
        fn enabled(&self, _: &log::Metadata<'_>) -> bool {
            true
        }

        fn log(&self, record: &log::Record<'_>) {
            let level = match record.level() {
                log::Level::Error => Level::Error,
                log::Level::Warn => Level::Warn,
                log::Level::Info => Level::Info,
                log::Level::Debug | log::Level::Trace => Level::Debug,
            };
            write(level, *record.args());
        }

        fn flush(&self) {}
    }

    // SAFETY: the caller runs alone. It is also the first, so there is no logger yet.
    unsafe {
        let _ = log::set_logger_racy(&Logger);
        log::set_max_level_racy(log::LevelFilter::Trace);
    }
}

/// Logs a poll of the keys for a recording: `#key=` and a character for each five keys.
#[cold]
#[inline(never)]
pub(crate) fn keys(held: u16) {
    let [low, high] = [held & 31, held >> 5].map(|five| b'@' | five as u8);
    ENABLE.write(0xC0DE);
    masked(|| {
        // SAFETY: two words of mGBA's buffer, which no handler can use meanwhile.
        unsafe {
            BUFFER.write_volatile(u32::from_le_bytes(*b"#key"));
            BUFFER.add(1).write_volatile(u32::from_le_bytes([b'=', low, high, 0]));
        }
        SEND.write(0x100 | Level::Debug as u16);
    });
}

struct Line {
    level: Level,
    words: [u32; LINE_BYTES / 4 + 1],
    len: usize,
}

impl Line {
    #[inline(never)]
    fn send(&mut self) {
        static SENT: Atomic<u32> = Atomic::new(0);
        let end = self.len.min(LINE_BYTES);
        bytemuck::bytes_of_mut(&mut self.words)[end] = 0;
        // SAFETY: both buffers have 64 words.
        let fill = || unsafe { copy_words(BUFFER, self.words.as_ptr(), end / 4 + 1) };
        // The copy is too long to mask, unless a handler has used the buffer in the middle of it.
        let sent = SENT.get();
        fill();
        masked(|| {
            let now = SENT.get();
            if now != sent {
                fill();
            }
            SEND.write(0x100 | self.level as u16);
            SENT.set(now.wrapping_add(1));
        });
        self.len = 0;
    }
}

impl Write for Line {
    #[inline(never)]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            // Break before a character, never inside one.
            let room_needed = (byte.leading_ones() as usize).max(1);
            if self.len + room_needed > LINE_BYTES {
                self.send();
            }
            bytemuck::bytes_of_mut(&mut self.words)[self.len & 0xFF] = byte;
            self.len += 1;
        }
        Ok(())
    }
}

/// Logs an error to mGBA, formatted as by `format!`.
#[macro_export]
macro_rules! error {
    ($($arg:tt)*) => {
        $crate::rt::log::write($crate::rt::log::Level::Error, ::core::format_args!($($arg)*))
    };
}

/// Logs a warning to mGBA, formatted as by `format!`.
#[macro_export]
macro_rules! warn {
    ($($arg:tt)*) => {
        $crate::rt::log::write($crate::rt::log::Level::Warn, ::core::format_args!($($arg)*))
    };
}

/// Logs a message to mGBA, formatted as by `format!`.
///
/// ```no_run
/// # let (x, y) = (3, 4);
/// vblank::info!("the hero is at {x}, {y}");
/// ```
#[macro_export]
macro_rules! info {
    ($($arg:tt)*) => {
        $crate::rt::log::write($crate::rt::log::Level::Info, ::core::format_args!($($arg)*))
    };
}

/// Logs a debugging message to mGBA, formatted as by `format!`.
#[macro_export]
macro_rules! debug {
    ($($arg:tt)*) => {
        $crate::rt::log::write($crate::rt::log::Level::Debug, ::core::format_args!($($arg)*))
    };
}
