//! The files that `init` writes. The manifests are those of `deploy/`, and the rest is in `templates/`.

use super::policies::Chosen;
use crate::cli::exit::Failure;
use crate::cli::observing;
use crate::object::AsOf;
use crate::observe::WhatToObserve;
use crate::plan::Plan;
use crate::plan::needs::access::{self, Wishes};
use crate::policy::InlineObject;
use crate::report::rbac::{self, Binding};
use crate::yaml;

const MANIFESTS: [(&str, &str); 5] = [
    ("base/kustomization.yaml", include_str!("../../../deploy/base/kustomization.yaml")),
    ("base/namespace.yaml", include_str!("../../../deploy/base/namespace.yaml")),
    ("base/service-account.yaml", include_str!("../../../deploy/base/service-account.yaml")),
    ("base/cronjob.yaml", include_str!("../../../deploy/base/cronjob.yaml")),
    ("mount.yaml", include_str!("../../../deploy/overlays/own-policies/mount.yaml")),
];
const SAMPLE: &str = include_str!("templates/objects.json");
const TEMPLATES: [(&str, &str); 6] = [
    ("README.md", include_str!("templates/README.md")),
    ("kustomization.yaml", include_str!("templates/kustomization.yaml")),
    ("dry-run.yaml", include_str!("templates/dry-run.yaml")),
    (".github/workflows/kube-gc.yaml", include_str!("templates/workflow.yaml")),
    ("policies/tests/sample.yaml", include_str!("templates/test.yaml")),
    ("policies/tests/objects/sample.json", SAMPLE),
];
const TIME_OF_THE_TEST: &str = "2026-03-01T12:00:00Z";

pub struct File {
    pub path: String,
    pub text: String,
}

/// No name in it needs more than double quotes, in YAML or in a shell.
pub struct Installation<'a> {
    pub chosen: &'a Chosen,
    pub image: &'a str,
    /// Empty is the whole cluster.
    pub namespaces: &'a [String],
}

pub fn all(installation: &Installation) -> Result<Vec<File>, Failure> {
    let Installation { chosen, image, namespaces } = installation;
    // With no webhook yet, an Event is the only message that a notice has.
    let events = chosen.set.collect.iter().any(|rule| rule.notice.is_some());
    let scope = String::from_iter(namespaces.iter().map(|name| format!(" -n {name}")));
    let flags =
        namespaces.iter().map(|name| format!("--namespace={name}")).chain(events.then(|| "--events".to_owned()));
    let add = |flag| {
        format!(
            "      - {{op: add, path: /spec/jobTemplate/spec/template/spec/containers/0/args/-, value: \"{flag}\"}}\n"
        )
    };
    let values = [
        ("@SCOPE@", scope.clone()),
        ("@RBAC@", format!("kube-gc rbac -p policies{scope}{} > rbac.yaml", if events { " --events" } else { "" })),
        ("@FLAGS@\n", flags.map(add).collect()),
        ("@FILES@\n", chosen.texts.keys().map(|name| format!("      - policies/{name}\n")).collect()),
        ("@TIME@", TIME_OF_THE_TEST.to_owned()),
        ("@EXPECTED@\n", expectations(chosen)?),
        // Last, so that nothing in it is taken for a placeholder.
        ("@IMAGE@", (*image).to_owned()),
    ];
    let filled =
        |template: &str| values.iter().fold(template.to_owned(), |text, (key, value)| text.replace(key, value));
    let mut files =
        Vec::from_iter(TEMPLATES.map(|(path, template)| File { path: path.into(), text: filled(template) }));
    files.extend(MANIFESTS.map(|(path, text)| File { path: path.into(), text: text.into() }));
    files.extend(chosen.texts.iter().map(|(name, text)| File { path: format!("policies/{name}"), text: text.clone() }));
    let wishes = Wishes { namespaces: namespaces.to_vec(), events, ..Wishes::default() };
    let mut roles = Vec::new();
    let binding = Binding { name: "kube-gc", account_namespace: "kube-gc", account: "kube-gc" };
    rbac::write(&access::needed(&chosen.set, &wishes), &binding, &mut roles).map_err(Failure::partial)?;
    files.push(File { path: "rbac.yaml".into(), text: yaml::text_of(roles) });
    Ok(files)
}

/// What these policies make of the sample, so that the test passes now and fails after a change that matters to it.
fn expectations(chosen: &Chosen) -> Result<String, Failure> {
    let sets = &[&chosen.set];
    let at = TIME_OF_THE_TEST.parse::<AsOf>().map_err(Failure::partial)?;
    let sample = [InlineObject { place: "the sample".into(), json: SAMPLE.into() }];
    let observed = observing::from_dump(&[], &sample, WhatToObserve { at, ..WhatToObserve::new(sets, &[]) })?;
    let plan = Plan::make(&observed.first().snapshot, &chosen.set);
    let mut going = Vec::new();
    let mut staying = String::new();
    for (id, verdict) in plan.verdicts() {
        let object = plan.snapshot().object(id);
        match verdict.deletes() {
            true => going.push(object.to_string()),
            false => staying += &format!("      {object}: {}\n", verdict.reason()),
        }
    }
    Ok(format!("    delete: [{}]\n{}{staying}", going.join(", "), if staying.is_empty() { "" } else { "    keep:\n" }))
}
