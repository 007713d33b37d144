//! A flight over a valley: a floor in perspective, a sky and fog are three per-line effects.
//!
//! The pad drives and turns; A climbs and B dives.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::math::{BgAffine, Transform};
use vblank::prelude::*;
use vblank::room::Object;
use vblank::video::raster::Mode7;
use vblank::video::{Alpha, Blend, Image};

static VALLEY: RoomData =
    include_room!("examples/assets/mode7/valley.tmx", affine, whole, keep_indices);
static MOUNTAINS: Image = include_background!("examples/assets/mode7/mountains.png");
static PLANE: SpriteSheet = include_sprite!("examples/assets/mode7/plane.png");
/// A cherry and a pine, at three sizes. A line has time for only eight scaled sprites of the
/// largest, however small they are drawn.
static TREES: [SpriteSheet; 3] = [
    include_sprite!("examples/assets/mode7/trees_16.png", size = (16, 16), keep_indices),
    include_sprite!("examples/assets/mode7/trees_32.png", size = (32, 32), keep_indices),
    include_sprite!("examples/assets/mode7/trees_64.png", size = (64, 64), keep_indices),
];

static FLOOR: Lines<BgAffine> = Lines::new();
static SKY: Lines<Color> = Lines::new();
static FOG: Lines<Alpha> = Lines::new();

const HORIZON: i32 = 64;
const HAZE: Color = rgb(30, 24, 23);
/// In pixels of the map.
const TREE_HEIGHT: i32 = 28;
const VIEW_DISTANCE: i16 = 400;

struct Trees {
    sizes: [Sprite; 3],
    /// Ever deeper in the fog.
    palettes: [Palette; 8],
}

impl Trees {
    fn load(display: &mut Display) -> Result<Self, Error> {
        let colors = TREES[0].colors();
        let palettes = [(); 8].map(|()| Palette::load(display, Plane::Sprites, colors).unwrap());
        for (step, palette) in (0..).zip(&palettes) {
            palette.fade(HAZE, step * step / 3)?;
        }
        let mut load = |size| Sprite::load_with(display, &TREES[size], &palettes[0]);
        Ok(Self { sizes: [load(0)?, load(1)?, load(2)?], palettes })
    }

    fn draw(&self, display: &mut Display, camera: &Mode7, tree: &Object) -> Result<(), Error> {
        // The valley repeats every 1,024 pixels: take the nearest copy.
        let wrap = |pixels: i32| ((pixels + 512) & 1023) - 512;
        let eye = camera.position.floor();
        let nearest = eye + (tree.center() - eye).map(wrap);
        let Some(seen) = camera.project(nearest.into()) else { return Ok(()) };
        if seen.depth >= VIEW_DISTANCE {
            return Ok(());
        }
        let height = (seen.scale * TREE_HEIGHT).round().min(128);
        let sprite = &self.sizes[usize::from(height > 16) + usize::from(height > 32)];
        let side = sprite.sheet().size().x;
        let zoom = Fixed::from(height) / side;
        let placed = sprite
            .at(seen.position - vec2(side / 2, (side + height) / 2))
            .picture(tree.is("pine").into())
            .palette(&self.palettes[(seen.depth / (VIEW_DISTANCE / 8)) as usize])
            .transform(Transform::IDENTITY.scale(zoom, zoom).matrix()?)
            .depth(seen.depth);
        Ok(display.draw(if height > side { placed.double_size() } else { placed })?)
    }
}

/// Shows less of the floor, and more of the backdrop, the farther away a line is.
fn thicken(lines: &mut [Alpha], camera: &Mode7) {
    let step = fixed!(24) / camera.height;
    let mut opacity = step * -HORIZON - fixed!(5);
    for alpha in lines {
        *alpha = Alpha::opacity(opacity.floor().clamp(0, 16) as u8);
        opacity += step;
    }
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let mut valley = Room::load(display, &VALLEY)?;
    valley.set_wrap(true);
    valley.set_priority(0, Priority::Back);
    valley.palette().cycle(1..5, 10)?;
    let mut mountains = Background::load(display, &MOUNTAINS)?;
    let trees = Trees::load(display)?;
    let plane = Sprite::load(display, &PLANE)?;

    let (top, bottom) = (valley.layers(), Layers::BACKDROP);
    display.set_blend(Blend::Alpha { top, bottom, alpha: Alpha::opacity(0) });
    let mut floor = PerLine::new(display, Target::transform(valley.layers()), &FLOOR)?;
    let mut fog = PerLine::new(display, Target::ALPHA, &FOG)?;
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    let stops = [(0, rgb(8, 10, 23)), (30, rgb(20, 15, 26)), (48, rgb(29, 20, 23)), (60, HAZE)];
    sky.redraw(|lines| raster::gradient(lines, &stops));

    let mut camera = Mode7::new(fixed!(32), HORIZON);
    camera.position = vec2(fixed!(440), fixed!(600));
    let (mut speed, mut turning, mut cruising) = (Fixed::ZERO, 0_i32, true);
    loop {
        let keys = gba.keys.poll();
        cruising &= keys.down() == Key::NONE;
        let throttle = if cruising { 1 } else { -2 * keys.y() };
        speed += (Fixed::from(throttle) - speed) / 16;
        turning += (12 * keys.x() - turning).signum();
        camera.heading += Angle::from_degrees(1) / 10 * turning;
        camera.position += camera.forward() * speed;
        camera.height += Fixed::from(keys.axis(Key::B, Key::A)) / 2;
        camera.height = camera.height.clamp(fixed!(24), fixed!(96));

        floor.redraw(|lines| camera.floor(lines));
        fog.redraw(|lines| thicken(lines, &camera));
        // Three times round the picture in a turn is about as fast as the floor moves.
        mountains.set_scroll(vec2((3 * 512 * i32::from(camera.heading.to_bits())) >> 16, 0));
        let bank = Transform::IDENTITY.rotate(Angle::from_degrees(2) * turning);
        display.draw(plane.at(vec2(104, 112)).transform(bank.matrix()?))?;
        for tree in VALLEY.objects() {
            trees.draw(display, &camera, tree)?;
        }
        display.commit();
    }
}
