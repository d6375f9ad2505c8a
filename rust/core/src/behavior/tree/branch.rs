//! A tree while it is being compiled.

use std::collections::HashSet;
use std::sync::Arc;

use super::Outcome;
use super::definition::{Abort, Condition, Label, NodeKind, Predicate, Service, ServiceAction, Tree, TreeNode};
use super::leaves::Task;
use super::script::ScriptKind;
use crate::base::fingerprint;
use crate::behavior::Owner;
use crate::behavior::operand::Operand;
use crate::blackboard::{Declaration, Key};

/// A node with its services and children, before the tree is flattened.
#[derive(Clone)]
pub(crate) struct Branch<O> {
    kind: NodeKind<O>,
    services: Vec<Service<O>>,
    children: Vec<Self>,
    /// Outermost first: a subtree and its root are one node.
    labels: Vec<Label>,
    /// The children that were left out, each with how many others come before it.
    disabled: Vec<(usize, Label)>,
}

impl<O> From<NodeKind<O>> for Branch<O> {
    fn from(kind: NodeKind<O>) -> Self {
        Self { kind, services: Vec::new(), children: Vec::new(), labels: Vec::new(), disabled: Vec::new() }
    }
}

impl<O: Owner> Branch<O> {
    pub fn task(task: impl Task<O>) -> Self {
        NodeKind::Task(Arc::new(task)).into()
    }

    pub fn sequence(children: impl IntoIterator<Item = Self>) -> Self {
        Self::from(NodeKind::InOrder { onward: Outcome::Success }).with_children(children)
    }

    pub fn selector(children: impl IntoIterator<Item = Self>) -> Self {
        Self::from(NodeKind::InOrder { onward: Outcome::Failure }).with_children(children)
    }

    pub fn under(self, decorator: NodeKind<O>) -> Self {
        Self::from(decorator).with_children([self])
    }

    /// Succeeds however this branch ends.
    pub fn ignoring_failure(self) -> Self {
        self.under(NodeKind::Map(Outcome::Success, Outcome::Success))
    }

    /// Runs this branch again until it fails.
    pub fn repeated(self) -> Self {
        self.under(NodeKind::Loop { onward: Outcome::Success, count: Operand::constant(0) })
    }

    /// Adds children after those that it has.
    pub fn with_children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Adds services before those that it has.
    pub fn with_services(mut self, services: impl IntoIterator<Item = Service<O>>) -> Self {
        self.services.splice(..0, services);
        self
    }

    pub fn with_label(mut self, label: Label) -> Self {
        self.labels.insert(0, label);
        self
    }

    /// Notes, for the debugger, a child that would have come next.
    pub fn with_disabled_child(mut self, label: Label) -> Self {
        self.disabled.push((self.children.len(), label));
        self
    }

    pub fn kind(&self) -> &NodeKind<O> {
        &self.kind
    }

    pub fn flatten(self, plan: Vec<Declaration>) -> Arc<Tree<O>> {
        let (nodes, labels, observed) = Default::default();
        let mut tree = Tree { nodes, extra_slots: 0, labels, fingerprint: 0, observed, plan, has_scripts: false };
        self.append_to(&mut tree);
        let mut seen = HashSet::new();
        tree.observed.retain(|&key| seen.insert(key));
        tree.fingerprint = fingerprint(&(&tree.labels, tree.nodes.len()));
        Arc::new(tree)
    }

    fn append_to(self, tree: &mut Tree<O>) {
        tree.observed.extend(observed_keys(&self.kind));
        tree.has_scripts |= matches!(
            self.kind,
            NodeKind::If(Condition { predicate: Predicate::Script(_), .. }, _)
                | NodeKind::Service(Service { action: ServiceAction::Script(_) | ServiceAction::Poll(..), .. })
                | NodeKind::ScriptComposite(_)
                | NodeKind::ScriptDecorator(_)
                | NodeKind::ScriptTask(_)
        );
        let index = tree.nodes.len();
        tree.labels.extend(self.labels.into_iter().map(|label| (index as u32, label)));
        let extra_slots_before = tree.extra_slots;
        if let NodeKind::Task(task) = &self.kind {
            tree.extra_slots += task.room().extra_slots() as u32;
        }
        tree.nodes.push(TreeNode { kind: self.kind, first_child: 0, end: 0, extra_slots_before });
        for service in self.services {
            Self::from(NodeKind::Service(service)).append_to(tree);
        }
        tree.nodes[index].first_child = tree.nodes.len() as u32;
        let mut disabled = self.disabled.into_iter().peekable();
        for (number, child) in self.children.into_iter().enumerate() {
            while let Some((_, label)) = disabled.next_if(|(before, _)| *before == number) {
                tree.labels.push((index as u32, label));
            }
            child.append_to(tree);
        }
        tree.labels.extend(disabled.map(|(_, label)| (index as u32, label)));
        tree.nodes[index].end = tree.nodes.len() as u32;
    }
}

fn observed_keys<O: Owner>(kind: &NodeKind<O>) -> Vec<Key> {
    match kind {
        NodeKind::If(_, Abort::None) => Vec::new(),
        NodeKind::If(Condition { predicate: Predicate::Compare(key, _, Operand::Key(other)), .. }, _) => {
            vec![*key, *other]
        }
        NodeKind::If(Condition { predicate: Predicate::Compare(key, ..), .. }, _) | NodeKind::RestartOn(key) => {
            vec![*key]
        }
        NodeKind::If(Condition { predicate: Predicate::Check(check), .. }, _) => check.observed_keys(),
        NodeKind::Score(consideration) => Vec::from_iter(consideration.key),
        NodeKind::Task(task) => task.keys(),
        NodeKind::Gate(gate) => vec![gate.observed_key()],
        NodeKind::ScriptTask(node) if node.kind == ScriptKind::Subtree => {
            vec![node.key(node.record.get("tree_key").text())]
        }
        _ => Vec::new(),
    }
}
