//! Kubernetes' quantities, such as `250m`, `1.5Gi` and `12e6`, read without floating point.

use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// In billionths, which is as fine as Kubernetes goes. Anything finer is rounded up, as it is there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Quantity(u128);

const DECIMALS: i64 = 9;
const BILLION: u128 = 1_000_000_000;
/// Kubernetes holds no quantity above 2^63 - 1.
const LARGEST: Quantity = Quantity(i64::MAX as u128 * BILLION);
/// A run of this many zeros takes any digit beyond the largest quantity, or below the smallest.
const ENOUGH_ZEROS: i64 = 40;

/// What a suffix multiplies by: `factor` times ten to the `exponent`.
struct Scale {
    factor: u128,
    exponent: i64,
}

impl Quantity {
    /// `None` for what is no quantity, and for a negative one, which no resource can have.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let text = text.strip_prefix('+').unwrap_or(text);
        let (number, suffix) =
            text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if fraction.contains('.') || (whole.is_empty() && fraction.is_empty()) {
            return None;
        }
        let Scale { factor, exponent } = Scale::of(suffix)?;
        let digits = || whole.bytes().chain(fraction.bytes()).map(|digit| u128::from(digit - b'0'));
        // Where the decimal point stands among the digits, once the number is in billionths.
        let count = (whole.len() + fraction.len()) as i64;
        let point = whole.len() as i64 + exponent + DECIMALS;
        let zeros = |how_many: i64| std::iter::repeat_n(0, how_many.clamp(0, ENOUGH_ZEROS) as usize);
        let before = point.clamp(0, count) as usize;

        let integer = digits().take(before).chain(zeros(point - count));
        let integer = integer.fold(0, |sum: u128, digit| sum.saturating_mul(10).saturating_add(digit));
        let rest = digits().rev().take(count as usize - before).chain(zeros(-point));
        let rest = rest.fold(0, |carry: u128, digit| (digit * factor + carry).div_ceil(10));
        Some(Self(integer.saturating_mul(factor).saturating_add(rest)).min(LARGEST))
    }

    /// Rounded up.
    pub fn units(self) -> u64 {
        self.0.div_ceil(BILLION).try_into().unwrap_or(u64::MAX)
    }

    /// Rounded up.
    pub fn thousandths(self) -> u64 {
        self.0.div_ceil(BILLION / 1000).try_into().unwrap_or(u64::MAX)
    }

    pub fn plus(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    /// Never below zero.
    pub fn minus(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Scale {
    fn of(suffix: &str) -> Option<Self> {
        let place = |suffixes: &[&str]| suffixes.iter().position(|it| *it == suffix);
        if let Some(place) = place(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"]) {
            return Some(Self { factor: 1024 << (10 * place), exponent: 0 });
        }
        let exponent = match place(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]) {
            Some(place) => 3 * place as i64 - DECIMALS,
            None => suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into(),
        };
        Some(Self { factor: 1, exponent })
    }
}

/// A server sends a string. A manifest may have a bare number.
impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = <&RawValue>::deserialize(input)?.get().trim_matches('"');
        Self::parse(text).ok_or_else(|| serde::de::Error::custom("not a quantity"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn billionths(text: &str) -> Option<u128> {
        Quantity::parse(text).map(|quantity| quantity.0)
    }

    #[test]
    fn reads_every_suffix_exactly() {
        let units = [
            ("0", 0),
            ("+7", 7),
            ("5.", 5),
            ("1k", 1_000),
            ("129M", 129_000_000),
            ("129e6", 129_000_000),
            ("1.29E+8", 129_000_000),
            ("2G", 2_000_000_000),
            ("1T", 10u128.pow(12)),
            ("1P", 10u128.pow(15)),
            ("1E", 10u128.pow(18)),
            ("128974848000m", 128_974_848),
            ("123Mi", 128_974_848),
            (".5Ki", 512),
            ("1.5Gi", 3 << 29),
            ("1Ti", 1 << 40),
            ("1Pi", 1 << 50),
            ("7Ei", 7 << 60),
            ("9007199254740993", 9_007_199_254_740_993),
        ];
        for (text, expected) in units {
            assert_eq!(billionths(text), Some(expected * BILLION), "{text}");
        }
        for (text, expected) in [("0.1", 100_000_000), ("250m", 250_000_000), ("3u", 3_000), ("4n", 4), ("1e-9", 1)] {
            assert_eq!(billionths(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn rounds_up_what_is_too_fine() {
        assert_eq!(billionths("0.1n"), Some(1));
        assert_eq!(billionths("1e-2000000000"), Some(1));
        assert_eq!(billionths("0.0000000000011Ki"), Some(2));
        assert_eq!(Quantity::parse("0.1Gi").map(Quantity::units), Some(107_374_183));
        assert_eq!(Quantity::parse("100u").map(Quantity::thousandths), Some(1));
    }

    #[test]
    fn caps_what_is_too_large() {
        for text in ["8Ei", "1e2000000000", &"9".repeat(500), &format!("{}Ei", "9".repeat(500))] {
            assert_eq!(Quantity::parse(text), Some(LARGEST), "{text}");
        }
        assert_eq!(billionths("0e2000000000"), Some(0));
        assert_eq!(LARGEST.thousandths(), u64::MAX);
    }

    #[test]
    fn refuses_what_is_no_quantity() {
        for text in ["", ".", "Gi", "-1", "1.2.3", "1K", "1ki", "1GB", "1 Gi", "1e", "1e1.5", "1e99999999999", "½"] {
            assert_eq!(Quantity::parse(text), None, "{text}");
        }
    }

    proptest! {
        #[test]
        fn agrees_with_plain_arithmetic(digits in 0..10u128.pow(12), decimals in 0..=12usize, power in 0..=2usize) {
            let text = format!("{digits:012}");
            let (whole, fraction) = text.split_at(12 - decimals);
            let expected = ((digits * BILLION) << (10 * power)).div_ceil(10u128.pow(decimals as u32));
            prop_assert_eq!(billionths(&format!("{whole}.{fraction}{}", ["", "Ki", "Mi"][power])), Some(expected));
        }

        #[test]
        fn any_text_is_refused_or_within_the_cap(text in "[-+]?[0-9.]{0,60}([eE][-+]?[0-9]{0,12}|[KMGTPE]i?|\\PC{0,2})") {
            prop_assert!(Quantity::parse(&text) <= Some(LARGEST));
        }
    }
}
