//! The manual: one topic a page. Start with [a first game](first_game), and then read
//! [frames and sprites](frames).
//!
//! These modules exist only in the reference. The same pages are in the repository's `docs/`.

macro_rules! pages {
    ($($name:ident = $path:literal,)*) => {$(
        #[cfg_attr(doctest, doc = include_str!(concat!("../", $path)))]
        #[cfg_attr(not(doctest), doc = vblank_macros::manual_page!($path))]
        pub mod $name {}
    )*};
}

// Its programs need a game around them, in which the tool's tests build them.
#[cfg(not(doctest))]
pages! {
    first_game = "docs/first-game.md",
}

#[cfg(doctest)]
pages! {
    readme = "README.md",
}

pages! {
    architecture = "docs/architecture.md",
    flash_carts = "docs/flash-carts.md",
    glossary = "docs/glossary.md",
    larger_games = "docs/larger-games.md",
    limits = "docs/limits.md",
    performance = "docs/performance.md",
    testing = "docs/testing.md",
    tool = "docs/tool.md",
    troubleshooting = "docs/troubleshooting.md",
    assets = "docs/assets.md",
    colors = "docs/colors.md",
    drawing = "docs/drawing.md",
    text = "docs/text.md",
    hardware = "docs/hardware.md",
    frames = "docs/frames.md",
    raster = "docs/raster.md",
    link = "docs/link.md",
    math = "docs/math.md",
    events = "docs/events.md",
    rooms = "docs/rooms.md",
    collision = "docs/collision.md",
    maps = "docs/maps.md",
    worlds = "docs/worlds.md",
    cartridge = "docs/cartridge.md",
    saves = "docs/saves.md",
    sound = "docs/sound.md",
}
