//! A room's objects, and properties.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use vblank_assets::room::{Details, Door, Level, Object, ObjectPicture, Properties, Shape, Value};

use super::{option, point};

pub fn rect([x, y, width, height]: [i32; 4]) -> TokenStream {
    quote!(math::Rect { x: #x, y: #y, width: #width, height: #height })
}

/// A `&[Object]`. Objects of a class often have the same properties, which are compiled once.
pub fn objects(level: &Level) -> TokenStream {
    let mut names = HashMap::new();
    let mut lists = Vec::new();
    let mut objects = Vec::new();
    for (it, details) in level.room.objects.iter().zip(&level.details) {
        let name = names.entry(&it.properties).or_insert_with(|| {
            let name = format_ident!("LIST_{}", lists.len());
            let list = properties(&it.properties);
            lists.push(quote!(const #name: room::Properties = #list;));
            name
        });
        objects.push(object(it, details, name));
    }
    quote!({ #(#lists)* &[#(#objects),*] })
}

fn object(object: &Object, details: &Details, properties: &syn::Ident) -> TokenStream {
    let Object { name, class, layer, rotation, .. } = object;
    let area = rect(object.area);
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
    let hidden = (!details.visible).then(|| quote!(it.visible = false;));
    let details = self::details(object, details);
    // A constant each: the compiler's time grows faster than the length of one.
    quote!({
        const OBJECT: room::Object = {
            let mut it = room::Object::new(#class, #area);
            it.name = #name;
            it.layer = #layer;
            it.rotation = math::Angle::from_bits(#rotation);
            it.shape = room::Shape::#shape;
            it.properties = #properties;
            #hidden
            it #details
        };
        OBJECT
    })
}

/// The call that adds them, unless the object has none.
fn details(object: &Object, details: &Details) -> Option<TokenStream> {
    let Details { bounds, hitboxes, picture, door, .. } = details;
    if *bounds == object.area && hitboxes.is_empty() && picture.is_none() && door.is_none() {
        return None;
    }
    let turned = rect([0, 1, 2, 3].map(|field| bounds[field].wrapping_sub(object.area[field])));
    let hitboxes = hitboxes.iter().copied().map(rect);
    let picture = option(picture.as_ref().map(self::picture));
    let door = option(door.map(|Door { map, object, .. }| {
        let map = map as u16;
        let object = option(object.map(|index| index as u16).map(|index| quote!(#index)));
        quote!((#map, #object))
    }));
    Some(quote!(.with_details(&room::ObjectDetails {
        turned: #turned,
        hitboxes: &[#(#hitboxes),*],
        picture: #picture,
        door: #door,
    })))
}

fn picture(
    ObjectPicture { sheet, steps, flips: [flip_x, flip_y], .. }: &ObjectPicture,
) -> TokenStream {
    let sheet = *sheet as u8;
    let period: u32 = steps.iter().map(|&(_, frames)| u32::from(frames)).sum();
    let steps = steps.iter().map(|(picture, frames)| quote!((#picture, #frames)));
    quote!(room::ObjectPicture {
        sheet: #sheet,
        flip_x: #flip_x,
        flip_y: #flip_y,
        steps: &[#(#steps),*],
        period: #period,
    })
}

pub fn properties(properties: &Properties) -> TokenStream {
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
