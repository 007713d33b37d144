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
    PrepareSplits,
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

const VBLANK_LINE: u32 = 160;
/// Line 0's sprites are prepared during this line, so the commit must be over by then.
const DEADLINE: u32 = 227;
/// The lines that every stage but the queue takes, at most.
const FIXED_LINES: u32 = 15;

#[derive(Clone, Copy)]
#[repr(u32)]
enum Request {
    Nothing,
    Picture,
    Blank,
}

/// In this order, Thumb code reaches each field in one instruction.
#[repr(C)]
pub(super) struct Frames {
    request: Atomic<Request>,
    /// Whether a committed picture is on screen.
    showing: Atomic<bool>,
    /// The lines that the queue's contents will take.
    pub queue_lines: Atomic<u16>,
    /// The line on which the game finished the latest frame.
    pub finish_line: Atomic<u16>,
    blank_color: Atomic<Color>,
    /// VBlanks since the latest commit that had nothing new to show.
    overrun: Atomic<u32>,
    stages: [Atomic<Option<Step>>; 9],
    rearm: [Atomic<Option<RearmStep>>; 4],
    pub log: MainOnly<Log>,
}

pub(super) struct Log {
    pub commits: Cell<u32>,
    pub missed: Cell<u32>,
    /// The frames that were missed just before the latest commit.
    pub latest_missed: Cell<u32>,
}

pub(super) static FRAMES: Frames = Frames {
    request: Atomic::new(Request::Nothing),
    showing: Atomic::new(false),
    queue_lines: Atomic::new(0),
    finish_line: Atomic::new(0),
    blank_color: Atomic::new(Color::BLACK),
    overrun: Atomic::new(0),
    stages: [const { Atomic::new(None) }; 9],
    rearm: [const { Atomic::new(None) }; 4],
    log: MainOnly::new(Log {
        commits: Cell::new(0),
        missed: Cell::new(0),
        latest_missed: Cell::new(0),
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
pub(crate) fn is_blank(_: Main) -> bool {
    !FRAMES.showing.get()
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
    run(Stage::PrepareSplits, main);
    FRAMES.finish_line.set(mmio::VCOUNT.read());
    wait_for(Request::Picture);
    run(Stage::ReclaimVram, main);
}

/// Shows nothing but `color`.
#[track_caller]
pub(super) fn blank(main: Main, color: Color) {
    FRAMES.blank_color.set(color);
    wait_for(Request::Blank);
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
    if !FRAMES.showing.get() {
        irq::on_vblank(VBlankStage::Display, Some(in_vblank));
    }
    barrier();
    FRAMES.request.set(request);
    loop {
        // Asking for a fresh VBlank would sleep through a frame if it came just before this call.
        irq::halt_until(Interrupt::VBlank, false);
        if matches!(FRAMES.request.get(), Request::Nothing) {
            break;
        }
    }
    barrier();
}

#[crate::iwram]
fn in_vblank() {
    let mut showing = FRAMES.showing.get();
    // SAFETY: the steps run in VBlank, one at a time. `Main` is used only with a request, which
    // means that the main program is parked in `wait_for`.
    unsafe {
        if showing {
            rearm(Rearm::StopLines);
            rearm(Rearm::StopSplits);
        }
        // An interrupt that was kept waiting leaves too little time: better late than torn.
        let spare_lines =
            DEADLINE - VBLANK_LINE - FIXED_LINES - u32::from(FRAMES.queue_lines.get());
        let in_time = u32::from(mmio::VCOUNT.read()).wrapping_sub(VBLANK_LINE) <= spare_lines;
        let request = if in_time { FRAMES.request.get() } else { Request::Nothing };
        match request {
            Request::Picture => {
                let main = Main::assume();
                registers(main).apply();
                run(Stage::Sprites, main);
                run(Stage::Palettes, main);
                run(Stage::RasterLines, main);
                run(Stage::RasterSplits, main);
                run(Stage::Queue, main);
                count_commit(main);
                showing = true;
            }
            Request::Blank => {
                mmio::DISPCNT.write(DisplayControl::new());
                mmio::BLDCNT.write(BlendControl::new());
                mmio::BG_PALETTE.index(0).write(FRAMES.blank_color.get());
                showing = false;
            }
            Request::Nothing => {
                FRAMES.overrun.set(FRAMES.overrun.get().wrapping_add(showing.into()))
            }
        }
        if !matches!(request, Request::Nothing) {
            FRAMES.showing.set(showing);
            FRAMES.request.set(Request::Nothing);
        }
        if showing {
            rearm(Rearm::StartLines);
            rearm(Rearm::StartSplits);
        }
    }
}

#[inline(always)]
fn count_commit(main: Main) {
    let (log, overrun) = (FRAMES.log.get(main), FRAMES.overrun.get());
    FRAMES.overrun.set(0);
    log.latest_missed.set(overrun);
    log.missed.set(log.missed.get().wrapping_add(overrun));
    log.commits.set(log.commits.get().wrapping_add(1));
}
