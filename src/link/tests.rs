//! The protocol and lockstep, on a model of a cable that loses and damages packets.

use proptest::prelude::*;

use super::lockstep::{Message, Session};
use super::messages::End;
use super::packet::{Packet, TRANSFERS};
use super::queues::Queues;
use super::station::{PATIENCE, Station};
use super::*;
use crate::input::Key;
use crate::math::Rng;
use crate::save::Save;

const GAME: u32 = 77;

struct Console<M> {
    queues: &'static Queues,
    station: Station,
    outgoing: Packet,
    end: End<M>,
    is_plugged: bool,
}

impl<M: Save> Console<M> {
    fn new(game: u32) -> Self {
        let queues = Box::leak(Box::new(Queues::new()));
        let station = Station::new(game);
        Self { queues, station, outgoing: Packet::EMPTY, end: End::new(queues), is_plugged: true }
    }

    fn events(&mut self) -> Vec<Event<M>> {
        core::iter::from_fn(|| self.end.poll()).collect()
    }
}

fn consoles<M: Save>(count: usize) -> Vec<Console<M>> {
    (0..count).map(|_| Console::new(GAME)).collect()
}

/// One round, in which each packet is damaged for each console `percent` times in a hundred.
fn round<M>(consoles: &mut [Console<M>], percent: i32, rng: &mut Rng) {
    let mut sent = [Packet::EMPTY; MAX_PLAYERS];
    for (packet, console) in sent.iter_mut().zip(&*consoles).filter(|(_, it)| it.is_plugged) {
        *packet = console.outgoing;
    }
    for (player, console) in consoles.iter_mut().enumerate() {
        let mut heard = sent;
        for packet in &mut heard {
            if rng.range(0..100) < percent {
                packet.halfwords()[rng.range(0..TRANSFERS as i32) as usize] ^=
                    rng.range(1..=0xFFFF) as u16;
            }
        }
        let heard = console.is_plugged.then_some((player, &heard));
        console.station.exchange(console.queues, heard, &mut console.outgoing);
    }
}

/// Runs clean rounds until all have joined.
fn gather<M: Save>(consoles: &mut [Console<M>]) {
    (0..6).for_each(|_| round(consoles, 0, &mut Rng::new(0)));
    let count = consoles.len();
    for console in consoles {
        console.events();
        assert_eq!(console.end.others.len(), count - 1);
    }
}

/// It has from 5 to 45 bytes, and they follow from its number.
#[derive(Clone, Copy, Debug, PartialEq, Save)]
struct Numbered(u32, Option<[u32; 10]>);

fn numbered(number: u32) -> Numbered {
    Numbered(number, number.is_multiple_of(5).then_some([(number % 2).wrapping_neg(); 10]))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, ..crate::seeded() })]

    /// Consoles are pulled, restarted and left unpolled. What arrives is always a run of what was
    /// sent, and all that is sent while two stay joined does arrive.
    #[test]
    fn messages_arrive_whole_once_and_in_order(seed: u32, count in 2..=4_usize, percent in 0..30) {
        let rng = &mut Rng::new(seed);
        let mut all = consoles::<Numbered>(count);
        let mut sent = vec![0; count];
        // For a receiver and a sender: the number that must come next, if any has come.
        let mut next = vec![vec![None; count]; count];
        // For a sender and a receiver: the first number sent since that one joined.
        let mut first_owed = vec![vec![None; count]; count];
        let mut first_heard = next.clone();
        for tick in 0..1100 {
            let is_calm = tick >= 500;
            for (player, console) in all.iter_mut().enumerate() {
                match rng.range(0..400) {
                    _ if is_calm => console.is_plugged = true,
                    0 => *console = Console::new(GAME),
                    1..=2 => console.is_plugged = false,
                    3..=12 => console.is_plugged = true,
                    _ => {}
                }
                if !is_calm && (tick / 40 + player) % 5 == 0 {
                    continue;
                }
                for event in console.events() {
                    match event {
                        Event::Joined(other) => {
                            next[player][other] = None;
                            first_heard[player][other] = None;
                            first_owed[player][other] = Some(sent[player]);
                        }
                        Event::Message(other, message) => {
                            prop_assert_eq!(message, numbered(next[player][other].unwrap_or(message.0)));
                            first_heard[player][other].get_or_insert(message.0);
                            next[player][other] = Some(message.0 + 1);
                        }
                        Event::Left(_) => prop_assert!(tick < 600),
                        Event::Garbled(_) => prop_assert!(false),
                    }
                }
                while tick < 900 && rng.range(0..3) > 0 && console.end.send(&numbered(sent[player])).is_ok() {
                    sent[player] += 1;
                }
            }
            round(&mut all, if tick < 900 { percent } else { 0 }, rng);
        }
        for (player, other) in (0..count).flat_map(|a| (0..count).map(move |b| (a, b))) {
            if player != other {
                prop_assert_eq!(next[player][other], Some(sent[other]));
                prop_assert!(first_heard[player][other] <= first_owed[other][player]);
            }
        }
    }

    /// Packets that pass the check, with anything in them.
    #[test]
    fn forged_packets_cause_no_panic(seed: u32) {
        let rng = &mut Rng::new(seed);
        let mut all = consoles::<Message>(3);
        let mut session = Session::new();
        for _ in 0..1000 {
            for forger in [0, 2] {
                let packet = &mut all[forger].outgoing;
                for _ in 0..rng.range(0..3) {
                    packet.halfwords()[rng.range(0..TRANSFERS as i32) as usize] = rng.next_u32() as u16 & 0x0303;
                }
                packet.seal(GAME);
                all[forger].events();
                let bytes = [(); 9].map(|()| rng.next_u32() as u8 & 3);
                all[forger].queues.outbox.push(&bytes);
            }
            round(&mut all, 0, rng);
            if let Ok(Some(step)) = session.advance(&mut all[1].end, Key::A, 0) {
                prop_assert!(step.players.contains(1));
            }
        }
    }

    #[test]
    fn those_who_stay_take_the_same_steps(seed: u32, count in 3..=4_usize, percent in 0..25, pulled in 1..3_usize) {
        let rng = &mut Rng::new(seed);
        let mut game = Game::begin(count);
        for tick in 0..400 {
            game.all[pulled].is_plugged = tick < 100;
            game.frame(percent, rng, |_| 0).unwrap();
        }
        for (_, steps) in game.steps.iter().enumerate().filter(|&(player, _)| player != pulled) {
            let both = steps.len().min(game.steps[0].len());
            prop_assert_eq!(&steps[..both], &game.steps[0][..both]);
            let lost: Vec<_> = steps.iter().flat_map(|step| step.lost.iter()).collect();
            prop_assert_eq!(lost, [pulled]);
        }
        prop_assert_eq!(game.steps[pulled].last().unwrap().players, Players::NONE.with(pulled));
    }
}

struct Game {
    all: Vec<Console<Message>>,
    sessions: Vec<Session>,
    steps: Vec<Vec<Step>>,
}

impl Game {
    fn begin(count: usize) -> Self {
        let mut all = consoles(count);
        gather(&mut all);
        let mut sessions: Vec<_> = (0..count).map(|_| Session::new()).collect();
        assert_eq!(sessions[1].begin(&mut all[1].end, 5), Err(LinkError::CannotBegin));
        sessions[0].begin(&mut all[0].end, 5).unwrap();
        Self { all, sessions, steps: vec![Vec::new(); count] }
    }

    /// Each player holds keys that follow from its step. `flaw` is added to a player's sum.
    fn frame(
        &mut self,
        percent: i32,
        rng: &mut Rng,
        flaw: impl Fn(usize) -> u32,
    ) -> Result<(), LinkError> {
        for (player, steps) in self.steps.iter_mut().enumerate() {
            let sum = steps.len() as u32 + flaw(player);
            let keys = Key::from_bits((steps.len() * (player + 1)) as u16);
            steps.extend(self.sessions[player].advance(&mut self.all[player].end, keys, sum)?);
        }
        round(&mut self.all, percent, rng);
        Ok(())
    }
}

#[test]
fn each_step_has_the_keys_of_three_steps_before() {
    let mut game = Game::begin(4);
    (0..100).for_each(|_| game.frame(0, &mut Rng::new(0), |_| 0).unwrap());
    for steps in &game.steps {
        assert!(steps.len() >= 97);
        for step in &steps[8..] {
            let held = [1, 2, 3, 4].map(|times| Key::from_bits((step.number as u16 - 3) * times));
            assert_eq!((step.keys.map(|keys| keys.down()), step.seed), (held, 5));
        }
    }
}

#[test]
fn a_desync_names_the_player_and_the_step() {
    let mut game = Game::begin(2);
    let rng = &mut Rng::new(0);
    while game.steps[1].len() < 20 {
        game.frame(0, rng, |_| 0).unwrap();
    }
    let error = (0..10).find_map(|_| game.frame(0, rng, |player| player as u32).err());
    assert!(matches!(error, Some(LinkError::Desync { steps: 20, .. })), "{error:?}");
}

#[test]
fn sixteen_bytes_a_round_never_fill_the_queue_and_more_do() {
    let mut all = consoles::<u16>(4);
    assert_eq!(all[0].end.send(&1), Err(LinkError::Alone));
    gather(&mut all);
    for tick in 0..100 {
        for console in &mut all {
            assert_eq!(console.events().len(), if tick < 2 { 0 } else { 24 });
            (0..8).for_each(|_| console.end.send(&0xFFFF).unwrap());
        }
        round(&mut all, 0, &mut Rng::new(0));
    }
    let refusal = (0..128).find_map(|_| all[0].end.send(&0).err());
    assert_eq!(refusal, Some(LinkError::QueueFull));
}

#[test]
fn another_game_is_not_there() {
    let mut all = vec![Console::<u8>::new(GAME), Console::new(GAME + 1)];
    (0..100).for_each(|_| round(&mut all, 0, &mut Rng::new(0)));
    assert!(all.iter_mut().all(|console| console.events().is_empty()));
}

#[test]
fn bytes_that_are_no_message_are_reported_and_the_player_joins_afresh() {
    let mut all = consoles::<bool>(2);
    gather(&mut all);
    all[1].queues.outbox.push(&[1, 2, 0]);
    let mut events = Vec::new();
    for _ in 0..PATIENCE {
        round(&mut all, 0, &mut Rng::new(0));
        events.extend(all[0].events());
        all[1].events();
    }
    assert_eq!(
        events,
        [Event::Message(1, true), Event::Garbled(1), Event::Left(1), Event::Joined(1)]
    );
}
