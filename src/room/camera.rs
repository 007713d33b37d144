//! Which part of a room is on screen.

use core::num::NonZeroU8;

use crate::math::{Rect, Vec2, vec2};
use crate::video::{HEIGHT, WIDTH};

/// A view that follows a target, stays inside its bounds, and shakes. It is only arithmetic: give
/// its [`position`](Self::position) to [`Room::set_scroll`](super::Room::set_scroll).
///
/// ```
/// # use vblank::prelude::*;
/// let mut camera = Camera::new(vec2(1000, 600));
/// camera.center_on(vec2(500, 300));
/// assert_eq!(camera.to_screen(vec2(500, 300)), vec2(120, 80));
/// // It stops at the room's edges.
/// camera.center_on(vec2(0, 0));
/// assert_eq!(camera.position(), vec2(0, 0));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Camera {
    /// Its [`position`](Self::position), kept up to date because each sprite asks for it.
    corner: Vec2<i32>,
    x: Axis,
    y: Axis,
    lag: u32,
    shake: Shake,
    /// While it slides, the pixels that it moves in a frame.
    slide: Option<NonZeroU8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Axis {
    position: i32,
    min: i32,
    max: i32,
    /// How far the target may be from the screen's centre.
    slack: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Shake {
    /// In 256ths of a pixel, as is `decay`.
    reach: i32,
    decay: i32,
    phase: usize,
}

/// Where a shake goes on each frame, in quarters of its reach.
const JOLTS: [(i8, i8); 7] = [(4, -3), (-3, 4), (2, -4), (-4, 2), (3, 4), (-2, -4), (-4, 3)];

impl Axis {
    fn clamp(&self, position: i32) -> i32 {
        position.max(self.min).min(self.max)
    }

    fn set_bounds(&mut self, start: i32, len: i32, screen: i32) {
        // Bounds smaller than the screen go in its middle.
        let room = len.saturating_sub(screen);
        self.min = start.saturating_add(room.min(0) / 2);
        self.max = self.min.saturating_add(room.max(0));
    }

    /// The nearest position within the bounds that has the target in the dead zone.
    #[inline(always)]
    fn goal(&self, centred: i32) -> i32 {
        let near = self.position.max(centred.saturating_sub(self.slack));
        let near = near.min(centred.saturating_add(self.slack));
        self.clamp(near)
    }

    /// Moves by at most `speed`, and says whether it has arrived.
    fn slide(&mut self, centred: i32, speed: i32) -> bool {
        let goal = self.goal(centred);
        self.position =
            goal.max(self.position.saturating_sub(speed)).min(self.position.saturating_add(speed));
        self.position == goal
    }

    fn follow(&mut self, centred: i32, lag: u32) {
        let distance = self.goal(centred) - self.position;
        // Rounding away from zero makes it arrive.
        self.position += if distance > 0 { -(-distance >> lag) } else { distance >> lag };
    }

    /// Shaken inwards at an edge, so that nothing outside shows, unless there is no room to move.
    fn shaken(&self, jolt: i32) -> i32 {
        match self.position.saturating_add(jolt) {
            position if self.min == self.max => position,
            position => self.clamp(position),
        }
    }
}

impl Camera {
    /// A camera in the top left corner of a room of `size` pixels, which it does not leave.
    #[must_use]
    pub fn new(size: Vec2<i32>) -> Self {
        let axis = Axis { position: 0, min: 0, max: 0, slack: 0 };
        let mut camera = Self {
            corner: vec2(0, 0),
            x: axis.clone(),
            y: axis,
            lag: 0,
            shake: Shake::default(),
            slide: None,
        };
        camera.set_bounds(Rect::new(0, 0, size.x, size.y));
        camera
    }

    /// Keeps the view inside `bounds` from now on, or centred on them where they are smaller.
    pub fn set_bounds(&mut self, bounds: Rect<i32>) {
        self.x.set_bounds(bounds.x, bounds.width, WIDTH);
        self.y.set_bounds(bounds.y, bounds.height, HEIGHT);
        self.move_by(vec2(0, 0));
    }

    /// As [`set_bounds`](Self::set_bounds), but the view does not jump: each call of
    /// [`follow`](Self::follow) moves it by `speed` pixels until it has arrived. With 0 it jumps.
    ///
    /// A room scrolls most cheaply by up to 8 pixels a frame.
    pub fn slide_to(&mut self, bounds: Rect<i32>, speed: u8) {
        let start = vec2(self.x.position, self.y.position);
        self.set_bounds(bounds);
        self.slide = NonZeroU8::new(speed);
        if self.is_sliding() {
            Vec2 { x: self.x.position, y: self.y.position } = start;
            self.update_corner();
        }
    }

    /// Whether it is on its way after [`slide_to`](Self::slide_to). Any jump ends that.
    #[must_use]
    pub fn is_sliding(&self) -> bool {
        self.slide.is_some()
    }

    /// Lets the target roam a box of `size` pixels, in the screen's middle, before the view moves.
    pub fn set_dead_zone(&mut self, size: Vec2<i32>) {
        (self.x.slack, self.y.slack) = (size.x.max(0) / 2, size.y.max(0) / 2);
    }

    /// Eases the view: each frame it covers one part in `frames` of the way, with `frames` rounded
    /// down to a power of two. 0 and 1 follow at once.
    pub fn set_lag(&mut self, frames: u16) {
        self.lag = frames.max(1).ilog2();
    }

    /// Moves towards `target`, and moves any shake on. Call it once a frame.
    pub fn follow(&mut self, target: Vec2<i32>) {
        let centred = vec2(target.x.saturating_sub(WIDTH / 2), target.y.saturating_sub(HEIGHT / 2));
        if let Some(speed) = self.slide {
            let speed = speed.get().into();
            if self.x.slide(centred.x, speed) & self.y.slide(centred.y, speed) {
                self.slide = None;
            }
        } else {
            self.x.follow(centred.x, self.lag);
            self.y.follow(centred.y, self.lag);
        }
        let shake = &mut self.shake;
        shake.reach = (shake.reach - shake.decay).max(0);
        shake.phase = if shake.phase + 1 < JOLTS.len() { shake.phase + 1 } else { 0 };
        self.update_corner();
    }

    /// Jumps to have `target` in the middle, as far as the bounds allow.
    pub fn center_on(&mut self, target: Vec2<i32>) {
        self.x.position = self.x.clamp(target.x.saturating_sub(WIDTH / 2));
        self.y.position = self.y.clamp(target.y.saturating_sub(HEIGHT / 2));
        self.slide = None;
        self.update_corner();
    }

    /// Jumps by `pixels`, as far as the bounds allow: for a view that follows nothing.
    pub fn move_by(&mut self, pixels: Vec2<i32>) {
        self.x.position = self.x.clamp(self.x.position.saturating_add(pixels.x));
        self.y.position = self.y.clamp(self.y.position.saturating_add(pixels.y));
        self.slide = None;
        self.update_corner();
    }

    /// Shakes by up to `pixels`, dying down over `frames` calls of [`follow`](Self::follow).
    pub fn shake(&mut self, pixels: u8, frames: u16) {
        let reach = if frames == 0 { 0 } else { u32::from(pixels) << 8 };
        self.shake.decay = reach.div_ceil(frames.max(1).into()) as i32;
        self.shake.reach = reach as i32;
        self.update_corner();
    }

    /// The pixel of the room at the screen's top left corner, shake included.
    #[inline(always)]
    #[must_use]
    pub fn position(&self) -> Vec2<i32> {
        self.corner
    }

    #[inline]
    fn update_corner(&mut self) {
        self.corner = vec2(self.x.position, self.y.position);
        // A shake would put a sliding view inside its bounds at once.
        if self.shake.reach != 0 && !self.is_sliding() {
            let (x, y) = JOLTS[self.shake.phase];
            let pixels = (self.shake.reach + 255) >> 8;
            self.corner.x = self.x.shaken(i32::from(x) * pixels / 4);
            self.corner.y = self.y.shaken(i32::from(y) * pixels / 4);
        }
    }

    /// Where a pixel of the room is on the screen.
    #[inline(always)]
    #[must_use]
    pub fn to_screen(&self, pixel: Vec2<i32>) -> Vec2<i32> {
        // A difference that wraps is still far off screen.
        let corner = self.position();
        vec2(pixel.x.wrapping_sub(corner.x), pixel.y.wrapping_sub(corner.y))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_room_smaller_than_the_screen_is_centred() {
        let mut camera = Camera::new(vec2(200, 400));
        camera.follow(vec2(190, 390));
        assert_eq!(camera.position(), vec2(-20, 240));
    }

    #[test]
    fn the_view_moves_only_once_the_target_leaves_the_dead_zone() {
        let mut camera = Camera::new(vec2(1000, 1000));
        camera.set_dead_zone(vec2(40, 20));
        camera.center_on(vec2(500, 500));
        camera.follow(vec2(520, 490));
        assert_eq!(camera.to_screen(vec2(500, 500)), vec2(120, 80));
        camera.follow(vec2(523, 488));
        assert_eq!(camera.to_screen(vec2(523, 488)), vec2(140, 70));
    }

    #[test]
    fn a_shake_stays_within_its_reach_and_ends_where_it_began() {
        let mut camera = Camera::new(vec2(1000, 160));
        camera.center_on(vec2(500, 0));
        camera.shake(4, 20);
        let offsets = (0..21).map(|_| {
            let offset = camera.position() - vec2(380, 0);
            camera.follow(vec2(500, 0));
            offset
        });
        let offsets: Vec<_> = offsets.collect();
        assert!(offsets.iter().all(|offset| offset.x.abs() <= 4 && offset.y.abs() <= 4));
        assert!(offsets[..20].iter().all(|&offset| offset != vec2(0, 0)));
        assert_eq!(offsets[20], vec2(0, 0));
    }

    #[test]
    fn a_slide_goes_at_its_speed_to_where_following_would_have_it() {
        let mut camera = Camera::new(vec2(240, 320));
        camera.center_on(vec2(239, 110));
        camera.shake(4, 100);
        camera.slide_to(Rect::new(240, 0, 480, 160), 7);
        for frame in 1..=35 {
            assert!(camera.is_sliding());
            camera.follow(vec2(245, 110));
            if frame < 35 {
                assert_eq!(camera.position(), vec2(7 * frame, (30 - 7 * frame).max(0)));
            }
        }
        camera.shake(0, 0);
        assert_eq!((camera.is_sliding(), camera.position()), (false, vec2(240, 0)));
        camera.slide_to(Rect::new(0, 0, 240, 160), 0);
        assert_eq!((camera.is_sliding(), camera.position()), (false, vec2(0, 0)));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn it_arrives_and_never_shows_the_outside(
            (width, height) in (241..900, 161..900),
            targets in proptest::collection::vec((-200..1100, -200..1100), 4),
            lag in 0..20u16,
        ) {
            let mut camera = Camera::new(vec2(width, height));
            camera.set_lag(lag);
            for (x, y) in targets {
                camera.shake(9, 30);
                for _ in 0..120 {
                    camera.follow(vec2(x, y));
                    let corner = camera.position();
                    prop_assert!((0..=width - 240).contains(&corner.x));
                    prop_assert!((0..=height - 160).contains(&corner.y));
                }
                let expected = vec2((x - 120).clamp(0, width - 240), (y - 80).clamp(0, height - 160));
                prop_assert_eq!(camera.position(), expected);
            }
        }
    }
}
