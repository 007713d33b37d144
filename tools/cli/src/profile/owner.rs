//! Whose code a cycle was spent in: the SDK's, or the game's.

use vblank_emu::{Location, Sample};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Game,
    Sdk,
}

pub struct Owners {
    /// The SDK's `src/`. An inlined function has no path, so its file must tell.
    sdk_folder: Option<String>,
}

impl Owners {
    pub fn new(samples: &[Sample]) -> Self {
        let folder = |place: &Location| {
            let file = file(place).filter(|_| place.function.starts_with("vblank::"))?;
            let module = place.function.split("::").nth(1)?;
            Some(format!("{}src/", &file[..file.rfind(&format!("src/{module}/"))?]))
        };
        Self { sdk_folder: samples.iter().flat_map(|it| &it.backtrace).find_map(folder) }
    }

    /// `None` for what works for its caller: `core`, other crates, the BIOS, a division, a thunk.
    pub fn of(&self, place: &Location) -> Option<Owner> {
        const LIBRARY_FILES: [&str; 3] = ["/library/core/", "/library/alloc/", "/registry/src/"];
        const LIBRARY_NAMES: [&str; 6] =
            ["core::", "alloc::", "__aeabi", "mem", "BIOS", "branch to "];
        const BLOCK_MOVES: [&str; 2] = ["__vblank_copy_words", "__vblank_fill_words"];
        let name = place.function.trim_start_matches('<');
        let Some(file) = file(place) else {
            let is_library = LIBRARY_NAMES.iter().any(|start| name.starts_with(start));
            return match name.trim_start_matches('_') {
                _ if is_library || BLOCK_MOVES.contains(&name) => None,
                "vblank_main" => Some(Owner::Game),
                name if name.starts_with("vblank") => Some(Owner::Sdk),
                _ => Some(Owner::Game),
            };
        };
        let is_player = file.contains("tools/playback/") || file.contains("/vblank-playback-");
        if is_player || self.sdk_folder.as_ref().is_some_and(|folder| file.starts_with(folder)) {
            Some(Owner::Sdk)
        } else {
            (!LIBRARY_FILES.iter().any(|part| file.contains(part))).then_some(Owner::Game)
        }
    }

    /// The innermost owner of a backtrace. With none, it is the way into an interrupt.
    pub fn of_sample(&self, sample: &Sample) -> Owner {
        sample.backtrace.iter().find_map(|place| self.of(place)).unwrap_or(Owner::Sdk)
    }
}

fn file(place: &Location) -> Option<String> {
    place.source.as_ref().map(|(file, _)| file.replace('\\', "/"))
}
