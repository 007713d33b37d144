//! Breaking text into lines.

use core::ops::Range;

use super::breaks::can_break;
use super::font::Reach;
use super::markup::{self, ReadTag, Tag};
use super::measure::{Measure, mix};
use super::{Font, Style};

/// The start of a text, as far as it goes on one line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    /// The whole text.
    pub text: &'a str,
    /// How many of its bytes are on the line.
    pub len: usize,
    /// How far those move the pen.
    pub width: i32,
    pub reach: Reach,
    pub end: End,
    pub tags: Tags,
    /// A hash of its glyphs and tags, and of the start of the word that did not fit.
    pub digest: u32,
}

/// What is known of the tags on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tags {
    None,
    /// It may have some, and none changes the ink.
    KeepInk,
    /// The last that changes the ink sets this one.
    SetInk(Option<u8>),
    /// Only a [walk](markup::walk) can tell where they leave the nib.
    Unknown,
}

/// What comes after a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Nothing,
    /// Another line, from this byte on.
    Line(usize),
    /// A new page, from this byte on.
    Page(usize),
}

impl<'a> Line<'a> {
    /// What goes on the following lines, unless the text ends on this one.
    #[inline]
    pub fn rest(&self) -> Option<&'a str> {
        match self.end {
            End::Nothing => None,
            End::Line(at) | End::Page(at) => Some(&self.text[at..]),
        }
    }
}

/// A place where a line can end.
#[derive(Clone, Copy)]
struct Break {
    at: usize,
    /// Where the pen is then.
    x: i32,
}

/// The longest start of `text` that fits `span`, and ends where a line [can](can_break).
///
/// `span` goes from the pen to the right margin, and counts from the start of the line. A word too
/// long for a whole line is cut, but one that continues a line moves to the next.
#[inline(always)]
pub(super) fn first_line<'a>(style: &Style, text: &'a str, span: Range<i32>) -> Line<'a> {
    let mut measure = Measure::new(span.end, style.read_tag.is_some());
    measure.width = span.start;
    let mut scan = Scan {
        style,
        text,
        span,
        measure,
        at: 0,
        run: 0,
        earlier: None,
        tags: Tags::None,
        ink_end: 0,
    };
    let (Break { at: len, x }, end) = loop {
        if let Some(found) = scan.go_on() {
            break found;
        }
    };
    // The line can end before tags that the scan has passed, or after some that it has not.
    let tags = if scan.ink_end > len || len > scan.at && style.read_tag.is_some() {
        Tags::Unknown
    } else {
        scan.tags
    };
    Line {
        text,
        len,
        width: x - scan.span.start,
        reach: scan.measure.reach,
        end,
        tags,
        digest: scan.measure.digest,
    }
}

/// The search for the end of a line.
struct Scan<'a> {
    style: &'a Style<'a>,
    text: &'a str,
    span: Range<i32>,
    /// Of the bytes before `at`.
    measure: Measure,
    at: usize,
    /// Where the characters since the latest tag start.
    run: usize,
    /// The last break before those.
    earlier: Option<Break>,
    /// Of all that has been passed.
    tags: Tags,
    /// Where the latest tag that changes the ink ends.
    ink_end: usize,
}

impl Scan<'_> {
    /// Passes the characters that plainly fit, and deals with the one after them.
    #[inline(never)]
    fn go_on(&mut self) -> Option<(Break, End)> {
        let font = self.style.font;
        // SAFETY: `at` only ever moves by whole characters.
        let rest = |at| unsafe { self.text.get_unchecked(at..) };
        self.at += self.measure.add(font, rest(self.at));
        let here = Break { at: self.at, x: self.measure.width };
        match (rest(self.at).chars().next(), self.style.read_tag) {
            (None, _) => Some((here, End::Nothing)),
            (Some('\n'), _) => Some((here, End::Line(here.at + 1))),
            (Some('['), Some(read)) => self.pass_tag(read, here),
            (Some(char), _) => self.pass_char(char, here, here.at + char.len_utf8()),
        }
    }

    /// Passes `char`, which ends before the byte `after`, or ends the line if there is no room for
    /// it.
    #[inline(always)]
    fn pass_char(&mut self, char: char, here: Break, after: usize) -> Option<(Break, End)> {
        let glyph = self.style.font.glyph(char);
        let advance = glyph.advance();
        self.measure.reach = self.measure.reach | glyph.reach();
        // Spaces hang past the margin.
        if here.x + advance <= self.span.end || char == ' ' || advance == 0 {
            self.measure.width = here.x + advance;
            self.measure.digest = mix(self.measure.digest, char.into());
            self.at = after;
            return None;
        }
        let found = match self.last_break(char, here) {
            Some(found) => found,
            None if self.span.start > 0 => Break { at: 0, x: self.span.start },
            None if here.x == 0 => Break { at: after, x: advance },
            None => here,
        };
        Some(wrap(self.style, self.text, found))
    }

    #[inline(never)]
    fn pass_tag(&mut self, read: ReadTag, here: Break) -> Option<(Break, End)> {
        if self.tags == Tags::None {
            self.tags = Tags::KeepInk;
        }
        let (tag, rest) = read(&self.text[here.at..]);
        let after = self.text.len() - rest.len();
        match tag {
            Tag::Page => return Some((here, End::Page(after + line_break_len(rest)))),
            Tag::Bracket => {
                // Of two brackets only one has a width, so the run starts at the last.
                self.earlier = self.last_break('[', here);
                self.run = here.at;
                let end = self.pass_char('[', here, after);
                self.run = after - 1;
                return end;
            }
            Tag::Ink(ink) => {
                self.tags = Tags::SetInk(ink);
                self.ink_end = after;
            }
            _ => {}
        }
        if let Some(next) = markup::skip_tags(read, rest).chars().next() {
            self.earlier = self.last_break(next, here);
        }
        self.measure.width = markup::moved(self.style.font, read, tag, rest, here.x);
        self.measure.digest = digest_of_tag(self.measure, tag);
        self.at = after;
        self.run = after;
        None
    }

    /// The last place up to `here`, which is before `next`, where the line can break.
    #[inline(always)]
    fn last_break(&self, next: char, here: Break) -> Option<Break> {
        // SAFETY: both only ever move by whole characters, and the run starts first.
        let run = unsafe { self.text.get_unchecked(self.run..here.at) };
        last_break(self.style.font, run, next, here).or(self.earlier)
    }
}

/// The last place where `run`, which ends at `end` and is followed by `next`, can break.
#[inline(never)]
fn last_break(font: &Font, run: &str, mut next: char, mut end: Break) -> Option<Break> {
    for char in run.chars().rev() {
        if can_break(char, next) {
            return Some(end);
        }
        end = Break { at: end.at - char.len_utf8(), x: end.x - font.glyph(char).advance() };
        next = char;
    }
    None
}

fn digest_of_tag(measure: Measure, tag: Tag) -> u32 {
    let ink = match tag {
        Tag::Ink(ink) => ink.map_or(1, |entry| 2 + u32::from(entry)),
        _ => 0,
    };
    mix(mix(measure.digest, ink), measure.width as u32)
}

/// Ends a line at `end`, and drops the spaces that follow. Tags among those stay on the line.
#[inline]
fn wrap(style: &Style, text: &str, mut end: Break) -> (Break, End) {
    loop {
        let spaces = text.as_bytes()[end.at..].iter().take_while(|&&byte| byte == b' ').count();
        let next = end.at + spaces;
        let Some(read) = style.read_tag else { return (end, End::Line(next)) };
        let after_tags = markup::skip_tags(read, &text[next..]);
        if after_tags.as_bytes().first() != Some(&b' ') {
            return (end, End::Line(next));
        }
        end.at = text.len() - after_tags.len();
    }
}

/// How many bytes a line break at the start of `text` takes.
fn line_break_len(text: &str) -> usize {
    match text.as_bytes() {
        [b'\n', ..] => 1,
        [b'\r', b'\n', ..] => 2,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::FONT;
    use super::*;

    fn lines_in<'a>(style: &Style, text: &'a str, room: i32) -> Vec<&'a str> {
        let line = |text| first_line(style, text, 0..room);
        let all = std::iter::successors(Some(line(text)), |last| last.rest().map(line));
        all.map(|line| &line.text[..line.len]).collect()
    }

    fn lines(text: &str, room: i32) -> Vec<&str> {
        lines_in(&Style::new(&FONT), text, room)
    }

    fn marked_lines(text: &str, room: i32) -> Vec<&str> {
        lines_in(&Style::new(&FONT).markup(), text, room)
    }

    /// The room for `count` characters that the font lacks, which are all as wide.
    fn boxes(count: i32) -> i32 {
        count * FONT.width("漢")
    }

    #[test]
    fn breaks_where_a_reader_expects() {
        let room = FONT.width("well-worn");
        assert_eq!(lines("a well-worn map", room), ["a well-", "worn map"]);
        assert_eq!(lines("well-worn   map", room), ["well-worn", "map"]);
        assert_eq!(lines("well-worn \nmap", room), ["well-worn ", "map"]);
        assert_eq!(lines("one\n\n  two\n", room), ["one", "", "  two", ""]);
        assert_eq!(lines("it is -1234", room), ["it is", "-1234"]);
        assert_eq!(lines("at 100\u{A0}km", FONT.width("at 100 k")), ["at", "100\u{A0}km"]);
        assert_eq!(lines("oooo", FONT.width("ooo")), ["ooo", "o"]);
    }

    #[test]
    fn a_word_that_cannot_continue_a_line_moves_whole() {
        let line = first_line(&Style::new(&FONT), "word", 10..10 + FONT.width("wor"));
        assert_eq!((line.len, line.width, line.rest()), (0, 0, Some("word")));
    }

    #[test]
    fn japanese_and_chinese_keep_marks_with_their_words() {
        assert_eq!(lines("今日は晴れ。明日", boxes(5)), ["今日は晴", "れ。明日"]);
        assert_eq!(lines("彼は言う「はい」と", boxes(5)), ["彼は言う", "「はい」と"]);
        assert_eq!(lines("大きなコーヒー", boxes(4)), ["大きな", "コーヒー"]);
        assert_eq!(lines("それはちょっと", boxes(4)), ["それは", "ちょっと"]);
        assert_eq!(lines("你好，他说：《书》！", boxes(4)), ["你好，他", "说：", "《书》！"]);
        assert_eq!(lines("のこりはHP100", boxes(4) + FONT.width("HP")), ["のこりは", "HP100"]);
        assert_eq!(lines("本当に!?", boxes(3)), ["本当", "に!?"]);
    }

    #[test]
    fn korean_breaks_at_spaces() {
        assert_eq!(lines("안녕 하세요 여러분", boxes(5)), ["안녕", "하세요", "여러분"]);
        assert_eq!(lines("안녕하세요", boxes(3)), ["안녕하", "세요"]);
    }

    #[test]
    fn tags_take_no_room_and_make_no_break() {
        let room = FONT.width("a well");
        assert_eq!(marked_lines("a [ink 3]well[/ink] dug", room), ["a [ink 3]well[/ink]", "dug"]);
        assert_eq!(marked_lines("a we[ink 3]lls", room), ["a", "we[ink 3]lls"]);
        assert_eq!(
            marked_lines("well [pause 9] [ink 3]dug", room),
            ["well [pause 9]", "[ink 3]dug"]
        );
        assert_eq!(marked_lines("a[page]\r\nb[page]c", room), ["a", "b", "c"]);
        assert_eq!(marked_lines("a [[b] c", FONT.width("a [b]")), ["a [[b]", "c"]);
        assert_eq!(lines("[ink 3]", FONT.width("[ink")), ["[ink", "3]"]);
    }

    #[test]
    fn columns_start_and_end_at_their_pixels() {
        let width = |text| first_line(&Style::new(&FONT).markup(), text, 0..200).width;
        assert_eq!(width("Rope[x 90]x3"), 90 + FONT.width("x3"));
        assert_eq!(width("Rope[right 150]2[ink 4]50[[\nmore"), 150);
        assert_eq!(width("Rope[x 1]s"), FONT.width("Ropes"));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn words_wrap_as_greedily_as_they_can(
            words in prop::collection::vec("[a-zé♥]{1,6}", 1..30),
            room in 48..200,
        ) {
            let mut expected = vec![words[0].clone()];
            for word in &words[1..] {
                let last = expected.last_mut().unwrap();
                match format!("{last} {word}") {
                    longer if FONT.width(&longer) <= room => *last = longer,
                    _ => expected.push(word.clone()),
                }
            }
            let text = words.join(" ");
            prop_assert_eq!(lines(&text, room), expected);
        }

        #[test]
        fn tags_anywhere_leave_the_breaks_where_they_were(
            pieces in prop::collection::vec(("[ab ]|[-漢。「\\[]", 0..9usize), 0..40),
            room in 8..60,
        ) {
            let tags = ["[ink 3]", "[/ink]", "[pause 5][mark m]"];
            let plain: String = pieces.iter().map(|(char, _)| char.as_str()).collect();
            let with_tag = |(char, tag): &(String, usize)| {
                tags.get(*tag).unwrap_or(&"").to_string() + &char.replace('[', "[[")
            };
            let marked: String = pieces.iter().map(with_tag).collect();
            let shown = |line: &str| {
                let line = tags.iter().fold(line.replace("[[", "{"), |line, tag| line.replace(tag, ""));
                line.replace('{', "[").trim_end().to_string()
            };
            let expected: Vec<_> = lines(&plain, room).into_iter().map(str::trim_end).collect();
            prop_assert_eq!(marked_lines(&marked, room).into_iter().map(shown).collect::<Vec<_>>(), expected);
        }

        #[test]
        fn no_line_starts_with_a_closing_mark_or_ends_with_an_opening_one(
            text in "([「（]?[漢あア][ゃー]?[。」、]?){1,30}",
            room in 4..12,
        ) {
            for line in lines(&text, boxes(room)) {
                prop_assert!(!line.starts_with(['。', '」', '、', 'ゃ', 'ー']) && !line.ends_with(['「', '（']));
            }
        }

        #[test]
        fn nothing_but_spaces_is_lost(text in "[ a\n\r漢-]{0,40}", room in -3..40) {
            let visible = |text: &str| text.replace([' ', '\n'], "");
            prop_assert_eq!(visible(&lines(&text, room).concat()), visible(&text));
        }
    }
}
