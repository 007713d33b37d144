//! Getting each change of a text on screen whole, at the next commit.
//!
//! A change takes the first of these ways that is open to it:
//!
//! 1. While the text is not on screen, it is drawn in place.
//! 2. What it alters goes through the draw queue.
//! 3. It is drawn in a *draft*, a copy of the text in free VRAM. The commit copies the draft back,
//!    which takes none of the queue's room, and then frees it.
//! 4. If it replaces everything, the text's earlier changes are taken back out of the queue, and it
//!    goes through that as it would for an empty text.

use super::canvas::{Canvas, Output};
use super::layout::Line;
use super::sheet::{Digests, FAR, Pen, Sheet};
use super::{Style, TextError};
use crate::math::{Vec2, vec2};
use crate::rt::Main;
use crate::video::VideoError;
use crate::video::allocator::Request;
use crate::video::queue::{self, Load, Source, Write};
use crate::video::vram::{self, END, UNIT, Vram};

/// A text of more bytes than this would fill the draw queue, unless much of it is unchanged.
const LONG_TEXT: usize = 320;

/// A change. It may run several times, each from the same pen.
type Edit<'a> = &'a dyn Fn(&Sheet, &mut Output, &mut Pen, &mut Digests) -> Result<(), TextError>;

/// Whether a change keeps what the text shows.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Adds,
    Replaces,
}

#[derive(Debug)]
pub(super) struct Page {
    main: Main,
    pub sheet: Sheet,
    pub pen: Pen,
    digests: Digests,
    /// While the count of commits is this, changes go straight to VRAM that is not on screen.
    hidden_frame: u32,
    /// How far that VRAM is from the canvas: 0 for a new text, and otherwise that of the draft.
    hidden_offset: isize,
}

impl Page {
    /// Fills the canvas with paper at once.
    ///
    /// # Safety
    ///
    /// The canvas must be VRAM that was taken since the latest commit, and be kept while the page
    /// is.
    pub unsafe fn new(main: Main, canvas: Canvas, style: Style<'_>) -> Self {
        let sheet = Sheet::new(canvas, Style { palette: None, ..style });
        // SAFETY: the caller vouches for it.
        unsafe { Write::new(canvas.whole(), Source::Fill(sheet.painter.paper)).perform() };
        let (hidden_frame, _) = queue::screen(main);
        let pen = sheet.home();
        Self { main, sheet, pen, digests: Digests::default(), hidden_frame, hidden_offset: 0 }
    }

    /// Adds `text` at the pen.
    pub fn append(&mut self, text: &str) -> Result<(), TextError> {
        self.add(&|sheet, output, pen, _| sheet.append(output, pen, text))
    }

    /// Adds `line`, which has been laid out at the pen.
    pub fn add_line(&mut self, line: &Line) -> Result<(), TextError> {
        self.add(&|sheet, output, pen, _| Ok(sheet.add_line(output, pen, line)?))
    }

    #[inline(never)]
    fn add(&mut self, edit: Edit) -> Result<(), TextError> {
        self.digests.forget();
        self.apply(Scope::Adds, edit)
    }

    /// Replaces everything with `text`.
    #[inline(never)]
    pub fn replace(&mut self, text: &str) -> Result<(), TextError> {
        if text.is_empty() {
            self.clear();
            return Ok(());
        }
        let edit: Edit = &|sheet, output, pen, digests| sheet.rewrite(output, pen, digests, text);
        if text.len() > LONG_TEXT && self.hidden().is_none() {
            return self.apply_large(Scope::Replaces, edit);
        }
        self.apply(Scope::Replaces, edit)
    }

    /// As [`replace`](Self::replace) after an earlier one, whose text shares its first `same`
    /// bytes.
    #[inline(never)]
    pub fn replace_end(&mut self, text: &str, same: usize) -> Result<(), TextError> {
        if self.hidden().is_none() {
            let Self { sheet, pen, .. } = self;
            let queued = queue::write(self.main, |queue| {
                sheet.rewrite_end(&mut Output::Queue(queue), pen, text, same).ok_or(())
            });
            if queued.is_ok() {
                self.digests.forget();
                return Ok(());
            }
        }
        self.replace(text)
    }

    /// Changes the ink for what is written from now on.
    pub fn set_ink(&mut self, index: u8) {
        self.pen.nib.ink = None;
        self.sheet.set_ink(index);
    }

    /// Moves the pen to `position`, where later lines start too.
    pub fn set_pen(&mut self, position: Vec2<i32>) {
        let pen = &mut self.pen;
        pen.origin = vec2(position.x.clamp(-FAR, FAR), position.y.clamp(-FAR, FAR));
        pen.left = pen.origin.x;
        pen.nib.x = 0;
        pen.is_scattered = true;
        self.digests.forget();
    }

    /// Removes everything.
    pub fn clear(&mut self) {
        if self.pen.inked.columns().is_empty() {
            self.pen = self.sheet.home();
        } else {
            self.clear_for(Load::NONE);
        }
    }

    /// Removes everything, and leaves room in the queue for a change that takes `then`.
    #[inline(never)]
    fn clear_for(&mut self, then: Load) {
        let inked = core::mem::replace(&mut self.pen, self.sheet.home()).inked;
        self.digests.forget();
        let canvas = &self.sheet.canvas;
        let paper = self.sheet.painter.paper;
        if let Some(offset) = self.hidden() {
            // SAFETY: the area is the canvas's.
            let _never_full = unsafe { Output::Direct(offset).fill(canvas.whole(), paper) };
            return;
        }
        // SAFETY: each area is the canvas's, whose queued writes have been taken back.
        let wipe = |area| unsafe { queue::wipe(self.main, area, paper, then) };
        // With its changes taken back, the text may have ink wherever it had at the latest commit.
        if queue::take_back(self.main, canvas.addresses()) || canvas.band < canvas.height {
            wipe(canvas.whole());
        } else {
            let _never_full =
                canvas.for_each_area(inked.columns(), inked.rows(), &mut |area, _| {
                    wipe(area);
                    Ok(())
                });
        }
    }

    /// How far from the canvas its changes can go straight to VRAM, if they can.
    #[inline(always)]
    fn hidden(&self) -> Option<isize> {
        match queue::screen(self.main) {
            (_, true) => Some(0),
            (frame, _) => (frame == self.hidden_frame).then_some(self.hidden_offset),
        }
    }

    /// Does all of `edit`, or none of it.
    #[inline(always)]
    fn apply(&mut self, scope: Scope, edit: Edit) -> Result<(), TextError> {
        if let Some(offset) = self.hidden() {
            return self.apply_directly(offset, edit);
        }
        match self.queue(edit) {
            Err(TextError::QueueFull | TextError::TooLarge) => self.apply_large(scope, edit),
            result => result,
        }
    }

    #[inline(always)]
    fn queue(&mut self, edit: Edit) -> Result<(), TextError> {
        let before = self.pen;
        queue::write(self.main, |queue| {
            edit(&self.sheet, &mut Output::Queue(queue), &mut self.pen, &mut self.digests)
        })
        .inspect_err(|_| {
            self.pen = before;
            self.digests.forget();
        })
    }

    /// What `edit` would take of the queue from `pen`, and where it would leave that, unless it
    /// fails for another reason.
    #[inline(never)]
    fn try_out(&mut self, mut pen: Pen, edit: Edit) -> Result<(Load, Pen), TextError> {
        let mut load = Load::NONE;
        edit(&self.sheet, &mut Output::Trial(&mut load), &mut pen, &mut self.digests)?;
        Ok((load, pen))
    }

    #[inline(never)]
    fn apply_directly(&mut self, offset: isize, edit: Edit) -> Result<(), TextError> {
        // What is drawn in place cannot be undone.
        self.try_out(self.pen, edit)?;
        edit(&self.sheet, &mut Output::Direct(offset), &mut self.pen, &mut self.digests)
    }

    /// For a change that the queue has refused, or is likely to.
    #[inline(never)]
    fn apply_large(&mut self, scope: Scope, edit: Edit) -> Result<(), TextError> {
        let (mut load, pen) = self.try_out(self.pen, edit)?;
        if load.is_none() {
            self.pen = pen;
            return Ok(());
        }
        if !(queue::load(self.main) + load).fits() {
            let others = queue::load_without(self.main, self.sheet.canvas.addresses());
            let Err(no_draft) = self.start_draft(others) else {
                let mut draft = Output::Direct(self.hidden_offset);
                return edit(&self.sheet, &mut draft, &mut self.pen, &mut self.digests);
            };
            if scope == Scope::Replaces {
                self.digests.forget();
                (load, _) = self.try_out(self.sheet.home(), edit)?;
            }
            if scope == Scope::Adds || !(others + load).fits() {
                return Err(if load.fits() { TextError::QueueFull } else { no_draft });
            }
            self.clear_for(load);
        }
        self.queue(edit)
    }

    /// Copies the text to a draft, and queues the copy back in place of its other changes. `others`
    /// is what else the queue holds.
    fn start_draft(&mut self, others: Load) -> Result<(), TextError> {
        let canvas = &self.sheet.canvas;
        let whole = canvas.whole();
        let len = 2 * whole.len() as u32 / UNIT;
        let request = Request { len, align: 1, low: 0, high: END, from_top: false };
        if !(others + Load::of(whole, Source::Vram(core::ptr::null()))).fits() {
            let may_later = vram::has_room(self.main, len, END);
            return Err(if may_later { TextError::QueueFull } else { TextError::TooLarge });
        }
        // Though dropped here, it stays reserved until the commit has read it.
        let draft = Vram::take(self.main, &request, VideoError::VramTaken)
            .map_err(|_| TextError::TooLarge)?
            .address() as *mut u16;
        // SAFETY: the draft is as large as the canvas.
        unsafe { queue::read_ahead(self.main, whole, draft) };
        queue::take_back(self.main, canvas.addresses());
        // SAFETY: both lie in VRAM.
        queue::write(self.main, |queue| unsafe { queue.push(whole, Source::Vram(draft)) })?;
        (self.hidden_frame, _) = queue::screen(self.main);
        self.hidden_offset = draft.addr().wrapping_sub(canvas.address) as isize;
        Ok(())
    }
}
