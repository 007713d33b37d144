//! Every register and video memory, with the value type and access rights in each type.
//!
//! A write-only register has no `read`:
//!
//! ```compile_fail,E0599
//! let scroll = vblank::hw::mmio::BG0HOFS.read();
//! ```
//!
//! Video memory takes halfwords, because the hardware mangles a byte store:
//!
//! ```compile_fail,E0308
//! vblank::hw::mmio::VRAM.index(0).write(1_u8);
//! ```
//!
//! ```no_run
//! use vblank::hw::mmio::{BG0HOFS, VRAM};
//!
//! BG0HOFS.write(8);
//! VRAM.index(0).write(1_u16);
//! ```

pub use voladdress::{Safe, Unsafe, VolAddress, VolBlock, VolRegion, VolSeries};

use super::types::*;
use crate::math::{Fixed, Fixed16};

/// Where the registers begin.
pub(crate) const IO: usize = 0x0400_0000;

/// The flags of [`DISPSTAT`], for assembly.
#[cfg(target_os = "none")]
pub(crate) const IN_VBLANK: u16 = flag(DisplayStatus::new().with_currently_vblank(true));
#[cfg(target_os = "none")]
pub(crate) const IN_HBLANK: u16 = flag(DisplayStatus::new().with_currently_hblank(true));

#[cfg(target_os = "none")]
const fn flag(status: DisplayStatus) -> u16 {
    // SAFETY: it is a transparent `u16`.
    unsafe { core::mem::transmute(status) }
}

/// How far past [`IO`] a register is.
pub(crate) const fn offset<T, R, W>(register: VolAddress<T, R, W>) -> usize {
    register.as_usize() - IO
}

macro_rules! registers {
    ($($offset:literal $name:ident: $value:ty, $read:ty, $write:ty, $doc:literal;)*) => {
        $(
            #[doc = $doc]
            pub const $name: VolAddress<$value, $read, $write> =
                // SAFETY: the hardware has this register here, with this width and these rights.
                unsafe { VolAddress::new(IO + $offset) };
        )*

        #[cfg(test)]
        const REGISTERS: &[(&str, usize, usize)] =
            &[$((stringify!($name), $name.as_usize(), size_of::<$value>())),*];
    };
}

registers! {
    0x000 DISPCNT: DisplayControl, Safe, Safe, "Video mode and visible layers.";
    0x002 GREENSWP: u16, Safe, Safe, "Bit 0 swaps the green of each pair of pixels.";
    0x004 DISPSTAT: DisplayStatus, Safe, Safe, "Blanking flags, display interrupts and the VCount line.";
    0x006 VCOUNT: u16, Safe, (), "The line being drawn, 0 to 227.";
    0x008 BG0CNT: BackgroundControl, Safe, Safe, "Background 0: tiles, map, size and priority.";
    0x00A BG1CNT: BackgroundControl, Safe, Safe, "Background 1: tiles, map, size and priority.";
    0x00C BG2CNT: BackgroundControl, Safe, Safe, "Background 2: tiles, map, size and priority.";
    0x00E BG3CNT: BackgroundControl, Safe, Safe, "Background 3: tiles, map, size and priority.";
    0x010 BG0HOFS: u16, (), Safe, "Background 0: horizontal scroll.";
    0x012 BG0VOFS: u16, (), Safe, "Background 0: vertical scroll.";
    0x014 BG1HOFS: u16, (), Safe, "Background 1: horizontal scroll.";
    0x016 BG1VOFS: u16, (), Safe, "Background 1: vertical scroll.";
    0x018 BG2HOFS: u16, (), Safe, "Background 2: horizontal scroll.";
    0x01A BG2VOFS: u16, (), Safe, "Background 2: vertical scroll.";
    0x01C BG3HOFS: u16, (), Safe, "Background 3: horizontal scroll.";
    0x01E BG3VOFS: u16, (), Safe, "Background 3: vertical scroll.";
    0x020 BG2PA: Fixed16, (), Safe, "Background 2: map x per screen x.";
    0x022 BG2PB: Fixed16, (), Safe, "Background 2: map x per screen y.";
    0x024 BG2PC: Fixed16, (), Safe, "Background 2: map y per screen x.";
    0x026 BG2PD: Fixed16, (), Safe, "Background 2: map y per screen y.";
    0x028 BG2X: Fixed, (), Safe, "Background 2: map x at the left of the line, 28 bits.";
    0x02C BG2Y: Fixed, (), Safe, "Background 2: map y at the left of the line, 28 bits.";
    0x030 BG3PA: Fixed16, (), Safe, "Background 3: map x per screen x.";
    0x032 BG3PB: Fixed16, (), Safe, "Background 3: map x per screen y.";
    0x034 BG3PC: Fixed16, (), Safe, "Background 3: map y per screen x.";
    0x036 BG3PD: Fixed16, (), Safe, "Background 3: map y per screen y.";
    0x038 BG3X: Fixed, (), Safe, "Background 3: map x at the left of the line, 28 bits.";
    0x03C BG3Y: Fixed, (), Safe, "Background 3: map y at the left of the line, 28 bits.";
    0x040 WIN0H: Span, (), Safe, "Window 0: left and right edges.";
    0x042 WIN1H: Span, (), Safe, "Window 1: left and right edges.";
    0x044 WIN0V: Span, (), Safe, "Window 0: top and bottom edges.";
    0x046 WIN1V: Span, (), Safe, "Window 1: top and bottom edges.";
    0x048 WININ: WindowInside, Safe, Safe, "What shows inside windows 0 and 1.";
    0x04A WINOUT: WindowOutside, Safe, Safe, "What shows outside the windows, and inside the sprite window.";
    0x04C MOSAIC: Mosaic, (), Safe, "Mosaic block sizes.";
    0x050 BLDCNT: BlendControl, Safe, Safe, "The colour effect and its layers.";
    0x052 BLDALPHA: Alpha, Safe, Safe, "Alpha blend weights.";
    0x054 BLDY: u16, (), Safe, "Brightening or darkening, 0 to 16.";
    0x060 SOUND1CNT_L: SweepControl, Safe, Safe, "Tone 1: sweep. Despite its name, `sweep_increasing` lowers the pitch.";
    0x062 SOUND1CNT_H: TonePattern, Safe, Safe, "Tone 1: length, duty and envelope.";
    0x064 SOUND1CNT_X: ToneFrequency, Safe, Safe, "Tone 1: frequency and start.";
    0x068 SOUND2CNT_L: TonePattern, Safe, Safe, "Tone 2: length, duty and envelope.";
    0x06C SOUND2CNT_H: ToneFrequency, Safe, Safe, "Tone 2: frequency and start.";
    0x070 SOUND3CNT_L: WaveBank, Safe, Safe, "Wave: bank and enable.";
    0x072 SOUND3CNT_H: WaveLenVolume, Safe, Safe, "Wave: length and volume.";
    0x074 SOUND3CNT_X: WaveFrequency, Safe, Safe, "Wave: frequency and start.";
    0x078 SOUND4CNT_L: NoiseLenEnvelope, Safe, Safe, "Noise: length and envelope.";
    0x07C SOUND4CNT_H: NoiseFrequency, Safe, Safe, "Noise: frequency and start.";
    0x080 SOUNDCNT_L: LeftRightVolume, Safe, Safe, "PSG volume and routing.";
    0x082 SOUNDCNT_H: SoundMix, Safe, Safe, "FIFO volume, routing and timers.";
    0x084 SOUNDCNT_X: SoundEnable, Safe, Safe, "Master enable: set it before any other sound register.";
    0x088 SOUNDBIAS: SoundBias, Safe, Safe, "Output bias and resolution.";
    0x090 WAVE_RAM0: u32, Safe, Safe, "Wave samples 0 to 7 of the bank that is not playing.";
    0x094 WAVE_RAM1: u32, Safe, Safe, "Wave samples 8 to 15 of the bank that is not playing.";
    0x098 WAVE_RAM2: u32, Safe, Safe, "Wave samples 16 to 23 of the bank that is not playing.";
    0x09C WAVE_RAM3: u32, Safe, Safe, "Wave samples 24 to 31 of the bank that is not playing.";
    0x0A0 FIFO_A: u32, (), Safe, "Four samples for FIFO A.";
    0x0A4 FIFO_B: u32, (), Safe, "Four samples for FIFO B.";
    0x0B0 DMA0SAD: *const u8, (), Unsafe, "DMA 0: source.";
    0x0B4 DMA0DAD: *mut u8, (), Unsafe, "DMA 0: destination.";
    0x0B8 DMA0CNT_L: u16, (), Unsafe, "DMA 0: count, where 0 means the most.";
    0x0BA DMA0CNT_H: DmaControl, Safe, Unsafe, "DMA 0: control.";
    0x0BC DMA1SAD: *const u8, (), Unsafe, "DMA 1: source.";
    0x0C0 DMA1DAD: *mut u8, (), Unsafe, "DMA 1: destination.";
    0x0C4 DMA1CNT_L: u16, (), Unsafe, "DMA 1: count, where 0 means the most.";
    0x0C6 DMA1CNT_H: DmaControl, Safe, Unsafe, "DMA 1: control.";
    0x0C8 DMA2SAD: *const u8, (), Unsafe, "DMA 2: source.";
    0x0CC DMA2DAD: *mut u8, (), Unsafe, "DMA 2: destination.";
    0x0D0 DMA2CNT_L: u16, (), Unsafe, "DMA 2: count, where 0 means the most.";
    0x0D2 DMA2CNT_H: DmaControl, Safe, Unsafe, "DMA 2: control.";
    0x0D4 DMA3SAD: *const u8, (), Unsafe, "DMA 3: source.";
    0x0D8 DMA3DAD: *mut u8, (), Unsafe, "DMA 3: destination.";
    0x0DC DMA3CNT_L: u16, (), Unsafe, "DMA 3: count, where 0 means the most.";
    0x0DE DMA3CNT_H: DmaControl, Safe, Unsafe, "DMA 3: control.";
    0x100 TM0CNT_L: u16, Safe, (), "Timer 0: the counter.";
    0x100 TM0RELOAD: u16, (), Safe, "Timer 0: the value it starts from.";
    0x102 TM0CNT_H: TimerControl, Safe, Safe, "Timer 0: control.";
    0x104 TM1CNT_L: u16, Safe, (), "Timer 1: the counter.";
    0x104 TM1RELOAD: u16, (), Safe, "Timer 1: the value it starts from.";
    0x106 TM1CNT_H: TimerControl, Safe, Safe, "Timer 1: control.";
    0x108 TM2CNT_L: u16, Safe, (), "Timer 2: the counter.";
    0x108 TM2RELOAD: u16, (), Safe, "Timer 2: the value it starts from.";
    0x10A TM2CNT_H: TimerControl, Safe, Safe, "Timer 2: control.";
    0x10C TM3CNT_L: u16, Safe, (), "Timer 3: the counter.";
    0x10C TM3RELOAD: u16, (), Safe, "Timer 3: the value it starts from.";
    0x10E TM3CNT_H: TimerControl, Safe, Safe, "Timer 3: control.";
    0x120 SIODATA32: u32, Safe, Safe, "Serial data, normal 32-bit mode.";
    0x120 SIOMULTI0: u16, Safe, Safe, "Multiplayer data from player 0.";
    0x122 SIOMULTI1: u16, Safe, Safe, "Multiplayer data from player 1.";
    0x124 SIOMULTI2: u16, Safe, Safe, "Multiplayer data from player 2.";
    0x126 SIOMULTI3: u16, Safe, Safe, "Multiplayer data from player 3.";
    0x128 SIOCNT: u16, Safe, Safe, "Serial control; the bits depend on the mode.";
    0x12A SIOMLT_SEND: u16, Safe, Safe, "Multiplayer data to send.";
    0x12A SIODATA8: u16, Safe, Safe, "Serial data, normal 8-bit and UART modes.";
    0x130 KEYINPUT: KeyInput, Safe, (), "The keys.";
    0x132 KEYCNT: KeyControl, Safe, Safe, "The keypad interrupt's condition.";
    0x134 RCNT: u16, Safe, Safe, "Serial mode and general-purpose pins.";
    0x140 JOYCNT: u16, Safe, Safe, "JOY Bus control.";
    0x150 JOY_RECV: u32, Safe, Safe, "JOY Bus data received.";
    0x154 JOY_TRANS: u32, Safe, Safe, "JOY Bus data to send.";
    0x158 JOYSTAT: u16, Safe, Safe, "JOY Bus status.";
    0x200 IE: IrqBits, Safe, Unsafe, "Enabled interrupts. A write can break a lock.";
    0x202 IF: IrqBits, Safe, Safe, "Pending interrupts. Writing a bit clears it.";
    0x204 WAITCNT: WaitstateControl, Safe, Unsafe, "Cartridge wait states. Too few corrupt what is read.";
    0x208 IME: u16, Safe, Unsafe, "Bit 0 lets interrupts in. A write can break a critical section.";
    0x300 POSTFLG: u8, Safe, (), "1 after the first boot.";
}

macro_rules! memory {
    ($($address:literal $name:ident: $kind:ident<$value:ty, $($size:literal),+>, $doc:literal;)*) => {$(
        #[doc = $doc]
        // SAFETY: video memory is here, no reference to it exists, and any bits are a valid value.
        pub const $name: $kind<$value, Safe, Safe, $($size),+> = unsafe { $kind::new($address) };
    )*};
}

memory! {
    0x0500_0000 BG_PALETTE: VolBlock<Color, 256>, "Background colours. Entry 0 is the backdrop.";
    0x0500_0200 OBJ_PALETTE: VolBlock<Color, 256>, "Sprite colours.";
    0x0600_0000 VRAM: VolBlock<u16, 0xC000>, "All 96 KiB of tiles, maps and bitmaps.";
    0x0601_0000 OBJ_VRAM: VolBlock<u16, 0x4000>, "The last 32 KiB of VRAM: sprite tiles.";
    0x0700_0000 OBJ_ATTR0: VolSeries<ObjAttr0, 128, 8>, "Each sprite's y, shape and style.";
    0x0700_0002 OBJ_ATTR1: VolSeries<ObjAttr1, 128, 8>, "Each sprite's x, size, and flips or matrix.";
    0x0700_0004 OBJ_ATTR2: VolSeries<ObjAttr2, 128, 8>, "Each sprite's tile, priority and bank.";
    0x0700_0006 OBJ_PA: VolSeries<Fixed16, 32, 32>, "Each sprite matrix: texture x per screen x.";
    0x0700_000E OBJ_PB: VolSeries<Fixed16, 32, 32>, "Each sprite matrix: texture x per screen y.";
    0x0700_0016 OBJ_PC: VolSeries<Fixed16, 32, 32>, "Each sprite matrix: texture y per screen x.";
    0x0700_001E OBJ_PD: VolSeries<Fixed16, 32, 32>, "Each sprite matrix: texture y per screen y.";
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::REGISTERS;

    /// The offsets in libmgba's `io.h`, found through the C preprocessor's search path.
    fn mgba_offsets() -> BTreeMap<String, usize> {
        let mut cc = Command::new("cc")
            .args(["-E", "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("a C compiler");
        cc.stdin.take().unwrap().write_all(b"#include <mgba/internal/gba/io.h>\n").unwrap();
        let output = cc.wait_with_output().unwrap();
        assert!(output.status.success(), "libmgba's headers are missing: run scripts/test");
        let parse = |line: &str| {
            let (name, offset) = line.split_once("REG_")?.1.split_once(" = 0x")?;
            Some((name.to_owned(), usize::from_str_radix(offset.trim_end_matches(','), 16).ok()?))
        };
        String::from_utf8(output.stdout).unwrap().lines().filter_map(parse).collect()
    }

    #[test]
    fn every_register_is_where_mgba_has_it() {
        let mgba = mgba_offsets();
        for &(name, address, _) in REGISTERS {
            let name = name.replace("RELOAD", "CNT_L");
            let spellings =
                [name.clone(), format!("{name}_LO"), format!("{name}O"), format!("{name}I")];
            let offset = spellings.iter().find_map(|spelling| mgba.get(spelling));
            assert_eq!(offset, Some(&(address - 0x0400_0000)), "{name}");
        }
    }

    #[test]
    fn every_register_of_mgba_is_here() {
        let mgba = mgba_offsets();
        assert!(mgba.len() > 100);
        for (name, offset) in mgba.iter().filter(|&(_, &offset)| offset <= 0x208) {
            let address = 0x0400_0000 + offset;
            let covers = |&(_, start, size): &(_, usize, usize)| {
                (start..start + size.min(4)).contains(&address)
            };
            assert!(REGISTERS.iter().any(covers), "{name}");
        }
    }
}
