//! What a pod, or a template for pods, refers to.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::wire::{Envelope, TextMap, or_default, part};
use super::{Kind, Label, Labels, known};

#[derive(Clone, Debug, PartialEq)]
pub enum Usage {
    None,
    /// A pod outside the phases Succeeded and Failed, or the holder of a template.
    Uses(Arc<[Use]>),
    /// A Service's selector.
    Selects(Labels),
    /// The object could not be parsed.
    Unknown,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Use {
    pub what: Usable,
    pub name: Box<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Usable {
    Secret,
    ConfigMap,
    Claim,
    ServiceAccount,
    /// Every claim called `NAME-ORDINAL`, as a StatefulSet names them.
    ClaimSeries,
}

impl Usable {
    pub fn of(kind: &Kind) -> Option<Self> {
        let all = [
            (known::SECRET, Self::Secret),
            (known::CONFIG_MAP, Self::ConfigMap),
            (known::CLAIM, Self::Claim),
            (known::SERVICE_ACCOUNT, Self::ServiceAccount),
        ];
        all.into_iter().find(|(known, _)| kind.is(*known)).map(|(_, usable)| usable)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodSpec {
    service_account_name: Option<String>,
    service_account: Option<String>,
    #[serde(deserialize_with = "or_default")]
    image_pull_secrets: Vec<Value>,
    #[serde(deserialize_with = "or_default")]
    volumes: Vec<Value>,
    #[serde(deserialize_with = "or_default")]
    containers: Vec<Container>,
    #[serde(deserialize_with = "or_default")]
    init_containers: Vec<Container>,
    #[serde(deserialize_with = "or_default")]
    ephemeral_containers: Vec<Container>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Container {
    #[serde(deserialize_with = "or_default")]
    env: Vec<Variable>,
    env_from: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Variable {
    value_from: Value,
}

/// The spec of a Deployment, StatefulSet, DaemonSet, Job or CronJob.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WorkloadSpec {
    template: Option<Holder<PodSpec>>,
    job_template: Option<Box<Holder<WorkloadSpec>>>,
    #[serde(deserialize_with = "or_default")]
    volume_claim_templates: Vec<Value>,
}

#[derive(Deserialize)]
struct Holder<T> {
    spec: Option<T>,
}

pub fn has_template(kind: &Kind) -> bool {
    kind.is(known::JOB) || known::TEMPLATED.iter().any(|templated| kind.is(*templated))
}

pub fn uses_of_pod(pod: &Envelope) -> serde_json::Result<Vec<Use>> {
    let spec: PodSpec = part(pod.spec)?;
    let mut uses = spec.uses();
    for volume in spec.volumes.iter().filter(|volume| !volume["ephemeral"].is_null()) {
        let name = volume["name"].as_str().map(|volume| format!("{}-{volume}", &*pod.metadata.name));
        add(&mut uses, Usable::Claim, name.as_deref());
    }
    if pod.metadata.deletion_timestamp.is_some() {
        uses.retain(|used| used.what != Usable::ServiceAccount);
    }
    Ok(uses)
}

pub fn uses_of_template(workload: &Envelope) -> serde_json::Result<Vec<Use>> {
    let spec: WorkloadSpec = part(workload.spec)?;
    let job = spec.job_template.and_then(|job| job.spec);
    let template = spec.template.or(job.and_then(|job| job.template));
    let mut uses = template.and_then(|template| template.spec).map(|pod| pod.uses()).unwrap_or_default();
    for claim in &spec.volume_claim_templates {
        let series = claim["metadata"]["name"].as_str().map(|claim| format!("{claim}-{}", &*workload.metadata.name));
        add(&mut uses, Usable::ClaimSeries, series.as_deref());
    }
    Ok(uses)
}

pub fn service_selector(service: &Envelope) -> serde_json::Result<Vec<Label>> {
    #[derive(Default, Deserialize)]
    struct Spec<'a> {
        #[serde(borrow, default, deserialize_with = "or_default")]
        selector: TextMap<'a>,
    }
    Ok(part::<Spec>(service.spec)?.selector.iter().map(|(key, value)| Label::new(key, value)).collect())
}

impl PodSpec {
    fn uses(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        let accounts = [&self.service_account_name, &self.service_account];
        let account = accounts.into_iter().flatten().find(|name| !name.is_empty());
        add(&mut uses, Usable::ServiceAccount, Some(account.map_or("default", String::as_str)));
        for secret in &self.image_pull_secrets {
            add(&mut uses, Usable::Secret, secret["name"].as_str());
        }
        let containers = self.containers.iter().chain(&self.init_containers).chain(&self.ephemeral_containers);
        let environment = containers.flat_map(|c| c.env.iter().map(|v| &v.value_from).chain([&c.env_from]));
        for source in self.volumes.iter().chain(environment) {
            gather(source, &mut uses);
        }
        uses.sort();
        uses.dedup();
        uses
    }
}

/// Goes by field names, not by volume types, so that every driver's `secretRef` is found.
fn gather(source: &Value, uses: &mut Vec<Use>) {
    match source {
        Value::Array(items) => items.iter().for_each(|item| gather(item, uses)),
        Value::Object(fields) => {
            for (key, value) in fields {
                match key.as_str() {
                    "secretName" => add(uses, Usable::Secret, value.as_str()),
                    "claimName" => add(uses, Usable::Claim, value.as_str()),
                    "secret" | "secretRef" | "secretKeyRef" | "nodePublishSecretRef" => {
                        add(uses, Usable::Secret, value["name"].as_str());
                    }
                    "configMap" | "configMapRef" | "configMapKeyRef" => {
                        add(uses, Usable::ConfigMap, value["name"].as_str());
                    }
                    "dataSource" | "dataSourceRef" if value["kind"] == known::CLAIM.1 => {
                        add(uses, Usable::Claim, value["name"].as_str());
                    }
                    _ => {}
                }
                gather(value, uses);
            }
        }
        _ => {}
    }
}

fn add(uses: &mut Vec<Use>, what: Usable, name: Option<&str>) {
    uses.extend(name.map(|name| Use { what, name: name.into() }));
}
