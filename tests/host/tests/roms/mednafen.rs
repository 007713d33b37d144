//! A second emulator's opinion, since mGBA forgives much.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use vblank_host_tests::{Picture, example, example_elf};

const FRAMES: usize = 300;

/// The first pictures that mednafen draws. It records a film whose frames are PNG files.
fn pictures(name: &str) -> Vec<Picture> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mednafen").join(name);
    let [rom, film, still] = ["rom.gba", "film.mov", "still.png"].map(|file| folder.join(file));
    // There is none on the first run.
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    let elf = fs::read(example_elf(name)).unwrap();
    fs::write(&rom, vblank_rom::Rom::from_elf(&elf, &Default::default()).unwrap().bytes()).unwrap();

    let options = "-sound 0 -nothrottle 1 -video.driver softfb -qtrecord.vcodec png \
                   -qtrecord.w_double_threshold 0 -qtrecord.h_double_threshold 0 -qtrecord";
    let mut mednafen = Command::new("mednafen")
        .envs([("MEDNAFEN_HOME", &*folder), ("SDL_VIDEODRIVER", "dummy".as_ref())])
        .args(options.split_whitespace())
        .args([&film, &rom])
        .stdout(Stdio::null())
        .spawn()
        .expect("mednafen is on the path");
    let deadline = Instant::now() + Duration::from_secs(60);
    let (mut bytes, mut starts) = (Vec::new(), Vec::new());
    while starts.len() <= FRAMES && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(100));
        bytes = fs::read(&film).unwrap_or_default();
        starts = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"\x89PNG")).collect();
    }
    mednafen.kill().unwrap();
    mednafen.wait().unwrap();

    let open = |ends: &[usize]| {
        fs::write(&still, &bytes[ends[0]..ends[1]]).unwrap();
        Picture::open(&still).unwrap()
    };
    starts[..=FRAMES].windows(2).map(open).collect()
}

#[test]
#[ignore = "needs mednafen"]
fn the_raster_bars_are_the_same_as_in_mgba() {
    for name in ["raster_bars", "raster_bars_irq"] {
        let mut gba = example(name);
        gba.run(10);
        // The two take different times to boot.
        let (first, pictures) = (gba.picture(), pictures(name));
        let start = pictures[..30].iter().position(|it| *it == first).expect("mGBA's tenth frame");
        for picture in &pictures[start..] {
            picture.assert_matches(&gba.picture());
            gba.step();
        }
    }
}

/// The grid, and then dots that scatter at random over each other and the boss.
#[test]
#[ignore = "needs mednafen"]
fn multiplexed_sprites_are_the_same_as_in_mgba() {
    let pictures = pictures("swarm");
    let mut gba = example("swarm");
    gba.run(10);
    let first = gba.picture();
    let start = pictures[..30].iter().position(|it| *it == first).expect("mGBA's tenth frame");
    for picture in &pictures[start..] {
        picture.assert_matches(&gba.picture());
        gba.step();
    }
}
