//! The save memory that a game opens, and what a game code tells flash carts about it.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SaveType {
    Eeprom512,
    Eeprom8k,
    Sram,
    Flash64k,
    Flash128k,
}

impl SaveType {
    /// The type that the SDK's ID string at the start of `marker` stands for.
    pub fn of_marker(marker: &[u8]) -> Option<Self> {
        let markers = [
            ("EEPROM_V122", Self::Eeprom512),
            ("EEPROM_V124", Self::Eeprom8k),
            ("SRAM_V", Self::Sram),
            ("FLASH512_V", Self::Flash64k),
            ("FLASH1M_V", Self::Flash128k),
        ];
        markers.iter().find(|(text, _)| marker.starts_with(text.as_bytes())).map(|&(_, kind)| kind)
    }

    /// The type that an EverDrive, open_agb_firm or mGBA gives a code that starts with `letter`.
    pub fn of_code(letter: u8) -> Option<Self> {
        match letter {
            b'1' => Some(Self::Eeprom8k),
            b'2' | b'S' => Some(Self::Sram),
            b'3' => Some(Self::Flash64k),
            b'4' => Some(Self::Flash128k),
            // The Classic NES series.
            b'F' => Some(Self::Eeprom512),
            _ => None,
        }
    }

    /// The first character of a game code that asks for this type, or for nothing.
    pub fn letter(self) -> u8 {
        match self {
            Self::Eeprom512 => b'0',
            Self::Eeprom8k => b'1',
            Self::Sram => b'2',
            Self::Flash64k => b'3',
            Self::Flash128k => b'4',
        }
    }
}

impl fmt::Display for SaveType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Eeprom512 => "512 bytes of EEPROM",
            Self::Eeprom8k => "8 KiB of EEPROM",
            Self::Sram => "SRAM",
            Self::Flash64k => "64 KiB of flash",
            Self::Flash128k => "128 KiB of flash",
        })
    }
}
