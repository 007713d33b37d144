//! Five red bars that bounce between the top and the bottom of the screen.

use vblank::prelude::*;

const LOWEST_TOP: i32 = 129;

/// The rows of a bar from its black edge to its middle. The lower half mirrors them.
const SHADES: [Color; 16] = {
    let (mut shades, mut row) = ([Color::BLACK; 16], 0);
    while row < 16 {
        shades[row] = rgb(2 * row as u8, 0, 0);
        row += 1;
    }
    shades
};

/// Each bar's top line and speed.
pub struct Bars([(i32, i32); 5]);

impl Bars {
    pub const fn new() -> Self {
        Self([(0, 2), (15, 2), (31, 2), (47, 2), (63, 2)])
    }

    /// Gives each line its colour, and moves the bars on.
    pub fn draw(&mut self, lines: &mut [Color; 160]) {
        *lines = [Color::BLACK; 160];
        for (top, speed) in &mut self.0 {
            draw_bar(lines, (*top + 15) as usize);
            *top += *speed;
            if *top >= LOWEST_TOP || *top <= 0 {
                *speed = -*speed;
            }
        }
    }
}

#[vblank::iwram]
fn draw_bar(lines: &mut [Color; 160], middle: usize) {
    // A bar overshoots by one line at most, so only its edges can be off screen.
    assert!(middle.wrapping_sub(14) < 132);
    if middle >= 15 {
        lines[middle - 15] = SHADES[0];
    }
    if middle + 15 < 160 {
        lines[middle + 15] = SHADES[0];
    }
    let mut away = 0;
    while away < 15 {
        lines[middle - away] = SHADES[15 - away];
        lines[middle + away] = SHADES[15 - away];
        away += 1;
    }
}
