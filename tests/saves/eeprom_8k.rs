//! A game with 8 KiB of EEPROM.

#![no_std]
#![no_main]

mod common;
mod crowded;

common::save_tests!(gba => gba.save.eeprom_8k(gba.dma3));
