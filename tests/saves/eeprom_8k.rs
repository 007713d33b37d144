//! A game with 8 KiB of EEPROM.

#![no_std]
#![no_main]

mod common;

common::save_tests!(gba => gba.save.eeprom_8k(gba.dma3));
