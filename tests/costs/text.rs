//! A small change of a text, its font or its style is a small change of its cost.

use vblank::hw::timer::Stopwatch;
use vblank::include_font;
use vblank::prelude::*;
use vblank::video::text::{Font, SMALL_FONT, Typewriter};

const PLAIN: Style = Style::new(&FONT);
static OUTLINED: Font = include_font!("src/video/text/font.png", size = (8, 11), outline, quiet);

/// Two lines each, in a box of 28 cells.
const PAGES: [&str; 2] = [
    "The ferry leaves at dawn, and the keeper will not wait for anyone. Bring rope.",
    "Nobody has crossed the marsh since the bridge fell. Keep to the white stones.",
];
const ACCENTED: [&str; 2] = [
    "Thé férrý léàvés àt dàwñ, àñd thé kéépér wïll ñôt wàït fôr àñýôñé. Brïñg rôpé.",
    "Ñôbôdý hàs çrôsséd thé màrsh sïñçé thé brïdgé féll. Kéép tô thé whïté stôñés.",
];
const TAGGED: [&str; 2] = [
    "The [ink 3]ferry[/ink] leaves at dawn, and the keeper will not wait for anyone. Bring [ink 3]rope[/ink].",
    "Nobody has crossed the [ink 3]marsh[/ink] since the bridge fell. Keep to the [ink 3]white[/ink] stones.",
];
const LONG: &str = "The ferry leaves at dawn, and the keeper will not wait for anyone. Bring rope, two \
    lamps and the map of the north caves. Nobody has crossed the marsh since the bridge fell. If you \
    must go, keep to the white stones and never follow the light. The lanterns of the valley went out \
    one by one, and nobody knew why at all. Some say that the moths took them, and some that the oil \
    was bad, but the keeper's daughter saw a boat with no oars come in at night, and leave before the \
    bell had rung.";

/// The cycles of `change(1)`, a frame after `change(0)`.
fn cost(gba: &mut Gba, change: &mut dyn FnMut(usize)) -> u32 {
    gba.display.commit();
    change(0);
    gba.display.commit();
    let watch = Stopwatch::start(&mut gba.timer2, &mut gba.timer3);
    change(1);
    let cycles = watch.cycles();
    gba.display.commit();
    cycles
}

fn text(gba: &mut Gba, rows: i32, style: Style) -> Text {
    gba.display.commit();
    Text::new(&mut gba.display, Rect::new(1, 0, 28, rows), style).unwrap()
}

fn cost_of_turning(gba: &mut Gba, style: Style, pages: [&str; 2]) -> u32 {
    let mut text = text(gba, 20, style);
    cost(gba, &mut |page| text.set(pages[page]).unwrap())
}

#[track_caller]
fn assert_within(percent: u32, base: u32, what: &str, cycles: u32) {
    info!("{what}: {cycles} against {base}");
    assert!(100 * cycles <= percent * base, "{what}: {cycles} cycles against {base}");
}

#[vblank::iwram]
fn set_from_iwram(text: &mut Text, page: &str) {
    text.set(page).unwrap();
}

#[vblank::test]
fn fonts_and_styles_cost_about_the_same(mut gba: Gba) {
    let gba = &mut gba;
    let base = cost_of_turning(gba, PLAIN, PAGES);
    for (what, percent, style, pages) in [
        ("centred", 105, PLAIN.align(Align::Center), PAGES),
        ("at the right", 105, PLAIN.align(Align::Right).margin(3, 5).line_gap(2), PAGES),
        ("another ink", 130, PLAIN.ink(3), PAGES),
        ("on paper", 130, PLAIN.paper(9), PAGES),
        ("markup without tags", 105, PLAIN.markup(), PAGES),
        ("coloured words", 190, PLAIN.markup(), TAGGED),
        ("accents", 180, PLAIN, ACCENTED),
        ("small", 100, Style::new(&SMALL_FONT), PAGES),
        ("outlined", 200, Style::new(&OUTLINED), PAGES),
    ] {
        assert_within(percent, base, what, cost_of_turning(gba, style, pages));
    }
}

#[vblank::test]
fn each_way_to_write_costs_about_the_same(mut gba: Gba) -> Result<(), Error> {
    let gba = &mut gba;
    let base = cost_of_turning(gba, PLAIN, PAGES);
    let mut text = text(gba, 5, PLAIN);
    type Way = fn(&mut Text, &str);
    let ways: [(&str, u32, Way); 4] = [
        ("from IWRAM", 105, set_from_iwram),
        ("formatted", 115, |text, page| text.set(format_args!("{page}")).unwrap()),
        ("added", 115, |text, page| text.clear().and_then(|()| write!(text, "{page}")).unwrap()),
        ("typed at once", 130, |text, page| {
            Typewriter::new(page).reveal(text, usize::MAX).unwrap()
        }),
    ];
    for (what, percent, write) in ways {
        assert_within(percent, base, what, cost(gba, &mut |page| write(&mut text, PAGES[page])));
    }
    let mut typewriter = Typewriter::new(PAGES[0]);
    let letter = cost(gba, &mut |_| typewriter.reveal(&mut text, 1).unwrap());
    assert_within(25, base, "one letter typed", letter);
    let mut sprite = Text::sprite::<224, 24>(&mut gba.display, PLAIN)?;
    assert_within(160, base, "on sprites", cost(gba, &mut |page| sprite.set(PAGES[page]).unwrap()));
    Ok(())
}

#[vblank::test]
fn cost_grows_with_length_without_a_step(mut gba: Gba) {
    let mut before = None;
    for len in [16, 24, 36, 54, 80, 120, 180, 260, 320, 321, 380, 480] {
        let cycles = cost_of_turning(&mut gba, PLAIN, ["-\n", &LONG[..len]]) / len as u32;
        assert_within(135, before.unwrap_or(cycles), "a letter", cycles);
        before = Some(cycles);
    }
}

#[vblank::test]
fn what_has_not_changed_is_not_drawn_again(mut gba: Gba) {
    let gba = &mut gba;
    for len in [120, 480] {
        let changed = cost_of_turning(gba, PLAIN, [PAGES[1], &LONG[..len]]);
        let mut text = text(gba, 20, PLAIN);
        let same = cost(gba, &mut |_| text.set(&LONG[..len]).unwrap());
        assert_within(2, changed, "the same page", same);
        let formatted =
            cost(gba, &mut |_| text.set(format_args!("{} {}", &LONG[..len], len)).unwrap());
        assert_within(12, changed, "the same page formatted", formatted);
        let digit = cost(gba, &mut |n| text.set(format_args!("{} {n}", &LONG[..len])).unwrap());
        assert_within(55, changed, "a digit in a page", digit);
    }
    for align in [Align::Left, Align::Center, Align::Right] {
        let mut text = text(gba, 2, PLAIN.align(align));
        let mut score =
            |len| cost(gba, &mut |n| text.set(format_args!("{} {}", &LONG[..len], 7 + n)).unwrap());
        assert_within(160, score(5), "a digit after a long label", score(40));
    }
}
