//! The clock against mGBA's model of the chip, the motor, and sleep.

use vblank_host_tests::{Check, Console, Key, Picture, example, scenario};

fn read_clock(gba: &mut Console) -> String {
    gba.press(Key::B);
    gba.run_until_log("clock ", 2).text["clock ".len()..].into()
}

fn booted() -> Console {
    let mut gba = scenario("cartridge::clock_and_motor");
    gba.run(3);
    gba
}

#[test]
fn the_clock_gives_the_time_or_says_why_not() {
    let mut gba = booted();
    assert_eq!(read_clock(&mut gba), "Missing");
    for time in ["2000-01-01 00:00:00", "2099-12-31 12:34:56", "2024-02-29 23:59:58"] {
        gba.set_clock(time.parse().unwrap());
        assert_eq!(read_clock(&mut gba), time);
    }
    gba.run(120);
    assert_eq!(read_clock(&mut gba), "2024-03-01 00:00:00");

    gba.set_clock("flat".parse().unwrap());
    assert_eq!(read_clock(&mut gba), "FlatBattery");
    gba.set_clock("2000-01-01 13:00:00".parse().unwrap());
    assert_eq!(read_clock(&mut gba), "2000-01-01 13:00:00", "it counts 24 hours again");

    scenario("cartridge::a_test_sets_the_clock").run_until_log("test returned", 5);
}

#[test]
fn the_motor_runs_through_a_reading_and_stops_at_a_reset_or_a_panic() {
    for ending in [Key::SELECT, Key::START] {
        let mut gba = booted();
        gba.allow(Check::Panic);
        gba.set_clock("2010-10-10 10:10:10".parse().unwrap());
        assert!(!gba.is_rumbling());
        gba.press(Key::A);
        assert_eq!(read_clock(&mut gba), "2010-10-10 10:10:10");
        assert!(gba.is_rumbling());
        gba.press(ending);
        gba.run(3);
        assert!(!gba.is_rumbling(), "{ending:?}");
    }
}

/// mGBA returns from Stop at once, so the console stays in the loop around that call.
#[test]
fn sleep_calls_stop_as_gbatek_asks_and_all_goes_on_afterwards() {
    let both = Key::L | Key::R;
    let mut gba = example("clock");
    gba.run(100);
    let sky = |picture: Picture| (0..90).map(|y| picture.pixel(0, y)).collect::<Vec<_>>();
    let before = sky(gba.picture());
    assert_ne!(before[0], before[89]);

    gba.hold(both | Key::A);
    gba.run(10);
    gba.hold(Key::L);
    gba.run(10);
    gba.take_audio();
    gba.start_profile();
    gba.run(20);
    let samples = gba.take_profile();
    const SWI_STOP: u16 = 0xDF03;
    assert!(samples.iter().any(|it| gba.read::<u16>(it.backtrace[0].address) == SWI_STOP));
    assert_eq!(gba.read::<u16>(0x0400_0000), 0x80, "DISPCNT: forced blank");
    assert_eq!(gba.read::<u16>(0x0400_0084) & 0x80, 0, "SOUNDCNT_X: off");
    assert_eq!(gba.read::<u16>(0x0400_0132), 0xC300, "KEYCNT: a request on L and R");
    assert_eq!(gba.read::<u16>(0x0400_0200), 1 << 12, "IE: only the keypad");
    assert!(!gba.is_rumbling() && gba.step().dma == 0);
    let swing = |sound: Vec<[i16; 2]>| sound.windows(2).map(|it| it[0][0].abs_diff(it[1][0])).max();
    assert!(swing(gba.take_audio()) < Some(50));

    // The keys stay down, and must not send it back to sleep.
    gba.hold(both);
    gba.run(10);
    gba.take_audio();
    gba.run(30);
    assert_eq!(sky(gba.picture()), before);
    assert!(swing(gba.take_audio()) > Some(200));
}
