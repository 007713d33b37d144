//! The README and the pages of docs/, so that their code is compiled with the doctests.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {$(
        #[doc = include_str!(concat!("../", $path))]
        mod $name {}
    )*};
}

pages! {
    assets = "docs/assets.md",
    text = "docs/text.md",
    readme = "README.md",
    hardware = "docs/hardware.md",
    frames = "docs/frames.md",
    raster = "docs/raster.md",
    math = "docs/math.md",
    events = "docs/events.md",
    rooms = "docs/rooms.md",
    saves = "docs/saves.md",
    sound = "docs/sound.md",
}
