//! A submitted application, and what a scheduler and a kubelet would do to its driver.

use serde_json::json;
use testbed::*;

use crate::spark_submit::spark_submit;

/// Spark makes up the names of its objects. Each is held here as `Kind/name`.
pub struct Application<'a> {
    ns: &'a TestNamespace<'a>,
    pub driver: String,
    pub service: String,
    pub config_map: String,
}

impl<'a> Application<'a> {
    /// Submits it into an empty namespace, puts its driver on a node, and starts every container.
    #[track_caller]
    pub fn start(ns: &'a TestNamespace<'a>, settings: &[&str]) -> Self {
        spark_submit(ns, settings);
        let application = Self {
            ns,
            driver: the_only(ns, "Pod"),
            service: the_only(ns, "Service"),
            config_map: the_only(ns, "ConfigMap"),
        };
        application.schedule_driver();
        let driver = ns.get(&application.driver);
        ns.plane.patch_status(&driver, driver.clone().running()["status"].take());
        application
    }

    /// That container of the driver exits with 0 now. The pod stays Running.
    #[track_caller]
    pub fn exit_container(&self, name: &str) {
        let driver = self.ns.get(&self.driver);
        let mut status = driver["status"].clone();
        let mut containers = status["containerStatuses"].as_array_mut().unwrap().iter_mut();
        let container = containers.find(|container| container["name"] == name);
        let container = container.unwrap_or_else(|| panic!("the driver has no container {name}"));
        container["ready"] = json!(false);
        container["state"] = json!({"terminated": {"exitCode": 0, "reason": "Completed", "finishedAt": now()}});
        self.ns.plane.patch_status(&driver, status);
    }

    fn schedule_driver(&self) {
        let api = &self.ns.plane.api;
        let driver = self.ns.get(&self.driver);
        let binding = json!({"metadata": {"name": driver["metadata"]["name"]}, "target": {"name": "node-1"}});
        api.post(&format!("{}/binding", api.path_of(&driver)), &binding).success();
    }
}

/// `Kind/name` of the namespace's one object of that kind.
#[track_caller]
pub fn the_only(ns: &TestNamespace, kind: &str) -> String {
    let mut found = ns.contents_of(&[kind]);
    assert_eq!(found.len(), 1, "expected one {kind}, found {found:?}");
    found.pop_first().unwrap()
}
