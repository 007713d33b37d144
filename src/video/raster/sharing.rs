//! One DMA channel for the effects on neighbouring registers.
//!
//! A channel can copy several halfwords after each line, but only from one table. So the effects'
//! tables are interleaved into a wider one, each halfword a *column* of it, whenever they change.
//! That pays only if it leaves nothing to the HBlank interrupt, and is not done otherwise.
//!
//! The horizontal scrolls of two backgrounds have a vertical one between them. Such a *gap* gets a
//! column that repeats the register's own value, unless something else may write it in mid-frame.

use core::cell::{Cell, RefCell};
use core::ops::Range;

use super::budget::MAX_EFFECTS;
use super::claims::Follower;
use super::engine::{self, CHANNELS, Transfer};
use super::table::{Table, tables};
use super::{LINES, claims};
use crate::hw::mmio;
use crate::rt::irq::{Interrupt, dispatcher};
use crate::rt::{Main, MainOnly, State};
use crate::video::commit::{self, Stage};
use crate::video::registers::registers;

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("sharing.s"), LINES = const LINES);

crate::hw::asm_routines! {
    /// Copies a halfword for each line. The strides are in bytes.
    fn copy_column(to: usize, to_stride: usize, from: usize, from_stride: usize) = "__vblank_raster_copy_column";
}

const MAX_COLUMNS: usize = 8;
/// The DMA after the last line reads one value more, which no line shows.
const COLUMN_BYTES: usize = (2 * (LINES + 1)).next_multiple_of(4);
const SCROLL_REGISTERS: Range<usize> = mmio::BG0HOFS.as_usize()..mmio::BG2PA.as_usize();

/// The interleaved tables, one after another: a page on screen, and a page to fill.
#[crate::ewram(zeroed)]
static PAGES: State<[[u32; MAX_COLUMNS * COLUMN_BYTES / 4]; 2]> = State::new([[0; _]; 2]);

/// What one channel carries.
#[derive(Clone, Copy)]
struct Group {
    channel: usize,
    address: usize,
    bytes: usize,
    /// Its only table, or `None` if it is interleaved.
    alone: Option<&'static Table>,
    /// Where it is interleaved, from the start of a page.
    offset: usize,
}

#[derive(Clone, Copy)]
struct Column {
    /// Where its values come from, or `None` for a gap.
    table: Option<&'static Table>,
    address: usize,
    /// Where its first value goes, from the start of a page.
    offset: usize,
    stride: usize,
    /// The value that a gap was last given.
    value: u16,
    /// How many of the two pages are out of date.
    stale_pages: u8,
}

struct Layout {
    group_count: usize,
    column_count: usize,
    groups: [Group; CHANNELS],
    columns: [Column; MAX_COLUMNS],
    /// The page that was filled last.
    page: usize,
}

#[crate::ewram(zeroed)]
static LAYOUT: MainOnly<RefCell<Layout>> = MainOnly::new(RefCell::new(Layout {
    group_count: 0,
    column_count: 0,
    groups: [Group { channel: 0, address: 0, bytes: 0, alone: None, offset: 0 }; _],
    columns: [Column { table: None, address: 0, offset: 0, stride: 0, value: 0, stale_pages: 0 };
        _],
    page: 0,
}));

/// Whether the next commit shares channels.
#[derive(Clone, Copy)]
enum Decision {
    /// Nothing can be shared, or nothing needs to be.
    Unshared,
    /// It hangs on whether the game has handlers that could write a gap's register in mid-frame.
    Considered { has_handlers: bool, is_shared: bool },
}

/// What every commit looks at, which is why it is not in EWRAM with the rest.
struct Status {
    decision: Cell<Decision>,
    /// Whether both pages stay right until a table is edited.
    is_settled: Cell<bool>,
    /// Whether `TRANSFERS` has changed since [`take_news`].
    has_news: Cell<bool>,
}

static STATUS: MainOnly<Status> = MainOnly::new(Status {
    decision: Cell::new(Decision::Unshared),
    is_settled: Cell::new(false),
    has_news: Cell::new(false),
});

#[inline(always)]
pub(super) fn take_news(main: Main) -> bool {
    STATUS.get(main).has_news.take()
}

#[inline(always)]
pub(super) fn is_shared(main: Main) -> bool {
    matches!(STATUS.get(main).decision.get(), Decision::Considered { is_shared: true, .. })
}

/// The transfers that carry every effect of the next commit, if it [`is_shared`].
#[crate::ewram(zeroed)]
pub(super) static TRANSFERS: State<[Transfer; CHANNELS]> = State::new([Transfer::NONE; _]);

/// Has the commits share channels where they can, until the list of tables is empty.
#[inline]
pub(super) fn enable() {
    commit::enable(Stage::PrepareLines, prepare);
}

fn prepare(main: Main) {
    let has_handlers = || dispatcher().wanted_by_game() & !Interrupt::VBlank.bit() != 0;
    let is_outdated = match STATUS.get(main).decision.get() {
        Decision::Unshared => false,
        Decision::Considered { has_handlers: had, .. } => had != has_handlers(),
    };
    if claims::take_changed(main, Follower::Sharing) || is_outdated {
        decide(main, has_handlers());
    }
    let is_current =
        || STATUS.get(main).is_settled.get() && tables(main).all(|it| !it.edited.get());
    if is_shared(main) && !is_current() {
        update_transfers(main);
    }
}

#[cold]
#[inline(never)]
fn decide(main: Main, has_handlers: bool) {
    let count = tables(main).count();
    let decision = if count <= engine::channels().count() {
        Decision::Unshared
    } else {
        let is_shared = LAYOUT.get(main).borrow_mut().arrange(main, has_handlers).is_some();
        Decision::Considered { has_handlers, is_shared }
    };
    STATUS.get(main).decision.set(decision);
    STATUS.get(main).is_settled.set(false);
    // SAFETY: only the steps of the commit use them, one at a time.
    unsafe { TRANSFERS.get() }.fill(Transfer::NONE);
    claims::mark_changed(main);
    claims::take_changed(main, Follower::Sharing);
    if count == 0 {
        commit::disable(Stage::PrepareLines);
    }
}

#[inline(never)]
fn update_transfers(main: Main) {
    let mut layout = LAYOUT.get(main).borrow_mut();
    // SAFETY: only the steps of the commit use them, one at a time.
    let transfers = unsafe { TRANSFERS.get() };
    let page = layout.refresh(main);
    // A gap's register can change with no word to this file.
    let columns = &layout.columns[..layout.column_count];
    let is_settled = columns.iter().all(|it| it.stale_pages == 0 && it.table.is_some());
    STATUS.get(main).is_settled.set(is_settled);
    STATUS.get(main).has_news.set(true);
    for (transfer, group) in transfers.iter_mut().zip(&layout.groups[..layout.group_count]) {
        *transfer = match group.alone {
            Some(table) => Transfer::of(group.channel, table, table.newest()),
            None => {
                let control = engine::in_widest_units(group.address, group.bytes);
                Transfer::new(
                    group.channel,
                    page + group.offset,
                    group.address,
                    group.bytes,
                    control,
                )
            }
        };
    }
}

impl Layout {
    /// Divides the tables among the channels, unless there is no need or no way.
    #[cold]
    fn arrange(&mut self, main: Main, has_handlers: bool) -> Option<()> {
        let first = tables(main).next()?;
        let mut sorted = [first; MAX_EFFECTS];
        let sorted = &mut sorted[..tables(main).count()];
        for table in tables(main) {
            let place = tables(main).filter(|other| other.target < table.target).count();
            sorted[place] = table.may_go_by_dma().then_some(table)?;
        }
        let surplus = sorted.len().saturating_sub(engine::channels().count());
        let may_bridge =
            |gap: usize| !has_handlers && claims::check_no_split_writes(main, gap..gap + 2).is_ok();
        let joined = join(sorted.iter().map(|table| table.addresses()), surplus, may_bridge)?;

        self.group_count = 0;
        self.column_count = 0;
        let mut start = 0;
        for channel in engine::channels() {
            let members = 1 + (joined >> start).trailing_ones() as usize;
            self.add_group(channel, &sorted[start..start + members])?;
            start += members;
        }
        Some(())
    }

    /// Fails if the pages have too few columns left.
    fn add_group(&mut self, channel: usize, members: &[&'static Table]) -> Option<()> {
        let addresses = members.first()?.addresses().start..members.last()?.addresses().end;
        let address = addresses.start;
        let bytes = addresses.len();
        let alone = if let [table] = *members { Some(table) } else { None };
        let offset = self.column_count * COLUMN_BYTES;
        self.groups[self.group_count] = Group { channel, address, bytes, alone, offset };
        self.group_count += 1;
        if alone.is_none() {
            for halfword in addresses.step_by(2) {
                *self.columns.get_mut(self.column_count)? = Column {
                    table: members.iter().copied().find(|it| it.addresses().contains(&halfword)),
                    address: halfword,
                    offset: offset + halfword - address,
                    stride: bytes,
                    value: 0,
                    stale_pages: 2,
                };
                self.column_count += 1;
            }
        }
        Some(())
    }

    /// Brings the page that is off screen up to date, and returns its address.
    #[inline]
    fn refresh(&mut self, main: Main) -> usize {
        self.page ^= 1;
        let page = PAGES.as_ptr().expose_provenance() + self.page * MAX_COLUMNS * COLUMN_BYTES;
        for column in &mut self.columns[..self.column_count] {
            let has_changed = match column.table {
                Some(table) => table.edited.get(),
                None => {
                    let value = registers(main).committed(column.address);
                    core::mem::replace(&mut column.value, value) != value
                }
            };
            if has_changed {
                column.stale_pages = 2;
            }
            if column.stale_pages > 0 {
                column.stale_pages -= 1;
                let (from, from_stride) = match column.table {
                    Some(table) => {
                        (table.newest() + column.address - table.target.get(), table.bytes())
                    }
                    None => ((&raw const column.value).expose_provenance(), 0),
                };
                // SAFETY: the column lies in a page that no DMA reads, and its source has a
                // halfword for every line.
                unsafe { copy_column(page + column.offset, column.stride, from, from_stride) };
            }
        }
        page
    }
}

/// Joins `count` pairs of neighbours among `targets`, which are sorted, if that is not 0 and there
/// are so many. Bit `n` of the result joins target `n` to the next. Pairs with no gap come first.
fn join(
    targets: impl Iterator<Item = Range<usize>> + Clone,
    mut count: usize,
    may_bridge: impl Fn(usize) -> bool,
) -> Option<u32> {
    let mut joined = 0;
    for gap in [0, 2] {
        for (index, (first, second)) in targets.clone().zip(targets.clone().skip(1)).enumerate() {
            // Interleaving a transform would cost more than the interrupt does.
            let are_small = first.len() <= 4 && second.len() <= 4;
            let are_neighbours = first.end + gap == second.start
                && (gap == 0 || SCROLL_REGISTERS.contains(&first.end) && may_bridge(first.end));
            if count > 0 && are_small && are_neighbours {
                joined |= 1 << index;
                count -= 1;
            }
        }
    }
    (count == 0 && joined != 0).then_some(joined)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(targets: &[(usize, usize)], count: usize, may_bridge: bool) -> Option<u32> {
        let ranges = targets.iter().map(|&(at, bytes)| mmio::IO + at..mmio::IO + at + bytes);
        join(ranges, count, |_| may_bridge)
    }

    #[test]
    fn only_as_many_are_joined_as_must_be_and_gaps_last() {
        let scrolls = [(0x10, 2), (0x14, 2), (0x16, 2), (0x40, 2)];
        let counts = [0, 1, 2, 3].map(|count| joined(&scrolls, count, true));
        assert_eq!(counts, [None, Some(0b10), Some(0b11), None]);
        assert_eq!(joined(&scrolls, 2, false), None);
    }

    #[test]
    fn no_transform_is_joined_and_no_gap_but_a_scroll_is_bridged() {
        assert_eq!(joined(&[(0x1C, 4), (0x20, 16)], 1, true), None);
        assert_eq!(joined(&[(0x26, 2), (0x2A, 2)], 1, true), None);
        assert_eq!(joined(&[(0x4C, 2), (0x50, 2)], 1, true), None);
        assert_eq!(joined(&[(0x52, 2), (0x54, 2)], 1, true), Some(1));
    }
}
