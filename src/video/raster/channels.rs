//! Dividing several per-line effects among the DMA channels and the interrupt.

use super::engine::{self, LENT, PROGRAM, Program, Transfer};
use super::table::tables;
use super::{claims, interrupt, sharing};
use crate::hw::dma::{self, Dma};
use crate::hw::{masked, mmio};
use crate::rt::irq::{self, Interrupt, LINES_PER_FRAME, VBLANK_LINE};
use crate::rt::{Main, State};
use crate::video::Display;
use crate::video::commit;

/// While channels are shared: DMA 0 carrying the first table on screen, and nothing else.
#[crate::ewram(zeroed)]
static UNSHARED: State<Transfer> = State::new(Transfer::NONE);

/// The step of `Stage::RasterLines` for any number of effects.
pub(super) fn install(main: Main) {
    engine::install(main);
    // SAFETY: the commit has stopped the effects, and its steps run one at a time.
    let (program, shared, unshared) =
        unsafe { (PROGRAM.get(), sharing::TRANSFERS.get(), UNSHARED.get()) };
    if shared[0].channel != 0 {
        *unshared = program.transfers[0];
        program.transfers = *shared;
        program.by_interrupt = program.end;
    } else if let Some(first) = tables(main).next() {
        unshared.channel = 0;
        if !first.may_go_by_dma() {
            program.transfers[0].channel = 0;
            program.by_interrupt = program.rows.as_ptr();
        } else if LENT.get(main).get() != 0 {
            use_lent_channels(main, program);
        }
    }
    interrupt::switch(program.by_interrupt != program.end);
}

#[inline]
fn use_lent_channels(main: Main, program: &mut Program) {
    let mut count = 1;
    for (table, channel) in tables(main).zip(engine::channels(main)).skip(1) {
        if table.may_go_by_dma() {
            program.transfers[count] = Transfer::of(channel, table, table.front.get());
            count += 1;
        }
    }
    if let Some(after_the_last) = program.transfers.get_mut(count) {
        after_the_last.channel = 0;
    }
    program.by_interrupt = program.rows.as_ptr().wrapping_add(count);
}

impl Display {
    /// Lets [per-line effects](super::PerLine) use a DMA channel, from the next commit on.
    ///
    /// Each channel carries one more effect, for some 900 cycles a frame. An effect that gets none
    /// needs the HBlank interrupt, which takes some 17,000. The picture is the same either way.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// # fn play(mut gba: Gba) -> Result<(), Error> {
    /// gba.display.lend_dma(gba.dma3);
    /// // ... a level with two effects ...
    /// if let Some(dma3) = gba.display.take_back_dma::<3>() {
    ///     let eeprom = gba.save.eeprom_8k(dma3)?;
    /// }
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Panics
    ///
    /// If a mixer from [`start_mixer`](crate::Gba::start_mixer) is using the channel.
    #[track_caller]
    pub fn lend_dma<const N: usize>(&mut self, _: Dma<N>) {
        crate::hw::loan::check_dma(N);
        LENT.get(self.main).update(|lent| lent | 1 << N);
        claims::mark_changed(self.main);
    }

    /// Gives back DMA channel `N`, if it was [lent](Self::lend_dma). Every effect goes on without it.
    ///
    /// If the picture on screen is using the channel, this waits until VBlank. Right after a commit
    /// it is usually VBlank still.
    ///
    /// # Panics
    ///
    /// If it has to wait, inside a critical section or a lock that holds VBlank.
    #[track_caller]
    pub fn take_back_dma<const N: usize>(&mut self) -> Option<Dma<N>> {
        const { assert!(matches!(N, 1..=3), "the channels that can be lent are 1, 2 and 3") };
        let lent = LENT.get(self.main);
        if lent.get() & 1 << N == 0 {
            return None;
        }
        lent.update(|lent| lent & !(1 << N));
        claims::mark_changed(self.main);
        vacate(self.main, N);
        // SAFETY: `lend_dma` took the only token, and no effect uses the channel any more.
        Some(unsafe { Dma::steal() })
    }
}

/// Has the picture on screen make do with DMA 0 and the interrupt, if it is using `channel`.
#[track_caller]
fn vacate(main: Main, channel: usize) {
    // SAFETY: only the commit changes the program, and none is under way.
    let transfers = unsafe { &(*PROGRAM.as_ptr()).transfers };
    let mut running = transfers.iter().take_while(|transfer| transfer.channel != 0);
    if commit::is_blank(main) || !running.any(|it| it.channel == dma::registers(channel)) {
        return;
    }
    // The change needs a few lines in which no HBlank DMA can start.
    let is_quiet = || (VBLANK_LINE..LINES_PER_FRAME - 4).contains(&u32::from(mmio::VCOUNT.read()));
    let switch_over = || {
        // SAFETY: nothing can interrupt this, and the rows that have set line 0 do so again.
        unsafe {
            engine::stop();
            let program = PROGRAM.get();
            if UNSHARED.get().channel != 0 {
                program.transfers[0] = *UNSHARED.get();
            }
            program.transfers[1].channel = 0;
            program.by_interrupt = program.rows.as_ptr().wrapping_add(1);
            engine::start();
        }
        interrupt::switch(true);
    };
    let mut waits = 0;
    loop {
        // Where handlers take all of VBlank, a few wrong lines are better than waiting for ever.
        let may_switch = || waits == 2 || is_quiet();
        if may_switch() && masked(|| may_switch().then(switch_over)).is_some() {
            return;
        }
        irq::wait(Interrupt::VBlank);
        waits += 1;
    }
}
