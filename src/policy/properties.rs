//! Seeded properties of the parsers for selectors, durations, marks and whole files.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{Problems, Selector, Source, compile};
use crate::object::time::parse_duration;
use crate::object::{Due, Kind, LabelSource, Marks, Time, known};

impl LabelSource for BTreeMap<String, String> {
    fn label(&self, key: &str) -> Option<&str> {
        self.get(key).map(String::as_str)
    }
}

fn marks(key: &str, value: &str) -> Marks {
    let metadata = json!({"annotations": {key: value}}).to_string();
    Marks::read(
        &Kind::of(known::POD),
        &serde_json::from_str(&metadata).unwrap(),
        None,
        Vec::new(),
        crate::object::IdleFacts::NONE,
    )
    .map_or(Marks::NONE, |marks| *marks)
}

fn at(second: i64) -> Time {
    Time::from_timestamp(jiff::Timestamp::from_second(second).unwrap())
}

/// A key, an operator's index, two values, and the white space to put around each token.
fn requirement() -> impl Strategy<Value = (String, usize, String, String, String)> {
    ("(x\\.io/)?(a|b|in)", 0..7_usize, "(1|2|True|007|notin)", "(1|2)?", "[ \t]{0,2}")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_selector_selects_what_its_requirements_say_however_it_is_spaced(
        requirements in prop::collection::vec(requirement(), 1..4),
        labels in prop::collection::btree_map("(x\\.io/)?(a|b|in)", "(1|2|True|007|7|)", 0..5),
    ) {
        let (texts, holds): (Vec<_>, Vec<_>) = requirements.iter().map(|(key, operator, one, two, s)| {
            let value = labels.get(key);
            let listed = value == Some(one) || value == Some(two);
            [
                (format!("{s}{key}{s}={s}{one}{s}"), value == Some(one)),
                (format!("{key}{s}=={s}{two}"), value == Some(two)),
                (format!("{key}{s}!={s}{one}"), value != Some(one)),
                (format!("{key} {s}in{s}({s}{one}{s},{s}{two})"), listed),
                (format!("{key} notin{s}({one},{two}{s})"), !listed),
                (format!("{s}{key}{s}"), value.is_some()),
                (format!("!{s}{key}"), value.is_none()),
            ][*operator].clone()
        }).unzip();
        let selector: Selector = texts.join(",").parse().unwrap();
        prop_assert_eq!(selector.matches(&labels), !holds.contains(&false));
    }

    #[test]
    fn any_text_is_refused_as_a_selector_or_survives_printing(text in "([ab1 ,=!<>()./é-]|in|notin){0,10}") {
        match text.parse::<Selector>() {
            Ok(selector) => prop_assert_eq!(selector.to_string().parse(), Ok(selector)),
            Err(message) => prop_assert!(message.starts_with("the selector")),
        }
    }

    #[test]
    fn a_duration_is_the_sum_of_its_parts(days in 0..400_u64, hours in 0..100_u64, minutes in 0..100_u64, d in "d|D| days", h in "h|H| hours| Hours", gap in " ?") {
        let parsed = parse_duration(&format!("{days}{d}{gap}{hours}{h}{gap}{minutes}m")).unwrap();
        prop_assert_eq!(parsed.as_secs(), ((days * 24 + hours) * 60 + minutes) * 60);
    }

    #[test]
    fn what_has_two_readings_is_no_duration(number in 1..100_000_u32) {
        for (text, cause) in [(format!("{number}"), "has no unit"), (format!("{number}M"), "ambiguous"), (format!("-{number}h"), "negative"), (format!("1 {number}d"), "not a duration")] {
            prop_assert!(parse_duration(&text).unwrap_err().contains(cause), "{}", text);
        }
    }

    #[test]
    fn any_text_is_a_duration_or_is_refused_by_name(text in "([0-9]{1,20}|[. dhmsyMµ-]|ns|ms|weeks){0,6}") {
        match parse_duration(&text) {
            Ok(_) => prop_assert!(text.contains(|c: char| c.is_ascii_digit())),
            Err(message) => prop_assert!(message.contains(text.trim())),
        }
    }

    #[test]
    fn every_keep_value_but_false_keeps(value in "false|False|no|0|\\PC{0,8}") {
        prop_assert_eq!(marks("kube-gc/keep", &value).own_keep(at(0)).is_some(), value != "false");
    }

    #[test]
    fn keep_until_keeps_until_that_instant_in_any_offset(until in 1_000_000_000..4_000_000_000_i64, ahead in -2..3_i64, hours in -12..15_i8) {
        let text = jiff::Timestamp::from_second(until).unwrap().display_with_offset(jiff::tz::offset(hours)).to_string();
        prop_assert_eq!(marks("kube-gc/keep-until", &text).own_keep(at(until - ahead)).is_some(), ahead > 0);
    }

    #[test]
    fn an_unreadable_mark_keeps_and_never_expires(text in "[a-m ]{0,6}|[0-9]{1,2}/[0-9]{1,2}/20[0-9]{2}|20[0-9]{2}-1[3-9]-01|[1-9][0-9]{0,3}") {
        prop_assert!(marks("kube-gc/keep-until", &text).own_keep(at(4_000_000_000)).is_some());
        prop_assert!(matches!(marks("kube-gc/ttl", &text).expiry, Some(Err(_))));
        prop_assert!(matches!(marks("kube-gc/expires", &text).expiry, Some(Err(_))));
    }

    #[test]
    fn a_ttl_mark_counts_from_its_start(start in 0..4_000_000_000_i64, minutes in 0..1_000_000_i64) {
        let expiry = marks("kube-gc/ttl", &format!("{minutes}m")).expiry.unwrap().unwrap();
        prop_assert_eq!(expiry.due(Some(at(start))), Some(Due::At(at(start + minutes * 60))));
    }

    #[test]
    fn a_damaged_policy_loads_or_is_refused_with_a_place(cut in 0..2000_usize, length in 0..30_usize, insert in "[\\[\\]{}:,&*!|>\"'\t\n é-]{0,3}") {
        let lines = include_str!("../../policies/spark.yaml").lines().filter(|line| !line.trim().starts_with('#'));
        let mut text: Vec<_> = lines.flat_map(|line| line.chars().chain(['\n'])).collect();
        let cut = cut % text.len();
        text.splice(cut..text.len().min(cut + length), insert.chars());
        let source = Source::new("file", text.into_iter().collect::<String>());
        let gathered = super::sources::Gathered::of([source]);
        for problem in compile::policies(gathered, Problems::default()).err().into_iter().flat_map(Problems::into_sorted) {
            prop_assert!(problem.to_string().starts_with("file:"));
        }
    }
}
