//! The splits that are on screen.

use core::mem::offset_of;

use super::engine::{Routine, Row};
use super::split::{MAX_SPLITS, MAX_WRITES, WHOLE, Write, plan};
use super::target::PALETTE;
use crate::hw::copy;
use crate::rt::irq::{Atomic, Interrupt, NO_LINE, dispatcher};
use crate::rt::{Main, State};
use crate::video::commit::{self, Rearm, Stage};
use crate::video::registers::{IO, registers};
use crate::video::{HEIGHT, Layers, layers, palette};

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("split_engine.s"), next = sym NEXT);

crate::hw::asm_routines! {
    fn vcount() = "__vblank_split_vcount";
    fn run(program: *const Row) = "__vblank_split_run";
    fn halfword() = "__vblank_split_halfword";
    fn word() = "__vblank_split_word";
    fn end() = "__vblank_split_end";
}

/// The splits of one line. Laid out as in `split_engine.s`.
#[derive(Clone, Copy)]
#[repr(C)]
struct Group {
    /// The line before the following group's.
    then: u32,
    program: *const Row,
}

struct Programs {
    /// The first is for line 0, and runs in VBlank.
    groups: [Group; MAX_SPLITS + 1],
    rows: [Row; MAX_WRITES + MAX_SPLITS + 1],
}

const NO_PROGRAMS: Programs =
    Programs { groups: [Group { then: 0, program: core::ptr::null() }; _], rows: [Row::EMPTY; _] };

static PROGRAMS: State<Programs> = State::new(NO_PROGRAMS);
/// The address of the group that comes next.
static NEXT: Atomic<usize> = Atomic::new(0);

/// Puts back what the commit set, for a frame that is shown again.
#[crate::ewram(zeroed)]
static UNDO: State<Undo> = State::new([Row::EMPTY; _]);

type Undo = [Row; MAX_WRITES + 1];

/// The next frame's `PROGRAMS` and `UNDO`, and how many rows each uses. Making them would take
/// VBlank's time from the draw queue.
#[crate::ewram(zeroed)]
static PREPARED: State<(Programs, Undo, [usize; 2])> =
    State::new((NO_PROGRAMS, [Row::EMPTY; _], [0; 2]));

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
    let (Programs { groups, rows }, undo, lengths) = unsafe { PREPARED.get() };
    let installed = PROGRAMS.as_ptr().wrapping_byte_add(offset_of!(Programs, rows)).cast::<Row>();
    let plan = plan(main);
    let mut control = registers(main).committed(IO);
    let (mut group, mut line, mut used, mut undone) = (0, 0, 0, 0);
    groups[0].program = installed;
    for write in plan.writes().iter().take_while(|write| write.line < HEIGHT) {
        if write.line > line {
            rows[used] = END;
            groups[group].then = write.line as u32 - 1;
            (group, line, used) = (group + 1, write.line, used + 1);
            groups[group].program = installed.wrapping_add(used);
        }
        let mut value = write.value;
        if write.address == IO {
            let (bits, mask) = (value as u16, (value >> 16) as u16);
            let allowed = match mask {
                WHOLE => WHOLE,
                _ => layers::existing(main, Layers::ALL).enable_bits(),
            };
            control = control & !mask | bits & allowed;
            value = control.into();
        }
        (rows[used], undo[undone]) = (row(write, value), row(write, committed(main, write)));
        (used, undone) = (used + 1, undone + 1);
    }
    (rows[used], undo[undone]) = (END, END);
    groups[group].then = NO_LINE.into();
    *lengths = [used + 1, undone + 1];
}

fn install(main: Main) {
    // SAFETY: this is VBlank, when no split runs, and the other steps of the commit wait.
    let (programs, undo, prepared) = unsafe { (PROGRAMS.get(), UNDO.get(), PREPARED.get()) };
    let (next, next_undo, [rows, undone]) = &*prepared;
    copy(&mut programs.groups[..], &next.groups);
    copy(&mut programs.rows[..*rows], &next.rows[..*rows]);
    copy(&mut undo[..*undone], &next_undo[..*undone]);

    let vcount_bit = Interrupt::VCount.bit();
    if plan(main).is_empty() {
        dispatcher().want_for_sdk(vcount_bit, 0);
        commit::disable(Stage::PrepareSplits);
        commit::disable(Stage::RasterSplits);
        commit::disable_rearm(Rearm::StopSplits);
        commit::disable_rearm(Rearm::StartSplits);
    } else if !dispatcher().sdk_wants(Interrupt::VCount) {
        dispatcher().vcount_entry.set(vcount);
        dispatcher().want_for_sdk(0, vcount_bit);
        commit::enable_rearm(Rearm::StopSplits, stop);
        commit::enable_rearm(Rearm::StartSplits, start);
    }
}

/// # Safety
///
/// Only for the commit, after `install`.
unsafe extern "C" fn stop() {
    dispatcher().split_line.set(NO_LINE);
    // SAFETY: `install` has made it a whole program.
    unsafe { run(UNDO.get().as_ptr()) };
}

/// # Safety
///
/// As [`stop`].
unsafe extern "C" fn start() {
    // SAFETY: no split runs in VBlank, and `install` has made the programs whole.
    let groups = unsafe {
        let groups = &PROGRAMS.get().groups;
        run(groups[0].program);
        groups
    };
    NEXT.set(groups[1..].as_ptr().expose_provenance());
    dispatcher().split_line.set(groups[0].then as u16);
    dispatcher().aim_vcount();
}
