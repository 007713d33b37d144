//! `include_room!`, and the rooms of `include_world!`.

mod objects;
mod world;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Result;
use vblank_assets::room::{Animation, Layer, Level, Options, Room, Settings, Terrain};

use super::Include;
use objects::{objects, properties};
pub use world::world;

/// The options that both macros take, and whether to compress.
fn settings(include: &mut Include) -> Result<(Settings, bool)> {
    let (art, lz77) = super::art::options(include)?;
    let given = &mut include.options;
    let mut settings = Settings::default();
    settings.options = Options {
        art,
        affine: given.flag("affine")?,
        whole: given.flag("whole")?,
        merge: given.strings("merge")?,
    };
    settings.images = given.flag("images")?;
    settings.shapes = given.flag("shapes")?;
    settings.sprites = given.flag("sprites")?;
    settings.project = given.path("project")?;
    Ok((settings, lz77))
}

pub fn room(include: &mut Include) -> Result<TokenStream> {
    let (settings, lz77) = settings(include)?;
    let level = include.convert(|files, path| Level::convert(files, path, &settings))?;
    let tileset = tileset(include, &level, lz77);
    let data = data(include, &level, &settings, lz77);
    Ok(quote!({
        use ::vblank::{math, room, video};
        #tileset
        #data
    }))
}

/// The constants that rooms on one tileset share.
fn tileset(include: &mut Include, Level { room, masks, .. }: &Level, lz77: bool) -> TokenStream {
    let tiles = include.tiles(room.palette.depth, &room.tiles, lz77);
    let colors = include.colors(&room.palette.colors);
    // As words, which the loader reads two entries at a time.
    let entries = include.words(&vblank_assets::tiles::to_words(&room.metatiles, 16));
    let entry_count = room.metatiles.len();
    let metatile_size = point(room.metatile_size.map(|side| side as i32));
    let animations: Vec<_> = room.animations.iter().map(|it| animation(include, it)).collect();
    let terrain = terrain(include, room, masks);
    let names =
        room.names.iter().map(|(name, bits)| quote!((#name, room::Metatile::from_bits(#bits))));
    quote! {
        const TILES: video::TileData = #tiles;
        const COLORS: &[video::Color] = #colors;
        const METATILES: room::Metatiles = room::Metatiles::new(#metatile_size, unsafe {
            ::core::slice::from_raw_parts(#entries.as_ptr().cast(), #entry_count)
        });
        const TERRAIN: &[::core::option::Option<&room::Terrain>] = #terrain;
        const ANIMATIONS: &[room::TileAnimation] = &[#(#animations),*];
        const NAMES: &[(&str, room::Metatile)] = &[#(#names),*];
    }
}

/// A `RoomData`, which uses the constants of its [`tileset`].
fn data(include: &mut Include, level: &Level, settings: &Settings, lz77: bool) -> TokenStream {
    let room = &level.room;
    let width = room.size[0];
    let layers = room.layers.iter().map(|it| {
        let own = it.tiles.as_ref().map(|words| include.tiles(room.palette.depth, words, lz77));
        let entries = room.entries(it).map(|words| include.words(&words)).into_iter();
        let layer = layer(include, it, own);
        quote!(#layer #(.with_entries(#entries))*)
    });
    let layers: Vec<_> = layers.collect();
    let flipped = room.layers.iter().flat_map(|layer| &layer.cells).any(|cell| cell >> 14 != 0)
        || room.metatiles.iter().any(|entry| entry >> 10 & 3 != 0);
    let objects = objects(level);
    let codes = include.slice(quote!(u8), 1, &level.terrain_codes());
    let shapes = level.masks.iter().any(|mask| !mask.is_empty()).then(|| quote!(.with_masks()));
    let sheets = level.sheets.iter().map(|sheet| super::art::sprite_sheet(include, sheet, lz77));
    let properties = properties(&room.properties);
    let backdrop = room.backdrop.map(|color| quote!(.with_backdrop(video::Color(#color))));
    let affine = settings.options.affine.then(|| quote!(.affine()));
    let whole = settings.options.whole.then(|| quote!(.whole()));
    quote!({
        const LAYERS: &[room::RoomLayer] = &[#(#layers),*];
        const OBJECTS: &[room::Object] = #objects;
        const SHEETS: &[video::SpriteSheet] = &[#(#sheets),*];
        const PROPERTIES: room::Properties = #properties;
        let data = unsafe {
            room::RoomData::with_checked_cells(TILES, COLORS, METATILES, #width, LAYERS, #flipped)
        };
        data.with_terrain(TERRAIN)
            .with_codes(#codes)
            #shapes
            .with_animations(ANIMATIONS)
            .with_names(NAMES)
            .with_objects(OBJECTS)
            .with_object_sheets(SHEETS)
            .with_properties(PROPERTIES)
            #backdrop #affine #whole
    })
}

fn point([x, y]: [i32; 2]) -> TokenStream {
    quote!(math::Vec2 { x: #x, y: #y })
}

fn layer(include: &mut Include, layer: &Layer, tiles: Option<TokenStream>) -> TokenStream {
    let Layer { name, parallax: [x, y], .. } = layer;
    // As integers, which the compiler checks far faster.
    let (bits, count) = (include.halfwords(quote!(u16), &layer.cells), layer.cells.len());
    let offset = point([0, 1].map(|axis| layer.offset[axis] + layer.parallax_shift[axis]));
    let priority = format_ident!("{}", ["Front", "Near", "Far", "Back"][layer.priority]);
    let tiles = tiles.map(|tiles| quote!(.with_tiles(&#tiles)));
    let hidden = (!layer.drawn).then(|| quote!(.hidden()));
    let scenery = (!layer.has_terrain).then(|| quote!(.without_terrain()));
    quote! {
        room::RoomLayer::new(unsafe { ::core::slice::from_raw_parts(#bits.as_ptr().cast(), #count) })
            .with_name(#name)
            .with_offset(#offset)
            .with_parallax(math::vec2(math::Fixed::from_bits(#x), math::Fixed::from_bits(#y)))
            .with_priority(video::Priority::#priority)
            #tiles #hidden #scenery
    }
}

fn animation(include: &mut Include, Animation { first_tile, steps }: &Animation) -> TokenStream {
    let steps = steps.iter().map(|(words, frames)| {
        let words = include.words(words);
        quote!((#words, #frames))
    });
    quote!(room::TileAnimation::new(#first_tile, &[#(#steps),*]))
}

fn terrain(include: &mut Include, room: &Room, masks: &[Vec<u32>]) -> TokenStream {
    let count =
        room.terrain_of.iter().rposition(|&terrain| terrain != 0).map_or(0, |last| last + 1);
    if count == 0 {
        return quote!(&[]);
    }
    let all = room.terrains.iter().zip(masks).skip(1).map(|(terrain, mask)| {
        let Terrain { collision, kind, properties: own } = terrain;
        let mask = (!mask.is_empty()).then(|| include.words(mask)).into_iter();
        let collision = collision.map(|collision| format_ident!("{}", format!("{collision:?}")));
        let collision = option(collision.map(|name| quote!(room::Collision::#name)));
        let properties = properties(own);
        quote!(room::Terrain::new(#collision, #kind, #properties) #(.with_mask(#mask))*)
    });
    let each = room.terrain_of[..count]
        .iter()
        .map(|terrain| option(terrain.checked_sub(1).map(|n| quote!(&ALL[#n]))));
    quote!({
        const ALL: &[room::Terrain] = &[#(#all),*];
        const EACH: &[::core::option::Option<&room::Terrain>] = &[#(#each),*];
        EACH
    })
}

fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or(
        quote!(::core::option::Option::None),
        |it| quote!(::core::option::Option::Some(#it)),
    )
}
