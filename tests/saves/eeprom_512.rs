//! A game with 512 bytes of EEPROM.

#![no_std]
#![no_main]

mod common;

common::save_tests!(gba => gba.save.eeprom_512(&mut gba.dma3));
