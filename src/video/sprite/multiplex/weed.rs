//! Hides records of a planned page: the rest of a picture that lost a part, and then pictures on
//! lines that the hardware has no time for, the least important and the farthest back first.

use core::cell::Cell;

use super::super::entry::{
    self, CONTINUES, DEPTH, DEPTH_SHIFT, EXPENDABLE, Entry, IMPORTANCE, PINNED,
};
use super::super::list::List;
use super::page::{Page, TOP_BAND};
use super::plan::{LEFT_OUT, MARGIN, OFF_SCREEN, Planner, span};
use crate::video::HEIGHT;

/// The hardware's cycles for the sprites of one line, without and with HBlank left free.
const LINE_CYCLES: i32 = 1210;
const SHORT_LINE_CYCLES: i32 = 954;
/// What it takes to pass over a slot that is not on the line.
pub(super) const SCAN_CYCLES: i32 = 2;
/// What an affine sprite takes beside twice its width. Any other takes its width.
pub(super) const AFFINE_CYCLES: i32 = 10;

/// Which pictures a pass hides.
#[derive(Clone, Copy)]
enum Pass {
    Broken,
    /// Those of this importance that touch a line with too many cycles.
    Crowding(u32),
}

struct Weeder<'a> {
    list: &'a List,
    runs: &'a [Cell<Entry>],
    /// The page's first record. Its others lie less than 64 KiB on.
    records: *mut Entry,
    sizes: &'a [[u8; 4]; 12],
    /// For each line of the screen, how many cycles too many its sprites take.
    excess: &'a mut [i32],
    /// No line outside these has too many.
    first_crowded: i32,
    last_crowded: i32,
    /// How many have.
    crowded: usize,
    /// How many records have been hidden that are not expendable.
    hidden: usize,
}

/// Returns how many records it hid that are not expendable.
pub(super) fn weed(
    planner: &mut Planner,
    list: &List,
    runs: &[Cell<Entry>],
    page: &mut Page,
    slots: u32,
    reuses_slots: bool,
) -> usize {
    let cycles = if reuses_slots { SHORT_LINE_CYCLES } else { LINE_CYCLES };
    let (above, lines) = planner.line_cycles.split_at_mut(MARGIN);
    let before = above.iter().sum::<i32>() + SCAN_CYCLES * slots as i32 - cycles;
    let mut weeder = Weeder {
        list,
        runs,
        records: page.first_record(TOP_BAND),
        sizes: &planner.sizes,
        excess: &mut lines[..HEIGHT as usize],
        first_crowded: 0,
        last_crowded: 0,
        crowded: 0,
        hidden: 0,
    };
    weeder.add_up(before);
    if planner.may_be_broken != 0 {
        weeder.run(Pass::Broken);
    }
    for importance in [EXPENDABLE, 0, PINNED] {
        if weeder.crowded != 0 {
            weeder.run(Pass::Crowding(importance));
        }
    }
    weeder.hidden
}

impl Weeder<'_> {
    /// Turns each line's change from the one before into its own excess.
    #[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.multiplex_lines"))]
    #[cfg_attr(target_os = "none", instruction_set(arm::a32))]
    #[inline(never)]
    fn add_up(&mut self, mut excess: i32) {
        let mut line = 0;
        while line < self.excess.len() {
            excess = excess.wrapping_add(self.excess[line]);
            self.excess[line] = excess;
            if excess > 0 {
                core::hint::cold_path();
                self.first_crowded =
                    if self.crowded == 0 { line as i32 } else { self.first_crowded };
                self.last_crowded = line as i32;
                self.crowded = self.crowded.wrapping_add(1);
            }
            line += 1;
        }
    }

    /// Goes through the pictures from the back.
    #[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.multiplex_weed"))]
    #[cfg_attr(target_os = "none", instruction_set(arm::a32))]
    #[inline(never)]
    fn run(&mut self, pass: Pass) {
        let entries = self.list.entries();
        let mut runs = self.runs;
        while let [others @ .., run] = runs {
            runs = others;
            let (start, mut end) = span(run.get());
            let mut index = if end <= entries.len() { end } else { start };
            let mut is_doomed = false;
            while index > start {
                index -= 1;
                let entry = entries[index].get();
                let tags = self.list.tags(index, entry);
                is_doomed |= match pass {
                    Pass::Broken => entry.look >> DEPTH_SHIFT == LEFT_OUT,
                    Pass::Crowding(importance) => {
                        tags & IMPORTANCE == importance && self.is_on_crowded_line(entry)
                    }
                };
                if tags & CONTINUES != 0 {
                    continue;
                }
                if is_doomed {
                    while end > index {
                        end -= 1;
                        self.hide(&entries[end], tags);
                    }
                    if matches!(pass, Pass::Crowding(_)) && self.crowded == 0 {
                        return;
                    }
                }
                end = index;
                is_doomed = false;
            }
        }
    }

    /// An entry's first line, the one after its last, and its cycles on each, as `plan.s` has them.
    #[inline(always)]
    fn lines_of(&self, entry: Entry) -> (i32, i32, i32) {
        let index = ((entry.geometry >> 12) & 12 | entry.geometry >> 30) as usize;
        let [width, height, ..] = self.sizes[if index < 12 { index } else { 0 }];
        let (mut cycles, mut height) = (width as i32, height as i32);
        if entry.is_affine() {
            let doubled = (entry.geometry & entry::DOUBLE_SIZE != 0) as u32;
            cycles = AFFINE_CYCLES + 2 * (cycles << doubled);
            height <<= doubled;
        }
        let y = entry.geometry as u8 as i32;
        let top = if y + height > 256 { y - 256 } else { y };
        (top, top + height, cycles - SCAN_CYCLES)
    }

    #[inline(always)]
    fn is_on_crowded_line(&self, entry: Entry) -> bool {
        if !has_record(entry) {
            return false;
        }
        let (top, bottom, _) = self.lines_of(entry);
        let mut line = if top > self.first_crowded { top } else { self.first_crowded };
        while line < bottom && line <= self.last_crowded {
            if (line as usize) < self.excess.len() && self.excess[line as usize] > 0 {
                return true;
            }
            line += 1;
        }
        false
    }

    #[inline(always)]
    fn hide(&mut self, place: &Cell<Entry>, tags: u32) {
        let entry = place.get();
        if !has_record(entry) {
            return;
        }
        let end = ((entry.look >> DEPTH_SHIFT) as u16).wrapping_sub(self.records.addr() as u16);
        // SAFETY: the planner left the low half of the address of the record's end in the entry.
        unsafe { (*self.records.byte_add(end as usize).sub(1)).geometry = entry::HIDDEN };
        place.set(Entry { look: entry.look & !DEPTH | LEFT_OUT << DEPTH_SHIFT, ..entry });
        self.hidden = self.hidden.wrapping_add((tags & EXPENDABLE == 0) as usize);
        let (top, bottom, cycles) = self.lines_of(entry);
        let mut line = if top > 0 { top as usize } else { 0 };
        while (line as i32) < bottom && line < self.excess.len() {
            let excess = self.excess[line];
            self.excess[line] = excess.wrapping_sub(cycles);
            self.crowded = self.crowded.wrapping_sub((excess > 0 && excess <= cycles) as usize);
            line += 1;
        }
    }
}

#[inline(always)]
const fn has_record(entry: Entry) -> bool {
    !matches!(entry.look >> DEPTH_SHIFT, LEFT_OUT | OFF_SCREEN)
}
