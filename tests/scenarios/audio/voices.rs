//! Sixteen sounds that the console plays and the host models.

/// The rate that they count as recorded at.
pub const HERTZ: u32 = 16_384;

/// A wave that never repeats, and changes slowly enough to be seen in a recording.
pub static LEVELS: [u8; 3000] = {
    let (mut levels, mut at) = ([0; _], 0);
    while at < levels.len() {
        let phase = (at * 9 + at * at / 170) % 512;
        levels[at] = if phase < 256 { phase } else { 511 - phase } as u8;
        at += 1;
    }
    levels
};

/// How many levels, how many of those repeat, and the speed, the volume and the pan in 256ths.
pub const VOICES: [(usize, usize, i32, i32, i32); 16] = [
    (3000, 3000, 256, 256, -200),
    (2900, 1000, 161, 256, 200),
    (2000, 2000, 412, 0, 0),
    (1, 1, 256, 20, 0),
    (40, 3, 300, 30, -256),
    (100, 7, 2100, 10, 256),
    (200, 100, 77, 90, 30),
    (175, 175, 256, 60, -90),
    (3000, 0, 256, 200, 0),
    (3000, 0, 33, 50, 120),
    (5, 0, 256, 256, 0),
    (2500, 0, 700, 0, 0),
    (900, 900, 0, 40, -10),
    (1500, 1499, 1, 1, 0),
    (2999, 300, 255, 100, -128),
    (1000, 8, 257, 25, 128),
];
