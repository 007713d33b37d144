//! Formatting what a game writes, and noticing how little of it has changed.
//!
//! A text is formatted whole before it is laid out, because a word can span several arguments.

use core::fmt::{self, Write};
use core::mem::MaybeUninit;

use super::TextError;
use super::buffer::Buffer;
use super::measure::mix;
use super::page::Page;

/// The longest text that one call can format.
const MAX_BYTES: usize = 1024;
/// Where the cartridge starts. All RAM is below it.
const ROM: usize = 0x0800_0000;
/// The longest text that is remembered byte for byte.
const SHORT_BYTES: usize = 64;

/// What is the same for every surface, so that the ROM holds it once.
#[derive(Debug)]
pub(super) struct Printer {
    page: Page,
    shown: Shown,
    short: [u8; SHORT_BYTES],
}

/// All that the page shows, for telling that the next text is the same without laying it out.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Shown {
    Unknown,
    /// This many bytes of `short`.
    Short(usize),
    /// A string in the cartridge, which cannot change. A short one is in `short` too.
    InRom {
        address: usize,
        len: usize,
    },
    /// Any other long text. Two of one length have the same hash once in about 2³² times.
    Hashed {
        hash: u32,
        len: usize,
    },
}

/// Room for a formatted text, that can be read a word at a time.
#[repr(C, align(4))]
struct LongText([MaybeUninit<u8>; MAX_BYTES]);

/// Where [`Printer::replace`] formats to. A short text goes over the one before it, and is compared
/// with that on the way.
struct Sink<'a> {
    len: usize,
    /// How many of the bytes are in `short`. The others are at their own places in `long`.
    short_len: usize,
    /// How many bytes the two texts can still have in common at their start.
    same: usize,
    short: &'a mut [u8; SHORT_BYTES],
    long: &'a mut [MaybeUninit<u8>; MAX_BYTES],
}

impl Printer {
    pub fn new(page: Page) -> Self {
        Self { page, shown: Shown::Unknown, short: [0; _] }
    }

    #[inline(always)]
    pub fn page(&self) -> &Page {
        &self.page
    }

    #[inline(always)]
    pub fn page_to_change(&mut self) -> &mut Page {
        self.shown = Shown::Unknown;
        &mut self.page
    }

    #[inline(never)]
    pub fn append(&mut self, text: fmt::Arguments<'_>) -> Result<(), TextError> {
        let mut buffer = Buffer::<MAX_BYTES>::new();
        fmt::write(&mut buffer, text).map_err(|_| TextError::Format)?;
        self.page_to_change().append(buffer.as_str())
    }

    /// Replaces the text. What is formatted already is not put through `format_args!` again, which
    /// would double the cost of a short one.
    #[inline(always)]
    pub fn replace<T: fmt::Display>(&mut self, text: &T) -> Result<(), TextError> {
        let erased = core::ptr::from_ref(text);
        if typeid::of::<T>() == typeid::of::<fmt::Arguments<'_>>() {
            // SAFETY: the types differ at most in a lifetime, which outlasts this call.
            self.replace_with_arguments(unsafe { *erased.cast() })
        } else if typeid::of::<T>() == typeid::of::<&str>() {
            // SAFETY: as above.
            self.replace_with_str(unsafe { *erased.cast() })
        } else {
            self.replace_with_arguments(format_args!("{text}"))
        }
    }

    #[inline(never)]
    fn replace_with_arguments(&mut self, text: fmt::Arguments<'_>) -> Result<(), TextError> {
        self.replace_with(|sink| fmt::write(sink, text))
    }

    #[inline(never)]
    fn replace_with_str(&mut self, text: &str) -> Result<(), TextError> {
        let address = text.as_ptr().addr();
        let in_rom = Shown::InRom { address, len: text.len() };
        if self.shown == in_rom {
            return Ok(());
        }
        if address >= ROM && (SHORT_BYTES + 1..=MAX_BYTES).contains(&text.len()) {
            self.page_to_change().replace(text)?;
        } else {
            self.replace_with(|sink| sink.write_str(text))?;
        }
        if address >= ROM {
            self.shown = in_rom;
        }
        Ok(())
    }

    #[inline(always)]
    fn replace_with(
        &mut self,
        format: impl FnOnce(&mut Sink) -> fmt::Result,
    ) -> Result<(), TextError> {
        let mut long = LongText([const { MaybeUninit::uninit() }; _]);
        let old_len = match self.shown {
            Shown::Short(len) => Some(len),
            Shown::InRom { len, .. } if len <= SHORT_BYTES => Some(len),
            _ => None,
        };
        let same = old_len.unwrap_or(0);
        let mut sink =
            Sink { len: 0, short_len: 0, same, short: &mut self.short, long: &mut long.0 };
        let formatted = format(&mut sink);
        let Sink { len, short_len, same, .. } = sink;
        if formatted.is_ok() && same == len && old_len == Some(len) {
            return Ok(());
        }
        if formatted.is_err() {
            self.shown = Shown::Unknown;
            return Err(TextError::Format);
        }
        if len > SHORT_BYTES {
            // SAFETY: the sink has written the rest.
            return unsafe { self.replace_from(&mut long, short_len, len) };
        }
        self.shown = Shown::Unknown;
        // SAFETY: these are the strings that were written.
        let text = unsafe { str::from_utf8_unchecked(&self.short[..len]) };
        match old_len {
            Some(_) => self.page.replace_end(text, same)?,
            None => self.page.replace(text)?,
        }
        self.shown = Shown::Short(len);
        Ok(())
    }

    /// Replaces the text with `len` bytes, of which the first `short_len` are in `short`.
    ///
    /// # Safety
    ///
    /// The others must be in `long`, and all of them together be a string.
    #[inline(never)]
    unsafe fn replace_from(
        &mut self,
        long: &mut LongText,
        short_len: usize,
        len: usize,
    ) -> Result<(), TextError> {
        long.0[..short_len].write_copy_of_slice(&self.short[..short_len]);
        // SAFETY: the caller vouches for it.
        let text = unsafe { str::from_utf8_unchecked(long.0[..len].assume_init_ref()) };
        let (whole, tail) = text.as_bytes().split_at(len & !3);
        let words = bytemuck::cast_slice::<u8, u32>(whole).iter().copied();
        let hash = words.chain(tail.iter().map(|&byte| byte.into())).fold(0, mix);
        let shown = Shown::Hashed { hash, len };
        if self.shown != shown {
            self.page_to_change().replace(text)?;
            self.shown = shown;
        }
        Ok(())
    }
}

impl Write for Sink<'_> {
    #[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.text_compare"))]
    #[cfg_attr(target_os = "none", instruction_set(arm::a32))]
    #[inline(never)]
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let start = self.len;
        // Neither can pass half of the addresses.
        let end = start.wrapping_add(text.len());
        if end > MAX_BYTES {
            return Err(fmt::Error);
        }
        self.len = end;
        let mut from = text.as_ptr();
        if end > SHORT_BYTES {
            let to = (self.long as *mut _ as *mut u8).wrapping_add(start);
            // SAFETY: it ends within `long`.
            unsafe { core::ptr::copy_nonoverlapping(from, to, text.len()) };
            return Ok(());
        }
        self.short_len = end;
        let mut at = start;
        while at < end {
            // SAFETY: there is a byte of the text for each place.
            let byte = unsafe { *from };
            if self.short[at] != byte {
                self.short[at] = byte;
                self.same = if at < self.same { at } else { self.same };
            }
            from = from.wrapping_add(1);
            at = at.wrapping_add(1);
        }
        Ok(())
    }

    /// Padding comes a character at a time, and is mostly as it was.
    fn write_char(&mut self, char: char) -> fmt::Result {
        if self
            .short
            .get(self.len)
            .is_some_and(|&old| old.is_ascii() && u32::from(old) == u32::from(char))
        {
            self.len += 1;
            self.short_len = self.len;
            return Ok(());
        }
        self.write_str(char.encode_utf8(&mut [0; 4]))
    }
}
