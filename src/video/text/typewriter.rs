//! Revealing text a few characters at a time.

use super::{Page, Text, TextError};

/// A place in a message that is being typed into a [`Text`], a page at a time.
///
/// Each line is laid out before it starts, so no word jumps as it grows.
#[derive(Clone, Copy, Debug)]
pub struct Typewriter<'a> {
    /// What is left of the line being typed.
    line: &'a str,
    /// What follows that line.
    rest: Option<&'a str>,
    state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum State {
    NewPage,
    Typing,
    PageFull,
}

impl<'a> Typewriter<'a> {
    /// At the start of `message`. The first [`reveal`](Self::reveal) clears the text.
    #[must_use]
    pub const fn new(message: &'a str) -> Self {
        Self { line: "", rest: Some(message), state: State::NewPage }
    }

    /// Types up to `count` more characters. `usize::MAX` completes the page.
    ///
    /// What the draw queue has no room for is left for the next call, so a large page takes a few
    /// frames to clear or to complete.
    ///
    /// # Errors
    ///
    /// If the text has no room for one line.
    pub fn reveal<S>(&mut self, text: &mut Text<S>, count: usize) -> Result<(), TextError> {
        match self.type_on(text.page_to_change(), count) {
            Err(TextError::QueueFull) => Ok(()),
            result => result,
        }
    }

    fn type_on(&mut self, page: &mut Page, mut count: usize) -> Result<(), TextError> {
        if self.state == State::NewPage {
            page.wipe()?;
            if !page.has_room(&page.pen) {
                return Err(TextError::TooLong);
            }
            let mut pen = page.pen;
            let line = page.begin(&mut pen, self.rest.unwrap_or_default());
            (*self, page.pen) =
                (Self { line: line.text, rest: line.rest, state: State::Typing }, pen);
        }
        while self.state == State::Typing {
            if !self.line.is_empty() {
                if count == 0 {
                    break;
                }
                let mut chars = self.line.chars();
                let typed = chars.by_ref().take(count).count();
                let run = &self.line[..self.line.len() - chars.as_str().len()];
                page.change(|page, queue| {
                    let mut pen = page.pen;
                    let width = page.style.font.advance(run);
                    page.draw(queue, &mut pen, run, width, None).map(|()| page.pen = pen)
                })?;
                (self.line, count) = (chars.as_str(), count - typed);
                continue;
            }
            let Some(rest) = self.rest.filter(|rest| !rest.is_empty()) else { break };
            let mut pen = page.pen;
            page.next_line(&mut pen);
            if page.has_room(&pen) {
                let line = page.begin(&mut pen, rest);
                (self.line, self.rest, page.pen) = (line.text, line.rest, pen);
            } else {
                self.state = State::PageFull;
            }
        }
        Ok(())
    }

    /// Whether the text is full and more is to come, after [`next_page`](Self::next_page).
    #[must_use]
    pub fn is_page_full(&self) -> bool {
        self.state == State::PageFull
    }

    /// Goes on from a full page: the next [`reveal`](Self::reveal) clears the text.
    pub fn next_page(&mut self) {
        if self.is_page_full() {
            self.state = State::NewPage;
        }
    }

    /// Whether the whole message has been typed.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        self.state == State::Typing && self.line.is_empty() && self.rest.is_none_or(str::is_empty)
    }
}
