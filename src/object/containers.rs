//! Which logs a pod has.

use serde_json::Value as Json;

/// The containers in a pod's manifest.
pub struct Containers<'a>(&'a Json);

impl<'a> Containers<'a> {
    pub fn of(pod: &'a Json) -> Self {
        Self(pod)
    }

    pub fn node(&self) -> Option<&'a str> {
        self.0["spec"]["nodeName"].as_str()
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.items("spec", ["containers", "initContainers", "ephemeralContainers"])
            .filter_map(|container| container["name"].as_str())
    }

    /// The one that `kubectl logs` would choose.
    pub fn default(&self) -> Option<&'a str> {
        let chosen = self.0["metadata"]["annotations"]["kubectl.kubernetes.io/default-container"].as_str();
        self.names().find(|name| Some(*name) == chosen).or(self.names().next())
    }

    /// Each log: its container, whether it is the previous run's, and whether that run may have started.
    pub fn logs(&self) -> impl Iterator<Item = (&'a str, bool, bool)> {
        self.names().flat_map(|name| {
            let mut statuses =
                self.items("status", ["containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"]);
            let status = statuses.find(|status| status["name"] == name).unwrap_or(&Json::Null);
            let restarted = status["restartCount"].as_u64() > Some(0) || status["lastState"]["terminated"].is_object();
            let started = restarted || !status["state"]["waiting"].is_object();
            [(name, false, started)].into_iter().chain(restarted.then_some((name, true, true)))
        })
    }

    fn items(&self, part: &'static str, lists: [&'static str; 3]) -> impl Iterator<Item = &'a Json> + use<'a> {
        let pod = self.0;
        lists.into_iter().filter_map(move |list| pod[part][list].as_array()).flatten()
    }
}
