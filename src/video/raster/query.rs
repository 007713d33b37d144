//! What the next frame will show, for the parts of the SDK above the raster effects.

use super::plan::plan;
use super::table::{self, Table};
use super::{LINES, claims};
use crate::hw::mmio;
use crate::math::{BgAffine, Fixed, vec2};
use crate::rt::Main;
use crate::video::registers::registers;

/// The transform that the next commit gives `line` of the affine background `index`, with its
/// origin at the start of that line. Splits are not counted.
pub(crate) fn transform_of_line(main: Main, index: usize, line: usize) -> BgAffine {
    let address = mmio::BG2PA.as_usize() + size_of::<BgAffine>() * (index & 1);
    let is_its_own =
        |table: &&Table| table.addresses() == (address..address + size_of::<BgAffine>());
    if let Some(table) = table::tables(main).find(is_its_own) {
        // SAFETY: the page holds a value for each line, and any bits are a transform.
        return unsafe { &*(table.newest() as *const [BgAffine; LINES]) }[line];
    }
    let halfwords: [u16; 8] = core::array::from_fn(|n| registers(main).committed(address + 2 * n));
    // SAFETY: any bits are a transform.
    let screen: BgAffine = unsafe { core::mem::transmute(halfwords) };
    let (matrix, line) = (screen.matrix(), line as i32);
    let down = vec2(Fixed::from(matrix.pb) * line, Fixed::from(matrix.pd) * line);
    BgAffine::wrapping(matrix, screen.origin() + down)
}

/// The cycles of HBlank that a line event may take for its writes, on a line with no split.
pub(crate) fn spare_hblank_cycles(main: Main, has_handler: bool) -> u32 {
    claims::budget(main).spare(has_handler)
}

/// Calls `visit` with each line in whose HBlank a split writes, perhaps more than once.
pub(crate) fn for_each_split_hblank(main: Main, visit: impl FnMut(usize)) {
    let plan = plan(main).borrow();
    let on_screen = plan.writes().iter().filter(|write| (1..LINES as i32).contains(&write.line));
    on_screen.map(|write| write.line as usize - 1).for_each(visit);
}
