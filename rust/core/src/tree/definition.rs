//! The shared, unchanging form of a tree.

use crate::blackboard::{Key, KeySet, Value};
use crate::profile::Field;

/// A numeric parameter.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// The same for everyone.
    Constant(f32),
    /// A setting of the actor's profile, times a factor.
    Setting(&'static Field, f32),
}

/// A question about the actor.
#[derive(Clone, Copy, Debug)]
pub enum Condition {
    /// The key holds this value.
    Equals(Key, Value),
    /// The key holds a place within this distance.
    InRange(Key, Number),
}

/// What a condition does when its key changes while the tree runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Abort {
    /// Nothing: it is only asked on the way in.
    None,
    /// Ends its own branch when it turns false.
    Own,
    /// Ends a later branch of its selector when it turns true.
    LowerPriority,
    /// Both of those.
    Both,
}

/// What a node does.
#[derive(Clone, Debug)]
pub enum Kind<Task> {
    /// Runs its children in order until one fails.
    Sequence,
    /// Runs its children in order until one succeeds.
    Selector,
    /// Runs its child if the condition holds, and fails otherwise.
    If(Condition, Abort),
    /// Succeeds however its child ends.
    Succeed,
    /// Starts its child again whenever it succeeds, and fails when it fails.
    Repeat,
    /// Aborts its child and fails after this long.
    TimeLimit(Number),
    /// Fails for this long after its child has ended.
    Cooldown(Number),
    /// Aborts its child and starts it again whenever the key changes.
    RestartOn(Key),
    /// A leaf.
    Task(Task),
}

/// A tree as it is written: a node and its children.
#[derive(Clone, Debug)]
pub struct Branch<Task>(Kind<Task>, Vec<Self>);

impl<Task> Branch<Task> {
    /// A leaf.
    pub fn task(task: Task) -> Self {
        Self(Kind::Task(task), Vec::new())
    }

    /// See [`Kind::Sequence`].
    pub fn sequence(children: impl Into<Vec<Self>>) -> Self {
        Self(Kind::Sequence, children.into())
    }

    /// See [`Kind::Selector`].
    pub fn selector(children: impl Into<Vec<Self>>) -> Self {
        Self(Kind::Selector, children.into())
    }

    /// This branch as the child of a decorator.
    #[must_use]
    pub fn under(self, decorator: Kind<Task>) -> Self {
        Self(decorator, vec![self])
    }
}

#[derive(Clone, Debug)]
pub(super) struct Node<Task> {
    pub kind: Kind<Task>,
    /// The index after this node's last descendant, which is its next sibling's if it has one.
    pub end: u16,
}

/// A tree as it runs: its nodes in one array, each before its descendants.
#[derive(Clone, Debug)]
pub struct Tree<Task> {
    pub(super) nodes: Vec<Node<Task>>,
    /// The keys whose changes must wake the tree.
    pub(super) observed: KeySet,
}

impl<Task> Tree<Task> {
    /// Flattens a tree.
    pub fn new(root: Branch<Task>) -> Self {
        let mut tree = Self { nodes: Vec::new(), observed: KeySet::default() };
        tree.append(root);
        tree
    }

    fn append(&mut self, Branch(kind, children): Branch<Task>) {
        match &kind {
            Kind::If(condition, abort) if *abort != Abort::None => {
                self.observed = self.observed.with(condition.key());
            }
            Kind::RestartOn(key) => self.observed = self.observed.with(*key),
            _ => {}
        }
        let index = self.nodes.len();
        self.nodes.push(Node { kind, end: 0 });
        children.into_iter().for_each(|child| self.append(child));
        self.nodes[index].end = self.nodes.len() as u16;
    }
}
