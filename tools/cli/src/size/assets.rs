//! Which files the data in a ROM came from.
//!
//! Asset data has no symbols, so that equal data merges. The `include_*!` macros leave a copy of
//! each piece in a section that is not loaded, as `PATH\0LENGTH\0BYTES`.

use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;

pub const SECTION: &str = ".vblank_assets";

/// Each file's bytes in `rom`. Data that files share counts once, and unused data not at all.
pub fn in_rom(mut notes: &[u8], rom: &[u8]) -> Vec<(String, u64)> {
    let mut pieces = BTreeSet::new();
    while let Some((path, data, rest)) = next_note(notes) {
        pieces.insert((path, data));
        notes = rest;
    }
    let mut counted = BTreeSet::new();
    let mut sizes = BTreeMap::new();
    for (path, data) in pieces {
        if !data.is_empty() && counted.insert(data) && memmem::find(rom, data).is_some() {
            *sizes.entry(String::from_utf8_lossy(path).into()).or_default() += data.len() as u64;
        }
    }
    sizes.into_iter().collect()
}

fn next_note(notes: &[u8]) -> Option<(&[u8], &[u8], &[u8])> {
    // The linker may pad between notes.
    let start = notes.iter().position(|&byte| byte != 0)?;
    let mut fields = notes[start..].splitn(3, |&byte| byte == 0);
    let (path, length) = (fields.next()?, str::from_utf8(fields.next()?).ok()?.parse().ok()?);
    let (data, rest) = fields.next()?.split_at_checked(length)?;
    Some((path, data, rest))
}

#[cfg(test)]
mod tests {
    #[test]
    fn shared_data_counts_once_and_unused_data_not_at_all() {
        let notes =
            b"a.tmx\x005\0til\0sa.tmx\x003\0map\0\0b.tmx\x005\0til\0sb.tmx\x002\0MAc.png\x002\0no";
        let sizes = super::in_rom(notes, b"..til\0s..map..MA");
        assert_eq!(sizes, [("a.tmx".into(), 8), ("b.tmx".into(), 2)]);
    }
}
