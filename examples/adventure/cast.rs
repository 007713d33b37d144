//! Everything that stands, lies or moves in a map, but the hero.

use heapless::Vec;
use vblank::math::Rng;
use vblank::prelude::*;
use vblank::room::{Map, Movement, Object, ObjectSprites, Obstacle};
use vblank::video::sprite::{Pivot, Placed};

use crate::assets::{FOES, PEOPLE, Sprites, THINGS};
use crate::foe::Foe;
use crate::progress::{Progress, Treasure};

static FEET: Pivot = PEOPLE.pivot("feet");
/// What a person blocks, from where they stand.
const PERSON: Rect<i32> = Rect::new(-6, -6, 12, 11);

/// Pools of a fixed size. With the handles, they are too large to pass through the stack.
pub struct Cast {
    pub foes: Vec<Foe, 32>,
    pub finds: Vec<Find, 32>,
    /// People and tile objects. During a slide, those of both maps.
    pub props: Vec<&'static Object, 48>,
    /// What those block.
    obstacles: Vec<Obstacle, 48>,
    specks: Vec<Speck, 16>,
    /// What the hero is showing off.
    pub held_up: Option<Find>,
    prop_art: Option<ObjectSprites>,
}

/// Something to pick up.
pub struct Find {
    pub kind: FindKind,
    pub position: Vec2<i32>,
    /// It appears when the map's foes are gone.
    pub is_guarded: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FindKind {
    Acorn,
    Heart,
    Treasure(Treasure),
}

#[derive(Clone, Copy)]
pub enum Burst {
    Leaves,
    Smoke,
}

struct Speck {
    kind: Burst,
    position: Vec2<i32>,
    animator: Animator,
}

/// What there is to bump into.
pub struct Ground<'a> {
    room: &'a Room,
    obstacles: &'a [Obstacle],
}

impl Ground<'_> {
    /// How much of `step` a body can take.
    pub fn walk(&self, body: Rect<Fixed>, step: Vec2<Fixed>) -> Vec2<Fixed> {
        let movement = Movement::TOP_DOWN.around_corners(5).among(self.obstacles);
        self.room.move_with(body, step, movement).position - body.position()
    }
}

impl Cast {
    pub const fn new() -> Self {
        Self {
            foes: Vec::new(),
            finds: Vec::new(),
            props: Vec::new(),
            obstacles: Vec::new(),
            specks: Vec::new(),
            held_up: None,
            prop_art: None,
        }
    }

    pub fn load_art(&mut self, display: &mut Display, map: &Map) -> Result<(), Error> {
        self.prop_art = Some(ObjectSprites::load(display, map.room)?);
        Ok(())
    }

    /// Brings on the cast of `map`. The props that are there stay, to be seen sliding away.
    pub fn enter(&mut self, map: &'static Map, progress: &Progress, rng: &mut Rng) {
        self.foes.clear();
        self.finds.clear();
        for object in map.objects {
            let treasure = match object.name {
                "heart" => Some(Treasure::Heart),
                "meadow ember" => Some(Treasure::MeadowEmber),
                "marsh ember" => Some(Treasure::MarshEmber),
                "cave ember" => Some(Treasure::CaveEmber),
                _ => None,
            };
            let fits = if let Some(foe) = Foe::new(object, rng) {
                self.foes.push(foe).is_ok()
            } else if let Some(treasure) = treasure.filter(|&it| !progress.has(it)) {
                let is_guarded = object.properties.bool("guarded") == Some(true);
                let kind = FindKind::Treasure(treasure);
                self.finds.push(Find { kind, position: object.center(), is_guarded }).is_ok()
            } else {
                footprint(object).is_none() || self.props.push(object).is_ok()
            };
            assert!(fits, "{} has too many objects", map.name);
        }
    }

    /// Keeps only the props that `keep` accepts.
    pub fn retain_props(&mut self, mut keep: impl FnMut(&Object, Rect<i32>) -> bool) {
        self.props.retain(|prop| footprint(prop).is_some_and(|area| keep(prop, area)));
        self.obstacles.clear();
        self.obstacles
            .extend(self.props.iter().filter_map(|prop| footprint(prop)).map(Obstacle::solid));
    }

    pub fn prop_touching(&self, area: Rect<i32>) -> Option<&'static Object> {
        self.props.iter().copied().find(|prop| footprint(prop).is_some_and(|it| it.overlaps(area)))
    }

    pub fn ground<'a>(&'a self, room: &'a Room) -> Ground<'a> {
        Ground { room, obstacles: &self.obstacles }
    }

    pub fn move_foes(&mut self, hero: Vec2<Fixed>, room: &Room, home: Rect<i32>, rng: &mut Rng) {
        let ground = Ground { room, obstacles: &self.obstacles };
        self.foes.iter_mut().for_each(|foe| foe.update(hero, &ground, home, rng));
    }

    /// Something has broken at `position`, and may leave a find. A full pool does without.
    pub fn burst(&mut self, kind: Burst, position: Vec2<i32>, find: Option<FindKind>) {
        let animator = Animator::new(match kind {
            Burst::Leaves => const { THINGS.animation("leaves") },
            Burst::Smoke => const { FOES.animation("puff") },
        });
        _ = self.specks.push(Speck { kind, position, animator });
        if let Some(kind) = find {
            _ = self.finds.push(Find { kind, position, is_guarded: false });
        }
    }

    pub fn animate(&mut self) {
        self.specks.retain_mut(|speck| {
            speck.animator.update();
            !speck.animator.is_finished()
        });
    }

    pub fn draw(
        &self,
        display: &mut Display,
        sprites: &Sprites,
        camera: &Camera,
    ) -> Result<(), Error> {
        let frame = display.frame();
        let mut draw = |sprite: &Sprite, picture, at: Vec2<i32>| {
            let placed = sprite.centered_at(camera.to_screen(at) - vec2(0, 4));
            display.draw(standing(placed.picture(picture), at))
        };
        for foe in self.foes.iter().filter(|foe| !foe.is_reeling() || frame & 2 == 0) {
            draw(&sprites.foes, foe.animator.picture(), foe.position.floor())?;
        }
        for speck in &self.specks {
            let sprite = match speck.kind {
                Burst::Leaves => &sprites.things,
                Burst::Smoke => &sprites.foes,
            };
            draw(sprite, speck.animator.picture(), speck.position)?;
        }
        for find in self.finds.iter().chain(&self.held_up).filter(|find| !find.is_guarded) {
            let placed = sprites.things.centered_at(camera.to_screen(find.position) - vec2(0, 4));
            // It sorts as if it lay further south, so that an ember shows on top of the altar.
            let nearer = find.position + vec2(0, 24);
            display.draw(standing(placed.picture(find.kind.picture(frame)), nearer))?;
        }
        for prop in &self.props {
            let corner = camera.to_screen(prop.bounds().position());
            let placed = match self.prop_art.as_ref().and_then(|art| art.at(prop, corner)) {
                Some(placed) => placed,
                None => {
                    let picture = PEOPLE.animation(prop.name).picture_at(frame);
                    sprites.people.at(corner).picture(picture).anchor(FEET)
                }
            };
            display.draw(standing(placed, footprint(prop).unwrap_or_default().center()))?;
        }
        Ok(())
    }
}

impl FindKind {
    /// Its picture in `THINGS`, `frame` frames into the game.
    pub fn picture(self, frame: u32) -> usize {
        let animation = match self {
            Self::Acorn => const { THINGS.animation("acorn") },
            Self::Heart => const { THINGS.animation("heart") },
            Self::Treasure(Treasure::Sickle) => const { THINGS.animation("sickle") },
            Self::Treasure(Treasure::Lantern) => const { THINGS.animation("lantern") },
            Self::Treasure(Treasure::Heart) => const { THINGS.animation("vessel") },
            Self::Treasure(_) => const { THINGS.animation("ember") },
        };
        animation.picture_at(frame)
    }
}

/// What an object blocks: the collision shape of its tile, or a person's feet.
fn footprint(object: &Object) -> Option<Rect<i32>> {
    match object.hitboxes() {
        [shape, ..] => Some(*shape),
        [] => object.is("person").then(|| PERSON.translate(object.center())),
    }
}

/// Puts a sprite under the treetops and roofs, and in front of whatever stands further north.
pub fn standing(placed: Placed<'_>, feet: Vec2<i32>) -> Placed<'_> {
    placed.priority(Priority::Far).depth(-feet.y as i16)
}
