//! Credential plugins, at the start of a run. `faults::credentials` has them in the middle of one.

use rustix::process::Signal;
use serde_json::json;
use testbed::*;

use super::pair::Program::KubeGc;
use super::pair::*;
use super::script::{HANG, Plugin, answer};
use super::{one_old_pod, run};

const SECRET: &str = "a-secret-token";

#[test]
fn runs_a_plugin_once_and_tells_it_what_kubectl_does() {
    let ns = one_old_pod();
    let [by_kubectl, by_kube_gc] = BOTH.map(|program| {
        let plugin = Plugin::answering(json!({"token": ns.plane.user(ADMIN).token}));
        let user = plugin.user().with(json!({"exec": {"provideClusterInfo": true}}));
        assert_sees_the_pod(program.reads(&ns, kubeconfig_with_user(ns.plane, user)));
        let runs = plugin.runs();
        let told = ["/interactive", "/cluster/server", "/cluster/certificate-authority-data"];
        runs.iter().map(|spec| told.map(|path| spec.pointer(path).unwrap().clone())).collect::<Vec<_>>()
    });
    assert_eq!(by_kube_gc, by_kubectl);
    assert_eq!((by_kube_gc.len(), &by_kube_gc[0][0]), (1, &json!(false)));
}

#[test]
fn runs_a_plugin_once_even_if_a_wrong_clock_makes_its_token_look_expired() {
    let ns = one_old_pod();
    let plugin = Plugin::answering(json!({"token": ns.plane.user(ADMIN).token, "expirationTimestamp": ago("1h")}));
    assert_sees_the_pod(KubeGc.reads(&ns, kubeconfig_with_user(ns.plane, plugin.user())));
    assert_eq!(plugin.runs().len(), 1);
}

#[test]
fn takes_an_answer_in_yaml_or_in_json_with_tabs() {
    let ns = one_old_pod();
    let version = "client.authentication.k8s.io/v1";
    let token = ns.plane.user(ADMIN).token;
    let yaml = format!("apiVersion: {version}\nkind: ExecCredential\nstatus:\n  token: {token}");
    let json = format!(
        "{{\n\t\"apiVersion\": \"{version}\",\n\t\"kind\": \"ExecCredential\",\n\t\"status\": {{\n\t\t\"token\": \"{token}\"\n\t}}\n}}"
    );
    for text in [yaml, json] {
        let plugin = Plugin::running(&format!("echo '{text}'"));
        for program in BOTH {
            assert_sees_the_pod(program.reads(&ns, kubeconfig_with_user(ns.plane, plugin.user())));
        }
    }
}

#[test]
fn lets_a_plugin_ask_on_a_terminal_unless_its_mode_is_never() {
    let ns = one_old_pod();
    let token = answer(json!({"token": ns.plane.user(ADMIN).token}));
    for (mode, interactive) in [("IfAvailable", true), ("Always", true), ("Never", false)] {
        for program in BOTH {
            let plugin = Plugin::running(&format!("read -r word; echo \"heard [$word]\" >&2; {token}"));
            let user = plugin.user().with(json!({"exec": {"interactiveMode": mode}}));
            let mut terminal = program.reads(&ns, kubeconfig_with_user(ns.plane, user)).on_terminal();
            terminal.type_in("hello\n");

            terminal.wait_for(if interactive { "heard [hello]" } else { "heard []" });
            terminal.wait().exited(0);
            assert_eq!(plugin.runs(), [json!({"interactive": interactive})], "{program:?} {mode}");
        }
    }
}

#[test]
fn shows_what_a_failing_plugin_complains_of_and_not_what_it_prints() {
    let ns = one_old_pod();
    let plugin =
        Plugin::running(&format!("{}; echo 'the session has ended' >&2; exit 7", answer(json!({"token": SECRET}))));
    for mode in ["IfAvailable", "Never"] {
        let file = kubeconfig_with_user(ns.plane, plugin.user().with(json!({"exec": {"interactiveMode": mode}})));
        for program in BOTH {
            let outcome = program.reads(&ns, &file).exits(program.cannot_log_in());
            assert_hides(&outcome.complains("the session has ended"), SECRET);
        }
    }
}

#[test]
fn quotes_nothing_of_an_answer_that_it_cannot_use() {
    let ns = one_old_pod();
    let broken_pem = format!("-----BEGIN {SECRET}\n");
    for (script, cause) in [
        (format!("echo {SECRET}"), "no valid ExecCredential"),
        (format!("echo '{{\"status\": {{\"token\": \"{SECRET}'"), "no valid ExecCredential"),
        (answer(json!({"token": "x", "expirationTimestamp": SECRET})), "no valid ExecCredential"),
        (answer(json!({"token": format!("{SECRET}\n{SECRET}")})), "line break"),
        (answer(json!({"clientKeyData": SECRET})), "neither a token nor a certificate"),
        (answer(json!({"clientKeyData": broken_pem, "clientCertificateData": broken_pem})), "not valid PEM"),
        (format!("exec yes {SECRET}"), "far more than a credential"),
    ] {
        let plugin = Plugin::running(&script);
        let outcome = KubeGc.reads(&ns, kubeconfig_with_user(ns.plane, plugin.user())).exits(3);
        assert_hides(&outcome.complains(cause), SECRET);
    }
}

#[test]
fn gives_the_install_hint_of_a_plugin_that_is_missing() {
    let ns = one_old_pod();
    let missing = json!({"exec": {"command": "no-such-plugin", "installHint": "ask the platform team"}});
    let file = kubeconfig_with_user(ns.plane, Plugin::running("").user().with(missing));
    for program in BOTH {
        program.reads(&ns, &file).exits(program.cannot_log_in()).complains("ask the platform team");
    }
}

#[test]
fn the_deadline_ends_a_plugin_that_hangs() {
    let ns = one_old_pod();
    let plugin = Plugin::running(HANG);
    let run = run(&ns).kubeconfig(kubeconfig_with_user(ns.plane, plugin.user())).words("--deadline 2s");

    let report = run.exits(1).complains("had not answered").report();

    assert_eq!(report.results().len(), 0);
    assert!(!plugin.is_running());
    assert_eq!(ns.contents(), set(["Pod/old"]));
}

#[test]
fn one_signal_ends_a_plugin_that_hangs() {
    let ns = one_old_pod();
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let plugin = Plugin::running(HANG);
        let mut running = KubeGc.reads(&ns, kubeconfig_with_user(ns.plane, plugin.user())).spawn();
        wait_until("the plugin runs", || !plugin.runs().is_empty());

        running.signal(signal);

        // Dropping `running` would kill the plugin too, so look first.
        wait_until("kube-gc ends", || running.has_ended());
        assert!(!plugin.is_running());
        running.wait().exited(code);
    }
}
