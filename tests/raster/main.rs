//! Scenarios of raster effects and interrupts, for the tests in `tests/host` to boot by name. They
//! have a ROM of their own because their tables take much of IWRAM.

#![no_std]
#![no_main]

mod priorities;
mod raster;
mod raster_channels;
mod raster_mixes;
mod raster_values;
mod table_costs;
