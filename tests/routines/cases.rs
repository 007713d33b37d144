//! Plain Rust that divides, multiplies, copies and fills. The console and the host both run it, and
//! must report the same.

use core::fmt::Arguments;
use core::hint::black_box;

/// A digest of results. Any one wrong word changes it.
struct Digest(u32);

impl Digest {
    #[inline(never)]
    fn add(&mut self, words: &[u32]) {
        for word in words {
            self.0 = (self.0 ^ word).wrapping_mul(0x0100_0193).rotate_left(13);
        }
    }

    fn add_long(&mut self, value: u64) {
        self.add(&[value as u32, (value >> 32) as u32]);
    }
}

/// Powers of two, their neighbours, and a ragged number of each length, for the lengths `bits`.
fn operands(bits: impl Iterator<Item = u32> + Clone) -> impl Iterator<Item = u64> + Clone {
    let near = |bit: u32| -> [u64; 4] {
        [(1 << bit) - 1, 1 << bit, (1 << bit) + 1, 0xD1B5_4A32_D192_ED03 >> (63 - bit)]
    };
    bits.flat_map(near)
}

/// Operands of every length, so that division starts at each of its steps.
fn words() -> impl Iterator<Item = u32> + Clone {
    operands(0..32).map(|n| n as u32).chain([u32::MAX - 1, u32::MAX])
}

fn longs() -> impl Iterator<Item = u64> + Clone {
    let bits = [0, 2, 15, 30, 31, 32, 33, 47, 62, 63];
    operands(bits.into_iter()).flat_map(|n| [n, n.wrapping_neg()])
}

pub fn arithmetic(report: fn(Arguments<'_>)) {
    for b in words().filter(|&b| b != 0) {
        let mut digest = Digest(0);
        for a in words() {
            digest.add(&[black_box(a) / b, black_box(a) % b]);
            for (a, b) in
                [(a as i32, b as i32), (!a as i32, b as i32), (a as i32, (b as i32).wrapping_neg())]
            {
                digest.add(&[
                    black_box(a).wrapping_div(b) as u32,
                    black_box(a).wrapping_rem(b) as u32,
                ]);
            }
        }
        report(format_args!("words by {b:#x}: {:x}", digest.0));
    }
    for b in longs() {
        let mut digest = Digest(0);
        for a in longs() {
            digest.add_long(black_box(a).wrapping_mul(b));
            if let Some(quotient) = black_box(a).checked_div(b) {
                digest.add_long(quotient);
                digest.add_long(black_box(a) % b);
                digest.add_long(black_box(a as i64).wrapping_div(b as i64) as u64);
                digest.add_long(black_box(a as i64).wrapping_rem(b as i64) as u64);
            }
        }
        report(format_args!("longs by {b:#x}: {:x}", digest.0));
    }
}

const WORDS: usize = 160;

/// The compiler sees its alignment, and picks the routines that end in 4 and 8.
#[repr(C, align(8))]
struct Buffer([u32; WORDS]);

/// Does `action` to the first `reach` words of two patterns, and digests those of the first.
#[inline(never)]
fn trial(digest: &mut Digest, reach: usize, action: &dyn Fn(&mut Buffer, &Buffer)) {
    static SOURCE: Buffer = {
        let (mut words, mut i) = ([0; WORDS], 0);
        while i < WORDS {
            words[i] = (i as u32 + 1).wrapping_mul(0x9E37_79B9);
            i += 1;
        }
        Buffer(words)
    };
    let mut target = Buffer([0; WORDS]);
    for (to, from) in target.0[..reach].iter_mut().zip(&SOURCE.0) {
        *to = !from;
    }
    action(&mut target, &SOURCE);
    digest.add(&target.0[..reach]);
}

pub fn memory(report: fn(Arguments<'_>)) {
    // Every short length, then some on either side of each unrolled loop's turn.
    for len in (0..=40).chain([63, 64, 255, 256, 259, 260, 263, 295, 511, 512, 515, 591]) {
        let mut digest = Digest(0);
        let mut run =
            |action: &dyn Fn(&mut Buffer, &Buffer)| trial(&mut digest, len / 4 + 8, action);
        for to in 4..8 {
            run(&|target, _| bytes(target)[to..][..len].fill(black_box(0x1A5) as u8));
            run(&|target, _| bytes(target)[to..][..len].fill(0));
            for from in 0..4 {
                run(&|target, source| {
                    let source: &[u8] = bytemuck::cast_slice(&source.0);
                    bytes(target)[to..][..len].copy_from_slice(&source[from..][..len]);
                });
            }
            for from in 0..12 {
                run(&|target, _| bytes(target).copy_within(from..from + len, to));
            }
        }
        run(&|target, _| bytes(target)[..len].fill(0));
        run(&|target, _| bytes(target)[..len].fill(0x5A));
        run(&|target, _| target.0[1..][..len / 4].fill(0));
        run(&|target, _| target.0[1..][..len / 4].fill(!0));
        run(&|target, source| {
            bytes(target)[..len].copy_from_slice(&bytemuck::cast_slice(&source.0)[..len])
        });
        run(&|target, source| target.0[1..][..len / 4].copy_from_slice(&source.0[..len / 4]));
        for (from, to) in [(0, 1), (1, 0), (0, 2), (2, 0), (0, 7), (7, 0)] {
            run(&|target, _| target.0.copy_within(from..from + len / 4, to));
        }
        report(format_args!("{len} bytes: {:x}", digest.0));
    }
}

#[inline(always)]
fn bytes(buffer: &mut Buffer) -> &mut [u8] {
    bytemuck::cast_slice_mut(&mut buffer.0)
}
