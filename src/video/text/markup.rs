//! The tags of [`Style::markup`], and what they do to the pen.

use super::measure::Measure;
use super::{Font, Style};

/// What a `[` starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tag<'a> {
    /// Nothing but a `[` to show.
    Bracket,
    /// An entry of the palette or, for `[/ink]`, the style's own.
    Ink(Option<u8>),
    X(u16),
    Right(u16),
    Pause(u16),
    Page,
    Mark(&'a str),
}

/// The type of [`read_tag`].
pub(super) type ReadTag = fn(&str) -> (Tag<'_>, &str);

/// The tag at the start of `text`, which starts with `[`, and what follows it.
pub(super) fn read_tag(text: &str) -> (Tag<'_>, &str) {
    let inside = &text[1..];
    let end = inside.bytes().position(|byte| matches!(byte, b'[' | b']' | b'\n'));
    match end.map(|end| (end, inside.as_bytes()[end])) {
        Some((0, b'[')) => (Tag::Bracket, &inside[1..]),
        Some((end, b']')) if let Some(tag) = parse(&inside[..end]) => (tag, &inside[end + 1..]),
        _ => (Tag::Bracket, inside),
    }
}

fn parse(inside: &str) -> Option<Tag<'_>> {
    Some(match inside.as_bytes() {
        [b'i', b'n', b'k', b' ', digits @ ..] => {
            Tag::Ink(Some(number(digits).filter(|&entry| entry < 16)? as u8))
        }
        b"/ink" => Tag::Ink(None),
        [b'x', b' ', digits @ ..] => Tag::X(number(digits)?),
        [b'r', b'i', b'g', b'h', b't', b' ', digits @ ..] => Tag::Right(number(digits)?),
        [b'p', b'a', b'u', b's', b'e', b' ', digits @ ..] => Tag::Pause(number(digits)?),
        b"page" => Tag::Page,
        [b'm', b'a', b'r', b'k', b' ', ..] => Tag::Mark(&inside["mark ".len()..]),
        _ => return None,
    })
}

/// One to four digits.
fn number(digits: &[u8]) -> Option<u16> {
    let add = |sum, &digit: &u8| digit.is_ascii_digit().then(|| 10 * sum + u16::from(digit - b'0'));
    matches!(digits.len(), 1..=4).then(|| digits.iter().try_fold(0, add))?
}

/// `text` from its first character that shows, or from a `[page]`.
pub(super) fn skip_tags(read: ReadTag, mut text: &str) -> &str {
    while text.as_bytes().first() == Some(&b'[') {
        match read(text) {
            (Tag::Bracket | Tag::Page, _) => break,
            (_, rest) => text = rest,
        }
    }
    text
}

/// Where the pen is after `tag`, which is followed by `rest`. Like `x`, that counts from the start
/// of the line. No tag moves it back.
pub(super) fn moved(font: &Font, read: ReadTag, tag: Tag, rest: &str, x: i32) -> i32 {
    match tag {
        Tag::X(to) => x.max(to.into()),
        Tag::Right(end) => x.max(i32::from(end) - width_of_column(font, read, rest)),
        _ => x,
    }
}

/// The width of `text` up to its first move or line break.
fn width_of_column(font: &Font, read: ReadTag, mut text: &str) -> i32 {
    let mut measure = Measure::new(i32::MAX, true);
    loop {
        text = &text[measure.add(font, text)..];
        if text.as_bytes().first() != Some(&b'[') {
            return measure.width;
        }
        let (tag, rest) = read(text);
        match tag {
            Tag::X(_) | Tag::Right(_) | Tag::Page => return measure.width,
            Tag::Bracket => measure.width += font.glyph('[').advance(),
            _ => {}
        }
        text = rest;
    }
}

/// The part of the pen that tags change.
#[derive(Clone, Copy, Debug)]
pub(super) struct Nib {
    /// From the start of the line.
    pub x: i32,
    /// What an `[ink]` has put in place of the style's.
    pub ink: Option<u8>,
}

/// Moves `nib` over the first `len` bytes of `text`, which are on one line and do not end inside a
/// tag. Each run of characters between tags goes to `show`, with the nib at its start.
pub(super) fn walk(
    style: &Style,
    mut text: &str,
    len: usize,
    nib: &mut Nib,
    show: &mut dyn FnMut(&str, Nib),
) {
    let Style { font, read_tag: Some(read), .. } = *style else { return };
    let beyond = text.len() - len;
    while text.len() > beyond {
        let mut measure = Measure::new(i32::MAX, true);
        let run = measure.add(font, &text[..text.len() - beyond]);
        if run > 0 {
            show(&text[..run], *nib);
            nib.x += measure.width;
            text = &text[run..];
            continue;
        }
        let (tag, rest) = read(text);
        match tag {
            Tag::Bracket => {
                show("[", *nib);
                nib.x += font.glyph('[').advance();
            }
            Tag::Ink(ink) => nib.ink = ink,
            _ => nib.x = moved(font, read, tag, rest, nib.x),
        }
        text = rest;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tag_is_read() {
        assert_eq!(read_tag("[ink 15]é"), (Tag::Ink(Some(15)), "é"));
        assert_eq!(read_tag("[/ink]]"), (Tag::Ink(None), "]"));
        assert_eq!(read_tag("[x 0]"), (Tag::X(0), ""));
        assert_eq!(read_tag("[right 9999] "), (Tag::Right(9999), " "));
        assert_eq!(read_tag("[pause 30][page]"), (Tag::Pause(30), "[page]"));
        assert_eq!(read_tag("[page]"), (Tag::Page, ""));
        assert_eq!(read_tag("[mark 顔 sad]!"), (Tag::Mark("顔 sad"), "!"));
        assert_eq!(read_tag("[[page]"), (Tag::Bracket, "page]"));
    }

    #[test]
    fn what_is_no_tag_shows() {
        let misspelt = ["[inc 3]", "[ink 16]", "[ink]", "[x ]", "[x -1]", "[pause 65536]", "[A]"];
        let unclosed = ["[", "[ink 3", "[mark a\nb]", "[mark a[ink 3]"];
        for text in misspelt.into_iter().chain(unclosed) {
            assert_eq!(read_tag(text), (Tag::Bracket, &text[1..]));
        }
    }
}
