//! The `oidc` auth-provider, whose refresh token kube-gc shares with kubectl.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::sync::{Arc, Barrier};
use std::thread::sleep;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::SignedDuration;
use rustix::process::Signal;
use serde_json::{Value, json};
use testbed::*;

use super::identity_provider::{IdentityProvider, expired_id_token, unsigned_id_token};
use super::one_old_pod;
use super::pair::Program::{KubeGc, Kubectl};
use super::pair::*;
use crate::faults::proxy;

/// Long enough for a process that does not wait for the provider's answer to show it.
const SLOW_ANSWER: Duration = Duration::from_millis(500);

fn stored(kubeconfig: &Path, setting: &str) -> Value {
    let document: Value = serde_yaml::from_slice(&fs::read(kubeconfig).unwrap()).unwrap();
    document["users"][0]["user"]["auth-provider"]["config"][setting].clone()
}

fn user_with(provider: &IdentityProvider, settings: Value) -> Value {
    provider.user().with(json!({"auth-provider": {"config": settings}}))
}

#[test]
fn kubectl_and_kube_gc_take_turns_with_a_rotating_refresh_token() {
    let ns = one_old_pod();
    let provider = IdentityProvider::start(&ns);
    let file = kubeconfig_with_user(ns.plane, provider.user());
    for (program, turn) in [KubeGc, Kubectl, KubeGc].into_iter().zip(1..) {
        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, text.replace(&provider.id_token, &expired_id_token())).unwrap();

        assert_sees_the_pod(program.reads(&ns, &file));

        assert_eq!(stored(&file, "refresh-token"), format!("refresh-{}", turn + 1));
    }
    for program in BOTH {
        assert_sees_the_pod(program.reads(&ns, &file));
    }
    assert_eq!(provider.redeemed(), 3);
}

#[test]
fn sends_a_client_secret_as_kubectl_does() {
    let ns = one_old_pod();
    for program in BOTH {
        let provider = IdentityProvider::start(&ns);
        let user = user_with(&provider, json!({"client-id": "confidential", "client-secret": "s+cret"}));
        assert_sees_the_pod(program.reads(&ns, kubeconfig_with_user(ns.plane, user)));
    }
}

#[test]
fn changes_only_the_two_tokens_in_the_file_that_defines_the_user() {
    let ns = one_old_pod();
    let folder = Scratch::new();
    let provider = IdentityProvider::start(&ns);
    let whole = document_with_user(ns.plane, provider.user());
    let users = serde_yaml::to_string(&json!({"users": whole["users"]})).unwrap();
    let users = format!("# My logins.\n{users}- {{name: other, user: {{token: 'refresh-1x'}}}}\n");
    let rest = whole.with(json!({"users": null})).to_string();
    let real = folder.write("dotfiles/users", &users);
    let link = folder.join("link");
    fs::set_permissions(&real, Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    let first = folder.write("first", &rest);
    let last = folder.write("last", &users);

    assert_sees_the_pod(KubeGc.reads(&ns, std::env::join_paths([&first, &link, &last]).unwrap()));

    let renewed = users.replace(&expired_id_token(), &format!("{:?}", provider.id_token));
    let renewed = renewed.replace("refresh-1\n", "\"refresh-2\"\n");
    assert_eq!([&first, &real, &last].map(|file| fs::read_to_string(file).unwrap()), [rest, renewed, users]);
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    assert!(link.is_symlink() && !folder.join("link.lock").exists());
}

#[test]
fn trusts_the_authority_that_is_named_and_no_other() {
    let ns = one_old_pod();
    let provider = IdentityProvider::start(&ns);
    let trusting = |authority: &str| {
        let data = BASE64_STANDARD.encode(authority);
        kubeconfig_with_user(
            ns.plane,
            user_with(&provider, json!({"idp-certificate-authority-data": data, "id-token": null})),
        )
    };
    let wrong = trusting(&Certificates::generate().authority);
    for program in BOTH {
        program.reads(&ns, &wrong).exits(program.cannot_log_in()).complains("certificate");
    }
    assert_eq!(provider.redeemed(), 0);

    let right = trusting(&ns.plane.certificates.authority);
    assert_sees_the_pod(KubeGc.reads(&ns, &right));
    assert_eq!(stored(&right, "id-token"), provider.id_token);
}

#[test]
fn does_not_spend_a_refresh_token_whose_successor_it_could_not_save() {
    let ns = one_old_pod();
    let provider = IdentityProvider::start(&ns);
    let locked = kubeconfig_with_user(ns.plane, provider.user());
    fs::write(locked.with_added_extension("lock"), "").unwrap();
    let text = fs::read_to_string(&locked).unwrap();
    let utf16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf16 = ns.plane.scratch.write(&ns.name, utf16);
    let (pipe, mut writer) = std::io::pipe().unwrap();
    std::io::Write::write_all(&mut writer, text.as_bytes()).unwrap();
    drop(writer);

    for (reads, remedy) in [
        (KubeGc.reads(&ns, &locked), "remove that file"),
        (KubeGc.reads(&ns, &utf16), "kubectl version"),
        (KubeGc.reads(&ns, "/dev/stdin").configure(|command| _ = command.stdin(pipe)), "not a regular file"),
    ] {
        reads.exits(3).complains("the refresh token was not used").complains(remedy);
    }
    assert_eq!((provider.redeemed(), fs::read_to_string(&locked).unwrap()), (0, text));

    ns.plane.kubectl().arg("version").kubeconfig(&utf16).succeeds();
    assert_sees_the_pod(KubeGc.reads(&ns, &utf16));
}

#[test]
fn an_id_token_that_is_still_valid_needs_no_write() {
    let ns = one_old_pod();
    let provider = IdentityProvider::start(&ns);
    let file = kubeconfig_with_user(ns.plane, user_with(&provider, json!({"id-token": provider.id_token})));
    fs::write(file.with_added_extension("lock"), "").unwrap();
    assert_sees_the_pod(KubeGc.reads(&ns, &file));
    assert_eq!(provider.redeemed(), 0);
}

#[test]
fn runs_that_start_together_spend_the_refresh_token_once() {
    let ns = one_old_pod();
    let provider = IdentityProvider::altering(&ns, |_| sleep(SLOW_ANSWER));
    let file = kubeconfig_with_user(ns.plane, provider.user());
    for running in [(); 3].map(|()| KubeGc.reads(&ns, &file).spawn()) {
        running.wait().exited(0);
    }
    assert_eq!((provider.redeemed(), stored(&file, "refresh-token")), (1, json!("refresh-2")));
}

/// Signals kube-gc while the provider's answer is on its way.
fn assert_saves_despite_a_signal(ns: &TestNamespace, kubeconfig: impl FnOnce(&IdentityProvider) -> Value) {
    let signalled = Arc::new(Barrier::new(2));
    let gate = signalled.clone();
    let provider = IdentityProvider::altering(ns, move |_| {
        gate.wait();
        sleep(SLOW_ANSWER);
    });
    let file = ns.plane.write_kubeconfig(&kubeconfig(&provider));
    let mut running = KubeGc.reads(ns, &file).spawn();
    wait_until("the refresh token is spent", || provider.redeemed() == 1);

    running.signal(Signal::TERM);
    signalled.wait();

    running.wait().exited(143);
    assert_eq!(stored(&file, "refresh-token"), "refresh-2");
}

#[test]
fn a_signal_at_the_start_waits_until_the_new_refresh_token_is_saved() {
    let ns = one_old_pod();
    assert_saves_despite_a_signal(&ns, |provider| document_with_user(ns.plane, provider.user()));
}

#[test]
fn a_signal_in_the_middle_of_a_run_waits_until_the_new_refresh_token_is_saved() {
    let ns = one_old_pod();
    let renewal = now() + SignedDuration::from_secs(3);
    let slow_server = proxy(move |request| {
        wait_until("the ID token is due for renewal", || now() >= renewal);
        request.forward()
    });
    assert_saves_despite_a_signal(&ns, |provider| {
        let id_token = unsigned_id_token(renewal + SignedDuration::from_secs(10));
        let mut document = document_with_user(ns.plane, user_with(provider, json!({"id-token": id_token})));
        document["clusters"][0]["cluster"]["server"] = json!(slow_server.url());
        document
    });
}

#[test]
fn saves_the_new_refresh_token_even_when_no_id_token_comes_with_it() {
    let ns = one_old_pod();
    let provider = IdentityProvider::altering(&ns, |answer| answer["id_token"] = Value::Null);
    let file = kubeconfig_with_user(ns.plane, provider.user());
    KubeGc.reads(&ns, &file).exits(3).complains("sent no ID token");
    assert_eq!(stored(&file, "refresh-token"), "refresh-2");
}

#[test]
fn says_to_log_in_again_when_the_refresh_token_is_refused() {
    let ns = one_old_pod();
    let provider = IdentityProvider::start(&ns);
    let file = kubeconfig_with_user(ns.plane, user_with(&provider, json!({"refresh-token": "long-revoked"})));
    let outcome = KubeGc.reads(&ns, &file).exits(3).complains("log in to the identity provider again");
    assert_hides(&outcome, "long-revoked");
    assert_eq!(stored(&file, "refresh-token"), "long-revoked");
}
