//! The benchmarks: what each measures, and its budget. The tests assert these budgets, and
//! `scripts/bench` prints them beside agb's figures.

use std::fs;
use std::path::{Path, PathBuf};

use object::{Object, ObjectSymbol};
use vblank_emu::{Console, Frames, Key};
use vblank_rom::Header;

use self::Measure::*;
use crate::{elf, example, example_elf};

/// How a figure comes out of a ROM.
#[derive(Clone, Copy, Debug)]
pub enum Measure {
    /// The mean busy cycles of a frame.
    Mean,
    /// The busy cycles of the worst frame.
    Worst,
    /// The mean less that of `bench_idle`, shared between this many events a frame.
    OverIdle(u32),
    /// The cycles that the ROM timed itself, and logged after this word.
    Logged(&'static str),
}

/// One figure in cycles.
#[derive(Clone, Copy, Debug)]
pub struct Workload {
    /// The ROM's name, after `bench_`.
    pub rom: &'static str,
    /// What is measured.
    pub measure: Measure,
    /// The most that it may cost.
    pub budget: u32,
    /// What the ROM does.
    pub text: &'static str,
    /// The keys that are held from the start.
    keys: Key,
}

const fn row(rom: &'static str, measure: Measure, budget: u32, text: &'static str) -> Workload {
    Workload { rom, measure, budget, text, keys: Key::NONE }
}

/// A ROM that is tuned unless Select is held, run with it held.
const fn plain(rom: &'static str, measure: Measure, budget: u32, text: &'static str) -> Workload {
    Workload { rom, measure, budget, text, keys: Key::SELECT }
}

/// Work as games are written: safe Rust in ROM, with no `#[iwram]`.
#[rustfmt::skip]
pub const GAMES: &[Workload] = &[
    row("crowd",    Mean,              34_000, "128 animated sprites, sorted by depth"),
    row("bullets",  Mean,              45_000, "192 bullets, with flicker"),
    row("brawler",  Mean,              17_000, "12 streamed fighters of 48×48"),
    row("spinners", Mean,              16_000, "32 turned and scaled sprites"),
    row("kart",     Mean,              30_000, "A perspective floor with 24 scaled sprites"),
    row("parallax", Mean,               3_000, "Scroll four layers of 8×8 cells"),
    row("walkers",  Mean,              18_000, "32 bodies collide with a map"),
    row("fade",     Mean,              10_000, "Fade 512 colours"),
    // Its target is 6,000, which it has not reached. This keeps it from getting slower.
    row("hud",      Mean,               8_700, "Format three texts"),
    row("dialogue", Mean,              45_000, "Set a page of 120 characters"),
    row("waves",    Mean,              25_000, "Four per-line effects, three of them redrawn"),
    row("song",     Mean,              33_000, "An XM of 8 channels, and effects"),
    row("canvas",   Logged("cycles"), 330_000, "Draw a scene in mode 4, once"),
    row("door",     Logged("cycles"), 230_000, "Load a room with 16 KiB of LZ77 tiles, once"),
];

/// The work of whole frames.
#[rustfmt::skip]
pub const FRAMES: &[Workload] = &[
    row("idle",    Mean,             600, "Commit an empty frame"),
    plain("bars",  Mean,           3_800, "Clear a table of 160 colours and copy in five bars"),
    plain("sprites", Mean,        18_500, "Move and bounce 128 sprites of 16×16"),
    row("affine",  Mean,           1_200, "Turn an affine background about the screen's centre"),
    row("stream",  Mean,           1_900, "Scroll a map of 128×128 characters diagonally by 2 pixels"),
    row("stream",  Worst,          4_000, "The same, in its worst frame"),
    row("mode7",   Mean,          15_000, "Recompute a perspective floor for 160 lines"),
    row("mixer",   OverIdle(1),   28_000, "Mix 8 panned, looping channels at 18,157 Hz, less idle"),
    plain("hblank", OverIdle(228),   160, "One HBlank interrupt that writes a colour from a table"),
];

/// Single operations.
#[rustfmt::skip]
pub const OPERATIONS: &[Workload] = &[
    plain("load",     Logged("load"),    15_000, "Load a streamed room of 64 tiles and 32×32 characters"),
    row("operations", Logged("multiply"),    30, "Multiply in 20.8, ±128 by 0.25 to 64"),
    row("operations", Logged("divide"),     200, "Divide, likewise"),
    row("operations", Logged("sqrt"),       200, "Square root of 0 to 1,024"),
    row("operations", Logged("sine"),        20, "Sine"),
    row("operations", Logged("divide_u32"), 160, "`u32 / u32`, divisor under 65,536"),
    row("operations", Logged("copy"),     5_400, "Copy 4 KiB from ROM to IWRAM"),
    row("operations", Logged("fill"),     2_500, "Fill 4 KiB of VRAM"),
];

/// Some of the same, after a change to the game for the sake of speed. They have no twins on agb.
#[rustfmt::skip]
pub const TUNED: &[Workload] = &[
    row("bars",    Mean,            2_900, "The five bars, drawn by an `#[iwram]` function"),
    row("sprites", Mean,           11_000, "The 128 sprites, moved by an `#[iwram]` function"),
    row("hblank",  OverIdle(228),     110, "The HBlank interrupt, with an `#[iwram]` handler"),
    row("load",    Logged("load"), 15_000, "The load, of a `whole` room, which draws all of its map"),
];

impl Workload {
    /// The cost on vblank.
    pub fn ours(&self) -> u32 {
        self.cost(example)
    }

    /// The cost on the ROMs that `boot` starts by name.
    pub fn cost(&self, boot: impl Fn(&str) -> Console) -> u32 {
        let mut gba = boot(&format!("bench_{}", self.rom));
        gba.hold(self.keys);
        match self.measure {
            Mean => settled(gba).mean_busy(),
            Worst => settled(gba).worst_busy(),
            OverIdle(events) => (settled(gba).mean_busy()
                - settled(boot("bench_idle")).mean_busy())
            .div_ceil(events),
            Logged(word) => {
                let start = format!("{word} ");
                gba.run_until_log(&start, 60).text[start.len()..]
                    .parse()
                    .expect("a count of cycles")
            }
        }
    }
}

/// Frames 60 to 419.
fn settled(mut gba: Console) -> Frames {
    gba.run(60);
    gba.run(360)
}

/// One figure in bytes of ROM, for the raster bars.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    /// Whether the ROM has the panic screen.
    pub panic_screen: bool,
    /// The most that it may take.
    pub budget: u32,
    /// What the ROM is.
    pub text: &'static str,
}

/// The bytes that every ROM spends on the stack's guard (`__vblank_stack_mark`,
/// `__vblank_stack_check` and `__vblank_prepare`), and on the gap for the cartridge's port.
const GUARD_AND_GAP: u32 = 72 + 108 + 80 + 12;

/// The sizes of ROMs.
pub const SIZES: &[Size] = &[
    Size {
        panic_screen: true,
        budget: 12_288 + GUARD_AND_GAP,
        text: "ROM of the raster bars, before padding",
    },
    Size {
        panic_screen: false,
        budget: 4_096 + GUARD_AND_GAP,
        text: "The same without the panic screen",
    },
];

impl Size {
    /// The size on vblank.
    pub fn ours(&self) -> u32 {
        rom_size(&self.elf())
    }

    fn elf(&self) -> PathBuf {
        if self.panic_screen {
            example_elf("raster_bars")
        } else {
            elf(&["--example", "raster_bars", "--no-default-features", "--features=panic-halt"])
        }
    }
}

/// The bytes of an ELF's ROM, before padding.
pub fn rom_size(elf: &Path) -> u32 {
    vblank_rom::Rom::from_elf(&fs::read(elf).unwrap(), &Header::default()).unwrap().used() as u32
}

/// The most IWRAM that [`game_iwram`] may be.
pub const IWRAM_BUDGET: u32 = 13 << 10;

/// The SDK's code and statics in the IWRAM of a game with sprites, rooms, raster effects and music.
pub fn game_iwram() -> u32 {
    let bytes = fs::read(example_elf("game")).unwrap();
    let elf = object::File::parse(&*bytes).unwrap();
    let address = |name| elf.symbol_by_name(name).unwrap().address();
    let used = address("__optional_start")..address("__bss_end");
    let own = elf.symbols().filter(|symbol| {
        used.contains(&symbol.address()) && symbol.name().unwrap().starts_with("_ZN4game")
    });
    (used.end - used.start - own.map(|symbol| symbol.size()).sum::<u64>()) as u32
}
