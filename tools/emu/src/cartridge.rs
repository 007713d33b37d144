//! The cartridge's clock and rumble motor.

use std::str::FromStr;

use crate::runner::Request;
use crate::{Console, Error};

/// What a cartridge's clock says. It is parsed from `"2024-02-29 23:59:58"`, of a year from 2000
/// to 2099, or from `"flat"` for a clock that has lost its power and its time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClockSetting {
    unix_time: u32,
    has_lost_power: bool,
}

const START_OF_2000: u32 = 946_684_800;

impl FromStr for ClockSetting {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text == "flat" {
            return Ok(Self { unix_time: START_OF_2000, has_lost_power: true });
        }
        let seconds = seconds_since_2000(text).ok_or_else(|| {
            let forms = "\"2024-02-29 23:59:58\", from 2000 to 2099, or \"flat\"";
            Error::Invalid(format!("the clock cannot be {text:?}: write it as {forms}"))
        })?;
        Ok(Self { unix_time: START_OF_2000 + seconds, has_lost_power: false })
    }
}

fn seconds_since_2000(text: &str) -> Option<u32> {
    let numbers: Option<Vec<u32>> = text.split(['-', ' ', ':']).map(|it| it.parse().ok()).collect();
    let [
        year @ 2000..2100,
        month @ 1..=12,
        day @ 1..=31,
        hour @ 0..24,
        minute @ 0..60,
        second @ 0..60,
    ] = numbers?[..]
    else {
        return None;
    };
    let months = [31, 28 + u32::from(year % 4 == 0), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let (earlier, this) = months.split_at(month as usize - 1);
    let years = year - 2000;
    (day <= this[0]).then(|| {
        let days = 365 * years + years.div_ceil(4) + earlier.iter().sum::<u32>() + day - 1;
        ((24 * days + hour) * 60 + minute) * 60 + second
    })
}

impl Console {
    /// Gives the cartridge a clock, which it otherwise lacks, or sets the one that it has. The clock
    /// then runs with the frames, until a [`restart`](Self::restart) takes it away.
    ///
    /// ```no_run
    /// # fn at_midnight(gba: &mut vblank_emu::Console) -> Result<(), vblank_emu::Error> {
    /// gba.set_clock("2024-02-29 23:59:58".parse()?);
    /// # Ok(())
    /// # }
    /// ```
    #[track_caller]
    pub fn set_clock(&mut self, setting: ClockSetting) {
        self.ask(Request::SetClock, &[setting.unix_time, setting.has_lost_power.into()], &[]);
    }

    /// Whether the game has the rumble motor running.
    #[track_caller]
    pub fn is_rumbling(&mut self) -> bool {
        self.ask(Request::Motor, &[], &[]).word() != 0
    }
}
