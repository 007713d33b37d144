use core::cell::Cell;
use core::hint::black_box;

use vblank::in_ewram;
use vblank::prelude::*;
use vblank::rt::InEwram;

static CELLAR: RoomData = include_room!("tests/assets/rooms/cellar.tmx", merge = "Walls");
static HERO: SpriteSheet = include_sprite!("tests/assets/art/hero.aseprite");

struct Level {
    room: Option<Room>,
    actors: [Option<Sprite>; 24],
    visits: Cell<u32>,
    ground: [u16; 32 * 1024],
}

impl Level {
    const fn new() -> Self {
        Self { room: None, actors: [const { None }; 24], visits: Cell::new(5), ground: [7; _] }
    }

    fn is_new(&self) -> bool {
        self.room.is_none() && self.visits.get() == 5 && self.ground.iter().all(|&it| it == 7)
    }

    fn play(&mut self, display: &mut Display) -> Result<(), Error> {
        self.room = Some(Room::load(display, &CELLAR)?);
        self.actors[23] = Some(Sprite::load(display, &HERO)?);
        self.visits.set(6);
        self.ground.fill(9);
        Ok(())
    }
}

fn level() -> InEwram<Level> {
    in_ewram!(Level = Level::new())
}

/// The bytes of stack below the caller that `work` writes to.
#[inline(never)]
fn stack_of(work: impl FnOnce()) -> usize {
    const PAINT: u32 = 0xA5C3_5A3C;
    const WATCHED: usize = 12 * 1024;
    #[inline(never)]
    fn apart(work: impl FnOnce()) {
        work();
    }
    let here = 0_u32;
    let top = black_box(&raw const here).addr() - 256;
    let word = |depth: usize| core::ptr::with_exposed_provenance_mut::<u32>(top - depth);
    let depths = || (0..WATCHED).step_by(4);
    // SAFETY: this is free stack, and no interrupt comes before the first commit.
    depths().for_each(|depth| unsafe { word(depth).write_volatile(PAINT) });
    apart(work);
    // SAFETY: it is still RAM.
    256 + depths().rfind(|&depth| unsafe { word(depth).read_volatile() } != PAINT).unwrap_or(0)
}

#[vblank::test]
fn a_world_of_64_kib_is_made_and_reset_in_ewram_with_next_to_no_stack() {
    let used = stack_of(|| {
        let mut level = black_box(level());
        assert_eq!((&raw const *level).addr() >> 24, 2);
        level.ground[1000] = 0;
        InEwram::reset(&mut level);
        assert!(black_box(&level).is_new());
    });
    assert!(used < 1024, "{used} bytes");
    assert!(stack_of(|| _ = black_box([1_u8; 4096])) > 3800, "the measure sees a large local");
}

#[vblank::test(frames = 600)]
fn a_reset_or_a_drop_frees_the_handles_and_starts_afresh(mut gba: Gba) -> Result<(), Error> {
    let rooms_that_fit = |display: &mut Display| {
        [(); 4].map(|()| Room::load(display, &CELLAR)).iter().flatten().count()
    };
    let at_first = rooms_that_fit(&mut gba.display);
    for _ in 0..3 {
        let mut level = level();
        for _ in 0..3 {
            assert!(level.is_new());
            level.play(&mut gba.display)?;
            assert_eq!(rooms_that_fit(&mut gba.display), at_first - 1);
            InEwram::reset(&mut level);
            assert_eq!(rooms_that_fit(&mut gba.display), at_first);
        }
        level.play(&mut gba.display)?;
    }
    Ok(())
}

#[vblank::test]
#[should_panic(expected = "still in use")]
fn a_place_has_one_owner_even_if_that_is_forgotten() {
    core::mem::forget(level());
    level();
}
