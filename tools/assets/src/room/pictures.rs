//! Tile objects as sprites.
//!
//! An object's tile is drawn at the object's size and angle while compiling, so that the console
//! needs no matrix for it. Only the flips of an upright one are left to the hardware.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::ObjectPicture;
use super::intern::Interner;
use super::map::{Map, MapObject, ObjectTile, Pose, Tileset, turn};
use super::stamp::{Cutter, Images, frame_ends};
use crate::art::{Indexer, Needs, Options, Sheet};
use crate::image::{CLEAR, MAX_PIXELS, Pixel};
use crate::palette::{Depth, Palette, colors_of};
use crate::sprite::{self, SPRITE_VRAM, SpriteSheet};
use crate::tiles::to_words;
use crate::{Error, Files, Result};

/// As many as `ObjectSprites` holds.
const MAX_SHEETS: usize = 8;
/// A sprite's place wraps around after 512 pixels.
const MAX_SIDE: usize = 512;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Picture {
    pub size: [usize; 2],
    /// Row after row.
    pub pixels: Vec<Pixel>,
}

/// What an object shows.
#[derive(Clone)]
pub struct Look {
    /// The number of each picture, and for how many frames it shows.
    steps: Rc<[(u32, u16)]>,
    pub flips: [bool; 2],
    /// Names the object, for errors.
    place: String,
}

/// A tile, the bits of a size and an angle, and the flips that are drawn in.
type Request = (*const Tileset, u32, [u64; 3], [bool; 2]);

/// The distinct pictures of one room's objects.
pub struct Pictures {
    options: Options,
    images: Images,
    all: Interner<Arc<Picture>>,
    known: HashMap<Request, Rc<[(u32, u16)]>>,
    pixels: usize,
}

impl Pictures {
    /// Of `of_layers` only the transparent colour counts: sprites have colours of their own.
    pub fn new(of_layers: &Options) -> Self {
        Self {
            options: Options { transparent: of_layers.transparent, ..Options::default() },
            images: Images::default(),
            all: Interner::new(Arc::default()),
            known: HashMap::new(),
            pixels: 0,
        }
    }

    pub fn first_of(&self, look: &Look) -> Arc<Picture> {
        self.all[look.steps[0].0].clone()
    }

    /// What an object of `map` shows, if it has a tile.
    pub fn of(&mut self, files: &mut Files, map: &Map, source: &MapObject) -> Result<Option<Look>> {
        let MapObject { tile: Some(tile), pose, object, place, .. } = source else {
            return Ok(None);
        };
        let is_upright = object.rotation == 0;
        let drawn_flips = tile.flips.map(|flip| flip && !is_upright);
        let measures = [pose.size[0], pose.size[1], pose.degrees].map(f64::to_bits);
        let request = (Rc::as_ptr(&tile.tileset), tile.id, measures, drawn_flips);
        if !self.known.contains_key(&request) {
            let steps = self.draw_steps(files, map, source, tile, drawn_flips)?;
            self.known.insert(request, steps.into());
        }
        Ok(Some(Look {
            steps: self.known[&request].clone(),
            flips: tile.flips.map(|flip| flip && is_upright),
            place: format!("{}, {place}", map.path.file_name().unwrap_or_default().display()),
        }))
    }

    fn draw_steps(
        &mut self,
        files: &mut Files,
        map: &Map,
        source: &MapObject,
        tile: &ObjectTile,
        flips: [bool; 2],
    ) -> Result<Vec<(u32, u16)>> {
        let refuse = |problem: String, advice| {
            Error::new(&map.path, problem).at(&source.place).advice(advice)
        };
        let frames = tile.tileset.tiles.get(&tile.id).map_or(&[][..], |tile| &tile.frames);
        let ends = frame_ends(&map.path, frames).map_err(|error| error.at(&source.place))?;
        let still = [(tile.id, 0)];
        let [_, _, width, height] = source.pose.bounds();
        let size = [width, height].map(|side| side.max(0) as usize);
        let mut cutter = Cutter::new(files, map, &self.options, &mut self.images);
        let mut steps = Vec::new();
        let mut start = 0;
        for (step, &(id, _)) in if frames.is_empty() { &still } else { frames }.iter().enumerate() {
            self.pixels = self.pixels.saturating_add(size[0] * size[1]);
            if self.pixels > 4 * MAX_PIXELS {
                let problem = "takes the tile objects past as many pixels as 8192×8192";
                return Err(refuse(problem.into(), "make them smaller"));
            }
            let (sheet, part) = cutter.locate(&tile.tileset, id)?.ok_or_else(|| {
                let name = &tile.tileset.name;
                let problem = format!("shows tile {id} of {name}, which has no such tile");
                refuse(problem, "place it again, or restore the tileset")
            })?;
            let scale = tile.scale([part[2], part[3]], source.pose.size);
            let picture = draw(&sheet, part, &source.pose, scale, flips, size);
            let end = ends.get(step).copied().unwrap_or(1);
            steps.push((self.all.number(Arc::new(picture)), (end - start) as u16));
            start = end;
        }
        Ok(steps)
    }

    /// The sheets that hold `looks`, and how each of those is drawn from them.
    pub fn into_sheets(
        self,
        files: &mut Files,
        path: &Path,
        looks: &[Option<Look>],
    ) -> Result<(Vec<SpriteSheet>, Vec<Option<ObjectPicture>>)> {
        let mut distinct: Vec<&Look> = looks.iter().flatten().collect();
        distinct.sort_by_key(|look| &look.steps);
        distinct.dedup_by_key(|look| look.steps.clone());
        let colors = |look: &&Look| {
            let pictures = look.steps.iter().map(|&(number, _)| &self.all[number].pixels);
            colors_of(&pictures.flat_map(|pixels| colors_of(pixels)).collect::<Vec<_>>())
        };
        let groups: Vec<_> = distinct.iter().map(colors).collect();
        let palette = choose_palette(files, path, &distinct, &groups)?;

        let mut banks: Vec<Bank> = Vec::new();
        let mut placed = HashMap::new();
        for (look, colors) in distinct.iter().zip(&groups) {
            let number = palette.bank_of(colors).unwrap_or(0);
            let sheet = banks.iter().position(|bank| bank.number == number).unwrap_or_else(|| {
                banks.push(Bank { number, ..Bank::default() });
                banks.len() - 1
            });
            banks[sheet].colors.extend(colors);
            let steps = look.steps.iter().map(|&(it, frames)| (banks[sheet].add(it, look), frames));
            placed.insert(&look.steps, (sheet, steps.collect::<Vec<_>>()));
        }
        let sheet = |bank: &Bank| self.sheet(files, path, bank, palette.depth);
        let sheets = banks.iter().map(sheet).collect::<Result<Vec<_>>>()?;
        let bytes: usize = sheets.iter().map(|sheet| 4 * sheet.tiles.len()).sum();
        if bytes > SPRITE_VRAM {
            let problem = format!(
                "needs {bytes} bytes of VRAM for its tile objects; sprites have {SPRITE_VRAM}"
            );
            let advice = "paint some on a tile layer, or give them fewer sizes and angles";
            return Err(Error::new(path, problem).advice(advice));
        }
        let drawn = |look: &Look| {
            let (sheet, steps) = placed[&look.steps].clone();
            ObjectPicture { sheet, steps, flips: look.flips }
        };
        Ok((sheets, looks.iter().map(|look| look.as_ref().map(drawn)).collect()))
    }

    fn sheet(
        &self,
        files: &mut Files,
        path: &Path,
        bank: &Bank,
        depth: Depth,
    ) -> Result<SpriteSheet> {
        let groups = &[colors_of(&bank.colors)];
        let needs = Needs { path, groups, kept: None, tiled: false, place: &|_| String::new() };
        let indexer =
            Indexer::new(files, &needs, &Options { depth: Some(depth), ..Options::default() })?;
        let mut sheet = SpriteSheet {
            size: (1, 1),
            columns: bank.pictures.len(),
            palette: indexer.palette.clone(),
            tiles: Vec::new(),
            pictures: Vec::new(),
            animations: Vec::new(),
        };
        for &(number, place) in &bank.pictures {
            let Picture { size: [width, height], ref pixels } = *self.all[number];
            if width.max(height) > MAX_SIDE {
                let problem = format!("is {width}×{height} pixels; a side is at most {MAX_SIDE}");
                return Err(Error::new(path, problem).at(place).advice("paint it on a tile layer"));
            }
            let source = Sheet { width, height, pixels: pixels.clone(), kept: None, index_0: None };
            let (parts, indices) = sprite::cut_picture(&source, (0, 0), (width, height), &indexer);
            sheet.pictures.push(sprite::Picture {
                first_tile: sheet.tiles.len() / (2 * depth.bits()),
                tile_count: indices.len() / 64,
                parts,
                hitboxes: Vec::new(),
            });
            sheet.tiles.extend(to_words(&indices, depth.bits()));
            sheet.size = (sheet.size.0.max(width), sheet.size.1.max(height));
        }
        Ok(sheet)
    }
}

/// The pictures that go in one sheet, because one bank has their colours.
#[derive(Default)]
struct Bank<'a> {
    number: usize,
    colors: Vec<Pixel>,
    /// The number of each, and the first object that shows it.
    pictures: Vec<(u32, &'a str)>,
}

impl<'a> Bank<'a> {
    /// The index in its sheet of a picture of `look`.
    fn add(&mut self, picture: u32, look: &'a Look) -> u16 {
        let known = self.pictures.iter().position(|&(number, _)| number == picture);
        known.unwrap_or_else(|| {
            self.pictures.push((picture, &look.place));
            self.pictures.len() - 1
        }) as u16
    }
}

/// Banks of 16 colours if few enough hold each of `groups`, which are those of `looks`.
fn choose_palette(
    files: &mut Files,
    path: &Path,
    looks: &[&Look],
    groups: &[Vec<Pixel>],
) -> Result<Palette> {
    let banked = Palette::choose(groups, Some(Depth::Colors16));
    if let Some(palette) = banked.ok().filter(|palette| palette.bank_count() <= MAX_SHEETS) {
        return Ok(palette);
    }
    let palette = Palette::choose(groups, Some(Depth::Colors256))
        .map_err(|misfit| misfit.explain(path, |_| String::new()).at("in its tile objects,"))?;
    let warning = match groups.iter().position(|colors| colors.len() > 15) {
        Some(group) => {
            let problem = "has over 15 colours, so the tile objects take the first sprite colours";
            Error::new(path, problem).at(&looks[group].place)
        }
        None => {
            let problem = format!(
                "has tile objects that overfill {MAX_SHEETS} banks, so they take the first sprite colours"
            );
            Error::new(path, problem)
        }
    };
    files.warn(warning.advice("load them before other sprites, or reduce their colours"));
    Ok(palette)
}

/// The `part` of `sheet`, scaled, flipped and turned as in `pose`, in the middle of `size` pixels.
fn draw(
    sheet: &Sheet,
    [left, top, width, height]: [usize; 4],
    pose: &Pose,
    scale: [f64; 2],
    flips: [bool; 2],
    size: [usize; 2],
) -> Picture {
    let own = [width as f64, height as f64];
    let [across, down] = [[1.0, 0.0], [0.0, 1.0]].map(|step| turn(step, -pose.degrees));
    let pixel = |n: usize| {
        let at = [n % size[0], n / size[0]];
        let [x, y] = [0, 1].map(|axis| at[axis] as f64 + 0.5 - size[axis] as f64 / 2.0);
        let [x, y] = [0, 1].map(|axis| {
            let from_middle = (x * across[axis] + y * down[axis]) / scale[axis];
            own[axis] / 2.0 + if flips[axis] { -from_middle } else { from_middle }
        });
        match (0.0..own[0]).contains(&x) && (0.0..own[1]).contains(&y) {
            true => sheet.pixel(left + x as usize, top + y as usize),
            false => CLEAR,
        }
    };
    Picture { size, pixels: (0..size[0] * size[1]).map(pixel).collect() }
}
