//! The drawn layers of a room, as a slice.
//!
//! An array of options would have each loop over it compiled four times, and be slow to make.

use core::fmt;
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};

use super::layer::Layer;

#[repr(C)]
pub(super) struct LayerList {
    len: usize,
    /// The first `len` are made.
    layers: [MaybeUninit<Layer>; 4],
}

impl LayerList {
    #[inline(always)]
    pub fn new() -> Self {
        // SAFETY: an array of `MaybeUninit` needs no value. A constant would be copied from ROM.
        Self { len: 0, layers: unsafe { MaybeUninit::uninit().assume_init() } }
    }

    #[inline(always)]
    pub fn push(&mut self, layer: Layer) {
        self.layers[self.len].write(layer);
        self.len += 1;
    }
}

impl Deref for LayerList {
    type Target = [Layer];

    #[inline(always)]
    fn deref(&self) -> &[Layer] {
        // SAFETY: `push` has made that many.
        unsafe { core::slice::from_raw_parts(self.layers.as_ptr().cast(), self.len) }
    }
}

impl DerefMut for LayerList {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Layer] {
        // SAFETY: `push` has made that many.
        unsafe { core::slice::from_raw_parts_mut(self.layers.as_mut_ptr().cast(), self.len) }
    }
}

impl Drop for LayerList {
    #[inline(never)]
    fn drop(&mut self) {
        // SAFETY: the layers are made, and nothing uses them after this.
        unsafe { core::ptr::drop_in_place::<[Layer]>(&raw mut **self) };
    }
}

impl fmt::Debug for LayerList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
