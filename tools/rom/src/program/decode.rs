//! What a function's instructions do to the stack, and where they branch.

/// What one instruction does, of the little that matters here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// Takes this many bytes of stack, or gives them back if negative.
    Grow(i32),
    /// Loads a register with the word at an address.
    LoadConstant {
        register: u16,
        address: u32,
    },
    /// Adds a register to the stack pointer, as a large Thumb frame does.
    AddRegister(u16),
    Call(u32),
    Jump(u32),
}

/// Decodes the ARM instruction `word`, which lies at `address`.
pub(super) fn arm(word: u32, address: u32) -> Option<Effect> {
    let immediate = (word & 0xFF).rotate_right(2 * (word >> 8 & 15)).cast_signed();
    let listed = 4 * (word as u16).count_ones().cast_signed();
    let target = address.wrapping_add(8).wrapping_add_signed(word.cast_signed() << 8 >> 6);
    Some(match word & 0x0FFF_FFFF {
        0x092D_0000..=0x092D_FFFF => Effect::Grow(listed), // push
        0x08BD_0000..=0x08BD_FFFF => Effect::Grow(-listed), // pop
        0x024D_D000..=0x024D_DFFF => Effect::Grow(immediate), // sub sp, sp, #n
        0x028D_D000..=0x028D_DFFF => Effect::Grow(immediate.wrapping_neg()), // add sp, sp, #n
        0x0A00_0000..=0x0AFF_FFFF => Effect::Jump(target),
        0x0B00_0000..=0x0BFF_FFFF => Effect::Call(target),
        bits if bits & !0xF000 == 0x052D_0004 => Effect::Grow(4), // push one register
        bits if bits & !0xF000 == 0x049D_0004 => Effect::Grow(-4), // pop one
        _ => return None,
    })
}

/// Decodes the Thumb instruction `first`, which lies at `address` and is followed by `second`.
pub(super) fn thumb(first: u16, second: u16, address: u32) -> Option<Effect> {
    let listed = 4 * (first & 0x1FF).count_ones().cast_signed();
    let immediate = 4 * i32::from(first & 0x7F);
    Some(match first {
        0xB400..=0xB5FF => Effect::Grow(listed),     // push
        0xBC00..=0xBDFF => Effect::Grow(-listed),    // pop
        0xB080..=0xB0FF => Effect::Grow(immediate),  // sub sp, #n
        0xB000..=0xB07F => Effect::Grow(-immediate), // add sp, #n
        0x4800..=0x4FFF => Effect::LoadConstant {
            register: first >> 8 & 7,
            address: (address & !3).wrapping_add(4 + 4 * u32::from(first & 0xFF)),
        },
        0xF000..=0xF7FF if second >= 0xF800 => {
            let offset = i32::from(first) << 21 >> 9 | i32::from(second & 0x7FF) << 1;
            Effect::Call(address.wrapping_add(4).wrapping_add_signed(offset))
        }
        _ if first & !0x38 == 0x4485 => Effect::AddRegister(first >> 3 & 7),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::Effect::*;
    use super::*;

    #[test]
    fn arm_instructions() {
        for (word, effect) in [
            (0xE92D_4FF0, Some(Grow(36))),          // push {r4-r11, lr}
            (0xE8BD_4010, Some(Grow(-8))),          // pop {r4, lr}
            (0xE52D_E004, Some(Grow(4))),           // push {lr}
            (0xE24D_DA05, Some(Grow(0x5000))),      // sub sp, sp, #0x5000
            (0xE28D_D010, Some(Grow(-16))),         // add sp, sp, #16
            (0xE28D_0010, None),                    // add r0, sp, #16
            (0xEB00_003E, Some(Call(0x0300_0104))), // bl .+0x100
            (0x1AFF_FFFD, Some(Jump(0x0300_0000))), // bne .-4
        ] {
            assert_eq!(arm(word, 0x0300_0004), effect, "{word:#x}");
        }
    }

    #[test]
    fn thumb_instructions() {
        let load = LoadConstant { register: 6, address: 0x0300_000C };
        for (first, second, effect) in [
            (0xB5F0, 0, Some(Grow(20))),               // push {r4-r7, lr}
            (0xBC01, 0, Some(Grow(-4))),               // pop {r0}
            (0xB0FF, 0, Some(Grow(508))),              // sub sp, #508
            (0x4E02, 0, Some(load)),                   // ldr r6, [pc, #8]
            (0x44B5, 0, Some(AddRegister(6))),         // add sp, r6
            (0x446E, 0, None),                         // add r6, sp
            (0xF001, 0xF800, Some(Call(0x0300_1006))), // bl .+0x1004
            (0xF7FF, 0xFFFC, Some(Call(0x02FF_FFFE))), // bl .-4
        ] {
            assert_eq!(thumb(first, second, 0x0300_0002), effect, "{first:#x}");
        }
    }
}
