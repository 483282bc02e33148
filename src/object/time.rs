//! Instants and durations, in the whole seconds that Kubernetes records.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use serde::{Serialize, Serializer};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(
    /// Seconds since `ORIGIN`. It is never zero, so that an `Option<Time>` and a [`Due`] are no larger.
    NonZeroU64,
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ttl {
    After(Span),
    Never,
}

/// Ordered so that `Never` is the latest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Due {
    At(Time),
    Never,
}

/// The time to plan at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AsOf {
    Time(Time),
    /// So long from now.
    Ahead(Span),
}

const DAY: u64 = 86_400;
/// In seconds since 1970. It is long before any time that can be written.
const ORIGIN: i64 = i64::MIN;

impl Time {
    pub fn from_timestamp(timestamp: Timestamp) -> Self {
        Self::from_seconds(timestamp.as_second())
    }

    fn from_seconds(since_1970: i64) -> Self {
        Self(NonZeroU64::new(since_1970.abs_diff(ORIGIN)).unwrap_or(NonZeroU64::MIN))
    }

    /// Kubelets write 1970, and controllers the year 1, to mean "no time".
    pub fn if_usable(self) -> Option<Self> {
        (self.seconds() > 366 * DAY as i64).then_some(self)
    }

    /// Since 1970.
    pub fn seconds(self) -> i64 {
        ORIGIN.saturating_add_unsigned(self.0.get())
    }

    /// Zero when `earlier` is in fact later.
    pub fn since(self, earlier: Self) -> Span {
        Span(self.0.get().saturating_sub(earlier.0.get()))
    }

    pub fn plus(self, span: Span) -> Due {
        let sum = self.seconds().checked_add_unsigned(span.0).filter(|sum| *sum <= Timestamp::MAX.as_second());
        sum.map_or(Due::Never, |sum| Due::At(Self::from_seconds(sum)))
    }

    /// Stops at 1970.
    pub fn saturating_minus(self, span: Span) -> Self {
        Self::from_seconds(self.seconds().saturating_sub_unsigned(span.0).max(0))
    }

    /// Stops at the last time that can be written.
    pub fn saturating_plus(self, span: Span) -> Self {
        self.plus(span).time().unwrap_or(Self::from_timestamp(Timestamp::MAX))
    }
}

impl AsOf {
    pub const NOW: Self = Self::Ahead(Span::ZERO);

    pub fn time(self, now: Time) -> Time {
        match self {
            Self::Time(time) => time,
            Self::Ahead(span) => now.saturating_plus(span),
        }
    }
}

impl FromStr for AsOf {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.trim().strip_prefix('+') {
            Some(span) => span.parse().map(Self::Ahead),
            None => text.parse().map(Self::Time).map_err(|error| format!("{error}, or as +3d for three days from now")),
        }
    }
}

/// A date or a time, in UTC unless it gives an offset. A date alone is the start of that day.
impl FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let in_utc = || {
            let civil = text.strip_suffix(" UTC").unwrap_or(text);
            // A civil time ignores what follows it, and `12-00-00` or `[Asia/Tokyo]` must not be lost.
            let plain = !civil.contains('[') && !civil.get(10..).unwrap_or("").contains(['-', '+']);
            Offset::UTC.to_timestamp(civil.parse::<DateTime>().ok().filter(|_| plain)?).ok()
        };
        let timestamp = text.parse::<Timestamp>().ok().or_else(in_utc);
        timestamp
            .map(Self::from_timestamp)
            .ok_or_else(|| format!("{text:?} is not a time; write it as 2026-03-01 or 2026-03-01T12:00:00Z"))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Timestamp::from_second(self.seconds()).unwrap_or(Timestamp::MAX).fmt(f)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Span {
    pub const ZERO: Self = Self(0);
    pub const SECOND: Self = Self(1);

    pub const fn days(days: u64) -> Self {
        Self(days * DAY)
    }

    pub const fn minutes(minutes: u64) -> Self {
        Self(minutes * 60)
    }
}

/// Rounds up, so that nothing is due early.
impl From<Duration> for Span {
    fn from(duration: Duration) -> Self {
        Self(duration.as_secs().saturating_add(u64::from(duration.subsec_nanos() > 0)))
    }
}

impl FromStr for Span {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_duration(text).map(Self::from)
    }
}

/// The two largest units: `6d 23h`.
impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = [(self.0 / DAY, 'd'), (self.0 / 3600 % 24, 'h'), (self.0 / 60 % 60, 'm'), (self.0 % 60, 's')];
        let mut shown = parts.iter().skip_while(|(count, _)| *count == 0);
        let (count, unit) = shown.next().unwrap_or(&(0, 's'));
        write!(f, "{count}{unit}")?;
        match shown.next() {
            Some((count @ 1.., unit)) => write!(f, " {count}{unit}"),
            _ => Ok(()),
        }
    }
}

/// Reads `90s`, `1h30m`, `36H`, `1.5d` or `2 weeks`, and refuses what has two readings.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const EXAMPLES: &str = "write it like 90s, 1h30m, 7d or 2 weeks";
    let text = text.trim();
    if text.starts_with('-') {
        return Err(format!("{text:?} is negative; a duration must be zero or more"));
    }
    if text != "0" && text.starts_with(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic) {
        return Err(format!("{text:?} has no unit; {EXAMPLES}"));
    }
    if text.split(|c: char| !c.is_alphabetic()).any(|unit| unit == "M") {
        return Err(format!("{text:?} is ambiguous: M may be minutes or months; write m for minutes, or use days"));
    }
    // humantime would read "1 5d" as fifteen days.
    let words: Vec<_> = text.split_whitespace().collect();
    let numeric = |c: char| c.is_ascii_digit() || c == '.';
    let split_number = words.array_windows().any(|[left, right]| left.ends_with(numeric) && right.starts_with(numeric));
    let duration = humantime::parse_duration(&text.to_lowercase()).ok().filter(|_| !split_number);
    duration.ok_or_else(|| format!("{text:?} is not a duration; {EXAMPLES}"))
}

impl Ttl {
    pub fn after(self, start: Time) -> Due {
        match self {
            Self::After(span) => start.plus(span),
            Self::Never => Due::Never,
        }
    }
}

impl FromStr for Ttl {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("never") { Ok(Self::Never) } else { text.parse().map(Self::After) }
    }
}

impl Due {
    pub fn reached(self, now: Time) -> bool {
        self <= Self::At(now)
    }

    pub fn time(self) -> Option<Time> {
        match self {
            Self::At(time) => Some(time),
            Self::Never => None,
        }
    }
}
