use vblank::prelude::*;

#[derive(Save)]
pub union Either { //~ a union cannot be saved
    small: u8,
    large: u32,
}

#[derive(Save)]
#[save(revision = 2)] //~ the options are `version = NUMBER` and `from = TYPE`
pub struct Misspelt;

#[derive(Save)]
#[save(version = 3, from = u8, from = u16)] //~ name only the previous version
pub struct TwoParents;
