//! 12 fighters of 48×48, four parts each: flipped, sorted by y, and loaded as they are shown.

#![no_std]
#![no_main]

use agb::display::object::{Object, Size, Sprite};
use agb::fixnum::vec2;
use agb_workloads::actors::{Bouncer, sort};
use agb_workloads::{PALETTE, PATTERN};

/// Each part's left, top and width.
const PLACES: [(i32, i32, i32); 4] = [(0, 0, 32), (32, 0, 16), (0, 32, 32), (32, 32, 16)];

const fn part(size: Size) -> Sprite {
    // SAFETY: the bytes are aligned.
    unsafe { Sprite::new(&PALETTE, PATTERN.0.split_at(size.size_bytes_16()).0, size) }
}

/// agb tells sprites apart by their addresses, so these are eight pictures to it. Fighters that
/// show the same one share its tiles.
static PICTURES: [[Sprite; 4]; 8] =
    [const { [part(Size::S32x32), part(Size::S16x32), part(Size::S32x16), part(Size::S16x16)] }; 8];

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let corner = vec2(192, 112);
    let mut fighters: [_; 12] = core::array::from_fn(|n| Bouncer::new(n, corner));
    let mut order: [_; 12] = core::array::from_fn(|n| n as u8);
    let mut count = 1;
    loop {
        fighters.iter_mut().for_each(|fighter| fighter.step(corner));
        sort(&mut order, |n| -fighters[n].at.y);
        let mut frame = graphics.frame();
        for n in order.iter().map(|&n| usize::from(n)) {
            let is_flipped = fighters[n].speed.x < 0;
            for (sprite, (left, top, width)) in PICTURES[(count + n) / 4 % 8].iter().zip(PLACES) {
                let offset = vec2(if is_flipped { 48 - left - width } else { left }, top);
                let mut object = Object::new(sprite);
                object.set_pos(fighters[n].at + offset).set_hflip(is_flipped).show(&mut frame);
            }
        }
        frame.commit();
        count += 1;
    }
}
