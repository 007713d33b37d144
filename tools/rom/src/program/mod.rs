//! A linked program's functions, with their stack frames and calls, read from the machine code so
//! that no compiler flag is needed. It serves vblank's own tools, and may change with them.

mod decode;
mod stack;

use std::collections::BTreeMap;

use object::read::elf::ElfFile32;
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol, SymbolKind};

use self::decode::Effect;
pub use self::stack::{Place, StackPlan};
use crate::Error;

type Elf<'a> = ElfFile32<'a, LittleEndian>;

/// A function, or one of the linker's thunks.
#[derive(Debug)]
pub struct Function {
    /// Its name as the linker knows it.
    pub symbol: String,
    /// Its first byte.
    pub address: u32,
    /// The bytes of its code.
    pub size: u32,
    /// The most stack that it takes, without what it calls.
    pub frame: u32,
    /// What it calls by name, as indices of [`Program::functions`].
    pub callees: Vec<usize>,
}

impl Function {
    /// Its path in the source.
    pub fn name(&self) -> String {
        // The game knows its `main`, and not the wrapper that this was inlined into.
        if self.symbol == "__vblank_main" {
            return "main".into();
        }
        format!("{:#}", rustc_demangle::demangle(&self.symbol))
    }

    /// Whether it runs from the fast memory.
    pub fn is_in_iwram(&self) -> bool {
        self.address >> 24 == 3
    }

    /// Whether the linker made it, to carry calls to another memory or instruction set.
    pub fn is_thunk(&self) -> bool {
        self.symbol.starts_with("__") && self.symbol.contains("Thunk_")
    }

    /// `core` names these like `panic_bounds_check`, `slice_index_fail` and `unwrap_failed`.
    pub fn only_panics(&self) -> bool {
        (self.symbol.contains("panic") || self.symbol.contains("_fail"))
            && self.name().starts_with("core::")
    }
}

/// What is known of a linked program.
#[derive(Debug, Default)]
pub struct Program {
    /// In the order of their addresses.
    pub functions: Vec<Function>,
    /// The symbols that start with two underscores, which the linker script's do.
    landmarks: BTreeMap<String, u32>,
}

/// What follows each of the symbols `$a`, `$t` and `$d`.
#[derive(Clone, Copy)]
enum Contents {
    Arm,
    Thumb,
    Data,
}

impl Program {
    /// Reads an ELF. One without symbols has no functions.
    pub fn of(elf: &[u8]) -> Result<Self, Error> {
        let elf = Elf::parse(elf).map_err(|_| Error::Damaged)?;
        let mut contents = BTreeMap::new();
        let mut landmarks = BTreeMap::new();
        let mut bodies = BTreeMap::new();
        for symbol in elf.symbols() {
            let name = symbol.name().unwrap_or_default();
            let address = symbol.address() as u32;
            match name.as_bytes() {
                [b'$', b'a', ..] => _ = contents.insert(address, Contents::Arm),
                [b'$', b't', ..] => _ = contents.insert(address, Contents::Thumb),
                [b'$', b'd', ..] => _ = contents.entry(address).or_insert(Contents::Data),
                [b'_', b'_', ..] => _ = landmarks.insert(name.to_owned(), address),
                _ => {}
            }
            let code = || {
                let section = elf.section_by_index(symbol.section_index()?).ok()?;
                section.data_range(symbol.address() & !1, symbol.size()).ok()?
            };
            if symbol.kind() == SymbolKind::Text
                && let Some(code @ [_, ..]) = code()
            {
                bodies.entry(address & !1).or_insert((name, code));
            }
        }
        let starts: Vec<_> = bodies.keys().copied().collect();
        let read = |(&start, &(name, code))| read_function(name, start, code, &contents, &starts);
        Ok(Self { functions: bodies.iter().map(read).collect(), landmarks })
    }

    /// The value of a symbol of the linker script or of the SDK's assembly.
    pub fn landmark(&self, name: &str) -> Option<u32> {
        self.landmarks.get(name).copied()
    }

    /// Where `address` lies in the ROM, or in the multiboot image.
    pub fn offset_in_image(&self, address: u32) -> Option<usize> {
        Some(address.checked_sub(self.landmark("__vblank_start")?)? as usize)
    }

    /// Whether `function` belongs in IWRAM, and is in ROM for want of room.
    pub fn is_spilled(&self, function: &Function) -> bool {
        let groups = ["frame", "sprites", "others", "text", "bitmaps"];
        !function.is_in_iwram() && groups.iter().any(|group| self.is_in_group(function, group))
    }

    /// Whether the list of `vblank tune` has put `function` in IWRAM.
    pub fn is_tuned(&self, function: &Function) -> bool {
        function.is_in_iwram() && self.is_in_group(function, "tuned")
    }

    fn is_in_group(&self, function: &Function, group: &str) -> bool {
        let [start, end] = ["start", "end"].map(|edge| self.landmark(&format!("__{group}_{edge}")));
        (start..end).contains(&Some(function.address)) && !function.is_thunk()
    }

    /// The index of the function that holds `address`.
    pub fn function_at(&self, address: u32) -> Option<usize> {
        let index = self.functions.partition_point(|it| it.address <= address).checked_sub(1)?;
        let function = &self.functions[index];
        (address - function.address < function.size).then_some(index)
    }
}

fn read_function(
    symbol: &str,
    address: u32,
    code: &[u8],
    contents: &BTreeMap<u32, Contents>,
    starts: &[u32],
) -> Function {
    let size = code.len() as u32;
    let mut function = Function { symbol: symbol.into(), address, size, frame: 0, callees: vec![] };
    let word_at = |at: u32| {
        let bytes = code.get(at.checked_sub(address)? as usize..)?.first_chunk()?;
        Some(i32::from_le_bytes(*bytes))
    };
    let mut targets = Vec::new();
    let mut registers = [0; 8];
    let mut depth = 0_i32;
    for effect in effects(address, code, contents) {
        let growth = match effect {
            Effect::Grow(bytes) => bytes,
            Effect::AddRegister(register) => i32::wrapping_neg(registers[usize::from(register)]),
            Effect::LoadConstant { register, address } => {
                registers[usize::from(register)] = word_at(address).unwrap_or(0);
                continue;
            }
            Effect::Jump(target) if target == address => continue,
            Effect::Call(target) | Effect::Jump(target) => {
                targets.push(target);
                continue;
            }
        };
        // Each way out of a function gives the frame back, so the sum would fall below zero.
        depth = depth.saturating_add(growth).max(0);
        function.frame = function.frame.max(depth.cast_unsigned());
    }
    if function.is_thunk() {
        // A long thunk ends with the address that it leads to.
        let last_word = word_at(address.wrapping_add(size).wrapping_sub(4));
        targets.extend(last_word.map(|target| target.cast_unsigned() & !1));
    }
    function.callees = targets.iter().filter_map(|it| starts.binary_search(it).ok()).collect();
    function.callees.sort_unstable();
    function.callees.dedup();
    function
}

/// Decodes `code`, which lies at `start`, and passes over the constants among it.
fn effects(start: u32, code: &[u8], contents: &BTreeMap<u32, Contents>) -> Vec<Effect> {
    let mut effects = Vec::new();
    let mut kind = contents.range(..=start).next_back().map_or(Contents::Data, |(_, &kind)| kind);
    let mut changes = contents.range(start..).map(|(at, kind)| ((at - start) as usize, *kind));
    let mut offset = 0;
    while offset < code.len() {
        let (end, next_kind) = changes.next().unwrap_or((code.len(), kind));
        let address = |index: usize, width| start.wrapping_add((offset + index * width) as u32);
        let stretch = &code[offset..end.min(code.len())];
        match kind {
            Contents::Arm => {
                for (index, word) in stretch.as_chunks().0.iter().enumerate() {
                    effects.extend(decode::arm(u32::from_le_bytes(*word), address(index, 4)));
                }
            }
            Contents::Thumb => {
                let halves: &[[u8; 2]] = stretch.as_chunks().0;
                for (index, &first) in halves.iter().enumerate() {
                    // The other instructions are of no interest, and skipping them is quicker.
                    if let 0x44..=0x4F | 0xB0..=0xBF | 0xF0..=0xF7 = first[1] {
                        let second = halves.get(index + 1).map_or(0, |&it| u16::from_le_bytes(it));
                        let first = u16::from_le_bytes(first);
                        effects.extend(decode::thumb(first, second, address(index, 2)));
                    }
                }
            }
            Contents::Data => {}
        }
        offset = end;
        kind = next_kind;
    }
    effects
}
