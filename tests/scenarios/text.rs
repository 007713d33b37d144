//! A text that does what the host writes into `SETUP` and `ORDERS`.

use core::fmt::Write;

use vblank::include_font;
use vblank::prelude::*;
use vblank::video::text::{Font, SMALL_FONT, TextError, Typewriter};

static FONTS: [&Font; 5] = [
    &FONT,
    &SMALL_FONT,
    &include_font!("src/video/text/small_font.png", size = (6, 7), outline, quiet),
    &include_font!("tests/assets/art/wide_font.png", size = (20, 13), chars = "abcdefgh"),
    &include_font!("tests/assets/art/blocks.ttf", pixels = 8, chars = "abcdé ", shadow),
];

/// The surface, the font, the area, the alignment, the three colours, the margins and the gap.
static mut SETUP: [u8; 13] = [0; _];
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

/// The first orders give the typewriter's message. `Q` drops the text.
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
    let [surface, font, x, y, width, height, align, ink, edge, paper, sides, top, gap] =
        unsafe { (&raw const SETUP).read_volatile() };
    let colors: [Color; 16] = core::array::from_fn(|n| Color(2047 * n as u16));
    let plane = if surface == 2 { Plane::Sprites } else { Plane::Backgrounds };
    // With this in the way, the text's bank is not the first.
    let _other = Palette::load(display, plane, &[Color(0); 16])?;
    let palette = Palette::load(display, plane, &colors)?;
    let align = [Align::Left, Align::Center, Align::Right][usize::from(align)];
    let style = Style::new(FONTS[usize::from(font)]).palette(&palette).align(align);
    let style = style.ink(ink).edge(edge).paper(paper).margin(sides, top).line_gap(gap);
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
    info!("{:?}", Text::on_background(display, &wide, Rect::new(0, 0, 1, 1), style).err());
    info!("done");
    loop {
        display.commit();
    }
}
