//! `vblank profile`.

mod owner;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use inferno::flamegraph;
use vblank_emu::{Frame, Frames, Location, Sample};

use self::owner::{Owner, Owners};
use crate::files;
use crate::playback::{self, Game, Playback};

/// Counts the cycles of every function, line and frame of a ROM, with no window.
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: Game,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    playback: playback::Args,
    /// The first frame that counts.
    #[arg(long, value_name = "FRAME", default_value_t = 60)]
    from: u32,
    /// How many functions and lines to list.
    #[arg(long, value_name = "N", default_value_t = 15)]
    pub top: usize,
    /// Writes a flame graph, for a browser.
    #[arg(long, value_name = "FILE.svg")]
    flame: Option<PathBuf>,
    /// Writes each frame's cycles and stack.
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
}

impl Options {
    pub fn measure(&self, game: &Game) -> Result<Profile> {
        let (mut playback, mut console) = Playback::start(game, &self.playback, self.from)?;
        console.start_profile();
        let frames = (self.from..playback.frames).map(|_| playback.step(&mut console));
        let frames: Frames = frames.collect::<Result<_>>()?;
        Ok(Profile { frames, samples: console.take_profile(), peak_stack: playback.peak_stack })
    }

    pub fn write_files(&self, profile: &Profile) -> Result<()> {
        if let Some(path) = &self.flame {
            files::write(path, &profile.flame_graph()?)?;
        }
        if let Some(path) = &self.csv {
            files::write(path, profile.csv().as_bytes())?;
        }
        Ok(())
    }
}

pub fn run(Args { game, options }: Args) -> Result<ExitCode> {
    let profile = options.measure(&game)?;
    options.write_files(&profile)?;
    let top = options.top;
    let owners = Owners::new(&profile.samples);
    let report = [
        profile.summary(),
        profile.load(),
        profile.shares(&owners),
        profile.functions(top),
        profile.callers(&owners, top),
        profile.lines(top),
    ];
    print!("{}", report.join("\n"));
    Ok(ExitCode::SUCCESS)
}

/// The memory that code runs from.
fn memory(location: &Location) -> &'static str {
    match location.address >> 24 {
        0 => "BIOS",
        2 => "EWRAM",
        3 => "IWRAM",
        8.. => "ROM",
        _ => "VRAM",
    }
}

/// Line tables give an inlined function no path, so its file tells it from others of its name.
fn name(location: &Location) -> String {
    match &location.source {
        Some((file, _)) if location.inlined => {
            let file = file.rsplit(['/', '\\']).find(|&part| part != "mod.rs").unwrap_or(file);
            format!("{} (inlined, {file})", location.function)
        }
        _ => location.function.to_string(),
    }
}

fn is_thunk(location: &Location) -> bool {
    location.function.starts_with("branch to ")
}

/// Thunks and inlined closures are parts of their callers. As a caller, the BIOS only starts
/// interrupts.
fn has_a_row(depth: usize, location: &Location) -> bool {
    let without_generics = location.function.split('<').next().unwrap_or_default();
    let is_closure = location.inlined && without_generics.ends_with('}');
    !is_thunk(location) && !is_closure && (depth == 0 || memory(location) != "BIOS")
}

fn percent(cycles: u32) -> f64 {
    100.0 * f64::from(cycles) / f64::from(Frame::CYCLES)
}

/// At least one frame, and the processor's cycles in them.
pub struct Profile {
    pub frames: Frames,
    pub samples: Vec<Sample>,
    /// Since boot, and not only in `frames`.
    pub peak_stack: u32,
}

/// Cycles by memory and name.
type Totals = BTreeMap<(&'static str, String), u64>;

impl Profile {
    fn summary(&self) -> String {
        let (mean, worst) = (self.frames.mean_busy(), self.frames.worst_busy());
        let first_worst = self.frames.iter().find(|frame| frame.busy == worst);
        format!(
            "Frames {} to {}, of {} cycles each\n\
             Mean         {mean:>6} cycles {:>5.1}%\n\
             Worst        {worst:>6} cycles {:>5.1}%  in frame {}\n\
             Peak stack   {:>6} bytes\n",
            self.frames[0].number,
            self.frames[self.frames.len() - 1].number,
            Frame::CYCLES,
            percent(mean),
            percent(worst),
            first_worst.map_or(0, |frame| frame.number),
            self.frames.peak_stack(),
        )
    }

    /// A bar for each frame and a row for each second.
    fn load(&self) -> String {
        const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
        let worst = self.frames.worst_busy().max(1);
        let bar = |frame: &Frame| BARS[(frame.busy * 8 / worst).min(7) as usize];
        let row = |second: &[Frame]| {
            format!("{:>6} {}\n", second[0].number, second.iter().map(bar).collect::<String>())
        };
        format!(
            " Frame Load, against the worst\n{}",
            self.frames.chunks(60).map(row).collect::<String>()
        )
    }

    fn dma(&self) -> u64 {
        self.frames.iter().map(|frame| u64::from(frame.dma)).sum()
    }

    fn shares(&self, owners: &Owners) -> String {
        let mut totals = Totals::from([(("", "DMA".into()), self.dma())]);
        for sample in &self.samples {
            let name = match owners.of_sample(sample) {
                Owner::Game => "The game",
                Owner::Sdk => "vblank",
            };
            *totals.entry(("", name.into())).or_default() += sample.cycles;
        }
        self.table("Whose code, with the libraries that it calls", totals, usize::MAX)
    }

    fn functions(&self, top: usize) -> String {
        let mut totals = Totals::from([(("", "DMA".into()), self.dma())]);
        for Sample { backtrace, cycles, .. } in &self.samples {
            // The step between ROM and RAM is part of the call.
            if let Some(function) = backtrace.iter().find(|it| !it.inlined && !is_thunk(it)) {
                *totals.entry((memory(function), function.function.to_string())).or_default() +=
                    cycles;
            }
        }
        self.table("Function, with what is inlined into it", totals, top)
    }

    /// Link-time optimisation inlines most of a game into `main`, and this takes it apart again.
    ///
    /// A wrapper, which spends nearly all of its cycles in one other function, would only repeat
    /// that one's row. But the game's own call into the SDK tells which part of the game it is.
    fn callers(&self, owners: &Owners, top: usize) -> String {
        const WRAPPER_PERCENT: u64 = 95;
        let mut totals = Totals::new();
        let mut calls = BTreeMap::<_, u64>::new();
        for Sample { backtrace, cycles, .. } in &self.samples {
            let row = |place| ((memory(place), name(place)), owners.of(place));
            let shown = backtrace.iter().enumerate().filter(|&(depth, it)| has_a_row(depth, it));
            let chain: Vec<_> = shown.map(|(_, place)| row(place)).collect();
            // Sets, so that recursion counts once.
            for caller in BTreeSet::from_iter(chain.iter().map(|(row, _)| row)) {
                *totals.entry(caller.clone()).or_default() += cycles;
            }
            for [(callee, inner), (caller, outer)] in BTreeSet::from_iter(chain.array_windows()) {
                if callee != caller && (*outer, *inner) != (Some(Owner::Game), Some(Owner::Sdk)) {
                    *calls.entry((caller.clone(), callee.clone())).or_default() += cycles;
                }
            }
        }
        for ((caller, _), cycles) in calls {
            if totals.get(&caller).is_some_and(|all| 100 * cycles >= WRAPPER_PERCENT * all) {
                totals.remove(&caller);
            }
        }
        self.table("Function, with all that it calls", totals, top)
    }

    fn lines(&self, top: usize) -> String {
        let mut totals = Totals::new();
        for Sample { backtrace, cycles, .. } in &self.samples {
            if let Some(line) = backtrace.first().filter(|it| it.source.is_some()) {
                *totals.entry((memory(line), line.to_string())).or_default() += cycles;
            }
        }
        if totals.is_empty() {
            return "No source lines: profile the ELF, built with `debug = \"line-tables-only\"`.\n".into();
        }
        self.table("Line", totals, top)
    }

    fn table(&self, heading: &str, totals: Totals, top: usize) -> String {
        let busy: u64 = self.frames.iter().map(|frame| u64::from(frame.busy)).sum();
        let mut rows: Vec<_> = totals.into_iter().filter(|&(_, cycles)| cycles > 0).collect();
        rows.sort_by_key(|&(_, cycles)| Reverse(cycles));
        let row = |((memory, name), cycles): &((&str, String), u64)| {
            let mean = *cycles as f64 / self.frames.len() as f64;
            let share = 100.0 * *cycles as f64 / busy as f64;
            format!("{mean:>12.0} {share:>5.1}%  {memory:<5}  {name}\n")
        };
        let rows: String = rows.iter().take(top).map(row).collect();
        format!("Cycles/frame  Share  In     {heading}\n{rows}")
    }

    fn flame_graph(&self) -> Result<Vec<u8>> {
        let mut stacks = BTreeMap::from([("DMA".to_owned(), self.dma())]);
        for sample in &self.samples {
            // A semicolon separates the functions of a stack.
            let label =
                |it: &Location| format!("{} [{}]", it.function.replace(';', ","), memory(it));
            let labels: Vec<_> = sample.backtrace.iter().rev().map(label).collect();
            *stacks.entry(labels.join(";")).or_default() += sample.cycles;
        }
        let lines: Vec<_> =
            stacks.iter().map(|(stack, cycles)| format!("{stack} {cycles}")).collect();
        let mut options = flamegraph::Options::default();
        options.title = format!("Busy cycles in {} frames", self.frames.len());
        options.count_name = "cycles".into();
        options.deterministic = true;
        options.text_truncate_direction = flamegraph::TextTruncateDirection::Right;
        let mut svg = Vec::new();
        flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), &mut svg)?;
        Ok(svg)
    }

    fn csv(&self) -> String {
        let row = |it: &Frame| format!("{},{},{},{}\n", it.number, it.busy, it.dma, it.stack);
        format!("frame,busy,dma,stack\n{}", self.frames.iter().map(row).collect::<String>())
    }
}
