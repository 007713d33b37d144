use std::fs;
use std::process::Command;

use crate::promises::{self, Promises};

const RELEASED: &str = "
    mod inner { pub struct Handle(u8); }
    pub use inner::Handle;
    impl Handle { pub fn size(&self, of: &Handle) -> u8 { of.0 } }
    pub const fn origin() -> u8 { 0 }
    pub enum Depth { Low, High }
    #[non_exhaustive] pub enum Fault { Full }
    #[derive(Clone)] pub struct Point { pub x: i32 }
    pub trait Stored { fn size(); }
";

fn promises_of(source: &str) -> Promises {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("sample.rs"), source).unwrap();
    let mut rustdoc = Command::new("rustdoc");
    rustdoc.current_dir(&folder).env("RUSTC_BOOTSTRAP", "1");
    rustdoc.args(["-Zunstable-options", "--output-format=json", "--edition=2024", "sample.rs"]);
    assert!(rustdoc.status().unwrap().success());
    promises::of(&folder.path().join("doc/sample.json")).unwrap()
}

/// Asserts of each replacement in the sample crate whether it breaks a promise.
fn assert_changes(changes: &[(&str, &str)], is_break: bool) {
    let before = promises_of(RELEASED);
    for (old, new) in changes {
        assert!(RELEASED.contains(old), "the sample has no {old:?}");
        let broken = promises::broken(&before, &promises_of(&RELEASED.replace(old, new)));
        assert_eq!(!broken.is_empty(), is_break, "{old:?} to {new:?}: {broken:?}");
    }
}

#[test]
fn changes_that_stop_a_program_compiling_are_breaks() {
    let changes = [
        ("pub const fn origin", "const fn origin"),
        ("pub const fn origin", "pub fn origin"),
        ("origin() -> u8", "origin() -> u16"),
        ("pub fn size(&self", "pub fn size(&mut self"),
        ("Low, High", "Low, High, Direct"),
        ("pub x: i32", "pub x: i32, pub y: i32"),
        ("pub x: i32", "pub x: i32, y: i32"),
        ("#[derive(Clone)]", ""),
        ("Handle(u8)", "Handle(u8, *const ())"),
        ("fn size();", "fn size(); fn name();"),
    ];
    assert_changes(&changes, true);
}

#[test]
fn additions_and_private_moves_are_not() {
    let changes = [
        ("inner", "moved"),
        ("pub struct Handle(u8)", "#[repr(C)] pub struct Handle(u8, u8)"),
        ("pub fn size(&self", "pub const fn size(&self"),
        ("of: &Handle) -> u8 { of", "other: &Handle) -> u8 { other"),
        ("{ Full }", "{ Full, Late }"),
        ("fn size();", "fn size(); fn name() {}"),
        ("pub enum Depth", "pub fn more() {} pub enum Depth"),
    ];
    assert_changes(&changes, false);
}
