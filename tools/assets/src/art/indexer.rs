//! An asset's palette: chosen for it, kept from its file, or shared with others.

use std::path::{Path, PathBuf};

use super::sheet::{hex, opaque_colors};
use super::{Art, Frame, Options, Sheet};
use crate::image::Pixel;
use crate::palette::{Depth, Palette, colors_of};
use crate::{Error, Files, Result};

/// The palette of all assets that name these files. One indexed file gives its own, in its order;
/// any others give the colours of their pixels, in banks for each tile if `tiled`.
pub fn shared_palette(files: &mut Files, paths: &[PathBuf], tiled: bool) -> Result<Vec<Pixel>> {
    // Another asset's warnings are for its own macro to give.
    let warnings = files.warnings().len();
    let mut groups = Vec::new();
    for path in paths {
        for Frame { image, .. } in Art::load(files, path)?.frames {
            let sheet = Sheet::new(files, path, &image, &Options::default())?;
            files.forget_warnings_after(warnings);
            if let ([_], Some(file)) = (paths, &image.indexed) {
                let colors = opaque_colors(&file.palette);
                // Editors pad a palette with black.
                let last = colors.iter().rposition(|&color| color != 0).unwrap_or(0);
                let last = file.indices.iter().fold(last, |last, &index| last.max(index.into()));
                return Ok(colors.into_iter().chain([0]).take(last + 1).collect());
            }
            groups.extend(sheet.tiles().0.iter().map(|tile| colors_of(&tile.pixels)));
        }
    }
    if !tiled {
        groups = vec![colors_of(&groups.concat())];
    }
    let shared = Palette::choose(&groups, None).map_err(|misfit| {
        misfit.explain(&paths[0], |_| String::new()).at("with the files that share its palette,")
    });
    Ok(shared?.colors)
}

/// A palette, and the way from a [`Sheet`]'s pixels to its indices.
pub(crate) struct Indexer {
    pub palette: Palette,
    keeps: bool,
}

/// What one palette must serve.
pub(crate) struct Needs<'a> {
    pub path: &'a Path,
    /// Sets of a [`Sheet`]'s pixels, each of which must lie in one bank.
    pub groups: &'a [Vec<Pixel>],
    pub kept: Option<&'a [Pixel]>,
    /// Whether there can be several banks.
    pub tiled: bool,
    /// Names a group.
    pub place: &'a dyn Fn(usize) -> String,
}

impl Indexer {
    pub fn new(files: &mut Files, needs: &Needs, options: &Options) -> Result<Self> {
        let colors = match needs.kept {
            Some(kept) => {
                let last = needs.groups.iter().flatten().max().map_or(0, |&last| last.into());
                kept.iter().copied().take((last + 1usize).next_multiple_of(16)).collect()
            }
            None if options.palette.is_empty() => {
                let palette = Palette::choose(needs.groups, options.depth);
                let palette = palette.map_err(|misfit| misfit.explain(needs.path, needs.place))?;
                return Ok(Self { palette, keeps: false });
            }
            None => shared_palette(files, &options.palette, needs.tiled)?,
        };
        let keeps = needs.kept.is_some();
        let mut wide = Self { palette: Palette { depth: Depth::Colors256, colors }, keeps };
        if wide.palette.colors.is_empty() {
            wide.palette.colors.push(0);
        }
        let refuse =
            |group, problem: String| Error::new(needs.path, problem).at((needs.place)(group));
        for (group, colors) in needs.groups.iter().enumerate() {
            if let Some(&color) = colors.iter().find(|&&color| wide.bank_of(&[color]).is_none()) {
                let problem = format!("has the colour {}, which its palette lacks", hex(color));
                return Err(refuse(group, problem).advice("add it there, after the first entry"));
            }
        }

        let mut narrow = Self { palette: wide.palette.clone(), keeps };
        narrow.palette.depth = Depth::Colors16;
        let has_one_bank = wide.palette.bank_count() == 1;
        if !needs.tiled {
            narrow.palette.colors.truncate(16);
        }
        let misfit = needs.groups.iter().position(|colors| narrow.bank_of(colors).is_none());
        match (options.depth, misfit) {
            (Some(Depth::Colors16), Some(group)) => {
                let bank = if needs.tiled { "one bank" } else { "the first bank" };
                let problem = format!("has colours outside entries 1 to 15 of {bank}");
                Err(refuse(group, problem).advice("use 256 colours"))
            }
            (Some(Depth::Colors16), None) => Ok(narrow),
            (None, None) if needs.tiled || has_one_bank => Ok(narrow),
            _ => Ok(wide),
        }
    }

    /// The bank in which all of a group lies.
    pub fn bank_of(&self, group: &[Pixel]) -> Option<usize> {
        if !self.keeps {
            return self.palette.bank_of(group);
        }
        let size = self.palette.depth.bank_size();
        let bank = group.first().map_or(0, |&index| usize::from(index) / size);
        let entries = bank * size + 1..self.palette.colors.len().min((bank + 1) * size);
        group.iter().all(|&index| entries.contains(&index.into())).then_some(bank)
    }

    pub fn index<const N: usize>(&self, bank: usize, pixels: &[Pixel; N]) -> [u8; N] {
        if self.keeps {
            // `CLEAR` leaves no remainder.
            pixels.map(|index| (usize::from(index) % self.palette.depth.bank_size()) as u8)
        } else {
            self.palette.index(bank, pixels)
        }
    }
}
