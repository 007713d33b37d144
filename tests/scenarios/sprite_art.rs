//! The art of the sprite scenarios, as plain data that the host's model reads too.

/// A part: x, y, width, height and first tile.
pub type Part = (i16, i16, u8, u8, u16);

pub const SIZE: (u16, u16) = (72, 64);

/// Each picture's first tile and parts: the twelve hardware sizes, then a metasprite.
pub const PICTURES: [(u16, &[Part]); 13] = [
    (0, &[(32, 28, 8, 8, 0)]),
    (1, &[(28, 24, 16, 16, 0)]),
    (2, &[(20, 16, 32, 32, 0)]),
    (3, &[(4, 0, 64, 64, 0)]),
    (4, &[(0, 0, 16, 8, 0)]),
    (5, &[(6, 2, 32, 8, 0)]),
    (6, &[(40, 48, 32, 16, 0)]),
    (7, &[(8, 10, 64, 32, 0)]),
    (8, &[(64, 0, 8, 16, 0)]),
    (9, &[(2, 30, 8, 32, 0)]),
    (10, &[(14, 4, 16, 32, 0)]),
    (11, &[(10, 0, 32, 64, 0)]),
    (12, &[(0, 0, 32, 32, 0), (32, 8, 16, 32, 16), (48, 56, 16, 8, 24)]),
];

/// Noise, which serves as 80 tiles of 256 colours or 160 of 16.
pub static WORDS: [u32; 1280] = {
    let (mut words, mut index, mut noise) = ([0; _], 0, 0x6BA_u32);
    while index < words.len() {
        noise = noise.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        words[index] = (noise ^ noise >> 15) & 0x7F7F_7F7F;
        index += 1;
    }
    words
};

pub const fn color(index: usize) -> u16 {
    (index * 251 + 33) as u16 & 0x7FFF
}

/// The sprites that a [`Draw`] can name.
pub const COLORS_16: i16 = 0;
pub const COLORS_256: i16 = 1;
pub const STREAMED: i16 = 2;
/// Four pictures of 16×16 pixels.
pub const PLAIN: i16 = 3;

/// These go with a [`Draw`]'s flips.
pub const PINNED: i16 = 4;
pub const EXPENDABLE: i16 = 8;

/// What the host has the scenario draw: a sprite, a picture, x, y, the flips, a priority, a depth,
/// 0 for no transform or 1 for one or 2 for double size too, and the matrix.
pub type Draw = [i16; 12];
