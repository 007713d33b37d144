//! Raster effects in combination, beside sound and a main program that never rests.

use core::hint::black_box;

use vblank::hw::mmio::{BG_PALETTE, VCOUNT};
use vblank::math::{BgAffine, Fixed16, Matrix};
use vblank::prelude::*;
use vblank::rt::irq::{self, Atomic, Interrupt, Shared};
use vblank::video::background::{AffineSize, MapSize};
use vblank::video::raster::RasterError;
use vblank::video::{AffineBackground, Depth, Span, Tiles, Window};

use crate::raster_values as values;

/// The number of the frame that was committed last.
static RASTER_TICK: Atomic<i32> = Atomic::new(-1);
static RASTER_HBLANKS: Atomic<u32> = Atomic::new(0);
static RASTER_VCOUNTS: Atomic<u32> = Atomic::new(0);
/// The line on which the VCount handler last began.
static RASTER_VCOUNT_LINE: Atomic<u32> = Atomic::new(0);
static RASTER_LOAD: Atomic<u32> = Atomic::new(0);
static RASTER_MISSED: Atomic<u32> = Atomic::new(0);

static NOISE: [u8; 1000] = [90; 1000];

#[vblank::ewram(zeroed)]
static SKY: Lines<Color> = Lines::new();
#[vblank::ewram(zeroed)]
static TILT: Lines<BgAffine> = Lines::new();
pub static SCROLL: Lines<Vec2<i16>> = Lines::new();
pub static EDGES: Lines<Span> = Lines::new();
pub static ENTRIES: [Lines<Color>; 8] = [const { Lines::new() }; 8];

fn colors(set: i32) -> [Color; 16] {
    core::array::from_fn(|index| Color(values::color(set, index as i32)))
}

/// A regular background with one tile all over.
pub fn pattern(display: &mut Display) -> Result<Background, Error> {
    let palette = Palette::load(display, Plane::Backgrounds, &colors(0))?;
    let tiles = Tiles::new(display, Depth::Colors16, 1)?;
    let row = |y| (0..8).map(|x| (values::regular_pixel(x, y as i32) as u32) << (4 * x)).sum();
    tiles.write(0, &core::array::from_fn::<u32, 8, _>(row))?;
    Ok(Background::new(display, &tiles, &palette, MapSize::Small)?)
}

/// What keeps interrupts waiting the longest in an ordinary game, until line `end` has passed.
fn work_until(end: u16, dma: &mut vblank::hw::dma::Dma<3>) {
    static WORDS: [u32; 90] = [7; 90];
    static SHARED: Shared<u32> = Shared::new(&[Interrupt::Timer2], 0);
    let mut buffer = [0; 90];
    for round in 0_usize.. {
        if (end..end + 20).contains(&VCOUNT.read()) {
            break;
        }
        let some = ..black_box(40 + round % 47);
        buffer[some].copy_from_slice(black_box(&WORDS[some]));
        dma.copy(&mut black_box(&mut buffer)[some], &WORDS[some]);
        SHARED.lock(|count| *count += black_box(u64::MAX / (round as u64 + 3)) as u32 & 1);
        RASTER_LOAD.update(|load| load);
    }
}

/// Commits frame after frame. B makes each overrun, and A returns.
fn play(
    display: &mut Display,
    keys: &mut vblank::input::Keypad,
    dma: &mut vblank::hw::dma::Dma<3>,
    mut draw: impl FnMut(i32) -> Result<(), Error>,
) -> Result<(), Error> {
    loop {
        let (keys, tick) = (keys.poll(), RASTER_TICK.get() + 1);
        if keys.pressed(Key::A) {
            return Ok(());
        }
        draw(tick)?;
        if keys.held(Key::B) {
            work_until(130, dma);
            work_until(200, dma);
        }
        work_until(135, dma);
        display.commit();
        RASTER_TICK.set(tick);
        RASTER_LOAD.set(display.cpu_load());
        RASTER_MISSED.set(display.missed_frames());
    }
}

fn each_line<T>(lines: &mut [T; 160], value: impl Fn(i32) -> T) {
    (0..).zip(lines).for_each(|(line, place)| *place = value(line));
}

#[vblank::iwram]
fn count_hblank() {
    RASTER_HBLANKS.set(RASTER_HBLANKS.get().wrapping_add(1));
}

fn count_vcount() {
    RASTER_VCOUNT_LINE.set(VCOUNT.read().into());
    RASTER_VCOUNTS.set(RASTER_VCOUNTS.get() + 1);
}

/// Four per-line effects and three splits, beside sound and the game's own handlers.
#[vblank::test]
fn combined(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    mixer.play(Sound::mono(&NOISE, 9000).looping(true));
    let front = pattern(display)?;
    let palette = Palette::load_at(display, Plane::Backgrounds, 0, &colors(1))?;
    let tiles = Tiles::new(display, Depth::Colors256, 1)?;
    let pixels: [u8; 64] =
        core::array::from_fn(|at| values::affine_pixel(at as i32 % 8, at as i32 / 8) as u8);
    tiles.write(0, &bytemuck::cast::<_, [u32; 16]>(pixels))?;
    let mut back = AffineBackground::new(display, &tiles, &palette, AffineSize::Cells16)?;
    back.set_wrap(true);
    display.set_window(Window::First, Rect::new(0, 0, 240, 160), Layers::ALL);
    display.set_outside_windows(back.layer());
    irq::attach(Interrupt::HBlank, count_hblank)?;
    irq::attach(Interrupt::VCount, count_vcount)?;
    irq::set_vcount_line(values::GAME_LINE)?;
    {
        let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
        let mut scroll = PerLine::new(display, Target::scroll(front.layer()), &SCROLL)?;
        let mut tilt = PerLine::new(display, Target::transform(back.layer()), &TILT)?;
        let mut edges = PerLine::new(display, Target::window(Window::First), &EDGES)?;
        let mut water = Split::new(display, 0)?;
        water.set_colors(front.palette(), 0, &colors(2))?;
        let mut hud = Split::new(display, values::HUD_LINE)?;
        hud.set_visible(back.layer(), false)?;
        let mut accent = Split::new(display, values::HUD_LINE + 1)?;
        accent.set(Target::color(front.palette(), 3), Color::WHITE)?;
        play(display, &mut gba.keys, &mut gba.dma3, |tick| {
            sky.redraw(|lines| each_line(lines, |line| Color(values::color(tick, line))));
            scroll.redraw(|lines| {
                each_line(lines, |line| {
                    let [x, y] = values::scroll(tick, line);
                    vec2(x as i16, y as i16)
                })
            });
            tilt.redraw(|lines| {
                each_line(lines, |line| {
                    let [pa, pc, x, y] = values::affine(tick, line);
                    let [pa, pc] = [pa, pc].map(|step| Fixed16::from_bits(step as i16));
                    let origin = vec2(Fixed::from_bits(x), Fixed::from_bits(y));
                    BgAffine::wrapping(Matrix { pa, pc, ..Matrix::IDENTITY }, origin)
                });
            });
            // One line a frame, so the others must carry over.
            edges.edit(|lines| lines[tick as usize % 160] = Span::new(tick % 160, 200));
            Ok(water.set_line(values::water_line(tick))?)
        })?;
    }
    play(display, &mut gba.keys, &mut gba.dma3, |_| Ok(()))
}

/// As many per-line effects as are let in, and then as many writes in one split.
#[vblank::test]
fn at_the_limit(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    mixer.play(Sound::mono(&NOISE, 9000).looping(true));
    let front = pattern(display)?;
    let mut effects = [const { None }; 8];
    for (index, (effect, lines)) in effects.iter_mut().zip(&ENTRIES).enumerate() {
        // Neighbours would share a DMA channel, and leave the interrupt nothing to do.
        let target = Target::color(front.palette(), 2 * index + 1);
        *effect = Some(PerLine::new(display, target, lines)?);
    }
    let refused = PerLine::new(display, Target::BACKDROP, &SKY).map(drop);
    assert!(matches!(refused, Err(RasterError::TooSlow(225..))));
    let mut split = Split::new(display, values::HUD_LINE)?;
    let mut entries = (0..).map(|pair| Target::register(BG_PALETTE.index(16 + 2 * pair)));
    let writes = entries.by_ref().take_while(|&entry| split.set(entry, Color::RED).is_ok()).count();
    info!("{writes} writes");
    // The dispatcher masks for a moment at either end of a handler, here at every point of a line.
    irq::attach(Interrupt::Timer1, || ())?;
    gba.timer1.start(vblank::hw::timer::Period::from_cycles(17_599));
    play(display, &mut gba.keys, &mut gba.dma3, |tick| {
        for (index, effect) in (1..).step_by(2).zip(effects.iter_mut().flatten()) {
            effect
                .redraw(|lines| each_line(lines, |line| Color(values::color(tick + index, line))));
        }
        Ok(())
    })
}
