//! `#[entry]`.

use std::env;
use std::path::PathBuf;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::parse::Parser;
use syn::spanned::Spanned;
use syn::{Error, Expr, ItemFn, Result, ReturnType, Signature, Type};

use crate::test;

pub fn expand(options: TokenStream, main: &ItemFn) -> Result<TokenStream> {
    let stack = stack_request(options)?;
    let signature = &main.sig;
    let call = call(signature)?;
    let body = match &signature.output {
        _ if never_returns(signature) => call,
        ReturnType::Type(_, output) => quote_spanned!(output.span()=> ::vblank::rt::finish(#call)),
        ReturnType::Default => quote!(#call; ::vblank::rt::finish(::core::result::Result::Ok(()))),
    };
    let marker = test::record(&quote!(::vblank::rt::test::Record::MARKER));
    let tuning = watch_tuning();
    // The block keeps the function out of the game's reach, so that it runs once.
    Ok(quote! {
        #main
        #stack

        const _: () = {
            #[unsafe(export_name = "__vblank_main")]
            extern "C" fn __vblank_main() -> ! {
                #body
            }
            #marker
            #tuning
            ::vblank::__host_stub!();
            ::vblank::rt::build::check_opt_level();
        };
    })
}

/// Makes cargo link the game again when the list of `vblank tune` changes, if there is one.
fn watch_tuning() -> Option<TokenStream> {
    let package = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR")?);
    let list = package.ancestors().map(|it| it.join("vblank-tune.ld")).find(|it| it.is_file())?;
    let list = list.to_str()?;
    Some(quote!(
        const _: &[u8] = ::core::include_bytes!(#list);
    ))
}

/// Turns `stack = BYTES` into the symbol that `linker.ld` reads.
fn stack_request(options: TokenStream) -> Result<Option<TokenStream>> {
    let mut bytes: Option<Expr> = None;
    let parser = syn::meta::parser(|option| {
        if !option.path.is_ident("stack") {
            return Err(option.error("the one option is `stack = BYTES`"));
        }
        bytes = Some(option.value()?.parse()?);
        Ok(())
    });
    parser.parse2(options)?;
    Ok(bytes.map(|bytes| {
        quote! {
            #[cfg(target_os = "none")]
            ::core::arch::global_asm!(
                ".global __stack_wanted",
                ".set __stack_wanted, {}",
                const ::core::primitive::usize::next_multiple_of(#bytes, 8),
            );
        }
    }))
}

/// Calls the function, with the `Gba` if it takes that.
pub fn call(signature: &Signature) -> Result<TokenStream> {
    let name = &signature.ident;
    match signature.inputs.len() {
        0 => Ok(quote!(#name())),
        // SAFETY: start-up makes one such call, and nothing else can.
        1 => Ok(quote!(#name(unsafe { ::vblank::Gba::at_boot() }))),
        _ => Err(Error::new_spanned(&signature.inputs, "take `gba: Gba`, or nothing")),
    }
}

pub fn never_returns(signature: &Signature) -> bool {
    matches!(&signature.output, ReturnType::Type(_, output) if matches!(**output, Type::Never(_)))
}
