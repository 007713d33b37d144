//! The entries that have been drawn for the next frame, and their way into OAM.

use core::cell::Cell;
use core::panic::RefUnwindSafe;
use core::ptr;

use super::entry::{Entry, HIDDEN, TAG_SHIFT, TAGS};
use crate::hw::block::copy_words;
use crate::hw::mmio::OBJ_ATTR0;
use crate::rt::{Main, MainOnly};
use crate::video::commit::{self, Stage};
use crate::video::layers;

/// The entries of OAM.
pub(super) const SPRITES: usize = 128;
/// The most entries in any buffer that the list moves to.
pub(super) const LONGEST: usize = 1152;
/// What [`List::serial`] grows by, so that a matrix's number fits between two.
pub(super) const SERIAL_STEP: u32 = 32;

/// What the draws of a frame ask of the commit, a bit for each.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub(super) struct Uses(u32);

impl Uses {
    pub const NOTHING: Self = Self(0);
    pub const DEPTH: Self = Self(1);
    pub const PRIORITY: Self = Self(2);
    pub const IMPORTANCE: Self = Self(4);
    pub const BITS: u32 = 7;
    const COMBINATIONS: usize = Self::BITS as usize + 1;

    #[inline(always)]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & Self::BITS)
    }

    #[inline(always)]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }
}

/// A stretch of one buffer: [`BUFFER`], or a larger one once that has overflowed.
///
/// `first..next` holds the entries. No end lies past the buffer's.
#[derive(Debug)]
#[repr(C)]
pub(super) struct List {
    pub next: Cell<*mut Entry>,
    /// How far a draw may fill the list without asking, by what the draw [`Uses`]. It is null until
    /// that is set up for the frame, so one comparison tests for both.
    pub ends: [Cell<*mut Entry>; Uses::COMBINATIONS],
    /// The end for draws that have an importance.
    far_end: Cell<*mut Entry>,
    first: Cell<*mut Entry>,
    pub uses: Cell<Uses>,
    /// What the next frame starts with, since it is likely to draw as this one did.
    pub lasting_uses: Cell<Uses>,
    /// Tells this frame from earlier ones. It is 0 until a sprite has been loaded.
    pub serial: Cell<u32>,
    pub matrix_count: Cell<usize>,
    /// Copies the matrices to OAM. The frame's first matrix sets it, so other games do not link it.
    pub upload_matrices: Cell<Option<extern "C" fn(&List)>>,
    /// From here on [`AFFINE_TAGS`] is all zeros.
    tagged: Cell<usize>,
    /// How many entries at the end of OAM are hidden.
    hidden: Cell<usize>,
}

// A panic cannot leave it half changed, and `Sprite`, which refers to it, must stay `UnwindSafe`.
impl RefUnwindSafe for List {}

static LIST: MainOnly<List> = MainOnly::new(List {
    next: Cell::new(ptr::null_mut()),
    ends: [const { Cell::new(ptr::null_mut()) }; _],
    far_end: Cell::new(ptr::null_mut()),
    first: Cell::new(ptr::null_mut()),
    uses: Cell::new(Uses::NOTHING),
    lasting_uses: Cell::new(Uses::NOTHING),
    serial: Cell::new(0),
    matrix_count: Cell::new(0),
    upload_matrices: Cell::new(None),
    tagged: Cell::new(0),
    hidden: Cell::new(0),
});

static BUFFER: MainOnly<[Cell<Entry>; SPRITES]> =
    MainOnly::new([const { Cell::new(Entry::ZERO) }; _]);

/// The tags of affine entries, which have no bits to spare, by their place in the list.
#[crate::ewram(zeroed)]
static AFFINE_TAGS: MainOnly<[Cell<u8>; LONGEST]> = MainOnly::new([const { Cell::new(0) }; _]);

#[inline(always)]
pub(super) fn list(main: Main) -> &'static List {
    LIST.get(main)
}

/// Makes sprites a part of every commit.
pub(super) fn start(main: Main) -> &'static List {
    let list = list(main);
    if !list.has_started() {
        list.begin_frame();
    }
    layers::use_sprites(main);
    commit::enable(Stage::Sprites, upload);
    list
}

impl List {
    #[inline(always)]
    pub fn main(&self) -> Main {
        // SAFETY: only the main program can reach a `List`.
        unsafe { Main::assume() }
    }

    /// Whether a sprite has ever been loaded. Until then the list has no buffer.
    #[inline(always)]
    pub fn has_started(&self) -> bool {
        self.first.get().addr() != 0
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.index_of(self.next.get())
    }

    #[inline(always)]
    pub fn end_for(&self, uses: Uses) -> *mut Entry {
        self.ends[uses.0 as usize % Uses::COMBINATIONS].get()
    }

    /// Notes that the commit is set up for draws that use this.
    #[inline(always)]
    pub fn admit(&self, uses: Uses) {
        self.uses.set(self.uses.get().with(uses));
        let end = if uses.contains(Uses::IMPORTANCE) { &self.far_end } else { &self.ends[0] };
        self.ends[uses.0 as usize % Uses::COMBINATIONS].set(end.get());
    }

    #[inline(always)]
    pub fn index_of(&self, entry: *mut Entry) -> usize {
        entry.addr().wrapping_sub(self.first.get().addr()) / size_of::<Entry>()
    }

    #[inline(always)]
    pub fn entries(&self) -> &'static [Cell<Entry>] {
        if !self.has_started() {
            return &[];
        }
        // SAFETY: they lie in one of the static buffers, which are made of cells.
        unsafe { core::slice::from_raw_parts(self.first.get().cast(), self.len()) }
    }

    #[inline(always)]
    pub fn has_overflowed(&self) -> bool {
        self.first.get().cast_const() != self.own_buffer().as_ptr().cast()
    }

    #[inline(always)]
    pub fn own_buffer(&self) -> &'static [Cell<Entry>; SPRITES] {
        BUFFER.get(self.main())
    }

    /// Makes the list the first `len` entries of `buffer`, with room for `room` more, or for
    /// `far_room` more that have an importance.
    #[inline(always)]
    pub fn place_in(
        &self,
        buffer: &'static [Cell<Entry>],
        len: usize,
        room: usize,
        far_room: usize,
    ) {
        let first = buffer.as_ptr().cast::<Entry>().cast_mut();
        let at = |index: usize| first.wrapping_add(index.min(buffer.len()));
        self.first.set(first);
        self.next.set(at(len));
        self.set_ends(at(len + room), at(len + far_room));
    }

    /// Has the next draw ask for room.
    pub fn close(&self) {
        self.set_ends(self.next.get(), self.next.get());
    }

    #[inline(always)]
    fn set_ends(&self, end: *mut Entry, far_end: *mut Entry) {
        for end in &self.ends[1..] {
            // SAFETY: it is a cell. Plain stores would become a call that takes four times as long.
            unsafe { end.as_ptr().write_volatile(ptr::null_mut()) };
        }
        self.ends[0].set(end);
        self.far_end.set(far_end);
    }

    #[inline(always)]
    pub fn affine_tags(&self) -> &'static [Cell<u8>; LONGEST] {
        AFFINE_TAGS.get(self.main())
    }

    /// The tags of `entry`, which is the list's `index`th.
    #[inline(always)]
    pub fn tags(&self, index: usize, entry: Entry) -> u32 {
        if !entry.is_affine() {
            entry.geometry & TAGS
        } else if index < LONGEST {
            (self.affine_tags()[index].get() as u32) << TAG_SHIFT
        } else {
            0
        }
    }

    /// Gives the affine entry at `index` its tags.
    #[inline(always)]
    pub fn tag_affine(&self, index: usize, tags: u32) {
        if index < LONGEST {
            self.affine_tags()[index].set((tags >> TAG_SHIFT) as u8);
            if index >= self.tagged.get() {
                self.tagged.set(index + 1);
            }
        }
    }

    /// Clears the tags from `index` on, so that an untagged affine entry need write none.
    #[inline(never)]
    pub fn untag_from(&self, index: usize) {
        if let Some(stale) = self.affine_tags().get(index..self.tagged.get()) {
            stale.iter().for_each(|tags| tags.set(0));
            self.tagged.set(index);
        }
    }

    /// Removes the entries that `is_gone` picks.
    pub fn remove(&self, is_gone: &dyn Fn(Entry) -> bool) {
        let entries = self.entries();
        let mut kept = 0;
        for (index, entry) in entries.iter().map(Cell::get).enumerate() {
            if !is_gone(entry) {
                entries[kept].set(entry);
                let tags = self.affine_tags();
                tags[kept].set(tags[index].get());
                kept += 1;
            }
        }
        self.next.set(self.first.get().wrapping_add(kept));
        self.untag_from(kept);
    }

    /// The entries of OAM that the latest upload left on show.
    pub fn shown(&self) -> usize {
        if self.serial.get() > SERIAL_STEP { SPRITES - self.hidden.get() } else { 0 }
    }

    /// Empties the list, and has this commit's upload write nothing but the matrices.
    pub fn hand_over_oam(&self) {
        self.place_in(self.own_buffer(), 0, 0, 0);
        self.hidden.set(SPRITES);
    }

    /// Has the next upload count on no entry of OAM being hidden.
    pub fn take_back_oam(&self) {
        self.hidden.set(0);
    }

    #[inline(always)]
    fn begin_frame(&self) {
        self.place_in(self.own_buffer(), 0, SPRITES, SPRITES);
        self.uses.set(Uses::NOTHING);
        self.admit(self.lasting_uses.replace(Uses::NOTHING));
        self.serial.set(self.serial.get().wrapping_add(SERIAL_STEP));
    }
}

fn upload(main: Main) {
    let list = list(main);
    let count = list.len().min(SPRITES);
    let oam = OBJ_ATTR0.index(0).as_mut_ptr().cast::<Entry>();
    // SAFETY: OAM holds 128 entries, and the list `count`.
    unsafe {
        copy_words(oam.cast(), list.first.get().cast(), 2 * count);
        for stale in count..SPRITES - list.hidden.replace(SPRITES - count) {
            oam.add(stale).cast::<u32>().write_volatile(HIDDEN);
        }
    }
    if let Some(upload_matrices) = list.upload_matrices.take() {
        upload_matrices(list);
        if list.tagged.get() != 0 {
            list.untag_from(0);
        }
    }
    list.begin_frame();
}
