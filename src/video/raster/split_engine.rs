//! The splits that are on screen.
//!
//! The writes of each line are a program of [`Row`]s, which a line event runs in the HBlank before
//! that line. In VBlank another program takes them all back, so that a frame can be shown again.

use core::mem::offset_of;

use super::engine::{Routine, Row};
use super::plan::{MAX_SPLITS, MAX_WRITES, Write, plan};
use super::target::PALETTE;
use crate::hw::{copy, mmio};
use crate::rt::irq::{Atomic, LineEvent, NO_LINE, Turn};
use crate::rt::{Main, State};
use crate::video::commit::{self, Stage};
use crate::video::registers::registers;
use crate::video::{HEIGHT, Layers, layers, palette};

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("split_engine.s"),
    next = sym NEXT,
    next_line = const offset_of!(Group, next_line),
    program = const offset_of!(Group, program),
    group_size = const size_of::<Group>(),
    LINES = const super::LINES,
    NO_LINE = const NO_LINE,
    IO = const mmio::IO,
    DISPSTAT = const mmio::offset(mmio::DISPSTAT),
    VCOUNT = const mmio::offset(mmio::VCOUNT),
    IN_HBLANK = const mmio::IN_HBLANK,
);

crate::hw::asm_routines! {
    fn run_next_group(line: u32) -> u32 = "__vblank_split_event";
    fn run(program: *const Row) = "__vblank_split_run";
    fn halfword() = "__vblank_split_halfword";
    fn word() = "__vblank_split_word";
    fn end() = "__vblank_split_end";
}

static EVENT: LineEvent = LineEvent::new(Turn::HBlank, run_next_group);

/// The splits of one line.
#[derive(Clone, Copy)]
struct Group {
    /// The line for the following group's event, or [`NO_LINE`].
    next_line: u32,
    program: *const Row,
}

struct Programs {
    /// The first is for line 0, and runs in VBlank.
    groups: [Group; MAX_SPLITS + 1],
    rows: [Row; MAX_WRITES + MAX_SPLITS + 1],
}

const NO_PROGRAMS: Programs = Programs {
    groups: [Group { next_line: 0, program: core::ptr::null() }; _],
    rows: [Row::EMPTY; _],
};

static PROGRAMS: State<Programs> = State::new(NO_PROGRAMS);
/// The address of the group that comes next.
static NEXT: Atomic<usize> = Atomic::new(0);

/// Puts back what the commit set.
#[crate::ewram(zeroed)]
static UNDO: State<Undo> = State::new([Row::EMPTY; _]);

type Undo = [Row; MAX_WRITES + 1];

/// The next frame's `PROGRAMS` and `UNDO`. Making them in VBlank would take the draw queue's time.
struct Prepared {
    programs: Programs,
    rows_used: usize,
    undo: Undo,
    undo_used: usize,
}

#[crate::ewram(zeroed)]
static PREPARED: State<Prepared> = State::new(Prepared {
    programs: NO_PROGRAMS,
    rows_used: 0,
    undo: [Row::EMPTY; _],
    undo_used: 0,
});

/// Has the commits show the plan, until it is empty.
pub(super) fn enable() {
    commit::enable(Stage::PrepareSplits, prepare);
    commit::enable(Stage::RasterSplits, install);
}

const END: Row = Row { routine: Some(end), ..Row::EMPTY };

fn row(write: &Write, data: u32) -> Row {
    let routine: Routine = if write.bytes == 2 { halfword } else { word };
    Row { to: write.address, data: data as usize, routine: Some(routine) }
}

/// What the commit puts where `write` goes.
fn committed(main: Main, write: &Write) -> u32 {
    let halfword = |address: usize| match address.checked_sub(PALETTE) {
        Some(offset) => palette::committed(main, offset / 2).0,
        None => registers(main).committed(address),
    };
    let upper = if write.bytes == 4 { halfword(write.address + 2) } else { 0 };
    u32::from(halfword(write.address)) | u32::from(upper) << 16
}

fn prepare(main: Main) {
    // SAFETY: only the steps of the commit use it, one at a time.
    let prepared = unsafe { PREPARED.get() };
    let Programs { groups, rows } = &mut prepared.programs;
    let installed = PROGRAMS.as_ptr().wrapping_byte_add(offset_of!(Programs, rows)).cast::<Row>();
    let plan = plan(main).borrow();
    let mut display_control = registers(main).committed(mmio::DISPCNT.as_usize());
    let mut line = 0;
    let mut group = 0;
    let mut writes = 0;
    groups[0].program = installed;
    // The rows hold the writes, and an end for each group.
    for write in plan.writes().iter().take_while(|write| write.line < HEIGHT) {
        if write.line > line {
            line = write.line;
            rows[writes + group] = END;
            groups[group].next_line = line as u32 - 1;
            group += 1;
            groups[group].program = installed.wrapping_add(writes + group);
        }
        let mut value = write.value;
        if write.is_display_control() {
            let allowed = match write.mask {
                Write::WHOLE => Write::WHOLE,
                mask => mask & layers::existing(main, Layers::ALL).switches(),
            };
            display_control = display_control & !write.mask | value as u16 & allowed;
            value = display_control.into();
        } else if let Some(offset) = write.address.checked_sub(PALETTE) {
            value = palette::Look::of_pair(main, offset / 2, value);
        }
        rows[writes + group] = row(write, value);
        prepared.undo[writes] = row(write, committed(main, write));
        writes += 1;
    }
    rows[writes + group] = END;
    groups[group].next_line = NO_LINE;
    prepared.rows_used = writes + group + 1;
    prepared.undo[writes] = END;
    prepared.undo_used = writes + 1;
}

fn install(main: Main) {
    // SAFETY: this is VBlank, when no split runs, and the other steps of the commit wait.
    let (programs, undo, next) = unsafe { (PROGRAMS.get(), UNDO.get(), PREPARED.get()) };
    copy(&mut programs.groups[..], &next.programs.groups);
    copy(&mut programs.rows[..next.rows_used], &next.programs.rows[..next.rows_used]);
    copy(&mut undo[..next.undo_used], &next.undo[..next.undo_used]);

    if plan(main).borrow().is_empty() {
        commit::disable(Stage::PrepareSplits);
        commit::disable(Stage::RasterSplits);
        commit::disable(Stage::StopSplits);
        commit::disable(Stage::StartSplits);
    } else {
        commit::enable_rearm(Stage::StopSplits, stop);
        commit::enable_rearm(Stage::StartSplits, start);
    }
}

/// # Safety
///
/// Only for the commit, after `install`.
unsafe extern "C" fn stop() {
    EVENT.cancel();
    // SAFETY: `install` has made it a whole program.
    unsafe { run(UNDO.get().as_ptr()) };
}

/// # Safety
///
/// As [`stop`].
unsafe extern "C" fn start() {
    // SAFETY: the event is not scheduled, and `install` has made the programs whole.
    let groups = unsafe {
        let groups = &PROGRAMS.get().groups;
        run(groups[0].program);
        groups
    };
    NEXT.set(groups[1..].as_ptr().expose_provenance());
    EVENT.schedule(groups[0].next_line);
}
