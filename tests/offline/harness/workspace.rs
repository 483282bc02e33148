use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{NOW, Object, Plan};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The YAML files directly in one of the repository's folders, of which there must be some.
pub fn yaml_files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(repository().join(folder)).unwrap();
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|path| path.extension() == Some(OsStr::new("yaml")));
    files.sort();
    assert!(!files.is_empty(), "no YAML in {folder}");
    files
}

/// A temporary folder to run the binary in.
pub struct Workspace(tempfile::TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn file(self, name: &str, content: impl AsRef<[u8]>) -> Self {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes `cluster.json`, as `kubectl get -o json` would.
    pub fn cluster(self, objects: impl IntoIterator<Item = Object>) -> Self {
        let items: Vec<_> = objects.into_iter().map(|object| object.json).collect();
        let list = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": items});
        self.file("cluster.json", list.to_string())
    }

    /// The environment is empty but for a kubeconfig that does not exist, so nothing can reach a cluster.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().current_dir(self.0.path());
        command.env("KUBECONFIG", self.path("no-kubeconfig"));
        command.stdin(Stdio::null());
        command
    }

    /// `arguments` is split at white space.
    pub fn kube_gc(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_kube-gc"));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        Output::of(&mut self.kube_gc(arguments))
    }

    pub fn run_with_input(&self, arguments: &str, input: &[u8]) -> Output {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).unwrap();
        file.rewind().unwrap();
        Output::of(self.kube_gc(arguments).stdin(file))
    }

    /// Runs a command on `cluster.json` at the fixed time.
    pub fn on_cluster(&self, arguments: &str) -> Output {
        self.run(&format!("{arguments} --from cluster.json --at {NOW}"))
    }

    #[track_caller]
    pub fn plan(&self, arguments: &str) -> Plan {
        Plan::from(self.on_cluster(&format!("plan -o json {arguments}")))
    }
}

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    /// Both streams, as a person at a terminal sees them.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, fragments: &[&str]) -> Self {
        let text = self.text();
        for fragment in fragments {
            assert!(text.contains(fragment), "no {fragment:?} in:\n{text}");
        }
        self
    }

    #[track_caller]
    pub fn never_says(self, fragments: &[&str]) -> Self {
        let text = self.text();
        for fragment in fragments {
            assert!(!text.contains(fragment), "{fragment:?} in:\n{text}");
        }
        self
    }

    /// Bad usage or input: exit 2, the cause on stderr, and nothing that could pass for a report.
    #[track_caller]
    pub fn refuses(self, cause: &[&str]) -> Self {
        let refused = self.exits(2).says(cause);
        assert_eq!(refused.stdout, "");
        refused
    }
}
