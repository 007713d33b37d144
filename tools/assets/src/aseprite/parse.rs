//! The chunks of an Aseprite file. Pixels stay compressed.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::image::Rgba;

/// The error is the cause, in a few words.
type Result<T> = std::result::Result<T, &'static str>;

const MAX_NESTING: usize = 32;

#[derive(Default)]
pub struct Document<'a> {
    pub width: usize,
    pub height: usize,
    /// 4 for RGBA, 2 for grey and alpha, 1 for an index.
    pub pixel_size: usize,
    pub transparent_index: u8,
    pub square_pixels: bool,
    /// From the bottom up, a group before its members.
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<usize, Bitmap<'a>>,
    pub tags: Vec<Tag>,
    pub slices: Vec<Slice>,
    flags: usize,
    /// The latest layer at each level.
    ancestors: Vec<usize>,
}

pub struct Layer {
    /// It is visible, as are the groups that it is in, and is no reference layer.
    pub shown: bool,
    pub is_background: bool,
    /// A group that is drawn by itself first, and then blended.
    pub is_isolated: bool,
    /// The nearest isolated group that it is in.
    pub within: Option<usize>,
    pub blend_mode: usize,
    pub opacity: u8,
    pub tileset: Option<usize>,
}

#[derive(Default)]
pub struct Frame<'a> {
    pub milliseconds: usize,
    pub palette: Rc<Vec<Rgba>>,
    /// By layer.
    pub cels: BTreeMap<usize, Cel<'a>>,
    has_new_palette: bool,
}

#[derive(Clone, Copy)]
pub struct Cel<'a> {
    pub x: isize,
    pub y: isize,
    pub opacity: u8,
    pub z_index: isize,
    pub bitmap: Bitmap<'a>,
    /// For a tilemap: the bits of the tile's number, and of its x, y and diagonal flips.
    pub tile_masks: Option<[usize; 4]>,
}

/// `count` rectangles of pixels or of map entries, one after another.
#[derive(Clone, Copy)]
pub struct Bitmap<'a> {
    pub width: usize,
    pub height: usize,
    pub count: usize,
    pub compressed: bool,
    pub data: &'a [u8],
}

pub struct Tag {
    pub name: String,
    pub first: usize,
    pub last: usize,
    pub reverse: bool,
    pub ping_pong: bool,
    /// 0 is for ever.
    pub repeats: usize,
}

pub struct Slice {
    pub name: String,
    /// In the order of their frames.
    pub keys: Vec<SliceKey>,
}

/// What a slice is from one frame on.
pub struct SliceKey {
    pub frame: usize,
    /// Its x, y, width and height.
    pub area: [i32; 4],
    /// From the area's corner.
    pub pivot: Option<[i32; 2]>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        self.0.split_off(..len).ok_or("it is truncated")
    }

    /// A little-endian number of `len` bytes.
    fn number(&mut self, len: usize) -> Result<usize> {
        Ok(self.take(len)?.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// Numbers of these lengths. One of over 4 bytes is only skipped.
    fn fields<const N: usize>(&mut self, lens: [usize; N]) -> Result<[usize; N]> {
        let mut fields = [0; N];
        for (field, len) in fields.iter_mut().zip(lens) {
            *field = self.number(len)?;
        }
        Ok(fields)
    }

    fn string(&mut self) -> Result<String> {
        let len = self.number(2)?;
        Ok(String::from_utf8_lossy(self.take(len)?).into())
    }

    /// A frame or a chunk, which starts with its size.
    fn block(&mut self) -> Result<Self> {
        let size = self.number(4)?;
        Ok(Self(self.take(size.saturating_sub(4))?))
    }
}

pub fn parse(bytes: &[u8]) -> Result<Document<'_>> {
    let mut file = Reader(bytes);
    let [_, frames, width, height, bits, flags, speed, _, transparent, _, pixel_x, pixel_y, _] =
        file.fields([6, 2, 2, 2, 2, 4, 2, 8, 1, 5, 1, 1, 92])?;
    if frames == 0 || !matches!(bits, 8 | 16 | 32) {
        return Err("its header is damaged");
    }
    let mut document = Document {
        width,
        height,
        pixel_size: bits / 8,
        transparent_index: transparent as u8,
        square_pixels: pixel_x == pixel_y || pixel_x * pixel_y == 0,
        flags,
        ..Document::default()
    };
    for _ in 0..frames {
        let mut chunks = file.block()?;
        let [magic, old_count, milliseconds, _, count] = chunks.fields([2, 2, 2, 2, 4])?;
        if magic != 0xF1FA {
            return Err("a frame is damaged");
        }
        let mut frame = Frame::default();
        if let Some(previous) = document.frames.last() {
            frame.palette = previous.palette.clone();
        }
        frame.milliseconds = if milliseconds == 0 { speed } else { milliseconds };
        for _ in 0..if count == 0 { old_count } else { count } {
            document.chunk(&mut frame, chunks.block()?)?;
        }
        document.frames.push(frame);
    }
    Ok(document)
}

impl<'a> Document<'a> {
    fn chunk(&mut self, frame: &mut Frame<'a>, mut chunk: Reader<'a>) -> Result<()> {
        match chunk.number(2)? {
            0x0004 if !frame.has_new_palette => frame.old_palette(chunk, |level| level),
            0x0011 if !frame.has_new_palette => {
                frame.old_palette(chunk, |level| level << 2 | level >> 4)
            }
            0x2004 => self.layer(chunk),
            0x2005 => self.cel(frame, chunk),
            0x2018 => self.tags(chunk),
            0x2019 => frame.palette(chunk),
            0x2022 => self.slice(chunk),
            0x2023 => self.tileset(chunk),
            _ => Ok(()),
        }
    }

    fn layer(&mut self, mut chunk: Reader) -> Result<()> {
        let [flags, kind, level, _, blend_mode, opacity, _] =
            chunk.fields([2, 2, 2, 4, 2, 1, 3])?;
        chunk.string()?;
        if level > MAX_NESTING {
            return Err("its groups nest over 32 deep");
        }
        self.ancestors.truncate(level);
        let parent = self.ancestors.last().map(|&number| (number, &self.layers[number]));
        let is_background = flags & 8 != 0;
        let layer = Layer {
            shown: flags & (1 | 64) == 1 && parent.is_none_or(|(_, group)| group.shown),
            is_background,
            is_isolated: kind == 1 && self.flags & 2 != 0,
            within: parent.and_then(|(n, group)| group.is_isolated.then_some(n).or(group.within)),
            blend_mode: if is_background { 0 } else { blend_mode },
            opacity: if self.flags & 1 != 0 && !is_background { opacity as u8 } else { 255 },
            tileset: if kind == 2 { Some(chunk.number(4)?) } else { None },
        };
        self.ancestors.push(self.layers.len());
        self.layers.push(layer);
        Ok(())
    }

    fn cel(&self, frame: &mut Frame<'a>, mut chunk: Reader<'a>) -> Result<()> {
        let [layer, x, y, opacity, kind, z_index, _] = chunk.fields([2, 2, 2, 1, 2, 2, 5])?;
        let [x, y, z_index] = [x, y, z_index].map(|field| field as i16 as isize);
        if layer >= self.layers.len() || kind > 3 {
            return Err("a cel is damaged");
        }
        let cel = if kind == 1 {
            let linked = self.frames.get(chunk.number(2)?).and_then(|other| other.cels.get(&layer));
            let Some(&linked) = linked else { return Ok(()) };
            Cel { x, y, opacity: opacity as u8, z_index, ..linked }
        } else {
            let [width, height] = chunk.fields([2, 2])?;
            let mut tile_masks = None;
            if kind == 3 {
                let [32, masks @ .., _] = chunk.fields([2, 4, 4, 4, 4, 10])? else {
                    return Err("a tilemap's entries are not of 32 bits");
                };
                tile_masks = Some(masks);
            }
            let bitmap = Bitmap { width, height, count: 1, compressed: kind != 0, data: chunk.0 };
            Cel { x, y, opacity: opacity as u8, z_index, bitmap, tile_masks }
        };
        frame.cels.insert(layer, cel);
        Ok(())
    }

    fn tags(&mut self, mut chunk: Reader) -> Result<()> {
        for _ in 0..chunk.fields([2, 8])?[0] {
            let [first, last, direction, repeats, _] = chunk.fields([2, 2, 1, 2, 10])?;
            let (reverse, ping_pong) = (direction & 1 != 0, direction & 2 != 0);
            self.tags.push(Tag { name: chunk.string()?, first, last, reverse, ping_pong, repeats });
        }
        Ok(())
    }

    fn slice(&mut self, mut chunk: Reader) -> Result<()> {
        let [count, flags, _] = chunk.fields([4; 3])?;
        let mut slice = Slice { name: chunk.string()?, keys: Vec::new() };
        let nine_patch_bytes = 16 * (flags & 1);
        let has_pivot = flags & 2 != 0;
        for _ in 0..count {
            let [frame, area @ .., _] = chunk.fields([4, 4, 4, 4, 4, nine_patch_bytes])?;
            let pivot = has_pivot.then(|| chunk.fields([4, 4])).transpose()?;
            let pivot = pivot.map(|pivot| pivot.map(|field| field as i32));
            slice.keys.push(SliceKey { frame, area: area.map(|field| field as i32), pivot });
        }
        slice.keys.sort_by_key(|key| key.frame);
        self.slices.push(slice);
        Ok(())
    }

    fn tileset(&mut self, mut chunk: Reader<'a>) -> Result<()> {
        let [id, flags, count, width, height, _] = chunk.fields([4, 4, 4, 2, 2, 16])?;
        chunk.string()?;
        if flags & 2 != 0 {
            let [_external_file, len] = chunk.fields([8 * (flags & 1), 4])?;
            let data = chunk.take(len)?;
            self.tilesets.insert(id, Bitmap { width, height, count, compressed: true, data });
        }
        Ok(())
    }
}

impl Frame<'_> {
    fn set_color(&mut self, index: usize, color: Rgba) {
        if index < 256 {
            let palette = Rc::make_mut(&mut self.palette);
            palette.resize(palette.len().max(index + 1), [0, 0, 0, 255]);
            palette[index] = color;
        }
    }

    fn palette(&mut self, mut chunk: Reader) -> Result<()> {
        self.has_new_palette = true;
        let [size, first, last, _] = chunk.fields([4, 4, 4, 8])?;
        Rc::make_mut(&mut self.palette).truncate(size);
        for index in first..=last {
            let [flags, color @ ..] = chunk.fields([2, 1, 1, 1, 1])?;
            self.set_color(index, color.map(|level| level as u8));
            if flags & 1 != 0 {
                chunk.string()?;
            }
        }
        Ok(())
    }

    fn old_palette(&mut self, mut chunk: Reader, scale: fn(u8) -> u8) -> Result<()> {
        let mut first = 0;
        for _ in 0..chunk.number(2)? {
            let [skip, count] = chunk.fields([1, 1])?;
            first += skip;
            for index in first..first + if count == 0 { 256 } else { count } {
                let [red, green, blue] = chunk.fields([1; 3])?.map(|level| scale(level as u8));
                self.set_color(index, [red, green, blue, 255]);
            }
        }
        Ok(())
    }
}
