//! `#[iwram]` and `#[ewram]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Error, Item, Result};

#[derive(Clone, Copy, PartialEq)]
pub enum Ram {
    Internal,
    External,
}

pub fn expand(ram: Ram, options: TokenStream, item: &Item) -> Result<TokenStream> {
    let region = if ram == Ram::Internal { "iwram" } else { "ewram" };
    let (name, section, attributes) = match (item, options.to_string().as_str()) {
        (Item::Fn(function), "") => {
            // IWRAM has the 32-bit bus that makes ARM code worth its size.
            let arm = (ram == Ram::Internal)
                .then(|| quote!(#[cfg_attr(target_os = "none", instruction_set(arm::a32))]));
            (&function.sig.ident, format!(".{region}.text"), quote!(#arm #[inline(never)]))
        }
        (Item::Static(data), "") => (&data.ident, format!(".{region}.data"), quote!()),
        // The compiler refuses anything but zeros in a section whose name starts with `.bss`.
        (Item::Static(data), "zeroed") => (&data.ident, format!(".bss.{region}"), quote!()),
        (Item::Fn(_) | Item::Static(_), _) => {
            return Err(Error::new_spanned(options, "the one option is `zeroed`, for a static"));
        }
        _ => {
            let message = format!("#[{region}] goes on a function or a static");
            return Err(Error::new_spanned(item, message));
        }
    };
    // A section each, so that the linker can drop what is unused.
    let section = format!("{section}.{}.{}", name.unraw(), name.span().unwrap().line());
    Ok(quote! {
        #[cfg_attr(target_os = "none", unsafe(link_section = #section))]
        #attributes
        #item
    })
}
