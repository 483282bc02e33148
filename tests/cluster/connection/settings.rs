//! Tokens, empty settings and auth-providers in a kubeconfig.

use serde_json::json;
use testbed::*;

use super::pair::Program::KubeGc;
use super::pair::*;
use super::script::Plugin;
use super::{admin_document, one_old_pod, stranger};

#[test]
fn trims_a_token_file_and_finds_it_beside_the_kubeconfig() {
    let ns = one_old_pod();
    let folder = Scratch::new();
    folder.write("token", format!(" {}\r\n\n", ns.plane.user(ADMIN).token));
    let file = folder.write("config", document_with_user(ns.plane, json!({"tokenFile": "token"})).to_string());
    for program in BOTH {
        assert_sees_the_pod(program.reads(&ns, &file));
    }
}

#[test]
fn an_empty_setting_is_no_setting() {
    let ns = one_old_pod();
    let folder = Scratch::new();
    let token = ns.plane.user(ADMIN).token;
    let plugin = Plugin::answering(json!({"token": token}));
    let empty = json!({
        "token": "", "tokenFile": "", "username": "", "password": "", "as": "",
        "client-certificate": "", "client-key": "", "client-certificate-data": "", "client-key-data": "",
    });
    for source in [json!({"tokenFile": folder.write("token", &token)}), plugin.user()] {
        let mut document = document_with_user(ns.plane, empty.clone().with(source));
        for setting in ["proxy-url", "tls-server-name", "certificate-authority"] {
            document["clusters"][0]["cluster"][setting] = json!("");
        }
        for program in BOTH {
            assert_sees_the_pod(program.reads(&ns, ns.plane.write_kubeconfig(&document)));
        }
    }
}

#[test]
fn takes_the_first_current_context_that_is_not_empty() {
    let ns = one_old_pod();
    let naming = |context| json!({"apiVersion": "v1", "kind": "Config", "current-context": context});
    let documents = [naming(""), admin_document(ns.plane), naming("missing")];
    let list = std::env::join_paths(documents.map(|document| ns.plane.write_kubeconfig(&document))).unwrap();
    for program in BOTH {
        assert_sees_the_pod(program.reads(&ns, &list));
    }
}

#[test]
fn refuses_a_server_with_no_scheme() {
    let ns = one_old_pod();
    let file = ns.plane.kubeconfig_at(&format!("127.0.0.1:{}", ns.plane.port()), &ns.plane.user(ADMIN));
    KubeGc.reads(&ns, file).exits(2).complains("must begin with https://");
}

#[test]
fn refuses_a_token_that_cannot_be_sent_without_quoting_it() {
    let ns = one_old_pod();
    let folder = Scratch::new();
    let token = stranger().token;
    for (user, cause) in [
        (json!({"token": format!("{token}\n{token}")}), "line break"),
        (json!({"tokenFile": folder.write("empty", "\n")}), "is empty"),
        (json!({"tokenFile": folder.join("missing")}), "cannot read the token file"),
    ] {
        let outcome = KubeGc.reads(&ns, kubeconfig_with_user(ns.plane, user)).exits(3);
        assert_hides(&outcome.complains(cause), &token);
    }
}

#[test]
fn names_the_plugin_that_replaces_a_cloud_provider() {
    let ns = one_old_pod();
    for (name, plugin) in [("gcp", "gke-gcloud-auth-plugin"), ("azure", "kubelogin")] {
        let file = kubeconfig_with_user(ns.plane, json!({"auth-provider": {"name": name}}));
        for program in BOTH {
            program.reads(&ns, &file).exits(program.cannot_log_in()).complains(plugin);
        }
    }
}
