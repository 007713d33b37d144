//! The few objects of a room that are of one kind, picked once so that no frame searches them all.

use vblank::prelude::*;
use vblank::room::Object;

const MOST: usize = 6;

#[derive(Clone, Copy)]
pub struct Picked([Option<&'static Object>; MOST]);

impl Picked {
    pub fn new(room: &RoomData, is_wanted: fn(&Object) -> bool) -> Self {
        let mut wanted = room.objects().iter().filter(|object| is_wanted(object));
        let picked = Self([(); MOST].map(|()| wanted.next()));
        assert!(wanted.next().is_none(), "a room has over {MOST} objects of one kind");
        picked
    }

    pub fn iter(self) -> impl Iterator<Item = &'static Object> + use<> {
        self.0.into_iter().map_while(|object| object)
    }
}
