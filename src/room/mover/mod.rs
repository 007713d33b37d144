//! Moving a character: over slopes, round corners, and among other bodies.
//!
//! Obstacles that have moved first carry or push the body. Its own move then goes across and down
//! in steps, as in sweep.rs. Where it is blocked, it tries a *sidestep*: up to one pixel aside for
//! each pixel ahead, which is all that a slope is, and more than that at a corner. A body that
//! stands on a slope is lifted, moved and set down again for each pixel, so it never leaves it.
//!
//! Lengths are in 256ths of a pixel.

mod surroundings;

use surroundings::Surroundings;

use super::Room;
use super::grid::Grid;
use super::ground::{Code, Found, STEP};
use super::movement::{Movement, Obstacle, View};
use super::piece::{Bounds, CELL, Reach};
use super::sweep::{Body, Moved, Steps, Stops, X, Y};
use crate::math::{Fixed, Rect, Vec2};

const PIXEL: i32 = 256;
/// A longer move has steps of over a tile, which only stop at what is in their way.
const MAX_STEPS: i32 = 64;

// The small fields first, within the reach of one Thumb instruction.
#[repr(C)]
struct Mover<'a> {
    view: View,
    crushed: bool,
    /// In pixels.
    corner: i32,
    body: Bounds,
    stops: Stops,
    hit: Option<usize>,
    standing_on: Option<usize>,
    near: Surroundings<'a>,
}

impl Room {
    /// As [`move_box`](Self::move_box), for a character: over slopes, round corners and among other
    /// bodies, as `movement` says.
    #[must_use]
    pub fn move_with(
        &self,
        body: Rect<Fixed>,
        distance: Vec2<Fixed>,
        movement: Movement<'_>,
    ) -> Moved {
        self.grid.move_with(body, distance, movement)
    }
}

impl Grid {
    #[inline(always)]
    fn move_with(&self, body: Rect<Fixed>, distance: Vec2<Fixed>, movement: Movement<'_>) -> Moved {
        let (body, distance) = (Body::new(body), [distance.x.to_bits(), distance.y.to_bits()]);
        let bounds = Bounds::of(&body);
        // The margin takes in the ground, and a pixel of a slope down from it.
        let way = bounds.swept(X, distance[X]).swept(Y, distance[Y]).inflated(1, 2 * PIXEL);
        let is_among_obstacles = movement.obstacles.iter().any(|it| it.way.overlaps(&way));
        if !is_among_obstacles
            && let Some(moved) = self.move_plainly(body, distance, &way, movement.view)
        {
            return moved;
        }
        let mut mover = Mover {
            view: movement.view,
            crushed: false,
            corner: movement.corner.into(),
            body: bounds,
            stops: Stops::default(),
            hit: None,
            standing_on: None,
            near: Surroundings::new(self, movement.obstacles),
        };
        if is_among_obstacles {
            mover.follow_obstacles();
        }
        mover.move_in_steps(distance);
        let Mover { hit, standing_on, crushed, .. } = mover;
        Moved {
            hit,
            standing_on,
            crushed,
            ..Moved::new(&Body { start: mover.body.first, ..body }, mover.stops)
        }
    }

    /// Makes a move among whole cells in one go, unless it meets what could be a corner.
    #[inline(always)]
    fn move_plainly(
        &self,
        mut body: Body,
        distance: [i32; 2],
        way: &Bounds,
        view: View,
    ) -> Option<Moved> {
        let stops = match self.data.shapes {
            None => self.ground.sweep(&mut body, distance)?,
            Some(_) if self.ground.find(way.pixels(), Code::SHAPED) != Found::NONE => return None,
            Some(_) => self.ground.sweep_whole_cells(&mut body, distance)?,
        };
        let is_done = stops == Stops::default() || stops == Stops::FLOOR && view == View::Side;
        is_done.then(|| Moved::new(&body, stops))
    }
}

impl Mover<'_> {
    #[inline(never)]
    fn move_in_steps(&mut self, distance: [i32; 2]) {
        let mut steps = Steps::new(distance);
        let count = (steps.left() / MAX_STEPS).max(1);
        while steps.left() > 0 {
            let [dx, dy] = steps.take(count, self.stops);
            if count > 1 {
                self.go_straight(X, dx);
                self.go_straight(Y, dy);
                continue;
            }
            // Sidesteps on a slope come to a pixel for each that is begun, and the ground is
            // looked for a little farther.
            let can_slide_across = self.view == View::TopDown || dy < 0;
            let across = if can_slide_across { dy.abs() + PIXEL } else { 0 };
            let way = self.body.swept(X, dx).swept(Y, dy);
            self.near.look_at(&way.inflated(across, dx.abs() + 3 * PIXEL));
            if self.view == View::TopDown {
                self.slide(X, dx, distance[Y]);
                self.slide(Y, dy, distance[X]);
                continue;
            }
            let left = if self.near.has_masks && distance[Y] >= 0 { self.walk(dx) } else { dx };
            if left != 0 {
                self.slide(X, left, 0);
            }
            if dy < 0 && self.corner > 0 {
                self.slide(Y, dy, distance[X]);
            } else {
                self.go_straight(Y, dy);
            }
        }
    }

    /// How far `body` can go along `axis`.
    #[inline(always)]
    fn reach(&self, body: &Bounds, axis: usize, distance: i32) -> Reach {
        self.near.reach(body, axis, distance)
    }

    /// Moves `body` all of `distance`, or not at all.
    #[inline(always)]
    fn try_move(&self, body: &mut Bounds, axis: usize, distance: i32) -> bool {
        let is_free = self.reach(body, axis, distance).distance == distance;
        if is_free {
            body.shift(axis, distance);
        }
        is_free
    }

    /// Moves the body as far as it can go.
    #[inline(always)]
    fn advance(&mut self, axis: usize, distance: i32) -> Reach {
        let reach = self.reach(&self.body, axis, distance);
        self.body.shift(axis, reach.distance);
        reach
    }

    fn stop(&mut self, axis: usize, distance: i32, obstacle: usize) {
        let obstacle = (obstacle != CELL).then_some(obstacle);
        let side = Stops::ahead(axis, distance);
        self.stops.add(side);
        if side == Stops::FLOOR && self.view == View::Side {
            self.standing_on = obstacle;
        } else {
            self.hit = obstacle.or(self.hit);
        }
    }

    #[inline(never)]
    fn go_straight(&mut self, axis: usize, distance: i32) {
        if distance != 0 {
            let reach = self.advance(axis, distance);
            if reach.distance != distance {
                self.stop(axis, distance, reach.obstacle);
            }
        }
    }

    /// Follows the ground across, for as long as the body stands on it and nothing is in its way.
    /// Returns what is left of `distance`.
    #[inline(never)]
    fn walk(&mut self, mut distance: i32) -> i32 {
        if distance == 0 || self.reach(&self.body, Y, 1).distance != 0 {
            return distance;
        }
        while distance != 0 {
            // As far as it can go while each edge passes into at most one new column.
            let (left, right) = (self.body.first[X] & (PIXEL - 1), self.body.last[X] & (PIXEL - 1));
            let step = distance.clamp(-PIXEL - left.min(right), 2 * PIXEL - 1 - left.max(right));
            let mut body = self.body;
            // Under a low ceiling it goes on without the lift.
            let mut lift = PIXEL;
            if !self.try_move(&mut body, Y, -lift) || !self.try_move(&mut body, X, step) {
                lift = 0;
                body = self.body;
                if !self.try_move(&mut body, X, step) {
                    break;
                }
            }
            distance -= step;
            let fall = self.reach(&body, Y, lift + PIXEL + 1).distance;
            let has_ground = fall <= lift + PIXEL;
            body.shift(Y, if has_ground { fall } else { lift });
            self.body = body;
            if !has_ground {
                break;
            }
        }
        distance
    }

    /// Moves along `axis`, with sidesteps. None goes against `aside`, the move along the other.
    #[inline(never)]
    fn slide(&mut self, axis: usize, mut distance: i32, aside: i32) {
        while distance != 0 {
            let reach = self.advance(axis, distance);
            distance -= reach.distance;
            if distance == 0 {
                return;
            }
            let Some(offset) = self.way_round(axis, distance.signum(), aside) else {
                return self.stop(axis, distance, reach.obstacle);
            };
            let mut taken = offset;
            // Seen from above, going round a corner takes time. The last pixel is a slope's.
            if self.view == View::TopDown && offset.abs() > PIXEL {
                let time = distance.abs().min(offset.abs() - PIXEL);
                distance -= time * distance.signum();
                taken = if distance == 0 { time * offset.signum() } else { offset };
            }
            self.body.shift(axis ^ 1, taken);
        }
    }

    /// The shortest sidestep after which the body, which is blocked, can go `ahead` along `axis`.
    #[inline(never)]
    fn way_round(&mut self, axis: usize, ahead: i32, aside: i32) -> Option<i32> {
        let other = axis ^ 1;
        let is_slanting = self.view == View::TopDown && aside != 0;
        let most = if is_slanting { 1 } else { self.corner.max(1) };
        // What blocks the middle of its edge is a wall, as no sidestep would clear it.
        let mut middle = self.body;
        middle.first[other] = middle.first[other].saturating_add(most * PIXEL);
        middle.last[other] = middle.last[other].saturating_sub(most * PIXEL);
        if middle.first[other] <= middle.last[other]
            && self.reach(&middle, axis, ahead).distance == 0
        {
            return None;
        }
        // The first sidesteps that take its edge off a row or column of pixels.
        let back = -(self.body.last[other] & (PIXEL - 1)) - 1;
        let forth = PIXEL - (self.body.first[other] & (PIXEL - 1));
        for more in 0..most {
            if more == 1 {
                // As far as this corner, and then the rest of the step with its sidesteps.
                let margin = (most + 4) * PIXEL + 2 * STEP;
                self.near.look_at(&self.body.inflated(margin, margin));
            }
            for offset in [back - more * PIXEL, forth + more * PIXEL] {
                let mut body = self.body;
                if offset.signum() != -aside.signum()
                    && self.try_move(&mut body, other, offset)
                    && self.try_move(&mut body, axis, ahead)
                {
                    return Some(offset);
                }
            }
        }
        None
    }

    /// Lets the obstacles that have moved carry the body, and then push it.
    #[inline(never)]
    fn follow_obstacles(&mut self) {
        let all = self.near.obstacles;
        let around = self.body.inflated(0, 1);
        let stood_on = |obstacle: &Obstacle| {
            obstacle.moved != [0; 2] && obstacle.way.overlaps(&around) && {
                let before = obstacle.before();
                before.first[Y] == around.last[Y] && before.is_level_with(&self.body, X)
            }
        };
        let ridden = if self.view == View::Side { all.iter().position(stood_on) } else { None };
        if let Some(index) = ridden {
            // Up before across, so that it is never in the obstacle, and down after.
            let [dx, dy] = all[index].moved;
            self.crushed |= !self.push(index, Y, dy.min(0)) && !all[index].is_one_way;
            self.push(index, X, dx);
            self.push(index, Y, dy.max(0));
        }
        for (index, obstacle) in all.iter().enumerate() {
            if obstacle.moved != [0; 2]
                && obstacle.way.overlaps(&self.body)
                && ridden != Some(index)
                && let Some((axis, distance)) = self.shove_of(obstacle)
            {
                let has_room = self.push(index, axis, distance);
                if !obstacle.is_one_way {
                    self.crushed |= !has_room;
                    self.hit = Some(index);
                }
            }
        }
    }

    /// The shortest move that puts the body ahead of `obstacle` again, if that has run into it.
    #[inline(never)]
    fn shove_of(&self, obstacle: &Obstacle) -> Option<(usize, i32)> {
        let (body, now, before) = (&self.body, &obstacle.bounds, obstacle.before());
        let along = |axis: usize| {
            let distance = if before.last[axis] < body.first[axis] {
                now.last[axis].saturating_sub(body.first[axis]).saturating_add(1).max(0)
            } else if before.first[axis] > body.last[axis] {
                now.first[axis].saturating_sub(body.last[axis]).saturating_sub(1).min(0)
            } else {
                0
            };
            let can_push = !obstacle.is_one_way || axis == Y && distance < 0;
            (distance != 0 && can_push && now.is_level_with(body, axis ^ 1))
                .then_some((axis, distance))
        };
        along(Y).into_iter().chain(along(X)).min_by_key(|(_, distance)| distance.unsigned_abs())
    }

    /// Moves the body for the obstacle at `index`, which does not stop it. Returns whether it went
    /// all the way.
    #[inline(never)]
    fn push(&mut self, index: usize, axis: usize, distance: i32) -> bool {
        if distance == 0 {
            return true;
        }
        let allowed = self.near.reach_without(index, &self.body, axis, distance).distance;
        self.body.shift(axis, allowed);
        allowed == distance
    }
}

#[cfg(test)]
mod tests;
