//! What a console sends to all the others in one round of transfers.
//!
//! A console's messages form one stream of bytes. A packet has a piece of that stream, a [`Note`]
//! for each other player, and a check. Positions in a stream count bytes, modulo [`POSITIONS`].
//!
//! | Bytes | Bits, from the lowest |
//! |---|---|
//! | 0 to 3 | Two notes of 11, and the piece's position, 9 |
//! | 4, 5 | The third note, and the piece's length, 5 |
//! | 6 to 23 | The piece |
//! | 24 to 27 | The check |

use super::MAX_PLAYERS;

/// The halfwords of a packet, each of which takes a transfer.
pub(super) const TRANSFERS: usize = 14;
/// The most bytes of the stream in a packet.
pub(super) const PIECE: usize = 18;

const POSITION_BITS: u32 = 9;
pub(super) const POSITIONS: u32 = 1 << POSITION_BITS;
const NOTE_BITS: u32 = POSITION_BITS + 2;

/// How far one console has come in getting to know another. Each stage answers the other's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub(super) enum Stage {
    /// It has heard nothing of the other, or has given up on it.
    Absent,
    /// It has heard the other, and keeps its own messages for it.
    Heard,
    /// It knows where the other's stream starts, and takes its messages.
    Connected,
    /// It knows that the other is connected too.
    Confirmed,
}

/// What a packet tells one of the players.
#[derive(Clone, Copy, Debug)]
pub(super) struct Note {
    pub stage: Stage,
    /// Until `Confirmed`, where the sender's stream starts for that player. From then on, how far
    /// the sender has received that player's stream.
    pub position: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct Packet {
    two_notes_and_position: u32,
    note_and_length: u16,
    pub piece: [u8; PIECE],
    check: u32,
}

const _: () = assert!(size_of::<Packet>() == 2 * TRANSFERS);

/// Which of its notes `sender` has for `receiver`, who is another player.
#[inline(always)]
pub(super) const fn place(sender: usize, receiver: usize) -> usize {
    if receiver < sender { receiver } else { receiver.wrapping_sub(1) }
}

impl Packet {
    pub const EMPTY: Self =
        Self { two_notes_and_position: 0, note_and_length: 0, piece: [0; _], check: 0 };

    #[inline(always)]
    pub fn halfwords(&mut self) -> &mut [u16; TRANSFERS] {
        // SAFETY: a packet is integers with no padding, and as large.
        unsafe { &mut *(&raw mut *self).cast() }
    }

    /// Starts it afresh, with every note `Absent`.
    #[inline(always)]
    pub fn begin(&mut self, position: u32, length: usize) {
        self.two_notes_and_position = (position % POSITIONS) << (2 * NOTE_BITS);
        self.note_and_length = (length as u16) << NOTE_BITS;
    }

    #[inline(always)]
    pub fn add_note(&mut self, place: usize, note: Note) {
        let bits = (note.stage as u32) << POSITION_BITS | (note.position % POSITIONS);
        match place {
            0 => self.two_notes_and_position |= bits,
            1 => self.two_notes_and_position |= bits << NOTE_BITS,
            _ => self.note_and_length |= bits as u16,
        }
    }

    #[inline(always)]
    pub fn note(&self, place: usize) -> Note {
        const { assert!(MAX_PLAYERS - 1 == 3) };
        let bits = match place {
            0 => self.two_notes_and_position,
            1 => self.two_notes_and_position >> NOTE_BITS,
            _ => self.note_and_length as u32,
        };
        let stage = match bits >> POSITION_BITS & 3 {
            0 => Stage::Absent,
            1 => Stage::Heard,
            2 => Stage::Connected,
            _ => Stage::Confirmed,
        };
        Note { stage, position: bits % POSITIONS }
    }

    #[inline(always)]
    pub fn position(&self) -> u32 {
        (self.two_notes_and_position >> (2 * NOTE_BITS)) % POSITIONS
    }

    /// The bytes of the piece that count. In a packet that is not sound, it may be too many.
    #[inline(always)]
    pub fn length(&self) -> usize {
        (self.note_and_length >> NOTE_BITS) as usize
    }

    /// Finishes it, for consoles that run the same `game`.
    #[inline(always)]
    pub fn seal(&mut self, game: u32) {
        self.check = self.hash(game);
    }

    /// Whether it is as a console that runs `game` sealed it.
    #[inline(always)]
    pub fn is_sound(&self, game: u32) -> bool {
        self.check == self.hash(game) && self.length() <= PIECE
    }

    /// Each step is one-to-one, so a change within one word always shows. Any other damage goes
    /// unseen about once in 2³² times.
    #[inline(always)]
    fn hash(&self, game: u32) -> u32 {
        // SAFETY: the packet starts with this many aligned words.
        let mut words: &[u32] = unsafe { &*(&raw const *self).cast::<[u32; TRANSFERS / 2 - 1]>() };
        let mut hash = game;
        while let [word, others @ ..] = words {
            hash = (hash ^ *word).wrapping_mul(0x9E37_79B1);
            hash ^= hash >> 15;
            words = others;
        }
        hash
    }
}
