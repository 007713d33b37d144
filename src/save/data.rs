//! Which types can be saved, and their bytes.

use core::mem::MaybeUninit;

use super::{Reader, Writer};
use crate::math::{Angle, Fixed, Fixed16, Vec2};

/// A value that can be stored in a slot. [Derive it](macro@super::Save) for a struct or an enum.
///
/// Implement it yourself only for bytes of your own choosing:
///
/// ```
/// use vblank::save::{Reader, Save, Writer};
///
/// struct Volume(u8);
///
/// impl Save for Volume {
///     const MAX_SIZE: usize = 1;
///
///     fn write(&self, to: &mut Writer<'_>) {
///         self.0.write(to);
///     }
///
///     fn read(from: &mut Reader<'_>) -> Option<Self> {
///         u8::read(from).filter(|&level| level <= 10).map(Self)
///     }
/// }
/// ```
pub trait Save: Sized {
    /// The most bytes that [`write`](Self::write) writes.
    const MAX_SIZE: usize;

    /// Stored with a slot's value, to tell it from the game's earlier and later ones. The versions
    /// of the types inside that value are not stored, so it must be no lower than any of theirs.
    const VERSION: u16 = 1;

    /// Writes the value.
    fn write(&self, to: &mut Writer<'_>);

    /// Reads what [`write`](Self::write) wrote, or gives `None` for bytes that are no such value.
    fn read(from: &mut Reader<'_>) -> Option<Self>;

    /// Whether [`read_version`](Self::read_version) knows `version`.
    #[must_use]
    fn reads_version(version: u16) -> bool {
        version == Self::VERSION
    }

    /// Reads a value that was stored as `version`, and migrates it.
    fn read_version(version: u16, from: &mut Reader<'_>) -> Option<Self> {
        if version == Self::VERSION { Self::read(from) } else { None }
    }
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Save for $integer {
            const MAX_SIZE: usize = size_of::<Self>();

            #[inline]
            fn write(&self, to: &mut Writer<'_>) {
                to.bytes(&self.to_le_bytes());
            }

            #[inline]
            fn read(from: &mut Reader<'_>) -> Option<Self> {
                from.bytes().map(Self::from_le_bytes)
            }
        }
    )*};
}

integers!(u8, u16, u32, u64, u128, i8, i16, i32, i64, i128);

macro_rules! stored_as {
    ($($kind:ty as $stored:ty, $encode:expr, $decode:expr;)*) => {$(
        impl Save for $kind {
            const MAX_SIZE: usize = <$stored>::MAX_SIZE;

            #[inline]
            fn write(&self, to: &mut Writer<'_>) {
                let encode: fn(Self) -> $stored = $encode;
                encode(*self).write(to);
            }

            #[inline]
            fn read(from: &mut Reader<'_>) -> Option<Self> {
                <$stored>::read(from).and_then($decode)
            }
        }
    )*};
}

stored_as! {
    bool as u8, u8::from, |byte| byte.try_into().ok();
    char as u32, u32::from, char::from_u32;
    usize as u32, |index| index as u32, |word| word.try_into().ok();
    Fixed as i32, Fixed::to_bits, |bits| Some(Fixed::from_bits(bits));
    Fixed16 as i16, Fixed16::to_bits, |bits| Some(Fixed16::from_bits(bits));
    Angle as u16, Angle::to_bits, |bits| Some(Angle::from_bits(bits));
}

impl<T: Save> Save for Vec2<T> {
    const MAX_SIZE: usize = 2 * T::MAX_SIZE;
    const VERSION: u16 = T::VERSION;

    fn write(&self, to: &mut Writer<'_>) {
        self.x.write(to);
        self.y.write(to);
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        Some(Self { x: T::read(from)?, y: T::read(from)? })
    }
}

impl<T: Save> Save for Option<T> {
    const MAX_SIZE: usize = 1 + T::MAX_SIZE;
    const VERSION: u16 = T::VERSION;

    fn write(&self, to: &mut Writer<'_>) {
        self.is_some().write(to);
        if let Some(value) = self {
            value.write(to);
        }
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        read_option(from, T::read)
    }

    fn reads_version(version: u16) -> bool {
        T::reads_version(version)
    }

    fn read_version(version: u16, from: &mut Reader<'_>) -> Option<Self> {
        read_option(from, |from| T::read_version(version, from))
    }
}

fn read_option<T>(
    from: &mut Reader<'_>,
    read: impl FnOnce(&mut Reader<'_>) -> Option<T>,
) -> Option<Option<T>> {
    if bool::read(from)? { read(from).map(Some) } else { Some(None) }
}

impl<T: Save, const N: usize> Save for [T; N] {
    const MAX_SIZE: usize = N * T::MAX_SIZE;
    const VERSION: u16 = T::VERSION;

    fn write(&self, to: &mut Writer<'_>) {
        for element in self {
            element.write(to);
        }
    }

    fn read(from: &mut Reader<'_>) -> Option<Self> {
        read_array(|| T::read(from))
    }

    fn reads_version(version: u16) -> bool {
        T::reads_version(version)
    }

    fn read_version(version: u16, from: &mut Reader<'_>) -> Option<Self> {
        read_array(|| T::read_version(version, from))
    }
}

/// In place, since an array of options and its conversion would triple the stack needed.
#[inline]
fn read_array<T, const N: usize>(mut read: impl FnMut() -> Option<T>) -> Option<[T; N]> {
    let mut elements = [const { MaybeUninit::<T>::uninit() }; N];
    for element in &mut elements {
        element.write(read()?);
    }
    // SAFETY: every element has been written, and `elements` will not drop them.
    Some(unsafe { elements.as_ptr().cast::<[T; N]>().read() })
}

macro_rules! tuples {
    ($(($($field:tt $kind:ident),*))*) => {$(
        impl<$($kind: Save),*> Save for ($($kind,)*) {
            const MAX_SIZE: usize = 0 $(+ $kind::MAX_SIZE)*;
            // It rises whenever a part's does, so that an older save is refused and not misread.
            const VERSION: u16 = 1 $(+ $kind::VERSION.saturating_sub(1))*;

            fn write(&self, to: &mut Writer<'_>) {
                $(self.$field.write(to);)*
            }

            fn read(from: &mut Reader<'_>) -> Option<Self> {
                Some(($($kind::read(from)?,)*))
            }
        }
    )*};
}

tuples!((0 A, 1 B) (0 A, 1 B, 2 C) (0 A, 1 B, 2 C, 3 D));
