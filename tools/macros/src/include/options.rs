//! A macro's options: `name` or `name = value`, after the path.

use std::fmt::Display;
use std::path::PathBuf;
use std::str::FromStr;

use proc_macro2::TokenStream;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Expr, ExprLit, Ident, Lit, LitStr, Result, Token};
use vblank_assets::art::Transparent;
use vblank_assets::palette::Depth;

/// The options that were given. Each method takes one out.
#[derive(Default)]
pub struct Options {
    given: Vec<(Ident, Option<Expr>)>,
    known: Vec<&'static str>,
}

pub fn parse(input: TokenStream) -> Result<(LitStr, Options)> {
    let parser = |input: ParseStream| {
        let no_path = |_| input.error("expected a path from the crate's root, in quotes");
        let (path, mut options) = (input.parse().map_err(no_path)?, Options::default());
        while !input.is_empty() {
            input.parse::<Token![,]>()?;
            if input.is_empty() {
                break;
            }
            let name = Ident::parse_any(input)?;
            if options.given.iter().any(|(other, _)| *other == name) {
                return Err(Error::new(name.span(), format!("`{name}` is given twice")));
            }
            let value = input.parse::<Option<Token![=]>>()?.map(|_| input.parse()).transpose()?;
            options.given.push((name, value));
        }
        Ok((path, options))
    };
    parser.parse2(input)
}

impl Options {
    fn take(&mut self, name: &'static str) -> Option<(Ident, Option<Expr>)> {
        self.known.push(name);
        let at = self.given.iter().position(|(given, _)| given == name)?;
        Some(self.given.remove(at))
    }

    /// `name`, with no value.
    pub fn flag(&mut self, name: &'static str) -> Result<bool> {
        match self.take(name) {
            Some((_, Some(value))) => {
                Err(Error::new_spanned(value, format!("`{name}` takes no value")))
            }
            given => Ok(given.is_some()),
        }
    }

    /// `name = value`, read by `read`. `example` is a good value, for the error.
    pub fn value<T>(
        &mut self,
        name: &'static str,
        example: &str,
        read: impl FnOnce(&Expr) -> Option<T>,
    ) -> Result<Option<T>> {
        let Some((given, value)) = self.take(name) else { return Ok(None) };
        let wrong = || Error::new(given.span(), format!("write this as `{name} = {example}`"));
        value.as_ref().and_then(read).map(Some).ok_or_else(wrong)
    }

    /// `name = 12`.
    pub fn number<T>(&mut self, name: &'static str, example: &str) -> Result<Option<T>>
    where
        T: FromStr<Err: Display>,
    {
        self.value(name, example, number)
    }

    /// `name = (16, 24)`, neither of them 0.
    pub fn size(&mut self, name: &'static str) -> Result<Option<(usize, usize)>> {
        self.value(name, "(16, 24)", |value| {
            let Expr::Tuple(tuple) = value else { return None };
            match tuple.elems.iter().map(number::<u16>).collect::<Option<Vec<_>>>()?[..] {
                [width, height] if width > 0 && height > 0 => Some((width.into(), height.into())),
                _ => None,
            }
        })
    }

    /// `name = "text"`.
    pub fn string(&mut self, name: &'static str) -> Result<Option<String>> {
        self.value(name, "\"text\"", |value| Some(string(value)?.value()))
    }

    /// `name = "one"` or `name = ["one", "two"]`. Empty if it is not given.
    pub fn strings(&mut self, name: &'static str) -> Result<Vec<String>> {
        Ok(self.literals(name)?.iter().map(LitStr::value).collect())
    }

    /// `name = "file"`, a path from the crate's root.
    pub fn path(&mut self, name: &'static str) -> Result<Option<PathBuf>> {
        self.value(name, "\"file\"", |value| Some(super::resolve(&string(value)?)))
    }

    /// As [`strings`](Self::strings), each a path from the crate's root.
    pub fn paths(&mut self, name: &'static str) -> Result<Vec<PathBuf>> {
        Ok(self.literals(name)?.iter().map(super::resolve).collect())
    }

    fn literals(&mut self, name: &'static str) -> Result<Vec<LitStr>> {
        let list = self.value(name, r#"["one", "two"]"#, |value| match value {
            Expr::Array(list) => list.elems.iter().map(string).collect(),
            _ => Some(vec![string(value)?]),
        });
        Ok(list?.unwrap_or_default())
    }

    /// `colors = 16` or `colors = 256`.
    pub fn depth(&mut self) -> Result<Option<Depth>> {
        self.value("colors", "16` or `colors = 256", |value| match number(value)? {
            16 => Some(Depth::Colors16),
            256 => Some(Depth::Colors256),
            _ => None,
        })
    }

    /// `transparent = 0xFF00FF`, `index0` or `none`.
    pub fn transparent(&mut self) -> Result<Option<Transparent>> {
        self.value("transparent", "0xFF00FF`, `index0` or `none", |value| match value {
            Expr::Path(word) if word.path.is_ident("none") => Some(Transparent::Nothing),
            Expr::Path(word) if word.path.is_ident("index0") => Some(Transparent::Index0),
            _ => match number::<u32>(value)?.to_be_bytes() {
                [0, color @ ..] => Some(Transparent::Color(color)),
                _ => None,
            },
        })
    }

    pub(super) fn refuse_rest(&self) -> Result<()> {
        let Some((name, _)) = self.given.first() else { return Ok(()) };
        let known = self.known.join("`, `");
        Err(Error::new(name.span(), format!("there is no option `{name}`, only `{known}`")))
    }
}

/// The literal, also where it came through a `macro_rules!`.
fn literal(value: &Expr) -> Option<&Lit> {
    match value {
        Expr::Lit(ExprLit { lit, .. }) => Some(lit),
        Expr::Group(group) => literal(&group.expr),
        _ => None,
    }
}

pub fn number<T: FromStr<Err: Display>>(value: &Expr) -> Option<T> {
    match literal(value)? {
        Lit::Int(number) => number.base10_parse().ok(),
        Lit::Float(number) => number.base10_parse().ok(),
        _ => None,
    }
}

fn string(value: &Expr) -> Option<LitStr> {
    if let Lit::Str(string) = literal(value)? { Some(string.clone()) } else { None }
}
