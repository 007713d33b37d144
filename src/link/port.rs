//! The serial port, in multiplayer mode, and timer 1.
//!
//! A *transfer* gives every console one halfword from each. Only the first console on the cable,
//! the *parent*, can start one, and it cannot tell whether the others are ready for it. So it starts
//! them at a steady pace, which leaves the others time to load their next halfword. A round is a
//! packet's worth of transfers, and then a longer pause. The others know the start of a round by
//! that pause, so no value is reserved as a marker, and a missed transfer costs only its round.
//!
//! All of it runs in interrupts, so it goes on however long the game takes over a frame.

use super::packet::{Packet, TRANSFERS};
use super::queues::Queues;
use super::station::Station;
use super::{LinkError, MAX_PLAYERS};
use crate::hw::timer::Timer;
use crate::hw::types::{TimerControl, TimerScale};
use crate::hw::{barrier, loan, mmio};
use crate::rt::State;
use crate::rt::irq::{self, Atomic, Interrupt, dispatcher};

/// The bits of SIOCNT.
mod control {
    /// Multiplayer mode, at 115,200 bits a second.
    pub const MULTIPLAYER: u16 = 1 << 13 | 3;
    /// Meaningless during a transfer. A console with no cable is a child too.
    pub const IS_CHILD: u16 = 1 << 2;
    /// Every console on the cable is in multiplayer mode.
    pub const ALL_READY: u16 = 1 << 3;
    /// The console's place is in two bits from here, after a transfer.
    pub const PLACE_SHIFT: u32 = 4;
    /// The latest transfer did not reach this console, or was garbled.
    pub const ERROR: u16 = 1 << 6;
    /// A transfer is under way. The parent starts one by setting it.
    pub const BUSY: u16 = 1 << 7;
    pub const INTERRUPT: u16 = 1 << 14;
}

const SOURCES: u16 = Interrupt::Serial.bit() | Interrupt::Timer1.bit();

/// The value of RCNT that lets SIOCNT choose the mode.
const SERIAL_MODES: u16 = 0;
/// The value of RCNT that makes the port's wires plain inputs.
const PLAIN_PINS: u16 = 1 << 15;
/// What a place with no console reads as.
const NOBODY: u16 = 0xFFFF;

/// The timer counts in these many cycles.
const TICK: u32 = 64;
/// From one transfer's start to the next. One takes under 12,000 cycles with four consoles, so the
/// rest allows for the parent's interrupt and then a child's being late.
const PACE: u32 = 17_600;
/// What the pause after a round adds. A round is then 2% shorter than a frame, so that a game which
/// fills a packet in every frame can catch up.
const PAUSE: u32 = 28_032;
/// With no transfer for this long, a console counts a round as missed.
const SILENCE: u32 = 288_000;
/// The parent resets its port when a transfer has lasted this many times `PACE`.
const STUCK: u8 = 4;

const RUNNING: TimerControl =
    TimerControl::new().with_scale(TimerScale::_64).with_overflow_irq(true).with_enabled(true);

#[inline(always)]
const fn reload(cycles: u32) -> u16 {
    (cycles / TICK).wrapping_neg() as u16
}

#[derive(Clone, Copy)]
enum Role {
    /// A child, or a parent whose children are not all ready. The timer measures silence.
    Listening,
    /// The timer starts the transfers.
    Leading,
}

struct Port {
    role: Role,
    /// How many times in a row the parent has found its transfer still under way.
    busy_ticks: u8,
    /// Whether a transfer of this round had the error bit.
    has_error: bool,
    /// The transfers of this round that a child has had, or that the parent has started.
    transfers: usize,
    outgoing: Packet,
    incoming: [Packet; MAX_PLAYERS],
    station: Station,
}

static PORT: State<Port> = State::new(Port::new(0));
/// Keeps each of the two interrupts from `PORT` while the other has it.
static IS_IN_USE: Atomic<bool> = Atomic::new(false);

pub(super) static QUEUES: Queues = Queues::new();

/// Starts looking for other consoles that run the same `game`.
#[track_caller]
pub(super) fn start(_: &mut Timer<1>, game: u32) -> Result<(), LinkError> {
    // A handler that this code has interrupted may still be at work on the last link.
    if IS_IN_USE.get() || dispatcher().wanted_by_game() & SOURCES != 0 {
        return Err(LinkError::PortTaken);
    }
    IS_IN_USE.set(true);
    mmio::TM1CNT_H.write(TimerControl::new());
    // These only claim the sources and turn them on: `serve` gets their interrupts.
    let attached =
        irq::attach(Interrupt::Serial, || ()).and_then(|()| irq::attach(Interrupt::Timer1, || ()));
    if attached.is_ok() {
        loan::set_timer1_lent(true);
        QUEUES.clear();
        barrier();
        // SAFETY: `IS_IN_USE` keeps the handlers away.
        let port = unsafe { PORT.get() };
        *port = Port::new(game);
        port.end_round(false);
        port.listen(true);
        irq::intercept(serve);
        barrier();
    }
    IS_IN_USE.set(false);
    attached.map_err(|_| LinkError::PortTaken)
}

/// Stops sending. The port stays in multiplayer mode, or no other console could go on.
pub(super) fn stop() {
    irq::detach(Interrupt::Timer1);
    irq::detach(Interrupt::Serial);
    irq::intercept(irq::serve_peripheral);
    mmio::TM1CNT_H.write(TimerControl::new());
    mmio::SIOMLT_SEND.write(NOBODY);
    loan::set_timer1_lent(false);
}

#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.link_port"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
extern "C" fn serve(bit: u32) {
    if bit & SOURCES as u32 == 0 {
        return irq::serve_peripheral(bit);
    }
    if IS_IN_USE.get() {
        return;
    }
    IS_IN_USE.set(true);
    barrier();
    // SAFETY: an interrupt that came since the first look has ended, and any later one keeps off.
    let port = unsafe { PORT.get() };
    match (port.role, bit == Interrupt::Serial.bit() as u32) {
        (Role::Listening, true) => port.follow(),
        (Role::Listening, false) => port.reconsider(),
        (Role::Leading, true) => {}
        (Role::Leading, false) => port.lead(),
    }
    barrier();
    IS_IN_USE.set(false);
}

#[inline(always)]
const fn may_lead(status: u16) -> bool {
    status & (control::IS_CHILD | control::ALL_READY | control::BUSY) == control::ALL_READY
}

#[inline(always)]
fn restart_timer() {
    mmio::TM1CNT_H.write(const { TimerControl::new() });
    mmio::TM1CNT_H.write(RUNNING);
}

impl Port {
    const fn new(game: u32) -> Self {
        Self {
            role: Role::Listening,
            busy_ticks: 0,
            has_error: false,
            transfers: 0,
            outgoing: Packet::EMPTY,
            incoming: [Packet::EMPTY; _],
            station: Station::new(game),
        }
    }

    /// A child's work at the end of each transfer.
    #[inline(always)]
    fn follow(&mut self) {
        let ticks = mmio::TM1CNT_L.read().wrapping_sub(reload(SILENCE));
        restart_timer();
        if ticks as u32 > (PACE + PAUSE / 2) / TICK && self.transfers != 0 {
            self.end_round(false);
        }
        self.collect(self.transfers);
        self.transfers = self.transfers.wrapping_add(1);
        if self.transfers < TRANSFERS {
            mmio::SIOMLT_SEND.write(self.outgoing.halfwords()[self.transfers]);
        } else {
            self.end_round(true);
        }
    }

    /// The parent collects each transfer as it starts the next, which spares it the serial interrupt.
    #[inline(always)]
    fn lead(&mut self) {
        let status = mmio::SIOCNT.read();
        if status & control::BUSY != 0 || self.transfers == 0 && !may_lead(status) {
            return self.reconsider();
        }
        self.busy_ticks = 0;
        self.collect(self.transfers.wrapping_sub(1));
        if self.transfers < TRANSFERS {
            mmio::SIOMLT_SEND.write(self.outgoing.halfwords()[self.transfers]);
            mmio::SIOCNT.write(control::MULTIPLAYER | control::BUSY);
            self.transfers += 1;
            // The timer takes a new period as it next overflows.
            if self.transfers == TRANSFERS {
                mmio::TM1RELOAD.write(reload(PAUSE));
            }
        } else {
            mmio::TM1RELOAD.write(reload(PACE));
            self.end_round(true);
        }
    }

    /// Keeps what the transfer that has just ended brought, if `index` is one of a round.
    #[inline(always)]
    fn collect(&mut self, index: usize) {
        if index < TRANSFERS {
            let [first, second, third, fourth] = &mut self.incoming;
            first.halfwords()[index] = mmio::SIOMULTI0.read();
            second.halfwords()[index] = mmio::SIOMULTI1.read();
            third.halfwords()[index] = mmio::SIOMULTI2.read();
            fourth.halfwords()[index] = mmio::SIOMULTI3.read();
            if mmio::SIOCNT.read() & control::ERROR != 0 {
                self.has_error = true;
            }
        }
    }

    #[inline(never)]
    fn end_round(&mut self, is_whole: bool) {
        let place = usize::from(mmio::SIOCNT.read() >> control::PLACE_SHIFT) % MAX_PLAYERS;
        let heard = (is_whole && !self.has_error).then_some((place, &self.incoming));
        self.station.exchange(&QUEUES, heard, &mut self.outgoing);
        if self.has_error {
            // Nobody knows whether a console clears the error bit by itself.
            self.listen(true);
        }
        irq::vouch_for(SOURCES);
        self.transfers = 0;
        mmio::SIOMLT_SEND.write(self.outgoing.halfwords()[0]);
    }

    /// For a timer tick that does not go on with a round: silence, or a parent that is held up.
    #[cold]
    #[inline(never)]
    fn reconsider(&mut self) {
        let status = mmio::SIOCNT.read();
        let is_busy = status & control::BUSY != 0;
        if is_busy && matches!(self.role, Role::Leading) && self.busy_ticks < STUCK {
            self.busy_ticks += 1;
            return;
        }
        self.end_round(false);
        if may_lead(status) {
            self.role = Role::Leading;
            self.busy_ticks = 0;
            mmio::SIOCNT.write(control::MULTIPLAYER);
            mmio::TM1RELOAD.write(reload(PACE));
            restart_timer();
        } else {
            self.listen(is_busy);
        }
    }

    /// Waits for another console's transfers. A port that may be stuck is `reset` first.
    fn listen(&mut self, reset: bool) {
        if reset {
            mmio::RCNT.write(PLAIN_PINS);
            mmio::RCNT.write(SERIAL_MODES);
        }
        self.role = Role::Listening;
        self.has_error = false;
        mmio::SIOCNT.write(control::MULTIPLAYER | control::INTERRUPT);
        mmio::SIOMLT_SEND.write(self.outgoing.halfwords()[0]);
        mmio::TM1RELOAD.write(reload(SILENCE));
        restart_timer();
    }
}
