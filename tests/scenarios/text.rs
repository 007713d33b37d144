//! A text that does what the host writes into `SETUP` and `ORDERS`.

use core::fmt::Write;

use vblank::include_font;
use vblank::prelude::*;
use vblank::video::text::{Font, Panel, SMALL_FONT, TextError, Typewriter};

static FONTS: [&Font; 6] = [
    &FONT,
    &SMALL_FONT,
    &include_font!("src/video/text/small_font.png", size = (6, 7), outline, quiet),
    &include_font!("tests/assets/art/wide_font.png", size = (20, 13), chars = "abcdefgh"),
    &include_font!("tests/assets/art/blocks.ttf", pixels = 8, chars = "abcdé ", shadow),
    &include_font!("tests/assets/art/blocks.ttf", pixels = 48, chars = "abcdé ", shadow),
];

/// The surface, the font, the area, the alignment, the three colours, the margins, the gap, and
/// whether there is markup.
static mut SETUP: [u8; 14] = [0; _];
/// Each is a letter and its text, and ends with `|`. All of them happen in one frame.
#[vblank::ewram(zeroed)]
static mut ORDERS: [u8; 1024] = [0; _];

fn orders() -> &'static [u8; 1024] {
    // SAFETY: the host writes it only while it starts with 0, and then waits for the log.
    unsafe { &*core::hint::black_box(&raw const ORDERS) }
}

fn ordered() -> bool {
    // SAFETY: it is a byte of a static.
    unsafe { (&raw const ORDERS).cast::<u8>().read_volatile() != 0 }
}

fn parse(bytes: &[u8]) -> impl Iterator<Item = (&str, &str)> {
    let text = core::ffi::CStr::from_bytes_until_nul(bytes).unwrap().to_str().unwrap();
    text.split_terminator('|').map(|order| order.split_at(1))
}

/// The first orders give the typewriter's message. `Q` drops the text, and `V` takes all free VRAM.
fn obey<S>(display: &mut Display, mut text: Text<S>, draw: fn(&mut Display, &Text<S>)) {
    let first = *orders();
    let mut typewriter = Typewriter::new(parse(&first).next().unwrap().1);
    loop {
        if ordered() {
            for (order, value) in parse(orders()) {
                let result = match order {
                    "S" => text.set(value),
                    "A" => write!(text, "{value}"),
                    "W" => text.write_str(value).map_err(|_| TextError::TooLong),
                    "C" => text.clear(),
                    "F" => text.set(format_args!("{value:1025}")),
                    "R" => typewriter.reveal(&mut text, value.parse().unwrap()),
                    _ => Ok(()),
                };
                match order {
                    "I" => text.set_ink(value.parse().unwrap()),
                    "N" => typewriter.next_page(),
                    "P" => {
                        let (x, y) = value.split_once(',').unwrap();
                        text.set_pen(vec2(x.parse().unwrap(), y.parse().unwrap()));
                    }
                    "V" => {
                        for start in (0..0x1_8000).step_by(1024) {
                            core::mem::forget(display.reserve_vram(start..start + 1024));
                        }
                    }
                    "?" => {
                        typewriter.marks().for_each(|mark| info!("mark {mark}"));
                        info!("at {} {} {}", typewriter.position(), text.pen().x, text.pen().y);
                    }
                    "Q" => return,
                    _ => result.unwrap_or_else(|error| info!("{error:?}")),
                }
            }
            // SAFETY: nothing borrows the orders any more.
            unsafe { (&raw mut ORDERS).cast::<u8>().write_volatile(0) };
            info!("done {} {}", typewriter.is_page_full(), typewriter.is_finished());
        }
        draw(display, &text);
        display.commit();
    }
}

#[vblank::test]
fn puppet(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    info!("ready");
    while !ordered() {
        display.commit();
    }
    // SAFETY: the host wrote it before the first orders.
    let [surface, font, x, y, width, height, align, ink, edge, paper, sides, top, gap, markup] =
        unsafe { (&raw const SETUP).read_volatile() };
    let colors: [Color; 16] = core::array::from_fn(|n| Color(2047 * n as u16));
    let plane = if surface == 2 { Plane::Sprites } else { Plane::Backgrounds };
    // With this in the way, the text's bank is not the first.
    let _other = Palette::load(display, plane, &[Color(0); 16])?;
    let palette = Palette::load(display, plane, &colors)?;
    let align = [Align::Left, Align::Center, Align::Right][usize::from(align)];
    let style = Style::new(FONTS[usize::from(font)]).palette(&palette).align(align);
    let style = style.ink(ink).edge(edge).paper(paper).margin(sides, top).line_gap(gap);
    let style = if markup == 0 { style } else { style.markup() };
    let area = Rect::new(x.into(), y.into(), width.into(), height.into());

    let host = Text::new(display, Rect::new(31, 31, 1, 1), Style::new(&FONT))?;
    match surface {
        0 => Text::new(display, area, style).map(|text| obey(display, text, |_, _| ()))?,
        1 => Text::on_background(display, host.background(), area, style)
            .map(|text| obey(display, text, |_, _| ()))?,
        _ => Text::sprite::<128, 40>(display, style).map(|text| {
            obey(display, text, |display, text| display.draw(text.at(vec2(24, 16))).unwrap());
        })?,
    }
    info!("done");
    loop {
        display.commit();
    }
}

/// The built-in fonts in their own colours, and the ways to fail to make a text.
#[vblank::test]
fn plain(mut gba: Gba) -> Result<(), Error> {
    let (display, style) = (&mut gba.display, Style::new(&FONT));
    let mut text = Text::new(display, Rect::new(0, 0, 30, 4), style)?;
    text.set(format_args!("Zoë has {} ♥, and no 漢", 3))?;
    for area in [Rect::new(0, 0, 0, 1), Rect::new(30, 0, 3, 1)] {
        info!("{:?}", Text::new(display, area, style).err());
    }
    let image = include_background!("tests/assets/art/faint.png", colors = 256, quiet);
    let wide = Background::load(display, &image)?;
    // A lack of colours must not hide the fault that no free colour would cure.
    while Palette::load(display, Plane::Backgrounds, &[]).map(core::mem::forget).is_ok() {}
    info!("{:?}", Text::on_background(display, &wide, Rect::new(0, 0, 1, 1), style).err());
    info!("done");
    loop {
        display.commit();
    }
}

/// A stretched frame with a text in it, the same picture at its own size, and one that has gone.
#[vblank::test]
fn panels(mut gba: Gba) -> Result<(), Error> {
    static FRAME: Image = include_background!("tests/assets/art/frame.png");
    let display = &mut gba.display;
    let host = Text::new(display, Rect::new(31, 31, 1, 1), Style::new(&FONT))?;
    let background = host.background();
    let gone = Panel::load(display, background, Rect::new(0, 0, 30, 20), &FRAME)?;
    display.commit();
    let frame = Panel::load(display, background, Rect::new(2, 10, 20, 6), &FRAME)?;
    let _picture =
        Panel::load_with(display, background, Rect::new(5, 1, 3, 3), &FRAME, frame.palette())?;
    drop(gone);
    let mut text = Text::on_background(display, background, frame.inside(), Style::new(&FONT))?;
    text.set("Framed")?;
    info!("{:?}", Panel::load(display, background, Rect::new(0, 0, 1, 5), &FRAME).err());
    info!("{:?}", Panel::load(display, background, Rect::new(i32::MAX, 0, 3, 3), &FRAME).err());
    info!("done");
    loop {
        display.commit();
    }
}
