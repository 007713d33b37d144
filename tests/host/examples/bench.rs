//! Prints the tables of docs/performance.md. `scripts/bench` runs this, with the folder of the
//! workloads that it built on agb.

use std::env;
use std::path::PathBuf;

use vblank_host_tests::workloads::{
    FRAMES, GAMES, IWRAM_BUDGET, Measure, OPERATIONS, SIZES, TUNED, Workload, game_iwram, rom_size,
};
use vblank_host_tests::{Check, Rom};

fn main() {
    let folder = PathBuf::from(env::args_os().nth(1).expect("the folder of agb's ROMs"));
    let boot_agb = |name: &str| {
        let mut gba = Rom::open(folder.join(name)).unwrap().boot().unwrap();
        // Only its cycles are on trial, but a ROM that has panicked has none worth counting.
        Check::ALL
            .iter()
            .filter(|&&check| check != Check::Panic)
            .for_each(|&check| gba.allow(check));
        gba
    };

    let on_agb = |workload: &Workload| {
        let mut twin = *workload;
        // A page takes agb several frames, so its twin times one.
        if twin.rom == "dialogue" {
            twin.measure = Measure::Logged("page");
        }
        folder.join(format!("bench_{}", twin.rom)).exists().then(|| twin.cost(boot_agb))
    };

    let tables =
        [("Cycles", GAMES), ("Cycles a frame", FRAMES), ("Cycles an operation", OPERATIONS)];
    for (title, workloads) in tables {
        heading(title);
        for workload in workloads {
            row(workload.text, workload.ours(), on_agb(workload), workload.budget);
        }
    }

    println!("\n| Cycles, tuned | vblank | Budget |\n|---|--:|--:|");
    for workload in TUNED {
        let [ours, budget] = [workload.ours(), workload.budget].map(grouped);
        println!("| {} | {ours} | {budget} |", workload.text);
    }

    heading("Bytes");
    for size in SIZES {
        let agb =
            folder.join(if size.panic_screen { "bench_bars" } else { "panic-halt/bench_bars" });
        row(size.text, size.ours(), Some(rom_size(&agb)), size.budget);
    }
    row("IWRAM that the SDK takes in the example game", game_iwram(), None, IWRAM_BUDGET);
}

fn heading(title: &str) {
    println!("\n| {title} | vblank | agb | agb ÷ vblank | Budget |\n|---|--:|--:|--:|--:|");
}

fn row(text: &str, ours: u32, agb: Option<u32>, budget: u32) {
    let ratio =
        agb.map(|agb| format!("{:.1}", f64::from(agb) / f64::from(ours))).unwrap_or_default();
    let agb = agb.map(grouped).unwrap_or_default();
    println!("| {text} | {} | {agb} | {ratio} | {} |", grouped(ours), grouped(budget));
}

fn grouped(number: u32) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
