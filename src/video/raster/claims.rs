//! Which effects may run together, and for how long.
//!
//! An effect claims the addresses that it writes, and its share of HBlank. A claim is refused if
//! either is taken, and ends with the palette or the background that its target names.

use core::cell::Cell;
use core::ops::Range;

use super::budget::{Budget, Carrier};
use super::owner::{self, Owner};
use super::plan::{Plan, plan};
use super::table::{self, Table, UNUSED, tables};
use super::target::PALETTE;
use super::{RasterError, Target, Value};
use crate::math::BgAffine;
use crate::rt::{Main, MainOnly};
use crate::video::{Color, Layers, layers, palette};

/// Refuses addresses that a split writes, and else gives the most writes that splits have on a line.
type SplitClaims = fn(Main, Range<usize>) -> Result<u32, RasterError>;

struct Claims {
    /// The first split sets it, so other games do not link it.
    splits: Cell<Option<SplitClaims>>,
    /// For each `Follower`, whether anything has changed since it last asked.
    changed: [Cell<bool>; 2],
}

static CLAIMS: MainOnly<Claims> =
    MainOnly::new(Claims { splits: Cell::new(None), changed: [const { Cell::new(false) }; _] });

/// Whether anything but a table of backdrop colours has ever made a claim. The compiler can tell
/// when a game never sets it, and then leaves out the checks of one effect against another.
#[crate::ewram(zeroed)]
static MAY_COMBINE: MainOnly<Cell<bool>> = MainOnly::new(Cell::new(false));

/// Those who plan by the claims and the lent channels, and keep their plan while those stay the same.
#[derive(Clone, Copy)]
pub(super) enum Follower {
    Sharing,
    Channels,
}

#[inline(always)]
pub(super) fn mark_changed(main: Main) {
    CLAIMS.get(main).changed.iter().for_each(|changed| changed.set(true));
}

#[inline(always)]
pub(super) fn take_changed(main: Main, follower: Follower) -> bool {
    CLAIMS.get(main).changed[follower as usize].take()
}

/// Checks that `target` can have an effect, and sees to it that the effect ends with its owner.
#[inline(always)]
pub(super) fn follow<T: Value>(main: Main, target: Target<T>) -> Result<(), RasterError> {
    if target.owner.is_dropped(main) {
        return Err(RasterError::OwnerDropped);
    }
    if let Owner::Background(layer) = target.owner {
        let is_transform = size_of::<T>() == size_of::<BgAffine>();
        if layers::is_affine(main, layer) != is_transform {
            return Err(RasterError::WrongLayer);
        }
        follow_backgrounds(main);
    }
    if target.address > PALETTE {
        follow_palettes(main);
    }
    Ok(())
}

/// Keeps an effect from colouring the next owner of its entries.
pub(super) fn follow_palettes(main: Main) {
    palette::END_RASTER.get(main).set(Some(|main, entries| {
        // No palette owns the backdrop.
        let address = |entry: u16| PALETTE + 2 * usize::from(entry.max(1));
        let addresses = address(entries.start)..address(entries.end);
        table::unlink(main, |table| addresses.contains(&table.target.get()));
        plan(main).borrow_mut().remove(&|write| addresses.contains(&write.address));
        owner::count_freed(main, entries);
        mark_changed(main);
    }));
}

/// Keeps an effect from moving or hiding the next background to have its layer.
pub(super) fn follow_backgrounds(main: Main) {
    layers::END_RASTER.get(main).set(Some(|main, layer: Layers| {
        table::unlink(main, |table| table.layer.get().overlaps(layer));
        plan(main).borrow_mut().forget_background(layer);
        mark_changed(main);
    }));
}

#[inline(always)]
fn check_apart(wanted: &Range<usize>, taken: Range<usize>) -> Result<(), RasterError> {
    if wanted.start < taken.end && taken.start < wanted.end {
        return Err(RasterError::TargetTaken(wanted.start.max(taken.start) as u32));
    }
    Ok(())
}

#[inline]
fn check_no_table_writes(main: Main, addresses: &Range<usize>) -> Result<(), RasterError> {
    tables(main).try_for_each(|table| check_apart(addresses, table.addresses()))
}

/// Refuses addresses that a split writes, and else gives the most writes that splits have on a line.
#[inline]
pub(super) fn check_no_split_writes(
    main: Main,
    addresses: Range<usize>,
) -> Result<u32, RasterError> {
    CLAIMS.get(main).splits.get().map_or(Ok(0), |check| check(main, addresses))
}

/// What the per-line effects take of HBlank.
#[inline]
pub(super) fn budget(main: Main) -> Budget {
    let mut budget = Budget::default();
    let mut next_carrier = Carrier::Dma;
    for table in tables(main) {
        let carrier = if table.may_go_by_dma() { next_carrier } else { Carrier::Interrupt };
        budget.add(table.bytes() as u32, table.is_in_ewram(), carrier);
        next_carrier = Carrier::Interrupt;
    }
    budget
}

/// Gives `table` its target, and puts it in the list.
#[inline(always)]
pub(super) fn claim<T: Value>(
    main: Main,
    table: &'static Table,
    target: Target<T>,
) -> Result<(), RasterError> {
    let may_combine = MAY_COMBINE.get(main);
    if target.address != PALETTE || size_of::<T>() != size_of::<Color>() {
        may_combine.set(true);
    }
    if may_combine.get() {
        claim_among_others(main, table, target.address)
    } else {
        claim_backdrop_alone(main, table)
    }
}

/// Any table in the list has the backdrop too, and HBlank always has time for one colour.
fn claim_backdrop_alone(main: Main, table: &'static Table) -> Result<(), RasterError> {
    if tables(main).next().is_some() {
        return Err(RasterError::TargetTaken(PALETTE as u32));
    }
    table.target.set(PALETTE);
    table.link(main);
    mark_changed(main);
    Ok(())
}

fn claim_among_others(
    main: Main,
    table: &'static Table,
    address: usize,
) -> Result<(), RasterError> {
    let addresses = address..address + table.bytes();
    check_no_table_writes(main, &addresses)?;
    let split_writes = check_no_split_writes(main, addresses)?;
    table.target.set(address);
    table.link(main);
    mark_changed(main);
    budget(main).check(split_writes).inspect_err(|_| release(main, table))
}

/// Ends a table's effect, if its owner has not, and frees the table for another.
pub(super) fn release(main: Main, table: &Table) {
    table::unlink(main, |other| core::ptr::eq(other, table));
    table.target.set(UNUSED);
    mark_changed(main);
}

/// Has per-line effects checked against the splits from now on.
pub(super) fn include_splits(main: Main) {
    MAY_COMBINE.get(main).set(true);
    CLAIMS.get(main).splits.set(Some(|main, addresses| {
        let plan = plan(main).borrow();
        plan.writes().iter().try_for_each(|write| check_apart(&addresses, write.addresses()))?;
        Ok(plan.most_together())
    }));
}

/// Checks that HBlank has time for the splits of `plan` beside the per-line effects.
pub(super) fn check_time(main: Main, plan: &Plan) -> Result<(), RasterError> {
    budget(main).check(plan.most_together())
}

/// Checks a plan that has gained writes.
pub(super) fn check_plan(main: Main, plan: &Plan) -> Result<(), RasterError> {
    mark_changed(main);
    plan.writes().iter().try_for_each(|write| check_no_table_writes(main, &write.addresses()))?;
    check_time(main, plan)
}
