//! Counts its boots in SRAM, and shows the count.

#![no_std]
#![no_main]
#![forbid(unsafe_code)]

use vblank::prelude::*;
use vblank::save::{Cartridge, SaveError};

static SHRINE: Image = include_background!("examples/assets/save_counter/shrine.png");
static CRYSTAL: SpriteSheet =
    include_sprite!("examples/assets/save_counter/crystal.png", size = (32, 48));
static DIGITS: SpriteSheet =
    include_sprite!("examples/assets/save_counter/digits.png", size = (8, 16));
static GREETINGS: SpriteSheet =
    include_sprite!("examples/assets/save_counter/greetings.png", size = (104, 8));
static SKY: Lines<Color> = Lines::new();
const DUSK: &[(i32, Color)] = &[(0, rgb(1, 1, 6)), (50, rgb(6, 5, 16)), (105, rgb(27, 13, 17))];

#[derive(Default, Save)]
struct Record {
    boots: u16,
}

/// The pictures of `GREETINGS`.
#[derive(Clone, Copy)]
enum Greeting {
    New,
    WelcomeBack,
    Damaged,
}

fn count_boot(cartridge: &mut Cartridge) -> Result<(Record, Greeting), SaveError> {
    let mut slots = cartridge.sram()?.into_slots::<1>();
    let (mut record, greeting) = match slots.load(0) {
        Ok(record) => (record, Greeting::WelcomeBack),
        Err(SaveError::Blank) => (Record::default(), Greeting::New),
        Err(SaveError::Corrupt) => (Record::default(), Greeting::Damaged),
        // Any other save is whole, and storing would lose it.
        Err(error) => return Err(error),
    };
    record.boots = record.boots.saturating_add(1);
    slots.store(0, &record)?;
    Ok((record, greeting))
}

#[vblank::entry]
fn main(mut gba: Gba) -> Result<(), Error> {
    let display = &mut gba.display;
    let style = Style::new(&FONT).align(Align::Center);
    let mut notice = Text::new(display, Rect::new(0, 0, 30, 3), style)?;
    let (record, greeting) = match count_boot(&mut gba.save) {
        Ok(counted) => counted,
        Err(error) => {
            vblank::warn!("{error}");
            notice.set("This visit cannot be saved.\nIs the cart's save type SRAM?")?;
            (Record { boots: 1 }, Greeting::New)
        }
    };
    info!("boots {}", record.boots);

    let _shrine = Background::load(display, &SHRINE)?;
    let crystal = Sprite::load(display, &CRYSTAL)?;
    let digits = Sprite::load(display, &DIGITS)?;
    let greetings = Sprite::load(display, &GREETINGS)?;
    let mut sky = PerLine::new(display, Target::BACKDROP, &SKY)?;
    sky.redraw(|lines| raster::gradient(lines, DUSK));

    let mut hover = Angle::ZERO;
    loop {
        hover += Angle::from_degrees(2);
        let spin = display.frame() as usize / 8 % CRYSTAL.pictures().len();
        display.draw(crystal.at(vec2(104, 26 + (hover.sin() * 3).round())).picture(spin))?;
        for (place, unit) in (0..).zip([10_000, 1000, 100, 10, 1]) {
            let digit = usize::from(record.boots / unit % 10);
            display.draw(digits.at(vec2(94 + 11 * place, 107)).picture(digit))?;
        }
        display.draw(greetings.at(vec2(68, 149)).picture(greeting as usize))?;
        display.commit();
    }
}
