//! A floor in perspective, from an affine background.

use super::LINES;
use crate::far::far;
use crate::math::{Angle, BgAffine, Fixed, Vec2, vec2};
use crate::video::WIDTH;

/// The screen's distance from the eye, in pixels: a view some 56 degrees wide.
const FOCAL_LENGTH: i32 = 224;
const HIGHEST_HORIZON: i32 = -352;

/// 2^30 / n. Dividing is what would make a floor slow.
static RECIPROCALS: [i32; 512] = {
    let mut table = [0; _];
    let mut n = 1;
    while n < table.len() {
        table[n] = (1 << 30) / n as i32;
        n += 1;
    }
    table
};

/// A camera above an affine background, looking along it.
///
/// ```no_run
/// # use vblank::prelude::*;
/// # use vblank::{math::BgAffine, video::{AffineBackground, raster::Mode7}};
/// static FLOOR: Lines<BgAffine> = Lines::new();
///
/// # fn play(mut gba: Gba, ground: AffineBackground) -> Result<(), Error> {
/// let mut floor = PerLine::new(&mut gba.display, Target::transform(ground.layer()), &FLOOR)?;
/// let camera = Mode7::new(fixed!(32), 48);
/// floor.redraw(|lines| camera.floor(lines));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mode7 {
    /// The pixel of the map that it is above.
    pub position: Vec2<Fixed>,
    /// How far above, in pixels, from 0 to 16,383.
    pub height: Fixed,
    /// Where it looks, clockwise from the top of the map.
    pub heading: Angle,
    /// The line that is infinitely far away, -352 or more.
    pub horizon: i32,
}

/// Where a point of the floor is on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Projected {
    /// The pixel, which may be off screen.
    pub position: Vec2<i32>,
    /// How large a pixel of the map appears there.
    pub scale: Fixed,
    /// How far ahead of the camera it is, for [`depth`](crate::video::sprite::Placed::depth).
    pub depth: i16,
}

impl Mode7 {
    /// Above the map's corner, looking toward its top.
    #[must_use]
    pub const fn new(height: Fixed, horizon: i32) -> Self {
        Self { position: vec2(Fixed::ZERO, Fixed::ZERO), height, heading: Angle::ZERO, horizon }
    }

    /// One pixel ahead, on the map.
    #[must_use]
    pub fn forward(&self) -> Vec2<Fixed> {
        vec2(self.heading.sin(), -self.heading.cos())
    }

    /// The first line that shows the floor, if it is under 160. Farther lines would step 128 pixels
    /// or more across the map, which the hardware cannot.
    #[must_use]
    pub const fn first_line(&self) -> i32 {
        self.horizon.saturating_add(self.height.floor() / 127 + 1)
    }

    /// Fills the table of a [`Target::transform`](super::Target::transform).
    ///
    /// Lines above [`first_line`](Self::first_line) show the pixel just outside the map's top left
    /// corner. That is transparent unless the map wraps; if it does, hide them with a window.
    ///
    /// # Panics
    ///
    /// If the height or the horizon is outside its range.
    #[track_caller]
    pub fn floor(&self, lines: &mut [BgAffine; LINES]) {
        assert!((0..16384).contains(&self.height.floor()), "a Mode7's height is 0 to 16,383");
        assert!(self.horizon >= HIGHEST_HORIZON, "a Mode7's horizon is -352 or more");
        let first = self.first_line().clamp(0, LINES as i32);
        // In 16.16.
        let raised = |q14: i32| ((i64::from(self.height.to_bits()) * i64::from(q14)) >> 6) as i32;
        let (cos, sin) = (raised(self.heading.cos_q14()), raised(self.heading.sin_q14()));
        let reciprocals = match LINES - first as usize {
            0 => &[],
            len => &RECIPROCALS[(first - self.horizon) as usize..][..len],
        };
        let view = [cos, sin, self.position.x.to_bits(), self.position.y.to_bits()];
        // SAFETY: there is a reciprocal for each line from the first on.
        unsafe { fill(lines, first as usize, reciprocals.as_ptr(), &view) };
    }

    /// Where `point` of the map is on screen, unless it is less than 2 pixels ahead or over 32,767
    /// away.
    #[must_use]
    pub fn project(&self, point: Vec2<Fixed>) -> Option<Projected> {
        far!(project, fn(&Self, Vec2<Fixed>) -> Option<Projected>)(self, point)
    }
}

/// ARM code multiplies to 64 bits in one instruction.
#[crate::iwram]
fn project(camera: &Mode7, point: Vec2<Fixed>) -> Option<Projected> {
    let (x, x_is_far) = point.x.to_bits().overflowing_sub(camera.position.x.to_bits());
    let (y, y_is_far) = point.y.to_bits().overflowing_sub(camera.position.y.to_bits());
    if x_is_far || y_is_far {
        return None;
    }
    let (x, y) = (x as i64, y as i64);
    let (sin, cos) = camera.heading.sin_cos_q14();
    let ahead = x * sin as i64 + y * cos.wrapping_neg() as i64;
    let right = x * cos as i64 + y * sin as i64;
    // In whole pixels, each fits a word.
    let (depth, aside) = ((ahead >> 22) as i32, (right >> 22) as i32);
    if !matches!((depth, aside), (2..=32767, -32767..=32767)) {
        return None;
    }
    let scale_q16 = (((FOCAL_LENGTH as u32) << 24) / (ahead >> 14) as u32) as i32;
    let across = ((right >> 14) as i32 as i64 * scale_q16 as i64 + (1 << 23)) >> 24;
    let below = (camera.height.to_bits() as i64 * scale_q16 as i64 + (1 << 23)) >> 24;
    Some(Projected {
        position: vec2(WIDTH / 2 + across as i32, camera.horizon.saturating_add(below as i32)),
        scale: Fixed::from_bits((scale_q16 + 128) >> 8),
        depth: depth as i16,
    })
}

/// Both coordinates of the pixel that the sky shows, in 20.8.
const OUTSIDE: i32 = -256;

// The assembly multiplies by these with shifts, and stores a line as four words.
const _: () = assert!(FOCAL_LENGTH == 7 * 32 && WIDTH / 2 == 15 * 8 && size_of::<BgAffine>() == 16);

#[cfg(target_os = "none")]
core::arch::global_asm!(include_str!("mode7.s"), lines = const LINES, outside = const OUTSIDE);

#[cfg(target_os = "none")]
unsafe extern "C" {
    #[link_name = "__vblank_mode7_fill"]
    fn fill(lines: &mut [BgAffine; LINES], sky: usize, reciprocal: *const i32, view: &[i32; 4]);
}

/// # Safety
///
/// `reciprocal` must lead to a value for each line past the first `sky`.
#[cfg(not(target_os = "none"))]
unsafe fn fill(
    lines: &mut [BgAffine; LINES],
    sky: usize,
    mut reciprocal: *const i32,
    view: &[i32; 4],
) {
    use crate::math::{Fixed16, Matrix};

    let line = |step_x: i32, step_y: i32, x, y| {
        let (pa, pc) = (Fixed16::from_bits(step_x as i16), Fixed16::from_bits(step_y as i16));
        let matrix = Matrix { pa, pb: Fixed16::ZERO, pc, pd: Fixed16::ZERO };
        BgAffine::wrapping(matrix, vec2(Fixed::from_bits(x), Fixed::from_bits(y)))
    };
    let (sky, lines) = lines.split_at_mut(sky);
    sky.fill(line(0, 0, OUTSIDE, OUTSIDE));
    let [cos, sin, x, y] = *view;
    for affine in lines {
        // SAFETY: the caller has one for this line.
        let inverse = unsafe { i64::from(*reciprocal) };
        reciprocal = reciprocal.wrapping_add(1);
        // The map's pixels per screen pixel, in 18.14.
        let (cos, sin) =
            (((inverse * cos as i64) >> 32) as i32, ((inverse * sin as i64) >> 32) as i32);
        // Going left by the rounded step keeps the middle of the screen exact.
        let (step_x, step_y) = ((cos + 32) >> 6, (sin + 32) >> 6);
        let left_x = x.wrapping_add(((FOCAL_LENGTH / 32 * sin) >> 1) - WIDTH / 2 * step_x);
        let left_y = y.wrapping_sub(((FOCAL_LENGTH / 32 * cos) >> 1) + WIDTH / 2 * step_y);
        *affine = line(step_x, step_y, left_x, left_y);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn cameras() -> impl Strategy<Value = Mode7> {
        (-900_000..900_000, -900_000..900_000, 512..100_000, any::<u16>(), -352..200).prop_map(
            |(x, y, height, heading, horizon)| Mode7 {
                position: vec2(Fixed::from_bits(x), Fixed::from_bits(y)),
                height: Fixed::from_bits(height),
                heading: Angle::from_bits(heading),
                horizon,
            },
        )
    }

    /// The point of the map that a pixel shows, and the map's pixels per screen pixel there.
    fn seen(camera: &Mode7, x: i32, y: i32) -> ([f64; 2], f64) {
        let real = |value: Fixed| f64::from(value.to_bits()) / 256.0;
        let [sin, cos] =
            [camera.heading.sin_q14(), camera.heading.cos_q14()].map(|q| f64::from(q) / 16384.0);
        let zoom = real(camera.height) / f64::from(y - camera.horizon);
        let (right, ahead) = (f64::from(x - 120) * zoom, 224.0 * zoom);
        let at = camera.position;
        ([real(at.x) + right * cos + ahead * sin, real(at.y) + right * sin - ahead * cos], zoom)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_line_is_within_a_third_of_a_pixel_of_true_perspective(camera in cameras()) {
            let mut lines = [BgAffine::IDENTITY; LINES];
            camera.floor(&mut lines);
            for (y, affine) in (0..).zip(lines) {
                let (matrix, origin) = (affine.matrix(), affine.origin());
                for x in [0, 120, 239] {
                    let shown = [(origin.x, matrix.pa), (origin.y, matrix.pc)]
                        .map(|(left, step)| f64::from(left.to_bits() + x * i32::from(step.to_bits())) / 256.0);
                    let exact = if y < camera.first_line() { [-1.0; 2] } else { seen(&camera, x, y).0 };
                    prop_assert!((shown[0] - exact[0]).abs().max((shown[1] - exact[1]).abs()) < 0.33);
                }
            }
        }

        #[test]
        fn a_point_projects_to_the_pixel_that_shows_it(camera in cameras(), x in 0..240, below in 4..100) {
            let y = camera.horizon + below;
            let (point, zoom) = seen(&camera, x, y);
            let projected = camera.project(vec2(Fixed::from_f64(point[0]), Fixed::from_f64(point[1]))).unwrap();
            prop_assert!((projected.position.x - x).abs() <= 1 && (projected.position.y - y).abs() <= 1);
            prop_assert!((f64::from(projected.scale.to_bits()) / 256.0 - 1.0 / zoom).abs() < 0.004 + 0.004 / zoom);
            let turned = Mode7 { heading: camera.heading + Angle::HALF, ..camera };
            prop_assert_eq!(turned.project(vec2(Fixed::from_f64(point[0]), Fixed::from_f64(point[1]))), None);
        }
    }
}
