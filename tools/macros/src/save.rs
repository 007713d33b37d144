//! `#[derive(Save)]`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Data, DataEnum, DeriveInput, Error, Fields, LitInt, Result, Type, parse_quote};

/// The three required items' bodies, for a type or for one of its variants.
struct Codec {
    size: TokenStream,
    /// Match arms on `self`.
    write: TokenStream,
    read: TokenStream,
}

pub fn expand(mut input: DeriveInput) -> Result<TokenStream> {
    let Codec { size, write, read } = match &input.data {
        Data::Struct(data) => product(&quote!(Self), &data.fields, &quote!()),
        Data::Enum(data) => sum(data),
        Data::Union(data) => {
            return Err(Error::new(data.union_token.span, "a union cannot be saved: use an enum"));
        }
    };
    let versions = versions(&input)?;
    for parameter in input.generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(::vblank::save::Save));
    }
    let name = &input.ident;
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        #[automatically_derived]
        impl #parameters ::vblank::save::Save for #name #arguments #bounds {
            const MAX_SIZE: usize = #size;

            fn write(&self, __to: &mut ::vblank::save::Writer<'_>) {
                match *self { #write }
            }

            fn read(__from: &mut ::vblank::save::Reader<'_>) -> ::core::option::Option<Self> {
                ::core::option::Option::Some(#read)
            }

            #versions
        }
    })
}

/// The fields in order, after whatever `write_tag` writes.
fn product(path: &TokenStream, fields: &Fields, write_tag: &TokenStream) -> Codec {
    let members: Vec<_> = fields.members().collect();
    let names: Vec<_> = (0..fields.len()).map(|index| format_ident!("__field{index}")).collect();
    let save = |kind: &Type| quote_spanned!(kind.span()=> <#kind as ::vblank::save::Save>);
    let kinds: Vec<_> = fields.iter().map(|field| save(&field.ty)).collect();
    Codec {
        size: quote!(0 #(+ #kinds::MAX_SIZE)*),
        write: quote!(#path { #(#members: ref #names),* } => {
            #write_tag
            #(#kinds::write(#names, __to);)*
        }),
        read: quote!(#path { #(#members: #kinds::read(__from)?),* }),
    }
}

/// A byte that is the variant's discriminant, then its fields.
fn sum(data: &DataEnum) -> Codec {
    let (mut base, mut step) = (quote!(0), 0_i128);
    let (mut sizes, mut writes, mut reads) = (Vec::new(), Vec::new(), Vec::new());
    for variant in &data.variants {
        if let Some((_, discriminant)) = &variant.discriminant {
            (base, step) = (quote!(#discriminant), 0);
        }
        let tag = quote!(const {
            let tag = (#base) as i128 + #step;
            ::core::assert!(tag >= 0 && tag <= 255, "a saved enum's discriminants are 0 to 255");
            tag as u8
        });
        step += 1;
        let name = &variant.ident;
        let Codec { size, write, read } =
            product(&quote!(Self::#name), &variant.fields, &quote!(__to.bytes(&[#tag]);));
        sizes.push(size);
        writes.push(write);
        reads.push(quote!([__tag] if __tag == #tag => #read,));
    }
    Codec {
        size: quote!({
            let mut largest = 0;
            #(if #sizes > largest { largest = #sizes; })*
            1 + largest
        }),
        write: quote!(#(#writes)*),
        read: quote!(match __from.bytes()? {
            #(#reads)*
            [_] => return ::core::option::Option::None,
        }),
    }
}

/// The items that `#[save(version = N, from = Older)]` asks for.
fn versions(input: &DeriveInput) -> Result<TokenStream> {
    let (mut version, mut older) = (1_u16, None::<Type>);
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("save")) {
        attribute.parse_nested_meta(|option| {
            if option.path.is_ident("version") {
                version = option.value()?.parse::<LitInt>()?.base10_parse()?;
            } else if !option.path.is_ident("from") {
                return Err(option.error("the options are `version = NUMBER` and `from = TYPE`"));
            } else if older.replace(option.value()?.parse()?).is_some() {
                return Err(option.error("name only the previous version: it names the one before"));
            }
            Ok(())
        })?;
    }
    let parts = parts_are_no_newer(&input.data, version);
    let Some(older) = older else { return Ok(quote!(const VERSION: u16 = { #parts #version };)) };
    let older = quote_spanned!(older.span()=> <#older as ::vblank::save::Save>);
    Ok(quote! {
        const VERSION: u16 = {
            ::core::assert!(#older::VERSION < #version, "`version` must be above that of `from`");
            #parts
            #version
        };

        fn reads_version(version: u16) -> bool {
            version == <Self as ::vblank::save::Save>::VERSION || #older::reads_version(version)
        }

        fn read_version(
            version: u16,
            from: &mut ::vblank::save::Reader<'_>,
        ) -> ::core::option::Option<Self> {
            if version == #version {
                <Self as ::vblank::save::Save>::read(from)
            } else {
                #older::read_version(version, from).map(::core::convert::Into::into)
            }
        }
    })
}

/// Only the outermost version is stored, so a part that alone got a new one would be misread.
fn parts_are_no_newer(data: &Data, version: u16) -> TokenStream {
    let fields: Vec<_> = match data {
        Data::Struct(data) => data.fields.iter().collect(),
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.fields).collect(),
        Data::Union(_) => Vec::new(),
    };
    let version = version.max(1);
    let check = |kind: &Type| {
        quote_spanned!(kind.span()=> ::core::assert!(
            <#kind as ::vblank::save::Save>::VERSION <= #version,
            "this field's version is above its holder's: give the holder a new version too"
        );)
    };
    fields.iter().map(|field| check(&field.ty)).collect()
}
