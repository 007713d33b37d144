//! Strict models of the save chips. Whatever a real chip would not forgive is a panic.

use std::cell::RefCell;

const ATMEL: u16 = 0x3D1F;
const SANYO: u16 = 0x1362;
/// Display lines in a millisecond.
const LINES: f64 = 16_777.216 / 1232.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    /// No chip: every byte reads as this.
    Absent(u8),
    Sram,
    Flash {
        id: u16,
        size: usize,
    },
    Eeprom {
        size: usize,
    },
}

/// One write or erase, as the chip carries it out.
#[derive(Clone, Debug)]
pub struct Change {
    pub offset: usize,
    pub bytes: Vec<u8>,
    /// Whether a cut can leave any bits at all, and not only each bit old or new.
    pub scrambles: bool,
}

/// How far a flash command has come.
#[derive(Clone, Debug, Default, PartialEq)]
enum Step {
    #[default]
    Idle,
    HalfUnlocked,
    Unlocked,
    Bank,
    Byte,
    Page(usize, Vec<u8>),
}

/// A cartridge, from power-on.
pub struct Board {
    model: Model,
    pub cells: Vec<u8>,
    pub journal: Vec<Change>,
    /// The time, in display lines.
    pub now: u64,
    pub masked: bool,
    /// How long a write and an erase take, in milliseconds.
    pub times: (f64, f64),
    /// How many of the coming changes will have no effect.
    pub failures: u32,
    /// Whether the next flash change never ends, unless it is told to.
    pub hangs: bool,
    busy_until: u64,
    /// What flash shows while it is busy.
    status: u8,
    step: Step,
    erase_armed: bool,
    identifying: bool,
    bank: usize,
    block_asked_for: Option<usize>,
}

thread_local! {
    static BOARD: RefCell<Option<Board>> = const { RefCell::new(None) };
}

pub fn with_board<R>(f: impl FnOnce(&mut Board) -> R) -> R {
    BOARD.with_borrow_mut(|board| f(board.as_mut().expect("no cartridge")))
}

/// Inserts a new cartridge, every byte of which is `fill`.
pub fn insert(model: Model, fill: u8) {
    let size = match model {
        Model::Absent(_) => 0,
        Model::Sram => 0x8000,
        Model::Flash { size, .. } | Model::Eeprom { size } => size,
    };
    BOARD.set(Some(Board {
        model,
        cells: vec![fill; size],
        journal: Vec::new(),
        now: 0,
        masked: false,
        times: (0.2, 0.4),
        failures: 0,
        hangs: false,
        busy_until: 0,
        status: 0,
        step: Step::Idle,
        erase_armed: false,
        identifying: false,
        // Nothing says which bank a chip wakes in.
        bank: usize::from(size > 0x1_0000),
        block_asked_for: None,
    }));
}

impl Board {
    fn is_busy(&self) -> bool {
        self.now < self.busy_until
    }

    fn be_busy(&mut self, milliseconds: f64) {
        self.busy_until = self.now + (milliseconds * LINES).ceil() as u64;
    }

    fn change(&mut self, offset: usize, bytes: Vec<u8>, scrambles: bool, milliseconds: f64) {
        self.be_busy(milliseconds);
        self.status = !bytes[bytes.len() - 1] & 0x80;
        if std::mem::take(&mut self.hangs) {
            self.busy_until = u64::MAX;
        } else if self.failures > 0 {
            self.failures -= 1;
        } else {
            self.cells[offset..][..bytes.len()].copy_from_slice(&bytes);
            self.journal.push(Change { offset, bytes, scrambles });
        }
    }

    pub fn read(&mut self, address: usize) -> u8 {
        match self.model {
            Model::Absent(byte) => byte,
            Model::Sram => self.cells[address],
            Model::Flash { id, .. } => {
                assert!(address < 0x1_0000 && self.step == Step::Idle, "a read within a command");
                match (self.is_busy(), self.identifying) {
                    (true, _) => self.status,
                    (false, true) => id.to_le_bytes()[address],
                    (false, false) => self.cells[self.bank << 16 | address],
                }
            }
            Model::Eeprom { .. } => panic!("EEPROM has no bytes to read"),
        }
    }

    pub fn write(&mut self, address: usize, byte: u8) {
        match self.model {
            Model::Absent(_) => {}
            Model::Sram => self.change(address, vec![byte], true, 0.0),
            Model::Flash { id, .. } => self.write_flash(id, address, byte),
            Model::Eeprom { .. } => panic!("EEPROM has no bytes to write"),
        }
    }

    fn write_flash(&mut self, id: u16, address: usize, byte: u8) {
        let offset = self.bank << 16 | address;
        if self.step == Step::Idle && (address, byte) == (0x5555, 0xF0) {
            assert!(id != ATMEL || self.is_busy(), "Atmel's chip takes this for a write");
            (self.busy_until, self.identifying) = (0, false);
            return;
        }
        assert!(!self.is_busy(), "a write to a busy chip");
        self.step = match (std::mem::take(&mut self.step), address, byte) {
            (Step::Idle, 0x5555, 0xAA) => Step::HalfUnlocked,
            (Step::HalfUnlocked, 0x2AAA, 0x55) => Step::Unlocked,
            (Step::Unlocked, ..) if std::mem::take(&mut self.erase_armed) => {
                assert!(
                    byte == 0x30 && address.is_multiple_of(0x1000) && id != ATMEL,
                    "a bad erase"
                );
                self.change(offset, vec![0xFF; 0x1000], true, self.times.1);
                Step::Idle
            }
            (Step::Unlocked, 0x5555, 0x90 | 0xF0) => {
                // Sanyo's chip leaves ID mode only at a further 0xF0.
                self.identifying = byte == 0x90 || id == SANYO && self.identifying;
                self.be_busy(if id == ATMEL { 20.0 } else { 0.0 });
                Step::Idle
            }
            (Step::Unlocked, ..) if self.identifying => panic!("a command in ID mode"),
            (Step::Unlocked, 0x5555, 0x80) => {
                self.erase_armed = true;
                Step::Idle
            }
            (Step::Unlocked, 0x5555, 0xA0) if id == ATMEL => Step::Page(0, Vec::new()),
            (Step::Unlocked, 0x5555, 0xA0) => Step::Byte,
            (Step::Unlocked, 0x5555, 0xB0) => Step::Bank,
            (Step::Bank, 0, 0 | 1) => {
                self.bank = usize::from(byte) % (self.cells.len() >> 16);
                Step::Idle
            }
            (Step::Byte, ..) => {
                assert_eq!(self.cells[offset], 0xFF, "a write without an erase at {offset:#x}");
                self.change(offset, vec![byte], false, self.times.0);
                Step::Idle
            }
            (Step::Page(start, mut bytes), ..) => {
                let start = if bytes.is_empty() { address & !127 } else { start };
                assert!(self.masked && address == start + bytes.len(), "a broken page write");
                bytes.push(byte);
                if bytes.len() < 128 {
                    Step::Page(start, bytes)
                } else {
                    self.change(start, bytes, true, self.times.0);
                    Step::Idle
                }
            }
            (step, ..) => panic!("{byte:#x} to {address:#x} after {step:?}"),
        };
    }

    pub fn send(&mut self, bits: &[u16]) {
        let Model::Eeprom { size } = self.model else { return };
        assert!(!self.is_busy() && self.block_asked_for.is_none(), "a request to a busy chip");
        let number = |bits: &[u16]| bits.iter().fold(0, |all, bit| all << 1 | usize::from(bit & 1));
        let (command, rest) = bits.split_at(2);
        let (address, rest) = rest.split_at(if size == 512 { 6 } else { 14 });
        let offset = 8 * number(address);
        assert!(offset < size && bits[bits.len() - 1] & 1 == 0, "a malformed request");
        match (number(command), rest.len()) {
            (0b11, 1) => self.block_asked_for = Some(offset),
            (0b10, 65) => {
                let bytes = rest.chunks_exact(8).map(|bits| number(bits) as u8).collect();
                self.change(offset, bytes, true, self.times.0);
            }
            request => panic!("a malformed request: {request:?}"),
        }
    }

    pub fn receive(&mut self, bits: &mut [u16]) {
        let Model::Eeprom { .. } = self.model else { return };
        let offset = self.block_asked_for.take().expect("a read without a request");
        assert_eq!(bits.len(), 68);
        // Only the low bits after the first four mean anything.
        bits.fill(0xFFFF);
        for (index, bit) in bits[4..].iter_mut().enumerate() {
            *bit = 0xFFFE | u16::from(self.cells[offset + index / 8] >> (7 - index % 8));
        }
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.model, Model::Eeprom { .. }) && !self.is_busy()
    }
}
