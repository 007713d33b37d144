//! A small change to what is drawn or faded is a small change of cost. Each test sweeps the
//! neighbours of a benchmark, and bounds them by it or by the pixels that they touch.

use core::hint::black_box;

use vblank::hw::timer::Stopwatch;
use vblank::math::{Ease, Tween};
use vblank::prelude::*;
use vblank::video::bitmap::{Bitmap, Mode, Mode3, Mode4};
use vblank::video::sprite::DrawnSprite;
use vblank::video::{BitmapImage, Grade, Pixels};

static WORDS: [u32; 9600] = [0x0102_0003; _];

fn cycles(watch: &Stopwatch<'_, 2, 3>, work: impl FnOnce()) -> u32 {
    let start = watch.cycles();
    work();
    watch.cycles() - start
}

/// A picture for mode 4.
fn indexed(width: i32, height: i32) -> BitmapImage {
    let words = &WORDS[..((width * height) as usize).div_ceil(4)];
    BitmapImage::new(vec2(width, height), &[Color::RED], Pixels::new(words))
}

#[vblank::test]
fn a_picture_costs_much_the_same_wherever_it_lies(mut gba: Gba) -> Result<(), Error> {
    let mut page = Bitmap::<Mode4>::new(&mut gba.display)?;
    let watch = &Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    for (width, height) in [(240, 160), (239, 160), (101, 64), (32, 32), (9, 16)] {
        let image = &indexed(width, height);
        let plain = cycles(watch, || page.draw(image, vec2(0, 0)).unwrap());
        for at in [vec2(0, 2), vec2(4, 0), vec2(1, 0), vec2(2, 1), vec2(-1, -1)] {
            let moved = cycles(watch, || page.draw(image, at).unwrap());
            let keyed = cycles(watch, || page.draw_except(image, at, 0).unwrap());
            info!("{width}x{height} at {at}: {moved} and {keyed} beside {plain}");
            assert!(2 * moved <= 5 * plain && 2 * keyed <= 7 * moved.max(2 * plain));
        }
    }
    Ok(())
}

fn sweep_shapes<M: Mode>(display: &mut Display, watch: &Stopwatch<'_, 2, 3>, ink: M::Pixel) {
    let mut page = Bitmap::<M>::new(display).unwrap();
    let far = black_box(1 << 30);
    for (name, pixels, cost) in [
        ("steep line", 160, cycles(watch, || page.draw_line(vec2(3, 0), vec2(80, 159), ink))),
        ("flat line", 240, cycles(watch, || page.draw_line(vec2(239, 9), vec2(0, 9), ink))),
        (
            "clipped line",
            160,
            cycles(watch, || page.draw_line(vec2(-far, -far), vec2(far, far), ink)),
        ),
    ] {
        info!("{name}: {cost}");
        assert!(cost <= 3500 + 18 * pixels);
    }
    for size in [8, 41, 159] {
        let square = cycles(watch, || page.fill(Rect::new(1, 0, size, size), ink));
        let disc = cycles(watch, || page.fill_disc(vec2(81, 80), size as u16 / 2, ink));
        let corners = [vec2(1, 0), vec2(size, size / 4), vec2(size / 3, size)];
        let triangle = cycles(watch, || page.fill_triangle(corners, ink));
        info!("of {size}: square {square}, disc {disc}, triangle {triangle}");
        assert!(disc.max(triangle) <= 3500 + 5 * square / 2);
    }
    let whole = cycles(watch, || page.fill(Rect::new(0, 0, 240, 160), ink));
    let corners = [vec2(-far, -far), vec2(far, -far), vec2(0, far)];
    for cost in [
        cycles(watch, || page.fill(Rect::new(1, 0, 239, 160), ink)),
        cycles(watch, || page.fill_triangle(corners, ink)),
        cycles(watch, || page.fill_disc(vec2(0, 0), u16::MAX, ink)),
    ] {
        info!("the screen: {cost} beside {whole}");
        assert!(cost <= 3 * whole);
    }
}

#[vblank::test]
fn a_shape_costs_only_what_shows_of_it(mut gba: Gba) {
    let watch = &Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    sweep_shapes::<Mode4>(&mut gba.display, watch, 1);
    sweep_shapes::<Mode3>(&mut gba.display, watch, Color::RED);
}

#[vblank::test]
fn gauges_tweens_and_grades_are_cheap_enough_for_every_frame(mut gba: Gba) -> Result<(), Error> {
    let colors = Palette::load(&mut gba.display, Plane::Sprites, &[])?;
    let mut gauge = DrawnSprite::<64, 8>::new(&mut gba.display, &colors)?;
    gba.display.commit();
    let watch = &Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    let area = black_box(Rect::new(0, 0, 64, 8));
    let mut tween = Tween::new(vec2(0, 0), vec2(200, 100), 60).ease(Ease::CUBIC_IN_OUT);
    tween.update();
    let [gauge, tween, grade] = [
        cycles(watch, || gauge.edit(|sketch| sketch.fill(area, 1)).unwrap()),
        cycles(watch, || _ = black_box(black_box(&tween).value())),
        cycles(watch, || _ = black_box(black_box(Grade::NONE).tint(Color::RED, black_box(9)))),
    ];
    info!("a gauge {gauge}, a tween {tween}, a step of a grade {grade}");
    assert!(gauge < 7000 && tween < 1200 && grade < 6000);
    Ok(())
}
