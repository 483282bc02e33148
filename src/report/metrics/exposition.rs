//! The Prometheus text format.

use std::fmt::Display;

pub struct Exposition {
    pub text: String,
    /// For a push that replaces only the families that it names. Otherwise a family with no samples is left out.
    pub zeroes_empty_families: bool,
}

impl Exposition {
    pub fn family<V: Display>(&mut self, name: &str, help: &str, samples: impl IntoIterator<Item = (String, V)>) {
        let samples: String = samples.into_iter().map(|(labels, value)| format!("{name}{labels} {value}\n")).collect();
        let samples = if samples.is_empty() && self.zeroes_empty_families { format!("{name} 0\n") } else { samples };
        if !samples.is_empty() {
            self.text += &format!("# HELP {name} {help}\n# TYPE {name} gauge\n{samples}");
        }
    }

    pub fn gauge(&mut self, name: &str, help: &str, value: impl Display) {
        self.family(name, help, [(String::new(), value)]);
    }
}

pub fn labels(pairs: &[(&str, &str)]) -> String {
    let quote = |value: &str| value.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
    format!(
        "{{{}}}",
        pairs.iter().map(|(key, value)| format!("{key}=\"{}\"", quote(value))).collect::<Vec<_>>().join(",")
    )
}
