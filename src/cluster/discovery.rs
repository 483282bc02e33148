//! Asks the server which kinds it serves. A broken group is recorded, and fails nothing else.

use futures::{StreamExt, stream};
use serde::Deserialize;

use super::request::{JSON, Request, parse};
use super::{ApiError, Cluster};
use crate::object::wire::or_default;
use crate::object::{Catalog, Kind, Resource, known};

/// Servers before 1.30 may lack aggregated discovery, and then answer in the old form.
const AGGREGATED: &str = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList,\
    application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList,application/json";
const GROUPS_AT_ONCE: usize = 16;

/// Tagged, so that a proxy's `{}` cannot pass for a cluster that serves nothing.
#[derive(Deserialize)]
#[serde(tag = "kind")]
enum Index {
    #[serde(rename = "APIGroupDiscoveryList")]
    Aggregated { items: Vec<AggregatedGroup> },
    #[serde(rename = "APIGroupList")]
    Groups { groups: Vec<Group> },
    #[serde(rename = "APIVersions")]
    Core { versions: Vec<String> },
}

#[derive(Deserialize)]
struct AggregatedGroup {
    #[serde(default)]
    metadata: GroupName,
    #[serde(default, deserialize_with = "or_default")]
    versions: Vec<Version>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GroupName {
    name: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Group {
    name: String,
    versions: Vec<Version>,
    preferred_version: Option<Version>,
}

#[derive(Deserialize)]
struct Version {
    version: String,
    freshness: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    resources: Vec<Offer>,
}

#[derive(Deserialize)]
struct Offers {
    #[serde(deserialize_with = "or_default")]
    resources: Vec<Offer>,
}

/// One resource, in either form of discovery.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Offer {
    #[serde(alias = "resource")]
    name: String,
    kind: String,
    response_kind: Option<Box<Offer>>,
    namespaced: bool,
    scope: String,
    #[serde(deserialize_with = "or_default")]
    verbs: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    short_names: Vec<String>,
}

impl Cluster {
    pub async fn discover(&self) -> Result<Catalog, ApiError> {
        let mut catalog = Catalog::default();
        for root in ["/api", "/apis"] {
            self.read_index(root, AGGREGATED, |_| true, &mut catalog).await?;
        }
        // Without the core group nothing can be judged, and its absence would read as "no pods".
        catalog.get(&Kind::of(known::POD)).ok_or(ApiError::Garbled(
            "its list of APIs has no pods, so it may not be a Kubernetes API server".into(),
        ))?;
        Ok(catalog)
    }

    /// A catalog that speaks for one group only.
    pub async fn discover_group(&self, group: &str) -> Result<Catalog, ApiError> {
        let mut catalog = Catalog::default();
        self.read_index(if group.is_empty() { "/api" } else { "/apis" }, JSON, |name| name == group, &mut catalog)
            .await?;
        Ok(catalog)
    }

    async fn read_index(
        &self,
        root: &str,
        accept: &'static str,
        wanted: impl Fn(&str) -> bool,
        catalog: &mut Catalog,
    ) -> Result<(), ApiError> {
        let mut versions = Vec::new();
        match self.fetch(&Request::get(root.into(), accept), |body| parse(&body)).await? {
            Index::Aggregated { items } => items.into_iter().for_each(|group| add_aggregated(catalog, group)),
            Index::Core { versions: core } => versions.extend(core.into_iter().map(|version| (String::new(), version))),
            Index::Groups { groups } => {
                for mut group in groups.into_iter().filter(|group| wanted(&group.name)) {
                    let preferred = group.preferred_version.map(|preferred| preferred.version);
                    group.versions.sort_by_key(|version| Some(&version.version) != preferred.as_ref());
                    versions.extend(group.versions.into_iter().map(|version| (group.name.clone(), version.version)));
                }
            }
        }
        let read = |(group, version): (String, String)| async move {
            let path = if group.is_empty() { format!("/api/{version}") } else { format!("/apis/{group}/{version}") };
            let cluster = if group.contains('.') { &self.impatient() } else { self };
            let offers = cluster.fetch(&Request::get(path, JSON), |body| parse::<Offers>(&body)).await;
            (group, version, offers)
        };
        for (group, version, offers) in
            stream::iter(versions).map(read).buffered(GROUPS_AT_ONCE).collect::<Vec<_>>().await
        {
            match offers {
                Ok(offers) => add(catalog, &group, &version, offers.resources),
                Err(error) if group.is_empty() => return Err(error),
                Err(error) => catalog.mark_broken(&group, &error.to_string()),
            }
        }
        Ok(())
    }
}

fn add_aggregated(catalog: &mut Catalog, group: AggregatedGroup) {
    for version in group.versions {
        match version.freshness.as_deref() {
            None | Some("Current") => add(catalog, &group.metadata.name, &version.version, version.resources),
            Some(_) => catalog.mark_broken(&group.metadata.name, "its discovery is stale"),
        }
    }
}

fn add(catalog: &mut Catalog, group: &str, version: &str, offers: Vec<Offer>) {
    for offer in offers.into_iter().filter(|offer| !offer.name.contains('/')) {
        let kind = offer.response_kind.map_or(offer.kind, |response| response.kind);
        let allows = |verb| offer.verbs.iter().any(|offered| offered == verb);
        catalog.offer(Resource {
            kind: Kind::with_plural(group, &kind, &offer.name),
            version: version.to_owned(),
            namespaced: offer.namespaced || offer.scope == "Namespaced",
            listable: allows("list"),
            stored: allows("list") && allows("delete"),
            short_names: offer.short_names,
        });
    }
}
