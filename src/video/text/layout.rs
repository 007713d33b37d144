//! Breaking text into lines.

use super::Font;

/// The start of a text, as far as it goes on one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    /// How far it moves the pen.
    pub width: i32,
    /// What goes on the following lines, unless the text ends on this one.
    pub rest: Option<&'a str>,
}

/// The longest start of `text` that fits `room` pixels and ends at a space, after a hyphen or
/// between ideographs. A word too long for a whole line is cut, but one that `continues` a line
/// moves to the next.
pub(super) fn first_line<'a>(font: &Font, text: &'a str, room: i32, continues: bool) -> Line<'a> {
    let (mut chars, mut width) = (text.chars(), 0);
    let before = |char: char, rest: &str| &text[..text.len() - rest.len() - char.len_utf8()];
    while let Some(char) = chars.next() {
        if char == '\n' {
            return Line { text: before(char, chars.as_str()), width, rest: Some(chars.as_str()) };
        }
        let advance = font.glyph(char).advance();
        if width + advance > room && char != ' ' && advance != 0 {
            let fitting = before(char, chars.as_str());
            let (end, width) = match last_break(font, fitting, char, width) {
                Some(found) => found,
                None if continues => (0, 0),
                None if fitting.is_empty() => (char.len_utf8(), advance),
                None => (fitting.len(), width),
            };
            let rest = Some(text[end..].trim_start_matches(' '));
            return Line { text: &text[..end], width, rest };
        }
        width += advance;
    }
    Line { text, width, rest: None }
}

/// The last place where `text`, which is `width` wide and followed by `next`, can end; and the
/// width up to there.
#[cold]
fn last_break(font: &Font, text: &str, mut next: char, mut width: i32) -> Option<(usize, i32)> {
    const IDEOGRAPHS: char = '\u{3041}';
    for (at, char) in text.char_indices().rev() {
        // A hyphen before a digit is a minus sign.
        if char != ' ' && (next == ' ' || next >= IDEOGRAPHS || char == '-' && next > '9') {
            return Some((at + char.len_utf8(), width));
        }
        (next, width) = (char, width - font.glyph(char).advance());
    }
    None
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::FONT;
    use super::*;

    fn lines(text: &str, room: i32) -> Vec<&str> {
        let first = first_line(&FONT, text, room, false);
        let next = |line: &Line<'_>| line.rest.map(|rest| text.len() - rest.len());
        std::iter::successors(Some(first), |line| {
            Some(first_line(&FONT, &text[next(line)?..], room, false))
        })
        .map(|line| line.text)
        .collect()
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
        let line = first_line(&FONT, "word", FONT.width("wor"), true);
        assert_eq!(line, Line { text: "", width: 0, rest: Some("word") });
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
        fn nothing_but_spaces_is_lost(text in "[ a\n\r漢-]{0,40}", room in -3..40) {
            let visible = |text: &str| text.replace([' ', '\n'], "");
            prop_assert_eq!(visible(&lines(&text, room).concat()), visible(&text));
        }
    }
}
