//! The four timers, and a stopwatch made of two.
//!
//! ```no_run
//! use vblank::hw::timer::{Period, Stopwatch};
//! use vblank::rt::irq::{self, Interrupt};
//!
//! # fn run(mut gba: vblank::Gba) -> Result<(), vblank::Error> {
//! irq::attach(Interrupt::Timer1, || vblank::info!("tick"))?;
//! gba.timer1.start(const { Period::from_hertz(10) });
//!
//! let stopwatch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
//! gba.display.commit();
//! vblank::info!("waited {} cycles", stopwatch.cycles());
//! # Ok(())
//! # }
//! ```

use core::marker::PhantomData;

use super::mmio::{self, Safe, VolAddress};
use super::types::TimerScale;
use super::{loan, masked};

/// The console's clock.
pub const CYCLES_PER_SECOND: u32 = 1 << 24;

const CASCADE: u16 = 1 << 2;
pub(crate) const INTERRUPT: u16 = 1 << 6;
const ENABLE: u16 = 1 << 7;

/// The address of a timer's control register.
#[inline(always)]
pub(crate) const fn control_register(timer: usize) -> usize {
    mmio::TM0CNT_H.as_usize() + (mmio::TM1CNT_H.as_usize() - mmio::TM0CNT_H.as_usize()) * timer
}

/// The time from one overflow of a timer to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Period {
    reload: u16,
    scale: u16,
}

impl Period {
    /// The cycles in a tick, as a shift, for each value of the scale field.
    const SHIFTS: [u32; 4] = [0, 6, 8, 10];

    /// `ticks` of `scale` cycles each. With 65,536 the [counter](Timer::counter) starts at 0.
    ///
    /// # Panics
    ///
    /// Unless `ticks` is 1 to 65,536.
    #[must_use]
    #[track_caller]
    pub const fn from_ticks(ticks: u32, scale: TimerScale) -> Self {
        Self { reload: reload(ticks), scale: scale as u16 }
    }

    /// The nearest period at the finest scale that reaches `cycles`: exact up to 65,536.
    ///
    /// # Panics
    ///
    /// Unless `cycles` is 1 to 2²⁶, which is 4 seconds.
    #[must_use]
    #[track_caller]
    pub const fn from_cycles(cycles: u32) -> Self {
        assert!(cycles >= 1 && cycles <= 1 << 26, "a timer's period is 1 cycle to 4 seconds");
        let mut scale = 0;
        while cycles > 0x1_0000 << Self::SHIFTS[scale] {
            scale += 1;
        }
        let shift = Self::SHIFTS[scale];
        Self { reload: reload((cycles + (1 << shift >> 1)) >> shift), scale: scale as u16 }
    }

    /// The nearest period to `hertz` overflows a second.
    ///
    /// # Panics
    ///
    /// Unless `hertz` is 1 to [`CYCLES_PER_SECOND`].
    #[must_use]
    #[track_caller]
    pub const fn from_hertz(hertz: u32) -> Self {
        assert!(hertz >= 1 && hertz <= CYCLES_PER_SECOND, "a timer runs at 1 to 16,777,216 Hz");
        Self::from_cycles((CYCLES_PER_SECOND + hertz / 2) / hertz)
    }

    /// The exact length.
    #[must_use]
    pub const fn cycles(self) -> u32 {
        (0x1_0000 - self.reload as u32) << Self::SHIFTS[self.scale as usize]
    }
}

#[track_caller]
const fn reload(ticks: u32) -> u16 {
    assert!(ticks >= 1 && ticks <= 0x1_0000, "a timer counts 1 to 65,536 ticks");
    ticks.wrapping_neg() as u16
}

/// Timer `N`, 0 to 3. Whoever has it, or a `&mut` to it, may use that timer's registers.
///
/// Its interrupt is turned on by attaching a handler, before or after it starts.
///
/// ```no_run
/// use vblank::hw::timer::Period;
/// use vblank::rt::irq::{self, Interrupt};
///
/// # fn tick(mut gba: vblank::Gba) -> Result<(), vblank::Error> {
/// irq::attach(Interrupt::Timer1, || vblank::info!("a second"))?;
/// gba.timer1.start(const { Period::from_hertz(1) });
/// # Ok(())
/// # }
/// ```
#[derive(Debug)]
pub struct Timer<const N: usize>(());

impl<const N: usize> Timer<N> {
    // SAFETY: this is the timer's counter when read, and its reload value when written.
    const COUNT: VolAddress<u16, Safe, Safe> =
        unsafe { VolAddress::new(mmio::TM0CNT_L.as_usize() + 4 * N) };
    // SAFETY: the control register follows, and takes any bits.
    const CONTROL: VolAddress<u16, Safe, Safe> = unsafe { Self::COUNT.add(1) };

    /// # Safety
    ///
    /// There is no other token for the timer.
    pub(crate) const unsafe fn steal() -> Self {
        Self(())
    }

    /// Starts it afresh, to overflow once every `period`.
    #[inline]
    pub fn start(&mut self, period: Period) {
        self.restart(period.reload, period.scale);
    }

    /// Starts it afresh, to overflow once in `overflows` of the timer before it. Timer 0 has none.
    ///
    /// # Panics
    ///
    /// Unless `overflows` is 1 to 65,536.
    #[inline]
    #[track_caller]
    pub fn start_cascade(&mut self, overflows: u32) {
        const { assert!(N > 0, "timer 0 has no timer before it") };
        self.restart(reload(overflows), CASCADE);
    }

    /// Stops it. The counter keeps its value.
    #[inline]
    pub fn stop(&mut self) {
        Self::set_control(0);
    }

    /// Whether it has been started and not stopped.
    #[inline]
    #[must_use]
    pub fn is_running(&self) -> bool {
        Self::CONTROL.read() & ENABLE != 0
    }

    /// The counter, which climbs from 65,536 less the period's ticks, and overflows after 65,535.
    #[inline(always)]
    #[must_use]
    pub fn counter(&self) -> u16 {
        Self::COUNT.read()
    }

    #[inline]
    fn restart(&mut self, reload: u16, mode: u16) {
        // Only a timer that was off takes the reload value.
        self.stop();
        Self::COUNT.write(reload);
        Self::set_control(mode | ENABLE);
    }

    #[inline(always)]
    fn set_control(bits: u16) {
        loan::check_timer(N);
        masked(|| Self::CONTROL.write(Self::CONTROL.read() & INTERRUPT | bits));
    }
}

/// Counts cycles on timers `LOW` and `HIGH`, which must be neighbours, until it is dropped.
#[derive(Debug)]
pub struct Stopwatch<'a, const LOW: usize, const HIGH: usize>(PhantomData<&'a mut ()>);

impl<'a, const LOW: usize, const HIGH: usize> Stopwatch<'a, LOW, HIGH> {
    /// Starts from 0.
    #[inline]
    #[must_use]
    pub fn start(low: &'a mut Timer<LOW>, high: &'a mut Timer<HIGH>) -> Self {
        const { assert!(LOW + 1 == HIGH, "a stopwatch needs a timer and the one after it") };
        low.stop();
        high.restart(0, CASCADE);
        low.restart(0, 0);
        Self(PhantomData)
    }

    /// The cycles since the start. It wraps after 256 seconds.
    #[inline]
    #[must_use]
    pub fn cycles(&self) -> u32 {
        loop {
            let high = Timer::<HIGH>::COUNT.read();
            let low = Timer::<LOW>::COUNT.read();
            if high == Timer::<HIGH>::COUNT.read() {
                return u32::from(high) << 16 | u32::from(low);
            }
        }
    }
}

impl<const LOW: usize, const HIGH: usize> Drop for Stopwatch<'_, LOW, HIGH> {
    fn drop(&mut self) {
        Timer::<LOW>::set_control(0);
        Timer::<HIGH>::set_control(0);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Period, TimerScale};

    #[test]
    fn periods_reach_both_limits() {
        assert_eq!(Period::from_cycles(1), Period { reload: 0xFFFF, scale: 0 });
        assert_eq!(Period::from_cycles(1 << 26), Period::from_ticks(0x1_0000, TimerScale::_1024));
        assert_eq!(Period::from_hertz(18_157).reload, 0xFC64);
    }

    #[test]
    #[should_panic = "1 cycle to 4 seconds"]
    fn a_longer_period_is_refused() {
        let _ = Period::from_cycles((1 << 26) + 1);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_period_is_nearer(cycles in (0..=26_u32).prop_flat_map(|bits| 1..=1_u32 << bits)) {
            let error = |tick: u32| {
                let ticks = (f64::from(cycles) / f64::from(tick)).round().clamp(1.0, 65_536.0);
                cycles.abs_diff(ticks as u32 * tick)
            };
            let least = [1, 64, 256, 1024].map(error).into_iter().min();
            prop_assert_eq!(Some(Period::from_cycles(cycles).cycles().abs_diff(cycles)), least);
        }
    }
}
