//! What the compiler says of programs that misuse the SDK.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use serde_json::{Deserializer, Value};

use crate::{profile, root};

const MARK: &str = "//~ ";

/// Compiles `tests/refused/NAME.rs`. Each line that ends in `//~ TEXT` must draw an error or a
/// warning that contains `TEXT`, and there must be no other.
///
/// One run of the compiler serves a whole file. But a failed constant shows only if nothing else is
/// wrong, so such cases need a file of their own.
#[track_caller]
pub fn assert_refused(name: &str) {
    let source = fs::read_to_string(root().join("tests/refused").join(name).with_extension("rs"));
    let source = source.unwrap();
    let lines: Vec<_> = source.lines().map(|it| it.split_once(MARK).unwrap_or((it, ""))).collect();
    // A message quotes its line, so the marks must not reach the compiler.
    let mut said = diagnostics(&lines.iter().map(|it| it.0).collect::<Vec<_>>().join("\n"));

    let marks: Vec<_> = (1..).zip(lines).filter(|(_, (_, text))| !text.is_empty()).collect();
    let mut missing = String::new();
    for (line, (_, text)) in &marks {
        // A constant that fails inside the SDK has no line here.
        let is_here = |it: &str| it.contains(&format!("<anon>:{line}:")) || !it.contains("<anon>");
        match said.iter().position(|it| it.contains(text) && is_here(it)) {
            Some(at) => drop(said.remove(at)),
            None => missing += &format!("line {line}: {text}\n"),
        }
    }
    assert!(
        !marks.is_empty() && missing.is_empty() && said.is_empty(),
        "tests/refused/{name}.rs\nNot said:\n{missing}\nNot expected:\n{}",
        said.concat()
    );
}

/// The errors and warnings, as a user reads them, for a `no_std` library that uses `vblank`. Its
/// file is called `<anon>`, and the paths of its assets count from the repository's root.
pub fn diagnostics(source: &str) -> Vec<String> {
    let is_about_code = |it: &Value| {
        let summary = it["message"]
            .as_str()
            .is_some_and(|text| text.starts_with("aborting due to") || text.ends_with(" emitted"));
        (it["level"] == "error" || it["level"] == "warning") && !summary
    };
    let rendered = |it: Value| it["rendered"].as_str().unwrap().to_owned();
    messages(&compile(source, "llvm-ir").stderr).filter(is_about_code).map(rendered).collect()
}

/// The list of files by which cargo decides to build such a library again.
pub fn dependencies(source: &str) -> String {
    String::from_utf8(compile(source, "dep-info").stdout).unwrap()
}

fn compile(source: &str, kind: &str) -> Output {
    let mut rustc = Command::new("rustc")
        .current_dir(root())
        .env("CARGO_MANIFEST_DIR", root())
        .args(["-", "--edition=2024", "--target=thumbv4t-none-eabi", "--crate-type=lib"])
        .args([&format!("--emit={kind}=-"), "--error-format=json", "-Aunused", "-Clink-dead-code"])
        .args(&*LIBRARY)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    write!(rustc.stdin.take().unwrap(), "#![no_std] {source}").unwrap();
    rustc.wait_with_output().unwrap()
}

fn messages(json: &[u8]) -> impl Iterator<Item = Value> {
    Deserializer::from_slice(json).into_iter().map(Result::unwrap)
}

/// The compiler's arguments that name `vblank`, freshly built, and what it depends on.
static LIBRARY: LazyLock<Vec<String>> = LazyLock::new(|| {
    let output = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
        .current_dir(root())
        .args(["build", "--lib", "--message-format=json-render-diagnostics", "--profile"])
        .arg(profile())
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let file = |name: &str| {
        let is_it = |it: &Value| it["target"]["name"] == name && it["filenames"].is_array();
        let artifact = messages(&output.stdout).find(is_it).expect(name);
        PathBuf::from(artifact["filenames"][0].as_str().unwrap())
    };
    let folder = |name| format!("-Ldependency={}", file(name).parent().unwrap().display());
    let vblank = format!("--extern=vblank={}", file("vblank").display());
    vec![vblank, folder("voladdress"), folder("vblank_macros")]
});
