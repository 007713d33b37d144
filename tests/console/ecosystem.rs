//! Other people's crates, and what `core` expects of a target.

use core::hint::black_box;
use core::sync::atomic::{Ordering, compiler_fence, fence};

use vblank::prelude::*;

#[vblank::test]
fn heapless_collections_and_queues_work() {
    let mut queue = heapless::spsc::Queue::<u32, 4>::new();
    let (mut producer, mut consumer) = black_box(&mut queue).split();
    assert_eq!([1, 2, 3, 4].map(|item| producer.enqueue(item)), [Ok(()), Ok(()), Ok(()), Err(4)]);
    let items: heapless::Vec<_, 4> = core::iter::from_fn(|| consumer.dequeue()).collect();
    assert_eq!(items, [1, 2, 3]);
}

#[vblank::test]
fn fences_link_and_keep_their_callers_values() {
    let value = black_box(7);
    compiler_fence(Ordering::SeqCst);
    fence(Ordering::SeqCst);
    assert_eq!(black_box(value), 7);
}

/// `CapacityError`, like `postcard::Error`, is not `Copy`.
#[vblank::test]
#[should_panic(expected = "insufficient capacity (tests/console/ecosystem.rs:")]
fn a_question_mark_takes_an_error_that_is_not_copy() -> Result<(), Error> {
    Ok(heapless::String::<2>::new().push_str(black_box("long"))?)
}

/// A message is formatted only on its way into mGBA's buffer.
#[cfg(feature = "log")]
#[vblank::test]
fn the_log_crate_reaches_mgba() {
    let formatted = core::cell::Cell::new(0);
    let witness = core::fmt::from_fn(|f| write!(f, "{}", formatted.replace(formatted.get() + 1)));
    log::warn!("{witness}");
    log::trace!("{witness}");
    assert_eq!(formatted.get(), 2);
}
