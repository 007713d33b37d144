//! Which effects the `raster_channels` scenario has in each frame, and their values. The host's
//! model reads this too.

#![allow(dead_code, reason = "the scenario and the model each use a part")]

/// Two backgrounds' scrolls each way, two neighbouring colours, the backdrop and a window.
pub const EFFECTS: usize = 8;
pub const FRONT_X: usize = 0;
pub const FRONT_Y: usize = 1;
pub const BACK_X: usize = 2;
pub const BACK_Y: usize = 3;
pub const FIRST_COLOR: usize = 4;
pub const BACKDROP: usize = 6;
pub const WINDOW: usize = 7;

/// From here down a split sets the front's vertical scroll, if the mix has one.
pub const SPLIT_LINE: i32 = 90;
pub const SPLIT_SCROLL: i32 = 5;

/// What is on for some frames.
#[derive(Clone, Copy)]
pub struct Mix(u32);

impl Mix {
    pub const fn at(tick: i32) -> Self {
        let bits = (tick as u32 / 3 + 1).wrapping_mul(0x9E37_79B9);
        Self((bits ^ bits >> 15).wrapping_mul(0x85EB_CA6B) >> 8)
    }

    pub const fn has(self, effect: usize) -> bool {
        self.0 >> effect & 1 != 0
    }

    pub const fn has_split(self) -> bool {
        self.0 >> 12 & 3 == 0 && !self.has(FRONT_Y)
    }

    /// Whether DMA channel 1, 2 or 3 is lent.
    pub const fn lends(self, channel: usize) -> bool {
        self.0 >> (8 + channel) & 1 != 0
    }
}

/// The frame in which an effect's table was last drawn. Some stay as they are for several.
pub const fn drawn_at(effect: usize, tick: i32) -> i32 {
    tick - tick % (effect as i32 % 4 + 1)
}

pub const fn value(effect: usize, tick: i32, line: i32) -> i32 {
    (drawn_at(effect, tick) + 3 * effect as i32 + line * (effect as i32 + 1)) & 127
}

/// The front's own vertical scroll, which lies between the two horizontal ones.
pub const fn plain_scroll(tick: i32) -> i32 {
    tick / 2
}
