//! The global allocator of the `alloc` feature, over the EWRAM that statics leave free.

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{self, NonNull};

use super::irq::Interrupt::{self, *};
use super::irq::Shared;

const EWRAM_END: usize = 0x0204_0000;

/// TLSF takes the same short time however fragmented the heap is. 14 size classes, each split 16
/// ways, reach from 16 bytes to 256 KiB.
type Tlsf = rlsf::Tlsf<'static, u16, u16, 14, 16>;

/// Every source but HBlank and VCount, which must never wait and so must not allocate.
const MAY_ALLOCATE: &[Interrupt] =
    &[VBlank, Timer0, Timer1, Timer2, Timer3, Serial, Dma0, Dma1, Dma2, Dma3, Keypad, GamePak];

struct Pool {
    tlsf: Tlsf,
    /// The memory is claimed on first use, so that start-up knows nothing of the heap.
    has_memory: bool,
}

#[crate::ewram]
static POOL: Shared<Pool> =
    Shared::new(MAY_ALLOCATE, Pool { tlsf: Tlsf::new(), has_memory: false });

struct Heap;

#[global_allocator]
static HEAP: Heap = Heap;

// SAFETY: the lock gives TLSF one caller at a time, and a panic does not unwind on this target.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let block = with_pool(|pool| {
            if !pool.has_memory {
                pool.has_memory = true;
                // SAFETY: nothing else uses EWRAM above the statics, and this happens once.
                unsafe { pool.tlsf.insert_free_block_ptr(free_ewram()) };
            }
            pool.tlsf.allocate(layout)
        });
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

fn free_ewram() -> NonNull<[u8]> {
    unsafe extern "C" {
        static __ewram_bss_end: u8;
    }
    let start = (&raw const __ewram_bss_end).addr();
    let first = NonNull::new(ptr::with_exposed_provenance_mut(start)).expect("EWRAM is not at 0");
    NonNull::slice_from_raw_parts(first, EWRAM_END - start)
}
