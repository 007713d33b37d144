//! `include_room!`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Result;
use vblank_assets::room::{
    Animation, Layer, Object, Options, Properties, Room, Shape, Terrain, Value,
};

use super::Include;

pub fn room(include: &mut Include) -> Result<TokenStream> {
    let (art, lz77) = super::art::options(include)?;
    let given = &mut include.options;
    let (affine, whole) = (given.flag("affine")?, given.flag("whole")?);
    let options = Options { art, affine, whole, merge: given.strings("merge")? };
    let room = include.convert(|files, path| Room::convert(files, path, &options))?;

    let tiles = include.tiles(room.palette.depth, &room.tiles, lz77);
    let colors = include.colors(&room.palette.colors);
    // As words, which the loader reads two entries at a time.
    let entries = include.words(&vblank_assets::tiles::to_words(&room.metatiles, 16));
    let (entry_count, width) = (room.metatiles.len(), room.size[0]);
    let metatile_size = point(room.metatile_size.map(|side| side as i32));
    let layers = room.layers.iter().map(|it| {
        let own = it.tiles.as_ref().map(|words| include.tiles(room.palette.depth, words, lz77));
        layer(include, it, own)
    });
    let layers: Vec<_> = layers.collect();
    let flipped = room.layers.iter().flat_map(|layer| &layer.cells).any(|cell| cell >> 14 != 0)
        || room.metatiles.iter().any(|entry| entry >> 10 & 3 != 0);
    let animations: Vec<_> = room.animations.iter().map(|it| animation(include, it)).collect();
    let terrain = terrain(&room);
    let names =
        room.names.iter().map(|(name, bits)| quote!((#name, room::Metatile::from_bits(#bits))));
    let (objects, properties) = (room.objects.iter().map(object), properties(&room.properties));
    let backdrop = room.backdrop.map(|color| quote!(.with_backdrop(video::Color(#color))));
    let (affine, whole) = (affine.then(|| quote!(.affine())), whole.then(|| quote!(.whole())));
    Ok(quote!({
        use ::vblank::{math, room, video};
        const METATILES: room::Metatiles = room::Metatiles::new(#metatile_size, unsafe {
            ::core::slice::from_raw_parts(#entries.as_ptr().cast(), #entry_count)
        });
        const LAYERS: &[room::RoomLayer] = &[#(#layers),*];
        const ANIMATIONS: &[room::TileAnimation] = &[#(#animations),*];
        const NAMES: &[(&str, room::Metatile)] = &[#(#names),*];
        const OBJECTS: &[room::Object] = &[#(#objects),*];
        const PROPERTIES: room::Properties = #properties;
        let (tiles, colors) = (#tiles, #colors);
        let data = unsafe {
            room::RoomData::with_checked_cells(tiles, colors, METATILES, #width, LAYERS, #flipped)
        };
        data.with_terrain(#terrain)
            .with_animations(ANIMATIONS)
            .with_names(NAMES)
            .with_objects(OBJECTS)
            .with_properties(PROPERTIES)
            #backdrop #affine #whole
    }))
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

fn terrain(room: &Room) -> TokenStream {
    let count =
        room.terrain_of.iter().rposition(|&terrain| terrain != 0).map_or(0, |last| last + 1);
    if count == 0 {
        return quote!(&[]);
    }
    let all = room.terrains[1..].iter().map(|Terrain { collision, kind, properties: own }| {
        let collision = collision.map(|collision| format_ident!("{}", format!("{collision:?}")));
        let collision = option(collision.map(|name| quote!(room::Collision::#name)));
        let properties = properties(own);
        quote!(room::Terrain::new(#collision, #kind, #properties))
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

fn object(object: &Object) -> TokenStream {
    let Object { name, class, layer, area: [x, y, width, height], rotation, .. } = object;
    let points = |points: &[[i32; 2]]| points.iter().copied().map(point).collect::<Vec<_>>();
    let shape = match &object.shape {
        Shape::Rectangle => quote!(Rectangle),
        Shape::Ellipse => quote!(Ellipse),
        Shape::Capsule => quote!(Capsule),
        Shape::Point => quote!(Point),
        Shape::Polygon(corners) => {
            let corners = points(corners);
            quote!(Polygon(&[#(#corners),*]))
        }
        Shape::Polyline(corners) => {
            let corners = points(corners);
            quote!(Polyline(&[#(#corners),*]))
        }
        Shape::Text(text) => quote!(Text(#text)),
        Shape::Tile { flip_x, flip_y } => quote!(Tile { flip_x: #flip_x, flip_y: #flip_y }),
    };
    let properties = properties(&object.properties);
    // A constant each: the compiler's time grows faster than the length of one.
    quote!({
        const OBJECT: room::Object = {
            let mut it = room::Object::new(#class, math::Rect::new(#x, #y, #width, #height));
            it.name = #name;
            it.layer = #layer;
            it.rotation = math::Angle::from_bits(#rotation);
            it.shape = room::Shape::#shape;
            it.properties = #properties;
            it
        };
        OBJECT
    })
}

fn properties(properties: &Properties) -> TokenStream {
    if properties.is_empty() {
        return quote!(room::Properties::new(&[]));
    }
    let (names, values) = (properties.keys(), properties.values().map(value));
    quote!(room::Properties::new(const { &[#((#names, #values)),*] }))
}

fn value(value: &Value) -> TokenStream {
    let variant = match value {
        Value::Bool(value) => quote!(Bool(#value)),
        Value::Int(value) => quote!(Int(#value)),
        Value::Fixed(bits) => quote!(Fixed(math::Fixed::from_bits(#bits))),
        Value::Text(text) => quote!(Text(#text)),
        Value::Color(bits) => quote!(Color(video::Color(#bits))),
        Value::Object(index) => quote!(Object(#index)),
        Value::Class(members) => {
            let members = properties(members);
            quote!(Class(#members))
        }
        Value::List(items) => {
            let items = items.iter().map(self::value);
            quote!(List(const { &[#(#items),*] }))
        }
    };
    quote!(room::Value::#variant)
}
