//! The commit: everything that happens around VBlank, in its order.
//!
//! Each part of the SDK enables its stages when a game first uses it, so a ROM holds only the
//! stages that it needs.

use core::cell::Cell;

use super::Color;
use super::registers::registers;
use crate::hw::types::{BlendControl, DisplayControl};
use crate::hw::{barrier, mmio};
use crate::rt::irq::{self, Atomic, Interrupt, VBlankStage};
use crate::rt::{Main, MainOnly};

/// A step that reads or changes the next frame.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    PaletteEffects,
    ArrangeSprites,
    Sprites,
    Palettes,
    RasterLines,
    RasterSplits,
    Queue,
    ReclaimVram,
}

/// A step of the raster engine. These run in every VBlank, and touch only what is on screen.
#[derive(Clone, Copy)]
pub(super) enum Rearm {
    StopLines,
    StopSplits,
    StartLines,
    StartSplits,
}

type Step = fn(Main);
type RearmStep = unsafe extern "C" fn();

const VBLANK_LINE: u16 = 160;
/// Line 0's sprites are prepared during this line, so the commit must be over by then.
const DEADLINE: u16 = 227;
/// The lines that every stage but the queue takes, at most.
const FIXED_LINES: u16 = 10;

#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
enum Request {
    Nothing,
    Picture,
    Blank,
}

pub(super) struct Frames {
    request: Atomic<Request>,
    /// VBlanks since the latest commit that had nothing new to show.
    overrun: Atomic<u32>,
    /// The lines that the queue's contents will take.
    pub queue_lines: Atomic<u16>,
    stages: [Atomic<Option<Step>>; 8],
    rearm: [Atomic<Option<RearmStep>>; 4],
    pub log: MainOnly<Log>,
}

pub(super) struct Log {
    showing: Cell<bool>,
    pub commits: Cell<u32>,
    pub missed: Cell<u32>,
    /// How long the game took over the latest frame.
    pub busy_lines: Cell<u32>,
}

pub(super) static FRAMES: Frames = Frames {
    request: Atomic::new(Request::Nothing),
    overrun: Atomic::new(0),
    queue_lines: Atomic::new(0),
    stages: [const { Atomic::new(None) }; 8],
    rearm: [const { Atomic::new(None) }; 4],
    log: MainOnly::new(Log {
        showing: Cell::new(false),
        commits: Cell::new(0),
        missed: Cell::new(0),
        busy_lines: Cell::new(0),
    }),
};

#[inline(always)]
pub(super) fn enable(stage: Stage, step: Step) {
    FRAMES.stages[stage as usize].set(Some(step));
}

#[inline(always)]
pub(super) fn disable(stage: Stage) {
    FRAMES.stages[stage as usize].set(None);
}

/// `step` may count on running in VBlank, with no other step of the commit under way.
#[inline(always)]
pub(super) fn enable_rearm(stage: Rearm, step: RearmStep) {
    FRAMES.rearm[stage as usize].set(Some(step));
}

#[inline(always)]
pub(super) fn disable_rearm(stage: Rearm) {
    FRAMES.rearm[stage as usize].set(None);
}

/// True from boot or a blanking until the next commit.
#[inline(always)]
pub(crate) fn is_blank(main: Main) -> bool {
    !FRAMES.log.get(main).showing.get()
}

#[inline(always)]
fn run(stage: Stage, main: Main) {
    if let Some(step) = FRAMES.stages[stage as usize].get() {
        step(main);
    }
}

/// # Safety
///
/// Only for [`in_vblank`].
#[inline(always)]
unsafe fn rearm(stage: Rearm) {
    if let Some(step) = FRAMES.rearm[stage as usize].get() {
        // SAFETY: this is VBlank, and the steps run one at a time.
        unsafe { step() };
    }
}

/// Shows the next frame.
#[track_caller]
pub(super) fn commit(main: Main) {
    run(Stage::PaletteEffects, main);
    run(Stage::ArrangeSprites, main);
    let log = FRAMES.log.get(main);
    let line = u32::from(mmio::VCOUNT.read());
    let earlier_overrun = FRAMES.overrun.get();
    if log.showing.get() {
        let into_frame = if line >= 160 { line - 160 } else { line + 68 };
        log.busy_lines.set(earlier_overrun.wrapping_mul(228).wrapping_add(into_frame));
    } else {
        irq::on_vblank(VBlankStage::Display, Some(in_vblank));
    }
    wait_for(Request::Picture);
    if log.showing.replace(true) {
        log.missed.set(log.missed.get().saturating_add(FRAMES.overrun.get()));
    }
    FRAMES.overrun.set(0);
    log.commits.set(log.commits.get().wrapping_add(1));
    run(Stage::ReclaimVram, main);
}

static BLANK_COLOR: Atomic<Color> = Atomic::new(Color::BLACK);

/// Shows nothing but `color`.
#[track_caller]
pub(super) fn blank(main: Main, color: Color) {
    BLANK_COLOR.set(color);
    irq::on_vblank(VBlankStage::Display, Some(in_vblank));
    wait_for(Request::Blank);
    FRAMES.log.get(main).showing.set(false);
    run(Stage::Queue, main);
    run(Stage::ReclaimVram, main);
}

#[inline(always)]
#[track_caller]
fn wait_for(request: Request) {
    assert!(
        mmio::IME.read() & 1 != 0 && !irq::dispatcher().is_held(Interrupt::VBlank),
        "cannot commit while VBlank is masked"
    );
    barrier();
    FRAMES.request.set(request);
    while FRAMES.request.get() != Request::Nothing {
        irq::halt_until(Interrupt::VBlank);
    }
    barrier();
}

#[crate::iwram]
fn in_vblank() {
    static LIVE: Atomic<bool> = Atomic::new(false);
    let request = FRAMES.request.get();
    // SAFETY: these read VCOUNT, and run the steps in VBlank, one at a time. `Main` is used only
    // with a request, which means that the main program is parked in `wait_for`.
    unsafe {
        if LIVE.get() {
            rearm(Rearm::StopLines);
            rearm(Rearm::StopSplits);
        }
        // An interrupt that was kept waiting leaves too little time: better late than torn.
        let spare_lines = DEADLINE - VBLANK_LINE - FIXED_LINES - FRAMES.queue_lines.get();
        let in_time =
            mmio::VCOUNT.as_ptr().read_volatile().wrapping_sub(VBLANK_LINE) <= spare_lines;
        if request == Request::Picture && in_time {
            let main = Main::assume();
            registers(main).apply();
            run(Stage::Sprites, main);
            run(Stage::Palettes, main);
            run(Stage::RasterLines, main);
            run(Stage::RasterSplits, main);
            rearm(Rearm::StartLines);
            rearm(Rearm::StartSplits);
            run(Stage::Queue, main);
            LIVE.set(true);
        } else if request == Request::Blank && in_time {
            mmio::DISPCNT.as_mut_ptr().write_volatile(DisplayControl::new());
            mmio::BLDCNT.as_mut_ptr().write_volatile(BlendControl::new());
            mmio::BG_PALETTE.as_mut_ptr().write_volatile(BLANK_COLOR.get());
            LIVE.set(false);
        } else {
            if LIVE.get() {
                rearm(Rearm::StartLines);
                rearm(Rearm::StartSplits);
            }
            FRAMES.overrun.set(FRAMES.overrun.get().wrapping_add(1));
            return;
        }
    }
    FRAMES.request.set(Request::Nothing);
}
