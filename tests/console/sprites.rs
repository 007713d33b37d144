//! What reaches OAM, read back from it.

use core::hint::black_box;

use vblank::hw::mmio;
use vblank::hw::types::ObjDisplayStyle;
use vblank::math::{Matrix, Rng, Transform};
use vblank::prelude::*;
use vblank::video::sprite::{DrawError, Part, Picture, Placed, SharedMatrix};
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

#[vblank::test]
fn the_order_is_priority_then_depth_then_as_drawn(mut gba: Gba) -> Result<(), Error> {
    const PRIORITIES: [Priority; 4] =
        [Priority::Front, Priority::Near, Priority::Far, Priority::Back];
    let display = &mut gba.display;
    let sprite = Sprite::load(display, &SQUARE)?;
    let mut rng = Rng::new(11);
    for spread in [0, 1, 4, 140, 252, 253, 255, 256, 257, 1000, 65_536] {
        for count in [2, 24, 25, 77, 128] {
            let least =
                if rng.range(0..2) == 0 { rng.range(-300..10) } else { rng.range(-32_768..32_768) };
            let priorities = rng.range(0..5);
            let mut keys = [(0, 0, 0); 128];
            let keys = &mut keys[..count];
            for (x, key) in (0..).zip(&mut *keys) {
                let mut placed = sprite.at(vec2(x, x));
                *key = (0, 0, x as u16);
                if priorities > 0 {
                    key.0 = rng.range(0..priorities);
                    placed = placed.priority(PRIORITIES[key.0 as usize]);
                }
                if spread > 0 {
                    key.1 = (least
                        + rng.range(-spread / 8..spread + spread / 8).clamp(0, spread - 1))
                        as i16;
                    placed = placed.depth(key.1);
                }
                display.draw(placed)?;
            }
            display.commit();
            keys.sort_unstable();
            assert!(shown().eq(keys.iter().map(|key| key.2)), "{count} over {spread} from {least}");
        }
    }
    Ok(())
}

#[vblank::test]
fn repeated_pictures_of_either_depth_show_their_own_tiles(mut gba: Gba) -> Result<(), Error> {
    const PART: &[Part] = &[Part::new(0, 0, 8, 8, 0)];
    const PICTURES: &[Picture] = &[
        Picture::new(0, PART),
        Picture::new(3, PART),
        Picture::new(0, PART),
        Picture::new(1, PART),
    ];
    const DEEP: TileData = TileData::new(Depth::Colors256, *TILES.pixels());
    static SHEETS: [SpriteSheet; 2] = [
        SpriteSheet::new(8, 8, TILES, COLORS, PICTURES),
        SpriteSheet::new(8, 8, DEEP, COLORS, PICTURES),
    ];
    let display = &mut gba.display;
    for (sheet, step) in SHEETS.iter().zip([1, 2]) {
        let sprite = Sprite::load(display, sheet)?;
        (0..4).try_for_each(|picture| display.draw(sprite.at(vec2(0, 0)).picture(picture)))?;
        for position in [vec2(0, 0), vec2(999, 0)] {
            assert_eq!(display.draw(sprite.at(position).picture(4)), Err(DrawError::NoSuchPicture));
        }
        display.commit();
        let tile = |index| mmio::OBJ_ATTR2.index(index).read().tile_id();
        assert_eq!([1, 2, 3].map(|index| tile(index) - tile(0)), [3 * step, 0, step]);
    }
    Ok(())
}

#[vblank::test]
fn a_part_unlike_its_picture_flips_within_the_picture(mut gba: Gba) -> Result<(), Error> {
    static OFFSET: SpriteSheet =
        SpriteSheet::new(12, 24, TILES, COLORS, &[Picture::new(0, &[Part::new(1, 3, 16, 32, 0)])]);
    let display = &mut gba.display;
    let sprites = [Sprite::load(display, &OFFSET)?, Sprite::stream(display, &OFFSET)?];
    for (x, y) in [(50, 60), (0, 0), (-9, -20), (238, 156)] {
        for sprite in &sprites {
            for flips in 0..4 {
                display
                    .draw(sprite.at(vec2(x, y)).flip_x(flips & 1 != 0).flip_y(flips & 2 != 0))?;
            }
        }
        display.commit();
        let corners = [(1, 3), (-5, 3), (1, -11), (-5, -11)];
        for (index, (right, down)) in corners.into_iter().cycle().take(8).enumerate() {
            let (first, second) =
                (mmio::OBJ_ATTR0.index(index).read(), mmio::OBJ_ATTR1.index(index).read());
            assert_eq!(
                (second.x(), first.y()),
                ((x + right) as u16 & 511, (y + down) as u16 & 255)
            );
            assert_eq!((first.style(), second.hflip()), (ObjDisplayStyle::Normal, index & 1 != 0));
        }
    }
    Ok(())
}

#[vblank::test]
fn a_picture_that_no_commit_can_stream_says_so(mut gba: Gba) -> Result<(), Error> {
    static WORDS: [u32; 5120] = [1; _];
    static HUGE: SpriteSheet = SpriteSheet::new(
        64,
        64,
        TileData::new(Depth::Colors16, Pixels::new(&WORDS)),
        COLORS,
        &[Picture::new(0, &[Part::new(0, 0, 64, 64, 576)])],
    );
    let display = &mut gba.display;
    let sprite = Sprite::stream(display, &HUGE)?;
    display.commit();
    assert_eq!(display.draw(sprite.at(vec2(0, 0))), Err(DrawError::PictureTooLarge));
    display.blank(Color::BLACK);
    Ok(display.draw(sprite.at(vec2(0, 0)))?)
}

/// Down the screen as well as across, so that no line has more than the hardware can draw.
fn spot(x: u16) -> Vec2<i32> {
    vec2(x.into(), i32::from(x) * 37 % 128)
}

fn widened(by: u16) -> Matrix {
    Matrix { pa: vblank::math::Fixed16::from_bits(256 + by as i16), ..Matrix::IDENTITY }
}

/// `pa` and `pd` of the matrix of an entry of OAM.
fn diagonal(index: usize) -> [i16; 2] {
    let number = mmio::OBJ_ATTR1.index(index).read().affine_index().into();
    [mmio::OBJ_PA, mmio::OBJ_PD].map(|terms| terms.index(number).read().to_bits())
}

#[vblank::test]
fn a_shared_matrix_is_one_of_the_32_in_each_frame_that_shows_it(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let (square, pair) = (Sprite::load(display, &SQUARE)?, Sprite::load(display, &PAIR)?);
    let shared = SharedMatrix::new(widened(100));
    for others in [0, 30, 5, 32, 0] {
        for x in 0..others {
            display.draw(square.at(spot(x)).transform(widened(x)))?;
        }
        let placed = square.at(spot(40)).shared_transform(&shared);
        if others == 32 {
            assert_eq!(display.draw(placed), Err(DrawError::TooManyMatrices));
            display.draw(placed.expendable())?;
            display.commit();
            assert_eq!(shown().count(), 32);
            continue;
        }
        for placed in [placed, placed.flip_x(true), placed, placed.transform(widened(100))] {
            display.draw(placed)?;
        }
        display.draw(pair.at(spot(41)).shared_transform(&shared))?;
        display.commit();
        let diagonals = [0, 1, 2, 3, 4, 5].map(|index| diagonal(usize::from(others) + index));
        assert_eq!(diagonals, [356, -356, 356, 356, 356, 356].map(|pa| [pa, 256]));
    }
    Ok(())
}

#[vblank::test]
fn kept_sprites_stay_behind_new_ones_until_dropped(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    display.keep_sprites();
    display.commit();
    let (square, pair) = (Sprite::load(display, &SQUARE)?, Sprite::load(display, &PAIR)?);
    display.keep_sprites();
    display.commit();
    assert_eq!(shown().count(), 0);

    let blue = Palette::load(display, Plane::Sprites, &[Color::BLUE; 16])?;
    let passing = Sprite::load(display, &SQUARE)?;
    display.draw(square.at(spot(1)).depth(5).transform(widened(7)))?;
    display.draw(pair.at(spot(2)).depth(-5))?;
    display.draw(square.at(spot(3)).priority(Priority::Far).palette(&blue))?;
    display.draw(passing.at(spot(4)))?;
    display.commit();
    drop(passing);
    for cursor in 10..13 {
        display.draw(square.at(spot(cursor)).transform(widened(cursor)).depth(9))?;
        display.keep_sprites();
        display.draw(square.at(spot(20)).priority(Priority::Near))?;
        display.commit();
        assert!(shown().eq([cursor, 2, 2, 1, 20, 3]));
        assert_eq!([diagonal(0)[0], diagonal(3)[0]], [256 + cursor as i16, 263]);
    }
    drop((pair, blue));
    for _ in 0..2 {
        display.keep_sprites();
        display.commit();
        assert!(shown().eq([1]));
    }
    display.commit();
    display.keep_sprites();
    display.commit();
    assert_eq!(shown().count(), 0);
    Ok(())
}

#[vblank::test]
fn kept_pictures_give_way_whole_and_come_back(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let (square, pair) = (Sprite::load(display, &SQUARE)?, Sprite::load(display, &PAIR)?);
    (0..64).try_for_each(|x| display.draw(pair.at(spot(x))))?;
    display.commit();
    display.keep_sprites();
    display.draw(square.at(spot(99)))?;
    display.commit();
    assert!(shown().eq([99].into_iter().chain((0..126).map(|part| part / 2))));
    assert_eq!(display.dropped_sprites(), 2);
    display.keep_sprites();
    display.commit();
    assert_eq!((shown().count(), display.dropped_sprites()), (128, 0));
    Ok(())
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Importance {
    Expendable,
    Ordinary,
    Pinned,
}

impl Importance {
    fn of(self, placed: Placed<'_>) -> Placed<'_> {
        match self {
            Self::Expendable => placed.expendable(),
            Self::Ordinary => placed,
            Self::Pinned => placed.pinned(),
        }
    }
}

#[vblank::test(frames = 900)]
fn the_least_important_give_way_and_pictures_show_whole(mut gba: Gba) -> Result<(), Error> {
    use Importance::*;
    let display = &mut gba.display;
    let sprites = [Sprite::load(display, &SQUARE)?, Sprite::load(display, &PAIR)?];
    let mut rng = Rng::new(13);
    for scene in 0..24 {
        let flicker = scene % 2 == 1;
        display.set_flicker(flicker);
        // Each draw has an x of its own, a number of parts, an importance, and perhaps a matrix.
        let expendable_share = rng.range(0..10);
        let draws: [_; 200] = core::array::from_fn(|_| {
            let importance = match rng.range(0..12) {
                11 => Pinned,
                share if share < expendable_share => Expendable,
                _ => Ordinary,
            };
            (rng.range(1..3) as usize, importance, rng.range(0..8) == 0)
        });
        let draws = &draws[..rng.range(90..201) as usize];
        let mut was_seen = [false; 200];
        for _ in 0..if flicker { 5 } else { 1 } {
            let mut is_accepted = [false; 200];
            let mut needed = 0;
            for (x, &(parts, importance, is_turned)) in draws.iter().enumerate() {
                let placed = importance.of(sprites[parts - 1].at(spot(x as u16)));
                let placed = if is_turned { placed.transform(Matrix::IDENTITY) } else { placed };
                let has_room = needed + parts <= if flicker { 384 } else { 128 };
                is_accepted[x] = display.draw(placed).is_ok();
                assert_eq!(is_accepted[x], has_room || importance != Ordinary, "{scene}: {x}");
                needed += if is_accepted[x] && importance != Expendable { parts } else { 0 };
            }
            display.commit();

            let mut parts_shown = [0; 200];
            shown().for_each(|x| parts_shown[usize::from(x)] += 1);
            assert!(shown().is_sorted());
            let (mut least_shown, mut most_missing, mut missing) = (Pinned, Expendable, 0);
            for (x, &(parts, importance, _)) in draws.iter().enumerate() {
                was_seen[x] |= parts_shown[x] != 0;
                if parts_shown[x] != 0 {
                    assert!(parts_shown[x] == parts && is_accepted[x], "{scene}: {x}");
                    least_shown = if importance < least_shown { importance } else { least_shown };
                } else if is_accepted[x] {
                    assert!(importance != Pinned && shown().count() >= 127, "{scene}: {x}");
                    most_missing =
                        if importance > most_missing { importance } else { most_missing };
                    missing += if importance == Ordinary { parts } else { 0 };
                }
            }
            assert!(most_missing <= least_shown, "{scene}");
            assert_eq!(display.dropped_sprites(), missing);
        }
        let mut turns = draws.iter().zip(was_seen);
        assert!(!flicker || turns.all(|(draw, was_seen)| was_seen || draw.1 == Expendable));
    }
    Ok(())
}
