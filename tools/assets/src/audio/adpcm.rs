//! Packs levels into the four bits each that [`vblank_playback::recorded`] unpacks.
//!
//! A macro is built without optimisation and a recording has millions of levels, so the inner loops
//! here are plain `while` loops.

use std::ops::Range;

use vblank_playback::recorded::{History, PACKET_BYTES, PACKET_LEVELS, PREDICTORS, SCALES};

/// The range of a level in 256ths.
const LOWEST: i32 = i16::MIN as i32;
const HIGHEST: i32 = i16::MAX as i32;
/// The best scale for noise that is spread as a bell curve, as a share of its mean level.
const USUAL_SCALE: f64 = 0.34;

/// A packet's levels in 256ths, after the two that come before them.
type Wanted = [i32; 2 + PACKET_LEVELS];

pub struct Packed {
    pub bytes: Vec<u8>,
    /// The levels that come first and are not played. They make the loop start with a packet.
    pub lead: usize,
    /// The sum of the squares of the levels, and of the errors in what the console makes of them.
    pub signal: f64,
    pub noise: f64,
}

struct Packet {
    bytes: [u8; PACKET_BYTES],
    /// The sum of the squares of the errors.
    noise: i64,
}

/// Packs `levels` times `gain`, of which some `repeat`.
pub fn pack(levels: &[f32], repeat: Range<usize>, gain: f32) -> Packed {
    let lead = repeat.start.next_multiple_of(PACKET_LEVELS) - repeat.start;
    let mut wanted: Vec<i32> = vec![0; 2 + lead];
    let mut signal = 0.0;
    for level in levels {
        let level = (level * gain * 32768.0) as i16;
        signal += level as f64 * level as f64;
        wanted.push(level as i32);
    }
    // A jump beside the first or the last level would spoil the rest of its packet.
    let first = wanted[2 + lead];
    wanted[..2 + lead].fill(first);
    wanted.resize(
        2 + (lead + levels.len()).next_multiple_of(PACKET_LEVELS),
        wanted[wanted.len() - 1],
    );

    let mut packed = Packed { bytes: Vec::new(), lead, signal, noise: 0.0 };
    for (at, &(mut part)) in
        wanted.array_windows::<{ 2 + PACKET_LEVELS }>().enumerate().step_by(PACKET_LEVELS)
    {
        // The loop's start follows on from its end, and maybe not from the intro.
        if at == lead + repeat.start {
            part[..2].copy_from_slice(&wanted[lead + repeat.end..][..2]);
        }
        let packet = best_packet(&part);
        packed.bytes.extend(packet.bytes);
        packed.noise += packet.noise as f64;
    }
    packed
}

/// Takes the predictor that fits best, and tries scales from a likely one for as long as they gain.
fn best_packet(wanted: &Wanted) -> Packet {
    let (predictor, misfit) = best_predictor(wanted);
    let likely = USUAL_SCALE * (misfit / PACKET_LEVELS as f64).sqrt();
    let start = SCALES.partition_point(|&scale| f64::from(scale) < likely).min(SCALES.len() - 1);
    let mut best = encode(wanted, predictor, start);
    for direction in [1, -1] {
        let mut scale = start.wrapping_add_signed(direction);
        while scale < SCALES.len() {
            let Some(packet) = encode(wanted, predictor, scale) else { break };
            if best.as_ref().is_some_and(|best| best.noise < packet.noise) {
                break;
            }
            best = Some(packet);
            scale = scale.wrapping_add_signed(direction);
        }
    }
    // With no prediction, no level can leave the range.
    best.or_else(|| encode(wanted, 0, SCALES.len() - 2)).expect("a correction of 0 is in range")
}

/// The predictor's index, and the sum of the squares of what it misses by.
fn best_predictor(wanted: &Wanted) -> (usize, f64) {
    // The sums of the products of a level (0), the last (1) and the one before that (2).
    let [mut s00, mut s01, mut s02, mut s11, mut s12, mut s22] = [0.0; 6];
    let mut at = 2;
    while at < wanted.len() {
        let [now, last, earlier] =
            [wanted[at] as f64, wanted[at - 1] as f64, wanted[at - 2] as f64];
        s00 += now * now;
        s01 += now * last;
        s02 += now * earlier;
        s11 += last * last;
        s12 += last * earlier;
        s22 += earlier * earlier;
        at += 1;
    }
    let misfits = PREDICTORS.iter().map(|&[of_last, of_earlier]| {
        let [a, b] = [f64::from(of_last) / 64.0, f64::from(of_earlier) / 64.0];
        s00 + a * a * s11 + b * b * s22 + 2.0 * (b * s02 - a * s01 - a * b * s12)
    });
    misfits.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are predictors")
}

/// `None` if a level cannot be kept in range, which the console does not check.
fn encode(wanted: &Wanted, predictor: usize, scale: usize) -> Option<Packet> {
    let [earlier, last] = [wanted[0], wanted[1]].map(|level| ((level + 128) >> 8).min(127));
    let mut packet = Packet { bytes: [0; PACKET_BYTES], noise: 0 };
    packet.bytes[..3].copy_from_slice(&[(predictor << 5 | scale) as u8, last as u8, earlier as u8]);
    let mut history = History { last: last << 8, earlier: earlier << 8 };
    let predictor = PREDICTORS[predictor];
    let scale = i32::from(SCALES[scale]);
    let mut at = 0;
    while at < PACKET_LEVELS {
        let predicted = history.predict(predictor);
        // The console drops the fraction, so this aims half a level higher.
        let above_lowest = wanted[at + 2] + 128 - predicted + 8 * scale + scale / 2;
        let mut code = match above_lowest / scale {
            ..0 => -8,
            steps @ 0..16 => steps - 8,
            _ => 7,
        };
        while predicted + code * scale > HIGHEST && code > -8 {
            code -= 1;
        }
        while predicted + code * scale < LOWEST && code < 7 {
            code += 1;
        }
        let level @ LOWEST..=HIGHEST = predicted + code * scale else { return None };
        history.push(level);
        let error = ((level & !255) - wanted[at + 2]) as i64;
        packet.noise += error * error;
        packet.bytes[3 + at / 2] |= (code as u8 & 15) << (at % 2 * 4);
        at += 1;
    }
    Some(packet)
}
