//! The calls that led to a panic, as addresses for `vblank trace` to name.
//!
//! On this target every compiled function saves a *record* of two words on the stack: its frame
//! pointer's old value, and its return address. The frame pointer then points at the record. It is
//! r7 in Thumb code and r11 in ARM code, so there are two chains, and the walk goes up both at
//! once. Assembly keeps no records and may use both registers, so a pointer is checked before it is
//! followed, and the walk ends when neither is good.

use core::hint::black_box;
use core::{fmt, ptr};

/// They fit one line of the log.
const MOST: usize = 24;
const EWRAM: usize = 0x0200_0000;
const IWRAM: usize = 0x0300_0000;
const ROM_END: usize = 0x0A00_0000;
const RECORD_BYTES: usize = 8;
/// The BIOS saves six registers for each interrupt under way. The last tells where it struck.
const INTERRUPT_BYTES: usize = 24;

unsafe extern "C" {
    safe static __stack_top: u8;
    /// Its first word is not 0 if the stack starts below IWRAM.
    safe static __vblank_stack_plan: [usize; 2];
    safe static __vblank_irq: u8;
    safe static __vblank_irq_end: u8;
}

/// Shows as "callers:" and an address within each call, the innermost first.
pub(super) struct Callers {
    thumb_record: usize,
    arm_record: usize,
    irq_stack: usize,
}

impl Callers {
    /// Those of the Thumb function that this is inlined into, but for the nearest.
    #[inline(always)]
    pub(super) fn here() -> Self {
        let (thumb_record, arm_record, irq_stack);
        // SAFETY: it reads this function's record, and returns to the mode and state that it left.
        unsafe {
            core::arch::asm!(
                "adr r0, 2f",
                "bx r0",
                ".balign 4",
                ".arm",
                "2: mrs r1, cpsr",
                "msr cpsr_c, #0x92", // IRQ mode, interrupts masked
                "mov r2, sp",
                "msr cpsr_c, r1",
                "add r0, pc, #1",
                "bx r0",
                ".thumb",
                "ldr r0, [r7]",
                "mov r1, r11",
                out("r0") thumb_record,
                out("r1") arm_record,
                out("r2") irq_stack,
            );
        }
        Self { thumb_record, arm_record, irq_stack }
    }
}

impl fmt::Display for Callers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mut thumb_record, mut arm_record, mut irq_stack } = *self;
        let top = if __vblank_stack_plan[0] == 0 { (&raw const __stack_top).addr() } else { IWRAM };
        let dispatcher = (&raw const __vblank_irq).addr()..(&raw const __vblank_irq_end).addr();
        let mut record = ptr::from_ref(self).addr();
        let mut place = 0;
        let mut is_arm_call = false;
        f.write_str("callers:")?;
        // Opaque, so that the loop is not unrolled.
        for _ in 0..black_box(MOST) {
            if is_arm_call && dispatcher.contains(&place) {
                irq_stack = irq_stack.wrapping_add(INTERRUPT_BYTES);
                place = word_at(irq_stack.wrapping_sub(4)).wrapping_sub(4);
                is_arm_call = false;
            } else {
                // The topmost record is that of `main`, which nothing called.
                let is_good = |it| is_record(it, record, top - RECORD_BYTES);
                let has_thumb = is_good(thumb_record);
                if is_good(arm_record) && (is_arm_call || !has_thumb || arm_record < thumb_record) {
                    record = arm_record;
                    arm_record = word_at(record);
                    thumb_record = saved_r7(place, record).unwrap_or(thumb_record);
                } else if has_thumb {
                    record = thumb_record;
                    thumb_record = word_at(record);
                } else {
                    break;
                }
                place = word_at(record + 4) - 2;
                is_arm_call = place.is_multiple_of(2);
            }
            write_address(place, f)?;
        }
        Ok(())
    }
}

/// Whether `address` lies between the other two, and what it holds could be a record.
#[inline(never)]
fn is_record(address: usize, above: usize, below: usize) -> bool {
    address > above
        && address < below
        && address.is_multiple_of(4)
        && (EWRAM..ROM_END).contains(&word_at(address + 4))
}

/// To ARM code r7 is a register like any other. If the function around `place` uses it, the `push`
/// at its start has put the Thumb chain's pointer a little below its `record`.
fn saved_r7(place: usize, record: usize) -> Option<usize> {
    const PUSH_WITH_R11_AND_LR: usize = 0xE92D_4800;
    const R7: usize = 1 << 7;
    const R7_TO_R10: usize = 0xF << 7;
    let mut at = place & !3;
    // The search stays out of the BIOS, and ends at the start of a memory.
    while at > EWRAM && at << 8 != 0 {
        let instruction = word_at(at);
        if instruction & !0x7FF == PUSH_WITH_R11_AND_LR {
            let mut registers = instruction & R7_TO_R10;
            let mut slot = record;
            while registers != 0 {
                registers &= black_box(registers - 1);
                slot -= 4;
            }
            return (instruction & R7 != 0).then(|| word_at(slot));
        }
        at -= 4;
    }
    None
}

/// A space and seven digits, in one piece so that the screen wraps before it.
fn write_address(mut address: usize, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut text = [b' '; 8];
    for digit in black_box(&mut text[1..]).iter_mut().rev() {
        *digit = b"0123456789abcdef"[address & 15];
        address >>= 4;
    }
    // SAFETY: it is all ASCII.
    f.write_str(unsafe { str::from_utf8_unchecked(&text) })
}

fn word_at(address: usize) -> usize {
    // SAFETY: the callers give aligned addresses in a stack or in code, and no read can fault.
    unsafe { ptr::with_exposed_provenance::<usize>(address).read_volatile() }
}
