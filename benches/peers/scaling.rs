//! Ten times the input, along each axis that could hide a quadratic loop.
//!
//! The objects are not padded and come from a dump, so that reading them hides as little as it can.

use std::path::Path;

use serde_json::{Value, json};
use testbed::*;

use crate::fleet::deletes_in;
use crate::measure::{Cost, measure};
use crate::{Settings, dump, figures, kube_gc};

/// "About ten": sorting, and caches that the larger input outgrows, add a little.
const LIMIT: f64 = 12.0;

struct Input {
    objects: Vec<Value>,
    /// The default policies, when there are none.
    rules: Vec<Value>,
    deletes: usize,
}

/// What grows, its smaller size, and the input of any size.
type Axis = (&'static str, usize, fn(usize) -> Input);

const AXES: [Axis; 12] = [
    ("drivers", 2_000, drivers),
    ("dependents of one driver", 10_000, dependents),
    ("namespaces", 2_000, namespaces),
    ("rules", 50, rules),
    ("owners linked by labels", 4_000, label_links),
    ("Services beside running pods", 4_000, services),
    ("owners and orphans with one label value", 2_000, one_value_for_orphans),
    ("owners and dependents with one label value", 2_000, one_value_for_dependents),
    ("objects that are each other's owners by one label value", 2_000, each_others_owners),
    ("Services with one selector, and their pods", 2_000, one_selector),
    ("references to what may be unused", 4_000, references),
    ("Jobs, and pods that wait for them by label", 2_000, waits),
];

pub fn tenfold(settings: &Settings) {
    for (axis, size, input) in AXES {
        let size = settings.scaled(size);
        let scratch = Scratch::new();
        let cases = [size, size * 10].map(|size| {
            let mut input = input(size);
            let path = scratch.join(&format!("{size}.json"));
            let count = input.objects.len();
            dump::write(&path, std::mem::take(&mut input.objects));
            (size, count, input, path)
        });
        let costs =
            Cost::medians(settings.short_rounds(), |_| cases.each_ref().map(|(.., input, path)| plan(input, path)));
        for ((size, count, ..), cost) in cases.iter().zip(costs) {
            figures::cost(&format!("{size} {axis}"), *count, cost);
        }
        figures::at_most("time, over that for a tenth", costs[1].seconds / costs[0].seconds, LIMIT);
    }
}

/// Only a `run` puts deletes in order, and that needs a cluster. A dry run sends none.
pub fn of_ordering(settings: &Settings) {
    let by_label = json!([{"kinds": ["Job"], "sameLabels": ["run"]}]);
    let follow =
        |kind| json!({"name": "follow", "match": {"kinds": [kind]}, "ttlAfterOwnerFinished": "1h", "owners": by_label});
    let jobs = json!({"name": "jobs", "match": {"kinds": ["Job"]}, "ttlAfterFinished": "1h"});
    let plane = ControlPlane::start(Options::without_controllers());
    let namespaces = [2_000, 20_000].map(|count| {
        let namespace = plane.namespace("crowd");
        namespace.seed(with_one_label(settings.scaled(count)));
        (namespace, settings.scaled(count))
    });
    let cases = [
        ("owners and dependents", json!([follow("ConfigMap"), jobs]), 2),
        ("of each other's owners", json!([follow("Job")]), 1),
    ];
    for (what, rules, deletes_for_each) in cases {
        let dry_run = |(namespace, count): &(TestNamespace, usize)| {
            let (cost, outcome) = measure(
                kube_gc("run --dry-run -o json").inside(namespace).spec(&json!({"collect": rules}).to_string()),
            );
            assert_eq!(deletes_in(&outcome), count * deletes_for_each);
            cost
        };
        let costs = Cost::medians(settings.short_rounds(), |_| namespaces.each_ref().map(dry_run));
        for ((_, count), cost) in namespaces.iter().zip(costs) {
            figures::cost(&format!("a dry run of {count} {what}"), count * 2, cost);
        }
        figures::at_most("time, over that for a tenth", costs[1].seconds / costs[0].seconds, LIMIT);
    }
}

fn plan(input: &Input, dump: &Path) -> Cost {
    let plan = kube_gc("plan -o json --from").arg(dump);
    let spec = json!({"collect": input.rules}).to_string();
    let (cost, outcome) = measure(if input.rules.is_empty() { plan } else { plan.spec(&spec) });
    assert_eq!(deletes_in(&outcome), input.deletes);
    cost
}

fn in_one_namespace(objects: impl Iterator<Item = Value>) -> Vec<Value> {
    objects.map(|object| object.in_namespace("batch")).collect()
}

/// Every other one still runs. The rest ended long ago, and go with all five of their objects.
fn application(n: usize) -> Vec<Value> {
    let state = |pod: Value| if n.is_multiple_of(2) { pod.failed(ago("40d")) } else { pod.running() };
    spark_application(&format!("app-{n}"), state)
}

fn drivers(count: usize) -> Input {
    let objects = in_one_namespace((0..count).flat_map(application));
    Input { objects, rules: Vec::new(), deletes: count.div_ceil(2) * 5 }
}

fn namespaces(count: usize) -> Input {
    let tenant = |n| {
        let name = format!("tenant-{n}");
        let namespace = object("v1", "Namespace", &name);
        application(n).into_iter().map(move |object| object.in_namespace(&name)).chain([namespace])
    };
    Input { objects: (0..count).flat_map(tenant).collect(), rules: Vec::new(), deletes: count.div_ceil(2) * 5 }
}

fn dependents(count: usize) -> Input {
    let driver = pod("driver").label("spark-role", "driver").succeeded(ago("8d"));
    let executor = |name: &str| pod(name).label("spark-role", "executor").succeeded(ago("8d"));
    let kinds = [service, secret, config_map, executor];
    let dependents = (0..count).map(|n| kinds[n % kinds.len()](&format!("part-{n}")).owned_by(&driver));
    Input { objects: in_one_namespace(dependents.chain([driver.clone()])), rules: Vec::new(), deletes: count + 1 }
}

/// Each is tried on all of 20,000 pods.
fn rules(count: usize) -> Input {
    let team_pod = |n| pod(&format!("pod-{n}")).label("team", &format!("t{}", n % count)).succeeded(ago("2d"));
    let rule = |n| {
        let matcher = json!({"kinds": ["Pod"], "selector": format!("team=t{n}")});
        json!({"name": format!("team-{n}"), "match": matcher, "ttlAfterFinished": "1d"})
    };
    let objects = in_one_namespace((0..20_000).map(team_pod));
    Input { deletes: objects.len(), objects, rules: (0..count).map(rule).collect() }
}

/// For each finished Job: a ConfigMap with its label, and a Secret that names a Job that is gone.
fn label_links(count: usize) -> Input {
    let family = |n| {
        let name = format!("run-{n}");
        let owner = job(&name).label("run", &name).succeeded(ago("2d"));
        [owner, config_map(&name).label("run", &name), secret(&name).label("run", &format!("gone-{n}"))]
    };
    let rules = vec![
        json!({"name": "finished", "match": {"kinds": ["ConfigMap"]}, "ttlAfterOwnerFinished": "1h",
               "owners": [{"kinds": ["Job"], "sameLabels": ["run"]}]}),
        json!({"name": "orphans", "match": {"kinds": ["Secret"]}, "orphaned": {"minAge": "1h"},
               "owners": [{"kinds": ["Job"], "nameInLabel": "run"}]}),
    ];
    Input { objects: in_one_namespace((0..count).flat_map(family)), rules, deletes: count * 2 }
}

fn with_one_label(count: usize) -> impl Iterator<Item = Value> {
    let pair = |n| [job(&format!("run-{n}")).succeeded(ago("2d")), config_map(&format!("run-{n}"))];
    (0..count).flat_map(pair).map(|object| object.label("run", "nightly"))
}

fn sharing_one_label(count: usize) -> Vec<Value> {
    in_one_namespace(with_one_label(count))
}

fn one_value_for_orphans(count: usize) -> Input {
    let rule = json!({"name": "orphans", "match": {"kinds": ["ConfigMap"]}, "orphaned": {"minAge": "1h"},
                      "owners": [{"kinds": ["Job"], "sameLabels": ["run"]}]});
    Input { objects: sharing_one_label(count), rules: vec![rule], deletes: 0 }
}

fn one_value_for_dependents(count: usize) -> Input {
    let rule = json!({"name": "finished", "match": {"kinds": ["ConfigMap"]}, "ttlAfterOwnerFinished": "1h",
                      "owners": [{"kinds": ["Job"], "sameLabels": ["run"]}], "deferToOwnTTL": true});
    Input { objects: sharing_one_label(count), rules: vec![rule], deletes: count }
}

fn each_others_owners(count: usize) -> Input {
    let rule = json!({"name": "finished", "match": {"kinds": ["Job"]}, "ttlAfterOwnerFinished": "1h",
                      "owners": [{"kinds": ["Job"], "sameLabels": ["run"]}]});
    Input { objects: sharing_one_label(count), rules: vec![rule], deletes: count }
}

/// A finished Job owns them all. The pods still run, and go with it.
fn one_selector(count: usize) -> Input {
    let owner = job("owner").succeeded(ago("2d"));
    let pair = |n| {
        let name = format!("web-{n}");
        let selector = json!({"spec": {"selector": {"app": "web"}}});
        [pod(&name).label("app", "web").running(), service(&name).with(selector)].map(|it| it.owned_by(&owner))
    };
    let rules = vec![
        json!({"name": "jobs", "match": {"kinds": ["Job"]}, "ttlAfterFinished": "1d", "ignoreGuards": ["Active"]}),
        json!({"name": "old", "match": {"kinds": ["Service"], "names": ["web-*"]}, "ttlAfterCreation": "1d"}),
    ];
    Input { objects: in_one_namespace((0..count).flat_map(pair).chain([owner.clone()])), rules, deletes: count * 2 + 1 }
}

/// All are due, and share one label with every pod. Every other one selects a pod, so is in use.
fn services(count: usize) -> Input {
    let pair = |n: usize| {
        let name = format!("web-{n}");
        let selected = if n.is_multiple_of(2) { format!("gone-{n}") } else { name.clone() };
        let selector = json!({"spec": {"selector": {"app": "web", "instance": selected}}});
        [pod(&name).label("app", "web").label("instance", &name).running(), service(&name).with(selector)]
    };
    let rule = json!({"name": "old", "match": {"kinds": ["Service"], "names": ["web-*"]}, "ttlAfterCreation": "1d"});
    Input { objects: in_one_namespace((0..count).flat_map(pair)), rules: vec![rule], deletes: count.div_ceil(2) }
}

/// Each pod uses one ConfigMap of its own and one that all share. Every other pod finished long ago.
fn references(count: usize) -> Input {
    let stamped = |name: &str| {
        let stamp = format!("{name}@{}", ago("9d"));
        config_map(name)
            .with(json!({"metadata": {"uid": name}}))
            .created(ago("40d"))
            .annotation("kube-gc/unused-since", &stamp)
    };
    let pair = |n: usize| {
        let name = format!("env-{n}");
        let volumes = [&*name, "shared"].map(|map| json!({"name": map, "configMap": {"name": map}}));
        let user = pod(&name).created(ago("40d")).with(json!({"spec": {"volumes": volumes}}));
        [if n.is_multiple_of(2) { user.succeeded(ago("30d")) } else { user.running() }, stamped(&name)]
    };
    let rule = json!({"name": "idle", "match": {"kinds": ["ConfigMap"], "names": ["*"]}, "unusedFor": "7d"});
    let objects = in_one_namespace((0..count).flat_map(pair).chain([stamped("shared")]));
    Input { objects, rules: vec![rule], deletes: count.div_ceil(2) }
}

/// All the Jobs share one label, and every other one is waited for.
fn waits(count: usize) -> Input {
    let pair = |n: usize| {
        let name = format!("step-{n}");
        let wanted = if n.is_multiple_of(2) { format!("gone-{n}") } else { name.clone() };
        let wait = json!({"name": "wait", "args": ["job", format!("-lapp=shop,step={wanted}")]});
        let waiting = pod(&name).running().with(json!({"spec": {"initContainers": [wait]}}));
        [waiting, job(&format!("job-{n}")).label("app", "shop").label("step", &name).succeeded(ago("2d"))]
    };
    Input { objects: in_one_namespace((0..count).flat_map(pair)), rules: Vec::new(), deletes: count.div_ceil(2) }
}
