//! Who waits for whom: handlers and locks beside the commit, the mixer and raster effects.

use core::hint::black_box;

use vblank::audio::Rate;
use vblank::hw::mmio::{self, DISPCNT, DISPSTAT, VCOUNT};
use vblank::hw::timer::{Period, Stopwatch};
use vblank::hw::types::{DisplayControl, DisplayStatus};
use vblank::prelude::*;
use vblank::rt::irq::{self, Atomic, Interrupt::*, Shared};
use vblank::video::{Depth, Tiles};

use crate::irq::spin;

static TICKS: Atomic<u32> = Atomic::new(0);
/// The most cycles from timer 1's overflow to the start of its handler.
static LATENCY: Atomic<u32> = Atomic::new(0);
const PERIOD: Period = Period::from_cycles(4001);

#[vblank::ewram(zeroed)]
static SKY: Lines<Color> = Lines::new();
#[vblank::ewram(zeroed)]
static LIGHT: Lines<u16> = Lines::new();

pub fn until_line(line: u16) {
    while VCOUNT.read() == line {}
    while VCOUNT.read() != line {}
}

fn backdrop() -> Color {
    mmio::BG_PALETTE.index(0).read()
}

fn tick() {
    TICKS.set(TICKS.get() + 1);
}

fn timed_tick() {
    let since_overflow = mmio::TM1CNT_L.read().wrapping_add(PERIOD.cycles() as u16);
    LATENCY.set(LATENCY.get().max(since_overflow.into()));
    (0..30).for_each(|n| _ = black_box(n));
    tick();
}

/// One effect by DMA and one by the interrupt. Line `n` has colour `n` for its backdrop.
fn two_effects(display: &mut Display) -> Result<(PerLine<u16>, PerLine<Color>), Error> {
    let light = PerLine::new(display, Target::BRIGHTNESS, &LIGHT)?;
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    sky.redraw(|lines| *lines = core::array::from_fn(|line| Color(line as u16)));
    Ok((light, sky))
}

/// Runs timer 1 beside a mix of some 80 lines and a commit of some 30, with `work` in each frame.
/// Checks that no tick is lost, and gives the worst latency.
fn ticks_under_load(mut gba: Gba, work: fn()) -> Result<u32, Error> {
    static NOISE: [u8; 1000] = [90; _];
    static WORDS: [u32; 2048] = [7; _];
    let tiles = Tiles::new(&mut gba.display, Depth::Colors16, 512)?;
    let _effects = two_effects(&mut gba.display)?;
    let mut mixer = Mixer::start_with(gba.dma1, gba.dma2, gba.timer0, Rate::HZ_31536, 16);
    (0..16).for_each(|_| _ = mixer.play(Sound::mono(&NOISE, 9000).looping(true)));
    gba.display.commit();
    irq::attach(Timer1, timed_tick)?;
    gba.timer1.start(PERIOD);
    let watch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    for _ in 0..120 {
        tiles.write_static(0, &WORDS)?;
        tiles.write_static(256, &WORDS)?;
        work();
        gba.display.commit();
    }
    gba.timer1.stop();
    let due = watch.cycles() / PERIOD.cycles();
    assert!(TICKS.get().abs_diff(due) <= 1, "{} ticks of {due}", TICKS.get());
    info!("latency {}", LATENCY.get());
    Ok(LATENCY.get())
}

#[vblank::test]
fn a_short_handler_starts_within_2000_cycles_under_any_load(gba: Gba) -> Result<(), Error> {
    irq::attach(VBlank, || ())?;
    irq::set_vcount_line(160)?;
    irq::attach(VCount, || ())?;
    assert!(ticks_under_load(gba, || ())? <= 2000);
    Ok(())
}

#[vblank::test]
fn a_short_handler_starts_within_400_cycles_in_mid_frame(mut gba: Gba) -> Result<(), Error> {
    irq::attach(Timer1, timed_tick)?;
    until_line(0);
    gba.timer1.start(PERIOD);
    until_line(150);
    info!("latency {}", LATENCY.get());
    assert!(TICKS.get() > 40 && LATENCY.get() <= 400, "{}", LATENCY.get());
    Ok(())
}

#[vblank::test]
fn a_split_adds_at_most_1400_cycles(mut gba: Gba) -> Result<(), Error> {
    let mut split = Split::new(&mut gba.display, 80)?;
    split.set(Target::MOSAIC, Default::default())?;
    assert!(ticks_under_load(gba, || ())? <= 2000 + 1400);
    Ok(())
}

#[vblank::test]
fn a_short_lock_over_the_start_of_vblank_loses_no_tick(gba: Gba) -> Result<(), Error> {
    static LOCK: Shared<()> = Shared::new(&[Timer1], ());
    ticks_under_load(gba, || {
        until_line(159);
        LOCK.lock(|()| while VCOUNT.read() == 159 {});
    })?;
    Ok(())
}

#[vblank::test]
fn a_long_handler_does_not_hold_up_a_short_one(mut gba: Gba) -> Result<(), Error> {
    irq::attach(Timer2, || spin(30))?;
    gba.timer2.start(Period::from_cycles(100_003));
    irq::wait(Timer2);
    irq::attach(Timer1, timed_tick)?;
    gba.timer1.start(PERIOD);
    (0..100).for_each(|_| gba.display.commit());
    info!("latency {}", LATENCY.get());
    assert!(LATENCY.get() <= 2000, "{}", LATENCY.get());
    assert!(TICKS.get() >= 99 * 280_896 / PERIOD.cycles());
    Ok(())
}

#[vblank::test]
fn a_handler_that_was_long_once_is_short_again(mut gba: Gba) -> Result<(), Error> {
    static NOISE: [u8; 1000] = [90; _];
    let mut mixer = Mixer::start(gba.dma1, gba.dma2, gba.timer0);
    (0..8).for_each(|_| _ = mixer.play(Sound::mono(&NOISE, 9000).looping(true)));
    irq::attach(Timer1, || {
        spin(if TICKS.get() == 0 { 20 } else { 0 });
        tick();
    })?;
    until_line(20);
    gba.timer1.start(PERIOD);
    let mut lost_in = |frames: u32| {
        gba.display.commit();
        let before = TICKS.get();
        (0..frames).for_each(|_| gba.display.commit());
        (frames * 280_896 / PERIOD.cycles()).saturating_sub(TICKS.get() - before)
    };
    assert!(lost_in(2) > 4, "a long handler waits for the mixer");
    lost_in(2);
    assert!(lost_in(10) <= 1);
    Ok(())
}

#[vblank::test]
fn raster_effects_go_on_under_a_lock_that_lists_the_display(mut gba: Gba) -> Result<(), Error> {
    static LOCK: Shared<()> = Shared::new(&[VBlank, HBlank, VCount], ());
    let _effects = two_effects(&mut gba.display)?;
    let mut split = Split::new(&mut gba.display, 50)?;
    split.set(Target::register(mmio::OBJ_PALETTE.index(1)), Color::GREEN)?;
    irq::attach(HBlank, tick)?;
    gba.display.commit();
    LOCK.lock(|()| {
        let ticks = TICKS.get();
        for line in [3, 48, 80, 1, 50, 159] {
            until_line(line);
            assert_eq!(backdrop(), Color(line));
            assert_eq!(mmio::OBJ_PALETTE.index(1).read() == Color::GREEN, line >= 50);
        }
        assert_eq!(TICKS.get(), ticks);
    });
    Ok(())
}

#[vblank::test]
fn a_locked_out_display_handler_runs_once_when_let_in() -> Result<(), Error> {
    static LOCK: Shared<()> = Shared::new(&[VBlank, VCount], ());
    irq::set_vcount_line(50)?;
    for source in [VBlank, VCount] {
        until_line(10);
        TICKS.set(0);
        irq::attach(source, tick)?;
        LOCK.lock(|()| {
            (0..2).for_each(|_| until_line(20));
            until_line(20);
            assert_eq!(TICKS.get(), 0);
        });
        assert_eq!(TICKS.get(), 1, "{source:?}");
        irq::detach(source);
    }
    Ok(())
}

#[vblank::test(frames = 30)]
#[should_panic(expected = "masked here")]
fn waiting_for_vcount_in_its_own_handler_panics() {
    irq::set_vcount_line(50).unwrap();
    irq::attach(VCount, || irq::wait(VCount)).unwrap();
    spin(300);
}

#[vblank::test(frames = 30)]
#[should_panic(expected = "masked here")]
fn waiting_for_vblank_in_its_own_handler_panics() {
    irq::attach(VBlank, || irq::wait(VBlank)).unwrap();
    spin(300);
}

#[vblank::test]
fn raster_effects_survive_a_write_to_dispstat(mut gba: Gba) -> Result<(), Error> {
    let _effects = two_effects(&mut gba.display)?;
    let mut split = Split::new(&mut gba.display, 50)?;
    split.set(Target::register(mmio::OBJ_PALETTE.index(1)), Color::GREEN)?;
    let nothing = DisplayStatus::new();
    let never = nothing.with_irq_vcount(true).with_vcount_setting(255);
    for status in [nothing.with_irq_vblank(true), nothing, never] {
        gba.display.commit();
        DISPSTAT.write(status);
        (0..2).for_each(|_| gba.display.commit());
        until_line(80);
        assert_eq!([backdrop(), mmio::OBJ_PALETTE.index(1).read()], [Color(80), Color::GREEN]);
    }
    Ok(())
}

#[vblank::test]
fn a_critical_section_puts_no_junk_in_dispcnt(mut gba: Gba) -> Result<(), Error> {
    #[repr(C)]
    struct ThenJunk(Lines<DisplayControl>, [Atomic<u16>; 320]);
    #[vblank::ewram]
    static CONTROL: ThenJunk = ThenJunk(Lines::new(), [const { Atomic::new(7) }; _]);
    let mut effect = PerLine::new(&mut gba.display, Target::register(DISPCNT), &CONTROL.0)?;
    effect.redraw(|lines| lines.fill(DisplayControl::new().with_show_obj(true)));
    gba.display.commit();
    until_line(159);
    critical_section::with(|_| {
        until_line(80);
        // SAFETY: it reads the register as plain bits.
        assert_eq!(unsafe { DISPCNT.as_mut_ptr().cast::<u16>().read_volatile() }, 1 << 12);
        until_line(170);
    });
    Ok(())
}

#[vblank::test]
fn effects_join_in_on_the_right_line_after_a_critical_section(mut gba: Gba) -> Result<(), Error> {
    let mut sky = PerLine::new(&mut gba.display, Target::BACKDROP, &SKY)?;
    sky.redraw(|lines| *lines = core::array::from_fn(|line| Color(line as u16)));
    gba.display.commit();
    until_line(159);
    critical_section::with(|_| until_line(40));
    until_line(80);
    assert_eq!(backdrop(), Color(80));
    Ok(())
}

#[vblank::test]
fn line_events_that_are_late_all_come_in_order(mut gba: Gba) -> Result<(), Error> {
    let colors = [Color::RED, Color::GREEN, Color::BLUE];
    let _splits = [0, 1, 2].map(|index| {
        let mut split = Split::new(&mut gba.display, 20 + 10 * index as i32).unwrap();
        split.set(Target::BACKDROP, colors[index]).unwrap();
        split
    });
    irq::set_vcount_line(25)?;
    irq::attach(VCount, tick)?;
    gba.display.commit();
    until_line(10);
    let ticks = TICKS.get();
    critical_section::with(|_| until_line(60));
    until_line(70);
    assert_eq!((backdrop(), TICKS.get()), (Color::BLUE, ticks + 1));
    until_line(35);
    assert_eq!((backdrop(), TICKS.get()), (Color::GREEN, ticks + 2));
    Ok(())
}
