//! The real drivers and slots, against models of the chips.

pub mod chips;
mod format;
mod memory;
mod power_cuts;

use chips::Model;

use super::Cartridge;
use crate::hw::dma::Dma;
use crate::rt::Main;

fn cartridge() -> Cartridge {
    // SAFETY: the host has no interrupts.
    Cartridge { main: unsafe { Main::assume() } }
}

fn dma() -> Dma<3> {
    // SAFETY: the models use no channel.
    unsafe { Dma::steal() }
}

const fn flash(id: u16, kibibytes: usize) -> Model {
    Model::Flash { id, size: kibibytes << 10 }
}

/// Makes a test for each chip of `fn $test<M: Memory>(Model, open: fn() -> M)`.
macro_rules! on_every_chip {
    ($test:ident) => {
        mod $test {
            use crate::save::tests::{cartridge, chips::Model, dma, flash, on_every_chip};

            on_every_chip! { $test;
                sram: Model::Sram, sram();
                sst: flash(0xD4BF, 64), flash_64k();
                macronix_64k: flash(0x1CC2, 64), flash_64k();
                panasonic: flash(0x1B32, 64), flash_64k();
                atmel: flash(0x3D1F, 64), flash_64k();
                sanyo: flash(0x1362, 128), flash_128k();
                macronix_128k: flash(0x09C2, 128), flash_128k();
                half_of_sanyo: flash(0x1362, 128), flash_64k();
                eeprom_512: Model::Eeprom { size: 512 }, eeprom_512(dma());
                eeprom_8k: Model::Eeprom { size: 8192 }, eeprom_8k(dma());
            }
        }
    };
    ($test:ident; $($name:ident: $model:expr, $open:ident $arguments:tt;)*) => {$(
        #[test]
        fn $name() {
            super::$test($model, || cartridge().$open $arguments.unwrap());
        }
    )*};
}
use on_every_chip;
