//! Why an ELF or a header was refused.

use std::fmt;

/// Why an ELF or a header was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The file is not an ELF.
    NotElf,
    /// The file is an ELF for another processor.
    NotArm,
    /// The ELF is cut short or damaged.
    Damaged,
    /// The ELF does not start at the cartridge's first byte with room for a header.
    NoHeader,
    /// Part of the ELF loads at this address, which is not in the cartridge.
    OutsideCartridge(u32),
    /// The ROM would have this many bytes.
    TooLarge(u64),
    /// A multiboot image does not fit in EWRAM.
    TooLargeForMultiboot {
        /// The bytes of code and assets.
        image: u64,
        /// The bytes of the statics that are in EWRAM too.
        statics: u64,
    },
    /// A header field holds text that does not fit it.
    Field {
        /// The field's name in `Cargo.toml`.
        name: &'static str,
        /// What it was given.
        value: String,
        /// What it takes.
        rule: &'static str,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotElf => {
                f.write_str("not an ELF file; cargo leaves a game's in target/thumbv4t-none-eabi")
            }
            Self::NotArm => {
                f.write_str("not a GBA ELF; build it with `--target thumbv4t-none-eabi`")
            }
            Self::Damaged => f.write_str("the ELF is cut short or damaged; build it again"),
            Self::NoHeader => f.write_str(
                "not a GBA ELF, as it has no cartridge header at 0x08000000; link it with \
                 `-Clink-arg=-Tlinker.ld`. That is in the game's .cargo/config.toml, which cargo \
                 reads only when run inside the game's folder, and which RUSTFLAGS overrides",
            ),
            Self::OutsideCartridge(address) => write!(
                f,
                "data loads at {address:#010x}, outside the cartridge; \
                 check the program's `link_section` names"
            ),
            Self::TooLarge(size) => write!(
                f,
                "the ROM takes {size} bytes and a cartridge holds 32 MiB; compress or remove assets"
            ),
            Self::TooLargeForMultiboot { image, statics } => write!(
                f,
                "the multiboot image takes {image} bytes and its statics {statics}, which is {} more \
                 than EWRAM's 256 KiB; compress or remove assets, which `vblank size` lists",
                (image + statics).saturating_sub(256 << 10)
            ),
            Self::Field { name, value, rule } => write!(f, "{name} {value:?} must be {rule}"),
        }
    }
}

impl std::error::Error for Error {}
