//! A namespace that one test has to itself. Objects in it are known as `Kind/name`.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};

use serde_json::Value;

use super::time::poll;
use super::{ControlPlane, Manifest, SHARED_CRDS, object, set};

const BUILT_IN_KINDS: [&str; 6] = ["Pod", "Job", "Service", "Secret", "ConfigMap", "PersistentVolumeClaim"];

pub struct TestNamespace<'plane> {
    pub plane: &'plane ControlPlane,
    pub name: String,
}

impl ControlPlane {
    /// Creates a namespace whose name starts with `stem` and is unique.
    pub fn namespace(&self, stem: &str) -> TestNamespace<'_> {
        static NEXT: AtomicU32 = AtomicU32::new(1);
        self.namespace_named(&format!("{stem}-{}", NEXT.fetch_add(1, Ordering::Relaxed)))
    }

    pub fn namespace_named(&self, name: &str) -> TestNamespace<'_> {
        self.create(object("v1", "Namespace", name));
        TestNamespace { plane: self, name: name.to_owned() }
    }
}

impl TestNamespace<'_> {
    #[track_caller]
    pub fn create(&self, object: Value) -> Value {
        self.plane.create(object.in_namespace(&self.name))
    }

    /// See `ControlPlane::seed`.
    #[track_caller]
    pub fn seed(&self, objects: impl IntoIterator<Item = Value>) {
        let objects = objects.into_iter();
        self.plane.seed(objects.map(|object| object.in_namespace(&self.name)));
    }

    /// `get("Pod/name")`; panics if it is not there.
    #[track_caller]
    pub fn get(&self, id: &str) -> Value {
        let (kind, name) = id.split_once('/').expect("Kind/name");
        let found = self.plane.get(kind, &self.name, name);
        found.unwrap_or_else(|| panic!("{} has no {id}", self.name))
    }

    /// The Namespace object.
    pub fn itself(&self) -> Value {
        self.get(&format!("Namespace/{}", self.name))
    }

    /// Its Pods, Jobs, Services, Secrets, ConfigMaps, claims and objects of `SHARED_CRDS`.
    pub fn contents(&self) -> BTreeSet<String> {
        self.objects().iter().map(short_id).collect()
    }

    pub fn contents_of(&self, kinds: &[&str]) -> BTreeSet<String> {
        let list = |kind: &&str| self.plane.list(kind, Some(&self.name));
        let objects = kinds.iter().flat_map(list);
        objects.map(|object| short_id(&object)).collect()
    }

    /// Waits for Kubernetes' own cascade to leave exactly these `contents`.
    #[track_caller]
    pub fn settles_on<'a>(&self, expected: impl IntoIterator<Item = &'a str>) {
        let expected = set(expected);
        // A cascade only removes, so something missing will not come back.
        poll(|| {
            let contents = self.contents();
            (contents == expected || !contents.is_superset(&expected)).then_some(())
        });
        assert_eq!(self.contents(), expected);
    }

    /// Lets time pass for all its `contents`.
    pub fn age(&self, by: &str) {
        self.plane.age(&self.objects(), by);
    }

    fn objects(&self) -> Vec<Value> {
        let custom = SHARED_CRDS.iter().filter_map(|(api_version, kind)| {
            let kind = format!("{kind}.{}", api_version.split_once('/')?.0);
            self.plane.api.find_resource(&kind).map(|_| kind)
        });
        let kinds = BUILT_IN_KINDS.map(String::from).into_iter().chain(custom);
        let list = |kind: String| self.plane.list(&kind, Some(&self.name));
        kinds.flat_map(list).collect()
    }
}

fn short_id(object: &Value) -> String {
    let kind = object["kind"].as_str();
    let name = object["metadata"]["name"].as_str();
    format!("{}/{}", kind.unwrap(), name.unwrap())
}
