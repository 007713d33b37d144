//! `#[entry]`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, ItemFn, Result, ReturnType, Type};

pub fn expand(options: TokenStream, main: &ItemFn) -> Result<TokenStream> {
    if !options.is_empty() {
        return Err(Error::new_spanned(options, "#[entry] takes no options"));
    }
    let signature = &main.sig;
    let name = &signature.ident;
    let call = match signature.inputs.len() {
        0 => quote!(#name()),
        1 => quote!(#name(gba)),
        _ => return Err(Error::new_spanned(&signature.inputs, "take `gba: Gba`, or nothing")),
    };
    let body = match &signature.output {
        ReturnType::Type(_, output) if matches!(**output, Type::Never(_)) => call,
        ReturnType::Type(_, output) => quote_spanned!(output.span()=> ::vblank::rt::finish(#call)),
        ReturnType::Default => quote!(#call; ::vblank::rt::finish(::core::result::Result::Ok(()))),
    };
    // The block keeps the function out of the game's reach, so that it runs once.
    Ok(quote! {
        #main

        const _: () = {
            #[unsafe(export_name = "__vblank_main")]
            extern "C" fn __vblank_main() -> ! {
                // SAFETY: start-up calls this once, and nothing else can.
                #[allow(unused_variables)]
                let gba = unsafe { ::vblank::Gba::steal() };
                #body
            }
        };
    })
}
