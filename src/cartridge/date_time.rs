//! Dates from 2000 to 2099, in which every fourth year is a leap year.

use core::fmt;

/// A date and a time of day that exist, as the [`Clock`](super::Clock) gives them. Later ones are
/// greater, and they print as `2024-02-29 23:59:58`.
///
/// ```
/// use vblank::cartridge::{DateTime, Weekday};
///
/// let planted = DateTime::new([2024, 2, 28], [18, 0, 0]).unwrap();
/// let now = DateTime::new([2024, 3, 1], [6, 0, 0]).unwrap();
/// assert_eq!((now.timestamp() - planted.timestamp()) / 3600, 36);
/// assert_eq!((now.year(), now.month(), now.weekday()), (2024, 3, Weekday::Friday));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DateTime {
    year: u16,
    month: u8,
    day: u8,
    hour: u8,
    minute: u8,
    second: u8,
}

/// A day of the week.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Weekday {
    Monday,
    Tuesday,
    Wednesday,
    Thursday,
    Friday,
    Saturday,
    Sunday,
}

const FIRST_YEAR: u16 = 2000;

const fn days_in_month(year: u16, month: u16) -> u16 {
    match month {
        2 if year.is_multiple_of(4) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

impl DateTime {
    /// From `[year, month, day]` and `[hour, minute, second]`, or `None` if there is no such moment
    /// between 2000 and 2099.
    #[must_use]
    pub const fn new(date: [u16; 3], time: [u8; 3]) -> Option<Self> {
        let [year @ FIRST_YEAR..=2099, month @ 1..=12, day @ 1..=31] = date else { return None };
        let [hour @ 0..24, minute @ 0..60, second @ 0..60] = time else { return None };
        if day > days_in_month(year, month) {
            return None;
        }
        Some(Self { year, month: month as u8, day: day as u8, hour, minute, second })
    }

    /// 2000 to 2099.
    #[must_use]
    pub const fn year(self) -> u16 {
        self.year
    }

    /// 1 to 12.
    #[must_use]
    pub const fn month(self) -> u8 {
        self.month
    }

    /// 1 to 31.
    #[must_use]
    pub const fn day(self) -> u8 {
        self.day
    }

    /// 0 to 23.
    #[must_use]
    pub const fn hour(self) -> u8 {
        self.hour
    }

    /// 0 to 59.
    #[must_use]
    pub const fn minute(self) -> u8 {
        self.minute
    }

    /// 0 to 59.
    #[must_use]
    pub const fn second(self) -> u8 {
        self.second
    }

    /// Worked out from the date, since clocks do not agree on how to count it.
    #[must_use]
    pub fn weekday(self) -> Weekday {
        use Weekday::*;
        // 2000 began on a Saturday.
        [Saturday, Sunday, Monday, Tuesday, Wednesday, Thursday, Friday][self.days() as usize % 7]
    }

    /// The seconds since 2000 began: the number to subtract, and to keep in a save.
    #[must_use]
    pub fn timestamp(self) -> u32 {
        let hours = 24 * self.days() + u32::from(self.hour);
        60 * (60 * hours + u32::from(self.minute)) + u32::from(self.second)
    }

    fn days(self) -> u32 {
        let years = u32::from(self.year - FIRST_YEAR);
        let months = (1..self.month.into()).map(|month| days_in_month(self.year, month));
        365 * years + years.div_ceil(4) + u32::from(months.sum::<u16>()) + u32::from(self.day) - 1
    }
}

impl fmt::Display for DateTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { year, month, day, hour, minute, second } = self;
        write!(f, "{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_days_that_exist_follow_each_other_for_a_century() {
        let dates =
            (1999..2101).flat_map(|year| (0..14 * 33).map(move |at| [year, at / 33, at % 33]));
        let days: Vec<_> = dates.filter_map(|date| DateTime::new(date, [0; 3])).collect();
        assert_eq!(days.len(), 36_525);
        assert!(days.iter().zip(0..).all(|(day, index)| day.timestamp() == index * 86_400));
        // Unix time 1,709,251,198, less that of 2000.
        let leap_day = DateTime::new([2024, 2, 29], [23, 59, 58]).unwrap();
        assert_eq!(leap_day.timestamp(), 1_709_251_198 - 946_684_800);
        assert_eq!(leap_day.weekday(), Weekday::Thursday);
        assert_eq!(DateTime::new([2024, 2, 29], [24, 0, 0]), None);
    }
}
