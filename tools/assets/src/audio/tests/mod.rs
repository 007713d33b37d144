mod cases;
mod effects;
mod impulse;
mod modules;
mod pieces;
mod recordings;
mod songs;
mod waves;

use std::f64::consts::TAU;
use std::path::Path;

use crate::{Files, Result};

/// Converts `bytes` as a file called `name`, and gives the result with its warnings.
fn convert<T>(
    name: &str,
    bytes: &[u8],
    load: impl FnOnce(&mut Files, &Path) -> Result<T>,
) -> Result<(T, Vec<String>), String> {
    let (folder, mut files) = (tempfile::tempdir().unwrap(), Files::default());
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    let text = |error: crate::Error| error.relative_to(folder.path()).to_string();
    let converted = load(&mut files, &path).map_err(text)?;
    Ok((converted, files.warnings().iter().cloned().map(text).collect()))
}

/// One of the project's small test files.
fn case(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/assets/sounds");
    std::fs::read(folder.join(name)).unwrap()
}

fn sine(cycles: f64) -> f64 {
    (TAU * cycles).sin()
}

#[track_caller]
fn assert_near(actual: &[f64], expected: &[f64], most: f64) {
    let near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= most);
    assert!(near && actual.len() == expected.len(), "{actual:.1?} for {expected:.1?}");
}
