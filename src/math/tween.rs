//! A value that goes from one thing to another over some frames.

use super::ease::ONE;
use super::{Angle, Ease, Fixed, Fixed16, Vec2, vec2};

/// What a [`Tween`] can move: whole numbers, [`Fixed`] ones, vectors, angles, colours and grades.
pub trait Tweenable: Copy {
    /// The nearest value to the one `progress` 65,536ths of the way to `end`. Some curves overshoot,
    /// so `progress` may be negative, or over 65,536.
    #[must_use]
    fn between(self, end: Self, progress: i32) -> Self;
}

/// `distance * progress`, rounded.
fn covered(distance: i64, progress: i32) -> i64 {
    // Thumb code multiplies 64 bits by a call, which most tweens can do without.
    if distance.unsigned_abs() < 1 << 13 && progress.unsigned_abs() < 1 << 17 {
        return ((distance as i32 * progress + ONE / 2) >> 16).into();
    }
    (distance.wrapping_mul(progress.into()) + i64::from(ONE / 2)) >> 16
}

macro_rules! whole_numbers {
    ($($number:ty),*) => {$(
        /// A curve that overshoots stops at the ends of the type's range.
        impl Tweenable for $number {
            fn between(self, end: Self, progress: i32) -> Self {
                let value = i64::from(self) + covered(i64::from(end) - i64::from(self), progress);
                value.clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }
        }
    )*};
}

whole_numbers!(i8, u8, i16, u16, i32, u32);

impl Tweenable for Fixed {
    fn between(self, end: Self, progress: i32) -> Self {
        Self::from_bits(self.to_bits().between(end.to_bits(), progress))
    }
}

impl Tweenable for Fixed16 {
    fn between(self, end: Self, progress: i32) -> Self {
        Self::from_bits(self.to_bits().between(end.to_bits(), progress))
    }
}

impl<T: Tweenable> Tweenable for Vec2<T> {
    fn between(self, end: Self, progress: i32) -> Self {
        vec2(self.x.between(end.x, progress), self.y.between(end.y, progress))
    }
}

/// The shorter way round. For more than half a turn, tween a [`Fixed`] for [`Angle::from_turns`].
impl Tweenable for Angle {
    fn between(self, end: Self, progress: i32) -> Self {
        let way = (end - self).to_bits() as i16;
        self + Self::from_bits(covered(way.into(), progress) as u16)
    }
}

/// A value on its way from one thing to another. It ends exactly on its target.
///
/// ```
/// use vblank::math::{Ease, Tween, vec2};
///
/// let mut banner = Tween::new(vec2(120, -16), vec2(120, 40), 30).ease(Ease::BOUNCE_OUT);
/// while !banner.is_finished() {
///     banner.update();
///     // Draw it at `banner.value()`, and commit.
/// }
/// assert_eq!(banner.value(), vec2(120, 40));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Tween<T> {
    from: T,
    to: T,
    ease: Ease,
    frame: u16,
    frames: u16,
}

impl<T: Tweenable> Tween<T> {
    /// At `from`, and at `to` after `frames` calls of [`update`](Self::update). With 0 frames it is
    /// there already.
    #[must_use]
    pub const fn new(from: T, to: T, frames: u16) -> Self {
        Self { from, to, ease: Ease::LINEAR, frame: 0, frames }
    }

    /// The same along a curve, instead of at an even speed.
    #[must_use]
    pub const fn ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    /// Moves on by one frame, unless it is finished.
    pub const fn update(&mut self) {
        if !self.is_finished() {
            self.frame += 1;
        }
    }

    /// Where it is.
    #[must_use]
    pub fn value(&self) -> T {
        if self.is_finished() {
            return self.to;
        }
        let frames = u32::from(self.frames);
        let time = ((u32::from(self.frame) << 16) + frames / 2) / frames;
        self.from.between(self.to, self.ease.progress(time as i32))
    }

    /// Whether it has arrived.
    #[must_use]
    pub const fn is_finished(&self) -> bool {
        self.frame == self.frames
    }

    /// Sets off from where it is toward `to`, along the same curve.
    pub fn retarget(&mut self, to: T, frames: u16) {
        *self = Self::new(self.value(), to, frames).ease(self.ease);
    }

    /// Its value after each update that is left, for a loop that commits once in each turn.
    pub fn values(mut self) -> impl Iterator<Item = T> {
        (self.frame..self.frames).map(move |_| {
            self.update();
            self.value()
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_tween_matches_f64(from: i32, to: i32, shift in 0..31u32, frames in 1..200u16) {
            let [from, to] = [from, to].map(|number| number >> shift);
            let distance = f64::from(to) - f64::from(from);
            let ends = [from, to].map(|bits| vec2(bits, 0).map(Fixed::from_bits));
            let tween = Tween::new(ends[0], ends[1], frames).ease(Ease::CUBIC_IN);
            prop_assert_eq!(tween.value(), ends[0]);
            prop_assert_eq!(tween.values().last(), Some(ends[1]));
            for (frame, value) in (1..).zip(tween.values()) {
                let exact = f64::from(from) + distance * (f64::from(frame) / f64::from(frames)).powi(3);
                prop_assert!((f64::from(value.x.to_bits()) - exact).abs() <= 0.5 + distance.abs() / 2000.0);
            }
        }
    }

    #[test]
    fn an_angle_goes_the_shorter_way() {
        let degrees = |from, to| {
            let tween = Tween::new(Angle::from_degrees(from), Angle::from_degrees(to), 4);
            tween.values().map(Angle::to_degrees).collect::<Vec<_>>()
        };
        assert_eq!(degrees(340, 20), [350, 0, 10, 20]);
        assert_eq!(degrees(20, 220), [340, 300, 260, 220]);
    }

    #[test]
    fn an_overshoot_stops_at_the_end_of_the_type() {
        let values: Vec<u8> = Tween::new(0, 250, 10).ease(Ease::BACK_OUT).values().collect();
        assert_eq!((values.iter().max(), values.last()), (Some(&255), Some(&250)));
        assert_eq!(
            Tween::new(i32::MIN, i32::MAX, 9).ease(Ease::BACK_IN).values().next(),
            Some(i32::MIN)
        );
    }

    #[test]
    fn a_new_target_starts_from_where_it_is() {
        let mut tween = Tween::new(0, 100, 4);
        tween.update();
        tween.retarget(5, 2);
        assert!(tween.values().eq([15, 5]));
        tween.retarget(7, 0);
        tween.update();
        assert_eq!((tween.value(), tween.is_finished()), (7, true));
        let mut longest = Tween::new(0_u16, u16::MAX, u16::MAX);
        (1..u16::MAX).for_each(|_| longest.update());
        assert_eq!(longest.value(), u16::MAX - 1);
    }
}
