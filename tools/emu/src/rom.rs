//! A cartridge, and the state in which the console finds it.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use vblank_rom::Header;
use vblank_rom::program::{Program, StackPlan};

use crate::symbols::Symbols;
use crate::{Console, Error, Test};

const HEADER: usize = 0xC0;

/// A cartridge, ready to boot any number of times.
#[derive(Clone)]
pub struct Rom {
    pub(crate) image: Arc<Vec<u8>>,
    pub(crate) symbols: Arc<Symbols>,
    pub(crate) program: Arc<Program>,
    /// The keys of each poll, or nothing.
    pub(crate) replay: Arc<[u16]>,
    pub(crate) stack: Option<StackPlan>,
    pub(crate) save: Vec<u8>,
    pub(crate) junk_seed: u32,
}

impl Rom {
    /// Reads an ELF, a `.gba` file or a multiboot image.
    ///
    /// An ELF is laid out as by `vblank build`, with its game's header if [`build`](crate::build)
    /// made it. Its symbols let faults name functions and lines,
    /// and tell where the stack must end; without them, that is the bottom of EWRAM. A `.gba` file
    /// has the symbols of the `.elf` file beside it, if it was made from that.
    ///
    /// # Errors
    ///
    /// If the file is neither.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let header = crate::cargo::header_of(path.as_ref());
        Self::open_with_header(path, &header)
    }

    /// For the `vblank` tool, which knows the header that an ELF is to have.
    #[doc(hidden)]
    pub fn open_with_header(path: impl AsRef<Path>, header: &Header) -> Result<Self, Error> {
        let read = || -> Result<_, Box<dyn std::error::Error>> {
            let file = fs::read(&path)?;
            if vblank_rom::is_elf(&file) {
                return convert(&file, header);
            }
            // A header starts with a branch, and has one fixed byte.
            if !(HEADER..=32 << 20).contains(&file.len()) || file[3] != 0xEA || file[0xB2] != 0x96 {
                return Err("neither an ELF nor a GBA ROM of at most 32 MiB".into());
            }
            let beside = vblank_rom::elf_beside(path.as_ref()).and_then(|it| fs::read(it).ok());
            let source = beside.and_then(|elf| convert(&elf, header).ok());
            let source = source.filter(|(image, ..)| image[HEADER..] == file[HEADER..]);
            let (_, symbols, program) = source.unwrap_or_default();
            Ok((file, symbols, program))
        };
        let (image, symbols, program) =
            read().map_err(|reason| Error::file(path.as_ref(), reason))?;
        Ok(Self {
            image: image.into(),
            symbols: symbols.into(),
            stack: program.main_stack(),
            program: program.into(),
            replay: Arc::default(),
            save: Vec::new(),
            junk_seed: 1,
        })
    }

    /// Starts with `save` in the save memory, which is otherwise blank. It is the contents of a
    /// `.sav` file, or what [`Console::save`] returned.
    #[must_use]
    pub fn with_save(self, save: impl Into<Vec<u8>>) -> Self {
        Self { save: save.into(), ..self }
    }

    /// Chooses other junk for RAM, video memory and the processor's registers to start with.
    #[must_use]
    pub fn with_junk(self, seed: u32) -> Self {
        Self { junk_seed: seed, ..self }
    }

    /// Switches the console on. No instruction has run yet.
    ///
    /// # Errors
    ///
    /// If the headless runner cannot be built. The message says what to install.
    pub fn boot(&self) -> Result<Console, Error> {
        Console::boot(self.clone())
    }

    /// The `#[vblank::test]` functions, by name, or `None` if `cargo test` did not build this.
    pub fn tests(&self) -> Option<Vec<Test>> {
        Test::find_all(self)
    }

    /// The `#[vblank::test]` function whose path within its crate is `name`.
    ///
    /// # Errors
    ///
    /// If there is none.
    pub fn test(&self, name: &str) -> Result<Test, Error> {
        let test = self.tests().into_iter().flatten().find(|test| test.name() == name);
        test.ok_or_else(|| Error::Invalid(format!("the ROM has no test {name:?}")))
    }

    /// The address of a static or a function, named by as much of its path as tells it apart:
    /// `"SCORE"` or `"game::hud::SCORE"`.
    ///
    /// # Errors
    ///
    /// If there is not exactly one.
    pub fn address_of(&self, name: &str) -> Result<u32, Error> {
        match &self.symbols.named(name)[..] {
            [symbol] => Ok(symbol.address),
            [] => Err(Error::Invalid(format!(
                "there is no symbol {name:?}: open the ELF and not the .gba, and mark a static \
                 #[used] so that the compiler keeps it whole"
            ))),
            several => {
                let names: Vec<_> = several.iter().map(|symbol| &symbol.name).collect();
                Err(Error::Invalid(format!("{name:?} could be any of {names:?}")))
            }
        }
    }

    /// For the `vblank` tool: the calls at the addresses that a panic gave, or `None` without
    /// symbols.
    #[doc(hidden)]
    pub fn callers(&self, addresses: &[u32]) -> Option<Vec<crate::Location>> {
        (!self.program.functions.is_empty()).then(|| self.symbols.blame(addresses))
    }

    /// For the `vblank` tool: whether `address` lies in a function, or in the BIOS.
    #[doc(hidden)]
    pub fn has_code_at(&self, address: u32) -> bool {
        address < 0x4000 || self.program.function_at(address).is_some()
    }

    pub(crate) fn bytes_at(&self, address: u32, length: u32) -> Option<&[u8]> {
        self.image.get(self.program.offset_in_image(address)?..)?.get(..length as usize)
    }

    /// The same cartridge, with start-up jumping to `function` in place of `main`, and giving it
    /// at least `stack_bytes` of stack.
    pub(crate) fn starting_at(&self, function: u32, stack_bytes: u32) -> Option<Self> {
        let offset = self.program.offset_in_image(self.symbols.address("__vblank_entry")?)?;
        let mut image = self.image.to_vec();
        *image.get_mut(offset..)?.first_chunk_mut()? = function.to_le_bytes();
        let stack = self.program.stack(function, stack_bytes)?;
        stack.apply(&mut image);
        Some(Self { image: image.into(), stack: Some(stack), ..self.clone() })
    }
}

fn convert(
    elf: &[u8],
    header: &Header,
) -> Result<(Vec<u8>, Symbols, Program), Box<dyn std::error::Error>> {
    let image = vblank_rom::Rom::from_elf(elf, header)?;
    Ok((image.bytes().to_vec(), Symbols::from_elf(elf)?, image.into_program()))
}

impl fmt::Debug for Rom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rom").field("size", &self.image.len()).finish_non_exhaustive()
    }
}
