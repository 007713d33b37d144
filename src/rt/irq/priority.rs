//! Running the game's handlers, and fitting VBlank's work in among them.
//!
//! [The priorities](super#priorities) put short handlers above VBlank's work, and long ones below
//! it. All of them share one stack, so code that is interrupted cannot go on until what interrupted
//! it has returned. Priority therefore has to be a matter of what may start:
//!
//! - VBlank's work does not start while a short source is held, by its handler or by a lock. It
//!   starts when that is let go, or after [`SHORT_LINES`], by when the source has proved long.
//! - A long peripheral's handler does not start during VBlank's work or a short handler.
//!
//! The SDK needs VBlank and VCount itself, so the game's handlers for them cannot wait in the
//! hardware. They are marked as due, and [`settle`] runs them when it may.
//!
//! A game with no handler but HBlank's links none of this.

use super::dispatch::{BIOS_RECORD, Deadline, Handler, PERIPHERALS, dispatcher};
use super::line_events::{self, LINES_PER_FRAME, LineEvent, NO_LINE, Turn, VBLANK_LINE};
use super::{Atomic, Interrupt};
use crate::hw::mask::{mask, unmask};
use crate::hw::mmio;

/// A handler that takes more lines than this is long.
const SHORT_LINES: u32 = 8;
/// A long source is short again when its handler has been so this many times in a row.
const SHORT_RUNS: u8 = 255;
/// The work that is due by the next VBlank starts here, even if the game's VBlank handler has not
/// returned. That leaves it over half a frame.
const LATEST_START: u32 = 32;

const SOURCES: usize = Interrupt::GamePak as usize + 1;

/// How far the latest VBlank's work has come.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    /// Nothing is left to start.
    Idle,
    /// The part for [`Deadline::EndOfVBlank`] is due.
    FirstPartDue,
    /// The game's VBlank handler is running.
    InHandler,
    /// The part for [`Deadline::NextVBlank`] is due.
    LastPartDue,
}

struct Priorities {
    progress: Atomic<Progress>,
    /// Whether a part of VBlank's work is under way, perhaps interrupted.
    is_working: Atomic<bool>,
    vblank_is_due: Atomic<bool>,
    vcount_is_due: Atomic<bool>,
    long: Atomic<u16>,
    /// The short sources that have held up VBlank's work ever since [`PATIENCE`] was scheduled.
    suspects: Atomic<u16>,
    handlers: [Atomic<Option<Handler>>; SOURCES],
}

static STATE: Priorities = Priorities {
    progress: Atomic::new(Progress::Idle),
    is_working: Atomic::new(false),
    vblank_is_due: Atomic::new(false),
    vcount_is_due: Atomic::new(false),
    long: Atomic::new(0),
    suspects: Atomic::new(0),
    handlers: [const { Atomic::new(None) }; _],
};

/// What is known of a source's handler.
struct Record {
    /// The address of the latest one, even if it has been detached.
    address: Atomic<usize>,
    /// The short runs that it has had in a row while counting as long.
    short_runs: Atomic<u8>,
}

#[crate::ewram(zeroed)]
static RECORDS: [Record; SOURCES] =
    [const { Record { address: Atomic::new(0), short_runs: Atomic::new(0) } }; _];

/// Comes when VBlank's work has waited long enough.
static PATIENCE: LineEvent = LineEvent::new(Turn::LineStart, lose_patience);

/// Readies the dispatcher for `source` to be turned on.
#[inline(always)]
pub(super) fn install(source: Interrupt) {
    if source.bit() & PERIPHERALS != 0 && dispatcher().serve.get().is_none() {
        dispatcher().serve.set(Some(serve_peripheral));
    }
    if source == Interrupt::VCount {
        dispatcher().schedule.set(Some(vblank_has_begun));
    }
}

/// Sets or clears the handler of `source`, which is not HBlank. A new one starts as short.
#[inline(always)]
pub(super) fn set_handler(source: Interrupt, handler: Option<Handler>) {
    if let Some(handler) = handler {
        note_handler(source, handler);
    }
    STATE.handlers[source as usize].set(handler);
}

fn note_handler(source: Interrupt, handler: Handler) {
    let record = &RECORDS[source as usize];
    if record.address.get() != handler as usize {
        record.address.set(handler as usize);
        count_as_short(source.bit(), record);
    }
    PATIENCE.prepare();
    dispatcher().schedule.set(Some(vblank_has_begun));
}

/// Has `serve` called for every peripheral's interrupt, with its bit. It is for a driver of the SDK's
/// that is always short and cannot spare the time for being timed, and which hands the interrupts
/// that are not its own to [`serve_peripheral`].
pub(crate) fn intercept(serve: extern "C" fn(u32)) {
    dispatcher().serve.set(Some(serve));
}

/// Counts such a driver's `sources` as short again, should a long handler have held them up.
#[inline(always)]
pub(crate) fn vouch_for(sources: u16) {
    if STATE.long.get() & sources != 0 {
        change_long(sources, 0);
    }
}

fn count_as_short(bit: u16, record: &Record) {
    change_long(bit, 0);
    record.short_runs.set(0);
}

#[inline]
fn change_long(now_short: u16, now_long: u16) {
    STATE.long.update(|long| long & !now_short | now_long);
    // Should a handler change it in between, this takes that change too.
    dispatcher().long_peripherals.update(|_| STATE.long.get() & PERIPHERALS);
}

/// Tells the BIOS of an interrupt, which ends an IntrWait for it.
#[inline(always)]
fn report(bit: u16) {
    let record = BIOS_RECORD as *mut u16;
    let were_let_in = mask();
    // SAFETY: the BIOS keeps a halfword there for this, and the calls match.
    unsafe {
        record.write_volatile(record.read_volatile() | bit);
        unmask(were_let_in);
    }
}

/// The dispatcher holds the source, whose bit it gives, and keeps the long ones out.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.vblank_serve"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
pub(crate) extern "C" fn serve_peripheral(bit: u32) {
    if dispatcher().long_peripherals.get() & bit as u16 != 0 {
        dispatcher().let_all_in();
    }
    let mut index = Interrupt::Timer0 as usize;
    while bit >> index > 1 && index < SOURCES - 1 {
        index += 1;
    }
    report(bit as u16);
    run_timed(index);
}

#[inline(always)]
fn run_timed(index: usize) {
    if let Some(handler) = STATE.handlers[index].get() {
        let start = line();
        handler();
        if line().wrapping_sub(start) > SHORT_LINES || STATE.long.get() >> index & 1 != 0 {
            judge(index, start);
        }
    }
}

/// Decides from the run that began on line `start` whether a source is long. One of whole frames
/// looks short here, but [`lose_patience`] has seen it.
#[cold]
#[inline(never)]
fn judge(index: usize, start: u32) {
    let bit = 1 << index;
    let record = &RECORDS[index];
    if wrap(line() + LINES_PER_FRAME - start) > SHORT_LINES {
        change_long(0, bit);
        record.short_runs.set(0);
    } else if record.short_runs.get() == SHORT_RUNS - 1 {
        count_as_short(bit, record);
    } else if STATE.long.get() & bit != 0 {
        record.short_runs.set(record.short_runs.get() + 1);
    }
}

#[inline(always)]
fn line() -> u32 {
    mmio::VCOUNT.read().into()
}

#[inline(always)]
fn wrap(line: u32) -> u32 {
    if line < LINES_PER_FRAME { line } else { line - LINES_PER_FRAME }
}

/// The routine of the line event for the game's VCount handler.
pub(super) extern "C" fn vcount_has_come(line: u32) -> u32 {
    STATE.vcount_is_due.set(true);
    line_events::follow_up(settle);
    line
}

#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.vblank_settle"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
fn vblank_has_begun() {
    STATE.progress.set(Progress::FirstPartDue);
    settle();
}

extern "C" fn lose_patience(line: u32) -> u32 {
    change_long(0, STATE.suspects.get());
    STATE.suspects.set(in_the_way());
    if STATE.progress.get() == Progress::InHandler {
        STATE.progress.set(Progress::LastPartDue);
    }
    line_events::follow_up(settle);
    if STATE.progress.get() == Progress::Idle { NO_LINE } else { wrap(line + SHORT_LINES + 1) }
}

/// Runs whatever is due and may start, and leaves word with the dispatcher if anything must wait.
///
/// It is called with the peripherals kept out, but VBlank or a line event can call it again at any
/// point. So each job is taken in one step, and whoever takes it does it.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.vblank_settle"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn settle() {
    loop {
        dispatcher().waiting.set(None);
        let progress = STATE.progress.get();
        if matches!(progress, Progress::FirstPartDue | Progress::LastPartDue) && !gives_way() {
            // It covers the taking and the handing on too, when the progress shows nothing as due.
            let was_working = STATE.is_working.get();
            STATE.is_working.set(true);
            if advance(progress, Progress::Idle) {
                work(progress);
            }
            STATE.is_working.set(was_working);
        } else if !serve_vcount() && !serve_vblank() {
            return;
        }
    }
}

/// The short sources that VBlank's work would hold up if it started now.
#[inline(always)]
fn in_the_way() -> u16 {
    let due = if STATE.vcount_is_due.get() { Interrupt::VCount.bit() } else { 0 };
    let busy = (dispatcher().held() | due) & dispatcher().wanted_by_game();
    busy & !STATE.long.get() & !Interrupt::VBlank.bit()
}

/// Whether VBlank's work has to wait. If so, it will be taken up again.
#[inline(always)]
fn gives_way() -> bool {
    let sources = in_the_way();
    if sources != 0 {
        wait_for(sources);
    }
    sources != 0
}

#[inline(never)]
fn wait_for(sources: u16) {
    dispatcher().waiting.set(Some(settle));
    if PATIENCE.is_scheduled() {
        STATE.suspects.set(STATE.suspects.get() & sources);
    } else {
        STATE.suspects.set(sources);
        PATIENCE.schedule(wrap(line() + SHORT_LINES + 1));
    }
}

/// Moves the progress on, unless something else has.
#[inline(always)]
fn advance(from: Progress, to: Progress) -> bool {
    let were_let_in = mask();
    let is_there = STATE.progress.get() as u8 == from as u8;
    if is_there {
        STATE.progress.set(to);
    }
    // SAFETY: it is the matching call.
    unsafe { unmask(were_let_in) };
    is_there
}

/// Does the part of VBlank's work that was `due`.
#[inline(always)]
fn work(due: Progress) {
    let is_first = matches!(due, Progress::FirstPartDue);
    let deadline = if is_first { Deadline::EndOfVBlank } else { Deadline::NextVBlank };
    PATIENCE.cancel();
    if let Some(work) = dispatcher().work(deadline) {
        let outer = dispatcher().enter(0, STATE.long.get() & PERIPHERALS);
        work();
        dispatcher().leave(outer);
    }
    if is_first {
        report(Interrupt::VBlank.bit());
        let has_handler = STATE.handlers[Interrupt::VBlank as usize].get().is_some();
        if has_handler {
            STATE.vblank_is_due.set(true);
        }
        if dispatcher().work(Deadline::NextVBlank).is_some() {
            // A handler that is locked out, or still running from the last VBlank, is not waited for.
            let is_next = has_handler && !dispatcher().is_held(Interrupt::VBlank);
            advance(
                Progress::Idle,
                if is_next { Progress::InHandler } else { Progress::LastPartDue },
            );
            if is_next {
                limit_handler();
            }
        }
    }
}

/// Sees to it that the last part starts in time, however long the game's VBlank handler takes.
#[inline(never)]
fn limit_handler() {
    let now = line();
    let is_late = (LATEST_START - SHORT_LINES..VBLANK_LINE).contains(&now);
    STATE.suspects.set(0);
    PATIENCE.schedule(if is_late { now + SHORT_LINES + 1 } else { LATEST_START });
}

/// Runs the game's VBlank handler if it is due and may start, and tells whether it did.
#[inline(always)]
fn serve_vblank() -> bool {
    if !may_start(&STATE.vblank_is_due, !dispatcher().is_held(Interrupt::VBlank)) {
        return false;
    }
    let outer = dispatcher().enter(Interrupt::VBlank.bit(), 0);
    if take(&STATE.vblank_is_due)
        && let Some(handler) = STATE.handlers[Interrupt::VBlank as usize].get()
    {
        handler();
    }
    dispatcher().leave(outer);
    if advance(Progress::InHandler, Progress::LastPartDue) {
        PATIENCE.cancel();
    }
    true
}

/// Runs the game's VCount handler if it is due and may start, and tells whether it did.
#[inline(always)]
fn serve_vcount() -> bool {
    const BIT: u16 = Interrupt::VCount.bit();
    if !STATE.vcount_is_due.get() {
        return false;
    }
    let long = STATE.long.get();
    let is_long = long & BIT != 0;
    // On a visible line it may be drawing, so there even a long one does not wait.
    let must_wait = is_long && STATE.is_working.get() && line() >= VBLANK_LINE;
    if !may_start(&STATE.vcount_is_due, !must_wait && !dispatcher().is_held(Interrupt::VCount)) {
        return false;
    }
    let outer = dispatcher().enter(BIT, if is_long { 0 } else { long & PERIPHERALS });
    if take(&STATE.vcount_is_due) {
        report(BIT);
        run_timed(Interrupt::VCount as usize);
    }
    dispatcher().leave(outer);
    true
}

/// Whether a handler is due and free to start. One that is due and not free will be taken up again.
#[inline(always)]
fn may_start(is_due: &Atomic<bool>, is_free: bool) -> bool {
    let is_due = is_due.get();
    if is_due && !is_free {
        dispatcher().waiting.set(Some(settle));
    }
    is_due && is_free
}

/// Clears a handler's mark, with its source held so that nothing else can.
#[inline(always)]
fn take(is_due: &Atomic<bool>) -> bool {
    let was_due = is_due.get();
    if was_due {
        is_due.set(false);
    }
    was_due
}
