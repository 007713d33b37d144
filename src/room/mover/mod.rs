//! Moving a character: over slopes, round corners, and among other bodies.
//!
//! Obstacles that have moved first carry or push the body. Its own move then goes across and down
//! in steps, as in sweep.rs. Where it is blocked, it tries a *sidestep*: up to one pixel aside for
//! each pixel ahead, which is all that a slope is, and more than that at a corner. A body that
//! stands on a slope is lifted, moved and set down again for each pixel, so it never leaves it.
//!
//! Lengths are in 256ths of a pixel.

use super::Room;
use super::grid::Grid;
use super::ground::{Code, Found};
use super::movement::{Movement, Obstacle, View};
use super::sweep::{Body, Moved, Steps, Stops, X, Y};
use crate::math::{Fixed, Rect, Vec2};

const PIXEL: i32 = 256;
/// A longer move has steps of over a tile, which only stop at what is in their way.
const MAX_STEPS: i32 = 64;

/// How far a move gets.
#[derive(Clone, Copy)]
struct Reach {
    distance: i32,
    /// What ended it, if that is no cell.
    obstacle: Option<usize>,
}

struct Mover<'a> {
    grid: &'a Grid,
    view: View,
    corner: i32,
    /// A stretch of the game's list that has all those near the move.
    obstacles: &'a [Obstacle],
    /// The index in that list of the first of them.
    first_obstacle: usize,
    is_near_shapes: bool,
    body: Body,
    stops: Stops,
    hit: Option<usize>,
    standing_on: Option<usize>,
    crushed: bool,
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
        let mut mover = Mover {
            grid: self,
            view: movement.view,
            corner: movement.corner.into(),
            obstacles: movement.obstacles,
            first_obstacle: 0,
            is_near_shapes: false,
            body: Body::new(body),
            stops: Stops::default(),
            hit: None,
            standing_on: None,
            crushed: false,
        };
        mover.run([distance.x.to_bits(), distance.y.to_bits()]);
        let Mover { hit, standing_on, crushed, .. } = mover;
        Moved { hit, standing_on, crushed, ..Moved::new(&mover.body, mover.stops) }
    }
}

impl Mover<'_> {
    fn run(&mut self, distance: [i32; 2]) {
        if self.obstacles.iter().any(|obstacle| obstacle.moved[X] | obstacle.moved[Y] != 0) {
            self.follow_obstacles();
        }
        self.look_around(distance);
        if self.is_near_shapes || !self.obstacles.is_empty() || !self.move_plainly(distance) {
            self.move_in_steps(distance);
        }
    }

    /// Finds what is near enough to matter. Sidesteps add to a move at most its own length.
    #[inline(never)]
    fn look_around(&mut self, [dx, dy]: [i32; 2]) {
        let length = (dx.unsigned_abs() >> 8) + (dy.unsigned_abs() >> 8);
        let around = self.body.pixels(length as i32 + 2 * self.corner + 3);
        self.is_near_shapes = self.grid.data.shapes.is_some()
            && self.grid.ground.find(around, Code::SHAPED) != Found::NONE;
        let is_near = |it: &Obstacle| {
            it.last[X] >> 8 >= around.x
                && it.first[X] >> 8 < around.right()
                && it.last[Y] >> 8 >= around.y
                && it.first[Y] >> 8 < around.bottom()
        };
        let all = self.obstacles;
        self.first_obstacle = all.iter().position(is_near).unwrap_or(all.len());
        let rest = &all[self.first_obstacle..];
        self.obstacles = &rest[..rest.iter().rposition(is_near).map_or(0, |last| last + 1)];
    }

    /// Makes the move among whole cells in one go, unless it meets what could be a corner.
    #[inline(always)]
    fn move_plainly(&mut self, distance: [i32; 2]) -> bool {
        let mut body = self.body;
        let Some(stops) = self.grid.ground.sweep_whole_cells(&mut body, distance) else {
            return false;
        };
        let is_done = stops == Stops::default() || stops == Stops::FLOOR && self.view == View::Side;
        if is_done {
            self.body = body;
            self.stops = stops;
        }
        is_done
    }

    #[inline(never)]
    fn move_in_steps(&mut self, distance: [i32; 2]) {
        let mut steps = Steps::new(distance);
        let count = (steps.left() / MAX_STEPS).max(1);
        while steps.left() > 0 {
            let [dx, dy] = steps.take(count, self.stops);
            if count > 1 {
                self.go_straight(X, dx);
                self.go_straight(Y, dy);
            } else if self.view == View::TopDown {
                self.slide(X, dx, distance[Y]);
                self.slide(Y, dy, distance[X]);
            } else {
                let left = if self.is_near_shapes && distance[Y] >= 0 { self.walk(dx) } else { dx };
                self.slide(X, left, 0);
                if dy < 0 && self.corner > 0 {
                    self.slide(Y, dy, distance[X]);
                } else {
                    self.go_straight(Y, dy);
                }
            }
        }
    }

    /// How far `body` can go along `axis`.
    #[inline(never)]
    fn reach(&self, body: &Body, axis: usize, distance: i32) -> Reach {
        let mut reach = Reach { distance: self.grid.reach(body, axis, distance), obstacle: None };
        for (index, obstacle) in (self.first_obstacle..).zip(self.obstacles) {
            if let Some(distance) = obstacle.reach(body, axis, distance)
                && distance.unsigned_abs() <= reach.distance.unsigned_abs()
            {
                reach = Reach { distance, obstacle: Some(index) };
            }
        }
        reach
    }

    /// Moves `body` all of `distance`, or not at all.
    #[inline(always)]
    fn try_move(&self, body: &mut Body, axis: usize, distance: i32) -> bool {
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

    fn stop(&mut self, axis: usize, distance: i32, obstacle: Option<usize>) {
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
            let step = distance.clamp(-PIXEL, PIXEL);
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
    fn way_round(&self, axis: usize, ahead: i32, aside: i32) -> Option<i32> {
        let other = axis ^ 1;
        let is_slanting = self.view == View::TopDown && aside != 0;
        let most = if is_slanting { 1 } else { self.corner.max(1) };
        // What blocks the middle of its edge is a wall, as no sidestep would clear it.
        let mut middle = self.body;
        middle.shift(other, most * PIXEL);
        middle.len[other] = middle.len[other].saturating_sub(2 * most * PIXEL);
        if middle.len[other] > 0 && self.reach(&middle, axis, ahead).distance == 0 {
            return None;
        }
        // The first sidesteps that take its edge off a row or column of pixels.
        let back = -(self.body.last(other) & (PIXEL - 1)) - 1;
        let forth = PIXEL - (self.body.start[other] & (PIXEL - 1));
        let offsets = (0..most).flat_map(|more| [back - more * PIXEL, forth + more * PIXEL]);
        offsets.filter(|offset| offset.signum() != -aside.signum()).find(|&offset| {
            let mut body = self.body;
            self.try_move(&mut body, other, offset) && self.try_move(&mut body, axis, ahead)
        })
    }

    /// Lets the obstacles that have moved carry the body, and then push it.
    #[inline(never)]
    fn follow_obstacles(&mut self) {
        let moved = self.obstacles.iter().enumerate().filter(|(_, it)| it.moved != [0; 2]);
        let stood_on = |obstacle: &Obstacle| {
            let before = obstacle.before();
            before.is_level_with(&self.body, X) && before.reach(&self.body, Y, 1).is_some()
        };
        let ridden = moved.clone().find(|(_, it)| self.view == View::Side && stood_on(it));
        if let Some((_, obstacle)) = ridden {
            // Down first would find the obstacle gone, and across first would find it in the way.
            let [dx, dy] = obstacle.moved;
            self.push(obstacle, Y, dy.min(0));
            self.advance(X, dx);
            self.advance(Y, dy.max(0));
        }
        for (index, obstacle) in moved.filter(|(index, _)| ridden.is_none_or(|it| it.0 != *index)) {
            if let Some((axis, distance)) = self.shove_of(obstacle) {
                self.push(obstacle, axis, distance);
                if !obstacle.is_one_way {
                    self.hit = Some(index);
                }
            }
        }
    }

    /// The shortest move that puts the body ahead of `obstacle` again, if that has run into it.
    fn shove_of(&self, obstacle: &Obstacle) -> Option<(usize, i32)> {
        let (body, before) = (&self.body, obstacle.before());
        let along = |axis: usize| {
            let distance = if before.last[axis] < body.start[axis] {
                obstacle.last[axis].saturating_sub(body.start[axis]).saturating_add(1).max(0)
            } else if before.first[axis] > body.last(axis) {
                obstacle.first[axis].saturating_sub(body.last(axis)).saturating_sub(1).min(0)
            } else {
                0
            };
            let can_push = !obstacle.is_one_way || axis == Y && distance < 0;
            let pushes = distance != 0 && can_push && obstacle.is_level_with(body, axis ^ 1);
            pushes.then_some((axis, distance))
        };
        along(Y).into_iter().chain(along(X)).min_by_key(|(_, distance)| distance.unsigned_abs())
    }

    /// Moves the body out of the way of `obstacle`, which crushes it if it is solid and cannot.
    fn push(&mut self, obstacle: &Obstacle, axis: usize, distance: i32) {
        // One that has passed right through the body must not stop it.
        let mut allowed = self.grid.reach(&self.body, axis, distance);
        for other in self.obstacles.iter().filter(|other| !core::ptr::eq(*other, obstacle)) {
            allowed = other.reach(&self.body, axis, allowed).unwrap_or(allowed);
        }
        self.body.shift(axis, allowed);
        self.crushed |= allowed != distance && !obstacle.is_one_way;
    }
}

#[cfg(test)]
mod tests;
