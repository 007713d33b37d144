//! Where a program's sections and symbols lie in the console's memory.

use anyhow::Result;
use object::read::elf::ElfFile32;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};

#[derive(Clone, Copy)]
pub enum Region {
    Rom,
    Iwram,
    Ewram,
}

impl Region {
    pub const ALL: [Self; 3] = [Self::Rom, Self::Iwram, Self::Ewram];

    pub fn name(self) -> &'static str {
        ["ROM", "IWRAM", "EWRAM"][self as usize]
    }

    fn start(self) -> u64 {
        [0x0800_0000, 0x0300_0000, 0x0200_0000][self as usize]
    }

    pub fn capacity(self) -> u64 {
        [32 << 20, 32 << 10, 256 << 10][self as usize]
    }

    pub fn holds(self, address: u64) -> bool {
        (self.start()..self.start() + self.capacity()).contains(&address)
    }
}

/// A function or a static.
pub struct Symbol<'a> {
    pub name: &'a str,
    /// A Thumb function's is odd.
    pub address: u64,
    pub size: u64,
}

impl Symbol<'_> {
    pub fn readable_name(&self) -> String {
        format!("{:#}", rustc_demangle::demangle(self.name))
    }
}

pub struct Layout<'a> {
    file: ElfFile32<'a, LittleEndian>,
    /// One for each address, in order.
    pub symbols: Vec<Symbol<'a>>,
}

impl<'a> Layout<'a> {
    pub fn of(elf: &'a [u8]) -> Result<Self> {
        let file = ElfFile32::parse(elf)?;
        let symbols = file.symbols().filter(|symbol| symbol.size() > 0).filter_map(|symbol| {
            Some(Symbol {
                name: symbol.name().ok()?,
                address: symbol.address(),
                size: symbol.size(),
            })
        });
        let mut symbols: Vec<_> = symbols.collect();
        symbols.sort_by_key(|symbol| symbol.address);
        symbols.dedup_by_key(|symbol| symbol.address);
        Ok(Self { file, symbols })
    }

    /// The bytes from the start of the first section in `region` to the end of the last.
    pub fn used(&self, region: Region) -> u64 {
        let sections =
            || self.file.sections().filter(|it| region.holds(it.address()) && it.size() > 0);
        let start = sections().map(|it| it.address()).min().unwrap_or(0);
        sections().map(|it| it.address() + it.size() - start).max().unwrap_or(0)
    }

    /// The contents of a section, or nothing.
    pub fn section(&self, name: &str) -> &'a [u8] {
        self.file.section_by_name(name).and_then(|it| it.data().ok()).unwrap_or_default()
    }
}
