//! Backgrounds of every size, the bitmap modes, and how layers combine. A shows the next case.

use embedded_graphics_core::pixelcolor::Bgr555;
use embedded_graphics_core::prelude::{DrawTarget, Pixel, Point, Size};
use embedded_graphics_core::primitives::Rectangle;
use vblank::input::Keypad;
use vblank::math::{BgAffine, Fixed16, Matrix};
use vblank::prelude::*;
use vblank::video::background::{AffineSize, MapSize};
use vblank::video::bitmap::{Bitmap, Index, Mode, Mode3, Mode4, Mode5};
use vblank::video::{
    AffineBackground, Alpha, BitmapImage, Blend, Cell, Depth, Pixels, Tiles, Window,
};

fn show(display: &mut Display, keys: &mut Keypad) {
    display.commit();
    info!("shown");
    while !keys.poll().pressed(Key::A) {
        display.commit();
    }
}

/// Entry `n` is colour number `n`, and tile `n` is all index `n`, for `n` under 16.
fn flat_tiles(display: &mut Display, depth: Depth) -> Result<(Tiles, Palette), Error> {
    let colors: [_; 16] = core::array::from_fn(|index| Color(index as u16));
    let palette = match depth {
        Depth::Colors16 => Palette::load(display, Plane::Backgrounds, &colors)?,
        Depth::Colors256 => Palette::load_at(display, Plane::Backgrounds, 0, &colors)?,
    };
    let tiles = Tiles::new(display, depth, 16)?;
    for tile in 0..16 {
        let word = tile * if depth == Depth::Colors16 { 0x1111_1111 } else { 0x0101_0101 };
        tiles.write(tile as usize, &[word; 16][..depth.words_per_tile()])?;
    }
    Ok((tiles, palette))
}

/// Tile 1 all over, and a rectangle of 5 by 3 other tiles across the map's corner, through the
/// queue. The screen's centre shows that corner.
#[vblank::test]
fn maps(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let _elsewhere = Tiles::new(display, Depth::Colors16, 5)?;
    let patch: [u8; 15] = core::array::from_fn(|index| 15 - index as u8);
    let sizes = [
        (MapSize::Small, 32, 32),
        (MapSize::Wide, 64, 32),
        (MapSize::Tall, 32, 64),
        (MapSize::Large, 64, 64),
    ];
    for ((size, width, height), depth) in
        sizes.into_iter().zip([Depth::Colors16, Depth::Colors256].into_iter().cycle())
    {
        display.blank(Color::BLACK);
        let (tiles, palette) = flat_tiles(display, depth)?;
        let mut background = Background::new(display, &tiles, &palette, size)?;
        background.fill(Rect::new(0, 0, width, height), Cell::new(1))?;
        display.commit();
        background.set_cells(Rect::new(-3, -1, 5, 3), &patch.map(|tile| Cell::new(tile.into())))?;
        background.set_scroll(vec2(8 * width - 120, 8 * height - 80));
        show(display, &mut gba.keys);
    }
    for size in
        [AffineSize::Cells16, AffineSize::Cells32, AffineSize::Cells64, AffineSize::Cells128]
    {
        display.blank(Color::BLACK);
        let (tiles, palette) = flat_tiles(display, Depth::Colors256)?;
        let mut background = AffineBackground::new(display, &tiles, &palette, size)?;
        background.fill(Rect::new(0, 0, size as i32, size as i32), 1)?;
        display.commit();
        background.set_cells(Rect::new(-3, -1, 5, 3), &patch)?;
        background.set_wrap(true);
        background.set_transform(BgAffine::new(Matrix::IDENTITY, vec2(fixed!(-120), fixed!(-80)))?);
        show(display, &mut gba.keys);
    }
    Ok(())
}

fn paint<M: Mode>(bitmap: &mut Bitmap<M>, pixel: fn(u8) -> M::Pixel, paint: fn(u8) -> M::Paint) {
    bitmap.fill(Rect::new(-5, -5, 500, 500), pixel(1));
    bitmap.fill(Rect::new(3, 2, 8, 4), pixel(2));
    bitmap.set_pixel(vec2(21, 9), pixel(3));
    bitmap.set_pixel(vec2(-1, 9), pixel(3));
    let Ok(()) =
        bitmap.fill_solid(&Rectangle::new(Point::new(151, 120), Size::new(300, 300)), paint(4));
    let Ok(()) = bitmap
        .draw_iter([Pixel(Point::new(30, 30), paint(5)), Pixel(Point::new(240, 0), paint(5))]);
}

/// The same drawing in modes 3, 4 and 5. The paged modes then draw on without flipping.
#[vblank::test]
fn bitmaps(mut gba: Gba) -> Result<(), Error> {
    static DIRECT: BitmapImage =
        BitmapImage::new(vec2(3, 2), &[], Pixels::new(&[0x7_0006, 0x9_0008, 0xB_000A]));
    static INDEXED: BitmapImage =
        BitmapImage::new(vec2(3, 2), &[Color(0)], Pixels::new(&[0x0908_0706, 0x0B0A]));
    let (display, keys) = (&mut gba.display, &mut gba.keys);
    let (color, red) = (|n: u8| Color(n.into()), |n| Bgr555::new(n, 0, 0));
    let _palette = Palette::load_at(
        display,
        Plane::Backgrounds,
        0,
        &core::array::from_fn::<_, 16, _>(|n| color(n as u8)),
    )?;
    {
        let mut bitmap = Bitmap::<Mode3>::new(display)?;
        paint(&mut bitmap, color, red);
        bitmap.draw(&DIRECT, vec2(-1, 50))?;
        show(display, keys);
    }
    display.blank(Color::BLACK);
    {
        let mut bitmap = Bitmap::<Mode4>::new(display)?;
        paint(&mut bitmap, |n| n, Index);
        bitmap.draw(&INDEXED, vec2(-1, 50))?;
        bitmap.flip();
        display.commit();
        bitmap.fill(Rect::new(0, 0, 240, 160), 12);
        show(display, keys);
        bitmap.flip();
        show(display, keys);
    }
    display.blank(Color::BLACK);
    let mut bitmap = Bitmap::<Mode5>::new(display)?;
    paint(&mut bitmap, color, red);
    bitmap.draw(&DIRECT, vec2(-1, 50))?;
    bitmap.flip();
    display.commit();
    bitmap.fill(Rect::new(0, 0, 240, 160), Color(12));
    show(display, keys);
    Ok(())
}

/// Stripes of tiles 8 and 12 over a backdrop of 20: in windows, blended, and in a mosaic.
#[vblank::test]
fn composed(mut gba: Gba) -> Result<(), Error> {
    let (display, keys) = (&mut gba.display, &mut gba.keys);
    let (tiles, palette) = flat_tiles(display, Depth::Colors256)?;
    let mut stripes = AffineBackground::new(display, &tiles, &palette, AffineSize::Cells32)?;
    for x in 0..32 {
        stripes.fill(Rect::new(x, 0, 1, 32), 8 + 4 * (x as u8 & 1))?;
    }
    let matrix = Matrix { pd: Fixed16::ZERO, ..Matrix::IDENTITY };
    stripes.set_transform(BgAffine::new(matrix, vec2(Fixed::ZERO, Fixed::ZERO))?);
    let top = stripes.layer();
    display.set_backdrop(Color(20));
    display.set_blend(Blend::Alpha { top, bottom: Layers::BACKDROP, alpha: Alpha::opacity(4) });
    display.set_window(Window::First, Rect::new(-10, 20, 60, 300), Layers::NONE);
    display.set_window(Window::Second, Rect::new(30, -4, 400, 50), top | Layers::BLEND);
    display.set_outside_windows(top);
    show(display, keys);
    display.close_window(Window::First);
    display.close_window(Window::Second);
    display.set_blend(Blend::Darken { layers: top, level: 8 });
    stripes.set_mosaic(true);
    display.set_mosaic(vec2(12, 1), vec2(1, 1));
    show(display, keys);
    display.blank(Color(7));
    info!("shown");
    Ok(())
}
