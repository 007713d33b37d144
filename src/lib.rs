//! A Game Boy Advance SDK.

#![cfg_attr(not(test), no_std)]
