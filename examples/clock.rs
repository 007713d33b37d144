//! The cartridge's clock, under a sky that follows the hour. A rumbles, and L with R sleeps and
//! wakes. It also fits in a multiboot image.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::cartridge::{ClockError, DateTime};
use vblank::prelude::*;
use vblank::video::{FULL, mix};

static SHRINE: Image = include_background!("examples/assets/clock/shrine.png");
static CRYSTAL: SpriteSheet =
    include_sprite!("examples/assets/save_counter/crystal.png", size = (32, 48));
static DIGITS: SpriteSheet =
    include_sprite!("examples/assets/save_counter/digits.png", size = (8, 16));
static MUSIC: Music = include_music!("examples/assets/water/still_water.xm");
static SKY: Lines<Color> = Lines::new();

const SLEEP_KEYS: Key = Key::L.with(Key::R);

/// The top of the sky and the horizon, at midnight, 6, noon and 18 o'clock.
const SKIES: [[Color; 2]; 4] = [
    [rgb(0, 0, 3), rgb(4, 4, 12)],
    [rgb(6, 7, 18), rgb(31, 20, 14)],
    [rgb(5, 13, 28), rgb(22, 28, 31)],
    [rgb(3, 3, 11), rgb(29, 12, 14)],
];

fn sky_at(minute_of_day: usize) -> [(i32, Color); 2] {
    let quarter = minute_of_day / 360;
    let amount = (minute_of_day % 360 * usize::from(FULL) / 360) as u8;
    let color =
        |height: usize| mix(SKIES[quarter][height], SKIES[(quarter + 1) % 4][height], amount);
    [(0, color(0)), (105, color(1))]
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let mut mixer = gba.start_mixer();
    mixer.play_music(MUSIC);
    let display = &mut gba.display;
    let style = Style::new(&FONT).align(Align::Center);
    let mut heading = Text::new(display, Rect::new(0, 1, 30, 2), style)?;
    let mut help =
        Text::on_background(display, heading.background(), Rect::new(0, 18, 30, 2), style)?;
    help.set("A: rumble     L+R: sleep")?;
    let _shrine = Background::load(display, &SHRINE)?;
    let crystal = Sprite::load(display, &CRYSTAL)?;
    let digits = Sprite::load(display, &DIGITS)?;
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;

    let mut now: Option<DateTime> = None;
    let mut battery_is_flat = false;
    loop {
        let frame = display.frame() as usize;
        if frame.is_multiple_of(15) {
            let reading = gba.clock.now();
            battery_is_flat |= reading == Err(ClockError::FlatBattery);
            match reading {
                _ if battery_is_flat => heading.set("The clock's battery is flat")?,
                Ok(now) => heading.set(format_args!("{:?}  {now}", now.weekday()))?,
                Err(_) => heading.set("This cartridge has no clock")?,
            }
            now = reading.ok();
            let minutes = now.map_or(19 * 60, |now| now.timestamp() as usize / 60 % (24 * 60));
            sky.redraw(|lines| raster::gradient(lines, &sky_at(minutes)));
        }

        let keys = gba.keys.poll();
        gba.rumble.set(keys.held(Key::A));
        if keys.pressed(SLEEP_KEYS) && keys.down().contains(SLEEP_KEYS) {
            vblank::power::sleep(display, &mut gba.keys, SLEEP_KEYS);
        }

        let shake = if keys.held(Key::A) { [-1, 1][frame % 2] } else { 0 };
        let spin = frame / 8 % CRYSTAL.pictures().len();
        display.draw(crystal.at(vec2(104 + shake, 30)).picture(spin))?;
        for (x, number) in now.iter().flat_map(|now| [(94, now.hour()), (127, now.minute())]) {
            display.draw(digits.at(vec2(x, 107)).picture(usize::from(number / 10)))?;
            display.draw(digits.at(vec2(x + 11, 107)).picture(usize::from(number % 10)))?;
        }
        display.commit();
    }
}
