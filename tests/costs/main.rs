//! Bounds on what calls cost beside each other, a module for each topic.
//!
//! They have a ROM of their own because that of `tests/console` is too full to keep the SDK's fast
//! routines in IWRAM.

#![no_std]
#![no_main]

mod sprites;
mod text;
