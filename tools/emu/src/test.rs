//! `#[vblank::test]` functions: finding them in a ROM, and judging a run of one.

use crate::symbols::Backtrace;
use crate::{Check, Console, Error, Fault, Frame, KeyScript, Level, Replay, Rom};

/// What `vblank::rt::test` logs when a test's function has returned.
const RETURNED: &str = "test returned";
const DEFAULT_FRAMES: u32 = 600;
/// How long a panic may take to log its message.
const MESSAGE_FRAMES: u32 = 30;

/// A `#[vblank::test]` function.
#[derive(Clone, Debug)]
pub struct Test {
    rom: Rom,
    entry: u32,
    name: String,
    /// Each is `key=value`.
    options: Vec<String>,
}

impl Test {
    /// Reads the records that `vblank::rt::test::Record` describes.
    pub(crate) fn find_all(rom: &Rom) -> Option<Vec<Self>> {
        let start = rom.symbols.address("__vblank_tests_start")?;
        let length = rom.symbols.address("__vblank_tests_end")?.checked_sub(start)?;
        let records = rom.bytes_at(start, length).filter(|records| !records.is_empty())?;
        let read = |record: &[u8]| {
            let [entry, text, length] = bytemuck::pod_read_unaligned::<[u32; 3]>(record);
            let mut fields = str::from_utf8(rom.bytes_at(text, length)?).ok()?.split('\0');
            // The record of `#[entry]`, which only marks a test build, has no path.
            let (_crate, name) = fields.next()?.split_once("::")?;
            let options = fields.map(String::from).collect();
            Some(Self { rom: rom.clone(), entry, name: name.into(), options })
        };
        let mut tests: Vec<_> = records.chunks_exact(12).filter_map(read).collect();
        tests.sort_by(|a, b| a.name.cmp(&b.name));
        Some(tests)
    }

    /// The function's path within its crate.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it is marked `#[ignore]`.
    pub fn is_ignored(&self) -> bool {
        self.option("ignore").next().is_some()
    }

    fn option(&self, key: &str) -> impl Iterator<Item = &str> {
        self.options.iter().filter_map(move |option| option.strip_prefix(key)?.strip_prefix('='))
    }

    fn replay(&self) -> Result<Option<Replay>, Error> {
        self.option("keys").find_map(|keys| keys.strip_prefix('@')).map(Replay::open).transpose()
    }

    /// Switches on a console that runs this function in place of `main`, with the checks that it
    /// allows. A test on the host can then drive it and look at its pixels.
    ///
    /// # Errors
    ///
    /// As [`Rom::boot`], or if it allows a check that does not exist.
    pub fn boot(&self) -> Result<Console, Error> {
        let stack_bytes = self.option("stack").find_map(|it| it.parse().ok()).unwrap_or(0);
        let rom = self.rom.starting_at(self.entry, stack_bytes);
        let reason = "the test was built with another version of vblank than this tool's";
        let mut rom = rom.ok_or_else(|| Error::Invalid(reason.into()))?;
        if let Some(replay) = self.replay()? {
            rom = rom.with_replay(&replay)?;
        }
        let mut console = rom.boot()?;
        for name in self.option("allow") {
            console.allow(name.parse()?);
        }
        if let Some(setting) = self.option("clock").next() {
            console.set_clock(setting.parse()?);
        }
        Ok(console)
    }

    /// Runs the test to its end as `cargo test` does, and gives `on_log` each line that it logs.
    /// A check that only warns gives a line too, which starts with `warning: [`.
    ///
    /// # Errors
    ///
    /// Why it failed.
    pub fn run(&self, mut on_log: impl FnMut(&str)) -> Result<(), Error> {
        let polls = self.replay()?.map_or(0, |replay| replay.polls());
        let limit =
            self.option("frames").find_map(|it| it.parse().ok()).unwrap_or(DEFAULT_FRAMES + polls);
        let keys: KeyScript =
            self.option("keys").find(|it| !it.starts_with('@')).unwrap_or_default().parse()?;
        let mut console = self.boot()?;
        let mut may_warn = !self.option("allow").any(|it| it == Check::LateEnable.to_string());
        while console.frame() < limit {
            let old_logs = console.logs().len();
            console.hold(keys.at(console.frame()));
            let outcome = console.try_step();
            let mut returned = false;
            for log in &console.logs()[old_logs..] {
                match (log.level, log.text.as_str()) {
                    (Level::Debug, RETURNED) => returned = true,
                    _ if log.is_panic() => break,
                    (_, text) => on_log(text),
                }
            }
            if may_warn && let Some(fault) = console.first_fault(Check::LateEnable) {
                on_log(&format!("warning: {fault}"));
                may_warn = false;
            }
            match outcome {
                Err(Error::Fault(fault)) if fault.check == Check::Panic => {
                    return self.judge_panic(with_whole_message(fault, &mut console)?);
                }
                Err(error) => return Err(error),
                Ok(_) if !returned => {}
                Ok(_) if self.option("should_panic").next().is_none() => return Ok(()),
                Ok(_) => return Err(Error::Failed("the test did not panic as expected".into())),
            }
        }
        Err(Error::Failed(format!(
            "the test was still running after {limit} frames; #[vblank::test(frames = N)] gives \
             it longer{}",
            Backtrace(&console.position())
        )))
    }

    fn judge_panic(&self, fault: Fault) -> Result<(), Error> {
        // The line is "panic at FILE:LINE: MESSAGE".
        let message = fault.message.split_once(": ").map_or("", |(_, message)| message);
        match self.option("should_panic").next() {
            Some(expected) if message.contains(expected) => Ok(()),
            Some(expected) => {
                Err(Error::Failed(format!("the panic's message lacks {expected:?}\n{fault}")))
            }
            None => Err(Error::Fault(fault)),
        }
    }
}

/// A long message takes several lines of the log, and can take several frames to format. It is
/// whole once the panic handler has halted.
fn with_whole_message(mut panic: Fault, console: &mut Console) -> Result<Fault, Error> {
    let logs = console.logs();
    let first = logs.iter().rposition(|log| log.text == panic.message).unwrap_or(logs.len());
    Check::ALL.iter().for_each(|&check| console.allow(check));
    for _ in 0..MESSAGE_FRAMES {
        if console.try_step()?.busy < Frame::CYCLES / 2 {
            break;
        }
    }
    let lines = console.logs()[first..].iter().map(|log| log.text.as_str());
    panic.message = lines.take_while(|line| !line.starts_with("callers:")).collect();
    Ok(panic)
}
