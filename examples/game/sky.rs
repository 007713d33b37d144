//! The view behind every scene: a gradient, and one background cut into bands that scroll apart.

use vblank::prelude::*;

use crate::hud;

/// Its indices are shades, from 1 to 15, which take their colours from the sky.
static SCENERY: Image = include_background!("examples/assets/game/scenery.png", keep_indices);

static COLORS: Lines<Color> = Lines::new();
static SCROLL: Lines<i16> = Lines::new();

/// Each band's first line and speed. Stars stand still, and the sea is faster the nearer it is.
const BANDS: &[(i32, Fixed)] = &[
    (0, fixed!(0)),
    (42, fixed!(0.06)),
    (57, fixed!(0.1)),
    (71, fixed!(0.15)),
    (116, fixed!(0.2)),
    (124, fixed!(0.3)),
    (134, fixed!(0.45)),
    (146, fixed!(0.6)),
];
/// The bands that also move with the wind.
const CLOUDS: core::ops::Range<usize> = 42..71;
const SEA: core::ops::RangeFrom<usize> = 116..;

/// The colours at the top, in the middle and at the horizon.
pub type Hues = [Color; 3];

/// The hues that a room names in its Tiled properties.
pub fn hues_of(room: &RoomData) -> Hues {
    let color = |name| room.properties().color(name).expect("a room names its sky's colours");
    ["zenith", "sky", "horizon"].map(color)
}

pub struct Sky {
    scroll: PerLine<i16>,
    colors: PerLine<Color>,
    scenery: Background,
    age: u16,
}

impl Sky {
    /// Load it last: of the backgrounds at one priority, the first made is in front.
    #[inline(never)]
    pub fn load(display: &mut Display, hues: Hues) -> Result<Self, Error> {
        let mut scenery = Background::load(display, &SCENERY)?;
        scenery.set_priority(Priority::Back);
        let mut sky = Self {
            scroll: PerLine::new(display, Target::scroll_x(scenery.layer()), &SCROLL)?,
            colors: PerLine::new(display, Target::BACKDROP, &COLORS)?,
            scenery,
            age: 0,
        };
        sky.paint(hues);
        Ok(sky)
    }

    pub fn paint(&mut self, [zenith, middle, horizon]: Hues) {
        self.colors.redraw(|lines| {
            raster::gradient(lines, &[(0, zenith), (56, middle), (104, horizon)]);
            // The sea covers these lines, until the HUD's split uncovers them as its panel.
            let panel = &mut lines[hud::TOP as usize..];
            raster::gradient(panel, &[(0, horizon), (1, zenith), (15, Color::BLACK)]);
        });
        let mut shades = [Color::BLACK; 16];
        raster::gradient(
            &mut shades,
            &[(1, zenith), (6, middle), (11, horizon), (15, Color::WHITE)],
        );
        self.scenery.palette().set_colors(0, &shades);
    }

    pub fn update(&mut self, camera_x: i32) {
        self.age = self.age.wrapping_add(1);
        self.scroll.redraw(|lines| {
            raster::bands(lines, camera_x, BANDS);
            lines[CLOUDS].iter_mut().for_each(|x| *x += (self.age / 16) as i16);
            let swell = Angle::from_degrees(2) * i32::from(self.age);
            raster::wave(&mut lines[SEA], fixed!(2), swell, Angle::from_degrees(40));
        });
    }

    pub fn layer(&self) -> Layers {
        self.scenery.layer()
    }
}
