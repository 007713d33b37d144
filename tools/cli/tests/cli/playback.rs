//! `vblank shot` and `vblank profile`.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;
use std::process::Command;

use vblank_host_tests::{Picture, rgb, scenario, test_elf};

use crate::support::{Outcome, assert_has, folder, vblank};

/// Runs `command`, whose words hold no spaces, on a scenario.
fn on_scenario(folder: &Path, name: &str, command: &str) -> Command {
    let mut command = vblank(folder, &command.split(' ').collect::<Vec<_>>());
    command.arg(test_elf("scenarios")).args(["--test", name]);
    command
}

/// Its backdrop has the bits of the held keys.
fn on_known_work(folder: &Path, command: &str) -> Command {
    on_scenario(folder, "harness::known_work", command)
}

#[test]
fn a_png_is_the_last_frame() {
    let folder = folder();
    on_known_work(folder.path(), "shot --frames 10 --keys 8:a,9:b+up,10:l -o new/a.png").passes();
    let picture = Picture::open(folder.path().join("new/a.png")).unwrap();
    picture.assert_matches(&Picture::from_fn(|_, _| rgb(2, 2, 0)));
}

#[test]
fn linked_consoles_are_side_by_side_with_their_own_keys() {
    let folder = folder();
    on_known_work(folder.path(), "shot --frames 10 --keys 2:a --link 2:b --link 2:up -o a.png")
        .passes();
    let file = BufReader::new(File::open(folder.path().join("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    assert_eq!((reader.info().width, reader.info().height), (720, 160));
    let line = reader.next_row().unwrap().unwrap().data().to_vec();
    let expected = [rgb(1, 0, 0), rgb(2, 0, 0), rgb(0, 2, 0)];
    let shown = [0, 240, 719].map(|x| [0, 1, 2].map(|part| u16::from(line[3 * x + part] >> 3)));
    assert_eq!(shown.map(|[red, green, blue]| rgb(red, green, blue)), expected);
}

#[test]
fn a_gif_has_every_nth_frame_at_the_consoles_speed() {
    let folder = folder();
    let command = "shot --from 10 --frames 20 --every 3 --keys 13:a,14:b,19:start -o a.GIF";
    on_known_work(folder.path(), command).passes();
    let decoder = gif::Decoder::new(File::open(folder.path().join("a.GIF")).unwrap()).unwrap();
    let stills = decoder.into_iter().map(Result::unwrap);
    let reds_and_delays =
        stills.map(|it| (it.palette.unwrap()[3 * it.buffer[0] as usize], it.delay));
    assert_eq!(reds_and_delays.collect::<Vec<_>>(), [(0, 5), (8, 5), (16, 5), (66, 2)]);
}

#[test]
fn a_panic_is_a_warning_and_its_screen_and_sound_are_recorded() {
    let folder = folder();
    let command = "shot --frames 30 --scale 3 -o a.png -o a.wav";
    let output = on_scenario(folder.path(), "runtime::panic_screen", command).passes();
    assert_has(&output, "warning: [panic]");

    let mut gba = scenario("runtime::panic_screen");
    (0..30).for_each(|_| drop(gba.try_step()));
    let wav = hound::WavReader::open(folder.path().join("a.wav")).unwrap();
    assert_eq!((wav.spec().channels, wav.spec().sample_rate), (2, 32_768));
    let samples: Vec<i16> = wav.into_samples().map(Result::unwrap).collect();
    assert!(samples == gba.take_audio().as_flattened() && samples.iter().any(|&it| it > 2000));

    let file = BufReader::new(File::open(folder.path().join("a.png")).unwrap());
    let mut pixels = vec![0; 720 * 480 * 3];
    png::Decoder::new(file).read_info().unwrap().next_frame(&mut pixels).unwrap();
    let small = gba.picture().to_rgb8();
    for (at, pixel) in pixels.chunks(3).enumerate() {
        assert_eq!(pixel, &small[3 * (at / 720 / 3 * 240 + at % 720 / 3)..][..3]);
    }
}

#[test]
fn bad_arguments_are_refused_and_nothing_is_written() {
    let folder = folder();
    for (command, message) in [
        ("shot -o a.png -o a.jpg", "a.jpg must end in .png, .gif or .wav"),
        ("shot -o a.png --keys 5:x", "there is no key \"x\""),
        ("shot -o a.png --frames 0", "0 is not in 1..=216000"),
        ("shot -o a.png --save none.sav", "cannot read none.sav"),
        ("profile --frames 60 --flame a.svg", "--frames is 60, and must be more than --from, 60"),
    ] {
        on_known_work(folder.path(), command).fails_with(message);
    }
    vblank(&folder, &["profile"]).arg(test_elf("scenarios")).fails_with("--test");
    vblank(&folder, &["profile", "none.gba"]).fails_with("none.gba");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    fs::write(folder.path().join("a.gba"), [0; 4096]).unwrap();
    vblank(&folder, &["profile", "a.gba"]).fails_with("neither an ELF nor a GBA ROM");
}

#[test]
fn a_profile_finds_the_hot_function_and_the_worst_frame() {
    let folder = folder();
    let command = "profile --from 10 --frames 19 --keys 15:start,16: --flame a.svg --csv a.csv";
    let report = on_known_work(folder.path(), command).passes();
    assert_has(&report, "in frame 15\n");
    assert_has(&report, "    10 ▁▁▁▁▁█▁▁▁\n");

    // Nine frames make 18 calls of 1,000 loops, at 4 cycles each.
    let mut rows = report.lines().skip_while(|line| !line.contains("Function"));
    let hottest: Vec<_> = rows.nth(1).unwrap().split_whitespace().collect();
    assert_eq!(hottest[2..], ["IWRAM", "scenarios::harness::four_cycles_each"]);
    assert!((7990..8060).contains(&hottest[0].parse::<u32>().unwrap()), "{report}");
    assert_has(&report, "four_cycles_each at ");
    let cycles_of = |name: &str| {
        let row = report.lines().find(|line| line.ends_with(name)).unwrap();
        row.split_whitespace().next().unwrap().parse::<u32>().unwrap()
    };
    assert!((8000..8500).contains(&cycles_of("The game")), "{report}");
    assert!((100..1200).contains(&cycles_of("  vblank")), "{report}");
    // `caller_in_rom` does nothing but call the hot function.
    let callers = report.split("all that it calls").nth(1).unwrap().split("\n\n").next().unwrap();
    assert!(callers.contains("four_cycles_each") && !callers.contains("caller_in_rom"), "{report}");
    assert!(!report.contains("branch to"), "{report}");

    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    assert_has(&read("a.svg"), "<title>scenarios::harness::four_cycles_each [IWRAM] (7");
    let mut gba = scenario("harness::known_work");
    let frame = gba.run(11)[10];
    let start =
        format!("frame,busy,dma,stack\n10,{},{},{}\n11,", frame.busy, frame.dma, frame.stack);
    assert!(read("a.csv").starts_with(&start));
}

#[test]
fn a_rom_takes_names_only_from_the_elf_that_it_was_made_from() {
    let folder = folder();
    fs::copy(test_elf("scenarios"), folder.path().join("a.elf")).unwrap();
    vblank(&folder, &["build", "a.elf", "-o", "a.gba"]).passes();
    let profile = ["profile", "a.gba", "--test", "harness::known_work", "--frames", "61"];
    assert_has(&vblank(&folder, &profile).passes(), "four_cycles_each");

    let mut rom = fs::read(folder.path().join("a.gba")).unwrap();
    rom[0x1000] ^= 1;
    fs::write(folder.path().join("a.gba"), rom).unwrap();
    vblank(&folder, &profile).fails_with("has no test");
}
