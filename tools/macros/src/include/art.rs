//! `include_background!`, `include_bitmap!`, `include_sprite!` and `include_colors!`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::Result;
use vblank_assets::art::{Options, shared_palette};
use vblank_assets::background::Background;
use vblank_assets::bitmap::Bitmap;
use vblank_assets::sprite::{
    Animation, Converted, Part, Picture, Pivot, SheetOptions, SpriteSheet,
};

use super::Include;

pub(super) fn options(include: &mut Include) -> Result<(Options, bool)> {
    let given = &mut include.options;
    let options = Options {
        depth: given.depth()?,
        keep_indices: given.flag("keep_indices")?,
        palette: given.paths("palette")?,
        transparent: given.transparent()?,
    };
    Ok((options, given.flag("lz77")?))
}

pub fn background(include: &mut Include) -> Result<TokenStream> {
    let (options, lz77) = options(include)?;
    let affine = include.options.flag("affine")?;
    let Background { palette, tiles, width, cells, backdrop, .. } =
        include.convert(|files, path| Background::convert(files, path, &options, affine))?;
    let tiles = include.tiles(palette.depth, &tiles, lz77);
    let colors = include.colors(&palette.colors);
    let cells = include.halfwords(quote!(::vblank::video::Cell), &cells);
    let backdrop = backdrop.map(|color| quote!(.with_backdrop(::vblank::video::Color(#color))));
    Ok(quote!(::vblank::video::Image::new(#tiles, #colors, #width, #cells) #backdrop))
}

pub fn bitmap(include: &mut Include) -> Result<TokenStream> {
    let (options, lz77) = options(include)?;
    let convert = match include.options.flag("keep_transparency")? {
        true => Bitmap::convert_keeping_transparency,
        false => Bitmap::convert,
    };
    let bitmap = include.convert(|files, path| {
        let bitmap = convert(files, path, &options)?;
        if lz77 {
            bitmap.check_compressible(path)?;
        }
        Ok(bitmap)
    })?;
    let (colors, pixels) = (include.colors(&bitmap.colors), include.pixels(&bitmap.pixels, lz77));
    let (width, height) = (bitmap.width as i32, bitmap.height as i32);
    let size = quote!(::vblank::math::vec2(#width, #height));
    Ok(quote!(::vblank::video::BitmapImage::new(#size, #colors, #pixels)))
}

pub fn colors(include: &mut Include) -> Result<TokenStream> {
    let colors = include.convert(|files, path| shared_palette(files, &[path.into()], true))?;
    Ok(include.colors(&colors))
}

pub fn sprite(include: &mut Include) -> Result<TokenStream> {
    let (options, lz77) = options(include)?;
    let mut layout = SheetOptions::default();
    layout.size = include.options.size("size")?;
    layout.keep_timing = include.options.flag("keep_timing")?;
    let seamless = include.options.flag("seamless")?;
    let max_scale = include.options.number("max_scale", "2")?;
    layout.seamless = max_scale.or(seamless.then_some(SheetOptions::USUAL_MAX_SCALE));
    let Converted { sheet, pivots, margin, .. } = include.convert(|files, path| {
        let converted = Converted::new(files, path, &options, &layout)?;
        if lz77 {
            converted.sheet.check_compressible(path)?;
        }
        Ok(converted)
    })?;
    let sheet = sheet_with_margin(include, &sheet, margin as i16, lz77);
    let pivots = pivots.iter().map(pivot);
    Ok(quote!(#sheet.with_pivots(&[#(#pivots),*])))
}

pub(super) fn sprite_sheet(include: &mut Include, sheet: &SpriteSheet, lz77: bool) -> TokenStream {
    sheet_with_margin(include, sheet, 0, lz77)
}

/// The corners of its parts count from `margin` pixels left of and above their picture's.
fn sheet_with_margin(
    include: &mut Include,
    sheet: &SpriteSheet,
    margin: i16,
    lz77: bool,
) -> TokenStream {
    let tiles = include.tiles(sheet.palette.depth, &sheet.tiles, lz77);
    let colors = include.colors(&sheet.palette.colors);
    let (width, height) = (sheet.size.0 as u16, sheet.size.1 as u16);
    let pictures = sheet.pictures.iter().map(|it| picture(it, margin));
    let animations = sheet.animations.iter().map(animation);
    quote! {
        ::vblank::video::SpriteSheet::new(#width, #height, #tiles, #colors, const { &[#(#pictures),*] })
            .with_animations(const { &[#(#animations),*] })
    }
}

fn pivot(Pivot { name, points, .. }: &Pivot) -> TokenStream {
    let points = points.iter().map(|point| match point {
        Some([x, y]) => quote!(::core::option::Option::Some(::vblank::math::Vec2 { x: #x, y: #y })),
        None => quote!(::core::option::Option::None),
    });
    quote!((#name, &[#(#points),*]))
}

fn picture(picture: &Picture, margin: i16) -> TokenStream {
    let parts = picture.parts.iter().map(|&Part { corner, size, tile }| {
        let (x, y) = (corner.0 as i16 - margin, corner.1 as i16 - margin);
        let (width, height) = (size.0 as u8, size.1 as u8);
        let tile = tile as u16;
        quote!(::vblank::video::sprite::Part::new(#x, #y, #width, #height, #tile))
    });
    let hitboxes = picture.hitboxes.iter().map(|(name, [x, y, width, height])| {
        quote!((#name, ::vblank::math::Rect { x: #x, y: #y, width: #width, height: #height }))
    });
    let first_tile = picture.first_tile as u16;
    quote! {
        ::vblank::video::sprite::Picture::new(#first_tile, const { &[#(#parts),*] })
            .with_hitboxes(&[#(#hitboxes),*])
    }
}

fn animation(Animation { name, steps, loops }: &Animation) -> TokenStream {
    let steps = steps.iter().map(|(picture, frames)| quote!((#picture, #frames)));
    let kind = if *loops { quote!(looping) } else { quote!(once) };
    quote!((#name, ::vblank::video::sprite::Animation::#kind(&[#(#steps),*])))
}
