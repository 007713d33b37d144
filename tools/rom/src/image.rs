//! The cartridge image: an ELF's loaded bytes, a header and padding.

use std::path::{Path, PathBuf};

use object::LittleEndian as Le;
use object::elf::{ELFMAG, EM_ARM, FileHeader32, PT_LOAD};
use object::read::elf::{FileHeader, ProgramHeader};

use crate::program::Program;
use crate::save_type::SaveType;
use crate::{Error, Header, header};

const START: u32 = 0x0800_0000;
/// A multiboot image lies at the start of EWRAM, and shares it with the statics there.
const EWRAM: u32 = 0x0200_0000;
const EWRAM_SIZE: u64 = 256 << 10;
/// The least that the BIOS will receive.
const SMALLEST_MULTIBOOT: usize = header::LENGTH + 0x100;
const CAPACITY: u64 = 32 << 20;
/// mGBA may take a file of 256 KiB or less for a multiboot image, and run it from EWRAM.
const SMALLEST: usize = 512 << 10;
/// What erased flash holds.
const PADDING: u8 = 0xFF;
/// The last byte of an unconditional ARM branch.
const BRANCH: u8 = 0xEA;

/// Whether `file` starts as an ELF does.
pub fn is_elf(file: &[u8]) -> bool {
    file.starts_with(&ELFMAG)
}

/// A cartridge image.
pub struct Rom {
    bytes: Vec<u8>,
    used: usize,
    start: u32,
    program: Program,
    warning: Option<String>,
}

impl Rom {
    /// Lays out what `elf` loads, and fills in the header. If the program's calls need more stack
    /// than IWRAM has, it makes the stack start in EWRAM. An ELF that was linked for multiboot gives
    /// a multiboot image.
    pub fn from_elf(elf: &[u8], header: &Header) -> Result<Self, Error> {
        let (start, parts) = loaded_parts(elf)?;
        let ends = parts.iter().map(|(offset, data)| *offset as u64 + data.len() as u64);
        let used = ends.max().unwrap_or(0);
        // An ELF with no table of sections still makes a ROM.
        let program = Program::of(elf).unwrap_or_default();
        let length = if start == EWRAM { multiboot_length(used, &program)? } else { length(used)? };
        let used = used as usize;
        let mut bytes = vec![PADDING; length];
        for (offset, data) in parts {
            bytes[offset..][..data.len()].copy_from_slice(data);
        }
        let save = save_type(&program, &bytes);
        match bytes[..used].first_chunk_mut::<{ header::LENGTH }>() {
            Some(start) if start[3] == BRANCH => header.write(start, save),
            _ => return Err(Error::NoHeader),
        }
        if start == EWRAM {
            add_multiboot_entry(&mut bytes);
        }
        if let Some(plan) = program.main_stack() {
            plan.apply(&mut bytes);
        }
        let warning = save.and_then(|save| header.contradiction(save));
        Ok(Self { bytes, used, start, program, warning })
    }

    /// Whether this is an image that runs from EWRAM, with no cartridge.
    pub fn is_multiboot(&self) -> bool {
        self.start == EWRAM
    }

    /// What is wrong with the header, if its game code contradicts the game's save memory.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// The functions in it.
    #[doc(hidden)]
    pub fn into_program(self) -> Program {
        self.program
    }

    /// The contents of the `.gba` file: padded to a power of two, 512 KiB at least. A multiboot
    /// image is padded to a multiple of 16.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The size before padding.
    pub fn used(&self) -> usize {
        self.used
    }
}

fn length(used: u64) -> Result<usize, Error> {
    if used > CAPACITY {
        return Err(Error::TooLarge(used));
    }
    // Only in a ROM whose size is a power of two does mGBA report reads past the end.
    Ok((used as usize).next_power_of_two().max(SMALLEST))
}

fn multiboot_length(used: u64, program: &Program) -> Result<usize, Error> {
    let image = used.next_multiple_of(16);
    let end = program.landmark("__ewram_bss_end").unwrap_or(0).saturating_sub(EWRAM);
    let statics = u64::from(end).saturating_sub(image);
    if image + statics > EWRAM_SIZE {
        return Err(Error::TooLargeForMultiboot { image, statics });
    }
    Ok((image as usize).max(SMALLEST_MULTIBOOT))
}

/// The BIOS starts a multiboot image after its header, so the opening branch is repeated there.
fn add_multiboot_entry(image: &mut [u8]) {
    let (words, _) = image.as_chunks_mut();
    let index = header::LENGTH / 4;
    words[index] = u32::from_le_bytes(words[0]).wrapping_sub(index as u32).to_le_bytes();
}

/// The ELF that `vblank build` leaves beside `image`, or `None` if that is no `.gba` or `.mb` file.
#[doc(hidden)]
pub fn elf_beside(image: &Path) -> Option<PathBuf> {
    match image.extension()?.to_str()? {
        "gba" => Some(image.with_extension("elf")),
        "mb" => Some(image.with_extension("mb.elf")),
        _ => None,
    }
}

fn save_type(program: &Program, image: &[u8]) -> Option<SaveType> {
    let offset = |name| program.offset_in_image(program.landmark(name)?);
    SaveType::of_marker(image.get(offset("__save_id_start")?..offset("__save_id_end")?)?)
}

/// A segment's offset in the image, and its contents.
type Part<'a> = (usize, &'a [u8]);

/// The image's address, and each segment that has contents.
fn loaded_parts(elf: &[u8]) -> Result<(u32, Vec<Part<'_>>), Error> {
    if !is_elf(elf) {
        return Err(Error::NotElf);
    }
    if elf.len() < size_of::<FileHeader32<Le>>() {
        return Err(Error::Damaged);
    }
    let file = FileHeader32::<Le>::parse(elf).map_err(|_| Error::NotArm)?;
    if !file.is_little_endian() || file.e_machine(Le) != EM_ARM {
        return Err(Error::NotArm);
    }
    let start = file.e_entry(Le);
    if start != START && start != EWRAM {
        return Err(Error::NoHeader);
    }
    file.section_headers(Le, elf).map_err(|_| Error::Damaged)?;
    let segments = file.program_headers(Le, elf).map_err(|_| Error::Damaged)?;
    let parts = segments
        .iter()
        .filter(|segment| segment.p_type(Le) == PT_LOAD && segment.p_filesz(Le) > 0)
        .map(|segment| {
            let address = segment.p_paddr(Le);
            let offset = address.checked_sub(start).ok_or(Error::OutsideCartridge(address))?;
            Ok((offset as usize, segment.data(Le, elf).map_err(|()| Error::Damaged)?))
        });
    Ok((start, parts.collect::<Result<_, _>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An ARM executable that loads each slice at its address.
    fn elf(segments: &[(u32, &[u8])]) -> Vec<u8> {
        let count = segments.len() as u32;
        let mut words = vec![0x464C_457F, 0x0001_0101, 0, 0, 40 << 16 | 2, 1, START, 52, 0, 0];
        words.extend([32 << 16 | 52, 40 << 16 | count, 0]);
        let mut offset = 52 + 32 * count;
        for (address, data) in segments {
            let size = data.len() as u32;
            words.extend([PT_LOAD, offset, 0x0300_0000, *address, size, size, 5, 4]);
            offset += size;
        }
        let contents = segments.iter().flat_map(|(_, data)| data.iter().copied());
        words.into_iter().flat_map(u32::to_le_bytes).chain(contents).collect()
    }

    fn convert(elf: &[u8]) -> Result<Rom, Error> {
        Rom::from_elf(elf, &Header::default())
    }

    const CODE: (u32, &[u8]) = (START, &[BRANCH; 200]);

    #[test]
    fn segments_land_at_their_load_addresses() {
        let rom = convert(&elf(&[CODE, (START + 202, b"data"), (0x0300_0000, b"")])).unwrap();
        assert_eq!(rom.used(), 206);
        assert_eq!(&rom.bytes()[199..207], b"\xEA\xFF\xFFdata\xFF");
        assert_eq!(&rom.bytes()[0xA0..0xA7], b"VBLANK\0");
    }

    #[test]
    fn the_size_is_a_power_of_two_from_512_kib_to_32_mib() {
        let size = |last| convert(&elf(&[CODE, (START + last, b"x")])).map(|rom| rom.bytes().len());
        assert_eq!(size(300), Ok(0x8_0000));
        assert_eq!(size(0x7_FFFF), Ok(0x8_0000));
        assert_eq!(size(0x8_0000), Ok(0x10_0000));
        assert_eq!(size(0x1FF_FFFF), Ok(0x200_0000));
        assert_eq!(size(0x200_0000), Err(Error::TooLarge(0x200_0001)));
    }

    #[test]
    fn what_is_no_gba_elf_is_refused() {
        let changed = |index: usize, byte| {
            let mut file = elf(&[CODE]);
            file[index] = byte;
            convert(&file).err()
        };
        assert_eq!(changed(0, b'#'), Some(Error::NotElf));
        assert_eq!(changed(4, 2), Some(Error::NotArm), "64 bits");
        assert_eq!(changed(18, 3), Some(Error::NotArm), "x86");
        assert_eq!(changed(27, 0), Some(Error::NoHeader), "entry point");
        assert_eq!(changed(84 + 3, 0), Some(Error::NoHeader), "branch");
        assert_eq!(convert(&elf(&[])).err(), Some(Error::NoHeader));
        let in_ram = elf(&[CODE, (0x0200_0000, b"x")]);
        assert_eq!(convert(&in_ram).err(), Some(Error::OutsideCartridge(0x0200_0000)));
    }

    #[test]
    fn an_elf_cut_anywhere_is_refused() {
        let file = elf(&[CODE]);
        for length in 4..file.len() {
            assert_eq!(convert(&file[..length]).err(), Some(Error::Damaged), "{length}");
        }
    }
}
