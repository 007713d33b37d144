//! 128 bouncing actors of 16×16 from four sheets: animated, flipped and sorted by y.

#![no_std]
#![no_main]

use agb::display::object::{Object, Size};
use agb::fixnum::vec2;
use agb_workloads::actors::{Bouncer, pictures, sort};

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let pictures = pictures::<16>(Size::S16x16);
    let corner = vec2(224, 144);
    let mut actors: [_; 128] = core::array::from_fn(|n| Bouncer::new(n, corner));
    let mut order: [_; 128] = core::array::from_fn(|n| n as u8);
    let mut count = 0;
    loop {
        actors.iter_mut().for_each(|actor| actor.step(corner));
        sort(&mut order, |n| -actors[n].at.y);
        let mut frame = graphics.frame();
        for n in order.iter().map(|&n| usize::from(n)) {
            let mut object = Object::new(pictures[n % 4 * 4 + (count / 8 + n) % 4].clone());
            object.set_pos(actors[n].at).set_hflip(actors[n].speed.x < 0).show(&mut frame);
        }
        frame.commit();
        count += 1;
    }
}
