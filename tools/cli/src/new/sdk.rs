//! Where a new game takes the SDK from, as the fields of its dependency in `Cargo.toml`.

use std::path::{MAIN_SEPARATOR, Path};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

pub fn in_repository(url: &str) -> Result<String> {
    if url.contains("://") {
        return Ok(format!("git = {}", quoted(url)));
    }
    let folder = Path::new(url);
    ensure!(
        folder.join(".git").exists() || folder.join("HEAD").is_file(),
        "--git takes a repository's folder, or a URL that starts with https://, ssh:// or file://"
    );
    let path = whole_path(folder)?.replace(MAIN_SEPARATOR, "/");
    let path = path.replace('%', "%25").replace('#', "%23").replace('?', "%3F").replace(' ', "%20");
    Ok(format!("git = {}", quoted(&format!("file:///{}", path.trim_start_matches('/')))))
}

pub fn in_folder(folder: &Path) -> Result<String> {
    ensure!(is_sdk(folder), "{} is not the vblank crate's folder", folder.display());
    Ok(format!("path = {}", quoted(&whole_path(folder)?)))
}

fn whole_path(folder: &Path) -> Result<String> {
    // On Windows a canonical path has a prefix that cargo cannot take.
    let folder =
        if cfg!(windows) { std::path::absolute(folder)? } else { folder.canonicalize()? };
    Ok(folder.to_str().context("the SDK's path is not UTF-8")?.into())
}

pub fn where_the_tool_came_from() -> Result<String> {
    if let Some(source) = installed_package().as_deref().and_then(git_source) {
        return Ok(source);
    }
    let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
    if built_in.ends_with("tools/cli") {
        let checkout = built_in.ancestors().nth(2).expect("the path ends in two names");
        return in_folder(checkout).context("say where the SDK is now, with --path or --git");
    }
    Ok(format!("version = {}", quoted(env!("CARGO_PKG_VERSION"))))
}

pub fn is_sdk(folder: &Path) -> bool {
    folder.join("Cargo.toml").is_file() && folder.join("linker.ld").is_file()
}

/// What `cargo install` noted of this program, such as `vblank-cli 0.1.0 (git+URL#COMMIT)`.
fn installed_package() -> Option<String> {
    let root = env::current_exe().ok()?.parent()?.parent()?.to_owned();
    let notes: Value = serde_json::from_slice(&fs::read(root.join(".crates2.json")).ok()?).ok()?;
    let mut packages = notes["installs"].as_object()?.keys();
    packages.find(|package| package.starts_with(concat!(env!("CARGO_PKG_NAME"), " "))).cloned()
}

/// The very commit that the tool was installed from, since the two must match.
fn git_source(package: &str) -> Option<String> {
    let (url, commit) = package.split_once("(git+")?.1.strip_suffix(')')?.rsplit_once('#')?;
    let url = url.split_once('?').map_or(url, |(url, _branch)| url);
    Some(format!("git = {}, rev = {}", quoted(url), quoted(commit)))
}

/// The source of the crate in `folder` of the SDK's repository, for a game that depends on `sdk`,
/// as `cargo metadata` describes that.
pub fn like(sdk: &Value, folder: &str) -> Result<String> {
    if let Some(path) = sdk["path"].as_str() {
        let path = whole_path(&Path::new(path).join(folder));
        let path = path.with_context(|| format!("the SDK's folder has no {folder}"))?;
        return Ok(format!("path = {}", quoted(&path)));
    }
    let Some(url) = sdk["source"].as_str().and_then(|source| source.strip_prefix("git+")) else {
        return Ok(format!("version = {}", sdk["req"]));
    };
    let (url, query) = url.split_once('?').unwrap_or((url, ""));
    let reference = form_urlencoded::parse(query.as_bytes());
    let reference = reference.map(|(kind, name)| format!(", {kind} = {}", quoted(&name)));
    Ok(format!("git = {}{}", quoted(url), reference.collect::<String>()))
}

/// TOML reads JSON's strings.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
