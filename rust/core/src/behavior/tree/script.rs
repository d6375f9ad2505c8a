//! Nodes that only the engine can run.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Outcome;
use crate::base::Name;
use crate::blackboard::Key;
use crate::document::Record;

/// What the engine does for a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is the class of that name")]
pub enum ScriptKind {
    /// It calls the user's script.
    User,
    Expression,
    ForEach,
    CallMethod,
    SetProperty,
    EmitSignal,
    PlayAnimation,
    AwaitAnimation,
    Log,
    Subtree,
}

/// A node that only the engine can run.
#[derive(Debug)]
pub struct ScriptNode {
    /// What it does.
    pub kind: ScriptKind,
    /// Its fields.
    pub record: Record,
    /// Its place in its tree, for messages.
    pub path: String,
    /// The keys that names stand for here, inside subtrees.
    pub renames: Arc<[(Name, Key)]>,
    /// Whether the developer has been told that it does not work.
    pub is_reported: AtomicBool,
}

impl ScriptNode {
    /// The key that a name stands for.
    pub fn key(&self, name: &str) -> Key {
        resolve_key(&self.renames, name)
    }
}

/// What a tree asks of a [`ScriptNode`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScriptCall {
    /// A task, a decorator or a composite starts. Failure ends it at once.
    Enter,
    /// A task goes on, or a service runs, this long after it last did.
    Tick(f64),
    /// A decorator's child is about to start. Unless the answer is running, the decorator ends with it.
    Before,
    /// A decorator's child has ended. If the answer is running, the child runs again.
    After(Outcome),
    /// A composite chooses a child, given the last one and how it ended. Running means that it has, and success that there is none.
    NextChild(Option<(usize, Outcome)>),
    /// A composite has no next child, and gives its result. This is how the last one ended.
    Finish(Outcome),
    /// A composite's child has been running since an earlier tick. Success aborts it.
    ShouldAbort(usize),
    /// A task, a decorator or a composite ends. There is exactly one for each enter.
    Exit(Outcome),
    /// A condition is evaluated. Success is true.
    Check,
}

/// The key that a name stands for inside a subtree with these parameters and bindings.
pub(crate) fn resolve_key(renames: &[(Name, Key)], name: &str) -> Key {
    renames.iter().find(|(from, _)| **from == *name).map_or_else(|| Key::named(name), |&(_, key)| key)
}
