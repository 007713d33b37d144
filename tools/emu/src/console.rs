//! A running console.

use std::collections::{HashMap, HashSet};
use std::{fmt, mem};

use vblank_rom::program::StackPlan;

use crate::error::or_fail;
use crate::runner::{Body, Event, Request, Runner};
use crate::symbols::Backtrace;
use crate::{Check, Error, Fault, Frame, Frames, Key, Location, Log, Picture, Rom, Sample};

const IWRAM: u32 = 0x0300_0000;
const EWRAM_SIZE: u32 = 256 << 10;

/// A fault's frame, addresses and message. Looking the addresses up is slow, so it waits.
type Failure = (u32, Vec<u32>, String);

/// An emulated console with a ROM in it, made by [`Rom::boot`]. It runs only when told to.
///
/// # Panics
///
/// It is made for tests: whatever runs frames panics on a failed [`Check`] that is not
/// [allowed](Self::allow), except [`try_step`](Self::try_step). Any method panics if mGBA crashes.
pub struct Console {
    rom: Rom,
    runner: Runner,
    allowed: HashSet<Check>,
    first_failures: HashMap<Check, Failure>,
    /// The first fault of the frame that is under way.
    fault: Option<Fault>,
    keys: Key,
    frame: u32,
    logs: Vec<Log>,
    /// How many of `logs` a wait has looked at.
    logs_awaited: usize,
    audio: Vec<u8>,
    /// The backtrace at the end of the last frame.
    position: Vec<u32>,
}

impl Console {
    /// The rate of [`take_audio`](Self::take_audio), in hertz.
    pub const SAMPLE_RATE: u32 = 32_768;

    pub(crate) fn boot(rom: Rom) -> Result<Self, Error> {
        let mut runner = Runner::start()?;
        let symbol = |name| rom.symbols.address(name);
        let stack_bottom = symbol("__stack_bottom").unwrap_or(IWRAM - EWRAM_SIZE);
        let stack_top = rom.stack.as_ref().map(StackPlan::top);
        let irq_stack_bottom = symbol("__irq_stack_bottom").or(stack_top).unwrap_or(IWRAM);
        let stack_top = stack_top.unwrap_or(0);
        let words =
            [rom.junk_seed, stack_top, stack_bottom, irq_stack_bottom, rom.image.len() as u32];
        runner.ask(Request::Boot, &words, &[&rom.image, &rom.save])?;
        runner.ask(Request::Replay, &[], &[bytemuck::cast_slice(&rom.replay)])?;
        Ok(Self {
            rom,
            runner,
            allowed: HashSet::from([Check::LateEnable]),
            first_failures: HashMap::new(),
            fault: None,
            keys: Key::NONE,
            frame: 0,
            logs: Vec::new(),
            logs_awaited: 0,
            audio: Vec::new(),
            position: Vec::new(),
        })
    }

    /// Switches the console off and on. Only the save memory and the allowed checks are kept.
    #[track_caller]
    pub fn restart(&mut self) {
        let rom = self.rom.clone().with_save(self.save());
        *self = Self { allowed: mem::take(&mut self.allowed), ..or_fail(Self::boot(rom)) };
    }

    /// Lets `check` fail from now on.
    pub fn allow(&mut self, check: Check) {
        self.allowed.insert(check);
    }

    /// Holds exactly `keys` from the next frame on.
    pub fn hold(&mut self, keys: Key) {
        self.keys = keys;
    }

    /// Runs a frame with `keys` held too, and another without them.
    #[track_caller]
    pub fn press(&mut self, keys: Key) {
        let held = self.keys;
        self.hold(held | keys);
        self.step();
        self.hold(held);
        self.step();
    }

    /// Raises the cartridge's interrupt line.
    #[track_caller]
    pub fn raise_game_pak_interrupt(&mut self) {
        self.ask(Request::CartridgeInterrupt, &[], &[]);
    }

    /// How many frames have run, which is the number of the next.
    pub fn frame(&self) -> u32 {
        self.frame
    }

    /// Runs to the next start of VBlank.
    ///
    /// # Errors
    ///
    /// The frame's first fault that is not allowed. The frame has still run to its end.
    pub fn try_step(&mut self) -> Result<Frame, Error> {
        let answer = self.run_by(Request::Frame, &[])?;
        self.end_frame(answer)
    }

    /// Runs a part of a frame, for a [`Cable`](crate::Cable).
    pub(crate) fn run_stretch(&mut self, words: &[u32]) -> Result<Body, Error> {
        self.run_by(Request::Stretch, words)
    }

    fn run_by(&mut self, request: Request, words: &[u32]) -> Result<Body, Error> {
        let words = [&[self.keys.bits().into()], words].concat();
        let (answer, events) = self.runner.ask(request, &words, &[])?;
        for event in events {
            let fault = self.record(event);
            self.fault = self.fault.take().or(fault);
        }
        Ok(answer)
    }

    /// Takes the runner's account of a frame that has ended.
    pub(crate) fn end_frame(&mut self, mut answer: Body) -> Result<Frame, Error> {
        let frame = Frame {
            number: self.frame,
            busy: answer.word(),
            dma: answer.word(),
            stack: answer.word(),
            latest_hblank_write: answer.word(),
        };
        self.position = answer.backtrace();
        self.audio.extend_from_slice(answer.rest());
        self.frame += 1;
        self.fault.take().map_or(Ok(frame), |fault| Err(Error::Fault(fault)))
    }

    fn record(&mut self, event: Event) -> Option<Fault> {
        let (check, addresses, message) = match event {
            Event::Fault(mut body) => {
                (Check::ALL[body.word() as usize], body.backtrace(), body.text())
            }
            Event::Log(mut body) => {
                let (level, addresses) = (body.word(), body.backtrace());
                let log = Log::new(self.frame, level, body.text());
                let panic = log.is_panic().then(|| (Check::Panic, addresses, log.text.clone()));
                self.logs.push(log);
                panic?
            }
        };
        let failure = (self.frame, addresses, message);
        let fault = (!self.allowed.contains(&check)).then(|| self.fault(check, &failure));
        self.first_failures.entry(check).or_insert(failure);
        fault
    }

    fn fault(&self, check: Check, (frame, addresses, message): &Failure) -> Fault {
        let backtrace = self.rom.symbols.blame(addresses);
        Fault { check, frame: *frame, message: message.clone(), backtrace }
    }

    /// The first time since boot that `check` failed, allowed or not.
    pub fn first_fault(&self, check: Check) -> Option<Fault> {
        self.first_failures.get(&check).map(|failure| self.fault(check, failure))
    }

    /// Runs to the next start of VBlank.
    #[track_caller]
    pub fn step(&mut self) -> Frame {
        or_fail(self.try_step())
    }

    /// Runs `frames` frames.
    #[track_caller]
    pub fn run(&mut self, frames: u32) -> Frames {
        or_fail((0..frames).map(|_| self.try_step()).collect())
    }

    /// Runs to the end of the frame that logs a line starting with `start`, and returns the line.
    ///
    /// It goes on from the line that the last call found, so the line may have come already.
    ///
    /// # Panics
    ///
    /// If `limit` frames pass without one.
    #[track_caller]
    pub fn run_until_log(&mut self, start: &str, limit: u32) -> Log {
        let deadline = self.frame.saturating_add(limit);
        loop {
            while let Some(log) = self.logs.get(self.logs_awaited) {
                self.logs_awaited += 1;
                if log.text.starts_with(start) {
                    return log.clone();
                }
            }
            if self.frame == deadline {
                let latest: Vec<_> =
                    self.logs.iter().rev().take(8).rev().map(|it| &it.text).collect();
                let position = self.position();
                panic!(
                    "{start:?} was not logged in {limit} frames; the log ends with {latest:?}{}",
                    Backtrace(&position)
                );
            }
            self.step();
        }
    }

    /// Starts counting the cycles of each instruction, from zero.
    #[track_caller]
    pub fn start_profile(&mut self) {
        self.ask(Request::Profile, &[], &[]);
    }

    /// The cycles counted since [`start_profile`](Self::start_profile) or the last call. The rest
    /// of [`Frame::busy`] is DMA, and the few cycles of entering each interrupt.
    #[track_caller]
    pub fn take_profile(&mut self) -> Vec<Sample> {
        let mut answer = self.ask(Request::Profile, &[], &[]);
        let mut locator = self.rom.symbols.locator();
        let mut samples = Vec::new();
        while !answer.rest().is_empty() {
            let cycles = u64::from(answer.word()) | u64::from(answer.word()) << 32;
            let runs = u64::from(answer.word()) | u64::from(answer.word()) << 32;
            let mut backtrace = locator.backtrace(&answer.backtrace());
            backtrace.retain(|it| !(it.inlined && it.is_plumbing()));
            samples.push(Sample { backtrace, cycles, runs });
        }
        samples
    }

    /// What the last frame drew.
    #[track_caller]
    pub fn picture(&mut self) -> Picture {
        Picture(bytemuck::pod_collect_to_vec(self.ask(Request::Picture, &[], &[]).rest()))
    }

    /// Everything logged since boot.
    pub fn logs(&self) -> &[Log] {
        &self.logs
    }

    /// The sound since the last call, as left and right samples at [`SAMPLE_RATE`](Self::SAMPLE_RATE).
    pub fn take_audio(&mut self) -> Vec<[i16; 2]> {
        bytemuck::pod_collect_to_vec(&mem::take(&mut self.audio))
    }

    /// The save memory, as a `.sav` file holds it. It is empty if the ROM has never had any.
    #[track_caller]
    pub fn save(&mut self) -> Vec<u8> {
        self.ask(Request::Save, &[], &[]).rest().into()
    }

    /// [`Rom::address_of`] for the ROM that is running.
    #[track_caller]
    pub fn address_of(&self, name: &str) -> u32 {
        or_fail(self.rom.address_of(name))
    }

    /// The integer or array at `address`. A write-only register gives what was last written to it.
    #[track_caller]
    pub fn read<T: bytemuck::AnyBitPattern>(&mut self, address: u32) -> T {
        bytemuck::pod_read_unaligned(&self.read_bytes(address, size_of::<T>()))
    }

    /// The `length` bytes from `address` on.
    #[track_caller]
    pub fn read_bytes(&mut self, address: u32, length: usize) -> Vec<u8> {
        assert!(length <= 32 << 20, "no memory of the console holds {length} bytes");
        self.ask(Request::Read, &[address, length as u32], &[]).rest().into()
    }

    /// The value of the static that [`Rom::address_of`] finds by `name`.
    #[track_caller]
    pub fn read_static<T: bytemuck::AnyBitPattern>(&mut self, name: &str) -> T {
        self.read(self.address_of(name))
    }

    /// Changes EWRAM or IWRAM.
    ///
    /// # Panics
    ///
    /// If `value` would not lie in either.
    #[track_caller]
    pub fn write<T: bytemuck::NoUninit>(&mut self, address: u32, value: T) {
        let end = u64::from(address) + size_of::<T>() as u64;
        assert!(
            matches!((address, end), (0x0200_0000.., ..=0x0204_0000) | (IWRAM.., ..=0x0300_8000)),
            "{address:#010x} to {end:#010x} is not in EWRAM or IWRAM"
        );
        self.ask(Request::Write, &[address], &[bytemuck::bytes_of(&value)]);
    }

    /// Where the processor was at the end of the last frame.
    pub(crate) fn position(&self) -> Vec<Location> {
        self.rom.symbols.blame(&self.position)
    }

    #[track_caller]
    pub(crate) fn ask(&mut self, request: Request, words: &[u32], data: &[&[u8]]) -> Body {
        or_fail(self.runner.ask(request, words, data)).0
    }
}

impl fmt::Debug for Console {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Console").field("frame", &self.frame).finish_non_exhaustive()
    }
}
