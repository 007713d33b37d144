//! State shared with interrupt handlers.

use vblank::hw::timer::Period;
use vblank::rt::irq::{self, Atomic, Interrupt::*, Shared};
use vblank::{Error, Gba};

use crate::irq::spin;

static TICKS: Atomic<u32> = Atomic::new(0);
static LINES: Atomic<u32> = Atomic::new(0);

fn tick() {
    TICKS.set(TICKS.get() + 1);
}

fn count_lines() -> Result<(), Error> {
    Ok(irq::attach(HBlank, || LINES.set(LINES.get() + 1))?)
}

/// How many HBlanks and ticks are served in 20 lines.
fn served() -> (u32, u32) {
    spin(1);
    let (lines, ticks) = (LINES.get(), TICKS.get());
    spin(20);
    (LINES.get() - lines, TICKS.get() - ticks)
}

#[vblank::test]
fn a_lock_holds_back_only_its_sources_and_loses_no_request(mut gba: Gba) -> Result<(), Error> {
    static OUTER: Shared<()> = Shared::new(&[Timer2], ());
    static INNER: Shared<()> = Shared::new(&[Timer2, HBlank], ());
    count_lines()?;
    irq::attach(Timer2, tick)?;
    OUTER.lock(|()| {
        gba.timer2.start(Period::from_cycles(1000));
        assert_eq!(served(), (20, 0));
        assert_eq!(INNER.lock(|()| served()), (0, 0));
        assert_eq!(served(), (20, 0));
        gba.timer2.stop();
    });
    spin(2);
    assert_eq!(TICKS.get(), 1);
    Ok(())
}

#[vblank::test]
fn no_update_is_lost_or_torn(mut gba: Gba) -> Result<(), Error> {
    static PAIR: Shared<[u32; 2]> = Shared::new(&[Timer2, Timer3], [0; 2]);
    static TOTAL: Atomic<u32> = Atomic::new(0);
    fn add() {
        PAIR.lock(|[first, second]| {
            *first += 1;
            *second = core::hint::black_box(*second) + 1;
            assert_eq!(first, second);
        });
        TOTAL.update(|total| total + 1);
    }
    irq::attach(Timer2, || {
        add();
        tick();
    })?;
    irq::attach(Timer3, || {
        add();
        LINES.set(LINES.get() + 1);
    })?;
    gba.timer2.start(Period::from_cycles(1499));
    gba.timer3.start(Period::from_cycles(2003));
    (0..3000).for_each(|_| add());
    [Timer2, Timer3].into_iter().for_each(irq::detach);

    assert!(TICKS.get() > 500 && LINES.get() > 500);
    let total = 3000 + TICKS.get() + LINES.get();
    assert_eq!((PAIR.lock(|pair| *pair), TOTAL.get()), ([total; 2], total));
    Ok(())
}

#[vblank::test]
fn an_atomic_with_fields_is_never_seen_half_written(mut gba: Gba) -> Result<(), Error> {
    #[derive(Clone, Copy)]
    #[repr(align(4))]
    struct Bytes([u8; 4]);
    static BYTES: Atomic<Bytes> = Atomic::new(Bytes([0; 4]));
    irq::attach(Timer2, || {
        let Bytes(bytes) = BYTES.get();
        assert_eq!(bytes, [bytes[0]; 4]);
        tick();
    })?;
    gba.timer2.start(Period::from_cycles(499));
    (0..=255).cycle().take_while(|_| TICKS.get() < 1000).for_each(|it| BYTES.set(Bytes([it; 4])));
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "list this handler's source")]
fn an_unlisted_handler_cannot_take_a_held_lock() {
    static VALUE: Shared<u32> = Shared::new(&[Timer2], 0);
    irq::attach(HBlank, || VALUE.lock(|value| *value += 1)).unwrap();
    VALUE.lock(|_| spin(2));
}

#[vblank::test]
fn critical_sections_nest_and_mask_everything() -> Result<(), Error> {
    count_lines()?;
    critical_section::with(|_| {
        assert_eq!(critical_section::with(|_| served()), (0, 0));
        assert_eq!(served(), (0, 0));
    });
    assert_eq!(served(), (20, 0));
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "masked here")]
fn waiting_in_a_critical_section_panics() {
    critical_section::with(|_| irq::wait(VBlank));
}

#[vblank::test]
#[should_panic(expected = "masked here")]
fn waiting_for_a_locked_source_panics() {
    Shared::new(&[VBlank], ()).lock(|()| irq::wait(VBlank));
}
