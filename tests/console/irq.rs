//! Interrupts: each source, nesting, and what the interrupted code is left with.

use core::array;
use core::hint::black_box;

use vblank::hw::mmio::{self, Safe, VolAddress};
use vblank::hw::timer::Period;
use vblank::hw::types::{DmaControl, KeyControl, TimerScale};
use vblank::rt::irq::{self, Atomic, Interrupt, Interrupt::*, InterruptError};
use vblank::{Error, Gba};

static COUNTS: [Atomic<u32>; 14] = [const { Atomic::new(0) }; _];

fn bump(source: Interrupt) {
    COUNTS[source as usize].set(count(source) + 1);
}

fn count(source: Interrupt) -> u32 {
    COUNTS[source as usize].get()
}

/// Attaches handlers that count, and then do `$then`.
macro_rules! count {
    ($($source:ident),+ => $then:expr) => {$(
        irq::attach($source, || {
            bump($source);
            $then;
        })?;
    )+};
    ($($source:ident),+) => { count!($($source),+ => ()) };
}

/// Spins through the rest of this line and `lines - 1` more.
pub fn spin(lines: u32) {
    for _ in 0..lines {
        let line = mmio::VCOUNT.read();
        while mmio::VCOUNT.read() == line {}
    }
}

fn register<T>(address: usize) -> VolAddress<T, Safe, Safe> {
    // SAFETY: the callers name registers, by their width.
    unsafe { VolAddress::new(address) }
}

fn assert_only(source: Interrupt, times: u32) {
    let expected: [u32; 14] = array::from_fn(|it| if it == source as usize { times } else { 0 });
    assert_eq!(COUNTS.each_ref().map(Atomic::get), expected, "{source:?}");
    COUNTS[source as usize].set(0);
}

#[vblank::test]
fn the_display_raises_its_three_in_every_frame() -> Result<(), Error> {
    irq::set_vcount_line(77)?;
    irq::wait(VBlank);
    spin(1);
    count!(HBlank);
    count!(VBlank => assert_eq!(mmio::VCOUNT.read(), 160));
    count!(VCount => assert_eq!(mmio::VCOUNT.read(), 77));
    spin(1);
    let before = count(HBlank);
    spin(2 * 228);
    assert_eq!([count(VBlank), count(HBlank) - before, count(VCount)], [2, 2 * 228, 2]);
    Ok(())
}

#[vblank::test]
fn vcount_comes_on_any_line_and_can_move_itself() -> Result<(), Error> {
    const LINES: [u16; 7] = [0, 2, 159, 160, 162, 227, 1];
    irq::wait(VBlank);
    irq::set_vcount_line(LINES[0])?;
    count!(VCount => {
        let next = count(VCount) as usize;
        assert_eq!(mmio::VCOUNT.read(), LINES[next - 1]);
        irq::set_vcount_line(LINES[next % 7]).unwrap();
    });
    spin(68 + 228 + 4);
    assert_eq!(count(VCount), 7);
    assert_eq!(irq::set_vcount_line(228), Err(InterruptError::NoSuchLine(228)));
    Ok(())
}

/// The cartridge's interrupt needs the runner's help, so tests/host has that one.
#[vblank::test(keys = "10:a,11:")]
fn each_peripheral_reaches_its_own_handler(mut gba: Gba) -> Result<(), Error> {
    mmio::KEYCNT.write(KeyControl::new().with_a(true));
    count!(Timer0, Timer1, Timer2, Timer3, Serial, Dma0, Dma1, Dma2, Dma3, GamePak);
    count!(Keypad => irq::detach(Keypad));

    macro_rules! timers {
        ($($timer:ident $source:ident),+) => {$(
            spin(1);
            gba.$timer.start(Period::from_cycles(4 * 1232));
            spin(14);
            gba.$timer.stop();
            assert_only($source, 3);
        )+};
    }
    timers!(timer0 Timer0, timer1 Timer1, timer2 Timer2, timer3 Timer3);

    for (channel, source) in [Dma0, Dma1, Dma2, Dma3].into_iter().enumerate() {
        let (base, mut word) = (mmio::DMA0SAD.as_usize() + 12 * channel, 0_u32);
        register(base).write(&raw mut word);
        register(base + 4).write(&raw mut word);
        register(base + 8).write(1_u16);
        let control = register::<DmaControl>(base + 10);
        control.write(control.read().with(DmaControl::ENABLE));
        spin(2);
        assert_only(source, 1);
    }

    // A byte to nobody, on the console's own clock.
    mmio::RCNT.write(0);
    mmio::SIOCNT.write(mmio::SIOCNT.read() | 0x81);
    spin(3);
    assert_only(Serial, 1);

    irq::wait(Keypad);
    assert_only(Keypad, 1);
    Ok(())
}

#[vblank::test]
fn a_source_has_one_handler_until_it_is_detached(mut gba: Gba) -> Result<(), Error> {
    gba.timer2.start(Period::from_cycles(1000));
    for _ in 0..2 {
        count!(HBlank, VBlank, Timer2);
        assert_eq!(irq::attach(Timer2, || unreachable!()), Err(InterruptError::Attached(Timer2)));
        spin(230);
        [HBlank, VBlank, Timer2].into_iter().for_each(irq::detach);
        for source in [HBlank, VBlank, Timer2] {
            assert!(COUNTS[source as usize].update(|_| 0) > 0, "{source:?}");
        }
        spin(230);
        assert_only(Timer2, 0);
        assert!(!mmio::TM2CNT_H.read().overflow_irq() && !mmio::DISPSTAT.read().irq_hblank());
    }
    Ok(())
}

#[vblank::test]
fn a_handler_can_replace_itself_by_another_source(mut gba: Gba) -> Result<(), Error> {
    count!(Timer2 => {
        irq::detach(Timer2);
        irq::attach(Timer3, || bump(Timer3)).unwrap();
    });
    gba.timer3.start(Period::from_cycles(1000));
    gba.timer2.start(Period::from_cycles(1000));
    spin(20);
    assert_eq!(count(Timer2), 1);
    assert!(count(Timer3) > 10);
    Ok(())
}

#[vblank::test]
fn wait_needs_no_handler_and_leaves_nothing_enabled(mut gba: Gba) {
    irq::wait(VBlank);
    assert_eq!(mmio::VCOUNT.read(), 160);
    gba.timer1.start(Period::from_cycles(10 * 1232));
    irq::wait(Timer1);
    assert_eq!(mmio::VCOUNT.read(), 170);
    while mmio::VCOUNT.read() != 175 {}
    irq::wait(HBlank);
    assert!(mmio::DISPSTAT.read().currently_hblank() || mmio::VCOUNT.read() == 176);
    assert_eq!(register::<u16>(mmio::IE.as_usize()).read(), 0);
}

#[vblank::test]
fn a_handler_attached_during_a_wait_for_its_source_stays() -> Result<(), Error> {
    irq::wait(VBlank);
    irq::set_vcount_line(20)?;
    count!(VCount => {
        irq::detach(VCount);
        irq::attach(VBlank, || bump(VBlank)).unwrap();
    });
    irq::wait(VBlank);
    spin(230);
    assert_eq!(count(VBlank), 2);
    Ok(())
}

#[vblank::test]
fn a_wait_outlasts_its_handler_being_detached() -> Result<(), Error> {
    irq::wait(VBlank);
    irq::set_vcount_line(20)?;
    count!(Timer2);
    count!(VCount => irq::detach(Timer2));
    mmio::TM2CNT_H.write(mmio::TM2CNT_H.read().with_scale(TimerScale::_64).with_enabled(true));
    irq::wait(Timer2);
    assert_eq!(count(Timer2), 0);
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "masked here")]
fn waiting_in_the_hblank_handler_panics() {
    irq::attach(HBlank, || irq::wait(VBlank)).unwrap();
    spin(2);
}

#[vblank::test]
fn a_long_handler_lets_every_hblank_through_and_not_itself(mut gba: Gba) -> Result<(), Error> {
    count!(HBlank);
    count!(Timer2 => {
        spin(1);
        let before = count(HBlank);
        spin(50);
        assert_eq!((count(HBlank) - before, count(Timer2)), (50, 1));
        irq::detach(Timer2);
    });
    gba.timer2.start(Period::from_cycles(3000));
    spin(5);
    assert_eq!(count(Timer2), 1);
    Ok(())
}

/// Each handler waits inside itself for the next, so the IRQ stack holds eleven at once.
#[vblank::test]
fn handlers_nest_eleven_deep(mut gba: Gba) -> Result<(), Error> {
    const CHAIN: [Interrupt; 11] =
        [Timer0, Timer1, Timer2, Timer3, Dma0, Dma1, Dma2, Dma3, VCount, VBlank, HBlank];
    static DEPTH: Atomic<usize> = Atomic::new(0);
    static WORD: Atomic<u32> = Atomic::new(0);
    fn descend() {
        let depth = DEPTH.update(|depth| depth + 1);
        let Some(&next) = CHAIN.get(depth) else { return irq::detach(HBlank) };
        irq::attach(next, descend).unwrap();
        if let Some(channel) = [Dma0, Dma1, Dma2, Dma3].iter().position(|&it| it == next) {
            let base = mmio::DMA0SAD.as_usize() + 12 * channel;
            register(base).write(&raw const WORD);
            register(base + 4).write(&raw const WORD);
            register(base + 8).write(1_u32 | 0xC000 << 16);
        }
        while DEPTH.get() <= CHAIN.len() {}
        irq::detach(next);
        if depth > 0 {
            irq::detach(CHAIN[depth - 1]);
        }
    }
    irq::set_vcount_line(100)?;
    let period = Period::from_cycles(20_000);
    gba.timer0.start(period);
    gba.timer1.start(period);
    gba.timer2.start(period);
    gba.timer3.start(period);
    descend();
    assert_eq!(DEPTH.get(), CHAIN.len() + 1);
    Ok(())
}

/// The BIOS keeps each call on a stack of its own, where it leaves room for only four.
#[vblank::test]
fn handlers_may_wait_inside_each_other(mut gba: Gba) -> Result<(), Error> {
    macro_rules! chain {
        ($($source:ident $next:ident),+) => {$(
            irq::attach($source, || {
                irq::detach($source);
                irq::wait($next);
                bump($source);
            })?;
        )+};
    }
    irq::set_vcount_line(100)?;
    irq::wait(VBlank);
    chain!(Timer0 Timer1, Timer1 Timer2, Timer2 Timer3, Timer3 VCount, VCount VBlank);
    gba.timer0.start(Period::from_cycles(20_000));
    gba.timer1.start(Period::from_cycles(30_000));
    gba.timer2.start(Period::from_cycles(40_000));
    gba.timer3.start(Period::from_cycles(50_000));
    irq::wait(Timer0);
    assert_eq!([Timer0, Timer1, Timer2, Timer3, VCount].map(count), [1; 5]);
    Ok(())
}

core::arch::global_asm!(include_str!("storm.s"), options(raw));

unsafe extern "C" {
    safe fn hold_registers(registers: &mut [u32; 14], flags: u32) -> u32;
    safe fn spoil_registers() -> usize;
}

#[vblank::test]
fn every_register_and_flag_survives_a_storm(mut gba: Gba) -> Result<(), Error> {
    const SYSTEM_MODE: u32 = 0x1F;
    irq::set_vcount_line(100)?;
    count!(HBlank, VBlank, VCount, Timer0, Timer1, Timer2 => {
        assert_eq!(spoil_registers() % 8, 0, "the stack's alignment");
    });
    gba.timer0.start(Period::from_cycles(997));
    gba.timer1.start(Period::from_cycles(1499));
    gba.timer2.start(Period::from_cycles(2503));
    for round in 0..400_u32 {
        let before = array::from_fn(|r| (round * 14 + r as u32).wrapping_mul(0x9E37_79B9));
        let (mut after, flags) = (before, round << 28);
        assert_eq!(hold_registers(&mut after, flags), flags | SYSTEM_MODE);
        assert_eq!(after, before);
    }
    assert!([HBlank, Timer0, Timer1, Timer2].iter().all(|&source| count(source) > 500));
    assert!(count(VBlank) > 3 && count(VCount) > 3);
    Ok(())
}

#[vblank::test]
fn handlers_may_use_a_kibibyte_of_stack(mut gba: Gba) -> Result<(), Error> {
    #[inline(never)]
    fn with_a_kibibyte(value: u32, meanwhile: fn()) {
        let mut words = [value; 256];
        black_box(&mut words);
        meanwhile();
        assert!(black_box(&words).iter().all(|&word| word == value));
    }
    count!(HBlank => {
        with_a_kibibyte(1, || ());
        irq::detach(HBlank);
    });
    count!(Timer2 => with_a_kibibyte(2, || ()));
    count!(VBlank => with_a_kibibyte(3, || spin(40)));
    gba.timer2.start(Period::from_cycles(20_000));
    with_a_kibibyte(4, || irq::wait(VBlank));
    assert!(count(HBlank) == 1 && count(VBlank) > 0 && count(Timer2) > 1);
    Ok(())
}
