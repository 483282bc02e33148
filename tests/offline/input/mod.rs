//! Policies and dumps as people write them: what is accepted, and how the rest is refused.

mod dumps;
mod limits;
mod mistakes;
mod namespace_limits;
mod notifications;
mod sources;
mod spellings;

use crate::harness::{Object, pod};

/// Takes the pod `old` of `pods()`, and nothing else.
const POLICY: &str = "\
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: p
spec:
  collect:
    - name: r
      match:
        kinds: [Pod]
        selector: app=etl
      ttlAfterFinished: 36h
";

fn pods() -> [Object; 3] {
    [
        pod("old").succeeded("36h").label("app", "etl"),
        pod("new").succeeded("35h 59m").label("app", "etl"),
        pod("other").succeeded("9d"),
    ]
}

/// `POLICY` with one edit, which must apply.
#[track_caller]
fn edited(from: &str, to: &str) -> String {
    assert!(POLICY.contains(from), "{from}");
    POLICY.replace(from, to)
}

/// The same text as other editors and shells save it.
fn encodings(text: &str) -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    vec![
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.trim_end().into(),
        format!("\n\n{}\n\n", text.replace('\n', "  \n")).into(),
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}
