//! Plays the island beside a model of it, which knows only the artist's files.

use std::collections::{BTreeMap, VecDeque};

use vblank_assets::Files;
use vblank_assets::art::Art;
use vblank_assets::image::{CLEAR, Image, reduce};
use vblank_host_tests::*;

use super::map::{Map, attribute, numbers};
use super::{Canvas, art};

type Point = [i32; 2];

/// The XML of each of the map's objects, from its `id` on.
fn objects(map: &Map) -> impl Iterator<Item = &str> {
    map.text.split("<object").filter(|xml| xml.starts_with(" id="))
}

fn of_class<'a>(map: &'a Map, class: &str) -> impl Iterator<Item = &'a str> {
    objects(map).filter(move |object| attribute(object, "type") == Some(class))
}

fn area(object: &str) -> [i32; 4] {
    numbers(object, ["x", "y", "width", "height"])
}

fn holds([left, top, width, height]: [i32; 4], [x, y]: Point) -> bool {
    (left..left + width).contains(&x) && (top..top + height).contains(&y)
}

struct Isle {
    gba: Console,
    map: Map,
    pictures: Art,
    prompt: Image,
    /// Whether a tile is solid, for those that say.
    solid: BTreeMap<u32, bool>,
    doors: Vec<([i32; 4], Point)>,
    /// The middle of the hero's feet, which are 8 pixels a side.
    hero: Point,
    /// Down, up or sideways, and for how many frames.
    walk: (usize, usize),
    faces_left: bool,
    /// The frame that first showed a picture.
    first_frame: u32,
}

impl Isle {
    fn new() -> Self {
        let (mut gba, map) = (example("big_world"), Map::open("big_world/isle"));
        let tile =
            |xml| (numbers(xml, ["id"])[0] as u32 + 1, attribute(xml, "value") == Some("true"));
        let solid =
            map.text.split("<tile").filter(|xml| xml.starts_with(" id=")).map(tile).collect();
        let place = |name, value| {
            numbers(objects(&map).find(|it| attribute(it, name) == value).unwrap(), ["x", "y"])
        };
        let door = |xml| (area(xml), place("id", attribute(xml, "value")));
        let (doors, hero) =
            (of_class(&map, "door").map(door).collect(), place("name", Some("start")));
        let path = root().join("examples/assets/big_world/hero.aseprite");
        let pictures = Art::load(&mut Files::default(), &path).unwrap();
        while gba.picture().pixel(0, 0) == gba.picture().pixel(130, 80) {
            gba.step();
            assert!(gba.frame() < 30);
        }
        let (prompt, first_frame) = (art("big_world/prompt.png"), gba.frame());
        let (walk, faces_left) = ((0, 0), false);
        Self { gba, map, pictures, prompt, solid, doors, hero, walk, faces_left, first_frame }
    }

    fn can_stand(&self, [x, y]: Point) -> bool {
        let said = |at| (0..3).rev().find_map(|layer| self.solid.get(&self.map.gid(layer, at)));
        let corners = [[x - 4, y - 4], [x + 3, y - 4], [x - 4, y + 3], [x + 3, y + 3]];
        corners.into_iter().all(|corner| said(corner) != Some(&true))
    }

    fn stands_in(&self, class: &str) -> Option<[i32; 4]> {
        of_class(&self.map, class).map(area).find(|&area| holds(area, self.hero))
    }

    fn door_at(&self, point: Point) -> Option<Point> {
        self.doors.iter().find(|door| holds(door.0, point)).map(|door| door.1)
    }

    /// What the latest frame should show of the model.
    fn scene(&self, may_prompt: bool) -> Canvas {
        let [left, top, width, height] = self.stands_in("area").unwrap();
        let left = (self.hero[0] - 120).clamp(left, left + width - 240);
        let top = (self.hero[1] - 80).clamp(top, top + height - 160);
        let tileset = self.map.tileset.indexed.as_ref().unwrap();
        let shift = (self.gba.frame() - self.first_frame) as usize / 12 % 4;
        let color = |layer, x, y| {
            let source = self.map.source(layer, [left + x as i32, top + y as i32]);
            match source.map_or(0, |[x, y]| tileset.indices[y * self.map.tileset.width + x].into())
            {
                0 => CLEAR,
                glint @ 1..5 => reduce(tileset.palette[1 + (glint + 3 - shift) % 4]),
                index => reduce(tileset.palette[index]),
            }
        };
        let mut canvas = Canvas::new(|x, y| color(0, x, y));
        canvas.paint([0, 0], [240, 160], |x, y| color(1, x, y));
        let [x, y] = [self.hero[0] - left, self.hero[1] - top];
        let picture = &self.pictures.frames[4 * self.walk.0 + self.walk.1 / 8 % 4].image;
        let mirror = |x| if self.faces_left { 15 - x } else { x };
        canvas.paint([x - 8, y - 20], [16, 24], |x, y| picture.pixel(mirror(x), y));
        canvas.paint([0, 0], [240, 160], |x, y| color(2, x, y));
        match self.stands_in("sign") {
            Some(_) if may_prompt => canvas.with([x + 4, y - 34], &self.prompt, [16, 16], 0),
            _ => canvas,
        }
    }

    fn check(&mut self) {
        self.gba.picture().assert_matches(&self.scene(true).picture());
    }

    /// Holds the pad for a frame, and tells whether that led through a door.
    fn step(&mut self, way: Point, runs: bool) -> bool {
        let key = |held, key| if held { key } else { Key::NONE };
        let across = key(way[0] < 0, Key::LEFT) | key(way[0] > 0, Key::RIGHT);
        let along = key(way[1] < 0, Key::UP) | key(way[1] > 0, Key::DOWN);
        self.gba.hold(across | along | key(runs, Key::B));
        self.gba.step();
        // The picture is a frame behind the keys.
        if self.gba.frame().is_multiple_of(19) {
            self.check();
        }
        if way == [0, 0] {
            self.walk.1 = 0;
        } else {
            let kind = if way[0] != 0 { 2 } else { usize::from(way[1] < 0) };
            self.walk = (kind, if kind == self.walk.0 { self.walk.1 + 1 } else { 1 });
            self.faces_left = way[0] < 0;
        }
        for axis in [0, 1].into_iter().flat_map(|axis| vec![axis; if runs { 3 } else { 1 }]) {
            let mut next = self.hero;
            next[axis] += way[axis];
            self.hero = if self.can_stand(next) { next } else { self.hero };
        }
        self.door_at(self.hero).map(|exit| self.teleport(exit)).is_some()
    }

    /// Every frame must be the old place or the new one, whole, at its step of the fade.
    fn teleport(&mut self, exit: Point) {
        for eighths in (0..8).rev().chain(1..=8) {
            self.gba.step();
            let (shown, scene) = (self.gba.picture(), self.scene(false));
            for (shown, full) in shown.pixels().iter().zip(&scene.0).step_by(7) {
                let error =
                    |bit: u16| (shown >> bit & 31).abs_diff((full >> bit & 31) * eighths / 8);
                assert!([0, 5, 10].into_iter().all(|bit| error(bit) <= 1), "at {eighths} eighths");
            }
            self.hero = if eighths == 0 { exit } else { self.hero };
        }
    }

    /// The shortest way into `area` that enters no other door, over a lattice of 8 pixels.
    fn route(&self, area: [i32; 4]) -> Option<Vec<Point>> {
        let start = self.hero.map(|at| at / 8 * 8 + 4);
        let (mut came_from, mut open) = (BTreeMap::from([(start, start)]), VecDeque::from([start]));
        while let Some(at @ [x, y]) = open.pop_front() {
            if holds(area, at) {
                let back = |at: &Point| (*at != start).then(|| came_from[at]);
                return Some(std::iter::successors(Some(at), back).collect());
            }
            for next in [[x + 8, y], [x - 8, y], [x, y + 8], [x, y - 8]] {
                let is_new = !came_from.contains_key(&next);
                if is_new && self.door_at(at).is_none() && self.can_stand(next) {
                    came_from.insert(next, at);
                    open.push_back(next);
                }
            }
        }
        None
    }

    fn run_through(&mut self, door: [i32; 4]) {
        for point in self.route(door).expect("a way to the door").into_iter().rev() {
            while self.hero != point {
                let gap = [0, 1].map(|axis| point[axis] - self.hero[axis]);
                if self.step(gap.map(i32::signum), gap.iter().all(|gap| *gap == 0 || gap.abs() > 2))
                {
                    return;
                }
            }
        }
        panic!("the door at {door:?} led nowhere");
    }
}

#[test]
fn a_random_walk_matches_the_map_its_walls_and_its_water() {
    let mut isle = Isle::new();
    assert!(isle.map.size >= [2048, 2048] && isle.map.layers.len() == 3);
    let (mut seed, mut bumps) = (7_u32, 0);
    for _ in 0..30 {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let way = [8, 16].map(|bit| (seed >> bit) as i32 % 3 - 1);
        for _ in 0..25 {
            let before = isle.hero;
            isle.step(way, seed >> 30 != 0);
            bumps += u32::from(way != [0, 0] && isle.hero == before);
        }
    }
    assert!(bumps > 20, "{bumps} bumps test no collision");
}

#[test]
fn each_door_leads_in_and_out_again() {
    let mut isle = Isle::new();
    let outside = isle.stands_in("area").unwrap();
    let mut entrances = isle.doors.clone();
    entrances.retain(|(door, _)| holds(outside, [door[0], door[1]]));
    assert_eq!(entrances.len(), 3);
    for (entrance, _) in entrances {
        isle.run_through(entrance);
        let inside = isle.stands_in("area").unwrap();
        assert_ne!(inside, outside);
        let (exit, _) = *isle.doors.iter().find(|(it, _)| holds(inside, [it[0], it[1]])).unwrap();
        isle.run_through(exit);
        assert!((0..2).all(|axis| (isle.hero[axis] - entrance[axis]).abs() < 32));
    }
}

#[test]
fn a_sign_types_on_a_scroll_that_leaves_no_trace() {
    let (mut isle, scroll) = (Isle::new(), art("big_world/scroll.png"));
    let [ink, shadow] = [1, 2].map(|at| reduce(scroll.indexed.as_ref().unwrap().palette[at]));
    isle.gba.press(Key::A);
    let inked = [10, 40, 40, 40, 40, 40].map(|frames| {
        isle.gba.run(frames);
        let (shown, bare) =
            (isle.gba.picture(), isle.scene(false).with([0, 0], &scroll, [240, 160], 0));
        let typed = (0..240 * 160).filter(|&at| shown.pixels()[at] != bare.0[at]);
        let is_text = |at: &usize| {
            assert!(holds([16, 112, 208, 40], [*at as i32 % 240, *at as i32 / 240]));
            assert!([ink, shadow].contains(&shown.pixels()[*at]));
        };
        typed.inspect(is_text).count()
    });
    assert!(inked[..5].is_sorted_by(|a, b| a < b) && inked[4] == inked[5], "{inked:?}");
    isle.gba.press(Key::A);
    isle.check();
}
