//! Texts and backgrounds when the draw queue or VRAM is full, and what a former owner leaves.

use vblank::hw::mmio;
use vblank::prelude::*;
use vblank::video::background::{AffineSize, MapSize};
use vblank::video::text::{TextError, Typewriter};
use vblank::video::{AffineBackground, Cell, Depth, Pixels, TileData, Tiles, VideoError};

const STYLE: Style = Style::new(&FONT);
const LINE: &str = "Potion of moderately great healing, x3 250g";
static WORDS: [u32; 5000] = [0; _];

fn art(display: &mut Display, tiles: usize) -> Result<Background, Error> {
    let tiles = Tiles::new(display, Depth::Colors16, tiles)?;
    let colors = Palette::load(display, Plane::Backgrounds, &[Color::RED; 16])?;
    Ok(Background::new(display, &tiles, &colors, MapSize::Small)?)
}

/// The entries of the first background's map, or of its first block.
fn entries() -> impl Iterator<Item = u16> {
    let map = 1024 * usize::from(mmio::BG0CNT.read().screenblock());
    (map..map + 1024).map(|at| mmio::VRAM.index(at).read())
}

/// How many halfwords of the first background's tiles are not transparent, cell by cell.
fn ink() -> usize {
    let tiles = 8192 * usize::from(mmio::BG0CNT.read().charblock());
    let halfwords =
        entries().flat_map(|entry| (0..16).map(move |n| 16 * usize::from(entry & 1023) + n));
    halfwords.filter(|at| mmio::VRAM.index(tiles + at).read() != 0).count()
}

/// A screen full of text, with no VRAM left to draw a change in.
fn crowded_page(display: &mut Display) -> Result<(Text, Background), Error> {
    let mut page = Text::new(display, Rect::new(0, 0, 30, 20), STYLE)?;
    let other = art(display, 1000)?;
    core::mem::forget(display.reserve_vram(0x1_0000..0x1_8000)?);
    for _ in 0..13 {
        writeln!(page, "{LINE}")?;
        display.commit();
    }
    Ok((page, other))
}

/// Fills the queue's writes, its buffer or its time.
fn fill_queue(way: usize, background: &mut Background) {
    let mut add = || match way {
        0 => background.set_cell(vec2(31, 31), Cell::new(0)),
        1 => background.tiles().write(0, &WORDS[..8 * 8]),
        _ => background.tiles().write_static(0, &WORDS[..8 * 8]),
    };
    while add().is_ok() {}
}

#[vblank::test]
fn a_whole_page_is_cleared_or_replaced_by_a_word(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let (mut page, _other) = crowded_page(display)?;
    let full = ink();
    page.set("Bye")?;
    assert_eq!(ink(), full);
    display.commit();
    assert!((1..50).contains(&ink()));
    page.set(format_args!("{LINE}\n\n\n\n\n\n\n\n\n\n\n\n{LINE}"))?;
    display.commit();
    page.clear()?;
    assert!(ink() > 50);
    display.commit();
    assert_eq!(ink(), 0);
    Ok(())
}

#[vblank::test]
fn a_text_is_cleared_however_full_the_queue_is(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let (mut page, mut other) = crowded_page(display)?;
    for way in 0..3 {
        for has_own_changes in [false, true] {
            if has_own_changes {
                page.set("Soon gone")?;
            }
            let before = ink();
            fill_queue(way, &mut other);
            page.clear()?;
            // Only when VBlank has no time left does it vanish early.
            assert!(ink() == before || way == 2);
            display.commit();
            assert_eq!(ink(), 0);
            page.set(format_args!("\n\n\n{LINE}\n{LINE}"))?;
            display.commit();
        }
    }
    Ok(())
}

#[vblank::test]
fn a_replaced_text_gives_its_room_in_the_queue_to_others_unharmed(
    mut gba: Gba,
) -> Result<(), Error> {
    let display = &mut gba.display;
    let (mut page, other) = crowded_page(display)?;
    for round in 0..20 {
        page.set(format_args!("{round}{LINE}\n{round}{LINE}\n{round}{LINE}\n{round}{LINE}"))?;
        other.tiles().write(round, &[0x0101_0101 * round as u32; 8])?;
    }
    display.commit();
    assert!((0..20).all(|tile| mmio::VRAM.index(16 * tile + 15).read() == 0x0101 * tile as u16));
    Ok(())
}

#[vblank::test]
fn a_change_that_no_commit_holds_says_so(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let (mut page, mut other) = crowded_page(display)?;
    let colors = Palette::load_at(display, Plane::Backgrounds, 0, &[Color::RED])?;
    let tile = Tiles::new(display, Depth::Colors256, 1)?;
    let mut affine = AffineBackground::new(display, &tile, &colors, AffineSize::Cells64)?;
    display.commit();
    for is_full in [false, true] {
        if is_full {
            fill_queue(0, &mut other);
            assert!(!other.tiles().write(0, &WORDS[..2048]).unwrap_err().is_too_large());
            assert!(!affine.fill(Rect::new(0, 0, 64, 32), 0).unwrap_err().is_too_large());
            assert_eq!(page.set("Hi"), Err(TextError::QueueFull));
        }
        assert!(other.tiles().write(0, &WORDS[..2049]).unwrap_err().is_too_large());
        assert!(other.tiles().write_static(0, &WORDS).unwrap_err().is_too_large());
        assert!(affine.fill(Rect::new(0, 0, 64, 64), 0).unwrap_err().is_too_large());
        let long = format_args!("-{LINE} {LINE} {LINE} {LINE} {LINE} {LINE} {LINE} {LINE} {LINE}");
        assert_eq!(page.set(long), Err(TextError::TooLarge));
    }
    Ok(())
}

#[vblank::test]
fn a_box_lower_than_a_line_is_not_advised_a_typewriter(mut gba: Gba) -> Result<(), Error> {
    let mut text = Text::new(&mut gba.display, Rect::new(0, 0, 9, 1), STYLE)?;
    assert_eq!(text.set("Hi"), Err(TextError::TooLow));
    assert_eq!(Typewriter::new("Hi").reveal(&mut text, 1), Err(TextError::TooLow));
    Ok(())
}

#[vblank::test]
fn a_typewriter_keeps_its_own_copy_of_a_formatted_message(mut gba: Gba) -> Result<(), Error> {
    let greeting = |name, gold: u32| Typewriter::<16>::format(format_args!("{name}: {gold} gold"));
    assert_eq!(greeting("Zoë", 123_456).err(), Some(TextError::Buffer));
    let mut typewriter = greeting("Zoë", 12_345)?;
    assert_eq!(typewriter.message(), "Zoë: 12345 gold");
    let mut text = Text::new(&mut gba.display, Rect::new(0, 0, 20, 2), STYLE)?;
    typewriter.reveal(&mut text, 6)?;
    assert_eq!((typewriter.position(), text.pen()), (7, vec2(FONT.width("Zoë: 1"), 0)));
    Ok(())
}

#[vblank::test]
fn a_text_on_a_hud_finds_the_vram_that_art_leaves(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    for tiles in [[800, 1], [1024, 1], [1024, 560], [500, 1024]] {
        let hud = Text::new(display, Rect::new(0, 0, 30, 2), STYLE)?;
        let _level = [art(display, tiles[0])?, art(display, tiles[1])?];
        let mut talk =
            Text::on_background(display, hud.background(), Rect::new(1, 13, 28, 6), STYLE)?;
        talk.set("Hello")?;
        display.commit();
        assert!(ink() > 0);
        display.blank(Color::BLACK);
    }
    Ok(())
}

#[vblank::test]
fn large_maps_leave_a_hud_room_for_a_screen_of_text(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    for hud_is_first in [false, true] {
        let hud = |display: &mut Display| Text::new(display, Rect::new(0, 0, 30, 2), STYLE);
        let early = hud_is_first.then(|| hud(display));
        let tiles = Tiles::new(display, Depth::Colors16, 300)?;
        let colors = Palette::load(display, Plane::Backgrounds, &[])?;
        let mut layer = || Background::new(display, &tiles, &colors, MapSize::Large);
        let _level = [layer()?, layer()?, layer()?];
        let hud = early.unwrap_or_else(|| hud(display))?;
        drop(Text::on_background(display, hud.background(), Rect::new(0, 0, 30, 20), STYLE)?);
    }
    Ok(())
}

#[vblank::test]
fn room_that_a_background_cannot_reach_is_named_as_that(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let wall = art(display, 1020)?;
    let error = Text::on_background(display, &wall, Rect::new(0, 0, 4, 2), STYLE).err();
    assert_eq!(error, Some(TextError::Video(VideoError::OutOfReach(8 * 32))));
    Ok(())
}

#[vblank::test]
fn a_text_dropped_under_a_full_queue_leaves_nothing(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut wall = art(display, 8)?;
    display.commit();
    let blank = entries().next().unwrap();
    for way in 0..3 {
        for was_shown in [false, true] {
            let text = Text::on_background(display, &wall, Rect::new(0, 0, 10, 4), STYLE)?;
            if was_shown {
                display.commit();
            }
            fill_queue(way, &mut wall);
            drop(text);
            display.commit();
            assert!(entries().all(|entry| entry == blank));
        }
    }
    Ok(())
}

#[vblank::test]
fn a_text_never_writes_to_the_tiles_of_another(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut text = Text::new(display, Rect::new(0, 0, 8, 2), STYLE)?;
    *text.background_mut() = art(display, 1)?;
    display.commit();
    // It takes the place of the first text's tiles, if those are free.
    let _other = Text::new(display, Rect::new(0, 0, 8, 2), STYLE)?;
    text.set("HELLO")?;
    display.commit();
    assert_eq!(ink(), 0);
    Ok(())
}

#[vblank::test]
fn an_empty_set_of_tiles_has_no_pixels_of_the_last(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    Tiles::load(display, &TileData::new(Depth::Colors16, Pixels::new(&[!0; 8])))?;
    let _empty = Tiles::load(display, &TileData::new(Depth::Colors16, Pixels::new(&[])))?;
    assert!((0..16).all(|at| mmio::VRAM.index(at).read() == 0));
    Ok(())
}

#[vblank::test]
fn extreme_rectangles_wrap_or_are_refused(mut gba: Gba) -> Result<(), Error> {
    const EXTREMES: [i32; 5] = [i32::MIN, -1, 0, 1, i32::MAX];
    let display = &mut gba.display;
    let mut wall = art(display, 2)?;
    display.commit();
    for (at, size) in EXTREMES.into_iter().flat_map(|at| EXTREMES.map(|size| (at, size))) {
        let area = Rect::new(at, at, size, size);
        wall.fill(Rect::new(0, 0, 32, 32), Cell::new(0))?;
        wall.fill(area, Cell::new(1))?;
        wall.set_scroll(vec2(at, size));
        display.commit();
        let side = size.clamp(0, 32) as usize;
        assert_eq!(entries().filter(|entry| entry & 1 != 0).count(), side * side);
        assert_eq!(entries().nth(33 * (at & 31) as usize).unwrap() & 1 != 0, size > 0);
        let refusal = (size != 1).then_some(TextError::Area);
        assert_eq!(Text::new(display, area, STYLE).err(), refusal);
        assert_eq!(Text::on_background(display, &wall, area, STYLE).err(), refusal);
    }
    Ok(())
}
