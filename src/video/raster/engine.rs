//! The per-line effects that are on screen.
//!
//! Each commit turns the list of tables into a [`Program`]. It has a [`Row`] for every table, which
//! the processor can carry out for any line, and a [`Transfer`] for each table that gets a DMA
//! channel. In VBlank all the rows set line 0 and the transfers start. After each line, the HBlank
//! interrupt then runs the rows that have no transfer, if there are any.

use super::budget::MAX_EFFECTS;
use super::table::{Table, tables};
use crate::hw::types::DmaControl;
use crate::hw::{dma, loan};
use crate::rt::irq::{self, dispatcher};
use crate::rt::{Main, State};
use crate::video::commit::{self, Stage};

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("engine.s"),
    program = sym PROGRAM,
    transfers = const core::mem::offset_of!(Program, transfers),
    rows = const core::mem::offset_of!(Program, rows),
    by_interrupt = const core::mem::offset_of!(Program, by_interrupt),
    transfer_size = const size_of::<Transfer>(),
    hblank_entry = const core::mem::offset_of!(irq::Dispatcher, hblank_entry),
    LINES = const super::LINES,
    IO = const crate::hw::mmio::IO,
    DISPSTAT = const crate::hw::mmio::offset(crate::hw::mmio::DISPSTAT),
    VCOUNT = const crate::hw::mmio::offset(crate::hw::mmio::VCOUNT),
    DMA_CONTROL = const crate::hw::mmio::DMA0CNT_H.as_usize() - crate::hw::mmio::DMA0SAD.as_usize(),
);

// The assembly loads each of these whole, into registers in this order.
const _: () = {
    use core::mem::offset_of;
    const WORD: usize = size_of::<usize>();
    assert!(offset_of!(Row, data) == WORD && offset_of!(Row, routine) == 2 * WORD);
    assert!(offset_of!(Transfer, stride) == WORD && offset_of!(Transfer, from) == 2 * WORD);
    assert!(offset_of!(Transfer, to) == 3 * WORD && offset_of!(Transfer, control) == 4 * WORD);
    assert!(offset_of!(Program, no_transfer) == offset_of!(Program, transfers) + 20 * WORD);
};

crate::hw::asm_routines! {
    pub(super) fn start() = "__vblank_raster_start";
    pub(super) fn stop() = "__vblank_raster_stop";
    fn halfword() = "__vblank_raster_halfword";
    fn word() = "__vblank_raster_word";
    fn affine() = "__vblank_raster_affine";
    fn end() = "__vblank_raster_end";
}

pub(super) const CHANNELS: usize = 4;

/// A piece of threaded code, which only another may jump to.
pub(super) type Routine = unsafe extern "C" fn();

/// One step of threaded code: `routine` writes from `data` to `to`, and jumps to the next row's.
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

/// What a DMA channel copies after each line.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Transfer {
    /// The address of the channel's registers, or 0 after the last transfer.
    pub channel: usize,
    /// The bytes of a line.
    stride: usize,
    /// The value for line 1: the copy after each line is for the next one.
    from: usize,
    to: usize,
    /// The channel's count and control registers.
    control: usize,
}

impl Transfer {
    pub const NONE: Self = Self { channel: 0, stride: 0, from: 0, to: 0, control: 0 };

    /// Copies `bytes` a line from the table at `page`, by `control`.
    #[inline(always)]
    pub fn new(channel: usize, page: usize, to: usize, bytes: usize, control: usize) -> Self {
        Self { channel: dma::registers(channel), stride: bytes, from: page + bytes, to, control }
    }

    /// Has it copy from another page of the same table.
    #[inline(always)]
    pub fn turn_to(&mut self, page: usize) {
        self.from = page + self.stride;
    }

    /// Copies from the page of `table` that is at `page`.
    #[inline(always)]
    pub fn of(channel: usize, table: &Table, page: usize) -> Self {
        Self::new(channel, page, table.target.get(), table.bytes(), table.dma_control.get())
    }
}

const AFTER_EACH_LINE: DmaControl = DmaControl::ENABLE
    .with(DmaControl::AT_HBLANK)
    .with(DmaControl::REPEAT)
    .with(DmaControl::DESTINATION_RELOAD);

/// The `control` of a transfer that copies `bytes` a line to `address`, from a word-aligned table.
#[inline(always)]
pub(super) const fn in_widest_units(address: usize, bytes: usize) -> usize {
    match (address | bytes) % 4 {
        0 => dma::count_and_control(bytes / 4, AFTER_EACH_LINE.with(DmaControl::WORDS)),
        _ => dma::count_and_control(bytes / 2, AFTER_EACH_LINE),
    }
}

/// The routine of a row for values of `bytes`, and the `control` of a transfer of them.
pub(super) const fn ways_to_write(bytes: usize) -> (Routine, usize) {
    let routine: Routine = match bytes {
        2 => halfword,
        4 => word,
        16 => affine,
        _ => unreachable!(),
    };
    // A target is aligned for its values.
    (routine, in_widest_units(0, bytes))
}

#[repr(C)]
pub(super) struct Program {
    pub transfers: [Transfer; CHANNELS],
    /// Ends the transfers when all four are in use.
    no_transfer: usize,
    /// The first of the rows that are left to the interrupt.
    pub by_interrupt: *const Row,
    /// The row after the last table's, which ends the program.
    pub end: *const Row,
    pub rows: [Row; MAX_EFFECTS + 1],
}

pub(super) static PROGRAM: State<Program> = State::new(Program {
    transfers: [Transfer::NONE; _],
    no_transfer: 0,
    by_interrupt: core::ptr::null(),
    end: core::ptr::null(),
    rows: [Row::EMPTY; _],
});

/// The numbers of the DMA channels that effects may use.
#[inline(always)]
pub(super) fn channels() -> impl Iterator<Item = usize> {
    let usable = loan::lent_to_display() | 1;
    (0..CHANNELS).filter(move |channel| usable >> channel & 1 != 0)
}

/// The step of [`Stage::RasterLines`] that is enough for one effect: DMA 0 carries the first table.
pub(super) fn install(main: Main) {
    // SAFETY: the commit has stopped the effects, and nothing else reads the program.
    let program = unsafe { PROGRAM.get() };
    let Some(first) = tables(main).next() else {
        program.transfers[0].channel = 0;
        program.by_interrupt = program.end;
        dispatcher().hblank_entry.set(irq::plain_hblank_entry);
        commit::disable(Stage::StopLines);
        commit::disable(Stage::StartLines);
        commit::disable(Stage::RasterLines);
        return;
    };
    let mut row = program.rows.as_mut_ptr();
    program.by_interrupt = row.wrapping_add(1);
    // SAFETY: the budget admits at most `MAX_EFFECTS` tables.
    unsafe {
        for table in tables(main) {
            *row = Row { to: table.target.get(), data: table.flip(), routine: table.routine.get() };
            row = row.add(1);
        }
        (*row).routine = Some(end);
    }
    program.end = row;
    program.transfers[0] = Transfer::of(0, first, first.front.get());
    program.transfers[1].channel = 0;
    commit::enable_rearm(Stage::StopLines, stop);
    commit::enable_rearm(Stage::StartLines, start);
}
