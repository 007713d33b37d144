use vblank_host_tests::*;

use super::{Canvas, art, objects};

const HUD_LINE: usize = 152;
const SEA_SCROLL_Y: u32 = 0x0400_0016;

/// Boots the demo, and finds the tile where its sheet starts: the ship is drawn first.
fn boot() -> (Console, u16) {
    let mut gba = example("hud_split");
    gba.run(4);
    let tiles = [(); 8].map(|()| {
        gba.step();
        objects(&mut gba)[0].attributes[2] & 1023
    });
    (gba, tiles.into_iter().min().unwrap())
}

fn frame_of(gba: &Console, text: &str) -> u32 {
    gba.logs().iter().rfind(|log| log.text == text).expect(text).frame
}

#[test]
fn sprites_are_whole_above_the_hud_and_absent_on_it() {
    let [sea, craft, hud] =
        ["sea", "craft", "hud"].map(|name| art(&format!("hud_split/{name}.png")));
    let (mut gba, first_tile) = boot();
    gba.run(150);
    gba.hold(Key::DOWN);
    for _ in 0..48 {
        gba.step();
        let scroll = usize::from(gba.read::<u16>(SEA_SCROLL_Y));
        let mut expected = Canvas::new(|x, y| sea.pixel(x + 8, (y + scroll) % 256));
        let objects = objects(&mut gba);
        let hud_priority = gba.read::<u16>(0x0400_0008) & 3;
        for object in objects.iter().rev() {
            let [first, second, third, _] = object.attributes;
            assert_eq!((first >> 14, second >> 14), (2, 0), "8 by 16");
            assert!(third >> 10 & 3 <= hud_priority, "the HUD could cover it");
            let (left, flip) = (
                usize::from((third & 1023) - first_tile) / 2 * 8,
                7 * usize::from(second >> 12 & 1),
            );
            expected.paint(object.at, [8, 16], |x, y| craft.pixel(left + (x ^ flip), y));
        }
        assert!(
            objects.iter().any(|object| (137..152).contains(&object.at[1])),
            "none is crossing"
        );
        let expected = expected.with([0, HUD_LINE as i32], &hud, [240, 8], 0);
        gba.picture().assert_matches(&expected.picture());
    }
}

#[test]
fn each_level_stops_for_five_seconds_and_spawns_waves() {
    let (mut gba, first_tile) = boot();
    let mut stops = Vec::new();
    for _ in 0..2 {
        gba.run(4);
        let (start, mut still, mut counts) = (gba.frame(), Vec::new(), Vec::new());
        for _ in 0..700 {
            let before = gba.read::<u16>(SEA_SCROLL_Y);
            gba.step();
            still.extend((gba.read::<u16>(SEA_SCROLL_Y) == before).then_some(gba.frame()));
            let is_fighter = |third: u16| (4..8).contains(&((third & 1023) - first_tile));
            counts.push(objects(&mut gba).iter().filter(|it| is_fighter(it.attributes[2])).count());
        }
        let (stop, restart) = (frame_of(&gba, "scroll stop"), frame_of(&gba, "scroll start"));
        assert!(stop - start < 590);
        assert_eq!(restart - stop, 299, "5 seconds at 59.73 frames each");
        assert!(still.len() == 299 && still[0] - stop <= 3 && still[298] - still[0] == 298);
        assert!(counts[..300].contains(&10) && counts[300..].contains(&0) && counts[699] > 0);
        stops.push(stop - start);
        gba.press(Key::START);
    }
    assert!(stops[0].abs_diff(stops[1]) > 30, "the levels differ");
}
