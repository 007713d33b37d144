//! What flash carts do to a ROM, modelled in the ROM's file.

use std::fs;
use std::path::Path;

use vblank_host_tests::{Check, Console, Key, Rom, example, example_elf};
use vblank_rom::Header;

fn image(name: &str, header: &Header) -> Vec<u8> {
    let elf = fs::read(example_elf(name)).unwrap();
    vblank_rom::Rom::from_elf(&elf, header).unwrap().bytes().to_vec()
}

fn boot(name: &str, image: &[u8]) -> Console {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("gba");
    fs::write(&path, image).unwrap();
    Rom::open(path).unwrap().boot().unwrap()
}

fn branch_target(word: u32, from: usize) -> usize {
    from + 8 + 4 * (word as usize & 0xFF_FFFF)
}

/// The add-on takes the interrupt vector for itself, and has the game set another word instead.
#[test]
fn a_game_plays_the_same_under_ez_flash_omegas_add_on() {
    let mut words: Vec<_> = image("raster_bars_irq", &Header::default())
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| u32::from_le_bytes(bytes))
        .collect();
    words.iter_mut().filter(|word| **word == 0x0300_7FFC).for_each(|word| *word = 0x0300_7FF4);
    let add_on = [
        0xE3A0_0301, // mov r0, #0x04000000
        0xE28F_1008, // adr r1, the handler
        0xE500_1004, // str r1, [r0, #-4]
        0xE51F_F004, // ldr pc, the next word
        0x0800_0000 + branch_target(words[0], 0) as u32,
        0xE510_F00C, // the handler: ldr pc, [r0, #-12]
    ];
    let place = words.len() - add_on.len();
    words[place..].copy_from_slice(&add_on);
    words[0] = 0xEA00_0000 | (place as u32 - 2);

    let bytes: Vec<_> = words.into_iter().flat_map(u32::to_le_bytes).collect();
    let [patched, plain] = [boot("add_on", &bytes), example("raster_bars_irq")].map(|mut gba| {
        gba.run(20);
        gba.picture()
    });
    patched.assert_matches(&plain);
}

#[test]
fn no_code_lies_on_the_cartridge_port() {
    let image = image("raster_bars_irq", &Header::default());
    assert_eq!(image[0xC4..0xCA], [0; 6]);
    assert!(branch_target(u32::from_le_bytes(*image.first_chunk().unwrap()), 0) >= 0xCA);
}

/// mGBA gives EEPROM to a game whose code starts with F, and these want SRAM.
#[test]
fn the_examples_play_on_with_the_wrong_memory_and_say_so() {
    let mut header = Header::default();
    header.set_game_code("FOX1").unwrap();
    for name in ["save_counter", "game"] {
        let mut wrong = boot(name, &image(name, &header));
        wrong.allow(Check::Complaint);
        let mut right = example(name);
        let [with_notice, without] = [&mut wrong, &mut right].map(|gba| {
            gba.run(70);
            let picture = gba.picture();
            (0..16).flat_map(|y| picture.line(y)).filter(|&&pixel| pixel == 0x7FFF).count()
        });
        assert!(with_notice > without + 150, "{name}: {with_notice} white pixels");
        wrong.press(Key::START);
        wrong.run(60);
    }
}
