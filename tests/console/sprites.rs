//! What reaches OAM, read back from it.

use core::hint::black_box;

use vblank::hw::mmio;
use vblank::hw::types::ObjDisplayStyle;
use vblank::math::{Matrix, Transform};
use vblank::prelude::*;
use vblank::video::sprite::{Part, Picture};
use vblank::video::{Depth, Pixels, TileData};

const TILES: TileData = TileData::new(Depth::Colors16, Pixels::new(&[0x1111_1111; 64]));
const COLORS: &[Color] = &[Color::RED; 16];

static SQUARE: SpriteSheet =
    SpriteSheet::new(16, 16, TILES, COLORS, &[Picture::new(0, &[Part::new(0, 0, 16, 16, 0)])]);
/// Two squares, one above the other.
static PAIR: SpriteSheet = SpriteSheet::new(
    16,
    32,
    TILES,
    COLORS,
    &[Picture::new(0, &[Part::new(0, 0, 16, 16, 0), Part::new(0, 16, 16, 16, 4)])],
);

/// The x of each hardware sprite that is not hidden, from the front.
fn shown() -> impl Iterator<Item = u16> {
    let style = |index| mmio::OBJ_ATTR0.index(index).read().style();
    (0..128)
        .filter(move |&index| style(index) != ObjDisplayStyle::NotDisplayed)
        .map(|index| mmio::OBJ_ATTR1.index(index).read().x())
}

#[vblank::test]
fn a_draw_goes_with_its_palette_and_shows_no_later_one(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let sprite = Sprite::load(display, &PAIR)?;
    let blue = Palette::load(display, Plane::Sprites, &[Color::BLUE; 16])?;
    let shared = blue.clone();
    let unrelated = Palette::load_at(display, Plane::Backgrounds, 224, &[Color::BLUE; 16])?;
    display.draw(sprite.at(vec2(1, 0)).palette(&blue))?;
    drop((shared, unrelated));
    display.commit();
    assert!(shown().eq([1, 1]));

    display.draw(sprite.at(vec2(1, 0)).palette(&blue))?;
    display.draw(sprite.at(vec2(2, 0)))?;
    drop(blue);
    let green = Palette::load(display, Plane::Sprites, &[Color::GREEN; 16])?;
    display.draw(sprite.at(vec2(3, 0)).palette(&green))?;
    display.commit();
    assert!(shown().eq([2, 2, 3, 3]));
    Ok(())
}

#[vblank::test]
fn a_dropped_sprite_shows_no_later_tiles(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let kept = Sprite::load(display, &SQUARE)?;
    for load in [Sprite::load, Sprite::stream] {
        // While the display is blank, the next sprite takes the same tiles.
        display.blank(Color::BLACK);
        let dropped = load(display, &PAIR)?;
        display.draw(dropped.at(vec2(1, 0)).transform(Matrix::IDENTITY))?;
        display.draw(kept.at(vec2(2, 0)))?;
        drop(dropped);
        let later = load(display, &PAIR)?;
        display.draw(later.at(vec2(3, 0)))?;
        display.commit();
        assert!(shown().eq([2, 3, 3]));
    }
    Ok(())
}

#[vblank::test]
fn extreme_positions_are_off_screen(mut gba: Gba) -> Result<(), Error> {
    const FAR: [i32; 8] =
        [i32::MIN, i32::MIN + 7, -65_536, -512, 512, 65_536, i32::MAX - 7, i32::MAX];
    let display = &mut gba.display;
    let turned = Transform::IDENTITY.rotate(Angle::from_degrees(30)).matrix()?;
    for sheet in [&SQUARE, &PAIR] {
        let sprite = Sprite::load(display, sheet)?;
        for position in FAR.into_iter().flat_map(|far| [vec2(far, 9), vec2(9, far), vec2(far, far)])
        {
            for placed in [sprite.at(black_box(position)), sprite.centered_at(black_box(position))]
            {
                display.draw(placed)?;
                display.draw(placed.flip_x(true).flip_y(true))?;
                display.draw(placed.transform(turned).double_size())?;
            }
        }
        display.commit();
        assert_eq!(shown().count(), 0);
    }
    Ok(())
}
