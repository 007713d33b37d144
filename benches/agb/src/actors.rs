//! Sprites, and the paths that the workloads move them on.

use agb::display::object::{DynamicSprite16, PaletteVramSingle, Size, SpriteVram};
use agb::fixnum::{Vector2D, vec2};

use crate::{PALETTE, PATTERN};

/// Pictures that stay in VRAM, which is the fastest way to animate on agb.
pub fn pictures<const N: usize>(size: Size) -> [SpriteVram; N] {
    let palette = PaletteVramSingle::from(&PALETTE);
    let bytes = size.size_bytes_16();
    core::array::from_fn(|n| {
        DynamicSprite16::from_bytes(size, &PATTERN.0[n * bytes..][..bytes]).to_vram(palette.clone())
    })
}

/// Bounces between 0, 0 and a far corner.
pub struct Bouncer {
    pub at: Vector2D<i32>,
    pub speed: Vector2D<i32>,
}

impl Bouncer {
    pub fn new(n: usize, corner: Vector2D<i32>) -> Self {
        let n = n as i32;
        let at = vec2(1 + n * 41 % (corner.x - 2), 1 + n * 53 % (corner.y - 2));
        Self { at, speed: vec2(1 + n % 3, 1 + n % 2) }
    }

    #[inline(always)]
    pub fn step(&mut self, corner: Vector2D<i32>) {
        self.at += self.speed;
        if self.at.x <= 0 || self.at.x >= corner.x {
            self.speed.x = -self.speed.x;
        }
        if self.at.y <= 0 || self.at.y >= corner.y {
            self.speed.y = -self.speed.y;
        }
    }
}

/// Sorts `order` by `key`. It changes little between frames, so insertion is the fastest sort.
pub fn sort(order: &mut [u8], key: impl Fn(usize) -> i32) {
    for end in 1..order.len() {
        let moved = order[end];
        let mut place = end;
        while place > 0 && key(order[place - 1].into()) > key(moved.into()) {
            order[place] = order[place - 1];
            place -= 1;
        }
        order[place] = moved;
    }
}
