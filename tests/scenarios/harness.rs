//! A test for each way of passing and failing, and programs with known costs.

use core::arch::asm;
use core::hint::black_box;

use vblank::hw::mmio;
use vblank::hw::types::{Color, DisplayControl, DmaControl};
use vblank::rt::irq::{self, Atomic, Interrupt};
use vblank::{Error, info};

mod pass {
    use super::*;

    static BOOTS: Atomic<u32> = Atomic::new(0);

    #[vblank::test]
    fn first_of_two() {
        info!("a line from a passing test");
        assert_eq!(BOOTS.update(|boots| boots + 1), 0);
    }

    #[vblank::test]
    fn second_of_two() {
        assert_eq!(BOOTS.update(|boots| boots + 1), 0);
    }

    #[should_panic]
    #[vblank::test]
    fn any_panic() {
        panic!();
    }

    #[vblank::test]
    #[should_panic(expected = "\"needle\"")]
    fn expected_late_in_a_long_message() {
        panic!("{:<3000}\"needle\"", "");
    }

    #[vblank::test(allow(complaint, byte_store))]
    fn allowed_checks() {
        store_a_byte_to_oam();
    }

    #[vblank::test(frames = 700, keys = "650:l")]
    fn longer_limit_and_keys() {
        while !mmio::KEYINPUT.read().l() {
            irq::wait(Interrupt::VBlank);
        }
    }

    #[vblank::test]
    #[ignore = "it fails"]
    fn ignored() {
        panic!();
    }
}

fn store_a_byte_to_oam() {
    // SAFETY: the hardware drops it.
    unsafe { (0x0700_0000 as *mut u8).write_volatile(1) }
}

mod fail {
    use super::*;

    #[vblank::test]
    fn assertion() {
        info!("a line from a failing test");
        assert!(black_box(false), "on purpose");
    }

    #[vblank::test]
    fn error() -> Result<(), Error> {
        Ok(irq::set_vcount_line(300)?)
    }

    #[vblank::test]
    #[should_panic]
    fn no_panic() {}

    #[vblank::test]
    #[should_panic = "harness.rs"]
    fn other_panic() {
        panic!("something else");
    }

    #[vblank::test]
    #[should_panic]
    fn fault_before_the_panic() {
        store_a_byte_to_oam();
        panic!();
    }

    #[vblank::test(frames = 5)]
    fn endless() {
        while black_box(true) {}
    }

    #[vblank::test(allow(byte_store))]
    fn other_check() {
        store_a_byte_to_oam();
    }

    #[vblank::test(allow(everything))]
    fn unknown_check() {}
}

/// Set by the host.
#[used]
static LOOPS: Atomic<u32> = Atomic::new(1000);

/// In IWRAM a subtraction takes one cycle and a branch three.
#[vblank::iwram]
fn four_cycles_each(loops: u32) {
    // SAFETY: it only counts.
    unsafe { asm!("1: subs {0}, {0}, #1", "bne 1b", inout(reg) loops => _) }
}

#[inline(never)]
fn caller_in_rom() {
    four_cycles_each(LOOPS.get());
    black_box(());
}

/// Each frame: the held keys as the backdrop, `LOOPS` loops and ten times as many with Start held,
/// and a DMA of 100 words within IWRAM.
#[vblank::test]
fn known_work() -> ! {
    let mut words = [0_u32; 100];
    loop {
        irq::wait(Interrupt::VBlank);
        let keys = mmio::KEYINPUT.read();
        mmio::BG_PALETTE.index(0).write(Color(!keys.to_u16() & 0x3FF));
        mmio::DISPCNT.write(DisplayControl::new());
        (0..if keys.start() { 10 } else { 1 }).for_each(|_| caller_in_rom());
        // SAFETY: it copies the array onto itself.
        unsafe {
            mmio::DMA3SAD.write(words.as_ptr().cast());
            mmio::DMA3DAD.write(words.as_mut_ptr().cast());
            mmio::DMA3CNT_L.write(100);
            mmio::DMA3CNT_H.write(DmaControl::ENABLE.with(DmaControl::WORDS));
        }
    }
}

/// Adds one to the first byte of SRAM.
#[vblank::test(allow(save_access))]
fn count_in_sram() {
    let byte = 0x0E00_0000 as *mut u8;
    // SAFETY: SRAM takes bytes.
    unsafe { byte.write_volatile(byte.read_volatile().wrapping_add(1)) }
}
