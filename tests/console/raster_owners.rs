//! Raster effects end with the background or the palette that they name, and keep the channels lent to them.

use vblank::hw::mmio;
use vblank::prelude::*;
use vblank::video::background::MapSize;
use vblank::video::raster::RasterError;
use vblank::video::{Depth, Tiles};

use crate::priorities::until_line;

#[vblank::ewram(zeroed)]
static SCROLLS: [Lines<i16>; 2] = [const { Lines::new() }; _];
#[vblank::ewram(zeroed)]
static COLORS: Lines<Color> = Lines::new();

const DROPPED: Option<RasterError> = Some(RasterError::OwnerDropped);

fn background(display: &mut Display) -> Result<Background, Error> {
    let tiles = Tiles::new(display, Depth::Colors16, 1)?;
    let colors = Palette::load(display, Plane::Backgrounds, &[Color::RED; 16])?;
    Ok(Background::new(display, &tiles, &colors, MapSize::Small)?)
}

#[vblank::test]
fn the_target_of_a_dropped_palette_is_refused(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let load = |display: &mut Display| Palette::load(display, Plane::Sprites, &[Color::RED; 16]);
    let kept = load(display)?;
    let good = Target::color(&kept, 1);
    for _ in 0..2 {
        let stale = Target::color(&load(display)?, 1);
        let next = load(display)?;
        assert_eq!(PerLine::new(display, stale, &COLORS).err(), DROPPED);
        assert_eq!(Split::new(display, 9)?.set(stale, Color::GREEN).err(), DROPPED);
        drop(PerLine::new(display, Target::color(&next, 1), &COLORS)?);
    }
    drop(PerLine::new(display, good, &COLORS)?);
    Ok(())
}

#[vblank::test]
fn the_target_of_a_dropped_background_is_refused(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let stale = background(display)?.layer();
    assert_eq!(PerLine::new(display, Target::scroll_x(stale), &SCROLLS[0]).err(), DROPPED);
    let next = background(display)?;
    assert_eq!(PerLine::new(display, Target::scroll_y(stale), &SCROLLS[0]).err(), DROPPED);
    let mut split = Split::new(display, 9)?;
    assert_eq!(split.set(Target::scroll(stale), vec2(1, 1)).err(), DROPPED);
    assert_eq!(split.set_visible(stale, false).err(), DROPPED);
    split.set(Target::scroll(next.layer()), vec2(1, 1))?;
    Ok(())
}

#[vblank::test]
fn sets_of_layers_are_equal_whoever_has_them(mut gba: Gba) -> Result<(), Error> {
    let first = background(&mut gba.display)?.layer();
    let second = background(&mut gba.display)?.layer();
    assert!(first == second && first | Layers::NONE == second && !!first == second);
    assert!(matches!(first | !second, Layers::ALL) && first != Layers::NONE);
    Ok(())
}

#[vblank::test]
fn the_effects_of_a_dropped_background_block_no_new_ones(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let first = background(display)?;
    let other = background(display)?;
    let ended = PerLine::new(display, Target::scroll_x(first.layer()), &SCROLLS[0])?;
    let mut split = Split::new(display, 50)?;
    split.set(Target::scroll_y(first.layer()), 5)?;
    split.set(Target::scroll_y(other.layer()), 5)?;
    drop(first);
    let next = background(display)?;
    let mut on = |target| PerLine::new(display, target, &SCROLLS[1]).map(drop);
    on(Target::scroll_x(next.layer()))?;
    on(Target::scroll_y(next.layer()))?;
    assert!(matches!(on(Target::scroll_y(other.layer())), Err(RasterError::TargetTaken(_))));
    drop(ended);
    Ok(())
}

#[vblank::test]
fn a_split_that_hid_a_dropped_background_hides_no_other(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    for hides_all in [false, true] {
        let first = background(display)?;
        let mut split = Split::new(display, 50)?;
        split.set_visible(if hides_all { Layers::BACKGROUNDS } else { first.layer() }, false)?;
        drop(first);
        let _next = background(display)?;
        display.commit();
        until_line(80);
        assert_eq!(mmio::DISPCNT.read().show_bg0(), !hides_all);
    }
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "take_back_dma")]
fn a_channel_that_is_lent_makes_no_copy(mut gba: Gba) {
    gba.display.lend_dma(&mut gba.dma3);
    gba.dma3.fill(&mut [0_u16; 2][..], 1);
}

#[vblank::test]
#[should_panic(expected = "take_back_dma")]
fn a_channel_that_is_lent_plays_no_sound(mut gba: Gba) {
    gba.display.lend_dma(&mut gba.dma2);
    drop(Mixer::start(gba.dma1, gba.dma2, gba.timer0));
}

#[vblank::test]
fn the_backdrop_has_one_effect_at_a_time(mut gba: Gba) -> Result<(), Error> {
    #[vblank::ewram(zeroed)]
    static OTHER: Lines<Color> = Lines::new();
    const TAKEN: Option<RasterError> = Some(RasterError::TargetTaken(0x0500_0000));
    let display = &mut gba.display;
    let first = PerLine::new(display, Target::BACKDROP, &COLORS)?;
    assert_eq!(PerLine::new(display, Target::BACKDROP, &OTHER).err(), TAKEN);
    drop(first);
    drop(PerLine::new(display, Target::BACKDROP, &OTHER)?);
    let mut split = Split::new(display, 50)?;
    split.set(Target::BACKDROP, Color::RED)?;
    assert_eq!(PerLine::new(display, Target::BACKDROP, &COLORS).err(), TAKEN);
    Ok(())
}
