//! A room as it lies in ROM. `include_room!` builds one; a game can too.

use super::object::{find_object, same_text};
use super::paint::Entries;
use super::reach::{StartWatch, Watch};
use super::shapes;
use super::{Metatile, Metatiles, Object, Properties, Terrain, TileAnimation};
use crate::math::{Fixed, Rect, Vec2, vec2};
use crate::video::sprite::SpriteSheet;
use crate::video::{Color, Priority, TileData};

/// The longest side of a room in tiles: as far as an affine background's origin reaches.
const MAX_SIDE: usize = 1 << 16;
pub(super) const MAX_LAYERS: usize = 8;

/// One layer of a [`RoomData`].
#[derive(Clone, Copy, Debug)]
pub struct RoomLayer {
    /// The bits of metatiles. The compiler checks a list of integers at once, and any other item by
    /// item.
    pub(super) cells: &'static [u16],
    pub(super) entries: Option<Entries>,
    pub(super) tiles: Option<&'static TileData>,
    pub(super) name: &'static str,
    pub(super) offset: Vec2<i32>,
    pub(super) parallax: Vec2<Fixed>,
    pub(super) priority: Priority,
    pub(super) drawn: bool,
    pub(super) terrain: bool,
}

impl RoomLayer {
    /// A layer of `cells`, row after row, that moves with the camera, behind sprites.
    #[must_use]
    pub const fn new(cells: &'static [Metatile]) -> Self {
        Self {
            // SAFETY: a metatile is a transparent `u16`.
            cells: unsafe { core::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) },
            entries: None,
            tiles: None,
            name: "",
            offset: vec2(0, 0),
            parallax: vec2(Fixed::ONE, Fixed::ONE),
            priority: Priority::Back,
            drawn: true,
            terrain: true,
        }
    }

    /// For `include_room!`: the map entry of each cell of 8×8 pixels, two to a word.
    #[doc(hidden)]
    #[must_use]
    pub const fn with_entries(self, words: &'static [u32]) -> Self {
        assert!(words.len() == self.cells.len().div_ceil(2), "give an entry for each cell");
        Self { entries: Some(Entries::new(words)), ..self }
    }

    /// The same with a name for [`RoomData::layer_index`].
    #[must_use]
    pub const fn with_name(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    /// The same with tiles of its own in place of the room's, for a room that has more than one
    /// background can address. They must be of the same depth, and hold the animated tiles too.
    #[must_use]
    pub const fn with_tiles(self, tiles: &'static TileData) -> Self {
        Self { tiles: Some(tiles), ..self }
    }

    /// The same drawn this many pixels to the right and down. Its terrain does not move.
    #[must_use]
    pub const fn with_offset(self, offset: Vec2<i32>) -> Self {
        Self { offset, ..self }
    }

    /// The same scrolling `factor` times as far as the camera.
    #[must_use]
    pub const fn with_parallax(self, factor: Vec2<Fixed>) -> Self {
        Self { parallax: factor, ..self }
    }

    /// The same at another priority than [`Priority::Back`].
    #[must_use]
    pub const fn with_priority(self, priority: Priority) -> Self {
        Self { priority, ..self }
    }

    /// The same as terrain only: it is not drawn, and takes no background.
    #[must_use]
    pub const fn hidden(self) -> Self {
        Self { drawn: false, ..self }
    }

    /// The same as a picture only: collision looks only at cells that the game changes.
    #[must_use]
    pub const fn without_terrain(self) -> Self {
        Self { terrain: false, ..self }
    }
}

/// A room: tiles, colours, metatiles, layers of cells, and what the game needs to know about them.
///
/// Keep it in a `static`, and show it with [`Room::load`](super::Room::load).
///
/// ```
/// use vblank::prelude::*;
///
/// static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
///
/// assert_eq!(CELLAR.size(), vec2(240, 160));
/// assert_eq!(CELLAR.layer_index("Walls"), Some(0));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RoomData {
    pub(super) metatiles: Metatiles,
    /// In cells.
    pub(super) size: Vec2<i32>,
    pub(super) size_in_tiles: Vec2<i32>,
    pub(super) layers: &'static [RoomLayer],
    pub(super) tiles: TileData,
    pub(super) colors: &'static [Color],
    pub(super) backdrop: Option<Color>,
    /// Whether any layer has tiles of its own.
    pub(super) has_own_tiles: bool,
    pub(super) flipped: bool,
    pub(super) affine: bool,
    pub(super) whole: bool,
    /// Carried by an affine room that is streamed, so that no other game links it.
    pub(super) watch: Option<StartWatch>,
    pub(super) terrain: &'static [Option<&'static Terrain>],
    /// The [`Code`](super::ground::Code) of each cell, or nothing.
    pub(super) codes: &'static [u8],
    /// Carried by a room whose terrain has masks, so that no other game links it.
    pub(super) shapes: Option<shapes::Reach>,
    /// A bit for each layer whose own cells have terrain.
    pub(super) terrain_layers: u8,
    pub(super) animations: &'static [TileAnimation],
    names: &'static [(&'static str, Metatile)],
    objects: &'static [Object],
    pub(super) object_sheets: &'static [SpriteSheet],
    properties: Properties,
}

impl RoomData {
    /// A regular room of `layers`, from back to front, each `width` cells to a row. `colors` holds
    /// its banks one after another, or its up to 256 colours. The first tile shows wherever a
    /// layer does not reach.
    ///
    /// # Panics
    ///
    /// If a cell's metatile or a metatile's tile is past the last, the layers differ in size or depth
    /// or are not whole rows, none is drawn, there are over 8, or a side is over 524,288 pixels. In
    /// a constant that is a compile error.
    #[must_use]
    pub const fn new(
        tiles: TileData,
        colors: &'static [Color],
        metatiles: Metatiles,
        width: usize,
        layers: &'static [RoomLayer],
    ) -> Self {
        let (mut rest, mut flipped, mut tile_count) = (layers, false, tiles.count());
        while let [layer, others @ ..] = rest {
            if let Some(own) = layer.tiles
                && own.count() > tile_count
            {
                tile_count = own.count();
            }
            let mut cells = layer.cells;
            while let [cell, others @ ..] = cells {
                let cell = Metatile::from_bits(*cell);
                assert!(metatiles.index(cell) < metatiles.count, "a metatile is past the last");
                flipped |= cell.is_flipped() && layer.drawn;
                cells = others;
            }
            rest = others;
        }
        let mut entries = metatiles.cells;
        while let [entry, others @ ..] = entries {
            assert!((entry.tile() as usize) < tile_count, "a metatile's tile is past the last");
            (entries, flipped) = (others, flipped || entry.is_flipped());
        }
        // SAFETY: every cell was checked above.
        unsafe { Self::with_checked_cells(tiles, colors, metatiles, width, layers, flipped) }
    }

    /// [`new`](Self::new) for `include_room!`: the compiler takes seconds to check a large room.
    ///
    /// # Safety
    ///
    /// Every cell's metatile must be in the table.
    #[doc(hidden)]
    #[must_use]
    pub const unsafe fn with_checked_cells(
        tiles: TileData,
        colors: &'static [Color],
        metatiles: Metatiles,
        width: usize,
        layers: &'static [RoomLayer],
        flipped: bool,
    ) -> Self {
        assert!(!layers.is_empty() && layers.len() <= MAX_LAYERS, "a room has 1 to 8 layers");
        let cells = layers[0].cells.len();
        assert!(cells > 0 && cells.is_multiple_of(width), "the cells are not whole rows");
        let (mut rest, mut drawn, mut has_own_tiles) = (layers, false, false);
        let mut terrain_layers = 0;
        while let [layer, others @ ..] = rest {
            let is_one_tile = metatiles.cells.len() == metatiles.count;
            assert!(layer.entries.is_none() || is_one_tile, "only cells of 8×8 have entries");
            terrain_layers |= (layer.terrain as u8) << (layers.len() - rest.len());
            assert!(layer.cells.len() == cells, "the layers differ in size");
            if let Some(own) = layer.tiles {
                assert!(own.depth() as u8 == tiles.depth() as u8, "the tiles differ in depth");
                has_own_tiles = true;
            }
            (rest, drawn) = (others, drawn || layer.drawn);
        }
        assert!(drawn, "every layer is hidden");
        let (height, sides) = (cells / width, metatiles.sides);
        assert!(
            width <= MAX_SIDE / sides.x.tiles() as usize
                && height <= MAX_SIDE / sides.y.tiles() as usize,
            "a room's side is at most 524288 pixels"
        );
        let size = vec2(width as i32, height as i32);
        Self {
            metatiles,
            size,
            size_in_tiles: vec2(size.x * sides.x.tiles(), size.y * sides.y.tiles()),
            layers,
            tiles,
            colors,
            backdrop: None,
            has_own_tiles,
            flipped,
            affine: false,
            whole: false,
            watch: None,
            terrain: &[],
            codes: &[],
            shapes: None,
            terrain_layers,
            animations: &[],
            names: &[],
            objects: &[],
            object_sheets: &[],
            properties: Properties::new(&[]),
        }
    }

    /// The same on affine backgrounds, which take 256-colour tiles and no flips. Up to 1,024 pixels
    /// a side it is kept [`whole`](Self::whole).
    #[must_use]
    pub const fn affine(self) -> Self {
        let fits = self.size_in_tiles.x <= 128 && self.size_in_tiles.y <= 128;
        let whole = self.whole || fits;
        Self { affine: true, whole, watch: if whole { None } else { Some(Watch::start) }, ..self }
    }

    /// The same with all of it in VRAM, not streamed, so that raster effects can scroll it freely.
    /// A regular room can then be 512 pixels a side at most, and repeats every 256 or 512.
    #[must_use]
    pub const fn whole(self) -> Self {
        Self { whole: true, watch: None, ..self }
    }

    /// The same with a colour for its transparent pixels, which loading it makes the backdrop.
    #[must_use]
    pub const fn with_backdrop(self, color: Color) -> Self {
        Self { backdrop: Some(color), ..self }
    }

    /// The same with each metatile's terrain, by index. Those past the end have none.
    #[must_use]
    pub const fn with_terrain(self, terrain: &'static [Option<&'static Terrain>]) -> Self {
        Self { terrain, codes: &[], shapes: None, ..self }
    }

    /// For `include_room!`: what the terrain of each cell's layers comes to.
    #[doc(hidden)]
    #[must_use]
    pub const fn with_codes(self, codes: &'static [u8]) -> Self {
        let cells = self.layers[0].cells.len();
        assert!(codes.is_empty() || codes.len() == cells, "give a code for each cell");
        Self { codes, ..self }
    }

    /// For `include_room!`: some of its terrain has masks. It must have codes.
    #[doc(hidden)]
    #[must_use]
    pub const fn with_masks(self) -> Self {
        assert!(!self.codes.is_empty(), "give the codes first");
        Self { shapes: Some(shapes::reach), ..self }
    }

    /// The same with tiles that [`Room::animate`](super::Room::animate) changes.
    #[must_use]
    pub const fn with_animations(self, animations: &'static [TileAnimation]) -> Self {
        Self { animations, ..self }
    }

    /// The same with names for [`metatile`](Self::metatile).
    #[must_use]
    pub const fn with_names(self, names: &'static [(&'static str, Metatile)]) -> Self {
        Self { names, ..self }
    }

    /// The same with objects.
    #[must_use]
    pub const fn with_objects(self, objects: &'static [Object]) -> Self {
        Self { objects, ..self }
    }

    #[doc(hidden)]
    #[must_use]
    pub const fn with_object_sheets(self, object_sheets: &'static [SpriteSheet]) -> Self {
        Self { object_sheets, ..self }
    }

    /// The same with properties of its own.
    #[must_use]
    pub const fn with_properties(self, properties: Properties) -> Self {
        Self { properties, ..self }
    }

    /// The width and height, in pixels.
    #[must_use]
    pub const fn size(&self) -> Vec2<i32> {
        vec2(8 * self.size_in_tiles.x, 8 * self.size_in_tiles.y)
    }

    /// The width and height, in cells.
    #[must_use]
    pub const fn size_in_cells(&self) -> Vec2<i32> {
        self.size
    }

    /// The width and height of one cell, in pixels.
    #[inline(always)]
    #[must_use]
    pub const fn cell_size(&self) -> Vec2<i32> {
        vec2(8 * self.metatiles.sides.x.tiles(), 8 * self.metatiles.sides.y.tiles())
    }

    /// The cell that holds `pixel`, which may be outside the room.
    #[inline]
    #[must_use]
    pub fn cell_at(&self, pixel: Vec2<i32>) -> Vec2<i32> {
        let sides = &self.metatiles.sides;
        vec2(sides.x.cell(pixel.x >> 3), sides.y.cell(pixel.y >> 3))
    }

    /// The pixels of `cell`.
    #[must_use]
    pub const fn cell_area(&self, cell: Vec2<i32>) -> Rect<i32> {
        let size = self.cell_size();
        Rect::new(cell.x.saturating_mul(size.x), cell.y.saturating_mul(size.y), size.x, size.y)
    }

    /// The colours.
    #[must_use]
    pub const fn colors(&self) -> &'static [Color] {
        self.colors
    }

    /// The index of the first layer called `name`.
    #[must_use]
    pub const fn layer_index(&self, name: &str) -> Option<usize> {
        let mut index = 0;
        while index < self.layers.len() {
            if same_text(self.layers[index].name, name) {
                return Some(index);
            }
            index += 1;
        }
        None
    }

    /// The metatile called `name`: in Tiled, the tile whose property `metatile` is `name`.
    #[must_use]
    pub const fn metatile(&self, name: &str) -> Option<Metatile> {
        let mut rest = self.names;
        while let [(candidate, metatile), others @ ..] = rest {
            if same_text(candidate, name) {
                return Some(*metatile);
            }
            rest = others;
        }
        None
    }

    /// The objects, in the order of the map's file.
    #[must_use]
    pub const fn objects(&self) -> &'static [Object] {
        self.objects
    }

    /// The first object called `name`.
    #[must_use]
    pub const fn object(&self, name: &str) -> Option<&'static Object> {
        find_object(self.objects, name)
    }

    /// The room's own properties.
    #[must_use]
    pub const fn properties(&self) -> Properties {
        self.properties
    }
}
