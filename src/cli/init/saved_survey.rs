//! Reads the output of `survey -o json` again.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use serde::Deserialize;

use crate::object::is_namespace_name;
use crate::policy::BuiltinPolicy;
use crate::yaml;

/// Every name in it is that of a built-in policy or could be that of a namespace, so none needs escaping.
#[derive(Default)]
pub struct SavedSurvey {
    /// Without `builtin:`.
    pub policies: BTreeSet<String>,
    /// Those of its `-n`.
    pub namespaces: Vec<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    api_version: String,
    kind: String,
    #[serde(default)]
    namespaces: Vec<String>,
    findings: Option<Vec<Finding>>,
}

#[derive(Deserialize)]
struct Finding {
    policy: Option<String>,
    command: Option<String>,
}

impl SavedSurvey {
    pub fn read(path: &Path) -> Result<Self, String> {
        let file = path.display();
        let refuse = |cause: String| format!("{file} is no survey: {cause}; make one with \"kube-gc survey -o json\"");
        let input = File::open(path).map_err(|error| format!("cannot read the survey {file}: {error}"))?;
        let document: Document =
            serde_json::from_reader(BufReader::new(yaml::as_utf8(input))).map_err(|it| refuse(it.to_string()))?;
        if (&*document.api_version, &*document.kind) != ("kube-gc/v1", "Survey") {
            return Err(refuse(format!("it is a {:?} of {:?}", document.kind, document.api_version)));
        }
        if let Some(name) = document.namespaces.iter().find(|name| !is_namespace_name(name)) {
            return Err(refuse(format!("{name:?} is not the name of a namespace")));
        }
        let findings = document.findings.ok_or_else(|| refuse("it has no findings".into()))?;
        let mut policies = BTreeSet::new();
        for argument in findings.iter().flat_map(Finding::policies) {
            let name = argument.strip_prefix("builtin:").filter(|name| BuiltinPolicy::named(name).is_ok());
            policies.insert(
                name.ok_or_else(|| refuse(format!("{argument:?} is no built-in policy of this version")))?.to_owned(),
            );
        }
        Ok(Self { policies, namespaces: document.namespaces })
    }
}

impl Finding {
    /// Only the command has all that it takes, and it begins with them.
    fn policies(&self) -> Vec<&str> {
        let words = Vec::from_iter(self.command.iter().flat_map(|command| command.split(' ').skip(2)));
        let named = words.chunks_exact(2).take_while(|flag| flag[0] == "-p").map(|flag| flag[1]);
        self.policy.as_deref().into_iter().chain(named).collect()
    }
}
