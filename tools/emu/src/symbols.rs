//! Names and source lines, from an ELF.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::{env, fmt};

use addr2line::gimli::{self, EndianSlice, LittleEndian};
use object::read::elf::ElfFile32;
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

const BRANCH: &str = "branch to ";

/// A place in a program.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Location {
    /// The instruction's address.
    pub address: u32,
    /// The function's name. Without symbols, it is the address.
    pub function: Arc<str>,
    /// Whether the function was inlined into the next one of the backtrace.
    pub inlined: bool,
    /// The source file and line, if the ELF has debug information for them.
    pub source: Option<(Arc<str>, u32)>,
}

impl Location {
    /// Whether this only carries out what its caller asked for, such as a volatile access.
    pub(crate) fn is_plumbing(&self) -> bool {
        let file = self.source.as_ref().map_or(String::new(), |(file, _)| file.replace('\\', "/"));
        self.function.starts_with("core::")
            || ["/library/core/src/", "/voladdress-"].iter().any(|part| file.contains(part))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.source {
            Some((file, line)) => {
                let (file, here) = (Path::new(&**file), env::current_dir().unwrap_or_default());
                let file = file.strip_prefix(here).unwrap_or(file);
                write!(f, "{} at {}:{line}", self.function, file.display())
            }
            None => f.write_str(&self.function),
        }
    }
}

/// Shows each location on a new line.
pub(crate) struct Backtrace<'a>(pub &'a [Location]);

impl fmt::Display for Backtrace<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 16;
        for (depth, location) in self.0.iter().take(SHOWN).enumerate() {
            write!(f, "\n  {} {location}", if depth == 0 { "  in" } else { "from" })?;
        }
        if self.0.len() > SHOWN { f.write_str("\n   ...") } else { Ok(()) }
    }
}

pub(crate) struct Symbol {
    pub name: String,
    pub address: u32,
    size: u32,
    is_function: bool,
}

/// What is known of a program. A `.gba` file has the default: nothing.
#[derive(Default)]
pub(crate) struct Symbols {
    /// By address.
    table: Vec<Symbol>,
    debug_sections: HashMap<String, Vec<u8>>,
}

impl Symbols {
    pub fn from_elf(elf: &[u8]) -> object::Result<Self> {
        let elf = ElfFile32::<object::LittleEndian>::parse(elf)?;
        let mut symbols = Self::default();
        for symbol in elf.symbols() {
            let name = symbol.name()?;
            // `$a`, `$t` and `$d` only mark what is ARM, Thumb and data, and `.L` a place within a
            // function. Below EWRAM are file names, and notes that are not in the ROM.
            if name.starts_with('$') || name.starts_with(".L") || symbol.address() < 0x0200_0000 {
                continue;
            }
            let is_function = symbol.kind() == SymbolKind::Text;
            symbols.table.push(Symbol {
                name: readable(name),
                address: symbol.address() as u32 & !u32::from(is_function),
                size: symbol.size() as u32,
                is_function,
            });
        }
        symbols.table.sort_by_key(|symbol| (symbol.address, symbol.is_function));
        for section in elf.sections() {
            if section.name()?.starts_with(".debug_") {
                symbols.debug_sections.insert(section.name()?.into(), section.data()?.into());
            }
        }
        Ok(symbols)
    }

    /// The symbols whose path is `name`, or ends with it.
    pub fn named(&self, name: &str) -> Vec<&Symbol> {
        let suffix = format!("::{name}");
        self.table
            .iter()
            .filter(|it| {
                it.name == name || it.name.ends_with(&suffix) && !it.name.starts_with(BRANCH)
            })
            .collect()
    }

    pub fn address(&self, name: &str) -> Option<u32> {
        self.table.iter().find(|symbol| symbol.name == name).map(|symbol| symbol.address)
    }

    /// The function around `address`, or else the label before it, which assembly may have only.
    fn function(&self, address: u32) -> Cow<'_, str> {
        if address < 0x4000 {
            return "BIOS".into();
        }
        let before = &self.table[..self.table.partition_point(|it| it.address <= address)];
        let around = before.iter().rfind(|it| it.is_function && address - it.address < it.size);
        match around.or(before.last()) {
            Some(symbol) if symbol.address >> 24 == address >> 24 => symbol.name.as_str().into(),
            _ => format!("{address:#010x}").into(),
        }
    }

    pub fn locator(&self) -> Locator<'_> {
        let section = |id: gimli::SectionId| {
            let data = self.debug_sections.get(id.name()).map_or(&[][..], Vec::as_slice);
            Ok(EndianSlice::new(data, LittleEndian))
        };
        let lines = gimli::Dwarf::load(section).and_then(addr2line::Context::from_dwarf).ok();
        Locator { symbols: self, lines, known: HashMap::new() }
    }

    /// The backtrace of `addresses`, without the functions that are not responsible.
    pub fn blame(&self, addresses: &[u32]) -> Vec<Location> {
        let mut backtrace = self.locator().backtrace(addresses);
        let panic = backtrace.iter().rposition(|it| it.function.starts_with("core::panicking::"));
        backtrace.drain(..panic.unwrap_or(0));
        backtrace.retain(|it| !it.is_plumbing() && !it.function.ends_with("__vblank_test"));
        backtrace
    }
}

fn readable(symbol: &str) -> String {
    match symbol.split_once("Thunk_") {
        // The linker makes these for calls between ROM and RAM.
        Some((kind, target)) if kind.starts_with("__") => format!("{BRANCH}{}", readable(target)),
        _ => addr2line::demangle_auto(symbol.into(), None).into(),
    }
}

/// Turns addresses into locations, remembering each.
pub(crate) struct Locator<'a> {
    symbols: &'a Symbols,
    lines: Option<addr2line::Context<EndianSlice<'a, LittleEndian>>>,
    known: HashMap<u32, Vec<Location>>,
}

impl Locator<'_> {
    pub fn backtrace(&mut self, addresses: &[u32]) -> Vec<Location> {
        let mut backtrace = Vec::new();
        for &address in addresses {
            if !self.known.contains_key(&address) {
                self.known.insert(address, self.locate(address));
            }
            backtrace.extend_from_slice(&self.known[&address]);
        }
        backtrace
    }

    /// The functions inlined at `address`, and last the one that holds them.
    fn locate(&self, address: u32) -> Vec<Location> {
        let mut found = Vec::new();
        // The linker leaves the lines of discarded functions at address 0, over the BIOS.
        if let Some(lines) = self.lines.as_ref().filter(|_| address >= 0x0200_0000)
            && let Ok(mut frames) = lines.find_frames(address.into()).skip_all_loads()
        {
            while let Ok(Some(frame)) = frames.next() {
                let name = frame.function.as_ref().and_then(|name| name.demangle().ok());
                let source = frame.location.and_then(|at| Some((at.file?.into(), at.line?)));
                let function = name.unwrap_or_default().into();
                found.push(Location { address, function, inlined: true, source });
            }
        }
        let source = found.pop().and_then(|outermost| outermost.source);
        let function: Arc<str> = self.symbols.function(address).into();
        match found.last_mut() {
            // The game knows its `main`, and not the wrapper that this was inlined into.
            Some(main) if *function == *"__vblank_main" => main.inlined = false,
            _ => found.push(Location { address, function, inlined: false, source }),
        }
        found
    }
}
