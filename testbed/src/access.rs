//! Users, their permissions and their kubeconfig files.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{ControlPlane, Manifest, object, wait_until};

/// In `system:masters`, so neither RBAC nor Priority and Fairness applies to it.
pub const ADMIN: &str = "admin";

/// They can log in and nothing else. On the shared plane, a test that grants anything
/// cluster-wide takes a `service_account` of its own instead.
pub const USERS: [&str; 3] = ["alice", "bob", "carol"];

const RBAC: &str = "rbac.authorization.k8s.io";

#[derive(Clone, Debug)]
pub struct User {
    pub name: String,
    pub token: String,
}

impl ControlPlane {
    /// `ADMIN` or one of `USERS`.
    pub fn user(&self, name: &str) -> User {
        assert!(name == ADMIN || USERS.contains(&name), "no user {name}");
        User { name: name.to_owned(), token: format!("{}-{name}", self.servers.token_prefix) }
    }

    /// Creates the ServiceAccount unless it exists, and has a token issued for it.
    pub fn service_account(&self, namespace: &str, name: &str) -> User {
        let account = object("v1", "ServiceAccount", name).in_namespace(namespace);
        if !self.exists(&account) {
            self.create(account.clone());
        }
        let path = format!("{}/token", self.api.path_of(&account));
        let issued = self.api.post(&path, &json!({"spec": {}})).success();
        User {
            name: format!("system:serviceaccount:{namespace}:{name}"),
            token: issued["status"]["token"].as_str().unwrap().to_owned(),
        }
    }

    /// Allows `verbs` on `resources` (`pods`, `jobs.batch`, `pods/log`, `*.*`), in one namespace
    /// or everywhere. Returns once that is in force.
    pub fn grant(&self, user: &User, namespace: Option<&str>, verbs: &[&str], resources: &[&str]) {
        let name = format!("grant-{}", random_token());
        let kind = namespace.map_or("ClusterRole", |_| "Role");
        let rule = |resource: &&str| {
            let (resource, group) = resource.split_once('.').unwrap_or((resource, ""));
            json!({"apiGroups": [group], "resources": [resource], "verbs": verbs})
        };
        let rules: Vec<_> = resources.iter().map(rule).collect();
        let role = object(&format!("{RBAC}/v1"), kind, &name).with(json!({"rules": rules}));
        let binding = object(&format!("{RBAC}/v1"), &format!("{kind}Binding"), &name).with(json!({
            "roleRef": {"apiGroup": RBAC, "kind": kind, "name": name},
            "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user.name}],
        }));
        for manifest in [role, binding] {
            self.create(manifest.with(json!({"metadata": {"namespace": namespace}})));
        }
        self.wait_until_allowed(user, namespace, verbs[0], resources[0]);
    }

    /// The authorizer learns of a new binding a moment after it is stored.
    pub fn wait_until_allowed(&self, user: &User, namespace: Option<&str>, verb: &str, on: &str) {
        let (resource, group) = on.split_once('.').unwrap_or((on, ""));
        let (resource, subresource) = resource.split_once('/').unwrap_or((resource, ""));
        let review = json!({"spec": {"user": user.name, "resourceAttributes": {
            "namespace": namespace, "verb": verb,
            "group": group, "resource": resource, "subresource": subresource,
        }}});
        let path = "/apis/authorization.k8s.io/v1/subjectaccessreviews";
        wait_until(&format!("{} may {verb} {on}", user.name), || {
            self.api.post(path, &review).success()["status"]["allowed"] == true
        });
    }

    /// The administrator's kubeconfig file.
    pub fn kubeconfig(&self) -> PathBuf {
        self.kubeconfig_for(&self.user(ADMIN))
    }

    pub fn kubeconfig_for(&self, user: &User) -> PathBuf {
        self.kubeconfig_at(&self.url(), user)
    }

    /// For a proxy at `url`. If that speaks TLS, it presents this plane's `certificates`.
    pub fn kubeconfig_at(&self, url: &str, user: &User) -> PathBuf {
        self.write_kubeconfig(&self.kubeconfig_document(url, user))
    }

    /// One cluster, user and context, each named `testbed`.
    pub fn kubeconfig_document(&self, url: &str, user: &User) -> Value {
        let authority = BASE64_STANDARD.encode(&self.certificates.authority);
        json!({
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "testbed",
            "clusters": [{
                "name": "testbed",
                "cluster": {"server": url, "certificate-authority-data": authority},
            }],
            "users": [{"name": "testbed", "user": {"token": user.token}}],
            "contexts": [{"name": "testbed", "context": {"cluster": "testbed", "user": "testbed"}}],
        })
    }

    pub fn write_kubeconfig(&self, document: &Value) -> PathBuf {
        let name = format!("kubeconfigs/{}.yaml", random_token());
        let text = serde_yaml::to_string(document).unwrap();
        self.scratch.write(&name, text)
    }
}

pub(super) fn random_token() -> String {
    format!("{:016x}", fastrand::u64(..))
}

pub(super) fn token_file(prefix: &str) -> String {
    let users = USERS.map(|name| format!("{prefix}-{name},{name},{name}\n"));
    let admin = format!("{prefix}-{ADMIN},{ADMIN},{ADMIN},system:masters\n");
    admin + &users.concat()
}
