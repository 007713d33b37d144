//! A game with 128 KiB of flash.

#![no_std]
#![no_main]

mod common;

common::save_tests!(gba => gba.save.flash_128k());
