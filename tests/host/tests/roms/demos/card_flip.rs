use vblank_assets::image::Image;
use vblank_host_tests::*;

use super::{Canvas, art, objects};

const CARD: [usize; 2] = [24, 32];
const DECK: [i32; 2] = [16, 64];

struct Table {
    gba: Console,
    faces: Image,
    turning: Image,
    /// What the backgrounds should show.
    laid: Canvas,
}

impl Table {
    /// Finds the empty places on screen, and checks that nothing else lies on the table.
    fn clear(&mut self) -> Vec<[i32; 2]> {
        let (cloth, picture) = (art("card_flip/table.png"), self.gba.picture());
        self.laid = Canvas::new(|x, y| cloth.pixel(x, y));
        let is_place = |&(x, y): &(usize, usize)| {
            (1..30).all(|dy| {
                picture.line(y + dy)[x + 2..x + 21]
                    .iter()
                    .zip(2..)
                    .all(|(&color, dx)| color == self.faces.pixel(dx, 32 + dy))
            })
        };
        let cells = (0..27).flat_map(|x| (0..17).map(move |y| (8 * x, 8 * y)));
        let places: Vec<_> = cells.filter(is_place).map(|(x, y)| [x as i32, y as i32]).collect();
        for &place in &places {
            self.laid = self.laid.clone().with(place, &self.faces, CARD, 1);
        }
        picture.assert_matches(&self.laid.picture());
        places
    }

    /// Deals a card, accounts for every pixel of every frame, and gives its place and its face.
    fn deal(&mut self, number: usize) -> ([i32; 2], usize) {
        let pressed = self.gba.frame();
        self.gba.press(Key::A);
        let (mut at, mut shown) = (DECK, vec![0]);
        assert_eq!(objects(&mut self.gba).iter().map(|object| object.at).min(), Some(DECK));
        while let Some(corner) = objects(&mut self.gba).iter().map(|object| object.at).min() {
            assert!(self.gba.frame() - pressed < 90);
            let picture = self.gba.picture();
            let shows =
                |at, index| self.laid.clone().with(at, &self.turning, CARD, index).is(&picture);
            if shown == [0] && shows(corner, 0) {
                at = corner;
            } else {
                shown.push((1..15).find(|&index| shows(at, index)).expect("a turning card"));
                shown.dedup();
            }
            self.gba.step();
        }
        let [0, 1, 2, half_face] = shown[..] else { panic!("it turned as {shown:?}") };
        let card = half_face - 3;
        self.laid = self.laid.clone().with(at, &self.faces, CARD, 2 + card);
        self.gba.picture().assert_matches(&self.laid.picture());
        assert_eq!(self.gba.logs().last().unwrap().text, format!("card {number}"));
        (at, card)
    }
}

#[test]
fn each_card_slides_turns_and_becomes_background_in_one_frame() {
    let (faces, turning) = (art("card_flip/faces.png"), art("card_flip/turning.png"));
    let mut table = Table { gba: example("card_flip"), faces, turning, laid: Canvas(Vec::new()) };
    table.gba.run(30);
    for count in [3, 5, 10] {
        let places = table.clear();
        let (mut filled, mut cards): (Vec<_>, Vec<_>) =
            (0..count).map(|number| table.deal(number)).unzip();
        filled.sort_unstable();
        cards.sort_unstable();
        assert_eq!(filled, places);
        assert!(cards.is_sorted_by(|a, b| a < b), "no card comes twice");

        table.gba.press(Key::A);
        assert!(table.laid.is(&table.gba.picture()) && objects(&mut table.gba).is_empty());
        table.gba.press(Key::SELECT);
    }
    assert_eq!(table.clear().len(), 3);
    table.gba.press(Key::A);
    table.gba.press(Key::SELECT);
    assert_eq!(table.clear().len(), 5, "a card on its way goes with its spread");
}
