//! Palette RAM against a model, and what palette effects cost.

use vblank::hw::mmio::{BG_PALETTE, OBJ_PALETTE, VCOUNT};
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::video::{Grade, mix};

fn shown(entry: usize) -> Color {
    if entry < 256 { BG_PALETTE.index(entry).read() } else { OBJ_PALETTE.index(entry - 256).read() }
}

#[track_caller]
fn assert_shown(expected: impl Fn(usize) -> Color) {
    for entry in 0..512 {
        assert_eq!(shown(entry), expected(entry), "entry {entry}");
    }
}

fn noise(seed: u32) -> [Color; 256] {
    let mut rng = Rng::new(seed);
    core::array::from_fn(|_| Color(rng.next_u32() as u16 & 0x7FFF))
}

#[vblank::test]
fn a_new_palette_has_no_colours_of_the_last(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    drop(Palette::load(display, Plane::Backgrounds, &[Color::RED; 16])?);
    let next = Palette::load(display, Plane::Backgrounds, &[Color::BLUE; 3])?;
    assert_eq!([next.color(2), next.color(5)], [Color::BLUE, Color::BLACK]);
    Ok(())
}

#[vblank::test]
fn no_colour_of_a_former_palette_lies_past_the_end_of_the_next(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    display.set_backdrop(Color::GREEN);
    let former = Palette::load_at(display, Plane::Backgrounds, 0, &[Color::RED; 100])?;
    let _neighbour = Palette::load_at(display, Plane::Backgrounds, 100, &[Color::CYAN; 2])?;
    former.fade(Color::WHITE, 9)?;
    display.commit();
    drop(former);
    let _next = Palette::load_at(display, Plane::Backgrounds, 0, &[Color::BLUE; 3])?;
    display.commit();
    assert_shown(|entry| match entry {
        0 => Color::GREEN,
        1..3 => Color::BLUE,
        100..102 => Color::CYAN,
        _ => Color::BLACK,
    });
    Ok(())
}

#[vblank::test]
fn fades_stack_at_every_level_and_alignment(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let (colors, targets) = (noise(1), noise(2));
    for level in 0..34 {
        let own = 256 + 3 * level..256 + 4 * level + 1;
        let (target, other) = (targets[level], targets[level + 40]);
        let palette =
            Palette::load_at(display, Plane::Sprites, own.start as u8, &colors[..own.len()])?;
        palette.fade(target, 33 - level as u8)?;
        display.fade(other, level as u8);
        display.commit();
        assert_shown(|entry| {
            let color = match own.contains(&entry) {
                true => mix(colors[entry - own.start], target, 33 - level as u8),
                false => Color::BLACK,
            };
            mix(color, other, level as u8)
        });
    }
    Ok(())
}

#[vblank::test]
fn colours_set_with_no_effect_running_show_under_the_next(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let first = Palette::load_at(display, Plane::Sprites, 0, &[Color::RED])?;
    let second = Palette::load_at(display, Plane::Sprites, 64, &[Color::RED])?;
    for color in [Color::GREEN, Color::BLUE] {
        second.set_color(0, color);
        display.commit();
        first.fade(Color::WHITE, 32)?;
        display.fade(Color::BLACK, 16);
        display.commit();
        assert_eq!(
            [shown(256), shown(320)],
            [Color::WHITE, color].map(|it| mix(it, Color::BLACK, 16))
        );
        first.fade(Color::WHITE, 0)?;
        display.fade(Color::BLACK, 0);
        display.commit();
        assert_eq!([shown(256), shown(320)], [Color::RED, color]);
    }
    Ok(())
}

const DUSK: Grade = Grade::NONE.grey(10).multiply(rgb(28, 20, 24)).brightness(3);

#[vblank::test]
fn a_grade_lies_between_effects_and_the_fade_and_spares_exceptions(
    mut gba: Gba,
) -> Result<(), Error> {
    let display = &mut gba.display;
    let colors = noise(5);
    display.set_backdrop(colors[0]);
    let hud = Palette::load_at(display, Plane::Backgrounds, 0, &colors[..37])?;
    let world = Palette::load_at(display, Plane::Backgrounds, 37, &colors[37..90])?;
    world.fade(Color::RED, 7)?;
    for (grade, level, hud_is_graded) in [
        (DUSK, 0, false),
        (DUSK, 12, false),
        (DUSK, 12, true),
        (DUSK.hue(Angle::QUARTER), 12, false),
        (Grade::NONE, 0, false),
        (DUSK, 0, false),
    ] {
        display.set_grade(grade);
        display.fade(Color::WHITE, level);
        hud.set_graded(hud_is_graded);
        display.commit();
        assert_shown(|entry| {
            let color = match entry {
                1..37 if !hud_is_graded => colors[entry],
                0..37 => grade.apply(colors[entry]),
                37..90 => grade.apply(mix(colors[entry], Color::RED, 7)),
                _ => grade.apply(Color::BLACK),
            };
            mix(color, Color::WHITE, level)
        });
    }

    // The exception goes with its palette, and a colour that is set later is graded too.
    drop((hud, world));
    let next = Palette::load_at(display, Plane::Backgrounds, 3, &[Color::CYAN])?;
    display.commit();
    next.set_color(0, Color::GREEN);
    display.commit();
    assert_shown(|entry| match entry {
        0 => DUSK.apply(colors[0]),
        3 => DUSK.apply(Color::GREEN),
        _ => DUSK.apply(Color::BLACK),
    });
    Ok(())
}

/// What these entries show in the middle of `line`.
fn shown_on<const N: usize>(line: u16, entries: [usize; N]) -> [Color; N] {
    while VCOUNT.read() == line {}
    while VCOUNT.read() != line {}
    entries.map(shown)
}

#[vblank::test]
fn raster_colours_are_graded_once_and_faded_on_request(mut gba: Gba) -> Result<(), Error> {
    #[vblank::ewram(zeroed)]
    static SKY: Lines<Color> = Lines::new();
    #[vblank::ewram(zeroed)]
    static LAMP: Lines<Color> = Lines::new();
    let display = &mut gba.display;
    let colors = noise(7);
    let world = Palette::load_at(display, Plane::Backgrounds, 2, &colors[..1])?;
    let hud = Palette::load_at(display, Plane::Backgrounds, 3, &colors[..2])?;
    hud.set_graded(false);
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    let mut lamp = PerLine::new(display, Target::color(&hud, 1), &LAMP)?;
    let mut split = Split::new(display, 50)?;
    split.set_colors(&world, 0, &[colors[200]])?;
    split.set_colors(&hud, 0, &[colors[201]])?;
    sky.redraw(|lines| lines.copy_from_slice(&colors[..160]));
    lamp.redraw(|lines| lines.fill(colors[202]));
    display.commit();
    let night = DUSK.hue(Angle::HALF);
    for (step, (grade, level, fades)) in [
        (DUSK, 0, false),
        (DUSK, 0, false),
        (DUSK, 0, false),
        (DUSK, 9, false),
        (DUSK, 9, true),
        (night, 9, true),
        (night, 20, true),
        (Grade::NONE, 20, true),
        (Grade::NONE, 20, false),
        (Grade::NONE, 0, false),
        (night, 0, false),
        (Grade::NONE, 0, false),
    ]
    .into_iter()
    .enumerate()
    {
        display.set_grade(grade);
        display.fade(Color::WHITE, level);
        display.set_raster_fading(fades);
        // An edit sees the game's own colours, and a line that it leaves alone keeps its own.
        match step % 3 {
            1 => sky.edit(|lines| assert_eq!(lines[..], colors[..160])),
            2 if grade != Grade::NONE => sky.redraw(|lines| lines[0] = colors[0]),
            _ => {}
        }
        display.commit();
        let expected =
            [grade.apply(colors[80]), grade.apply(colors[200]), colors[201], colors[202]];
        let expected =
            expected.map(|color| mix(color, Color::WHITE, if fades { level } else { 0 }));
        assert_eq!(shown_on(80, [0, 2, 3, 4]), expected, "step {step}");
    }

    // A table that is used again starts from its own colours, not from graded ones.
    display.set_grade(DUSK);
    display.commit();
    drop(sky);
    display.commit();
    let _sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    display.commit();
    assert_eq!(shown_on(80, [0]), [DUSK.apply(colors[80])]);
    Ok(())
}
