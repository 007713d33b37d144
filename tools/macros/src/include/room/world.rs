//! `include_world!`.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::Result;
use vblank_assets::room::{World, WorldMap};

use super::objects::{properties, rect};
use super::{Include, data, point, settings, tileset};

pub fn world(include: &mut Include) -> Result<TokenStream> {
    let (mut settings, lz77) = settings(include)?;
    settings.with = include.options.paths("with")?;
    settings.apart = include.options.flag("apart")?;
    let World { levels, maps, .. } =
        include.convert(|files, path| World::convert(files, path, &settings))?;

    // The rooms of one tileset are statics of one block, so that they point at the same constants.
    let mut sets = Vec::new();
    let mut rooms = vec![quote!(); levels.len()];
    for set in 0..=levels.iter().map(|level| level.tileset).max().unwrap_or(0) {
        let name = format_ident!("SET_{set}");
        let mut items = quote!();
        let mut members = Vec::new();
        for (index, level) in levels.iter().enumerate().filter(|(_, it)| it.tileset == set) {
            if members.is_empty() {
                items = tileset(include, level, lz77);
            }
            let room = format_ident!("ROOM_{index}");
            let data = data(include, level, &settings, lz77);
            items.extend(quote!(static #room: room::RoomData = #data;));
            let place = members.len();
            rooms[index] = quote!(#name[#place]);
            members.push(room);
        }
        sets.push(quote!(const #name: &[&room::RoomData] = { #items &[#(&#members),*] };));
    }
    let count = maps.len();
    let maps = maps.iter().enumerate().map(|(index, it)| map(index, it, &rooms[it.level]));
    Ok(quote!({
        use ::vblank::{math, room, video};
        #(#sets)*
        static MAPS: [room::Map; #count] = [#(#maps),*];
        room::World::new(&MAPS)
    }))
}

fn map(index: usize, map: &WorldMap, room: &TokenStream) -> TokenStream {
    let WorldMap { name, level, region, area, corner, .. } = map;
    let room_corner = point([0, 1].map(|axis| corner[axis] - area[axis]));
    let area = rect(*area);
    let std::ops::Range { start, end } = map.objects;
    let properties = properties(&map.properties);
    quote! {
        room::Map::new(#name, [#index, #level, #region], #room, #room_corner, #area, #start..#end, #properties)
    }
}
