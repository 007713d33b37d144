//! The demos, against pictures put together from their art files.

mod big_world;
mod boss_flash;
mod card_flip;
mod fireflies;
mod hud_split;
mod map;
mod mode7;
mod room_loading;
mod rotation;
mod save_counter;
mod slopes;
mod swarm;
mod water;

use vblank_assets::Files;
use vblank_assets::image::{CLEAR, Image};
use vblank_host_tests::*;

fn art(path: &str) -> Image {
    Image::load(&mut Files::default(), &root().join("examples/assets").join(path)).unwrap()
}

/// The screen as a painter would make it, from back to front.
#[derive(Clone)]
struct Canvas(Vec<u16>);

impl Canvas {
    fn new(color: impl FnMut(usize, usize) -> u16) -> Self {
        Self(Picture::from_fn(color).pixels().to_vec())
    }

    /// Paints `color` of each pixel in a box, unless it is `CLEAR` or off screen.
    fn paint(&mut self, at: [i32; 2], size: [usize; 2], color: impl Fn(usize, usize) -> u16) {
        for (x, y) in (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))) {
            let (column, line, color) = (at[0] + x as i32, at[1] + y as i32, color(x, y));
            if color != CLEAR && (0..240).contains(&column) && (0..160).contains(&line) {
                self.0[(line * 240 + column) as usize] = color;
            }
        }
    }

    /// Paints picture `index` of a sheet that is one row or one column of them.
    fn with(mut self, at: [i32; 2], sheet: &Image, size: [usize; 2], index: usize) -> Self {
        let [left, top] =
            if sheet.width > size[0] { [index * size[0], 0] } else { [0, index * size[1]] };
        self.paint(at, size, |x, y| sheet.pixel(left + x, top + y));
        self
    }

    fn is(&self, picture: &Picture) -> bool {
        self.0 == picture.pixels()
    }

    fn picture(&self) -> Picture {
        Picture::from_fn(|x, y| self.0[y * 240 + x])
    }
}

/// A hardware sprite that is not hidden.
struct Object {
    at: [i32; 2],
    attributes: [u16; 4],
}

fn objects(gba: &mut Console) -> Vec<Object> {
    let oam = gba.read::<[[u16; 4]; 128]>(0x0700_0000);
    let wrap = |value: u16, size: i32| (i32::from(value) + 64) % size - 64;
    let shown = oam.into_iter().filter(|attributes| attributes[0] & 0x300 != 0x200);
    shown
        .map(|it| Object { at: [wrap(it[1] & 511, 512), wrap(it[0] & 255, 256)], attributes: it })
        .collect()
}

/// Mashes keys. The runner's checks fail on any glitch.
#[test]
fn no_keys_make_a_demo_glitch_or_miss_a_frame() {
    let keys =
        [Key::A, Key::NONE, Key::START | Key::DOWN, Key::A | Key::LEFT, Key::SELECT | Key::UP];
    for name in
        ["big_world", "boss_flash", "card_flip", "hud_split", "rotation", "save_counter", "slopes"]
    {
        let mut gba = example(name);
        gba.run(30);
        for step in 0..150 {
            gba.hold(keys[step * step / 7 % keys.len()]);
            assert!(gba.run(1 + step as u32 % 4).worst_busy() < Frame::CYCLES / 2, "{name}");
        }
    }
}
