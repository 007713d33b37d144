//! Level events: a constant table of what happens where, and when.

use super::Object;
use crate::hw::timer::CYCLES_PER_SECOND;
use crate::math::Rect;

const CYCLES_PER_FRAME: u64 = 280_896;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trigger {
    AtLeast(i32),
    AtMost(i32),
    Frames(u32),
}

/// A line of a level's table: an action of the game's own type, and what fires it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event<T> {
    trigger: Trigger,
    action: T,
}

impl<T> Event<T> {
    /// Fires when the position is `position` or more.
    pub const fn at(position: i32, action: T) -> Self {
        Self { trigger: Trigger::AtLeast(position), action }
    }

    /// Fires when the position is `position` or less, for a level that scrolls up or left.
    pub const fn back_at(position: i32, action: T) -> Self {
        Self { trigger: Trigger::AtMost(position), action }
    }

    /// Fires `frames` after the event before it, or after the first frame if there is none.
    pub const fn after_frames(frames: u32, action: T) -> Self {
        Self { trigger: Trigger::Frames(frames), action }
    }

    /// As [`after_frames`](Self::after_frames), to the nearest of the 59.73 frames in a second.
    pub const fn after_seconds(seconds: u16, action: T) -> Self {
        let cycles = seconds as u64 * CYCLES_PER_SECOND as u64;
        Self::after_frames(((cycles + CYCLES_PER_FRAME / 2) / CYCLES_PER_FRAME) as u32, action)
    }
}

/// The way that a view travels through a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heading {
    /// Towards greater x.
    Right,
    /// Towards greater y.
    Down,
    /// Towards lesser x.
    Left,
    /// Towards lesser y.
    Up,
}

impl<'a> Event<&'a Object> {
    /// A table of a room's objects, in the order in which a view on `heading` meets them. Advance
    /// it with the x or y of the view's leading edge.
    ///
    /// ```
    /// use vblank::room::{Event, Heading, Object};
    /// # const OBJECTS: &[Object] = &[];
    ///
    /// static SPAWNS: [Event<&Object>; OBJECTS.len()] = Event::for_objects(OBJECTS, Heading::Up);
    /// ```
    ///
    /// # Panics
    ///
    /// Unless there are `N` objects.
    #[must_use]
    #[track_caller]
    pub const fn for_objects<const N: usize>(objects: &'a [Object], heading: Heading) -> [Self; N] {
        const PLACEHOLDER: Object = Object::new("", Rect::new(0, 0, 0, 0));
        assert!(objects.len() == N, "the table's length must be the count of objects");
        let mut order = [0; N];
        let mut index = 0;
        while index < N {
            let distance = match Self::meeting(&objects[index], heading).trigger {
                Trigger::AtMost(edge) => -(edge as i64),
                Trigger::AtLeast(edge) => edge as i64,
                Trigger::Frames(_) => unreachable!(),
            };
            // The index keeps objects at one distance in the room's order.
            order[index] = distance << 31 | index as i64;
            index += 1;
        }
        sort(&mut order);
        let mut events = [Self::at(0, &PLACEHOLDER); N];
        while index > 0 {
            index -= 1;
            events[index] =
                Self::meeting(&objects[(order[index] & i32::MAX as i64) as usize], heading);
        }
        events
    }

    const fn meeting(object: &'a Object, heading: Heading) -> Self {
        let area = object.bounds();
        match heading {
            Heading::Right => Self::at(area.x, object),
            Heading::Down => Self::at(area.y, object),
            Heading::Left => Self::back_at(area.x.saturating_add(area.width), object),
            Heading::Up => Self::back_at(area.y.saturating_add(area.height), object),
        }
    }
}

/// Shell's sort, since the standard ones are not `const`.
const fn sort(keys: &mut [i64]) {
    let mut gap = keys.len();
    while gap > 1 {
        gap = gap / 3 + 1;
        let mut next = gap;
        while next < keys.len() {
            let (key, mut at) = (keys[next], next);
            while at >= gap && keys[at - gap] > key {
                keys[at] = keys[at - gap];
                at -= gap;
            }
            keys[at] = key;
            next += 1;
        }
    }
}

/// Plays a table of events: each fires exactly once, and none before the one above it.
///
/// Only the next event is ever looked at, so a frame costs the same whatever the table's length.
///
/// ```
/// use vblank::room::{Event, Timeline};
///
/// #[derive(Debug, PartialEq)]
/// enum Cue {
///     Wave(u8),
///     Boss,
/// }
///
/// const LEVEL: &[Event<Cue>] =
///     &[Event::at(100, Cue::Wave(3)), Event::at(140, Cue::Wave(5)), Event::after_seconds(2, Cue::Boss)];
///
/// let mut timeline = Timeline::new(LEVEL);
/// assert_eq!(timeline.advance(99).count(), 0);
/// assert!(timeline.advance(500).eq(&[Cue::Wave(3), Cue::Wave(5)]));
/// ```
#[derive(Debug)]
pub struct Timeline<'a, T> {
    remaining: &'a [Event<T>],
    /// Frames since the latest event, or since the first frame. `None` before that.
    waited: Option<u32>,
}

impl<'a, T> Timeline<'a, T> {
    /// Starts at the top of `events`.
    pub const fn new(events: &'a [Event<T>]) -> Self {
        Self { remaining: events, waited: None }
    }

    /// Counts a frame, and gives the actions that are due at `position`. Call it once a frame.
    ///
    /// An event fires as it is taken from the iterator: any that are left stay due.
    #[inline]
    #[must_use = "events fire only as they are taken"]
    pub fn advance(&mut self, position: i32) -> impl Iterator<Item = &'a T> {
        let waited = self.waited.insert(self.waited.map_or(0, |frames| frames.saturating_add(1)));
        let remaining = &mut self.remaining;
        core::iter::from_fn(move || {
            let (event, later) = remaining.split_first()?;
            let due = match event.trigger {
                Trigger::AtLeast(mark) => position >= mark,
                Trigger::AtMost(mark) => position <= mark,
                Trigger::Frames(frames) => *waited >= frames,
            };
            due.then(|| {
                (*remaining, *waited) = (later, 0);
                &event.action
            })
        })
    }

    /// Whether every event has fired.
    #[must_use]
    pub const fn is_finished(&self) -> bool {
        self.remaining.is_empty()
    }
}

impl<T> Clone for Timeline<'_, T> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{Event, Heading, Object, Timeline, Trigger};
    use crate::math::Rect;

    #[test]
    fn seconds_are_real_ones() {
        for seconds in [0, 1, 5, 60, u16::MAX] {
            let frames = (f64::from(seconds) * 16_777_216.0 / (1232.0 * 228.0)).round() as u32;
            assert_eq!(Event::after_seconds(seconds, ()), Event::after_frames(frames, ()));
        }
    }

    #[test]
    fn events_that_are_not_taken_stay_due() {
        let table = [Event::at(1, 'a'), Event::at(2, 'b'), Event::after_frames(0, 'c')];
        let mut timeline = Timeline::new(&table);
        assert_eq!(timeline.advance(9).next(), Some(&'a'));
        assert_eq!(timeline.advance(9).collect::<String>(), "bc");
        assert!(timeline.is_finished());
    }

    #[test]
    fn thousands_of_objects_are_sorted_while_compiling() {
        static OBJECTS: [Object; 3000] = {
            let (mut objects, mut index) = ([Object::new("", Rect::new(0, 0, 8, 8)); _], 0);
            while index < 3000 {
                objects[index].area.x = index as i32 * 1237 % 3000;
                index += 1;
            }
            objects
        };
        static TABLE: [Event<&Object>; 3000] = Event::for_objects(&OBJECTS, Heading::Right);
        assert!(Timeline::new(&TABLE).advance(3000).map(|object| object.area.x).eq(0..3000));
    }

    fn trigger() -> impl Strategy<Value = Trigger> {
        prop_oneof![
            (-60..60).prop_map(Trigger::AtLeast),
            (-60..60).prop_map(Trigger::AtMost),
            (0..6_u32).prop_map(Trigger::Frames),
        ]
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        /// The model searches the whole run for each event's frame.
        #[test]
        fn each_event_fires_once_on_the_first_frame_that_it_can(
            triggers in prop::collection::vec(trigger(), 0..40),
            positions in prop::collection::vec(-70..70, 0..120),
        ) {
            let mut expected: Vec<(usize, usize)> = Vec::new();
            for (index, &trigger) in triggers.iter().enumerate() {
                let previous = expected.last().map_or(0, |&(frame, _)| frame);
                let Some(frame) = (previous..positions.len()).find(|&frame| match trigger {
                    Trigger::AtLeast(mark) => positions[frame] >= mark,
                    Trigger::AtMost(mark) => positions[frame] <= mark,
                    Trigger::Frames(frames) => frame == previous + frames as usize,
                }) else {
                    break;
                };
                expected.push((frame, index));
            }

            let table: Vec<_> = (0..).zip(triggers).map(|(action, trigger)| Event { trigger, action }).collect();
            let (mut timeline, mut fired) = (Timeline::new(&table), Vec::new());
            for (frame, &position) in positions.iter().enumerate() {
                fired.extend(timeline.advance(position).map(|&index| (frame, index)));
            }
            prop_assert_eq!(timeline.is_finished(), expected.len() == table.len());
            prop_assert_eq!(fired, expected);
        }

        #[test]
        fn a_moving_edge_meets_each_object_as_it_touches(areas: [[i8; 4]; 30]) {
            let objects = areas.map(|[x, y, width, height]| {
                let [x, y, width, height] = [x / 8, y / 8, width & 7, height & 7].map(i32::from);
                Object::new("", Rect::new(x, y, width, height))
            });
            for heading in [Heading::Right, Heading::Down, Heading::Left, Heading::Up] {
                let table: [_; 30] = Event::for_objects(&objects, heading);
                let mut timeline = Timeline::new(&table);
                for step in -30..30 {
                    let edge = if matches!(heading, Heading::Left | Heading::Up) { -step } else { step };
                    let touched = objects.iter().filter(|Object { area, .. }| edge == match heading {
                        Heading::Right => area.x,
                        Heading::Down => area.y,
                        Heading::Left => area.x + area.width,
                        Heading::Up => area.y + area.height,
                    });
                    prop_assert!(timeline.advance(edge).copied().eq(touched));
                }
                prop_assert!(timeline.is_finished());
            }
        }
    }
}
