//! What the `include_*!` macros share: paths, rebuilds, errors, warnings and data in ROM.

pub mod art;
pub mod audio;
pub mod font;
mod options;
pub mod room;

use std::fmt::Display;
use std::path::PathBuf;

use proc_macro2::{Literal, Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Error, LitStr, Result};
use vblank_assets::Files;
use vblank_assets::kind::{self, Purpose};
use vblank_assets::palette::Depth;

pub use options::Options;

/// One use of a macro: `include_x!("path", option, option = value)`.
pub struct Include {
    /// The file, found from the crate's root.
    pub path: PathBuf,
    pub options: Options,
    purpose: Purpose,
    files: Files,
    span: Span,
}

/// Runs a macro. `build` takes its options, calls [`Include::convert`], and gives an expression.
pub fn expand(
    input: proc_macro::TokenStream,
    purpose: Purpose,
    build: impl FnOnce(&mut Include) -> Result<TokenStream>,
) -> proc_macro::TokenStream {
    let expansion = options::parse(input.into()).and_then(|(path, mut options)| {
        let quiet = options.flag("quiet")?;
        let mut include = Include {
            path: resolve(&path),
            options,
            purpose,
            files: Files::default(),
            span: path.span(),
        };
        let value = build(&mut include)?;
        let warnings = if quiet { quote!() } else { include.warnings() };
        // Cargo watches what `include_bytes!` reads. Unused, the bytes stay out of the ROM.
        let read = include.files.dependencies().iter().map(|path| path.to_string_lossy());
        Ok(quote!(const {
            #(const _: &[u8] = ::core::include_bytes!(#read);)*
            #warnings
            #value
        }))
    });
    let as_expression = |error: Error| {
        let errors = error.into_compile_error();
        quote!({ #errors })
    };
    expansion.unwrap_or_else(as_expression).into()
}

fn root() -> PathBuf {
    std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default().into()
}

fn resolve(path: &LitStr) -> PathBuf {
    root().join(path.value().replace('\\', "/"))
}

impl Include {
    /// Refuses the options that nothing took, then runs a converter on the file.
    pub fn convert<T>(
        &mut self,
        converter: impl FnOnce(&mut Files, &std::path::Path) -> vblank_assets::Result<T>,
    ) -> Result<T> {
        self.options.refuse_rest()?;
        if self.path.try_exists().is_ok_and(|exists| !exists) {
            // `include_bytes!` counts from the source file, and many will expect the same.
            let error = vblank_assets::Error::new(&self.path, "is not there")
                .advice("paths count from the folder of Cargo.toml");
            return Err(self.error(error.relative_to(&root())));
        }
        let converted = converter(&mut self.files, &self.path);
        converted.map_err(|error| {
            let error = kind::mismatch(&self.path, Some(self.purpose)).unwrap_or(error);
            self.error(error.relative_to(&root()))
        })
    }

    /// A compile error at the path.
    pub fn error(&self, message: impl Display) -> Error {
        Error::new(self.span, message)
    }

    /// On stable Rust, deprecation is the one warning whose text a macro can choose.
    fn warnings(&self) -> TokenStream {
        let warnings = self.files.warnings().iter().map(|warning| {
            let warning = warning.clone().relative_to(&root());
            let note = format!("{warning}. The option `quiet` accepts this");
            quote_spanned!(self.span=> {
                #[deprecated(note = #note)]
                const ASSET: () = ();
                let () = ASSET;
            })
        });
        warnings.collect()
    }

    /// A `&'static [#item]` with these bytes. `item` has `size` bytes, no padding and no invalid
    /// values.
    ///
    /// A byte string is one token however long it is, and compiles far faster than a list. As a
    /// constant it has no address of its own, so the compiler merges equal ones.
    pub fn slice(&mut self, item: TokenStream, size: usize, bytes: &[u8]) -> TokenStream {
        let (len, count, bytes) = (bytes.len(), bytes.len() / size, Literal::byte_string(bytes));
        let note = self.size_note(len);
        // Clippy would warn the game of a transmute from bytes to bytes.
        let data = if item.to_string() == "u8" {
            quote!(BYTES)
        } else {
            quote!(&unsafe { ::core::mem::transmute::<[u8; #len], [#item; #count]>(*BYTES) })
        };
        quote!({
            const BYTES: &[u8; #len] = #bytes;
            #note
            const DATA: &[#item] = #data;
            DATA
        })
    }

    /// Tells `vblank size` which file `BYTES` came from, in a section that stays out of the ROM.
    fn size_note(&self, len: usize) -> TokenStream {
        let path = self.path.strip_prefix(root()).unwrap_or(&self.path);
        let head = format!("{}\0{len}\0", path.display());
        let (head_len, head) = (head.len(), Literal::byte_string(head.as_bytes()));
        quote! {
            #[cfg(target_os = "none")]
            const _: () = {
                #[repr(C)]
                struct Note([u8; #head_len], [u8; #len]);
                #[used]
                #[unsafe(link_section = ".vblank_assets")]
                static NOTE: Note = Note(*#head, *BYTES);
            };
        }
    }

    /// A `&'static [u32]`.
    pub fn words(&mut self, words: &[u32]) -> TokenStream {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        self.slice(quote!(u32), 4, &bytes)
    }

    /// A `&'static [#item]`, where `item` is `u16` or wraps one.
    pub fn halfwords(&mut self, item: TokenStream, halfwords: &[u16]) -> TokenStream {
        let bytes: Vec<u8> = halfwords.iter().flat_map(|half| half.to_le_bytes()).collect();
        self.slice(item, 2, &bytes)
    }

    /// A `&'static [Color]`.
    pub fn colors(&mut self, colors: &[u16]) -> TokenStream {
        self.halfwords(quote!(::vblank::video::Color), colors)
    }

    /// A `Pixels`, compressed if `lz77`.
    pub fn pixels(&mut self, words: &[u32], lz77: bool) -> TokenStream {
        if lz77 {
            let stream = self.words(&vblank_assets::lz77::compress(words));
            quote!(unsafe { ::vblank::video::Pixels::lz77(#stream) })
        } else {
            let words = self.words(words);
            quote!(::vblank::video::Pixels::new(#words))
        }
    }

    /// A `TileData`, compressed if `lz77`.
    pub fn tiles(&mut self, depth: Depth, words: &[u32], lz77: bool) -> TokenStream {
        let pixels = self.pixels(words, lz77);
        let depth = match depth {
            Depth::Colors16 => quote!(Colors16),
            Depth::Colors256 => quote!(Colors256),
        };
        quote!(::vblank::video::TileData::new(::vblank::video::Depth::#depth, #pixels))
    }
}
