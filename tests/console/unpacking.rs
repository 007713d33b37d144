//! The LZ77 unpacker, against a stream whose output is worked out byte by byte while compiling.

use vblank::hw::mmio::VRAM;
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::video::{Depth, Pixels, TileData, Tiles};

const LEN: usize = 6400;

/// Literals and copies of every length, from near and far, at even and odd places.
const PACKED: ([u32; LEN / 4], [u8; LEN]) = {
    let (mut stream, mut output, mut rng) = ([0_u8; LEN], [0; LEN], Rng::new(9));
    (stream[0], stream[1], stream[2]) = (0x10, LEN as u8, (LEN >> 8) as u8);
    let (mut read, mut written, mut token, mut flags) = (4, 0, 0, 0);
    while written < LEN {
        if token % 8 == 0 {
            flags = read;
            read += 1;
        }
        let bits = rng.next_u32() as usize;
        let mut len = 3 + (bits >> 4) % 16;
        let distance = 2 + (bits >> 8) % if bits & 2 == 0 { 4 } else { 4095 };
        if bits & 1 == 0 || distance > written || written + len > LEN {
            output[written] = (bits >> 20) as u8;
            stream[read] = output[written];
            read += 1;
            written += 1;
        } else {
            stream[flags] |= 0x80 >> (token % 8);
            stream[read] = ((len - 3) << 4 | (distance - 1) >> 8) as u8;
            stream[read + 1] = (distance - 1) as u8;
            read += 2;
            while len > 0 {
                output[written] = output[written - distance];
                written += 1;
                len -= 1;
            }
        }
        token += 1;
    }
    (to_words(stream), output)
};

const fn to_words(bytes: [u8; LEN]) -> [u32; LEN / 4] {
    // SAFETY: any bytes are words.
    unsafe { core::mem::transmute(bytes) }
}

#[vblank::test]
fn lz77_gives_every_byte_and_no_more(mut gba: Gba) -> Result<(), Error> {
    static STREAM: [u32; LEN / 4] = PACKED.0;
    static OUTPUT: [u8; LEN] = PACKED.1;
    // SAFETY: the stream is whole, and no copy is from under two bytes back.
    static TILES: TileData = TileData::new(Depth::Colors16, unsafe { Pixels::lz77(&STREAM) });
    VRAM.index(LEN / 2).write(0xABCD);
    let _tiles = Tiles::load(&mut gba.display, &TILES)?;
    for (place, pair) in OUTPUT.as_chunks().0.iter().enumerate() {
        assert_eq!(VRAM.index(place).read(), u16::from_le_bytes(*pair), "halfword {place}");
    }
    assert_eq!(VRAM.index(LEN / 2).read(), 0xABCD);
    Ok(())
}
