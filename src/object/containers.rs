//! Which logs a pod has.

use serde_json::Value as Json;

/// The containers in a pod's manifest.
pub struct Containers<'a>(&'a Json);

/// One run of one container.
#[derive(Clone, Copy)]
pub struct ContainerLog<'a> {
    pub container: &'a str,
    pub previous: bool,
    pub may_have_started: bool,
}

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

    pub fn logs(&self) -> impl Iterator<Item = ContainerLog<'a>> {
        self.names().flat_map(|container| {
            let state = &self.status(container)["state"];
            let restarted = self.has_restarted(container);
            let current = ContainerLog {
                container,
                previous: false,
                may_have_started: restarted || !state["waiting"].is_object(),
            };
            let previous = ContainerLog { container, previous: true, may_have_started: true };
            [current].into_iter().chain(restarted.then_some(previous))
        })
    }

    pub fn has_restarted(&self, container: &str) -> bool {
        let status = self.status(container);
        status["restartCount"].as_u64() > Some(0) || status["lastState"]["terminated"].is_object()
    }

    fn status(&self, container: &str) -> &'a Json {
        let mut all =
            self.items("status", ["containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"]);
        all.find(|status| status["name"] == container).unwrap_or(&Json::Null)
    }

    fn items(&self, part: &'static str, lists: [&'static str; 3]) -> impl Iterator<Item = &'a Json> + use<'a> {
        let pod = self.0;
        lists.into_iter().filter_map(move |list| pod[part][list].as_array()).flatten()
    }
}
