//! The parts of `math` and of the block routines that are assembly, or that exist only here.

use core::hint::black_box;

use vblank::hw::{self, mmio::VRAM};
use vblank::math::Rng;
use vblank::prelude::*;

/// The reference is the definition: the root squared is at most the number, and the next is more.
#[vblank::test(frames = 600)]
fn square_roots_are_exact() {
    let check = |bits: i32| {
        let root = black_box(Fixed::from_bits(bits)).sqrt().to_bits() as u64;
        assert!((root * root..(root + 1) * (root + 1)).contains(&((bits as u64) << 8)), "{bits}");
    };
    let mut rng = Rng::new(2);
    (0..4096).chain([i32::MAX]).for_each(check);
    (0..8192).for_each(|i| check(rng.range(0..) >> (i % 31)));
    // Either side of each square that needs all 32 bits, in steps.
    (0..=65_536u64)
        .step_by(16)
        .flat_map(|root| [0, 1].map(|less| ((root * root) >> 8).saturating_sub(less) as i32))
        .for_each(check);
}

#[vblank::test]
fn arm_code_computes_what_thumb_code_does() {
    #[inline(always)]
    fn work(point: Vec2<Fixed>, angle: Angle) -> Fixed {
        let moved = point + angle.direction() * fixed!(2.5);
        (moved.dot(point) / point.x).abs().sqrt().min(moved.y)
    }
    #[vblank::iwram]
    fn in_arm(point: Vec2<Fixed>, angle: Angle) -> Fixed {
        work(point, angle)
    }
    // (3, 6.5) . (3, 4) / 3 is 11.67, whose root is 3.416.
    let (point, angle) = black_box((vec2(3, 4).into(), Angle::QUARTER));
    assert_eq!([in_arm(point, angle), work(point, angle)], [fixed!(3.414); 2]);
}

#[vblank::test(frames = 600)]
fn copies_and_fills_reach_video_memory_at_every_alignment() {
    let source: [u16; 300] = core::array::from_fn(|index| 0x100 + index as u16);
    let area = VRAM.as_region().sub_slice(..304);
    for len in (0..20).chain([127, 128, 129, 131, 256, 299]) {
        for (to, from) in [(1, 0), (1, 1), (2, 0), (2, 1)] {
            let check = |inside: &dyn Fn(usize) -> u16| {
                for (index, cell) in area.iter().enumerate().take(len + 4) {
                    let expected =
                        if (to..to + len).contains(&index) { inside(index - to) } else { 0 };
                    assert_eq!(cell.read(), expected, "{len} from {from} to {to}");
                    cell.write(0);
                }
            };
            hw::copy(area.sub_slice(to..to + len), &source[from..from + len]);
            check(&|index| source[from + index]);
            hw::fill(area.sub_slice(to..to + len), 0xABCD);
            check(&|_| 0xABCD);
        }
    }
    let mut words = [0u32; 4];
    hw::fill(&mut words[..3], 0x1234_5678);
    hw::copy(&mut words[..2], &[1, 2]);
    assert_eq!(words, [1, 2, 0x1234_5678, 0]);
}

#[vblank::test]
#[should_panic(expected = "differ in length")]
fn a_copy_of_another_length_is_refused() {
    hw::copy(VRAM.as_region().sub_slice(..3), &[0; 4]);
}
