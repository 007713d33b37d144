//! How a single operation is timed, on vblank and on agb alike.

use core::hint::black_box;

const CALLS: usize = 256;

/// What the copy reads from ROM.
pub static SOURCE: [u32; 1024] = {
    let (mut words, mut i) = ([0; 1024], 0);
    while i < words.len() {
        words[i] = i as u32 * 0x0001_0003;
        i += 1;
    }
    words
};

/// What the fill stores at the start of VRAM.
pub const PATTERN: u16 = 0x5A5A;

/// Operands, each made from a random word.
pub mod bits {
    /// 20.8, from -128 to 128.
    pub fn left(random: u32) -> i32 {
        random as i32 >> 16
    }

    /// 20.8, from 0.25 to 64.
    pub fn right(random: u32) -> i32 {
        (64 + random % (64 * 255)) as i32
    }

    /// 20.8, from 0 to 1,024.
    pub fn square(random: u32) -> i32 {
        (random >> 14) as i32
    }

    /// From 1 to 65,535.
    pub fn divisor(random: u32) -> u32 {
        1 + random % 65_535
    }
}

/// Times code with a clock that counts cycles.
pub struct Bench<'a>(pub &'a dyn Fn() -> u32);

impl Bench<'_> {
    /// The cycles of one call of `operation`, less those of fetching its input.
    pub fn once<A: Copy>(&self, input: A, mut operation: impl FnMut(A)) -> u32 {
        self.around(&mut || operation(black_box(input))) - self.around(&mut || _ = black_box(input))
    }

    /// The mean cycles of `operation` on random operands, less those of the same loop without it.
    pub fn mean<A: Copy, B: Copy, R>(
        &self,
        operands: fn(u32, u32) -> (A, B),
        operation: impl Fn(A, B) -> R,
    ) -> u32 {
        let mut state = 1u32;
        let mut random = || {
            state ^= state << 13;
            state ^= state >> 17;
            state ^= state << 5;
            state
        };
        let inputs: [(A, B); CALLS] = core::array::from_fn(|_| operands(random(), random()));
        let with = self.around(&mut || each(&inputs, &operation));
        let without = self.around(&mut || each(&inputs, |a, _| a));
        (with - without + CALLS as u32 / 2) / CALLS as u32
    }

    #[inline(never)]
    fn around(&self, work: &mut dyn FnMut()) -> u32 {
        let start = self.0();
        black_box(work)();
        self.0() - start
    }
}

#[inline(never)]
fn each<A: Copy, B: Copy, R>(inputs: &[(A, B)], operation: impl Fn(A, B) -> R) {
    for &(a, b) in black_box(inputs) {
        black_box(operation(black_box(a), black_box(b)));
    }
}
