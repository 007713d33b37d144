//! A game with 64 KiB of flash.

#![no_std]
#![no_main]

mod common;

common::save_tests!(gba => gba.save.flash_64k());
