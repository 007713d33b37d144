//! Rectangles and positions at the ends of `i32`, which must clip alike with and without overflow
//! checks.

use core::hint::black_box;

use vblank::hw::mmio;
use vblank::prelude::*;
use vblank::room::Collision;
use vblank::video::background::MapSize;
use vblank::video::sprite::{Part, Picture};
use vblank::video::{Cell, Depth, Pixels, Span, TileData, Tiles, Window};

pub const NUMBERS: [i32; 6] = [i32::MIN, -70, 0, 90, i32::MAX - 1, i32::MAX];

pub fn points() -> impl Iterator<Item = Vec2<i32>> {
    NUMBERS.into_iter().flat_map(|x| NUMBERS.map(|y| black_box(vec2(x, y))))
}

/// Each start with each length, the same both ways.
pub fn rectangles() -> impl Iterator<Item = Rect<i32>> {
    points().map(|Vec2 { x: start, y: len }| Rect::new(start, start, len, len))
}

#[vblank::test]
fn a_window_of_any_area_opens(mut gba: Gba) {
    for area in rectangles() {
        gba.display.set_window(Window::First, area, Layers::ALL);
    }
    gba.display.commit();
    assert!(mmio::DISPCNT.read().enable_win0());
}

#[vblank::test]
fn a_far_circle_is_empty() {
    let mut lines = [Span::EMPTY; 4];
    for center in points() {
        raster::circle(&mut lines, center, 100);
        let is_far = center.x.unsigned_abs() > 1000 || center.y.unsigned_abs() > 1000;
        assert!(!is_far || lines == [Span::EMPTY; 4], "{center}");
    }
}

#[vblank::test]
fn a_camera_stops_at_its_bounds_however_far_the_target_is() {
    for target in points() {
        let mut camera = Camera::new(vec2(1000, 1000));
        let nearest = |at: i32, screen: i64| (i64::from(at) - screen / 2).clamp(0, 1000 - screen);
        let expected = vec2(nearest(target.x, 240) as i32, nearest(target.y, 160) as i32);
        camera.center_on(target);
        assert_eq!(camera.position(), expected);
        camera.set_dead_zone(vec2(i32::MAX, i32::MAX));
        camera.follow(target);
        assert_eq!(camera.position(), expected);
        let screen = Rect::new(0, 0, 240, 160);
        assert_eq!(screen.contains(camera.to_screen(target)), screen.contains(target));
    }
    for bounds in rectangles().filter(|bounds| bounds.width > 240) {
        let mut camera = Camera::new(vec2(i32::MIN, i32::MAX));
        camera.set_bounds(bounds);
        camera.set_lag(4);
        camera.shake(255, 100);
        for target in points() {
            camera.follow(target);
            let is_pinned = bounds.x == i32::MAX;
            assert!(is_pinned || bounds.contains(camera.position()), "{bounds:?} {target}");
        }
    }
}

fn attribute_0(entry: usize) -> u16 {
    // SAFETY: OAM has 128 entries of four halfwords, and can be read.
    unsafe { (0x0700_0000 as *const u16).add(4 * entry).read_volatile() }
}

#[vblank::test]
fn a_far_sprite_is_culled(mut gba: Gba) -> Result<(), Error> {
    static SQUARE: SpriteSheet = SpriteSheet::new(
        8,
        8,
        TileData::new(Depth::Colors16, Pixels::new(&[0x1111_1111; 8])),
        &[Color::RED; 2],
        &[Picture::new(0, &[Part::new(0, 0, 8, 8, 0)])],
    );
    let sprite = Sprite::load(&mut gba.display, &SQUARE)?;
    for position in points() {
        gba.display.draw(sprite.at(position).flip_x(true))?;
        gba.display.draw(sprite.centered_at(position))?;
        let turned = sprite.centered_at(position).transform(vblank::math::Matrix::IDENTITY);
        gba.display.draw(turned.double_size())?;
    }
    gba.display.commit();
    // Four of the points are on screen. A hidden entry has only the upper of these two bits.
    let is_shown = |entry| attribute_0(entry) & 0x300 != 0x200;
    assert_eq!((0..128).filter(|&entry| is_shown(entry)).count(), 3 * 4);
    Ok(())
}

#[vblank::test]
fn a_far_cell_wraps_around_its_map(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let tiles = Tiles::new(display, Depth::Colors16, 2)?;
    let colors = Palette::load(display, Plane::Backgrounds, &[])?;
    let mut background = Background::new(display, &tiles, &colors, MapSize::Small)?;
    points().for_each(|pixel| background.set_scroll(pixel));
    background.fill(Rect::new(i32::MAX, i32::MIN, 2, 1), Cell::new(1))?;
    display.commit();
    let map = 1024 * usize::from(mmio::BG0CNT.read().screenblock());
    let tile = |x| mmio::VRAM.index(map + x).read() & 1023;
    assert_eq!([tile(0), tile(31)], [tile(1) + 1; 2]);
    Ok(())
}

#[vblank::test]
fn far_from_a_room_there_is_nothing(mut gba: Gba) -> Result<(), Error> {
    static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
    let mut room = Room::load(&mut gba.display, &CELLAR)?;
    let whole = Rect::at(Vec2::ZERO, CELLAR.size());
    for area in rectangles() {
        let expected = area.intersection(whole).map_or(0, |part| room.touching(part).count());
        assert_eq!(room.touching(area).count(), expected);
    }
    for far in points().filter(|at| at.x.unsigned_abs().max(at.y.unsigned_abs()) > 1000) {
        assert_eq!((room.collision_at(far), room.kind_at(far)), (Collision::Open, ""));
        assert_eq!(room.cell(0, far), None);
        room.set_scroll(far)?;
        let corner = far.map(Fixed::from_bits);
        let moved = room.move_box(Rect::at(corner, vec2(8, 8).to_fixed()), vec2(3, 3).to_fixed());
        assert!(!moved.right && !moved.floor);
        // It does not wrap around to the other end.
        assert!(moved.position.x >= corner.x && moved.position.y >= corner.y, "{far}");
    }
    Ok(())
}
