//! Hands out stretches of VRAM or of the palette, and counts their owners.

/// A stretch that is in use or, with no owner, waiting for [`Allocator::sweep`].
#[derive(Clone, Copy)]
#[repr(C, align(4))]
pub(super) struct Block {
    start: u16,
    end: u16,
    owners: u32,
}

/// Where a block may go.
#[derive(Clone, Copy, Debug)]
pub(super) struct Request {
    pub len: u32,
    /// A power of two.
    pub align: u32,
    pub low: u32,
    pub high: u32,
    /// Takes the highest place, not the lowest.
    pub from_top: bool,
}

impl Request {
    pub const fn exactly(start: u32, len: u32) -> Self {
        Self { len, align: 1, low: start, high: start.saturating_add(len), from_top: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Refusal {
    NoRoom,
    TooManyBlocks,
}

/// Blocks in address order. Positions are below 65,536.
pub(super) struct Allocator<Blocks: ?Sized = [Block]> {
    count: usize,
    blocks: Blocks,
}

impl<const N: usize> Allocator<[Block; N]> {
    pub const fn new() -> Self {
        Self { count: 0, blocks: [Block { start: 0, end: 0, owners: 0 }; N] }
    }
}

impl Allocator {
    /// Where a new block would go: its place in the list, and its start.
    #[inline]
    pub fn find(&self, request: &Request) -> Result<(usize, u32), Refusal> {
        let Request { len, align, low, high, from_top } = *request;
        let mut found = Err(Refusal::NoRoom);
        let mut gap_start = 0;
        for index in 0..=self.count {
            let next = self.blocks.get(index).filter(|_| index < self.count);
            let (gap_end, next_gap) = next.map_or((high, high), |b| (b.start.into(), b.end.into()));
            let first = (low.max(gap_start) + align - 1) & !(align - 1);
            let end = high.min(gap_end);
            if first < end && len <= end - first {
                found = Ok((index, if from_top { (end - len) & !(align - 1) } else { first }));
                if !from_top {
                    break;
                }
            }
            gap_start = next_gap;
        }
        found
    }

    /// Returns the start of a new block with one owner. `request.len` is not 0.
    pub fn take(&mut self, request: &Request) -> Result<u32, Refusal> {
        let (index, start) = self.find(request)?;
        let moved = self.blocks.get_mut(index..=self.count).ok_or(Refusal::TooManyBlocks)?;
        let mut carried =
            Block { start: start as u16, end: (start + request.len) as u16, owners: 1 };
        for block in moved {
            (*block, carried) = (carried, *block);
        }
        self.count += 1;
        Ok(start)
    }

    /// How much of `low..high` is in blocks.
    pub fn used_between(&self, low: u32, high: u32) -> u32 {
        let used =
            |block: &Block| high.min(block.end.into()).saturating_sub(low.max(block.start.into()));
        self.blocks.iter().take(self.count).map(used).sum()
    }

    /// Adds `change` to the owners of the block at `start`, and returns how many it then has.
    pub fn add_owners(&mut self, start: u32, change: i32) -> u32 {
        // Places past `count` may hold stale copies, but a live block comes before any of them.
        self.blocks.iter_mut().find(|block| u32::from(block.start) == start).map_or(0, |block| {
            // Leaked clones could wrap the count, so a block that gets that far is never freed.
            if block.owners != u32::MAX {
                block.owners = block.owners.saturating_add_signed(change);
            }
            block.owners
        })
    }

    /// Frees the blocks that have no owner.
    pub fn sweep(&mut self) {
        let blocks = core::cell::Cell::from_mut(&mut self.blocks).as_slice_of_cells();
        let owned = blocks.iter().take(self.count).filter(|block| block.get().owners != 0);
        self.count = owned.zip(blocks).map(|(block, place)| place.set(block.get())).count();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const SIZE: u32 = 64;

    fn requests() -> impl Strategy<Value = (Request, Option<usize>)> {
        let request = (1..12u32, 0..3u32, 0..SIZE, 0..=SIZE, any::<bool>()).prop_map(
            |(len, log, low, high, from_top)| Request { len, align: 1 << log, low, high, from_top },
        );
        (request, proptest::option::weighted(0.3, 0..8usize))
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn takes_the_first_or_last_free_place(steps in proptest::collection::vec(requests(), 60)) {
            let allocator: &mut Allocator = &mut Allocator::<[Block; 8]>::new();
            let mut live: Vec<(u32, u32)> = Vec::new();
            for (request, free) in steps {
                if let Some(index) = free.filter(|&index| index < live.len()) {
                    prop_assert_eq!(allocator.add_owners(live.remove(index).0, -1), 0);
                    allocator.sweep();
                }
                let mut places = (request.low..SIZE).filter(|&start| {
                    let end = start + request.len;
                    start % request.align == 0
                        && end <= request.high
                        && live.iter().all(|&(from, to)| end <= from || to <= start)
                });
                let place = if request.from_top { places.next_back() } else { places.next() };
                let expected = match place {
                    None => Err(Refusal::NoRoom),
                    Some(_) if live.len() == 8 => Err(Refusal::TooManyBlocks),
                    Some(start) => Ok(start),
                };
                prop_assert_eq!(allocator.take(&request), expected);
                live.extend(expected.map(|start| (start, start + request.len)));
            }
        }
    }

    #[test]
    fn a_block_is_kept_until_its_last_owner_has_gone_and_it_is_swept() {
        let allocator: &mut Allocator = &mut Allocator::<[Block; 2]>::new();
        let request = Request::exactly(4, 4);
        allocator.take(&request).unwrap();
        assert_eq!(allocator.add_owners(4, 1), 2);
        assert_eq!(allocator.add_owners(4, -1), 1);
        allocator.sweep();
        assert_eq!(allocator.add_owners(4, -1), 0);
        assert_eq!(allocator.take(&request), Err(Refusal::NoRoom));
        allocator.sweep();
        assert_eq!(allocator.take(&request), Ok(4));
    }
}
