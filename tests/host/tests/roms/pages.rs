//! The README and the manual quote only code that is built, and link only to what exists.

use std::fs;
use std::path::{Path, PathBuf};

use vblank_host_tests::root;

fn files(folder: &Path, extension: &str) -> Vec<(PathBuf, String)> {
    let read = |path: PathBuf| match path.is_dir() {
        true => files(&path, extension),
        false if path.extension().is_some_and(|it| it == extension) => {
            vec![(path.clone(), fs::read_to_string(path).unwrap())]
        }
        false => Vec::new(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| read(entry.unwrap().path())).collect()
}

fn pages() -> Vec<(PathBuf, String)> {
    let readme = root().join("README.md");
    let mut pages = files(&root().join("docs"), "md");
    pages.push((readme.clone(), fs::read_to_string(readme).unwrap()));
    pages
}

/// Whole programs and test functions cannot be doctests. The tool's tests follow `first-game.md`.
#[test]
fn code_is_a_doctest_or_quotes_a_file_that_is_built() {
    let doctested = fs::read_to_string(root().join("src/manual.rs")).unwrap();
    let sources = ["examples", "tests"].map(|folder| files(&root().join(folder), "rs")).concat();
    for (path, page) in pages().into_iter().filter(|(path, _)| !path.ends_with("first-game.md")) {
        let name = path.file_name().unwrap().to_str().unwrap();
        for block in page.split("```rust").skip(1) {
            let (flags, code) = block.split("```").next().unwrap().split_once('\n').unwrap();
            let is_built = match flags {
                ",ignore" => sources.iter().any(|(_, source)| source.contains(code)),
                _ => doctested.contains(name),
            };
            assert!(is_built, "nothing builds this code of {name}:\n{code}");
        }
    }
}

#[test]
fn links_lead_somewhere() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && !"-_".contains(it), "")
    };
    let mut broken = Vec::new();
    for (path, page) in pages() {
        let prose: String = page.split("```").step_by(2).collect();
        let links = prose.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let has_heading = || {
                let text = fs::read_to_string(&file).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            if !file.exists() || !heading.is_empty() && !has_heading() {
                broken.push(format!("{}: {link}", path.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
