//! Which parts of `object` an expression reads, however it reaches them.
//!
//! A part is followed through selections, indexes, optionals, lists, maps and macro variables. Where it
//! goes into anything else, it counts as read whole. So the reads may say too much, but never too little.

use std::collections::BTreeSet;

use cel::IdedExpr;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, operators};

/// Each `.map(x, [x.a, x.b])` doubles the parts that a value may be, so they are followed only this far.
const MOST_PARTS: usize = 8;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadStep {
    Field(String),
    /// Any item of a list or entry of a map.
    Any,
}

/// How much of the part at a path matters.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Whether it is there: `a.b`, `has(a.b)`. What is done with its value is another read.
    Presence,
    /// `"b" in a`, which asks for a field if `a` is a map, and for an item if it is a list.
    Membership,
    /// One entry, by a computed key: `a[k]`, `k in a`. The read's node is the key.
    Lookup,
    /// Which keys or items it has: `size(a)`, `a.exists(…)`.
    Keys,
    /// All that is in it: `a == b`.
    Whole,
}

#[derive(Clone)]
pub struct Read {
    /// The id of a node in the tree.
    pub node: u64,
    /// It reads one of these. In `(a + b).all(x, x.c)`, `x.c` reads below `a` or below `b`.
    pub paths: Vec<Vec<ReadStep>>,
    pub extent: Extent,
    /// It may instead read a value that has no path, such as a map that is written out.
    pub may_be_elsewhere: bool,
}

impl ReadStep {
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Field(name) => Some(name),
            Self::Any => None,
        }
    }

    pub fn may_be(&self, name: &str) -> bool {
        self.field().is_none_or(|field| field == name)
    }
}

/// The tree's depth must have been checked.
pub fn of(tree: &IdedExpr) -> Vec<Read> {
    let object = Origins { parts: [Part { path: Vec::new(), wrappings: 0 }].into(), elsewhere: false };
    let mut tracer = Tracer { variables: vec![("object", object)], reads: Vec::new() };
    tracer.consume(tree, Extent::Whole);
    tracer.reads
}

/// The parts of `object` that a node's value may be, or hold.
#[derive(Clone, Default)]
struct Origins {
    parts: BTreeSet<Part>,
    elsewhere: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Part {
    path: Vec<ReadStep>,
    /// How many of the expression's own lists and maps are around it: 1 in `[object]`.
    wrappings: usize,
}

impl Origins {
    fn or(mut self, other: Self) -> Self {
        self.parts.extend(other.parts);
        Self { parts: self.parts, elsewhere: self.elsewhere || other.elsewhere }
    }

    fn wrapped(self) -> Self {
        let parts = self.parts.into_iter().map(|part| Part { wrappings: part.wrappings + 1, ..part });
        Self { parts: parts.collect(), ..self }
    }

    /// Without the parts that are inside the expression's own lists and maps.
    fn bare(&self) -> Self {
        Self { parts: self.parts.iter().filter(|part| part.wrappings == 0).cloned().collect(), ..*self }
    }

    fn below(self, step: &ReadStep) -> Self {
        let parts = self.parts.into_iter().map(|mut part| {
            match part.wrappings {
                0 => part.path.push(step.clone()),
                _ => part.wrappings -= 1,
            }
            part
        });
        Self { parts: parts.collect(), ..self }
    }
}

struct Tracer<'t> {
    /// The innermost is last.
    variables: Vec<(&'t str, Origins)>,
    reads: Vec<Read>,
}

impl<'t> Tracer<'t> {
    fn trace(&mut self, node: &'t IdedExpr) -> Origins {
        let origins = match &node.expr {
            Expr::Ident(name) => {
                let variable = self.variables.iter().rfind(|(variable, _)| variable == name);
                variable.map(|(_, origins)| origins.clone()).unwrap_or_default()
            }
            Expr::Select(select) => {
                let operand = self.trace(&select.operand);
                let field = self.field(node, operand, &select.field, Extent::Presence);
                if select.test { Origins::default() } else { field }
            }
            Expr::Call(call) => self.call(node, call),
            Expr::Comprehension(each) => self.comprehension(each),
            Expr::List(list) => self.any_of(&list.elements).wrapped(),
            Expr::Map(map) => {
                let mut values = Origins { elsewhere: !map.entries.is_empty(), ..Origins::default() };
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        self.consume(&entry.key, Extent::Whole);
                        values = values.or(self.trace(&entry.value));
                    }
                }
                values.wrapped()
            }
            Expr::Literal(_) | Expr::Struct(_) | Expr::Unspecified => Origins::default(),
        };
        if origins.parts.len() > MOST_PARTS {
            self.note(node, &origins, Extent::Whole);
            return Origins { elsewhere: true, ..Origins::default() };
        }
        origins
    }

    fn call(&mut self, node: &'t IdedExpr, call: &'t CallExpr) -> Origins {
        let operands: Vec<_> = call.target.as_deref().into_iter().chain(&call.args).collect();
        let is_literal = |operand: &&IdedExpr| matches!(operand.expr, Expr::Literal(_));
        match (call.func_name.as_str(), operands.as_slice()) {
            (operators::INDEX | operators::OPT_INDEX | operators::OPT_SELECT, [container, key]) => {
                let container = self.trace(container);
                if let Some(name) = text_of(key) {
                    return self.field(node, container, name, Extent::Presence);
                }
                self.look_up(&container, key);
                return container.below(&ReadStep::Any);
            }
            (operators::CONDITIONAL, [condition, then, otherwise]) => {
                self.consume(condition, Extent::Whole);
                return self.any_of([*then, *otherwise]);
            }
            (operators::ADD, _) => {
                let sides = operands.iter().map(|side| self.consume(side, Extent::Keys));
                return sides.fold(Origins::default(), Origins::or);
            }
            ("dyn" | "value" | "or" | "orValue", _) => return self.any_of(operands),
            (operators::IN, [key, container]) => {
                let origins = self.trace(container);
                if let Some(name) = text_of(key) {
                    self.field(node, origins, name, Extent::Membership);
                } else {
                    self.look_up(&origins, key);
                    // The key is compared with each item of a list.
                    let items = origins.parts.into_iter().filter(|part| part.wrappings > 0);
                    self.note(container, &Origins { parts: items.collect(), ..origins }, Extent::Whole);
                }
            }
            ("size", [operand]) => _ = self.consume(operand, Extent::Keys),
            // These give the same for a map whatever is in it.
            ("hasValue" | "type", _) => _ = self.any_of(operands),
            (operators::EQUALS | operators::NOT_EQUALS, _) if operands.iter().any(is_literal) => {
                self.any_of(operands);
            }
            _ => operands.iter().for_each(|operand| _ = self.consume(operand, Extent::Whole)),
        }
        Origins::default()
    }

    /// The macros only ever add to their accumulator, so one pass over the step finds all that it can hold.
    fn comprehension(&mut self, each: &'t ComprehensionExpr) -> Origins {
        let item = self.consume(&each.iter_range, Extent::Keys).below(&ReadStep::Any);
        let start = self.trace(&each.accu_init);
        let outer = self.variables.len();
        self.variables.push((&each.accu_var, start.clone()));
        self.variables.push((&each.iter_var, item));
        self.consume(&each.loop_cond, Extent::Whole);
        let end = start.or(self.trace(&each.loop_step));
        self.variables.truncate(outer);
        self.variables.push((&each.accu_var, end));
        let result = self.trace(&each.result);
        self.variables.truncate(outer);
        result
    }

    fn any_of(&mut self, nodes: impl IntoIterator<Item = &'t IdedExpr>) -> Origins {
        nodes.into_iter().map(|node| self.trace(node)).fold(Origins::default(), Origins::or)
    }

    fn field(&mut self, node: &IdedExpr, container: Origins, name: &str, extent: Extent) -> Origins {
        let step = ReadStep::Field(name.to_owned());
        self.note(node, &container.bare().below(&step), extent);
        container.below(&step)
    }

    fn look_up(&mut self, container: &Origins, key: &'t IdedExpr) {
        self.consume(key, Extent::Whole);
        self.note(key, &container.bare(), Extent::Lookup);
    }

    fn consume(&mut self, node: &'t IdedExpr, extent: Extent) -> Origins {
        let origins = self.trace(node);
        match extent {
            Extent::Whole => self.note(node, &origins, extent),
            _ => self.note(node, &origins.bare(), extent),
        }
        origins
    }

    fn note(&mut self, node: &IdedExpr, origins: &Origins, extent: Extent) {
        if !origins.parts.is_empty() {
            let paths = origins.parts.iter().map(|part| part.path.clone()).collect();
            self.reads.push(Read { node: node.id, paths, extent, may_be_elsewhere: origins.elsewhere });
        }
    }
}

fn text_of(node: &IdedExpr) -> Option<&str> {
    match &node.expr {
        Expr::Literal(LiteralValue::String(text)) => Some(text.inner()),
        _ => None,
    }
}
