//! Where things are in an archive: `NAMESPACE/KIND/NAME/CREATED_FINGERPRINT/`.

use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::Timestamp;
use object_store::path::Path;

use super::Record;
use crate::object::Kind;

pub const MARKER: &str = "_kube-gc-archive";
pub const MARKER_TEXT: &str = "kube-gc/v1\n";
pub const RECORD: &str = "record.json";
pub const MANIFEST: &str = "manifest.json";
pub const ENCRYPTED: &str = ".age";
/// It ends the name of the list that a run writes before its first delete.
pub const BEGUN: &str = ".begun";
/// No namespace can have an underscore in its name.
const RUNS: &str = "_runs";
const CLUSTER: &str = "_cluster";
/// The longest name that common file systems take.
const LONGEST_SEGMENT: usize = 255;

/// One object, or all of a kind in a namespace.
pub struct Address<'a> {
    pub namespace: Option<&'a str>,
    pub kind: &'a Kind,
    pub name: Option<&'a str>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Folder(Path);

impl Address<'_> {
    pub(super) fn prefix(&self) -> Path {
        [namespace_segment(self.namespace), segment(&self.kind.resource_name())]
            .into_iter()
            .chain(self.name.map(segment))
            .collect()
    }

    /// A very long name is cut to fit, so a folder can be shared and only the record tells.
    pub(super) fn means(&self, record: &Record) -> bool {
        self.name.is_none_or(|name| name == record.name)
    }

    /// Every attempt to store the same content gets the same folder, without reading the store.
    ///
    /// Another version of Rust may hash differently. That costs one more copy, as no reader relies on the name.
    pub fn folder_for(&self, created: Timestamp, content: impl Hash) -> Folder {
        let mut fingerprint = DefaultHasher::new();
        content.hash(&mut fingerprint);
        Folder(self.prefix().join(dated(created, fingerprint.finish())))
    }

    /// For a Namespace: where the lists of what went with it are.
    pub(super) fn folder_of_contents(&self) -> Path {
        self.prefix().join("contents")
    }

    /// A folder that no other attempt, in this run or another, will use.
    pub fn unused_folder(&self, created: Timestamp) -> Folder {
        Folder(self.prefix().join(dated(created, fastrand::u64(..))))
    }
}

/// Takes the marker's place in a store that will not have the marker written again.
pub(super) fn marker_of_this_run() -> Path {
    runs_folder().join(dated(Timestamp::now(), fastrand::u64(..)))
}

pub(super) fn runs_folder() -> Path {
    Path::from(RUNS)
}

pub(super) fn run_file(id: &str, has_ended: bool) -> Path {
    runs_folder().join(format!("{}{}.json", segment(id), if has_ended { "" } else { BEGUN }))
}

pub(super) fn run_of(file: &Path) -> Option<String> {
    Some(file.filename()?.strip_suffix(".json")?.trim_end_matches(BEGUN).to_owned())
}

/// `None` is the folder of the cluster-scoped objects.
pub(super) fn namespace_folder(namespace: Option<&str>) -> Path {
    [namespace_segment(namespace)].into_iter().collect()
}

fn namespace_segment(namespace: Option<&str>) -> String {
    namespace.map_or(CLUSTER.to_owned(), segment)
}

fn dated(time: Timestamp, suffix: u64) -> String {
    format!("{}_{suffix:016x}", time.strftime("%Y%m%dT%H%M%SZ"))
}

impl Folder {
    pub(super) fn of_record(file: &Path) -> Option<Self> {
        let parts: Vec<_> = file.parts().collect();
        let (last, folder) = parts.split_last()?;
        (last.as_ref() == RECORD).then(|| Self(folder.iter().cloned().collect()))
    }

    /// Whoever may write one namespace's folder must not get an object restored into another.
    pub fn is_in(&self, namespace: Option<&str>) -> bool {
        self.0.prefix_matches(&namespace_folder(namespace))
    }

    /// `join` escapes slashes and dots, so not even a forged record can name a file elsewhere.
    pub(super) fn file(&self, name: &str) -> Path {
        self.0.clone().join(name)
    }
}

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) fn file_name(plain: &str, is_encrypted: bool) -> String {
    format!("{plain}{}", if is_encrypted { ENCRYPTED } else { "" })
}

pub(super) fn log_file(container: &str, previous: bool) -> String {
    format!("{}{}.log.gz", segment(container), if previous { ".previous" } else { "" })
}

pub(super) fn namespace_of(folder: &Path) -> Option<String> {
    folder.filename().filter(|name| ![CLUSTER, RUNS].contains(name)).map(str::to_owned)
}

/// One path segment for any name. What is not plain becomes `=XX`, and so does a leading dot.
fn segment(name: &str) -> String {
    let encode = |(index, byte): (usize, u8)| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' => char::from(byte).to_string(),
        b'.' if index > 0 => ".".to_owned(),
        _ => format!("={byte:02X}"),
    };
    let mut segment: String = name.bytes().enumerate().map(encode).collect();
    segment.truncate(LONGEST_SEGMENT);
    if segment.is_empty() { "=".into() } else { segment }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leads_out_of_its_folder() {
        let cases = [
            ("..", "=2E."),
            ("../../x", "=2E.=2F..=2Fx"),
            ("a\\b:c", "a=5Cb=3Ac"),
            ("_cluster", "=5Fcluster"),
            ("", "="),
        ];
        for (name, expected) in cases {
            assert_eq!(segment(name), expected);
        }
        assert_eq!(segment(&":".repeat(253)).len(), LONGEST_SEGMENT);
    }
}
