//! Each capacity of the video system at its limit, and one past it.

use vblank::hw::mmio::{self, VCOUNT};
use vblank::math::{BgAffine, Fixed16, Matrix, Rng};
use vblank::prelude::*;
use vblank::room::{Metatile, Metatiles, RoomLayer};
use vblank::rt::irq::{self, Atomic, Interrupt};
use vblank::video::background::{AffineSize, MapSize};
use vblank::video::bitmap::{Bitmap, Mode3};
use vblank::video::palette::Flash;
use vblank::video::raster::RasterError;
use vblank::video::sprite::{Part, Picture};
use vblank::video::{AffineBackground, Cell, Depth, Pixels, TileData, Tiles, VideoError};

static WORDS: [u32; 2048] = [0x1234_5678; _];
/// A quarter of the sprites' VRAM.
static LARGE: SpriteSheet = SpriteSheet::new(
    8,
    8,
    TileData::new(Depth::Colors16, Pixels::new(&WORDS)),
    &[Color::RED; 16],
    &[Picture::new(0, &[Part::new(0, 0, 8, 8, 0)])],
);

#[vblank::ewram(zeroed)]
static TABLES: [Lines<Color>; 2] = [const { Lines::new() }; 2];

#[vblank::test]
fn sprite_vram_is_free_again_after_the_commit(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut sprites = [(); 4].map(|()| Some(Sprite::load(display, &LARGE).unwrap()));
    display.commit();
    sprites[1] = None;
    assert_eq!(Sprite::load(display, &LARGE).err(), Some(VideoError::SpriteVram(8192)));
    display.commit();
    Sprite::load(display, &LARGE)?;
    Ok(())
}

#[vblank::test]
fn a_bitmap_leaves_sprites_half_and_gives_the_mode_back(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let bitmap = Bitmap::<Mode3>::new(display)?;
    let _sprites = [Sprite::load(display, &LARGE)?, Sprite::load(display, &LARGE)?];
    assert!(Sprite::load(display, &LARGE).is_err());
    display.commit();
    drop(bitmap);
    display.blank(Color::BLACK);
    let (_background, _) = regular(display, MapSize::Large)?;
    Sprite::load(display, &LARGE)?;
    display.commit();
    assert_eq!(mmio::DISPCNT.read().video_mode(), vblank::hw::types::VideoMode::_0);
    Ok(())
}

fn regular(display: &mut Display, size: MapSize) -> Result<(Background, Tiles), VideoError> {
    let palette = Palette::load(display, Plane::Backgrounds, &[])?;
    let tiles = Tiles::new(display, Depth::Colors16, 1024)?;
    Ok((Background::new(display, &tiles, &palette, size)?, tiles))
}

#[vblank::test]
fn tiles_and_maps_fill_64_kib_exactly(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let too_many = VideoError::TooManyTiles { count: 1025, limit: 1024 };
    assert_eq!(Tiles::new(display, Depth::Colors16, 1025).err(), Some(too_many));
    let (first, tiles) = regular(display, MapSize::Large)?;
    let mut another = || Background::new(display, &tiles, first.palette(), MapSize::Large);
    let _others = [another()?, another()?, another()?];
    assert_eq!(another().err(), Some(VideoError::NoLayer));
    assert_eq!(Tiles::new(display, Depth::Colors16, 1).err(), Some(VideoError::BackgroundVram(32)));
    assert_eq!(display.reserve_vram(0xFFE0..0x1_0020).err(), Some(VideoError::VramTaken));
    Ok(())
}

#[vblank::test]
fn the_seventeenth_bank_is_refused_until_the_last_owner_of_one_goes(
    mut gba: Gba,
) -> Result<(), Error> {
    let mut load = || Palette::load(&mut gba.display, Plane::Sprites, &[Color::RED; 16]);
    let [first, _others @ ..] = [(); 16].map(|()| load().unwrap());
    let shared = first.clone();
    drop(first);
    assert_eq!(load().err(), Some(VideoError::Colors(16)));
    drop(shared);
    drop(load()?);
    Ok(())
}

#[vblank::test]
fn vram_holds_160_things_and_the_palettes_48(mut gba: Gba) {
    let display = &mut gba.display;
    let mut reserve = |n: u32| display.reserve_vram(32 * n..32 * n + 32).map(core::mem::forget);
    assert_eq!((0..160).try_for_each(&mut reserve), Ok(()));
    assert_eq!(reserve(160), Err(VideoError::TooManyLoaded));
    let mut load = |n| Palette::load_at(display, Plane::Sprites, n, &[]).map(core::mem::forget);
    assert_eq!((0..48).try_for_each(&mut load), Ok(()));
    assert_eq!(load(48), Err(VideoError::TooManyLoaded));
}

#[vblank::test]
fn the_queue_holds_8_kib_and_a_refused_write_leaves_nothing(mut gba: Gba) -> Result<(), Error> {
    let (mut background, tiles) = regular(&mut gba.display, MapSize::Small)?;
    gba.display.commit();
    tiles.write(1, &WORDS[8..])?;
    // It wraps around into two pieces, of which the first would fit.
    assert!(background.fill(Rect::new(24, 0, 17, 1), Cell::new(1)).is_err());
    tiles.write(0, &WORDS[..8])?;
    assert!(background.set_cell(vec2(0, 0), Cell::new(1)).is_err());
    assert_eq!(mmio::VRAM.index(4095).read(), 0);
    gba.display.commit();
    assert_eq!([0, 4095, 4096].map(|at| mmio::VRAM.index(at).read()), [0x5678, 0x1234, 0]);
    let map = 1024 * usize::from(mmio::BG0CNT.read().screenblock());
    assert!((0..32).all(|x| mmio::VRAM.index(map + x).read() & 1023 == 0));
    Ok(())
}

#[vblank::test]
fn a_flash_colours_only_its_own_entries_and_ends(mut gba: Gba) -> Result<(), Error> {
    static FLASH: Flash = Flash::new(&[1], &[&[Color::WHITE], &[]]);
    let display = &mut gba.display;
    let own = Palette::load_at(display, Plane::Sprites, 4, &[Color::RED; 2])?;
    let _neighbour = Palette::load_at(display, Plane::Sprites, 6, &[Color::BLUE])?;
    own.flash(&FLASH, 3)?;
    for second in [Color::WHITE, Color::RED, Color::WHITE, Color::RED, Color::RED] {
        display.commit();
        let shown = [4, 5, 6].map(|entry| mmio::OBJ_PALETTE.index(entry).read());
        assert_eq!(shown, [Color::RED, second, Color::BLUE]);
    }
    own.fade(Color::GREEN, 32)?;
    drop(own);
    let _next = Palette::load_at(display, Plane::Sprites, 4, &[Color::CYAN])?;
    display.commit();
    assert_eq!(mmio::OBJ_PALETTE.index(4).read(), Color::CYAN);
    Ok(())
}

#[vblank::test]
fn effects_that_clash_are_refused(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let palette = Palette::load_at(display, Plane::Sprites, 0, &[Color::RED; 64])?;
    let entry = |index| Target::color(&palette, index);
    let first = PerLine::new(display, entry(1), &TABLES[0])?;
    let taken = Some(RasterError::TargetTaken(0x0500_0202));
    assert_eq!(PerLine::new(display, entry(1), &TABLES[1]).err(), taken);
    assert_eq!(PerLine::new(display, entry(2), &TABLES[0]).err(), Some(RasterError::LinesTaken));
    let mut split = Split::new(display, 50)?;
    assert_eq!(split.set_colors(&palette, 0, &[Color::BLUE; 4]).err(), taken);
    // The refusal left none of its writes behind.
    drop(PerLine::new(display, entry(2), &TABLES[1])?);
    drop(first);
    split.set_colors(&palette, 0, &[Color::BLUE; 4])?;
    assert_eq!(PerLine::new(display, entry(1), &TABLES[0]).err(), taken);
    Ok(())
}

#[vblank::test]
fn splits_are_limited_in_number_writes_and_time(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let palette = Palette::load_at(display, Plane::Sprites, 0, &[Color::RED; 64])?;
    let mut splits = [10, 20, 30, 40].map(|line| Split::new(display, line).unwrap());
    assert_eq!(Split::new(display, 50).err(), Some(RasterError::TooManySplits));
    let too_slow = |result| matches!(result, Err(RasterError::TooSlow(225..)));
    assert!(too_slow(splits[0].set_colors(&palette, 0, &[Color::BLUE; 34])));
    splits[0].set_colors(&palette, 0, &[Color::BLUE; 32])?;
    splits[1].set_colors(&palette, 32, &[Color::GREEN; 32])?;
    assert_eq!(splits[2].set(Target::BACKDROP, Color::RED), Err(RasterError::TooManyWrites));
    assert!(too_slow(splits[1].set_line(10)));
    splits[1].set_line(11)?;
    display.commit();
    while VCOUNT.read() != 12 {}
    assert_eq!(
        [31, 63].map(|entry| mmio::OBJ_PALETTE.index(entry).read()),
        [Color::BLUE, Color::GREEN]
    );
    drop(splits);
    display.commit();
    while VCOUNT.read() != 12 {}
    assert_eq!(mmio::OBJ_PALETTE.index(63).read(), Color::RED);
    Ok(())
}

#[vblank::test]
fn the_queue_takes_256_writes_and_any_number_while_blank(mut gba: Gba) -> Result<(), Error> {
    let (mut background, _) = regular(&mut gba.display, MapSize::Large)?;
    let mut accepted = || {
        (0..300).take_while(|&n| background.set_cell(vec2(n, n / 64), Cell::new(1)).is_ok()).count()
    };
    assert_eq!(accepted(), 300);
    gba.display.commit();
    assert_eq!(accepted(), 256);
    assert_eq!(gba.display.queue_load(), 100);
    gba.display.commit();
    assert_eq!(gba.display.queue_load(), 0);
    gba.display.blank(Color::BLACK);
    assert_eq!(accepted(), 300);
    Ok(())
}

#[vblank::test(frames = 900)]
fn the_fullest_commit_ends_inside_vblank_on_a_slow_cartridge(mut gba: Gba) -> Result<(), Error> {
    static END_LINE: Atomic<u16> = Atomic::new(0);
    // SAFETY: slower wait states are always safe.
    unsafe { mmio::WAITCNT.as_mut_ptr().cast::<u16>().write_volatile(0x4303) };
    let display = &mut gba.display;
    let _mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    let (mut background, tiles) = regular(display, MapSize::Large)?;
    let colors = Palette::load_at(display, Plane::Backgrounds, 0, &[Color::RED; 64])?;
    let one_tile = Tiles::new(display, Depth::Colors256, 1)?;
    let mut affine = AffineBackground::new(display, &one_tile, &colors, AffineSize::Cells64)?;
    let sprite = Sprite::load(display, &LARGE)?;
    let _effects = [
        PerLine::new(display, Target::BACKDROP, &TABLES[0])?,
        PerLine::new(display, Target::color(&colors, 63), &TABLES[1])?,
    ];
    let mut splits = [10, 20, 30, 40].map(|line| Split::new(display, line).unwrap());
    for split in &mut splits {
        split.set_colors(&colors, 2, &[Color::BLUE; 16])?;
    }
    irq::attach(Interrupt::VBlank, || END_LINE.set(VCOUNT.read()))?;
    display.commit();
    for kind in 0..8 {
        let mut add = |n: i32| match kind {
            0 => tiles.write_static(0, &WORDS[..128]),
            1 => tiles.write(0, &WORDS[..64]),
            2 => background.fill(Rect::new(n, 0, 1, 64), Cell::new(1)),
            3 => background.fill(Rect::new(1, n, 31, 1), Cell::new(1)),
            4 => background.fill(Rect::new(n, 0, 3, 16), Cell::new(1)),
            5 => affine.fill(Rect::new(n, 0, 1, 32), 0),
            6 => affine.fill(Rect::new(0, n, 32, 1), 0),
            _ => background.set_cell(vec2(n, 0), Cell::new(1)),
        };
        assert!((0..300).any(|n| add(n).is_err()));
        for n in 0..128 {
            let matrix = Matrix { pb: Fixed16::from_bits(n as i16 % 32), ..Matrix::IDENTITY };
            display.draw(sprite.at(vec2(n, n)).transform(matrix).depth(-n as i16))?;
        }
        display.fade(Color::WHITE, kind + 1);
        display.commit();
        assert!((170..227).contains(&END_LINE.get()), "kind {kind}: line {}", END_LINE.get());
    }
    Ok(())
}

/// The first sprite colours on line 100 of the next frame.
fn colors_shown<const N: usize>(display: &mut Display) -> [Color; N] {
    display.commit();
    while VCOUNT.read() != 100 {}
    core::array::from_fn(|entry| mmio::OBJ_PALETTE.index(entry).read())
}

#[vblank::test]
fn the_latest_value_given_to_a_split_shows(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut expected = [Color::RED; 6];
    let palette = Palette::load_at(display, Plane::Sprites, 0, &expected)?;
    let (mut split, mut rng) = (Split::new(display, 50)?, Rng::new(3));
    for round in 0..40 {
        let first = rng.range(0..6);
        let some = first as usize..rng.range(first + 1..=6) as usize;
        expected[some.clone()].fill(Color(round));
        split.set_colors(&palette, some.start, &expected[some])?;
        assert_eq!(colors_shown(display), expected);
    }
    Ok(())
}

#[vblank::test]
fn raster_effects_end_with_their_palette_and_no_other(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let load = |display: &mut Display, first| {
        Palette::load_at(display, Plane::Sprites, first, &[Color::RED; 2])
    };
    let (freed, kept) = (load(display, 0)?, load(display, 2)?);
    let mut split = Split::new(display, 50)?;
    let mut paint = |palette, lines| -> Result<_, Error> {
        let mut effect = PerLine::new(display, Target::color(palette, 0), lines)?;
        effect.redraw(|lines| lines.fill(Color::GREEN));
        split.set_colors(palette, 1, &[Color::BLUE])?;
        Ok(effect)
    };
    let (ended, _running) = (paint(&freed, &TABLES[0])?, paint(&kept, &TABLES[1])?);
    let shared = freed.clone();
    drop(freed);
    assert_eq!(colors_shown(display), [Color::GREEN, Color::BLUE, Color::GREEN, Color::BLUE]);
    drop(shared);
    let _next = load(display, 0)?;
    assert_eq!(colors_shown(display), [Color::RED, Color::RED, Color::GREEN, Color::BLUE]);
    drop(ended);
    assert_eq!(colors_shown(display), [Color::RED, Color::RED, Color::GREEN, Color::BLUE]);

    let from_the_backdrop = Palette::load_at(display, Plane::Backgrounds, 0, &[Color::RED; 2])?;
    let _sky = PerLine::new(display, Target::BACKDROP, &TABLES[0])?;
    drop(from_the_backdrop);
    colors_shown::<0>(display);
    assert_eq!(mmio::BG_PALETTE.index(0).read(), Color::GREEN);
    Ok(())
}

#[vblank::test]
fn a_target_of_the_other_kind_of_background_is_refused(mut gba: Gba) -> Result<(), Error> {
    static SCROLL: Lines<i16> = Lines::new();
    let display = &mut gba.display;
    let (flat, _) = regular(display, MapSize::Large)?;
    let colors = Palette::load_at(display, Plane::Backgrounds, 0, &[Color::RED])?;
    let tile = Tiles::new(display, Depth::Colors256, 1)?;
    let turning = AffineBackground::new(display, &tile, &colors, AffineSize::Cells32)?;
    let (mut split, wrong) = (Split::new(display, 50)?, Some(RasterError::WrongLayer));
    assert_eq!(PerLine::new(display, Target::scroll_x(turning.layer()), &SCROLL).err(), wrong);
    assert_eq!(split.set(Target::scroll_y(turning.layer()), 1).err(), wrong);
    assert_eq!(split.set(Target::scroll(turning.layer()), vec2(1, 1)).err(), wrong);
    assert_eq!(split.set(Target::transform(flat.layer()), BgAffine::IDENTITY).err(), wrong);
    split.set(Target::transform(turning.layer()), BgAffine::IDENTITY)?;
    drop(PerLine::new(display, Target::scroll_x(flat.layer()), &SCROLL)?);
    Ok(())
}

#[vblank::test]
fn splits_above_the_screen_keep_their_order(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let palette = Palette::load_at(display, Plane::Sprites, 0, &[Color::RED])?;
    let (mut lower, mut upper) = (Split::new(display, 90)?, Split::new(display, 50)?);
    lower.set_colors(&palette, 0, &[Color::BLUE])?;
    upper.set_colors(&palette, 0, &[Color::GREEN])?;
    for camera in [0, 100, 70, 0, 100_000] {
        lower.set_line(90 - camera)?;
        upper.set_line(50 - camera)?;
        assert_eq!(colors_shown(display), [Color::BLUE], "{camera}");
    }
    Ok(())
}

#[vblank::test]
fn a_split_off_screen_is_held_to_the_time_of_hblank(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let palette = Palette::load_at(display, Plane::Sprites, 0, &[Color::RED; 64])?;
    for line in [0, 160] {
        let (mut large, mut small) = (Split::new(display, line)?, Split::new(display, line)?);
        large.set_colors(&palette, 0, &[Color::BLUE; 32])?;
        small.set(Target::BACKDROP, Color::RED)?;
        let one_more = large.set_colors(&palette, 32, &[Color::BLUE; 2]);
        assert!(matches!(one_more, Err(RasterError::TooSlow(_))));
    }
    Ok(())
}

#[vblank::test]
fn a_split_shows_the_layers_that_exist_at_each_commit(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let enabled = |display: &mut Display| {
        colors_shown::<0>(display);
        (mmio::DISPCNT.read().show_bg0(), mmio::DISPCNT.read().show_obj())
    };
    let (background, _) = regular(display, MapSize::Small)?;
    let mut split = Split::new(display, 50)?;
    split.set_visible(background.layer() | Layers::SPRITES, true)?;
    assert_eq!(enabled(display), (true, false));
    let _sprite = Sprite::load(display, &LARGE)?;
    display.set_visible(Layers::ALL, false);
    drop(background);
    assert_eq!(enabled(display), (false, true));
    Ok(())
}

#[vblank::test]
fn art_is_refused_a_palette_that_is_too_small(mut gba: Gba) -> Result<(), Error> {
    const TILES: TileData = TileData::new(Depth::Colors256, Pixels::new(&[0; 16]));
    const COLORS: &[Color] = &[Color::RED; 33];
    static IMAGE: Image = Image::new(TILES, COLORS, 1, &[Cell::new(0)]);
    static SHEET: SpriteSheet =
        SpriteSheet::new(8, 8, TILES, COLORS, &[Picture::new(0, &[Part::new(0, 0, 8, 8, 0)])]);
    static LAYERS: [RoomLayer; 1] = [RoomLayer::new(&[Metatile::EMPTY])];
    static ROOM: RoomData =
        RoomData::new(TILES, COLORS, Metatiles::new(vec2(1, 1), &[Cell::new(0)]), 1, &LAYERS);
    let display = &mut gba.display;
    for (count, expected) in [(32, Some(VideoError::WrongPalette)), (33, None)] {
        let behind = Palette::load_at(display, Plane::Backgrounds, 0, &COLORS[..count])?;
        let in_front = Palette::load_at(display, Plane::Sprites, 0, &COLORS[..count])?;
        assert_eq!(Background::load_with(display, &IMAGE, &behind).err(), expected);
        assert_eq!(AffineBackground::load_with(display, &IMAGE, &behind).err(), expected);
        assert_eq!(Sprite::load_with(display, &SHEET, &in_front).err(), expected);
        assert_eq!(Sprite::stream_with(display, &SHEET, &in_front).err(), expected);
        assert_eq!(Room::load_with(display, &ROOM, &behind).err(), expected);
    }
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "bank is past")]
fn a_cell_cannot_take_colours_from_another_palette(mut gba: Gba) {
    let (mut background, _) = regular(&mut gba.display, MapSize::Small).unwrap();
    let _ = background.set_cell(vec2(0, 0), Cell::new(0).bank(1));
}
