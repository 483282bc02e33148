//! What Kubernetes accepts as the key and as the value of a label.

pub struct LabelKey(pub String);
pub struct LabelValue(pub String);

fn is_word(text: &str) -> bool {
    let edge = |c: char| c.is_ascii_alphanumeric();
    text.len() <= 63
        && text.starts_with(edge)
        && text.ends_with(edge)
        && text.chars().all(|c| edge(c) || "-_.".contains(c))
}

pub fn check_label_key(key: &str) -> Result<(), String> {
    let is_domain = |prefix: &str| {
        let edge = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
        let is_part =
            |part: &str| part.starts_with(edge) && part.ends_with(edge) && part.chars().all(|c| edge(c) || c == '-');
        prefix.len() <= 253 && prefix.split('.').all(is_part)
    };
    if key.split_once('/').map_or(is_word(key), |(prefix, name)| is_domain(prefix) && is_word(name)) {
        return Ok(());
    }
    Err(format!("{key:?} is not a label key; use up to 63 letters, digits, - _ and ., after an optional domain and /"))
}

pub(super) fn check_label_value(value: &str) -> Result<(), String> {
    if value.is_empty() || is_word(value) {
        return Ok(());
    }
    Err(format!("{value:?} is not a label value; use up to 63 letters, digits, - _ and ., with no quotes or globs"))
}
