//! Finds the files that `-p` names, and reads them into YAML documents.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::Limit;
use super::builtin::{BuiltinPolicy, DEFAULT_SET};
use super::namespace_limit::NamespaceLimit;
use super::problem::{Notes, Problems, Source};
use crate::object::{Kind, KindName};
use crate::yaml::{self, Limits, Node, Value};

/// A ConfigMap holds no more than this, and the largest shipped policy is a few kB.
const LARGEST_FILE: usize = 1 << 20;
/// A policy nests eight deep.
const LIMITS: Limits = Limits { depth: 32, expansion: 16 << 20 };

/// All that the `-p` arguments ask for.
#[derive(Default)]
pub(super) struct Gathered {
    /// Those of every argument but a path with a limit.
    pub sources: Vec<Source>,
    pub limited_paths: Vec<LimitedPath>,
    /// By the name of the source, which is a built-in policy.
    pub limits: BTreeMap<String, NamespaceLimit>,
    limited: Vec<Mention>,
    unlimited: Vec<Mention>,
}

/// What one argument such as `teams/ml:include=ml-*` loads.
pub(super) struct LimitedPath {
    pub path: String,
    pub limit: Limit,
    pub sources: Vec<Source>,
    /// Any stops these sources, and no others.
    pub problems: Problems,
}

/// One argument's asking for one built-in policy.
struct Mention {
    source: String,
    /// The argument is `builtin:default`, and not the policy's own name.
    is_by_the_set: bool,
}

pub(super) fn is_default_policy(name: &str) -> bool {
    BuiltinPolicy::ALL.iter().any(|builtin| builtin.default && builtin.name == name)
}

/// The optional built-in policy that declares a lifecycle for the kind, if one does.
pub fn builtin_with_a_lifecycle_for(kind: &Kind) -> Option<&'static str> {
    static DECLARED: LazyLock<Vec<(KindName, &str)>> = LazyLock::new(|| {
        let declared = |it: &BuiltinPolicy| kinds_with_a_lifecycle(it.text).into_iter().zip(std::iter::repeat(it.name));
        BuiltinPolicy::ALL.iter().filter(|builtin| !builtin.default).flat_map(declared).collect()
    });
    DECLARED.iter().find(|(name, _)| name.same_as_kind(kind)).map(|(_, policy)| *policy)
}

/// The names of the policies in a file, however faulty.
pub fn names_in(source: &Source) -> Vec<String> {
    let documents = documents(&mut Notes { source, problems: &mut Problems::default() });
    documents.iter().filter_map(|document| Some(document.get("metadata")?.get("name")?.text()?.to_owned())).collect()
}

fn kinds_with_a_lifecycle(policy: &str) -> Vec<KindName> {
    let source = Source::new(String::new(), policy);
    let documents = documents(&mut Notes { source: &source, problems: &mut Problems::default() });
    let lists = documents.iter().filter_map(|document| document.get("spec")?.get("lifecycles"));
    let lifecycles = lists.flat_map(|list| match &list.value {
        Value::List(lifecycles) => &lifecycles[..],
        _ => std::slice::from_ref(list),
    });
    lifecycles.filter_map(|lifecycle| lifecycle.get("kind")?.text()?.parse().ok()).collect()
}

pub(super) fn gather(arguments: &[String], problems: &mut Problems) -> Gathered {
    let mut gathered = Gathered::default();
    for argument in arguments {
        match argument.strip_prefix("builtin:") {
            Some(request) => {
                gathered.add_builtin(request).unwrap_or_else(|cause| problems.add_for_file(argument, cause));
            }
            None => match split_at_its_limit(argument) {
                None => gathered.sources.extend(policy_files(argument, problems)),
                Some((path, limit)) => {
                    gathered.add_limited(path, limit).unwrap_or_else(|cause| problems.add_for_file(argument, cause));
                }
            },
        }
    }
    for source in gathered.contradictions() {
        problems.add_for_file(source, "it is given both for every namespace and for only some; keep one of the two");
    }
    gathered
}

/// A name may have a colon in it, so what exists is a path.
pub fn split_at_its_limit(argument: &str) -> Option<(&str, &str)> {
    let is_a_key =
        |rest: &str| rest.split_once('=').is_some_and(|(key, _)| key.chars().all(|c| c.is_ascii_alphabetic()));
    let mut splits = argument.match_indices(':').map(|(at, _)| (&argument[..at], &argument[at + 1..]));
    splits.find(|(_, rest)| is_a_key(rest)).filter(|_| !Path::new(argument).exists())
}

fn policy_files(path: &str, problems: &mut Problems) -> Vec<Source> {
    let found = files(Path::new(path), problems);
    // Passing over an emptied file would silently drop its preserve rules.
    if !found.is_empty() && found.iter().all(is_blank) {
        problems.add_for_file(path, "found no policy in it; give a file with a RetentionPolicy");
    }
    found
}

impl Gathered {
    fn add_limited(&mut self, path: &str, limit: &str) -> Result<(), String> {
        let limit = NamespaceLimit::parse(limit)?.for_a_file()?;
        let mut problems = Problems::default();
        let sources = policy_files(path, &mut problems);
        self.limited_paths.push(LimitedPath { path: path.to_owned(), limit, sources, problems });
        Ok(())
    }

    #[cfg(test)]
    pub fn of(sources: impl IntoIterator<Item = Source>) -> Self {
        Self { sources: sources.into_iter().collect(), ..Self::default() }
    }

    /// `request` is `NAME` or `NAME:LIMIT`.
    fn add_builtin(&mut self, request: &str) -> Result<(), String> {
        let (name, limit) = request.split_once(':').map_or((request, None), |(name, limit)| (name, Some(limit)));
        let policies = BuiltinPolicy::named(name)?;
        let limit = limit.map(NamespaceLimit::parse).transpose()?;
        for policy in policies {
            let source = Source::new(format!("builtin:{}", policy.name), policy.text);
            let mention = Mention { source: source.name.clone(), is_by_the_set: name == DEFAULT_SET };
            match &limit {
                Some(limit) => {
                    self.limits.entry(source.name.clone()).or_default().add(limit, mention.is_by_the_set);
                    self.limited.push(mention);
                }
                None => self.unlimited.push(mention),
            }
            self.sources.push(source);
        }
        Ok(())
    }

    /// The policies that are asked for with a limit and without one. To limit one policy of the set is no contradiction.
    fn contradictions(&self) -> impl Iterator<Item = &str> {
        let is_contradicted = |whole: &&Mention| {
            let mut limited = self.limited.iter().filter(|part| part.source == whole.source);
            limited.any(|part| part.is_by_the_set || !whole.is_by_the_set)
        };
        self.unlimited.iter().filter(is_contradicted).map(|mention| &*mention.source)
    }
}

pub(super) fn is_blank(source: &Source) -> bool {
    yaml::Reader::new(&source.text, LIMITS).is_ok_and(|mut reader| matches!(reader.document(&mut Some), Ok(None)))
}

/// The file, or the files directly in the folder.
pub(super) fn files(path: &Path, problems: &mut Problems) -> Vec<Source> {
    let mut complain = |path: &Path, message: String| problems.add_for_file(&path.display().to_string(), message);
    let paths = match path.is_dir().then(|| folder(path)) {
        None => vec![path.to_owned()],
        Some(Ok(paths)) if !paths.is_empty() => paths,
        Some(listed) => {
            let empty =
                "found no policy: the folder holds no *.yaml, *.yml or *.json file (its subfolders are not searched)";
            complain(path, listed.map_or_else(|error| format!("cannot read the folder: {error}"), |_| empty.into()));
            Vec::new()
        }
    };
    let read = |path: PathBuf| match read_text(&path) {
        Ok(text) => Some(Source::new(path.display().to_string(), text)),
        Err(error) => {
            let builtin = BuiltinPolicy::names().find(|name| Path::new(name) == path);
            let hint = builtin.map(|name| format!("; did you mean builtin:{name}?")).unwrap_or_default();
            complain(&path, format!("cannot read the file: {error}{hint}"));
            None
        }
    };
    paths.into_iter().filter_map(read).collect()
}

/// A mounted ConfigMap holds symlinks to its files, and dot-entries that hold them again.
pub(super) fn folder(path: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let wanted = [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending));
        let skipped = name.starts_with('.') || matches!(&*name, "kustomization.yaml" | "kustomization.yml");
        if wanted && !skipped && !entry.path().is_dir() {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}

fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    yaml::as_utf8(File::open(path)?).take(LARGEST_FILE as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST_FILE {
        return Err(io::Error::other("it is larger than the limit of 1 MiB; split it"));
    }
    Ok(yaml::text_of(bytes))
}

/// The documents up to the first that is not YAML.
pub(super) fn documents(notes: &mut Notes) -> Vec<Node> {
    let source = notes.source;
    let mut documents = Vec::new();
    let flaws = match yaml::Reader::new(&source.text, LIMITS) {
        Err(flaw) => vec![flaw],
        Ok(mut reader) => loop {
            match reader.document(&mut Some) {
                Ok(Some(document)) => documents.push(document),
                end => break reader.repeated_keys.into_iter().chain(end.err()).collect(),
            }
        },
    };
    for flaw in flaws {
        notes.add(flaw.at, flaw.message);
    }
    documents
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_kinds_that_a_policy_gives_a_lifecycle_are_read_from_its_text() {
        let policy = "spec: {lifecycles: [{kind: Run.example.org}, {kind: Pool.example.org, standing: true}]}";
        let kinds: Vec<_> = kinds_with_a_lifecycle(policy).iter().map(ToString::to_string).collect();
        assert_eq!(kinds, ["Run.example.org", "Pool.example.org"]);
    }
}
