//! The objects of a room's maps, in the room's own pixels.

use super::compile::Draft;
use super::draw::Figure;
use super::map::{MAX_OBJECTS, Map, MapObject, ObjectTile, Pose};
use super::pictures::Pictures;
use super::{Details, Object, Properties, Settings, Shape, Value};
use crate::sprite::SpriteSheet;
use crate::{Error, Files, Result};

#[derive(Default)]
pub struct Objects {
    pub objects: Vec<Object>,
    pub details: Vec<Details>,
    pub sheets: Vec<SpriteSheet>,
    /// From back to front.
    pub figures: Vec<Figure>,
}

/// `depths` are the [`Composed::depths`](super::join::Composed::depths) of the room.
pub fn gather(
    files: &mut Files,
    draft: &Draft,
    depths: &[Vec<(usize, usize)>],
    settings: &Settings,
) -> Result<Objects> {
    let count: usize = draft.maps.iter().map(|(map, _)| map.objects.len()).sum();
    if count > MAX_OBJECTS {
        let problem = format!("has {count} objects; the limit of a room is {MAX_OBJECTS}");
        return Err(Error::new(draft.path, problem).advice("use the option `apart`"));
    }
    let mut found = Objects::default();
    let mut pictures = Pictures::new(&settings.options.art);
    let mut looks = Vec::new();
    let mut figures = Vec::new();
    for (number, (&(map, cell), depths)) in draft.maps.iter().zip(depths).enumerate() {
        let shift = [0, 1].map(|axis| (cell[axis] * map.cell_size[axis]) as i32);
        let first = found.objects.len();
        for source in &map.objects {
            let details = details(source, shift);
            let look = match settings.sprites || settings.for_preview {
                true => pictures.of(files, map, source),
                false => Ok(None),
            };
            let look = match look {
                Err(error) if !settings.sprites => {
                    files.warn_of_first(error);
                    None
                }
                look => look?,
            };
            if let Some(look) = look.as_ref().filter(|_| source.visible) {
                let behind = depths.iter().rfind(|&&(layer, _)| layer < source.layers_behind);
                let figure = Figure {
                    picture: pictures.first_of(look),
                    corner: [details.bounds[0], details.bounds[1]],
                    flips: look.flips,
                    layers_behind: behind.map_or(0, |&(_, count)| count),
                };
                figures.push(((number, source.order), figure));
            }
            if !settings.sprites {
                warn_of_scenery(files, map, source);
            } else if look.is_some() && source.visible && source.is_shaded {
                let problem = "has tile objects with a tint or an opacity, which is ignored";
                let warning = Error::new(&map.path, problem)
                    .advice("use `Placed::translucent`, or colour their tiles");
                files.warn(warning.at(format!("layer {}", source.object.layer)));
            }
            looks.push(look);
            found.details.push(details);
            found.objects.push(moved(&source.object, shift, first));
        }
    }
    figures.sort_by_key(|&(order, _)| order);
    found.figures = figures.into_iter().map(|(_, figure)| figure).collect();
    if settings.sprites {
        let (sheets, drawn) = pictures.into_sheets(files, draft.path, &looks)?;
        found.details.iter_mut().zip(drawn).for_each(|(details, it)| details.picture = it);
        found.sheets = sheets;
    }
    Ok(found)
}

/// A tile object that a game cannot tell from others was meant to be seen.
fn warn_of_scenery(files: &mut Files, map: &Map, source: &MapObject) {
    let Object { name, class, layer, shape, .. } = &source.object;
    if name.is_empty() && class.is_empty() && source.visible && matches!(shape, Shape::Tile { .. })
    {
        let warning = Error::new(&map.path, "has tile objects, which are data and not drawn");
        let advice = "keep their pictures with the option `sprites`, or paint them on a tile layer";
        files.warn(warning.at(format!("layer {layer}")).advice(advice));
    }
}

fn shifted([x, y, width, height]: [i32; 4], shift: [i32; 2]) -> [i32; 4] {
    [x.saturating_add(shift[0]), y.saturating_add(shift[1]), width, height]
}

fn details(source: &MapObject, shift: [i32; 2]) -> Details {
    let MapObject { object, pose, tile, visible, .. } = source;
    let bounds = if object.rotation == 0 { object.area } else { pose.bounds() };
    let hitboxes = tile.iter().flat_map(|tile| hitboxes(tile, pose));
    Details {
        visible: *visible,
        bounds: shifted(bounds, shift),
        hitboxes: hitboxes.map(|area| shifted(area, shift)).collect(),
        ..Details::default()
    }
}

/// The box around each collision shape that covers a pixel, as the tile is drawn in `pose`.
fn hitboxes(tile: &ObjectTile, pose: &Pose) -> Vec<[i32; 4]> {
    let own = tile.tileset.size_of(tile.id);
    let scale = tile.scale(own, pose.size);
    let place = |corner: &[f64; 2]| {
        [0, 1].map(|axis| {
            let from_middle = (corner[axis] - own[axis] as f64 / 2.0) * scale[axis];
            pose.size[axis] / 2.0 + if tile.flips[axis] { -from_middle } else { from_middle }
        })
    };
    let shapes = tile.tileset.tiles.get(&tile.id).into_iter().flat_map(|tile| &tile.shapes);
    let boxes = shapes.map(|shape| pose.around(shape.corners.iter().map(place)));
    boxes.filter(|&[_, _, width, height]| width > 0 && height > 0).collect()
}

/// `object` in a room that has its map at `shift`, and that map's objects from index `first` on.
fn moved(object: &Object, shift: [i32; 2], first: usize) -> Object {
    let mut object = object.clone();
    object.area = shifted(object.area, shift);
    if let Shape::Polygon(points) | Shape::Polyline(points) = &mut object.shape {
        for point in points {
            *point = [0, 1].map(|axis| point[axis].saturating_add(shift[axis]));
        }
    }
    object.properties = renumbered(&object.properties, first);
    object
}

/// The properties of a map whose objects are its room's from index `first` on.
pub fn renumbered(properties: &Properties, first: usize) -> Properties {
    fn value(old: &Value, first: usize) -> Value {
        match old {
            Value::Object(index) => Value::Object(first + index),
            Value::Class(members) => Value::Class(renumbered(members, first)),
            Value::List(items) => Value::List(items.iter().map(|it| value(it, first)).collect()),
            other => other.clone(),
        }
    }
    properties.iter().map(|(name, old)| (name.clone(), value(old, first))).collect()
}
