//! Start-up, the log, the panic screen and the cartridge's interrupt.

use vblank_host_tests::{Check, Console, Level, Picture, Rom, rgb, scenario, test_elf};

/// What a scenario logs before it returns.
fn logs(name: &str) -> Vec<(Level, String)> {
    let mut gba = scenario(name);
    gba.run_until_log("test returned", 60);
    let (_, logs) = gba.logs().split_last().unwrap();
    logs.iter().map(|log| (log.level, log.text.clone())).collect()
}

#[test]
fn start_up_gives_the_same_cycles_from_any_junk() {
    let rom = Rom::open(test_elf("scenarios")).unwrap();
    let boot = |seed| {
        let test = rom.clone().with_junk(seed).test("runtime::log_levels_and_lengths").unwrap();
        let mut gba = test.boot().unwrap();
        (gba.run(5), gba.logs().to_vec())
    };
    assert!((1..4).all(|seed| boot(seed) == boot(0)));
}

#[test]
fn the_log_keeps_levels_and_breaks_long_lines_between_characters() {
    let expected = [
        (Level::Error, "e1".into()),
        (Level::Warn, "w".into()),
        (Level::Info, "100% {} %s".into()),
        (Level::Debug, String::new()),
        (Level::Info, "x".repeat(252)),
        (Level::Info, "x".repeat(252)),
        (Level::Info, "x".into()),
        (Level::Info, format!("x{}", "€".repeat(83))),
        (Level::Info, "€".repeat(17)),
    ];
    assert_eq!(logs("runtime::log_levels_and_lengths"), expected);
}

#[test]
fn a_handler_that_logs_spoils_no_line() {
    let lines = logs("runtime::log_from_a_handler_too").into_iter().map(|(_, text)| text);
    let (handler, main): (Vec<_>, Vec<_>) = lines.partition(|text| text == "HHHHHHHH");
    assert_eq!(main, (100..200).step_by(2).map(|it| "m".repeat(it)).collect::<Vec<_>>());
    assert!(handler.len() > 100);
}

#[test]
fn the_cartridge_reaches_its_handler() {
    let mut gba = scenario("runtime::game_pak_interrupt");
    gba.run_until_log("test returned", 10);
    gba.run(2);
    assert_eq!(gba.logs().len(), 1);
    gba.raise_game_pak_interrupt();
    gba.run(2);
    assert_eq!(gba.logs().iter().filter(|log| log.text == "game pak").count(), 1);
}

/// The panic screen with `lines` on it, drawn from the font's source.
fn panic_screen(lines: &[&str]) -> Picture {
    let font: Vec<_> = include_str!("../../../../src/rt/panic/font.txt").lines().collect();
    let ink = |x: usize, y: usize| {
        let (x, y) = (x.checked_sub(6)?, y.checked_sub(3).filter(|y| y % 10 < 8)?);
        let glyph = (lines.get(y / 10)?.chars().nth(x / 6)? as usize).min(127) - 32;
        font[glyph / 16 * 9 + y % 10].as_bytes().get(glyph % 16 * 6 + x % 6)
    };
    Picture::from_fn(|x, y| match ink(x, y) {
        Some(b'#') => rgb(31, 31, 31),
        _ if y < 24 => rgb(24, 4, 7),
        _ => rgb(3, 2, 7),
    })
}

/// Runs until the panic screen is up, and returns the place and the message that were logged.
fn finish_panic(gba: &mut Console) -> (String, String) {
    gba.allow(Check::Panic);
    let line = gba.run_until_log("panic at ", 30).text;
    gba.run(12);
    let (place, message) = line["panic at ".len()..].split_once(": ").unwrap();
    (place.into(), message.into())
}

/// The rows of the screen that show the callers that were logged.
fn caller_rows(gba: &Console) -> Vec<String> {
    let line = &gba.logs().last().unwrap().text;
    let words: Vec<_> = line.split(' ').collect();
    assert!(words[0] == "callers:" && words.len() > 1, "{line}");
    words.chunks(4).map(|row| row.join(" ")).collect()
}

#[track_caller]
fn assert_panic_screen(gba: &mut Console, lines: &[&str]) {
    let callers = caller_rows(gba);
    let rows = lines.iter().copied().chain(callers.iter().map(String::as_str));
    gba.picture().assert_matches(&panic_screen(&rows.take(15).collect::<Vec<_>>()));
}

/// The swing of the left and right samples since the last call.
fn loudness(gba: &mut Console) -> [i32; 2] {
    let sound = gba.take_audio();
    [0, 1].map(|side| {
        let levels = || sound.iter().map(|sample| i32::from(sample[side]));
        levels().max().unwrap() - levels().min().unwrap()
    })
}

#[test]
fn a_panic_stops_sound_and_dma_and_shows_its_message_and_place() {
    let mut gba = scenario("runtime::panic_screen");
    gba.run(10);
    assert!(loudness(&mut gba).iter().all(|&swing| swing > 4000));
    assert!(gba.step().dma > 0);

    let (place, message) = finish_panic(&mut gba);
    let source = include_str!("../../../scenarios/runtime.rs");
    let line = source.lines().position(|line| line.contains("The quick")).unwrap() + 1;
    assert_eq!(place, format!("tests/scenarios/runtime.rs:{line}"));
    let wrapped = ["The quick brown fox jumps over 12 lazy", "dogs, and then wraps: é (a[0] != b)"];
    assert_eq!(message, wrapped.join(" "));
    assert_panic_screen(&mut gba, &["PANIC", &place, "", wrapped[0], wrapped[1], ""]);

    gba.take_audio();
    assert!(gba.run(5).iter().all(|frame| frame.dma == 0 && frame.busy == 0));
    assert!(loudness(&mut gba).iter().all(|&swing| swing < 8));
    for channel in 0..4 {
        assert_eq!(gba.read::<u16>(0x0400_00BA + 12 * channel) >> 15, 0, "DMA {channel}");
    }
}

#[test]
fn a_long_panic_fills_the_screen_and_is_whole_in_the_log() {
    let mut gba = scenario("runtime::panic_with_a_long_message");
    let (place, _) = finish_panic(&mut gba);
    let (_callers, message) = gba.logs().split_last().unwrap();
    let logged: String = message.iter().map(|log| log.text.as_str()).collect();
    assert_eq!(logged, format!("panic at {place}: {}end", "#".repeat(2000)));
    let full = "#".repeat(38);
    let lines = [&["PANIC", &place, ""], &[full.as_str(); 9][..]].concat();
    assert_panic_screen(&mut gba, &lines);
}

#[test]
fn a_panic_while_reporting_one_is_still_reported() {
    for (name, expected) in [
        ("runtime::panic_in_the_message", "the inner one"),
        ("runtime::panic_in_every_message", "a panic's message panicked"),
    ] {
        let mut gba = scenario(name);
        let (place, message) = finish_panic(&mut gba);
        assert_eq!(message, expected);
        assert_panic_screen(&mut gba, &["PANIC", &place, "", expected, ""]);
    }
}
