//! The retention that an object asks for itself.

use fastrand::Rng;
use serde_json::{Value, json};

use super::thing::Thing;

#[derive(Clone, Copy, Debug)]
pub struct OwnTtl {
    pub form: Form,
    pub hours: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    /// The field that its controller reads, which counts from the finish. The marks count from creation.
    Field,
    Janitor,
    Kyverno,
    TtlController,
    Unreadable,
}

impl Form {
    pub const ALL: [Self; 5] = [Self::Field, Self::Janitor, Self::Kyverno, Self::TtlController, Self::Unreadable];
}

impl OwnTtl {
    pub fn generate(rng: &mut Rng, kind: &str) -> Self {
        let has_a_field = ["Job", "TFJob"].contains(&kind);
        let form = if has_a_field && rng.bool() { Form::Field } else { rng.choice(&Form::ALL[1..]).copied().unwrap() };
        Self { form, hours: if rng.u8(..8) == 0 { 0 } else { rng.i64(1..96) } }
    }

    /// Whether the time that the object asks for is not known to have come.
    pub fn is_ahead(self, thing: &Thing) -> bool {
        match self.form {
            Form::Unreadable => true,
            Form::Field => thing.is_running() || thing.lacks_finish_time || self.hours > thing.hours,
            // To kube-janitor, zero means never.
            Form::Janitor if self.hours == 0 => true,
            Form::Janitor | Form::Kyverno | Form::TtlController => self.hours > thing.hours_since_creation(),
        }
    }

    pub fn fields(self, kind: &str) -> Value {
        let seconds = self.hours * 3600;
        let duration = format!("{}h", self.hours);
        match self.form {
            Form::Field if kind == "Job" => json!({"spec": {"ttlSecondsAfterFinished": seconds}}),
            Form::Field => json!({"spec": {"runPolicy": {"ttlSecondsAfterFinished": seconds}}}),
            Form::Janitor => json!({"metadata": {"annotations": {"janitor/ttl": duration}}}),
            Form::Kyverno => json!({"metadata": {"labels": {"cleanup.kyverno.io/ttl": duration}}}),
            Form::TtlController => json!({"metadata": {"annotations": {"k8s-ttl-controller.twin.sh/ttl": duration}}}),
            Form::Unreadable => json!({"metadata": {"annotations": {"janitor/ttl": "soon"}}}),
        }
    }
}
