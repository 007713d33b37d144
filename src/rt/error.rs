//! One error type for `?` in a game, with no heap.

use core::fmt;
use core::marker::PhantomData;
use core::mem::{MaybeUninit, needs_drop};
use core::panic::Location;

type Storage = MaybeUninit<[u32; 3 * size_of::<usize>() / 2]>;

/// Any small error, and the place of the `?` that passed it on.
///
/// Every error of the SDK converts to this, as does any other that has no destructor and is at
/// most 24 bytes. A ROM holds the messages of only those types that it converts. When `main` returns one,
/// the panic screen shows it.
///
/// ```no_run
/// # use vblank::prelude::*;
/// // Each `?` here passes on an error of another type.
/// fn show(display: &mut Display, sheet: &'static SpriteSheet) -> Result<Sprite, Error> {
///     let sprite = Sprite::load(display, sheet)?;
///     display.draw(sprite.at(vec2(8, 8)))?;
///     Ok(sprite)
/// }
/// ```
#[derive(Clone, Copy)]
pub struct Error {
    value: Storage,
    display: unsafe fn(&Storage, &mut fmt::Formatter<'_>) -> fmt::Result,
    location: &'static Location<'static>,
    not_send: PhantomData<*const ()>,
}

impl Error {
    /// Where the error was converted.
    #[must_use]
    pub fn location(&self) -> &'static Location<'static> {
        self.location
    }
}

/// # Safety
///
/// `storage` must begin with an `E`.
unsafe fn display<E: fmt::Display>(storage: &Storage, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    // SAFETY: the caller promises an `E`, and the read allows any alignment. The copy has no
    // destructor to run twice, and is only lent to `fmt`. Stable Rust cannot refuse the one kind of
    // error for which that is too much: one whose `fmt` moves a value out of a `Cell` in itself.
    unsafe { storage.as_ptr().cast::<E>().read_unaligned() }.fmt(f)
}

impl<E: core::error::Error + 'static> From<E> for Error {
    #[inline(always)]
    #[track_caller]
    fn from(error: E) -> Self {
        const { assert!(size_of::<E>() <= size_of::<Storage>(), "the error is over 24 bytes") };
        const { assert!(!needs_drop::<E>(), "the error has a destructor: map it to one with none") };
        let mut value = Storage::uninit();
        // SAFETY: it fits, and the write allows any alignment.
        unsafe { value.as_mut_ptr().cast::<E>().write_unaligned(error) };
        Self { value, display: display::<E>, location: Location::caller(), not_send: PhantomData }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: `from` paired this function with this value.
        unsafe { (self.display)(&self.value, f) }?;
        write!(f, " ({}:{})", Verbatim(self.location.file()), self.location.line())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Text for `{}`. A `str` there would link 850 bytes of code for widths and padding.
pub(crate) struct Verbatim<'a>(pub &'a str);

impl fmt::Display for Verbatim<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::Error;

    #[test]
    fn shows_the_message_and_the_line_of_the_question_mark() {
        let narrow = || -> Result<u8, Error> { Ok(u8::try_from(300)?) };
        let line = line!() - 1;
        let message = u8::try_from(300).unwrap_err();
        assert_eq!(narrow().unwrap_err().to_string(), format!("{message} ({}:{line})", file!()));
    }
}
