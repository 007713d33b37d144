//! Five red bars that bounce between the top and the bottom of the screen.

use vblank::prelude::*;

const HEIGHT: usize = 31;
const LOWEST_TOP: i32 = 129;

static BAR: [Color; HEIGHT] = {
    let mut rows = [Color::BLACK; HEIGHT];
    let mut row = 0;
    while row <= HEIGHT / 2 {
        rows[row] = rgb(2 * row as u8, 0, 0);
        rows[HEIGHT - 1 - row] = rows[row];
        row += 1;
    }
    rows
};

/// Each bar's top line and speed.
pub struct Bars([(i32, i32); 5]);

impl Bars {
    pub const fn new() -> Self {
        Self([(0, 2), (15, 2), (31, 2), (47, 2), (63, 2)])
    }

    #[vblank::iwram]
    pub fn step(&mut self) {
        for (top, speed) in &mut self.0 {
            *top += *speed;
            if *top >= LOWEST_TOP || *top <= 0 {
                *speed = -*speed;
            }
        }
    }

    /// Gives each line its colour.
    #[vblank::iwram]
    pub fn draw(&self, lines: &mut [Color; 160]) {
        lines.fill(Color::BLACK);
        for &(top, _) in &self.0 {
            let (rows, lines) = (&BAR[(-top).max(0) as usize..], &mut lines[top.max(0) as usize..]);
            let count = rows.len().min(lines.len());
            lines[..count].copy_from_slice(&rows[..count]);
        }
    }
}
