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
    const IDEOGRAPHS: char = '\u{2E80}';
    // The end and the width at the latest place to break.
    let mut latest = continues.then_some((0, 0));
    let (mut width, mut previous) = (0, ' ');
    for (at, char) in text.char_indices() {
        if char == '\n' {
            return Line { text: &text[..at], width, rest: Some(&text[at + 1..]) };
        }
        if previous != ' ' && (char == ' ' || char >= IDEOGRAPHS || previous == '-' && char > '9') {
            latest = Some((at, width));
        }
        let advance = font.glyph(char).advance();
        if width + advance > room && (char != ' ' && advance != 0) {
            let alone = (at + char.len_utf8(), advance);
            let (end, width) = latest.unwrap_or(if at == 0 { alone } else { (at, width) });
            let rest = text[end..].trim_start_matches(' ');
            return Line { text: &text[..end], width, rest: Some(rest) };
        }
        (width, previous) = (width + advance, char);
    }
    Line { text, width, rest: None }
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
        assert_eq!(lines("at 100\u{A0}km", room), ["at", "100\u{A0}km"]);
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
