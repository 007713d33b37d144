use std::collections::BTreeSet;

use vblank_host_tests::*;

use super::map::Map;

const ROOMS: [&str; 4] = ["cave", "chapel", "canal", "lava"];

fn room(number: usize) -> Map {
    Map::open(&format!("room_loading/{}", ROOMS[number % 4]))
}

fn view(map: &Map, [left, top]: [i32; 2]) -> Picture {
    Picture::from_fn(|x, y| map.pixel([left + x as i32, top + y as i32]))
}

fn last_corner(map: &Map) -> [i32; 2] {
    [map.size[0] - 240, map.size[1] - 160]
}

#[test]
fn each_frame_shows_one_whole_room_or_nothing() {
    let mut gba = example("room_loading");
    gba.run(30);
    for number in 0..5 {
        let (map, next) = (room(number), room(number + 1));
        assert_eq!(gba.logs().last().unwrap().text, format!("room {}", number % 4));
        let last = last_corner(&map);
        let mut corner = last.map(|side| side / 2);
        gba.picture().assert_matches(&view(&map, corner));

        // Into two corners of the room. The picture is a frame behind the keys.
        for (keys, step) in [(Key::LEFT | Key::UP, -2), (Key::RIGHT | Key::DOWN, 2)] {
            gba.hold(keys);
            for frame in 0..if step < 0 { 93 } else { 185 } {
                gba.step();
                if frame % 23 == 0 {
                    gba.picture().assert_matches(&view(&map, corner));
                }
                corner = [0, 1].map(|axis| (corner[axis] + step).clamp(0, last[axis]));
            }
        }

        let arrival = view(&next, last_corner(&next).map(|side| side / 2));
        let allowed = [view(&map, last), Picture::from_fn(|_, _| 0), arrival];
        gba.hold(Key::A);
        let shown = (0..8).map(|_| {
            gba.step();
            let picture = gba.picture();
            allowed.iter().position(|it| it.pixels() == picture.pixels()).expect("a mixed frame")
        });
        let shown: Vec<_> = shown.collect();
        assert!(shown.is_sorted() && shown.ends_with(&[2]), "{shown:?}");
        gba.hold(Key::NONE);
    }
}

#[test]
fn the_rooms_are_of_four_kinds() {
    const COLORS_256: u16 = 1 << 7;
    const WIDE: u16 = 1 << 14;
    const TALL: u16 = 1 << 15;
    let mut gba = example("room_loading");
    gba.run(30);
    let mut next_room = || {
        let display = gba.read::<u16>(0x0400_0000);
        let shown = (0..4).filter(|layer| display & 0x100 << layer != 0);
        let controls: Vec<u16> = shown.map(|layer| gba.read(0x0400_0008 + 2 * layer)).collect();
        let first_map =
            gba.read::<[u16; 32]>(0x0600_0000 + u32::from(controls[0] >> 8 & 31) * 2048);
        gba.press(Key::A);
        gba.run(8);
        let kinds = controls.iter().map(|control| control & (COLORS_256 | WIDE | TALL));
        (display & 7, kinds.collect::<Vec<_>>(), first_map[8] >> 12)
    };
    let (mode, layers, bank) = next_room();
    assert_eq!((mode, layers, room(0).cell), (0, vec![0, 0], [16, 16]));
    assert_ne!(bank, 0);
    let flips: BTreeSet<_> = room(0).layers.concat().iter().map(|gid| gid >> 30).collect();
    assert_eq!(flips.len(), 4);

    let (mode, layers, _) = next_room();
    assert_eq!((mode, layers), (0, vec![COLORS_256]));
    let (mode, layers, _) = next_room();
    assert_eq!((mode, layers, room(2).cell), (0, vec![WIDE, WIDE], [16, 24]));
    assert!(matches!(next_room().0, 1 | 2) && room(3).cell == [24, 24]);
}
