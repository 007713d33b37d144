//! Adding a package to the cargo workspace around it.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result};
use toml_edit::{Array, DocumentMut, table, value};

use super::sdk;
use crate::{cargo, files};

/// Makes a package in `folder` if that is inside a workspace, and tells whether it is a member.
/// The caller then replaces the package's files.
pub fn join_if_any(folder: &Path, name: &str) -> Result<bool> {
    let folder = std::path::absolute(folder)?;
    let nearest = folder.ancestors().find(|it| it.join("Cargo.toml").is_file());
    // A game made inside vblank's own checkout is no part of the SDK.
    if nearest.and_then(root_of).is_none_or(|root| sdk::is_sdk(&root)) {
        return Ok(false);
    }
    // Cargo knows the workspace's patterns of members, and what it excludes.
    let mut init = cargo::command();
    init.args(["init", "--quiet", "--vcs=none", &format!("--name={name}"), "--"]);
    cargo::output(init.arg(&folder))?;
    // The project above may be a lone package, or may exclude this folder.
    Ok(root_of(&folder).is_some_and(|root| root.canonicalize().ok() != folder.canonicalize().ok()))
}

/// Lists `folder` among the members of the workspace of the package `manifest`. `cargo new` does
/// that only if no other package lies between the two.
pub fn list_member(manifest: &Path, folder: &Path) -> Result<()> {
    let root = manifest.parent().and_then(root_of).context("cargo finds no workspace here")?;
    let member = folder.strip_prefix(&root)?.to_str().context("the folder's name is not UTF-8")?;
    files::edit(&root.join("Cargo.toml"), |text| {
        let mut manifest: DocumentMut = text.parse()?;
        let workspace = manifest["workspace"].or_insert(table());
        let members = workspace["members"].or_insert(value(Array::new())).as_array_mut();
        members.context("its members are not a list")?.push(member.replace(MAIN_SEPARATOR, "/"));
        Ok(manifest.to_string())
    })
}

/// The folder of the workspace of the package in `folder`.
fn root_of(folder: &Path) -> Option<PathBuf> {
    let mut locate = cargo::command();
    locate.args(["locate-project", "--workspace", "--message-format=plain"]).current_dir(folder);
    let manifest = String::from_utf8(locate.stderr(Stdio::null()).output().ok()?.stdout).ok()?;
    Some(Path::new(manifest.trim_end()).parent()?.to_owned())
}
