//! The Prometheus text format.

use std::fmt::Display;

#[derive(Default)]
pub struct Exposition(pub String);

impl Exposition {
    pub fn family<V: Display>(&mut self, name: &str, help: &str, samples: impl IntoIterator<Item = (String, V)>) {
        self.0 += &format!("# HELP {name} {help}\n# TYPE {name} gauge\n");
        self.0.extend(samples.into_iter().map(|(labels, value)| format!("{name}{labels} {value}\n")));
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
