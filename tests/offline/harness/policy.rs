use super::{Object, Plan, Workspace};

/// A RetentionPolicy. Its parts are given as the inside of a YAML flow mapping.
#[derive(Clone, Default)]
pub struct Policy {
    name: String,
    namespaces: Option<String>,
    collect: Vec<String>,
    preserve: Vec<String>,
    lifecycles: Vec<String>,
    references: Vec<String>,
}

pub fn policy(name: &str) -> Policy {
    Policy { name: name.into(), ..Policy::default() }
}

/// The policy `p`, with the collect rule `r`.
pub fn collect(rule: &str) -> Policy {
    policy("p").collect("r", rule)
}

impl Policy {
    pub fn namespaces(mut self, scope: &str) -> Self {
        self.namespaces = Some(scope.into());
        self
    }

    pub fn collect(mut self, name: &str, rule: &str) -> Self {
        self.collect.push(format!("name: {name}, {rule}"));
        self
    }

    pub fn preserve(mut self, name: &str, rule: &str) -> Self {
        self.preserve.push(format!("name: {name}, {rule}"));
        self
    }

    pub fn lifecycle(mut self, lifecycle: &str) -> Self {
        self.lifecycles.push(lifecycle.into());
        self
    }

    pub fn reference(mut self, reference: &str) -> Self {
        self.references.push(reference.into());
        self
    }

    /// With no `namespaces`, the first collect rule is on line 6.
    pub fn yaml(&self) -> String {
        let mut text = String::from("apiVersion: kube-gc/v1\nkind: RetentionPolicy\n");
        text += &format!("metadata: {{name: {}}}\nspec:\n", self.name);
        if let Some(scope) = &self.namespaces {
            text += &format!("  namespaces: {{{scope}}}\n");
        }
        let lists = [
            ("collect", &self.collect),
            ("preserve", &self.preserve),
            ("lifecycles", &self.lifecycles),
            ("references", &self.references),
        ];
        for (key, entries) in lists.into_iter().filter(|(_, entries)| !entries.is_empty()) {
            text += &format!("  {key}:\n");
            for entry in entries {
                text += &format!("    - {{{entry}}}\n");
            }
        }
        text
    }

    /// A workspace that holds this as `policy.yaml`.
    pub fn saved(&self) -> Workspace {
        Workspace::new().file("policy.yaml", self.yaml())
    }

    #[track_caller]
    pub fn plan(&self, objects: impl IntoIterator<Item = Object>) -> Plan {
        self.saved().cluster(objects).plan("-p policy.yaml")
    }
}
