//! The list of functions that the linker moves to IWRAM.
//!
//! It is a piece of linker script, which `linker.ld` includes. The linker looks first in the folder
//! that it runs in, the workspace's root, and otherwise finds the SDK's empty list.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use vblank_rom::program::Program;

use crate::files;

pub const FILE: &str = "vblank-tune.ld";

const HEADING: &str = "\
/* Written by `vblank tune`: the functions that run from IWRAM, most valuable first. Commit it.
   A line that matches nothing does no harm, and deleting the file undoes the tuning. */
";
const STACK: &str = "__tuned_stack = ";

pub struct Entry {
    /// The name of the program's crate.
    pub program: String,
    /// Matches the function's symbol, as [`pattern`] makes it.
    pub pattern: String,
    /// The function's name, for the reader.
    pub name: String,
}

pub struct List {
    path: PathBuf,
    pub entries: Vec<Entry>,
    /// The bytes of IWRAM that the entries must leave for the stack.
    pub stack: u32,
}

impl List {
    /// The list of the workspace at `root`, which is empty if there is no file.
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join(FILE);
        // Not `files::read`: replacing this file is what `vblank tune` is for.
        let text = match fs::read_to_string(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.with_context(|| format!("cannot read {}", path.display()))?,
        };
        let stack = |line: &str| line.strip_prefix(STACK)?.strip_suffix(';')?.parse().ok();
        let entry = |line: &str| {
            let (program, rest) = line.trim().strip_prefix('*')?.split_once("-*.o(.text.")?;
            let (pattern, comment) = rest.split_once(')')?;
            let name = comment.trim().trim_start_matches("/*").trim_end_matches("*/").trim();
            Some(Entry { program: program.into(), pattern: pattern.into(), name: name.into() })
        };
        let entries = text.lines().filter_map(entry).collect();
        Ok(Self { path, entries, stack: text.lines().find_map(stack).unwrap_or(0) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Replaces the entries of one program, and writes the file.
    pub fn replace(&mut self, program: &str, entries: Vec<Entry>, stack: u32) -> Result<()> {
        self.entries.retain(|entry| entry.program != program);
        self.stack = if self.entries.is_empty() { stack } else { self.stack.max(stack) };
        self.entries.extend(entries);
        let mut text = format!("{HEADING}\n{STACK}{};\n\nCLASS(tuned) {{\n", self.stack);
        for Entry { program, pattern, name } in &self.entries {
            // A name such as `<*const T>::add` must not end the comment.
            let name = name.replace("*/", "* /");
            writeln!(text, "  *{program}-*.o(.text.{pattern}) /* {name} */")?;
        }
        files::write(&self.path, (text + "}\n").as_bytes())
    }

    /// A warning, if functions that the list has for the program `name` are not in IWRAM.
    pub fn staleness(&self, name: &str, program: &Program) -> Option<String> {
        let moved = program.functions.iter().filter(|function| program.is_tuned(function));
        let moved: Vec<_> = moved.filter_map(|function| pattern(&function.symbol)).collect();
        let own = self.entries.iter().filter(|entry| entry.program == crate_name(name));
        let idle = own.filter(|entry| !moved.contains(&entry.pattern));
        let idle: Vec<_> = idle.map(|entry| entry.name.as_str()).collect();
        (!idle.is_empty()).then(|| {
            format!(
                "{FILE} is stale, which does no harm; `vblank tune` makes it again. \
                 These are gone from {name}, or do not fit: {}",
                idle.join(", ")
            )
        })
    }
}

/// What the compiler calls the object files of the program `name`.
pub fn crate_name(name: &str) -> String {
    name.replace('-', "_")
}

/// A Rust function's symbol with `*` for its hashes, which change with every dependency and
/// compiler. It then matches all instances of a generic function.
pub fn pattern(symbol: &str) -> Option<String> {
    if !symbol.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte)) {
        return None;
    }
    if symbol.starts_with("_ZN") {
        let is_hash = |rest: &str| rest.as_bytes().get("17h".len() + 16) == Some(&b'E');
        let (at, _) = symbol.rmatch_indices("17h").find(|&(at, _)| is_hash(&symbol[at..]))?;
        Some(format!("{}17h*", &symbol[..at]))
    } else if symbol.starts_with("_R") {
        // Each crate is `Cs`, a hash and `_`. Link-time optimisation may add a suffix after a dot.
        let mut pieces = symbol.split('.').next()?.split("Cs");
        let start = pieces.next()?.to_owned();
        let without_hash =
            |piece: &str| format!("Cs*{}", piece.find('_').map_or("", |at| &piece[at..]));
        Some(start + &pieces.map(without_hash).collect::<String>() + "*")
    } else {
        (symbol == "__vblank_main").then(|| symbol.into())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_pattern_has_no_hash_and_nothing_that_the_linker_would_act_on() {
        for (symbol, pattern) in [
            ("_ZN4game4draw17h7929ad521f085fe1E", Some("_ZN4game4draw17h*")),
            (
                "_ZN4game17hop_over_the_wall17h17929ad521f085feE.12",
                Some("_ZN4game17hop_over_the_wall17h*"),
            ),
            ("_RNvNtCseFGqqcc54bl_4core3fmt5write", Some("_RNvNtCs*_4core3fmt5write*")),
            ("__vblank_main", Some("__vblank_main")),
            ("__vblank_fence", None),
            ("_R) } INCLUDE x", None),
        ] {
            assert_eq!(super::pattern(symbol).as_deref(), pattern);
        }
    }
}
