//! Naming the kind of a file that a reader has refused.
//!
//! A reader knows only its own format, so it takes an MP3 for a damaged WAV file. This table lets
//! the error say what the file is. It is asked only after a failure, and never picks a reader.

use std::path::Path;

use crate::{Error, Files};

/// What a file is converted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// A background, a bitmap, a sprite sheet or a palette.
    Image,
    /// A room, or a world of them.
    Map,
    /// A font.
    Font,
    /// A sound effect.
    Sound,
    /// A song.
    Music,
}

impl Purpose {
    fn name(self) -> &'static str {
        match self {
            Self::Image => "an image",
            Self::Map => "a map",
            Self::Font => "a font",
            Self::Sound => "a sound",
            Self::Music => "music",
        }
    }

    fn macros(self) -> &'static str {
        match self {
            Self::Image => "`include_background!` or `include_sprite!`",
            Self::Map => "`include_room!`",
            Self::Font => "`include_font!`",
            Self::Sound => "`include_sound!`",
            Self::Music => "`include_music!`",
        }
    }
}

struct Kind {
    name: &'static str,
    /// Bytes that such a file has, and where. Any one of them will do.
    signatures: &'static [(usize, &'static [u8])],
    /// These count only for a file with no known signature.
    extensions: &'static [&'static str],
    read_as: ReadAs,
}

const fn kind(
    name: &'static str,
    signatures: &'static [(usize, &'static [u8])],
    extensions: &'static [&'static str],
    read_as: ReadAs,
) -> Kind {
    Kind { name, signatures, extensions, read_as }
}

/// What a kind can be converted to, the usual purpose first; or the way out if it is not read.
type ReadAs = Result<&'static [Purpose], &'static str>;

const IMAGE: ReadAs = Ok(&[Purpose::Image, Purpose::Font]);
const MAP: ReadAs = Ok(&[Purpose::Map]);
const FONT: ReadAs = Ok(&[Purpose::Font]);
const RECORDING: ReadAs = Ok(&[Purpose::Sound, Purpose::Music]);
const SONG: ReadAs = Ok(&[Purpose::Music]);
const OTHER_IMAGE: ReadAs = Err("convert it to PNG or BMP");
const OTHER_MAP: ReadAs = Err("export it as a Tiled map");
const OTHER_FONT: ReadAs = Err("convert it to TrueType, or to a grid of characters in an image");
const OTHER_RECORDING: ReadAs = Err("convert it to WAV");
const OTHER_SONG: ReadAs = Err("convert it to XM in a tracker, or record it as WAV");
const ARCHIVE: ReadAs = Err("unpack it, and give the file that it holds");

const KINDS: &[Kind] = &[
    kind("a PNG image", &[(0, b"\x89PNG")], &["png"], IMAGE),
    kind("an Aseprite file", &[(4, b"\xE0\xA5")], &["ase", "aseprite"], IMAGE),
    kind("a Tiled file", &[], &["tmx", "tmj", "tsx", "tsj", "tx", "world"], MAP),
    kind("a JSON or XML file", &[], &["json", "xml"], MAP),
    kind("a TrueType font", &[(0, b"\0\x01\0\0\0"), (0, b"ttcf")], &["ttf"], FONT),
    kind("an OpenType font", &[(0, b"OTTO")], &["otf"], FONT),
    kind("a WAV sound", &[(8, b"WAVE")], &["wav"], RECORDING),
    kind("an Opus sound", &[(28, b"OpusHead")], &["opus"], OTHER_RECORDING),
    kind("an Ogg sound", &[(0, b"OggS")], &["ogg", "oga"], RECORDING),
    kind("a MOD song", &[(1080, b"M.K.")], &["mod"], SONG),
    kind("an XM song", &[(0, b"Extended Module")], &["xm"], SONG),
    kind("an IT song", &[(0, b"IMPM")], &["it"], SONG),
    kind("an S3M song", &[(44, b"SCRM")], &["s3m"], SONG),
    kind("a JPEG image", &[(0, b"\xFF\xD8\xFF")], &["jpg", "jpeg"], OTHER_IMAGE),
    kind("a GIF image", &[(0, b"GIF8")], &["gif"], OTHER_IMAGE),
    kind("a WebP image", &[(8, b"WEBP")], &["webp"], OTHER_IMAGE),
    kind("a TIFF image", &[(0, b"II*\0"), (0, b"MM\0*")], &["tif", "tiff"], OTHER_IMAGE),
    kind("a Photoshop image", &[(0, b"8BPS")], &["psd"], OTHER_IMAGE),
    kind("a GIMP image", &[(0, b"gimp xcf")], &["xcf"], OTHER_IMAGE),
    kind("a Krita image", &[(38, b"application/x-krita")], &["kra"], OTHER_IMAGE),
    kind("a TGA image", &[], &["tga"], OTHER_IMAGE),
    kind("a PCX image", &[], &["pcx"], OTHER_IMAGE),
    kind("an SVG drawing", &[], &["svg"], OTHER_IMAGE),
    kind("a palette file", &[], &["pal", "gpl", "act"], Err("give an indexed image that uses it")),
    kind("an LDtk project", &[], &["ldtk", "ldtkl"], OTHER_MAP),
    kind("a web font", &[(0, b"wOFF"), (0, b"wOF2")], &["woff", "woff2"], OTHER_FONT),
    kind("a BDF font", &[(0, b"STARTFONT")], &["bdf"], OTHER_FONT),
    kind("a BMFont or Windows font", &[], &["fnt", "fon"], OTHER_FONT),
    kind("an MP3 sound", &[(0, b"ID3"), (0, b"\xFF\xFB")], &["mp3"], OTHER_RECORDING),
    kind("a FLAC sound", &[(0, b"fLaC")], &["flac"], OTHER_RECORDING),
    kind("an AIFF sound", &[(8, b"AIFF"), (8, b"AIFC")], &["aif", "aiff"], OTHER_RECORDING),
    kind("an MPEG-4 file", &[(4, b"ftypM4A"), (4, b"ftypmp4")], &["m4a", "mp4"], OTHER_RECORDING),
    kind("a MIDI song", &[(0, b"MThd")], &["mid", "midi"], OTHER_SONG),
    kind("a chiptune", &[], &["vgm", "vgz", "nsf", "gbs", "spc", "fur", "ftm", "uge"], OTHER_SONG),
    kind("an archive", &[(0, b"PK\x03\x04"), (0, b"\x1F\x8B"), (0, b"7z\xBC")], &[], ARCHIVE),
    kind(
        "a Git LFS pointer",
        &[(0, b"version https://git-lfs")],
        &[],
        Err("fetch the file that it stands for with `git lfs pull`"),
    ),
    // Two letters prove little, so this comes last.
    kind("a BMP image", &[(0, b"BM")], &["bmp"], IMAGE),
];

fn identify(path: &Path, bytes: &[u8]) -> Option<&'static Kind> {
    let has = |&(at, mark): &(usize, &[u8])| bytes.get(at..at + mark.len()) == Some(mark);
    let extension = path.extension().unwrap_or_default();
    let ends_in = |known: &&str| extension.eq_ignore_ascii_case(known);
    let by_signature = KINDS.iter().find(|kind| kind.signatures.iter().any(has));
    by_signature.or_else(|| KINDS.iter().find(|kind| kind.extensions.iter().any(ends_in)))
}

/// The error for a file whose kind does not serve `purpose`, or without one, any purpose. `None`
/// means that the kind is not at fault, and the reader's own error stands.
pub fn mismatch(path: &Path, purpose: Option<Purpose>) -> Option<Error> {
    let bytes = Files::default().read(path).ok()?;
    mismatch_of(path, &bytes, purpose)
}

pub(crate) fn mismatch_of(path: &Path, bytes: &[u8], purpose: Option<Purpose>) -> Option<Error> {
    let Some(Kind { name, read_as, .. }) = identify(path, bytes) else {
        let unknown = Error::new(path, "is of no kind that vblank reads")
            .advice("give an image, a Tiled map, a font, a sound or a song");
        return purpose.is_none().then_some(unknown);
    };
    match (read_as, purpose) {
        (Err(advice), _) => {
            Some(Error::new(path, format!("is {name}, which vblank does not read")).advice(advice))
        }
        (Ok(served), Some(purpose)) if !served.contains(&purpose) => {
            let error = Error::new(path, format!("is {name}, not {}", purpose.name()));
            Some(error.advice(format!("check the path, or give it to {}", served[0].macros())))
        }
        (Ok(_), _) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(name: &str, bytes: &[u8], purpose: Option<Purpose>) -> Option<String> {
        mismatch_of(Path::new(name), bytes, purpose).map(|error| error.to_string())
    }

    #[test]
    fn the_contents_count_before_the_name() {
        let expected = "jump.wav is an MP3 sound, which vblank does not read: convert it to WAV";
        assert_eq!(said("jump.wav", b"ID3\x04", Some(Purpose::Sound)).unwrap(), expected);
        assert!(said("a.png", b"version https://git-lfs", None).unwrap().contains("git lfs pull"));
        assert!(said("World.LDTK", b"{}", None).unwrap().contains("is an LDtk project"));
    }

    #[test]
    fn a_file_for_another_macro_names_that_macro() {
        let expected =
            "a is an IT song, not an image: check the path, or give it to `include_music!`";
        assert_eq!(said("a", b"IMPM", Some(Purpose::Image)).unwrap(), expected);
    }

    #[test]
    fn a_damaged_file_of_the_right_kind_is_left_to_its_reader() {
        assert_eq!(said("a.png", b"junk", Some(Purpose::Font)), None);
        assert_eq!(said("a.mod", b"", None), None);
        assert_eq!(said("level", b"<map", Some(Purpose::Map)), None);
        assert!(said("level", b"<map", None).unwrap().contains("is of no kind that vblank reads"));
    }
}
