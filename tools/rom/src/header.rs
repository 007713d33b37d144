//! The cartridge header.

use crate::Error;
use crate::save_type::SaveType;

/// The header's length, with the branch that opens it.
pub(crate) const LENGTH: usize = 0xC0;

/// The bytes that the BIOS compares before it starts a cartridge.
const LOGO: &[u8; 156] = b"\
    \x24\xFF\xAE\x51\x69\x9A\xA2\x21\x3D\x84\x82\x0A\x84\xE4\x09\xAD\x11\x24\x8B\x98\
    \xC0\x81\x7F\x21\xA3\x52\xBE\x19\x93\x09\xCE\x20\x10\x46\x4A\x4A\xF8\x27\x31\xEC\
    \x58\xC7\xE8\x33\x82\xE3\xCE\xBF\x85\xF4\xDF\x94\xCE\x4B\x09\xC1\x94\x56\x8A\xC0\
    \x13\x72\xA7\xFC\x9F\x84\x4D\x73\xA3\xCA\x9A\x61\x58\x97\xA3\x27\xFC\x03\x98\x76\
    \x23\x1D\xC7\x61\x03\x04\xAE\x56\xBF\x38\x84\x00\x40\xA7\x0E\xFD\xFF\x52\xFE\x03\
    \x6F\x95\x30\xF1\x97\xFB\xC0\x85\x60\xD6\x80\x25\xA9\x63\xBE\x03\x01\x4E\x38\xE2\
    \xF9\xA2\x34\xFF\xBB\x3E\x03\x44\x78\x00\x90\xCB\x88\x11\x3A\x94\x65\xC0\x7C\x63\
    \x87\xF0\x3C\xAF\xD6\x25\xE4\x8B\x38\x0A\xAC\x72\x21\xD4\xF8\x07";

/// What a cartridge says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    title: [u8; 12],
    /// Without one, the save type gives it.
    game_code: Option<[u8; 4]>,
    maker_code: [u8; 2],
    version: u8,
}

impl Default for Header {
    fn default() -> Self {
        Self::named("vblank")
    }
}

impl Header {
    /// A header whose title is as much of a program's name as fits.
    ///
    /// Its codes are zeros, which no retail game has, but for the game code's first character:
    /// that tells flash carts the game's type of save memory.
    pub fn named(name: &str) -> Self {
        let mut title = [0; 12];
        for (slot, byte) in title.iter_mut().zip(name.bytes().filter(printable)) {
            *slot = byte.to_ascii_uppercase();
        }
        Self { title, game_code: None, maker_code: *b"00", version: 0 }
    }

    /// Sets the title: at most 12 printable ASCII characters, stored in upper case.
    pub fn set_title(&mut self, title: &str) -> Result<(), Error> {
        if title.len() > self.title.len() || !title.as_bytes().iter().all(printable) {
            let rule = "at most 12 printable ASCII characters";
            return Err(Error::Field { name: "title", value: title.into(), rule });
        }
        self.title = Self::named(title).title;
        Ok(())
    }

    /// Sets the game code: 4 ASCII letters or digits, stored in upper case.
    pub fn set_game_code(&mut self, text: &str) -> Result<(), Error> {
        self.game_code = Some(code("game-code", text, "4 ASCII letters or digits")?);
        Ok(())
    }

    /// Sets the maker code: 2 ASCII letters or digits, stored in upper case.
    pub fn set_maker_code(&mut self, text: &str) -> Result<(), Error> {
        self.maker_code = code("maker-code", text, "2 ASCII letters or digits")?;
        Ok(())
    }

    /// Sets the revision of the game.
    pub fn set_version(&mut self, version: u8) {
        self.version = version;
    }

    /// What is wrong, if the game code would make carts give another memory than `save`.
    pub(crate) fn contradiction(&self, save: SaveType) -> Option<String> {
        let code = self.game_code?;
        let given = SaveType::of_code(code[0]).filter(|&given| given != save)?;
        Some(format!(
            "the game saves to {save}, but game-code \"{}\" makes some flash carts and emulators \
             give it {given}; start the code with {}, or leave it out",
            code.escape_ascii(),
            char::from(save.letter()),
        ))
    }

    /// Fills in everything after the opening branch.
    pub(crate) fn write(&self, header: &mut [u8; LENGTH], save: Option<SaveType>) {
        let derived_code = [save.map_or(b'0', SaveType::letter), b'0', b'0', b'0'];
        header[0x04..0xA0].copy_from_slice(LOGO);
        header[0xA0..0xAC].copy_from_slice(&self.title);
        header[0xAC..0xB0].copy_from_slice(&self.game_code.unwrap_or(derived_code));
        header[0xB0..0xB2].copy_from_slice(&self.maker_code);
        header[0xB2] = 0x96;
        header[0xB3..].fill(0);
        header[0xBC] = self.version;
        let sum = header[0xA0..=0xBC].iter().fold(0x19u8, |sum, &byte| sum.wrapping_add(byte));
        header[0xBD] = sum.wrapping_neg();
    }
}

fn printable(byte: &u8) -> bool {
    matches!(byte, b' '..=b'~')
}

fn code<const N: usize>(
    name: &'static str,
    text: &str,
    rule: &'static str,
) -> Result<[u8; N], Error> {
    <[u8; N]>::try_from(text.to_ascii_uppercase().as_bytes())
        .ok()
        .filter(|code| code.iter().all(u8::is_ascii_alphanumeric))
        .ok_or_else(|| Error::Field { name, value: text.into(), rule })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(header: &Header) -> [u8; LENGTH] {
        let mut bytes = [0xAA; LENGTH];
        header.write(&mut bytes, None);
        bytes
    }

    #[test]
    fn the_logo_has_the_crc_that_mgba_checks() {
        let shift = |crc: u32, _| (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
        let logo = &written(&Header::default())[4..0xA0];
        let crc = logo.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), shift));
        assert_eq!(!crc, 0xD0BE_B55E);
    }

    #[test]
    fn every_field_is_in_its_place_and_under_the_checksum() {
        let mut header = Header::named("a_long_program_name");
        assert_eq!(&written(&header)[0xA0..0xB2], b"A_LONG_PROGR000000");
        header.set_title("Cave 2").unwrap();
        header.set_game_code("cAV2").unwrap();
        header.set_maker_code("7x").unwrap();
        for version in 0..=255 {
            header.set_version(version);
            let bytes = written(&header);
            assert_eq!(&bytes[0xA0..0xBC], b"CAVE 2\0\0\0\0\0\0CAV27X\x96\0\0\0\0\0\0\0\0\0");
            assert_eq!([bytes[0xBC], bytes[0xBE], bytes[0xBF]], [version, 0, 0]);
            let sum: u32 = bytes[0xA0..=0xBD].iter().map(|&byte| u32::from(byte)).sum();
            assert_eq!((sum + 0x19) % 256, 0);
        }
    }

    #[test]
    fn a_code_is_a_contradiction_only_if_it_asks_for_another_memory() {
        for (code, save, contradicts) in [
            ("FOX1", SaveType::Sram, true),
            ("1FOX", SaveType::Eeprom512, true),
            ("3FOX", SaveType::Flash128k, true),
            ("SFOX", SaveType::Eeprom8k, true),
            ("SFOX", SaveType::Sram, false),
            ("4FOX", SaveType::Flash128k, false),
            ("0000", SaveType::Flash64k, false),
        ] {
            let mut header = Header::default();
            assert_eq!(header.contradiction(save), None);
            header.set_game_code(code).unwrap();
            assert_eq!(header.contradiction(save).is_some(), contradicts, "{code}");
        }
    }

    #[test]
    fn text_that_does_not_fit_is_refused() {
        let mut header = Header::default();
        for title in ["THIRTEEN LONG", "CAFÉ", "TWO\nLINES"] {
            assert!(header.set_title(title).is_err(), "{title}");
        }
        for code in ["", "ABC", "ABCDE", "AB C", "ABÉ"] {
            assert!(header.set_game_code(code).is_err(), "{code}");
        }
        assert!(header.set_maker_code("123").is_err());
        assert_eq!(header, Header::default());
        header.set_title("TWELVE  LONG").unwrap();
    }
}
