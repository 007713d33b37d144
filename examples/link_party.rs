//! Two to four fireflies race for stars, each flown from its own console on a link cable.
//!
//! Every console runs the same simulation from everyone's keys, so nothing else is ever sent.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::link::{Lockstep, MAX_PLAYERS, Players, Step};
use vblank::math::Rng;
use vblank::prelude::*;

static SONG: Music = include_music!("examples/assets/water/still_water.xm");
static CHIME: Sound = include_sound!("examples/assets/game/spark.wav");
static LAKE: Image = include_background!("examples/assets/link_party/lake.png");
/// Two pictures of each player, and then two of a star.
static ACTORS: SpriteSheet =
    include_sprite!("examples/assets/link_party/fireflies.png", size = (16, 16));
static SKY: Lines<Color> = Lines::new();
static RIPPLE: Lines<i16> = Lines::new();

const SHORE: usize = 112;
const DUSK: &[(i32, Color)] = &[
    (0, rgb(1, 1, 7)),
    (60, rgb(7, 5, 15)),
    (100, rgb(24, 11, 15)),
    (112, rgb(11, 8, 18)),
    (159, rgb(2, 3, 10)),
];
/// Where the middle of a firefly or a star can be.
const TOP_LEFT: Vec2<i32> = vec2(8, 28);
const BOTTOM_RIGHT: Vec2<i32> = vec2(232, 152);
/// The frames that player 0 waits for more players, once there is one.
const GATHERING: u32 = 40;

#[derive(Clone, Copy)]
struct Firefly {
    position: Vec2<Fixed>,
    velocity: Vec2<Fixed>,
    score: u32,
}

impl Firefly {
    fn fly(&mut self, keys: Keys) {
        let thrust = keys.direction().map(|way| fixed!(0.125) * way);
        self.velocity = self.velocity * fixed!(0.95) + thrust;
        self.position += self.velocity;
        let bounce = |position: &mut Fixed, speed: &mut Fixed, low: i32, high: i32| {
            let inside = (*position).clamp(low.into(), high.into());
            if inside != *position {
                *position = inside;
                *speed = -*speed;
            }
        };
        bounce(&mut self.position.x, &mut self.velocity.x, TOP_LEFT.x, BOTTOM_RIGHT.x);
        bounce(&mut self.position.y, &mut self.velocity.y, TOP_LEFT.y, BOTTOM_RIGHT.y);
    }

    fn pixel(&self) -> Vec2<i32> {
        self.position.map(Fixed::floor)
    }
}

/// All that must be the same on every console. Only steps change it.
struct Simulation {
    players: Players,
    fireflies: [Firefly; MAX_PLAYERS],
    stars: [Vec2<i32>; 5],
    rng: Rng,
    /// A hash of all that has happened.
    sum: u32,
}

fn anywhere(rng: &mut Rng) -> Vec2<i32> {
    vec2(rng.range(TOP_LEFT.x..BOTTOM_RIGHT.x), rng.range(TOP_LEFT.y..BOTTOM_RIGHT.y))
}

impl Simulation {
    fn new(seed: u32) -> Self {
        let mut rng = Rng::new(seed);
        let firefly = |player| Firefly {
            position: vec2(48 + 48 * player as i32, 84).map(Fixed::from),
            velocity: Vec2::default(),
            score: 0,
        };
        let stars = core::array::from_fn(|_| anywhere(&mut rng));
        let fireflies = core::array::from_fn(firefly);
        Self { players: Players::default(), fireflies, stars, rng, sum: seed }
    }

    /// Tells whether a star was caught.
    fn take(&mut self, step: &Step) -> bool {
        let mut caught = false;
        self.players = step.players;
        for player in step.players.iter() {
            let firefly = &mut self.fireflies[player];
            firefly.fly(step.keys[player]);
            for star in &mut self.stars {
                let apart = *star - firefly.pixel();
                if apart.x.abs() < 11 && apart.y.abs() < 11 {
                    *star = anywhere(&mut self.rng);
                    firefly.score += 1;
                    caught = true;
                }
            }
            let Vec2 { x, y } = firefly.position.map(|it| it.to_bits() as u32);
            for word in [x, y, firefly.score] {
                self.sum = (self.sum.rotate_left(5) ^ word).wrapping_mul(0x9E37_79B9);
            }
        }
        caught
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut lockstep = Lockstep::start(&mut gba.timer1, "link party 1")?;
    let mut mixer = gba.start_mixer();
    mixer.play_music(SONG);

    let display = &mut gba.display;
    display.lend_dma(&mut gba.dma3);
    let lake = Background::load(display, &LAKE)?;
    let actors = Sprite::load(display, &ACTORS)?;
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    sky.redraw(|lines| raster::gradient(lines, DUSK));
    let mut ripple = PerLine::new(display, Target::scroll_x(lake.layer()), &RIPPLE)?;
    let centered = Style::new(&FONT).align(Align::Center);
    let mut notice = Text::new(display, Rect::new(0, 6, 30, 4), centered)?;
    let score_box = |display: &mut Display| Text::sprite::<32, 16>(display, Style::new(&FONT));
    let mut scores =
        [score_box(display)?, score_box(display)?, score_box(display)?, score_box(display)?];

    info!("waiting");
    notice.set("Waiting for players\nLink two to four consoles")?;
    let mut simulation: Option<Simulation> = None;
    let mut gathered_for = 0;
    loop {
        gathered_for = if lockstep.can_begin_game() { gathered_for + 1 } else { 0 };
        if gathered_for == GATHERING {
            lockstep.begin_game(display.frame())?;
        }

        let sum = simulation.as_ref().map_or(0, |simulation| simulation.sum);
        if let Some(step) = lockstep.advance(gba.keys.poll().down(), sum)? {
            if step.number == 0 {
                notice.clear()?;
            }
            let simulation = simulation.get_or_insert_with(|| Simulation::new(step.seed));
            if simulation.take(&step) {
                mixer.play(CHIME);
            }
            step.lost.iter().for_each(|player| info!("lost {player}"));
            let steps = step.number + 1;
            if steps.is_multiple_of(60) {
                info!("step {steps} sum {:08x}", simulation.sum);
            }
        }

        let frame = display.frame();
        let beat = frame as usize / 6 % 2;
        let firefly = |player: usize| 2 * player + beat;
        if let Some(simulation) = &simulation {
            for player in simulation.players.iter() {
                let Firefly { score, .. } = simulation.fireflies[player];
                let place = simulation.fireflies[player].pixel();
                display.draw(actors.centered_at(place).picture(firefly(player)))?;
                // The player's own badge is the one that flutters.
                let is_own = lockstep.own_player() == Some(player);
                let badge = if is_own { firefly(player) } else { 2 * player };
                let corner = vec2(10 + 58 * player as i32, 2);
                display.draw(actors.at(corner).picture(badge))?;
                scores[player].set(format_args!("{}", score.min(9999)))?;
                display.draw(scores[player].at(corner + vec2(19, 2)))?;
            }
            for &star in &simulation.stars {
                display.draw(actors.centered_at(star).picture(8 + frame as usize / 16 % 2))?;
            }
        } else {
            for player in lockstep.others().iter().chain([lockstep.own_player().unwrap_or(0)]) {
                let place = vec2(48 + 48 * player as i32, 92);
                display.draw(actors.centered_at(place).picture(firefly(player)))?;
            }
        }
        ripple.redraw(|lines| {
            let water = &mut lines[SHORE..];
            water.fill(0);
            let phase = Angle::from_bits((frame as u16).wrapping_mul(500));
            raster::wave(water, fixed!(2), phase, Angle::from_degrees(35));
        });
        display.commit();
    }
}
