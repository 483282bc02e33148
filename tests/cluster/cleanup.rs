//! The testbed leaves no process and no folder behind, however a test ends.
//!
//! Each test runs a copy of itself, the victim, which starts servers and then comes to its end.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::{Pid, Signal, getpgid, kill_process_group, test_kill_process};
use testbed::*;
use tokio::signal::unix::{SignalKind, signal};

/// Set for a victim: the folder through which it talks to its test.
const MAILBOX: &str = "KUBE_GC_TEST_VICTIM";

struct Victim {
    process: Process,
    mailbox: Scratch,
    servers: Vec<u32>,
    folder: PathBuf,
}

impl Victim {
    /// In the test, starts the victim. In the victim, runs `life`, which does not return.
    fn start(test: &str, life: fn()) -> Self {
        if std::env::var_os(MAILBOX).is_some() {
            life();
            unreachable!("the victim outlived its end");
        }
        let mailbox = Scratch::new();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["--exact", &format!("cleanup::{test}")]);
        let mut process = Process::server(command.env(MAILBOX, mailbox.path()), &mailbox.join("log"));
        let read = || serde_json::from_slice(&fs::read(mailbox.join("started")).ok()?).ok();
        process.wait_until_ready("the victim", || read().is_some());
        let (servers, folder): (Vec<u32>, PathBuf) = read().unwrap();
        assert!(servers.iter().all(|&id| is_alive(id)) && folder.is_dir());
        Self { process, mailbox, servers, folder }
    }

    fn leaves_nothing(&mut self) -> std::process::ExitStatus {
        let status = wait_for("the victim ends", || self.process.exit_status());
        wait_until("its servers end", || !self.servers.iter().any(|&id| is_alive(id)));
        wait_until("its folder is removed", || !self.folder.exists());
        status
    }
}

fn mailbox(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os(MAILBOX).unwrap()).join(name)
}

fn announce(servers: &[u32], folder: &Scratch) {
    let message = serde_json::to_vec(&(servers, folder.path())).unwrap();
    fs::write(mailbox("started"), message).unwrap();
}

/// A server with a child of its own; both ignore polite signals.
fn stubborn_server() -> (Process, Scratch) {
    let folder = Scratch::new();
    let mut command = Command::new("/bin/sh");
    command.args(["-c", "trap '' HUP INT TERM; sleep 600 & echo $!; wait"]);
    let server = Process::server(&mut command, &folder.join("log"));
    let child = wait_for("it has a child", || server.log().trim().parse().ok());
    announce(&[server.id(), child], &folder);
    (server, folder)
}

/// A zombie has ended: in a container there may be no init to reap it.
fn is_alive(id: u32) -> bool {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
    test_kill_process(Pid::from_raw(id as i32).unwrap()).is_ok() && !stat.contains(") Z ")
}

#[test]
fn leaves_nothing_after_a_panic() {
    let mut victim = Victim::start("leaves_nothing_after_a_panic", || {
        let _server = stubborn_server();
        wait_until("told to panic", || mailbox("panic").exists());
        panic!("as planned");
    });
    victim.mailbox.write("panic", "");
    assert_eq!(victim.leaves_nothing().code(), Some(101));
    assert!(victim.process.log().contains("as planned"));
}

#[test]
fn leaves_nothing_after_ctrl_c() {
    let mut victim = Victim::start("leaves_nothing_after_ctrl_c", || {
        // A background job inherits SIGINT as ignored, so the default action cannot be relied on.
        tokio::runtime::Runtime::new().unwrap().block_on(async {
            let mut interrupt = signal(SignalKind::interrupt()).unwrap();
            let _server = stubborn_server();
            interrupt.recv().await;
            std::process::exit(130);
        })
    });
    // A terminal signals the whole group.
    let group = getpgid(Some(Pid::from_child(victim.process.child()))).unwrap();
    kill_process_group(group, Signal::INT).unwrap();
    assert_eq!(victim.leaves_nothing().code(), Some(130));
}

#[test]
fn leaves_no_control_plane_after_sigkill() {
    let mut victim = Victim::start("leaves_no_control_plane_after_sigkill", || {
        let plane = ControlPlane::shared();
        announce(&plane.process_ids(), &plane.scratch);
        wait_until("killed", || false);
    });
    assert_eq!(victim.servers.len(), 3);
    victim.process.signal(Signal::KILL);
    assert_eq!(victim.leaves_nothing().code(), None);
}

#[test]
fn never_reserves_one_port_twice() {
    // Enough that blind picks would nearly always collide.
    let ports: Vec<_> = (0..400).map(|_| Port::reserve()).collect();
    assert_eq!(set(ports.iter().map(Port::to_string)).len(), ports.len());
}
