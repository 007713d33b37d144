#[derive(Debug)]
pub struct Guarded;

impl Drop for Guarded {
    fn drop(&mut self) {}
}

impl core::fmt::Display for Guarded {
    fn fmt(&self, _: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        Ok(())
    }
}

impl core::error::Error for Guarded {}

pub fn destructor() -> Result<(), vblank::Error> {
    Err(Guarded)? //~ the error has a destructor
}
