//! Scrolling a room: every layer's window moves, or none does.
//!
//! Each layer first tries to move at once. Those that cannot are queued together, in place of any
//! move of theirs that is queued already. If the queue refuses, the others go back.

use super::Room;
use super::layer::{Earlier, Holding, Layer};
use crate::math::{BgAffine, Fixed, Matrix, Vec2, vec2};
use crate::video::{HEIGHT, QueueFull, WIDTH, queue};

/// The corner that the window of `layer` needs for `position`, unless it is there.
#[inline(never)]
fn needed_move(layer: &Layer, position: Vec2<i32>) -> Option<Vec2<i32>> {
    let corner = layer.corner_for(layer.scroll_for(position));
    (corner != layer.window.position()).then_some(corner)
}

/// Limits a position for a streamed room, so that a layer's scroll does not wrap around into it.
#[inline(always)]
fn within_reach(position: Vec2<i32>) -> Vec2<i32> {
    /// Eight times the largest room.
    const FAR: i32 = 1 << 22;
    if (position.x.wrapping_add(FAR) | position.y.wrapping_add(FAR)) as u32 / (2 * FAR as u32) == 0
    {
        return position;
    }
    position.map(|pixels| pixels.clamp(-FAR, FAR - 1))
}

impl Room {
    /// Puts this pixel of the room at the screen's top left corner, with each layer's parallax and
    /// offset. Any distance will do; the cost grows with it, up to one screenful. A later call in
    /// the same frame takes the place of an earlier one in the draw queue.
    ///
    /// # Errors
    ///
    /// If the move is over 8 pixels or follows a changed cell, and the draw queue is full. The room
    /// then stays where it was.
    pub fn set_scroll(&mut self, position: Vec2<i32>) -> Result<(), QueueFull> {
        if self.holding != Holding::RegularRing {
            return self.scroll_others(position);
        }
        let position = within_reach(position);
        let mut is_done = true;
        for layer in self.layers.iter_mut() {
            is_done &= layer.scroll_ring(position);
        }
        if !is_done && let Err(full) = self.queue_moves(position) {
            self.set_scroll(self.position)?;
            return Err(full);
        }
        self.position = position;
        Ok(())
    }

    /// [`set_scroll`](Self::set_scroll) for a room that is whole or affine.
    #[inline(never)]
    fn scroll_others(&mut self, position: Vec2<i32>) -> Result<(), QueueFull> {
        let position =
            if self.holding == Holding::Whole { position } else { within_reach(position) };
        self.stream_affine(position)?;
        for layer in self.drawn() {
            let scroll = layer.scroll_for(position);
            if layer.map.affine {
                layer.set_affine(Matrix::IDENTITY, vec2(Fixed::ZERO, Fixed::ZERO), scroll);
            } else {
                layer.map.slot.set_scroll(scroll.x, scroll.y);
            }
        }
        Ok(())
    }

    /// Sets how an affine room lies on the screen, in place of [`set_scroll`](Self::set_scroll): see
    /// [`Transform`](crate::math::Transform). A room that is streamed is right to 216 of its pixels
    /// from the screen's centre, and a picture that looks farther is reported in the log.
    ///
    /// # Errors
    ///
    /// As [`set_scroll`](Self::set_scroll), for a move of over 48 pixels.
    ///
    /// # Panics
    ///
    /// If the room is regular.
    #[track_caller]
    pub fn set_transform(&mut self, transform: BgAffine) -> Result<(), QueueFull> {
        assert!(self.data().affine, "only an affine room can be transformed");
        let (matrix, origin) = (transform.matrix(), transform.origin());
        let Matrix { pa, pb, pc, pd } = matrix;
        let to_centre = |x, y| Fixed::from(x) * (WIDTH / 2) + Fixed::from(y) * (HEIGHT / 2);
        let centre = origin + vec2(to_centre(pa, pb), to_centre(pc, pd));
        let position = centre.floor() - vec2(WIDTH / 2, HEIGHT / 2);
        self.stream_affine(position)?;
        for layer in self.drawn() {
            let scroll = layer.scroll_for(position);
            let shift = vec2(scroll.x.wrapping_sub(position.x), scroll.y.wrapping_sub(position.y));
            layer.set_affine(matrix, origin, shift);
        }
        Ok(())
    }

    /// Moves the windows to where `position` needs them, if they are those of affine rings.
    #[inline(always)]
    fn stream_affine(&mut self, position: Vec2<i32>) -> Result<(), QueueFull> {
        if self.holding != Holding::AffineRing {
            return Ok(());
        }
        if !self.move_at_once(position)
            && let Err(full) = self.queue_moves(position)
        {
            self.move_at_once(self.position);
            return Err(full);
        }
        for layer in self.drawn() {
            layer.watch.iter().for_each(|watch| watch.set_window(layer.window));
        }
        self.position = position;
        Ok(())
    }

    /// Moves each window that can do without the queue. Returns whether all could.
    #[inline(never)]
    fn move_at_once(&mut self, position: Vec2<i32>) -> bool {
        let mut is_done = true;
        for layer in self.layers.iter_mut() {
            is_done &= needed_move(layer, position).is_none_or(|to| layer.move_at_once(to));
        }
        is_done
    }

    #[inline(never)]
    fn queue_moves(&mut self, position: Vec2<i32>) -> Result<(), QueueFull> {
        let mut corners = [None; 4];
        let mut has_earlier = false;
        for (corner, layer) in corners.iter_mut().zip(self.drawn()) {
            *corner = needed_move(layer, position);
            has_earlier |= corner.is_some() && layer.queued_move().is_some();
        }
        let earlier = if has_earlier { self.take_back_moves(&corners) } else { Earlier::Keep };
        queue::write(self.main, |queue| {
            let mut moves = self.moves(&corners);
            moves.try_for_each(|(layer, to)| layer.stage_move(to, earlier, queue))
        })?;
        for (layer, corner) in self.layers.iter_mut().zip(corners) {
            corner.into_iter().for_each(|corner| layer.finish_move(corner));
        }
        Ok(())
    }

    /// Each layer that has a corner to go to.
    #[inline(always)]
    fn moves(&self, corners: &[Option<Vec2<i32>>]) -> impl Iterator<Item = (&Layer, Vec2<i32>)> {
        self.drawn().zip(corners).filter_map(|(layer, corner)| Some((layer, (*corner)?)))
    }

    /// Takes earlier moves out of the queue, if the moves to `corners` are then sure to fit.
    #[inline(never)]
    fn take_back_moves(&self, corners: &[Option<Vec2<i32>>]) -> Earlier {
        let now = queue::load_without(self.main, 0..0);
        let mut load = now;
        for (layer, corner) in self.moves(corners) {
            load = load + layer.load_of_move(corner, Earlier::Replace);
            if let Some(map) = layer.queued_move() {
                load = load + queue::load_without(self.main, map) - now;
            }
        }
        if !load.fits() {
            return Earlier::Keep;
        }
        for map in self.moves(corners).filter_map(|(layer, _)| layer.queued_move()) {
            queue::take_back(self.main, map);
        }
        Earlier::Replace
    }
}
