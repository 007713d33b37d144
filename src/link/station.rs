//! The protocol: who is there, and sending again what was lost.
//!
//! In each round every console sends one [`Packet`] to all, and any of them may be lost or damaged
//! on the way to any. Each pair of consoles goes through the [`Stage`]s by their notes to each
//! other, which tells each where the other's stream starts. A console that is switched off and on
//! shows `Absent` again, so it is never taken for its former self.
//!
//! From then on the notes say how much of the stream has arrived. A piece is answered in the round
//! after its own, so one that is still unanswered after that is sent again, with all that follows.

use super::MAX_PLAYERS;
use super::packet::{Note, PIECE, POSITIONS, Packet, Stage, place};
use super::queues::{CAPACITY, Connection, Inbox, Queues};

/// A player is given up after this many rounds in a row without a sound packet: half a second.
pub(super) const PATIENCE: u8 = 30;

// A position in a packet must not be taken for one that is a whole turn away.
const _: () = assert!(CAPACITY + PIECE < POSITIONS as usize);

#[derive(Clone, Copy)]
struct Peer {
    stage: Stage,
    silent_rounds: u8,
    /// How far it has this console's stream. At first, where that starts for it.
    delivered: u32,
    /// How far this console has its stream, modulo `POSITIONS`.
    received: u32,
}

/// One console's side of the protocol.
pub(super) struct Station {
    /// Tells this game's packets from any other's.
    game: u32,
    own_player: usize,
    peers: [Peer; MAX_PLAYERS],
    /// Where the latest packet's piece ended.
    sent: u32,
    /// Where the piece before that ended, so how much every player should have answered by now.
    due: u32,
}

impl Station {
    pub const fn new(game: u32) -> Self {
        let peer = Peer { stage: Stage::Absent, silent_rounds: 0, delivered: 0, received: 0 };
        Self { game, own_player: 0, peers: [peer; _], sent: 0, due: 0 }
    }

    /// Ends a round, and makes `outgoing` the packet for the next. If the round was whole, `heard`
    /// has this console's place on the cable and the packet of each place.
    #[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.link_station"))]
    #[cfg_attr(target_os = "none", instruction_set(arm::a32))]
    #[inline(never)]
    pub fn exchange(
        &mut self,
        queues: &Queues,
        heard: Option<(usize, &[Packet; MAX_PLAYERS])>,
        outgoing: &mut Packet,
    ) {
        let written = queues.outbox.written();
        let own_player = if let Some((player, _)) = heard { player } else { self.own_player };
        // After the cable has been plugged in another order, every number means someone else.
        let has_moved = own_player != self.own_player;
        self.own_player = own_player;
        queues.own_player.set(own_player as u8);

        // How many bytes some player still lacks.
        let mut backlog = 0;
        let mut player = 0;
        while player < MAX_PLAYERS {
            let peer = &mut self.peers[player];
            let inbox = &queues.inboxes[player];
            peer.silent_rounds = peer.silent_rounds.wrapping_add(1);
            if has_moved || inbox.is_refused.get() || peer.silent_rounds > PATIENCE {
                peer.give_up(inbox);
            } else if let Some((_, packets)) = heard
                && player != own_player
                && packets[player].is_sound(self.game)
            {
                peer.hear(&packets[player], place(player, own_player), inbox, written);
            }
            let lacks = written.wrapping_sub(peer.delivered);
            if !matches!(peer.stage, Stage::Absent) && lacks > backlog {
                backlog = lacks;
            }
            player += 1;
        }
        let oldest = written.wrapping_sub(backlog);
        queues.outbox.take_until(oldest);

        let is_overdue = written.wrapping_sub(self.due) < backlog;
        let is_overtaken = written.wrapping_sub(self.sent) > backlog;
        let start = if is_overdue || is_overtaken { oldest } else { self.sent };
        let waiting = written.wrapping_sub(start) as usize;
        let length = if waiting < PIECE { waiting } else { PIECE };
        self.due = start;
        self.sent = start.wrapping_add(length as u32);

        outgoing.begin(start, length);
        // SAFETY: the length is at most the piece's.
        let piece = unsafe { core::slice::from_raw_parts_mut(outgoing.piece.as_mut_ptr(), length) };
        queues.outbox.peek(start, piece);
        let mut player = 0;
        while player < MAX_PLAYERS {
            if player != own_player {
                outgoing.add_note(place(own_player, player), self.peers[player].note());
            }
            player += 1;
        }
        outgoing.seal(self.game);
    }
}

impl Peer {
    #[inline(always)]
    fn note(&self) -> Note {
        let is_confirmed = matches!(self.stage, Stage::Confirmed);
        Note {
            stage: self.stage,
            position: if is_confirmed { self.received } else { self.delivered },
        }
    }

    #[inline(always)]
    fn give_up(&mut self, inbox: &Inbox) {
        if matches!(self.stage, Stage::Connected | Stage::Confirmed) {
            inbox.connection.set(Connection::Closed);
        }
        self.stage = Stage::Absent;
        self.silent_rounds = 0;
    }

    /// Takes in a sound packet of this player's, with the note at `place`. This console's own
    /// stream ends at `written`.
    #[inline(always)]
    fn hear(&mut self, packet: &Packet, place: usize, inbox: &Inbox, written: u32) {
        use Stage::*;
        let note = packet.note(place);
        // The game must have been told of the end of one connection before the next begins.
        if matches!((self.stage, note.stage), (Absent, Absent | Heard))
            && matches!(inbox.connection.get(), Connection::Free)
        {
            self.stage = Heard;
            self.delivered = written;
            self.silent_rounds = 0;
        }
        if matches!((self.stage, note.stage), (Heard, Heard | Connected)) {
            self.stage = Connected;
            self.received = note.position;
            self.silent_rounds = 0;
            inbox.connection.set(Connection::Open);
        }
        match (self.stage, note.stage) {
            (Absent | Heard, _) => return,
            (_, Absent) | (Confirmed, Heard) => return self.give_up(inbox),
            (Connected, Heard) => {}
            (_, Connected | Confirmed) => {
                self.stage = Confirmed;
                self.silent_rounds = 0;
            }
        }

        let gained = note.position.wrapping_sub(self.delivered) % POSITIONS;
        if matches!(note.stage, Confirmed) && gained <= written.wrapping_sub(self.delivered) {
            self.delivered = self.delivered.wrapping_add(gained);
        }

        // The piece may begin with bytes that came before. With no room, it has to come again.
        let known = (self.received.wrapping_sub(packet.position()) % POSITIONS) as usize;
        if known < packet.length() {
            let count = packet.length() - known;
            // SAFETY: the packet is sound, so its length is at most the piece's.
            let new =
                unsafe { core::slice::from_raw_parts(packet.piece.as_ptr().add(known), count) };
            if inbox.ring.push(new) {
                self.received = self.received.wrapping_add(count as u32) % POSITIONS;
            }
        }
    }
}
