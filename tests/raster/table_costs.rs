//! A small change to a raster table or a split is a small change of cost, from ROM code and from
//! `#[iwram]` code. `raster_channels` has the costs of the effects as they run.

use core::hint::black_box;

use vblank::hw::timer::Stopwatch;
use vblank::prelude::*;
use vblank::video::Span;

struct Tables {
    scrolls: [i16; 160],
    colors: [Color; 160],
    spans: [Span; 160],
}

/// Fills `count` lines by the preset of this `kind`, with something of this `size`.
#[inline(always)]
fn fill(tables: &mut Tables, kind: usize, count: usize, size: i32) {
    let Tables { scrolls, colors, spans } = tables;
    let step = Angle::from_bits(size as u16 * 97);
    let bands = [(0, fixed!(0.5)), (size, fixed!(1)), (2 * size, fixed!(2))];
    let stops = [(0, Color::RED), (size, Color::BLUE), (160, Color::WHITE)];
    match kind {
        0 => raster::wave(&mut scrolls[..count], Fixed::from_int(size), Angle::ZERO, step),
        1 => raster::bands(&mut scrolls[..count], size, &bands),
        2 => raster::gradient(&mut colors[..count], &stops),
        _ => raster::circle(&mut spans[..count], vec2(120, 80), size as u16),
    }
}

#[inline(never)]
fn from_rom(tables: &mut Tables, kind: usize, count: usize, size: i32) {
    fill(tables, kind, count, size);
}

#[vblank::iwram]
fn from_iwram(tables: &mut Tables, kind: usize, count: usize, size: i32) {
    fill(tables, kind, count, size);
}

fn cycles(watch: &Stopwatch<'_, 2, 3>, work: impl FnOnce()) -> u32 {
    let start = watch.cycles();
    work();
    watch.cycles() - start
}

#[vblank::test]
fn a_preset_costs_by_the_line_whatever_it_draws(mut gba: Gba) {
    let watch = &Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    let tables = &mut Tables { scrolls: [0; _], colors: [Color(0); _], spans: [Span::EMPTY; _] };
    for (kind, per_line) in [27, 2, 27, 38].into_iter().enumerate() {
        for count in [1, 47, 160] {
            for size in [1, 7, 60, 80, 150, 600] {
                let rom = cycles(watch, || from_rom(tables, black_box(kind), count, size));
                let iwram = cycles(watch, || from_iwram(tables, black_box(kind), count, size));
                let most = 1200 + per_line * count as u32;
                assert!(rom.max(iwram) <= most, "{kind} of {size} on {count}: {rom} and {iwram}");
            }
        }
    }
}

#[vblank::test]
fn new_values_for_a_split_cost_by_the_write(mut gba: Gba) -> Result<(), Error> {
    let palette = Palette::load_at(&mut gba.display, Plane::Sprites, 0, &[Color::RED; 32])?;
    let watch = &Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    for count in [1, 2, 16, 32] {
        let mut split = Split::new(&mut gba.display, 50)?;
        let colors = &[Color::BLUE; 32][..count];
        split.set_colors(&palette, 0, colors)?;
        let again = cycles(watch, || split.set_colors(&palette, 0, colors).unwrap());
        let moved = cycles(watch, || split.set_line(51).unwrap());
        assert!(again <= 700 + 260 * count as u32 && moved <= 400 + 70 * count as u32);
    }
    Ok(())
}
