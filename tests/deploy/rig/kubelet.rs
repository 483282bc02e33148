//! Plays the kubelet for one pod at a time: runs the built image as the pod's spec says, and
//! writes the pod's status. It panics at any part of a spec that it cannot honour.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use testbed::{ControlPlane, Outcome, Status, now, wait_for};

use super::buildah::{IMAGE_NAME, Image};
use super::checkout::program_as_root;
use super::render::{items, text};

pub struct Kubelet<'plane> {
    plane: &'plane ControlPlane,
    image: Image,
}

impl<'plane> Kubelet<'plane> {
    pub fn new(plane: &'plane ControlPlane) -> Self {
        let image = Image::build();
        Self { plane, image }
    }

    /// Runs the pod to its end, which its status then shows, termination message included.
    /// A warning fails the test: that is all that a failure to report gives.
    pub fn run(&self, pod: &Value) -> Outcome {
        let [container] = items(&pod["spec"]["containers"]) else {
            panic!("expected one container: {pod:#}");
        };
        assert_eq!(text(&container["image"]).rsplit('/').next(), Some(IMAGE_NAME));
        assert_eq!(container["command"], Value::Null);
        let message = self.pod_folder(pod).join("termination-log");
        fs::write(&message, "").unwrap();
        open_to_all(&message);

        let mut options = vec![
            "--cap-drop=all".to_owned(),
            format!("--user={}", self.user(pod)),
            bind(&message, &container["terminationMessagePath"], false),
        ];
        options.extend(items(&container["volumeMounts"]).iter().map(|mount| {
            let folder = self.volume(pod, &mount["name"]);
            bind(&folder, &mount["mountPath"], mount["readOnly"] == true)
        }));
        let environment = self.environment(pod, container).into_iter();
        options.extend(environment.map(|(name, value)| format!("--env={name}={value}")));

        self.set_status(pod, pod.clone().running());
        let arguments = items(&container["args"]).iter().map(text);
        let outcome = self.image.run(&options).args(arguments).run();
        assert!(
            !outcome.stderr.contains("WARN") && !outcome.stderr.contains("warning:"),
            "the pod warns:\n{}",
            outcome.stderr
        );
        let mut ended = match outcome.code {
            0 => pod.clone().succeeded(now()),
            _ => pod.clone().failed(now()),
        };
        ended["status"]["containerStatuses"][0]["state"]["terminated"]["message"] =
            json!(fs::read_to_string(message).unwrap());
        self.set_status(pod, ended);
        outcome
    }

    /// The folder that stands for a claim's volume, made readable.
    pub fn claim(&self, name: &str) -> PathBuf {
        let folder = self.image.scratch.join("claims").join(name);
        let chmod = program_as_root("chmod").words("-R a+rX");
        chmod.arg(&folder).succeeds();
        folder
    }

    fn set_status(&self, pod: &Value, mut changed: Value) {
        self.plane.patch_status(pod, changed["status"].take());
    }

    fn pod_folder(&self, pod: &Value) -> PathBuf {
        let folder = self.image.scratch.join(text(&pod["metadata"]["uid"]));
        fs::create_dir_all(&folder).unwrap();
        folder
    }

    fn user(&self, pod: &Value) -> String {
        let context = &pod["spec"]["securityContext"];
        match context["runAsUser"].as_u64() {
            Some(user) => format!("{user}:{}", context["runAsGroup"].as_u64().unwrap_or(0)),
            None => text(&self.image.config["User"]).to_owned(),
        }
    }

    fn environment(&self, pod: &Value, container: &Value) -> Vec<(String, String)> {
        let port = self.plane.port().to_string();
        let mut variables =
            vec![("KUBERNETES_SERVICE_HOST".into(), "127.0.0.1".into()), ("KUBERNETES_SERVICE_PORT".into(), port)];
        for source in items(&container["envFrom"]) {
            let secret = self.referenced(pod, "Secret", &source["secretRef"]["name"]);
            for (name, encoded) in secret["data"].as_object().unwrap() {
                let value = BASE64_STANDARD.decode(text(encoded)).unwrap();
                variables.push((name.clone(), String::from_utf8(value).unwrap()));
            }
        }
        let literal = |it: &Value| (text(&it["name"]).into(), text(&it["value"]).into());
        variables.extend(items(&container["env"]).iter().map(literal));
        variables
    }

    fn volume(&self, pod: &Value, name: &Value) -> PathBuf {
        let mut volumes = items(&pod["spec"]["volumes"]).iter();
        let volume = volumes.find(|it| it["name"] == *name).unwrap();
        if let Some(claim) = volume.pointer("/persistentVolumeClaim/claimName") {
            self.referenced(pod, "PersistentVolumeClaim", claim);
            let folder = self.image.scratch.join("claims").join(text(claim));
            fs::create_dir_all(&folder).unwrap();
            open_to_all(&folder);
            return folder;
        }
        let sources = match volume.pointer("/projected/sources") {
            Some(sources) => items(sources),
            None => std::slice::from_ref(volume),
        };
        // The kubelet's layout: each file is a link through `..data` into a dated folder.
        let folder = self.pod_folder(pod).join(text(name));
        fs::create_dir_all(folder.join("..dated")).unwrap();
        symlink("..dated", folder.join("..data")).unwrap();
        for (file, contents) in sources.iter().flat_map(|it| self.files(pod, it)) {
            fs::write(folder.join("..dated").join(&file), contents).unwrap();
            symlink(format!("..data/{file}"), folder.join(&file)).unwrap();
        }
        folder
    }

    fn files(&self, pod: &Value, source: &Value) -> Vec<(String, String)> {
        let file = |name: &Value, contents: &Value| (text(name).into(), text(contents).into());
        if let Some(token) = source.get("serviceAccountToken") {
            vec![file(&token["path"], &self.token(pod))]
        } else if let Some(fields) = source.pointer("/downwardAPI/items") {
            let field = |item: &Value| {
                let pointer = format!(".{}", text(&item["fieldRef"]["fieldPath"]));
                let value = pod.pointer(&pointer.replace('.', "/")).unwrap();
                file(&item["path"], value)
            };
            items(fields).iter().map(field).collect()
        } else if let Some(name) = source.pointer("/configMap/name") {
            let config_map = self.referenced(pod, "ConfigMap", name);
            let data = config_map["data"].as_object().unwrap().iter();
            data.map(|(key, value)| file(&json!(key), value)).collect()
        } else {
            panic!("the stand-in kubelet cannot mount {source}");
        }
    }

    /// Bound to the pod, as the kubelet's is.
    fn token(&self, pod: &Value) -> Value {
        let account = self.referenced(pod, "ServiceAccount", &pod["spec"]["serviceAccountName"]);
        let request = json!({"spec": {"boundObjectRef": {
            "apiVersion": "v1", "kind": "Pod",
            "name": pod["metadata"]["name"], "uid": pod["metadata"]["uid"],
        }}});
        let path = format!("{}/token", self.plane.api.path_of(&account));
        self.plane.api.post(&path, &request).success()["status"]["token"].take()
    }

    fn referenced(&self, pod: &Value, kind: &str, name: &Value) -> Value {
        let namespace = text(&pod["metadata"]["namespace"]);
        wait_for(&format!("the pod's {kind} {name} exists"), || self.plane.get(kind, namespace, text(name)))
    }
}

fn bind(source: &Path, target: &Value, read_only: bool) -> String {
    assert!(!text(target).starts_with("/dev/"), "buildah's chroot drops a mount at {target} without a word");
    let mode = if read_only { "ro" } else { "rw" };
    format!("--volume={}:{}:{mode}", source.display(), text(target))
}

/// In place of `fsGroup`.
fn open_to_all(path: &Path) {
    fs::set_permissions(path, Permissions::from_mode(0o777)).unwrap();
}
