//! Triangles and discs as one run of pixels on each row. The pixels are those that
//! `embedded-graphics` gives them.

use core::mem::MaybeUninit;

use super::line::{Slope, divide, visible};
use crate::hw::block::fill_halfwords;
use crate::math::{Vec2, vec2, whole_sqrt};
use crate::video::HEIGHT;

/// The pixels `start..end` of a row.
#[derive(Clone, Copy)]
#[repr(C, align(2))]
pub(super) struct Run {
    pub start: u8,
    pub end: u8,
}

impl Run {
    /// Widening this to any run gives that run.
    const NONE: Self = Self { start: u8::MAX, end: 0 };

    /// The pixels `left..=right` of a row of `width`.
    #[inline(always)]
    fn clipped(left: i32, right: i32, width: i32) -> Self {
        let start = if left < 0 {
            0
        } else if left > width {
            width
        } else {
            left
        };
        let end = if right < 0 {
            0
        } else if right >= width {
            width
        } else {
            right + 1
        };
        Self { start: start as u8, end: end as u8 }
    }
}

/// Takes the first row of a shape that is on the page, and the runs from there down.
type Fill<'a> = &'a dyn Fn(i32, &[Run]);

/// Each row's run reaches from the leftmost to the rightmost pixel of the three edges.
pub(super) fn triangle(mut corners: [Vec2<i32>; 3], size: Vec2<i32>, fill: Fill) {
    for (upper, lower) in [(0, 1), (1, 2), (0, 1)] {
        if (corners[lower].y, corners[lower].x) < (corners[upper].y, corners[upper].x) {
            corners.swap(upper, lower);
        }
    }
    let [top, middle, bottom] = corners;
    let Some((first, last)) = visible(top.y, bottom.y, size.y) else { return };
    let mut storage = [MaybeUninit::uninit(); HEIGHT as usize];
    let runs = no_runs(&mut storage[..=(last - first) as usize]);
    let first_row = top.y.max(0);
    let mut add_edge = |from: Vec2<i32>, to: Vec2<i32>| {
        if let Some((first, last)) = visible(from.y, to.y, size.y) {
            let rows = &mut runs[(from.y.max(0) - first_row) as usize..];
            widen(&mut rows[..=(last - first) as usize], &Edge::new(from, to, first), size.x);
        }
    };
    add_edge(top, bottom);
    if !is_flat(corners) {
        add_edge(top, middle);
        add_edge(middle, bottom);
    }
    fill(first_row, runs);
}

fn no_runs(storage: &mut [MaybeUninit<Run>]) -> &mut [Run] {
    let none = u16::from_ne_bytes([Run::NONE.start, Run::NONE.end]);
    // SAFETY: a run is one aligned halfword, and each is given a value first.
    unsafe {
        match cfg!(target_os = "none") {
            true => fill_halfwords(storage.as_mut_ptr().cast(), none, storage.len()),
            false => storage.fill(MaybeUninit::new(Run::NONE)),
        }
        storage.assume_init_mut()
    }
}

/// Whether the corners lie on one line.
fn is_flat([a, b, c]: [Vec2<i32>; 3]) -> bool {
    // Twice the area is under 2^64, so products that wrap are equal only if the true ones are.
    let gap = |from: i32, to: i32| i64::from(to) - i64::from(from);
    gap(a.x, b.x).wrapping_mul(gap(a.y, c.y)) == gap(a.x, c.x).wrapping_mul(gap(a.y, b.y))
}

/// A downward line, taken row by row. Offsets count sideways from its upper end.
struct Edge {
    x: i32,
    /// 1 or -1.
    direction: i32,
    width: u32,
    height: u32,
    /// The offset after the previous row's last pixel.
    next: u32,
    /// The offset of this row's last pixel, which grows by `width / height` on each.
    last: u32,
    whole_step: u32,
    part_step: u32,
    /// Each row takes `part_step` from this. When it runs out, `last` grows by one more.
    credit: u32,
}

impl Edge {
    /// The edge, `skipped` rows below `from`.
    fn new(from: Vec2<i32>, to: Vec2<i32>, skipped: u32) -> Self {
        let width = from.x.abs_diff(to.x);
        let height = from.y.abs_diff(to.y);
        let lead = match height {
            0 => width,
            _ if height >= width => Slope { major: height, minor: width }.bias(),
            _ => width - Slope { major: width, minor: height }.bias() - 1,
        };
        let height = height.max(1);
        let last_of = |row| divide(row, width, lead, height);
        let next = skipped.checked_sub(1).map_or(0, |row| last_of(row).0.saturating_add(1));
        let (last, spent) = last_of(skipped);
        let (whole_step, part_step) = divide(0, 0, width, height);
        let direction = if to.x < from.x { -1 } else { 1 };
        let credit = height - 1 - spent;
        Self { x: from.x, direction, width, height, next, last, whole_step, part_step, credit }
    }
}

/// Widens each of `runs` to take in that row of `edge`.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.bitmap_edge"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn widen(mut runs: &mut [Run], edge: &Edge, page_width: i32) {
    let Edge { mut next, mut last, mut credit, .. } = *edge;
    while let [run, others @ ..] = runs {
        last = if last > edge.width { edge.width } else { last };
        let first = if next > last { last } else { next };
        // Both pixels lie between the edge's ends, so sums that wrap still end right.
        let (left, right) = match edge.direction > 0 {
            true => (edge.x.wrapping_add(first as i32), edge.x.wrapping_add(last as i32)),
            false => (edge.x.wrapping_sub(last as i32), edge.x.wrapping_sub(first as i32)),
        };
        let own = Run::clipped(left, right, page_width);
        if own.start < run.start {
            run.start = own.start;
        }
        if own.end > run.end {
            run.end = own.end;
        }
        next = last.wrapping_add(1);
        let mut step = edge.whole_step;
        if credit < edge.part_step {
            credit = credit.wrapping_add(edge.height);
            step = step.wrapping_add(1);
        }
        credit = credit.wrapping_sub(edge.part_step);
        last = last.saturating_add(step);
        runs = others;
    }
}

/// The pixels whose centres are less than `radius` and a half from that of `center`.
pub(super) fn disc(center: Vec2<i32>, radius: u16, size: Vec2<i32>, fill: Fill) {
    let radius = u32::from(radius);
    let top = center.y.saturating_sub_unsigned(radius).max(0);
    let bottom = center.y.saturating_add_unsigned(radius).min(size.y - 1);
    if top > bottom {
        return;
    }
    // By that rule the smallest disc would be a square.
    let limit = if radius == 1 { 1 } else { radius * radius + radius };
    let mut storage = [MaybeUninit::uninit(); HEIGHT as usize];
    let runs = no_runs(&mut storage[..=(bottom - top) as usize]);
    // Further off than this no disc reaches the page, and nearer no sum overflows.
    let x = center.x.clamp(-1 << 17, 1 << 17);
    disc_rows(runs, vec2(x, center.y - top), limit, size.x);
    fill(top, runs);
}

/// Sets each run to the pixels whose squared distance from `center` is at most `limit`. Each row
/// has some, on the page or off it.
#[cfg_attr(target_os = "none", unsafe(link_section = ".iwram.optional.bitmap_disc"))]
#[cfg_attr(target_os = "none", instruction_set(arm::a32))]
#[inline(never)]
fn disc_rows(mut runs: &mut [Run], center: Vec2<i32>, limit: u32, page_width: i32) {
    let mut rise = center.y;
    // How far a row reaches to each side, which is a few steps from how far the last one did.
    let mut reach = whole_sqrt(limit - rise.wrapping_mul(rise) as u32);
    while let [run, others @ ..] = runs {
        let room = limit - rise.wrapping_mul(rise) as u32;
        while reach * (reach + 2) < room {
            reach += 1;
        }
        while reach * reach > room {
            reach -= 1;
        }
        *run = Run::clipped(center.x - reach as i32, center.x + reach as i32, page_width);
        rise -= 1;
        runs = others;
    }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::collections::BTreeSet;

    use embedded_graphics::pixelcolor::BinaryColor;
    use embedded_graphics::prelude::*;
    use embedded_graphics::primitives::{Circle, PrimitiveStyle, Triangle};

    use super::*;
    use crate::math::{Rect, Rng};

    const SIZE: Vec2<i32> = vec2(24, 16);

    type Pixels = BTreeSet<(i32, i32)>;

    fn pixels(shape: impl FnOnce(Fill)) -> Pixels {
        let pixels = RefCell::new(Pixels::new());
        shape(&|top, runs| {
            for (y, run) in (top..).zip(runs) {
                pixels.borrow_mut().extend((run.start..run.end).map(|x| (x.into(), y)));
            }
        });
        pixels.into_inner()
    }

    fn on_page(pixels: impl Iterator<Item = Pixel<BinaryColor>>) -> Pixels {
        let points = pixels.map(|Pixel(point, _)| (point.x, point.y));
        points.filter(|&point| Rect::at(vec2(0, 0), SIZE).contains(point.into())).collect()
    }

    #[test]
    fn shapes_have_the_pixels_of_embedded_graphics() {
        let style = PrimitiveStyle::with_fill(BinaryColor::On);
        let mut rng = Rng::new(1);
        for round in 0..600 {
            // Small ones are often flat, or have a level edge.
            let spread = if round % 2 == 0 { 4 } else { 24 };
            let mut near = |middle| middle + rng.range(-spread..=spread);
            let corners = [(); 3].map(|()| vec2(near(12), near(8)));
            let points = corners.map(|corner| Point::new(corner.x, corner.y));
            let expected = on_page(Triangle::from_slice(&points).into_styled(style).pixels());
            assert_eq!(pixels(|fill| triangle(corners, SIZE, fill)), expected, "{corners:?}");

            let radius = round / 2 % 20;
            let circle = Circle::with_center(points[0], 2 * u32::from(radius) + 1);
            let expected = on_page(circle.into_styled(style).pixels());
            assert_eq!(pixels(|fill| disc(corners[0], radius, SIZE, fill)), expected, "{circle:?}");
        }
    }

    #[test]
    fn the_largest_shapes_are_clipped_exactly() {
        let page = || (0..SIZE.x).flat_map(|x| (0..SIZE.y).map(move |y| (x, y)));
        let (low, high) = (i32::MIN, i32::MAX);
        let half = [vec2(low, low), vec2(high, high), vec2(low, high)];
        let below_diagonal: Pixels = page().filter(|(x, y)| x <= y).collect();
        assert_eq!(pixels(|fill| triangle(half, SIZE, fill)), below_diagonal);
        let sliver = [vec2(low, 3), vec2(high, 4), vec2(high, 3)];
        let rows: Pixels = page().filter(|(_, y)| (3..=4).contains(y)).collect();
        assert_eq!(pixels(|fill| triangle(sliver, SIZE, fill)), rows);

        let left: Pixels = page().filter(|&(x, _)| x <= 5).collect();
        assert_eq!(pixels(|fill| disc(vec2(-65530, 8), u16::MAX, SIZE, fill)), left);
        for center in [vec2(low, 8), vec2(high, 8), vec2(8, low), vec2(8, high)] {
            assert_eq!(pixels(|fill| disc(center, u16::MAX, SIZE, fill)), Pixels::new());
        }
    }
}
