//! The global allocator of the `alloc` feature, over the EWRAM that statics leave free.
//!
//! The stack may need that memory too, so the heap takes it from the bottom up, as it is used.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{self, NonNull};

use super::irq::Interrupt::{self, *};
use super::irq::Shared;
use super::stack;

/// TLSF takes the same short time however fragmented the heap is. Each size class is split 16 ways.
/// Only with classes for the whole address space does it join new memory to the old.
type Tlsf = rlsf::Tlsf<'static, u32, u16, 28, 16>;

/// Every source but HBlank and VCount, which must never wait and so must not allocate.
const MAY_ALLOCATE: &[Interrupt] =
    &[VBlank, Timer0, Timer1, Timer2, Timer3, Serial, Dma0, Dma1, Dma2, Dma3, Keypad, GamePak];

struct Pool {
    tlsf: Tlsf,
    /// The bytes taken so far.
    size: usize,
}

impl Pool {
    /// Takes enough further memory for `layout`, or all that there is, and allocates from it.
    #[cold]
    fn grow_and_allocate(&mut self, layout: Layout) -> Option<NonNull<u8>> {
        const STEP: usize = 1024;
        let spare = stack::spare_ewram();
        let end = spare.end & !(rlsf::GRANULARITY - 1);
        let start = spare.start.next_multiple_of(rlsf::GRANULARITY);
        let room = end.checked_sub(start).filter(|&room| room >= 4 * rlsf::GRANULARITY)?;
        if layout.size().max(layout.align()) > self.size + room {
            return None;
        }
        // TLSF rounds a request up to its next size class.
        let padded = layout.size() + layout.align() + 4 * rlsf::GRANULARITY;
        let length = (padded + padded / 16).next_multiple_of(STEP).min(room);
        stack::give_up_ewram_below(start + length);
        let first = NonNull::new(ptr::with_exposed_provenance_mut(start))?;
        let memory = NonNull::slice_from_raw_parts(first, length);
        // SAFETY: the stack has given the memory up, and it begins where the last piece ended.
        unsafe {
            if self.size == 0 {
                self.tlsf.insert_free_block_ptr(memory);
            } else {
                self.tlsf.append_free_block_ptr(memory);
            }
        }
        self.size += length;
        self.tlsf.allocate(layout)
    }
}

#[crate::ewram]
static POOL: Shared<Pool> = Shared::new(MAY_ALLOCATE, Pool { tlsf: Tlsf::new(), size: 0 });

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: the lock gives TLSF one caller at a time, and a panic does not unwind on this target.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block =
            with_pool(|pool| pool.tlsf.allocate(layout).or_else(|| pool.grow_and_allocate(layout)));
        block.map_or(ptr::null_mut(), NonNull::as_ptr)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller had `block` from `alloc`, with this layout.
        with_pool(|pool| unsafe {
            pool.tlsf.deallocate(NonNull::new_unchecked(block), layout.align());
        });
    }

    // `realloc` is the default one, which copies outside the lock.
}

#[inline]
fn with_pool<R>(f: impl FnOnce(&mut Pool) -> R) -> R {
    POOL.try_lock(f).expect("the HBlank and VCount handlers must not use the heap")
}
