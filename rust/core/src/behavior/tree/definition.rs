//! The shared, unchanging form of a tree.

use std::cmp::Ordering;
use std::sync::Arc;

use super::Outcome;
use super::leaves::{AnyTask, Check, Gate, Update};
use super::script::ScriptNode;
use super::task_state::Cursor;
use super::utility::Consideration;
use crate::behavior::Owner;
use crate::behavior::operand::Operand;
use crate::blackboard::{Declaration, Key, Value};
use crate::save::numbered;

numbered! {
    /// What a condition does when its answer changes while the tree runs.
    Abort {
        /// Nothing: it is only evaluated on entry.
        None,
        /// Ends its own branch when it turns false.
        Own,
        /// Ends a later branch of its selector when it turns true.
        LowerPriority,
        /// Both of those.
        Both,
    }
}

numbered! {
    /// How a key is compared.
    Comparison {
        /// It is not null, false, 0 or empty.
        IsTrue,
        /// It is not null.
        IsSet,
        /// `==`
        Equal,
        /// `!=`
        NotEqual,
        /// `<`
        Less,
        /// `<=`
        LessOrEqual,
        /// `>`
        Greater,
        /// `>=`
        GreaterOrEqual,
    }
}

impl Comparison {
    fn holds(self, value: &Value, other: impl Fn() -> Value) -> bool {
        let order = || value.compare(&other());
        match self {
            Self::IsTrue => value.is_true(),
            Self::IsSet => *value != Value::Null,
            Self::Equal => order().is_some_and(Ordering::is_eq),
            Self::NotEqual => order().is_none_or(Ordering::is_ne),
            Self::Less => order().is_some_and(Ordering::is_lt),
            Self::LessOrEqual => order().is_some_and(Ordering::is_le),
            Self::Greater => order().is_some_and(Ordering::is_gt),
            Self::GreaterOrEqual => order().is_some_and(Ordering::is_ge),
        }
    }
}

/// What a condition evaluates.
#[derive(Clone, Debug)]
pub(crate) enum Predicate<O> {
    Compare(Key, Comparison, Operand),
    Check(Arc<dyn Check<O>>),
    Script(Arc<ScriptNode>),
}

#[derive(Clone, Debug)]
pub(crate) struct Condition<O> {
    pub predicate: Predicate<O>,
    pub negate: bool,
}

impl<O: Owner> Condition<O> {
    /// False for a script, which needs a host.
    pub fn holds(&self, owner: &O) -> bool {
        let answer = match &self.predicate {
            Predicate::Compare(key, comparison, other) => {
                comparison.holds(owner.blackboard().get(*key), || other.value(owner))
            }
            Predicate::Check(check) => check.holds(owner),
            Predicate::Script(_) => return false,
        };
        answer != self.negate
    }
}

/// What a service does at each run.
#[derive(Clone, Debug)]
pub(crate) enum ServiceAction<O> {
    Update(Arc<dyn Update<O>>),
    /// Evaluates a chart's scripted condition, and keeps the answer under this index.
    Poll(Condition<O>, u32),
    Script(Arc<ScriptNode>),
}

#[derive(Clone, Debug)]
pub(crate) struct Service<O> {
    pub action: ServiceAction<O>,
    pub interval: f32,
    pub jitter: f32,
}

/// What a node does. The help of the classes that compile to each has the details.
#[derive(Clone, Debug)]
#[expect(private_interfaces, reason = "other modules make a task's node with `Branch::task`")]
pub(crate) enum NodeKind<O> {
    /// A sequence or a selector: it goes on to the next child for as long as they end with `onward`.
    InOrder {
        onward: Outcome,
    },
    Reactive {
        onward: Outcome,
    },
    Shuffled {
        onward: Outcome,
        weights: Vec<f32>,
    },
    Parallel {
        required: u16,
    },
    Background,
    ScriptComposite(Arc<ScriptNode>),
    Utility {
        hysteresis: f32,
    },
    Score(Consideration),
    If(Condition<O>, Abort),
    /// Repeat or retry: it runs its child again for as long as that ends with `onward`.
    Loop {
        onward: Outcome,
        count: Operand,
    },
    /// The outcomes that a success and a failure become.
    Map(Outcome, Outcome),
    Cooldown {
        duration: Operand,
        from_start: bool,
    },
    Gate(Arc<dyn Gate<O>>),
    TimeLimit(Operand),
    /// A time limit that is extended, by at most these seconds, for as long as a check holds.
    ExtendedTimeLimit(Operand, f64, Arc<dyn Check<O>>),
    RunLimit(Operand),
    Chance(Operand),
    RestartOn(Key),
    ScriptDecorator(Arc<ScriptNode>),
    Task(Arc<dyn AnyTask<O>>),
    ScriptTask(Arc<ScriptNode>),
    Service(Service<O>),
}

impl<O> NodeKind<O> {
    pub(super) fn is_composite(&self) -> bool {
        matches!(
            self,
            Self::InOrder { .. }
                | Self::Reactive { .. }
                | Self::Shuffled { .. }
                | Self::Parallel { .. }
                | Self::Background
                | Self::ScriptComposite(_)
                | Self::Utility { .. }
        )
    }
}

#[derive(Clone, Debug)]
pub(super) struct TreeNode<O> {
    pub kind: NodeKind<O>,
    /// The index after this node's services.
    pub first_child: u32,
    /// The index after this node's last descendant, which is its next sibling's if it has one.
    pub end: u32,
    /// How many extra slots the tasks before this node have.
    pub extra_slots_before: u32,
}

/// The start of a task's state in a runner's slots.
pub(super) fn cursor<O>(nodes: &[TreeNode<O>], index: usize) -> Cursor {
    Cursor::new(index, nodes.len() + nodes[index].extra_slots_before as usize)
}

/// A node as its author wrote it. What is serialized goes into the tree's fingerprint, which saves have.
#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct Label {
    /// Its place in its tree, with the class at each step.
    pub path: String,
    /// Its plain fields that are not at their defaults.
    pub settings: String,
    /// The name that its author gave it.
    #[serde(skip)]
    pub name: String,
    /// Its author's note.
    #[serde(skip)]
    pub comment: String,
    /// Whether it was left out, with everything below it.
    #[serde(skip)]
    pub is_disabled: bool,
}

/// A compiled tree: its nodes in one array, each before its services and its descendants.
#[derive(Debug)]
pub struct Tree<O> {
    pub(super) nodes: Vec<TreeNode<O>>,
    /// The slots that tasks need for their states, beyond one each.
    pub(super) extra_slots: u32,
    /// In the order of the nodes, each with the index of the node that it became, or of its parent if it is disabled.
    pub(super) labels: Vec<(u32, Label)>,
    /// The same for the same nodes and settings in any run.
    pub(super) fingerprint: u32,
    /// The keys whose changes must wake the tree.
    pub(super) observed: Vec<Key>,
    pub(super) plan: Vec<Declaration>,
    pub(super) has_scripts: bool,
}

impl<O> Tree<O> {
    pub(super) fn slot_count(&self) -> usize {
        self.nodes.len() + self.extra_slots as usize
    }

    /// The same number for the same nodes and settings, in any run.
    pub fn fingerprint(&self) -> u32 {
        self.fingerprint
    }

    /// Whether a change of a key can wake it.
    pub fn observes_keys(&self) -> bool {
        !self.observed.is_empty()
    }

    /// The keys that it and its subtrees declare.
    pub fn plan(&self) -> &[Declaration] {
        &self.plan
    }

    /// Whether the engine must run it, with no lock held.
    pub(crate) fn has_scripts(&self) -> bool {
        self.has_scripts
    }
}
