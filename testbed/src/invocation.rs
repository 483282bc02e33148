//! Runs kube-gc, kubectl or helm with nothing of the ambient environment.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::Signal;

use super::access::random_token;
use super::time::poll;
use super::tool::go_tuning;
use super::{ControlPlane, Process, Report, Scratch, TestNamespace, Tool};

pub struct Invocation {
    command: Command,
    /// Appended last, so that they follow the subcommand in whatever order they were given.
    trailing: Vec<OsString>,
    home: Scratch,
}

impl Invocation {
    /// Its environment holds only an empty `HOME`; with none, libraries look up the real one.
    pub fn new(program: impl AsRef<Path>) -> Self {
        let home = Scratch::new();
        let mut command = Command::new(program.as_ref());
        command.env_clear().env("HOME", home.path());
        command.stdin(Stdio::null());
        command.stdout(File::create(home.join("stdout")).unwrap());
        command.stderr(File::create(home.join("stderr")).unwrap());
        Self { command, trailing: Vec::new(), home }
    }

    pub fn arg(self, argument: impl AsRef<OsStr>) -> Self {
        self.args([argument])
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.command.args(arguments);
        self
    }

    /// Arguments, split at white space.
    pub fn words(self, line: &str) -> Self {
        self.args(line.split_whitespace())
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn stdin(mut self, input: impl AsRef<[u8]>) -> Self {
        let file = File::open(self.home.write("stdin", input)).unwrap();
        self.command.stdin(file);
        self
    }

    /// For anything else, such as the working directory or other standard streams.
    pub fn configure(mut self, change: impl FnOnce(&mut Command)) -> Self {
        change(&mut self.command);
        self
    }

    /// Sets `KUBECONFIG`.
    pub fn kubeconfig(self, path: impl AsRef<Path>) -> Self {
        self.env("KUBECONFIG", path.as_ref())
    }

    /// As the administrator of that plane.
    pub fn on(self, plane: &ControlPlane) -> Self {
        self.kubeconfig(plane.kubeconfig())
    }

    /// As the administrator, with `-n`. A later `kubeconfig` changes the user.
    pub fn inside(mut self, namespace: &TestNamespace) -> Self {
        self.trailing.extend(["-n".into(), (&namespace.name).into()]);
        self.on(namespace.plane)
    }

    /// Passes `-p` with a file that holds this text.
    pub fn policy(mut self, document: &str) -> Self {
        let name = format!("policy-{}.yaml", random_token());
        let file = self.home.write(&name, document);
        self.trailing.extend(["-p".into(), file.into()]);
        self
    }

    /// Passes a policy named `test` with this `spec`, in YAML at any one indentation.
    pub fn spec(self, spec: &str) -> Self {
        let head = "apiVersion: kube-gc/v1\nkind: RetentionPolicy\nmetadata: {name: test}\nspec:";
        self.policy(&format!("{head}\n  {}\n", spec.replace('\n', "\n  ")))
    }

    pub fn spawn(mut self) -> Running {
        self.command.args(self.trailing);
        Running { process: Process::spawn(&mut self.command), command: format!("{:?}", self.command), home: self.home }
    }

    #[track_caller]
    pub fn run(self) -> Outcome {
        self.spawn().wait()
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Outcome {
        self.run().exited(code)
    }

    #[track_caller]
    pub fn succeeds(self) -> Outcome {
        self.exits(0)
    }
}

impl ControlPlane {
    pub fn kubectl(&self) -> Invocation {
        Invocation::new(Tool::kubectl().path()).configure(|command| _ = command.envs(go_tuning())).on(self)
    }

    pub fn helm(&self) -> Invocation {
        Invocation::new(Tool::helm().path()).configure(|command| _ = command.envs(go_tuning())).on(self)
    }

    /// `helm install` or `helm upgrade`, without fetching the server's large OpenAPI document to check the chart against.
    /// Helm applies on the server's side, so the server refuses an unknown field all the same.
    pub fn helm_deploying(&self, words: &str) -> Invocation {
        self.helm().words(words).arg("--disable-openapi-validation")
    }
}

pub struct Running {
    pub process: Process,
    command: String,
    home: Scratch,
}

impl Running {
    pub fn signal(&mut self, signal: Signal) {
        self.process.signal(signal);
    }

    pub fn has_ended(&mut self) -> bool {
        self.process.exit_status().is_some()
    }

    /// What it has written so far.
    pub fn stdout(&self) -> String {
        self.output("stdout")
    }

    pub fn stderr(&self) -> String {
        self.output("stderr")
    }

    /// Panics if it hangs.
    #[track_caller]
    pub fn wait(mut self) -> Outcome {
        let Some(status) = poll(|| self.process.exit_status()) else {
            panic!("{} does not end:\n{}", self.command, self.stderr());
        };
        Outcome {
            code: status.code().unwrap_or_else(|| -status.signal().unwrap()),
            stdout: self.stdout(),
            stderr: self.stderr(),
            command: self.command,
        }
    }

    fn output(&self, stream: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.home.join(stream)).unwrap()).into_owned()
    }
}

#[derive(Debug)]
pub struct Outcome {
    /// The exit code, or minus the signal that killed it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
    command: String,
}

impl Outcome {
    #[track_caller]
    pub fn exited(self, code: i32) -> Self {
        assert!(self.code == code, "expected exit {code}; {}", self.story());
        self
    }

    /// Asserts that stderr holds this text.
    #[track_caller]
    pub fn complains(self, text: &str) -> Self {
        let found = self.stderr.contains(text);
        assert!(found, "expected {text:?} on stderr; {}", self.story());
        self
    }

    /// Stdout, under `-o json`.
    #[track_caller]
    pub fn report(&self) -> Report {
        match serde_json::from_str(&self.stdout) {
            Ok(json) => Report::new(json),
            Err(error) => panic!("stdout is not JSON ({error}); {}", self.story()),
        }
    }

    fn story(&self) -> String {
        let command = &self.command;
        let code = self.code;
        let stdout = &self.stdout;
        let stderr = &self.stderr;
        format!("{command} gave {code}\n--- stdout\n{stdout:.6000}\n--- stderr\n{stderr:.6000}")
    }
}
