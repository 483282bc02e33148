//! A rule's `members`: the kinds that may go with a Helm release.

use serde_json::Value as Json;

use super::form::{Form, NonEmpty, scalar};
use super::problem::Notes;
use super::scalars;
use crate::object::KindName;
use crate::yaml::Node;

/// Kubernetes' common namespaced kinds. Claims are left out, as their data would go with them.
const DEFAULT: &str = "ConfigMap CronJob DaemonSet Deployment HorizontalPodAutoscaler Ingress Job LimitRange \
    NetworkPolicy Pod PodDisruptionBudget ReplicaSet ResourceQuota Role RoleBinding Secret Service ServiceAccount StatefulSet";

pub struct Members(pub Vec<KindName>);

impl Default for Members {
    fn default() -> Self {
        Self(DEFAULT.split_whitespace().filter_map(|kind| kind.parse().ok()).collect())
    }
}

/// One kind, or the word `default` for all of the above.
struct Item(Vec<KindName>);

impl Form for Item {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        scalar(node, notes, "a kind, or default", |text| match text {
            "default" => Ok(Self(Members::default().0)),
            _ => scalars::kind(text).map(|kind| Self(vec![kind])),
        })
    }

    fn schema() -> Json {
        KindName::schema()
    }
}

impl Form for Members {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        Some(Self(NonEmpty::<Item>::read(node, notes)?.0.into_iter().flat_map(|item| item.0).collect()))
    }

    fn schema() -> Json {
        NonEmpty::<Item>::schema()
    }
}
