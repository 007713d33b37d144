//! The BIOS's LZ77 format.

const WINDOW: usize = 4096;
const MIN_LEN: usize = 3;
const MAX_LEN: usize = 18;
/// VRAM takes halfwords, so the byte before the one being written may not be there yet.
const MIN_DISTANCE: usize = 2;
/// How many earlier places are tried for each match, which keeps the time linear.
const TRIES: usize = 48;

/// Compresses `words`, under 16 MiB of them, to a stream that the BIOS can unpack to VRAM.
pub fn compress(words: &[u32]) -> Vec<u32> {
    let data: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    assert!(data.len() < 1 << 24, "the header has 24 bits for the size");
    let matches = longest_matches(&data);

    // From the end back: the fewest bits for the rest, and the length that starts them.
    let mut best = vec![(0, 0); data.len() + 1];
    for at in (0..data.len()).rev() {
        best[at] = (best[at + 1].0 + 9, 1);
        for len in MIN_LEN..matches[at].0 + 1 {
            if best[at + len].0 + 17 <= best[at].0 {
                best[at] = (best[at + len].0 + 17, len);
            }
        }
    }

    let mut stream = (0x10 | (data.len() as u32) << 8).to_le_bytes().to_vec();
    let mut at = 0;
    while at < data.len() {
        let flags = stream.len();
        stream.push(0);
        for bit in (0..8).rev() {
            let len = best[at].1;
            if len == 1 {
                stream.push(data[at]);
            } else if len >= MIN_LEN {
                stream[flags] |= 1 << bit;
                stream.extend((((len - MIN_LEN) << 12 | (matches[at].1 - 1)) as u16).to_be_bytes());
            }
            at += len;
        }
    }
    crate::tiles::to_words(&stream, 8)
}

/// For each place, the length and the distance of the longest earlier match.
fn longest_matches(data: &[u8]) -> Vec<(usize, usize)> {
    const NONE: usize = usize::MAX;
    let mut matches = vec![(0, 0); data.len()];
    // Chains of the places that start with the same three bytes, or whose hashes collide.
    let (mut latest, mut earlier) = (vec![NONE; 1 << 14], vec![NONE; data.len()]);
    for (at, start) in data.windows(MIN_LEN).enumerate() {
        let key = u32::from_le_bytes([start[0], start[1], start[2], 0]);
        earlier[at] =
            std::mem::replace(&mut latest[(key.wrapping_mul(0x9E37_79B1) >> 18) as usize], at);
        let most = MAX_LEN.min(data.len() - at);
        let (mut from, mut tries) = (earlier[at], TRIES);
        while from != NONE && at - from <= WINDOW && tries > 0 && matches[at].0 < most {
            let mut len = 0;
            while len < most && data[from + len] == data[at + len] {
                len += 1;
            }
            if len > matches[at].0 && at - from >= MIN_DISTANCE {
                matches[at] = (len, at - from);
            }
            (from, tries) = (earlier[from], tries - 1);
        }
    }
    matches
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Unpacks as the BIOS does to VRAM, where a byte arrives only with its neighbour.
    fn unpack(stream: &[u32]) -> Vec<u32> {
        assert_eq!(stream[0] & 0xFF, 0x10);
        let mut bytes = stream[1..].iter().flat_map(|word| word.to_le_bytes());
        let mut next = || bytes.next().unwrap();
        let (size, mut out) = (stream[0] as usize >> 8, Vec::new());
        while out.len() < size {
            let flags = next();
            for bit in (0..8).rev() {
                if out.len() == size {
                    break;
                } else if flags >> bit & 1 == 0 {
                    out.push(next());
                    continue;
                }
                let code = usize::from(u16::from_be_bytes([next(), next()]));
                for _ in 0..(code >> 12) + 3 {
                    let in_vram = &out[..out.len() & !1];
                    out.push(in_vram[out.len() - (code & 0xFFF) - 1]);
                }
            }
        }
        crate::tiles::to_words(&out, 8)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn unpacks_to_vram(runs in prop::collection::vec((0..4u32, any::<u32>(), 1..40usize), 0..99)) {
            let word = |kind, noise: u32| [0, 0x1111_1111, noise & 0x0301_0103, noise][kind as usize];
            let words: Vec<u32> =
                runs.iter().flat_map(|&(kind, noise, len)| vec![word(kind, noise); len]).collect();
            prop_assert_eq!(unpack(&compress(&words)), words);
        }
    }

    #[test]
    fn a_run_packs_as_tightly_as_the_format_allows() {
        // Two literals, then matches of 18 bytes, and a flag byte for each eight of those.
        let items = 2 + (4096usize - 2).div_ceil(18);
        let bytes = 4 + 2 * items - 2 + items.div_ceil(8);
        assert_eq!(compress(&[0; 1024]).len(), bytes.div_ceil(4));
    }
}
