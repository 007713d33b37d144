//! Lines, with the pixels that `embedded-graphics` gives them.
//!
//! A line takes one step for each pixel along its major axis, the one on which it is longer. It
//! moves along the minor axis whenever the true line is over half a pixel away. Clipping works out
//! the first and last steps on the page, so a line costs only what shows of it.

use super::page::Page;
use crate::math::{Vec2, vec2};

/// A line's lengths along its major and minor axes.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    pub major: u32,
    pub minor: u32,
}

impl Slope {
    /// After `n` steps a line has moved `(n * minor + bias) / major` along its minor axis.
    pub fn bias(self) -> u32 {
        self.major.saturating_sub(1) / 2
    }

    /// The first step at which it has moved `offset`, which is 1 to `minor`.
    fn step_reaching(self, offset: u32) -> u32 {
        divide(offset - 1, self.major, self.major - self.bias() - 1, self.minor).0 + 1
    }
}

/// The quotient, at most `u32::MAX`, and the remainder of `(a * b + c) / divisor`.
pub(super) fn divide(a: u32, b: u32, c: u32, divisor: u32) -> (u32, u32) {
    if (a | b | c) >> 16 == 0 {
        let sum = a * b + c;
        return if sum < divisor { (0, sum) } else { (sum / divisor, sum % divisor) };
    }
    let sum = u64::from(a) * u64::from(b) + u64::from(c);
    let quotient = sum / u64::from(divisor);
    (quotient.try_into().unwrap_or(u32::MAX), (sum - quotient * u64::from(divisor)) as u32)
}

/// The first and last distances from `from` on the way to `to` that lie in `0..size`.
pub(super) fn visible(from: i32, to: i32, size: i32) -> Option<(u32, u32)> {
    if from.max(to) < 0 || from.min(to) >= size {
        return None;
    }
    let distance = |at: i32| at.clamp(0, size - 1).abs_diff(from);
    Some((distance(from), distance(to)))
}

/// The part of a line that is on a page.
#[derive(Debug)]
struct Walk {
    start: Vec2<i32>,
    pixels: u32,
    major_step: Vec2<i32>,
    minor_step: Vec2<i32>,
    major: u32,
    minor: u32,
    /// Each step takes `minor` from this. When it runs out, the line moves and gains `major`.
    credit: u32,
}

impl Walk {
    fn new(from: Vec2<i32>, to: Vec2<i32>, size: Vec2<i32>) -> Option<Self> {
        let axis = |from: i32, to: i32, size: i32, unit: Vec2<i32>| {
            Some((
                from.abs_diff(to),
                if to < from { -unit } else { unit },
                visible(from, to, size)?,
            ))
        };
        let across = axis(from.x, to.x, size.x, vec2(1, 0))?;
        let down = axis(from.y, to.y, size.y, vec2(0, 1))?;
        let [(major, major_step, (mut first, mut last)), (minor, minor_step, (nearest, farthest))] =
            if down.0 >= across.0 { [down, across] } else { [across, down] };
        let slope = Slope { major: major.max(1), minor };
        if nearest > 0 {
            first = first.max(slope.step_reaching(nearest));
        }
        if farthest < minor {
            last = last.min(slope.step_reaching(farthest + 1) - 1);
        }
        let pixels = last.checked_sub(first)? + 1;
        let (offset, spent) = divide(first, minor, slope.bias(), slope.major);
        // The start is on the page, so sums that wrap on the way there still end right.
        let moved = |from: i32, major: i32, minor: i32| {
            let along = major.wrapping_mul(first as i32);
            from.wrapping_add(along).wrapping_add(minor.wrapping_mul(offset as i32))
        };
        let x = moved(from.x, major_step.x, minor_step.x);
        let y = moved(from.y, major_step.y, minor_step.y);
        let credit = slope.major - 1 - spent;
        Some(Self { start: vec2(x, y), pixels, major_step, minor_step, major, minor, credit })
    }
}

/// A [`Walk`] as `line.s` loads it, with addresses for pixels.
#[repr(C)]
struct Stroke {
    address: usize,
    pixels: u32,
    major_step: isize,
    minor_step: isize,
    major: u32,
    minor: u32,
    credit: u32,
}

#[cfg(target_os = "none")]
core::arch::global_asm!(
    include_str!("line.s"),
    address = const core::mem::offset_of!(Stroke, address),
    pixels = const core::mem::offset_of!(Stroke, pixels),
    major_step = const core::mem::offset_of!(Stroke, major_step),
    minor_step = const core::mem::offset_of!(Stroke, minor_step),
    major = const core::mem::offset_of!(Stroke, major),
    minor = const core::mem::offset_of!(Stroke, minor),
    credit = const core::mem::offset_of!(Stroke, credit),
);

crate::hw::asm_routines! {
    fn stroke(stroke: *const Stroke, pixel: u32, shift: u32) = "__vblank_line";
}

pub(super) fn draw(page: &Page, from: Vec2<i32>, to: Vec2<i32>, bits: u16) {
    let Some(walk) = Walk::new(from, to, page.size) else { return };
    let bytes = |step: Vec2<i32>| ((step.y * page.size.x + step.x) << page.shift) as isize;
    let line = Stroke {
        address: page.address(walk.start),
        pixels: walk.pixels,
        major_step: bytes(walk.major_step),
        minor_step: bytes(walk.minor_step),
        major: walk.major,
        minor: walk.minor,
        credit: walk.credit,
    };
    // SAFETY: every pixel of the walk is on the page.
    unsafe { stroke(&line, bits.into(), page.shift) };
}

#[cfg(test)]
mod tests {
    use embedded_graphics::prelude::*;
    use embedded_graphics::primitives::Line;
    use proptest::prelude::*;

    use super::*;
    use crate::math::Rect;

    const SIZE: Vec2<i32> = vec2(24, 16);

    fn pixels(from: Vec2<i32>, to: Vec2<i32>) -> Vec<Vec2<i32>> {
        let Some(mut walk) = Walk::new(from, to, SIZE) else { return Vec::new() };
        let step = |_| {
            let here = walk.start;
            walk.start += walk.major_step;
            if walk.credit < walk.minor {
                walk.start += walk.minor_step;
                walk.credit = walk.credit.wrapping_add(walk.major);
            }
            walk.credit = walk.credit.wrapping_sub(walk.minor);
            here
        };
        (0..walk.pixels).map(step).collect()
    }

    #[test]
    fn a_line_has_the_pixels_of_embedded_graphics() {
        let mut rng = crate::math::Rng::new(1);
        for _ in 0..3000 {
            let [from, to] = [(); 2].map(|()| vec2(rng.range(-12..36), rng.range(-12..28)));
            let line = Line::new(Point::new(from.x, from.y), Point::new(to.x, to.y));
            let mut expected: Vec<_> = line.points().map(|point| vec2(point.x, point.y)).collect();
            expected.retain(|&pixel| Rect::at(vec2(0, 0), SIZE).contains(pixel));
            assert_eq!(pixels(from, to), expected, "{from} to {to}");
        }
    }

    #[test]
    fn the_longest_lines_cross_the_page() {
        let diagonal: Vec<_> = (0..16).map(|n| vec2(n, n)).collect();
        assert_eq!(pixels(vec2(i32::MIN, i32::MIN), vec2(i32::MAX, i32::MAX)), diagonal);
        let row: Vec<_> = (0..24).rev().map(|x| vec2(x, 5)).collect();
        assert_eq!(pixels(vec2(i32::MAX, 4), vec2(i32::MIN, 6)), row);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_long_line_stays_within_half_a_pixel_of_the_true_one(x in 99..i32::MAX - 99, y: i32) {
            let y = y.clamp(-x, x);
            let shown = pixels(vec2(12 - x, 8 - y / 2), vec2(12 + x, 8 + y / 2));
            prop_assert_eq!(shown.len(), 24);
            for pixel in shown {
                let exact = 8.0 + f64::from(pixel.x - 12) * f64::from(y / 2) / f64::from(x);
                prop_assert!((f64::from(pixel.y) - exact).abs() <= 0.5);
            }
        }
    }
}
