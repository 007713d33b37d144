//! Dividing several per-line effects among the DMA channels and the interrupt.

use super::claims::Follower;
use super::engine::{self, PROGRAM, Program, Transfer};
use super::table::tables;
use super::{claims, interrupt, sharing};
use crate::hw::dma::{self, Dma};
use crate::hw::{loan, masked, mmio};
use crate::rt::irq::{self, Interrupt, LINES_PER_FRAME, VBLANK_LINE};
use crate::rt::{Main, State};
use crate::video::Display;
use crate::video::commit;

/// While channels are shared: DMA 0 carrying the first table on screen, and nothing else.
#[crate::ewram(zeroed)]
static UNSHARED: State<Transfer> = State::new(Transfer::NONE);

/// The step of `Stage::RasterLines` for any number of effects.
pub(super) fn install(main: Main) {
    if claims::take_changed(main, Follower::Channels) {
        return rebuild(main);
    }
    // Only pages can have changed. Rows and transfers are both in the order of the tables.
    // SAFETY: the commit has stopped the effects, and its steps run one at a time.
    let program = unsafe { PROGRAM.get() };
    for (index, table) in tables(main).enumerate().filter(|(_, table)| table.edited.get()) {
        let page = table.flip();
        program.rows[index].data = page;
        if let Some(transfer) = program.transfers.get_mut(index) {
            transfer.turn_to(page);
        }
    }
    // While channels are shared, any edit brings news, which replaces those transfers.
    if sharing::take_news(main) {
        // SAFETY: as above.
        unsafe {
            UNSHARED.get().turn_to(program.rows[0].data);
            program.transfers = *sharing::TRANSFERS.get();
        }
    }
}

#[inline(never)]
fn rebuild(main: Main) {
    engine::install(main);
    sharing::take_news(main);
    // SAFETY: the commit has stopped the effects, and its steps run one at a time.
    let (program, unshared) = unsafe { (PROGRAM.get(), UNSHARED.get()) };
    if sharing::is_shared(main) {
        *unshared = program.transfers[0];
        // SAFETY: as above.
        program.transfers = unsafe { *sharing::TRANSFERS.get() };
        program.by_interrupt = program.end;
    } else if let Some(first) = tables(main).next() {
        unshared.channel = 0;
        if first.may_go_by_dma() {
            use_lent_channels(main, program);
        } else {
            program.transfers[0].channel = 0;
            program.by_interrupt = program.rows.as_ptr();
        }
    }
    interrupt::switch(program.by_interrupt != program.end);
}

#[inline]
fn use_lent_channels(main: Main, program: &mut Program) {
    let mut count = 1;
    for (table, channel) in tables(main).zip(engine::channels()).skip(1) {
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
    /// Each channel carries one more effect, for some 750 cycles a frame. An effect that gets none
    /// needs the HBlank interrupt, which takes some 17,000. The picture is the same either way.
    ///
    /// ```no_run
    /// # use vblank::prelude::*;
    /// # fn play(gba: &mut Gba) -> Result<(), Error> {
    /// gba.display.lend_dma(&mut gba.dma3);
    /// // ... a level with two effects ...
    /// gba.display.take_back_dma(&mut gba.dma3);
    /// let eeprom = gba.save.eeprom_8k(&mut gba.dma3)?;
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Panics
    ///
    /// If the mixer has the channel on loan. Any other use of the channel panics until it is
    /// [taken back](Self::take_back_dma).
    #[track_caller]
    pub fn lend_dma<const N: usize>(&mut self, _: &mut Dma<N>) {
        loan::check_not_with_mixer(N);
        loan::set_lent_to_display(loan::lent_to_display() | 1 << N);
        claims::mark_changed(self.main);
    }

    /// Ends the [loan](Self::lend_dma) of a DMA channel, if there is one. Every effect goes on.
    ///
    /// If the picture on screen is using the channel, this waits until VBlank. Right after a commit
    /// it is usually VBlank still.
    ///
    /// # Panics
    ///
    /// If it has to wait, inside a critical section or a lock that holds VBlank.
    #[track_caller]
    pub fn take_back_dma<const N: usize>(&mut self, _: &mut Dma<N>) {
        vacate(self.main, N);
        loan::set_lent_to_display(loan::lent_to_display() & !(1 << N));
        claims::mark_changed(self.main);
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
