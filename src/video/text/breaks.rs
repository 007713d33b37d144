//! Between which characters a line may break.
//!
//! Most scripts break at spaces, as Korean does. Japanese and Chinese have none, and break between
//! any two characters except where that would part a mark from the words that it belongs to.

/// Whether a line can end with `last`, and the following one start with `next`.
#[inline]
pub(super) fn can_break(last: char, next: char) -> bool {
    if last == ' ' {
        false
    } else if next == ' ' {
        true
    } else if last.is_ascii() && next.is_ascii() {
        // A hyphen before a digit is a minus sign.
        last == '-' && next > '9'
    } else {
        can_break_beyond_ascii(last, next)
    }
}

#[inline(never)]
fn can_break_beyond_ascii(last: char, next: char) -> bool {
    let has_break = last == '-' || stands_alone(last) || stands_alone(next);
    has_break && !opens(last) && !closes(next)
}

/// Whether it is of a script that needs no spaces: from the radicals up, all but Hangul.
fn stands_alone(char: char) -> bool {
    let is_hangul = matches!(
        char,
        '\u{3130}'..='\u{318F}' | '\u{A960}'..='\u{A97F}' | '\u{AC00}'..='\u{D7FF}' | '\u{FFA0}'..='\u{FFDF}'
    );
    char >= '\u{2E80}' && !is_hangul && char != '\u{FEFF}'
}

/// Whether no line may end with it.
fn opens(char: char) -> bool {
    const OPENING: [u16; 28] = sorted("$([{\u{A0}£¥«‘“〈《「『【〔〖〘〚〝＄（［｛｟｢￡￥");
    is_among(&OPENING, char)
}

/// Whether no line may start with it: closing brackets, stops, small kana, and the marks that
/// lengthen or repeat the character before.
fn closes(char: char) -> bool {
    const CLOSING: [u16; 103] = sorted(
        "\r!%),.:;?]}\u{A0}°·»’”‥…‼⁇⁈⁉\u{3000}、。々〉》」』】〕〗〙〛〜〞〟〻\
         ぁぃぅぇぉっゃゅょゎゕゖ\u{3099}\u{309A}゛゜ゝゞ゠ァィゥェォッャュョヮヵヶ・ーヽヾ\
         ！％），．：；？］｝～｠｡｣､･ｧｨｩｪｫｬｭｮｯｰﾞﾟ",
    );
    is_among(&CLOSING, char)
}

fn is_among(sorted: &[u16], char: char) -> bool {
    u16::try_from(char).is_ok_and(|code| sorted.binary_search(&code).is_ok())
}

/// The codes of the `N` characters of `text`. It does not compile unless they are in order.
const fn sorted<const N: usize>(text: &str) -> [u16; N] {
    let mut codes = [0; N];
    let mut count = 0;
    let mut bytes = text.as_bytes();
    while !bytes.is_empty() {
        (codes[count], bytes) = match *bytes {
            [a @ ..0x80, ref rest @ ..] => (a as u16, rest),
            [a @ ..0xE0, b, ref rest @ ..] => ((a as u16 & 0x1F) << 6 | b as u16 & 0x3F, rest),
            [a @ ..0xF0, b, c, ref rest @ ..] => {
                ((a as u16) << 12 | (b as u16 & 0x3F) << 6 | c as u16 & 0x3F, rest)
            }
            _ => panic!("a character is past 16 bits"),
        };
        assert!(count == 0 || codes[count - 1] < codes[count], "the characters are out of order");
        count += 1;
    }
    assert!(count == N);
    codes
}
