use vblank_host_tests::*;

use super::{Canvas, art};

/// Checks the log, the counter's wheels and the greeting.
fn assert_shows(gba: &mut Console, boots: usize, greeting: usize) {
    gba.run(30);
    assert_eq!(
        gba.logs().iter().map(|log| &log.text).collect::<Vec<_>>(),
        [&format!("boots {boots}")]
    );
    let (picture, shrine) = (gba.picture(), art("save_counter/shrine.png"));
    let digits = art("save_counter/digits.png");
    let mut expected =
        Canvas::new(|x, y| if y < 104 { picture.pixel(x, y) } else { shrine.pixel(x, y) });
    for (place, digit) in (0..).zip(format!("{boots:05}").bytes()) {
        expected =
            expected.with([94 + 11 * place, 107], &digits, [8, 16], usize::from(digit - b'0'));
    }
    let expected = expected.with([68, 149], &art("save_counter/greetings.png"), [104, 8], greeting);
    assert!((104..160).all(|y| picture.line(y)[60..180] == expected.0[y * 240..][60..180]));
}

#[test]
fn it_counts_boots_and_starts_again_from_blank_or_corrupt_memory() {
    let mut gba = example("save_counter");
    for boots in 1..=10 {
        gba.restart();
        assert_shows(&mut gba, boots, usize::from(boots > 1));
    }
    let damaged = gba.save().iter().map(|byte| byte ^ 4).collect();
    for (save, greeting) in [(vec![0; 0x8000], 0), (damaged, 2)] {
        let mut gba =
            Rom::open(example_elf("save_counter")).unwrap().with_save(save).boot().unwrap();
        assert_shows(&mut gba, 1, greeting);
        gba.restart();
        assert_shows(&mut gba, 2, 1);
    }
}
