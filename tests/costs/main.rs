//! Bounds on what calls cost beside each other, a module for each topic.
//!
//! They have a ROM of their own because that of `tests/console` is too full to keep the SDK's fast
//! routines in IWRAM.

#![no_std]
#![no_main]

mod drawing;
#[allow(dead_code, reason = "the tests of the console use the rest")]
#[path = "../console/made_rooms.rs"]
mod made_rooms;
mod rooms;
mod sprites;
mod text;
