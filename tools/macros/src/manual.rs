//! Turns a page of the manual into a page of the reference.

use std::path::PathBuf;
use std::{env, fs};

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Result};

/// The page's text, as a string literal.
pub fn expand(path: &LitStr) -> Result<TokenStream> {
    let root = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let page = fs::read_to_string(root.join(path.value()));
    let page = relink(&page.map_err(|error| Error::new_spanned(path, error))?);
    Ok(quote!(#page))
}

/// Points links between pages at their modules. A link to any other file of the repository, which
/// the reference does not hold, leaves its words behind.
fn relink(page: &str) -> String {
    let mut done = String::new();
    let mut rest = page;
    while let Some((before, words, target, after)) = next_link(rest) {
        done += before;
        done += &match target.split_once(".md") {
            _ if target.starts_with("../") => words.to_owned(),
            Some((name, anchor)) if !target.contains("://") => {
                format!("[{words}](crate::manual::{}{anchor})", name.replace('-', "_"))
            }
            _ => format!("[{words}]({target})"),
        };
        rest = after;
    }
    done + rest
}

/// What comes before the first link, its words, its target, and what comes after.
fn next_link(text: &str) -> Option<(&str, &str, &str, &str)> {
    let (head, tail) = text.split_once("](")?;
    let (before, words) = head.rsplit_once('[')?;
    let (target, after) = tail.split_once(')')?;
    Some((before, words, target, after))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_links_into_the_repository_change() {
        let page = "[a](first-game.md#install), [`b`](../src/b.rs), [c](#c), [d](https://d/e.md)";
        let relinked = "[a](crate::manual::first_game#install), `b`, [c](#c), [d](https://d/e.md)";
        assert_eq!(super::relink(page), relinked);
    }
}
