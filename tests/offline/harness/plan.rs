use serde_json::Value;

use super::Output;

const DELETING: [&str; 9] = [
    "TTLAfterFinished",
    "TTLAfterOwnerFinished",
    "TTLAfterCreation",
    "TTLAfter",
    "Unused",
    "Orphaned",
    "ExpiryMark",
    "OverThreshold",
    "WithOwner",
];

/// A JSON report. Objects are known by their name alone, so a test gives each a different one.
pub struct Plan(pub Value);

impl From<Output> for Plan {
    #[track_caller]
    fn from(output: Output) -> Self {
        Self(serde_json::from_str(&output.exits(0).stdout).unwrap())
    }
}

impl Plan {
    pub fn list(&self, key: &str) -> &[Value] {
        self.0[key].as_array().map_or(&[], Vec::as_slice)
    }

    /// Every object in the report and its reason, exactly: `"old=TTLAfterFinished new=NotDue"`.
    #[track_caller]
    pub fn is(&self, expected: &str) -> &Self {
        let mut actual = Vec::new();
        for object in self.list("objects") {
            let reason = object["reason"].as_str().unwrap();
            let verdict = if DELETING.contains(&reason) { "delete" } else { "keep" };
            assert_eq!(object["verdict"], verdict, "{object}");
            assert_ne!(object["message"].as_str().unwrap(), "", "{object}");
            actual.push(format!("{}={reason}", object["name"].as_str().unwrap()));
        }
        self.compare(actual, expected)
    }

    /// The names of all that goes, exactly.
    #[track_caller]
    pub fn deletes(&self, expected: &str) -> &Self {
        let going = self.list("objects").iter().filter(|o| o["verdict"] == "delete");
        self.compare(going.map(|o| o["name"].as_str().unwrap().into()).collect(), expected)
    }

    /// Every planned action, exactly: `"old=stamp kept=unstamp"`.
    #[track_caller]
    pub fn acts(&self, expected: &str) -> &Self {
        let action = |o: &Value| Some(format!("{}={}", o["name"].as_str()?, o["action"].as_str()?));
        self.compare(self.list("objects").iter().filter_map(action).collect(), expected)
    }

    /// Every notice, exactly: `"p/r=NoMatch"`, or the reason alone for one that names no rule.
    /// Left out are those that every plan on a dump of a few objects has, which `gaps_in_a_dump` tests.
    #[track_caller]
    pub fn notices(&self, expected: &str) -> &Self {
        let is_usual = |notice: &&Value| notice["reason"] == "KindNotChecked" || notice["reason"] == "NoManagedFields";
        let notices = self.list("notices").iter().filter(|notice| !is_usual(notice)).map(|notice| {
            let reason = notice["reason"].as_str().unwrap();
            notice["rule"].as_str().map_or(reason.into(), |rule| format!("{rule}={reason}"))
        });
        self.compare(notices.collect(), expected)
    }

    /// The reasons of the warnings, exactly, each once.
    #[track_caller]
    pub fn warns(&self, expected: &str) -> &Self {
        let reasons = self.list("warnings").iter().map(|w| w["reason"].as_str().unwrap().into());
        let reasons: std::collections::BTreeSet<String> = reasons.collect();
        self.compare(reasons.into_iter().collect(), expected)
    }

    /// Some entry of the list `key` has this in its message.
    #[track_caller]
    pub fn mentions(&self, key: &str, fragment: &str) -> &Self {
        let mut messages = self.list(key).iter().map(|entry| entry["message"].as_str().unwrap());
        assert!(messages.any(|text| text.contains(fragment)), "no {fragment:?} in {}", self.0[key]);
        self
    }

    #[track_caller]
    pub fn field(&self, name: &str, key: &str, expected: &str) -> &Self {
        let object = self.list("objects").iter().find(|o| o["name"] == name);
        let object = object.unwrap_or_else(|| panic!("no {name} in {}", self.0["objects"]));
        assert_eq!(object[key], expected, "{object}");
        self
    }

    #[track_caller]
    fn compare(&self, mut actual: Vec<String>, expected: &str) -> &Self {
        let mut expected: Vec<_> = expected.split_whitespace().collect();
        expected.sort_unstable();
        actual.sort_unstable();
        assert_eq!(actual, expected, "in {}", self.0);
        self
    }
}
