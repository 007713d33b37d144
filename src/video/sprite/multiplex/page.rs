//! A frame's multiplexed sprites, and when each is written to OAM.

use core::ops::Range;

use super::super::entry::{AFFINE, Entry, HIDDEN, TAGS};
use super::super::list::{LONGEST, SPRITES};
use crate::rt::Main;
use crate::rt::irq::{self, Interrupt, NO_LINE};
use crate::video::raster::{LINES, query};

pub(super) const BAND_LINES: usize = 8;
pub(super) const BANDS: usize = LINES / BAND_LINES;
/// It also has the sprites of band 0. VBlank writes them all, since nothing lies above them.
pub(super) const TOP_BAND: usize = 1;
const MOST_IN_BAND: usize = 96;

/// `burst.s` loads and writes this many records at a time.
pub(super) const GROUP: usize = 4;
pub(super) const MOST_GROUPS: usize = 5;
/// The cycles of HBlank that the first group takes, which is loaded beforehand, and each further one.
const FIRST_GROUP_CYCLES: u32 = 20;
const GROUP_CYCLES: u32 = 34;

/// The records that one HBlank writes.
#[derive(Clone, Copy)]
#[repr(C)]
pub(super) struct Burst {
    /// It is [`NO_LINE`] after the last.
    pub line: u16,
    /// The last line whose HBlank is early enough.
    pub deadline: u8,
    pub groups: u8,
    pub records: *const Entry,
}

/// A *record* is an entry whose depth is replaced by the offset in OAM of its slot's end.
#[repr(C)]
pub(super) struct Page {
    pub bursts: [Burst; LINES],
    /// How many records each band has.
    lens: [u8; BANDS],
    records: [Entry; SPRITES + (BANDS - TOP_BAND - 1) * MOST_IN_BAND],
}

impl Page {
    pub const EMPTY: Self = Self {
        bursts: [Burst { line: 0, deadline: 0, groups: 0, records: core::ptr::null() }; _],
        lens: [0; _],
        records: [Entry::ZERO; _],
    };

    /// The room for a band's records.
    #[inline(always)]
    const fn room_of(band: usize) -> Range<usize> {
        if band <= TOP_BAND {
            return 0..SPRITES;
        }
        let start = SPRITES + (band - TOP_BAND - 1) * MOST_IN_BAND;
        start..start + MOST_IN_BAND
    }

    #[inline(always)]
    pub fn first_record(&mut self, band: usize) -> *mut Entry {
        (&raw mut self.records).cast::<Entry>().wrapping_add(Self::room_of(band).start)
    }

    #[inline(always)]
    pub fn top_records(&self) -> (*const Entry, usize) {
        ((&raw const self.records).cast(), self.lens[TOP_BAND] as usize)
    }

    /// Room for sorting, until the page is planned.
    pub fn scratch(&mut self) -> &mut [Entry] {
        &mut self.records[..LONGEST]
    }

    /// The records that show, with no tags.
    pub fn sprites(&self) -> impl Iterator<Item = Entry> {
        let band = |band: usize| &self.records[Self::room_of(band)][..self.lens[band].into()];
        let records = (TOP_BAND..BANDS).flat_map(band);
        records.filter(|record| record.geometry & (AFFINE | HIDDEN) != HIDDEN).map(|&record| {
            let tags = if record.is_affine() { 0 } else { TAGS };
            Entry { geometry: record.geometry & !tags, ..record }
        })
    }

    /// Ends each band at its one of `ends`, and shares its records out over its HBlanks. The
    /// earliest are taken, so that a burst which is held up can still be in time.
    pub fn schedule(&mut self, ends: impl Iterator<Item = *mut Entry>, hblanks: &HBlanks) {
        let mut count = 0;
        for (band, end) in (0..BANDS).zip(ends).skip(TOP_BAND) {
            let mut records = self.first_record(band);
            let len = (end.addr() - records.addr()) / size_of::<Entry>();
            self.lens[band] = len as u8;
            if band == TOP_BAND {
                continue;
            }
            // A group is filled up with the record before, which does no harm a second time.
            for place in len..len.next_multiple_of(GROUP) {
                // SAFETY: a band's room is whole groups, and `place` is not 0.
                unsafe { *records.add(place) = *records.add(place - 1) };
            }
            let mut left = len.div_ceil(GROUP);
            let (mut line, deadline) = HBlanks::before(band);
            let mut taken = hblanks.taken[band];
            // The band's capacity sees to it that the lines do not run out.
            while left > 0 {
                if taken & 1 == 0 {
                    let groups = left.min(hblanks.groups);
                    self.bursts[count] = Burst { line, deadline, groups: groups as u8, records };
                    count += 1;
                    records = records.wrapping_add(groups * GROUP);
                    left -= groups;
                }
                taken >>= 1;
                line += 1;
            }
        }
        self.bursts[count].line = NO_LINE as u16;
        self.bursts[count].deadline = u8::MAX;
    }
}

/// What the raster effects of the next frame leave of its HBlanks.
pub(super) struct HBlanks {
    /// How many groups one can write.
    groups: usize,
    /// For each band, a bit for each of its HBlanks that a split has.
    taken: [u8; BANDS + 1],
}

impl HBlanks {
    pub fn next(main: Main) -> Self {
        let has_handler = irq::dispatcher().wanted_by_game() & Interrupt::HBlank.bit() != 0;
        let cycles = query::spare_hblank_cycles(main, has_handler);
        let further = cycles.saturating_sub(FIRST_GROUP_CYCLES) / GROUP_CYCLES;
        let mut taken = [0; _];
        query::for_each_split_hblank(main, |line| {
            let (band, bit) = Self::locate(line);
            if let Some(taken) = taken.get_mut(band) {
                *taken |= bit;
            }
        });
        Self { groups: MOST_GROUPS.min(1 + further as usize), taken }
    }

    /// The first and the last line in whose HBlank a band's sprites are written. A console prepares
    /// a line's sprites during the line before, so the last is two above the band.
    const fn before(band: usize) -> (u16, u8) {
        let top = band * BAND_LINES;
        ((top - BAND_LINES - 1) as u16, (top - 2) as u8)
    }

    /// The band that a line's HBlank serves, and its bit there.
    const fn locate(line: usize) -> (usize, u8) {
        ((line + 1) / BAND_LINES + 1, 1 << ((line + 1) % BAND_LINES))
    }

    /// How many sprites can start in a band below the top one.
    pub fn capacity(&self, band: usize) -> usize {
        let mut lines = BAND_LINES;
        let mut taken = self.taken[band];
        while taken != 0 {
            taken &= taken - 1;
            lines -= 1;
        }
        MOST_IN_BAND.min(lines * self.groups * GROUP)
    }
}
