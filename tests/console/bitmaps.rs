//! Drawing on bitmaps, against models that set one pixel at a time.

use embedded_graphics_core::prelude::{DrawTarget, Point, Size};
use embedded_graphics_core::primitives::Rectangle;
use vblank::include_bitmap;
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::video::bitmap::{Bitmap, Index, Mode, Mode3, Mode4, Mode5, TRANSPARENT};
use vblank::video::{BitmapImage, Pixels};

use crate::extremes::{points, rectangles};

/// Bytes of 0, 1, 128 and 129, so that transparent pixels are common and have near misses.
static WORDS: [u32; 512] = {
    let mut words = [0; _];
    let mut at = 0;
    while at < words.len() {
        let noise = (at as u32 + 1).wrapping_mul(0x9E37_79B9);
        words[at] = (noise ^ noise >> 13).wrapping_mul(0x85EB_CA6B) & 0x8181_8181;
        at += 1;
    }
    words
};

/// A mode, with a way to make its pixels from numbers.
trait Tried: Mode<Pixel: PartialEq + core::fmt::Debug> + Sized {
    fn pixel(number: u16) -> Self::Pixel;
}

impl Tried for Mode3 {
    fn pixel(number: u16) -> Color {
        Color(number)
    }
}

impl Tried for Mode4 {
    fn pixel(number: u16) -> u8 {
        number as u8
    }
}

impl Tried for Mode5 {
    fn pixel(number: u16) -> Color {
        Color(number)
    }
}

const PAPER: u16 = 0x2A55;
const INK: u16 = 0x13C7;

/// Clears `area` and a margin, draws, and compares them with `model`, which gives the pixels drawn.
#[track_caller]
fn check<M: Tried>(
    bitmap: &mut Bitmap<M>,
    area: Rect<i32>,
    draw: impl FnOnce(&mut Bitmap<M>),
    model: impl Fn(Vec2<i32>) -> Option<u16>,
) {
    let around = Rect::new(area.x - 4, area.y - 1, area.width + 8, area.height + 2);
    bitmap.fill(around, M::pixel(PAPER));
    draw(bitmap);
    for y in around.y..around.bottom() {
        for at in (around.x..around.right()).map(|x| vec2(x, y)) {
            let on_page = Rect::at(vec2(0, 0), M::SIZE).contains(at);
            let expected = on_page.then(|| M::pixel(model(at).unwrap_or(PAPER)));
            assert_eq!(bitmap.pixel(at), expected, "{at} of {area:?}");
        }
    }
}

/// A place for something of `size`, which is cut by an edge of the page about half of the time.
fn place<M: Mode>(rng: &mut Rng, size: Vec2<i32>) -> Rect<i32> {
    let mut along = |len: i32, page: i32| match rng.range(0..6) {
        0 => rng.range(-len..=0),
        1 => page + rng.range(-len..=0),
        _ => rng.range(0..page),
    };
    Rect::at(vec2(along(size.x, M::SIZE.x), along(size.y, M::SIZE.y)), size)
}

fn pictures_and_rectangles<M: Tried>(display: &mut Display) {
    let bitmap = &mut Bitmap::<M>::new(display).unwrap();
    let bytes = size_of::<M::Pixel>();
    let colors: &[Color] = if bytes == 1 { &[Color::RED] } else { &[] };
    let mut rng = Rng::new(3);
    for width in (1..=44).chain(1..=12) {
        let area = place::<M>(&mut rng, vec2(width, 4));
        let image =
            BitmapImage::new(area.size(), colors, Pixels::new(&WORDS[..width as usize * bytes]));
        let source = |at: Vec2<i32>| {
            let index = ((at.y - area.y) * width + at.x - area.x) as usize;
            area.contains(at).then(|| match bytes {
                1 => bytemuck::cast_slice::<_, u8>(&WORDS)[index].into(),
                _ => bytemuck::cast_slice::<_, u16>(&WORDS)[index],
            })
        };
        check(bitmap, area, |page| page.draw(&image, area.position()).unwrap(), source);
        let key = source(area.position()).unwrap();
        let except =
            |page: &mut Bitmap<M>| page.draw_except(&image, area.position(), M::pixel(key));
        check(bitmap, area, |page| except(page).unwrap(), |at| source(at).filter(|&it| it != key));
        check(bitmap, area, |page| page.fill(area, M::pixel(INK)), |at| source(at).map(|_| INK));
    }
    let area = Rect::new(0, -1, M::SIZE.x, 3);
    let words = &WORDS[..3 * M::SIZE.x as usize * bytes / 4];
    bitmap.draw(&BitmapImage::new(area.size(), colors, Pixels::new(words)), vec2(0, -1)).unwrap();
    assert_eq!(bitmap.pixel(vec2(0, 1)), Some(M::pixel(words[2 * words.len() / 3] as u16)));
}

/// Unit tests compare the shapes with `embedded-graphics`. These are the ones with plain formulas.
fn shapes<M: Tried>(display: &mut Display) {
    let bitmap = &mut Bitmap::<M>::new(display).unwrap();
    let ink = M::pixel(INK);
    let mut rng = Rng::new(4);
    for reach in 2..12 {
        let area = place::<M>(&mut rng, vec2(1, 1) * (2 * reach + 1));
        let center = area.center();
        let inside = |at: Vec2<i32>| 4 * (at - center).dot(at - center) < area.width.pow(2);
        let disc = |page: &mut Bitmap<M>| page.fill_disc(center, reach as u16, ink);
        check(bitmap, area, disc, |at| inside(at).then_some(INK));

        let corners = [vec2(-1, -1), vec2(1, 1), vec2(-1, 1)].map(|way| center + way * reach);
        let inside = |at: Vec2<i32>| area.contains(at) && at.x - area.x <= at.y - area.y;
        check(
            bitmap,
            area,
            |page| page.fill_triangle(corners, ink),
            |at| inside(at).then_some(INK),
        );

        // With an odd length, no pixel is exactly half way.
        let way = vec2(reach | 1, rng.range(-reach..=reach)) * (2 * rng.range(0..2) - 1);
        let way = if reach % 2 == 0 { way } else { vec2(way.y, way.x) };
        let on_line = |at: Vec2<i32>| {
            let offset = at - center;
            let along = if reach % 2 == 0 { offset.x * way.x } else { offset.y * way.y };
            (0..=(reach | 1).pow(2)).contains(&along) && 2 * offset.cross(way).abs() < reach | 1
        };
        check(
            bitmap,
            area,
            |page| page.draw_line(center, center + way, ink),
            |at| on_line(at).then_some(INK),
        );
    }
}

#[vblank::test(frames = 1200)]
fn every_mode_draws_what_the_models_do(mut gba: Gba) {
    let display = &mut gba.display;
    pictures_and_rectangles::<Mode3>(display);
    pictures_and_rectangles::<Mode4>(display);
    pictures_and_rectangles::<Mode5>(display);
    shapes::<Mode3>(display);
    shapes::<Mode4>(display);
    shapes::<Mode5>(display);
}

#[vblank::test]
fn extreme_areas_and_positions_are_clipped(mut gba: Gba) -> Result<(), Error> {
    let mut bitmap = Bitmap::<Mode4>::new(&mut gba.display)?;
    for (area, ink) in rectangles().zip(1..) {
        bitmap.fill(area, ink);
        for at in [0, 19, 20, 89, 90, 159] {
            let start = i64::from(area.x);
            let inside = (start..start + i64::from(area.width)).contains(&i64::from(at));
            assert_eq!(bitmap.pixel(vec2(at, at)) == Some(ink), inside, "{area:?}");
        }
    }
    let everything = Rectangle::new(Point::new(i32::MIN, -1), Size::new(u32::MAX, u32::MAX));
    let Ok(()) = bitmap.fill_solid(&everything, Index(77));
    let image = BitmapImage::new(vec2(4, 4), &[Color::RED], Pixels::new(&WORDS[..4]));
    for far in points().filter(|at| at.x.unsigned_abs().max(at.y.unsigned_abs()) > 1000) {
        bitmap.draw(&image, far)?;
        bitmap.draw_except(&image, far, 5)?;
        bitmap.set_pixel(far, 1);
        bitmap.fill_disc(far, u16::MAX, 1);
        bitmap.draw_line(far, far, 1);
        assert_eq!(bitmap.pixel(far), None);
    }
    assert!((0..160).all(|y| (0..240).all(|x| bitmap.pixel(vec2(x, y)) == Some(77))));
    bitmap.draw_line(vec2(i32::MIN, i32::MIN), vec2(i32::MAX, i32::MAX), 2);
    assert!((0..160).all(|n| bitmap.pixel(vec2(n, n)) == Some(2)));
    Ok(())
}

#[vblank::test]
fn reading_follows_the_page_being_drawn(mut gba: Gba) -> Result<(), Error> {
    let mut bitmap = Bitmap::<Mode4>::new(&mut gba.display)?;
    for (ink, two_frames_ago) in [(1, 0), (2, 0), (3, 1), (4, 2)] {
        assert_eq!(bitmap.pixel(vec2(7, 7)), Some(two_frames_ago));
        bitmap.set_pixel(vec2(7, 7), ink);
        bitmap.flip();
        assert_eq!(bitmap.pixel(vec2(7, 7)), Some(ink));
        gba.display.commit();
    }
    Ok(())
}

#[vblank::test]
fn an_included_picture_keeps_its_transparency(mut gba: Gba) -> Result<(), Error> {
    static DIRECT: BitmapImage = include_bitmap!("tests/assets/art/banks.png", keep_transparency);
    static INDEXED: BitmapImage = include_bitmap!("tests/assets/art/banks.png", colors = 256);
    let mut bitmap = Bitmap::<Mode3>::new(&mut gba.display)?;
    bitmap.fill(Rect::new(0, 0, 240, 160), Color(PAPER));
    bitmap.draw_except(&DIRECT, vec2(0, 0), TRANSPARENT)?;
    let indices: &[u8] = bytemuck::cast_slice(INDEXED.pixels().words().unwrap());
    assert!(indices.contains(&0));
    for (at, &index) in (0..).zip(indices) {
        let expected = if index == 0 { Color(PAPER) } else { INDEXED.colors()[usize::from(index)] };
        assert_eq!(bitmap.pixel(vec2(at % 100, at / 100)), Some(expected));
    }
    Ok(())
}
