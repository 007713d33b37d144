//! Markup, text at any pixel, and panels.

use vblank_host_tests::{Picture, root, scenario};

use super::{Dice, Model, Puppet, Setup};

/// In this test the letters `a` to `c` are in ink 5, wherever a word has them.
const COLORED: [char; 3] = ['a', 'b', 'c'];

/// `text` with tags that colour those letters, and with marks anywhere.
fn marked_up(dice: &mut Dice, text: &str) -> String {
    let mut marked = String::new();
    let mut is_colored = false;
    for char in text.chars() {
        if !char.is_whitespace() && COLORED.contains(&char) != is_colored {
            is_colored = !is_colored;
            marked += if is_colored { "[ink 5]" } else { "[/ink]" };
        }
        marked.push(char);
        if dice.below(9) == 0 {
            marked += "[mark m]";
        }
    }
    marked
}

fn recolored(mut model: Model, ink: usize) -> Model {
    let colored = COLORED.map(|char| model.glyph(char));
    model.recolor(|glyph| if colored.contains(&glyph) { 5 } else { ink });
    model
}

#[test]
fn coloured_words_wrap_page_and_type_as_plain_ones_do() {
    for n in [0, 1, 5, 7, 14] {
        let dice = &mut Dice(n as u64);
        let setup = Setup { markup: true, ..dice.setup(n) };
        let message = dice.words(24);
        let mut puppet = Puppet::new(&setup, &marked_up(dice, &message));
        for page in Model::new(setup).pages(&message) {
            let page = recolored(page, setup.colors[0]);
            let mut typed = 0;
            while typed < page.len() {
                let count = 1 + dice.below(20);
                puppet.order(&format!("R{count}|"));
                typed += count;
                puppet.assert_shows(&page.first(typed));
            }
            puppet.order("N|");
        }
        for _ in 0..4 {
            let text = dice.words(4);
            let mut model = Model::new(setup);
            if model.set(&text) {
                puppet.order(&format!("S{}|", marked_up(dice, &text)));
                puppet.assert_shows(&recolored(model, setup.colors[0]));
            }
        }
    }
}

fn with_markup() -> Setup {
    Setup { area: [1, 1, 20, 5], colors: [1, 2, 0], markup: true, ..Setup::default() }
}

#[test]
fn a_typewriter_pauses_reports_marks_and_turns_pages() {
    let message = "é[pause 2]b[mark one][mark two 2]c[page]\n[mark three]d[pause 99]e";
    let mut puppet = Puppet::new(&with_markup(), message);
    let model = Model::new(with_markup());
    let at = |rest: &str, shown: &str| {
        format!("at {} {} 0", message.find(rest).unwrap(), model.width(shown))
    };
    let typing = "done false false";
    for _ in 0..3 {
        assert_eq!(puppet.order("R5|?|"), [&at("b[mark", "é"), typing]);
    }
    assert_eq!(puppet.order("R1|?|"), ["mark one", "mark two 2", &at("c[page", "éb"), typing]);
    assert_eq!(puppet.order("R9|?|"), [&at("[mark three", "ébc"), "done true false"]);
    let end = format!("at {} {} 0", message.len(), model.width("de"));
    assert_eq!(puppet.order("N|R4294967295|?|"), ["mark three", &end, "done false true"]);
    puppet.assert_shows(&model.pages("de")[0]);
}

#[test]
fn columns_line_up_whether_set_or_typed() {
    let table = "Rope[x 61]x3[right 150]25g\nLamp [[lit][x 61]x12[right 150]1[/ink]200g\n[bag]";
    let mut model = Model::new(with_markup());
    for (y, [name, count, price]) in
        [(0, ["Rope", "x3", "25g"]), (12, ["Lamp [lit]", "x12", "1200g"])]
    {
        model.place([0, y], name);
        model.place([61, y], count);
        model.place([150 - model.width(price) as isize, y], price);
    }
    model.place([0, 24], "[bag]");
    let mut puppet = Puppet::new(&with_markup(), table);
    for orders in [format!("S{table}|"), "R1|".repeat(50)] {
        puppet.order(&orders);
        puppet.assert_shows(&model);
    }
}

#[test]
fn text_goes_at_any_pixel_and_over_any_other() {
    for n in 0..5 {
        let dice = &mut Dice(n as u64);
        let setup = Setup { margin: [0, 0], gap: 0, area: [3, 2, 16, 5], ..dice.setup(n) };
        let mut puppet = Puppet::new(&setup, "");
        let mut model = Model::new(setup);
        for _ in 0..4 {
            let mut orders = String::new();
            for _ in 0..4 {
                let place = [dice.below(90) as isize - 30, dice.below(32) as isize - 18];
                let [first, second] =
                    [(); 2].map(|()| dice.word().chars().take(3).collect::<String>());
                orders += &format!("P{},{}|A{first}\n{second}|", place[0], place[1]);
                model.place(place, &first);
                model.place([place[0], place[1] + model.font.line_height as isize], &second);
            }
            assert_eq!(puppet.order(&orders), ["done false false"]);
            puppet.assert_shows(&model);
        }
        let (min, max) = (i32::MIN, i32::MAX);
        let extremes =
            format!("P{min},{min}|Aa|P{min},0|Aa b|P0,{min}|Aa\na|P{max},0|Aa|P0,{max}|Aa|");
        assert_eq!(puppet.order(&extremes), ["TooLong", "done false false"]);
        puppet.assert_shows(&model);
        model.set("a");
        puppet.order("Sa|");
        puppet.assert_shows(&model);
    }
}

#[test]
fn a_panel_stretches_its_edges_and_holds_a_text() {
    let mut gba = scenario("text::panels");
    gba.run_until_log("done", 20);
    gba.run(2);
    let logs: Vec<_> = gba.logs().iter().map(|log| &log.text[..]).collect();
    assert_eq!(logs, ["Some(Corners)", "Some(Area)", "done"]);

    let path = root().join("tests/assets/art/frame.png");
    let frame = vblank_assets::image::Image::load(&mut Default::default(), &path).unwrap();
    let pixel = |x, y| Some(frame.pixel(x, y)).filter(|&pixel| pixel < 0x8000).unwrap_or(0);
    let stretched = |at: usize, len: usize| match at {
        ..8 => at,
        _ if at >= len - 8 => at + 24 - len,
        _ => 8 + at % 8,
    };
    let mut model =
        Model::new(Setup { area: [3, 11, 18, 4], colors: [1, 2, 0], ..Setup::default() });
    model.set("Framed");
    let text = model.picture(|entry| model.font.colors[entry]);
    gba.picture().assert_matches(&Picture::from_fn(|x, y| match (x, y) {
        (24..168, 88..120) => text.pixel(x, y),
        (16..176, 80..128) => pixel(stretched(x - 16, 160), stretched(y - 80, 48)),
        (40..64, 8..32) => pixel(x - 40, y - 8),
        _ => 0,
    }));
}
