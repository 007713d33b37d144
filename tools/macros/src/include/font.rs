//! `include_font!`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;
use vblank_assets::font::{Font, Options, Tables};

use super::Include;

pub fn expand(include: &mut Include) -> Result<TokenStream> {
    let given = &mut include.options;
    let options = Options {
        pixels: given.number("pixels", "12")?,
        size: given.size("size")?,
        chars: given.string("chars")?,
        extra: given.string("extra")?.unwrap_or_default(),
        chars_from: given.paths("chars_from")?,
        transparent: given.transparent()?,
        monospace: given.flag("monospace")?,
        shadow: given.flag("shadow")?,
        outline: given.flag("outline")?,
    };
    let font = include.convert(|files, path| Font::convert(files, path, &options))?;
    let [line_height, overhang, bleed] =
        [font.line_height, font.overhang, font.bleed()].map(|pixels| pixels as u8);
    let Tables { chars, glyphs, words } = font.tables();
    let [chars, glyphs, words] = [chars, glyphs, words].map(|table| include.words(&table));
    let colors = include.colors(&font.colors);
    let is_plain = font.is_plain;
    Ok(quote! {
        ::vblank::video::text::Font::from_parts(
            #line_height, (#overhang, #bleed), #is_plain, #colors, #chars, #glyphs, #words,
        )
    })
}
