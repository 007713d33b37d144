//! Programs linked to run from EWRAM, with no cartridge.

use std::fs;
use std::path::Path;

use vblank_host_tests::{Key, Rom, elf, example};

const FLAG: &str = "-Clink-arg=--defsym=__multiboot=1";

#[test]
fn an_image_shows_and_plays_what_the_cartridge_does() {
    let elf = fs::read(elf(&["--example", "clock", "--", FLAG])).unwrap();
    let image = vblank_rom::Rom::from_elf(&elf, &Default::default()).unwrap();
    let image = image.bytes();
    assert!(image.len() <= 256 << 10 && image.len().is_multiple_of(16));
    assert_eq!(image[0xC0..0xC6], [1, 0, 0, 0xEA, 0, 0], "a branch, and the BIOS's two bytes");
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("clock.mb");
    fs::write(&path, image).unwrap();

    let mut from_ewram = Rom::open(path).unwrap().boot().unwrap();
    from_ewram.run(60);
    from_ewram.hold(Key::A);
    from_ewram.run(60);
    assert!(from_ewram.take_audio().iter().any(|[left, _]| left.abs() > 1000));
    let mut from_cartridge = example("clock");
    from_cartridge.run(60);
    // The crystal between these lines turns, and the two boot at different speeds.
    let [ours, theirs] = [from_ewram.picture(), from_cartridge.picture()];
    assert!((0..30).chain(80..160).all(|y| ours.line(y) == theirs.line(y)));
}

#[test]
fn a_soft_reset_starts_the_image_again_with_its_statics_as_they_were() {
    let rom = Rom::open(elf(&["--test", "multiboot", "--", FLAG])).unwrap();
    let mut gba = rom.test("soft_reset").unwrap().boot().unwrap();
    for _ in 0..3 {
        assert_eq!(gba.run_until_log("boot", 20).text, "boot in 2 and 2 with 7, 8 and 0");
    }
}
