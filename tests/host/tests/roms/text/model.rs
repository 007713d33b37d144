//! Text as a list of placed glyphs. It wraps only at single spaces.

use std::rc::Rc;

use vblank_assets::Files;
use vblank_assets::font::{Font, Glyph, Options};
use vblank_assets::tiles::from_words;
use vblank_host_tests::{Picture, root};

/// As `SETUP` in the scenario.
#[derive(Clone, Copy, Default)]
pub struct Setup {
    pub surface: usize,
    pub font: usize,
    pub area: [usize; 4],
    pub align: usize,
    /// Ink, edge and paper.
    pub colors: [usize; 3],
    pub margin: [usize; 2],
    pub gap: usize,
    pub markup: bool,
}

impl Setup {
    pub fn to_bytes(self) -> [u8; 14] {
        let Self { surface, font, area, align, colors, margin, gap, markup } = self;
        let fields =
            [&[surface, font][..], &area, &[align], &colors, &margin, &[gap, markup.into()]]
                .concat();
        std::array::from_fn(|n| fields[n] as u8)
    }

    /// As `FONTS` in the scenario.
    fn font(self) -> Font {
        let grid = |size, extra: &str| Options {
            size: Some(size),
            extra: extra.into(),
            ..Options::default()
        };
        let only = |chars: &str| Options { chars: Some(chars.into()), ..Options::default() };
        let latin = "¡£¥©«°·»¿".chars().chain('À'..='ÿ').chain("Œœ–—‘’“”•…€←↑→↓ⒶⒷ▲▶▼◀★♥♪".chars());
        let (path, options) = match self.font {
            0 => (
                "src/video/text/font.png",
                Options { shadow: true, ..grid((8, 11), &String::from_iter(latin)) },
            ),
            1 => (
                "src/video/text/small_font.png",
                Options { shadow: true, ..grid((6, 7), "×▲▶▼◀★♥") },
            ),
            2 => ("src/video/text/small_font.png", Options { outline: true, ..grid((6, 7), "") }),
            3 => (
                "tests/assets/art/wide_font.png",
                Options { size: Some((20, 13)), ..only("abcdefgh") },
            ),
            font => (
                "tests/assets/art/blocks.ttf",
                Options {
                    pixels: Some(if font == 4 { 8.0 } else { 48.0 }),
                    shadow: true,
                    ..only("abcdé ")
                },
            ),
        };
        Font::convert(&mut Files::default(), &root().join(path), &options).unwrap()
    }
}

#[derive(Clone, Copy)]
struct Placed {
    glyph: Glyph,
    x: usize,
    line: usize,
    ink: usize,
    /// From where `x` and `line` put it.
    shift: [isize; 2],
}

#[derive(Clone)]
pub struct Model {
    pub font: Rc<Font>,
    setup: Setup,
    placed: Vec<Placed>,
    line: usize,
}

impl Model {
    pub fn new(setup: Setup) -> Self {
        Self { font: setup.font().into(), setup, placed: Vec::new(), line: 0 }
    }

    pub fn moved_to(&self, area: [usize; 4]) -> Self {
        Self { setup: Setup { area, ..self.setup }, ..self.clone() }
    }

    /// This, `set` and `append` say whether the change was made.
    pub fn set_ink(&mut self, ink: usize) -> bool {
        self.setup.colors[0] = ink;
        true
    }

    pub fn set(&mut self, text: &str) -> bool {
        self.take_if_it_fits(Self { placed: Vec::new(), line: 0, ..self.clone() }.with(text))
    }

    pub fn append(&mut self, text: &str) -> bool {
        self.take_if_it_fits(self.clone().with(text))
    }

    /// Gives each glyph the ink that `ink_of` has for it.
    pub fn recolor(&mut self, ink_of: impl Fn(Glyph) -> usize) {
        self.placed.iter_mut().for_each(|placed| placed.ink = ink_of(placed.glyph));
    }

    /// Puts one line with its top left corner at a pixel. The margins must be 0.
    pub fn place(&mut self, [mut x, y]: [isize; 2], text: &str) {
        for char in text.chars() {
            let glyph = self.glyph(char);
            self.placed.push(Placed {
                glyph,
                x: 0,
                line: 0,
                ink: self.setup.colors[0],
                shift: [x, y],
            });
            x += isize::from(glyph.advance);
        }
    }

    /// What each page of `message` shows when it is complete.
    pub fn pages(&self, message: &str) -> Vec<Self> {
        let (all, lines) = (self.clone().with(message), self.line_count());
        let page = |number| {
            let placed = all.placed.iter().filter(|it| it.line / lines == number);
            Self {
                placed: placed.map(|&it| Placed { line: it.line % lines, ..it }).collect(),
                ..self.clone()
            }
        };
        (0..=all.line / lines).map(page).collect()
    }

    pub fn len(&self) -> usize {
        self.placed.len()
    }

    pub fn first(&self, count: usize) -> Self {
        Self { placed: self.placed.iter().copied().take(count).collect(), ..self.clone() }
    }

    fn take_if_it_fits(&mut self, changed: Self) -> bool {
        let fits = changed.placed.iter().all(|it| it.line < self.line_count());
        if fits {
            *self = changed;
        }
        fits
    }

    fn line_count(&self) -> usize {
        let Setup { area: [.., height], margin: [_, top], gap, .. } = self.setup;
        (8 * height - top + gap) / (self.font.line_height + gap)
    }

    pub fn glyph(&self, char: char) -> Glyph {
        let other = self.font.chars.iter().position(|&other| other == char).map_or(95, |n| 96 + n);
        self.font.glyphs[if char.is_ascii() { char as usize - 32 } else { other }]
    }

    pub fn width(&self, text: &str) -> usize {
        text.chars().map(|char| usize::from(self.glyph(char).advance)).sum()
    }

    fn with(mut self, text: &str) -> Self {
        let Setup { area: [_, _, width, _], margin: [side, _], align, colors: [ink, ..], .. } =
            self.setup;
        for (number, paragraph) in text.split('\n').enumerate() {
            self.line += usize::from(number > 0);
            let mut words: Vec<_> = paragraph.split(' ').collect();
            while !words.is_empty() {
                let last = self.placed.last().filter(|last| last.line == self.line);
                let pen = last.map(|last| last.x + usize::from(last.glyph.advance));
                let room =
                    (8 * width - side - self.font.overhang).saturating_sub(pen.unwrap_or(side));
                let fitting = (1..=words.len())
                    .take_while(|&n| self.width(&words[..n].join(" ")) <= room)
                    .count();
                let run = words.drain(..fitting).collect::<Vec<_>>().join(" ");
                let mut x = pen.unwrap_or(side + (room - self.width(&run)) * align / 2);
                for char in run.chars() {
                    let glyph = self.glyph(char);
                    self.placed.push(Placed { glyph, x, line: self.line, ink, shift: [0, 0] });
                    x += usize::from(glyph.advance);
                }
                self.line += usize::from(!words.is_empty());
            }
        }
        self
    }

    /// The screen, in which each entry of the palette has this `color`.
    pub fn picture(&self, color: impl Fn(usize) -> u16) -> Picture {
        let Setup { area, colors: [_, edge, paper], margin: [_, margin], gap, .. } = self.setup;
        let [left, top, width, height] = area.map(|cells| 8 * cells);
        let mut entries = vec![vec![paper; width]; height];
        for &Placed { glyph, x: pen, line, ink, shift } in &self.placed {
            let first_row = margin + line * (self.font.line_height + gap) + usize::from(glyph.top);
            let rows = usize::from(glyph.height);
            for (x, y) in (0..usize::from(glyph.width) * rows).map(|at| (at / rows, at % rows)) {
                let drawn =
                    from_words(&self.font.words[glyph.first + x / 8 * rows + y..], 4, x % 8).into();
                let entry = if self.font.is_plain { [0, ink, edge][drawn] } else { drawn };
                let x = (pen + x).wrapping_add_signed(isize::from(glyph.left) + shift[0]);
                let y = (first_row + y).wrapping_add_signed(shift[1]);
                if entry != 0 && x < width && y < height {
                    entries[y][x] = entry;
                }
            }
        }
        Picture::from_fn(|x, y| {
            let entry =
                entries.get(y.wrapping_sub(top)).and_then(|row| row.get(x.wrapping_sub(left)));
            entry.map_or(0, |&entry| color(entry))
        })
    }
}
