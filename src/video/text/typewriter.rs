//! Revealing text a few characters at a time.

use core::fmt::{self, Write};

use super::buffer::Buffer;
use super::font::Reach;
use super::layout::{End, Line, Tags};
use super::markup::{ReadTag, Tag};
use super::{Page, Text, TextError};

/// A message that is being typed into a [`Text`], a page at a time.
///
/// Each line is laid out before it starts, so no word jumps as it grows. With
/// [`Style::markup`](super::Style::markup), the message can change colour, pause, and tell the game
/// how far it has come. `N` is the room for a message that is [formatted](Self::format).
///
/// ```no_run
/// # use vblank::prelude::*;
/// use vblank::video::text::Typewriter;
///
/// # fn greet(mut gba: Gba, text: &mut Text, name: &str) -> Result<(), Error> {
/// let mut line = Typewriter::<128>::format(format_args!("Well...[pause 30] hello, {name}!"))?;
/// while !line.is_finished() {
///     if gba.keys.poll().pressed(Key::A) {
///         line.next_page();
///     }
///     line.reveal(text, 1)?;
///     gba.display.commit();
/// }
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Typewriter<'a, const N: usize = 0> {
    /// The message, if `N` is 0.
    borrowed: &'a str,
    formatted: Buffer<N>,
    carriage: Carriage,
}

/// A place in a message. Its numbers are counts of the message's bytes.
#[derive(Clone, Copy, Debug)]
struct Carriage {
    state: State,
    /// What has been typed.
    at: usize,
    /// The same before the latest `reveal`.
    before: usize,
    line_end: usize,
    after_line: End,
    /// That of the line.
    reach: Reach,
    /// The calls of `reveal` that a `[pause]` has yet to last.
    pause: u16,
    /// What an `[ink]` has set, for carrying it over to the next page.
    ink: Option<u8>,
    /// That of the text's style.
    read_tag: Option<ReadTag>,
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
        Self { borrowed: message, formatted: Buffer::new(), carriage: Carriage::START }
    }
}

impl<const N: usize> Typewriter<'static, N> {
    /// As [`new`](Typewriter::new), with a copy of up to `N` bytes of a string, a number, or
    /// `format_args!(..)`.
    ///
    /// # Errors
    ///
    /// If the message is longer.
    pub fn format(message: impl fmt::Display) -> Result<Self, TextError> {
        let mut formatted = Buffer::new();
        write!(formatted, "{message}").map_err(|_| TextError::Buffer)?;
        Ok(Self { borrowed: "", formatted, carriage: Carriage::START })
    }
}

impl<const N: usize> Typewriter<'_, N> {
    /// The whole message, with its tags.
    #[must_use]
    pub fn message(&self) -> &str {
        if N == 0 { self.borrowed } else { self.formatted.as_str() }
    }

    /// Types up to `count` more characters. Call it once a frame, which is what a `[pause]` counts.
    /// `usize::MAX` completes the page, with no pauses.
    ///
    /// What the draw queue has no room for is left for the next call.
    ///
    /// # Errors
    ///
    /// If the text has no room for one line.
    pub fn reveal<S>(&mut self, text: &mut Text<S>, count: usize) -> Result<(), TextError> {
        let message = if N == 0 { self.borrowed } else { self.formatted.as_str() };
        match self.carriage.reveal(message, text.printer.page_to_change(), count) {
            Err(TextError::QueueFull | TextError::TooLarge) => Ok(()),
            result => result,
        }
    }

    /// How many bytes of the [`message`](Self::message) have been typed. It stands still in a pause
    /// and on a full page, so a game can compare it to make a sound for each letter.
    /// [`Text::pen`] gives the place on screen.
    #[must_use]
    pub fn position(&self) -> usize {
        self.carriage.at
    }

    /// What follows the word `mark` in each `[mark ..]` that the latest
    /// [`reveal`](Self::reveal) passed.
    pub fn marks(&self) -> impl Iterator<Item = &str> {
        let Carriage { before, at, read_tag, .. } = self.carriage;
        let mut passed = &self.message()[before..at];
        core::iter::from_fn(move || {
            loop {
                let start = passed.bytes().position(|byte| byte == b'[')?;
                let (tag, rest) = read_tag?(&passed[start..]);
                passed = rest;
                if let Tag::Mark(name) = tag {
                    return Some(name);
                }
            }
        })
    }

    /// Whether the text is full and more is to come, after [`next_page`](Self::next_page).
    #[must_use]
    pub fn is_page_full(&self) -> bool {
        self.carriage.state == State::PageFull
    }

    /// Goes on from a full page: the next [`reveal`](Self::reveal) clears the text.
    pub fn next_page(&mut self) {
        if self.is_page_full() {
            self.carriage.state = State::NewPage;
        }
    }

    /// Whether the whole message has been typed.
    #[must_use]
    pub fn is_finished(&self) -> bool {
        let Carriage { state, at, pause, .. } = self.carriage;
        state == State::Typing && at == self.message().len() && pause == 0
    }
}

impl Carriage {
    const START: Self = Self {
        state: State::NewPage,
        at: 0,
        before: 0,
        line_end: 0,
        after_line: End::Nothing,
        reach: Reach::ANY,
        pause: 0,
        ink: None,
        read_tag: None,
    };

    fn reveal(
        &mut self,
        message: &str,
        page: &mut Page,
        mut count: usize,
    ) -> Result<(), TextError> {
        self.before = self.at;
        self.read_tag = page.sheet.style.read_tag;
        let hurries = count == usize::MAX;
        if self.pause > 0 && !hurries {
            self.pause -= 1;
            return Ok(());
        }
        self.pause = 0;
        if self.state == State::NewPage {
            if !page.sheet.has_room(&page.sheet.home()) {
                return Err(TextError::TooLow);
            }
            page.clear();
            page.pen.nib.ink = self.ink;
            self.start_line(message, page);
        }
        while self.state == State::Typing && self.pause == 0 {
            if self.at < self.line_end {
                if !self.type_some(message, page, &mut count, hurries)? {
                    break;
                }
                continue;
            }
            let (End::Line(next) | End::Page(next)) = self.after_line else { break };
            self.at = next;
            if next == message.len() {
                self.after_line = End::Nothing;
            } else if matches!(self.after_line, End::Page(_)) || !self.next_line(message, page) {
                self.state = State::PageFull;
                self.ink = page.pen.nib.ink;
            }
        }
        Ok(())
    }

    /// Lays out the line that starts at the pen, and gives its width.
    fn start_line(&mut self, message: &str, page: &mut Page) -> i32 {
        let line = page.sheet.begin(&mut page.pen, &message[self.at..]);
        self.state = State::Typing;
        self.line_end = self.at + line.len;
        self.reach = line.reach;
        self.after_line = match line.end {
            End::Nothing => End::Nothing,
            End::Line(next) => End::Line(self.at + next),
            End::Page(next) => End::Page(self.at + next),
        };
        line.width
    }

    /// Goes on to the following line, unless that belongs on the next page.
    fn next_line(&mut self, message: &str, page: &mut Page) -> bool {
        let pen = page.pen;
        page.sheet.next_line(&mut page.pen);
        let width = self.start_line(message, page);
        if page.sheet.has_room(&page.pen) {
            return true;
        }
        // An arrow that the game puts at the pen stays after the last letter.
        page.pen = pen;
        // Tags at the end of a message or of a page make no empty page of their own.
        width == 0 && !matches!(self.after_line, End::Line(_))
    }

    /// Types up to `count` characters of the line, and the tags among and after them up to a pause.
    /// It tells whether there were any.
    fn type_some(
        &mut self,
        message: &str,
        page: &mut Page,
        count: &mut usize,
        hurries: bool,
    ) -> Result<bool, TextError> {
        let text = &message[self.at..];
        let line_len = self.line_end - self.at;
        let mut len = if hurries { line_len } else { 0 };
        let mut pause = 0;
        while len < line_len && pause == 0 {
            let (tag, rest) = match self.read_tag {
                Some(read) if text.as_bytes()[len] == b'[' => read(&text[len..]),
                _ => (Tag::Bracket, &text[text.ceil_char_boundary(len + 1)..]),
            };
            match tag {
                Tag::Bracket if *count == 0 => break,
                Tag::Bracket => *count -= 1,
                Tag::Pause(frames) => pause = frames,
                _ => {}
            }
            len = text.len() - rest.len();
        }
        if len > 0 {
            let (tags, width) = match self.read_tag {
                Some(_) => (Tags::Unknown, 0),
                None => (Tags::None, page.sheet.style.font.advance(&text[..len])),
            };
            let reach = self.reach;
            page.add_line(&Line { text, len, width, reach, end: End::Nothing, tags, digest: 0 })?;
            self.at += len;
            self.pause = pause;
        }
        Ok(len > 0)
    }
}
