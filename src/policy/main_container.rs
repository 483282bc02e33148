//! A lifecycle for Pod: the container whose exit ends the run, whatever its sidecars do.

use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::form::{Form, section};
use super::problem::Notes;
use super::scalars::Name;
use super::{Scope, Selector};
use crate::object::pod::{Container, Spec};
use crate::yaml::{Node, Value};

/// It holds only in its policy's namespaces.
#[derive(Clone)]
pub struct MainContainer {
    pub scope: Arc<Scope>,
    pub selector: Option<Selector>,
    pub container: ContainerChoice,
}

/// `mainContainer`: a name, or signs by which to know the container under any name.
#[derive(Clone)]
pub struct ContainerChoice {
    name: Option<String>,
    port: Option<String>,
    first_argument: Option<String>,
}

section!(ChoiceSection {
    /// The container has a port of this name.
    port = "port": Name,
    /// The container's first argument is this.
    first_argument = "firstArg": String,
    /// The container to take when none has that port and argument.
    name = "otherwise": Name,
});

impl ContainerChoice {
    /// The names of the containers that must all have exited. A status can name one that the spec lacks.
    pub fn among<'s>(&'s self, spec: &'s Spec) -> Vec<&'s str> {
        let has_signs = |container: &&Container| {
            (self.port.is_some() || self.first_argument.is_some())
                && self.port.as_deref().is_none_or(|port| container.has_port(port))
                && self.first_argument.as_deref().is_none_or(|first| container.first_argument() == Some(first))
        };
        let found: Vec<_> = spec.containers().filter(has_signs).map(Container::name).collect();
        if found.is_empty() { self.name.as_deref().into_iter().collect() } else { found }
    }
}

impl Form for ContainerChoice {
    fn read(node: &Node, notes: &mut Notes) -> Option<Self> {
        if !matches!(node.value, Value::Map(_)) {
            return Some(Self { name: Some(Name::read(node, notes)?.0), port: None, first_argument: None });
        }
        let ChoiceSection { at, misspelt, port, first_argument, name } = ChoiceSection::read(node, notes)?;
        if !(port.given() || first_argument.given() || misspelt) {
            return notes.refuse(at, "give the container's port or firstArg, or write just its name");
        }
        let text = |name: Option<Name>| name.map(|name| name.0);
        Some(Self { name: text(name.value), port: text(port.value), first_argument: first_argument.value })
    }

    fn schema() -> Json {
        json!({"anyOf": [Name::schema(), ChoiceSection::schema()]})
    }
}
