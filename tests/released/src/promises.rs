//! What a crate promises to programs, as one line of text for each promise.

use std::collections::BTreeSet;
use std::error::Error;
use std::fs;
use std::path::Path;

use public_api::PublicItem;
use public_api::tokens::Token;
use serde_json::Value;

pub type Promises = BTreeSet<String>;

/// The promises of the crate that rustdoc describes in the file `json`.
pub fn of(json: &Path) -> Result<Promises, Box<dyn Error>> {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let description: Value = serde_json::from_slice(&fs::read(json)?)?;
    let index = description["index"].as_object().ok_or("rustdoc's JSON has no index")?;
    let closed = index.values().filter_map(|item| closed_list(item, &description["index"]));
    let nameable = |line: &String| !UNSTABLE_TRAITS.iter().any(|name| line.contains(name));
    let promised = |line: &String| !(line.starts_with("impl") && line.contains(" !"));
    Ok(api.items().map(signature).filter(nameable).filter(promised).chain(closed).collect())
}

/// The promises of `before` that `after` does not keep.
pub fn broken<'a>(before: &'a Promises, after: &Promises) -> Vec<&'a String> {
    let became_const = |line: &str| after.contains(&line.replacen("pub fn", "pub const fn", 1));
    before.iter().filter(|line| !after.contains(*line) && !became_const(line)).collect()
}

/// The compiler implements these by itself, and no stable program can ask for them.
const UNSTABLE_TRAITS: [&str; 2] = ["Freeze for ", "UnsafeUnpin for "];

/// An item's declaration. Only the item itself keeps its path: the types that it mentions have the
/// paths of the private modules that define them, which may move.
fn signature(item: &PublicItem) -> String {
    let mut line = String::new();
    let mut past_own_path = false;
    let mut tokens = item.tokens().peekable();
    while let Some(token) = tokens.next() {
        let is_module = matches!(token, Token::Identifier(_))
            && matches!(tokens.peek(), Some(Token::Symbol(next)) if next == "::");
        if past_own_path && is_module {
            tokens.next();
            continue;
        }
        past_own_path |= matches!(token.text(), "impl" | "(" | "<" | ":" | "=");
        line += token.text();
    }
    // Where an item is linked, and how its private fields lie, are no promises.
    while let Some((_, rest)) = line.split_once("] ").filter(|_| is_private_attribute(&line)) {
        line = rest.to_owned();
    }
    let is_opaque = |fields: &str| fields.chars().all(|it| "_, )".contains(it));
    match line.split_once('(') {
        Some((name, fields)) if name.contains("pub struct ") && is_opaque(fields) => {
            name.to_owned()
        }
        _ => line,
    }
}

fn is_private_attribute(line: &str) -> bool {
    line.starts_with("#[link_section")
        || line.starts_with("#[repr(C")
        || line.starts_with("#[repr(align")
}

/// The members of an item that breaks programs by gaining one: an enum that they can match in
/// full, a struct that they can build, or a trait that they must implement in full.
fn closed_list(item: &Value, index: &Value) -> Option<String> {
    if item["attrs"].as_array()?.iter().any(|attribute| attribute == "non_exhaustive") {
        return None;
    }
    let (kind, inner) = item["inner"].as_object()?.iter().next()?;
    let ids = match kind.as_str() {
        "enum" => &inner["variants"],
        "trait" => &inner["items"],
        "struct" if inner["kind"]["plain"]["has_stripped_fields"] == false => {
            &inner["kind"]["plain"]["fields"]
        }
        _ => return None,
    };
    let members = ids.as_array()?.iter().map(|id| &index[id.to_string()]);
    let required = members.filter(|member| member["inner"]["function"]["has_body"] != true);
    let names: BTreeSet<_> = required.filter_map(|member| member["name"].as_str()).collect();
    Some(format!("{kind} {} has exactly {names:?}", item["name"].as_str()?))
}
