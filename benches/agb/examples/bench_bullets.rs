//! 192 bullets of 8×8, each tested against a ship. agb has no flicker: it leaves out any past 128.

#![no_std]
#![no_main]

use agb::display::Priority;
use agb::display::object::{Object, Size};
use agb::fixnum::{Rect, vec2};
use agb_workloads::actors::pictures;

#[agb::entry]
fn main(mut gba: agb::Gba) -> ! {
    let mut graphics = gba.graphics.get();
    let mut looks = pictures::<4>(Size::S8x8).map(Object::new);
    looks.iter_mut().for_each(|look| _ = look.set_priority(Priority::P1));
    let ships = pictures::<4>(Size::S16x16);
    let mut bullets: [_; 192] = core::array::from_fn(|n| {
        let n = n as i32;
        (vec2(n * 41 % 256, n * 53 % 256) * 256, vec2(n * 37 % 512 - 256, n * 91 % 512 - 256))
    });
    let mut hits = 0;
    let mut count = 0;
    loop {
        let body = Rect::new(vec2(count & 127, 72), vec2(16, 16));
        let mut frame = graphics.frame();
        Object::new(ships[hits % 4].clone()).set_pos(body.position).show(&mut frame);
        for (n, (at, speed)) in bullets.iter_mut().enumerate() {
            *at = vec2((at.x + speed.x) & 0xFFFF, (at.y + speed.y) & 0xFFFF);
            let place = vec2((at.x >> 8) - 8, (at.y >> 8) - 48);
            hits += usize::from(body.touches(Rect::new(place, vec2(8, 8))));
            if (-7..240).contains(&place.x) && (-7..160).contains(&place.y) {
                looks[n % 4].set_pos(place).show(&mut frame);
            }
        }
        frame.commit();
        count += 1;
    }
}
