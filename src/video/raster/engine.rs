//! The per-line effects that are on screen: the first by HBlank DMA, the rest by the interrupt.

use super::lines::{Table, tables};
use crate::hw::types::DmaControl;
use crate::rt::irq::{Interrupt, dispatcher};
use crate::rt::{Main, State};
use crate::video::commit::{self, Rearm, Stage};

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("engine.s"), program = sym PROGRAM);

crate::hw::asm_routines! {
    fn start() = "__vblank_raster_start";
    fn stop() = "__vblank_raster_stop";
    fn halfword() = "__vblank_raster_halfword";
    fn word() = "__vblank_raster_word";
    fn affine() = "__vblank_raster_affine";
    fn end() = "__vblank_raster_end";
}

/// More do not fit HBlank.
pub(super) const MAX_EFFECTS: usize = 8;

/// A piece of threaded code, which only another may jump to.
pub(super) type Routine = unsafe extern "C" fn();

/// One step of a program.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Row {
    pub to: usize,
    pub data: usize,
    pub routine: Option<Routine>,
}

impl Row {
    pub const EMPTY: Self = Self { to: 0, data: 0, routine: None };
}

/// Laid out as in `engine.s`.
#[repr(C)]
struct Program {
    /// DMA 0's source, destination, and count and control.
    dma: [usize; 3],
    rows: [Row; MAX_EFFECTS + 1],
}

static PROGRAM: State<Program> = State::new(Program { dma: [0; 3], rows: [Row::EMPTY; _] });

/// How a value of some size gets to its target.
#[derive(Clone, Copy)]
pub(super) struct Transport {
    routine: Routine,
    dma: usize,
}

impl Transport {
    pub const fn of(bytes: usize) -> Self {
        let control = DmaControl::ENABLE
            .with(DmaControl::AT_HBLANK)
            .with(DmaControl::REPEAT)
            .with(DmaControl::DESTINATION_RELOAD);
        let (routine, control, count): (Routine, _, _) = match bytes {
            2 => (halfword, control, 1),
            4 => (word, control.with(DmaControl::WORDS), 1),
            16 => (affine, control.with(DmaControl::WORDS), 4),
            _ => unreachable!(),
        };
        Self { routine, dma: (control.0 as usize) << 16 | count }
    }
}

/// Has every commit from now on show the tables in the list.
#[inline]
pub(super) fn enable() {
    commit::enable(Stage::RasterLines, rebuild);
}

#[crate::iwram]
fn rebuild(main: Main) {
    // SAFETY: the commit has stopped the effects, and nothing else reads the program.
    let Program { dma, rows } = unsafe { PROGRAM.get() };
    let (mut next, mut row) = (tables(main).get(), rows.as_mut_ptr());
    let first = next;
    // SAFETY: the budget admits at most `MAX_EFFECTS` tables.
    unsafe {
        while let Some(table) = next {
            let routine = Some(table.transport().routine);
            *row = Row { to: table.target.get(), data: table.flip(), routine };
            (next, row) = (table.next.get(), row.add(1));
        }
        (*row).routine = Some(end);
    }
    let mut by_interrupt = false;
    if let Some(table) = first {
        // The write after each line is for the next one.
        *dma = [rows[0].data + Table::bytes(table), rows[0].to, table.transport().dma];
        by_interrupt = table.next.get().is_some();
        commit::enable_rearm(Rearm::StopLines, stop);
        commit::enable_rearm(Rearm::StartLines, start);
    } else {
        commit::disable_rearm(Rearm::StartLines);
        commit::disable(Stage::RasterLines);
    }
    if by_interrupt != dispatcher().sdk_wants(Interrupt::HBlank) {
        let hblank = Interrupt::HBlank.bit();
        dispatcher().want_for_sdk(hblank, hblank * by_interrupt as u16);
    }
}
