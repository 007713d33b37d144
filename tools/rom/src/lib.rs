//! Turns an ELF into a Game Boy Advance cartridge image that a console boots.

mod error;
mod header;
mod image;
#[doc(hidden)]
pub mod program;
mod save_type;
mod settings;

pub use error::Error;
pub use header::Header;
pub use image::{Rom, elf_beside, is_elf};
