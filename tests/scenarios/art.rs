//! What the `include_*!` macros make of the files in `tests/assets/art`.

use vblank::prelude::*;
use vblank::video::bitmap::{Mode3, Mode4};
use vblank::video::{AffineBackground, Bitmap, BitmapImage, VideoError};
use vblank::{include_bitmap, include_colors};

const BANKS: Image = include_background!("tests/assets/art/banks.png");
static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite");

fn show(mut gba: Gba, image: &Image) -> Result<(), Error> {
    let _background = Background::load(&mut gba.display, image)?;
    hold(&mut gba.display)
}

fn hold(display: &mut Display) -> ! {
    loop {
        display.commit();
    }
}

#[vblank::test]
fn banks(gba: Gba) -> Result<(), Error> {
    show(gba, &BANKS)
}

#[vblank::test]
fn banks_again(gba: Gba) -> Result<(), Error> {
    static AGAIN: Image = include_background!("tests\\assets\\art\\banks.png");
    core::hint::black_box([BANKS]);
    show(gba, &AGAIN)
}

#[vblank::test]
fn banks_compressed(gba: Gba) -> Result<(), Error> {
    show(gba, &include_background!("tests/assets/art/banks.png", lz77, colors = 256))
}

#[vblank::test]
fn banks_affine(mut gba: Gba) -> Result<(), Error> {
    let image = include_background!("tests/assets/art/banks.png", affine);
    let _background = AffineBackground::load(&mut gba.display, &image)?;
    hold(&mut gba.display)
}

#[vblank::test]
fn screen_as_tiles(gba: Gba) -> Result<(), Error> {
    show(gba, &include_background!("tests/assets/art/screen.png", lz77))
}

#[vblank::test]
fn screen_in_mode_3(mut gba: Gba) -> Result<(), Error> {
    static SCREEN: BitmapImage = include_bitmap!("tests/assets/art/screen.png", lz77);
    let _bitmap = Bitmap::<Mode3>::load(&mut gba.display, &SCREEN)?;
    hold(&mut gba.display)
}

#[vblank::test]
fn screen_in_mode_4(mut gba: Gba) -> Result<(), Error> {
    static SCREEN: BitmapImage = include_bitmap!("tests/assets/art/screen.png", lz77, colors = 256);
    assert_eq!(
        Bitmap::<Mode3>::load(&mut gba.display, &SCREEN).err(),
        Some(VideoError::WrongPixels)
    );
    let bitmap = Bitmap::<Mode4>::load(&mut gba.display, &SCREEN)?;
    assert_eq!(bitmap.palette().map(Palette::count), Some(SCREEN.colors().len()));
    hold(&mut gba.display)
}

#[vblank::test]
fn screen_in_mode_4_with_its_indices(mut gba: Gba) -> Result<(), Error> {
    let screen = include_bitmap!("tests/assets/art/screen.png", keep_indices);
    let _bitmap = Bitmap::<Mode4>::load(&mut gba.display, &screen)?;
    hold(&mut gba.display)
}

/// A red box of 16×8 pixels in the corner, made after the picture that it should cover.
#[vblank::test]
fn text_over_a_screen(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let _screen =
        Background::load(display, &include_background!("tests/assets/art/screen.png", lz77))?;
    let red = Palette::load(display, Plane::Backgrounds, &[Color::RED; 2])?;
    let _text =
        Text::new(display, Rect::new(0, 0, 2, 1), Style::new(&FONT).palette(&red).paper(1))?;
    hold(display)
}

/// Each picture of the hero loaded, then compressed and mirrored, then streamed, side by side.
#[vblank::test]
fn hero(mut gba: Gba) -> Result<(), Error> {
    static PACKED: SpriteSheet =
        include_sprite!("tests/assets/art/hero.aseprite", lz77, colors = 256);
    static NOTHING: SpriteSheet = include_sprite!("tests/assets/art/faint.png", lz77, quiet);
    let display = &mut gba.display;
    let (packed, loaded) = (Sprite::load(display, &PACKED)?, Sprite::load(display, &HERO)?);
    let nothing = Sprite::load(display, &NOTHING)?;
    let mut stream = || Sprite::stream_with(display, &HERO, loaded.palette());
    let streamed = [stream()?, stream()?, stream()?];
    loop {
        for ((picture, streamed), y) in streamed.iter().enumerate().zip([0, 40, 80]) {
            display.draw(loaded.at(vec2(0, y)).picture(picture))?;
            display.draw(packed.at(vec2(80, y)).picture(picture).flip_x(true))?;
            display.draw(streamed.at(vec2(160, y)).picture(picture))?;
        }
        display.draw(nothing.at(vec2(0, 0)))?;
        display.commit();
    }
}

#[vblank::test]
fn hero_data() {
    for name in ["walk", "\"); \\ é {}"] {
        let mut animator = Animator::new(HERO.animation(name));
        let shown: [usize; 26] =
            core::array::from_fn(|_| (animator.picture(), animator.update()).0);
        info!("{shown:?}");
    }
    for picture in HERO.pictures() {
        info!("{:?}", picture.hitbox("body").map(|it| (it.x, it.y, it.width, it.height)));
    }
}

/// A background, and at 120,100 a sprite, with one list of colours.
#[vblank::test]
fn shared_palette(mut gba: Gba) -> Result<(), Error> {
    static COLORS: &[Color] = include_colors!("tests/assets/art/indexed.bmp");
    static IMAGE: Image = include_background!(
        "tests/assets/art/indexed.bmp",
        palette = "tests/assets/art/indexed.bmp"
    );
    static SHEET: SpriteSheet = include_sprite!("tests/assets/art/indexed.bmp", keep_indices);
    let display = &mut gba.display;
    let behind = Palette::load_at(display, Plane::Backgrounds, 0, COLORS)?;
    let _background = Background::load_with(display, &IMAGE, &behind)?;
    let in_front = Palette::load_at(display, Plane::Sprites, 0, COLORS)?;
    let sprite = Sprite::load_with(display, &SHEET, &in_front)?;
    loop {
        display.draw(sprite.at(vec2(120, 100)))?;
        display.commit();
    }
}
