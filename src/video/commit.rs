//! The commit: everything that happens to the display around VBlank, in its order.
//!
//! A game changes *shadow* state, in RAM, and then calls `commit`, which halts it. The VBlank
//! interrupt copies the shadow state to the hardware: all of it, or none if the interrupt came too
//! late. As the game is parked meanwhile, shadow state needs no lock.
//!
//! The work is divided into [`Stage`]s. Each part of the SDK enables its stages when a game first
//! uses it, so a ROM holds only the stages that it needs.

use core::cell::Cell;
use core::ops::Range;

use super::Color;
use super::registers::registers;
use crate::hw::types::{BlendControl, DisplayControl};
use crate::hw::{barrier, mmio};
use crate::rt::irq::{self, Atomic, Deadline, Interrupt, LINES_PER_FRAME, VBLANK_LINE};
use crate::rt::{Main, MainOnly};

/// The steps of a frame, in their order. Each names its owner, and the statics that it touches.
///
/// | [`Phase`] | Runs | When |
/// |---|---|---|
/// | `Prepare` | In the main program | As a commit begins. It takes none of VBlank's time |
/// | `Stop` | In the interrupt | In every VBlank after a picture |
/// | `Show` | In the interrupt | If a commit is waiting and there is time, after the registers |
/// | `Start` | In the interrupt | In every VBlank before a picture, new or repeated |
/// | `Finish` | In the main program | As a commit ends |
///
/// The main program may be anywhere during `Stop` and `Start`, so those touch no shadow state.
/// [`irq`] says how the interrupt's part ranks beside the sound and the game's handlers.
#[derive(Clone, Copy)]
pub(crate) enum Stage {
    // Prepare.
    /// `palette`: moves `EFFECTS` on, and works out `SHOWN` from `BASE`.
    PaletteEffects,
    /// `raster::colors`: grades and fades the tables of colours, with their originals in `SLOTS`.
    GradeLines,
    /// `sprite`: runs the `STEPS` that add kept sprites to `LIST`, thin it and sort it.
    ArrangeSprites,
    /// `raster::split_engine`: turns `PLAN` into `PREPARED`, with the colours worked out above.
    PrepareSplits,
    /// `raster::sharing`: interleaves tables in `PAGES`, for registers that share a DMA channel.
    PrepareLines,
    /// `room::reach`: compares transforms with the windows of `WATCHED`.
    CheckRoomReach,

    // Stop.
    /// `raster::engine`: stops the DMA and the interrupt's writes of `PROGRAM`.
    StopLines,
    /// `raster::interrupt`: turns the SDK's HBlank interrupt off for the rest of VBlank.
    RestHBlank,
    /// `raster::split_engine`: runs `UNDO`, which takes the splits' writes back.
    StopSplits,

    // Show.
    /// `sprite`: copies `LIST` and the matrices of `TABLE` to OAM.
    Sprites,
    /// `sprite::multiplex`: flips `PAGES`, or ends multiplexing.
    MultiplexedSprites,
    /// `palette`: copies the banks of `BASE` and `SHOWN` that have changed.
    Palettes,
    /// `raster::engine`: flips the pages of the tables, and makes `PROGRAM` from their list.
    RasterLines,
    /// `raster::split_engine`: copies `PREPARED` to `PROGRAMS` and `UNDO`.
    RasterSplits,
    /// `queue`: makes the writes of `QUEUE` to VRAM. It also runs after a blanking.
    Queue,

    // Start.
    /// `raster::engine`: sets line 0 from `PROGRAM`, and starts its DMA.
    StartLines,
    /// `raster::split_engine`: makes the writes for line 0, and schedules the next of `PROGRAMS`.
    StartSplits,
    /// `sprite::multiplex`: writes the top of the page on show to OAM, and schedules the rest.
    StartMultiplexing,

    // Finish.
    /// `vram`: frees what was dropped while it was on screen. It also runs after a blanking.
    ReclaimVram,
}

/// The stages that run together.
#[derive(Clone, Copy)]
enum Phase {
    Prepare,
    Stop,
    Show,
    Start,
    Finish,
}

impl Phase {
    /// Its first stage, and the first of the next phase.
    #[inline(always)]
    const fn stages(self) -> Range<usize> {
        const FIRST: [usize; 6] = [
            0,
            Stage::StopLines as usize,
            Stage::Sprites as usize,
            Stage::StartLines as usize,
            Stage::ReclaimVram as usize,
            STAGES,
        ];
        FIRST[self as usize]..FIRST[self as usize + 1]
    }

    #[inline(always)]
    const fn of(stage: Stage) -> Self {
        match stage as usize {
            index if index < Self::Prepare.stages().end => Self::Prepare,
            index if index < Self::Stop.stages().end => Self::Stop,
            index if index < Self::Show.stages().end => Self::Show,
            index if index < Self::Start.stages().end => Self::Start,
            _ => Self::Finish,
        }
    }
}

const STAGES: usize = Stage::ReclaimVram as usize + 1;

type Step = fn(Main);
type Slot = Atomic<Option<Step>>;

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("commit.s"), options(raw));

crate::hw::asm_routines! {
    /// Calls the steps in the slots `first..end`, of which there must be at least one.
    fn run_steps(first: *const (), end: *const ()) = "__vblank_run_steps";
}

/// Line 0's sprites are prepared during this line, so the commit must be over by then.
const DEADLINE: u32 = LINES_PER_FRAME - 1;
/// The lines that every stage but the queue takes, at most.
const FIXED_LINES: u32 = 15;

/// What the main program is parked for.
#[derive(Clone, Copy)]
#[repr(u8)]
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
    /// Whether the interrupt's part is under way.
    is_busy: Atomic<bool>,
    /// For each phase, whether a stage of it has ever been enabled.
    is_in_use: [Atomic<bool>; 5],
    /// The lines that the queue's contents will take.
    pub queue_lines: Atomic<u16>,
    /// The line on which the game finished the latest frame.
    pub finish_line: Atomic<u16>,
    blank_color: Atomic<Color>,
    /// VBlanks since the latest commit that had nothing new to show.
    overrun: Atomic<u32>,
    pub log: MainOnly<Log>,
    steps: [Slot; STAGES],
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
    is_busy: Atomic::new(false),
    is_in_use: [const { Atomic::new(false) }; _],
    queue_lines: Atomic::new(0),
    finish_line: Atomic::new(0),
    blank_color: Atomic::new(Color::BLACK),
    overrun: Atomic::new(0),
    log: MainOnly::new(Log {
        commits: Cell::new(0),
        missed: Cell::new(0),
        latest_missed: Cell::new(0),
    }),
    steps: [const { Atomic::new(None) }; _],
};

/// For a stage of [`Phase::Stop`] or [`Phase::Start`], use [`enable_rearm`].
#[inline(always)]
pub(crate) fn enable(stage: Stage, step: Step) {
    FRAMES.steps[stage as usize].set(Some(step));
    FRAMES.is_in_use[Phase::of(stage) as usize].set(true);
}

/// Enables a stage of [`Phase::Stop`] or [`Phase::Start`]. No other stage is under way when `step` runs.
#[inline(always)]
pub(super) fn enable_rearm(stage: Stage, step: unsafe extern "C" fn()) {
    // SAFETY: `Main` takes no register, so on this target the two are called the same way.
    enable(stage, unsafe { core::mem::transmute::<unsafe extern "C" fn(), Step>(step) });
}

#[inline(always)]
pub(crate) fn disable(stage: Stage) {
    FRAMES.steps[stage as usize].set(None);
}

#[inline(always)]
pub(super) fn is_enabled(stage: Stage) -> bool {
    FRAMES.steps[stage as usize].get().is_some()
}

/// True from boot or a blanking until the next commit.
#[inline(always)]
pub(crate) fn is_blank(_: Main) -> bool {
    !FRAMES.showing.get()
}

#[inline(always)]
fn run(stage: Stage, main: Main) {
    if let Some(step) = FRAMES.steps[stage as usize].get() {
        step(main);
    }
}

#[inline(always)]
fn run_all(phase: Phase, _: Main) {
    if FRAMES.is_in_use[phase as usize].get() {
        let steps = (&raw const FRAMES.steps).cast::<Slot>();
        let stages = phase.stages();
        // SAFETY: the table has a step for each stage, and no phase is empty.
        unsafe { run_steps(steps.add(stages.start).cast(), steps.add(stages.end).cast()) };
    }
}

/// Shows the next frame.
#[track_caller]
pub(super) fn commit(main: Main) {
    run_all(Phase::Prepare, main);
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
    // A game's own write to DISPSTAT may have turned the interrupt off.
    if !FRAMES.showing.get() || !mmio::DISPSTAT.read().irq_vblank() {
        irq::on_vblank(Deadline::EndOfVBlank, Some(in_vblank));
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
    // A handler may have interrupted the last VBlank's commit, and still not have returned.
    if FRAMES.is_busy.get() {
        return;
    }
    FRAMES.is_busy.set(true);
    // SAFETY: the steps of `Stop` and `Start` do not take it. The others run only with a request,
    // which means that the main program is parked in `wait_for`.
    let main = unsafe { Main::assume() };
    let mut showing = FRAMES.showing.get();
    if showing {
        run_all(Phase::Stop, main);
    }
    // An interrupt that was kept waiting leaves too little time: better late than torn.
    let spare_lines = DEADLINE - VBLANK_LINE - FIXED_LINES - u32::from(FRAMES.queue_lines.get());
    let in_time = u32::from(mmio::VCOUNT.read()).wrapping_sub(VBLANK_LINE) <= spare_lines;
    let request = if in_time { FRAMES.request.get() } else { Request::Nothing };
    match request {
        Request::Picture => {
            registers(main).apply();
            run_all(Phase::Show, main);
            count_commit(main);
            showing = true;
        }
        Request::Blank => {
            mmio::DISPCNT.write(DisplayControl::new());
            mmio::BLDCNT.write(BlendControl::new());
            mmio::BG_PALETTE.index(0).write(FRAMES.blank_color.get());
            showing = false;
        }
        Request::Nothing => FRAMES.overrun.set(FRAMES.overrun.get().wrapping_add(showing.into())),
    }
    if !matches!(request, Request::Nothing) {
        FRAMES.showing.set(showing);
        FRAMES.request.set(Request::Nothing);
    }
    if showing {
        run_all(Phase::Start, main);
    }
    FRAMES.is_busy.set(false);
}

#[inline(always)]
fn count_commit(main: Main) {
    let log = FRAMES.log.get(main);
    let overrun = FRAMES.overrun.get();
    FRAMES.overrun.set(0);
    log.latest_missed.set(overrun);
    log.missed.set(log.missed.get().wrapping_add(overrun));
    log.commits.set(log.commits.get().wrapping_add(1));
}
