//! Per-line effects on shared and lent DMA channels.

use vblank::hw::mmio::VCOUNT;
use vblank::math::BgAffine;
use vblank::prelude::*;
use vblank::rt::irq::Atomic;
use vblank::video::background::AffineSize;
use vblank::video::{AffineBackground, Depth, Span, Tiles, Window};

use crate::raster::{EDGES, ENTRIES as COLORS, SCROLL, pattern};
use crate::raster_mixes::*;

/// The number of the frame that was committed last.
static CHANNELS_TICK: Atomic<i32> = Atomic::new(-1);

#[vblank::ewram(zeroed)]
static SCROLLS: [Lines<i16>; 4] = [const { Lines::new() }; _];

/// Starts, redraws or ends one effect, as the mix of this frame has it.
fn follow<T: raster::Value>(
    display: &mut Display,
    (number, tick): (usize, i32),
    effect: &mut Option<PerLine<T>>,
    (target, lines): (Target<T>, &'static Lines<T>),
    convert: fn(i32) -> T,
) -> Result<(), Error> {
    let is_new = effect.is_none();
    if !Mix::at(tick).has(number) {
        *effect = None;
    } else if is_new {
        *effect = Some(PerLine::new(display, target, lines)?);
    }
    if let Some(effect) = effect.as_mut().filter(|_| is_new || drawn_at(number, tick) == tick) {
        let first = value(number, tick, 0);
        let step = value(number, tick, 1) - first;
        effect.redraw(|lines| {
            (0..).zip(lines).for_each(|(line, to)| *to = convert((first + line * step) & 127));
        });
    }
    Ok(())
}

/// Goes through mixes of effects and lent channels. A channel is taken back in mid-frame, used for
/// a copy at once, and the picture is then shown once more without it.
#[vblank::test]
fn mixes(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut front = pattern(display)?;
    let back = pattern(display)?;
    display.set_window(Window::First, Rect::new(0, 0, 240, 160), Layers::ALL);
    display.set_outside_windows(back.layer());
    let scroll_targets = [front.layer(), back.layer()]
        .map(|layer| [Target::scroll_x(layer), Target::scroll_y(layer)]);
    let scroll_targets = scroll_targets.as_flattened();
    let color_targets =
        [Target::color(front.palette(), 5), Target::color(front.palette(), 6), Target::BACKDROP];
    let mut scrolls = [const { None }; 4];
    let mut colors = [const { None }; 3];
    let mut window = None;
    let mut split = None;
    for tick in 0.. {
        let mix = Mix::at(tick);
        drop(split.take());
        for (index, effect) in scrolls.iter_mut().enumerate() {
            let parts = (scroll_targets[index], &SCROLLS[index]);
            follow(display, (FRONT_X + index, tick), effect, parts, |value| value as i16)?;
        }
        for (index, effect) in colors.iter_mut().enumerate() {
            let parts = (color_targets[index], &COLORS[index]);
            follow(display, (FIRST_COLOR + index, tick), effect, parts, |it| Color(it as u16))?;
        }
        let parts = (Target::window(Window::First), &EDGES);
        follow(display, (WINDOW, tick), &mut window, parts, |value| Span::new(value, 200))?;
        if mix.has_split() {
            let split = split.insert(Split::new(display, SPLIT_LINE)?);
            split.set(scroll_targets[FRONT_Y], SPLIT_SCROLL as i16)?;
        }
        front.set_scroll(vec2(0, plain_scroll(tick)));
        macro_rules! lend {
            ($($dma:ident $number:literal),*) => {$(
                if mix.lends($number) {
                    display.lend_dma(&mut gba.$dma);
                } else if tick > 0 && Mix::at(tick - 1).lends($number) {
                    while VCOUNT.read() >= 160 {}
                    display.take_back_dma(&mut gba.$dma);
                    let mut copied = [0_u16; 9];
                    gba.$dma.copy(&mut copied[..], &[7; 9]);
                    assert_eq!(copied, [7; 9]);
                }
            )*};
        }
        lend!(dma1 1, dma2 2, dma3 3);
        display.commit();
        CHANNELS_TICK.set(tick);
    }
    Ok(())
}

/// Shows `effects`, drawn afresh by `redraw` in each frame, and logs `name` when they have settled.
fn show<T>(
    display: &mut Display,
    name: core::fmt::Arguments<'_>,
    effects: &mut T,
    redraw: fn(&mut T),
) {
    for frame in 0..5 {
        redraw(effects);
        display.commit();
        if frame == 2 {
            info!("{name}");
        }
    }
}

/// Shows one to four effects of each kind, with more and more channels. The frame after each line
/// of the log has only their cost: the kind, the count, and the channels lent.
#[vblank::test]
fn costs(mut gba: Gba) -> Result<(), Error> {
    #[vblank::ewram(zeroed)]
    static FLOOR: Lines<BgAffine> = Lines::new();
    let display = &mut gba.display;
    let front = pattern(display)?;
    let back = pattern(display)?;
    let colors = Palette::load_at(display, Plane::Backgrounds, 0, &[Color::RED])?;
    let tile = Tiles::new(display, Depth::Colors256, 1)?;
    let ground = AffineBackground::new(display, &tile, &colors, AffineSize::Cells16)?;
    let color = |index| Target::color(front.palette(), index);
    for lent in 0..4 {
        match lent {
            1 => display.lend_dma(&mut gba.dma3),
            2 => display.lend_dma(&mut gba.dma2),
            3 => display.lend_dma(&mut gba.dma1),
            _ => {}
        }
        macro_rules! sweep {
            ($kind:literal, $redraw:expr, $($target:expr, $lines:expr);+) => {{
                let mut count = 0;
                let effects = ();
                $(
                    let mut effects = (effects, PerLine::new(display, $target, $lines)?);
                    count += 1;
                    show(display, format_args!("{} {count} {lent}", $kind), &mut effects, |it| {
                        if $redraw {
                            it.touch();
                        }
                    });
                )+
            }};
        }
        sweep!("apart", true, color(1), &COLORS[0]; color(3), &COLORS[1];
            Target::window(Window::First), &EDGES; Target::scroll_y(back.layer()), &SCROLLS[0]);
        sweep!("large", true, Target::transform(ground.layer()), &FLOOR;
            Target::scroll(front.layer()), &SCROLL; Target::BACKDROP, &COLORS[0]);
        sweep!("neighbours", false, color(2), &COLORS[0]; color(3), &COLORS[1]; color(4), &COLORS[2]);
        sweep!("redrawn", true, Target::scroll_x(front.layer()), &SCROLLS[0];
            Target::scroll_y(front.layer()), &SCROLLS[1]; Target::scroll(back.layer()), &SCROLL);
        sweep!("gap", true, Target::scroll_x(front.layer()), &SCROLLS[0];
            Target::scroll_x(back.layer()), &SCROLLS[1]);
    }
    info!("done");
    Ok(())
}

/// A nest of pairs of effects.
trait Touch {
    /// Redraws each, at no cost of its own.
    fn touch(&mut self);
}

impl Touch for () {
    fn touch(&mut self) {}
}

impl<E: Touch, T: raster::Value> Touch for (E, PerLine<T>) {
    fn touch(&mut self) {
        self.0.touch();
        self.1.redraw(|_| ());
    }
}
