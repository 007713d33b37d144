//! `#[test]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Attribute, Error, ItemFn, LitInt, LitStr, Meta, Result, ext::IdentExt};

use crate::entry;

pub fn expand(arguments: TokenStream, mut test: ItemFn) -> Result<TokenStream> {
    let mut options = Options::default();
    syn::meta::parser(|argument| options.read_argument(&argument)).parse2(arguments)?;
    for attribute in std::mem::take(&mut test.attrs) {
        if attribute.path().is_ident("ignore") {
            options.add("ignore", "");
        } else if attribute.path().is_ident("should_panic") {
            options.add("should_panic", &expected_message(&attribute)?);
        } else {
            test.attrs.push(attribute);
        }
    }

    let signature = &test.sig;
    let description = format!("::{}{}", signature.ident.unraw(), options.0);
    let call = entry::call(signature)?;
    let body = match entry::never_returns(signature) {
        true => call,
        false => quote_spanned!(signature.output.span()=> ::vblank::rt::test::finish(#call)),
    };
    let record = record(&quote! {
        ::vblank::rt::test::Record::new(
            __vblank_test,
            ::core::concat!(::core::module_path!(), #description),
        )
    });
    Ok(quote! {
        #[cfg(test)]
        #[inline(never)]
        #test

        #[cfg(test)]
        const _: () = {
            extern "C" fn __vblank_test() -> ! {
                #body
            }
            #record
        };
    })
}

/// Puts `value` where the runner looks for tests.
pub fn record(value: &TokenStream) -> TokenStream {
    quote! {
        #[cfg(test)]
        #[used]
        #[cfg_attr(target_os = "none", unsafe(link_section = ".vblank_tests"))]
        static __VBLANK_RECORD: ::vblank::rt::test::Record = #value;
    }
}

/// The options as a record holds them. The runner checks the names of keys and checks.
#[derive(Default)]
struct Options(String);

impl Options {
    fn add(&mut self, option: &str, value: &str) {
        self.0 += &format!("\0{option}={value}");
    }

    fn read_argument(&mut self, argument: &ParseNestedMeta<'_>) -> Result<()> {
        if argument.path.is_ident("frames") {
            let frames: u32 = argument.value()?.parse::<LitInt>()?.base10_parse()?;
            self.add("frames", &frames.to_string());
        } else if argument.path.is_ident("stack") {
            let bytes: u32 = argument.value()?.parse::<LitInt>()?.base10_parse()?;
            self.add("stack", &bytes.to_string());
        } else if argument.path.is_ident("keys") {
            self.add("keys", &text(&argument.value()?.parse()?)?);
        } else if argument.path.is_ident("clock") {
            self.add("clock", &text(&argument.value()?.parse()?)?);
        } else if argument.path.is_ident("allow") {
            argument.parse_nested_meta(|check| {
                self.add("allow", &check.path.require_ident()?.to_string());
                Ok(())
            })?;
        } else {
            return Err(argument.error(
                "the options are `frames = N`, `keys = \"..\"`, `stack = N`, `clock = \"..\"` and `allow(..)`",
            ));
        }
        Ok(())
    }
}

fn expected_message(should_panic: &Attribute) -> Result<String> {
    let mut expected = String::new();
    match &should_panic.meta {
        Meta::Path(_) => {}
        Meta::NameValue(pair) => {
            let value = &pair.value;
            expected = text(&syn::parse2(quote!(#value))?)?;
        }
        Meta::List(list) => list.parse_nested_meta(|argument| {
            if !argument.path.is_ident("expected") {
                return Err(argument.error("the one option is `expected = \"..\"`"));
            }
            expected = text(&argument.value()?.parse()?)?;
            Ok(())
        })?,
    }
    Ok(expected)
}

fn text(literal: &LitStr) -> Result<String> {
    match literal.value() {
        text if text.contains('\0') => Err(Error::new_spanned(literal, "this cannot hold a NUL")),
        text => Ok(text),
    }
}
