//! Which picture to show when.

use core::ptr;

/// A sequence of pictures.
#[derive(Debug)]
pub struct Animation {
    steps: &'static [(u16, u16)],
    loops: bool,
}

impl Animation {
    /// Repeats `steps` for ever. Each is a picture, and for how many frames it shows.
    ///
    /// # Panics
    ///
    /// If there is no step, or one lasts no frame. In a constant that is a compile error.
    #[must_use]
    pub const fn looping(steps: &'static [(u16, u16)]) -> Self {
        assert!(!steps.is_empty(), "an animation needs a step");
        let mut rest = steps;
        while let [(_, frames), others @ ..] = rest {
            assert!(*frames > 0, "a step lasts at least one frame");
            rest = others;
        }
        Self { steps, loops: true }
    }

    /// Plays `steps` once and stays on the last.
    ///
    /// # Panics
    ///
    /// As [`looping`](Self::looping).
    #[must_use]
    pub const fn once(steps: &'static [(u16, u16)]) -> Self {
        Self { loops: false, ..Self::looping(steps) }
    }

    /// The picture `frames` after the start. With [`Display::frame`](crate::video::Display::frame)
    /// it animates things that keep no [`Animator`], such as coins.
    #[must_use]
    pub fn picture_at(&self, frames: u32) -> usize {
        let total = self.steps.iter().map(|&(_, frames)| u32::from(frames)).sum::<u32>();
        let mut left = if self.loops { frames % total } else { frames.min(total - 1) };
        for &(picture, frames) in self.steps {
            match left.checked_sub(frames.into()) {
                Some(rest) => left = rest,
                None => return picture.into(),
            }
        }
        unreachable!("less is left than the steps last")
    }
}

/// A place in an [`Animation`].
///
/// ```
/// use vblank::prelude::*;
///
/// // Picture 4 for two frames, then picture 5 for one.
/// static BLINK: Animation = Animation::looping(&[(4, 2), (5, 1)]);
///
/// let mut eyes = Animator::new(&BLINK);
/// eyes.update();
/// assert_eq!(eyes.picture(), 4);
/// eyes.update();
/// assert_eq!(eyes.picture(), 5);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Animator {
    animation: &'static Animation,
    step: u16,
    /// The step's picture, and how many more updates it lasts, so that most frames read no ROM.
    picture: u16,
    left: u16,
    finished: bool,
}

impl Animator {
    /// At the start of `animation`.
    #[must_use]
    pub const fn new(animation: &'static Animation) -> Self {
        let (picture, frames) = animation.steps[0];
        Self { animation, step: 0, picture, left: frames - 1, finished: false }
    }

    /// Changes to the start of `animation`, unless it is playing already.
    pub fn play(&mut self, animation: &'static Animation) {
        let same = ptr::eq(self.animation, animation)
            || (self.animation.loops, self.animation.steps) == (animation.loops, animation.steps);
        if !same {
            *self = Self::new(animation);
        }
    }

    /// Goes back to the start of its animation.
    pub fn restart(&mut self) {
        *self = Self::new(self.animation);
    }

    /// Moves on by one frame.
    #[inline(always)]
    pub fn update(&mut self) {
        if self.left > 0 {
            self.left -= 1;
        } else {
            self.next_step();
        }
    }

    #[inline]
    fn next_step(&mut self) {
        if let Some(&(picture, frames)) = self.animation.steps.get(usize::from(self.step) + 1) {
            *self = Self { step: self.step + 1, picture, left: frames - 1, ..*self };
        } else if self.animation.loops {
            *self = Self { finished: true, ..Self::new(self.animation) };
        } else {
            self.finished = true;
        }
    }

    /// The picture to show.
    #[inline(always)]
    #[must_use]
    pub const fn picture(&self) -> usize {
        self.picture as usize
    }

    /// Whether the last step has had its time, at least once.
    #[must_use]
    pub const fn is_finished(&self) -> bool {
        self.finished
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const STEPS: &[(u16, u16)] = &[(4, 2), (7, 1), (5, 3)];
    static LOOP: Animation = Animation::looping(STEPS);
    static ONCE: Animation = Animation::once(STEPS);

    fn played(mut animator: Animator) -> Vec<(usize, bool)> {
        let next = |_| {
            let now = (animator.picture(), animator.is_finished());
            animator.update();
            now
        };
        (0..9).map(next).collect()
    }

    #[test]
    fn each_step_shows_for_its_frames() {
        let pass = [4, 4, 7, 5, 5, 5].map(|picture| (picture, false));
        let then = |pictures: [usize; 3]| [&pass[..], &pictures.map(|p| (p, true))].concat();
        assert_eq!(played(Animator::new(&LOOP)), then([4, 4, 7]));
        assert_eq!(played(Animator::new(&ONCE)), then([5, 5, 5]));
    }

    #[test]
    fn the_picture_at_any_frame_is_the_one_that_plays_then() {
        let pictures =
            |animation: &Animation| [0, 2, 5, 6, 8, 602].map(|at| animation.picture_at(at));
        assert_eq!(pictures(&LOOP), [4, 7, 5, 4, 7, 7]);
        assert_eq!(pictures(&ONCE), [4, 7, 5, 5, 5, 5]);
    }

    #[test]
    fn play_restarts_only_for_another_animation() {
        let mut animator = Animator::new(&LOOP);
        animator.update();
        animator.update();
        animator.play(&LOOP);
        assert_eq!(animator.picture(), 7);
        let mut restarted = animator;
        restarted.restart();
        assert_eq!(played(restarted), played(Animator::new(&LOOP)));
        animator.play(&ONCE);
        assert_eq!(animator.picture(), 4);
    }
}
