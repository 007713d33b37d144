//! Writes small MOD and XM files.
//!
//! A song is text: patterns end at `;`, rows at `,` and channels at `|`. A cell has any of a key
//! with instrument 1 (`n48` is C-4), a key alone (`k48`), instrument 1 alone (`i`), `off`, the
//! volume column (`v40`) and an effect (`A04`).

use super::sine;

/// The levels in the sample, which is one cycle of a sine that loops, at volume 32.
pub const CYCLE: usize = 16;

/// An XM's key, instrument, volume, effect and parameter.
type Cell = [u8; 5];

fn cell(text: &str) -> Cell {
    let mut cell = [0; 5];
    for word in text.split_whitespace() {
        let (letter, digits) = word.split_at(1);
        let number = |radix| u8::from_str_radix(digits, radix).unwrap();
        match letter {
            "n" => (cell[0], cell[1]) = (number(10) + 1, 1),
            "k" => cell[0] = number(10) + 1,
            "i" => cell[1] = 1,
            "o" => cell[0] = 97,
            "v" => cell[2] = number(16),
            _ => (cell[3], cell[4]) = (u8::from_str_radix(letter, 36).unwrap(), number(16)),
        }
    }
    cell
}

fn patterns(song: &str, channels: usize) -> Vec<Vec<Vec<Cell>>> {
    let row = |row: &str| row.split('|').chain([""; 64]).take(channels).map(cell).collect();
    song.split(';').map(|pattern| pattern.split(',').map(row).collect()).collect()
}

fn sine_levels() -> impl Iterator<Item = f64> {
    (0..CYCLE).map(|at| 120.0 * sine(at as f64 / CYCLE as f64))
}

/// Writes `bytes` over those at `at`.
pub fn patched(mut file: Vec<u8>, at: usize, bytes: &[u8]) -> Vec<u8> {
    file[at..][..bytes.len()].copy_from_slice(bytes);
    file
}

/// A MOD whose keys are those of the XM that sounds the same. A spare channel ends each pattern.
pub fn protracker(song: &str, signature: &str, channels: usize) -> Vec<u8> {
    let patterns = patterns(song, channels);
    let mut file =
        patched(vec![0; 1084], 42, &[0, CYCLE as u8 / 2, 0, 32, 0, 0, 0, CYCLE as u8 / 2]);
    file = patched(file, 950, &[patterns.len() as u8, 127]);
    file = patched(file, 952, &Vec::from_iter(0..patterns.len() as u8));
    file = patched(file, 1080, signature.as_bytes());
    for mut rows in patterns {
        rows.last_mut().unwrap()[channels - 1][3] = 0xD;
        rows.resize(64, vec![[0; 5]; channels]);
        for [key, instrument, _, effect, parameter] in rows.concat() {
            let period = (428.0 * ((49.0 - f64::from(key)) / 12.0).exp2()).round() as u16;
            file.extend(if key == 0 { [0; 2] } else { period.to_be_bytes() });
            file.extend([instrument << 4 | effect, parameter]);
        }
    }
    file.extend(sine_levels().map(|level| level.round() as i8 as u8));
    file
}

/// An XM with one instrument.
pub struct Xm {
    pub song: String,
    pub linear: bool,
    pub restart: u16,
    pub instrument: Vec<u8>,
    /// The sample's type byte: its loop, its width and its sides.
    pub sample_type: u8,
    /// One side after the other.
    pub sides: Vec<Vec<f64>>,
}

impl Xm {
    pub fn new(song: &str) -> Self {
        let instrument = patched(patched(vec![0; 263], 0, &[7, 1]), 27, &[1, 0, 40]);
        let sides = vec![sine_levels().collect()];
        Self { song: song.into(), linear: true, restart: 0, instrument, sample_type: 1, sides }
    }

    /// Sets bytes of the instrument.
    pub fn with(self, at: usize, bytes: &[u8]) -> Self {
        Self { instrument: patched(self.instrument, at, bytes), ..self }
    }

    /// Sets the volume envelope (0) or the pan envelope (1). `marks` are the points of the sustain,
    /// and of the start and the end of the loop.
    pub fn envelope(self, which: usize, points: &[[u16; 2]], flags: u8, marks: [u8; 3]) -> Self {
        self.with(129 + 48 * which, &words(points.as_flattened()))
            .with(225 + which, &[points.len() as u8])
            .with(227 + 3 * which, &marks)
            .with(233 + which, &[flags])
    }

    pub fn bytes(&self) -> Vec<u8> {
        let channels = self.song.split([',', ';']).map(|row| row.split('|').count()).max().unwrap();
        let patterns = patterns(&self.song, channels);
        let count = patterns.len() as u16;
        let mut file = format!("{:<37}\x1A{:20}", "Extended Module: ", "").into_bytes();
        file.extend(words(&[0x104, 276, 0, count, self.restart, channels as u16, count, 1]));
        file.extend(words(&[self.linear.into(), 6, 125]));
        file.extend(0..=255);
        for rows in patterns {
            let pack = |cell: Cell| if cell == [0; 5] { vec![0x80] } else { cell.to_vec() };
            let data: Vec<u8> = rows.concat().into_iter().flat_map(pack).collect();
            file.extend([9, 0, 0, 0, 0]);
            file.extend(words(&[rows.len() as u16, data.len() as u16]));
            file.extend(data);
        }

        let width = if self.sample_type & 0x10 == 0 { 1 } else { 2 };
        let mut data = Vec::<u8>::new();
        for side in &self.sides {
            let mut last = 0;
            for level in side.iter().map(|level| (level * [1.0, 256.0][width - 1]).round() as i32) {
                data.extend(&(level - last).to_le_bytes()[..width]);
                last = level;
            }
        }
        file.extend(&self.instrument);
        file.extend([data.len() as u32, 0, data.len() as u32].map(u32::to_le_bytes).concat());
        file.extend(patched(vec![0; 28], 0, &[32, 0, self.sample_type, 128]));
        file.extend(data);
        file
    }
}

fn words(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
