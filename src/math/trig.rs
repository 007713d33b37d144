//! The sine and arctangent, from tables made while compiling. Angles are 65,536ths of a turn.

use core::f64::consts::TAU;

const SINE_STEPS: usize = 2048;
/// The bits of an angle that lie between two entries.
const BETWEEN: u32 = 16 - SINE_STEPS.ilog2();

/// Half of 1/256 in 2.14. Each entry of [`SINE`] has it added, so that a shift rounds to nearest.
const BIAS: i32 = 32;

/// A whole turn in 2.14, both ends included, so that no index needs masking. It is in
/// EWRAM because a load from ROM stalls the cartridge's prefetch, and takes twice as long.
#[crate::ewram]
static SINE: [i16; SINE_STEPS + 1] = {
    let mut table = [0; _];
    let mut i = 0;
    while i <= SINE_STEPS / 4 {
        let x = i as f64 * TAU / SINE_STEPS as f64;
        let (mut sum, mut term, mut power) = (0.0, x, 1.0);
        while power < 16.0 {
            sum += term;
            term *= -x * x / ((power + 1.0) * (power + 2.0));
            power += 2.0;
        }
        let sine = (sum * 16384.0 + 0.5) as i32;
        let (above, below) = ((BIAS + sine) as i16, (BIAS - sine) as i16);
        (table[i], table[SINE_STEPS / 2 - i]) = (above, above);
        (table[SINE_STEPS / 2 + i], table[SINE_STEPS - i]) = (below, below);
        i += 1;
    }
    table
};

const SLOPE_STEPS: usize = 128;

/// Four times the angle of each slope from 0 to one step past 1.
static ARCTANGENT: [u16; SLOPE_STEPS + 2] = {
    let mut table = [0; _];
    let mut i = 0;
    while i < table.len() {
        // Euler's series, which gains a bit with each term.
        let x = i as f64 / SLOPE_STEPS as f64;
        let (mut sum, mut term, mut even) = (0.0, x / (1.0 + x * x), 2.0);
        while even < 50.0 {
            sum += term;
            term *= even / (even + 1.0) * x * x / (1.0 + x * x);
            even += 2.0;
        }
        table[i] = (sum / TAU * 65536.0 * 4.0 + 0.5) as u16;
        i += 1;
    }
    table
};

/// The sine times 256, from the nearest entry.
#[inline(always)]
pub const fn sin_q8(angle: u16) -> i32 {
    let half_steps = angle as usize >> (BETWEEN - 1);
    SINE[(half_steps + 1) >> 1] as i32 >> 6
}

/// The sine times 16,384, interpolated.
#[inline(always)]
pub const fn sin_q14(angle: u16) -> i32 {
    interpolate(angle as usize >> BETWEEN, angle as i32 % (1 << BETWEEN))
}

/// The sine and the cosine, as [`sin_q14`] gives them.
#[inline(always)]
pub const fn sin_cos_q14(angle: u16) -> (i32, i32) {
    let index = angle as usize >> BETWEEN;
    let past = angle as i32 % (1 << BETWEEN);
    (interpolate(index, past), interpolate((index + SINE_STEPS / 4) % SINE_STEPS, past))
}

#[inline(always)]
const fn interpolate(index: usize, past: i32) -> i32 {
    let (before, after) = (SINE[index] as i32, SINE[index + 1] as i32);
    before - BIAS + (((after - before) * past + (1 << (BETWEEN - 1))) >> BETWEEN)
}

/// The angle of the vector (`x`, `y`).
pub const fn atan2(y: i32, x: i32) -> u16 {
    let (across, down) = (x.unsigned_abs(), y.unsigned_abs());
    let quadrant = if down > across { 0x4000 - octant(across, down) } else { octant(down, across) };
    let half = if x < 0 { 0x8000 - quadrant } else { quadrant };
    if y < 0 { half.wrapping_neg() } else { half }
}

/// The angle of a slope of at most 1.
const fn octant(mut rise: u32, mut run: u32) -> u16 {
    while run >> 17 != 0 {
        (rise, run) = (rise >> 1, run >> 1);
    }
    let Some(slope) = (rise << 15).checked_div(run) else { return 0 };
    let (index, past) = (slope as usize >> 8, slope & 0xFF);
    let (before, after) = (ARCTANGENT[index] as u32, ARCTANGENT[index + 1] as u32);
    // The division rounded down, so take the middle of its step.
    (((before << 9) + (after - before) * (2 * past + 1) + (1 << 10)) >> 11) as u16
}
