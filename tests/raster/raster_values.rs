//! What the raster scenarios put on each line of each frame. The host's model reads this too.

pub const HUD_LINE: i32 = 120;
/// The game's own VCount line, which the water passes.
pub const GAME_LINE: u16 = 60;

/// From above the screen to below it.
pub const fn water_line(tick: i32) -> i32 {
    tick % 170 - 5
}

pub const fn color(set: i32, index: i32) -> u16 {
    (set * 1057 + index * 199) as u16 & 0x7FFF
}

pub const fn regular_pixel(x: i32, y: i32) -> i32 {
    if (x & 7) + (y & 7) < 5 { 0 } else { ((x & 7) + 3 * (y & 7)) & 15 }
}

pub const fn affine_pixel(x: i32, y: i32) -> i32 {
    if x & 4 == 0 { 0 } else { ((x & 7) ^ (2 * (y & 7))) & 15 }
}

pub const fn scroll(tick: i32, line: i32) -> [i32; 2] {
    [3 * line + tick, tick - 2 * line]
}

/// The steps along the line, and its origin.
pub const fn affine(tick: i32, line: i32) -> [i32; 4] {
    [100 + line, 40 - line, 77 * tick, 300 * line]
}
